//! Steps in words: what an outline hashes, and what a recorded patch calls a step.

use std::borrow::Cow;

use crate::base::key::Key;
use crate::base::value::Name;
use crate::model::script::{Action, LineStep, Rule, Target, Text};
use crate::story::{BranchOp, OpKind, Position, Story};

/// What sort of step something is, as a recorded patch writes it. Saves hold hashes of these names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Label {
    Node,
    Line,
    Ask,
    Set,
    Do,
    Run,
    Jump,
    Call,
    /// `end`, `return` and their like.
    Flow,
    Menu,
    /// Any fork but a menu.
    Fork,
    Option,
    Link,
    Once,
    Variant,
    If,
}

impl Label {
    const NAMES: [(Self, &str); 16] = [
        (Self::Node, "node"),
        (Self::Line, "line"),
        (Self::Ask, "ask"),
        (Self::Set, "set"),
        (Self::Do, "do"),
        (Self::Run, "run"),
        (Self::Jump, "jump"),
        (Self::Call, "call"),
        (Self::Flow, "flow"),
        (Self::Menu, "menu"),
        (Self::Fork, "fork"),
        (Self::Option, "option"),
        (Self::Link, "link"),
        (Self::Once, "once"),
        (Self::Variant, "variant"),
        (Self::If, "if"),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, own)| *own == name).map(|(label, _)| *label)
    }

    /// The hash of a step of this sort that says `words`.
    pub(crate) fn content(self, words: &str) -> Key {
        Key::of(self.name()).and(words)
    }

    /// Whether its words are what a player reads.
    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Line | Self::Option)
    }

    pub(crate) fn is_action(self) -> bool {
        matches!(self, Self::Set | Self::Do | Self::Run)
    }

    /// Whether its words are the address of a node.
    pub(crate) fn has_target(self) -> bool {
        matches!(self, Self::Jump | Self::Call | Self::Link)
    }

    pub(crate) fn is_fork(self) -> bool {
        matches!(self, Self::Menu | Self::Fork)
    }

    pub(crate) fn is_branch(self) -> bool {
        matches!(self, Self::Option | Self::Link | Self::Once | Self::Variant | Self::If)
    }

    /// Whether it holds other steps.
    pub(crate) fn is_block(self) -> bool {
        self.is_fork() || self.is_branch()
    }

    /// Whether a recorded patch lists what became of it. The others only steer, and follow the rest.
    pub(crate) fn is_recorded(self) -> bool {
        !self.is_fork() && !matches!(self, Self::If | Self::Link | Self::Jump | Self::Flow)
    }

    /// Whether an edit can turn a step of this sort into one of the other.
    pub(crate) fn can_become(self, other: Self) -> bool {
        self == other || self.is_fork() && other.is_fork() || self.is_branch() && other.is_branch()
    }
}

/// A step in words.
pub(crate) struct Description<'a> {
    pub(crate) label: Label,
    /// A line's are without its speaker, so that renaming a speaker changes none.
    pub(crate) words: Cow<'a, str>,
    /// Who says a line, or what an action is called.
    pub(crate) name: Name,
}

/// The step at `at` in words. `None` for the operations that only close a branch or a node.
pub(crate) fn describe(at: Position, story: &Story) -> Option<Description<'_>> {
    let plain = |label, words| Description { label, words, name: Name::new() };
    Some(match &story.op(at).kind {
        OpKind::Enter(node) => plain(Label::Node, node.head.id.name.as_str().into()),
        // An entry that says nothing is known by its label in menus, or else by its condition.
        OpKind::Line(step) if step.text.source.is_empty() => {
            let gate = &story.node_op(at).head.gate;
            let label = gate.label.as_ref().map(|label| label.source.as_str().into());
            let words = label.or_else(|| Some(gate.condition.as_ref()?.to_string().into()));
            Description { words: words.unwrap_or_default(), ..line(step) }
        }
        OpKind::Line(step) => line(step),
        OpKind::Ask(ask) => plain(Label::Ask, ask.variable.name.as_str().into()),
        OpKind::Act(step) => action(step),
        OpKind::Jump(to) => plain(Label::Jump, target(to, at, story)),
        OpKind::Call(to) => plain(Label::Call, target(to, at, story)),
        OpKind::Goto(_) => return None,
        OpKind::Return if at.op + 1 == story.node_op(at).ops.end => return None,
        OpKind::Return => plain(Label::Flow, "return".into()),
        OpKind::Unwind => plain(Label::Flow, "unwind".into()),
        OpKind::End => plain(Label::Flow, "end".into()),
        OpKind::Fork(fork) => {
            let label = if fork.rule == Rule::Menu { Label::Menu } else { Label::Fork };
            // A link's words change with the name of its node, and a node has one fork of links.
            let first = fork.branches.first().and_then(|op| describe(at.with(*op), story));
            let first = first.filter(|first| first.label != Label::Link);
            plain(label, first.map(|first| first.words).unwrap_or_default())
        }
        OpKind::Branch(op) => {
            let (label, words) = branch(op, at, story);
            plain(label, words)
        }
    })
}

fn line(step: &LineStep) -> Description<'_> {
    let (inline, words) = without_speaker(&step.text);
    let name = step.speaker.as_ref().map_or_else(|| inline.into(), |id| id.name.clone());
    Description { label: Label::Line, words: words.into(), name }
}

/// The speaker that a text names, if it does, and the rest.
fn without_speaker(text: &Text) -> (&str, &str) {
    let named = text.source.split_once(':').filter(|_| text.template.words_start() > 0);
    let (speaker, words) = named.unwrap_or(("", &text.source));
    (speaker.trim(), words.trim())
}

pub(super) fn action(action: &Action) -> Description<'_> {
    let (label, name, words) = match action {
        Action::Set(set) => {
            let name = &set.variable.name;
            (Label::Set, name.clone(), format!("{name} = {}", set.value))
        }
        Action::Command(command) => {
            (Label::Do, command.name().cloned().unwrap_or_default(), command.to_string())
        }
        Action::Run(logic) => (Label::Run, Name::new(), logic.to_string()),
    };
    Description { label, words: words.into(), name }
}

fn target<'a>(to: &'a Target, from: Position, story: &Story) -> Cow<'a, str> {
    match to {
        Target::Named(node) => address(&node.name, from, story),
        Target::Computed(name) => format!("{{{name}}}").into(),
    }
}

fn address<'a>(name: &'a str, from: Position, story: &Story) -> Cow<'a, str> {
    story.resolve(from.unit, name).map_or(name.into(), |to| story.address(to).to_string().into())
}

fn branch<'a>(op: &'a BranchOp, at: Position, story: &'a Story) -> (Label, Cow<'a, str>) {
    if let Some(link) = &op.link {
        return (Label::Link, address(&link.name, at, story));
    }
    if let Some(text) = &op.gate.label {
        return (Label::Option, without_speaker(text).1.into());
    }
    let label = match &story.op(at.with(op.fork)).kind {
        _ if op.gate.once.is_some() => Label::Once,
        OpKind::Fork(fork) if fork.rule == Rule::First => Label::If,
        _ => Label::Variant,
    };
    if let (Label::If, Some(condition)) = (label, &op.gate.condition) {
        return (label, condition.to_string().into());
    }
    let first = describe(at.next(), story).filter(|first| !first.label.has_target());
    (label, first.map(|first| first.words).unwrap_or_default())
}
