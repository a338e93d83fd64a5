//! `cueline pack`, and the other commands on what it writes.

use crate::support::{FERRY, Scratch};

fn project() -> Scratch {
    Scratch::new(&[
        ("story/ferry.dlg", FERRY),
        (
            "story/cueline.toml",
            "entries = [\"quay\", \"pier\"]\ncommands.ring-bell = \"(times: number)\"",
        ),
    ])
}

#[test]
fn a_pack_plays_as_its_folder_does_and_is_never_written_to() {
    let scratch = project();
    let play = |path| scratch.run(&format!("play {path} --json --choose 2")).exits(0).out;
    let expected = play("story");
    scratch.run("pack story/").exits(0).says("packed 2 files as story.cuepack");
    std::fs::remove_dir_all(scratch.path("story")).unwrap();
    assert_eq!([play("story.cuepack"), play("story")], [expected.as_str(); 2]);
    scratch.run("check story.cuepack").exits(0);
    scratch.run("tag story.cuepack").exits(2).says("is a pack");
    scratch.run("pack story.cuepack").exits(2).says("a pack already");
}

#[test]
fn what_does_not_check_is_not_packed() {
    let scratch = project();
    scratch.write("story/oda.png", "no picture");
    scratch
        .run("pack story --deny-warnings")
        .exits(1)
        .says("story/oda.png:1:1: warning[unreadable]");
    scratch.write("story/bad.dlg", ":: a\n-> nowhere");
    scratch.run("pack story").exits(1).says("story/bad.dlg:2");
    assert!(!scratch.path("story.cuepack").exists());
}

#[test]
fn a_damaged_pack_is_named() {
    let scratch = Scratch::new(&[("out/a.cuepack", "CUEPACK\r\n\0\x01\0\0\0 and no more")]);
    let run = scratch.run("play out/a.cuepack").exits(1);
    assert!(
        run.err.starts_with("out/a.cuepack:1:1: error[unreadable]: the pack is cut short"),
        "{}",
        run.err
    );
}

#[test]
fn a_pack_has_the_name_that_a_game_looks_for_and_says_what_else_it_holds() {
    let scratch = project();
    scratch.run("pack story --out story/ferry.dlg").exits(2).says("must end in .cuepack");
    scratch.run("play story --choose 2 --save story/slot.json").exits(0);
    scratch
        .run("pack story/cueline.toml")
        .exits(0)
        .says("as story.cuepack")
        .says("reads them: slot.json");
}
