//! A project's pictures, fonts and sounds as the presenters have them, and what is wrong with any.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use cueline::{Asset, Code, Diagnostic, Project, Severity};
use macroquad::math::{Vec2, vec2};
use macroquad::texture::Texture2D;

/// The most pixels that a side of a picture may have.
const LARGEST_SIDE: u32 = 8192;

/// Problems that have come up. Each is told once, however many frames it lasts.
#[derive(Default)]
pub(crate) struct Problems {
    told: HashSet<String>,
    pub(crate) untold: Vec<Diagnostic>,
}

impl Problems {
    pub(crate) fn add(&mut self, code: Code, file: &str, message: String) {
        /// Text in an alphabet that no font has would otherwise fill the memory with one for each letter.
        const MOST: usize = 256;
        if self.told.len() < MOST && self.told.insert(format!("{file}{message}")) {
            self.untold.push(Diagnostic::new(Severity::Warning, code, file, message));
        }
    }
}

pub(crate) struct Picture {
    pub(crate) size: [usize; 2],
    pub(crate) pixels: Vec<[u8; 4]>,
    pub(crate) texture: Option<Texture2D>,
}

impl Picture {
    pub(crate) fn extent(&self) -> Vec2 {
        vec2(self.size[0] as f32, self.size[1] as f32)
    }

    /// A pink and black chequer, which nobody takes for art.
    fn placeholder() -> Self {
        let pixel = |index: usize| {
            if (index % 32 / 8 + index / 32 / 8).is_multiple_of(2) {
                [0xff, 0x3c, 0xd2, 0xff]
            } else {
                [0x20, 0x08, 0x20, 0xff]
            }
        };
        Self { size: [32; 2], pixels: (0..32 * 32).map(pixel).collect(), texture: None }
    }

    /// Half as wide and high, each pixel the mean of four. A clear one adds no colour.
    fn halved(&self) -> Self {
        let ([width, height], size) = (self.size, self.size.map(|side| side.div_ceil(2)));
        let mean = |index: usize| {
            let (x, y) = (index % size[0] * 2, index / size[0] * 2);
            let four = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(|(x, y)| {
                self.pixels[y.min(height - 1) * width + x.min(width - 1)].map(u32::from)
            });
            let weight: u32 = four.iter().map(|pixel| pixel[3] + 1).sum();
            std::array::from_fn(|channel| match channel {
                3 => (weight / 4 - 1) as u8,
                _ => (four.iter().map(|it| it[channel] * (it[3] + 1)).sum::<u32>() / weight) as u8,
            })
        };
        Self { size, pixels: (0..size[0] * size[1]).map(mean).collect(), texture: None }
    }

    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, String> {
        let mut decoder = png::Decoder::new_with_limits(bytes, png::Limits { bytes: 1 << 28 });
        decoder.set_transformations(
            png::Transformations::normalize_to_color8() | png::Transformations::ALPHA,
        );
        let damaged = |error: png::DecodingError| format!("this is no PNG picture: {error}");
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (width, height) = reader.info().size();
        if width.max(height) > LARGEST_SIDE {
            return Err(format!(
                "the picture is larger than the limit of {LARGEST_SIDE} pixels a side"
            ));
        }
        let mut data = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut data).map_err(damaged)?;
        let pixel = |samples: &[u8]| match *samples {
            [red, green, blue, alpha] => [red, green, blue, alpha],
            [red, green, blue] => [red, green, blue, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [samples[0], samples[0], samples[0], u8::MAX],
        };
        let pixels =
            data[..frame.buffer_size()].chunks(frame.color_type.samples()).map(pixel).collect();
        Ok(Self { size: [frame.width as usize, frame.height as usize], pixels, texture: None })
    }
}

/// An index into [`Assets::pictures`].
pub(crate) type PictureId = u32;

pub(crate) struct Assets {
    files: BTreeMap<String, Asset>,
    /// The first is the placeholder.
    pub(crate) pictures: Vec<Picture>,
    loaded: HashMap<String, PictureId>,
    /// The copy at half the size, of each picture that has been shown so small.
    halves: HashMap<PictureId, PictureId>,
    pub(crate) problems: Problems,
}

impl Assets {
    pub(crate) const PLACEHOLDER: PictureId = 0;

    pub(crate) fn new() -> Self {
        Self {
            files: BTreeMap::new(),
            pictures: vec![Picture::placeholder()],
            loaded: HashMap::new(),
            halves: HashMap::new(),
            problems: Problems::default(),
        }
    }

    /// Takes the project's files as they are now, and returns the paths of those that differ.
    pub(crate) fn refresh(&mut self, project: &Project) -> Vec<String> {
        let files: BTreeMap<_, _> =
            project.assets().map(|asset| (asset.path().to_owned(), asset)).collect();
        let old = std::mem::replace(&mut self.files, files);
        let changed: Vec<_> = old
            .keys()
            .chain(self.files.keys())
            .filter(|path| old.get(*path) != self.files.get(*path))
            .cloned()
            .collect();
        self.problems.told.clear();
        self.loaded.retain(|_, id| *id != Self::PLACEHOLDER);
        for path in &changed {
            if let Some(mut id) = self.loaded.get(path).copied() {
                self.pictures[id as usize] = self.load(path).unwrap_or_else(Picture::placeholder);
                while let Some(half) = self.halves.get(&id).copied() {
                    (self.pictures[half as usize], id) =
                        (self.pictures[id as usize].halved(), half);
                }
            }
        }
        changed
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// A file's content. If there is none, that has been reported.
    pub(crate) fn bytes(&mut self, path: &str) -> Option<Arc<[u8]>> {
        let read = self.files.get(path).map_or_else(
            || Err((Code::Missing, "there is no such file".to_owned())),
            |asset| asset.bytes().map_err(|why| (why.code, why.message)),
        );
        read.map_err(|(code, message)| self.problems.add(code, path, message)).ok()
    }

    /// The picture at `path`, or else the placeholder.
    pub(crate) fn picture(&mut self, path: &str) -> PictureId {
        if let Some(id) = self.loaded.get(path) {
            return *id;
        }
        let id = self.load(path).map_or(Self::PLACEHOLDER, |picture| {
            self.pictures.push(picture);
            self.pictures.len() as PictureId - 1
        });
        *self.loaded.entry(path.to_owned()).or_insert(id)
    }

    /// The copy of a picture to show at `zoom` screen pixels to each of its own. A texture that is
    /// drawn at under half its size skips pixels, which breaks up its lines.
    pub(crate) fn shrunk(&mut self, id: PictureId, zoom: f32) -> PictureId {
        if !(f32::MIN_POSITIVE..0.5).contains(&zoom) || self.pictures[id as usize].size == [1, 1] {
            return id;
        }
        let half = *self.halves.entry(id).or_insert_with(|| {
            self.pictures.push(self.pictures[id as usize].halved());
            self.pictures.len() as PictureId - 1
        });
        self.shrunk(half, zoom * 2.0)
    }

    fn load(&mut self, path: &str) -> Option<Picture> {
        Picture::decode(&self.bytes(path)?)
            .map_err(|message| self.problems.add(Code::Unreadable, path, message))
            .ok()
    }
}

/// The path of what a script calls `key`. A key with an ending is a path in that folder already.
pub(crate) fn path_of(folder: &str, key: &str, ending: &str) -> String {
    let slash = if folder.is_empty() || folder.ends_with('/') { "" } else { "/" };
    format!("{folder}{slash}{key}{}", if Asset::has_ending(key) { "" } else { ending })
}

/// The files that may hold a sound, in the order in which they are tried.
#[cfg(any(feature = "audio", feature = "check"))]
pub(crate) fn sound_paths(folders: &[String], name: &str) -> impl Iterator<Item = String> {
    folders.iter().flat_map(move |folder| [".ogg", ".wav"].map(|it| path_of(folder, name, it)))
}

/// Where voice clips are for a chain of locales: each one's own folder, and last the common one.
#[cfg(any(feature = "audio", feature = "check"))]
pub(crate) fn voice_folders<'a>(
    voices: &str,
    chain: impl IntoIterator<Item = &'a str>,
    story: &cueline::Story,
) -> Vec<String> {
    let own = |locale| {
        story.locale_assets(locale).map_or_else(|| path_of(voices, locale, ""), str::to_owned)
    };
    chain.into_iter().map(own).chain([voices.to_owned()]).collect()
}
