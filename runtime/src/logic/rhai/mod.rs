//! Conditions, scripts and sequences in Rhai.

mod bounds;
mod engine;
mod plugin;

use std::str::FromStr;
use std::sync::Arc;

#[cfg(feature = "tools")]
pub(crate) use engine::own_functions;
use engine::{ENGINE, Host, lend};
pub(crate) use plugin::{RhaiFile, RhaiPlugin};
use rhai::{AST, Dynamic};

use crate::diagnostic::{Code, Diagnostic, Origin};
use crate::expr::Environment;
use crate::plugin::Duty;
use crate::script::{Foreign, Program};
use crate::sequence::Cue;
use crate::source::Span;
use crate::state::Counts;
use crate::time::Micros;
use crate::value::Value;
use crate::world::World;

/// What a piece of Rhai must be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// One expression, so that `=` for `==` does not compile.
    Expression,
    Statements,
}

/// Compiles `source`, or says where and why it does not compile.
pub(crate) fn compile(source: &str, goal: Goal, origin: Origin) -> Result<Program, (Span, String)> {
    parse(source, goal, origin).map(|ast| Program::Rhai(Arc::new(ast)))
}

fn parse(source: &str, goal: Goal, origin: Origin) -> Result<AST, (Span, String)> {
    let parsed = if goal == Goal::Expression {
        ENGINE.compile_expression(source)
    } else {
        ENGINE.compile(source)
    };
    parsed.map_err(|error| {
        let line: usize = source
            .split_inclusive('\n')
            .take(error.1.line().map_or(usize::MAX, |line| line - 1))
            .map(str::len)
            .sum();
        let at = line
            + source[line..]
                .chars()
                .take(error.1.position().unwrap_or(1) - 1)
                .map(char::len_utf8)
                .sum::<usize>();
        (
            origin.span(at..source.len().min(at + 1)),
            format!("the Rhai does not compile: {}", bounds::refusal(&error.0)),
        )
    })
}

/// A sequence in Rhai for [`DefaultSequence`](crate::DefaultSequence). Parse one from a string.
#[derive(Debug, Clone)]
pub struct RhaiSequence(Program);

impl RhaiSequence {
    /// The sequence as that of the line at `span`.
    pub(crate) fn at(&self, span: Span) -> Foreign {
        Foreign {
            source: "the default sequence".into(),
            program: self.0.clone(),
            span,
            entry: None,
        }
    }
}

impl FromStr for RhaiSequence {
    type Err = Diagnostic;

    fn from_str(source: &str) -> Result<Self, Diagnostic> {
        compile(source, Goal::Statements, Origin::At(0))
            .map(Self)
            .map_err(|(_, message)| Diagnostic::error(Code::Syntax, "", message))
    }
}

pub(super) fn test(ast: &AST, foreign: &Foreign, world: &mut World<'_>) -> Result<bool, String> {
    let (value, _) = evaluate(ast, foreign, None, world)?;
    value.as_bool().map_err(|kind| {
        format!("the condition gives {}, not true or false", ENGINE.map_type_name(kind))
    })
}

/// Runs statements, and returns the cues that they schedule. Only a sequence has a `line_end`.
pub(super) fn run(
    ast: &AST,
    foreign: &Foreign,
    line_end: Option<Micros>,
    world: &mut World<'_>,
) -> Result<Vec<Cue>, String> {
    evaluate(ast, foreign, line_end, world).map(|(_, cues)| cues)
}

fn evaluate(
    ast: &AST,
    foreign: &Foreign,
    line_end: Option<Micros>,
    world: &mut World<'_>,
) -> Result<(Dynamic, Vec<Cue>), String> {
    let mut host =
        InStory { world: world.reborrow(), entry: foreign.entry, line_end, cues: Vec::new() };
    let value = lend(&mut host, || ENGINE.eval_ast(ast))?;
    Ok((value, host.cues))
}

/// What a script's own Rhai can reach.
struct InStory<'a> {
    world: World<'a>,
    entry: Option<(i64, i64)>,
    line_end: Option<Micros>,
    cues: Vec<Cue>,
}

impl Host for InStory<'_> {
    fn get(&mut self, name: &str) -> Result<Option<Value>, String> {
        self.world.get(name).map_err(|fault| fault.message)
    }

    fn set(&mut self, name: &str, value: Value) -> Result<(), String> {
        self.world.set(name, value).map_err(|fault| fault.message)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Option<Result<Value, String>> {
        self.world
            .has_function(name)
            .then(|| self.world.function(name, arguments).map_err(|fault| fault.message))
    }

    fn gives_integer(&mut self, function: &str) -> bool {
        self.world.gives_integer(function)
    }

    fn cues(&mut self, name: &str) -> Option<&mut Vec<Cue>> {
        // Outside a sequence a cue never plays, and a fallback must not hide a misspelt function there.
        let is_cue = if self.line_end.is_some() {
            self.world.handles(Duty::Cue, name)
        } else {
            self.world.names_cue(name)
        };
        (is_cue || name.is_empty()).then_some(&mut self.cues)
    }

    fn line_end(&self) -> Option<Micros> {
        self.line_end
    }

    fn counts(&mut self, entry: Option<(i64, i64)>) -> Option<Counts> {
        let (conversation, entry) = entry.or(self.entry)?;
        let node = self.world.story.resolve(self.world.unit, &format!("{conversation}:{entry}"))?;
        Some(self.world.commons.state.counts(self.world.story.visit_key(node)))
    }
}
