//! What a game asks of its dialogue through `Commands`: saves, barks, and any call that needs the world.

use bevy::prelude::*;
use cueline::Save;
use cueline_view::Bark;
use serde::{Deserialize, Serialize};

use crate::conversation;
use crate::dialogue::{Dialogue, when_ready};
use crate::events::DialogueRestored;

/// All that dialogue remembers, with the place of each conversation. Variables that are
/// [bound to resources](crate::DialogueAppExt::add_dialogue_variable) are the game's to save.
///
/// It is one string to serde and to reflection, so it fits in the game's own save in any format.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn quick_save(mut commands: Commands) {
///     commands.save_dialogue(|In(save): In<DialogueSave>, mut commands: Commands| {
///         commands.insert_resource(save);
///     });
/// }
///
/// fn quick_load(mut commands: Commands, save: Res<DialogueSave>) {
///     commands.restore_dialogue(save.clone());
/// }
/// ```
#[derive(Resource, Reflect, Serialize, Deserialize, Debug, Clone, Default, PartialEq)]
#[reflect(opaque, Resource, Serialize, Deserialize, Debug, Clone, Default, PartialEq)]
#[serde(transparent)]
pub struct DialogueSave(pub Save);

/// Dialogue's methods on `Commands`.
///
/// Each takes effect when the commands are applied. Before the project has loaded, and in a system
/// that a script calls, they wait in their order until the dialogue is free. If a project fails to
/// load, they go to the project before it, or wait for another.
pub trait DialogueCommandsExt: crate::sealed::Sealed {
    /// Runs a closure with the dialogue and the world, for a method of the director that takes the game.
    ///
    /// ```
    /// use bevy::prelude::*;
    /// use cueline_bevy::prelude::*;
    ///
    /// fn check_bindings(mut commands: Commands) {
    ///     commands.with_dialogue(|dialogue, world| dialogue.verify(world).unwrap());
    /// }
    /// ```
    fn with_dialogue(&mut self, call: impl FnOnce(&mut Dialogue, &mut World) + Send + 'static);

    /// Makes a save, and runs a system that takes it as `In<DialogueSave>` and stores it. A
    /// conversation is in it from the frame after it was spawned.
    fn save_dialogue<M>(
        &mut self,
        store: impl IntoSystem<In<DialogueSave>, (), M> + Send + 'static,
    );

    /// Replaces the state with a save's, and triggers [`DialogueRestored`]. Each conversation that
    /// plays or waits is stopped, and each that was saved gets a new entity in the next update.
    fn restore_dialogue(&mut self, save: DialogueSave);

    /// Has someone say a line or play a node in passing, on a new entity with
    /// [`Barking`](crate::Barking). Nothing happens if they are busy or cooling down.
    fn bark(&mut self, bark: Bark<'static>);
}

impl DialogueCommandsExt for Commands<'_, '_> {
    fn with_dialogue(&mut self, call: impl FnOnce(&mut Dialogue, &mut World) + Send + 'static) {
        self.queue(|world: &mut World| when_ready(world, call, |(), _| {}));
    }

    fn save_dialogue<M>(
        &mut self,
        store: impl IntoSystem<In<DialogueSave>, (), M> + Send + 'static,
    ) {
        use bevy::ecs::system::RunSystemOnce;
        let store = |save, world: &mut World| {
            if let Err(error) = world.run_system_once_with(store, DialogueSave(save)) {
                error!("the dialogue's save was not stored: {error}");
            }
        };
        self.queue(|world: &mut World| when_ready(world, |dialogue, _| dialogue.save(), store));
    }

    fn restore_dialogue(&mut self, DialogueSave(save): DialogueSave) {
        let restore = move |dialogue: &mut Dialogue, _: &mut World| dialogue.restore(&save);
        self.queue(move |world: &mut World| {
            // These would start later, in place of what the save resumes.
            let earlier = conversation::waiting(world);
            when_ready(world, restore, |notes, world| {
                notes.iter().for_each(|note| warn!("{note}"));
                conversation::stop_waiting(earlier, world);
                crate::dialogue::lend(world, crate::variables::refresh);
                world.trigger(DialogueRestored { notes });
            });
        });
    }

    fn bark(&mut self, bark: Bark<'static>) {
        self.with_dialogue(|dialogue, world| {
            if let Err(errors) = dialogue.bark(bark, world) {
                error!("{errors}");
            }
        });
    }
}
