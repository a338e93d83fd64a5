//! Plays the view's sounds as Bevy's audio entities.

use std::io::Cursor;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::audio::{AddAudioSource, AudioPlugin, Source, Volume};
use bevy::prelude::*;
use cueline::{Clip, ClipEnd};
use cueline_view::{AudioOutput, Channel, Loop, Sound, SoundError, Tone};
use rodio::source::SineWave;

use crate::dialogue::Dialogue;
use crate::plugin::DialogueSystems;

/// It is on the entity of each sound that dialogue plays, beside an `AudioPlayer`. Observe its
/// `Add` to change the `PlaybackSettings`, as for a voice that comes from its speaker's place.
#[derive(Component, Debug)]
#[non_exhaustive]
pub struct DialogueSound {
    /// The kind of sound that it is.
    pub channel: Channel,
    /// The file's path in the project. `None` for the built-in typing blip.
    pub path: Option<String>,
}

pub(crate) fn add_to(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        let output = Output::default();
        Dialogue::of(app).set_audio(output.clone());
        let systems = (steer, spawn).chain().after(DialogueSystems::Play);
        app.add_audio_source::<Blip>().insert_resource(output).add_systems(PreUpdate, systems);
    }
}

/// The sounds that the view has asked for, until they have entities.
#[derive(Resource, Clone, Default)]
struct Output(Arc<Mutex<Vec<Request>>>);

enum Request {
    File(Sound, PlaybackSettings, Playing),
    Blip(Tone),
}

/// What the view wants of a sound while it plays.
#[derive(Default)]
struct Wishes {
    is_stopped: bool,
    is_paused: bool,
    /// A volume that the sink has yet to be given.
    volume: Option<f32>,
}

/// The view's handle on a sound.
#[derive(Clone, Default)]
struct Remote(Arc<Mutex<Wishes>>);

#[derive(Component, Default)]
struct Playing {
    remote: Remote,
    /// Whether the sink was last told to pause. The game may pause it too.
    is_paused: bool,
    end: Option<ClipEnd>,
}

/// However a voice's entity goes, its line stops waiting for it.
impl Drop for Playing {
    fn drop(&mut self) {
        self.end.iter().for_each(ClipEnd::signal);
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Output {
    fn request(
        &self,
        sound: Sound,
        settings: PlaybackSettings,
        end: Option<ClipEnd>,
    ) -> Result<Remote, SoundError> {
        // Bevy panics on a file that does not decode.
        let decoder = rodio::Decoder::builder().with_byte_len(sound.bytes.len() as u64);
        let decoded = decoder.with_data(Cursor::new(sound.bytes.clone())).build();
        decoded.map_err(|error| SoundError::Unreadable(error.to_string()))?;
        let settings = settings.with_volume(Volume::Linear(sound.volume)).with_speed(sound.speed);
        let remote = Remote::default();
        let playing = Playing { remote: remote.clone(), is_paused: false, end };
        lock(&self.0).push(Request::File(sound, settings, playing));
        Ok(remote)
    }
}

impl AudioOutput for Output {
    fn play(&mut self, sound: Sound) -> Result<(), SoundError> {
        self.request(sound, PlaybackSettings::DESPAWN, None).map(drop)
    }

    fn play_tone(&mut self, tone: Tone) -> Result<(), SoundError> {
        lock(&self.0).push(Request::Blip(tone));
        Ok(())
    }

    fn play_voice(&mut self, sound: Sound, end: ClipEnd) -> Result<Box<dyn Clip>, SoundError> {
        Ok(Box::new(self.request(sound, PlaybackSettings::DESPAWN, Some(end))?))
    }

    fn play_loop(&mut self, sound: Sound) -> Result<Box<dyn Loop>, SoundError> {
        Ok(Box::new(Looping(self.request(sound, PlaybackSettings::LOOP, None)?)))
    }
}

impl Clip for Remote {
    fn stop(&mut self) {
        lock(&self.0).is_stopped = true;
    }

    fn set_paused(&mut self, paused: bool) {
        lock(&self.0).is_paused = paused;
    }
}

/// A sound that repeats until this is dropped.
struct Looping(Remote);

impl Loop for Looping {
    fn set_volume(&mut self, volume: f32) {
        lock(&self.0.0).volume = Some(volume);
    }
}

impl Drop for Looping {
    fn drop(&mut self) {
        self.0.stop();
    }
}

#[derive(Asset, TypePath)]
struct Blip(Tone);

impl Decodable for Blip {
    type Decoder = Box<dyn Source + Send>;

    fn decoder(&self) -> Self::Decoder {
        let Tone { hertz, length, .. } = self.0;
        Box::new(SineWave::new(hertz).take_duration(length).fade_out(length))
    }
}

fn spawn(
    output: Res<Output>,
    mut files: ResMut<Assets<AudioSource>>,
    mut blips: ResMut<Assets<Blip>>,
    mut commands: Commands,
) {
    for request in lock(&output.0).drain(..) {
        match request {
            Request::File(_, _, playing) if lock(&playing.remote.0).is_stopped => {}
            Request::File(Sound { path, bytes, channel, .. }, settings, playing) => {
                let player = AudioPlayer(files.add(AudioSource { bytes }));
                let sound = DialogueSound { channel, path: Some(path) };
                commands.spawn((player, settings, playing, sound));
            }
            Request::Blip(tone) => {
                let player = AudioPlayer(blips.add(Blip(tone)));
                let settings = PlaybackSettings::DESPAWN.with_volume(Volume::Linear(tone.volume));
                let sound = DialogueSound { channel: Channel::Typing, path: None };
                commands.spawn((player, settings, Playing::default(), sound));
            }
        }
    }
}

/// Does what the view wants of the sounds of earlier frames.
fn steer(
    mut sounds: Query<(Entity, &mut Playing)>,
    mut sinks: Query<AnyOf<(&mut AudioSink, &mut SpatialAudioSink)>>,
    global: Res<GlobalVolume>,
    mut commands: Commands,
) {
    for (entity, mut playing) in &mut sounds {
        let remote = playing.remote.clone();
        let mut wishes = lock(&remote.0);
        let sink: &mut dyn AudioSinkPlayback = match sinks.get_mut(entity) {
            Ok((Some(sink), _)) if !wishes.is_stopped => sink.into_inner(),
            Ok((_, Some(sink))) if !wishes.is_stopped => sink.into_inner(),
            // Bevy gives a sound its sink in the frame of its spawning, unless there is no device.
            _ => {
                commands.entity(entity).try_despawn();
                continue;
            }
        };
        if let Some(volume) = wishes.volume.take() {
            sink.set_volume(Volume::Linear(volume) * global.volume);
        }
        if std::mem::replace(&mut playing.is_paused, wishes.is_paused) != wishes.is_paused {
            if wishes.is_paused { sink.pause() } else { sink.play() }
        }
    }
}
