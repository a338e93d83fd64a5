//! The glyph atlas: a bounded set of pages in memory, which a back end copies to textures.

use std::collections::HashMap;
use std::ops::Range;

use etagere::{BucketedAtlasAllocator, size2};

use crate::frame::Generation;

/// The side of a page, in pixels.
pub(crate) const PAGE_SIZE: usize = 1024;
/// With more pages than this in use, the atlas is emptied between frames, unless one frame needs them.
const COMFORTABLE_PAGES: usize = 2;
const MOST_PAGES: usize = 16;
/// The rows at the top of each page that hold no glyphs: an opaque white patch, which shapes are
/// drawn with, and one clear row under it.
const SOLID: usize = 5;
/// White, so that filtering does not darken a glyph's edge.
const CLEAR: [u8; 4] = [u8::MAX, u8::MAX, u8::MAX, 0];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub(super) strike: u64,
    pub(super) glyph: u16,
    pub(super) subpixel: u8,
}

pub(super) struct Bitmap {
    pub(super) pixels: Vec<[u8; 4]>,
    pub(super) width: usize,
    /// From the pen to its top left corner.
    pub(super) offset: [i32; 2],
    pub(super) has_colours: bool,
}

/// The texture that a quad samples. A wide tag makes it two whole words, which copy at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum SlotTexture {
    /// Any page of the atlas will do.
    AnyPage,
    Page(u8),
    Picture(crate::assets::PictureId),
}

/// A rectangle of a texture.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct Slot {
    /// Left, top, right and bottom, from 0 to 1.
    pub(crate) uv: [f32; 4],
    pub(crate) texture: SlotTexture,
}

impl Slot {
    pub(crate) const SOLID: Self =
        Self { texture: SlotTexture::AnyPage, uv: [2.0 / PAGE_SIZE as f32; 4] };
}

/// A glyph in the atlas, with a clear border that lets it move by fractions of a pixel.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub(super) slot: Slot,
    pub(super) offset: [f32; 2],
    pub(super) size: [f32; 2],
    pub(super) has_colours: bool,
}

pub(crate) struct Page {
    pub(crate) pixels: Vec<[u8; 4]>,
    /// The rows of pixels that each glyph was written to, oldest first.
    pub(crate) writes: Vec<Range<u16>>,
    space: BucketedAtlasAllocator,
}

impl Page {
    fn new() -> Self {
        let space =
            BucketedAtlasAllocator::new(size2(PAGE_SIZE as i32, (PAGE_SIZE - SOLID) as i32));
        let mut page =
            Self { pixels: vec![CLEAR; PAGE_SIZE * PAGE_SIZE], writes: Vec::new(), space };
        page.pixels
            .chunks_mut(PAGE_SIZE)
            .take(SOLID - 1)
            .for_each(|row| row[..SOLID].fill([u8::MAX; 4]));
        page
    }

    /// Copies a bitmap in with a border of one pixel, and returns the corner of that border.
    fn insert(&mut self, bitmap: &Bitmap, [width, height]: [usize; 2]) -> Option<[usize; 2]> {
        let corner = self.space.allocate(size2(width as i32, height as i32))?.rectangle.min;
        let (x, y) = (corner.x as usize, corner.y as usize + SOLID);
        let rows =
            [None].into_iter().chain(bitmap.pixels.chunks(bitmap.width).map(Some)).chain([None]);
        for (row, pixels) in self.pixels.chunks_mut(PAGE_SIZE).skip(y).zip(rows) {
            row[x..x + width].fill(CLEAR);
            if let Some(pixels) = pixels {
                row[x + 1..x + width - 1].copy_from_slice(pixels);
            }
        }
        self.writes.push(y as u16..(y + height) as u16);
        Some([x, y])
    }
}

pub(crate) struct Atlas {
    pub(crate) pages: Vec<Page>,
    /// `None` for a glyph without pixels, or without room.
    entries: HashMap<GlyphKey, Option<Entry>>,
    generation: Generation,
    /// The pages that it may have before it is emptied. `None` until the frame after that shows how many are needed.
    allowance: Option<usize>,
}

impl Atlas {
    pub(crate) fn new() -> Self {
        Self {
            pages: vec![Page::new()],
            entries: HashMap::new(),
            generation: Generation::new(),
            allowance: Some(COMFORTABLE_PAGES),
        }
    }

    /// Changes whenever slots that were given out become invalid. No two atlases share one, so the
    /// glyphs of a block that moves to another canvas are rasterised again.
    pub(crate) fn generation(&self) -> Generation {
        self.generation
    }

    /// Evicts everything if too much has gathered. Between frames is the one time when no quad refers to it.
    pub(crate) fn begin_frame(&mut self) {
        let allowance =
            *self.allowance.get_or_insert((self.pages.len() + 1).max(COMFORTABLE_PAGES));
        if self.pages.len() > allowance {
            // Filtering reaches half a pixel past a slot, so no old pixel may stay beside a new one.
            self.pages = vec![Page::new()];
            self.entries.clear();
            self.generation = Generation::new();
            self.allowance = None;
        }
    }

    pub(super) fn get_or_insert(
        &mut self,
        key: GlyphKey,
        render: impl FnOnce() -> Option<Bitmap>,
    ) -> Option<Entry> {
        if let Some(known) = self.entries.get(&key) {
            return *known;
        }
        let entry = render().and_then(|bitmap| self.insert(&bitmap));
        *self.entries.entry(key).or_insert(entry)
    }

    fn insert(&mut self, bitmap: &Bitmap) -> Option<Entry> {
        let size = Some([bitmap.width + 2, bitmap.pixels.len() / bitmap.width + 2])
            .filter(|size| size.iter().all(|side| side + SOLID <= PAGE_SIZE / 2))?;
        let mut placed = self
            .pages
            .iter_mut()
            .zip(0..)
            .find_map(|(page, index)| Some((index, page.insert(bitmap, size)?)));
        if placed.is_none() && self.pages.len() < MOST_PAGES {
            placed = Some(self.pages.len() as u8)
                .zip(self.pages.push_mut(Page::new()).insert(bitmap, size));
        }
        let (page, [x, y]) = placed?;
        let slot = Slot {
            texture: SlotTexture::Page(page),
            uv: [x, y, x + size[0], y + size[1]].map(|pixels| pixels as f32 / PAGE_SIZE as f32),
        };
        Some(Entry {
            slot,
            has_colours: bitmap.has_colours,
            offset: bitmap.offset.map(|pixels| pixels as f32 - 1.0),
            size: size.map(|pixels| pixels as f32),
        })
    }
}
