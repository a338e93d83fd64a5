//! Cuts a frame's quads into meshes that each use one texture.

use std::hash::{BuildHasher, Hash, Hasher};

use super::TextureId;
use crate::canvas::StoredQuad;
use crate::text::SlotTexture;

/// A corner of a triangle.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// From the top left corner of the frame's [viewport](super::Frame::viewport), in its units.
    pub position: [f32; 2],
    /// The place in the batch's texture, from `0, 0` at its top left to `1, 1` at its bottom right.
    pub uv: [f32; 2],
    /// Red, green, blue and alpha, in sRGB and not premultiplied.
    pub color: [u8; 4],
}

/// Names a [`Batch`] from one frame of a canvas to the next. No two batches of a frame share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchId {
    layer: usize,
    index: usize,
}

/// A mesh of quads that sample one texture.
///
/// It borrows the canvas's own quads, and makes their vertices as they are read. So a back end
/// writes each vertex once, straight into its engine's format.
#[derive(Debug, Clone, Copy)]
pub struct Batch<'a> {
    id: BatchId,
    texture: TextureId,
    quads: &'a [StoredQuad],
}

impl<'a> Batch<'a> {
    /// The most quads that a batch has, so that every index fits a `u16`.
    pub const MAX_QUADS: usize = 16_383;
    /// The two triangles of a quad, as indices into its four vertices.
    pub const QUAD_INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];

    /// The size of one of the [`instances`](Self::instances).
    #[doc(hidden)]
    pub const INSTANCE_BYTES: usize = size_of::<StoredQuad>();

    /// The key under which a back end can keep this batch's mesh for the next frame.
    pub fn id(self) -> BatchId {
        self.id
    }

    /// A fingerprint of the vertices and the texture's id. While it stays the same, so does the mesh.
    ///
    /// Each call reads the whole batch, so a back end that keeps no meshes pays nothing for it.
    /// It differs between versions and platforms, so do not store it.
    pub fn revision(self) -> u64 {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        (self.texture, self.quads.len()).hash(&mut hasher);
        for StoredQuad { corners, colors, slot } in self.quads {
            let numbers = corners.as_flattened().iter().chain(&slot.uv);
            numbers.for_each(|number| hasher.write_u32(number.to_bits()));
            colors.iter().for_each(|color| hasher.write_u32(u32::from_ne_bytes(*color)));
        }
        hasher.finish()
    }

    /// The texture that every vertex of the batch samples.
    pub fn texture(self) -> TextureId {
        self.texture
    }

    /// The four vertices of each quad, in order round it.
    #[inline]
    pub fn quads(self) -> impl ExactSizeIterator<Item = [Vertex; 4]> + use<'a> {
        self.quads.iter().map(|StoredQuad { corners, colors, slot }| {
            let [left, top, right, bottom] = slot.uv;
            let vertex = |at: usize, uv| Vertex { position: corners[at], uv, color: colors[at] };
            [
                vertex(0, [left, top]),
                vertex(1, [right, top]),
                vertex(2, [right, bottom]),
                vertex(3, [left, bottom]),
            ]
        })
    }

    /// The quads as they are in memory, to upload as instances. Each starts with the `[f32; 2]` of
    /// its four corners, their `[u8; 4]` colours, and the `f32` left, top, right and bottom of its texture.
    #[doc(hidden)]
    pub fn instances(self) -> &'a [impl Copy + use<>] {
        self.quads
    }

    /// All the vertices, four for each quad.
    pub fn vertices(self) -> impl Iterator<Item = Vertex> + use<'a> {
        self.quads().flatten()
    }

    /// Indices into [`vertices`](Self::vertices), three for each triangle.
    pub fn indices(self) -> impl Iterator<Item = u16> + use<> {
        let firsts = (0..self.quads.len() as u16).map(|quad| quad * 4);
        firsts.flat_map(|first| Self::QUAD_INDICES.map(|corner| first + corner))
    }
}

/// Cuts `quads` where the texture changes, and after every `max_quads`.
#[inline]
pub(super) fn split(
    mut quads: &[StoredQuad],
    layer: usize,
    max_quads: usize,
) -> impl Iterator<Item = Batch<'_>> {
    (0..).map_while(move |index| {
        let mut texture = quads.first()?.slot.texture;
        let shares_texture = |quad: &&StoredQuad| match (texture, quad.slot.texture) {
            (own, other) if own == other => true,
            (SlotTexture::AnyPage, page @ SlotTexture::Page(_))
            | (page @ SlotTexture::Page(_), SlotTexture::AnyPage) => {
                texture = page;
                true
            }
            _ => false,
        };
        let length = quads.iter().take(max_quads).take_while(shares_texture).count();
        let texture = match texture {
            SlotTexture::AnyPage => TextureId::page(0),
            SlotTexture::Page(index) => TextureId::page(index),
            SlotTexture::Picture(id) => TextureId::picture(id),
        };
        Some(Batch { id: BatchId { layer, index }, texture, quads: quads.split_off(..length)? })
    })
}
