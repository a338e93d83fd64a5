//! What is around the edge of the screen: the task, the bag, the keys, and which file to edit.
//!
//! Its words are the lines of `hud.dlg`, so they reload and are translated like any others.

use std::collections::HashMap;

use cueline::{Color, Line, Project, RichText, Stage, parse_markup};
use cueline_presenters::{Canvas, Dialogue, Font, TextBlock, TextStyle};
use game_demo::{Game, SIZE, Scene, Thing};
use game_demo_plugin::Rules;
use macroquad::prelude::{Rect, Vec2, get_time, vec2};

use crate::paint;

/// For how many seconds a notice stays.
const NOTICE: f64 = 1.5;
const PADDING: Vec2 = vec2(10.0, 3.0);

#[derive(Default)]
pub(crate) struct Hud {
    canvas: Canvas,
    /// Each slot's text as it was last laid out.
    blocks: HashMap<&'static str, (RichText, TextBlock)>,
    /// The theme's, for the language that is on.
    font: Option<Font>,
    notice: Option<(&'static str, f64)>,
}

impl Hud {
    pub(crate) fn reload(&mut self, project: &Project) {
        if self.canvas.use_assets(project) {
            self.blocks.clear();
        }
    }

    /// Shows the line in this slot for a moment.
    pub(crate) fn announce(&mut self, slot: &'static str) {
        self.notice = Some((slot, get_time() + NOTICE));
    }

    pub(crate) fn draw(
        &mut self,
        near: Option<&Thing>,
        game: &mut Game,
        dialogue: &mut Dialogue<Game>,
    ) {
        let font = self.canvas.font(dialogue.presenter().font_files());
        if self.font.replace(font) != Some(font) || self.canvas.viewport() != paint::viewport() {
            self.blocks.clear();
        }
        self.canvas.begin(paint::viewport());
        let lines = dialogue.preview("hud", 48, game).unwrap_or_default();
        let words =
            |slot| lines.iter().find(|it| it.meta().text("slot") == Some(slot)).map(Line::text);
        let mut say =
            |slot, size, at, anchor| Some(self.pill(slot, words(slot)?, size, at, anchor));

        say("task", 15.0, vec2(12.0, 10.0), Vec2::ZERO);
        say("keys", 11.0, vec2(SIZE.x / 2.0, SIZE.y - 4.0), vec2(0.5, 1.0));
        let edit = dialogue.is_watching().then(|| say("edit", 11.0, vec2(12.0, 41.0), Vec2::ZERO));
        if let Some(thing) = near.filter(|_| !dialogue.is_active(Stage::MAIN)) {
            say("talk", 14.0, Vec2::from(thing.at) - vec2(0.0, thing.height), vec2(0.5, 1.0));
        }
        if let Some((slot, _)) = self.notice.filter(|(_, until)| get_time() < *until) {
            words(slot)
                .map(|text| self.pill(slot, text, 18.0, SIZE * vec2(0.5, 0.2), Vec2::splat(0.5)));
        }
        if let Some(edit) = edit {
            let file = dialogue.location(Stage::MAIN).map(|(file, line)| format!("{file}:{line}"));
            let file = RichText::from(
                format!("dialogue-data/{}", file.as_deref().unwrap_or(Scene::FILE)).as_str(),
            );
            self.pill("file", &file, 11.0, vec2(14.0 + edit.unwrap_or(0.0), 41.0), Vec2::ZERO);
        }
        self.pill("purse", &purse(game, dialogue), 20.0, vec2(SIZE.x - 12.0, 10.0), Vec2::X);
        self.canvas.draw();
    }

    /// Paints text on a dark pill and returns its width. `anchor` is the part of it, from 0 to 1, that is at `at`.
    fn pill(
        &mut self,
        slot: &'static str,
        text: &RichText,
        size: f32,
        at: Vec2,
        anchor: Vec2,
    ) -> f32 {
        let (shown, block) = self.blocks.entry(slot).or_default();
        if shown != text {
            let (color, font) = (Color::rgb(0xdde4fa), self.font.unwrap_or(Font::SANS));
            let style = TextStyle { size, color, font, ..TextStyle::default() };
            (*shown, *block) = (text.clone(), self.canvas.lay_out(text, &style));
        }
        let size = vec2(block.width(), block.height()) + 2.0 * PADDING;
        let corner = paint::corner() + at - size * anchor;
        self.canvas.fill(
            Rect::new(corner.x, corner.y, size.x, size.y),
            12.0,
            Color([6, 9, 22, 170]),
        );
        self.canvas.text(block, corner + PADDING, get_time() as f32);
        size.x
    }
}

/// `with_plugin` reaches the rules whether they are linked or in a live library by now.
fn purse(game: &Game, dialogue: &mut Dialogue<Game>) -> RichText {
    let bag = dialogue.with_plugin(|rules: &mut Rules| rules.bag().clone()).unwrap_or_default();
    let items = bag.iter().map(String::as_str).chain(["coin"]);
    let sprites = String::from_iter(items.map(|item| format!("[sprite={item}/] ")));
    parse_markup(&format!("{sprites}[color=gold]{}[/color]", game.coins)).0
}
