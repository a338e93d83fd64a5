//! Finds the name that a writer probably meant.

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
        .filter(|name| name.len().abs_diff(word.len()) <= 4 * allowed);
    near.map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// The help line for a misspelt name.
pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(word, candidates).map(|name| format!("did you mean `{name}`?"))
}
