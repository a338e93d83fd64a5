//! A frame's textures, and how they differ from those that a back end has.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Frame;
use crate::assets::{Assets, PictureId};
use crate::text::{Atlas, PAGE_SIZE};

/// Tells one set of pixels from its replacement. No two in a process are equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Generation(u64);

impl Generation {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Names one of a canvas's textures: a page of its glyph atlas, or a picture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextureId(Source);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Source {
    Page(u8),
    Picture(PictureId),
}

impl TextureId {
    pub(super) const fn page(index: u8) -> Self {
        Self(Source::Page(index))
    }

    pub(super) const fn picture(id: PictureId) -> Self {
        Self(Source::Picture(id))
    }
}

/// How a texture is sampled between its pixels. It has no mipmaps, and is clamped at its edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    /// Blends the four nearest pixels.
    Linear,
    /// Takes the nearest pixel, as pixel art needs.
    Nearest,
}

/// The pixels of one texture, as they are in this frame.
#[derive(Clone, Copy)]
pub struct Texture<'a> {
    /// The id by which batches name this texture.
    pub id: TextureId,
    /// The width and height in pixels, each at most 8192.
    pub size: [usize; 2],
    /// RGBA in sRGB, not premultiplied, row by row from the top.
    pub pixels: &'a [[u8; 4]],
    /// How to sample the pixels.
    pub filter: Filter,
    generation: Generation,
    /// The rows of each write within this generation, oldest first.
    writes: &'a [Range<u16>],
}

impl<'a> Texture<'a> {
    pub(super) fn find(
        id: TextureId,
        atlas: &'a Atlas,
        assets: &'a Assets,
        picture_filter: Filter,
    ) -> Option<Self> {
        match id.0 {
            Source::Page(index) => atlas.pages.get(usize::from(index)).map(|page| Self {
                id,
                size: [PAGE_SIZE; 2],
                pixels: &page.pixels,
                filter: Filter::Linear,
                generation: atlas.generation(),
                writes: &page.writes,
            }),
            Source::Picture(index) => {
                let picture = assets.pictures.get(index as usize).filter(|it| it.is_texture)?;
                Some(Self {
                    id,
                    size: picture.size,
                    pixels: &picture.pixels,
                    filter: picture_filter,
                    generation: picture.generation,
                    writes: &[],
                })
            }
        }
    }

    /// The pixels of some whole rows, such as those of a [`TextureChange::Update`].
    ///
    /// # Panics
    /// The rows reach past the texture's height.
    pub fn rows(&self, rows: Range<usize>) -> &'a [[u8; 4]] {
        &self.pixels[rows.start * self.size[0]..rows.end * self.size[0]]
    }
}

impl fmt::Debug for Texture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture")
            .field("id", &self.id)
            .field("size", &self.size)
            .field("filter", &self.filter)
            .finish_non_exhaustive()
    }
}

/// What a back end must do to one of its textures before it draws a frame.
#[derive(Debug, Clone)]
pub enum TextureChange<'a> {
    /// Make this texture, in place of any with its id.
    Set(Texture<'a>),
    /// Copy these [rows](Texture::rows) into the texture that was made before.
    Update(Texture<'a>, Range<usize>),
    /// Drop the texture with this id.
    Free(TextureId),
}

/// The record of which textures a back end has, for [`Frame::texture_changes`].
///
/// Keep one for each canvas. After losing the GPU's textures, start again from the default.
#[derive(Debug, Clone, Default)]
pub struct UploadedTextures(BTreeMap<TextureId, Upload>);

/// The state of a texture when it was last uploaded.
#[derive(Debug, Clone, Copy)]
struct Upload {
    generation: Generation,
    filter: Filter,
    writes: usize,
}

impl UploadedTextures {
    pub(super) fn catch_up<'a>(&mut self, frame: Frame<'a>) -> Vec<TextureChange<'a>> {
        let gone = self.0.extract_if(.., |id, _| frame.texture(*id).is_none());
        let mut changes = Vec::from_iter(gone.map(|(id, _)| TextureChange::Free(id)));
        for texture in frame.textures() {
            let Texture { id, generation, filter, writes, .. } = texture;
            match self.0.insert(id, Upload { generation, filter, writes: writes.len() }) {
                Some(old) if (old.generation, old.filter) == (generation, filter) => {
                    let new = writes.iter().skip(old.writes).cloned();
                    let rows = new.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
                    let rows = rows.map(|rows| rows.start.into()..rows.end.into());
                    changes.extend(rows.map(|rows| TextureChange::Update(texture, rows)));
                }
                _ => changes.push(TextureChange::Set(texture)),
            }
        }
        changes
    }
}
