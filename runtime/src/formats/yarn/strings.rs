//! Text as Yarn Spinner's string tables hold it, with `{0}` and `{1}` for its holes.

use pest::Parser;

use super::{Grammar, Rule};
use crate::formats::stamp::TextPlace;

/// The pieces of a text, and whether each is a hole.
fn pieces(text: &str) -> impl Iterator<Item = (&str, Rule)> {
    let pieces = Grammar::parse(Rule::unparsed, text).into_iter().flatten();
    pieces.map(|piece| (piece.as_str(), piece.as_rule()))
}

/// A translation with each numbered hole replaced by that hole of `source`. `None` if it has none.
pub(super) fn name_holes(translation: &str, source: &str) -> Option<String> {
    if !translation.contains('{') {
        return None;
    }
    let holes: Vec<_> = pieces(source).filter(|(_, rule)| *rule == Rule::hole).collect();
    let named = |hole: &str| Some(holes.get(hole[1..hole.len() - 1].parse::<usize>().ok()?)?.0);
    let text: String = pieces(translation)
        .map(|(piece, rule)| if rule == Rule::hole { named(piece).unwrap_or(piece) } else { piece })
        .collect();
    (text != translation).then_some(text)
}

/// A line as Yarn Spinner's compiler registers it.
pub(crate) fn number_holes(source: &str) -> String {
    let mut numbers = 0..;
    let piece = |(piece, rule): (&str, Rule)| match rule {
        Rule::hole => format!("{{{}}}", numbers.next().unwrap_or_default()),
        Rule::escape if !piece.ends_with(['[', ']', ':']) => piece[1..].to_owned(),
        _ => piece.to_owned(),
    };
    pieces(source).map(piece).collect()
}

/// Where the comment starts in what follows a line's words: its condition, its hashtags, and that.
pub(crate) fn comment_start(rest: &str) -> usize {
    let row = format!("x{rest}");
    let mut parts = Grammar::parse(Rule::row, &row).into_iter().flatten();
    parts
        .find(|part| part.as_rule() == Rule::comment)
        .map_or(rest.len(), |it| it.as_span().start() - 1)
}

/// Where a text's `#line:` goes: after its condition and its hashtags, and before its comment.
pub(crate) fn id_place(script: &str, text: TextPlace) -> usize {
    let words_end = text.words.range().end;
    let rest = script[words_end..].split('\n').next().unwrap_or_default();
    words_end + rest[..comment_start(rest)].trim_end().len()
}
