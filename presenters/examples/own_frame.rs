//! Replaces one part of the panel, its frame, with a stack of cards. The rest stays the theme's.

use cueline::Color;
use cueline_presenters::{Dialogue, Part};
use macroquad::prelude::{Conf, DARKGREEN, clear_background, get_frame_time, next_frame, vec2};

fn window() -> Conf {
    Conf { window_title: "A frame of the game's own".into(), high_dpi: true, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result<(), cueline::Errors> {
    let mut dialogue = Dialogue::load("presenters/gallery").await?;
    dialogue.presenter_mut().replace(Part::Frame, |piece, canvas| {
        let edge = piece.line.speaker().and_then(|it| it.color()).unwrap_or(Color::rgb(0x9aa7b8));
        let sway = (piece.view.time().as_secs_f32() * 2.0).sin();
        for depth in [2.0, 1.0, 0.0] {
            let card = piece.area.offset(vec2(5.0 + sway, 5.0) * depth);
            canvas.fill(card, 2.0, Color::rgb(0x23202b));
            canvas.stroke(card, 2.0, 2.0, edge);
        }
    });
    dialogue.play("box", &mut ())?;
    loop {
        clear_background(DARKGREEN);
        dialogue.update(get_frame_time(), &mut ());
        dialogue.draw();
        next_frame().await;
    }
}
