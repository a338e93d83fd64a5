//! Test plans: reading them, running them against a game, and recording them.

use cueline::{Bindings, Director, Errors, Input, Plan, Project, Recorder, Stage};

use crate::support::{accepting, brief, changes};

const QUAY: &str = "@ oda Oda
declare coins = 4
:: quay
oda: You have {coins}.
? Pay if: coins >= 3 #disabled
    set coins -= 3
    do ring-bell times=2
? Leave
:: pier
Gulls, {dice(1000)} of them.
";

fn director(file: &str, script: &str) -> Director {
    accepting(Project::new(changes(&[(file, script)])).unwrap())
}

fn run(director: &mut Director, plan: &str) -> Result<(), Errors> {
    Plan::parse("p.testplan", plan.as_bytes())?.run(director, &mut ())
}

#[test]
fn state_carries_over_between_runs() {
    let plan = "# Pay once.
        line: `Oda: You have 4.` #a-comment
        option: `Pay`  option: *  select: 1
        command: `ring-bell times=2`
        stop
        line: `Skipped.`
        ---
        line: *
        option: `Pay` [disabled]  option: `Leave`  select: 2
        ---
        set: $coins = 9
        line : `Oda: You have 9.`
        node: pier
        line: *  stop";
    run(&mut director("a.dlg", QUAY), plan).unwrap();
}

#[test]
fn a_failure_has_both_lines_and_says_what_was_expected_and_what_came() {
    let menu = "line: *\noption: `Pay` option: `Leave`";
    for (plan, message, line) in [
        ("\nline: `Hi.`", "expected the line `Hi.`, but got the line `Oda: You have 4.`", 4),
        (
            "line: *\nstop",
            "expected the end of the dialogue, but got the options `Pay`, `Leave`",
            5,
        ),
        ("line: *\noption: `Pay` select: 1", "expected the options `Pay`, but got", 5),
        ("line: *\noption: `Pay` [disabled] option: * select: 2", "`Pay` [disabled], *, but", 5),
        (&format!("{menu} select: 3"), "row 3 cannot be chosen", 5),
        (&format!("{menu} select: 0"), "nothing enabled", 5),
        (&format!("{menu} select: 1 command: `ring`"), "got the command `ring-bell times=2`", 7),
        ("line: *\nset: $cions = 1", "no script knows the variable `$cions`", 4),
    ] {
        let errors = run(&mut director("a.dlg", QUAY), plan).unwrap_err();
        let places = Vec::from_iter(errors.diagnostics().iter().map(brief));
        assert_eq!(places, ["error[plan] p.testplan:2".into(), format!("note[plan] a.dlg:{line}")]);
        assert!(errors.diagnostics()[0].message.contains(message), "{errors}");
    }
}

#[test]
fn a_diagnostic_in_play_or_an_unknown_start_fails_the_plan() {
    let mut director = director("a.dlg", ":: a\nset n = number(\"x\")\nOn.\n");
    for (plan, cause) in
        [("line: `On.`", "warning[logic] a.dlg:2"), ("node: b stop", "error[unknown-node]")]
    {
        let errors = run(&mut director, plan).unwrap_err();
        assert!(brief(&errors.diagnostics()[1]).starts_with(cause), "{errors}");
    }
}

#[test]
fn a_malformed_plan_is_refused_at_its_line() {
    for (plan, line, message) in [
        ("stop\nlnie: `a`", 2, "did you mean `line`?"),
        ("option: `a`\nstop", 2, "need a `select:`"),
        ("stop\nsaliency: loudest", 2, "saliency is first"),
        ("stop\nline: `open", 2, "no step"),
        ("# Nothing.\nseed: 1", 1, "expects nothing"),
    ] {
        let errors = Plan::parse("p", plan.as_bytes()).unwrap_err();
        assert_eq!(errors.diagnostics()[0].line, line, "{errors}");
        assert!(errors.to_string().contains(message), "{errors}");
    }
}

#[test]
fn a_game_runs_a_plan_against_its_real_host() {
    let mut director = Director::new(Project::new(changes(&[("a.dlg", QUAY)])).unwrap());
    director.bind(Bindings::new().field("coins", |game: &mut (u32, u32)| &mut game.0).command(
        "ring-bell",
        ["times"],
        |game: &mut (u32, u32), times: u32| game.1 += times,
    ));
    let plan = "line: `Oda: You have 5.` option: * option: * select: 1 command: * stop";
    let mut game = (5, 0);
    Plan::parse("p", plan.as_bytes()).unwrap().run(&mut director, &mut game).unwrap();
    assert_eq!(game, (2, 2));
}

#[test]
fn a_stub_can_change_in_the_middle_of_a_run() {
    let plan = "stub: tide = `low tide` line: `low tide` stub: tide = -1.5 line: `-1.5` stop";
    run(&mut director("a.dlg", ":: a\n{tide()}\n{tide()}\n"), plan).unwrap();
}

#[cfg(feature = "yarn")]
#[test]
fn yarn_plans_switch_saliency_and_pass_an_empty_menu() {
    let script =
        "title: Start\n---\n=> A\n=> B <<if true>>\n-> Shut <<if false>>\n<<wait 9>>\n===\n";
    let plan = "saliency: first line: `A` option: `Shut` [disabled] select: 0 command: `wait 9` stop
        --- saliency: best line: `B` --- line: `B` --- saliency: best_least_recently_seen line: `A`";
    run(&mut director("a.yarn", script), plan).unwrap();
}

#[cfg(feature = "chatmapper")]
#[test]
fn a_plan_answers_questions_in_a_locale() {
    let export = r#"{"Assets": {"Conversations": [{"ID": 1, "DialogNodes": [
        {"ID": 0, "IsRoot": true, "OutgoingLinks": [{"DestinationDialogID": 1}]},
        {"ID": 1, "Fields": {"Dialogue Text": "[?Name]Hi [var=Name].", "fr-FR": "Salut [var=Name]."}}]}]}}"#;
    run(&mut director("a.json", export), "locale: fr-FR answer: `Pim` line: `Salut Pim.` stop")
        .unwrap();
}

#[test]
fn a_recording_passes_as_a_plan_and_fails_after_an_edit() {
    let script = ":: a\nA `quoted` word.\n{dice(1000)}\n? Go\n";
    let (mut playing, mut recorder) = (director("a.dlg", script), Recorder::new());
    playing.set_seed(8);
    recorder.seed(8);
    playing.play("a", &mut ()).unwrap();
    for input in [Input::Advance, Input::Advance, Input::Choose(0), Input::Advance] {
        playing.step(&mut ()).for_each(|event| recorder.event(&event.kind));
        playing.input(Stage::MAIN, input);
    }
    let plan = recorder.to_string();
    assert!(
        plan.starts_with("seed: 8\nline: e\"A `quoted` word.\"\n")
            && plan.ends_with("select: 1\nstop\n"),
        "{plan}"
    );
    run(&mut director("a.dlg", script), &plan).unwrap();
    assert!(run(&mut director("a.dlg", &script.replace("Go", "Stay")), &plan).is_err());
}

#[test]
fn any_character_survives_a_plan() {
    let text = "a `b` \"c\" \\ #d\r\n\0e\u{1b}\nstop";
    let script = "declare x = \"\"\n:: a\nIs {x}.\nset x = ask \"?\"\nWas {x}.";
    let mut recorder = Recorder::new();
    recorder.set("x", &text.into());
    let set = recorder.to_string();
    let plan = format!("{set}line: `` {}", set.replace("set: $x =", "answer:"));
    let recorded = updated(script, &(plan + "stop")).unwrap();
    assert!(recorded.contains("line: e\"Is a `b`") && recorded.contains("line: e\"Was a `b`"));
    run(&mut director("a.dlg", script), &recorded).unwrap();
    run(&mut director("a.dlg", script), &recorded.replace("Was a `b`", "Was a `z`")).unwrap_err();
}

fn updated(script: &str, plan: &str) -> Result<String, Errors> {
    Plan::parse("p.testplan", plan.as_bytes())?.updated(&mut director("a.dlg", script), &mut ())
}

#[test]
fn an_update_follows_the_route_and_keeps_what_still_holds() {
    let plan = "# Lunch.\nline: *\nline: `Gone.`\nline: `Soup.`\noption: `Eat` # yum\noption: `Leave`\n\
        select: 2 # off\nstop\n---\nline: `Hi.`\n";
    let script = ":: a\nHello.\nSoup.\n? Eat it\n? Sniff\n? Leave\n    Bye.\n    do bow";
    assert_eq!(
        updated(script, plan).unwrap(),
        "# Lunch.\nline: *\nline: `Soup.`\noption: `Eat it` # yum\noption: `Sniff`\noption: `Leave`\n\
        select: 3 # off\nline: `Bye.`\ncommand: `bow`\nstop\n---\nline: `Hello.`\n"
    );
}

#[test]
fn an_update_refuses_a_route_that_no_longer_plays() {
    let plan = "option: `Eat` option: `Leave` select: 1 stop";
    for script in [
        ":: a\n? Leave",
        ":: a\n? Leave\n? Sniff",
        ":: a\n? Eat if: false #disabled\n? Leave",
        ":: a\n? Eat\n    ? More\n? Leave",
        ":: a\nNo menu.",
        ":: a\nRound.\n-> a",
    ] {
        assert!(updated(script, plan).is_err(), "{script}");
    }
}
