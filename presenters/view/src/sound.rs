//! Typing blips, `[sfx=…/]` markers and voice clips.

use std::any::Any;
use std::io::Cursor;
use std::slice::from_ref;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cueline::{Clip, Code, Director, EventKind, Mode, View, Voice};
use rodio::mixer::Mixer;
use rodio::source::{EmptyCallback, SineWave};
use rodio::{Decoder, OutputStreamBuilder, Sink, Source};

use crate::assets::Assets;
use crate::assets::sounds::{Members, sound_paths, voice_folders};
use crate::theme::Theme;

/// The least time from one blip to the next, so that fast text does not buzz.
const BLIP_SPACING: Duration = Duration::from_millis(65);
const BLIP_LENGTH: Duration = Duration::from_millis(45);
const BLIP_HERTZ: f32 = 440.0;

enum Output {
    /// The device is opened by the first sound, so a silent game never touches it.
    Unopened,
    /// The device plays for as long as this is kept.
    Open {
        mixer: Mixer,
        _keeper: Option<Sender<()>>,
    },
    Absent,
}

impl Output {
    /// Opens the device on a thread of its own, since its stream cannot move to another.
    fn open() -> Result<Self, cueline::Failure> {
        let ((opened, outcome), (keeper, kept)) = (mpsc::channel(), mpsc::channel());
        let hold = move || match OutputStreamBuilder::open_default_stream() {
            Ok(mut stream) => {
                stream.log_on_drop(false);
                let _ = opened.send(Ok(stream.mixer().clone()));
                let _ = kept.recv();
            }
            Err(error) => _ = opened.send(Err(error.to_string())),
        };
        std::thread::Builder::new().name("cueline-sound".into()).spawn(hold)?;
        Ok(Self::Open { mixer: outcome.recv()??, _keeper: Some(keeper) })
    }
}

/// The sounds of a dialogue, which its voice plugin plays through too.
#[derive(Clone)]
pub(crate) struct Shared(Arc<Mutex<Sounds>>);

impl Shared {
    pub(crate) fn new(sounds: Sounds) -> Self {
        Self(Arc::new(Mutex::new(sounds)))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Sounds> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Sounds {
    output: Output,
    pub(crate) assets: Assets,
    members: Members,
    /// The locale that the theme and the folders of voice clips are for.
    locale: String,
    theme: Theme,
    voices: Vec<String>,
    since_blip: Duration,
}

struct Playing(Option<Sink>);

impl Clip for Playing {
    fn stop(&mut self) {
        self.0.take();
    }

    fn set_paused(&mut self, paused: bool) {
        self.0.iter().for_each(if paused { Sink::pause } else { Sink::play });
    }
}

impl Sounds {
    pub(crate) fn new() -> Self {
        Self {
            output: Output::Unopened,
            assets: Assets::new(),
            members: Members::default(),
            locale: String::new(),
            theme: Theme::default(),
            voices: Vec::new(),
            since_blip: BLIP_SPACING,
        }
    }

    pub(crate) fn reload<G: Any>(&mut self, director: &Director<G>, theme: &Theme) {
        self.assets.refresh(director.project());
        self.members = Members::of(director.project());
        self.locale.clear();
        self.follow_locale(director, theme);
    }

    pub(crate) fn follow_locale<G: Any>(&mut self, director: &Director<G>, theme: &Theme) {
        if self.locale != director.locale() {
            (self.locale, self.theme) = (director.locale().into(), theme.localized(director));
            let voices = &self.theme.look.sound.voices;
            self.voices = voice_folders(voices, director.locale_chain(), director.story());
        }
    }

    /// The voice plugin. A clip that cannot be played is over at once, so its line does not wait for it.
    pub(crate) fn voice(sounds: Shared) -> Voice {
        Voice::new(move |id, end| {
            let sounds = &mut *sounds.lock();
            let settings = sounds.theme.look.sound.clone();
            let sink = sounds.decode(&sounds.voices.clone(), id).and_then(|clip| {
                let ((sink, mut queue), channels, end) =
                    (Sink::new(), clip.channels(), end.clone());
                sink.append(clip.amplify(settings.volume));
                sink.append(EmptyCallback::new(Box::new(move || end.signal())));
                // Until a sample is taken, the queue claims a rate of its own, at which the clip would start.
                queue.by_ref().take(channels.into()).for_each(drop);
                sounds.mixer()?.add(queue);
                Some(sink)
            });
            if sink.is_none() {
                end.signal();
            }
            Ok(Playing(sink))
        })
    }

    pub(crate) fn elapse(&mut self, time: Duration) {
        self.since_blip = self.since_blip.saturating_add(time);
    }

    /// Plays what an event of the conversation `view` calls for.
    pub(crate) fn hear(&mut self, event: &EventKind, view: Option<View<'_>>) {
        let line = view.and_then(View::line).map(|(line, _)| line);
        let settings = |theme: &Theme| {
            theme
                .styled(
                    line.zip(view).and_then(|(line, view)| theme.style_of(line, view.id().stage())),
                )
                .sound
                .clone()
        };
        match event {
            EventKind::Marker { tag, mode: Mode::Play, .. } if tag.name() == "sfx" => {
                let settings = settings(&self.theme);
                let sound =
                    tag.value().and_then(|name| self.decode(from_ref(&settings.folder), &name));
                if let Some(sound) = sound {
                    self.play(sound.amplify(settings.volume));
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
                let (pitch, volume) = (
                    settings.blip_pitch * (0.96 + 0.02 * (index % 5) as f32),
                    settings.volume * settings.blip_volume,
                );
                self.since_blip = Duration::ZERO;
                match &settings.blip {
                    _ if pitch <= 0.05 || volume <= 0.0 => {}
                    Some(name) => self
                        .decode(from_ref(&settings.folder), name)
                        .into_iter()
                        .for_each(|blip| self.play(blip.speed(pitch).amplify(volume))),
                    None => self.play(
                        SineWave::new(BLIP_HERTZ * pitch)
                            .take_duration(BLIP_LENGTH)
                            .fade_out(BLIP_LENGTH)
                            .amplify(volume),
                    ),
                }
            }
            _ => {}
        }
    }

    fn play(&mut self, sound: impl Source + Send + 'static) {
        if let Some(mixer) = self.mixer() {
            mixer.add(sound);
        }
    }

    fn mixer(&mut self) -> Option<&Mixer> {
        if let Output::Unopened = self.output {
            self.output = Output::open().unwrap_or_else(|error| {
                let message = format!("there is no sound device, so dialogue is silent: {error}");
                self.assets.problems.add(Code::Unsupported, "", message);
                Output::Absent
            });
        }
        if let Output::Open { mixer, .. } = &self.output { Some(mixer) } else { None }
    }

    /// The `.ogg` or `.wav` of this name. If there is none that plays, that has been reported.
    fn decode(&mut self, folders: &[String], name: &str) -> Option<Decoder<Cursor<Arc<[u8]>>>> {
        let paths = || sound_paths(folders, name);
        let path = paths()
            .find(|path| self.assets.has(path))
            .or_else(|| self.members.find(name).cloned())
            .or_else(|| paths().last())?;
        let decoded =
            Decoder::new(Cursor::new(self.assets.bytes(&path)?)).map_err(|error| error.to_string());
        let playable = decoded.and_then(|sound| {
            if sound.sample_rate() > 0 && sound.channels() > 0 {
                Ok(sound)
            } else {
                Err("it has no sample rate".into())
            }
        });
        playable
            .map_err(|why| {
                self.assets.problems.add(
                    Code::Unreadable,
                    &path,
                    format!("this is no Ogg Vorbis or WAV sound: {why}"),
                );
            })
            .ok()
    }
}

#[cfg(test)]
mod tests {
    use cueline::{Changes, Project, Stage};
    use rodio::mixer::MixerSource;

    use super::*;

    const RATE: u32 = 8000;

    /// A quarter of a second at one steady level.
    fn wav() -> Vec<u8> {
        let samples = [0x40u8; RATE as usize / 2];
        let format = [
            &16u32.to_le_bytes()[..],
            &[1, 0, 1, 0],
            &RATE.to_le_bytes(),
            &(RATE * 2).to_le_bytes(),
            &[2, 0, 16, 0],
        ]
        .concat();
        let length = samples.len() as u32;
        [
            b"RIFF",
            &(36 + length).to_le_bytes()[..],
            b"WAVEfmt ",
            &format,
            b"data",
            &length.to_le_bytes(),
            &samples,
        ]
        .concat()
    }

    /// Plays one line for a second, and returns the samples, the problems, and when the conversation ended.
    fn listen(line: &str, theme: &str) -> (Vec<f32>, Vec<String>, Option<usize>) {
        let files = Changes::new()
            .write("a.dlg", format!("@ ida Ida\n:: a\n{line}\n"))
            .write("sounds/bell.wav", wav())
            .write("voices/en/own.wav", wav())
            .write("voices/hi.wav", wav());
        let mut director: Director =
            Director::new(Project::new(files.write("sounds/torn.wav", &wav()[..20])).unwrap());
        let (mixer, mut speaker): (_, MixerSource) = rodio::mixer::mixer(1, RATE);
        let sounds =
            Shared::new(Sounds { output: Output::Open { mixer, _keeper: None }, ..Sounds::new() });
        sounds.lock().reload(&director, &Theme::parse("t.toml", theme.as_bytes()).unwrap().0);
        director.add_plugin(Sounds::voice(sounds.clone()));
        director.play("a", &mut ()).unwrap();
        let (mut samples, mut ended) = (Vec::new(), None);
        for frame in 0..100 {
            sounds.lock().elapse(Duration::from_millis(10));
            director.update(0.01, &mut ()).for_each(|event| {
                sounds.lock().hear(&event.kind, director.view(Stage::MAIN));
            });
            samples.extend((0..RATE / 100).map(|_| speaker.next().unwrap_or(0.0)));
            ended = ended.or((!director.is_active(Stage::MAIN)).then_some(frame));
        }
        (
            samples,
            sounds.lock().assets.problems.untold.drain(..).map(|problem| problem.file).collect(),
            ended,
        )
    }

    fn crossings(samples: &[f32]) -> usize {
        samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] > 0.0).count()
    }

    #[test]
    fn each_speaker_blips_at_their_own_pitch() {
        let theme = "speakers.ida.sound.blip_pitch = 2";
        let [narrator, ida] =
            ["Hello there", "ida: Hello there"].map(|line| crossings(&listen(line, theme).0));
        assert!(
            narrator > 30 && (ida as f32 / narrator as f32 - 2.0).abs() < 0.2,
            "{narrator} and {ida}"
        );
    }

    #[test]
    fn a_marker_plays_its_file_and_a_bad_one_is_reported_once() {
        let (samples, problems, _) = listen("[sfx=bell/][sfx=torn/][sfx=torn/][sfx=gone/]…", "");
        assert!((1900..2100).contains(&samples.iter().filter(|sample| **sample > 0.4).count()));
        assert_eq!(problems, ["sounds/torn.wav", "sounds/gone.wav"]);
    }

    #[test]
    fn a_voice_comes_from_the_folder_of_its_locale() {
        let (samples, problems, _) = listen("Hi. voice=own", "");
        assert!(problems.is_empty() && samples.iter().any(|sample| *sample > 0.4));
    }

    #[test]
    fn a_voice_holds_its_line_unless_it_is_missing() {
        let [voiced, missing] =
            ["hi", "gone"].map(|clip| listen(&format!("Hi. voice={clip} auto=0"), "").2.unwrap());
        assert!((24..34).contains(&voiced) && missing < 10, "{voiced} and {missing}");
    }
}
