//! `cueline play`.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::support::{DATABASE, EXPORT, FERRY, Scratch};

fn yarn(body: &str) -> Scratch {
    Scratch::new(&[("a.yarn", &format!("title: Start\n---\n{body}\n===\n"))])
}

#[test]
fn enter_advances_and_a_number_chooses() {
    let run = Scratch::ferry().typing("play .", "\n\n 2 \r\n\n").exits(0);
    let wanted = "Oda: You have 4.\nOda: Crossing?\n  1) Buy the boat (disabled: too dear)\n  2) Pay\n  3) Leave\n  [ring-bell times=2]\nFog.\n  [end]\n";
    assert_eq!((&*run.out, &*run.err), (wanted, ""));
}

#[test]
fn the_end_of_input_stops_and_a_piped_mistake_is_wrong_usage() {
    let scratch = Scratch::ferry();
    let run = scratch.typing("play . --json", "\n").exits(0);
    assert_eq!(run.transcript(), ["You have 4.", "MENU", "STOPPED"]);
    scratch.typing("play .", "\npay\n").exits(2).says("not the number of a row");
}

#[test]
fn events_have_the_keys_of_the_contract() {
    let events = Scratch::ferry().run("play . --json --choose 2").exits(0).objects();
    let row = |text, enabled, reason: Option<&str>| json!({ "text": text, "enabled": enabled, "reason": reason });
    let rows = [
        row("Buy the boat", false, Some("too dear")),
        row("Pay", true, None),
        row("Leave", true, None),
    ];
    let wanted = [
        json!({ "event": "line", "speaker": "Oda", "text": "You have 4." }),
        json!({ "event": "menu", "prompt": "Crossing?", "options": rows }),
        json!({ "event": "command", "name": "ring-bell", "data": { "times": 2 } }),
        json!({ "event": "line", "speaker": null, "text": "Fog." }),
        json!({ "event": "end", "vars": { "coins": 1 } }),
    ];
    assert_eq!(events.len(), wanted.len());
    for (event, wanted) in events.iter().zip(&wanted) {
        wanted
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(event.get(key), Some(value)));
    }
}

#[test]
fn yarn_prints_wait_and_angle_tags_but_no_sets_calls_or_cues() {
    let body = "<<declare $n = 0>>\n<<set $n = 1>>\n<<call dice(2)>>\n<<wait 900>>\n<i>Note: [b]this[/b]</i> // sequence { shake() }";
    let run = yarn(body).run("play . --json --policy first").exits(0);
    assert_eq!(run.transcript(), ["! wait", "this</i>", "END"]);
    assert_eq!(run.objects()[1]["speaker"], "<i>Note");
}

#[test]
fn start_takes_a_script_a_node_or_a_conversation() {
    let other = "title: First\n---\nNot this.\n===\ntitle: Start\n---\nYarn.\n===\n";
    let scratch =
        Scratch::new(&[("a.yarn", other), ("ferry.dlg", FERRY), ("inn.dialogue.ron", DATABASE)]);
    assert_eq!(scratch.play("")[0], "Yarn.");
    for (start, first) in [
        ("ferry", "You have"),
        ("ferry/pier", "Gulls"),
        ("pier", "Gulls"),
        ("First", "Not"),
        ("Inn", "Welcome"),
        ("1", "Welcome"),
    ] {
        assert!(
            scratch.play(&format!("--start {start} --set Been~Here=true"))[0].starts_with(first)
        );
    }
}

#[test]
fn choose_comes_first_then_the_policy_and_else_play_stops() {
    let menu = "-> Shut <<if false>>\n-> A\n    A.\n-> B\n    B.\n-> Shut <<if false>>\n\n";
    let scratch = yarn(&menu.repeat(2));
    assert_eq!(scratch.play("--choose 3"), ["MENU", "B.", "MENU", "STOPPED"]);
    assert_eq!(scratch.play("--choose 3,2,9"), ["MENU", "B.", "MENU", "A.", "END"]);
    assert_eq!(scratch.play("--choose 3 --policy first"), ["MENU", "B.", "MENU", "A.", "END"]);
    assert_eq!(scratch.play("--policy last"), ["MENU", "B.", "MENU", "B.", "END"]);
    let random = |seed| scratch.play(&format!("--policy random --seed {seed}"));
    assert_eq!(random(3), random(3));
    assert_eq!(
        Vec::from_iter(BTreeSet::from_iter((0..12).map(|seed| random(seed).remove(1)))),
        ["A.", "B."]
    );
}

#[test]
fn the_seed_is_0_unless_given() {
    let scratch = Scratch::ferry();
    assert_eq!(scratch.play("--start pier"), scratch.play("--start pier --seed 0"));
    assert_ne!(scratch.play("--start pier"), scratch.play("--start pier --seed 1"));
}

#[test]
fn max_events_counts_lines_menus_commands_and_ends() {
    let line = r#"{"id": "a", "nodes": {"a": {"id": "a", "steps": [{"kind": "say", "text": "Hi.", "commands": [
        {"type": "one"}, {"type": "two", "at": "afterReveal"}, {"type": "three", "at": "advance"}]},
        {"kind": "say", "text": "Bye."}]}}}"#;
    let empty_menu = yarn("-> Shut <<if false>>\n<<ring>>\n<<ring>>\nOn.");
    for scratch in [Scratch::ferry(), empty_menu, Scratch::new(&[("a.json", line)])] {
        let whole = scratch.play("--policy first");
        for count in 0..whole.len() {
            let wanted = [&whole[..count], &["STOPPED".to_owned()]].concat();
            assert_eq!(scratch.play(&format!("--policy first --max-events {count}")), wanted);
        }
        assert_eq!(scratch.play(&format!("--policy first --max-events {}", whole.len())), whole);
    }
}

#[test]
fn set_and_stub_take_numbers_bools_and_else_text() {
    let scratch = Scratch::new(&[(
        "a.dlg",
        ":: a\n{n + 1} {not flag} {word} {nothing} {tide(1) + 1} {dice(6)}\n",
    )]);
    scratch.run("play .").exits(1).says("--set and --stub");
    let options = "--set n=1.5 --set $flag=true --set word=a=b --set nothing=null --stub tide=2 --stub dice=none";
    assert_eq!(scratch.play(options)[0], "2.5 false a=b null 3 none");
}

#[test]
fn set_comes_before_an_exports_own_script() {
    let setup = r#"{"UserScript": "Variable.Name = Variable.Name .. '!'", "#;
    let scratch =
        Scratch::new(&[("a.json", &EXPORT.replace("[?Name]", "").replacen('{', setup, 1))]);
    assert_eq!(scratch.play("--set Name=Pim --record a.testplan")[0], "Hi Pim!.");
    scratch.run("test .").exits(0);
}

#[test]
fn what_the_manifest_declares_has_a_stand_in() {
    let manifest = "[functions]\nhas_item = \"(string) -> bool\"\n[variables]\ngold = \"number\"\n";
    let scratch =
        Scratch::new(&[("cueline.toml", manifest), ("a.dlg", ":: a\n{has_item('key')} {gold}\n")]);
    assert_eq!(scratch.play("")[0], "false 0");
    assert_eq!(scratch.play("--stub has_item=true --set gold=3")[0], "true 3");
}

#[test]
fn a_question_takes_a_typed_line_in_any_locale() {
    let scratch = Scratch::new(&[("a.json", EXPORT)]);
    let run = scratch.typing("play . --json --start The~Door --locale FR-fr", "Pim\n\n").exits(0);
    assert_eq!(run.transcript(), ["QUESTION", "Salut Pim.", "END"]);
    assert_eq!(scratch.play("--policy first --set Name=Al"), ["QUESTION", "Hi Al.", "END"]);
}

#[test]
fn failed_logic_exits_with_0_and_a_silent_loop_with_1() {
    let run = yarn("<<if is_open()>>\nOpen.\n<<endif>>").run("play . --json --policy first");
    assert_eq!(run.exits(0).says("a.yarn:3:6: warning").transcript(), ["Open.", "END"]);
    yarn("<<jump Start>>").run("play .").exits(1).says("error[silent-loop]");
}

#[test]
fn a_reader_that_leaves_early_is_no_failure() {
    let scratch = yarn("Again.\n<<jump Start>>");
    let mut child = scratch.spawn("play . --policy first");
    assert_eq!(
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        "Again."
    );
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_misspelt_variable_gets_a_warning() {
    Scratch::ferry().run("play ferry.dlg --set coin=3").exits(0).says("did you mean `coins`?");
}

#[test]
fn a_value_that_its_enum_lacks_gets_a_warning() {
    let script = "enum Mood: calm, cross\ndeclare mood = Mood.calm\n:: a\nHi.\n";
    let scratch = Scratch::new(&[("a.dlg", script)]);
    scratch.run("play . --set mood=Mood.cross").exits(0).says("its values are `calm`, `cross`");
    assert_eq!(scratch.run("play . --set mood=cross").exits(0).err, "");
}
