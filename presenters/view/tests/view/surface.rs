//! Dialogue in a rectangle of the window, or on a render target.

use cueline::{Backlog, Changes, Color, Stage};
use cueline_view::math::{Rect, Vec2, vec2};
use cueline_view::{Bark, Frame, Label, Surface, Viewport};

use crate::game::Game;
use crate::stage::is_inside;

const MENU: &str = "?? ida: Which?\n? One\n? Two\n? Three";
const SHOWN: Rect = Rect::new(20.0, 80.0, 960.0, 540.0);

fn on(surface: Surface, script: &str, theme: &str) -> Game {
    let mut game = Game::new(script, theme);
    game.window = Viewport::new(vec2(1000.0, 700.0), 1.5);
    game.dialogue.presenter_mut().set_surface(Some(surface));
    game
}

fn bounds(frame: Frame<'_>) -> Rect {
    Rect::around(frame.batches().flat_map(|it| it.vertices()).map(|it| it.position.into()))
}

#[test]
fn layout_bubbles_the_pointer_and_the_wheel_follow_the_surface() {
    let surfaces = [
        (Surface::target(vec2(320.0, 180.0), SHOWN), SHOWN, [320, 180]),
        (Surface::target(vec2(400.0, 400.0), SHOWN), SHOWN, [400, 400]),
        (
            Surface::rect(Rect::new(300.0, 100.0, 600.0, 400.0)),
            Rect::new(300.0, 100.0, 600.0, 400.0),
            [900, 600],
        ),
    ];
    for (surface, shown, pixels) in surfaces {
        let mut game = on(surface, MENU, "");
        game.place("ida", shown.point() + shown.size() * vec2(0.3, 0.9));
        game.start();
        assert_eq!(game.dialogue.paint().screenshot(Color::rgb(0)).size, pixels);
        let size = game.dialogue.paint().viewport().size;
        let corners = game.quads().into_iter().flat_map(|quad| quad.corners);
        assert!(corners.into_iter().any(|corner| corner.distance(size * vec2(0.3, 0.9)) < 2.0));

        let selected = |game: &Game| game.dialogue.view(Stage::MAIN).unwrap().menu().unwrap().1;
        game.press(|presses| (presses.pointer, presses.wheel) = (Some(Vec2::ONE), 1));
        assert_eq!((selected(&game), game.dialogue.presenter().pointer()), (0, None));
        game.press(|presses| (presses.pointer, presses.wheel) = (Some(shown.point() + 1.0), 1));
        assert_eq!(selected(&game), 1);
        let last = game.glyphs(0xaaaaaa).last().unwrap().bounds().center();
        game.click(shown.point() + last / size * shown.size());
        assert_eq!(game.chosen(), [2]);
    }
}

#[test]
fn a_click_on_the_letterbox_is_the_games() {
    let mut game = on(Surface::rect(SHOWN), "One.", "");
    game.start();
    game.click(vec2(500.0, 40.0));
    assert!(game.phase().is_some() && !game.dialogue.is_input_used());
    game.click(vec2(500.0, 140.0));
    assert!(game.phase().is_none() && game.dialogue.is_input_used());
}

#[test]
fn nothing_is_drawn_outside_the_surface() {
    let themes = ["", "screen.pixel_art = true", "effects.strength = 16\nbox.shadow_size = 200"];
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut point = |most: f32| vec2(random.f32(), random.f32()) * most;
        let (corner, size) = (point(300.0), point(600.0) + 8.0);
        let shown = Rect::new(corner.x, corner.y, size.x, size.y);
        let target = Surface::target((point(400.0) + 16.0).round(), shown);
        let script =
            ["ida: [spin][size=300%]Round and round[/size][/spin]", MENU, "? A #menu:radial\n? B"];
        let theme = format!("{}\nbarks.bubble.out_of_sight = \"mark\"", themes[seed as usize % 3]);
        let mut game = Game::with(Changes::new(), script[seed as usize / 3 % 3], &theme);
        game.window = Viewport::new(vec2(1000.0, 1000.0), 1.25);
        game.dialogue
            .presenter_mut()
            .set_surface(Some([Surface::rect(shown), target][seed as usize % 2]));
        game.dialogue.add_plugin(Backlog::new(9));
        for name in ["ida", "b", "c", "d", "e"] {
            let (at, unit) = (corner + (point(1.4) - 0.2) * size, point(3.0).x + 0.1);
            game.dialogue.presenter_mut().actors_mut().place_at_depth(name, at, at.y, unit);
            game.dialogue
                .bark(Bark::say(name, "[shake]Mind the edge of it![/shake]"), &mut ())
                .unwrap();
            game.dialogue
                .labels_mut()
                .add(Label::new("-120").over(name).framed().drifting(point(400.0) - 200.0));
        }
        game.dialogue.play("a", &mut ()).unwrap();
        for frame in 0..8 {
            game.press(|presses| presses.backlog = frame == 6);
            game.wait(0.08);
            let frame = game.dialogue.paint().frame();
            let (area, size) = (bounds(frame), frame.viewport().size);
            assert!(
                is_inside(area, Rect::new(0.0, 0.0, size.x + 0.01, size.y + 0.01)),
                "seed {seed}: {area:?}"
            );
        }
    }
}

#[test]
fn a_glyph_at_the_edge_is_cropped_and_not_squeezed() {
    let shot = |surface| {
        let mut game = Game::new("Hm.", "text.size = 90");
        game.dialogue.presenter_mut().set_surface(surface);
        game.place("ida", vec2(5.0, 70.0));
        game.dialogue.labels_mut().add(Label::new("W@").over("ida"));
        game.wait(0.1);
        game.dialogue.paint().screenshot(Color::rgb(0)).pixels
    };
    let (whole, cut) = (shot(None), shot(Some(Surface::rect(Rect::new(0.0, 0.0, 960.0, 540.0)))));
    assert!(whole[..960].iter().any(|pixel| pixel[0] > 200));
    assert!(whole.iter().zip(&cut).all(|(one, other)| one[0].abs_diff(other[0]) <= 2));
}

const BROKEN: &str =
    ":: a\nida: Hello. -> nowhere_at_all_in_this_script\n-> nowhere_at_all_in_this_script\n";

#[test]
fn the_overlay_keeps_the_windows_resolution() {
    let (mut plain, mut inset) =
        (Game::new("Hm.", ""), on(Surface::target(vec2(320.0, 180.0), SHOWN), "Hm.", ""));
    plain.window = inset.window;
    for game in [&mut plain, &mut inset] {
        assert!(game.dialogue.apply(Changes::new().write("a.dlg", BROKEN)).is_err());
        game.wait(0.1);
    }
    let (expected, frame) = (plain.dialogue.paint().frame(), inset.dialogue.paint().frame());
    assert!(frame.is_empty() && frame.tools().viewport() == inset.window);
    let zoom = inset.window.size.x / expected.viewport().size.x;
    assert!(bounds(frame.tools()).size().abs_diff_eq(bounds(expected).size() * zoom, 0.1));
}

#[test]
fn in_a_tiny_window_the_overlay_shows_all_of_a_problem() {
    for repeats in [1, 30] {
        let mut game = Game::new("Hm.", "");
        game.window = Viewport::new(vec2(320.0, 180.0), 1.0);
        let message = "a long message of many words ".repeat(repeats);
        let problem = cueline::Diagnostic::new(
            cueline::Severity::Error,
            cueline::Code::Syntax,
            "a.dlg",
            message,
        );
        game.dialogue.report([problem.with_help("mend it")]);
        let mut has_shown_help = false;
        for _ in 0..if repeats == 1 { 1 } else { 3 } {
            game.wait(0.0);
            let size = game.dialogue.paint().viewport().size;
            assert!(is_inside(
                bounds(game.dialogue.paint().frame()),
                Rect::new(0.0, 0.0, size.x, size.y)
            ));
            let is_green =
                |it: &cueline_view::Quad| it.colors[0][1] > it.colors[0][0].saturating_add(40);
            has_shown_help |= game.quads().iter().filter(|it| is_green(it)).count() == 6;
            game.wait(5.0);
        }
        assert!(has_shown_help, "{repeats}");
    }
}
