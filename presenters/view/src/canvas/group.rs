//! Moves and fades what has been painted, as one thing; and keeps a copy of it to paint again.

use std::ops::Range;

use macroquad::math::Vec2;

use super::Canvas;
use super::scene::Patch;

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
    patches: Vec<Patch>,
    generation: u64,
}

impl Canvas {
    /// Where the next quad will be.
    pub(crate) fn mark(&self) -> usize {
        self.scene.patches.len()
    }

    pub(crate) fn pose(&mut self, since: usize, Pose { pivot, scale, offset, opacity }: Pose) {
        for Patch { corners, colors, .. } in self.scene.patches.iter_mut().skip(since) {
            *corners = corners.map(|it| (pivot + (Vec2::from(it) - pivot) * scale + offset).into());
            colors.iter_mut().for_each(|color| color[3] = (f32::from(color[3]) * opacity) as u8);
        }
    }

    pub(crate) fn copy(&self, marks: Range<usize>) -> Group {
        let patches =
            self.scene.patches.iter().take(marks.end).skip(marks.start).copied().collect();
        Group { patches, generation: self.atlas.generation() }
    }

    pub(crate) fn paste(&mut self, group: &Group) {
        if group.generation == self.atlas.generation() {
            self.scene.patches.extend_from_slice(&group.patches);
        }
    }
}
