//! What an export adds to the player: a pack, and the name of the folder that it was made from.
//!
//! A program finds it at its own end, so it is read backwards. The pack and the name come first,
//! then the length of each as a `u64`, the version as a `u32`, and the magic bytes. Numbers are
//! little endian.

use std::io::{self, Read, Seek, SeekFrom};

const MAGIC: &[u8; 16] = b"CUELINE-EXPORT\r\n";
const VERSION: u32 = 1;
/// The bytes of the version and the magic, which every version ends with.
const MARK: u64 = 4 + MAGIC.len() as u64;
/// The bytes of the two lengths.
const LENGTHS: u64 = 16;

/// A story, as an export carries it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bundle {
    /// The name of the project's folder or script. It stands in for a title and an id.
    pub name: String,
    /// The project, as [`Project::to_pack`](cueline::Project::to_pack) gives it.
    pub pack: Vec<u8>,
}

/// Why the story in an export cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    /// Its lengths do not fit the file.
    #[error("the story in this file is damaged; download or export it again")]
    Damaged,
    /// A newer `cueline` put it behind an older player.
    #[error("the story has format version {0}, and this player reads up to {VERSION}")]
    TooNew(u32),
    /// The file cannot be read.
    #[error("the story cannot be read: {0}")]
    Unreadable(#[from] io::Error),
}

impl Bundle {
    /// The bytes to put at the end of a program, or in a page.
    pub fn to_bytes(&self) -> Vec<u8> {
        let lengths = [self.pack.len(), self.name.len()].map(|it| (it as u64).to_le_bytes());
        let (name, version) = (self.name.as_bytes(), VERSION.to_le_bytes());
        [&self.pack[..], name, lengths.as_flattened(), &version, MAGIC].concat()
    }

    /// The bundle at the end of a file, if it has one.
    ///
    /// # Errors
    /// It has one, which is damaged or too new.
    pub fn at_end_of(mut file: impl Read + Seek) -> Result<Option<Self>, BundleError> {
        let Some(mark) = file.seek(SeekFrom::End(0))?.checked_sub(MARK) else { return Ok(None) };
        file.seek(SeekFrom::Start(mark))?;
        let version = u32::from_le_bytes(take(&mut file)?);
        if take(&mut file)? != *MAGIC {
            return Ok(None);
        }
        if version > VERSION {
            return Err(BundleError::TooNew(version));
        }
        let end = mark.checked_sub(LENGTHS).ok_or(BundleError::Damaged)?;
        file.seek(SeekFrom::Start(end))?;
        let [pack, name] = [take(&mut file)?, take(&mut file)?].map(u64::from_le_bytes);
        let start = end.checked_sub(name).and_then(|it| it.checked_sub(pack));
        file.seek(SeekFrom::Start(start.ok_or(BundleError::Damaged)?))?;
        let (mut pack, mut name) = (vec![0; pack as usize], vec![0; name as usize]);
        file.read_exact(&mut pack)?;
        file.read_exact(&mut name)?;
        Ok(Some(Self { name: String::from_utf8(name).map_err(|_| BundleError::Damaged)?, pack }))
    }
}

fn take<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}
