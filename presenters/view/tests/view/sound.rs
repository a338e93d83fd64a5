//! What a dialogue asks of an engine's audio.

use std::sync::mpsc::{self, Receiver, Sender};

use cueline::{Changes, Clip, ClipEnd, Code, Director, Project, Stage};
use cueline_view::{
    AudioOutput, Channel, Dialogue, Loop, Presses, Sound, SoundError, Sounds, Theme, Tone,
    Viewport, Volumes,
};

use crate::stage::FRAME;

/// A WAV file's header, with nothing in it.
pub(crate) const WAV: &[u8] = b"RIFF\x04\0\0\0WAVE";

/// Notes each request. A clip never ends. Once nobody reads the notes, it has no device.
#[derive(Clone)]
pub(crate) struct Recorder(pub(crate) Sender<String>);

impl Recorder {
    fn note(&self, note: String) -> Result<(), SoundError> {
        self.0.send(note).map_err(|_| SoundError::NoDevice("unplugged".into()))
    }
}

impl AudioOutput for Recorder {
    fn play(&mut self, sound: Sound) -> Result<(), SoundError> {
        self.note(format!("{} at {}", sound.path, sound.volume))
    }

    fn play_tone(&mut self, _: Tone) -> Result<(), SoundError> {
        self.note("tone".into())
    }

    fn play_voice(&mut self, sound: Sound, _: ClipEnd) -> Result<Box<dyn Clip>, SoundError> {
        self.note(sound.path)?;
        Ok(Box::new(self.clone()))
    }

    fn play_loop(&mut self, sound: Sound) -> Result<Box<dyn Loop>, SoundError> {
        self.note(format!("{:?} {} at {}", sound.channel, sound.path, sound.volume))?;
        Ok(Box::new(self.clone()))
    }
}

impl Loop for Recorder {
    fn set_volume(&mut self, volume: f32) {
        self.note(format!("now at {volume}")).unwrap();
    }
}

impl Clip for Recorder {
    fn stop(&mut self) {
        self.note("stop".into()).unwrap();
    }
}

fn project(line: &str) -> Project {
    let files = Changes::new()
        .write("cueline.toml", "theme = \"theme.toml\"")
        .write("theme.toml", "sound.volume = 0.5")
        .write("a.dlg", format!(":: a\n{line}\n"));
    Project::new(files.write("sounds/bell.wav", WAV).write("voices/hi.wav", WAV)).unwrap()
}

fn playing(line: &str) -> (Dialogue, Receiver<String>) {
    let (mut dialogue, (notes, heard)) = (Dialogue::new(project(line)).unwrap(), mpsc::channel());
    dialogue.set_audio(Recorder(notes));
    dialogue.play("a", &mut ()).unwrap();
    (dialogue, heard)
}

fn wait(dialogue: &mut Dialogue, frames: usize) {
    for _ in 0..frames {
        dialogue.update(FRAME, &Presses::default(), Viewport::default(), &mut ());
    }
}

#[test]
fn typing_blips_and_a_marker_plays_its_file_at_the_theme_s_volume() {
    let (mut dialogue, heard) = playing("A…[sfx=bell/]…");
    wait(&mut dialogue, 60);
    assert_eq!(Vec::from_iter(heard.try_iter()), ["tone", "sounds/bell.wav at 0.5"]);
}

#[test]
fn a_voice_holds_its_line_and_stops_with_its_conversation() {
    let (mut dialogue, heard) = playing("Hi. voice=hi auto=0");
    wait(&mut dialogue, 60);
    assert!(dialogue.is_active(Stage::MAIN));
    dialogue.stop(Stage::MAIN);
    wait(&mut dialogue, 1);
    assert_eq!(Vec::from_iter(heard.try_iter()), ["voices/hi.wav", "stop"]);
}

#[test]
fn without_a_device_no_line_waits_and_there_is_one_warning() {
    let mut director: Director = Director::new(project("Hi. voice=hi auto=0"));
    let (mut sounds, mut codes) = (Sounds::new(Recorder(mpsc::channel().0)), Vec::new());
    director.add_plugin(sounds.voice());
    for _ in 0..2 {
        sounds.reload(&director, &Theme::default());
        director.play("a", &mut ()).unwrap();
        for _ in 0..60 {
            let events = director.update(FRAME.as_secs_f32(), &mut ());
            sounds.update(&director, &events, FRAME);
        }
        assert!(!director.is_active(Stage::MAIN));
        codes.extend(sounds.take_problems().map(|problem| problem.code));
    }
    assert_eq!(codes, [Code::Unsupported]);
}

#[test]
fn each_channel_has_the_player_s_own_volume() {
    let (mut dialogue, heard) = playing("A…[sfx=bell/]…");
    let mut wishes = dialogue.presenter().preferences();
    wishes.volumes.typing = 0.0;
    wishes.volumes.effects = 0.5;
    dialogue.presenter_mut().set_preferences(wishes);
    wait(&mut dialogue, 60);
    assert_eq!(Vec::from_iter(heard.try_iter()), ["sounds/bell.wav at 0.25"]);
}

#[test]
fn a_loop_follows_its_own_volume_and_its_channel_s() {
    let (mut director, (notes, heard)) = (Director::<()>::new(project("Hi.")), mpsc::channel());
    let (mut sounds, mut volumes) = (Sounds::new(Recorder(notes)), Volumes::default());
    sounds.reload(&director, &Theme::default());
    let mut rain = sounds.start_loop(Channel::Ambience, "sounds", "bell", 0.0);
    let _missing = sounds.start_loop(Channel::Music, "sounds", "gone", 1.0);
    let events = director.update(0.0, &mut ());
    for (own, ambience, music) in [(0.5, 1.0, 1.0), (0.5, 1.0, 0.0), (0.5, 0.5, 0.0)] {
        rain.set_volume(own);
        (volumes.ambience, volumes.music) = (ambience, music);
        sounds.set_volumes(volumes);
        sounds.update(&director, &events, FRAME);
    }
    assert_eq!(
        Vec::from_iter(heard.try_iter()),
        ["Ambience sounds/bell.wav at 0", "now at 0.5", "now at 0.25"]
    );
    assert_eq!(Vec::from_iter(sounds.take_problems().map(|it| it.file)), ["sounds/gone.wav"]);
}
