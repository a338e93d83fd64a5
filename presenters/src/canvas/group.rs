//! Moves and fades what has been painted, as one thing; and keeps a copy of it to paint again.

use std::ops::Range;

use macroquad::math::Vec2;
use macroquad::models::Vertex;

use super::Canvas;
use crate::text::Sheet;

/// How a group differs from the way it was painted.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pose {
    pub(crate) pivot: Vec2,
    pub(crate) scale: f32,
    pub(crate) offset: Vec2,
    pub(crate) opacity: f32,
}

/// Quads that outlive their frame, for as long as the atlas is not emptied.
#[derive(Debug)]
pub(crate) struct Group {
    quads: Vec<([Vertex; 4], Sheet)>,
    generation: u64,
}

impl Canvas {
    /// Where the next quad will be.
    pub(crate) fn mark(&self) -> usize {
        self.scene.mark()
    }

    pub(crate) fn pose(&mut self, since: usize, Pose { pivot, scale, offset, opacity }: Pose) {
        for vertex in self.scene.vertices_since(since) {
            vertex.position =
                (pivot + (vertex.position.truncate() - pivot) * scale + offset).extend(0.0);
            vertex.color[3] = (f32::from(vertex.color[3]) * opacity) as u8;
        }
    }

    pub(crate) fn copy(&self, marks: Range<usize>) -> Group {
        Group {
            quads: self
                .scene
                .all()
                .take(marks.end)
                .skip(marks.start)
                .map(|(quad, sheet)| (*quad, sheet))
                .collect(),
            generation: self.atlas.generation(),
        }
    }

    pub(crate) fn paste(&mut self, group: &Group) {
        if group.generation == self.atlas.generation() {
            group.quads.iter().for_each(|(quad, sheet)| self.scene.repeat(quad, *sheet));
        }
    }
}
