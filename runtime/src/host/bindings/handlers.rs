//! The game's closures, as a director keeps them.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::{Call, Layer};
use crate::base::value::{Name, Value};
use crate::host::{Host, guarded};
use crate::model::command::{Command, Failure, HandlerKind, Life};
use crate::model::controls::ConversationId;
use crate::model::signature::Signature;

type Run = Box<dyn FnMut(&mut dyn Any, &[Value]) -> Result<Value, Failure> + Send>;
type RunInHost = Box<dyn FnMut(Host<'_>, &[Value]) -> Result<Value, Failure> + Send>;
type Perform = Box<dyn FnMut(&mut dyn Any, &mut Call) -> Result<Life, Failure> + Send>;
type PerformInHost = Box<dyn FnMut(Host<'_>, &mut Call) -> Result<Life, Failure> + Send>;
pub(crate) type Undo = Box<dyn FnMut(&mut dyn Any, &Command) -> Result<(), Failure> + Send>;
pub(super) type FunctionClosure = Closure<Run, RunInHost>;
pub(super) type HandlerClosure = Closure<Perform, PerformInHost>;

/// A closure of the game's, by what it is lent.
pub(crate) enum Closure<G, H> {
    OverGame(G),
    OverHost(Shared<H>),
}

/// A closure that is lent the very host that keeps it.
pub(crate) struct Shared<F>(Arc<Mutex<F>>);

impl<F> Shared<F> {
    pub(super) fn new(closure: F) -> Self {
        Self(Arc::new(Mutex::new(closure)))
    }

    pub(crate) fn call<T>(
        &self,
        call: impl FnOnce(&mut F) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut closure = self.0.try_lock().map_err(|_| "it cannot call itself")?;
        guarded(|| call(&mut closure))
    }
}

impl<F> Clone for Shared<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

pub(crate) struct Registered<T> {
    pub(crate) signature: Signature,
    pub(crate) run: T,
}

/// [`Bindings`](super::Bindings) with the game's type erased, so that the core is compiled once.
#[derive(Default)]
pub(crate) struct Handlers {
    pub(crate) functions: HashMap<Name, Registered<FunctionClosure>>,
    /// The commands and the cues.
    pub(super) named: HashMap<HandlerKind, HashMap<Name, Registered<HandlerClosure>>>,
    pub(super) fallbacks: HashMap<HandlerKind, Perform>,
    pub(crate) layers: Vec<Box<dyn Layer>>,
    /// The names that going back may pass, and what takes each such command back.
    pub(crate) reversible: HashMap<Name, Option<Undo>>,
    /// Each copies a part of the game that goes back with the player.
    pub(crate) copiers: Vec<Copier>,
}

type Copier = Box<dyn Fn(&mut dyn Any) -> Option<FieldCopy> + Send>;
type PutBack = Box<dyn FnOnce(&mut dyn Any) + Send>;

/// A copy of a part of the game, which can put itself back.
pub(crate) struct FieldCopy(pub(crate) PutBack);

impl std::fmt::Debug for FieldCopy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("FieldCopy")
    }
}

impl Handlers {
    pub(super) fn add_function(&mut self, name: &str, signature: Signature, run: FunctionClosure) {
        self.functions.insert(name.into(), Registered { signature, run });
    }

    pub(super) fn add_handler(
        &mut self,
        kind: HandlerKind,
        name: &str,
        signature: Signature,
        run: HandlerClosure,
    ) {
        self.named.entry(kind).or_default().insert(name.into(), Registered { signature, run });
    }

    pub(crate) fn handler(
        &mut self,
        kind: HandlerKind,
        name: &str,
    ) -> Option<&mut Registered<HandlerClosure>> {
        self.named.get_mut(&kind)?.get_mut(name)
    }

    pub(crate) fn handler_names(&self, kind: HandlerKind) -> impl Iterator<Item = &str> {
        self.named.get(&kind).into_iter().flat_map(HashMap::keys).map(Name::as_str)
    }

    pub(crate) fn fallback(&mut self, kind: HandlerKind) -> Option<&mut Perform> {
        self.fallbacks.get_mut(&kind)
    }

    pub(crate) fn undo(&mut self, command: &str) -> Option<&mut Undo> {
        self.reversible.get_mut(command)?.as_mut()
    }

    /// Takes in `newer`, whose handlers replace those of the same name.
    pub(crate) fn extend(&mut self, newer: Self) {
        // What was said of a handler does not hold for the one that replaces it.
        let kind = HandlerKind::Command;
        let commands = newer
            .handler_names(kind)
            .filter(|name| self.named.get(&kind).is_some_and(|it| it.contains_key(*name)));
        let functions = newer.functions.keys().filter(|name| self.functions.contains_key(*name));
        for replaced in commands.chain(functions.map(Name::as_str)) {
            self.reversible.remove(replaced);
        }
        self.reversible.extend(newer.reversible);
        self.functions.extend(newer.functions);
        newer
            .named
            .into_iter()
            .for_each(|(kind, named)| self.named.entry(kind).or_default().extend(named));
        self.fallbacks.extend(newer.fallbacks);
        self.layers.extend(newer.layers);
        self.copiers.extend(newer.copiers);
    }
}

/// The director's handlers, and those that single conversations have on top.
#[derive(Default)]
pub(crate) struct BoundHandlers {
    pub(crate) shared: Handlers,
    own: Vec<(ConversationId, Handlers)>,
}

impl BoundHandlers {
    /// The conversation's own handlers, if it has any, then the director's.
    pub(crate) fn of(
        &mut self,
        conversation: Option<ConversationId>,
    ) -> impl Iterator<Item = &mut Handlers> {
        let own = self.own.iter_mut().find(|(id, _)| Some(*id) == conversation);
        own.map(|(_, handlers)| handlers).into_iter().chain([&mut self.shared])
    }

    /// The storage that a conversation sees, and whether that is its own.
    pub(crate) fn layers(
        &mut self,
        conversation: Option<ConversationId>,
    ) -> (&mut [Box<dyn Layer>], bool) {
        let mut own = self.own.iter_mut().filter(|(id, _)| Some(*id) == conversation);
        match own.find(|(_, handlers)| !handlers.layers.is_empty()) {
            Some((_, handlers)) => (&mut handlers.layers, true),
            None => (&mut self.shared.layers, false),
        }
    }

    /// Gives a conversation handlers of its own, in place of any that it had.
    pub(crate) fn bind(&mut self, conversation: ConversationId, handlers: Handlers) {
        self.unbind(conversation);
        self.own.push((conversation, handlers));
    }

    pub(crate) fn unbind(&mut self, conversation: ConversationId) -> Option<Handlers> {
        let index = self.own.iter().position(|(id, _)| *id == conversation)?;
        Some(self.own.remove(index).1)
    }

    /// The conversations that have handlers of their own.
    pub(crate) fn conversations(&self) -> Vec<ConversationId> {
        self.own.iter().map(|(id, _)| *id).collect()
    }
}
