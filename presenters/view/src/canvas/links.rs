//! Where the `[link=…]` spans of this frame were painted, so that the pointer can find them.

use std::ops::Range;
use std::sync::Arc;

use super::Canvas;
use crate::math::{Rect, Vec2};
use crate::text::TextBlock;

/// The part of a link that is on one row.
pub(super) struct LinkArea {
    pub(super) area: Rect,
    /// The index of the first quad of its text.
    pub(super) mark: usize,
    id: Arc<str>,
}

impl Canvas {
    /// Notes the links among some `glyphs` of a block, whose top left corner is at `at`.
    pub(super) fn note_links(&mut self, block: &TextBlock, glyphs: Range<usize>, at: Vec2) {
        for (link, row) in
            block.links.iter().flat_map(|it| block.rows.iter().map(move |row| (it, row)))
        {
            let start = link.glyphs.start.max(row.glyphs.start).max(glyphs.start);
            let end = link.glyphs.end.min(row.glyphs.end).min(glyphs.end);
            if start < end {
                let corners = block.glyphs[start..end].iter().flat_map(|glyph| glyph.corners);
                let Rect { x, w, .. } = Rect::around(corners.map(Vec2::from));
                let area = Rect::new(x, row.top, w, row.bottom - row.top).offset(at);
                self.links.push(LinkArea { area, mark: self.mark(), id: link.id.clone() });
            }
        }
    }

    /// Forgets the links that were painted since a mark.
    pub(crate) fn drop_links(&mut self, since: usize) {
        self.links.retain(|link| link.mark < since);
    }

    /// Forgets the links that something opaque is about to cover.
    pub(crate) fn cover_links(&mut self, cover: Rect) {
        self.links.retain(|link| !cover.contains(link.area.center()));
    }

    pub(crate) fn find_link(&self, point: Vec2) -> Option<&Arc<str>> {
        self.links.iter().rfind(|link| link.area.contains(point)).map(|link| &link.id)
    }

    /// The id of the `[link=ID]` span that was painted at a point since the frame began.
    pub fn link_at(&self, point: Vec2) -> Option<&str> {
        self.find_link(point).map(|id| &**id)
    }
}
