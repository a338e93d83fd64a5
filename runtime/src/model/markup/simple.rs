//! A shortcut past the grammars for the markup that most lines have: holes with no string or colon in
//! them, and tags that are only a name and close in order.

use std::ops::Range;

use smallvec::SmallVec;

use super::Form;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SimplePiece<'a> {
    Words,
    Hole,
    Tag(Form, &'a str),
}

pub(crate) type SimplePieces<'a> = SmallVec<[(SimplePiece<'a>, Range<usize>); 6]>;

/// The pieces of `text`, each with its bytes. `None` if it has anything that needs a grammar.
///
/// `is_simple_name` says whether a tag of this name is nothing special in the text's format.
pub(crate) fn split(text: &str, is_simple_name: fn(&str) -> bool) -> Option<SimplePieces<'_>> {
    let (mut pieces, mut open, mut start) = (SimplePieces::new(), SmallVec::<[_; 4]>::new(), 0);
    while start < text.len() {
        let rest = &text[start..];
        let find =
            |signs: &[u8]| rest.bytes().skip(1).position(|it| signs.contains(&it)).map(|it| it + 1);
        let (piece, length) = match rest.as_bytes()[0] {
            b'\\' | b'<' => return None,
            b'{' => (
                SimplePiece::Hole,
                find(b"\"':{}").filter(|end| rest[*end..].starts_with('}'))? + 1,
            ),
            b'[' => {
                let inside = &rest[1..find(b"]")?];
                let (form, name) = match inside.strip_prefix('/') {
                    Some(name) => (Form::Close, open.pop().filter(|opened| *opened == name)?),
                    None if is_simple_name(inside) && open.len() < open.inline_size() => {
                        open.push(inside);
                        (Form::Open, inside)
                    }
                    None => return None,
                };
                (SimplePiece::Tag(form, name), inside.len() + "[]".len())
            }
            _ => (SimplePiece::Words, find(b"\\<{[").unwrap_or(rest.len())),
        };
        pieces.push((piece, start..start + length));
        start += length;
    }
    open.is_empty().then_some(pieces)
}
