//! Finds assets that are cut short or of the wrong kind, without decoding them.
//!
//! A decoder takes half a font or sound without a word, and letters or speech are then just missing.

use cueline::Code;

use super::jpeg;
use super::picture::oversize;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Png,
    Jpeg,
    Font,
    Sound,
}

type IsWhole = fn(&[u8]) -> Option<bool>;

/// How each format that can be used starts, and how to tell that all of it is there.
const FORMATS: [(&[u8], Kind, IsWhole); 8] = [
    (b"\x89PNG\r\n\x1a\n", Kind::Png, png),
    (jpeg::SIGNATURE, Kind::Jpeg, jpeg),
    (b"\0\x01\0\0", Kind::Font, font),
    (b"true", Kind::Font, font),
    (b"OTTO", Kind::Font, font),
    (b"ttcf", Kind::Font, collection),
    (b"OggS", Kind::Sound, ogg),
    (b"RIFF", Kind::Sound, wav),
];

/// What is often found under the ending of something else.
const IMPOSTORS: [(&[u8], &str); 7] = [
    (jpeg::SIGNATURE, "a JPEG picture"),
    (b"GIF8", "a GIF picture"),
    (b"\x89PNG", "a PNG picture"),
    (b"wOF", "a WOFF font"),
    (b"ID3", "an MP3 sound"),
    (b"version https://git-lfs", "a pointer of Git LFS, so run `git lfs pull`"),
    (b"<", "markup, perhaps a web page"),
];

/// What is wrong with a file that is to be what its ending says.
pub(crate) fn damage(path: &str, bytes: &[u8]) -> Option<(Code, String)> {
    let (kind, name) = match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "png" => (Kind::Png, "PNG picture"),
        "jpg" | "jpeg" => (Kind::Jpeg, "JPEG picture"),
        "ttf" | "otf" | "ttc" => (Kind::Font, "TrueType or OpenType font"),
        "ogg" | "wav" => (Kind::Sound, "Ogg Vorbis or WAV sound"),
        _ => return None,
    };
    let format = FORMATS.iter().find(|(start, own, _)| *own == kind && bytes.starts_with(start));
    // An Ogg stream starts with a page of one packet, which names its codec.
    let codec = bytes.strip_prefix(b"OggS").and_then(|page| page.get(24..32));
    if let Some(codec) = codec.filter(|it| kind == Kind::Sound && !it.starts_with(b"\x01vorbis")) {
        let other = if codec == b"OpusHead" { "Ogg Opus" } else { "Ogg with another codec" };
        return Some((Code::Unreadable, format!("this is no {name}: it is {other}")));
    }
    let message = match (format, IMPOSTORS.iter().find(|(start, _)| bytes.starts_with(start))) {
        (Some((.., is_whole)), _) if is_whole(bytes) == Some(true) => {
            let size = match kind {
                Kind::Png => {
                    let (width, height) = png::Decoder::new(bytes).read_header_info().ok()?.size();
                    [width as usize, height as usize]
                }
                Kind::Jpeg => match jpeg::open(bytes) {
                    Ok((_, size)) => size,
                    Err(message) => return Some((Code::Unreadable, message)),
                },
                // Decoders divide by it.
                Kind::Sound if wav_sample_rate(bytes) == Some(0) => {
                    return Some((
                        Code::Unreadable,
                        "this WAV sound has a sample rate of 0".into(),
                    ));
                }
                Kind::Font | Kind::Sound => return None,
            };
            return Some((Code::Limit, oversize(size)?));
        }
        (Some(_), _) => format!("this {name} is cut short or damaged"),
        (None, Some((_, other))) => format!("this is no {name}: it is {other}"),
        (None, None) if bytes.is_empty() => format!("this is no {name}: it is empty"),
        (None, None) => format!("this is no {name}"),
    };
    Some((Code::Unreadable, message))
}

/// The big-endian number of `width` bytes at a place.
fn number(bytes: &[u8], at: usize, width: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..width)?.iter().fold(0, |sum, byte| sum << 8 | usize::from(*byte)))
}

fn little_endian(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn png(bytes: &[u8]) -> Option<bool> {
    let mut chunks = bytes.get(8..)?;
    while chunks.get(4..8)? != b"IEND" {
        chunks = chunks.get(12..)?.get(number(chunks, 0, 4)?..)?;
    }
    Some(chunks.len() >= 12)
}

/// A whole JPEG has its end marker after the start of its first scan. A thumbnail comes before that.
fn jpeg(bytes: &[u8]) -> Option<bool> {
    let mut segments = bytes.get(2..)?;
    while !segments.starts_with(b"\xff\xda") {
        let is_padding = segments.starts_with(b"\xff\xff");
        segments = segments.get(if is_padding { 1 } else { 2 + number(segments, 2, 2)? }..)?;
    }
    Some(segments.windows(2).rev().any(|marker| marker == b"\xff\xd9"))
}

fn font(bytes: &[u8]) -> Option<bool> {
    has_tables(bytes, 0)
}

/// The last font of a collection is the one that a cut would reach.
fn collection(bytes: &[u8]) -> Option<bool> {
    has_tables(bytes, number(bytes, number(bytes, 8, 4)?.checked_mul(4)?.checked_add(8)?, 4)?)
}

fn has_tables(bytes: &[u8], start: usize) -> Option<bool> {
    let directory = bytes.get(start..)?;
    for record in (0..number(directory, 4, 2)?).map(|index| 12 + 16 * index) {
        bytes
            .get(number(directory, record + 8, 4)?..)?
            .get(..number(directory, record + 12, 4)?)?;
    }
    Some(true)
}

fn ogg(mut pages: &[u8]) -> Option<bool> {
    const IS_LAST: u8 = 4;
    loop {
        let (flags, count) = (pages.strip_prefix(b"OggS")?.get(1)?, number(pages, 26, 1)?);
        let length: usize = pages.get(27..27 + count)?.iter().copied().map(usize::from).sum();
        pages = pages.get(27 + count + length..)?;
        if flags & IS_LAST != 0 {
            return Some(true);
        }
    }
}

fn wav(bytes: &[u8]) -> Option<bool> {
    /// A program that wrote to a pipe could not know the length, and put one at least this large.
    const STREAMED: u32 = 0x7fff_0000;
    let length = little_endian(bytes, 4)?;
    Some(bytes.get(8..12)? == b"WAVE" && (length >= STREAMED || length as usize <= bytes.len()))
}

fn wav_sample_rate(bytes: &[u8]) -> Option<u32> {
    let mut chunks = bytes.strip_prefix(b"RIFF")?.get(8..)?;
    while !chunks.starts_with(b"fmt ") {
        let length = little_endian(chunks, 4)?.checked_next_multiple_of(2)?;
        chunks = chunks.get(8..)?.get(length as usize..)?;
    }
    little_endian(chunks, 12)
}
