//! Portraits, figures in the scene, and the parts of a panel that a game replaces.

use std::cell::Cell;
use std::rc::Rc;

use cueline::{Changes, Color, EventKind};
use cueline_view::math::{Rect, vec2};
use cueline_view::{Figure, Part};

use crate::stage::{STILL, Scene, is_inside, png};

const PLAIN: u32 = 0xff0000;
const GLAD: u32 = 0x00ff00;
const TEXT: u32 = 0xf0f0f0;

fn sitting(line: &str, theme: &str) -> Scene {
    let files = Changes::new()
        .write("portraits/oda.png", png(400, PLAIN))
        .write("portraits/oda_glad.png", png(8, GLAD));
    let body = format!("@ oda Oda avatar=oda\n{line}");
    let mut scene = Scene::unstarted(files, &body, &format!("{STILL}portrait.bob = 0\n{theme}"));
    scene.presenter.actors_mut().place("oda", vec2(480.0, 400.0));
    scene.press(|_| {});
    scene
}

/// The portrait, the frame and the words of a long line.
fn places(hints: &str, theme: &str) -> (Option<Rect>, Rect, Rect) {
    let mut scene = sitting(&format!("oda: {}{hints}", "word ".repeat(24)), theme);
    scene.wait(9.0);
    (scene.pixels(PLAIN), scene.frame(), scene.area(TEXT).unwrap())
}

#[test]
fn text_makes_room_for_a_portrait_on_either_side_of_a_box_or_a_bubble() {
    for view in ["view=box", "view=bubble"] {
        let (portrait, frame, text) = places(view, "");
        assert!(is_inside(portrait.unwrap(), frame) && portrait.unwrap().right() < text.left());
        let (portrait, frame, text) = places(&format!("{view} #side:right"), "");
        assert!(is_inside(portrait.unwrap(), frame) && text.right() < portrait.unwrap().left());
    }
}

#[test]
fn a_portrait_can_stand_beside_the_box_or_be_left_out() {
    let (portrait, frame, _) = places("view=box", "portrait.placement = \"beside\"");
    assert!(portrait.unwrap().right() < frame.left());
    let ((portrait, _, text), (.., beside)) =
        (places("view=box #presence:false", ""), places("view=box", ""));
    assert!(portrait.is_none() && text.left() < beside.left() - 90.0);
}

#[test]
fn the_face_changes_at_the_start_of_a_line_and_in_its_middle() {
    assert!(sitting("oda glad: Hi.", "").pixels(GLAD).is_some());
    assert!(sitting("oda sleepy: Hi.", "").pixels(PLAIN).is_some());
    let mut scene = sitting("oda: Well[pause=1/].[expression=glad/] Yes.", "");
    scene.wait(0.5);
    assert!(scene.pixels(PLAIN).is_some());
    let figure = Figure::of("oda", scene.view()).unwrap();
    assert_eq!((figure.expression, figure.is_speaking), (None, true));
    scene.wait(3.0);
    assert!(scene.pixels(GLAD).is_some());
    let figure = Figure::of("oda", scene.view()).unwrap();
    assert_eq!((figure.expression, figure.is_speaking), (Some("glad"), false));
    assert_eq!(Figure::of("ida", scene.view()), None);
}

#[test]
fn a_saved_picture_replaces_the_one_on_screen_and_a_broken_one_has_a_placeholder() {
    let mut scene = sitting("oda: Hi.", "");
    assert!(scene.pixels(PLAIN).is_some());
    for (bytes, color, problems) in
        [(png(400, 0x0000ff), 0x0000ff, 0), (b"torn".to_vec(), 0xff3cd2, 1)]
    {
        scene.director.apply(Changes::new().write("portraits/oda.png", bytes)).unwrap();
        scene.presenter.reload(scene.director.project());
        scene.press(|_| {});
        assert_eq!((scene.problems().len(), scene.pixels(color).is_some()), (problems, true));
    }
}

#[test]
fn each_part_can_be_replaced_alone() {
    let parts = [
        (Part::Frame, 0x1a1a2e),
        (Part::Text, TEXT),
        (Part::Menu, 0xaaaaaa),
        (Part::Portrait, 0xffffff),
    ];
    for (replaced, _) in parts {
        let theme = "menu.selected_color = 1\nname.background = 2";
        let (mut scene, calls) =
            (sitting("?? oda: Which? view=box\n? One\n? Two", theme), Rc::new(Cell::new(0)));
        let counter = calls.clone();
        scene.presenter.replace(replaced, move |piece, canvas| {
            counter.set(counter.get() + 1);
            canvas.fill(piece.area, 0.0, Color::rgb(0x123456));
        });
        assert!(scene.area(0x123456).is_some() && calls.get() == 1);
        for (part, color) in parts {
            assert_eq!(scene.area(color).is_none(), part == replaced, "{part:?} with {replaced:?}");
        }
    }
}

#[test]
fn a_menu_of_the_games_own_is_clicked_where_the_game_says() {
    let mut scene = sitting("? One\n? Two", "");
    scene
        .presenter
        .replace(Part::Menu, |piece, _| piece.options.set([(1, Rect::new(0.0, 0.0, 9.0, 9.0))]));
    scene.wait(1.0);
    scene.quads();
    scene.press(|presses| (presses.pointer, presses.click) = (Some(vec2(4.0, 4.0)), true));
    assert_eq!(scene.count(|event| matches!(event, EventKind::Chosen { row: 1, .. })), 1);
}

#[test]
fn a_disabled_option_keeps_its_sprite_and_loses_its_colours() {
    let menu = "? Go\n? [color=blue]Pay[/color] [sprite=coin/] if: false reason=\"no \\[b]\"";
    let mut scene =
        Scene::unstarted(Changes::new().write("sprites/coin.png", png(8, GLAD)), menu, STILL);
    scene.wait(1.0);
    let greyed = scene.glyphs().iter().filter(|it| it.colors[0] == Color::rgb(0x74748a).0).count();
    assert_eq!((greyed, scene.pixels(GLAD).is_some()), ("Pay(no[b])".len(), true));
}

#[test]
fn the_nameplate_and_the_caret_can_be_replaced() {
    for (part, color) in [(Part::Name, 0x000002), (Part::Caret, 0x000003)] {
        let mut scene = sitting("oda: Hi. view=box", "name.background = 2\ncaret.color = 3");
        scene.wait(2.0);
        let stock = scene.area(color).unwrap();
        scene
            .presenter
            .replace(part, |piece, canvas| canvas.fill(piece.area, 0.0, Color::rgb(0x123456)));
        assert!(scene.area(color).is_none() && scene.area(0x123456).unwrap().overlaps(&stock));
    }
}

#[test]
fn a_figure_goes_by_its_own_name_and_faces_on_a_line_and_a_prompt() {
    let script = "@ pim Pim figure=npc7 face.glad=smile\npim glad: Hi.\n?? ida cross: Well?\n? Go";
    let mut scene = Scene::new(script);
    assert_eq!(Figure::of("npc7", scene.view()).unwrap().expression, Some("smile"));
    scene.wait(2.0);
    scene.advance();
    assert_eq!(Figure::of("ida", scene.view()).unwrap().expression, Some("cross"));
    assert_eq!(Figure::of("npc7", scene.view()), None);
}
