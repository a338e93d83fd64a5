//! The window: macroquad's events into egui, and egui's meshes out through macroquad, so that the
//! presenter draws between them exactly as it does in a game.

mod input;
mod paint;

use std::time::{Duration, Instant};

use egui::{Context, CursorIcon, FullOutput, OutputCommand, ViewportCommand};
use input::Input;
use macroquad::miniquad::{self, window};
use paint::Painter;

use crate::Editor;

/// Opens a window of this size, and runs the editor in it until that is closed.
pub fn run(editor: Editor, (width, height): (u16, u16)) {
    let miniquad_conf = miniquad::conf::Conf {
        window_title: "Cueline editor".into(),
        window_width: width.into(),
        window_height: height.into(),
        high_dpi: true,
        ..Default::default()
    };
    let conf = macroquad::conf::Conf { miniquad_conf, ..Default::default() };
    macroquad::Window::from_config(conf, frames(editor));
}

async fn frames(mut editor: Editor) {
    macroquad::input::prevent_quit();
    let (context, mut input, mut painter) = (Context::default(), Input::new(), Painter::new());
    let (mut cursor, mut began) = (CursorIcon::Default, Instant::now());
    while !editor.is_closed() {
        if macroquad::input::is_quit_requested() {
            editor.request_close();
        }
        let output =
            context.run(input.take(context.zoom_factor()), |context| editor.frame(context));
        serve(&output, &mut input, &mut cursor);
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        painter.paint(
            &primitives,
            &output.textures_delta,
            output.pixels_per_point,
            editor.preview(),
        );
        macroquad::window::next_frame().await;
        let quiet = if editor.is_lively() { Duration::ZERO } else { input.quiet_for() };
        std::thread::sleep(frame_time(quiet).saturating_sub(began.elapsed()));
        began = Instant::now();
    }
}

/// A window that is open all day slows down while nobody touches it.
fn frame_time(quiet: Duration) -> Duration {
    Duration::from_millis(match quiet.as_secs() {
        0..2 => 8,
        2..30 => 33,
        _ => 125,
    })
}

/// Does what egui asks of the system.
fn serve(output: &FullOutput, input: &mut Input, cursor: &mut CursorIcon) {
    for command in &output.platform_output.commands {
        if let OutputCommand::CopyText(text) = command {
            window::clipboard_set(text);
        }
    }
    if output
        .viewport_output
        .values()
        .any(|it| it.commands.contains(&ViewportCommand::RequestPaste))
    {
        input.paste();
    }
    let wanted = output.platform_output.cursor_icon;
    if std::mem::replace(cursor, wanted) != wanted {
        window::set_mouse_cursor(match wanted {
            CursorIcon::PointingHand => miniquad::CursorIcon::Pointer,
            CursorIcon::Text => miniquad::CursorIcon::Text,
            CursorIcon::Move => miniquad::CursorIcon::Move,
            CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => {
                miniquad::CursorIcon::EWResize
            }
            CursorIcon::ResizeVertical | CursorIcon::ResizeNorth | CursorIcon::ResizeSouth => {
                miniquad::CursorIcon::NSResize
            }
            _ => miniquad::CursorIcon::Default,
        });
    }
}
