//! What takes or gives macroquad's own types, and needs no window.

use std::time::Duration;

use cueline::{Changes, Color, EventKind, Project};
use cueline_presenters::{Bark, Dialogue, Keys, Part, Presses, Viewport};
use macroquad::camera::Camera2D;
use macroquad::input::KeyCode;
use macroquad::math::{Rect, Vec2, vec2};

fn playing(body: &str) -> Dialogue {
    let files = Changes::new()
        .write("cueline.toml", "scripts = [\"a.dlg\"]\ntheme = \"theme.toml\"")
        .write("theme.toml", "effects.appear_time = 0\nscreen.transition = \"none\"")
        .write("a.dlg", format!("@ ida Ida\n:: a\n{body}\n"));
    let mut dialogue = Dialogue::new(Project::new(files).unwrap()).unwrap();
    dialogue.play("a", &mut ()).unwrap();
    dialogue
}

/// Lets the menu open, and the time pass in which it ignores presses.
fn settle(dialogue: &mut Dialogue, window: Viewport) {
    for _ in 0..2 {
        dialogue.update_with(Duration::from_secs(1), &Presses::default(), window, &mut ());
        dialogue.paint();
    }
}

/// The rows that a click chooses.
fn click(dialogue: &mut Dialogue, at: Vec2, window: Viewport) -> Vec<usize> {
    let mut presses = Presses::default();
    presses.pointer = Some(at);
    presses.click = true;
    let events = dialogue.update_with(Duration::from_millis(16), &presses, window, &mut ());
    let chosen = |kind| if let EventKind::Chosen { row, .. } = kind { Some(row) } else { None };
    events.filter_map(|event| chosen(event.kind)).collect()
}

#[test]
fn through_a_letterboxed_camera_the_tail_meets_the_actor_and_a_tap_hits_its_row() {
    let mut dialogue = playing("?? ida: Which?\n? One\n? Two\n? Three");
    let window = Viewport::new(vec2(1000.0, 700.0) / 1.5, 1.5);
    let height = window.size.x * 9.0 / 16.0;
    let shown = Rect::new(0.0, (window.size.y - height) / 2.0, window.size.x, height);
    // A world of 320 by 180 with y down, scrolled to the right.
    let zoom = 2.0 / vec2(320.0, 180.0);
    let camera = Camera2D { target: vec2(260.0, 90.0), zoom, ..Camera2D::default() };
    let head = vec2(180.0, 135.0).extend(0.0);
    dialogue.presenter_mut().actors_mut().place_in_world("ida", head, &camera, shown);
    settle(&mut dialogue, window);

    let (actor, zoom) = (shown.point() + shown.size() * vec2(0.25, 0.75), 0.75);
    let quads = Vec::from_iter(dialogue.paint().quads());
    let bubble = quads.iter().filter(|quad| quad.colors[0][..3] == [0x1a, 0x1a, 0x2e]);
    assert!(bubble.flat_map(|quad| quad.corners).any(|it| it.distance(actor / zoom) < 1.5));
    let last = quads.iter().rfind(|quad| quad.is_textured).unwrap().bounds().center();
    assert_eq!(click(&mut dialogue, last * zoom, window), [2]);
}

#[test]
fn a_replaced_menu_is_painted_and_clicked_in_macroquad_s_rectangles() {
    const CARD: Rect = Rect::new(10.0, 20.0, 30.0, 40.0);
    let mut dialogue = playing("? One\n? Two");
    dialogue.presenter_mut().replace(Part::Menu, |piece, canvas| {
        let options = piece.options().map(|(_, area)| area);
        assert_eq!(options.reduce(Rect::combine_with), Some(piece.area));
        piece.set_options([(1, CARD)]);
        canvas.fill(CARD, 0.0, Color::rgb(0x123456));
    });
    settle(&mut dialogue, Viewport::default());

    let card = dialogue.paint().quads().filter(|quad| quad.colors == [[0x12, 0x34, 0x56, 0xff]; 4]);
    let opaque = card.map(|quad| quad.bounds()).reduce(Rect::combine_with);
    assert_eq!(opaque, Some(Rect::new(10.5, 20.5, 29.0, 39.0)));
    assert_eq!(click(&mut dialogue, CARD.center(), Viewport::default()), [1]);
}

#[test]
fn a_bubble_at_a_depth_scales_with_the_camera() {
    let [far, near] = [480.0, 240.0].map(|half_width| {
        let mut dialogue = playing("end");
        let zoom = vec2(1.0, 16.0 / 9.0) / half_width;
        let camera = Camera2D { zoom, rotation: 30.0, ..Camera2D::default() };
        let window = Rect::new(0.0, 0.0, 960.0, 540.0);
        let actors = dialogue.presenter_mut().actors_mut();
        actors.place_at_depth("ida", Vec2::ZERO.extend(0.0), &camera, window, 0.0, 1.0);
        dialogue.bark(Bark::say("ida", "H"), &mut ()).unwrap();
        dialogue.update_with(
            Duration::from_secs(1),
            &Presses::default(),
            Viewport::default(),
            &mut (),
        );
        dialogue.paint().quads().find(|quad| quad.is_textured).unwrap().bounds().size()
    });
    assert!(far.y > 10.0 && far.y < 18.0 && near.abs_diff_eq(2.0 * far, 3.0), "{far} {near}");
}

#[test]
fn keys_are_stored_by_name() {
    let mut keys: Keys = Keys::default();
    (keys.advance, keys.skip, keys.pointer) = (vec![KeyCode::Z, KeyCode::Kp0], Vec::new(), false);
    let json = serde_json::to_string(&keys).unwrap();
    assert!(json.contains(r#""advance":["Z","Kp0"]"#), "{json}");
    assert_eq!(serde_json::from_str::<Keys>(&json).unwrap(), keys);

    let partial: Keys = serde_json::from_str(r#"{"up": ["pageup"]}"#).unwrap();
    assert_eq!(
        (partial.up, partial.down),
        (vec![KeyCode::PageUp], Keys::<KeyCode>::default().down)
    );
    let refusal = serde_json::from_str::<Keys>(r#"{"up": ["Upp"]}"#).unwrap_err();
    assert!(refusal.to_string().contains("`Upp`"), "{refusal}");
}

#[test]
fn a_missing_project_is_an_error_with_no_window() {
    let load = std::pin::pin!(Dialogue::<()>::load("no-such-folder"));
    let loaded = load.poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    assert!(
        matches!(loaded, std::task::Poll::Ready(Err(errors)) if errors.to_string().contains("no-such-folder"))
    );
}

#[test]
fn stored_keys_open_whole() {
    let stored = include_str!("keys-1.json").trim();
    let keys: Keys = serde_json::from_str(stored).unwrap();
    assert_eq!((&keys.up[..], &keys.back[..]), (&[KeyCode::K][..], &[KeyCode::Backspace][..]));
    assert_eq!(serde_json::to_string(&keys).unwrap(), stored);
}
