//! Quick looks at text, which spare the parsers what has nothing in it to parse.

use memchr::{memchr, memchr2, memchr3};

/// Whether `text` has either of two ASCII characters.
pub(crate) fn has_any(text: &str, [one, other]: &[u8; 2]) -> bool {
    memchr2(*one, *other, text.as_bytes()).is_some()
}

/// The words before the first character that can start markup in any format, and the rest.
pub(crate) fn split_at_markup(text: &str) -> (&str, &str) {
    let first = memchr3(b'[', b'<', b'{', text.as_bytes()).unwrap_or(text.len());
    text.split_at(memchr(b'\\', &text.as_bytes()[..first]).unwrap_or(first))
}
