//! Alternatives inside a text, of which one is shown: `{rain ? "wet" : "fine"}` and `{cycle: a | b}`.
//!
//! They lie flat among a template's parts, as a [`Part::Pick`], the alternatives with a [`Part::Or`]
//! between each two, and a [`Part::EndPick`]. So whatever goes through the parts sees them all.

use super::{Hole, Part, Template};
use crate::base::key::Key;
use crate::base::value::Value;
use crate::model::expr::{Expr, ExprKind};

/// What decides between alternatives.
#[derive(Debug, Clone)]
pub(crate) enum Picker {
    /// The first if this holds, and otherwise the second. Each is one text, hole or such pick.
    Condition(Hole),
    /// The text's [`Turn`].
    Turns(Order),
}

/// The order in which alternatives take turns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// Each in turn, and round again.
    Cycle,
    /// At random, all of them before any comes again.
    Shuffle,
    /// Each in turn, and then none.
    Once,
}

/// All that decides which alternatives of a text are shown this time.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Turn {
    /// How often the text was shown before.
    pub(crate) times: u32,
    /// Decides how it is shuffled. It is the same each time.
    pub(crate) seed: u32,
}

impl Order {
    const NAMES: [(&str, Self); 3] =
        [("cycle", Self::Cycle), ("shuffle", Self::Shuffle), ("once", Self::Once)];

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|(_, order)| *order)
    }

    #[cfg(feature = "tools")]
    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Which of `count` alternatives has this turn. It is past the last if none has.
    /// `nth` tells apart the shuffles of one text.
    pub(super) fn pick(self, turn: Turn, nth: u32, count: u32) -> u32 {
        let shuffled = |round: u32| {
            let key = [turn.seed, nth, round]
                .iter()
                .fold(Key::default(), |key, it| key.and(it.to_le_bytes()));
            let mut order = Vec::from_iter(0..count);
            order.sort_by_cached_key(|index| key.and(index.to_le_bytes()));
            order
        };
        let (round, place) = (turn.times / count, turn.times % count);
        match self {
            Self::Cycle => place,
            Self::Once => turn.times,
            // Two can only alternate, if neither is to come twice running.
            Self::Shuffle if count <= 2 => shuffled(0)[place as usize],
            Self::Shuffle => {
                let mut order = shuffled(round);
                if round > 0 && shuffled(round - 1).last() == order.first() {
                    order.swap(0, 1);
                }
                order[place as usize]
            }
        }
    }
}

impl Part {
    /// Adds a hole. A conditional becomes a pick, so that its words are text like any other.
    pub(super) fn push_hole(parts: &mut Vec<Self>, expr: Expr) {
        let ExprKind::Conditional(operands) = expr.kind else { return parts.push(expr.into()) };
        let [condition, then, otherwise] = *operands;
        parts.push(Self::Pick(Box::new(Picker::Condition(Hole::new(condition)))));
        for (arm, after) in [(then, Self::Or), (otherwise, Self::EndPick)] {
            match arm.as_literal() {
                Some(Value::Text(words)) => parts.push(Self::Text(words.as_str().into())),
                _ => Self::push_hole(parts, arm),
            }
            parts.push(after);
        }
    }
}

impl Template {
    /// Whether it has alternatives that take turns.
    pub(crate) fn takes_turns(&self) -> bool {
        self.parts.iter().any(|it| matches!(it, Part::Pick(by) if matches!(**by, Picker::Turns(_))))
    }

    /// How many [forced](super::Filler::is_forced) turns show all its alternatives and cases.
    pub(crate) fn wordings(&self) -> u32 {
        wordings(&self.parts)
    }
}

fn wordings(mut rest: &[Part]) -> u32 {
    let mut most = 1_u32;
    while let Some(part) = rest.split_off_first() {
        match part {
            Part::Pick(_) => {
                let (all, after) = alternatives(rest);
                let inner = all.iter().copied().map(wordings).max().unwrap_or(1);
                most = most.max(inner.saturating_mul(all.len() as u32));
                rest = after;
            }
            Part::Select(_, tag) => {
                most = most.max((tag.properties.iter().count() + tag.computed.len()) as u32);
            }
            _ => {}
        }
    }
    most
}

/// Splits the parts after a [`Part::Pick`] into its alternatives, and the parts after its end.
pub(super) fn alternatives(parts: &[Part]) -> (Vec<&[Part]>, &[Part]) {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, part) in parts.iter().enumerate() {
        match part {
            Part::Pick(_) => depth += 1,
            Part::EndPick if depth > 0 => depth -= 1,
            Part::Or if depth == 0 => found.push(&parts[std::mem::replace(&mut start, at + 1)..at]),
            Part::EndPick => {
                found.push(&parts[start..at]);
                return (found, &parts[at + 1..]);
            }
            _ => {}
        }
    }
    found.push(&parts[start..]);
    (found, &[])
}
