//! The rows that draw. macroquad owns the loop here, so they take their own samples, one a frame.

use std::time::{Duration, Instant};

use cueline_benches::drawing::{Screen, waving};
use cueline_presenters::{Canvas, DrawPath, TextStyle, Viewport};
use macroquad::prelude::*;

use crate::measure::size;
use crate::{row, time};

const WORK: &str = "A frame of 10,000 animated glyphs, CPU";

pub(crate) fn run() {
    if !cfg!(feature = "window") {
        return row(WORK, "needs the feature `window`", "", "");
    }
    let window = Conf { window_width: 960, window_height: 540, ..Conf::default() };
    macroquad::Window::from_config(window, async {
        let whole = Camera2D::from_display_rect(Rect::new(0.0, 0.0, 960.0, 540.0));
        let nowhere = Camera2D { render_target: Some(render_target(0, 0)), ..whole };
        glyphs(&nowhere).await;
        bubbles(&nowhere).await;
    });
}

/// The time until the driver has the vertices and the draw calls.
///
/// They go to a render target with no pixels. The driver takes each upload and then refuses the
/// draw, so that a software driver's share of the GPU's work is not counted.
async fn timed(nowhere: &Camera2D, draw: impl FnOnce()) -> Duration {
    set_camera(nowhere);
    let began = Instant::now();
    draw();
    set_default_camera();
    let time = began.elapsed();
    next_frame().await;
    time
}

async fn glyphs(nowhere: &Camera2D) {
    let (text, mut canvas) = (waving(10_000), Canvas::new());
    let style = TextStyle { size: 9.0, width: Some(940.0), ..TextStyle::default() };
    let mut block = canvas.lay_out(&text, &style);
    let letters = cueline::graphemes(text.as_str()).filter(|letter| *letter != " ");
    let letters = Vec::from_iter(letters.zip(0u16..));
    let mut paths = [DrawPath::Instances, DrawPath::Meshes].map(|path| (path, Duration::MAX));
    let mut theirs = Duration::MAX;
    // They take turns, so that a noisy moment falls on all.
    for _ in 0..size(200) {
        let now = get_time() as f32;
        for (path, least) in &mut paths {
            assert_eq!(canvas.set_draw_path(*path), *path);
            let draw = || {
                canvas.begin(Viewport::window());
                canvas.text(&mut block, Vec2::ZERO, now);
                canvas.draw_with_camera();
            };
            *least = timed(nowhere, draw).await.min(*least);
        }
        let draw = || {
            for (letter, index) in &letters {
                let (x, y) = (f32::from(index % 200) * 4.7, f32::from(index / 200) * 10.0 + 10.0);
                let wave = 0.8 * (now * 1000.0 / 260.0 + x / 7.0).sin();
                draw_text_ex(
                    letter,
                    x,
                    y + wave,
                    TextParams { font_size: 9, ..TextParams::default() },
                );
            }
        };
        theirs = timed(nowhere, draw).await.min(theirs);
    }
    for (path, ours) in paths {
        let [ours, theirs] = [ours, theirs].map(|it| it.as_secs_f64());
        let (beside, ratio) =
            (format!("`draw_text_ex` {}", time(theirs)), format!("{:.1}×", theirs / ours));
        row(&format!("{WORK}, as {path:?}"), &time(ours), &beside, &ratio);
    }
}

async fn bubbles(nowhere: &Camera2D) {
    let mut crowd = Screen::crowded(300);
    for path in [DrawPath::Instances, DrawPath::Meshes] {
        let mut least = Duration::MAX;
        for _ in 0..size(100) {
            least = timed(nowhere, || crowd.draw(path)).await.min(least);
        }
        row(
            &format!("A frame of 300 bubbles, CPU, as {path:?}"),
            &time(least.as_secs_f64()),
            "",
            "",
        );
    }
}
