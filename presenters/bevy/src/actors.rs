//! The entities that speakers are, and where their bubbles point.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use bevy::prelude::*;
use cueline::{ActorId, AvatarKind, ConversationId, Speaker};
use cueline_view::math::vec2;
use cueline_view::{Figure, Who};

use crate::camera::Screen;
use crate::conversation::Conversations;
use crate::dialogue::Dialogue;

/// Puts an entity in the scene, so that its lines are in bubbles that follow it.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn spawn_oda(mut commands: Commands) {
///     // The tail of her bubble points 60 units above her origin.
///     commands.spawn((Actor::new("oda").with_offset(Vec3::Y * 60.0), Transform::default()));
/// }
/// ```
///
/// An actor who is behind the camera, or has lost this component, is out of the scene.
#[derive(Component, Debug, Clone)]
#[require(Transform)]
#[must_use]
pub struct Actor {
    name: Option<Arc<str>>,
    id: ActorId,
    /// From the entity's origin to the point that a bubble's tail points at, in the world's units
    /// and axes. It does not turn or scale with the entity.
    pub offset: Vec3,
}

impl Actor {
    /// An actor who is the speaker of this id or name in every conversation, and can be
    /// [cast](crate::Conversation::cast) as any other.
    ///
    /// A save knows actors by name, so no two that exist at once should have the same.
    pub fn new(name: &str) -> Self {
        // Saves hold this hash, so it never changes.
        let id = ActorId(xxhash_rust::xxh3::xxh3_64(name.as_bytes()));
        Self { name: Some(name.into()), id, offset: Vec3::ZERO }
    }

    /// An actor who is no speaker until they are cast, such as one of a crowd. A save that is
    /// restored in another run of the game does not find them again.
    pub fn unnamed() -> Self {
        Self { name: None, id: ActorId(RandomState::new().hash_one(())), offset: Vec3::ZERO }
    }

    /// Sets the [`offset`](Self::offset).
    pub fn with_offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// What a [bark](cueline_view::Bark) or a [label](cueline_view::Label) calls this actor.
    pub fn id(&self) -> ActorId {
        self.id
    }

    fn aliases(&self) -> impl Iterator<Item = Who<'_>> {
        [Who::Actor(self.id)].into_iter().chain(self.name.as_deref().map(Who::Speaker))
    }
}

/// It is on a speaker's entity while their line or prompt is on screen, to animate them by.
#[derive(Component, Debug, Clone, PartialEq, Eq)]
#[component(storage = "SparseSet")]
#[non_exhaustive]
pub struct Speaking {
    /// Their face: the line's, or that of the last `[expression=…/]` that has been typed.
    pub expression: Option<String>,
    /// Whether their words are appearing.
    pub is_typing: bool,
}

/// Who each speaker of one conversation is, by the speaker's id or name.
#[derive(Debug, Default)]
pub(crate) struct Cast(pub(crate) Vec<(String, Member)>);

#[derive(Debug, Clone, Copy)]
pub(crate) enum Member {
    Entity(Entity),
    /// A save or a bark names an actor, whose entity may be spawned later.
    Actor(ActorId),
}

/// The entity that is cast as someone who has these `names`, or else the actor of such a name.
pub(crate) fn find(
    names: &[&str],
    cast: Option<&Cast>,
    actors: &Query<(Entity, &Actor)>,
) -> Option<Entity> {
    let members = cast.map_or(&[][..], |cast| &cast.0);
    let member = names.iter().find_map(|name| members.iter().rfind(|(key, _)| key == name));
    let by_id = |id| actors.iter().find(|(_, actor)| actor.id == id).map(|(entity, _)| entity);
    let by_name = |name: &&str| {
        let named = actors.iter().find(|(_, actor)| actor.name.as_deref() == Some(name));
        named.map(|(entity, _)| entity)
    };
    match member {
        Some((_, Member::Entity(entity))) => Some(*entity),
        Some((_, Member::Actor(id))) => by_id(*id).or_else(|| names.iter().find_map(by_name)),
        None => names.iter().find_map(by_name),
    }
}

fn find_speaker(
    speaker: &Speaker,
    cast: Option<&Cast>,
    actors: &Query<(Entity, &Actor)>,
) -> Option<Entity> {
    let figure = speaker.avatar().filter(|avatar| avatar.kind == AvatarKind::Figure);
    let [id, name, source_name] = speaker.keys();
    let figure = figure.map_or(id, |figure| &figure.reference);
    find(&[figure, id, name, source_name], cast, actors)
}

pub(crate) fn entity_of(
    speaker: Option<&Speaker>,
    conversation: ConversationId,
    world: &mut World,
) -> Option<Entity> {
    fn look_up(
        (InRef(speaker), In(id)): (InRef<Speaker>, In<ConversationId>),
        conversations: Res<Conversations>,
        actors: Query<(Entity, &Actor)>,
    ) -> Option<Entity> {
        find_speaker(speaker, conversations.0.get(&id).map(|(_, cast)| cast), &actors)
    }
    let found = world.run_system_cached_with(look_up, (speaker?, conversation)).ok()?;
    found.filter(|entity| world.get_entity(*entity).is_ok())
}

/// Gives [`Speaking`] to the entities whose words are on screen, and takes it from all others.
pub(crate) fn mark_speakers(
    dialogue: NonSend<Dialogue>,
    conversations: Res<Conversations>,
    actors: Query<(Entity, &Actor)>,
    marked: Query<(Entity, &Speaking)>,
    mut commands: Commands,
) {
    let speakers = Vec::from_iter(dialogue.views().filter_map(|view| {
        let prompt = view.menu().map(|(menu, _)| &menu.prompt);
        let prompt = prompt.or(view.question().map(|question| &question.prompt));
        let speaker = prompt.and_then(|it| it.speaker()).or_else(|| view.line()?.0.speaker())?;
        let cast = conversations.0.get(&view.id()).map(|(_, cast)| cast);
        Some((find_speaker(speaker, cast, &actors)?, Figure::of(speaker.id(), view)?))
    }));
    for (entity, _) in marked.iter().filter(|(it, _)| speakers.iter().all(|(own, _)| own != it)) {
        commands.entity(entity).try_remove::<Speaking>();
    }
    for (entity, Figure { expression, is_speaking, .. }) in speakers {
        let now = Speaking { expression: expression.map(Into::into), is_typing: is_speaking };
        if !marked.get(entity).is_ok_and(|(_, before)| *before == now)
            && let Ok(mut entity) = commands.get_entity(entity)
        {
            entity.try_insert(now);
        }
    }
}

/// Tells the view where on the screen each actor is.
pub(crate) fn place(
    mut dialogue: NonSendMut<Dialogue>,
    screen: Res<Screen>,
    cameras: Query<(&Camera, &GlobalTransform)>,
    actors: Query<(&Actor, &GlobalTransform)>,
    mut placed: Local<Vec<Actor>>,
) {
    let presenter = dialogue.view.presenter_mut();
    presenter.set_window(screen.window());
    let scene = presenter.actors_mut();
    for actor in placed.drain(..) {
        actor.aliases().for_each(|who| scene.remove(who));
    }
    let Some((camera, eye)) = screen.actor_camera.and_then(|it| cameras.get(it).ok()) else {
        return;
    };
    for (actor, transform) in &actors {
        if let Ok(point) = camera.world_to_viewport(eye, transform.translation() + actor.offset) {
            let point = point - screen.area.min;
            actor.aliases().for_each(|who| scene.place(who, vec2(point.x, point.y)));
            placed.push(actor.clone());
        }
    }
}
