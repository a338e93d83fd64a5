//! Checks that the game provides what a conversation, or the manifest, needs.

use foldhash::HashSet;

use super::Host;
use super::bindings::Handlers;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::value::{Name, Type};
use crate::model::command::HandlerKind;
use crate::model::expr::builtins;
use crate::model::script::{Named, Needs};
use crate::model::signature::Signature;
use crate::story::{Destination, GameInterface, Node, Position, Provided, Use, UseKind};

impl Host<'_> {
    /// What nothing provides, of the needs that must be met before play goes on from `start`.
    pub(crate) fn unmet_needs(&mut self, start: Destination<'_>) -> Vec<Diagnostic> {
        let story = self.story;
        if !story.units.iter().any(|unit| unit.head.rules.needs == Needs::BeforePlay) {
            return Vec::new();
        }
        let reachable = start.nodes().iter().flat_map(|at| {
            [*at].into_iter().chain(Node { story, at: *at }.walk().map(|(_, node)| node.at))
        });
        let mut checked = HashSet::default();
        let mut found = Vec::new();
        for node in reachable.filter(|node| story.unit(*node).head.rules.needs == Needs::BeforePlay)
        {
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
        let error = |code, message: String| {
            story.unit(node).diagnostic(Severity::Error, code, *span, message)
        };
        let is_declared = story.variables.contains_key(name);
        match *kind {
            UseKind::Write
                if !is_declared
                    && self.is_game_function(name)
                    && self.store().get(name).is_none() =>
            {
                Some(error(Code::ReadOnly, format!("`{name}` is a function, so it cannot be set")))
            }
            UseKind::Read | UseKind::Write => {
                match (self.store().get(name), story.default_of(name)) {
                    (Some(held), Some(default))
                        if !held.type_of().agrees_with(default.type_of())
                            && !self.is_retyped(name) =>
                    {
                        let (declared, held) = (default.type_of(), held.type_of());
                        let message = format!(
                            "`{name}` is declared as a {declared}, but the game holds a {held}"
                        );
                        Some(error(Code::Type, message))
                    }
                    (None, _) if !is_declared && !story.written().contains(name) => {
                        let known = story.variables.keys().chain(story.written()).map(Name::as_str);
                        let message = format!("nothing provides the variable `{name}`");
                        let help = format!(
                            "declare it, as in `declare {name} = 0`, or bind it in the game"
                        );
                        Some(
                            error(Code::UnknownVariable, message)
                                .with_help(help)
                                .with_suggestion(name, known),
                        )
                    }
                    _ => None,
                }
            }
            UseKind::Function(_) if !self.has_function(name) => {
                let own = self.services.handlers.shared.functions.keys().map(Name::as_str);
                let plugins = self.services.plugins.declarations().flat_map(|it| &it.functions);
                let built_in = builtins::names().map(|name| name as &str);
                let known = own.chain(plugins.map(String::as_str)).chain(built_in);
                let message = format!("nothing provides the function `{name}`");
                Some(error(Code::UnknownFunction, message).with_suggestion(name, known))
            }
            UseKind::Command if !self.handles(HandlerKind::Command, name) => {
                let own = self.services.handlers.shared.handler_names(HandlerKind::Command);
                let plugins = self.services.plugins.declarations().flat_map(|it| &it.commands);
                let known = own.chain(plugins.map(String::as_str));
                let message = format!("nothing handles the command `{name}`");
                Some(error(Code::UnknownCommand, message).with_suggestion(name, known))
            }
            _ => None,
        }
    }

    fn is_game_function(&mut self, name: &str) -> bool {
        self.has_function(name) && builtins::signature(name).is_none()
    }

    /// Whether dialogue itself may have given the variable another type, which is no fault of the game's.
    fn is_retyped(&self, name: &str) -> bool {
        self.services.state.variables.contains_key(name) && self.story.written().contains(name)
    }

    /// Where the game differs from what the manifest says that it provides.
    pub(crate) fn verify(&mut self, game: &GameInterface) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (entry, provided) in game.provided() {
            let name = &entry.name;
            let handlers = &mut self.services.handlers.shared;
            let handler = |handlers: &mut Handlers, kind| {
                handlers.handler(kind, name).map(|it| it.signature.clone())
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
                Provided::Handler(kind, declared) => {
                    let real = differs(declared, handler(handlers, *kind));
                    (
                        if *kind == HandlerKind::Cue { "cue" } else { "command" },
                        Code::UnknownCommand,
                        real,
                        self.handles(*kind, name),
                    )
                }
                Provided::Variable(declared) => {
                    let held = self.store().get(name).map(|value| value.type_of());
                    let real = held
                        .filter(|held| !held.agrees_with(*declared))
                        .map(|held: Type| format!("a {held}"));
                    ("variable", Code::UnknownVariable, real, held.is_some())
                }
                Provided::Effect => {
                    let is_there = self.services.plugins.declarations().any(|plugin| {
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
        for entry in game.starts() {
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
