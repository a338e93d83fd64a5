//! What a game hears from its conversations, and what it tells them.
//!
//! An entity event targets the [`Conversation`](crate::Conversation)'s entity, so observe it there
//! or for the whole app. [`DialogueEvent`] carries all that has no event of its own.

use std::sync::Arc;

use bevy::prelude::*;
use cueline::{Diagnostic, Errors, EventKind, Input, Line, Menu, Mode, Question, Tag};

use crate::{actors, bindings, conversation};

/// Trigger it to do what a player can do: advance, choose, answer, skip or go back.
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn always_agree(menu: On<MenuOpened>, mut commands: Commands) {
///     commands.trigger(DialogueInput { entity: menu.entity, input: Input::Choose(0) });
/// }
/// ```
#[derive(EntityEvent, Debug, Clone)]
pub struct DialogueInput {
    /// The conversation.
    pub entity: Entity,
    /// What to do, at the next update.
    pub input: Input,
}

/// A conversation began, or was resumed from a save.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct ConversationStarted {
    /// The conversation.
    pub entity: Entity,
    /// The id of the script that it is in.
    pub script: String,
}

/// A conversation is over. It comes once for each that started or was refused, even if the game
/// has despawned the entity.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct ConversationEnded {
    /// The conversation.
    pub entity: Entity,
    /// Why it is over.
    pub ending: Ending,
}

/// Why a conversation is over.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It came to its end.
    Completed,
    /// It was despawned or replaced, or could not go on.
    Stopped,
    /// It never began: there is no such start, the game lacks something that the script needs, or
    /// the project failed to load. The errors are logged too.
    Refused(Errors),
}

macro_rules! line_events {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Debug, Clone)]
        #[non_exhaustive]
        pub struct $name {
            /// The conversation.
            pub entity: Entity,
            /// The line.
            pub line: Arc<Line>,
            /// The entity that is cast as the line's speaker, or else the [`Actor`](crate::Actor) of their name.
            pub speaker: Option<Entity>,
            /// The entity that is cast as the line's listener, or else the [`Actor`](crate::Actor) of their name.
            pub listener: Option<Entity>,
        }

        impl $name {
            fn announce(entity: Entity, id: cueline::ConversationId, line: Arc<Line>, world: &mut World) {
                let speaker = actors::entity_of(line.speaker(), id, world);
                let listener = actors::entity_of(line.listener(), id, world);
                world.trigger(Self { entity, line, speaker, listener });
            }
        }
    )*};
}

line_events! {
    /// A line appeared, and will now type.
    LineStarted,
    /// The line on screen has new words, after a reload or a change of locale.
    LineChanged,
    /// All of a line is typed.
    LineRevealed,
    /// A line is typed and its last cue is over. A line that is left sooner never finishes.
    LineFinished,
}

/// Typing reached a marker such as `[sfx=door/]`.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct MarkerReached {
    /// The conversation.
    pub entity: Entity,
    /// The marker.
    pub tag: Tag,
    /// Whether the player skipped past it.
    pub mode: Mode,
}

/// A menu opened, or the open one changed in a reload.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct MenuOpened {
    /// The conversation.
    pub entity: Entity,
    /// The prompt and the options.
    pub menu: Arc<Menu>,
}

/// The selection moved to another option.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct OptionSelected {
    /// The conversation.
    pub entity: Entity,
    /// The menu.
    pub menu: Arc<Menu>,
    /// The option's place in [`Menu::options`], from 0.
    pub row: usize,
}

/// An option was chosen.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct OptionChosen {
    /// The conversation.
    pub entity: Entity,
    /// The menu.
    pub menu: Arc<Menu>,
    /// The option's place in [`Menu::options`], from 0.
    pub row: usize,
}

/// The player is asked to type a value.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct QuestionAsked {
    /// The conversation.
    pub entity: Entity,
    /// The prompt, and the variable that takes the answer.
    pub question: Arc<Question>,
}

/// A running cue or blocking command was cut short, and should snap to its final state.
///
/// The entity is despawned next. Only a command that lasts until it is finished stays, while its
/// conversation goes on: that waits until the game despawns it.
#[derive(EntityEvent, Debug, Clone)]
#[non_exhaustive]
pub struct CommandSkipped {
    /// The [entity of the command or cue](crate::CurrentCommand::entity).
    pub entity: Entity,
}

/// A save was [restored](crate::DialogueCommandsExt::restore_dialogue).
#[derive(Event, Debug, Clone)]
#[non_exhaustive]
pub struct DialogueRestored {
    /// What did not fit today's story, such as a place that is gone. These are logged too.
    pub notes: Vec<Diagnostic>,
}

/// Every event of the director's, in order, for a `MessageReader`: each letter that is typed, each
/// variable that changes, each reload and each diagnostic.
#[derive(Message, Debug, Clone)]
#[non_exhaustive]
pub struct DialogueEvent {
    /// The conversation that it happened in. A reload, for one, is in none.
    pub conversation: Option<Entity>,
    /// What happened.
    pub kind: EventKind,
}

pub(crate) fn announce(event: cueline::Event, world: &mut World) {
    let conversation = event.conversation.map(|id| conversation::entity_of(id, world));
    world.write_message(DialogueEvent { conversation, kind: event.kind.clone() });
    let Some((entity, id)) = conversation.zip(event.conversation) else { return };
    match event.kind {
        EventKind::Ended => conversation::end(id, Ending::Completed, world),
        EventKind::Stopped => conversation::end(id, Ending::Stopped, world),
        EventKind::CueSkipped(ticket) => bindings::skip(ticket, world),
        EventKind::CommandSkipped(command) => bindings::skip(command.ticket(), world),
        // An observer of an earlier event has despawned it.
        _ if world.get_entity(entity).is_err() => {}
        EventKind::Started { script, .. } => world.trigger(ConversationStarted { entity, script }),
        EventKind::Line(line) => LineStarted::announce(entity, id, line, world),
        EventKind::LineChanged(line) => LineChanged::announce(entity, id, line, world),
        EventKind::Revealed(line) => LineRevealed::announce(entity, id, line, world),
        EventKind::Finished(line) => LineFinished::announce(entity, id, line, world),
        EventKind::Marker { tag, mode, .. } => world.trigger(MarkerReached { entity, tag, mode }),
        EventKind::Menu(menu) => world.trigger(MenuOpened { entity, menu }),
        EventKind::Selected { menu, row, .. } => {
            world.trigger(OptionSelected { entity, menu, row });
        }
        EventKind::Chosen { menu, row, .. } => world.trigger(OptionChosen { entity, menu, row }),
        EventKind::Question(question) => world.trigger(QuestionAsked { entity, question }),
        _ => {}
    }
    // The next event's observers see what these have done.
    world.flush();
}
