//! Files that a project knows of, and reads only when they are wanted.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::key::Key;
use crate::base::limits;

/// One version of a file that has been seen but not read. Two are equal while the file has not changed.
#[derive(Debug, Clone)]
pub(crate) struct Deferred(Arc<Unread>);

#[derive(Debug)]
struct Unread {
    name: String,
    place: Place,
    kept: OnceLock<Result<Vec<u8>, Diagnostic>>,
}

#[derive(Debug)]
enum Place {
    /// The key changes whenever the file is written.
    Disk(PathBuf, Key),
    Pack(Arc<PackBytes>, PackEntry),
}

/// All of a pack. Its file stays open, so that a patch that replaces it does not change what is read.
#[derive(Debug)]
pub(crate) enum PackBytes {
    File(Mutex<File>),
    Memory(Vec<u8>),
}

/// Where a file is in a pack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PackEntry {
    pub(crate) start: usize,
    /// Its size in the pack. If that is not its `size`, it is compressed with DEFLATE.
    pub(crate) stored: usize,
    pub(crate) size: usize,
    /// The XXH3 of what is stored.
    pub(crate) checksum: u64,
}

impl Deferred {
    pub(crate) fn on_disk(name: &str, file: &Path, version: Key) -> Self {
        Self::new(name, Place::Disk(file.to_owned(), version))
    }

    pub(crate) fn in_pack(name: &str, pack: Arc<PackBytes>, entry: PackEntry) -> Self {
        Self::new(name, Place::Pack(pack, entry))
    }

    fn new(name: &str, place: Place) -> Self {
        Self(Arc::new(Unread { name: name.to_owned(), place, kept: OnceLock::new() }))
    }

    /// Reads it now, and keeps nothing.
    pub(crate) fn read(&self) -> Result<Vec<u8>, Diagnostic> {
        let Unread { name, place, .. } = &*self.0;
        match place {
            Place::Disk(file, _) => read_whole(name, file, limits::FILE_BYTES),
            Place::Pack(pack, entry) => pack.unpack(*entry).ok_or_else(|| damaged_pack(name)),
        }
    }

    /// Its bytes as they were at the first call. A tool that rewrites a file must see one version of it.
    pub(crate) fn kept(&self) -> Result<&[u8], Diagnostic> {
        self.0.kept.get_or_init(|| self.read()).as_deref().map_err(Clone::clone)
    }
}

impl PartialEq for Deferred {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0.place, &other.0.place) {
            (Place::Disk(one, was), Place::Disk(other, now)) => (one, was) == (other, now),
            _ => Arc::ptr_eq(&self.0, &other.0),
        }
    }
}

impl PackBytes {
    /// `None` if the pack ends before them, or cannot be read.
    pub(crate) fn bytes(&self, start: usize, length: usize) -> Option<Vec<u8>> {
        match self {
            Self::Memory(pack) => Some(pack.get(start..)?.get(..length)?.to_vec()),
            Self::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let mut bytes = vec![0; length];
                file.seek(SeekFrom::Start(start as u64)).ok()?;
                file.read_exact(&mut bytes).ok().map(|()| bytes)
            }
        }
    }

    /// The content of a file. `None` if it is not as it was packed.
    pub(crate) fn unpack(&self, entry: PackEntry) -> Option<Vec<u8>> {
        let stored = self.bytes(entry.start, entry.stored)?;
        if xxh3_64(&stored) != entry.checksum {
            return None;
        }
        if entry.stored == entry.size {
            return Some(stored);
        }
        let content = miniz_oxide::inflate::decompress_to_vec_with_limit(&stored, entry.size).ok();
        content.filter(|content| content.len() == entry.size)
    }
}

pub(crate) fn damaged_pack(name: &str) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, name, "the pack is cut short or damaged")
        .with_help("pack or download it again")
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, name, format!("it cannot be read: {error}"))
}

pub(crate) fn too_large(name: &str, limit: usize) -> Diagnostic {
    let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
    Diagnostic::error(Code::Limit, name, message)
}

pub(crate) fn read_whole(name: &str, file: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let read = File::open(file).and_then(|file| {
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit as u64) as usize);
        file.take(limit as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    });
    match read {
        Ok(bytes) if bytes.len() > limit => Err(too_large(name, limit)),
        read => read.map_err(|error| unreadable(name, &error)),
    }
}
