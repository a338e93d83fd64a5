//! What needs a real window: cameras, textures, and the pointer. A process has only one window,
//! so this is one test.

mod draw_paths;
mod pixel_game;
mod surfaces;

use cueline::{Changes, Color as Rgb, EventKind, Project};
use cueline_presenters::Dialogue;
use macroquad::prelude::*;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, KEY_PRESS_EVENT,
    KEY_RELEASE_EVENT, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;

const GALLERY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/gallery");
const SIZE: Vec2 = vec2(640.0, 360.0);

#[test]
#[ignore = "needs an X display without a window manager, such as Xvfb"]
fn in_a_real_window() {
    let window = Conf { window_width: 640, window_height: 360, ..Conf::default() };
    macroquad::Window::from_config(window, async {
        let mut dialogue: Dialogue = Dialogue::new(Project::load(GALLERY).unwrap()).unwrap();
        dialogue.play("menu", &mut ()).unwrap();
        dialogue.update(1.0, &mut ());
        for theme in ["pixel", "novel", "default"] {
            dialogue.set_theme_file(Some(&format!("themes/{theme}.toml"))).unwrap();
            dialogue.update(0.0, &mut ());
            for camera in cameras() {
                is_upright_and_keeps_the_camera(&mut dialogue, camera.as_ref()).await;
            }
        }
        reloads_leave_no_textures_behind(&mut dialogue).await;
        a_click_chooses_the_row_that_is_drawn(&mut dialogue).await;
        a_question_takes_only_characters_from_the_game().await;
        draw_paths::all().await;
        surfaces::all().await;
        pixel_game::is_played_at_two_sizes().await;
    });
}

fn cameras() -> [Option<Camera2D>; 4] {
    let world = || Camera2D::from_display_rect(Rect::new(0.0, 0.0, 320.0, 180.0));
    [
        None,
        Some(world()),
        Some(Camera2D { viewport: Some((40, 200, 160, 90)), rotation: 20.0, ..world() }),
        Some(Camera2D { render_target: Some(render_target(320, 180)), ..world() }),
    ]
}

/// A frame in which the game sets its camera, `draw` runs, and the game draws a red mark. Returns the
/// window's pixels from the top, and where the mark is in whatever the camera draws to.
async fn frame(camera: Option<&Camera2D>, draw: impl FnOnce()) -> (Vec<[u8; 4]>, Vec<usize>) {
    clear_background(BLACK);
    camera.into_iter().for_each(|camera| set_camera(camera));
    clear_background(BLACK);
    draw();
    draw_rectangle(100.0, 100.0, 4.0, 4.0, Color::from_hex(0xff0000));
    set_default_camera();
    let (window, pixels) = (get_screen_data(), screen());
    let target = camera.and_then(|it| Some(it.render_target.as_ref()?.texture.get_texture_data()));
    let marked = target.as_ref().unwrap_or(&window).get_image_data().iter().enumerate();
    let mark = marked.filter(|(_, pixel)| pixel[..3] == [0xff, 0, 0]).map(|(at, _)| at).collect();
    next_frame().await;
    (pixels, mark)
}

async fn is_upright_and_keeps_the_camera(dialogue: &mut Dialogue, camera: Option<&Camera2D>) {
    let ((_, usual), (drawn, mark)) =
        (frame(camera, || {}).await, frame(camera, || dialogue.draw()).await);
    assert!(!mark.is_empty() && mark == usual, "{camera:?}");
    let expected = dialogue.paint().screenshot(Rgb::rgb(0)).pixels;
    let differ =
        |(a, b): &(&[u8; 4], [u8; 4])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 24);
    let different = expected.iter().zip(drawn).filter(differ).count();
    assert!(different < 200, "{different} pixels differ under {camera:?}");
}

async fn reloads_leave_no_textures_behind(dialogue: &mut Dialogue) {
    let mut counts = Vec::new();
    for color in 0..500 {
        let theme =
            format!("font.files = [\"themes/novel/NotoSerif-Bold.ttf\"]\ntext.color = {color}");
        dialogue.apply(Changes::new().write("themes/default.toml", theme)).unwrap();
        dialogue.update(0.0, &mut ());
        dialogue.draw();
        next_frame().await;
        counts.push((macroquad::telemetry::textures_count(), dialogue.paint().atlas_bytes()));
    }
    assert_eq!(counts[5], counts[499]);
}

async fn a_click_chooses_the_row_that_is_drawn(dialogue: &mut Dialogue) {
    let canvas = dialogue.paint();
    let last = canvas.quads().filter(|quad| quad.is_textured).last().unwrap().bounds();
    let at = last.center() * SIZE / canvas.viewport().size;
    assert!(Rect::new(0.0, 0.0, SIZE.x, SIZE.y).contains(at));
    click(at);
    for _ in 0..2000 {
        next_frame().await;
        for event in dialogue.update(0.0, &mut ()) {
            if let EventKind::Chosen { row, .. } = event.kind {
                return assert_eq!(row, 2);
            }
        }
        dialogue.draw();
    }
    panic!("the click chose nothing");
}

async fn a_question_takes_only_characters_from_the_game() {
    let script =
        Changes::new().write("a.dlg", "declare name = \"\"\n:: a\nHm.\nset name = ask \"Who?\"\n");
    let mut dialogue: Dialogue = Dialogue::new(Project::new(script).unwrap()).unwrap();
    dialogue.play("a", &mut ()).unwrap();
    dialogue.update(5.0, &mut ());
    press(KeyCode::Q);
    until("Q is pressed", || is_key_pressed(KeyCode::Q)).await;
    click(SIZE / 2.0);
    until("the click comes", || is_mouse_button_pressed(MouseButton::Left)).await;
    assert!(
        dialogue.update(0.0, &mut ()).any(|event| matches!(event.kind, EventKind::Question(_)))
    );
    assert!(is_mouse_button_pressed(MouseButton::Left));
    press(KeyCode::Z);
    until("Z is pressed", || is_key_pressed(KeyCode::Z)).await;
    assert_eq!(dialogue.read_presses().typed, "z");
    macroquad::miniquad::window::clipboard_set("Ida\nLune");
    let [control, v, backspace] = [0xffe3, u32::from('v'), 0xff08].map(key_of);
    let (down, up) = (KEY_PRESS_EVENT, KEY_RELEASE_EVENT);
    fake(&[(down, control), (down, v), (up, v), (up, control), (down, backspace)], Vec2::ZERO);
    let mut typed = String::new();
    until("Backspace repeats", || {
        std::thread::sleep(std::time::Duration::from_millis(5));
        typed += &dialogue.read_presses().typed;
        typed.ends_with("\u{8}\u{8}\u{8}")
    })
    .await;
    fake(&[(up, backspace)], Vec2::ZERO);
    assert_eq!(typed.trim_end_matches('\u{8}'), "Ida Lune");
}

/// Lets frames pass until something holds.
async fn until(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..2000 {
        next_frame().await;
        if holds() {
            return;
        }
    }
    panic!("gave up waiting until {what}");
}

/// The window's pixels, from the top.
fn screen() -> Vec<[u8; 4]> {
    let window = get_screen_data();
    window.get_image_data().chunks(window.width()).rev().flatten().copied().collect()
}

fn fake(events: &[(u8, u8)], at: Vec2) {
    let (display, _) = x11rb::connect(None).unwrap();
    for (kind, detail) in events {
        let faked =
            display.xtest_fake_input(*kind, *detail, 0, x11rb::NONE, at.x as i16, at.y as i16, 0);
        faked.unwrap().check().unwrap();
    }
}

fn point_at(at: Vec2) {
    fake(&[(MOTION_NOTIFY_EVENT, 0)], at);
}

fn click(at: Vec2) {
    fake(&[(MOTION_NOTIFY_EVENT, 0), (BUTTON_PRESS_EVENT, 1), (BUTTON_RELEASE_EVENT, 1)], at);
}

/// Presses the key of a letter or a digit.
fn press(key: KeyCode) {
    let code = key_of(u32::from((key as u8).to_ascii_lowercase()));
    fake(&[(KEY_PRESS_EVENT, code), (KEY_RELEASE_EVENT, code)], Vec2::ZERO);
}

/// The key that has an X symbol.
fn key_of(symbol: u32) -> u8 {
    let (display, _) = x11rb::connect(None).unwrap();
    let (first, last) = (display.setup().min_keycode, display.setup().max_keycode);
    let keyboard = display.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
    let mut keys = keyboard.keysyms.chunks(keyboard.keysyms_per_keycode.into());
    first + keys.position(|symbols| symbols[0] == symbol).unwrap() as u8
}
