//! Sketches of texts, which tell how alike two texts are without holding either.

use std::fmt;
use std::str::FromStr;

const BITS: u32 = 192;
/// Letters that a sketch is made of. More would set most of its bits.
const LETTERS: usize = 160;

/// One bit for each run of three letters in a text. Saves hold these, so the hash never changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Sketch([u64; 3]);

impl Sketch {
    /// Letter case and punctuation make no difference.
    pub(crate) fn of(text: &str) -> Self {
        const SPACE: u64 = ' ' as u64;
        let (mut sketch, mut run) = (Self::default(), [0, SPACE]);
        for c in text.chars().take(LETTERS).chain([' ']) {
            let letter = match c {
                _ if c.is_ascii_alphanumeric() => c.to_ascii_lowercase() as u64,
                _ if c.is_alphanumeric() => c.to_lowercase().next().unwrap_or(c) as u64,
                _ if run[1] == SPACE => continue,
                _ => SPACE,
            };
            if run[0] != 0 {
                let mixed =
                    (run[0] << 42 | run[1] << 21 | letter).wrapping_mul(0x9E37_79B9_7F4A_7C15);
                let bit = (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32;
                let bit = (bit * u64::from(BITS)) >> 32;
                sketch.0[bit as usize / 64] |= 1 << (bit % 64);
            }
            run = [run[1], letter];
        }
        sketch
    }

    fn size(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub(super) fn is_empty(self) -> bool {
        self.size() == 0
    }

    /// Whether the text is too long for a writer to come up with twice by chance.
    pub(super) fn is_distinctive(self) -> bool {
        self.size() >= 12
    }

    /// From 0 for texts with nothing in common, to 1 for the same words.
    pub(crate) fn likeness(self, other: Self) -> f32 {
        self.shared_of(other, (self.size() + other.size()) as f32 / 2.0)
    }

    /// Whether nearly all of `part` is in this text.
    pub(super) fn contains(self, part: Self) -> bool {
        part.size() >= 4 && self.shared_of(part, part.size() as f32) >= 0.75
    }

    /// The bits that both have, beyond what chance gives, as a share of `whole`.
    fn shared_of(self, other: Self, whole: f32) -> f32 {
        let shared = Self([0, 1, 2].map(|word| self.0[word] & other.0[word])).size() as f32;
        let chance = (self.size() * other.size()) as f32 / BITS as f32;
        if whole > chance { ((shared - chance) / (whole - chance)).max(0.0) } else { 0.0 }
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|word| write!(f, "{word:016x}"))
    }
}

impl FromStr for Sketch {
    type Err = ();

    fn from_str(digits: &str) -> Result<Self, ()> {
        let word =
            |at: usize| u64::from_str_radix(digits.get(at..at + 16).ok_or(())?, 16).map_err(drop);
        Ok(Self([word(0)?, word(16)?, word(32)?]))
    }
}

#[cfg(test)]
mod tests {
    use super::Sketch;

    #[test]
    fn a_rewording_is_alike_and_another_sentence_is_not() {
        let likeness = |one, other| Sketch::of(one).likeness(Sketch::of(other));
        assert!(likeness("Keep my old lantren, friend.", "Keep my old lantern, friend!") > 0.6);
        assert!(likeness("あしたは雨が降るでしょう。", "あしたは雪が降るでしょう。") > 0.6);
        assert!(likeness("The mill needs flour.", "The bridge is closed for the night.") < 0.3);
        assert_eq!(likeness("...", "..."), 0.0);
        assert!(Sketch::of("Go on. The tide will not wait.").contains(Sketch::of("Go on.")));
    }
}
