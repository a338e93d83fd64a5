//! `.cmpkg` archives: an export, and its media.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::source::Source;
use crate::base::{limits, path};
use crate::formats::{Archive, Format};

pub(crate) const PACKAGE: Archive = Archive { script: unpack, members, media };

/// The most that one picture, clip or video may unpack to.
const MEDIA_BYTES: usize = 256 << 20;
/// How many members are unpacked to see whether they are the export.
const CANDIDATES: usize = 8;

struct Package<'a> {
    file: &'a str,
    archive: ZipArchive<Cursor<&'a [u8]>>,
}

impl<'a> Package<'a> {
    fn open(file: &'a str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            Diagnostic::error(Code::Unreadable, file, format!("this is no CMPKG archive: {error}"))
        })?;
        Ok(Self { file, archive })
    }

    /// The index and path of each member, but for those whose path would leave the archive.
    fn members(&self) -> Vec<(usize, String)> {
        (0..self.archive.len())
            .filter_map(|index| {
                Some((index, path::join("", &self.archive.name_for_index(index)?.ok()?)?))
            })
            .collect()
    }

    fn read(&mut self, index: usize, name: &str, limit: usize) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        let read = self
            .archive
            .by_index(index)
            .map_err(std::io::Error::from)
            .and_then(|member| member.take(limit as u64 + 1).read_to_end(&mut bytes));
        match read {
            Ok(length) if length > limit => Err(Diagnostic::error(
                Code::Limit,
                self.file,
                format!("`{name}` is larger than the limit of {} MiB", limit >> 20),
            )),
            Ok(_) => Ok(bytes),
            Err(error) => Err(Diagnostic::error(
                Code::Unreadable,
                self.file,
                format!("`{name}` cannot be unpacked: {error}"),
            )),
        }
    }
}

/// The export in an archive. Diagnostics name the archive, and count lines in the export.
pub(super) fn unpack(file: &str, bytes: &[u8]) -> Result<Source, Diagnostic> {
    let mut package = Package::open(file, bytes)?;
    let members = package.members();
    let mut exports: Vec<_> = members
        .iter()
        .filter_map(|(index, name)| {
            Some((
                *index,
                name,
                Format::of(name)
                    .filter(|_| [".json", ".xml"].iter().any(|it| path::ends_with(name, it)))?,
            ))
        })
        .collect();
    exports.sort_by_key(|(_, name, _)| name.matches('/').count());
    for (index, name, format) in exports.into_iter().take(CANDIDATES) {
        let bytes = package.read(index, name, limits::FILE_BYTES)?;
        if format.recognises(name, &bytes) {
            return Source::decode(file, &bytes);
        }
    }
    let help = "in ChatMapper, export the project as JSON, XML or CMPKG".to_owned();
    Err(Diagnostic::error(Code::Unsupported, file, "the archive holds no JSON or XML export")
        .with_help(help))
}

/// The member at `wanted`, in any letter case; or else one in a folder above that.
fn media(file: &str, bytes: &[u8], wanted: &str) -> Option<Result<Vec<u8>, Diagnostic>> {
    let (mut package, wanted) = (Package::open(file, bytes).ok()?, path::join("", wanted)?);
    let members = package.members();
    let exact = members.iter().find(|(_, name)| name.eq_ignore_ascii_case(&wanted));
    let (index, name) = exact.or_else(|| {
        members.iter().find(|(_, name)| path::ends_with(name, &format!("/{wanted}")))
    })?;
    Some(package.read(*index, name, MEDIA_BYTES))
}

/// The path of each member.
fn members(file: &str, bytes: &[u8]) -> Vec<String> {
    let members = Package::open(file, bytes).map(|package| package.members());
    members.unwrap_or_default().into_iter().map(|(_, name)| name).collect()
}
