//! `cueline play --save` and `--load`.

use crate::support::{DATABASE, Scratch};

#[test]
fn loading_shows_again_what_was_on_screen_and_charges_once() {
    let scratch = Scratch::ferry();
    for (count, wanted) in [
        (1, &["You have 4.", "MENU", "! ring-bell", "Fog.", "END"][..]),
        (2, &["MENU", "! ring-bell", "Fog.", "END"]),
        (3, &["Fog.", "END"]),
        (4, &["Fog.", "END"]),
    ] {
        scratch.play(&format!("--policy first --max-events {count} --save s.save"));
        let run = scratch.run("play . --json --policy first --load s.save").exits(0);
        assert_eq!(run.transcript(), wanted);
        assert_eq!(run.objects().last().unwrap()["vars"]["coins"], 1);
    }
}

#[test]
fn a_finished_save_starts_anew_with_its_state_and_set_comes_after_it() {
    let scratch = Scratch::ferry();
    scratch.play("--policy first --save s.save");
    assert_eq!(scratch.play("--load s.save")[0], "You have 1.");
    assert_eq!(scratch.play("--load s.save --set coins=9")[0], "You have 9.");
}

#[test]
fn start_leaves_the_saved_place_and_the_generator_goes_on() {
    let scratch = Scratch::ferry();
    let first = scratch.play("--start pier --save s.save");
    assert_eq!(scratch.play("--load s.save"), first);
    assert_ne!(scratch.play("--load s.save --start pier"), first);
    assert_eq!(scratch.play("--load s.save --start pier --seed 0"), first);
}

#[test]
fn a_broken_save_exits_with_1() {
    let scratch = Scratch::ferry();
    scratch.write("s.save", "{\n\"version\": ");
    scratch.run("play . --load s.save --save s.save").exits(1).says("s.save:2:");
    assert_eq!(scratch.read("s.save"), "{\n\"version\": ");
}

#[test]
fn a_bevy_talks_save_loads() {
    let save = r#"(variables: {"Been Here": Boolean(true)})"#;
    let scratch = Scratch::new(&[("inn.dialogue.ron", DATABASE), ("old.ron", save)]);
    assert_eq!(scratch.play(""), ["END"]);
    assert_eq!(scratch.play("--load old.ron")[0], "Welcome back.");
}

#[test]
fn a_save_replaces_the_old_file_whole_and_leaves_no_draft() {
    let scratch = Scratch::ferry();
    scratch.write("saves/s.save", "old");
    // Writing in place would change what the second name holds.
    std::fs::hard_link(scratch.path("saves/s.save"), scratch.path("twin")).unwrap();
    scratch.play("--save saves/s.save");
    assert_eq!(scratch.read("twin"), "old");
    assert_eq!(scratch.path("saves").read_dir().unwrap().count(), 1);
    assert_eq!(scratch.play("--load saves/s.save"), ["You have 4.", "STOPPED"]);
}

#[test]
fn a_save_that_cannot_be_written_exits_with_1() {
    let scratch = Scratch::ferry();
    scratch.write("saves/kept", "");
    scratch.run("play . --save missing/s.save").exits(1).says("cannot write missing/s.save");
    scratch.run("play . --save saves").exits(1).says("not a regular file");
}

#[test]
fn a_story_that_is_stuck_keeps_the_old_save() {
    let scratch =
        Scratch::new(&[("a.yarn", "title: Start\n---\n<<jump Start>>\n===\n"), ("s.save", "old")]);
    scratch.run("play . --save s.save").exits(1);
    assert_eq!(scratch.read("s.save"), "old");
}
