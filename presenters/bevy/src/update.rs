//! One frame of dialogue.

use bevy::prelude::*;
use cueline::EventKind;

use crate::camera::Screen;
use crate::dialogue::{Dialogue, lend, run_tasks};
use crate::input::PlayerInput;
use crate::{actors, bindings, conversation, events, variables};

pub(crate) fn update(world: &mut World) {
    // Do what the game has asked for since the last frame.
    run_tasks(world);
    conversation::start_waiting(world);
    // Play. This is where scripts call the game's systems.
    let Some(happened) = lend(world, play) else { return };
    // Tell the game, with the dialogue back in the world for observers to use.
    _ = world.run_system_cached(actors::mark_speakers);
    for event in happened {
        events::announce(event, world);
    }
    bindings::despawn_expired(world);
    run_tasks(world);
}

fn play(dialogue: &mut Dialogue, world: &mut World) -> cueline::Events {
    let presses = std::mem::take(&mut world.resource_mut::<PlayerInput>().0);
    let (elapsed, window) = (world.resource::<Time>().delta(), world.resource::<Screen>().window());
    conversation::stop_abandoned(dialogue, world);
    conversation::adopt_new(dialogue, world);
    bindings::follow_running(dialogue, elapsed, world);
    // Until then, writes wait behind any restore that was asked for before them.
    if dialogue.is_settled(world) {
        variables::flush(dialogue, world);
    }
    let happened = dialogue.view.update(elapsed, &presses, window, world);
    let is_eventful = happened.iter().any(|event| !matches!(event.kind, EventKind::Tick(_)));
    if is_eventful || dialogue.is_touched || variables::is_bound_changed(dialogue, world) {
        variables::refresh(dialogue, world);
    }
    happened
}
