//! Plays a dialogue's sounds through rodio.

use std::io::Cursor;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use cueline::{Clip, ClipEnd};
use cueline_view::{AudioOutput, Sound, SoundError, Tone};
use rodio::mixer::Mixer;
use rodio::source::{EmptyCallback, SineWave};
use rodio::{Decoder, OutputStreamBuilder, Sink, Source};

/// The system's default sound device.
pub(crate) enum Device {
    /// The device is opened by the first sound, so a silent game never touches it.
    Unopened,
    /// The device plays for as long as `_keeper` is kept.
    Open { mixer: Mixer, _keeper: Option<Sender<()>> },
    /// Opening failed for this reason.
    Absent(String),
}

impl Device {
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

    fn mixer(&mut self) -> Result<&Mixer, SoundError> {
        match self {
            Self::Unopened => {
                *self = Self::open().unwrap_or_else(|error| Self::Absent(error.to_string()));
                self.mixer()
            }
            Self::Open { mixer, .. } => Ok(mixer),
            Self::Absent(why) => Err(SoundError::NoDevice(why.clone())),
        }
    }
}

impl AudioOutput for Device {
    fn play(&mut self, sound: Sound) -> Result<(), SoundError> {
        let source = decode(sound.bytes)?.speed(sound.speed).amplify(sound.volume);
        self.mixer().map(|mixer| mixer.add(source))
    }

    fn play_tone(&mut self, Tone { hertz, length, volume, .. }: Tone) -> Result<(), SoundError> {
        let source = SineWave::new(hertz).take_duration(length).fade_out(length).amplify(volume);
        self.mixer().map(|mixer| mixer.add(source))
    }

    fn play_voice(&mut self, sound: Sound, end: ClipEnd) -> Result<Box<dyn Clip>, SoundError> {
        let source = decode(sound.bytes)?.speed(sound.speed).amplify(sound.volume);
        let ((sink, mut queue), channels) = (Sink::new(), source.channels());
        sink.append(source);
        sink.append(EmptyCallback::new(Box::new(move || end.signal())));
        // Until a sample is taken, the queue claims a rate of its own, at which the clip would start.
        queue.by_ref().take(channels.into()).for_each(drop);
        self.mixer()?.add(queue);
        Ok(Box::new(Playing(Some(sink))))
    }
}

fn decode(bytes: Arc<[u8]>) -> Result<Decoder<Cursor<Arc<[u8]>>>, SoundError> {
    match Decoder::new(Cursor::new(bytes)) {
        Ok(sound) if sound.sample_rate() > 0 && sound.channels() > 0 => Ok(sound),
        Ok(_) => Err(SoundError::Unreadable("it has no sample rate".into())),
        Err(error) => Err(SoundError::Unreadable(error.to_string())),
    }
}

/// A voice clip, until it is stopped.
struct Playing(Option<Sink>);

impl Clip for Playing {
    fn stop(&mut self) {
        self.0.take();
    }

    fn set_paused(&mut self, paused: bool) {
        self.0.iter().for_each(if paused { Sink::pause } else { Sink::play });
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use cueline::{Changes, Director, Project, Stage};
    use cueline_view::{Sounds, Theme};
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
        let mut sounds = Sounds::new(Device::Open { mixer, _keeper: None });
        sounds.reload(&director, &Theme::parse("t.toml", theme.as_bytes()).unwrap().0);
        director.add_plugin(sounds.voice());
        director.play("a", &mut ()).unwrap();
        let (mut samples, mut ended) = (Vec::new(), None);
        for frame in 0..100 {
            let events = director.update(0.01, &mut ());
            sounds.update(&director, &events, Duration::from_millis(10));
            samples.extend((0..RATE / 100).map(|_| speaker.next().unwrap_or(0.0)));
            ended = ended.or((!director.is_active(Stage::MAIN)).then_some(frame));
        }
        (samples, sounds.take_problems().map(|problem| problem.file).collect(), ended)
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
