//! A project's pictures, fonts and sounds as the presenters have them, and what is wrong with any.

mod damage;
mod jpeg;
mod picture;
pub(crate) mod sounds;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use cueline::{Asset, Code, Diagnostic, Project, Severity};
pub(crate) use damage::damage;
pub(crate) use picture::{Picture, bleed};

use crate::FontFile;
use crate::text::SlotTexture;

/// Problems that have come up. Each is reported once, however many frames it lasts.
#[derive(Default)]
pub(crate) struct Problems {
    seen: HashSet<String>,
    pub(crate) unreported: Vec<Diagnostic>,
    /// How often any has come up, reported or not.
    pub(crate) raised: u64,
}

impl Problems {
    pub(crate) fn add(&mut self, code: Code, file: &str, message: String) {
        /// Text in an alphabet that no font has would otherwise fill the memory with one for each letter.
        const MOST: usize = 256;
        self.raised += 1;
        if self.seen.len() < MOST && self.seen.insert(format!("{file}{message}")) {
            self.unreported.push(Diagnostic::new(Severity::Warning, code, file, message));
        }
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
    /// The places in `pictures` that have been [released](Self::release).
    spare: Vec<PictureId>,
    /// The one file outside the project that may be read: the font that the player has chosen.
    pub(crate) players_font: Option<FontFile>,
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
            spare: Vec::new(),
            players_font: None,
            problems: Problems::default(),
        }
    }

    /// Takes the project's files as they are now, and returns the paths of those that differ.
    pub(crate) fn refresh(&mut self, project: &Project) -> Vec<String> {
        let old = std::mem::replace(&mut self.files, by_path(project));
        let changed: Vec<_> = old
            .keys()
            .chain(self.files.keys())
            .filter(|path| old.get(*path) != self.files.get(*path))
            .cloned()
            .collect();
        self.problems.seen.clear();
        self.loaded.retain(|_, id| *id != Self::PLACEHOLDER);
        for path in &changed {
            if let Some(mut id) = self.loaded.get(path).copied() {
                let picture = self.load(path).unwrap_or_else(Picture::placeholder);
                self.pictures[id as usize].replace(picture);
                while let Some(half) = self.halves.get(&id).copied() {
                    let halved = self.pictures[id as usize].halved();
                    self.pictures[half as usize].replace(halved);
                    id = half;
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
        let path = self.files.get(path).map_or(path, Asset::path);
        let whole = |bytes: Arc<[u8]>| damage(path, &bytes).map_or(Ok(bytes), Err);
        read.and_then(whole).map_err(|(code, message)| self.problems.add(code, path, message)).ok()
    }

    /// The content of a font of the project's, or of the player's own from their disk. If there is
    /// none, that has been reported.
    pub(crate) fn font_bytes(&mut self, path: &str) -> Option<Arc<[u8]>> {
        /// As for the files of a project.
        const LARGEST: u64 = 64 << 20;
        if self.players_font.is_none_or(|it| it.path() != path) || Path::new(path).is_relative() {
            return self.bytes(path);
        }
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|it| it.take(LARGEST + 1).read_to_end(&mut bytes));
        let problem = match read {
            Err(error) => Some((Code::Unreadable, format!("the font cannot be read: {error}"))),
            Ok(length) if length as u64 > LARGEST => {
                Some((Code::Limit, "the font is larger than the limit of 64 MiB".into()))
            }
            Ok(_) => damage(path, &bytes),
        };
        let Some((code, message)) = problem else { return Some(bytes.into()) };
        self.problems.add(code, path, message);
        None
    }

    /// The picture at `path` after a `change` to its pixels, or else the placeholder. It is read
    /// afresh, and replaces the last one of this path and `variant`.
    pub(crate) fn changed_picture(
        &mut self,
        path: &str,
        variant: &str,
        change: impl FnOnce(&mut [[u8; 4]]),
    ) -> PictureId {
        let Some(mut picture) = self.decode(path) else { return Self::PLACEHOLDER };
        change(&mut picture.pixels);
        let (name, picture) = (format!("{path}\n{variant}"), picture.bled());
        if let Some(id) = self.loaded.get(&name) {
            self.pictures[*id as usize].replace(picture);
            return *id;
        }
        let id = self.hold(picture);
        *self.loaded.entry(name).or_insert(id)
    }

    /// The picture at `path`, or else the placeholder.
    pub(crate) fn picture(&mut self, path: &str) -> PictureId {
        if let Some(id) = self.loaded.get(path) {
            return *id;
        }
        let id = self.load(path).map_or(Self::PLACEHOLDER, |picture| self.hold(picture));
        *self.loaded.entry(path.to_owned()).or_insert(id)
    }

    /// Keeps a picture for quads to show.
    pub(crate) fn hold(&mut self, picture: Picture) -> PictureId {
        let Some(id) = self.spare.pop() else {
            self.pictures.push(picture);
            return self.pictures.len() as PictureId - 1;
        };
        self.pictures[id as usize] = picture;
        id
    }

    /// Frees a picture that was given to [`hold`](Self::hold), with its smaller copies and their textures.
    pub(crate) fn release(&mut self, id: PictureId) {
        self.pictures[id as usize] = Picture::empty();
        self.spare.push(id);
        if let Some(half) = self.halves.remove(&id) {
            self.release(half);
        }
    }

    /// The copy of a picture to show at `zoom` screen pixels to each of its own. A texture that is
    /// drawn at under half its size skips pixels, which breaks up its lines.
    pub(crate) fn shrunk(&mut self, id: PictureId, zoom: f32) -> PictureId {
        if !(f32::MIN_POSITIVE..0.5).contains(&zoom) || self.pictures[id as usize].size == [1, 1] {
            return id;
        }
        let known = self.halves.get(&id).copied();
        let half = known.unwrap_or_else(|| self.hold(self.pictures[id as usize].halved()));
        self.halves.entry(id).or_insert(half);
        self.shrunk(half, zoom * 2.0)
    }

    /// The texture of a picture. From now on, frames give that texture to the back end.
    pub(crate) fn texture(&mut self, id: PictureId) -> SlotTexture {
        self.pictures[id as usize].is_texture = true;
        SlotTexture::Picture(id)
    }

    fn load(&mut self, path: &str) -> Option<Picture> {
        self.decode(path).map(Picture::bled)
    }

    /// The pixels of a file as they are. If there are none, that has been reported.
    pub(crate) fn decode(&mut self, path: &str) -> Option<Picture> {
        Picture::decode(&self.bytes(path)?)
            .map_err(|message| self.problems.add(Code::Unreadable, path, message))
            .ok()
    }
}

/// A project's assets by their paths. A JPEG also stands in for a PNG of its name that is not there,
/// since scripts name pictures without their endings.
pub(crate) fn by_path(project: &Project) -> BTreeMap<String, Asset> {
    let mut files = BTreeMap::new();
    for asset in project.assets() {
        if let Some((stem, ending)) = asset.path().rsplit_once('.')
            && ["jpg", "jpeg"].iter().any(|it| it.eq_ignore_ascii_case(ending))
        {
            files.entry(format!("{stem}.png")).or_insert_with(|| asset.clone());
        }
        files.insert(asset.path().to_owned(), asset);
    }
    files
}

/// The path of what a script calls `key`. A key with an ending is a path in that folder already.
pub(crate) fn path_of(folder: &str, key: &str, ending: &str) -> String {
    let slash = if folder.is_empty() || folder.ends_with('/') { "" } else { "/" };
    format!("{folder}{slash}{key}{}", if Asset::has_ending(key) { "" } else { ending })
}
