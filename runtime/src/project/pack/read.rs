//! Reads a pack of any version.

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::xxh3_64;

use super::{MAGIC, VERSION};
use crate::base::deferred::{self, Deferred, PackBytes, PackEntry, damaged_pack};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::{ARCHIVE_BYTES, FILE_BYTES};
use crate::base::path;
use crate::base::version::too_new;
use crate::project::{Changes, Content};

/// The magic bytes and the version.
const HEADING: usize = MAGIC.len() + size_of::<u32>();

/// The pack in a file, of which only the index and what a story needs at once are read.
pub(in crate::project) fn open(path: &Path) -> Result<Changes, Diagnostic> {
    let opened = File::open(path).and_then(|file| Ok((file.metadata()?.len(), file)));
    let (size, file) = opened.map_err(|error| deferred::unreadable("", &error))?;
    if size > ARCHIVE_BYTES as u64 {
        return Err(deferred::too_large("", ARCHIVE_BYTES));
    }
    read(PackBytes::File(Mutex::new(file)), size as usize)
}

pub(super) fn from_memory(pack: &[u8]) -> Result<Changes, Diagnostic> {
    read(PackBytes::Memory(pack.to_vec()), pack.len())
}

fn read(pack: PackBytes, size: usize) -> Result<Changes, Diagnostic> {
    let heading = pack.bytes(0, HEADING.min(size)).unwrap_or_default();
    let mut rest = heading.strip_prefix(MAGIC).ok_or_else(|| {
        Diagnostic::error(Code::Unreadable, "", "this is not a Cueline pack")
            .with_help("`cueline pack` writes one")
    })?;
    let changes = match (number(&mut rest), pack) {
        (Some(1), PackBytes::Memory(whole)) => version_1(&whole),
        (Some(1), file) => file.bytes(0, size).and_then(|whole| version_1(&whole)),
        (Some(2), pack) => version_2(&Arc::new(pack), size),
        (Some(0) | None, _) => None,
        (Some(newer), _) => {
            return Err(too_new(Code::Unsupported, "pack", newer as u64, VERSION.into()));
        }
    };
    changes.ok_or_else(|| damaged_pack(""))
}

/// Version 1 has no index. After the focus come each file's path and content, with their lengths
/// in front, and then one checksum.
fn version_1(pack: &[u8]) -> Option<Changes> {
    let mut rest = checked(pack)?.get(HEADING..)?;
    let mut changes = focused(&mut rest)?;
    while !rest.is_empty() {
        changes = changes.write(&file_name(&mut rest)?, take(&mut rest)?);
    }
    Some(changes)
}

fn version_2(pack: &Arc<PackBytes>, pack_size: usize) -> Option<Changes> {
    let index_size = number(&mut &*pack.bytes(HEADING, size_of::<u32>())?)?;
    let index_start = HEADING + size_of::<u32>();
    let end_of = |start: usize, size| start.checked_add(size).filter(|end| *end <= pack_size);
    let mut start = end_of(index_start + size_of::<u64>(), index_size)?;
    let head = pack.bytes(0, start)?;
    let mut index = checked(&head)?.get(index_start..)?;
    let (mut changes, mut room) = (focused(&mut index)?, ARCHIVE_BYTES);
    while !index.is_empty() {
        let (name, stored, size) =
            (file_name(&mut index)?, number(&mut index)?, number(&mut index)?);
        let checksum = u64::from_le_bytes(index.split_off(..size_of::<u64>())?.try_into().ok()?);
        let entry = PackEntry { start, stored, size, checksum };
        start = end_of(start, stored)?;
        let content = if Content::is_deferred(&name, size as u64) {
            // What is in memory anyway costs little to verify now.
            let is_whole = match &**pack {
                PackBytes::Memory(whole) => xxh3_64(&whole[entry.start..start]) == checksum,
                PackBytes::File(_) => true,
            };
            let is_bounded = size <= FILE_BYTES.max(stored);
            (is_whole && is_bounded)
                .then(|| Content::Deferred(Deferred::in_pack(&name, pack.clone(), entry)))?
        } else {
            room = room.checked_sub(size)?;
            Content::of(&pack.unpack(entry)?)
        };
        changes = changes.with(&name, Some(content));
    }
    (start == pack_size).then_some(changes)
}

/// All but the checksum at the end, if that is right.
fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (body, checksum) = bytes.split_last_chunk()?;
    (xxh3_64(body).to_le_bytes() == *checksum).then_some(body)
}

/// No files yet, and the one script that the project is, if it is one.
fn focused(rest: &mut &[u8]) -> Option<Changes> {
    let focus = str::from_utf8(take(rest)?).ok()?;
    Some(Changes { focus: (!focus.is_empty()).then(|| focus.to_owned()), ..Changes::new() })
}

fn file_name(rest: &mut &[u8]) -> Option<String> {
    path::tidy(str::from_utf8(take(rest)?).ok()?)
}

fn number(rest: &mut &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(rest.split_off(..size_of::<u32>())?.try_into().ok()?) as usize)
}

fn take<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = number(rest)?;
    rest.split_off(..length)
}
