//! Plays a dialogue's sounds through rodio.

mod connection;
#[cfg_attr(target_arch = "wasm32", path = "audio/browser.rs")]
mod device;
#[cfg(not(target_arch = "wasm32"))]
#[cfg_attr(target_os = "linux", path = "audio/alsa.rs")]
#[cfg_attr(not(target_os = "linux"), path = "audio/cpal.rs")]
mod system;

use std::io::Cursor;
use std::sync::{Arc, Weak};

use connection::Connection;
use cueline::{Clip, ClipEnd};
use cueline_view::{AudioOutput, Loop, Sound, SoundError, Tone};
pub(crate) use device::Device;
use rodio::source::{EmptyCallback, SineWave};
use rodio::{Decoder, Sink, Source};

impl AudioOutput for Device {
    fn play(&mut self, sound: Sound) -> Result<(), SoundError> {
        let source = decode(sound.bytes)?.speed(sound.speed).amplify(sound.volume);
        self.connection().map(|connection| connection.mixer.add(source))
    }

    fn play_tone(&mut self, Tone { hertz, length, volume, .. }: Tone) -> Result<(), SoundError> {
        let source = SineWave::new(hertz).take_duration(length).fade_out(length).amplify(volume);
        self.connection().map(|connection| connection.mixer.add(source))
    }

    fn play_voice(&mut self, sound: Sound, end: ClipEnd) -> Result<Box<dyn Clip>, SoundError> {
        let source = decode(sound.bytes)?.speed(sound.speed);
        let (connection, kept) = (self.connection()?, Arc::new(end.clone()));
        connection.signal_when_lost(&kept);
        let sink = start(source, sound.volume, &connection, move || end.signal());
        Ok(Box::new(Playing { sink: Some(sink), _end: kept }))
    }

    fn play_loop(&mut self, sound: Sound) -> Result<Box<dyn Loop>, SoundError> {
        decode(sound.bytes.clone())?;
        let source = Decoder::new_looped(Cursor::new(sound.bytes))
            .map_err(|error| SoundError::Unreadable(error.to_string()))?;
        let connection = self.connection()?;
        let sink = start(source.speed(sound.speed), sound.volume, &connection, || {});
        Ok(Box::new(Looping { sink, connection: Arc::downgrade(&connection) }))
    }
}

/// Plays `source` and then calls `on_end`, unless the sink is dropped first.
fn start(
    source: impl Source + Send + 'static,
    volume: f32,
    connection: &Connection,
    on_end: impl Fn() + Send + 'static,
) -> Sink {
    let ((sink, mut queue), channels) = (Sink::new(), source.channels());
    sink.set_volume(volume);
    sink.append(source);
    sink.append(EmptyCallback::new(Box::new(on_end)));
    // Until a sample is taken, the queue claims a rate of its own, at which the clip would start.
    queue.by_ref().take(channels.into()).for_each(drop);
    connection.mixer.add(queue);
    sink
}

fn decode(bytes: Arc<[u8]>) -> Result<Decoder<Cursor<Arc<[u8]>>>, SoundError> {
    Decoder::new(Cursor::new(bytes)).map_err(|error| SoundError::Unreadable(error.to_string()))
}

/// A voice clip, until it is stopped.
struct Playing {
    sink: Option<Sink>,
    /// The connection signals this if it is lost first.
    _end: Arc<ClipEnd>,
}

impl Clip for Playing {
    fn stop(&mut self) {
        self.sink.take();
    }

    fn set_paused(&mut self, paused: bool) {
        self.sink.iter().for_each(if paused { Sink::pause } else { Sink::play });
    }
}

/// A sound that repeats until this is dropped.
struct Looping {
    sink: Sink,
    connection: Weak<Connection>,
}

impl Loop for Looping {
    fn set_volume(&mut self, volume: f32) {
        self.sink.set_volume(volume);
    }

    fn is_lost(&self) -> bool {
        self.connection.strong_count() == 0
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Receiver, Sender};
    use std::time::Duration;

    use cueline::{Changes, Director, Project, Stage};
    use cueline_view::{Channel, Sounds, Theme};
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
        let open = move |_| Ok((mixer.clone(), Box::new(()) as _));
        let mut sounds = Sounds::new(Device::with(Arc::new(open), Duration::from_secs(600)));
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

    /// A stream as cpal has it: samples to take, and a way to say that its device has gone.
    type Stream = (MixerSource, Sender<()>);

    /// A game on a device whose streams the test is given as they open.
    fn on_fake_device(patience: Duration) -> (Director, Sounds, Receiver<Stream>) {
        let (opened, streams) = mpsc::channel();
        let open = move |lost| {
            let (mixer, speaker) = rodio::mixer::mixer(1, RATE);
            opened.send((speaker, lost)).map_err(|_| "unplugged".to_owned())?;
            Ok((mixer, Box::new(()) as _))
        };
        let files = Changes::new().write("a.dlg", ":: a\nHi. voice=hi auto=0\n");
        let mut director =
            Director::new(Project::new(files.write("voices/hi.wav", wav())).unwrap());
        let mut sounds = Sounds::new(Device::with(Arc::new(open), patience));
        sounds.reload(&director, &Theme::default());
        director.add_plugin(sounds.voice());
        (director, sounds, streams)
    }

    fn wait(director: &mut Director, sounds: &mut Sounds) {
        let events = director.update(1.0, &mut ());
        sounds.update(director, &events, Duration::from_secs(1));
    }

    /// The level that a stream has come to after a second.
    fn level(speaker: &mut MixerSource) -> f32 {
        (0..RATE).filter_map(|_| speaker.next()).last().unwrap_or(0.0)
    }

    #[test]
    fn a_loop_outlasts_its_file_follows_its_volume_and_stops_when_dropped() {
        let (mut director, mut sounds, streams) = on_fake_device(Duration::from_secs(600));
        let mut music = sounds.start_loop(Channel::Music, "voices", "hi", 1.0);
        let (mut speaker, _) = streams.recv().unwrap();
        let full = level(&mut speaker);
        music.set_volume(0.5);
        wait(&mut director, &mut sounds);
        assert!(full > 0.4 && (level(&mut speaker) - full / 2.0).abs() < 0.01);
        drop(music);
        assert_eq!(level(&mut speaker), 0.0);
    }

    #[test]
    fn a_device_that_reports_its_loss_ends_the_voice_and_the_next_one_has_the_music() {
        let (mut director, mut sounds, streams) = on_fake_device(Duration::from_secs(8));
        let _music = sounds.start_loop(Channel::Music, "voices", "hi", 1.0);
        director.play("a", &mut ()).unwrap();
        (0..5).for_each(|_| wait(&mut director, &mut sounds));
        assert!(director.is_active(Stage::MAIN));
        streams.recv().unwrap().1.send(()).unwrap();
        let (mut speaker, _lost) = streams.recv().unwrap();
        wait(&mut director, &mut sounds);
        assert!(!director.is_active(Stage::MAIN));
        let is_back = (0..1000).any(|_| {
            std::thread::sleep(Duration::from_millis(5));
            wait(&mut director, &mut sounds);
            level(&mut speaker) > 0.4
        });
        assert!(is_back);
    }

    #[test]
    fn a_device_that_only_stops_taking_samples_is_lost_too() {
        let (mut director, mut sounds, streams) = on_fake_device(Duration::from_millis(20));
        director.play("a", &mut ()).unwrap();
        wait(&mut director, &mut sounds);
        let _stalled_and_next = [(); 2].map(|()| streams.recv().unwrap());
        (0..2).for_each(|_| wait(&mut director, &mut sounds));
        assert!(!director.is_active(Stage::MAIN));
    }
}
