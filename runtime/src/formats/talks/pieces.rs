//! Cuts RON into comments, literals and single characters, to find what `ron` does not report.

use super::document::Database;

/// Each piece of a text, with the offset of its first byte.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        next += piece_length(&text[start..])?;
        Some((start, &text[start..next]))
    })
}

impl Database {
    /// The line and text of each `Number(…)` in a file that has more digits than 32 bits hold.
    #[doc(hidden)]
    pub fn too_precise(text: &str) -> impl Iterator<Item = (usize, &str)> {
        let lined = pieces(text).scan(1, |line, (_, piece)| {
            let start = *line;
            *line += piece.matches('\n').count();
            Some((start, piece))
        });
        lined.filter(|(_, piece)| is_too_precise(piece))
    }
}

fn is_too_precise(piece: &str) -> bool {
    let digits = piece.strip_prefix("Number(").map(|it| it.trim_end_matches(')').trim());
    let number = digits.and_then(|digits| digits.replace('_', "").parse::<f64>().ok());
    number.is_some_and(|it| !it.is_nan() && (it as f32).to_string().parse() != Ok(it))
}

/// The bytes of the comment, attribute, literal or other character that RON starts with.
fn piece_length(ron: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        ron[from..].find(end).map_or(ron.len(), |at| from + at + end.len())
    };
    let is_numeric = |c: char| c.is_ascii_digit() || "+-._eE ".contains(c);
    let hashes = ron.strip_prefix('r').map_or(0, |it| it.len() - it.trim_start_matches('#').len());
    Some(match ron.as_bytes() {
        [b'/', b'/', ..] => ron.find('\n').unwrap_or(ron.len()),
        [b'/', b'*', ..] => block_comment_length(ron.as_bytes()),
        [b'#', ..] => through(0, "]"),
        [quote @ (b'"' | b'\''), inside @ ..] => {
            let mut is_escaped = false;
            let end = inside.iter().position(|byte| {
                let was_escaped = std::mem::take(&mut is_escaped);
                is_escaped = !was_escaped && *byte == b'\\';
                !was_escaped && byte == quote
            });
            end.map_or(ron.len(), |end| end + 2)
        }
        [b'r', ..] if ron[1 + hashes..].starts_with('"') => {
            through(hashes + 2, &format!("\"{}", "#".repeat(hashes)))
        }
        _ if ron
            .strip_prefix("Number(")
            .is_some_and(|it| it.trim_start_matches(is_numeric).starts_with(')')) =>
        {
            through(0, ")")
        }
        _ => ron.chars().next()?.len_utf8(),
    })
}

/// Block comments nest.
fn block_comment_length(ron: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < ron.len() {
        (depth, at) = match ron[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}
