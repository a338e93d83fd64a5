//! Packs: all of a project as one file, to ship.
//!
//! After the magic bytes come the version, the name of the one script that the project is or else
//! an empty one, each file's path and content, and the XXH3 of all before it. Numbers are little
//! endian, and each name, path and content has its length in front, as a `u32`. A path that
//! ends in `/` says only that a folder exists.

use xxhash_rust::xxh3::xxh3_64;

use super::{Changes, Content, Project, folder};
use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::base::limits::{ARCHIVE_BYTES, FILE_BYTES};
use crate::base::path;
use crate::base::version::too_new;

pub(super) const EXTENSION: &str = "cuepack";
/// The line ends show a transfer that took it for text.
const MAGIC: &[u8] = b"CUEPACK\r\n\0";
const VERSION: u32 = 1;

impl Project {
    /// The project in a pack that `cueline pack` wrote, as from `include_bytes!` or a download.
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
        Self::new(read(bytes)?)
    }

    /// Every file that it holds, assets included, as a pack. The same files give the same bytes.
    ///
    /// # Errors
    /// The project has errors, a file cannot be read, a script was built in Rust, or it is too large.
    pub fn to_pack(&self) -> Result<Vec<u8>, Errors> {
        Errors::among(self.diagnostics.clone())?;
        let mut pack = [MAGIC, &VERSION.to_le_bytes()].concat();
        put(&mut pack, self.focus.as_deref().unwrap_or_default().as_bytes())?;
        for (name, content) in &self.files {
            if let Content::Misnamed(_) = content {
                continue;
            }
            put(&mut pack, name.as_bytes())?;
            match content {
                Content::OnDisk(file) => {
                    put(&mut pack, &folder::read_whole(name, &file.0, FILE_BYTES)?)?;
                }
                Content::Built(_) => {
                    let message = "a script that is built in Rust cannot be packed";
                    return Err(Diagnostic::error(Code::Unsupported, name, message).into());
                }
                held => put(&mut pack, held.bytes()?)?,
            }
        }
        pack.extend(xxh3_64(&pack).to_le_bytes());
        Ok(pack)
    }
}

fn put(pack: &mut Vec<u8>, bytes: &[u8]) -> Result<(), Diagnostic> {
    if pack.len() + size_of::<u32>() + bytes.len() + size_of::<u64>() > ARCHIVE_BYTES {
        let message = format!("the pack is larger than the limit of {} MiB", ARCHIVE_BYTES >> 20);
        return Err(Diagnostic::error(Code::Limit, "", message));
    }
    pack.extend((bytes.len() as u32).to_le_bytes());
    pack.extend(bytes);
    Ok(())
}

pub(super) fn read(pack: &[u8]) -> Result<Changes, Diagnostic> {
    let refuse = |code, message: String, help: &str| {
        Diagnostic::error(code, "", message).with_help(help.to_owned())
    };
    let damaged = || {
        refuse(
            Code::Unreadable,
            "the pack is cut short or damaged".into(),
            "pack or download it again",
        )
    };
    let mut rest = pack.strip_prefix(MAGIC).ok_or_else(|| {
        refuse(Code::Unreadable, "this is not a Cueline pack".into(), "`cueline pack` writes one")
    })?;
    let version = number(&mut rest).ok_or_else(damaged)?;
    if version > VERSION {
        return Err(too_new(Code::Unsupported, "pack", version.into(), VERSION.into()));
    }
    let is_whole =
        |(_, sum): &(_, &[u8; 8])| xxh3_64(&pack[..pack.len() - sum.len()]).to_le_bytes() == **sum;
    rest.split_last_chunk().filter(is_whole).and_then(|(body, _)| files(body)).ok_or_else(damaged)
}

fn files(mut rest: &[u8]) -> Option<Changes> {
    let focus = str::from_utf8(take(&mut rest)?).ok()?;
    let mut changes =
        Changes { focus: (!focus.is_empty()).then(|| focus.to_owned()), ..Changes::new() };
    while !rest.is_empty() {
        let name = path::tidy(str::from_utf8(take(&mut rest)?).ok()?)?;
        changes = changes.write(&name, take(&mut rest)?);
    }
    Some(changes)
}

fn number(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(rest.split_off(..size_of::<u32>())?.try_into().ok()?))
}

fn take<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = number(rest)?;
    rest.split_off(..length as usize)
}
