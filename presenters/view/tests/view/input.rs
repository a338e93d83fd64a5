//! Keys and the pointer.

use cueline::{EventKind, Phase, Stage};
use cueline_view::math::{Vec2, vec2};

use crate::stage::Scene;

const MENU: &str =
    "? [color=#000001]One\n? [color=#000002]Two if: false #disabled\n? [color=#000003]Three";

fn chosen(scene: &Scene) -> Vec<usize> {
    scene
        .events
        .iter()
        .filter_map(
            |event| if let EventKind::Chosen { row, .. } = event { Some(*row) } else { None },
        )
        .collect()
}

fn selected(scene: &Scene) -> usize {
    scene.view().menu().unwrap().1
}

#[test]
fn each_press_is_one_transition() {
    let mut scene = Scene::new("The first line.\nThe second line.");
    scene.press(|presses| (presses.advance, presses.click) = (true, true));
    assert!(scene.presenter.is_input_used());
    assert_eq!(scene.phase(), Phase::Revealed);
    scene.advance();
    assert_eq!(
        (scene.phase(), scene.view().line().unwrap().0.to_string().as_str()),
        (Phase::Typing, "The second line.")
    );
    scene.press(|_| {});
    assert!(!scene.presenter.is_input_used());
}

#[test]
fn the_press_that_starts_a_talk_does_not_advance_it_and_the_one_that_ends_it_is_used() {
    let mut scene = Scene::new("Just this.");
    scene.director.play("a", &mut ()).unwrap();
    scene.advance();
    assert_eq!(scene.phase(), Phase::Typing);
    scene.advance();
    scene.advance();
    assert!(!scene.director.is_active(Stage::MAIN) && scene.presenter.is_input_used());
}

#[test]
fn mashing_never_chooses() {
    let mut scene = Scene::new(&format!("Ready?\n{MENU}"));
    for _ in 0..30 {
        scene.advance();
        scene.wait(0.064);
    }
    assert!(chosen(&scene).is_empty());
    scene.wait(0.5);
    scene.advance();
    assert_eq!(chosen(&scene), [0]);
}

#[test]
fn keys_move_over_disabled_rows_and_round_the_ends() {
    let mut scene = Scene::new(MENU);
    let rows = [1, 1, -1].map(|moved| {
        scene.press(|presses| presses.moved = moved);
        selected(&scene)
    });
    assert_eq!(rows, [2, 0, 2]);
}

#[test]
fn the_pointer_hits_the_row_that_is_drawn_at_any_size() {
    for (width, height, scale) in [(960.0, 540.0, 1.0), (1000.0, 700.0, 1.5), (400.0, 300.0, 2.0)] {
        let mut scene = Scene::new(MENU);
        scene.resize(width, height, scale);
        scene.wait(1.0);
        let zoom = width / scene.presenter.paint(&mut scene.director).viewport().size.x;
        let [first, disabled, third] =
            [0x000001, 0x74748a, 0x000003].map(|color| scene.area(color).unwrap().center() * zoom);
        let mut point = |at: Vec2, click| {
            scene.press(|presses| (presses.pointer, presses.click) = (Some(at), click));
        };
        point(first, false);
        point(disabled, true);
        point(vec2(1.0, 1.0), true);
        point(third, false);
        assert_eq!((selected(&scene), chosen(&scene)), (2, vec![]));
        scene.press(|presses| (presses.pointer, presses.click) = (Some(first), true));
        assert_eq!(chosen(&scene), [0]);
    }
}

#[test]
fn a_resting_pointer_does_not_fight_the_keys() {
    let mut scene = Scene::new(MENU);
    let first = scene.area(0x000001).unwrap().center();
    for moved in [0, 1, 0] {
        scene.press(|presses| (presses.pointer, presses.moved) = (Some(first), moved));
    }
    assert_eq!(selected(&scene), 2);
}

#[test]
fn a_long_menu_scrolls_to_its_selection() {
    let mut scene = Scene::new(
        &(1..=60).map(|row| format!("? [color=#0000{row:02x}]Row\n")).collect::<String>(),
    );
    assert!(scene.area(1).is_some() && scene.area(60).is_none());
    scene.press(|presses| presses.moved = -1);
    assert!(scene.area(1).is_none() && scene.area(60).is_some());
}

#[test]
fn a_timed_menu_shows_its_time_running_out() {
    let mut scene = Scene::new("?? timeout=4\n? Wait");
    let full = scene.area(0xffd866).unwrap().w;
    scene.wait(2.0);
    assert!((scene.area(0xffd866).unwrap().w / full - 0.5).abs() < 0.02);
}

#[test]
fn fast_forward_lasts_while_its_key_is_held() {
    let mut scene = Scene::new(&"x".repeat(200));
    let mut typed_in_ten_frames = |is_held| {
        let before = scene.view().line().unwrap().1.revealed();
        (0..10).for_each(|_| scene.press(|presses| presses.fast_forward = is_held));
        scene.view().line().unwrap().1.revealed() - before
    };
    let [fast, normal] = [true, false].map(&mut typed_in_ten_frames);
    assert!((28..=30).contains(&fast) && (6..=8).contains(&normal), "{fast} and {normal}");
}

#[test]
fn only_a_conversation_with_the_focus_takes_presses() {
    let mut scene = Scene::new("A line that takes a while.");
    scene.director.controls_mut(Stage::MAIN).focused = false;
    scene.advance();
    assert!(scene.phase() == Phase::Typing && !scene.presenter.is_input_used());
}

#[test]
fn a_question_takes_typed_text() {
    let mut scene = Scene::new("set name = ask \"Who?\"\nHello, {name}.");
    scene.press(|presses| (presses.typed, presses.advance) = ("Zoe\u{308}x\u{8}".into(), true));
    assert_eq!(scene.phase(), Phase::Asking);
    scene.press(|presses| presses.typed = "\u{8}y\n".into());
    assert_eq!(scene.view().line().unwrap().0.to_string(), "Hello, Zoy.");
}

#[test]
fn with_no_hold_a_skip_comes_on_the_press() {
    let mut scene = Scene::new("One.\nTwo.\n? Go");
    scene.presenter.set_skip_hold(std::time::Duration::ZERO);
    scene.press(|presses| presses.skip = true);
    assert_eq!(scene.phase(), Phase::Choosing);
}
