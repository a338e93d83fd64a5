//! Packs: all of a project as one file, to ship.
//!
//! After the magic bytes come the version, the length of the index, the index, the XXH3 of all
//! before it, and then what is stored of each file. The index has the name of the one script that the
//! project is or else an empty one, and for each file its path, its stored size, its own size, and
//! the XXH3 of what is stored. A file whose sizes differ is compressed with DEFLATE. A path that ends
//! in `/` says only that a folder exists.
//!
//! Numbers are little endian. A checksum is a `u64` and any other a `u32`, and a name has its length in front.

mod read;
mod write;

pub(super) use read::open;

use super::Project;
use crate::base::diagnostic::Errors;

pub(super) const EXTENSION: &str = "cuepack";
/// The line ends show a transfer that took it for text.
const MAGIC: &[u8] = b"CUEPACK\r\n\0";
const VERSION: u32 = 2;

impl Project {
    /// The project in a pack that `cueline pack` wrote, as from `include_bytes!` or a download.
    /// It keeps a copy of the pack, where [`load`](Self::load) reads pictures and sounds from disk as they are wanted.
    ///
    /// ```
    /// use cueline::{Changes, Project};
    ///
    /// let pack = Project::new(Changes::new().write("inn.dlg", ":: inn\nWarm.\n"))?.to_pack()?;
    /// assert!(Project::from_pack(&pack)?.story().node("inn").is_some());
    /// # Ok::<(), cueline::Errors>(())
    /// ```
    ///
    /// # Errors
    /// It is no pack, is damaged or is of a newer format; or as for [`new`](Self::new).
    pub fn from_pack(bytes: &[u8]) -> Result<Self, Errors> {
        Self::new(read::from_memory(bytes)?)
    }

    /// Every file that it holds, assets included, as a pack. The same files give the same bytes.
    /// The comments of PO tables are left out.
    ///
    /// # Errors
    /// The project has errors, a file cannot be read, a script was built in Rust, or it is too large.
    pub fn to_pack(&self) -> Result<Vec<u8>, Errors> {
        Errors::among(self.all_diagnostics())?;
        Ok(write::pack(self.focus.as_deref(), &self.files)?)
    }
}
