//! Remembers the texts that were laid out last, since barks, menus and labels come again and again.

use std::hash::BuildHasher;

use cueline::{Locale, RichText};
use foldhash::HashMap;

use super::{Spacing, TextBlock, TextStyle};

/// The glyphs in each of the two generations: about half a megabyte.
const GLYPHS: usize = 4096;

/// All that a layout depends on, beside its text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Conditions {
    pub(super) style: TextStyle,
    pub(super) scale: f32,
    /// The text's own locale, and the one that is playing.
    pub(super) locales: [Option<Locale>; 2],
    pub(super) spacing: Spacing,
    pub(super) ruby_size: Option<f32>,
    pub(super) fonts_revision: u64,
}

struct Entry {
    text: RichText,
    conditions: Conditions,
    block: TextBlock,
}

impl Entry {
    /// Its memory, counted in glyphs.
    fn cost(&self) -> usize {
        const OVERHEAD: usize = 8;
        self.text.len().max(self.block.glyphs.len()) + OVERHEAD
    }
}

/// When the newer generation is full, the older is dropped. A text that is used again moves to the newer.
#[derive(Default)]
pub(super) struct LayoutCache {
    newer: HashMap<u64, Entry>,
    older: HashMap<u64, Entry>,
    glyphs: usize,
    hasher: foldhash::fast::FixedState,
}

impl LayoutCache {
    pub(super) fn get(&mut self, text: &RichText, conditions: &Conditions) -> Option<TextBlock> {
        let key = self.key(text, conditions);
        if let Some(entry) = self.older.remove(&key) {
            self.put(key, entry);
        }
        let entry = self.newer.get(&key)?;
        (entry.conditions == *conditions && entry.text == *text).then(|| entry.block.copy())
    }

    pub(super) fn keep(&mut self, text: &RichText, conditions: Conditions, block: &TextBlock) {
        // A sprite's size is its picture's, which can change under it.
        if block.glyphs.len() <= GLYPHS && !text.as_str().contains(RichText::SPRITE) {
            let entry = Entry { text: text.clone(), conditions, block: block.copy() };
            self.put(self.key(text, &conditions), entry);
        }
    }

    fn put(&mut self, key: u64, entry: Entry) {
        self.glyphs -= self.newer.remove(&key).map_or(0, |replaced| replaced.cost());
        let cost = entry.cost();
        if self.glyphs + cost > GLYPHS {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
            self.glyphs = 0;
        }
        self.glyphs += cost;
        self.newer.insert(key, entry);
    }

    /// It tells apart the usual uses of one text. Two that it does not take each other's place.
    fn key(&self, text: &RichText, Conditions { style, .. }: &Conditions) -> u64 {
        let lengths = [style.size, style.width.unwrap_or_default()].map(f32::to_bits);
        self.hasher.hash_one((text.as_str(), text.runs().len(), lengths))
    }
}

impl TextBlock {
    fn copy(&self) -> Self {
        Self {
            glyphs: self.glyphs.clone(),
            inks: self.inks.clone(),
            rows: self.rows.clone(),
            animated: self.animated.clone(),
            links: self.links.clone(),
            strikes: self.strikes.clone(),
            extent: self.extent.clone(),
            cells: Vec::new(),
            ..*self
        }
    }
}
