//! Going back by buttons, the wheel and a swipe.

use cueline::{Changes, Phase, Stage};
use cueline_view::math::{Vec2, vec2};
use cueline_view::{InputDevice, Presses};

use crate::game::Game;

const SCRIPT: &str = "One\nTwo\n? Yes\n? No\nThree\nFour";
const TEXT: u32 = 0xf0f0f0;

/// On the last line, by way of the first option.
fn played(limit: usize, theme: &str) -> Game {
    played_through(SCRIPT, limit, theme)
}

fn played_through(script: &str, limit: usize, theme: &str) -> Game {
    let mut game = Game::new(script, theme);
    game.dialogue.settings_mut().back_limit = Some(limit);
    game.start();
    for _ in 0..4 {
        press(&mut game, |it| it.advance = true);
    }
    game
}

/// What is on screen afterwards: the line, and `?` for a menu.
fn press(game: &mut Game, press: impl FnOnce(&mut Presses)) -> String {
    game.press(press);
    game.wait(2.0);
    let view = game.dialogue.view(Stage::MAIN).unwrap();
    format!("{}{}", view.line().unwrap().0, if view.menu().is_some() { "?" } else { "" })
}

fn swipe(game: &mut Game, by: Vec2) -> String {
    for step in 0..=4_u8 {
        game.press(|it| {
            it.pointer = Some(vec2(700.0, 200.0) + by * f32::from(step) / 4.0);
            it.device = Some(InputDevice::Touch);
            it.click = step == 0;
            it.pointer_down = true;
        });
    }
    press(game, |_| {})
}

#[test]
fn the_buttons_go_back_a_line_or_to_the_choice_and_forward() {
    let mut game = played(9, "");
    assert_eq!(press(&mut game, |it| it.back = true), "Three");
    assert_eq!(press(&mut game, |it| it.forward = true), "Four");
    assert_eq!(press(&mut game, |it| (it.back, it.fast_forward) = (true, true)), "Two?");
    game.press(|it| (it.back, it.advance) = (true, true));
    assert!(game.dialogue.presenter().is_input_used());
    assert_eq!(press(&mut game, |_| {}), "Two");
}

#[test]
fn the_wheel_goes_back_through_a_menu_and_forward_as_far_as_was_read() {
    let mut game = played(9, "");
    let turns = [-1, -1, -1, -1, -1, 1, 1, 1, 1, 1].map(|it| press(&mut game, |p| p.wheel = it));
    assert_eq!(turns.join(" "), "Three Two? Two One One Two Two? Three Four Four");
}

#[test]
fn a_swipe_goes_back_and_forward_and_a_tap_still_advances() {
    for theme in ["", "screen.layout = 'log'"] {
        let mut game = played(9, theme);
        let moves = [vec2(120.0, 9.0), vec2(120.0, 0.0), vec2(-120.0, 0.0), vec2(20.0, 120.0)];
        assert_eq!(moves.map(|by| swipe(&mut game, by)), ["Three", "Two?", "Three", "Three"]);
        assert_eq!(swipe(&mut game, vec2(2.0, 1.0)), "Four", "{theme}");
    }
}

#[test]
fn a_swipe_is_mirrored_from_right_to_left() {
    let mut game = played(9, "");
    game.dialogue.apply(Changes::new().write("locales/he.po", "")).unwrap();
    game.dialogue.set_locale(Some("he"));
    assert_eq!(swipe(&mut game, vec2(-120.0, 0.0)), "Three");
}

#[test]
fn while_it_is_off_the_presses_are_the_games() {
    let mut game = played(0, "");
    game.press(|it| it.back = true);
    assert!(!game.dialogue.presenter().is_input_used());
    assert_eq!(press(&mut game, |it| it.wheel = -1), "Four");
}

#[test]
fn a_question_can_be_left_backwards() {
    let mut game = Game::new("One\nset name = ask \"Who\"\nHi {name}", "");
    game.dialogue.settings_mut().back_limit = Some(9);
    game.start();
    press(&mut game, |it| it.advance = true);
    assert_eq!(press(&mut game, |it| it.typed = "Al\n".into()), "Hi Al");
    press(&mut game, |it| it.back = true);
    assert_eq!(game.phase(), Some(Phase::Asking));
    assert_eq!(press(&mut game, |it| it.forward = true), "Hi Al");
    press(&mut game, |it| it.back = true);
    assert_eq!(press(&mut game, |it| it.back = true), "One");
    assert_eq!(game.phase(), Some(Phase::Revealed));
}

#[test]
fn a_log_and_a_chat_are_drawn_as_they_were() {
    for theme in ["screen.layout = 'log'", "screen.layout = 'chat'"] {
        let corners =
            |game: &mut Game| Vec::from_iter(game.glyphs(TEXT).iter().map(|it| it.corners));
        let mut game = played_through("ida: One\nida: Two\n? Yes\nida: Three\nida: Four", 9, theme);
        let last = corners(&mut game);
        (0..3).for_each(|_| _ = press(&mut game, |it| it.back = true));
        assert_eq!(corners(&mut game).len(), "OneTwo".len(), "{theme}");
        (0..3).for_each(|_| _ = press(&mut game, |it| it.forward = true));
        assert_eq!(corners(&mut game), last, "{theme}");
    }
}
