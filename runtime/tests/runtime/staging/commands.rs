//! Each command, in each format.

use cueline::staging::Staging;
use cueline::{Bindings, Director, Input, Phase, Project, Save, Stage};

use super::{give, pass, script, shown, staged, staging, with_files};
use crate::support::changes;

#[test]
fn a_backdrop_dissolves_over_the_last_and_tracks_crossfade() {
    let mut director = staged(
        "do backdrop name=quay\ndo music name=reel\ndo ambience name=gulls volume=0.5\nOne.\n\
         do backdrop name=Inn.png time=2\ndo music name=waltz time=2\nTwo.\n\
         do backdrop name=none\ndo music name=none\nThree.",
    );
    pass(&mut director, 5.0);
    assert_eq!(shown(&director), "quay Ambience:gulls~0.5 Music:reel");
    director.input(Stage::MAIN, Input::Advance);
    pass(&mut director, 1.0);
    assert_eq!(shown(&director), "quay inn~0.5 Ambience:gulls~0.5 Music:reel~0.5 Music:waltz~0.5");
    pass(&mut director, 1.0);
    assert_eq!(shown(&director), "inn Ambience:gulls~0.5 Music:waltz");
    give(&mut director, Input::Advance);
    assert_eq!(shown(&director), "Ambience:gulls~0.5");
}

#[test]
fn figures_come_move_and_go() {
    let mut director = staged(
        "do show who=oda\ndo show who=pim from=off_right time=2\nOne.\n\
         do move who=oda to=right time=2 #blocking\nTwo.\ndo hide who=all to=off_left time=2\nThree.",
    );
    pass(&mut director, 1.0);
    assert_eq!(shown(&director), "oda@0.50 pim@0.78~0.5");
    pass(&mut director, 1.0);
    director.input(Stage::MAIN, Input::Advance);
    pass(&mut director, 1.0);
    assert_eq!(shown(&director), "oda@0.62 pim@0.27");
    assert_eq!(director.view(Stage::MAIN).unwrap().phase(), Phase::Busy);
    pass(&mut director, 5.0);
    director.input(Stage::MAIN, Input::Advance);
    pass(&mut director, 1.5);
    assert!(staging(&director).poses().all(|pose| pose.at[0] < 0.0 && pose.opacity < 0.2));
    pass(&mut director, 0.5);
    assert_eq!(shown(&director), "");
}

#[test]
fn a_face_lasts_until_the_next_line_of_its_own_and_listeners_dim() {
    let mut director = staged(
        "do show who=oda face=tired\ndo show who=pim\noda glad: One.\n\
         pim: Two [expression=cross/]more.\nThree.\noda: Four.",
    );
    pass(&mut director, 5.0);
    assert_eq!(shown(&director), "oda:glad@0.50 pim@0.27(dim)");
    for expected in [
        "oda:glad@0.50(dim) pim:cross@0.27",
        "oda:glad@0.50 pim:cross@0.27",
        "oda:tired@0.50 pim:cross@0.27(dim)",
        "oda:tired@0.50 pim:cross@0.27",
    ] {
        give(&mut director, Input::Advance);
        assert_eq!(shown(&director), expected);
    }
}

#[test]
fn a_shake_dies_away_and_reduced_motion_has_none_but_waits_as_long() {
    let body = "do fade to=#f00 time=1\ndo shake time=1 #blocking\nOne.";
    let mut director = staged(body);
    pass(&mut director, 0.1);
    assert_ne!(staging(&director).shake(), [0.0; 2]);
    pass(&mut director, 1.0);
    assert_eq!(staging(&director).shake(), [0.0; 2]);

    let mut director = staged(body);
    director.plugin_mut::<Staging>().unwrap().set_reduced_motion(true);
    pass(&mut director, 0.1);
    assert_eq!(
        (staging(&director).shake(), shown(&director)),
        ([0.0; 2], "[255, 0, 0, 255]".into())
    );
    assert_eq!(director.view(Stage::MAIN).unwrap().phase(), Phase::Busy);
}

#[test]
fn a_mistake_in_play_is_reported_and_changes_nothing() {
    let mut director = staged(
        "declare spot = \"lefy\"\ndo show who=oda place={spot}\ndo move who=oda to=left\nOne.",
    );
    let problems = pass(&mut director, 1.0);
    assert!(problems[0].contains("did you mean `left`?"), "{problems:?}");
    assert!(problems[1].contains("`oda` is not on stage"), "{problems:?}");
    assert_eq!(shown(&director), "");
}

#[test]
fn a_game_keeps_its_own_commands() {
    let body = script("do show item=rope\ndo backdrop name=quay\nOne.");
    for (manifest, expected) in
        [("", &["show", "backdrop"][..]), ("[commands]\nshow = \"()\"\n[staging]", &["show"])]
    {
        let files = changes(&[("cueline.toml", manifest), ("a.dlg", &body)]);
        let (mut director, mut heard) = (Director::new(Project::new(files).unwrap()), Vec::new());
        director.bind(Bindings::new().fallback_command(|heard: &mut Vec<String>, command| {
            heard.push(command.name().to_owned());
        }));
        director.play("", &mut heard).unwrap();
        director.update(1.0, &mut heard);
        assert_eq!(heard, expected);
        assert_eq!(director.plugin::<Staging>().is_some(), !manifest.is_empty());
    }
}

#[cfg(all(feature = "yarn", feature = "talks"))]
#[test]
fn every_format_can_stage_and_a_skip_loses_no_cue() {
    let yarn = "title: Start\n---\nFirst.\n<<backdrop quay 0>>\n<<show Oda left face=glad>>\nOda: Hi.\n===";
    let json = r#"{"id": "a", "nodes": {"a": {"steps": [{"kind": "say", "text": "First."},
        {"kind": "command", "commands": [{"type": "backdrop", "name": "quay"},
            {"type": "show", "who": "oda", "place": "left", "face": "glad"}]}]}}}"#;
    let sequence = script(
        "First.\nsequence {\n    move(\"oda\", \"left\").at(9);\n    backdrop(\"quay\").at(1);\n    \
         show(\"oda\", \"right\", \"glad\").at(2);\n}",
    );
    for file in [("a.yarn", yarn), ("a.json", json), ("a.dlg", &sequence)] {
        let mut director = with_files(&[("cueline.toml", "[staging]"), file]);
        pass(&mut director, 0.01);
        give(&mut director, Input::Skip);
        assert_eq!(shown(&director), "quay oda:glad@0.27", "{}", file.0);
    }
}

#[test]
fn the_samples_of_the_manual_play() {
    let page = include_str!("../../../../docs/staging.md");
    let samples = |language| page.split("```").filter_map(move |it| it.strip_prefix(language));
    assert_eq!(samples("toml").count(), 2);
    for manifest in samples("toml") {
        let files = [("cueline.toml", manifest), ("a.dlg", samples("dlg").next().unwrap())];
        let mut director = with_files(&files);
        assert_eq!(director.project().diagnostics(), []);
        pass(&mut director, 1.0);
        give(&mut director, Input::Skip);
        assert_eq!(shown(&director), "quay [0, 0, 0, 255] Music:reel");
    }
}

/// Version 1 of staging's part of a save.
#[test]
fn a_frozen_scene_opens() {
    let mut director = staged("One.");
    let mut save: serde_json::Value = serde_json::from_str(&director.save().to_json()).unwrap();
    save["plugins"]["cueline.staging"] =
        serde_json::from_str(include_str!("scene-1.json")).unwrap();
    director.restore(&Save::from_json("save", save.to_string().as_bytes()).unwrap());
    assert_eq!(staging(&director).scene().speaker().unwrap().name, "oda");
    pass(&mut director, 1.0);
    assert_eq!(shown(&director), "quay oda:glad@0.27 pim:tired@0.73 [0, 0, 0, 128] Music:reel~0.5");
}
