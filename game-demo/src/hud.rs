//! The text over the scene: the purse, the controls, and which file to edit.

use cueline::{Color, Stage, parse_markup};
use cueline_presenters::{Canvas, Dialogue, TextBlock, TextStyle, Viewport};
use game_demo::{Game, Rules};
use macroquad::prelude::{Rect, Vec2, get_time, vec2};

use crate::scene;

#[derive(Default)]
pub(crate) struct Hud {
    canvas: Canvas,
    purse: Label,
    advice: Label,
    prompt: Label,
}

/// Markup that is laid out again only when it, or the window, changes.
#[derive(Default)]
struct Label {
    source: (String, Viewport),
    block: TextBlock,
}

impl Label {
    /// Paints it on a dark pill. `anchor` is the part of the pill, from 0 to 1, that sits at `at`.
    fn paint(&mut self, markup: String, at: Vec2, anchor: Vec2, canvas: &mut Canvas) {
        let source = (markup, canvas.viewport());
        if self.source != source {
            let style =
                TextStyle { size: 13.0, color: Color::rgb(0xc9d3f0), ..TextStyle::default() };
            (self.block, self.source) =
                (canvas.lay_out(&parse_markup(&source.0).0, &style), source);
        }
        let padding = vec2(10.0, 4.0);
        let size = vec2(self.block.width(), self.block.height()) + 2.0 * padding;
        let corner = at - size * anchor;
        canvas.fill(Rect::new(corner.x, corner.y, size.x, size.y), 12.0, Color([6, 9, 22, 170]));
        canvas.text(&mut self.block, corner + padding, get_time() as f32);
    }
}

impl Hud {
    pub(crate) fn draw(&mut self, game: &Game, dialogue: &Dialogue<Game>) {
        let canvas = &mut self.canvas;
        canvas.begin(Viewport::window().zoomed(scene::zoom()));
        let size = canvas.viewport().size;
        let bag = dialogue
            .plugin::<Rules>()
            .into_iter()
            .flat_map(Rules::bag)
            .flat_map(|item| ["  ·  ", item]);
        self.purse.paint(
            format!("[color=gold]{} coins[/color]{}", game.coins, String::from_iter(bag)),
            vec2(size.x - 12.0, 12.0),
            Vec2::X,
            canvas,
        );
        let advice = match dialogue.location(Stage::MAIN) {
            Some((file, line)) => format!("Edit [color=white]dialogue-data/{file}[/color], line {line}, and save"),
            None => "[b]← →[/b] walk    [b]Space[/b] talk    [b]↑ ↓[/b] choose    [b]Shift[/b] hurry    [b]Tab[/b] skip    [b]Esc[/b] leave".to_owned(),
        };
        self.advice.paint(advice, vec2(12.0, 12.0), Vec2::ZERO, canvas);
        if let Some(character) = game.nearby().filter(|_| !dialogue.is_active(Stage::MAIN)) {
            self.prompt.paint(
                "[wave][color=white]Talk[/color][/wave]".to_owned(),
                scene::above(character) + (size - Vec2::from(game_demo::SCENE)) / 2.0,
                vec2(0.5, 1.0),
                canvas,
            );
        }
        canvas.draw();
    }
}
