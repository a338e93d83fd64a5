//! What stands behind the dialogue of a project without staging: a floor, and a pawn for each speaker.

use cueline::{Color, EventKind, Events, Speaker};
use cueline_presenters::{Actors, Canvas, Viewport};
use macroquad::math::{Rect, vec2};

/// What shows of a stage that has no backdrop.
pub(super) const BARE_STAGE: Color = Color::rgb(0x101018);
pub(super) const SKY: Color = Color::rgb(0x51627a);
const FLOOR: Color = Color::rgb(0x404d61);
const PAWN: Color = Color::rgb(0xc9d2de);
/// Where the pawns stand, as shares of the window's width. A further speaker takes the oldest place.
const PLACES: [f32; 5] = [0.3, 0.7, 0.5, 0.12, 0.88];
/// The height of the floor and of a pawn, as shares of the window's.
const HORIZON: f32 = 0.64;
const PAWN_HEIGHT: f32 = 0.15;

#[derive(Default)]
pub(super) struct Set {
    pub(super) canvas: Canvas,
    /// Each speaker's id and colour, in the order in which they first spoke.
    pawns: Vec<(String, Color)>,
}

impl Set {
    /// Gives a pawn to whoever has begun to speak. Returns whether anyone is new.
    pub(super) fn admit(&mut self, events: &Events) -> bool {
        let speakers = events.iter().filter_map(|event| match &event.kind {
            EventKind::Line(line) | EventKind::LineChanged(line) => line.speaker(),
            EventKind::Menu(menu) => menu.prompt.speaker(),
            EventKind::Question(question) => question.prompt.speaker(),
            _ => None,
        });
        speakers.filter(|speaker| self.add(speaker)).count() > 0
    }

    fn add(&mut self, speaker: &Speaker) -> bool {
        let is_new = self.pawns.iter().all(|(id, _)| id != speaker.id());
        if is_new {
            self.pawns.push((speaker.id().to_owned(), speaker.color().unwrap_or(PAWN)));
        }
        is_new
    }

    /// Paints it for a window, and tells `actors` where the pawns' heads are.
    pub(super) fn paint(&mut self, window: Viewport, actors: &mut Actors) {
        let (size, canvas) = (window.size, &mut self.canvas);
        let (horizon, height) = (size.y * HORIZON, size.y * PAWN_HEIGHT);
        canvas.begin(window);
        canvas.fill(Rect::new(0.0, 0.0, size.x, horizon), 0.0, SKY);
        canvas.fill(Rect::new(0.0, horizon, size.x, size.y - horizon), 0.0, FLOOR);
        for ((id, color), place) in self.pawns.iter().zip(PLACES.into_iter().cycle()) {
            let (top, head) = (vec2(size.x * place, horizon - height * 0.85), height * 0.36);
            let body = Rect::new(top.x - head * 0.7, top.y + head * 1.1, head * 1.4, height * 0.6);
            canvas.fill(Rect::new(top.x - head / 2.0, top.y, head, head), head, *color);
            canvas.fill(body, head * 0.5, *color);
            actors.place(id.as_str(), top - vec2(0.0, head * 0.2));
        }
    }
}
