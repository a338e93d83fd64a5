//! Control flow, with no notion of time: from a position to the next thing to show or do.

mod expand;
mod saliency;

use ecow::EcoVec;

pub(crate) use expand::{Candidate, Decision, follow};
pub use saliency::{Contender, Saliency};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::key::Key;
use crate::base::limits;
use crate::host::Host;
use crate::model::command::Mode;
use crate::model::script::{Action, Ask, Counting, LineStep, Once, Rule, Target};
use crate::story::{Destination, NodeOp, Op, OpKind, Position, Story};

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
    Stuck(Box<Diagnostic>),
    /// Logic has failed and been reported, and the game asks to stop on that.
    Failed,
}

impl Runner {
    pub(crate) fn new(start: Destination<'_>) -> Self {
        let mut runner = Self::default();
        runner.go(start);
        runner
    }

    pub(crate) fn run<'a>(&mut self, saliency: &Saliency, host: &mut Host<'a>) -> Halt<'a> {
        loop {
            self.silent += 1;
            if self.silent > limits::SILENT_STEPS {
                let message = format!(
                    "play took more than the limit of {} steps without showing anything",
                    limits::SILENT_STEPS
                );
                let stuck =
                    host.story.diagnostic(Severity::Error, Code::SilentLoop, self.at, message);
                let help = "this is part of a loop that has no line, menu or way out";
                return Halt::Stuck(Box::new(stuck.with_help(help)));
            }
            #[cfg(feature = "tools")]
            if let Some(trail) = host.services.outbox.trail.as_mut().filter(|_| !self.is_at_group) {
                trail.push(self.at);
            }
            let op = host.story.op(self.at);
            // Most steps are lines, which run no logic.
            if let OpKind::Line(line) = &op.kind
                && !host.services.must_stop
            {
                return Halt::Line(line);
            }
            let (halt, weight) = crate::base::effort::weigh(|| self.step(op, saliency, host));
            self.silent = self.silent.saturating_add(weight).min(limits::SILENT_STEPS);
            if host.services.must_stop {
                return Halt::Failed;
            }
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
    pub(crate) fn take(&mut self, candidate: Candidate, host: &mut Host<'_>) {
        if matches!(host.story.op(candidate.at).kind, OpKind::Enter(_)) {
            leave(self.at, host);
        }
        (self.at, self.carried) = (candidate.at, candidate.carried);
    }

    #[inline(never)]
    fn step<'a>(
        &mut self,
        op: &'a Op,
        saliency: &Saliency,
        host: &mut Host<'a>,
    ) -> Option<Halt<'a>> {
        let story = host.story;
        match &op.kind {
            OpKind::Enter(_) if self.is_at_group => return self.pick_member(saliency, host),
            OpKind::Enter(node) => self.enter(node, op.key, host),
            OpKind::Line(line) => return Some(Halt::Line(line)),
            OpKind::Ask(ask) => return Some(Halt::Ask(ask)),
            OpKind::Act(_) | OpKind::Call(_) if !host.start_action(op.key) => {
                self.pass(story);
            }
            OpKind::Act(action) if matches!(**action, Action::Command(_)) => {
                return Some(Halt::Command(action));
            }
            OpKind::Act(action) => {
                host.act(self.at, action, Mode::Play);
                self.pass(story);
            }
            OpKind::Jump(target) => {
                let to = aim(self.at, target, host);
                leave(self.at, host);
                match to {
                    Some(to) => self.go(to),
                    None => return Some(self.end(host)),
                }
            }
            OpKind::Call(_) if self.stack.len() >= limits::CALL_DEPTH => {
                let message =
                    format!("calls are nested deeper than the limit of {}", limits::CALL_DEPTH);
                let stuck = story.diagnostic(Severity::Error, Code::Limit, self.at, message);
                return Some(Halt::Stuck(Box::new(stuck)));
            }
            OpKind::Call(target) => match aim(self.at, target, host) {
                Some(to) => {
                    self.stack.push(self.at);
                    self.go(to);
                }
                None => self.pass(story),
            },
            OpKind::Return => {
                leave(self.at, host);
                return self.back();
            }
            OpKind::Unwind => {
                self.unwind(host);
                self.pass(story);
            }
            OpKind::End => {
                leave(self.at, host);
                return Some(self.end(host));
            }
            OpKind::Goto(to) => self.at.op = *to,
            OpKind::Fork(_) => {
                let seed = host.state().rng.get_seed();
                match self.decide(saliency, host) {
                    Decision::Take(candidate) => self.take(candidate, host),
                    Decision::Offer(candidates) => return Some(Halt::Menu(candidates, seed)),
                    Decision::Nothing => self.pass(story),
                }
            }
            OpKind::Branch(branch) => {
                let is_plain_if = matches!(&story.op(self.at.with(branch.fork)).kind, OpKind::Fork(fork) if fork.rule == Rule::First);
                if branch.gate.once.is_some() || !is_plain_if {
                    host.count(op.key, |counts| &mut counts.displayed);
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

    fn enter(&mut self, node: &NodeOp, key: Key, host: &mut Host<'_>) {
        let story = host.story;
        if node.head.counting != Counting::Exits {
            host.count(key, |counts| &mut counts.displayed);
        }
        for group in std::mem::take(&mut self.carried) {
            for op in story.node_op(group).ops.clone() {
                if let OpKind::Act(action) = &story.op(group.with(op)).kind {
                    host.act(group, action, Mode::Play);
                }
            }
        }
        self.pass(story);
    }

    fn pick_member<'a>(&mut self, saliency: &Saliency, host: &mut Host<'a>) -> Option<Halt<'a>> {
        self.is_at_group = false;
        let group = host.story.destination(self.at);
        if let Some(member) = self.salient_member(group, saliency, host) {
            self.at = member;
            return None;
        }
        let key = host.story.visit_key(group);
        host.count(key, |counts| &mut counts.visited);
        self.back()
    }

    /// Returns from the innermost call.
    fn back(&mut self) -> Option<Halt<'static>> {
        let Some(call) = self.stack.pop() else { return Some(Halt::End) };
        self.at = call.next();
        None
    }

    fn unwind(&mut self, host: &mut Host<'_>) {
        self.stack.drain(..).for_each(|call| leave(call, host));
    }

    fn end(&mut self, host: &mut Host<'_>) -> Halt<'static> {
        self.unwind(host);
        Halt::End
    }
}

/// Counts a visit to the node that `at` is in, and to its group.
fn leave(at: Position, host: &mut Host<'_>) {
    let story = host.story;
    let (node, head) = (story.entrance(at), &story.node_op(at).head);
    if head.counting == Counting::Entries {
        return;
    }
    host.count(story.op(node).key, |counts| &mut counts.visited);
    if head.group.is_some() {
        host.count(story.visit_key(story.destination(node)), |counts| &mut counts.visited);
    }
}

/// Where the jump or call at `from` goes. One that goes nowhere is reported.
fn aim<'a>(from: Position, target: &Target, host: &mut Host<'a>) -> Option<Destination<'a>> {
    let (name, span) = match target {
        Target::Named(named) => (named.name.clone(), named.span),
        Target::Computed(expr) => (host.value(from.unit, expr).to_string().into(), expr.span),
    };
    let to = host.story.resolve(from.unit, &name);
    if to.is_none() {
        host.warn(Code::UnknownNode, from.span(span), format!("there is no node `{name}`"));
    }
    to
}
