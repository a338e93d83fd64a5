//! The least that a game needs. Run it, then edit `presenters/examples/minimal.dlg` and save.

use cueline_presenters::Dialogue;
use macroquad::prelude::*;

fn window() -> Conf {
    Conf { window_title: "Dialogue".into(), high_dpi: true, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result<(), cueline::Errors> {
    let mut dialogue = Dialogue::load("presenters/examples/minimal.dlg").await?;
    dialogue.watch()?;
    dialogue.play("minimal", &mut ())?;
    loop {
        clear_background(DARKBLUE);
        dialogue.update(get_frame_time(), &mut ());
        dialogue.draw();
        next_frame().await;
    }
}
