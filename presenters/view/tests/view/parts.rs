//! Parts of the game's own that are measured, and what they get from the theme.

use cueline::{Color, Phase};
use cueline_view::math::{Rect, Vec2, vec2};
use cueline_view::{Measure, Part, Presses, TextStyle};

use crate::game::Game;
use crate::stage::{FRAME, is_inside};

const TEXT: u32 = 0xf0f0f0;
const FRAME_COLOR: u32 = 0x1a1a2e;
const OWN: u32 = 0x123456;

/// A game in which one part is a plain rectangle of this size. It has a box, or Ida's bubble.
fn with_part(part: Part, size: Vec2, script: &str, has_bubble: bool) -> Game {
    let mut game =
        Game::new(script, "bubble = { show_name = true, tail_width = 0 }\nname.background = 0");
    let presenter = game.dialogue.presenter_mut();
    presenter.replace(part, |piece, canvas| canvas.fill(piece.area, 0.0, Color::rgb(OWN)));
    presenter.measure(part, move |_, _| Measure::size(size));
    if has_bubble {
        game.place("ida", vec2(480.0, 500.0));
    }
    game.start();
    game
}

#[test]
fn the_panel_is_laid_out_round_a_measured_part() {
    let long = format!("ida: {}", "many words ".repeat(5));
    let cases = [
        (Part::Menu, vec2(600.0, 250.0), "?? ida: Which one?\n? A\n? B"),
        (Part::Portrait, vec2(120.0, 260.0), &long),
        (Part::Name, vec2(250.0, 90.0), &long),
        (Part::Caret, vec2(40.0, 10.0), &long),
    ];
    for ((part, size, script), has_bubble) in
        cases.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let mut game = with_part(part, size, script, has_bubble);
        let [own, frame] = [OWN, FRAME_COLOR].map(|color| game.area(color).unwrap());
        let case = format!("{part:?} {has_bubble} {own:?} {frame:?}");
        assert!(own.w >= size.x && (own.h - size.y).abs() < 2.5, "{case}");
        assert!(matches!(part, Part::Name | Part::Caret) || is_inside(own, frame), "{case}");
        let glyphs = game.glyphs(TEXT);
        assert!(glyphs.len() >= 9, "{case}");
        assert!(
            glyphs.iter().all(|it| is_inside(it.bounds(), frame) && !it.bounds().overlaps(&own)),
            "{case}"
        );
    }
}

#[test]
fn a_measured_frame_or_text_sets_the_panels_size() {
    for has_bubble in [false, true] {
        let mut game = with_part(Part::Frame, vec2(500.0, 200.0), "ida: Hi.", has_bubble);
        assert!(game.area(OWN).unwrap().size().abs_diff_eq(vec2(501.0, 201.0), 1.0));
        let mut game = with_part(Part::Text, vec2(500.0, 300.0), "ida: Hi.", has_bubble);
        let [own, frame] = [OWN, FRAME_COLOR].map(|color| game.area(color).unwrap());
        assert!(own.w >= 500.0 && own.h >= 300.0 && is_inside(own, frame), "{own:?} {frame:?}");
    }
}

#[test]
fn insets_add_up_and_text_is_paged_in_what_is_left() {
    let mut game = Game::new(&"word ".repeat(40), "text.rate = 10000");
    let presenter = game.dialogue.presenter_mut();
    presenter
        .measure(Part::Frame, |_, _| Measure::default().with_inset([100.0, 30.0, 200.0, 40.0]));
    presenter
        .measure(Part::Caret, |_, _| Measure::default().with_inset([50.0, 0.0, f32::NAN, -9.0]));
    game.start();
    let [text, frame] = [TEXT, FRAME_COLOR].map(|color| game.area(color).unwrap());
    assert!(is_inside(
        text,
        Rect::new(frame.x + 165.0, frame.y + 45.0, frame.w - 380.0, frame.h - 100.0)
    ));
    assert_eq!(game.phase(), Some(Phase::Waiting));
}

#[test]
fn any_measure_keeps_the_panel_on_screen() {
    let parts = [Part::Frame, Part::Text, Part::Menu, Part::Portrait, Part::Name, Part::Caret];
    for (part, length) in
        parts.into_iter().flat_map(|it| [0.0, -5.0, 1e9, f32::NAN].map(|by| (it, by)))
    {
        for has_bubble in [false, true] {
            let mut game = with_part(part, Vec2::splat(length), "?? ida: Well?\n? A", has_bubble);
            let frame = game.area(if part == Part::Frame { OWN } else { FRAME_COLOR }).unwrap();
            assert!(
                is_inside(frame, Rect::new(0.0, 0.0, 960.0, 540.0)),
                "{part:?} {length} {frame:?}"
            );
        }
    }
}

#[test]
fn a_part_has_the_themes_text_and_effects_and_allocates_nothing() {
    let theme = "menu.color = 0x123456\ntext.shadow_color = 0x010101\nformulas.slip.x = \"t\"";
    let mut game = Game::new("? [slip]A[/slip]\n? Much longer", theme);
    let presenter = game.dialogue.presenter_mut();
    presenter.measure(Part::Menu, |it, canvas| {
        let style = it.theme.option_style(canvas);
        let sizes = it
            .menu
            .unwrap()
            .options
            .iter()
            .map(|option| it.theme.measure(canvas, &option.text, &style));
        Measure::size(sizes.fold(Vec2::ZERO, Vec2::max))
    });
    presenter.replace(Part::Menu, |piece, canvas| {
        let card =
            |row: usize| Rect { x: piece.area.x + 300.0 * row as f32, w: 290.0, ..piece.area };
        for (row, option) in piece.view.menu().unwrap().0.options.iter().enumerate() {
            let style = TextStyle { width: Some(290.0), ..piece.theme.option_style(canvas) };
            piece.theme.paint(canvas, &option.text, &style, card(row).point());
        }
        piece.options.set([0, 1].map(|row| (row, card(row))));
    });
    game.start();
    let before = game.glyphs(OWN);
    game.wait(1.0);
    assert_eq!((before.len(), game.glyphs(0x010101).len()), (11, 11));
    assert!((game.glyphs(OWN)[0].bounds().x - before[0].bounds().x - 16.0).abs() < 0.01);
    let counted = allocation_counter::measure(|| {
        game.dialogue.update(FRAME, &Presses::default(), game.window, &mut ());
        game.dialogue.paint();
    });
    assert_eq!(counted.count_total, 0);
    game.click(before[5].bounds().center());
    assert_eq!(game.chosen(), [1]);
}

#[test]
fn replaced_text_can_be_typed_as_a_line_is() {
    let mut game = Game::new("abcdefghij", "text.rate = 2");
    game.dialogue.presenter_mut().replace(Part::Text, |piece, canvas| {
        let (style, (line, reveal)) = (piece.theme.text_style(canvas), piece.view.line().unwrap());
        piece.theme.paint_typed(canvas, line.text(), reveal, &style, Vec2::ZERO);
    });
    game.start();
    assert!(game.glyphs(TEXT).len() == 4 && game.area(TEXT).unwrap().bottom() < 30.0);
}
