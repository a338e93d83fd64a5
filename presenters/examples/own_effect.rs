//! A glyph effect written in Rust, as a plugin: `[flame]` stretches and reddens the top of each glyph.

use cueline::{Changes, Declaration, Failure, Glyph, Plugin, Project, Tag};
use cueline_presenters::Dialogue;
use macroquad::prelude::{BLACK, Conf, clear_background, get_frame_time, next_frame};

struct Flame;

impl Plugin for Flame {
    fn declare(&self) -> Declaration {
        Declaration::new("flame").effect("flame")
    }

    fn effect(&mut self, _: &Tag, time: f32, glyphs: &mut [Glyph]) -> Result<(), Failure> {
        for glyph in glyphs {
            let lick = 0.5 + 0.5 * (time * 9.0 + glyph.index as f32 * 1.7).sin();
            glyph.tint([255, 220, 90]);
            for top in 0..2 {
                glyph.corners[top][1] -= lick * glyph.size * 0.2;
                glyph.colors[top][1] = 70;
            }
        }
        Ok(())
    }
}

fn window() -> Conf {
    Conf { window_title: "An effect of the game's own".into(), high_dpi: true, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() -> Result<(), cueline::Errors> {
    let script = ":: galley\nThe soup is [flame][b]on fire[/b][/flame] again.\n-> galley\n";
    let mut dialogue = Dialogue::new(Project::new(Changes::new().write("galley.dlg", script))?)?;
    dialogue.add_plugin(Flame);
    dialogue.play("galley", &mut ())?;
    loop {
        clear_background(BLACK);
        dialogue.update(get_frame_time(), &mut ());
        dialogue.draw();
        next_frame().await;
    }
}
