//! The game's closures, as a director keeps them.

use std::any::Any;
use std::collections::HashMap;

use super::{Call, Layer};
use crate::base::value::{Name, Value};
use crate::model::command::{Failure, HandlerKind, Life};
use crate::model::controls::ConversationId;
use crate::model::signature::Signature;

pub(super) type Run = Box<dyn FnMut(&mut dyn Any, &[Value]) -> Result<Value, Failure> + Send>;
pub(super) type Perform = Box<dyn FnMut(&mut dyn Any, &mut Call) -> Result<Life, Failure> + Send>;

pub(crate) struct Registered<T> {
    pub(crate) signature: Signature,
    pub(crate) run: T,
}

/// [`Bindings`](super::Bindings) with the game's type erased, so that the core is compiled once.
#[derive(Default)]
pub(crate) struct Handlers {
    pub(crate) functions: HashMap<Name, Registered<Run>>,
    /// The commands and the cues.
    pub(super) named: HashMap<HandlerKind, HashMap<Name, Registered<Perform>>>,
    pub(super) fallbacks: HashMap<HandlerKind, Perform>,
    pub(crate) layers: Vec<Box<dyn Layer>>,
}

impl Handlers {
    pub(crate) fn handler(
        &mut self,
        kind: HandlerKind,
        name: &str,
    ) -> Option<&mut Registered<Perform>> {
        self.named.get_mut(&kind)?.get_mut(name)
    }

    pub(crate) fn handler_names(&self, kind: HandlerKind) -> impl Iterator<Item = &str> {
        self.named.get(&kind).into_iter().flat_map(HashMap::keys).map(Name::as_str)
    }

    pub(crate) fn fallback(&mut self, kind: HandlerKind) -> Option<&mut Perform> {
        self.fallbacks.get_mut(&kind)
    }

    /// Takes in `newer`, whose handlers replace those of the same name.
    pub(crate) fn extend(&mut self, newer: Self) {
        self.functions.extend(newer.functions);
        newer
            .named
            .into_iter()
            .for_each(|(kind, named)| self.named.entry(kind).or_default().extend(named));
        self.fallbacks.extend(newer.fallbacks);
        self.layers.extend(newer.layers);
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
