//! A graph's links, groups and priorities, as plain conditions on jumps and options.

use super::document::{Choice, Kind, Step};
use super::expression::{all_of, negated};
use super::lower::Lowering;
use super::steps::guarded;
use crate::model::script::{Otherwise, Role};
use crate::play::runner::follow;
use crate::story::{Destination, ForkOp, OpKind, Position};

/// The most entries that one fork may come to, and the most groups that may lie on the way to one.
const WAYS: usize = 200;

/// An entry that a fork can lead to.
#[derive(Clone)]
struct Way {
    to: Position,
    /// When it does. `None` is always.
    condition: Option<String>,
    /// What the groups on the way do.
    steps: Vec<Step>,
}

impl Lowering<'_> {
    pub(super) fn links(&mut self, at: Position, fork: &ForkOp, repeats: bool) -> Vec<Step> {
        let (story, mut ways) = (self.story, Vec::new());
        self.followed = 0;
        self.expand(
            fork,
            &Way { to: at, condition: None, steps: Vec::new() },
            &mut Vec::new(),
            &mut ways,
        );
        if ways.len() > WAYS {
            self.lose(
                story.op(at).span,
                format!("these links come to more than {WAYS} entries, and the rest are left out"),
            );
        }
        if !repeats {
            ways = once_each(ways);
        }
        let role = |way: &Way| story.node_op(way.to).head.gate.role;
        let (spoken, offered): (Vec<_>, Vec<_>) =
            ways.into_iter().partition(|way| role(way) == Role::Spoken);
        // An option that is the only one open is taken without asking, unless it is forced.
        let alone =
            offered.iter().enumerate().filter(|(_, way)| role(way) == Role::Offered).filter_map(
                |(index, way)| {
                    let others = offered.iter().enumerate().filter(|(other, _)| *other != index);
                    let closed: Option<Vec<_>> = others
                        .map(|(_, other)| Some(Some(negated(other.condition.as_ref()?))))
                        .collect();
                    Some(Way {
                        condition: all_of([way.condition.clone()].into_iter().chain(closed?)),
                        ..way.clone()
                    })
                },
            );
        let mut steps = Vec::new();
        for way in spoken.into_iter().chain(alone) {
            steps.append(&mut guarded(way.condition.clone(), self.taking(&way), Vec::new(), at));
            if way.condition.is_none() {
                return steps;
            }
        }
        let mut option = |way: &Way| {
            self.at = way.to;
            let label = self.label(&story.node_op(way.to).head.gate);
            Choice { condition: way.condition.clone(), steps: self.taking(way), ..label }.aimed()
        };
        let options: Vec<_> = offered.iter().map(&mut option).collect();
        steps.extend(
            (!options.is_empty())
                .then(|| Kind::Choice { prompt: Box::default(), timeout: None, options }.at(at)),
        );
        steps
    }

    fn taking(&self, way: &Way) -> Vec<Step> {
        let jump = Kind::goto(self.name_of(Destination::Node(way.to)), None).at(way.to);
        way.steps.iter().cloned().chain([jump]).collect()
    }

    /// Adds what the links of the entry that `from` leads to come to.
    fn expand(&mut self, fork: &ForkOp, from: &Way, path: &mut Vec<Position>, ways: &mut Vec<Way>) {
        let story = self.story;
        let sibling = |branch: &u32| {
            let branch = from.to.with(*branch);
            let (to, gate) = follow(branch, story)?;
            let priority = story.op(branch).gate()?.priority.or(gate.priority).unwrap_or(0);
            Some((to, gate, priority, gate.condition.as_ref().and_then(|it| self.condition(it))))
        };
        let siblings: Vec<_> = fork.branches.iter().filter_map(sibling).collect();
        for (to, gate, priority, own) in &siblings {
            if let (Otherwise::PassThrough, Some(own)) = (&gate.otherwise, own) {
                let condition = all_of([from.condition.clone(), Some(negated(own))]);
                self.descend(Way { to: *to, condition, ..from.clone() }, path, ways);
            }
            let higher = siblings.iter().filter(|other| other.2 > *priority);
            let Some(closed) = higher
                .map(|other| Some(Some(negated(other.3.as_ref()?))))
                .collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let mut way = Way {
                to: *to,
                condition: all_of([from.condition.clone(), own.clone()].into_iter().chain(closed)),
                ..from.clone()
            };
            if gate.role != Role::Group {
                ways.push(way);
                continue;
            }
            for op in story.node_op(*to).ops.clone() {
                if let OpKind::Act(action) = &story.op(to.with(op)).kind {
                    way.steps.extend(self.commands(action).into_iter().map(|it| it.at(*to)));
                }
            }
            self.descend(way, path, ways);
        }
    }

    /// Puts an entry's own links in its place.
    fn descend(&mut self, way: Way, path: &mut Vec<Position>, ways: &mut Vec<Way>) {
        let story = self.story;
        let mut ops = story.node_op(way.to).ops.clone().map(|op| &story.op(way.to.with(op)).kind);
        let links = ops.find_map(|it| if let OpKind::Fork(fork) = it { Some(fork) } else { None });
        self.followed += 1;
        if path.len() >= WAYS || self.followed > crate::base::limits::SILENT_STEPS {
            self.lose(
                story.op(way.to).span,
                "the groups here go too deep, and the rest is left out",
            );
        } else if let Some(fork) = links.filter(|_| ways.len() <= WAYS && !path.contains(&way.to)) {
            path.push(way.to);
            self.expand(fork, &way, path, ways);
            path.pop();
        }
    }
}

/// Closes each way to an entry while an earlier way to it is open.
fn once_each(ways: Vec<Way>) -> Vec<Way> {
    let first = |(index, way): (usize, &Way)| {
        let earlier = ways[..index].iter().filter(|it| it.to == way.to);
        let closed: Option<Vec<_>> =
            earlier.map(|it| Some(Some(negated(it.condition.as_ref()?)))).collect();
        Some(Way {
            condition: all_of([way.condition.clone()].into_iter().chain(closed?)),
            ..way.clone()
        })
    };
    ways.iter().enumerate().filter_map(first).collect()
}
