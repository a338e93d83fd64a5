//! Fonts: those that are compiled in, and a project's. The system's are never scanned, so text looks the same everywhere.

mod file;
mod stack;

use std::collections::HashMap;

use file::OutlineFile;
pub(crate) use file::split_family;
pub(super) use stack::Stack;

use super::bitmap::BitmapFont;
use crate::assets::Assets;

/// Typefaces in their order of fallback. [`Canvas::font`](crate::Canvas::font) gives one of a project's files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Font(usize);

impl Font {
    /// DejaVu Sans, which is compiled in, and is the last fallback of every font.
    pub const SANS: Self = Self(0);
    /// DejaVu Sans Mono.
    pub const MONOSPACE: Self = Self(1);
}

/// Whether the file at a path is a bitmap font.
pub(crate) fn is_bitmap(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("fnt"))
}

pub(crate) struct Fonts {
    /// Each with the entries of `font.files` that it was made of.
    stacks: Vec<(Vec<String>, Stack)>,
    /// Each TrueType or OpenType file that has been asked for. `None` if it is unusable.
    files: HashMap<String, Option<OutlineFile>>,
    /// The paths of all that has been read, the pages of bitmap fonts included.
    read: Vec<String>,
    /// It changes whenever a font may have.
    pub(super) revision: u64,
}

impl Fonts {
    pub(super) fn new() -> Self {
        let stacks = [Stack::sans(), Stack::monospace()].map(|stack| (Vec::new(), stack)).into();
        Self { stacks, files: HashMap::new(), read: Vec::new(), revision: 0 }
    }

    pub(super) fn stack(&mut self, Font(index): Font) -> &mut Stack {
        let index = if index < self.stacks.len() { index } else { 0 };
        &mut self.stacks[index].1
    }

    /// The font of these entries of `font.files`. Each file is read once, however often it is asked for.
    pub(crate) fn of(&mut self, entries: &[String], assets: &mut Assets) -> Font {
        Font(self.stacks.iter().position(|(known, _)| known == entries).unwrap_or_else(|| {
            let stack = self.load(entries, assets);
            self.revision += 1;
            self.stacks.push((entries.to_vec(), stack));
            self.stacks.len() - 1
        }))
    }

    /// Reads every font again if one of `changed` is among their files. Each [`Font`] stays valid.
    pub(crate) fn reload(&mut self, changed: &[String], assets: &mut Assets) {
        if self.read.iter().any(|path| changed.contains(path)) {
            let fresh = Self { revision: self.revision + 1, ..Self::new() };
            let old = std::mem::replace(self, fresh);
            for (entries, _) in &old.stacks[self.stacks.len()..] {
                self.of(entries, assets);
            }
        }
    }

    fn load(&mut self, entries: &[String], assets: &mut Assets) -> Stack {
        let mut stack = Stack::sans();
        for (path, family) in entries.iter().filter(|it| !is_bitmap(it)).map(|it| split_family(it))
        {
            let file = self.files.entry(path.to_owned()).or_insert_with(|| {
                self.read.push(path.to_owned());
                let file = OutlineFile::load(path, assets)?;
                // A writer's tools quote the project in the monospace font, whatever its alphabet.
                self.stacks[Font::MONOSPACE.0].1.add(&file, None);
                Some(file)
            });
            if let Some(file) = file {
                stack.add(file, family.and_then(|name| file.find_family(name, path, assets)));
            }
        }
        if let Some(path) = entries.iter().find(|it| is_bitmap(it)) {
            stack.bitmap = BitmapFont::load(path, assets, &mut self.read);
        }
        stack
    }
}
