//! Scripts that are built in Rust.

use cueline::builder::{Condition, ScriptBuilder, Timing};
use cueline::{Changes, Input, Project};

use crate::rig::{Rig, file, ms};

#[test]
fn a_built_script_plays_like_a_loaded_one() {
    let script = ScriptBuilder::new("toll")
        .speaker("oda", "Oda")
        .declare("coins", 4)
        .node("quay", |node| {
            node.say("oda", "[b]{coins}[/b] coins?")
                .menu(|menu| {
                    menu.prompt("Well?", |prompt| prompt)
                        .option("Pay", |pay| pay.once().then(|body| body.call("pay").jump("quay")))
                        .option("Fly", |fly| fly.when("coins > 9").else_disabled("too dear"))
                        .option("Beg", |beg| {
                            beg.when(Condition::predicate(|all| all.number("coins") < 2.0))
                        })
                })
                .ask("name", "Who asks?")
                .when("name == 'Pim'", |body| body.jump("a/top"))
                .end()
        })
        .node("pay", |node| {
            node.set("coins", "coins - 3").command("ring", &[("times", 2.into())]).back()
        });
    let mut rig = Rig::of(file(":: top\nIn a file.").script(script));
    rig.play("toll").unwrap();
    assert_eq!(
        rig.transcript(&["1", "2", "Pim"]),
        [
            "Oda: 4 coins?",
            "Well? ? Pay | (Fly: too dear)",
            "! ring times=2",
            "Oda: 1 coins?",
            "Well? ? (Fly: too dear) | Beg",
            "ask name",
            "In a file.",
            "END"
        ]
    );
}

#[test]
fn a_built_line_and_menu_keep_their_timing() {
    let script = ScriptBuilder::new("a").node("top", |node| {
        node.line("abcd", |line| {
            line.speed(2.0)
                .auto_advance(ms(100))
                .on(Timing::Advance, |on| on.blocking_command("hold", &[]))
        })
        .menu(|menu| menu.timeout(ms(500)).option("A", |a| a).option("B", |b| b.by_default()))
    });
    let mut rig = Rig::of(Changes::new().script(script));
    rig.start();
    assert_eq!(rig.run(300), "revealed, autoadvanced, left, ! hold");
    assert_eq!(rig.press(Input::Advance) + &*rig.release(), "? A | B");
    assert_eq!(rig.run(500), "timedout, chosen 1, END");
}

#[test]
fn a_built_script_is_checked_and_its_errors_name_their_lines_of_rust() {
    let first = line!();
    let script = ScriptBuilder::new("a").declare("coins", 1).node("top", |node| {
        let node = node.say("nobody", "Hi");
        let node = node.set("coins", "1 +");
        let node = node.set("coins", "'many'");
        node.jump("nowhere")
    });
    let errors = Project::new(Changes::new().script(script)).unwrap_err();
    let found: Vec<_> =
        errors.diagnostics().iter().map(|it| format!("{} {}", it.code, it.line - first)).collect();
    assert_eq!(found, ["unknown-speaker 2", "syntax 3", "type 4", "unknown-node 5"]);
    assert!(errors.diagnostics().iter().all(|it| it.file == file!()));
}

#[test]
fn a_built_menu_without_options_is_refused() {
    let script = ScriptBuilder::new("a").node("top", |node| node.menu(|menu| menu));
    let errors = Project::new(Changes::new().script(script)).unwrap_err();
    assert_eq!(errors.diagnostics()[0].code, cueline::Code::Missing);
}

#[test]
fn a_built_speaker_has_a_colour_and_an_option_can_be_spent_for_good() {
    let teal = cueline::Color::rgb(0x008080);
    let script = ScriptBuilder::new("toll").speaker_with("oda", "Oda", |oda| oda.color(teal)).node(
        "quay",
        |node| {
            node.say("oda", "Well?")
                .menu(|menu| menu.option("Beg", |beg| beg.once_ever()).option("Go", |go| go))
        },
    );
    let mut rig = Rig::of(Changes::new().script(script));
    rig.start();
    assert_eq!(rig.view().line().unwrap().0.speaker().unwrap().color(), Some(teal));
    assert_eq!(rig.transcript(&["1"]), ["? Beg | Go", "END"]);
    rig.play("").unwrap();
    assert_eq!(rig.transcript(&[]), ["Oda: Well?", "? Go"]);
}
