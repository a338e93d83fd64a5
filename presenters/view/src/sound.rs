//! Decides which typing blips, `[sfx=…/]` markers and voice clips play. A back end plays them.

mod channel;
mod looping;
mod staged;

use std::any::Any;
use std::fmt;
use std::slice::from_ref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

pub use channel::{Channel, Volumes};
use cueline::{Clip, ClipEnd, Code, Diagnostic, Director, EventKind, Events, Mode, View, Voice};
use looping::LoopState;
pub use looping::{Loop, LoopingSound};

use crate::assets::Assets;
use crate::assets::sounds::{ArchiveMembers, sound_paths, voice_folders};
use crate::barks::Barks;
use crate::theme::Role;
use crate::theme::Theme;

/// The least time from one blip to the next, so that fast text does not buzz.
const BLIP_SPACING: Duration = Duration::from_millis(65);
const BLIP_LENGTH: Duration = Duration::from_millis(45);
const BLIP_HERTZ: f32 = 440.0;

/// An engine's audio, for [`Dialogue::set_audio`](crate::Dialogue::set_audio).
///
/// Each method starts a sound and returns at once. An error becomes a warning for the writer, and
/// dialogue goes on in silence.
pub trait AudioOutput: Send + 'static {
    /// Plays the sound of a marker, or a blip that the theme has a file for, to its end.
    fn play(&mut self, sound: Sound) -> Result<(), SoundError>;

    /// Plays the built-in typing blip.
    fn play_tone(&mut self, tone: Tone) -> Result<(), SoundError>;

    /// Plays a line's voice clip, and signals `end` when the clip has played out. The [`Clip`] is
    /// how the line stops or pauses it.
    fn play_voice(&mut self, sound: Sound, end: ClipEnd) -> Result<Box<dyn Clip>, SoundError>;

    /// Repeats a sound with no gap, such as music, until the [`Loop`] is dropped. Several play at
    /// once during a crossfade.
    fn play_loop(&mut self, sound: Sound) -> Result<Box<dyn Loop>, SoundError> {
        let _ = sound;
        Err(SoundError::NoLoops)
    }
}

/// A sound file for an [`AudioOutput`] to play.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sound {
    /// The file's path in the project.
    pub path: String,
    /// The file's content: Ogg Vorbis or WAV.
    pub bytes: Arc<[u8]>,
    /// The kind of sound that it is.
    pub channel: Channel,
    /// What to multiply each sample by. The player's volume for the channel is part of it.
    pub volume: f32,
    /// A multiple of the file's own speed, which changes its pitch too.
    pub speed: f32,
}

/// A sine wave that fades out, for an [`AudioOutput`] to play.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Tone {
    /// The frequency.
    pub hertz: f32,
    /// The time in which the tone fades from `volume` to silence.
    pub length: Duration,
    /// The amplitude at the start, where 1 is full scale.
    pub volume: f32,
}

/// Why an [`AudioOutput`] could not play a sound. A string is in the engine's own words.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SoundError {
    /// The file does not decode.
    #[error("this is no Ogg Vorbis or WAV sound: {0}")]
    Unreadable(String),
    /// There is nothing to play on.
    #[error("there is no sound device, so dialogue is silent: {0}")]
    NoDevice(String),
    /// The output does not implement [`AudioOutput::play_loop`].
    #[error("this game's audio cannot repeat a sound, so it is silent")]
    NoLoops,
}

/// Turns a director's events into sounds for an [`AudioOutput`].
///
/// [`Dialogue::set_audio`](crate::Dialogue::set_audio) makes one and keeps it up to date. Use it
/// alone beside a [`Presenter`](crate::Presenter) and a director of your own.
pub struct Sounds(Arc<Mutex<Player>>);

impl Sounds {
    /// Sounds with no files, until [`reload`](Self::reload) gives them a project's.
    pub fn new(output: impl AudioOutput) -> Self {
        Self(Arc::new(Mutex::new(Player {
            output: Box::new(output),
            is_no_device_reported: false,
            assets: Assets::new(),
            members: ArchiveMembers::default(),
            locale: String::new(),
            theme: Theme::default(),
            voices: Vec::new(),
            since_blip: BLIP_SPACING,
            volumes: Volumes::default(),
            loops: Vec::new(),
            staged: Default::default(),
        })))
    }

    /// The plugin that plays each line's `voice`, to add to the director. A clip that cannot be
    /// played is over at once, so its line does not wait for it.
    pub fn voice(&self) -> Voice {
        let sounds = Self(self.0.clone());
        Voice::new(move |id, end| {
            let clip = sounds.lock().play_voice(id, end.clone());
            if clip.is_none() {
                end.signal();
            }
            Ok(VoiceClip(clip))
        })
    }

    /// Takes the files of the director's project, and a theme, as they are now.
    pub fn reload<G: Any>(&mut self, director: &Director<G>, theme: &Theme) {
        let mut player = self.lock();
        player.assets.refresh(director.project());
        player.members = ArchiveMembers::of(director.project());
        player.staged.reload(director.project());
        player.locale.clear();
        player.follow_locale(director, theme);
    }

    /// Switches to the voices and the theme of the director's locale, if that has changed. Call it
    /// before the director's update, in which a voice may start.
    pub fn follow_locale<G: Any>(&mut self, director: &Director<G>, theme: &Theme) {
        self.lock().follow_locale(director, theme);
    }

    /// Sets the player's volumes. Loops follow at the next update, and other sounds as they start.
    pub fn set_volumes(&mut self, volumes: Volumes) {
        self.lock().volumes = volumes;
    }

    /// Plays the blips and markers among the `events` of an update that let `elapsed` pass, and
    /// gives each loop its volume.
    pub fn update<G: Any>(&mut self, director: &Director<G>, events: &Events, elapsed: Duration) {
        let mut staged = std::mem::take(&mut self.lock().staged);
        staged.follow(director.plugin(), self);
        let mut player = self.lock();
        player.staged = staged;
        player.since_blip = player.since_blip.saturating_add(elapsed);
        player.update_loops(elapsed);
        for event in events.iter() {
            let view = event.conversation.and_then(|id| director.view(id.stage()));
            let bark = event.conversation.and_then(|id| director.plugin::<Barks>()?.get(id));
            let is_unseen = bark.is_some_and(|bark| !bark.is_in_sight);
            if !(is_unseen && matches!(event.kind, EventKind::Tick(_))) {
                player.handle_event(&event.kind, view, bark.is_some());
            }
        }
    }

    /// The missing or unplayable sounds that have come up since the last call. Each comes once.
    pub fn take_problems(&mut self) -> impl Iterator<Item = Diagnostic> + use<> {
        std::mem::take(&mut self.lock().assets.problems.unreported).into_iter()
    }

    fn lock(&self) -> MutexGuard<'_, Player> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Sounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sounds").finish_non_exhaustive()
    }
}

/// A line's voice clip, or `None` if it could not be played.
struct VoiceClip(Option<Box<dyn Clip>>);

impl Clip for VoiceClip {
    fn stop(&mut self) {
        self.0.iter_mut().for_each(|clip| clip.stop());
    }

    fn set_paused(&mut self, paused: bool) {
        self.0.iter_mut().for_each(|clip| clip.set_paused(paused));
    }
}

/// The state that [`Sounds`] shares with its voice plugin.
struct Player {
    output: Box<dyn AudioOutput>,
    /// A reload has other problems reported again, but it brings no device.
    is_no_device_reported: bool,
    assets: Assets,
    members: ArchiveMembers,
    /// The locale that `theme` and `voices` are for.
    locale: String,
    theme: Theme,
    /// The folders of voice clips, in the order in which they are tried.
    voices: Vec<String>,
    since_blip: Duration,
    staged: staged::StagedLoops,
    volumes: Volumes,
    loops: Vec<Weak<Mutex<LoopState>>>,
}

impl Player {
    fn follow_locale<G: Any>(&mut self, director: &Director<G>, theme: &Theme) {
        if self.locale != director.locale() {
            self.locale = director.locale().into();
            self.theme = theme.localized(director);
            let voices = &self.theme.look.sound.voices;
            self.voices = voice_folders(voices, director.locale_chain(), director.story());
        }
    }

    /// Plays what an event of the conversation `view` calls for.
    fn handle_event(&mut self, event: &EventKind, view: Option<View<'_>>, is_bark: bool) {
        let line = view.and_then(View::line).map(|(line, _)| line);
        let settings = |theme: &Theme| {
            let role = |view: View<'_>| if is_bark { Role::Bark } else { view.id().stage().into() };
            let style = |(line, view)| theme.style_of(line, role(view));
            theme.styled(line.map(|line| &**line).zip(view).and_then(style)).sound.clone()
        };
        match event {
            EventKind::Marker { tag, mode: Mode::Play, .. } if tag.name() == "sfx" => {
                let settings = settings(&self.theme);
                if let Some(name) = tag.value() {
                    let volume = settings.volume * self.volumes.of(Channel::Effects);
                    self.play_file(Channel::Effects, &settings.folder, &name, volume, 1.0);
                }
            }
            // A line with a voice of its own has no blips.
            EventKind::Tick(index)
                if self.since_blip >= BLIP_SPACING
                    && line.is_some_and(|line| {
                        line.voice().is_none()
                            && line.text().slice(*index..index + 1).contains(char::is_alphanumeric)
                    }) =>
            {
                let settings = settings(&self.theme);
                let pitch = settings.blip_pitch * (0.96 + 0.02 * (index % 5) as f32);
                let volume =
                    settings.volume * settings.blip_volume * self.volumes.of(Channel::Typing);
                self.since_blip = Duration::ZERO;
                match &settings.blip {
                    _ if pitch <= 0.05 || volume <= 0.0 => {}
                    Some(name) => {
                        self.play_file(Channel::Typing, &settings.folder, name, volume, pitch);
                    }
                    None => {
                        let tone = Tone { hertz: BLIP_HERTZ * pitch, length: BLIP_LENGTH, volume };
                        let played = self.output.play_tone(tone);
                        self.report_failure("", played);
                    }
                }
            }
            _ => {}
        }
    }

    fn play_file(
        &mut self,
        channel: Channel,
        folder: &String,
        name: &str,
        volume: f32,
        speed: f32,
    ) {
        if let Some((path, bytes)) = self.read(from_ref(folder), name) {
            let played =
                self.output.play(Sound { path: path.clone(), bytes, channel, volume, speed });
            self.report_failure(&path, played);
        }
    }

    fn play_voice(&mut self, id: &str, end: ClipEnd) -> Option<Box<dyn Clip>> {
        let (path, bytes) = self.read(&self.voices.clone(), id)?;
        let channel = Channel::Voice;
        let volume = self.theme.look.sound.volume * self.volumes.of(channel);
        let sound = Sound { path: path.clone(), bytes, channel, volume, speed: 1.0 };
        let played = self.output.play_voice(sound, end);
        self.report_failure(&path, played)
    }

    /// The path and content of the `.ogg` or `.wav` of this name. A missing one is reported.
    fn read(&mut self, folders: &[String], name: &str) -> Option<(String, Arc<[u8]>)> {
        let paths = || sound_paths(folders, name);
        let path = paths()
            .find(|path| self.assets.has(path))
            .or_else(|| self.members.find(name).cloned())
            .or_else(|| paths().last())?;
        self.assets.bytes(&path).map(|bytes| (path, bytes))
    }

    /// Returns the output's answer for the file at `path`, or reports why there is none.
    fn report_failure<T>(&mut self, path: &str, played: Result<T, SoundError>) -> Option<T> {
        let report = |error: SoundError| match error {
            SoundError::Unreadable(_) => {
                self.assets.problems.add(Code::Unreadable, path, error.to_string());
            }
            SoundError::NoLoops => {
                self.assets.problems.add(Code::Unsupported, path, error.to_string());
            }
            SoundError::NoDevice(_) => {
                if !std::mem::replace(&mut self.is_no_device_reported, true) {
                    self.assets.problems.add(Code::Unsupported, "", error.to_string());
                }
            }
        };
        played.map_err(report).ok()
    }
}
