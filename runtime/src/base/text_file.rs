//! Text files as they are on disk, with their encoding and line ends.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::limits;
use crate::base::source::Source;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// A text file with its encoding and line ends, so that a tool can save it as it was saved.
///
/// The default is an empty file in UTF-8, with `\n` for line ends.
///
/// ```
/// let file = cueline::TextFile::decode("a.dlg", b"\xEF\xBB\xBF:: a\r\n")?;
/// assert_eq!(file.encode(":: b\n"), b"\xEF\xBB\xBF:: b\r\n");
/// # Ok::<(), cueline::Diagnostic>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextFile {
    /// The text with its own line ends, and without a byte-order mark.
    text: String,
    encoding: &'static Encoding,
    has_byte_order_mark: bool,
}

impl Default for TextFile {
    fn default() -> Self {
        Self { text: String::new(), encoding: UTF_8, has_byte_order_mark: false }
    }
}

impl TextFile {
    /// Decodes UTF-8 or UTF-16. `path` is what a diagnostic calls the file.
    ///
    /// A `.po` file may be in the charset that its header names. It is then saved as UTF-8.
    ///
    /// # Errors
    /// The file has another encoding, or is past the size limit.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > limits::FILE_BYTES {
            return Err(crate::base::deferred::too_large(path, limits::FILE_BYTES));
        }
        // Version 1 of every format may be UTF-16 without a byte-order mark.
        let unmarked = match bytes {
            [1..=0x7F, 0, _, 0, ..] => UTF_16LE,
            [0, 1..=0x7F, 0, ..] => UTF_16BE,
            _ => UTF_8,
        };
        let (text, encoding, is_damaged) = unmarked.decode(bytes);
        if is_damaged && let Some(text) = decode_po(path, bytes) {
            return Ok(Self { text, ..Self::default() });
        }
        let (at, cause) = match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_damaged) {
            _ if text.contains('\0') => (0, "it holds binary data, or is UTF-32"),
            Some(at) if encoding == UTF_8 => {
                (at, "it seems to use a legacy encoding such as Windows-1252 or Latin-1")
            }
            Some(at) => (at, "it starts as UTF-16, but is damaged here"),
            None => {
                let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
                return Ok(Self { text: text.into_owned(), encoding, has_byte_order_mark });
            }
        };
        let readable = Source::new(path, text[..at].to_owned());
        let end = readable.text().len();
        let message = format!("the file is not UTF-8 text: {cause}");
        Err(readable
            .diagnostic(Severity::Error, Code::Encoding, end..end, message)
            .with_help("save it again with the encoding UTF-8"))
    }

    /// The bytes of other text, whose lines end in `\n`, in this file's encoding and line ends.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.bytes_of(&text.replace('\n', self.line_end()))
    }

    pub(crate) fn into_text(self) -> String {
        self.text
    }

    /// An empty file in the style that Excel opens rightly by a double click.
    pub(crate) fn for_spreadsheets() -> Self {
        Self { text: "\r\n".to_owned(), encoding: UTF_8, has_byte_order_mark: true }
    }

    /// The file's bytes, with other text in ascending ranges of its [`Source`].
    pub(crate) fn with_edits(&self, edits: &[(Range<usize>, String)]) -> Vec<u8> {
        let (mut changed, mut rest, mut passed) = (String::new(), self.text.as_str(), 0);
        let mut pass_to = |offset: usize| {
            let mut length = 0;
            for _ in std::mem::replace(&mut passed, offset)..offset {
                // A source has one byte where the file has these two.
                length += if rest.as_bytes()[length..].starts_with(b"\r\n") { 2 } else { 1 };
            }
            let before;
            (before, rest) = rest.split_at(length);
            before
        };
        for (range, text) in edits {
            changed.extend([pass_to(range.start), &text.replace('\n', self.line_end())]);
            pass_to(range.end);
        }
        self.bytes_of(&(changed + rest))
    }

    /// How the file's first line ends.
    pub(crate) fn line_end(&self) -> &'static str {
        match self.text.find(['\r', '\n']).map(|at| &self.text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// Encodes text whose line ends are already the file's. `encoding_rs` writes no UTF-16.
    fn bytes_of(&self, text: &str) -> Vec<u8> {
        let text = [if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" }, text].concat();
        if self.encoding == UTF_8 {
            return text.into_bytes();
        }
        let unit = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        text.encode_utf16().flat_map(unit).collect()
    }
}

/// The charset that the header of a PO file names, and where that name stands.
pub(crate) fn po_charset(header: &[u8]) -> Option<(&'static Encoding, Range<usize>)> {
    const KEY: &[u8] = b"charset=";
    let start = memchr::memmem::find(header, KEY)? + KEY.len();
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let name = start..start + header[start..].iter().take_while(is_name).count();
    Some((Encoding::for_label(&header[name.clone()])?, name))
}

/// The text of a PO file in another charset, with UTF-8 named in that one's place.
fn decode_po(path: &str, bytes: &[u8]) -> Option<String> {
    let (charset, name) = po_charset(bytes).filter(|_| super::path::ends_with(path, ".po"))?;
    let renamed = [&bytes[..name.start], b"UTF-8", &bytes[name.end..]].concat();
    Some(charset.decode_without_bom_handling_and_without_replacement(&renamed)?.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = ":: café\nÇa va?\n";

    #[test]
    fn every_common_way_to_save_reads_alike() {
        let windows = CLEAN.replace('\n', "\r\n");
        let units = |text: &str, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        let marked = format!("\u{FEFF}{windows}");
        let files = [
            CLEAN.replace('\n', "\r").into_bytes(),
            marked.clone().into_bytes(),
            units(&marked, u16::to_le_bytes),
            units(&marked, u16::to_be_bytes),
            units(&windows, u16::to_le_bytes),
            units(&windows, u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(Source::decode("a.dlg", &bytes).unwrap().text(), CLEAN);
            assert_eq!(TextFile::decode("a.dlg", &bytes).unwrap().encode(CLEAN), bytes);
        }
    }

    #[test]
    fn a_legacy_encoding_is_named_at_its_first_byte() {
        let error = Source::decode("a.dlg", b":: a\ncaf\xE9\n").unwrap_err();
        assert_eq!((error.code, error.line, error.column), (Code::Encoding, 2, 4));
        assert!(error.message.contains("Latin-1"));
    }

    #[test]
    fn utf_32_and_damaged_utf_16_are_named() {
        let message = |bytes: &[u8]| TextFile::decode("a.dlg", bytes).unwrap_err().message;
        assert!(message(b"\xFF\xFE\0\0a\0\0\0").contains("UTF-32"));
        assert!(message(b"\0\0\xFE\xFF\0\0\0a").contains("UTF-32"));
        assert!(message(b"\xFF\xFEa\0\x00\xD8b\0").contains("damaged"));
    }
}
