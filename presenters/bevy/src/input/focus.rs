//! Whether the player's input is dialogue's or the game's.

use bevy::prelude::*;
use cueline::Stage;

use crate::conversation::Conversation;
use crate::dialogue::Dialogue;

/// What the last update left. A run condition is tested on any thread, so it cannot ask [`Dialogue`].
#[derive(Resource, Debug, Default)]
pub struct Focus {
    is_input_used: bool,
    unfocused: Vec<Stage>,
}

/// A run condition: whether the player's input is dialogue's in this frame.
///
/// It holds while a focused [`Conversation`] waits or plays, while the backlog is open, and in the
/// frame whose press ended either. So the key that ends a conversation does not start the next.
pub fn dialogue_has_input(focus: Res<Focus>, all: Query<&Conversation>) -> bool {
    focus.is_input_used || all.iter().any(|it| !focus.unfocused.contains(&it.stage()))
}

pub(super) fn note(
    mut focus: ResMut<Focus>,
    dialogue: NonSend<Dialogue>,
    all: Query<&Conversation>,
) {
    let is_unfocused = |stage: &Stage| {
        let controls = dialogue.controls(*stage);
        !controls.focused || controls.asleep
    };
    focus.is_input_used = dialogue.is_input_used() || dialogue.presenter().is_backlog_open();
    focus.unfocused.extend(all.iter().map(Conversation::stage));
    focus.unfocused.retain(is_unfocused);
    focus.unfocused.sort();
    focus.unfocused.dedup();
}
