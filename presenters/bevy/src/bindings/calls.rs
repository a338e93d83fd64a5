//! What a system knows of the call that runs it, and the entities of commands and cues that last.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use bevy::ecs::entity::Entities;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use cueline::{Access, Command, ConversationId, Life, Ticket};

use crate::actors::{self, Actor};
use crate::conversation::Conversations;
use crate::dialogue::Dialogue;
use crate::events::{CommandSkipped, Ending};

/// A parameter that tells a function, a command or a cue which conversation calls it.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn vanish(In(speaker): In<String>, caller: Caller, mut commands: Commands) {
///     if let Some(actor) = caller.actor(&speaker) {
///         commands.entity(actor).despawn();
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Caller<'w, 's> {
    calls: Res<'w, Calls>,
    conversations: Res<'w, Conversations>,
    actors: Query<'w, 's, (Entity, &'static Actor)>,
    entities: &'w Entities,
}

impl Caller<'_, '_> {
    /// The entity of the conversation. `None` in a system that no conversation has called.
    pub fn conversation(&self) -> Option<Entity> {
        self.conversations.0.get(&self.calls.caller?).map(|(entity, _)| *entity)
    }

    /// The entity that the conversation casts as `speaker`, or else the [`Actor`] of that name.
    /// `None` if there is none, or it has been despawned.
    pub fn actor(&self, speaker: &str) -> Option<Entity> {
        let cast = self.calls.caller.and_then(|id| self.conversations.0.get(&id));
        let found = actors::find(&[speaker], cast.map(|(_, cast)| cast), &self.actors);
        found.filter(|entity| self.entities.contains_spawned(*entity))
    }
}

impl std::fmt::Debug for Caller<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Caller").field(&self.conversation()).finish()
    }
}

/// The command or cue that a system is handling. The resource exists only while that system runs.
/// It dereferences to the [`Command`], which says whether the player is skipping past it.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// #[derive(Component)]
/// struct Fade(Timer);
///
/// fn start_fade(In(seconds): In<f32>, fade: Res<CurrentCommand>, mut commands: Commands) -> Life {
///     commands.entity(fade.entity()).insert(Fade(Timer::from_seconds(seconds, TimerMode::Once)));
///     // Another system ticks the timer, and despawns the entity.
///     Life::UntilFinished
/// }
/// ```
#[derive(Resource, Debug)]
pub struct CurrentCommand {
    entity: Entity,
    command: Command,
}

impl CurrentCommand {
    /// An entity that lasts as long as the command does, to hold its components and observers.
    ///
    /// | The system returns | The entity |
    /// |---|---|
    /// | Nothing, or an error | Is despawned at once |
    /// | `Life::For` | Is despawned after that time |
    /// | `Life::UntilFinished` | Is the game's to despawn, which finishes the command |
    ///
    /// [`CommandSkipped`] targets it if the command is cut short.
    pub fn entity(&self) -> Entity {
        self.entity
    }
}

impl Deref for CurrentCommand {
    type Target = Command;

    fn deref(&self) -> &Command {
        &self.command
    }
}

/// Whether a system handles a command or a cue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Command,
    Cue,
}

#[derive(Resource, Default)]
pub(crate) struct Calls {
    /// The conversation whose call a system is running for.
    pub(super) caller: Option<ConversationId>,
    running: Vec<Running>,
}

struct Running {
    entity: Entity,
    ticket: Ticket,
    kind: Kind,
    /// The conversation that waits for it, if one does.
    waiter: Option<ConversationId>,
    /// `None` if it lasts until it is finished.
    time_left: Option<Duration>,
}

/// Runs a handler with an entity for its command, and keeps that for as long as the command lasts.
pub(super) fn perform(
    kind: Kind,
    command: &Command,
    access: &mut Access<World>,
    handler: impl FnOnce(&mut Access<World>) -> Result<Life, String>,
) -> Result<Life, String> {
    let entity = access.game().spawn_empty().id();
    access.game().insert_resource(CurrentCommand { entity, command: command.clone() });
    // The director reports a panic and plays on, so the world must be tidy after one.
    let life = catch_unwind(AssertUnwindSafe(|| handler(access)));
    let waiter = access.conversation().filter(|_| command.is_blocking());
    let world = access.game();
    world.remove_resource::<CurrentCommand>();
    let time_left = match life {
        Ok(Ok(Life::For(time))) => Some(time),
        Ok(Ok(Life::UntilFinished)) => None,
        _ => Some(Duration::ZERO),
    };
    if time_left == Some(Duration::ZERO) {
        _ = world.try_despawn(entity);
    } else {
        let running = Running { entity, ticket: command.ticket(), kind, waiter, time_left };
        world.resource_mut::<Calls>().running.push(running);
    }
    life.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Finishes the commands whose entities the game has despawned, and lets time pass for the others.
pub(crate) fn follow_running(dialogue: &mut Dialogue, elapsed: Duration, world: &mut World) {
    let mut running = std::mem::take(&mut world.resource_mut::<Calls>().running);
    for finished in running.extract_if(.., |it| world.get_entity(it.entity).is_err()) {
        dialogue.finish(finished.ticket);
    }
    for Running { waiter, time_left, .. } in &mut running {
        if waiter.is_none_or(|id| dialogue.controls(id.stage()).is_running()) {
            *time_left = time_left.map(|left| left.saturating_sub(elapsed));
        }
    }
    world.resource_mut::<Calls>().running = running;
}

fn take(world: &mut World, is_taken: impl Fn(&Running) -> bool) -> Vec<Running> {
    world.resource_mut::<Calls>().running.extract_if(.., |it| is_taken(it)).collect()
}

pub(crate) fn despawn_expired(world: &mut World) {
    for expired in take(world, |it| it.time_left == Some(Duration::ZERO)) {
        _ = world.try_despawn(expired.entity);
    }
}

fn tell_skipped(entity: Entity, world: &mut World) {
    if world.get_entity(entity).is_ok() {
        world.trigger(CommandSkipped { entity });
        world.flush();
    }
}

pub(crate) fn skip(ticket: Ticket, world: &mut World) {
    for skipped in take(world, |it| it.ticket == ticket) {
        tell_skipped(skipped.entity, world);
        if skipped.kind == Kind::Command && skipped.time_left.is_none() {
            world.resource_mut::<Calls>().running.push(skipped);
        } else {
            _ = world.try_despawn(skipped.entity);
        }
    }
}

/// Ends what a conversation that is over was waiting for.
pub(crate) fn cut_short(conversation: ConversationId, ending: &Ending, world: &mut World) {
    for running in take(world, |it| it.waiter == Some(conversation)) {
        // An entity outlasts its command's time by up to a frame, in which the script may end.
        if *ending != Ending::Completed {
            tell_skipped(running.entity, world);
        }
        _ = world.try_despawn(running.entity);
    }
}
