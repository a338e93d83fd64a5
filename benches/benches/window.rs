//! Timings that draw. macroquad owns the loop here, so these take their own samples, one a frame.

use std::time::{Duration, Instant};

use cueline::EventKind;
use cueline_benches::{compact, waving};
use cueline_presenters::{Canvas, Dialogue, TextStyle, Viewport};
use macroquad::prelude::*;

const GLYPHS: usize = 10_000;

fn window() -> Conf {
    Conf {
        window_title: "Cueline benchmarks".into(),
        window_width: 960,
        window_height: 540,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    // `cargo test` runs a benchmark without this flag, to see only that it works.
    let samples = if std::env::args().any(|argument| argument == "--bench") { 60 } else { 2 };
    glyph_frames(samples).await;
    for lines in [200, 10_000] {
        save_to_screen(lines, samples).await;
    }
}

/// Prints the median and the worst, and returns the median.
fn report(name: &str, mut times: Vec<Duration>) -> Duration {
    times.sort();
    println!("{name}: median {:.2?}, worst {:.2?}", times[times.len() / 2], times[times.len() - 1]);
    times[times.len() / 2]
}

/// The CPU time to submit a frame of waving glyphs, without the upload and rasterising that follow.
async fn glyph_frames(samples: usize) {
    let (text, mut canvas) = (waving(GLYPHS), Canvas::new());
    let mut block =
        canvas.lay_out(&text, &TextStyle { size: 9.0, width: Some(940.0), ..TextStyle::default() });
    let letters: Vec<_> =
        cueline::graphemes(text.as_str()).filter(|letter| *letter != " ").zip(0u16..).collect();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    // They take turns, so that a noisy moment falls on both.
    for _ in 0..samples {
        let (time, began) = (get_time() as f32, Instant::now());
        canvas.begin(Viewport::window());
        canvas.text(&mut block, Vec2::ZERO, time);
        canvas.submit();
        ours.push(began.elapsed());
        next_frame().await;

        let began = Instant::now();
        for (letter, index) in &letters {
            let (x, y) = (f32::from(index % 200) * 4.7, f32::from(index / 200) * 10.0 + 10.0);
            draw_text_ex(
                letter,
                x,
                y + 0.8 * (time * 1000.0 / 260.0 + x / 7.0).sin(),
                TextParams { font_size: 9, ..TextParams::default() },
            );
        }
        theirs.push(began.elapsed());
        next_frame().await;
    }
    let (ours, theirs) = (
        report("10,000 glyphs, Cueline", ours),
        report("10,000 glyphs, draw_text_ex for each", theirs),
    );
    println!("10,000 glyphs: {:.1} times as fast", theirs.div_duration_f64(ours));
}

/// From the start of a write to disk until the frame with the new line, or the new colour, has been presented.
async fn save_to_screen(lines: usize, samples: usize) {
    let (folder, script) = (tempfile::tempdir().unwrap(), compact(lines));
    let save = |file: &str, text: &str| std::fs::write(folder.path().join(file), text).unwrap();
    [("cueline.toml", "theme = \"look.toml\""), ("look.toml", ""), ("a.dlg", &script)]
        .into_iter()
        .for_each(|(file, text)| save(file, text));
    let mut dialogue = Dialogue::load(folder.path()).await.unwrap();
    dialogue.watch().unwrap();
    dialogue.play("", &mut ()).unwrap();
    dialogue.update(0.0, &mut ());
    let (mut scripts, mut themes) = (Vec::new(), Vec::new());
    for sample in 1..=samples {
        let (edited, began) =
            (script.replacen("So ", &format!("Take {sample}: "), 1), Instant::now());
        save("a.dlg", &edited);
        while !frame(&mut dialogue).await {}
        scripts.push(began.elapsed());

        // A theme sends no event, but its pace reaches the director in the frame that first shows it.
        let (rate, began) = (100.0 + sample as f32, Instant::now());
        save("look.toml", &format!("text.rate = {rate}\ntext.color = {}", 0xffff00 + sample));
        while dialogue.settings().pace.rate != rate {
            frame(&mut dialogue).await;
        }
        themes.push(began.elapsed());
    }
    report(&format!("save to screen, a script of {lines} lines"), scripts);
    report(&format!("save to screen, the theme beside {lines} lines"), themes);
}

/// One frame of a game. Returns whether it showed new words on the line.
async fn frame(dialogue: &mut Dialogue) -> bool {
    let has_changed = dialogue
        .update(get_frame_time(), &mut ())
        .any(|event| matches!(event.kind, EventKind::LineChanged(_)));
    dialogue.draw();
    next_frame().await;
    has_changed
}
