//! The same text drawn both ways: as meshes on the left, and as instances on the right.
//!
//! `cargo run -p cueline-presenters --example draw_paths`. Space starts and stops the time.

use cueline::parse_markup;
use cueline_presenters::{Canvas, DrawPath, TextStyle, Viewport};
use macroquad::prelude::*;

const TEXT: &str = "[wave]The tide turns[/wave] and [rainbow]the lamps come on[/rainbow]. [swing]Ropes[/swing] \
    [shimmer][b]creak[/b][/shimmer], [u]gulls[/u] [blink][color=gold]wait[/color][/blink]. ";

#[macroquad::main("Draw paths")]
async fn main() {
    let (text, _) = parse_markup(&TEXT.repeat(12));
    let mut sides = [DrawPath::Meshes, DrawPath::Instances].map(|path| {
        let mut canvas = Canvas::new();
        assert_eq!(canvas.set_draw_path(path), path, "this graphics driver draws no instances");
        canvas.begin(Viewport::window());
        let block =
            canvas.lay_out(&text, &TextStyle { width: Some(360.0), ..TextStyle::default() });
        (canvas, block)
    });
    let (mut seconds, mut is_running) = (1.0, false);
    loop {
        is_running ^= is_key_pressed(KeyCode::Space);
        seconds += if is_running { get_frame_time() } else { 0.0 };
        clear_background(BLACK);
        for ((canvas, block), left) in sides.iter_mut().zip([0.0, 400.0]) {
            canvas.begin(Viewport::window());
            canvas.fill(
                Rect::new(left + 10.0, 10.0, 380.0, 580.0),
                12.0,
                cueline::Color::rgb(0x203050),
            );
            canvas.text(block, vec2(left + 20.0, 20.0), seconds);
            canvas.draw();
        }
        next_frame().await;
    }
}
