//! A panel, as a box or a bubble: a nameplate, a portrait, a line, and a menu or a text field.

mod content;
mod geometry;
mod list;
#[cfg(feature = "check")]
mod misfit;
mod paint;
mod parts;
mod radial;
mod room;
mod setting;

use std::ops::Range;
use std::sync::Arc;

use content::{Content, Heading};
use cueline::{Line, Stage, View};
use geometry::Geometry;
use macroquad::math::{Rect, Vec2};
pub(crate) use paint::{backdrop, faded};
pub(crate) use parts::Replacements;
pub use parts::{Part, Piece};
use room::{Room, Staging};
pub(crate) use setting::Setting;
pub use setting::Shape;
#[cfg(feature = "check")]
pub(crate) use {
    misfit::{Misfit, misfits},
    room::{face_path, portrait_key},
};

use crate::canvas::Animator;

/// The panel of one stage. It lays out only what has changed since the last frame.
#[derive(Default)]
pub(crate) struct Panel {
    content: Content,
    /// Where everything was last painted, which is also what a pointer hits.
    geometry: Geometry,
    /// A line keeps the shape that it was paged for, even if its speaker leaves.
    routed: Option<(Arc<Line>, Shape)>,
    /// Whether it has been said that the speaker of this bubble is not in the scene.
    is_absence_told: bool,
    /// What the player has typed in answer to the open question.
    pub(crate) typed: Option<String>,
    /// For how long it has been on screen.
    pub(crate) age: f32,
    /// Its quads in the last frame.
    pub(crate) painted: Range<usize>,
}

impl Panel {
    /// Forgets what is laid out, as when the theme or the window has changed.
    pub(crate) fn invalidate(&mut self) {
        (self.content, self.routed) = (Content::default(), None);
    }

    fn stage(&mut self, heading: Heading<'_>, stage: Stage, setting: &Setting) -> Staging {
        let shape = match (heading, &self.routed) {
            (Heading::Line(line), Some((known, shape))) if Arc::ptr_eq(known, line) => *shape,
            (Heading::Line(line), _) => {
                self.is_absence_told = false;
                self.routed.insert((line.clone(), setting.route(line, stage))).1
            }
            (Heading::Prompt(prompt), _) => setting.route(prompt, stage),
        };
        Staging::new(heading.line(), stage, shape, &setting.theme)
    }

    /// Where the later pages of a line start.
    pub(crate) fn page_breaks(
        &mut self,
        line: &Arc<Line>,
        stage: Stage,
        setting: &mut Setting,
    ) -> Vec<usize> {
        let room = Room::new(
            self.stage(Heading::Line(line), stage, setting),
            &setting.theme,
            setting.canvas.viewport(),
        );
        self.content.line(line, &room, &mut setting.canvas).page_breaks(room.page_height)
    }

    pub(crate) fn paint(
        &mut self,
        view: View<'_>,
        setting: &mut Setting,
        animator: &mut Animator<'_>,
    ) {
        let Some(heading) = Heading::of(view) else { return self.geometry = Geometry::default() };
        let (staging, speaker) =
            (self.stage(heading, view.id().stage(), setting), heading.line().speaker());
        let Setting { theme, canvas, actors, replacements, zoom, .. } = setting;
        let room = Room::new(staging, theme, canvas.viewport());
        if let Some(absent) = speaker.filter(|_| {
            staging.shape == Shape::Bubble
                && !actors.is_present(speaker)
                && !std::mem::replace(&mut self.is_absence_told, true)
        }) {
            actors.report_absent(absent, &mut canvas.assets.problems);
        }
        self.content.update(view, heading, self.typed.as_deref(), &room, canvas);
        self.geometry.arrange(
            view,
            heading,
            &self.content,
            &room,
            actors.last_place(speaker).map(|place| place / *zoom),
        );
        paint::Painter { view, heading, room: &room, canvas, animator, replacements }
            .panel(&mut self.content, &mut self.geometry);
    }

    /// The box or the bubble, and the point that it grows from.
    pub(crate) fn frame(&self) -> Option<(Rect, Vec2)> {
        self.geometry
            .frame
            .map(|frame| (frame, self.geometry.tail.map_or(frame.center(), |[_, tip, _]| tip)))
    }

    /// The row of the open menu that is painted at `point`.
    pub(crate) fn row_at(&self, point: Vec2) -> Option<usize> {
        self.geometry.rows.iter().find(|row| row.area.contains(point)).map(|row| row.index)
    }
}
