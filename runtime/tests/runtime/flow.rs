//! A conversation in time: the order of events, inputs, commands, auto-advance, skipping and menus.

use cueline::{AutoAdvance, Cue, EventKind, Input, Phase, Stage};

use crate::rig::{Rig, ms, node};

#[test]
fn a_line_and_its_commands_come_in_order() {
    let mut rig = Rig::load(&node("[m/]Hi\non advance: do c\non reveal: do b\non show: do a"));
    assert_eq!(rig.start(), "started, Hi, ! a, [m]");
    assert_eq!(rig.run(200), "! b, revealed");
    assert_eq!(rig.run(800), "finished");
    assert_eq!(rig.press(Input::Advance), "left, ! c, END");
    assert!(!rig.director.is_active(Stage::MAIN));
}

#[test]
fn a_blocking_command_holds_until_its_ticket_is_finished() {
    let mut rig = Rig::on("do hold #blocking\nAfter.");
    assert_eq!(rig.press(Input::Advance) + &*rig.run(9000), "");
    assert_eq!(rig.phase(), Some(Phase::Busy));
    assert_eq!(rig.release(), "After.");
}

#[test]
fn a_blocking_command_holds_each_part_of_a_line() {
    let hold = "do hold #blocking";
    let mut rig = Rig::on(&format!("Hi\non show: {hold}\non reveal: {hold}\non advance: {hold}"));
    rig.run(500);
    assert_eq!(rig.typed(), "");
    rig.release();
    assert_eq!(rig.run(200), "! hold");
    assert_eq!(rig.release(), "revealed");
    assert_eq!(rig.press(Input::Advance), "left, ! hold");
    assert_eq!(rig.release(), "END");
}

#[test]
fn only_a_blocking_command_or_a_wait_takes_time() {
    let mut rig = Rig::on("do hold\ndo last ms=300 #blocking\ndo wait seconds=0.5\nAfter.");
    assert_eq!(
        [299, 1, 499, 1].map(|time| rig.run(time)),
        ["", "! wait seconds=0.5", "", "After."]
    );
}

#[test]
fn inputs_in_the_wrong_phase_are_ignored() {
    let mut rig = Rig::on("Hi\n? Go\n? No if: false #disabled");
    for input in [Input::Choose(0), Input::Move(1), Input::Select(0), Input::Answer("x".into())] {
        assert_eq!(rig.press(input), "");
    }
    rig.press(Input::Leave);
    for input in [Input::Skip, Input::Leave, Input::Choose(1), Input::Choose(9), Input::Select(1)] {
        assert_eq!(rig.press(input), "");
    }
    assert_eq!(rig.press(Input::Choose(0)), "chosen 0, END");
    assert_eq!(rig.press(Input::Advance), "");
}

#[test]
fn mashing_confirm_never_chooses_an_option_unread() {
    let mut rig = Rig::on("Listen well.\n? Sell the farm\n? Keep it");
    for _ in 0..40 {
        rig.director.input(Stage::MAIN, Input::Advance);
        rig.run(80);
    }
    assert_eq!(rig.phase(), Some(Phase::Choosing));
    rig.run(250);
    assert_eq!(rig.press(Input::Advance), "chosen 0, END");
}

#[test]
fn the_guard_starts_again_when_a_menu_changes_or_resumes_but_not_for_a_new_layout() {
    let mut rig = Rig::on("set gold = 5\n? Buy if: gold > 3\n? Sell the farm");
    rig.run(900);
    let save = rig.save();
    rig.set("gold", 0);
    assert_eq!(rig.press(Input::Advance), "gold=0, ? Sell the farm");
    assert_eq!(rig.press(Input::Advance), "");

    rig.director.restore(&save);
    rig.run(80);
    assert_eq!(rig.press(Input::Advance), "");

    rig.run(250);
    rig.director.repaginate();
    assert_eq!(rig.press(Input::Advance), "chosen 0, END");
}

#[test]
fn the_press_that_starts_a_talk_does_not_also_advance_it() {
    let mut rig = Rig::load(&node("Hello."));
    rig.play("").unwrap();
    assert_eq!(rig.press(Input::Advance), "started, Hello.");
    assert_eq!(rig.press(Input::Advance), "hurried, revealed, finished");
}

#[test]
fn nothing_left_of_a_replaced_talk_touches_the_new_one() {
    let olds =
        ["do wait seconds=1\nOld.", "do hold #blocking\nOld.", "Old[wait/]. auto=0", "Old. auto=1"];
    for old in olds {
        let mut rig = Rig::on(&format!("{old}\ndo late\n:: new\ndo hold #blocking\nNew."));
        rig.director.schedule(Stage::MAIN, Cue::new("hold"));
        rig.director.schedule(Stage::MAIN, Cue::new("late").at(ms(900)));
        rig.run(500);
        let stale = rig.game.tickets.clone();
        rig.director.input(Stage::MAIN, Input::Skip);
        rig.play("new").unwrap();
        assert!(rig.run(0).ends_with("STOPPED, started, ! hold"), "{old}");
        stale.into_iter().for_each(|ticket| rig.director.finish(ticket));
        assert_eq!(rig.run(9000), "", "{old}");
        assert_eq!(rig.release(), "New.");
    }
}

#[test]
fn playing_again_on_ended_shows_every_line_each_time() {
    let (mut rig, mut shown) = (Rig::load(&node("a auto=0\nb auto=0")), String::new());
    rig.play("").unwrap();
    for _ in 0..3 {
        for event in rig.director.update(1.0, &mut rig.game) {
            match event.kind {
                EventKind::Line(line) => shown += line.text().as_str(),
                EventKind::Ended => rig.play("").unwrap(),
                _ => {}
            }
        }
    }
    assert_eq!(shown, "ababab");
}

#[test]
fn auto_zero_advances_as_soon_as_the_line_is_revealed() {
    let mut rig = Rig::on("Quick. auto=0\nNext.");
    assert_eq!([599, 1].map(|time| rig.run(time)), ["", "revealed, autoadvanced, left, Next."]);
}

#[test]
fn auto_advance_arms_a_revealed_line_and_yields_to_the_lines_own() {
    let mut rig = Rig::on("a\nb auto=2\nc");
    rig.run(5000);
    rig.controls().auto_advance = AutoAdvance::After(ms(500));
    let lines = [499, 1, 2099, 1].map(|time| {
        rig.run(time);
        rig.line()
    });
    assert_eq!(lines, ["a", "b", "b", "c"]);
}

#[test]
fn a_skip_fires_every_command_up_to_the_next_menu_and_shows_no_line() {
    let mut rig = Rig::on(
        "One[m/].\non reveal: do a\nTwo[n/].\non advance: do b\nset x = 1\ndo wait seconds=9\n\
         ? Shut if: false #disabled\ndo hold #blocking\nThree.\n? Go\ndo c\nFour.",
    );
    assert_eq!(
        rig.press(Input::Skip),
        "skipped, [m]*, ! a*, revealed, left, ! b*, x=1, ! wait seconds=9*, ! hold*"
    );
    assert_eq!(rig.release(), "? Go");
    assert_eq!(rig.press(Input::Choose(0)), "chosen 0, ! c, Four.");
}

#[test]
fn skipping_seen_lines_stops_at_the_first_new_one() {
    let mut rig = Rig::on("One.\nTwo.\ndo a\nThree.");
    assert_eq!(rig.press(Input::SkipSeen), "");
    rig.press(Input::Leave);
    rig.start();
    assert_eq!(rig.press(Input::SkipSeen), "skipped, revealed, left, ! a*, Three.");
}

#[test]
fn skipping_a_loop_of_lines_comes_to_rest() {
    let mut rig = Rig::on("Round.\n-> top");
    assert_eq!(rig.press(Input::Skip), "skipped, revealed, left, Round.");
}

#[test]
fn a_silent_loop_is_reported_instead_of_hanging() {
    let mut rig = Rig::on("? In -> a\n:: a\n-> b\n:: b\n-> a");
    let told = rig.press(Input::Choose(0));
    assert!(told.contains("error[silent-loop]") && told.ends_with("STOPPED"), "{told}");
}

#[test]
fn the_selection_wraps_and_passes_over_disabled_rows() {
    let mut rig = Rig::on("? A if: false #disabled\n? Hid if: false\n? B\n? C");
    let (menu, selected) = rig.view().menu().unwrap();
    let indexes: Vec<_> = menu.options.iter().map(|choice| choice.index).collect();
    assert_eq!((indexes, selected), (vec![0, 2, 3], 1));
    let told = [1, 1, -1].map(|rows| rig.press(Input::Move(rows)));
    assert_eq!(told, ["selected 2", "selected 1", "selected 2"]);
    assert_eq!(rig.press(Input::Advance), "chosen 2, END");
}

#[test]
fn a_condition_is_tested_again_when_its_option_is_chosen() {
    let mut rig = Rig::on("set gold = 5\n? Buy if: gold > 3\n? Leave");
    rig.set("gold", 0);
    assert_eq!(rig.press(Input::Choose(0)), "gold=0, ? Leave");
}

#[test]
fn a_timed_menu_takes_its_default_and_pauses_with_the_conversation() {
    let mut rig = Rig::on("?? Now! timeout=2\n? Duck\n? Freeze #default\n  Frozen.");
    rig.run(1500);
    rig.controls().paused = true;
    rig.run(9000);
    assert_eq!(rig.view().time_left(), Some(ms(500)));
    rig.controls().paused = false;
    assert_eq!(rig.run(500), "controls, timedout, chosen 1, Frozen.");
}

#[test]
fn a_timed_menu_never_takes_a_disabled_default_nor_times_a_later_menu() {
    let mut rig = Rig::on("?? timeout=1\n? Fly if: false #disabled #default\n? Run\n  ? Left");
    assert_eq!(rig.run(9000), "timedout, chosen 1, ? Left");
    assert_eq!(rig.view().time_left(), None);
}

#[test]
fn stopping_is_not_ending() {
    let mut rig = Rig::on("Hi\non advance: do bye");
    rig.director.stop(Stage::MAIN);
    assert!(!rig.director.is_active(Stage::MAIN));
    assert_eq!(rig.run(0), "STOPPED");
}
