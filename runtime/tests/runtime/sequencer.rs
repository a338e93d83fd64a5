//! Cues: their timing, their lives, and skipping them.

use cueline::builder::ScriptBuilder;
use cueline::{AutoAdvance, Bindings, Changes, Cue, DefaultSequence, Input, Stage};

use crate::rig::{Game, Rig, file, ms, node};

/// Two lines, of which the first has these cues. It is typed after 100 ms.
fn staged(cues: impl IntoIterator<Item = Cue>) -> Rig {
    let script = ScriptBuilder::new("a")
        .node("top", |node| node.line("A", |line| line.cues(cues)).narrate("B"));
    Rig::of(Changes::new().script(script))
}

#[test]
fn cues_start_at_their_time_and_after_their_message() {
    let mut rig = staged([
        Cue::new("gasp").after("zoomed"),
        Cue::new("last").arg(300).at(ms(200)).emits("zoomed"),
        Cue::new("both").after("go").at(ms(700)),
        Cue::emit("go"),
        Cue::new("now").after("go"),
    ]);
    assert_eq!(rig.start(), "started, A, ~ now");
    let told = [199, 1, 299, 1, 200].map(|time| rig.run(time));
    assert_eq!(told, ["revealed", "~ last 300", "", "~ gasp", "~ both, finished"]);
}

#[test]
fn waits_run_side_by_side() {
    let mut rig = staged([Cue::wait(ms(1000)), Cue::wait(ms(2000))]);
    rig.start();
    assert_eq!([1999, 1].map(|time| rig.run(time)), ["revealed", "finished"]);
}

#[test]
fn an_open_ended_cue_lasts_until_the_game_finishes_it_and_holds_auto_advance() {
    let mut rig = staged([Cue::new("hold").emits("there"), Cue::new("bow").after("there")]);
    rig.controls().auto_advance = AutoAdvance::After(ms(0));
    rig.start();
    assert_eq!(rig.run(9000), "revealed");
    assert_eq!(rig.release(), "~ bow, finished, autoadvanced, left, B");
}

#[test]
fn a_skip_runs_the_required_cues_and_cuts_the_running_ones() {
    let cues = [
        Cue::new("hold"),
        Cue::new("dropped").at(ms(500)),
        Cue::new("last").arg(900).after("never").required(),
        Cue::new("reset").at(ms(5000)).required(),
    ];
    let after = |input| {
        let mut rig = staged(cues.clone());
        rig.start();
        rig.run(100);
        (rig.press(input), rig.press(Input::Complete))
    };
    let cut = "~ last 900*, ~ reset*, cut, cut";
    assert_eq!(after(Input::Complete), (format!("hurried, {cut}, finished"), String::new()));
    assert_eq!(after(Input::Advance).0, format!("{cut}, left, B"));
}

#[test]
fn required_cues_run_when_their_line_is_skipped_unseen_or_stopped() {
    let required = |name| [Cue::new(name).at(ms(500)).required(), Cue::new("dropped").at(ms(1))];
    let script = ScriptBuilder::new("a").node("top", |node| {
        node.line("A", |line| line.cues(required("a"))).line("B", |line| line.cues(required("b")))
    });
    let mut rig = Rig::of(Changes::new().script(script));
    rig.start();
    rig.press(Input::Skip);
    rig.start();
    rig.director.stop(Stage::MAIN);
    assert_eq!(rig.run(0), "~ a*, STOPPED");
    assert_eq!(rig.game.done, ["a", "b", "a"]);
}

#[test]
fn a_message_is_private_to_its_line() {
    let mut rig = staged([Cue::emit("go")]);
    rig.start();
    rig.press(Input::Leave);
    rig.director.schedule(Stage::MAIN, Cue::new("bow").after("go"));
    assert_eq!(rig.run(9000), "revealed");
}

#[test]
fn a_failing_cue_is_reported_and_counts_as_instant() {
    let mut rig = Rig::on("A");
    rig.director.bind(Bindings::new().cue("trip", [], |_: &mut Game| Err::<(), _>("fell")));
    rig.director.schedule(Stage::MAIN, Cue::new("trip").emits("down"));
    rig.director.schedule(Stage::MAIN, Cue::new("groan").after("down"));
    assert_eq!(rig.run(0), "~ trip, warning[logic] a.dlg:2, ~ groan");
}

#[test]
fn a_cue_that_fails_as_its_talk_is_stopped_is_reported_in_its_own_file() {
    let mut rig = Rig::bare(file(&node("Other.")).write("b.dlg", "\n\n:: far\nA"));
    rig.play("b").unwrap();
    rig.director.schedule(Stage::MAIN, Cue::new("unknown").at(ms(500)).required());
    rig.run(0);
    rig.director.stop(Stage::MAIN);
    assert_eq!(rig.run(0), "~ unknown*, warning[unknown-command] b.dlg:4, STOPPED");
}

#[test]
fn a_cue_that_fails_after_an_edit_is_reported_where_its_line_is_now() {
    let mut rig = Rig::bare(file(&node("A")));
    rig.start();
    rig.director.schedule(Stage::MAIN, Cue::new("unknown").at(ms(50)));
    rig.run(0);
    rig.edit(&format!("// ééééé\n\n{}", node("A")));
    assert_eq!(rig.run(50), "~ unknown, warning[unknown-command] a.dlg:4");
}

#[test]
fn by_default_a_line_lasts_for_its_reading_time() {
    let mut rig = Rig::load(&node(&format!("Hi\n{} speed=100\nEnd", "x".repeat(60))));
    rig.controls().auto_advance = AutoAdvance::WhenFinished;
    rig.start();
    let lengths = [999, 1, 1999, 1].map(|time| {
        rig.run(time);
        rig.line().len()
    });
    assert_eq!(lengths, [2, 60, 60, 3]);
}

#[test]
fn the_default_sequence_can_be_other_cues_or_none() {
    let mut rig = Rig::load(&node("A\nB"));
    rig.director.settings_mut().default_sequence = DefaultSequence::Cues(vec![Cue::new("blip")]);
    assert_eq!(rig.start(), "started, A, ~ blip");
    rig.director.settings_mut().default_sequence = DefaultSequence::Cues(Vec::new());
    rig.press(Input::Leave);
    assert_eq!(rig.run(100), "revealed, finished");
}

#[cfg(feature = "rhai")]
mod in_rhai {
    use super::*;
    use crate::rig::problems;

    #[test]
    fn a_sequence_branches_on_variables_and_chains_its_cues() {
        let mut rig = Rig::on(
            r#"set shy = true
A
sequence {
    if vars["shy"] { pose("hide").at(0.2).emits("hid") } else { pose("wave") };
    sound("gasp").after("hid");
    reset().at(9).required();
    wait(line_end + 1)
}"#,
        );
        assert_eq!(rig.run(200), "revealed, ~ pose hide, ~ sound gasp");
        assert_eq!(rig.press(Input::Complete), "hurried, ~ reset*, finished");
    }

    #[test]
    fn a_sequence_may_close_a_block_on_a_line_of_its_own() {
        let steps = "A\nsequence {\n    if true {\n        bow();\n    }\n    wave();\n}\nB";
        let mut rig = Rig::load(&node(steps));
        rig.play("").unwrap();
        assert_eq!(rig.transcript(&[]), ["A", "~ bow", "~ wave", "B", "END"]);
    }

    #[test]
    fn a_canonical_line_carries_one_too() {
        let json =
            r#"{"nodes": {"a": {"steps": [{"kind": "say", "text": "A", "sequence": "bow(2)"}]}}}"#;
        assert_eq!(Rig::of(Changes::new().write("a.json", json)).start(), "started, A, ~ bow 2");
    }

    #[test]
    fn the_default_plays_when_a_sequence_fails() {
        let mut rig = Rig::bare(file(&node("A\nsequence { wait(9); unknown() }")));
        let default = "wait(line_end + 0.5)".parse().unwrap();
        rig.director.settings_mut().default_sequence = DefaultSequence::Rhai(default);
        assert_eq!(rig.start(), "started, warning[logic] a.dlg:3, A");
        assert_eq!([1499, 1].map(|time| rig.run(time)), ["revealed", "finished"]);
    }

    #[test]
    fn one_that_does_not_compile_is_an_error_at_its_line() {
        let errors = cueline::Project::new(file(&node("A\nsequence {\n  bow();\n  let = 1;\n}")));
        assert_eq!(problems(&errors.unwrap_err()), ["error[syntax] a.dlg:5"]);
    }
}
