//! Animated text with no conversation: a sign, and a damage number wherever you click.

use cueline::parse_markup;
use cueline_presenters::{Canvas, TextStyle, Viewport};
use macroquad::prelude::*;

fn window() -> Conf {
    Conf { window_title: "Text alone".into(), high_dpi: true, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() {
    let (mut canvas, style) = (Canvas::new(), TextStyle { size: 36.0, ..TextStyle::default() });
    canvas.begin(Viewport::window());
    let words = parse_markup("[swing][rainbow]Click to hit[/rainbow][/swing]").0;
    let (mut sign, mut hits) = (canvas.lay_out(&words, &style), Vec::new());
    loop {
        let now = get_time() as f32;
        if is_mouse_button_pressed(MouseButton::Left) {
            let damage = rand::gen_range(10, 99);
            let markup =
                format!("[b][color=red][appear=stamp][vanish=drop after=0.5]-{damage}[/vanish][/]");
            let number = canvas.lay_out(&parse_markup(&markup).0, &style);
            hits.push((number, Vec2::from(mouse_position()), now));
        }
        hits.retain(|(_, _, born)| now - born < 1.0);

        clear_background(DARKBLUE);
        canvas.begin(Viewport::window());
        canvas.text(&mut sign, vec2(40.0, 40.0), now);
        for (number, at, born) in &mut hits {
            canvas.text(number, *at, now - *born);
        }
        canvas.draw();
        next_frame().await;
    }
}
