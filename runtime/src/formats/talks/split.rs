//! Cuts plain RON into its keys and items.
//!
//! `ron` can leave a value as text, but reads all of it to find its end, and so would read an entry
//! again for each level above it. Whatever is not plain is left to `ron`, and so is every value.

use crate::base::limits;

/// The items of `[a, b]`.
pub(super) fn list(text: &str) -> Option<Vec<&str>> {
    items(text.strip_prefix('[')?.strip_suffix(']')?, 0)
}

/// The keys and values of `(a: 1, b: 2)`, which may have this name in front.
pub(super) fn record<'a>(text: &'a str, name: &str) -> Option<Vec<(String, &'a str)>> {
    let text = text.trim_ascii();
    let inside = text.strip_prefix(name).unwrap_or(text).strip_prefix('(')?.strip_suffix(')')?;
    let pair = |item: &'a str| {
        let (key, value) = item.split_once(':')?;
        let is_key = !key.is_empty() && key.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        let value = value.trim_ascii();
        (is_key && !value.is_empty()).then(|| (key.to_owned(), value))
    };
    items(inside, 1)?.into_iter().map(pair).collect()
}

/// What stands between the outermost commas. Each must have so many outermost colons, which a
/// missing comma would upset.
fn items(text: &str, colons: usize) -> Option<Vec<&str>> {
    let (bytes, mut items) = (text.as_bytes(), Vec::new());
    let (mut start, mut at, mut depth, mut found) = (0, 0, 0usize, 0);
    while let Some(byte) = bytes.get(at) {
        match byte {
            // Comments, characters, attributes and raw strings.
            b'/' | b'\'' | b'#' => return None,
            b'"' if bytes[..at].ends_with(b"r") => return None,
            b'"' => at = string_end(bytes, at + 1)?,
            b'(' | b'[' | b'{' if depth >= limits::DEPTH / 4 => return None,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b':' if depth == 0 => found += 1,
            b',' if depth == 0 => {
                let item = text[start..at].trim_ascii();
                (std::mem::take(&mut found) == colons && !item.is_empty()).then_some(())?;
                items.push(item);
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    let last = Some(text[start..].trim_ascii()).filter(|last| !last.is_empty());
    items.extend(last);
    (depth == 0 && (last.is_none() || found == colons)).then_some(items)
}

/// The index of the quote that closes a string.
fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_cuts_only_at_the_outermost_commas() {
        let pairs = record(r#" Link(a: "x\", ]: //", b_c: [(d: 1), 2], ) "#, "Link").unwrap();
        assert_eq!(pairs, [("a".into(), r#""x\", ]: //""#), ("b_c".into(), "[(d: 1), 2]")]);
        assert_eq!([list("[]"), list("[(a: 1), 2]")], [Some(vec![]), Some(vec!["(a: 1)", "2"])]);
    }

    #[test]
    fn it_leaves_the_unusual_and_the_broken_alone() {
        let texts = [
            "(a: 1 b: 2)",
            "(a: 1,, b: 2)",
            "(a: 1) (b: 2)",
            "(a: \"x)",
            "(a: r\"\\\")",
            "(a: 1 /* , */)",
            "Other(a: 1)",
            "(a: )",
        ];
        assert_eq!(texts.map(|text| record(text, "Link").is_some()), [false; 8]);
    }
}
