//! Going back: what is undone, and what stops it.

use cueline::{
    AutoAdvance, Backlog, Bindings, Command, Context, Declaration, Failure, Input, Life, Phase,
    Plan, Play, Plugin, Project, Recorder, Stage, serde_json,
};

use crate::rig::{Game, Rig, ms, node, problems};
use crate::support::changes;

const ON: &str = "[going_back]\nreversible = ['fade', 'hold']\n";

fn loaded(files: &[(&str, &str)]) -> Rig {
    Rig::of(changes(files).write("cueline.toml", ON))
}

/// On the first thing that these steps show, with these bindings.
fn bound(steps: &str, bindings: Bindings<Game>) -> Rig {
    let mut rig = loaded(&[("a.dlg", &node(steps))]);
    rig.director.bind(bindings);
    rig.start();
    rig
}

fn on(steps: &str) -> Rig {
    bound(steps, Bindings::new())
}

impl Rig {
    fn leave(&mut self, lines: usize) {
        (0..lines).for_each(|_| _ = self.press(Input::Leave));
    }

    /// Goes back as far as it can, and says where that is and what stopped it.
    pub(crate) fn back_to_the_barrier(&mut self) -> String {
        loop {
            if let Some((_, why)) = self.press(Input::Back).split_once("backrefused") {
                let shown = self.view().line().map(|(line, _)| line.to_string());
                return format!("{} {why}", shown.unwrap_or_default());
            }
        }
    }

    fn backlog(&self) -> Vec<&str> {
        self.director.plugin::<Backlog>().unwrap().entries().map(|it| it.text.as_str()).collect()
    }
}

#[test]
fn it_is_off_until_the_game_or_the_manifest_asks() {
    let mut rig = Rig::on("One.\nTwo.\nThree.");
    rig.leave(1);
    assert_eq!(rig.press(Input::Back), "");
    assert!(!rig.view().can_go_back() && !rig.director.allows_going_back());

    let mut rig = on("One.\nTwo.\nThree.");
    rig.leave(1);
    assert!(rig.view().can_go_back());
    rig.director.settings_mut().back_limit = Some(0);
    assert_eq!(rig.press(Input::Back), "");
    assert!(!rig.view().can_go_back());
}

#[test]
fn the_line_before_appears_whole_and_what_followed_it_is_undone() {
    let mut rig = on("One.\nset n = 1\ndo fade\nTwo.\nThree.");
    rig.leave(1);
    let heard = rig.press(Input::Back);
    assert!(heard.starts_with("left, commandundone(") && heard.contains("\"fade\""), "{heard}");
    assert!(heard.ends_with("n=null, back 2, One., revealed"), "{heard}");
    assert_eq!((rig.get("n"), rig.typed()), (None, "One."));
    assert_eq!(rig.press(Input::Forward), "left, n=1, ! fade*, Two., revealed");
    assert_eq!(rig.press(Input::Forward), "");
    assert_eq!(rig.press(Input::Advance), "left, Three.");
}

#[test]
fn a_choice_can_be_made_again_or_otherwise() {
    let mut rig = on("Well?\n? Row #once\n  Splash.\n? Sail #once\n  Flap.\nAshore.\n-> top");
    rig.leave(1);
    rig.press(Input::Choose(1));
    rig.leave(1);
    assert_eq!(rig.press(Input::BackToChoice), "left, back 3, ? Row | Sail");
    assert_eq!((rig.line().as_str(), rig.view().menu().unwrap().1), ("Well?", 1));
    assert_eq!(rig.press(Input::Forward), "chosen 1, Flap., revealed");
    rig.press(Input::Back);
    assert_eq!(rig.press(Input::Choose(0)), "chosen 0, Splash.");
    assert!(!rig.view().can_go_forward());
    rig.leave(2);
    assert!(rig.press(Input::Leave).ends_with("? Sail"));
}

#[test]
fn an_answer_is_taken_back_and_given_again() {
    let mut rig = on("set name = 'nobody'\nset name = ask \"Who?\"\nHi {name}.");
    rig.press(Input::Answer("Pim".into()));
    rig.press(Input::Back);
    assert_eq!(rig.view().question().unwrap().current, "nobody");
    assert_eq!(rig.press(Input::Forward), "answered Pim, name=Pim, Hi Pim., revealed");
}

#[test]
fn the_dice_are_the_same_though_another_stage_has_rolled_since() {
    let mut rig = on("Roll.\nIt is {dice(1000000)}.\n:: bark\n{dice(6)}");
    let bark = |rig: &mut Rig| {
        rig.director.play_with("bark", Play::on(Stage(1)), &mut rig.game).unwrap();
        rig.run(0);
    };
    bark(&mut rig);
    rig.leave(1);
    let rolled = rig.line();
    for barks in 0..3 {
        rig.press(Input::Back);
        (0..barks).for_each(|_| bark(&mut rig));
        assert_eq!(rig.line(), "Roll.");
        rig.leave(1);
        assert_eq!(rig.line(), rolled);
    }
}

#[test]
fn a_command_stops_it_unless_it_is_declared_or_can_be_undone() {
    let steps = "One.\ndo give id=rope\nTwo.\ndo wait seconds=0\ndo fade\nThree.";
    let give = || Bindings::new().command("give", ["id"], |it: &mut Game, id| it.bag.push(id));
    let mut rig = bound(steps, give());
    rig.leave(2);
    assert_eq!(rig.back_to_the_barrier(), "Two. (command(\"give\"))");

    let mut rig = bound(steps, give().undo("give", |game, _| _ = game.bag.pop()));
    rig.leave(2);
    assert_eq!(rig.back_to_the_barrier(), "One. (start)");
    assert!(rig.game.bag.is_empty());

    // A handler that replaces a reversible one is not reversible for that.
    rig.director.bind(give());
    rig.leave(2);
    assert_eq!(rig.back_to_the_barrier(), "Two. (command(\"give\"))");
    assert_eq!(rig.game.bag, ["rope"]);
}

#[test]
fn a_line_whose_own_command_is_final_is_not_shown_again() {
    let mut rig = on("One.\nHere.\non reveal: do give\nThree.");
    rig.leave(2);
    assert_eq!(rig.back_to_the_barrier(), "Three. (command(\"give\"))");
    assert_eq!(rig.game.done, ["give"]);
}

#[test]
fn a_function_of_the_games_stops_it_unless_it_is_declared() {
    let steps = "One.\nTwo.\n? Pay if: rich()\nThree.";
    let rich = || Bindings::new().function("rich", |_: &mut Game| true);
    for (bindings, wanted) in
        [(rich(), "Two. (function(\"rich\"))"), (rich().reversible("rich"), "One. (start)")]
    {
        let mut rig = bound(steps, bindings);
        rig.leave(2);
        rig.director.repaginate();
        rig.press(Input::Choose(0));
        assert_eq!(rig.back_to_the_barrier(), wanted);
    }
}

#[test]
fn the_games_fields_and_maps_are_put_back_and_its_setters_stop_it() {
    let steps = "One.\nset gold += 5\nset met = true\nTwo.";
    let field = Bindings::new().field("gold", |it: &mut Game| &mut it.gold);
    let mut rig = bound(steps, field.storage(|it| &mut it.flags));
    rig.leave(1);
    assert_eq!(rig.back_to_the_barrier(), "One. (start)");
    assert_eq!((rig.game.gold, rig.game.flags.len()), (0, 0));

    let setter = || Bindings::new().variable("gold", |it: &Game| it.gold, |it, n| it.gold = n);
    for (bindings, wanted, gold) in
        [(setter(), "Two. (setter(\"gold\"))", 5), (setter().reversible("gold"), "One. (start)", 0)]
    {
        let mut rig = bound(steps, bindings);
        rig.leave(1);
        assert_eq!((rig.back_to_the_barrier().as_str(), rig.game.gold), (wanted, gold));
    }
}

#[test]
fn what_the_game_changes_is_never_undone() {
    let gold = Bindings::new().field("gold", |it: &mut Game| &mut it.gold);
    let mut rig = bound("One.\nset gold += 5\nTwo.\nThree.", gold);
    rig.leave(2);
    rig.set("hour", 9);
    rig.game.gold -= 4;
    assert_eq!(rig.back_to_the_barrier(), "Two. (changed(\"gold\"))");
    assert_eq!((rig.get("hour"), rig.game.gold), (Some(9.into()), 1));
    assert!(!rig.view().can_go_back());

    rig.director.forget_history();
    assert!(!rig.view().can_go_forward());
    rig.leave(1);
    assert_eq!(rig.back_to_the_barrier(), "Three. (game)");
}

#[test]
fn an_undone_command_and_a_script_may_change_one_field() {
    let bindings = Bindings::new()
        .field("gold", |it: &mut Game| &mut it.gold)
        .command("tip", [], |it: &mut Game| it.gold -= 1)
        .undo("tip", |it, _| it.gold += 1);
    let mut rig = bound("One.\nset gold += 5\ndo tip\nTwo.", bindings);
    rig.leave(1);
    assert_eq!((rig.back_to_the_barrier().as_str(), rig.game.gold), ("One. (start)", 0));
}

#[test]
fn a_part_of_the_game_that_commands_and_cues_change_can_go_back_whole() {
    let done = Bindings::new().reversible_field(|it: &mut Game| &mut it.done);
    let mut rig = bound("do fade to=1\nOne.\ndo fade to=2\nTwo.\ndo fade to=3\nThree.", done);
    rig.leave(2);
    rig.press(Input::Back);
    assert_eq!(rig.game.done, ["fade to=1", "fade to=2"]);
}

#[test]
fn any_format_can_fix_a_choice() {
    let scripts = [
        ("a.dlg", ":: a\nOne.\n? Swear #fixed\n? Stall\nTwo.\nThree.\n"),
        (
            "a.json",
            r#"{"id": "a", "start": "a", "nodes": {"a": {"steps": [{"kind": "say", "text": "One."},
            {"kind": "choice", "options": [{"text": "Swear", "meta": {"fixed": true}}, {"text": "Stall"}]},
            {"kind": "say", "text": "Two."}, {"kind": "say", "text": "Three."}]}}}"#,
        ),
        #[cfg(feature = "yarn")]
        ("a.yarn", "title: Start\n---\nOne.\n-> Swear #fixed\n-> Stall\nTwo.\nThree.\n===\n"),
    ];
    for script in scripts {
        for (row, wanted) in [(0, "Two. (fixed)"), (1, "One. (start)")] {
            let mut rig = loaded(&[script]);
            assert_eq!(rig.director.project().diagnostics(), []);
            rig.start();
            rig.leave(1);
            rig.press(Input::Choose(row));
            rig.leave(1);
            assert_eq!(rig.back_to_the_barrier(), wanted, "{}", script.0);
        }
    }
}

#[test]
fn a_line_a_prompt_and_a_question_can_be_fixed() {
    for (middle, input) in
        [("Ah.\nTwo. #fixed", Input::Leave), ("?? Well? #fixed\n? Yes\nTwo.", Input::Choose(0))]
    {
        let mut rig = on(&format!("One.\n{middle}\nThree."));
        rig.leave(1);
        assert!(rig.view().can_go_back(), "{middle}");
        rig.press(input);
        rig.leave(1);
        assert_eq!(rig.back_to_the_barrier(), "Two. (fixed)", "{middle}");
    }
    let script = r#"{"id": "a", "start": "a", "nodes": {"a": {"steps": [
        {"kind": "ask", "var": "name", "meta": {"fixed": true}}, {"kind": "say", "text": "Hi."}]}}}"#;
    let mut rig = loaded(&[("a.json", script)]);
    rig.start();
    rig.press(Input::Answer("Pim".into()));
    assert_eq!(rig.back_to_the_barrier(), "Hi. (fixed)");
}

#[test]
fn a_timed_menu_starts_its_time_again_and_a_fixed_one_cannot_be_left() {
    let mut rig = on("One.\n?? timeout=2\n? Run\n? Freeze #default\nTwo.");
    rig.leave(1);
    rig.run(2000);
    rig.press(Input::Back);
    assert_eq!(rig.view().time_left(), Some(ms(2000)));
    assert!(rig.press(Input::Forward).starts_with("chosen 1"));

    let mut rig = on("One.\n?? timeout=2 #fixed\n? Run\nTwo.");
    rig.leave(1);
    assert_eq!(rig.press(Input::Back), "backrefused(fixed)");
}

#[test]
fn a_line_that_is_gone_back_to_does_not_move_on_by_itself() {
    let mut rig = on("One. auto=0\nTwo.\nThree.");
    rig.controls().auto_advance = AutoAdvance::After(ms(1000));
    rig.run(500);
    rig.press(Input::Back);
    rig.run(9000);
    assert_eq!(rig.line(), "One.");
    rig.press(Input::Forward);
    rig.run(1000);
    assert_eq!(rig.line(), "Three.");
}

#[test]
fn it_goes_back_into_what_was_skipped_and_out_of_a_blocking_command() {
    let mut rig = on("One.\nTwo.\nThree.\n? On\ndo hold #blocking\nFour.");
    rig.press(Input::Skip);
    rig.press(Input::Back);
    assert_eq!(rig.line(), "Three.");
    rig.press(Input::Forward);
    rig.press(Input::Choose(0));
    assert_eq!(rig.phase(), Some(Phase::Busy));
    assert!(rig.press(Input::Back).starts_with("cut hold, "));
    assert_eq!((rig.release().as_str(), rig.phase()), ("", Some(Phase::Choosing)));
}

#[test]
fn the_backlog_holds_each_line_once_in_any_locale_and_when_it_is_full() {
    let script = ":: a\nOne.\nTwo. #line:two\nThree.\nFour.\n";
    let table = crate::locales::po(&[("two", "Zwei.")]);
    let mut rig = loaded(&[("a.dlg", script), ("locales/de.po", &table)]);
    rig.director.add_plugin(Backlog::new(3));
    rig.start();
    rig.leave(3);
    rig.director.set_locale(Some("de"));
    rig.press(Input::Back);
    rig.press(Input::Back);
    assert_eq!(rig.backlog(), ["Zwei."]);
    rig.press(Input::Back);
    rig.leave(2);
    assert_eq!(rig.backlog(), ["One.", "Zwei.", "Three."]);
}

#[test]
fn a_save_is_of_the_line_on_screen_and_going_back_ends_at_a_restored_one() {
    let mut rig =
        loaded(&[("a.dlg", &node("One.\nTwo.\non show: set n += 1\nset n += 10\nThree."))]);
    rig.director.add_plugin(Backlog::new(9));
    rig.start();
    rig.leave(2);
    rig.press(Input::Back);
    let save = rig.save();
    rig.director.restore(&save);
    rig.run(0);
    assert!(!rig.view().can_go_back() && !rig.view().can_go_forward());
    rig.leave(1);
    assert_eq!(rig.back_to_the_barrier(), "Two. (start)");
    assert_eq!((rig.get("n"), rig.backlog()), (Some(1.into()), vec!["One.", "Two."]));
}

#[test]
fn a_recorded_plan_is_the_route_that_the_player_kept() {
    let steps =
        "One.\nset who = ask \"Who?\"\n? Row\n  do fade\n  Splash.\n? Sail\nHi {who}, {dice(99)}.";
    let (mut rig, mut recorder) = (loaded(&[("a.dlg", &node(steps))]), Recorder::new());
    rig.play("").unwrap();
    let [pim, oda] = ["Pim", "Oda"].map(|name| Input::Answer(name.into()));
    let astray = [Input::Leave, pim, Input::Choose(0), Input::Leave, Input::BackToChoice];
    for input in astray.into_iter().chain([Input::Back, oda, Input::Choose(1), Input::Leave]) {
        rig.events(ms(0)).iter().for_each(|event| recorder.event(&event.kind));
        if let Input::Answer(answer) = &input {
            recorder.answer(answer);
        }
        rig.director.input(Stage::MAIN, input);
    }
    rig.events(ms(0)).iter().for_each(|event| recorder.event(&event.kind));
    let written = recorder.to_string();
    assert!(written.contains("Hi Oda") && !written.contains("Pim"), "{written}");
    let mut fresh = loaded(&[("a.dlg", &node(steps))]);
    let plan = Plan::parse("a.testplan", written.as_bytes()).unwrap();
    plan.run(&mut fresh.director, &mut fresh.game).unwrap();
}

/// Gathers every line in one transcript.
struct Log;

impl cueline::Paginator for Log {
    fn breaks(&mut self, _: Stage, _: &std::sync::Arc<cueline::Line>) -> Vec<usize> {
        Vec::new()
    }

    fn transcript(&mut self, _: Stage, _: &cueline::Line) -> Option<String> {
        Some("log".into())
    }
}

#[test]
fn a_transcript_goes_back_too_even_past_a_clear_and_an_edit() {
    let steps = "The ferry knocks.\n?? Well?\n? Row\nA new day. #clear\nFog rolls in.";
    let mut rig = on(steps);
    let log_after = |rig: &mut Rig, input| {
        rig.director.input(Stage::MAIN, input);
        rig.director.update_paged(ms(0), &mut Log, &mut rig.game);
        let entries = 0..rig.director.transcript_len("log");
        let entry = |index| rig.director.transcript_entry("log", index, &mut rig.game).unwrap();
        Vec::from_iter(entries.map(entry).map(|it| it.line.to_string())).join(" ")
    };
    log_after(&mut rig, Input::Leave);
    log_after(&mut rig, Input::Choose(0));
    assert_eq!(log_after(&mut rig, Input::Leave), "A new day.");
    rig.edit(&node(&format!("New.\n{}", steps.replace("knocks", "knocks twice"))));
    assert_eq!(log_after(&mut rig, Input::Back), "The ferry knocks twice. Well? Row");
    assert_eq!(log_after(&mut rig, Input::Back), "The ferry knocks twice.");
    assert_eq!(log_after(&mut rig, Input::Back), "");
    assert_eq!(log_after(&mut rig, Input::Forward), "The ferry knocks twice.");
}

#[test]
fn it_follows_an_edit() {
    let mut rig = on("The ferry knocks.\nGone soon.\n? Row hard #once\n? Sail\nAshore at last.");
    rig.leave(2);
    rig.press(Input::Choose(0));
    let edited =
        "New.\nThe ferry knocks twice.\n? Swim\n? Row harder #once\n? Sail\nAshore at last.";
    rig.edit(&node(edited));
    assert_eq!(rig.press(Input::Back), "left, back 2, ? Swim | Row harder | Sail");
    assert_eq!(rig.back_to_the_barrier(), "The ferry knocks twice. (start)");
    rig.edit(&node(&format!("Newer.\n{edited}")));
    rig.press(Input::Forward);
    assert_eq!(rig.press(Input::Forward), "chosen 1, Ashore at last., revealed");
}

#[test]
fn an_edit_that_moves_a_final_command_later_does_not_have_it_run_twice() {
    let mut rig = on("do give\nThe ferry knocks.\nFog rolls in.\nAshore at last.");
    rig.leave(2);
    rig.edit(&node("The ferry knocks.\ndo give\nFog rolls in.\nAshore at last."));
    assert_eq!(rig.back_to_the_barrier(), "Fog rolls in. (edit)");
}

/// Keeps a score, and a best score that it does not give back.
#[derive(Default)]
struct Score {
    now: u64,
    best: u64,
}

impl Plugin for Score {
    fn declare(&self) -> Declaration {
        Declaration::new("score").command("score").reversible("score").command("upload")
    }

    fn command(&mut self, _: &Command, _: &mut Context<'_>) -> Result<Life, Failure> {
        self.now += 1;
        self.best = self.best.max(self.now);
        Ok(Life::Instant)
    }

    fn checkpoint(&self, _: Stage) -> Result<serde_json::Value, Failure> {
        Ok(self.now.into())
    }

    fn go_back(&mut self, checkpoint: serde_json::Value) -> Result<(), Failure> {
        self.now = serde_json::from_value(checkpoint)?;
        Ok(())
    }
}

#[test]
fn a_plugin_declares_its_commands_and_gets_its_state_back() {
    let mut rig = loaded(&[("a.dlg", &node("One.\ndo upload\nTwo.\ndo score\nThree."))]);
    rig.director.add_plugin(Score::default());
    rig.start();
    rig.leave(2);
    assert_eq!(rig.back_to_the_barrier(), "Two. (command(\"upload\"))");
    let score = rig.director.plugin::<Score>().unwrap();
    assert_eq!((score.now, score.best), (1, 2));
}

#[cfg(feature = "rhai")]
#[test]
fn a_rhai_plugin_goes_back_unless_it_calls_the_game() {
    let plugin = "fn init() { vars[\"inits\"] += 1; #{ n: 0 } }
        fn next() { this.n += 1; this.n }
        fn command_pay_up() { charge(); }";
    let script = "declare inits = 0\n:: a\n{next()}\ndo pay-up\n{next()}\n{next()}\n";
    let manifest = format!("plugins = ['host.rhai']\n{ON}");
    let mut rig =
        Rig::of(changes(&[("a.dlg", script), ("host.rhai", plugin), ("cueline.toml", &manifest)]));
    rig.director.bind(Bindings::new().function("charge", |it: &mut Game| it.gold += 1));
    rig.start();
    rig.leave(2);
    assert_eq!(rig.back_to_the_barrier(), "2 (function(\"charge\"))");
    assert_eq!((rig.get("inits"), rig.game.gold), (Some(1.into()), 1));
}

#[test]
fn only_so_many_lines_and_bytes_are_kept() {
    let mut rig = on("set n += 1\nLine {n}.\n-> top");
    rig.director.settings_mut().back_limit = Some(3);
    rig.leave(9);
    assert_eq!(rig.back_to_the_barrier(), "Line 7. (limit)");

    let mut rig = on("set n += 1\nset page = book + n\nLine {n}.\n-> top\n:: b\nset book = ''");
    rig.set("book", "x".repeat(1_000_000));
    rig.leave(40);
    assert_eq!(rig.back_to_the_barrier(), "Line 33. (limit)");
}

#[test]
fn a_step_costs_the_same_however_long_the_story_has_run() {
    let lines = String::from_iter((0..3000).map(|n| format!("set v{n} = 1\nLine {n}.\n")));
    let mut rig = loaded(&[("a.dlg", &node(&lines))]);
    rig.director.add_plugin(Backlog::new(10_000));
    rig.start();
    let mut bytes_after = |lines| {
        rig.leave(lines);
        let there_and_back = [Input::Back, Input::Back, Input::Forward, Input::Forward];
        let play = |rig: &mut Rig| there_and_back.iter().for_each(|it| _ = rig.press(it.clone()));
        play(&mut rig);
        allocation_counter::measure(|| play(&mut rig)).bytes_total
    };
    let (early, late) = (bytes_after(10), bytes_after(2900));
    assert!(late < early + early / 4, "{early} bytes at first, and {late} later");
}

#[test]
fn a_bad_limit_is_refused_at_its_line() {
    for limit in ["-1", "2.5", "'many'"] {
        let manifest = format!("[going_back]\nlimit = {limit}\n");
        let errors = Project::new(changes(&[("cueline.toml", &manifest)])).unwrap_err();
        assert!(problems(&errors)[0].ends_with("cueline.toml:2"), "{errors}");
    }
}
