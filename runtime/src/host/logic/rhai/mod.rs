//! Conditions, scripts and sequences in Rhai.

mod bounds;
mod engine;
mod overrides;
mod plugin;

#[cfg(feature = "tools")]
pub(crate) use engine::own_functions;
use engine::{ENGINE, RhaiHost, lend};
pub(super) use overrides::Overriding;
pub(crate) use plugin::RhaiPlugin;
use rhai::{AST, Dynamic};

use crate::base::time::Micros;
use crate::base::value::Value;
use crate::host::Host;
use crate::host::state::Counts;
use crate::model::command::HandlerKind;
use crate::model::cue::Cue;
use crate::model::expr::Environment;
use crate::model::script::Foreign;

pub(super) fn test(ast: &AST, foreign: &Foreign, host: &mut Host<'_>) -> Result<bool, String> {
    let (value, _) = evaluate(ast, foreign, None, host)?;
    value.as_bool().map_err(|kind| {
        format!("the condition gives {}, not true or false", ENGINE.map_type_name(kind))
    })
}

/// Runs statements, and returns the cues that they schedule. Only a sequence has a `line_end`.
pub(super) fn run(
    ast: &AST,
    foreign: &Foreign,
    line_end: Option<Micros>,
    host: &mut Host<'_>,
) -> Result<Vec<Cue>, String> {
    evaluate(ast, foreign, line_end, host).map(|(_, cues)| cues)
}

fn evaluate(
    ast: &AST,
    foreign: &Foreign,
    line_end: Option<Micros>,
    host: &mut Host<'_>,
) -> Result<(Dynamic, Vec<Cue>), String> {
    let own = host.services.engines.rhai.engine(&host.story.rhai_overrides);
    let engine = own.as_deref().unwrap_or_else(|| &ENGINE);
    let mut in_story =
        InStory { host: host.reborrow(), entry: foreign.entry, line_end, cues: Vec::new() };
    let value = lend(&mut in_story, || engine.eval_ast(ast))?;
    Ok((value, in_story.cues))
}

/// What a script's own Rhai can reach.
struct InStory<'a> {
    host: Host<'a>,
    entry: Option<(i64, i64)>,
    line_end: Option<Micros>,
    cues: Vec<Cue>,
}

impl RhaiHost for InStory<'_> {
    fn get(&mut self, name: &str) -> Result<Option<Value>, String> {
        self.host.get(name).map_err(|fault| fault.message)
    }

    fn set(&mut self, name: &str, value: Value) -> Result<(), String> {
        self.host.set(name, value).map_err(|fault| fault.message)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Option<Result<Value, String>> {
        self.host
            .has_function(name)
            .then(|| self.host.function(name, arguments).map_err(|fault| fault.message))
    }

    fn gives_integer(&mut self, function: &str) -> bool {
        self.host.gives_integer(function)
    }

    fn cues(&mut self, name: &str) -> Option<&mut Vec<Cue>> {
        // Outside a sequence a cue never plays, and a fallback must not hide a misspelt function there.
        let is_cue = if self.line_end.is_some() {
            self.host.handles(HandlerKind::Cue, name)
        } else {
            self.host.names_cue(name)
        };
        (is_cue || name.is_empty()).then_some(&mut self.cues)
    }

    fn line_end(&self) -> Option<Micros> {
        self.line_end
    }

    fn counts(&mut self, entry: Option<(i64, i64)>) -> Option<Counts> {
        let (conversation, entry) = entry.or(self.entry)?;
        let node = self.host.story.resolve(self.host.unit, &format!("{conversation}:{entry}"))?;
        Some(self.host.services.state.counts(self.host.story.visit_key(node)))
    }
}
