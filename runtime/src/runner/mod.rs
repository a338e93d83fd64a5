//! Control flow, with no notion of time: from a position to the next thing to show or do.

mod expand;
mod saliency;

use ecow::EcoVec;

pub(crate) use expand::{Candidate, Decision, follow, has_content};
pub use saliency::{Contender, Saliency};

use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::event::Mode;
use crate::key::Key;
use crate::limits;
use crate::script::{Action, Ask, Counting, LineStep, Once, Rule, Target};
use crate::story::{Destination, NodeOp, OpKind, Position, Story};
use crate::world::World;

/// A place in a story, with the calls that led there.
#[derive(Debug, Clone, Default)]
pub(crate) struct Runner {
    pub(crate) at: Position,
    /// The calls that have not returned, outermost first.
    pub(crate) stack: Vec<Position>,
    /// The options that are spent for this conversation.
    pub(crate) spent: Vec<Key>,
    /// Whether the node at `at` stands for its group, of which one is yet to be picked.
    pub(crate) is_at_group: bool,
    /// The groups whose actions run when the node at `at` is entered.
    carried: EcoVec<Position>,
    /// Steps since something was last shown, or time passed.
    pub(crate) silent: u32,
}

/// Why the runner stopped. It stands on that step until it is told to go on.
#[derive(Debug)]
pub(crate) enum Halt<'a> {
    Line(&'a LineStep),
    Command(&'a Action),
    Ask(&'a Ask),
    /// The options, and the random generator as it was before their conditions ran.
    Menu(Vec<Candidate>, u64),
    End,
    /// Play cannot go on.
    Stuck(Diagnostic),
}

impl Runner {
    pub(crate) fn new(start: Destination<'_>) -> Self {
        let mut runner = Self::default();
        runner.go(start);
        runner
    }

    pub(crate) fn run<'a>(&mut self, world: &mut World<'a>) -> Halt<'a> {
        loop {
            self.silent += 1;
            if self.silent > limits::SILENT_STEPS {
                let message = format!(
                    "play took more than the limit of {} steps without showing anything",
                    limits::SILENT_STEPS
                );
                let stuck =
                    world.story.diagnostic(Severity::Error, Code::SilentLoop, self.at, message);
                return Halt::Stuck(
                    stuck.with_help("this is part of a loop that has no line, menu or way out"),
                );
            }
            let (halt, weight) = crate::effort::weigh(|| self.step(world));
            self.silent = self.silent.saturating_add(weight).min(limits::SILENT_STEPS);
            if let Some(halt) = halt {
                return halt;
            }
        }
    }

    /// Goes on past the step that it halted at.
    pub(crate) fn pass(&mut self, story: &Story) {
        self.at = match &story.op(self.at).kind {
            OpKind::Fork(fork) => self.at.with(fork.after),
            _ => self.at.next(),
        };
    }

    /// Goes on into one branch of the fork that it stands at.
    pub(crate) fn take(&mut self, candidate: Candidate, world: &mut World<'_>) {
        if matches!(world.story.op(candidate.at).kind, OpKind::Enter(_)) {
            leave(self.at, world);
        }
        (self.at, self.carried) = (candidate.at, candidate.carried);
    }

    fn step<'a>(&mut self, world: &mut World<'a>) -> Option<Halt<'a>> {
        let story = world.story;
        let op = story.op(self.at);
        world.unit = self.at.unit;
        #[cfg(feature = "tools")]
        if let Some(trail) = world.commons.trail.as_mut().filter(|_| !self.is_at_group) {
            trail.push(self.at);
        }
        match &op.kind {
            OpKind::Enter(_) if self.is_at_group => return self.pick_member(world),
            OpKind::Enter(node) => self.enter(node, op.key, world),
            OpKind::Line(line) => return Some(Halt::Line(line)),
            OpKind::Ask(ask) => return Some(Halt::Ask(ask)),
            OpKind::Act(action) if matches!(**action, Action::Command(_)) => {
                return Some(Halt::Command(action));
            }
            OpKind::Act(action) => {
                world.act(action, Mode::Play);
                self.pass(story);
            }
            OpKind::Jump(target) => {
                let to = aim(target, world);
                leave(self.at, world);
                match to {
                    Some(to) => self.go(to),
                    None => return Some(self.end(world)),
                }
            }
            OpKind::Call(_) if self.stack.len() >= limits::CALL_DEPTH => {
                let message =
                    format!("calls are nested deeper than the limit of {}", limits::CALL_DEPTH);
                return Some(Halt::Stuck(story.diagnostic(
                    Severity::Error,
                    Code::Limit,
                    self.at,
                    message,
                )));
            }
            OpKind::Call(target) => match aim(target, world) {
                Some(to) => {
                    self.stack.push(self.at);
                    self.go(to);
                }
                None => self.pass(story),
            },
            OpKind::Return => {
                leave(self.at, world);
                return self.back();
            }
            OpKind::Unwind => {
                self.unwind(world);
                self.pass(story);
            }
            OpKind::End => {
                leave(self.at, world);
                return Some(self.end(world));
            }
            OpKind::Goto(to) => self.at.op = *to,
            OpKind::Fork(_) => {
                let seed = world.state().rng.get_seed();
                match self.decide(world) {
                    Decision::Take(candidate) => self.take(candidate, world),
                    Decision::Offer(candidates) => return Some(Halt::Menu(candidates, seed)),
                    Decision::Nothing => self.pass(story),
                }
            }
            OpKind::Branch(branch) => {
                let is_plain_if = matches!(&story.op(self.at.with(branch.fork)).kind, OpKind::Fork(fork) if fork.rule == Rule::First);
                if branch.gate.once.is_some() || !is_plain_if {
                    world.state().count(op.key, |counts| &mut counts.displayed);
                }
                if branch.gate.once == Some(Once::PerConversation) {
                    self.spent.push(op.key);
                }
                self.pass(story);
            }
        }
        None
    }

    fn go(&mut self, to: Destination<'_>) {
        (self.at, self.is_at_group) = (to.first(), matches!(to, Destination::Group(_)));
    }

    fn enter(&mut self, node: &NodeOp, key: Key, world: &mut World<'_>) {
        let story = world.story;
        if node.head.counting != Counting::Exits {
            world.state().count(key, |counts| &mut counts.displayed);
        }
        for group in std::mem::take(&mut self.carried) {
            world.unit = group.unit;
            for op in story.node_op(group).ops.clone() {
                if let OpKind::Act(action) = &story.op(group.with(op)).kind {
                    world.act(action, Mode::Play);
                }
            }
        }
        self.pass(story);
    }

    fn pick_member<'a>(&mut self, world: &mut World<'a>) -> Option<Halt<'a>> {
        self.is_at_group = false;
        let group = world.story.destination(self.at);
        if let Some(member) = self.salient_member(group, world) {
            self.at = member;
            return None;
        }
        let key = world.story.visit_key(group);
        world.state().count(key, |counts| &mut counts.visited);
        self.back()
    }

    /// Returns from the innermost call.
    fn back(&mut self) -> Option<Halt<'static>> {
        let Some(call) = self.stack.pop() else { return Some(Halt::End) };
        self.at = call.next();
        None
    }

    fn unwind(&mut self, world: &mut World<'_>) {
        self.stack.drain(..).for_each(|call| leave(call, world));
    }

    fn end(&mut self, world: &mut World<'_>) -> Halt<'static> {
        self.unwind(world);
        Halt::End
    }
}

/// Counts a visit to the node that `at` is in, and to its group.
fn leave(at: Position, world: &mut World<'_>) {
    let story = world.story;
    let (node, head) = (story.entrance(at), &story.node_op(at).head);
    if head.counting == Counting::Entries {
        return;
    }
    world.state().count(story.op(node).key, |counts| &mut counts.visited);
    if head.group.is_some() {
        world.state().count(story.visit_key(story.destination(node)), |counts| &mut counts.visited);
    }
}

/// Where a jump or call goes. One that goes nowhere is reported.
fn aim<'a>(target: &Target, world: &mut World<'a>) -> Option<Destination<'a>> {
    let (name, span) = match target {
        Target::Named(named) => (named.name.clone(), named.span),
        Target::Computed(expr) => (world.value(expr).to_string().into(), expr.span),
    };
    let to = world.story.resolve(world.unit, &name);
    if to.is_none() {
        world.warn(Code::UnknownNode, span, format!("there is no node `{name}`"));
    }
    to
}
