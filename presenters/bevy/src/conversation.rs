//! Conversations as entities.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use cueline::{Code, ConversationId, Diagnostic, Errors, Play, Severity, Stage, View};

use crate::actors::{Actor, Cast, Member};
use crate::dialogue::{Dialogue, Readiness, lend, when_ready};
use crate::events::{ConversationEnded, DialogueInput, Ending};

/// Plays a conversation, once the project has loaded. Its [events](crate::events) target this entity.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn haggle(In(trader): In<Entity>, mut commands: Commands) {
///     commands
///         .spawn(Conversation::new("shop").cast("merchant", trader))
///         .observe(|_: On<ConversationEnded>| info!("The shop closes."));
/// }
/// ```
///
/// The entity is despawned when the conversation ends. Despawning it, or removing this component,
/// stops the conversation. One that a save, the inspector or an editor starts gets an entity too.
#[derive(Component, Debug)]
#[must_use]
pub struct Conversation {
    stage: Stage,
    keeps_entity: bool,
    progress: Progress,
}

#[derive(Debug)]
enum Progress {
    Waiting(Request),
    Playing(ConversationId),
    /// It was refused, or stopped before it started.
    Dropped,
}

#[derive(Debug)]
struct Request {
    /// Conversations that wait start in the order in which they were made.
    serial: u64,
    start: String,
    cast: Vec<(String, Entity)>,
}

impl Conversation {
    /// A conversation on the main stage, in place of any that plays there.
    ///
    /// `start` is a script, `script/node`, a node whose name is unique, or a graph conversation's
    /// title or id. The empty string is the project's own start.
    pub fn new(start: impl Into<String>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let serial = NEXT.fetch_add(1, Ordering::Relaxed);
        let request = Request { serial, start: start.into(), cast: Vec::new() };
        Self { stage: Stage::MAIN, keeps_entity: false, progress: Progress::Waiting(request) }
    }

    /// Plays it on another stage, so that it runs beside the conversation on the main stage.
    pub fn on(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    /// Says which entity the speaker with this id or name is, for this conversation. Events then
    /// name the entity, and if it is an [`Actor`], it has the speaker's bubbles.
    pub fn cast(mut self, speaker: impl Into<String>, entity: Entity) -> Self {
        if let Progress::Waiting(request) = &mut self.progress {
            request.cast.push((speaker.into(), entity));
        }
        self
    }

    /// Has the end of the conversation remove this component, and leave the entity. Use it to put
    /// a conversation on a character's own entity.
    pub fn keep_entity(self) -> Self {
        Self { keeps_entity: true, ..self }
    }

    /// The stage, by which the [`Dialogue`] gives the conversation's view and controls.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The director's id for it. `None` until it has started.
    pub fn id(&self) -> Option<ConversationId> {
        if let Progress::Playing(id) = self.progress { Some(id) } else { None }
    }
}

/// Marks the entity of a [bark](crate::DialogueCommandsExt::bark). It has events as a
/// [`Conversation`] has, and despawning it stops the bark.
#[derive(Component, Debug)]
pub struct Barking(ConversationId);

/// The entity and the cast of each conversation, until its last event.
#[derive(Resource, Default)]
pub(crate) struct Conversations(pub(crate) HashMap<ConversationId, (Entity, Cast)>);

/// The conversation or the bark that an entity plays.
fn id_of(entity: Entity, world: &World) -> Option<ConversationId> {
    let bark = || world.get::<Barking>(entity).map(|bark| bark.0);
    world.get::<Conversation>(entity).and_then(Conversation::id).or_else(bark)
}

fn is_playing(id: ConversationId, dialogue: &Dialogue) -> bool {
    dialogue.view(id.stage()).is_some_and(|view| view.id() == id)
}

/// The serial and the entity of each conversation that has yet to start, in order.
pub(crate) fn waiting(world: &mut World) -> Vec<(u64, Entity)> {
    let waiting = |all: Query<(Entity, &Conversation)>| {
        Vec::from_iter(all.iter().filter_map(|(entity, it)| match &it.progress {
            Progress::Waiting(request) => Some((request.serial, entity)),
            _ => None,
        }))
    };
    let mut waiting: Vec<_> = world.run_system_cached(waiting).unwrap_or_default();
    waiting.sort();
    waiting
}

/// Ends those of these conversations that still wait.
pub(crate) fn stop_waiting(these: Vec<(u64, Entity)>, world: &mut World) {
    for (serial, entity) in these {
        if let Some(mut conversation) = world.get_mut::<Conversation>(entity)
            && matches!(&conversation.progress, Progress::Waiting(it) if it.serial == serial)
        {
            conversation.progress = Progress::Dropped;
            world.trigger(ConversationEnded { entity, ending: Ending::Stopped });
            release(entity, None, world);
        }
    }
}

pub(crate) fn start_waiting(world: &mut World) {
    if world.non_send::<Dialogue>().readiness == Readiness::Loading {
        return;
    }
    for (_, entity) in waiting(world) {
        if let Some(Err(errors)) = lend(world, |dialogue, world| start(entity, dialogue, world)) {
            error!("{errors}");
            world.trigger(ConversationEnded { entity, ending: Ending::Refused(errors) });
            release(entity, None, world);
        }
    }
}

fn start(entity: Entity, dialogue: &mut Dialogue, world: &mut World) -> Result<(), Errors> {
    // An observer of an earlier refusal may have despawned it.
    let Some(mut conversation) = world.get_mut::<Conversation>(entity) else { return Ok(()) };
    let progress = std::mem::replace(&mut conversation.progress, Progress::Dropped);
    let Progress::Waiting(Request { start, cast, .. }) = progress else { return Ok(()) };
    if !dialogue.is_ready() {
        let message = format!("`{start}` cannot start, because the project failed to load");
        return Err(Diagnostic::new(Severity::Error, Code::Unreadable, "", message).into());
    }
    let mut play = Play::on(conversation.stage);
    for (speaker, member) in &cast {
        // With no `Actor`, the entity is known only here, and the speaker has no bubble by this cast.
        if let Some(actor) = world.get::<Actor>(*member) {
            play = play.cast(speaker, actor.id());
        }
    }
    // A script may need a variable that the game has just set.
    crate::variables::flush(dialogue, world);
    let id = dialogue.play_with(&start, play, world)?;
    let cast = cast.into_iter().map(|(speaker, entity)| (speaker, Member::Entity(entity)));
    world.resource_mut::<Conversations>().0.insert(id, (entity, Cast(cast.collect())));
    if let Some(mut conversation) = world.get_mut::<Conversation>(entity) {
        conversation.progress = Progress::Playing(id);
    }
    Ok(())
}

/// Stops each conversation whose entity has let go of it.
pub(crate) fn stop_abandoned(dialogue: &mut Dialogue, world: &World) {
    for (id, (entity, _)) in &world.resource::<Conversations>().0 {
        if id_of(*entity, world) != Some(*id) && is_playing(*id, dialogue) {
            dialogue.stop(id.stage());
        }
    }
}

/// Gives an entity to each conversation that has none.
pub(crate) fn adopt_new(dialogue: &Dialogue, world: &mut World) {
    for id in dialogue.views().map(View::id) {
        if !world.resource::<Conversations>().0.contains_key(&id) {
            adopt(id, Some(dialogue), world);
        }
    }
}

/// The entity of a conversation, which is spawned now if the conversation began without one.
pub(crate) fn entity_of(id: ConversationId, world: &mut World) -> Entity {
    let known = world.resource::<Conversations>().0.get(&id).map(|(entity, _)| *entity);
    known
        .or_else(|| lend(world, |dialogue, world| adopt(id, Some(dialogue), world)))
        .unwrap_or_else(|| adopt(id, None, world))
}

fn adopt(id: ConversationId, dialogue: Option<&Dialogue>, world: &mut World) -> Entity {
    let view = dialogue.and_then(|it| it.view(id.stage())).filter(|view| view.id() == id);
    let cast = view.into_iter().flat_map(View::cast);
    let cast = cast.map(|(speaker, actor)| (speaker.to_owned(), Member::Actor(actor))).collect();
    let entity = if dialogue.is_some_and(|dialogue| dialogue.is_bark(id)) {
        world.spawn(Barking(id)).id()
    } else {
        let progress = Progress::Playing(id);
        world.spawn(Conversation { stage: id.stage(), keeps_entity: false, progress }).id()
    };
    world.resource_mut::<Conversations>().0.insert(id, (entity, Cast(cast)));
    entity
}

pub(crate) fn end(id: ConversationId, ending: Ending, world: &mut World) {
    let Some((entity, _)) = world.resource_mut::<Conversations>().0.remove(&id) else { return };
    crate::bindings::cut_short(id, &ending, world);
    world.trigger(ConversationEnded { entity, ending });
    release(entity, Some(id), world);
}

/// Despawns the entity of a conversation that is over, unless it has been given another.
fn release(entity: Entity, id: Option<ConversationId>, world: &mut World) {
    world.flush();
    let is_own = id_of(entity, world) == id;
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    match entity.get::<Conversation>() {
        _ if !is_own => {}
        Some(Conversation { progress: Progress::Waiting(_), .. }) => {}
        Some(Conversation { keeps_entity: true, .. }) => _ = entity.remove::<Conversation>(),
        None if id.is_none() => {}
        _ => entity.despawn(),
    }
}

pub(crate) fn take_input(event: On<DialogueInput>, mut commands: Commands) {
    let DialogueInput { entity, input } = event.event().clone();
    commands.queue(move |world: &mut World| {
        let Some(id) = id_of(entity, world) else {
            return debug!("ignored {input:?}: {entity} plays no conversation");
        };
        let give = move |dialogue: &mut Dialogue, _: &mut World| {
            if is_playing(id, dialogue) {
                dialogue.input(id.stage(), input);
            }
        };
        // A conversation that plays takes input even while the next project loads.
        if world.contains_non_send::<Dialogue>() {
            lend(world, give);
        } else {
            when_ready(world, give, |(), _| {});
        }
    });
}
