//! A locale that runs from right to left has every layout as its reflection.

use cueline::{Backlog, Changes};
use cueline_view::math::{Rect, vec2};
use cueline_view::{Measure, Part, Presses};

use crate::game::Game;
use crate::stage::{STILL, is_inside, png};

/// Each part has a colour of its own: 1 the frame, 2 the nameplate, 3 the name, 4 the portrait,
/// 5 the caret, 6 the highlight, 7 the selected option, 8 the others, 9 the countdown, 10 the text.
const THEME: &str = "box.color = 1\nname = { background = 2, color = 3 }
portrait = { background = 4, picture = \"face\" }\ncaret = { color = 5, blink = 0 }
menu = { highlight_color = 6, selected_color = 7, color = 8, countdown_color = 9 }
text.color = 10\nbubble.show_name = true\nlog = { avatar_size = 30, past_opacity = 1 }
chat = { placement = \"left\", incoming_color = 11 }\n";

/// The script after `presses`, with `words` for each `WORDS`. The speaker is in the middle of the screen.
fn playing(locale: &str, words: &str, script: &str, theme: &str, presses: usize) -> Game {
    let files = Changes::new().write("portraits/face.png", png(8, 0xff0000));
    let mut game =
        Game::with(files, &script.replace("WORDS", words), &format!("{STILL}{theme}\n{THEME}"));
    let manifest = format!("scripts = [\"a.dlg\"]\ntheme = \"theme.toml\"\nlocale = \"{locale}\"");
    game.dialogue.apply(Changes::new().write("cueline.toml", manifest)).unwrap();
    game.dialogue.add_plugin(Backlog::new(99));
    game.place("bo", vec2(480.0, 400.0));
    game.start();
    for _ in 0..presses {
        game.press(|presses| presses.advance = true);
        game.wait(2.0);
    }
    game
}

fn assert_reflected(english: &mut Game, mirrored: &mut Game, colors: &[u32], what: &str) {
    for color in colors {
        let both = english.area(*color).zip(mirrored.area(*color));
        let (one, other) = both.unwrap_or_else(|| panic!("{what} has no colour {color}"));
        let reflection = Rect { x: 960.0 - one.right(), ..one };
        // Letters keep their own side bearings.
        let is_near = (reflection.point() - other.point()).abs().max_element() <= 4.0
            && (reflection.size() - other.size()).abs().max_element() <= 4.0;
        assert!(is_near, "colour {color} of {what}: {other:?} is not {reflection:?}");
    }
}

/// The words are the same digits in both, so each part must be just where its reflection is.
#[test]
fn each_part_of_each_layout_is_where_its_reflection_would_be() {
    let options = "? WORDS\n? WORDS WORDS\n".repeat(20);
    let lines = "ida: WORDS\nbo: WORDS\n".repeat(15);
    let cases: [(&str, &str, usize, &[u32]); 8] = [
        ("ida: WORDS", "", 0, &[1, 2, 3, 4, 5, 10]),
        ("ida: WORDS #side:right", "", 0, &[1, 2, 3, 4, 5, 10]),
        ("bo: WORDS", "", 0, &[1, 2, 3, 4, 5, 10]),
        (&format!("?? ida: WORDS timeout=9\n{options}"), "", 0, &[1, 4, 6, 7, 8, 9, 10]),
        (&format!("?? bo: WORDS\n{options}"), "", 0, &[1, 4, 6, 7, 8, 10]),
        ("?? ida: WORDS #menu:radial\n? WORDS\n? WORDS WORDS\n? 1", "", 0, &[6, 7, 8]),
        (&format!("{lines}{options}"), "screen.layout = \"log\"", 30, &[1, 4, 5, 6, 7, 8, 10]),
        (&format!("{lines}{options}"), "screen.layout = \"chat\"", 30, &[1, 5, 6, 7, 8, 10, 11]),
    ];
    for (script, theme, presses, colors) in cases {
        for locale in ["he", "ar"] {
            let [mut english, mut mirrored] = [("en", "1881"), (locale, "\u{200f}1881")]
                .map(|(locale, words)| playing(locale, words, script, theme, presses));
            assert_reflected(&mut english, &mut mirrored, colors, script);
        }
    }
}

#[test]
fn the_backlog_starts_at_the_right_with_its_scroll_bar_on_the_left() {
    let script = "ida: WORDS\n".repeat(20);
    let [mut english, mut hebrew] = ["en", "he"].map(|it| playing(it, "1881", &script, "", 19));
    for game in [&mut english, &mut hebrew] {
        game.dialogue.stop(cueline::Stage::MAIN);
        game.wait(0.1);
        game.dialogue.open_backlog();
    }
    assert_reflected(&mut english, &mut hebrew, &[5, 10], "the backlog");
}

#[test]
fn the_pointer_finds_mirrored_options() {
    for (script, theme) in
        [("#menu:radial", ""), ("", "screen.layout = \"chat\""), ("view=log", "")]
    {
        let script = format!("?? ida: WORDS {script}\n? WORDS\n? WORDS WORDS");
        let mut game = playing("he", "שלום", &script, theme, 0);
        let second = game.area(8).unwrap();
        game.click(second.center());
        assert_eq!(game.chosen(), [1], "{script}");
    }
}

#[test]
fn an_option_without_a_translation_still_starts_at_its_arrow() {
    let mut game = playing("en", "Yes", "? WORDS", "", 0);
    game.dialogue.set_locale(Some("ar"));
    game.wait(0.1);
    let (row, words) = (game.area(6).unwrap(), game.area(7).unwrap());
    assert!(is_inside(words, row) && words.x > row.center().x);
    game.dialogue.set_locale(None);
    game.wait(0.1);
    assert!(game.area(7).unwrap().right() < row.center().x);
}

#[test]
fn the_caret_of_an_answer_goes_the_way_of_its_letters() {
    let mut game = playing("he", "שם", "set x = ask \"WORDS\"", "", 0);
    let mut caret_after = |typed: String| {
        game.press(|presses| presses.typed = typed);
        // The caret is painted last.
        (
            game.quads().last().unwrap().bounds().x,
            game.glyphs(7).iter().map(|it| it.bounds()).reduce(Rect::combine_with).unwrap(),
        )
    };
    let (end, word) = caret_after("שלום".into());
    assert!(word.x > 700.0 && end < word.x && end > word.x - 8.0);
    let (inside, _) = caret_after(Presses::RIGHT.into());
    assert!(inside > word.x && inside < word.center().x);
    assert_eq!(caret_after(Presses::LEFT.into()).0, end);
    assert!(caret_after(Presses::HOME.into()).0 > word.right() - 4.0);
}

#[test]
fn a_theme_can_turn_it_off() {
    let [mut english, mut hebrew] =
        ["en", "he"].map(|it| playing(it, "1881", "ida: WORDS", "screen.mirror = false", 0));
    assert_eq!([2, 4, 5].map(|it| english.area(it)), [2, 4, 5].map(|it| hebrew.area(it)));
}

#[test]
fn the_strip_that_a_game_reserves_on_the_left_stays_there() {
    let mut game = playing("he", "שלום ".repeat(40).trim(), "WORDS", "", 0);
    let inset = Measure::default().with_inset([200.0, 0.0, 0.0, 0.0]);
    game.dialogue.presenter_mut().measure(Part::Frame, move |_, _| inset);
    game.wait(9.0);
    assert!(game.area(10).unwrap().x > game.area(1).unwrap().x + 200.0);
}
