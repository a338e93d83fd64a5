//! The one row that draws. macroquad owns the loop here, so it takes its own samples, one a frame.

use std::time::{Duration, Instant};

use cueline_benches::drawing::waving;
use cueline_presenters::{Canvas, TextStyle, Viewport};
use macroquad::prelude::*;

use crate::measure::size;
use crate::{row, time};

const WORK: &str = "A frame of 10,000 animated glyphs, CPU";

pub(crate) fn run() {
    if !cfg!(feature = "window") {
        return row(WORK, "needs the feature `window`", "", "");
    }
    let window = Conf { window_width: 960, window_height: 540, ..Conf::default() };
    macroquad::Window::from_config(window, frames());
}

/// The time to submit a frame, without the upload and rasterising that follow.
async fn frames() {
    let (text, mut canvas) = (waving(10_000), Canvas::new());
    let style = TextStyle { size: 9.0, width: Some(940.0), ..TextStyle::default() };
    let mut block = canvas.lay_out(&text, &style);
    let letters = cueline::graphemes(text.as_str()).filter(|letter| *letter != " ");
    let letters = Vec::from_iter(letters.zip(0u16..));
    let [mut ours, mut theirs] = [Duration::MAX; 2];
    // They take turns, so that a noisy moment falls on both.
    for _ in 0..size(200) {
        let (now, began) = (get_time() as f32, Instant::now());
        canvas.begin(Viewport::window());
        canvas.text(&mut block, Vec2::ZERO, now);
        canvas.draw_with_camera();
        ours = ours.min(began.elapsed());
        next_frame().await;

        let began = Instant::now();
        for (letter, index) in &letters {
            let (x, y) = (f32::from(index % 200) * 4.7, f32::from(index / 200) * 10.0 + 10.0);
            let wave = 0.8 * (now * 1000.0 / 260.0 + x / 7.0).sin();
            draw_text_ex(letter, x, y + wave, TextParams { font_size: 9, ..TextParams::default() });
        }
        theirs = theirs.min(began.elapsed());
        next_frame().await;
    }
    let [ours, theirs] = [ours, theirs].map(|it| it.as_secs_f64());
    row(
        WORK,
        &time(ours),
        &format!("`draw_text_ex` {}", time(theirs)),
        &format!("{:.1}×", theirs / ours),
    );
}
