//! What a game provides: functions, commands, cues and variables, as closures over the game.

mod access;
mod handlers;
mod storage;
pub(crate) mod stubs;
mod typed;

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

pub use access::Access;
pub(crate) use handlers::{BoundHandlers, Closure, FieldCopy, Handlers};
use handlers::{FunctionClosure, HandlerClosure};
pub use storage::Storage;
use storage::{Cell, Inside};
pub(crate) use storage::{Layer, Written};
use typed::Seal;
pub(super) use typed::describe;
pub use typed::{Call, FromValue, Function, Handler, Outcome};

use crate::base::value::Value;
use crate::host::store::Holder;
use crate::model::command::{Command, Failure, HandlerKind, Life};
use crate::model::signature::Signature;

/// What a game of type `G` provides to its dialogue. Each closure is lent the game for one call.
///
/// ```
/// use cueline::{Bindings, Call, Life, Ticket};
///
/// struct Game { gold: u32, bag: Vec<String>, fading: Option<Ticket> }
///
/// let bindings = Bindings::new()
///     .field("gold", |game: &mut Game| &mut game.gold)
///     .function("has_item", |game: &mut Game, id: String| game.bag.contains(&id))
///     .command("give-item", ["id"], |game: &mut Game, id: String| game.bag.push(id))
///     .command("fade", [], |game: &mut Game, call: &mut Call| {
///         game.fading = Some(call.ticket());
///         Life::UntilFinished
///     });
/// ```
///
/// Variables are looked for in the order in which they are bound here, and last in the director's memory.
#[must_use]
pub struct Bindings<G> {
    pub(crate) handlers: Handlers,
    game: PhantomData<fn(&mut G)>,
}

fn typed<G: Any>(game: &mut dyn Any) -> Result<&mut G, Failure> {
    game.downcast_mut().ok_or_else(|| "the game is of another type than its bindings".into())
}

impl<G: Any> Bindings<G> {
    /// Bindings that provide nothing.
    pub fn new() -> Self {
        Self { handlers: Handlers::default(), game: PhantomData }
    }

    /// Adds a function. Conditions call it often, so keep it cheap.
    pub fn function<Shape, F: Function<G, Shape>>(mut self, name: &str, mut function: F) -> Self {
        let run = FunctionClosure::OverGame(Box::new(move |game, arguments| {
            function.run(typed(game)?, arguments)
        }));
        self.handlers.add_function(name, F::signature(Seal), run);
        self
    }

    /// Adds a function that takes any number of arguments of any type.
    pub fn untyped_function<R: Outcome<Value>>(
        mut self,
        name: &str,
        mut function: impl FnMut(&mut G, &[Value]) -> R + Send + 'static,
    ) -> Self {
        let run = FunctionClosure::OverGame(Box::new(move |game, arguments| {
            function(typed(game)?, arguments).into_result(Seal)
        }));
        self.handlers.add_function(name, Signature::any(), run);
        self
    }

    /// Adds a command. Each parameter is given by its name in `names`, or else by its position.
    pub fn command<Shape, const N: usize>(
        self,
        name: &str,
        names: [&'static str; N],
        handler: impl Handler<G, Shape, N>,
    ) -> Self {
        self.handler(HandlerKind::Command, name, names, handler)
    }

    /// Adds a cue for sequences. `names` are what diagnostics call its parameters.
    pub fn cue<Shape, const N: usize>(
        self,
        name: &str,
        names: [&'static str; N],
        handler: impl Handler<G, Shape, N>,
    ) -> Self {
        self.handler(HandlerKind::Cue, name, names, handler)
    }

    /// Handles every command that nothing else does.
    pub fn fallback_command<R: Outcome<Life>>(
        self,
        handler: impl FnMut(&mut G, &mut Call) -> R + Send + 'static,
    ) -> Self {
        self.fallback(HandlerKind::Command, handler)
    }

    /// Handles every cue that nothing else does.
    pub fn fallback_cue<R: Outcome<Life>>(
        self,
        handler: impl FnMut(&mut G, &mut Call) -> R + Send + 'static,
    ) -> Self {
        self.fallback(HandlerKind::Cue, handler)
    }

    /// Makes a field of the game's a variable, which scripts read and write.
    pub fn field<T: FromValue + Into<Value> + Clone>(
        self,
        name: &str,
        field: impl Fn(&mut G) -> &mut T + Send + Sync + 'static,
    ) -> Self {
        let read = Arc::new(field);
        let write = read.clone();
        self.layer(
            Cell::read_only(name, move |game| read(game).clone().into())
                .with_setter(Holder::Game, move |game, value| *write(game) = value),
        )
    }

    /// Makes a variable of a getter and a setter.
    pub fn variable<T: FromValue + Into<Value>>(
        self,
        name: &str,
        get: impl Fn(&G) -> T + Send + 'static,
        set: impl FnMut(&mut G, T) + Send + 'static,
    ) -> Self {
        self.layer(
            Cell::read_only(name, move |game| get(game).into()).with_setter(Holder::Setter, set),
        )
    }

    /// Makes a variable of a getter. A script that sets it is reported, and goes on.
    pub fn read_only<T: Into<Value>>(
        self,
        name: &str,
        get: impl Fn(&G) -> T + Send + 'static,
    ) -> Self {
        self.layer(Cell::read_only(name, move |game| get(game).into()))
    }

    /// Keeps every variable that is not bound before this in a map, or other [`Storage`], of the game's.
    pub fn storage<S: Storage + 'static>(
        self,
        storage: impl FnMut(&mut G) -> &mut S + Send + 'static,
    ) -> Self {
        self.layer(Inside(storage, PhantomData))
    }

    /// Lets the player [go back](crate::Input::Back) over the command, the function or the
    /// [setter](Self::variable) of this name. Say so only if it does no harm when it runs again.
    pub fn reversible(mut self, name: &str) -> Self {
        self.handlers.reversible.entry(crate::model::expr::variable_name(name)).or_default();
        self
    }

    /// Makes a command [reversible](Self::reversible) by a closure that takes it back. That gets
    /// each run that the player goes back over, the latest first.
    pub fn undo(
        mut self,
        command: &str,
        mut undo: impl FnMut(&mut G, &Command) + Send + 'static,
    ) -> Self {
        let run = move |game: &mut dyn Any, done: &Command| typed(game).map(|it| undo(it, done));
        self.handlers.reversible.insert(command.into(), Some(Box::new(run)));
        self
    }

    /// Has a part of the game [go back](crate::Input::Back) with the player, such as the camera
    /// that cues move. It is cloned before each line, so keep it small. Only dialogue should change it
    /// during a conversation, since it is put back whole.
    pub fn reversible_field<T: Clone + Send + 'static>(
        mut self,
        field: impl Fn(&mut G) -> &mut T + Send + Sync + 'static,
    ) -> Self {
        let field = Arc::new(field);
        self.handlers.copiers.push(Box::new(move |game| {
            let (copy, field) = (field(game.downcast_mut()?).clone(), field.clone());
            Some(FieldCopy(Box::new(move |game| {
                if let Some(game) = game.downcast_mut() {
                    *field(game) = copy;
                }
            })))
        }));
        self
    }

    fn layer(mut self, layer: impl Layer + 'static) -> Self {
        self.handlers.layers.push(Box::new(layer));
        self
    }

    fn handler<Shape, H: Handler<G, Shape, N>, const N: usize>(
        mut self,
        kind: HandlerKind,
        name: &str,
        names: [&'static str; N],
        mut handler: H,
    ) -> Self {
        let run = HandlerClosure::OverGame(Box::new(move |game, call| {
            handler.run(typed(game)?, call, &names)
        }));
        self.handlers.add_handler(kind, name, H::signature(Seal), run);
        self
    }

    fn fallback<R: Outcome<Life>>(
        mut self,
        kind: HandlerKind,
        mut handler: impl FnMut(&mut G, &mut Call) -> R + Send + 'static,
    ) -> Self {
        self.handlers.fallbacks.insert(
            kind,
            Box::new(move |game, call| handler(typed(game)?, call).into_result(Seal)),
        );
        self
    }
}

impl<G: Any> Default for Bindings<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G> fmt::Debug for Bindings<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bindings")
            .field("functions", &self.handlers.functions.keys())
            .finish_non_exhaustive()
    }
}
