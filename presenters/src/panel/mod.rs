//! The box: one panel that holds a nameplate, a line, and a menu or a text field.

mod content;
mod geometry;
mod paint;

use std::sync::Arc;

use content::Content;
use cueline::{Line, View};
use geometry::Geometry;
use macroquad::math::Vec2;

use crate::canvas::{Animator, Canvas};
use crate::theme::Theme;

/// The box of one stage. It lays out only what has changed since the last frame.
#[derive(Default)]
pub(crate) struct Panel {
    content: Content,
    /// Where everything was last painted, which is also what a pointer hits.
    geometry: Geometry,
    /// What the player has typed in answer to the open question.
    pub(crate) typed: Option<String>,
}

impl Panel {
    /// Forgets what is laid out, as when the theme or the window has changed.
    pub(crate) fn invalidate(&mut self) {
        self.content = Content::default();
    }

    /// Where the later pages of a line start.
    pub(crate) fn page_breaks(
        &mut self,
        line: &Arc<Line>,
        theme: &Theme,
        canvas: &mut Canvas,
    ) -> Vec<usize> {
        let room = geometry::Room::new(theme, canvas.viewport());
        self.content.line(line, theme, &room, canvas).page_breaks(room.page_height)
    }

    pub(crate) fn paint(
        &mut self,
        view: View<'_>,
        theme: &Theme,
        canvas: &mut Canvas,
        animator: &mut Animator<'_>,
    ) {
        let room = geometry::Room::new(theme, canvas.viewport());
        self.content.update(view, self.typed.as_deref(), theme, &room, canvas);
        self.geometry.arrange(view, &self.content, theme, &room);
        paint::panel(view, &mut self.content, &self.geometry, theme, canvas, animator);
    }

    /// The row of the open menu that is painted at `point`.
    pub(crate) fn row_at(&self, point: Vec2) -> Option<usize> {
        self.geometry.rows.iter().find(|row| row.area.contains(point)).map(|row| row.index)
    }
}
