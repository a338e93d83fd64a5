//! A player's settings over any theme, other keys, and a backlog.

use cueline::Backlog;
use cueline_presenters::{Dialogue, Preferences};
use macroquad::prelude::*;

const HELP: &str = "Z: advance  H: backlog  1: large  2: instant  3: still  4: contrast";

fn window() -> Conf {
    Conf { window_title: "Settings".into(), high_dpi: true, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result<(), cueline::Errors> {
    let mut dialogue = Dialogue::load("presenters/gallery").await?;
    dialogue.set_theme_file(Some("themes/novel.toml"))?;
    dialogue.add_plugin(Backlog::new(100));
    if let Some(keys) = dialogue.keys_mut() {
        keys.advance = vec![KeyCode::Z];
    }
    dialogue.play("box", &mut ())?;
    let mut wishes = Preferences::default();
    loop {
        match get_last_key_pressed() {
            Some(KeyCode::Key1) => wishes.text_scale = 2.5 - wishes.text_scale,
            Some(KeyCode::Key2) if wishes.text_speed.is_finite() => {
                wishes.text_speed = f32::INFINITY;
            }
            Some(KeyCode::Key2) => wishes.text_speed = 1.0,
            Some(KeyCode::Key3) => wishes.reduced_motion ^= true,
            Some(KeyCode::Key4) => wishes.high_contrast ^= true,
            _ => {}
        }
        dialogue.presenter_mut().set_preferences(wishes);
        clear_background(DARKGRAY);
        draw_text(HELP, 16.0, 28.0, 22.0, WHITE);
        dialogue.update(get_frame_time(), &mut ());
        dialogue.draw();
        next_frame().await;
    }
}
