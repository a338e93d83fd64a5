//! Finds what of a file's text writing it again would drop.

use std::collections::HashMap;

use cueline::talks::Database;

/// What `original` has and `rewritten` lacks, in words for the user.
pub(super) fn of(original: &str, rewritten: &str) -> Vec<String> {
    if original == rewritten {
        return Vec::new();
    }
    // What stands inside the value of an unknown key is kept as it is.
    let mut kept: HashMap<&str, usize> = HashMap::new();
    Database::too_precise(rewritten).for_each(|(_, number)| *kept.entry(number).or_default() += 1);
    let mut is_kept = |it| kept.get_mut(it).filter(|left| **left > 0).map(|left| *left -= 1);
    let lost = Database::too_precise(original).filter(|(_, number)| is_kept(*number).is_none());
    let layout = "Its layout: each value gets a line of its own.".to_owned();
    let described = lost.map(|(line, it)| format!("Line {line}: digits past 32 bits in {it}"));
    described.chain([layout]).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_finds_digits_and_nothing_inside_strings_or_comments() {
        let original = r###"// Number(16777219)
            (a: "\" Number(16777219)", b: r#"" Number(16777219)"#, c: '"', /* /* */ " */
            d: Number(0.1), e: Number(16777217), kept: Number(16777221))"###;
        assert_eq!(
            super::of(original, "(kept: Number(16777221))"),
            [
                "Line 3: digits past 32 bits in Number(16777217)",
                "Its layout: each value gets a line of its own.",
            ]
        );
        assert!(super::of(original, original).is_empty());
    }
}
