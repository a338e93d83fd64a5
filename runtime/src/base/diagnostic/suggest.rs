//! Finds what a writer probably meant.

/// Candidates looked at for one suggestion, so that a file of mistakes stays linear.
const CANDIDATES: usize = 500;
/// Longer words are not names that someone mistyped.
const LONGEST: usize = 64;

/// The candidate that `word` is most likely a misspelling of, if any is close.
///
/// ```
/// assert_eq!(cueline::closest("colr", ["size", "color"]), Some("color"));
/// assert_eq!(cueline::closest("font", ["size", "color"]), None);
/// ```
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST {
        return None;
    }
    let word = word.to_lowercase();
    let allowed = match word.chars().count() {
        0..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    let near = candidates
        .into_iter()
        .take(CANDIDATES)
        .filter(|name| name.len().abs_diff(word.len()) <= 4 * allowed)
        .filter(|name| {
            !(word.is_ascii() && name.is_ascii())
                || is_within(word.as_bytes(), name.as_bytes(), allowed)
        });
    near.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// Whether so many edits can make one ASCII word of another. It gives up on most at the first
/// letters, where measuring their distance would fill a table.
fn is_within(one: &[u8], other: &[u8], edits: usize) -> bool {
    let same =
        one.iter().zip(other).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count();
    let (one, other) = (&one[same..], &other[same..]);
    let is_swapped = || matches!((one, other), ([a, b, ..], [c, d, ..]) if [*b, *a].eq_ignore_ascii_case(&[*c, *d]));
    let without = |from_one: usize, from_other: usize| {
        is_within(&one[from_one..], &other[from_other..], edits - 1)
    };
    if one.is_empty() || other.is_empty() {
        return one.len().max(other.len()) <= edits;
    }
    edits > 0
        && (without(1, 1) || without(1, 0) || without(0, 1) || (is_swapped() && without(2, 2)))
}

/// The help for a line with what word processors, web pages and merges leave, which is hard to see.
pub(crate) fn pasted(line: &super::Excerpt) -> Option<&'static str> {
    const TRACES: [(&[&str], &str); 5] = [
        (&["<<<<<<<", ">>>>>>>"], "a merge has left its conflict markers in the file"),
        (&["```"], "remove the Markdown fence around the file"),
        (
            &["\u{a0}", "\u{202f}"],
            "this line has a no-break space, which may need to be a plain one",
        ),
        (&["\u{200b}", "\u{feff}"], "this line has an invisible character; type it again"),
        (&["“", "”", "„"], "this line has curly quotes, which may need to be straight ones"),
    ];
    let line = [line.before.as_str(), &line.marked, &line.after].concat();
    TRACES
        .iter()
        .find(|(traces, _)| traces.iter().any(|it| line.contains(it)))
        .map(|(_, help)| *help)
}
