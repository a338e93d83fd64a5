//! Finds what of a file's text writing it again would drop.

use std::collections::HashMap;

/// What `original` has and `rewritten` lacks, in words for the user.
pub(super) fn of(original: &str, rewritten: &str) -> Vec<String> {
    if original == rewritten {
        return Vec::new();
    }
    // What stands inside the value of an unknown key is kept as it is.
    let mut kept: HashMap<&str, usize> = HashMap::new();
    fragile(rewritten).for_each(|(_, piece)| *kept.entry(piece).or_default() += 1);
    let mut is_kept = |piece| kept.get_mut(piece).filter(|left| **left > 0).map(|left| *left -= 1);
    let lost = fragile(original).filter(|(_, piece)| is_kept(*piece).is_none());
    let layout = "Its layout: each value gets a line of its own.".to_owned();
    let described = lost.map(|(line, piece)| {
        let kind = if piece.starts_with('/') { "the comment" } else { "digits past 32 bits in" };
        format!("Line {line}: {kind} {}", piece.lines().next().unwrap_or_default())
    });
    described.chain([layout]).collect()
}

/// The line and text of each comment, and of each `Number(…)` that is too precise.
fn fragile(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut line) = (text, 1);
    let pieces = std::iter::from_fn(move || {
        let (piece, tail) = rest.split_at(piece_length(rest)?);
        let start = line;
        (rest, line) = (tail, line + piece.matches('\n').count());
        Some((start, piece))
    });
    pieces.filter(|(_, piece)| piece.starts_with('/') || is_too_precise(piece))
}

fn is_too_precise(piece: &str) -> bool {
    let digits = piece.strip_prefix("Number(").map(|it| it.trim_end_matches(')').trim());
    let number = digits.and_then(|digits| digits.replace('_', "").parse::<f64>().ok());
    number.is_some_and(|it| !it.is_nan() && (it as f32).to_string().parse() != Ok(it))
}

/// The bytes of the comment, literal or other character that RON starts with.
fn piece_length(ron: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        ron[from..].find(end).map_or(ron.len(), |at| from + at + end.len())
    };
    let is_numeric = |c: char| c.is_ascii_digit() || "+-._eE ".contains(c);
    let hashes = ron.get(1..).map_or(0, |rest| rest.len() - rest.trim_start_matches('#').len());
    Some(match ron.as_bytes() {
        [b'/', b'/', ..] => ron.find('\n').unwrap_or(ron.len()),
        [b'/', b'*', ..] => block_comment_length(ron.as_bytes()),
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

#[cfg(test)]
mod tests {
    #[test]
    fn it_finds_comments_and_digits_and_nothing_inside_strings() {
        let original = r###"// one
            (a: "http://x \" // no", b: r#"/* " no */"#, c: '"', /* two /* deep */ */
            d: Number(0.1), e: Number(16777217), kept: (/* three */ 1))"###;
        assert_eq!(
            super::of(original, "(kept: (/* three */ 1))"),
            [
                "Line 1: the comment // one",
                "Line 2: the comment /* two /* deep */ */",
                "Line 3: digits past 32 bits in Number(16777217)",
                "Its layout: each value gets a line of its own.",
            ]
        );
        assert!(super::of(original, original).is_empty());
    }
}
