//! Picks one of several lines or nodes that could all be shown.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use super::Candidate;
use crate::base::value::Fields;
use crate::host::{Host, guarded};
use crate::story::OpKind;

/// How a line group, node group or `select` picks among those whose conditions hold.
#[derive(Clone)]
#[non_exhaustive]
pub enum Saliency {
    /// The first in source order.
    First,
    /// The most specific, and of those the first.
    Best,
    /// The least often picked, then the most specific, then the first.
    BestLeastRecentlySeen,
    /// The least often picked, then the most specific, then any, by the seeded generator.
    RandomBestLeastRecentlySeen,
    /// The game's own strategy. See [`Saliency::custom`].
    Custom(Arc<Strategy>),
}

type Strategy = dyn Fn(&[Contender<'_>]) -> Option<usize> + Send + Sync;

impl Saliency {
    /// A strategy that returns the index of the one to show, or `None` to show nothing.
    pub fn custom(
        pick: impl Fn(&[Contender<'_>]) -> Option<usize> + Send + Sync + 'static,
    ) -> Self {
        Self::Custom(Arc::new(pick))
    }
}

impl fmt::Debug for Saliency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::First => "First",
            Self::Best => "Best",
            Self::BestLeastRecentlySeen => "BestLeastRecentlySeen",
            Self::RandomBestLeastRecentlySeen => "RandomBestLeastRecentlySeen",
            Self::Custom(_) => "Custom",
        })
    }
}

/// A line or node whose conditions hold, as a [custom](Saliency::custom) strategy sees it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Contender<'a> {
    /// How specific its conditions are.
    pub complexity: i32,
    /// How often it has been picked.
    pub times_picked: u32,
    /// The node's headers, or the line's hashtags.
    pub meta: &'a Fields,
}

fn contenders<'a>(candidates: &[Candidate], host: &Host<'a>) -> Vec<Contender<'a>> {
    let ops = candidates.iter().map(|candidate| host.story.op(candidate.at));
    ops.filter_map(|op| {
        let gate = op.gate()?;
        let meta = if let OpKind::Enter(node) = &op.kind { &node.head.fields } else { &gate.meta };
        Some(Contender {
            complexity: gate.complexity,
            times_picked: host.services.state.counts(op.key).displayed,
            meta,
        })
    })
    .collect()
}

/// The indexes of all that rank lowest.
fn lowest<R: Ord>(contenders: &[Contender<'_>], rank: impl Fn(&Contender<'_>) -> R) -> Vec<usize> {
    let least = contenders.iter().map(&rank).min();
    (0..contenders.len()).filter(|index| Some(rank(&contenders[*index])) == least).collect()
}

pub(super) fn least_taken(candidates: &[Candidate], host: &Host<'_>) -> Vec<usize> {
    lowest(&contenders(candidates, host), |it| it.times_picked)
}

impl Saliency {
    /// The index of the candidate to take, if any is to be.
    pub(super) fn pick(&self, candidates: &[Candidate], host: &mut Host<'_>) -> Option<usize> {
        let contenders = contenders(candidates, host);
        let freshest = || lowest(&contenders, |it| (it.times_picked, Reverse(it.complexity)));
        let picked = match self {
            _ if contenders.is_empty() => None,
            Saliency::First => Some(0),
            Saliency::Best => lowest(&contenders, |it| Reverse(it.complexity)).first().copied(),
            Saliency::BestLeastRecentlySeen => freshest().first().copied(),
            Saliency::RandomBestLeastRecentlySeen => host.state().rng.choice(freshest()),
            Saliency::Custom(pick) => guarded(|| Ok(pick(&contenders))).unwrap_or(Some(0)),
        };
        picked.filter(|index| *index < candidates.len())
    }
}
