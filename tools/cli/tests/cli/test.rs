//! `cueline test`, and the plans that `cueline play --record` writes.

use crate::support::{DATABASE, EXPORT, FERRY, Scratch};

const RIGHT: &str = "line: `Oda: You have 4.`\n";
const WRONG: &str = "# Too rich.\nline: `Oda: You have 5.`\n";

#[test]
fn every_plan_below_the_path_runs_on_a_fresh_state() {
    let paying = format!("{RIGHT}option: * [disabled] option: * option: * select: 2 command: *");
    let scratch = Scratch::new(&[
        ("ferry.dlg", FERRY),
        ("a.testplan", &paying),
        ("plans/b.testplan", RIGHT),
        ("target/c.testplan", WRONG),
        (".old/c.testplan", WRONG),
    ]);
    let out = scratch.run("test .").exits(0).out.replace('\\', "/");
    assert_eq!(out, "ok   ./a.testplan\nok   ./plans/b.testplan\n2 plans passed, 0 failed\n");
    scratch.run("test . --plan target/c.testplan").exits(1);
}

#[test]
fn a_failure_shows_the_plans_line_both_texts_and_the_scripts_line() {
    let scratch = Scratch::new(&[
        ("game/ferry.dlg", FERRY),
        ("game/a.testplan", WRONG),
        ("game/b.testplan", RIGHT),
    ]);
    let run = (scratch.run("test game").exits(1))
        .says("game/a.testplan:2:1: error[plan]: expected the line `Oda: You have 5.`, but got the line `Oda: You have 4.`")
        .says("2 | line: `Oda: You have 5.`")
        .says("game/ferry.dlg:4:1: note[plan]")
        .says("4 | oda: You have [b]{coins}[/b].");
    assert!(
        run.out.starts_with("FAIL game") && run.out.ends_with("1 plan passed, 1 failed\n"),
        "{run:?}"
    );
}

#[test]
fn a_malformed_plan_or_a_diagnostic_in_play_fails() {
    let script = "title: Start\n---\nOpen. <<if is_open()>>\n===\n";
    let scratch =
        Scratch::new(&[("a.yarn", script), ("a.testplan", "line: `Open.`"), ("bad", "lien: *")]);
    scratch.run("test .").exits(1).says("a.yarn:3:12: warning[unknown-function]");
    scratch.run("test . --stub is_open=true").exits(0);
    scratch.run("test . --plan bad").exits(1).says("bad:1:1: error[syntax]");
}

#[test]
fn one_script_runs_the_plan_that_is_named_like_it() {
    let scratch = Scratch::new(&[
        ("ferry.dlg", FERRY),
        ("ferry.testplan", RIGHT),
        ("inn.dialogue.ron", DATABASE),
        ("inn.testplan", "stop"),
    ]);
    assert!(scratch.run("test ferry.dlg").exits(0).out.starts_with("ok   ferry.testplan\n1 plan"));
    assert!(
        scratch.run("test inn.dialogue.ron").exits(0).out.starts_with("ok   inn.testplan\n1 plan")
    );
}

#[test]
fn a_recording_passes_until_the_script_changes() {
    let yarn = "title: Start\n---\n-> Shut <<if false>>\n<<wait 1>>\nOda: <i>Hi</i> {who()}.\n\n-> A\n-> B\n===\n";
    for (file, script, options, typed, word) in [
        ("a.dlg", FERRY, "--set coins=900", "\n1\n\n", "Fog"),
        ("a.dlg", FERRY, "--choose 2 --max-events 3", "", "ring"),
        ("a.dlg", FERRY, "--start pier --seed 5", "", "Gulls"),
        ("a.yarn", yarn, "--stub who=Old~Pim --policy random", "", "Shut"),
        ("a.json", EXPORT, "--locale fr-FR --start The~Door", "Old #1\n\n", "Salut"),
        ("a.dialogue.ron", DATABASE, "--set Been~Here=true", "\n", "Welcome"),
    ] {
        let scratch = Scratch::new(&[(file, script)]);
        scratch.typing(&format!("play . --record a.testplan {options}"), typed).exits(0);
        scratch.run("test .").exits(0);
        scratch.write(file, &script.replace(word, "other"));
        scratch.run("test .").exits(1).says(word);
    }
}

#[test]
fn update_rewrites_the_plans_whose_routes_still_play() {
    let (reworded, lost) = ("line: `Cold.`\r\nstop\r\n", "option: `Eat`\nselect: 1\n");
    let scratch =
        Scratch::new(&[("a.dlg", ":: a\nHot.\n"), ("a.testplan", lost), ("b.testplan", reworded)]);
    let run = scratch.run("test . --update").exits(1);
    assert!(run.out.ends_with("0 plans passed, 1 updated, 1 failed\n"), "{}", run.out);
    assert_eq!(scratch.read("a.testplan"), lost);
    assert_eq!(scratch.read("b.testplan"), reworded.replace("Cold", "Hot"));
}
