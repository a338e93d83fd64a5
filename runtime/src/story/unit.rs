//! A compiled script: one flat list of operations, which a position indexes.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::base::key::Key;
use crate::base::source::{Source, Span};
use crate::base::value::{Name, Type};
use crate::model::expr::Expr;
use crate::model::script::{
    Action, Ask, Gate, Head, Initial, LineStep, Logic, MenuHints, Named, NodeHead, Otherwise, Rule,
    Target, Text,
};

/// One script, compiled without reading any other. It never changes afterwards.
#[derive(Debug)]
pub(crate) struct Unit {
    pub(crate) source: Source,
    pub(crate) head: Head,
    pub(crate) ops: Vec<Op>,
    /// The [`Enter`](OpKind::Enter) of each node, in source order.
    pub(crate) entrances: Vec<u32>,
    /// Each node's `Enter` by name, and by title where that is no node's name.
    pub(crate) nodes: HashMap<Name, u32>,
    /// Indexes into the head's speakers, by id.
    pub(crate) speakers: HashMap<Name, usize>,
    /// What the nodes need from outside, node by node.
    pub(crate) uses: Vec<Use>,
    /// The variables that it sets.
    pub(crate) written: HashSet<Name>,
    /// The type that each variable must have here, if it is declared with one.
    pub(crate) operands: Vec<(Named, Type)>,
    /// Only an editor asks for it.
    pub(super) vocabulary: std::sync::OnceLock<Box<super::vocabulary::Vocabulary>>,
}

impl Unit {
    pub(crate) fn id(&self) -> &Name {
        &self.head.id.name
    }

    pub(crate) fn diagnostic(
        &self,
        severity: Severity,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.source.diagnostic(severity, code, span.range(), message)
    }

    pub(crate) fn location(&self, span: Span) -> Location {
        self.source.location(span.range())
    }

    /// `file:line`, to point at a second place in a message.
    pub(crate) fn place(&self, span: Span) -> String {
        format!("{}:{}", self.source.path(), self.source.position(span.range().start).0)
    }

    /// All that a player reads in it: its speakers' names, and then its steps' texts.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        let names = self.head.speakers.iter().map(|speaker| &speaker.name);
        names.chain(self.ops.iter().flat_map(|op| op.text().into_iter().chain(op.reason())))
    }

    /// Calls `each` with every whole expression in it.
    pub(crate) fn expressions<'a>(&'a self, each: &mut impl FnMut(&'a Expr)) {
        self.head.speakers.iter().for_each(|speaker| speaker.name.template.expressions(each));
        for op in &self.ops {
            op.text().into_iter().for_each(|text| text.template.expressions(each));
            if let Some(Logic::Expr(condition)) = op.gate().and_then(|it| it.condition.as_ref()) {
                each(condition);
            }
            op.reason().into_iter().for_each(|text| text.template.expressions(each));
            if let OpKind::Jump(target) | OpKind::Call(target) = &op.kind
                && let Target::Computed(name) = &**target
            {
                each(name);
            }
            for action in op.actions() {
                match action {
                    Action::Set(set) => each(&set.value),
                    Action::Command(command) => command.expressions(each),
                    Action::Run(Logic::Expr(call)) => each(call),
                    Action::Run(_) => {}
                }
            }
        }
        for declaration in &self.head.declarations {
            if let Initial::Computed(expr) = &declaration.initial {
                each(expr);
            }
        }
    }

    /// The node that an operation belongs to.
    pub(crate) fn node(&self, op: u32) -> &NodeOp {
        match &self.ops[self.ops[op as usize].node as usize].kind {
            OpKind::Enter(node) => node,
            _ => unreachable!("compiling starts each node with its `Enter`"),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Op {
    pub(crate) kind: OpKind,
    /// Its name in the state: its explicit id, or a hash of its node, content and occurrence.
    pub(crate) key: Key,
    /// A hash of its content alone, by which it is found after it has moved.
    pub(crate) fingerprint: Key,
    pub(crate) span: Span,
    /// The index of its node's `Enter`.
    pub(crate) node: u32,
}

#[derive(Debug)]
pub(crate) enum OpKind {
    Enter(Box<NodeOp>),
    Line(Box<LineStep>),
    Act(Box<Action>),
    Ask(Box<Ask>),
    Jump(Box<Target>),
    Call(Box<Target>),
    Return,
    Unwind,
    Fork(Box<ForkOp>),
    /// The start of a branch's body.
    Branch(Box<BranchOp>),
    /// The end of a branch's body.
    Goto(u32),
    End,
}

#[derive(Debug)]
pub(crate) struct NodeOp {
    pub(crate) head: NodeHead,
    pub(crate) ops: Range<u32>,
    pub(crate) uses: Range<usize>,
}

#[derive(Debug)]
pub(crate) struct ForkOp {
    pub(crate) rule: Rule,
    pub(crate) menu: Option<Box<MenuHints>>,
    pub(crate) branches: Vec<u32>,
    /// Where play goes on when no branch is taken.
    pub(crate) after: u32,
}

#[derive(Debug)]
pub(crate) struct BranchOp {
    pub(crate) gate: Gate,
    pub(crate) link: Option<Named>,
    pub(crate) fork: u32,
}

/// The kinds of operation that a position or a count can refer to. Saves hold these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Node,
    Line,
    Action,
    Ask,
    Jump,
    Call,
    Fork,
    Branch,
    /// The rest, which only steer.
    Flow,
}

impl Op {
    pub(crate) fn class(&self) -> Kind {
        match self.kind {
            OpKind::Enter(_) => Kind::Node,
            OpKind::Line(_) => Kind::Line,
            OpKind::Act(_) => Kind::Action,
            OpKind::Ask(_) => Kind::Ask,
            OpKind::Jump(_) => Kind::Jump,
            OpKind::Call(_) => Kind::Call,
            OpKind::Fork(_) => Kind::Fork,
            OpKind::Branch(_) => Kind::Branch,
            OpKind::Return | OpKind::Unwind | OpKind::Goto(_) | OpKind::End => Kind::Flow,
        }
    }

    /// What a player reads of it.
    pub(crate) fn text(&self) -> Option<&Text> {
        self.line().map(|line| &line.text).or_else(|| self.gate()?.label.as_deref())
    }

    /// Whether its key comes from an id that its writer gave it.
    pub(crate) fn has_id(&self) -> bool {
        !matches!(self.kind, OpKind::Enter(_))
            && self.text().is_some_and(|text| text.own_id().is_some())
    }

    /// What it does without showing anything: itself, or the commands on its line.
    pub(crate) fn actions(&self) -> impl Iterator<Item = &Action> {
        let (own, timed) = match &self.kind {
            OpKind::Act(action) => (Some(&**action), &[][..]),
            OpKind::Line(line) => (None, &line.hints().actions[..]),
            _ => (None, &[][..]),
        };
        own.into_iter().chain(timed.iter().map(|(_, action)| action))
    }

    /// Its line, its question or its menu's prompt.
    pub(crate) fn line(&self) -> Option<&LineStep> {
        match &self.kind {
            OpKind::Line(line) => Some(line),
            OpKind::Ask(ask) => Some(&ask.prompt),
            OpKind::Fork(fork) => fork.menu.as_ref().map(|menu| &menu.prompt),
            _ => None,
        }
    }

    /// Why its option is disabled.
    pub(crate) fn reason(&self) -> Option<&Text> {
        let Otherwise::Disable(reason) = &self.gate()?.otherwise else { return None };
        reason.as_deref()
    }

    pub(crate) fn gate(&self) -> Option<&Gate> {
        match &self.kind {
            OpKind::Enter(node) => Some(&node.head.gate),
            OpKind::Branch(branch) => Some(&branch.gate),
            _ => None,
        }
    }
}

/// A name that a script needs something else to provide.
#[derive(Debug, Clone)]
pub(crate) struct Use {
    pub(crate) kind: UseKind,
    pub(crate) named: Named,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum UseKind {
    Read,
    Write,
    /// A call with so many arguments.
    Function(usize),
    Command,
    /// A jump or call to it.
    Node,
    /// A graph's link to it. Its format checks these.
    Link,
    /// Asking whether it was visited.
    Visit,
    /// A speaker that its own script does not declare.
    Speaker,
}
