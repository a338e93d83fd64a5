//! Sounds as Bevy's audio entities, with ALSA's null device or with none.

use std::process::Command;

use bevy::audio::AudioPlugin;
use bevy::prelude::*;
use cueline::{AutoAdvance, Changes, Project};
use cueline_bevy::DialogueSound;
use cueline_bevy::prelude::*;
use cueline_view::Channel;

use crate::rig::{Rig, wait_until};

const OGG: &[u8] = include_bytes!("../../../../dialogue-data/sounds/coin.ogg");
const NULL_DEVICE: &str = "pcm.!default { type null }";

/// Runs the calling test again in a process with this configuration of ALSA, so that nothing is
/// heard. Returns whether this is that process.
fn with_alsa(configuration: &str) -> bool {
    const MARK: &str = "CUELINE_TEST_HAS_ALSA";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, configuration).unwrap();
    let mut again = Command::new(std::env::current_exe().unwrap());
    again.args(["--exact", std::thread::current().name().unwrap()]);
    let output = again.env(MARK, "1").env("ALSA_CONFIG_PATH", file.path()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
    false
}

#[derive(Resource, Default)]
struct Started(Vec<(Channel, Option<String>)>);

fn rig(script: &str) -> Rig {
    let files = Changes::new().write("a.dlg", script).write("cueline.toml", "[staging]");
    let files = ["voices/hello.ogg", "sounds/coin.ogg", "music/reel.ogg"]
        .iter()
        .fold(files.write("sounds/torn.ogg", &OGG[..40]), |files, path| files.write(path, OGG));
    let mut app = Rig::base(default());
    app.add_plugins(AudioPlugin::default()).init_resource::<Started>().add_observer(
        |added: On<Add, DialogueSound>,
         all: Query<&DialogueSound>,
         mut started: ResMut<Started>| {
            let sound = all.get(added.entity).unwrap();
            started.0.push((sound.channel, sound.path.clone()));
        },
    );
    Rig::on(app, default()).with(Project::new(files).unwrap())
}

fn sink(rig: &mut Rig) -> Option<&AudioSink> {
    let sound = *rig.all::<DialogueSound>().first()?;
    rig.world().get(sound)
}

#[test]
fn blips_and_markers_play_out_and_a_damaged_file_is_silent() {
    if with_alsa(NULL_DEVICE) {
        let mut rig = rig(":: a\nA[sfx=torn/][sfx=coin/]\n");
        rig.spawn(Conversation::new("a"));
        wait_until("a sink", || {
            rig.update();
            sink(&mut rig).is_some()
        });
        rig.frames(10);
        let expected =
            [(Channel::Typing, None), (Channel::Effects, Some("sounds/coin.ogg".into()))];
        assert_eq!(rig.world().resource::<Started>().0, expected);
        wait_until("silence", || rig.frames(1).is_empty() && rig.all::<DialogueSound>().is_empty());
    }
}

#[test]
fn a_voice_holds_its_line_pauses_with_it_and_stops_when_it_is_left() {
    if with_alsa(NULL_DEVICE) {
        let mut rig = rig(":: a\nOne. voice=hello\nTwo. voice=hello\n...\n");
        // The null device plays a clip at once, so these go round until the test ends them.
        rig.add_observer(|added: On<Add, DialogueSound>, mut all: Query<&mut PlaybackSettings>| {
            *all.get_mut(added.entity).unwrap() = PlaybackSettings::LOOP;
        });
        rig.dialogue().controls_mut(Stage::MAIN).auto_advance = AutoAdvance::WhenFinished;
        let talk = rig.spawn(Conversation::new("a"));
        assert_eq!(rig.frames(80), "start a | One.");
        for paused in [true, false] {
            rig.dialogue().controls_mut(Stage::MAIN).paused = paused;
            rig.frames(2);
            assert_eq!(sink(&mut rig).unwrap().is_paused(), paused);
        }
        let voice = rig.all::<DialogueSound>()[0];
        rig.world_mut().despawn(voice);
        assert_eq!(rig.frames(20), "Two.");
        assert_eq!(rig.give(talk, Input::Leave), "...");
        assert_eq!(rig.all::<DialogueSound>(), []);
    }
}

#[test]
fn music_fades_under_the_global_volume_and_stops() {
    if with_alsa(NULL_DEVICE) {
        let mut rig = rig(":: a\ndo music name=reel time=2\n...\ndo music name=none time=1\n...\n");
        rig.insert_resource(GlobalVolume::new(bevy::audio::Volume::Linear(0.5)));
        let talk = rig.spawn(Conversation::new("a"));
        let mut volume_after = |frames| {
            rig.frames(frames);
            sink(&mut rig).unwrap().volume().to_linear()
        };
        let (early, full) = (volume_after(8), volume_after(30));
        assert!(0.0 < early && early < full && full <= 0.5, "{early} {full}");
        rig.give(talk, Input::Leave);
        rig.frames(20);
        assert_eq!(rig.all::<DialogueSound>(), []);
    }
}

#[test]
fn with_no_device_no_line_waits_and_no_entity_is_left() {
    if with_alsa("") {
        let mut rig = rig(":: a\nOne. voice=hello\nTwo[sfx=coin/].\n");
        rig.dialogue().controls_mut(Stage::MAIN).auto_advance = AutoAdvance::WhenFinished;
        rig.spawn(Conversation::new("a"));
        assert_eq!(rig.frames(80), "start a | One. | Two. | Completed");
        assert!(rig.world().resource::<Started>().0.len() > 2);
        assert_eq!(rig.all::<DialogueSound>(), []);
    }
}
