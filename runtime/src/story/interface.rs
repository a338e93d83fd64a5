//! What the manifest says about the game: all that linking needs of it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::source::{Source, Span};
use crate::base::value::{Name, Type};
use crate::model::command::HandlerKind;
use crate::model::script::Named;
use crate::model::signature::Signature;

/// What a game provides to its scripts, and where it starts them.
#[derive(Debug, Clone, Default)]
pub(crate) struct GameInterface {
    /// Where play begins when no start is named.
    pub(crate) start: Option<LocatedName>,
    /// The speakers that every script knows, as a unit without nodes.
    pub(crate) cast: Option<Arc<super::Unit>>,
    /// The other starts that the game plays.
    pub(crate) entries: Vec<LocatedName>,
    /// The game's functions and cues that come before Rhai's own of the same names.
    pub(crate) rhai_overrides: Vec<Name>,
    provided: Vec<(LocatedName, Provided)>,
    functions: HashMap<Name, Signature>,
    variables: HashMap<Name, Type>,
}

/// What the manifest says about going back.
#[derive(Debug, Clone, Default)]
pub(crate) struct GoingBack {
    /// How many lines, menus and questions the player can go back over. With 0 it is off.
    pub(crate) limit: usize,
    /// The commands, functions and setters that going back may pass.
    pub(crate) reversible: HashSet<Name>,
}

/// A name or path in a manifest, and where it is written.
#[derive(Debug, Clone)]
pub(crate) struct LocatedName {
    pub(crate) name: Name,
    pub(crate) source: Arc<Source>,
    span: Span,
}

impl LocatedName {
    pub(crate) fn new(Named { name, span }: Named, source: &Arc<Source>) -> Self {
        Self { name, source: source.clone(), span }
    }

    pub(crate) fn error(&self, code: Code, message: impl Into<String>) -> Diagnostic {
        self.source.diagnostic(Severity::Error, code, self.span.range(), message)
    }
}

/// Something that the game is declared to provide.
#[derive(Debug, Clone)]
pub(crate) enum Provided {
    Function(Signature),
    Handler(HandlerKind, Signature),
    Variable(Type),
    Effect,
}

impl GameInterface {
    /// Every start that the manifest names.
    pub(crate) fn starts(&self) -> impl Iterator<Item = &LocatedName> {
        self.start.iter().chain(&self.entries)
    }

    pub(crate) fn function(&self, name: &Name) -> Option<&Signature> {
        self.functions.get(name)
    }

    pub(crate) fn variable(&self, name: &Name) -> Option<Type> {
        self.variables.get(name).copied()
    }

    pub(crate) fn provided(&self) -> impl Iterator<Item = (&LocatedName, &Provided)> {
        self.provided.iter().map(|(entry, what)| (entry, what))
    }

    /// Adds a declaration. Of two for one function or variable, the first counts.
    pub(crate) fn provide(&mut self, entry: LocatedName, what: Provided) {
        let name = entry.name.clone();
        match &what {
            Provided::Function(signature) => {
                self.functions.entry(name).or_insert_with(|| signature.clone());
            }
            Provided::Variable(kind) => _ = self.variables.entry(name).or_insert(*kind),
            Provided::Handler(..) | Provided::Effect => {}
        }
        self.provided.push((entry, what));
    }
}
