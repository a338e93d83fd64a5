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

#[test]
fn its_effect_is_switched_off_once_it_panics() {
    let mut director = playing("Up.");
    let text = cueline::parse_markup("[lift]a").0;
    let mut glyphs = [Glyph::default()];
    glyphs[0].size = 10.0;
    let before = glyphs;
    for time in [-1.0, 1.0] {
        assert!(director.animate(&text.runs()[0].style.effects()[0], time, &mut glyphs));
    }
    assert_eq!(glyphs, before);
}

#[test]
fn the_games_own_type_reaches_its_state() {
    #[derive(Default)]
    struct Linked(u64);

    impl cueline::Plugin for Linked {
        fn declare(&self) -> cueline::Declaration {
            cueline::Declaration::new("winch")
        }

        fn save(&self) -> Result<cueline::serde_json::Value, cueline::Failure> {
            Ok(self.0.into())
        }

        fn restore(&mut self, state: cueline::serde_json::Value) -> Result<(), cueline::Failure> {
            self.0 = cueline::serde_json::from_value(state)?;
            Ok(())
        }
    }

    let mut director = playing("One. auto=1\n{lines()} so far.");
    assert_eq!(after(0.5, &mut director), ["One."]);
    assert_eq!(director.with_plugin(|it: &mut Linked| std::mem::replace(&mut it.0, 40)), Ok(1));
    assert_eq!(after(1.0, &mut director).last().unwrap(), "40 so far.");
}
