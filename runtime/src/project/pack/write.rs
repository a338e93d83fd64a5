//! Writes a pack of the latest version.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64;

use super::{MAGIC, VERSION};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::limits::ARCHIVE_BYTES;
use crate::base::path;
use crate::project::{Content, Files};
use crate::story::locale::table::po;

/// Files that are compressed already.
const COMPRESSED: [&str; 5] = [".png", ".jpg", ".jpeg", ".ogg", ".cmpkg"];
/// DEFLATE's usual balance of size and time.
const LEVEL: u8 = 6;

pub(super) fn pack(focus: Option<&str>, files: &Files) -> Result<Vec<u8>, Diagnostic> {
    let (mut index, mut body, mut held) = (Vec::new(), Vec::new(), 0);
    put_name(&mut index, focus.unwrap_or_default());
    for (name, content) in files.iter().filter(|(_, it)| !matches!(it, Content::Misnamed(_))) {
        let content = shipped(name, content)?;
        let stored = compressed(name, &content);
        put_name(&mut index, name);
        put_size(&mut index, stored.len());
        put_size(&mut index, content.len());
        index.extend(xxh3_64(&stored).to_le_bytes());
        body.extend_from_slice(&stored);
        if !Content::is_deferred(name, content.len() as u64) {
            held += content.len();
        }
        if held.max(size_of::<[u64; 4]>() + index.len() + body.len()) > ARCHIVE_BYTES {
            let limit = ARCHIVE_BYTES >> 20;
            let message = format!("the pack is larger than the limit of {limit} MiB");
            return Err(Diagnostic::error(Code::Limit, "", message));
        }
    }
    let mut head = [MAGIC, &VERSION.to_le_bytes()].concat();
    put_size(&mut head, index.len());
    head.append(&mut index);
    head.extend(xxh3_64(&head).to_le_bytes());
    body.splice(..0, head);
    Ok(body)
}

/// What a player gets of a file.
fn shipped<'a>(name: &str, content: &'a Content) -> Result<Cow<'a, [u8]>, Diagnostic> {
    let bytes = match content {
        Content::Deferred(file) => Cow::Owned(file.read()?),
        Content::Built(_) => {
            let message = "a script that is built in Rust cannot be packed";
            return Err(Diagnostic::error(Code::Unsupported, name, message));
        }
        held => Cow::Borrowed(held.bytes()?),
    };
    let table = path::ends_with(name, ".po").then(|| str::from_utf8(&bytes).ok()).flatten();
    Ok(table.map(po::without_comments).map_or(bytes, |text| text.into_bytes().into()))
}

/// The smaller of a file's content and its compressed form.
fn compressed<'a>(name: &str, content: &'a [u8]) -> Cow<'a, [u8]> {
    let is_worth_trying = !COMPRESSED.iter().any(|ending| path::ends_with(name, ending));
    let deflated = is_worth_trying.then(|| miniz_oxide::deflate::compress_to_vec(content, LEVEL));
    deflated.filter(|it| it.len() < content.len()).map_or(content.into(), Cow::Owned)
}

fn put_size(bytes: &mut Vec<u8>, size: usize) {
    bytes.extend((size as u32).to_le_bytes());
}

fn put_name(bytes: &mut Vec<u8>, name: &str) {
    put_size(bytes, name.len());
    bytes.extend_from_slice(name.as_bytes());
}
