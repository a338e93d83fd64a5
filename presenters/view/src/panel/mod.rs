//! A panel, as a box or a bubble: a nameplate, a portrait, a line, and a menu or a text field.

mod content;
mod context;
mod geometry;
mod list;
#[cfg(feature = "check")]
mod misfit;
mod paint;
mod parts;
mod radial;
mod room;

use std::ops::Range;
use std::sync::Arc;

use content::{Content, Heading};
pub(crate) use context::PanelContext;
pub use context::Shape;
use cueline::{Line, Stage, View};
use geometry::Geometry;
pub(crate) use paint::{backdrop, faded};
pub(crate) use parts::Replacements;
pub use parts::{Part, Piece};
use room::{Arrangement, Room};
#[cfg(feature = "check")]
pub(crate) use {
    misfit::{Misfit, misfits},
    room::{face_path, portrait_key},
};

use crate::canvas::Animator;
use crate::math::{Rect, Vec2};

/// The panel of one stage. It lays out only what has changed since the last frame.
#[derive(Default)]
pub(crate) struct Panel {
    content: Content,
    /// Where everything was last painted, which is also what a pointer hits.
    geometry: Geometry,
    /// A line keeps the shape that it was paged for, even if its speaker leaves.
    routed: Option<(Arc<Line>, Shape)>,
    /// Whether it has been said that the speaker of this bubble is not in the scene.
    is_absence_reported: bool,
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
        self.content = Content::default();
        self.routed = None;
    }

    fn arrangement(
        &mut self,
        heading: Heading<'_>,
        stage: Stage,
        context: &PanelContext,
    ) -> Arrangement {
        let shape = match (heading, &self.routed) {
            (Heading::Line(line), Some((known, shape))) if Arc::ptr_eq(known, line) => *shape,
            (Heading::Line(line), _) => {
                self.is_absence_reported = false;
                self.routed.insert((line.clone(), context.route(line, stage))).1
            }
            (Heading::Prompt(prompt), _) => context.route(prompt, stage),
        };
        Arrangement::new(heading.line(), stage, shape, &context.theme)
    }

    /// Where the later pages of a line start.
    pub(crate) fn page_breaks(
        &mut self,
        line: &Arc<Line>,
        stage: Stage,
        context: &mut PanelContext,
    ) -> Vec<usize> {
        let room = Room::new(
            self.arrangement(Heading::Line(line), stage, context),
            &context.theme,
            context.canvas.viewport(),
        );
        self.content.line(line, &room, &mut context.canvas).page_breaks(room.page_height)
    }

    pub(crate) fn paint(
        &mut self,
        view: View<'_>,
        context: &mut PanelContext,
        animator: &mut Animator<'_>,
    ) {
        let Some(heading) = Heading::of(view) else { return self.geometry = Geometry::default() };
        let (arrangement, speaker) =
            (self.arrangement(heading, view.id().stage(), context), heading.line().speaker());
        let PanelContext { theme, canvas, actors, replacements, zoom, .. } = context;
        let room = Room::new(arrangement, theme, canvas.viewport());
        if let Some(absent) = speaker.filter(|_| {
            arrangement.shape == Shape::Bubble
                && !actors.is_present(speaker)
                && !std::mem::replace(&mut self.is_absence_reported, true)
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
