//! A project as an asset: where it loads from, and how it reloads.

use std::fs;
use std::path::Path;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::prelude::*;
use cueline_bevy::prelude::*;
use tempfile::TempDir;

use crate::rig::{Rig, assets_in, project, wait_until};

const INN: &str = ":: inn\nOne.\nTwo.\nThree.\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, text)| write(&folder, path, text));
    folder
}

fn write(folder: &TempDir, path: &str, bytes: impl AsRef<[u8]>) {
    let (path, draft) = (folder.path().join(path), folder.path().join(".draft"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&draft, bytes).unwrap();
    fs::rename(draft, path).unwrap();
}

fn pack(script: &str) -> Vec<u8> {
    project(&[("inn.dlg", script)]).to_pack().unwrap()
}

/// A rig that loads `path`, with a conversation that waits for it.
fn loading(assets: AssetPlugin, path: &'static str) -> (Rig, Entity) {
    let mut rig = Rig::on(Rig::base(assets), CuelinePlugin::new(path));
    let talk = rig.spawn(Conversation::new(""));
    (rig, talk)
}

fn unwatched(folder: &TempDir) -> AssetPlugin {
    AssetPlugin { watch_for_changes_override: Some(false), ..assets_in(folder.path()) }
}

#[test]
fn it_loads_from_a_folder_a_manifest_a_script_a_yarn_project_or_a_pack() {
    let yarn_project =
        r#"{"projectFileVersion": 3, "sourceFiles": ["**/*.yarn"], "baseLanguage": "en"}"#;
    let assets = folder(&[
        ("bare/deep/inn.dlg", INN),
        ("listed/cueline.toml", "scripts = ['inn.dlg']"),
        ("listed/inn.dlg", INN),
        ("listed/a_draft.dlg", "-> nowhere"),
        ("yarn/game.yarnproject", yarn_project),
        ("yarn/deep/inn.yarn", "title: Start\n---\nOne.\n===\n"),
    ]);
    write(&assets, "shipped.cuepack", pack(INN));
    write(&assets, "act.1.cuepack", pack(INN));
    let paths =
        ["bare", "listed", "listed/cueline.toml", "listed/inn.dlg", "yarn/game.yarnproject"];
    for path in paths.into_iter().chain(["shipped.cuepack", "shipped", "act.1"]) {
        let (mut rig, _) = loading(unwatched(&assets), path);
        assert_eq!(rig.next(), "start inn | One.", "{path}");
        assert!(!rig.dialogue().is_watching());
    }
}

#[test]
fn another_source_serves_a_pack_or_a_script_and_says_why_it_serves_no_folder() {
    let memory = Dir::default();
    memory.insert_asset(Path::new("story.cuepack"), pack(INN));
    memory.insert_asset_text(Path::new("inn.dlg"), INN);
    memory.insert_asset_text(Path::new("cueline.toml"), "");
    let load = |path: &'static str| {
        let (mut app, root) = (App::new(), memory.clone());
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::from("memory"), source);
        app.add_plugins((MinimalPlugins, AssetPlugin::default()));
        let mut rig = Rig::on(app, CuelinePlugin::new(path));
        rig.spawn(Conversation::new("inn"));
        let heard = rig.next();
        let handle = &rig.world().resource::<ActiveProject>().0;
        (heard, format!("{:?}", rig.world().resource::<AssetServer>().load_state(handle)))
    };
    assert_eq!(load("memory://story").0, "start inn | One.");
    assert_eq!(load("memory://inn.dlg").0, "start inn | One.");
    let (heard, state) = load("memory://cueline.toml");
    assert!(heard.starts_with("refused: ") && state.contains("`cueline pack`"), "{state}");
}

#[test]
fn a_project_that_fails_to_load_refuses_its_conversations() {
    let assets = folder(&[("broken/inn.dlg", ":: inn\n-> nowhere\n")]);
    write(&assets, "cut.cuepack", &pack(INN)[..30]);
    for path in ["broken", "cut", "missing"] {
        let (mut rig, talk) = loading(unwatched(&assets), path);
        assert!(rig.next().ends_with("because the project failed to load"), "{path}");
        assert!(!rig.exists(talk));
    }
}

#[cfg(feature = "watch")]
#[test]
fn a_folder_reloads_on_the_same_line_through_broken_and_new_files() {
    for path in ["story", "story/cueline.toml"] {
        let assets = folder(&[("story/cueline.toml", "start = 'inn'"), ("story/inn.dlg", INN)]);
        let (mut rig, talk) = loading(assets_in(assets.path()), path);
        rig.next();
        assert_eq!(rig.give(talk, Input::Leave), "Two.");
        write(&assets, "story/inn.dlg", ":: inn\nZero.\nOne.\nTwo, then.\nThree.\n");
        assert_eq!(rig.next(), "now Two, then.");

        // Bevy's own watcher loads a manifest again, and gets a project with no story.
        write(
            &assets,
            "story/inn.dlg",
            ":: inn\nZero.\nOne.\nTwo, then!\nThree.\n-> cellar/steps\n",
        );
        write(&assets, "story/cueline.toml", "start = 'inn' # edited");
        let is_broken = |rig: &mut Rig| !rig.dialogue().project().diagnostics().is_empty();
        let mut has_reloaded = path == "story";
        wait_until("the errors", || {
            assert_eq!(rig.frames(1), "");
            let changes = rig.world().resource::<Messages<AssetEvent<DialogueProject>>>();
            let is_edit = |it: &AssetEvent<_>| matches!(it, AssetEvent::Modified { .. });
            has_reloaded |= changes.get_cursor().read(changes).any(is_edit);
            has_reloaded && is_broken(&mut rig)
        });
        assert_eq!(rig.frames(3), "");
        write(&assets, "story/below/cellar.dlg", ":: steps\nDamp.\n");
        assert_eq!(rig.next(), "now Two, then!");
        assert_eq!(rig.give(talk, Input::Leave), "Three.");
        assert_eq!(rig.give(talk, Input::Leave), "Damp.");
    }
}

#[cfg(feature = "watch")]
#[test]
fn a_watched_project_that_starts_broken_shows_its_errors_and_plays_once_it_is_mended() {
    let assets = folder(&[("story/inn.dlg", ":: inn\n-> nowhere\n")]);
    let (mut rig, _) = loading(assets_in(assets.path()), "story");
    wait_until("the watcher", || rig.frames(1).is_empty() && rig.dialogue().is_watching());
    assert!(!rig.dialogue().is_ready() && !rig.dialogue().paint().frame().is_empty());
    write(&assets, "story/inn.dlg", INN);
    assert_eq!(rig.next(), "start inn | One.");
}

#[test]
fn a_pack_reloads_through_bevy_s_watcher() {
    let assets = folder(&[]);
    write(&assets, "story.cuepack", pack(INN));
    let (mut rig, talk) = loading(assets_in(assets.path()), "story");
    rig.next();
    rig.give(talk, Input::Leave);
    write(&assets, "story.cuepack", pack(&INN.replace("Two", "Two more")));
    assert_eq!(rig.next(), "now Two more.");
}

#[cfg(feature = "watch")]
#[test]
fn another_project_takes_over_the_line_and_the_old_folder_is_let_go() {
    let assets = folder(&[("story/inn.dlg", INN)]);
    let (mut rig, talk) = loading(assets_in(assets.path()), "story");
    rig.next();
    rig.give(talk, Input::Leave);
    assert!(rig.dialogue().is_watching());
    let mut rig = rig.with(project(&[("inn.dlg", &INN.replace("Two", "Two more"))]));
    assert_eq!(rig.frames(1), "now Two more.");
    assert!(!rig.dialogue().is_watching());
}

#[test]
fn a_conversation_plays_on_while_the_next_project_fails_to_load() {
    let mut rig = Rig::new(INN);
    let talk = rig.spawn(Conversation::new("inn"));
    rig.frames(1);
    let missing = rig.world().load_asset("missing.cuepack");
    rig.insert_resource(ActiveProject(missing)).update();
    assert_eq!(rig.give(talk, Input::Leave), "Two.");
}
