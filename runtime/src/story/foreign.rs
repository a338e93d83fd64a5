//! What can be told of Rhai and Lua from their words alone.

use std::collections::HashMap;

use crate::model::script::{Action, Foreign, Logic, Sequence};
use crate::story::{Op, OpKind, Story};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mention {
    Read,
    Set,
}

/// The source of every foreign condition, script and sequence.
pub(crate) fn sources(story: &Story) -> Vec<&str> {
    let setups =
        story.units.iter().filter_map(|unit| Some(unit.head.setup.as_ref()?.source.as_str()));
    setups
        .chain(story.positions().filter_map(|at| Some(logic_of(story.op(at))?.source.as_str())))
        .collect()
}

#[cfg(feature = "any-lua")]
impl Story {
    /// Whether any condition or script is Lua, which a web page cannot run.
    #[doc(hidden)]
    pub fn has_lua(&self) -> bool {
        let mut all = self.positions().filter_map(|at| logic_of(self.op(at)));
        all.any(|it| matches!(it.program, crate::model::script::Program::Lua(_)))
    }
}

pub(crate) fn logic_of(op: &Op) -> Option<&Foreign> {
    let logic = match &op.kind {
        OpKind::Act(action) if let Action::Run(logic) = &**action => logic,
        OpKind::Line(line) if let Some(Sequence::Foreign(it)) = &line.hints().sequence => {
            return Some(it);
        }
        _ => op.gate()?.condition.as_ref()?,
    };
    if let Logic::Foreign(foreign) = logic { Some(foreign) } else { None }
}

fn is_inside(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_inside(c)).filter(|word| !word.is_empty())
}

/// Pieces of code by the words in them, so that a name is looked for only where it can be.
pub(crate) struct Concordance<'a> {
    all: Vec<&'a str>,
    by_word: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Concordance<'a> {
    pub(crate) fn new(all: Vec<&'a str>) -> Self {
        let mut by_word = HashMap::<_, Vec<&str>>::new();
        for (code, word) in all.iter().flat_map(|code| words(code).map(|word| (*code, word))) {
            let known = by_word.entry(word).or_default();
            if known.last().is_none_or(|last| !std::ptr::eq(*last, code)) {
                known.push(code);
            }
        }
        Self { all, by_word }
    }

    /// The pieces that may have `name`.
    pub(crate) fn pieces(&self, name: &str) -> &[&'a str] {
        let places = words(name).map(|word| self.by_word.get(word).map_or(&[][..], Vec::as_slice));
        places.min_by_key(|codes| codes.len()).unwrap_or(&self.all)
    }

    pub(crate) fn mentions<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Mention> + 's {
        self.pieces(name).iter().flat_map(move |code| mentions(code, name))
    }
}

/// Each place where `code` has `name` as a whole word, and whether an assignment follows it.
pub(crate) fn mentions<'a>(code: &'a str, name: &'a str) -> impl Iterator<Item = Mention> + 'a {
    code.match_indices(name).filter_map(move |(at, _)| {
        let after = &code[at + name.len()..];
        if code[..at].ends_with(is_inside) || after.starts_with(is_inside) {
            return None;
        }
        let next = after
            .trim_start_matches(['"', '\'', ']', ' '])
            .trim_start_matches(['+', '-', '*', '/']);
        Some(if next.starts_with('=') && !next.starts_with("==") {
            Mention::Set
        } else {
            Mention::Read
        })
    })
}

/// Whether `code` has `name(`, and not as a method.
pub(crate) fn calls(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(at, _)| {
        !code[..at].ends_with(|c| is_inside(c) || c == '.')
            && code[at + name.len()..].trim_start().starts_with('(')
    })
}

/// The constants that `code` compares `name` with, as in `vars["gold"] >= 10`.
pub(crate) fn compared(code: &str, name: &str) -> Vec<crate::base::value::Value> {
    let constant = |(at, _): (usize, &str)| {
        let next = code[at + name.len()..].trim_start_matches(['"', '\'', ']', ' ']);
        let operators = ["==", "!=", "~=", "<=", ">=", "<", ">"];
        let operand = operators.iter().find_map(|it| next.strip_prefix(it))?.trim_start();
        match operand.strip_prefix('"') {
            Some(text) => Some(text.split('"').next()?.into()),
            None => Some(
                operand
                    .split(|c: char| !c.is_ascii_digit() && !".-".contains(c))
                    .next()?
                    .parse::<f64>()
                    .ok()?
                    .into(),
            ),
        }
    };
    code.match_indices(name).filter_map(constant).collect()
}
