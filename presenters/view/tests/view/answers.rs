//! Answering a question by keys, by touch and by gamepad; and scrolling by distance.

use cueline::{EventKind, Phase, Stage};
use cueline_view::math::{Rect, Vec2, vec2};
use cueline_view::{InputDevice, Presses, Viewport};

use crate::game::Game;

const ASK: &str = "set name = \"Ida Lune\"\nset name = ask \"Who?\"\nHello, {name}.";
/// The selected key is the only thing of this colour outside the box.
const LIT: &str = "menu.highlight_color = \"#ff00ff\"\n";

fn asking(theme: &str) -> Game {
    let mut game = Game::new(ASK, theme);
    game.start();
    game
}

fn answer(game: &Game) -> Option<&str> {
    game.events.iter().find_map(|event| match &event.kind {
        EventKind::Answered { answer, .. } => Some(answer.as_str()),
        _ => None,
    })
}

fn selected_key(game: &mut Game) -> Rect {
    let lit = game.quads().into_iter().filter(|quad| quad.colors[0][..3] == [0xff, 0, 0xff]);
    let areas = Vec::from_iter(lit.map(|quad| quad.bounds()));
    let last = *areas.last().unwrap();
    let parts = areas.into_iter().rev().scan(last, |all, area| {
        all.expanded(Vec2::ONE).overlaps(&area).then(|| {
            *all = all.combine_with(area);
            *all
        })
    });
    parts.last().unwrap()
}

#[test]
fn the_field_edits_as_any_other_does() {
    use Presses as P;
    let cases = [
        ("Bo".to_owned(), "Bo"),
        (String::new(), "Ida Lune"),
        (format!("{}", P::ERASE), ""),
        (format!("{} II", P::END), "Ida Lune II"),
        (format!("{}Ms ", P::LEFT), "Ms Ida Lune"),
        (format!("{}{}Roe", P::RIGHT, P::ERASE_WORD), "Ida Roe"),
        (format!("{}{}A{}d", P::HOME, P::DELETE, P::RIGHT), "Adda Lune"),
        (format!("Zoe\u{308}🇳🇴{0}{0}{1}{2}", P::LEFT, P::DELETE, P::ERASE), "Z🇳🇴"),
        (format!("one{}two", P::SELECT_ALL), "two"),
        ("é".repeat(200), &"é".repeat(128)),
    ];
    for (typed, expected) in cases {
        let mut game = asking("");
        game.press(|presses| presses.typed = format!("{typed}\n"));
        assert_eq!(answer(&game), Some(expected), "{typed:?}");
    }
}

#[test]
fn a_gamepad_alone_types_and_confirms() {
    let mut game = asking("");
    game.press(|presses| presses.device = Some(InputDevice::Gamepad));
    assert!(game.dialogue.presenter().is_keyboard_open());
    // From Done to `i`, `c`, `e`, Erase, `a`, and Done again.
    for (down, across) in [(1, 0), (0, -6), (0, 2), (-1, 1), (1, -6), (-1, -1)] {
        assert_eq!(answer(&game), None);
        game.press(|presses| (presses.moved, presses.sideways) = (down, across));
        game.press(|presses| presses.advance = true);
    }
    assert_eq!(answer(&game), Some("Ica"));
    assert!(!game.dialogue.presenter().is_keyboard_open());
}

#[test]
fn touch_alone_types_and_confirms_on_any_screen() {
    for size in [vec2(960.0, 540.0), vec2(390.0, 844.0), vec2(844.0, 390.0)] {
        let mut game = Game::new(ASK, LIT);
        game.window = Viewport::new(size, 2.0);
        game.start();
        game.click(size / 2.0);
        assert_eq!(game.phase(), Some(Phase::Asking));
        let zoom = size.x / game.dialogue.paint().viewport().size.x;
        let done = selected_key(&mut game).center() * zoom;
        game.press(|presses| (presses.moved, presses.sideways) = (1, 2));
        let first = selected_key(&mut game);
        assert!(first.size().min_element() * zoom > 30.0, "{first:?} in {size}");
        game.press(|presses| presses.moved = 1);
        for tap in [first.center() * zoom, first.center() * zoom, done] {
            assert!(Rect::new(0.0, 0.0, size.x, size.y).contains(tap));
            game.click(tap);
        }
        assert_eq!(answer(&game), Some("Aa"), "{size}");
    }
}

#[test]
fn the_keyboard_has_the_theme_s_letters_and_none_that_the_fonts_lack() {
    let mut game = asking("keyboard.pages = [\"漢字\", \"語ж\"]");
    for (down, advance) in [(1, false), (1, true), (-1, false), (0, false)] {
        game.press(|presses| (presses.moved, presses.advance) = (down, advance));
    }
    game.press(|presses| presses.typed = "\n".into());
    assert_eq!(answer(&game), Some("Ж"));
}

#[test]
fn real_keys_close_the_keyboard() {
    let mut game = asking("");
    game.click(Vec2::ZERO);
    assert!(game.dialogue.presenter().is_keyboard_open());
    game.press(|presses| presses.typed = "x".into());
    game.wait(0.1);
    assert!(!game.dialogue.presenter().is_keyboard_open());
}

#[test]
fn a_trackpad_moves_a_menu_by_distance_and_a_notch_by_a_row() {
    let options = String::from_iter((0..8).map(|row| format!("? Row {row}\n")));
    let mut game = Game::new(&options, "");
    game.start();
    let selected = |game: &Game| game.dialogue.view(Stage::MAIN).unwrap().menu().unwrap().1;
    (0..28).for_each(|_| game.press(|presses| presses.scroll = 0.125));
    assert_eq!(selected(&game), 3);
    for _ in 0..2 {
        game.wait(0.5);
        game.press(|presses| presses.scroll = -0.025);
    }
    assert_eq!(selected(&game), 1);
}
