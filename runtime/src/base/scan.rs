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

/// What the property tests of shortcuts share.
#[cfg(test)]
pub(crate) mod testing {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    /// The seed is fixed, so that every run is the same.
    pub(crate) fn config() -> Config {
        Config {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        }
    }

    /// A text of up to `most` of these atoms.
    pub(crate) fn text_of(
        atoms: &'static [&'static str],
        most: usize,
    ) -> impl Strategy<Value = String> {
        prop::collection::vec(prop::sample::select(atoms), 0..=most)
            .prop_map(|atoms| atoms.concat())
    }

    /// What markup is made of, in any format.
    pub(crate) const MARKUP: &[&str] = &[
        " ",
        "\u{a0}",
        "Ida",
        "é",
        "船",
        ":",
        ": ",
        "[",
        "]",
        "<",
        ">",
        "{",
        "}",
        "\\",
        "/",
        "#",
        "=",
        "\"",
        "[b]",
        "[/b]",
        "[/]",
        "<i>",
        "</i>",
        "[pause=1/]",
        "{1}",
        "[nomarkup]",
        "[character name=a/]",
    ];
}
