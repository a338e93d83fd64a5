//! The functions and commands that scripts can use, and help with their arguments.

use std::collections::BTreeMap;

use super::Analysis;
use crate::base::value::Type;
use crate::formats::editing::Call;
use crate::model::command::{HandlerKind, WAIT};
use crate::model::expr::builtins;
use crate::model::signature::Signature;
use crate::story::Provided;

/// The function or command whose arguments are being typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CallHelp {
    /// Its name and signature, as in `has_item(id: string) -> bool`.
    pub label: String,
    /// The bytes of the label that each parameter has.
    pub parameters: Vec<std::ops::Range<usize>>,
    /// The parameter at the cursor.
    pub current: Option<usize>,
}

impl CallHelp {
    pub(super) fn new(name: &str, signature: &Signature) -> Self {
        let fixed = signature.parameters.iter().enumerate().map(|(index, kind)| {
            format!("{kind}{}", if index < signature.required { "" } else { "?" })
        });
        let (mut label, mut parameters) = (format!("{name}("), Vec::new());
        for (index, kind) in
            fixed.chain(signature.rest.map(|rest| format!("...{rest}"))).enumerate()
        {
            label += if index == 0 { "" } else { ", " };
            let start = label.len();
            label.extend(
                signature.names.get(index).filter(|it| !it.is_empty()).map(|it| format!("{it}: ")),
            );
            label += &kind;
            parameters.push(start..label.len());
        }
        label += ")";
        label.extend((signature.result != Type::Any).then(|| format!(" -> {}", signature.result)));
        Self { label, parameters, current: None }
    }
}

/// Each by its name. One that scripts use and nothing declares has no signature.
pub(super) type Callables = BTreeMap<String, Option<Signature>>;

impl Analysis<'_> {
    pub(super) fn functions(self) -> Callables {
        let used = self.story.units.iter().flat_map(|unit| &unit.vocabulary().functions);
        let mut all = Callables::from_iter(used.map(|name| (name.to_string(), None)));
        all.extend(builtins::names().map(|name| (name.to_owned(), Signature::of_built_in(name))));
        all.extend(self.of_plugins().filter(|(name, _)| {
            !["command_", "cue_"].iter().any(|it| name.starts_with(it))
                && !["init", "on_event"].contains(&name.as_str())
        }));
        all.extend(self.manifest.functions().map(|(name, it)| (name.to_owned(), Some(it.clone()))));
        all
    }

    pub(super) fn commands(self) -> Callables {
        let used = self.story.units.iter().flat_map(|unit| &unit.vocabulary().commands);
        let mut all = Callables::from_iter(used.map(|name| (name.to_string(), None)));
        all.insert(WAIT.to_owned(), Signature::parse("(seconds: number)").ok());
        for (name, signature) in self.of_plugins() {
            let Some(name) = name.strip_prefix("command_") else { continue };
            all.entry(name.to_owned()).and_modify(|known| known.clone_from(&signature));
            all.insert(name.replace('_', "-"), signature);
        }
        for (entry, what) in self.manifest.game.provided() {
            if let Provided::Handler(HandlerKind::Command, signature) = what {
                all.insert(entry.name.to_string(), Some(signature.clone()));
            }
        }
        all
    }

    /// The functions of the `.rhai` plugins.
    fn of_plugins(self) -> impl Iterator<Item = (String, Option<Signature>)> {
        #[cfg(feature = "rhai")]
        let all = self.story.plugins.iter().flat_map(|plugin| {
            plugin.functions().map(|name| {
                let parameters = plugin.parameters(name).unwrap_or_default();
                let parameters = Vec::from_iter(parameters.iter().map(|it| format!("{it}: any")));
                (name.to_owned(), Signature::parse(&format!("({})", parameters.join(", "))).ok())
            })
        });
        #[cfg(not(feature = "rhai"))]
        let all = std::iter::empty();
        all
    }

    /// The signature of the call that the cursor is in.
    pub fn call_help(self, file: &str, cursor: usize) -> Option<CallHelp> {
        let source = self.source(file)?;
        let call = (Self::editing(file)?.blank)(source.text().get(..cursor)?).call?;
        let (name, mut known) = match call {
            Call::Function(name, _) => (name, self.functions()),
            Call::Command(name, _) | Call::KeyedCommand(name, _) => (name, self.commands()),
        };
        let signature = known.remove(name)??;
        let help = CallHelp::new(name, &signature);
        let current = match call {
            Call::Function(_, index) | Call::Command(_, index) => {
                Some(if signature.rest.is_some() {
                    index.min(signature.parameters.len())
                } else {
                    index
                })
            }
            Call::KeyedCommand(_, "") => None,
            Call::KeyedCommand(_, key) => {
                let exact = signature.names.iter().position(|name| name == key);
                exact.or_else(|| signature.names.iter().position(|name| name.starts_with(key)))
            }
        };
        Some(CallHelp { current: current.filter(|index| *index < help.parameters.len()), ..help })
    }
}
