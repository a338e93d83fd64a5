//! A `.rhai` file as a [`Plugin`].

use std::sync::Arc;

use rhai::{AST, CallFnOptions, Dynamic, Map, Scope};

use super::engine::{ENGINE, RhaiHost, from_rhai, lend, to_rhai};
use crate::base::limits;
use crate::base::time::duration;
use crate::base::value::{Fields, Value};
use crate::formats::logic::rhai::RhaiFile;
use crate::host::plugin::{Context, Declaration, Plugin};
use crate::model::command::{Command, Failure, Life, Mode};
use crate::model::controls::Stage;
use crate::model::event::{Event, EventKind};
use crate::model::line::Line;

const COMMAND: &str = "command_";
const CUE: &str = "cue_";
const ON_EVENT: &str = "on_event";
/// Gives the first value of `this`.
const INIT: &str = "init";

pub(crate) struct RhaiPlugin {
    file: Arc<RhaiFile>,
    /// What its functions know as `this`. `None` until one has run.
    state: Option<Dynamic>,
    /// Saved state, to be laid over what `init` gives.
    saved: Map,
}

impl RhaiPlugin {
    pub(crate) fn new(file: Arc<RhaiFile>) -> Self {
        Self { file, state: None, saved: Map::new() }
    }

    fn run(
        &mut self,
        function: &str,
        arguments: Vec<Dynamic>,
        context: &mut Context<'_>,
    ) -> Result<Dynamic, Failure> {
        let ast = &self.file.ast;
        let mut call = |function: &str, arguments: Vec<Dynamic>, this: &mut Dynamic| {
            let options = CallFnOptions::new().bind_this_ptr(this);
            lend(&mut InPlugin { context, ast }, || {
                ENGINE.call_fn_with_options(options, &mut Scope::new(), ast, function, arguments)
            })
        };
        let state = match &mut self.state {
            Some(state) => state,
            none => {
                let first = self
                    .file
                    .parameters(INIT)
                    .map(|_| call(INIT, Vec::new(), &mut Map::new().into()))
                    .transpose()?;
                let mut first = first.and_then(Dynamic::try_cast::<Map>).unwrap_or_default();
                first.append(&mut self.saved);
                none.insert(first.into())
            }
        };
        Ok(call(function, arguments, state)?)
    }

    /// A parameter takes the argument of its name, or else the one at its position.
    fn perform(
        &mut self,
        prefix: &str,
        command: &Command,
        context: &mut Context<'_>,
    ) -> Result<Life, Failure> {
        let function = format!("{prefix}{}", command.name().replace('-', "_"));
        let parameters = self.file.parameters(&function).unwrap_or_default();
        let arguments = parameters
            .iter()
            .enumerate()
            .map(|(index, name)| {
                to_rhai(command.argument(name, index).cloned().unwrap_or_default())
            })
            .collect();
        Ok(match from_rhai(&self.run(&function, arguments, context)?) {
            Ok(Value::Number(seconds)) => Life::For(duration(seconds)),
            _ => Life::Instant,
        })
    }
}

impl Plugin for RhaiPlugin {
    fn declare(&self) -> Declaration {
        self.file.functions().fold(Declaration::new(self.file.path()), |declaration, function| {
            // It can change only its own state and the variables, or call what is judged in its turn.
            let declaration = declaration.function(function).reversible(function);
            match (function.strip_prefix(COMMAND), function.strip_prefix(CUE)) {
                (Some(command), _) => {
                    let spellings = [command, &command.replace('_', "-")];
                    spellings.iter().fold(declaration, |it, name| it.command(name).reversible(name))
                }
                (_, Some(cue)) => declaration.cue(cue),
                _ => declaration,
            }
        })
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &[Value],
        context: &mut Context<'_>,
    ) -> Result<Value, Failure> {
        Ok(from_rhai(&self.run(
            name,
            arguments.iter().cloned().map(to_rhai).collect(),
            context,
        )?)?)
    }

    fn command(&mut self, command: &Command, context: &mut Context<'_>) -> Result<Life, Failure> {
        self.perform(COMMAND, command, context)
    }

    fn cue(&mut self, cue: &Command, context: &mut Context<'_>) -> Result<Life, Failure> {
        self.perform(CUE, cue, context)
    }

    fn event(&mut self, event: &Event, context: &mut Context<'_>) -> Result<(), Failure> {
        match describe(event).filter(|_| self.file.parameters(ON_EVENT).is_some()) {
            Some(event) => self.run(ON_EVENT, vec![event.into()], context).map(drop),
            None => Ok(()),
        }
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        let state = self.state.clone().unwrap_or_else(|| self.saved.clone().into());
        Ok(Some(to_json(&state, 0)?)
            .filter(|json| json.as_object().is_none_or(|map| !map.is_empty()))
            .unwrap_or_default())
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        (self.state, self.saved) = (None, from_json(state).try_cast().unwrap_or_default());
        Ok(())
    }

    fn checkpoint(&self, _: Stage) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::json!([self.state.is_some(), self.save()?]))
    }

    /// Unlike after a restore, `init` does not run again if it had run by then.
    fn go_back(&mut self, mut checkpoint: serde_json::Value) -> Result<(), Failure> {
        self.restore(checkpoint[1].take())?;
        if checkpoint[0] == true {
            self.state = Some(std::mem::take(&mut self.saved).into());
        }
        Ok(())
    }
}

/// What a plugin's Rhai can reach.
struct InPlugin<'a, 'b> {
    context: &'a mut Context<'b>,
    ast: &'a AST,
}

impl RhaiHost for InPlugin<'_, '_> {
    fn get(&mut self, name: &str) -> Result<Option<Value>, String> {
        Ok(self.context.get(name))
    }

    fn set(&mut self, name: &str, value: Value) -> Result<(), String> {
        self.context.set(name, value).map_err(|failure| failure.to_string())
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Option<Result<Value, String>> {
        // One of its own is asked for when Rhai tries it with the wrong number of arguments.
        let is_own = self.ast.iter_functions().any(|function| function.name == name);
        (!is_own).then(|| self.context.call(name, arguments).map_err(|it| it.to_string()))
    }
}

/// An event as `on_event` gets it. Those that come for each grapheme or frame are left out.
fn describe(event: &Event) -> Option<Map> {
    let map = |fields: &Fields| {
        fields
            .iter()
            .map(|(name, value)| (name.into(), to_rhai(value.clone())))
            .collect::<Map>()
            .into()
    };
    let said = |line: &Line| {
        let speaker = to_rhai(line.speaker().map(|speaker| speaker.id()).into());
        vec![
            ("speaker", speaker),
            ("text", line.text().to_string().into()),
            ("node", line.node().into()),
            ("meta", map(line.meta())),
        ]
    };
    let (kind, fields): (_, Vec<(_, Dynamic)>) = match &event.kind {
        EventKind::Started { script } => ("started", vec![("script", script.into())]),
        EventKind::Line(line) => ("line", said(line)),
        EventKind::Revealed(line) => ("revealed", said(line)),
        EventKind::Finished(line) => ("finished", said(line)),
        EventKind::Marker { tag, mode } => (
            "marker",
            vec![
                ("name", tag.name().into()),
                ("data", map(tag.properties())),
                ("skipped", (*mode == Mode::Skip).into()),
            ],
        ),
        EventKind::Menu(menu) => (
            "menu",
            vec![(
                "options",
                menu.options.iter().map(|it| it.text.to_string()).collect::<Vec<_>>().into(),
            )],
        ),
        EventKind::Chosen { menu, row } => (
            "chosen",
            vec![
                ("row", (*row as i64).into()),
                ("text", menu.options.get(*row)?.text.to_string().into()),
            ],
        ),
        EventKind::Command(command) => {
            ("command", vec![("name", command.name().into()), ("data", map(command.named()))])
        }
        EventKind::CommandSkipped(command) => (
            "command_skipped",
            vec![("name", command.name().into()), ("data", map(command.named()))],
        ),
        EventKind::VariableChanged { name, value } => {
            ("variable", vec![("name", name.into()), ("value", to_rhai(value.clone()))])
        }
        EventKind::Ended => ("ended", vec![("script", to_rhai(event.script().into()))]),
        EventKind::Stopped => ("stopped", vec![("script", to_rhai(event.script().into()))]),
        _ => return None,
    };
    Some(
        fields
            .into_iter()
            .chain([("kind", kind.into())])
            .map(|(name, value)| (name.into(), value))
            .collect(),
    )
}

fn to_json(value: &Dynamic, depth: usize) -> Result<serde_json::Value, String> {
    if depth > limits::DEPTH {
        return Err(limits::too_deep("its state is"));
    }
    if let Ok(map) = value.as_map_ref() {
        return map
            .iter()
            .map(|(name, value)| Ok((name.to_string(), to_json(value, depth + 1)?)))
            .collect();
    }
    if let Ok(items) = value.as_array_ref() {
        return items.iter().map(|item| to_json(item, depth + 1)).collect();
    }
    Ok(match (value.as_int(), from_rhai(value)?) {
        (Ok(whole), _) => whole.into(),
        (_, Value::Bool(flag)) => flag.into(),
        (_, Value::Number(number)) => number.into(),
        (_, Value::Text(text)) => text.into(),
        // Arrays and maps have been dealt with.
        _ => serde_json::Value::Null,
    })
}

fn from_json(json: serde_json::Value) -> Dynamic {
    match json {
        serde_json::Value::Null => Dynamic::UNIT,
        serde_json::Value::Bool(flag) => flag.into(),
        serde_json::Value::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap_or_default().into(), Dynamic::from),
        serde_json::Value::String(text) => text.into(),
        serde_json::Value::Array(items) => {
            Dynamic::from_array(items.into_iter().map(from_json).collect())
        }
        serde_json::Value::Object(map) => Dynamic::from_map(
            map.into_iter().map(|(name, value)| (name.into(), from_json(value))).collect(),
        ),
    }
}
