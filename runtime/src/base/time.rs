//! Time as whole microseconds, so that any split into frames adds up alike.

use std::ops::{Add, AddAssign, Sub, SubAssign};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A length of time. Arithmetic saturates.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Micros(pub(crate) u64);

impl Micros {
    pub(crate) const ZERO: Self = Self(0);

    /// Negative numbers and NaN are no time at all.
    pub(crate) fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 1e6 + 0.5) as u64)
    }

    /// The sooner of two times, where `None` is never.
    pub(crate) fn sooner(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        match (one, other) {
            (Some(one), Some(other)) => Some(one.min(other)),
            _ => one.or(other),
        }
    }

    pub(crate) fn is_zero(self) -> bool {
        self.0 == 0
    }
}

/// A duration of `seconds`, whatever number content gave.
pub(crate) fn duration(seconds: f64) -> Duration {
    Micros::from_seconds(seconds).into()
}

impl From<Duration> for Micros {
    fn from(duration: Duration) -> Self {
        let fraction = (duration.subsec_nanos() + 500) / 1000;
        Self(duration.as_secs().saturating_mul(1_000_000).saturating_add(fraction.into()))
    }
}

impl From<Micros> for Duration {
    fn from(micros: Micros) -> Self {
        Self::from_micros(micros.0)
    }
}

impl Add for Micros {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Micros {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl AddAssign for Micros {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Micros {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// Turns frame times into microseconds, and carries what is left over to the next frame.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Clock {
    total: Duration,
}

impl Clock {
    pub(crate) fn advance(&mut self, frame: Duration) -> Micros {
        let before = Micros::from(self.total);
        self.total = self.total.saturating_add(frame);
        Micros::from(self.total) - before
    }
}
