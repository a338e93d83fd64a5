//! The view's dialogue in a world, and the work that waits for it.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use cueline::Project;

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
    Failed,
}

/// A dialogue with no project.
impl Default for Dialogue {
    fn default() -> Self {
        let view = cueline_view::Dialogue::new(Project::default())
            .expect("an empty project has no theme to be wrong");
        Self { view: Box::new(view), readiness: Readiness::Loading, asset: None, is_touched: false }
    }
}

impl Dialogue {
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
    let is_ready = |world: &World| {
        // The game may have named another project in this very frame.
        let active = world.get_resource::<ActiveProject>().map(|active| active.0.id());
        let is_current = |it: &Dialogue| active.is_none() || active == it.asset;
        world.get_non_send::<Dialogue>().is_some_and(|it| it.is_ready() && is_current(it))
    };
    while is_ready(world)
        && let Some(task) = world.resource_mut::<Tasks>().0.pop_front()
    {
        SyncCell::to_inner(task)(world);
    }
}
