//! Checks that the game provides what a conversation, or the manifest, needs.

use foldhash::HashSet;

use super::Handlers;
use crate::diagnostic::{Code, Diagnostic, Severity, did_you_mean};
use crate::expr::builtins;
use crate::plugin::Duty;
use crate::project::{Manifest, Provided, Signature};
use crate::script::{Checks, Named};
use crate::story::{Destination, Node, Position, Use, UseKind};
use crate::value::{Name, Type};
use crate::world::World;

impl World<'_> {
    /// What the strictly checked nodes that can be reached from `start` need, and nothing provides.
    pub(super) fn unmet_needs(&mut self, start: Destination<'_>) -> Vec<Diagnostic> {
        let story = self.story;
        if !story.units.iter().any(|unit| unit.head.rules.checks == Checks::Strict) {
            return Vec::new();
        }
        let reachable = start.nodes().iter().flat_map(|at| {
            [*at].into_iter().chain(Node { story, at: *at }.walk().map(|(_, node)| node.at))
        });
        let mut checked = HashSet::default();
        let mut found = Vec::new();
        for node in reachable.filter(|node| story.unit(*node).head.rules.checks == Checks::Strict) {
            let uses = story.unit(node).uses[story.node_op(node).uses.clone()].iter();
            found.extend(
                uses.filter(|used| checked.insert((used.kind, &used.named.name)))
                    .filter_map(|used| self.unmet(node, used)),
            );
        }
        found
    }

    fn unmet(
        &mut self,
        node: Position,
        Use { kind, named: Named { name, span } }: &Use,
    ) -> Option<Diagnostic> {
        let story = self.story;
        let error = |code, message: String, help: Option<String>| {
            Some(
                story
                    .unit(node)
                    .diagnostic(Severity::Error, code, *span, message)
                    .with_any_help(help),
            )
        };
        let is_declared = story.variables.contains_key(name);
        match *kind {
            UseKind::Write
                if !is_declared && self.is_game_function(name) && self.stored(name).is_none() =>
            {
                error(Code::ReadOnly, format!("`{name}` is a function, so it cannot be set"), None)
            }
            UseKind::Read | UseKind::Write => match (self.stored(name), story.default_of(name)) {
                (Some(held), Some(default))
                    if !held.type_of().agrees_with(default.type_of()) && !self.is_retyped(name) =>
                {
                    error(
                        Code::Type,
                        format!(
                            "`{name}` is declared as a {}, but the game holds a {}",
                            default.type_of(),
                            held.type_of()
                        ),
                        None,
                    )
                }
                (None, _) if !is_declared && !story.written().contains(name) => {
                    let known = story.variables.keys().chain(story.written());
                    let help = did_you_mean(name, known.map(Name::as_str)).or_else(|| {
                        Some(format!(
                            "declare it, as in `declare {name} = 0`, or bind it in the game"
                        ))
                    });
                    error(
                        Code::UnknownVariable,
                        format!("nothing provides the variable `{name}`"),
                        help,
                    )
                }
                _ => None,
            },
            UseKind::Function(_) if !self.has_function(name) => {
                let own = self.commons.handlers.functions.keys().map(Name::as_str);
                let plugins = self
                    .commons
                    .plugins
                    .declarations()
                    .flat_map(|plugin| &plugin.functions)
                    .map(String::as_str);
                let help = did_you_mean(
                    name,
                    own.chain(plugins).chain(builtins::names().map(|name| name as &str)),
                );
                error(
                    Code::UnknownFunction,
                    format!("nothing provides the function `{name}`"),
                    help,
                )
            }
            UseKind::Command if !self.handles(Duty::Command, name) => {
                let plugins = self
                    .commons
                    .plugins
                    .declarations()
                    .flat_map(|plugin| &plugin.commands)
                    .map(String::as_str);
                let help = did_you_mean(
                    name,
                    self.commons.handlers.performer_names(Duty::Command).chain(plugins),
                );
                error(Code::UnknownCommand, format!("nothing handles the command `{name}`"), help)
            }
            _ => None,
        }
    }

    fn is_game_function(&mut self, name: &str) -> bool {
        self.has_function(name) && builtins::signature(name).is_none()
    }

    /// Whether dialogue itself may have given the variable another type, which is no fault of the game's.
    fn is_retyped(&self, name: &str) -> bool {
        self.commons.state.variables.contains_key(name) && self.story.written().contains(name)
    }

    /// Where the game differs from what the manifest says that it provides.
    pub(super) fn verify(&mut self, manifest: &Manifest) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (entry, provided) in manifest.provided() {
            let name = &entry.name;
            let handlers = &mut self.commons.handlers;
            let performer = |handlers: &mut Handlers, duty| {
                handlers.performer(duty, name).map(|it| it.signature.clone())
            };
            let differs = |declared: &Signature, real: Option<Signature>| {
                real.filter(|real| !real.serves(declared)).map(|real| real.to_string())
            };
            let (what, code, real, is_there) = match provided {
                Provided::Function(declared) => {
                    let real = differs(
                        declared,
                        handlers.functions.get(name).map(|it| it.signature.clone()),
                    );
                    ("function", Code::UnknownFunction, real, self.has_function(name))
                }
                Provided::Performer(duty, declared) => {
                    let real = differs(declared, performer(handlers, *duty));
                    (
                        if *duty == Duty::Cue { "cue" } else { "command" },
                        Code::UnknownCommand,
                        real,
                        self.handles(*duty, name),
                    )
                }
                Provided::Variable(declared) => {
                    let held = self.stored(name).map(|value| value.type_of());
                    let real = held
                        .filter(|held| !held.agrees_with(*declared))
                        .map(|held: Type| format!("a {held}"));
                    ("variable", Code::UnknownVariable, real, held.is_some())
                }
                Provided::Effect => {
                    let is_there = self.commons.plugins.declarations().any(|plugin| {
                        plugin.effects.iter().any(|own| own.eq_ignore_ascii_case(name))
                    });
                    ("effect", Code::UnknownEffect, None, is_there)
                }
            };
            match real {
                Some(real) => found
                    .push(entry.error(Code::Type, format!("the game's {what} `{name}` is {real}"))),
                None if is_there => {}
                None => found.push(
                    entry.error(code, format!("the game does not provide the {what} `{name}`")),
                ),
            }
        }
        for entry in manifest.entries() {
            let needs = self
                .story
                .start(&entry.name)
                .map(|start| self.unmet_needs(start))
                .unwrap_or_default();
            let fresh: Vec<_> = needs.into_iter().filter(|need| !found.contains(need)).collect();
            found.extend(fresh);
        }
        found
    }
}
