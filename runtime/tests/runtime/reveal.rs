//! The typewriter: pauses, markers, speeds, waits and pages.

use std::time::Duration;

use cueline::{
    AutoAdvance, Backlog, EventKind, Input, Pace, Phase, Reveal, RevealEvent, Stage, parse_markup,
};

use crate::rig::{Rig, ms, node, trace, word};

/// The millisecond at which each grapheme appears.
fn tick_times(markup: &str, pace: Pace) -> Vec<u64> {
    let (mut reveal, mut times) = (Reveal::new(&parse_markup(markup).0, pace), Vec::new());
    for now in 1..10_000 {
        reveal.update(ms(1), |event| {
            times.extend(matches!(event, RevealEvent::Tick(_)).then_some(now));
        });
    }
    assert!(reveal.is_complete());
    times
}

#[test]
fn a_hold_comes_after_so_many_visible_units() {
    for flag in ["🇳🇴", "<sprite=flag>", "[sprite=flag/]"] {
        let mut rig =
            Rig::on(&format!("set who = 'A\u{30a}se'\n[b]{{who}}[/b]{flag}[pause=0.4/]go"));
        let revealed = [399, 1, 499, 1].map(|time| {
            rig.run(time);
            rig.view().line().unwrap().1.revealed()
        });
        assert_eq!(revealed, [3, 4, 4, 5], "{flag}");
    }
}

#[test]
fn a_pause_at_the_start_holds_like_any_other() {
    let times = tick_times("[pause=0.2/]Oh.[pause=0.3/] Hi.", Pace::new(10.0));
    assert_eq!(times, [300, 400, 500, 900, 1000, 1100, 1200]);
}

#[test]
fn trailing_markers_and_a_hold_come_before_completion_and_the_auto_clock() {
    let mut rig = Rig::on("Shut it.[sfx=door/][sfx=lock/][pause=0.5/]\nNext.");
    rig.controls().auto_advance = AutoAdvance::After(ms(300));
    let told = [800, 499, 1, 299, 1].map(|time| rig.run(time));
    let wanted =
        ["controls, [door], [lock]", "", "revealed, finished", "", "autoadvanced, left, Next."];
    assert_eq!(told, wanted);
}

#[test]
fn a_skip_in_a_slow_span_leaves_the_next_line_at_base_speed() {
    let mut rig = Rig::on("[speed=0.1]Yaaawn[/speed][pause=1/]\nAwake.");
    rig.run(1500);
    assert_eq!(rig.typed(), "Y");
    rig.press(Input::Advance);
    rig.press(Input::Advance);
    rig.run(300);
    assert_eq!(rig.typed(), "Awa");
}

#[test]
fn a_skip_at_any_frame_gives_one_marker_and_one_completion() {
    for skip_at in 0..70 {
        let mut rig = Rig::on("Take[coin/][pause=2/] this.");
        let mut told = String::new();
        for frame in 0..70 {
            if frame == skip_at {
                rig.director.input(Stage::MAIN, Input::Complete);
            }
            told += &rig.run(50);
        }
        let counts = ["[coin]", "revealed"].map(|word| told.matches(word).count());
        assert_eq!(counts, [1, 1], "at frame {skip_at}: {told}");
    }
}

#[test]
fn one_second_is_the_same_in_1_30_and_240_updates() {
    let [once, slow, fast] = [1u8, 30, 240].map(|frames| {
        let mut rig = Rig::on("A[a/][speed=3]bcd[/speed][pause=0.25/]e[b/]fghijklmnop");
        let events =
            (0..frames).flat_map(|_| rig.director.update(1.0 / f32::from(frames), &mut rig.game));
        (events.map(|event| word(&event.kind)).collect::<Vec<_>>(), rig.typed().to_owned())
    });
    assert_eq!(once.1, "Abcdefghi");
    assert_eq!((&once, &once), (&slow, &fast));
}

#[test]
fn punctuation_pauses_only_where_a_sentence_or_clause_ends() {
    let mut pace = Pace::new(10.0);
    (pace.sentence_pause, pace.clause_pause) = (ms(500), ms(200));
    let pauses = |text| {
        let times = tick_times(text, pace);
        let gaps = times.windows(2).map(|pair| pair[1] - pair[0] - 100);
        (1..).zip(gaps).filter(|(_, gap)| *gap > 0).collect::<Vec<_>>()
    };
    assert_eq!(pauses("Pay 2.50?! Fine."), [(10, 500)]);
    assert_eq!(pauses("本当？うん。"), [(3, 500)]);
    assert_eq!(pauses("\"No,\" 1,000"), [(5, 200)]);
    assert_eq!(pauses("No.[pause=0.1/] Yes"), [(3, 100)]);
}

#[test]
fn a_skip_stops_at_a_wait_and_the_next_press_goes_on_in_the_same_line() {
    let mut rig = Rig::on("The thief is[wait/] the cat.");
    rig.run(200);
    assert_eq!(rig.press(Input::Advance), "hurried, waiting");
    rig.run(5000);
    assert_eq!((rig.typed(), rig.phase()), ("The thief is", Some(Phase::Waiting)));
    assert_eq!(rig.press(Input::Advance), "");
    rig.run(400);
    assert_eq!(rig.typed(), "The thief is the");
}

#[test]
fn a_wait_is_announced_once_however_often_the_line_is_laid_out() {
    let mut rig = Rig::on("So[wait/] then.");
    assert_eq!(rig.run(200), "waiting");
    rig.director.repaginate();
    assert_eq!((rig.run(0).as_str(), rig.phase()), ("", Some(Phase::Waiting)));
}

#[test]
fn auto_advance_passes_a_wait_after_time_to_read() {
    let mut rig = Rig::on("So[wait/] then. auto=0");
    rig.run(1199);
    assert_eq!(rig.phase(), Some(Phase::Waiting));
    rig.run(201);
    assert_eq!(rig.typed(), "So t");
}

#[test]
fn ticks_count_spaces_and_a_skip_gives_none() {
    let mut rig = Rig::on("a b[x/]cd");
    let told: Vec<_> = rig.events(ms(200)).iter().map(|event| word(&event.kind)).collect();
    assert_eq!(told, ["tick(0)", "tick(1)"]);
    rig.director.input(Stage::MAIN, Input::Complete);
    let events = rig.events(Duration::ZERO);
    assert!(!events.iter().any(|event| matches!(event.kind, EventKind::Tick(_))));
    assert_eq!(trace(&events), "hurried, [x]*, revealed, finished");
}

#[test]
fn line_span_and_tag_speeds_multiply() {
    let mut rig = Rig::on("ab[speed=2]cd[/speed]<sp:50>efgh speed=2");
    rig.run(100 + 50 + 20);
    assert_eq!(rig.typed(), "abcdef");
}

#[test]
fn fast_forward_speeds_up_text_but_not_pauses() {
    let mut rig = Rig::on("abcd[x/][pause=1/]efgh");
    rig.controls().fast_forward = true;
    assert_eq!(rig.run(1124), "controls, [x]");
    assert_eq!(rig.typed(), "abcd");
    rig.controls().fast_forward = false;
    rig.run(101);
    assert_eq!(rig.typed(), "abcde");
}

#[test]
fn each_page_takes_a_press_and_the_line_completes_once() {
    let mut rig = Rig::load(&node("one two"));
    rig.play("").unwrap();
    let mut second = |input: Option<Input>| {
        input.into_iter().for_each(|input| rig.director.input(Stage::MAIN, input));
        let events = rig.director.update_paged(ms(1000), &mut |_, _: &_| vec![4], &mut rig.game);
        (trace(&events.collect::<Vec<_>>()), rig.view().line().unwrap().1.page())
    };
    assert_eq!(second(None), ("started, one two, waiting".into(), 0..4));
    assert_eq!(second(Some(Input::Advance)), ("revealed, finished".into(), 4..7));
}

#[test]
fn a_frame_time_that_is_no_time_changes_nothing() {
    let mut rig = Rig::on("Still.");
    for seconds in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(rig.director.update(seconds, &mut rig.game).len(), 0);
    }
    assert_eq!(rig.typed(), "");
}

#[test]
fn a_steady_frame_of_revealing_allocates_nothing() {
    let line = "[wave]Søme[/wave] [b]text[/b], [pause=0.1/]and[sfx=tap/] more. ".repeat(8);
    let mut rig = Rig::on(&format!("{line} auto=1\non show: do wave"));
    rig.director.add_plugin(Backlog::new(8));
    let mut frames = |count| -> usize {
        (0..count).map(|_| rig.director.update(1.0 / 60.0, &mut rig.game).count()).sum()
    };
    frames(3);
    let mut events = 0;
    let counted = allocation_counter::measure(|| events = frames(600));
    assert!(events > 90, "only {events} events");
    assert_eq!((counted.count_total, rig.phase()), (0, Some(Phase::Typing)));
}

#[test]
fn the_players_speed_applies_to_a_written_rate_and_to_punctuation_but_not_to_pauses() {
    let mut pace = Pace::new(10.0);
    pace.sentence_pause = ms(400);
    pace.speed = 4.0;
    assert_eq!(tick_times("<sp:5>a. b[pause=0.5/]c", pace), [50, 100, 250, 300, 850]);
    pace.speed = f32::INFINITY;
    let mut reveal = Reveal::new(&parse_markup("<sp:5>a. b").0, pace);
    reveal.update(ms(0), |_| {});
    assert!(reveal.is_complete());
}

#[test]
fn a_conversation_keeps_a_pace_of_its_own_at_the_players_speed() {
    let mut rig = Rig::load(":: top\nabcdefghijklmnopqrstuvwxyz");
    rig.director.settings_mut().pace.speed = 2.0;
    let slow = cueline::Play::on(Stage(1)).pace(Pace::new(2.0));
    rig.director.play_with("", slow, &mut rig.game).unwrap();
    rig.start();
    rig.run(500);
    rig.director.repaginate();
    rig.run(500);
    let revealed = rig.director.views().map(|view| view.line().unwrap().1.revealed());
    assert_eq!(Vec::from_iter(revealed), [20, 4]);
}
