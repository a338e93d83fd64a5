//! The view's dialogue in a world, and the work that waits for it.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use cueline::Project;

use crate::conversation;
use crate::project::{ActiveProject, DialogueProject};
use crate::variables::{self, Variables};

/// The one director and presenter of an app, as non-send data. It dereferences to the
/// [view's dialogue](cueline_view::Dialogue), and that to the [director](cueline::Director).
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn switch_to_german(mut dialogue: NonSendMut<Dialogue>) {
///     dialogue.set_locale(Some("de"));
/// }
/// ```
///
/// A method that takes the game takes the `World`: call it inside
/// [`with_dialogue`](crate::DialogueCommandsExt::with_dialogue). A system that a script calls cannot
/// take `Dialogue` as a parameter, since the dialogue is in the middle of its update. Nor can a run
/// condition, which Bevy tests on any thread.
#[derive(Debug)]
pub struct Dialogue {
    pub(crate) view: Box<cueline_view::Dialogue<World>>,
    pub(crate) readiness: Readiness,
    /// The asset that its project came from.
    pub(crate) asset: Option<AssetId<DialogueProject>>,
    /// Whether variables may have changed with no event to tell of it.
    pub(crate) is_touched: bool,
}

/// How far the active project is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Readiness {
    /// It is still to come, or is watched and has had errors from the start.
    Loading,
    Ready,
    /// This asset failed to load.
    Failed(AssetId<DialogueProject>),
}

impl Dialogue {
    /// The app's dialogue. The first call adds it, with no project.
    pub(crate) fn of(app: &mut App) -> Mut<'_, Self> {
        let world = app.world_mut();
        if !world.contains_non_send::<Self>() {
            let view = cueline_view::Dialogue::new(Project::default())
                .expect("an empty project has no theme to be wrong");
            let (view, readiness) = (Box::new(view), Readiness::Loading);
            world.insert_non_send(Self { view, readiness, asset: None, is_touched: false });
        }
        world.non_send_mut()
    }

    /// Whether it has the project that it will keep for now: the active one, or the one before an
    /// active one that failed to load.
    pub(crate) fn is_settled(&self, world: &World) -> bool {
        // The game may have named another project in this very frame.
        let active = world.get_resource::<ActiveProject>().map(|active| active.0.id());
        let is_current = |id| active.is_none() || active == id;
        match self.readiness {
            Readiness::Loading => false,
            Readiness::Ready => is_current(self.asset),
            Readiness::Failed(id) => is_current(Some(id)) && self.asset.is_some(),
        }
    }

    /// Whether the active project has loaded, so that conversations start.
    pub fn is_ready(&self) -> bool {
        self.readiness == Readiness::Ready
    }
}

impl Deref for Dialogue {
    type Target = cueline_view::Dialogue<World>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl DerefMut for Dialogue {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.is_touched = true;
        &mut self.view
    }
}

/// Takes the dialogue out of the world for a call, since the world is the game that it is lent.
/// Returns `None` if the dialogue is out already.
pub(crate) fn lend<T>(
    world: &mut World,
    call: impl FnOnce(&mut Dialogue, &mut World) -> T,
) -> Option<T> {
    let mut dialogue = world.remove_non_send::<Dialogue>()?;
    let result = call(&mut dialogue, world);
    world.insert_non_send(dialogue);
    Some(result)
}

type Task = Box<dyn FnOnce(&mut World) + Send>;

/// The work that waits for the project to load, or for an update to end.
#[derive(Resource, Default)]
pub(crate) struct Tasks(VecDeque<SyncCell<Task>>);

/// Runs `call` with the dialogue as soon as that is free and ready, and then `then` with its result.
/// Calls keep their order, among themselves and with writes to [`Variables`].
pub(crate) fn when_ready<T: 'static>(
    world: &mut World,
    call: impl FnOnce(&mut Dialogue, &mut World) -> T + Send + 'static,
    then: impl FnOnce(T, &mut World) + Send + 'static,
) {
    let writes = variables::take_writes(world.resource_mut::<Variables>());
    let task: Task = Box::new(move |world| {
        let result = lend(world, |dialogue, world| {
            variables::write(writes, dialogue.variables(world));
            // A save must not hold a conversation that the game has just despawned.
            conversation::stop_abandoned(dialogue, world);
            call(dialogue, world)
        });
        if let Some(result) = result {
            then(result, world);
        }
    });
    world.resource_mut::<Tasks>().0.push_back(SyncCell::new(task));
    run_tasks(world);
}

pub(crate) fn run_tasks(world: &mut World) {
    while world.get_non_send::<Dialogue>().is_some_and(|it| it.is_settled(world))
        && let Some(task) = world.resource_mut::<Tasks>().0.pop_front()
    {
        SyncCell::to_inner(task)(world);
    }
}
