//! Expands a fork into the candidates that are open, and applies the fork's rule to them.

use ecow::EcoVec;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::{Runner, Saliency};
use crate::base::diagnostic::Code;
use crate::base::key::Key;
use crate::base::limits;
use crate::host::{GateStatus, Host};
use crate::model::script::{Gate, Role, Rule};
use crate::story::{Destination, ForkOp, OpKind, Position, Story};

/// How many groups may lie between a fork and a candidate.
const GROUP_DEPTH: usize = 128;

/// One way on from a fork.
#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    /// The branch, or the node that a link leads to.
    pub(crate) at: Position,
    pub(crate) is_enabled: bool,
    /// The place, among the fork's own branches, of the one that it came from.
    pub(crate) index: usize,
    /// The groups that lie between the fork and it, outermost first.
    pub(crate) carried: EcoVec<Position>,
}

#[derive(Debug)]
pub(crate) enum Decision {
    Take(Candidate),
    Offer(Vec<Candidate>),
    Nothing,
}

impl Runner {
    /// What the fork that it stands at comes to.
    pub(crate) fn decide(&self, saliency: &Saliency, host: &mut Host<'_>) -> Decision {
        let story = host.story;
        let OpKind::Fork(fork) = &story.op(self.at).kind else { return Decision::Nothing };
        if fork.rule == Rule::First {
            let mut branches = fork.branches.iter().map(|branch| self.at.with(*branch));
            let open = branches.find(|at| host.gate_status(*at, &self.spent) == GateStatus::Open);
            return open.map_or(Decision::Nothing, |at| Decision::Take(Candidate::at(at, 0)));
        }
        let mut candidates = Expansion::of(self, fork, host);
        let role = |candidate: &Candidate| {
            story.op(candidate.at).gate().map_or(Role::Spoken, |gate| gate.role)
        };
        let taken = match fork.rule {
            Rule::Menu | Rule::First => {
                let is_shown = candidates.iter().any(|it| it.is_enabled)
                    || fork.menu.as_ref().is_some_and(|menu| menu.is_shown_empty);
                return if is_shown { Decision::Offer(candidates) } else { Decision::Nothing };
            }
            _ if candidates.is_empty() => None,
            Rule::SpokenFirst { .. } => {
                match (candidates.iter().position(|it| role(it) == Role::Spoken), &candidates[..]) {
                    (Some(spoken), _) => Some(spoken),
                    (None, [only]) if role(only) != Role::Forced => Some(0),
                    (None, _) => return Decision::Offer(candidates),
                }
            }
            Rule::Saliency => saliency.pick(&candidates, host),
            Rule::Cycle => super::saliency::least_taken(&candidates, host).first().copied(),
            Rule::Shuffle => {
                let least = super::saliency::least_taken(&candidates, host);
                host.state().rng.choice(least)
            }
        };
        taken.map_or(Decision::Nothing, |index| Decision::Take(candidates.swap_remove(index)))
    }

    /// The member of a group that saliency picks.
    pub(super) fn salient_member(
        &self,
        group: Destination<'_>,
        saliency: &Saliency,
        host: &mut Host<'_>,
    ) -> Option<Position> {
        let open = group
            .nodes()
            .iter()
            .filter(|at| host.gate_status(**at, &self.spent) == GateStatus::Open);
        let candidates: Vec<_> = open.map(|at| Candidate::at(*at, 0)).collect();
        Some(candidates[saliency.pick(&candidates, host)?].at)
    }
}

impl Candidate {
    pub(crate) fn at(at: Position, index: usize) -> Self {
        Self { at, is_enabled: true, index, carried: EcoVec::new() }
    }
}

/// One expansion of a fork, through whatever groups its links lead to.
struct Expansion<'a> {
    spent: &'a [Key],
    /// The status of each linked node, whose condition runs once however many links reach it.
    tested: HashMap<Position, GateStatus>,
    /// The nodes that were reached. `None` where the rule lets them repeat.
    reached: Option<HashSet<Position>>,
    /// The nodes whose links are being followed.
    path: Vec<Position>,
    followed: u32,
    found: Vec<Candidate>,
}

impl<'a> Expansion<'a> {
    fn of(runner: &'a Runner, fork: &ForkOp, host: &mut Host<'_>) -> Vec<Candidate> {
        let reached = (fork.rule == Rule::SpokenFirst { repeats: false }).then(HashSet::default);
        let found = Vec::with_capacity(fork.branches.len());
        let mut expansion = Self {
            spent: &runner.spent,
            tested: HashMap::default(),
            reached,
            path: Vec::new(),
            followed: 0,
            found,
        };
        if expansion.siblings(runner.at, fork, None, host).is_none() {
            let steps = limits::SILENT_STEPS;
            let message = format!(
                "the links here go through groups past the limit of {GROUP_DEPTH} levels or {steps} steps; the rest is left out"
            );
            host.warn(Code::Limit, host.story.span(runner.at), message);
        }
        expansion.found
    }

    /// Adds what the branches of one fork come to. `None` if a limit was reached.
    fn siblings(
        &mut self,
        at: Position,
        fork: &ForkOp,
        parent: Option<&Candidate>,
        host: &mut Host<'_>,
    ) -> Option<()> {
        let story = host.story;
        let mut siblings = SmallVec::<[_; 4]>::with_capacity(fork.branches.len());
        for (index, branch) in fork.branches.iter().enumerate() {
            let branch = at.with(*branch);
            let Some((to, gate)) = follow(branch, story) else { continue };
            let status = match self.tested.get(&to) {
                Some(known) => *known,
                None if to == branch => host.gate_status(to, self.spent),
                None => *self.tested.entry(to).or_insert(host.gate_status(to, self.spent)),
            };
            let priority =
                story.op(branch).gate().and_then(|own| own.priority).or(gate.priority).unwrap_or(0);
            let candidate = parent.map_or_else(
                || Candidate::at(to, index),
                |parent| Candidate { at: to, ..parent.clone() },
            );
            siblings.push((candidate, status, priority, gate.role));
        }
        let top = siblings
            .iter()
            .filter(|(_, status, ..)| *status == GateStatus::Open)
            .map(|(_, _, priority, _)| *priority)
            .max();
        for (mut candidate, status, priority, role) in siblings {
            let is_outranked = status == GateStatus::Open && Some(priority) != top;
            if status == GateStatus::Hidden
                || is_outranked
                || self.reached.as_mut().is_some_and(|reached| !reached.insert(candidate.at))
            {
                continue;
            }
            match (status, role) {
                (GateStatus::PassedThrough, _) => self.descend(&candidate, host)?,
                (_, Role::Group) => {
                    candidate.carried.push(candidate.at);
                    self.descend(&candidate, host)?;
                }
                _ => self
                    .found
                    .push(Candidate { is_enabled: status == GateStatus::Open, ..candidate }),
            }
        }
        Some(())
    }

    /// Puts a node's own links in its place.
    fn descend(&mut self, node: &Candidate, host: &mut Host<'_>) -> Option<()> {
        let story = host.story;
        let links = story.node_op(node.at).ops.clone().find_map(|op| {
            match &story.op(node.at.with(op)).kind {
                OpKind::Fork(fork) => Some(&**fork),
                _ => None,
            }
        });
        let Some(fork) = links.filter(|_| !self.path.contains(&node.at)) else { return Some(()) };
        self.followed = self.followed.saturating_add(fork.branches.len() as u32);
        if self.path.len() >= GROUP_DEPTH || self.followed > limits::SILENT_STEPS {
            return None;
        }
        self.path.push(node.at);
        self.siblings(node.at, fork, Some(node), host)?;
        self.path.pop();
        Some(())
    }
}

/// What a branch stands for, and the gate of that. `None` for a link to nothing.
pub(crate) fn follow(branch: Position, story: &Story) -> Option<(Position, &Gate)> {
    let to = match &story.op(branch).kind {
        OpKind::Branch(op) if let Some(link) = &op.link => {
            story.resolve(branch.unit, &link.name)?.first()
        }
        _ => branch,
    };
    Some((to, story.op(to).gate()?))
}
