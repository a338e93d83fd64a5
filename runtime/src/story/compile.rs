//! Flattens a script into a unit, and gives each operation its key and fingerprint.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::unit::{BranchOp, ForkOp, NodeOp, Op, OpKind, Unit};
use super::uses::Uses;
use crate::base::diagnostic::{Code, Diagnostic, Report};
use crate::base::key::{Key, KeyMap};
use crate::base::source::{Source, Span};
use crate::base::value::Name;
use crate::model::script::{
    Action, Body, Branch, Fork, Head, LineStep, Named, Node, Scope, Script, Step, StepKind, Target,
};

/// The key of the node or group called `name` in this script.
pub(crate) fn node_key(head: &Head, name: &str) -> Key {
    let script = if head.rules.scope == Scope::Script { head.id.name.as_str() } else { "" };
    key_of_node(script, name)
}

/// The key of a node of this script, or with no script that of a node which every script knows.
pub(crate) fn key_of_node(script: &str, name: &str) -> Key {
    Key::of("node").and(script).and(name)
}

/// Compiles `script`, which was read from `source`, and adds what is wrong with it to `found`.
pub(crate) fn compile(source: Source, script: Script, found: &mut Vec<Diagnostic>) -> Unit {
    let Script { head, nodes } = script;
    let mut report = Report::new(&source);
    let speakers = index(
        head.speakers.iter().map(|speaker| &speaker.id).zip(0..),
        "speaker",
        &head,
        &mut report,
    );
    let uses = Uses::new(&head, &speakers);
    let mut compiler = Compiler {
        head: &head,
        ops: Vec::with_capacity(nodes.iter().map(|node| 2 + size(&node.steps)).sum()),
        in_script: Occurrences::default(),
        in_node: Occurrences::default(),
        node: (0, Key::default()),
        uses,
    };
    let entrances: Vec<u32> =
        nodes.into_iter().map(|node| compiler.node(node, &mut report)).collect();
    let Compiler { ops, mut uses, .. } = compiler;
    // A name's values are needed where its speaker speaks, which for the cast is in other units.
    if entrances.is_empty() {
        head.speakers.iter().for_each(|speaker| uses.text(&speaker.name, &mut report));
    }
    let heads = || {
        entrances.iter().filter_map(|at| match &ops[*at as usize].kind {
            OpKind::Enter(node) => Some((&node.head, *at)),
            _ => None,
        })
    };
    let mut nodes = index(heads().map(|(node, at)| (&node.id, at)), "node", &head, &mut report);
    for (title, at) in heads().filter_map(|(node, at)| Some((node.title.clone()?, at))) {
        nodes.entry(title).or_insert(at);
    }
    found.append(&mut report.found);
    let (uses, written, operands) = uses.finish();
    let vocabulary = Default::default();
    Unit { source, head, ops, entrances, nodes, speakers, uses, written, operands, vocabulary }
}

/// A map by name in which the first of a name wins, and the others are reported.
fn index<'a, T: Copy>(
    items: impl Iterator<Item = (&'a Named, T)>,
    what: &str,
    head: &Head,
    report: &mut Report<'_>,
) -> HashMap<Name, T> {
    let mut first: HashMap<Name, (T, Span)> = HashMap::default();
    for (Named { name, span }, item) in items {
        match first.entry(name.clone()) {
            Entry::Vacant(place) => drop(place.insert((item, *span))),
            Entry::Occupied(earlier) => {
                let (line, _) = report.source.position(earlier.get().1.range().start);
                let message = format!("the {what} `{name}` is already defined, on line {line}");
                let first = report.source.location(earlier.get().1.range());
                report
                    .add(head.rules.conflict, Code::Duplicate, *span, message)
                    .relate(first, "the first definition");
            }
        }
    }
    first.into_iter().map(|(name, (item, _))| (name, item)).collect()
}

struct Compiler<'a> {
    head: &'a Head,
    ops: Vec<Op>,
    /// Of nodes and of ids.
    in_script: Occurrences,
    /// Of the other keys, which no two nodes share.
    in_node: Occurrences,
    /// The index and key of the node being compiled.
    node: (u32, Key),
    uses: Uses<'a>,
}

impl Compiler<'_> {
    fn next(&self) -> u32 {
        self.ops.len() as u32
    }

    fn node(&mut self, Node { head, steps }: Node, report: &mut Report<'_>) -> u32 {
        let (start, first_use, span) = (self.next(), self.uses.len(), head.id.span);
        let key = self.in_script.unique(node_key(self.head, &head.id.name));
        self.in_node.forget();
        self.node = (start, key);
        self.uses.gate(&head.gate, report);
        let fingerprint = Key::of("node").and(&head.id.name);
        self.ops.push(Op { kind: OpKind::Return, key, fingerprint, span, node: start });
        self.steps(steps, report);
        self.push(OpKind::Return, Key::of("leave"), span);
        let node = NodeOp { head, ops: start..self.next(), uses: first_use..self.uses.len() };
        self.ops[start as usize].kind = OpKind::Enter(Box::new(node));
        start
    }

    fn steps(&mut self, steps: Vec<Step>, report: &mut Report<'_>) {
        for Step { kind, span } in steps {
            self.uses.step(&kind, report);
            let fingerprint = fingerprint(&kind);
            let kind = match kind {
                StepKind::Line(line) => OpKind::Line(line),
                StepKind::Act(action) => OpKind::Act(action),
                StepKind::Ask(ask) => OpKind::Ask(ask),
                StepKind::Jump(target) => OpKind::Jump(target),
                StepKind::Call(target) => OpKind::Call(target),
                StepKind::Return => OpKind::Return,
                StepKind::Unwind => OpKind::Unwind,
                StepKind::End => OpKind::End,
                StepKind::Fork(fork) => {
                    self.fork(*fork, fingerprint, span, report);
                    continue;
                }
            };
            self.push(kind, fingerprint, span);
        }
    }

    fn fork(
        &mut self,
        Fork { rule, branches, menu }: Fork,
        fingerprint: Key,
        span: Span,
        report: &mut Report<'_>,
    ) {
        let fork = self.push(
            OpKind::Fork(Box::new(ForkOp { rule, menu, branches: Vec::new(), after: 0 })),
            fingerprint,
            span,
        );
        let (mut starts, mut ends) = (Vec::with_capacity(branches.len()), Vec::new());
        for branch in branches {
            let fingerprint = branch_fingerprint(&branch);
            let Branch { gate, body, span } = branch;
            self.uses.gate(&gate, report);
            let (link, steps) = match body {
                Body::Link(target) => (Some(target), None),
                Body::Steps(steps) => (None, Some(steps)),
            };
            if let Some(target) = &link {
                self.uses.link(target);
            }
            starts.push(self.push(
                OpKind::Branch(Box::new(BranchOp { gate, link, fork })),
                fingerprint,
                span,
            ));
            if let Some(steps) = steps {
                self.steps(steps, report);
                ends.push(self.push(OpKind::Goto(0), Key::of("goto"), span));
            }
        }
        let after = self.next();
        ends.into_iter().for_each(|end| self.ops[end as usize].kind = OpKind::Goto(after));
        if let OpKind::Fork(fork) = &mut self.ops[fork as usize].kind {
            (fork.branches, fork.after) = (starts, after);
        }
    }

    fn push(&mut self, kind: OpKind, fingerprint: Key, span: Span) -> u32 {
        let (node, node_key) = self.node;
        let mut op = Op { kind, key: node_key.and_key(fingerprint), fingerprint, span, node };
        let id = op.text().and_then(|text| text.own_id());
        op.key = match id {
            Some(id) => self.in_script.unique(Key::explicit(id)),
            None => self.in_node.unique(op.key),
        };
        self.ops.push(op);
        self.next() - 1
    }
}

/// How often each key has come up, so that identical lines get keys of their own.
#[derive(Default)]
struct Occurrences(KeyMap<u32>);

impl Occurrences {
    fn forget(&mut self) {
        /// Clearing costs as much as the map has room for, so that of a huge node is given back.
        const ROOM: usize = 100;
        self.0.clear();
        self.0.shrink_to(ROOM);
    }

    fn unique(&mut self, key: Key) -> Key {
        let seen = self.0.entry(key).or_default();
        *seen += 1;
        if *seen == 1 { key } else { key.and(seen.to_le_bytes()) }
    }
}

/// The number of operations that steps come to.
fn size(steps: &[Step]) -> usize {
    let branch = |branch: &Branch| match &branch.body {
        Body::Steps(steps) => 2 + size(steps),
        Body::Link(_) => 1,
    };
    let inside = |step: &Step| match &step.kind {
        StepKind::Fork(fork) => fork.branches.iter().map(branch).sum(),
        _ => 0,
    };
    steps.len() + steps.iter().map(inside).sum::<usize>()
}

fn fingerprint(step: &StepKind) -> Key {
    let spoken = |kind, line: &LineStep| {
        Key::of(kind).and(line.speaker.as_ref().map_or("", |id| &id.name)).and(&line.text.source)
    };
    let aimed = |kind, target: &Target| match target {
        Target::Named(named) => Key::of(kind).and(&named.name),
        Target::Computed(expr) => Key::of(kind).and_shown(expr),
    };
    match step {
        StepKind::Line(line) => spoken("line", line),
        StepKind::Act(action) => action_fingerprint(action),
        StepKind::Ask(ask) => Key::of("ask").and(&ask.variable.name),
        StepKind::Jump(target) => aimed("jump", target),
        StepKind::Call(target) => aimed("call", target),
        StepKind::Return => Key::of("return"),
        StepKind::Unwind => Key::of("unwind"),
        StepKind::End => Key::of("end"),
        StepKind::Fork(fork) => Key::of(if fork.menu.is_some() { "menu" } else { "fork" }),
    }
}

/// An action is the same one for as long as it has the same name, whatever its arguments become.
pub(crate) fn action_fingerprint(action: &Action) -> Key {
    match action {
        Action::Set(set) => Key::of("set").and(&set.variable.name),
        Action::Command(command) => Key::of("do").and(command.name().map_or("", |name| name)),
        Action::Run(_) => Key::of("run"),
    }
}

/// A branch is known by its label; without one, by where it leads or what it starts with.
fn branch_fingerprint(branch: &Branch) -> Key {
    let kind = Key::of("branch");
    match (&branch.gate.label, &branch.body) {
        (Some(label), _) => kind.and(&label.source),
        (None, Body::Link(target)) => kind.and("link").and(&target.name),
        (None, Body::Steps(steps)) => {
            kind.and_key(steps.first().map_or(kind, |first| fingerprint(&first.kind)))
        }
    }
}
