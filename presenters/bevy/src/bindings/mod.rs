//! Systems as functions, commands and cues, and resources as variables.

mod arguments;
mod calls;
mod system;

use arguments::{Arguments, CommandOutput, FunctionOutput};
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use calls::Kind;
pub use calls::{Caller, CurrentCommand};
pub(crate) use calls::{Calls, cut_short, despawn_expired, follow_running, skip};
use cueline::{Bindings, FromValue, Value};
use system::DialogueSystem;

use crate::dialogue::Dialogue;
use crate::variables::{self, Variables};

/// What an `App` provides to its scripts.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// #[derive(Resource, Default)]
/// struct Bag { gold: u32, items: Vec<String> }
///
/// fn provide(app: &mut App) {
///     app.init_resource::<Bag>()
///         .add_dialogue_variable("gold", |bag: &Bag| bag.gold, |bag, gold| bag.gold = gold)
///         .add_dialogue_function("has_item", |In(id): In<String>, bag: Res<Bag>| bag.items.contains(&id))
///         .add_dialogue_command("give", ["id"], |In(id): In<String>, mut bag: ResMut<Bag>| bag.items.push(id));
/// }
/// ```
///
/// A system takes no input, `In` of one argument, or `In` of a tuple of up to six. Each argument is a
/// [`FromValue`]. The system runs in the middle of the script, and its `Commands` are applied before
/// the script goes on. If it returns an `Err`, or cannot get a parameter, the script's line gets a
/// diagnostic and play goes on.
pub trait DialogueAppExt: crate::sealed::Sealed {
    /// Lets expressions call a system. It returns a number, a text, a `bool`, nothing, or an
    /// `Option`, a `Vec` or a `Result` of those. Conditions call it often, so keep it cheap.
    fn add_dialogue_function<F, M: 'static, Shape, const N: usize>(
        &mut self,
        name: &str,
        system: F,
    ) -> &mut Self
    where
        F: SystemParamFunction<M, In: Arguments<Shape, N>, Out: FunctionOutput>;

    /// Has a system handle a command. Each argument is given by its name in `names`, or else by its
    /// position. The system returns nothing, a [`Life`](cueline::Life), or a `Result` of either.
    ///
    /// A command that lasts has an entity, which [`CurrentCommand`] gives.
    fn add_dialogue_command<F, M: 'static, Shape, const N: usize>(
        &mut self,
        name: &str,
        names: [&'static str; N],
        system: F,
    ) -> &mut Self
    where
        F: SystemParamFunction<M, In: Arguments<Shape, N>, Out: CommandOutput>;

    /// Has a system handle a cue of a line's sequence, as
    /// [`add_dialogue_command`](Self::add_dialogue_command) has one handle a command. `names` are
    /// what diagnostics call its arguments.
    fn add_dialogue_cue<F, M: 'static, Shape, const N: usize>(
        &mut self,
        name: &str,
        names: [&'static str; N],
        system: F,
    ) -> &mut Self
    where
        F: SystemParamFunction<M, In: Arguments<Shape, N>, Out: CommandOutput>;

    /// Keeps a variable in a resource. Only a script that sets it marks the resource as changed.
    /// A player who goes back has `set` called with the earlier value.
    ///
    /// While there is no such resource, the variable has no value, and a write to it is logged.
    fn add_dialogue_variable<R: Resource<Mutability = Mutable>, T: FromValue + Into<Value>>(
        &mut self,
        name: &str,
        get: impl Fn(&R) -> T + Send + 'static,
        set: impl Fn(&mut R, T) + Send + 'static,
    ) -> &mut Self;

    /// Adds closures over the whole `World`, for all else that [`Bindings`] can do, such as a
    /// fallback for commands or a command that can be undone.
    fn add_dialogue_bindings(&mut self, bindings: Bindings<World>) -> &mut Self;
}

impl DialogueAppExt for App {
    fn add_dialogue_function<F, M: 'static, Shape, const N: usize>(
        &mut self,
        name: &str,
        system: F,
    ) -> &mut Self
    where
        F: SystemParamFunction<M, In: Arguments<Shape, N>, Out: FunctionOutput>,
    {
        let mut system = DialogueSystem::new(system);
        self.add_dialogue_bindings(F::In::function(name, move |access, input| {
            system.run(access, input)?.into_result()
        }))
    }

    fn add_dialogue_command<F, M: 'static, Shape, const N: usize>(
        &mut self,
        name: &str,
        names: [&'static str; N],
        system: F,
    ) -> &mut Self
    where
        F: SystemParamFunction<M, In: Arguments<Shape, N>, Out: CommandOutput>,
    {
        self.add_dialogue_bindings(handler(Kind::Command, name, names, system))
    }

    fn add_dialogue_cue<F, M: 'static, Shape, const N: usize>(
        &mut self,
        name: &str,
        names: [&'static str; N],
        system: F,
    ) -> &mut Self
    where
        F: SystemParamFunction<M, In: Arguments<Shape, N>, Out: CommandOutput>,
    {
        self.add_dialogue_bindings(handler(Kind::Cue, name, names, system))
    }

    fn add_dialogue_variable<R: Resource<Mutability = Mutable>, T: FromValue + Into<Value>>(
        &mut self,
        name: &str,
        get: impl Fn(&R) -> T + Send + 'static,
        set: impl Fn(&mut R, T) + Send + 'static,
    ) -> &mut Self {
        let variable = variables::plain(name).to_owned();
        self.world_mut().get_resource_or_init::<Variables>().bound.push(variable.clone());
        let get = move |world: &World| world.get_resource().map(&get);
        let set = move |world: &mut World, value| match (world.get_resource_mut::<R>(), value) {
            (Some(mut resource), Some(value)) => set(&mut resource, value),
            (Some(_), None) => error!("`{variable}` is not set: its resource takes no null"),
            (None, _) => error!("`{variable}` is not set: there is no {}", ShortName::of::<R>()),
        };
        self.add_dialogue_bindings(Bindings::new().variable(name, get, set).reversible(name))
    }

    fn add_dialogue_bindings(&mut self, bindings: Bindings<World>) -> &mut Self {
        // The game's own plugin may be added before Cueline's.
        Dialogue::of(self).bind(bindings);
        self
    }
}

fn handler<F, M: 'static, Shape, const N: usize>(
    kind: Kind,
    name: &str,
    names: [&'static str; N],
    system: F,
) -> Bindings<World>
where
    F: SystemParamFunction<M, In: Arguments<Shape, N>, Out: CommandOutput>,
{
    let mut system = DialogueSystem::new(system);
    F::In::handler(kind, name, names, move |access, command, input| {
        calls::perform(kind, command, access, |access| system.run(access, input)?.into_life())
    })
}
