//! Bound closures that reach the variables and counts as well as the game.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use super::handlers::{FunctionClosure, HandlerClosure, Shared};
use super::{Bindings, Function, Handler, Seal, typed};
use crate::host::state::Counts;
use crate::host::{Host, Variables};
use crate::model::command::{Failure, HandlerKind};
use crate::model::controls::ConversationId;

/// The game and the dialogue's state, as a bound closure is lent them for one call.
///
/// Variables may live in the game, so it gives one of the two at a time.
///
/// ```
/// use cueline::{Access, Bindings};
///
/// struct Game { price: f64 }
///
/// let bindings = Bindings::new().function_with_access("can_pay", |it: &mut Access<Game>| {
///     it.variables().number("gold") >= it.game().price
/// });
/// ```
pub struct Access<'a, G> {
    host: Host<'a>,
    game: PhantomData<fn(&mut G)>,
}

impl<'a, G: Any> Access<'a, G> {
    fn new(host: Host<'a>) -> Result<Self, Failure> {
        typed::<G>(host.game)?;
        Ok(Self { host, game: PhantomData })
    }

    /// The game.
    pub fn game(&mut self) -> &mut G {
        self.host.game.downcast_mut().expect("the game is of the type of its bindings")
    }

    /// The conversation that calls. `None` if the game itself evaluates an expression.
    pub fn conversation(&self) -> Option<ConversationId> {
        self.host.conversation
    }

    /// The variables, as the conversation that calls sees them.
    pub fn variables(&mut self) -> Variables<'_> {
        Variables::new(Some(self.host.reborrow()))
    }

    /// How often play has come to a node, by the name that [`Story::node`](crate::Story::node) takes.
    pub fn counts(&self, node: &str) -> Counts {
        self.host.services.state.counts_of_node(node, self.host.story)
    }
}

impl<G> fmt::Debug for Access<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Access")
    }
}

impl<G: Any> Bindings<G> {
    /// Adds a [function](Self::function) whose closure takes an [`Access`] in place of the game.
    pub fn function_with_access<Shape, F>(mut self, name: &str, mut function: F) -> Self
    where
        F: for<'a> Function<Access<'a, G>, Shape>,
    {
        let run = FunctionClosure::OverHost(Shared::new(Box::new(
            move |host: Host<'_>, arguments: &[_]| function.run(&mut Access::new(host)?, arguments),
        )));
        self.handlers.add_function(name, F::signature(Seal), run);
        self
    }

    /// Adds a [command](Self::command) whose closure takes an [`Access`] in place of the game.
    pub fn command_with_access<Shape, const N: usize>(
        self,
        name: &str,
        names: [&'static str; N],
        handler: impl for<'a> Handler<Access<'a, G>, Shape, N>,
    ) -> Self {
        self.handler_with_access(HandlerKind::Command, name, names, handler)
    }

    /// Adds a [cue](Self::cue) whose closure takes an [`Access`] in place of the game.
    pub fn cue_with_access<Shape, const N: usize>(
        self,
        name: &str,
        names: [&'static str; N],
        handler: impl for<'a> Handler<Access<'a, G>, Shape, N>,
    ) -> Self {
        self.handler_with_access(HandlerKind::Cue, name, names, handler)
    }

    fn handler_with_access<Shape, H: for<'a> Handler<Access<'a, G>, Shape, N>, const N: usize>(
        mut self,
        kind: HandlerKind,
        name: &str,
        names: [&'static str; N],
        mut handler: H,
    ) -> Self {
        let run =
            HandlerClosure::OverHost(Shared::new(Box::new(move |host: Host<'_>, call: &mut _| {
                handler.run(&mut Access::new(host)?, call, &names)
            })));
        self.handlers.add_handler(kind, name, H::signature(Seal), run);
        self
    }
}
