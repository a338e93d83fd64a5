//! Bubbles that follow two actors through a moving camera, and faces that follow their lines.

use cueline_presenters::Dialogue;
use macroquad::prelude::*;

fn window() -> Conf {
    Conf { window_title: "Bubbles".into(), high_dpi: true, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result<(), cueline::Errors> {
    let mut dialogue = Dialogue::load("presenters/gallery").await?;
    dialogue.set_theme_file(Some("themes/comic.toml"))?;
    dialogue.play("box", &mut ())?;
    loop {
        let time = get_time() as f32;
        let window = Rect::new(0.0, 0.0, screen_width(), screen_height());
        let camera = Camera2D {
            target: vec2(20.0 * (time / 2.0).sin(), -10.0),
            zoom: vec2(window.h / window.w, 1.0) / 90.0,
            ..Camera2D::default()
        };
        clear_background(SKYBLUE);
        set_camera(&camera);
        for (name, x, color) in [("oda", -50.0, GOLD), ("pim", 40.0 + 25.0 * time.sin(), MAROON)] {
            let head = vec3(x, 0.0, 0.0);
            dialogue.presenter_mut().actors_mut().place_in_world(name, head, &camera, window);
            let is_speaking = dialogue.figure(name).is_some_and(|figure| figure.is_speaking);
            draw_circle(x, 14.0, 12.0, color);
            draw_circle(x, 19.0, if is_speaking { 3.0 + (time * 25.0).sin() } else { 1.0 }, BLACK);
        }
        dialogue.update(get_frame_time(), &mut ());
        dialogue.draw();
        next_frame().await;
    }
}
