//! Moves and fades what has been painted, as one thing; and keeps a copy of it to paint again.

use std::ops::Range;

use super::Canvas;
use super::quads::StoredQuad;
use crate::frame::Generation;
use crate::math::{Rect, Vec2};

/// How to scale, move and fade quads that have been painted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Transform {
    pub(crate) pivot: Vec2,
    pub(crate) scale: f32,
    pub(crate) offset: Vec2,
    pub(crate) opacity: f32,
}

impl Transform {
    /// Leaves quads as they are.
    pub(crate) const NONE: Self =
        Self { pivot: Vec2::ZERO, scale: 1.0, offset: Vec2::ZERO, opacity: 1.0 };

    fn point(self, point: Vec2) -> Vec2 {
        self.pivot + (point - self.pivot) * self.scale + self.offset
    }

    pub(crate) fn rect(self, area: Rect) -> Rect {
        Rect::around([area.point(), area.end()].map(|corner| self.point(corner)))
    }
}

/// Quads that outlive their frame, for as long as the atlas is not emptied.
#[derive(Debug)]
pub(crate) struct SavedQuads {
    stored: Vec<StoredQuad>,
    generation: Generation,
}

impl Canvas {
    /// The index that the next quad will have.
    pub(crate) fn mark(&self) -> usize {
        self.quads.stored.len()
    }

    pub(crate) fn transform(&mut self, since: usize, transform: Transform) {
        for link in self.links.iter_mut().filter(|link| link.mark >= since) {
            link.area = transform.rect(link.area);
        }
        let opacity = transform.opacity;
        if (transform.scale, transform.offset, opacity) == (1.0, Vec2::ZERO, 1.0) {
            return;
        }
        for StoredQuad { corners, colors, .. } in self.quads.stored.iter_mut().skip(since) {
            *corners = corners.map(|it| transform.point(it.into()).into());
            colors.iter_mut().for_each(|color| color[3] = (f32::from(color[3]) * opacity) as u8);
        }
    }

    pub(crate) fn copy(&self, marks: Range<usize>) -> SavedQuads {
        let stored = self.quads.stored.iter().take(marks.end).skip(marks.start).copied().collect();
        SavedQuads { stored, generation: self.atlas.generation() }
    }

    pub(crate) fn paste(&mut self, group: &SavedQuads) {
        if group.generation == self.atlas.generation() {
            self.quads.stored.extend_from_slice(&group.stored);
        }
    }
}
