//! When each grapheme of a line appeared.

use crate::base::time::Micros;

/// The graphemes that appeared last share one time, so a line that is shown at once needs no list.
#[derive(Debug, Clone, Default)]
pub(super) struct Appearances {
    earlier: Vec<Micros>,
    /// The time of the graphemes that follow the earlier ones.
    latest: Micros,
    len: usize,
}

impl Appearances {
    pub(super) fn reserve(&mut self, graphemes: usize) {
        self.earlier.reserve(graphemes);
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn get(&self, grapheme: usize) -> Option<Micros> {
        (grapheme < self.len).then(|| self.earlier.get(grapheme).copied().unwrap_or(self.latest))
    }

    /// Has graphemes appear `now`, until there are `len`.
    #[inline]
    pub(super) fn extend_to(&mut self, len: usize, now: Micros) {
        if now != self.latest {
            self.earlier.resize(self.len, self.latest);
            self.latest = now;
        }
        self.len = len;
    }

    /// Takes the time of each grapheme that has appeared in `other` too.
    pub(super) fn copy_times(&mut self, other: &Self) {
        self.earlier.resize(self.len, self.latest);
        for (grapheme, time) in self.earlier.iter_mut().enumerate() {
            *time = other.get(grapheme).unwrap_or(*time);
        }
    }
}
