//! Levers, several conversations at once, casts and previews.

use cueline::{ActorId, Bindings, Code, Input, Line, Play, Stage};

use crate::rig::{Game, Rig, ms, node, word};

const SIDE: Stage = Stage(7);

fn texts(lines: &[Line]) -> Vec<String> {
    lines.iter().map(Line::to_string).collect()
}

#[test]
fn a_hidden_or_unfocused_conversation_goes_on() {
    let mut rig = Rig::on("Hello");
    (rig.controls().hidden, rig.controls().focused) = (true, false);
    rig.run(300);
    let controls = rig.view().controls();
    assert_eq!((rig.typed(), controls.is_visible(), controls.takes_input()), ("Hel", false, false));
    assert_eq!(rig.press(Input::Complete), "hurried, revealed, finished");
}

#[test]
fn a_pause_freezes_time_and_input_but_not_variables() {
    let mut rig = Rig::on("Hello auto=0");
    rig.run(250);
    rig.controls().paused = true;
    rig.set("x", 1);
    assert_eq!(rig.press(Input::Advance) + &*rig.run(9000), "x=1, controls");
    assert_eq!((rig.typed(), rig.view().time()), ("He", ms(250)));
    rig.controls().paused = false;
    rig.run(50);
    assert_eq!(rig.typed(), "Hel");
}

#[test]
fn a_ticket_that_is_finished_during_a_pause_counts() {
    let mut rig = Rig::on("do hold #blocking\nAfter.");
    rig.controls().paused = true;
    assert_eq!(rig.release(), "controls, After.");
    rig.run(500);
    assert_eq!(rig.typed(), "");
}

#[test]
fn levers_outlast_a_conversation() {
    let mut rig = Rig::on("Hello");
    rig.controls().hidden = true;
    rig.director.stop(Stage::MAIN);
    assert_eq!(rig.start(), "STOPPED, started, controls, Hello");
    assert!(rig.view().controls().hidden);
}

#[test]
fn sleep_refuses_play_and_keeps_the_line_and_the_other_levers() {
    let mut rig = Rig::on("Hello");
    rig.run(200);
    let awake = *rig.controls();
    rig.controls().asleep = true;
    assert_eq!(rig.play("").unwrap_err().diagnostics()[0].code, Code::Asleep);
    assert_eq!(rig.press(Input::Advance) + &*rig.run(900), "controls");
    assert!(!rig.controls().is_visible() && !rig.controls().takes_input());
    rig.controls().asleep = false;
    rig.run(100);
    assert_eq!((*rig.controls(), rig.typed()), (awake, "Hel"));
}

#[test]
fn stages_share_variables_and_their_events_come_in_the_order_of_time() {
    let mut rig = Rig::on("abcd auto=0\n{x}\n:: side\nab auto=0\nset x = 5");
    rig.director.play_with("side", Play::on(SIDE), &mut rig.game).unwrap();
    let events = rig.events(ms(400));
    let told = events.iter().map(|it| (it.conversation.unwrap().stage(), word(&it.kind)));
    let told: Vec<_> = told.filter(|(_, word)| ["ab", "END", "5"].contains(&&**word)).collect();
    assert_eq!(told, [(SIDE, "ab".into()), (SIDE, "END".into()), (Stage::MAIN, "5".into())]);
}

#[test]
fn levers_and_inputs_reach_only_their_own_stage() {
    let mut rig = Rig::on("Hello");
    rig.director.play_with("top", Play::on(SIDE), &mut rig.game).unwrap();
    rig.director.controls_mut(SIDE).paused = true;
    rig.run(100);
    rig.press(Input::Complete);
    let revealed = rig.director.views().map(|view| view.line().unwrap().1.revealed());
    assert_eq!(revealed.collect::<Vec<_>>(), [5, 0]);
}

#[test]
fn a_cast_maps_speaker_and_listener_for_one_conversation() {
    let mut rig = Rig::load("@ oda Oda\n@ pim Pim\n:: top\noda: Catch. to=pim");
    let actors = |rig: &Rig| {
        let line = rig.view().line().unwrap().0;
        [line.speaker(), line.listener()].map(|who| who.unwrap().actor())
    };
    let cast = Play::on(Stage::MAIN).cast("oda", ActorId(1)).cast("Pim", ActorId(2));
    rig.director.play_with("top", cast, &mut rig.game).unwrap();
    let save = rig.save();
    rig.director.restore(&save);
    rig.run(0);
    assert_eq!(actors(&rig), [Some(ActorId(1)), Some(ActorId(2))]);
    rig.start();
    assert_eq!(actors(&rig), [None, None]);
}

#[test]
fn a_preview_gives_the_lines_that_play_then_shows_and_changes_nothing() {
    let mut rig = Rig::load(&node(
        "declare n = 0\nset gold += 5\nset n = dice(1000)\ndo ring\n{gold} and {n}\n\
         once:\n  First.\n  Second.\n? Go\nLater.",
    ));
    rig.director.bind(Bindings::new().field("gold", |game: &mut Game| &mut game.gold));
    let before = rig.save();
    let lines = texts(&rig.director.preview("top", 64, &mut rig.game).unwrap());
    assert_eq!(rig.director.preview("top", 1, &mut rig.game).unwrap().len(), 1);
    assert_eq!((rig.run(0).as_str(), rig.game.gold, rig.game.done.len()), ("", 0, 0));
    assert_eq!(rig.save(), before);
    rig.play("top").unwrap();
    assert_eq!(rig.transcript(&[]), ["! ring", &lines[0], &lines[1], "? Go"]);
}

#[test]
fn upcoming_lines_follow_the_unfired_commands_of_this_one_in_their_timing() {
    let mut rig =
        Rig::on("set x = 1\nNow.\non advance: set x *= 10\non reveal: set x += 1\n{x}\n? Go");
    assert_eq!(texts(&rig.director.upcoming(Stage::MAIN, 64, &mut rig.game)), ["20"]);
    rig.press(Input::Leave);
    assert_eq!(rig.line(), "20");
    rig.press(Input::Leave);
    assert_eq!(rig.director.upcoming(Stage::MAIN, 64, &mut rig.game), []);
}
