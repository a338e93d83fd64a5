//! The plugin trait across the boundary of a real shared library, which is `tests/plugin`.

use cueline::{Cue, Director, Fields, Glyph, Stage, Tag};

use crate::support::{after, load, playing, winch};

#[test]
fn it_sees_events_answers_calls_and_adds_tags() {
    let mut director = playing("One<clank>. auto=0\nTwo. auto=0\n{lines()} so far.");
    assert_eq!(after(0.5, &mut director), ["One.", "clank", "Two.", "2 so far."]);
}

#[test]
fn its_command_reaches_the_game_and_blocks_until_it_finishes_the_ticket() {
    let mut director = playing("do haul #blocking\n{load} kilos.");
    assert!(after(1.5, &mut director).is_empty());
    assert_eq!(after(0.5, &mut director), ["120 kilos."]);
}

#[test]
fn it_holds_auto_advance() {
    let mut director = playing("do haul\nUp. auto=0\nDone.");
    assert_eq!(after(1.5, &mut director), ["Up.", "finished"]);
    assert_eq!(after(0.5, &mut director), ["Done."]);
}

#[test]
fn its_cue_lasts_as_long_as_it_says() {
    let mut director = playing("Up.");
    director.schedule(Stage::MAIN, Cue::new("creak").arg(3));
    assert_eq!(after(2.5, &mut director), ["Up."]);
    assert_eq!(after(0.5, &mut director), ["finished"]);
}

#[test]
fn its_effect_moves_the_games_glyphs() {
    let mut glyphs = [10.0, 20.0].map(|size| {
        let mut glyph = Glyph::default();
        glyph.size = size;
        glyph
    });
    assert!(playing("Up.").animate(&Tag::new("lift", Fields::default()), 0.5, &mut glyphs));
    assert_eq!(glyphs.map(|glyph| glyph.corners[0]), [[0.0, -5.0], [0.0, -10.0]]);
}

#[test]
fn its_state_survives_a_save_and_a_second_load() {
    let lines = |director: &mut Director| {
        director.variables(&mut ()).evaluate(&"lines()".parse().unwrap()).unwrap()
    };
    let (mut first, mut second) = (playing("One. auto=0\nTwo."), playing("Other."));
    after(0.5, &mut first);
    assert_eq!(second.restore(&first.save().without_conversations()), []);
    assert_eq!(lines(&mut second), 2.into());
    load(&winch(), &mut second);
    assert_eq!(lines(&mut second), 2.into());
}

#[test]
fn its_panic_is_reported_and_play_goes_on() {
    let told = after(0.0, &mut playing("set load = snap()\nStill here."));
    assert!(told[0].contains("it panicked: the rope snapped"), "{told:?}");
    assert_eq!(told[1..], ["Still here."]);
}

#[test]
fn nothing_waits_for_it_once_its_update_panics() {
    let told = after(0.1, &mut playing("do jam #blocking\nStill here."));
    assert!(told[0].contains("it panicked: the drum is jammed"), "{told:?}");
    assert_eq!(told[1..], ["Still here."]);
}
