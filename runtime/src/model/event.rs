//! What a game hears from its conversations.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::value::{Name, Value};
use crate::model::barrier::Barrier;
use crate::model::command::{Command, Mode, Ticket};
use crate::model::controls::{Controls, ConversationId};
use crate::model::line::{Line, Menu, Question};
use crate::model::markup::Tag;

/// Something that happened.
///
/// Events and all that they hold serialize, so that they can cross to a plugin library. That form
/// may change with a release: store a [`Save`](crate::Save), and not events.
///
/// ```
/// use cueline::{Event, EventKind, Stage};
///
/// fn frees_the_player(event: &Event) -> bool {
///     let is_main = event.conversation.is_some_and(|id| id.stage() == Stage::MAIN);
///     is_main && matches!(event.kind, EventKind::Ended | EventKind::Stopped)
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The conversation that it happened in. A reload, for one, is in none.
    pub conversation: Option<ConversationId>,
    /// What happened.
    pub kind: EventKind,
    #[serde(default)]
    pub(crate) script: Option<Name>,
}

impl Event {
    /// The id of the script that the conversation started or resumed in. It comes with
    /// [`Started`](EventKind::Started), [`Skipped`](EventKind::Skipped), [`Ended`](EventKind::Ended)
    /// and [`Stopped`](EventKind::Stopped), and is the same in each.
    pub fn script(&self) -> Option<&str> {
        match &self.kind {
            EventKind::Started { script } => Some(script),
            _ => self.script.as_deref(),
        }
    }
}

/// What an [`Event`] says.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\nFog.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// use cueline::EventKind;
///
/// director.play("quay", &mut ())?;
/// for event in director.update(1.0 / 60.0, &mut ()) {
///     match event.kind {
///         EventKind::Line(line) => println!("{line}"),
///         EventKind::Diagnostic(problem) => eprintln!("{problem}"),
///         _ => {}
///     }
/// }
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// A conversation began, or was resumed from a save.
    #[non_exhaustive]
    Started {
        /// The id of the script that it is in.
        script: String,
    },
    /// A line appeared, and will now type.
    Line(Arc<Line>),
    /// The line on screen has new words, after a reload or a change of locale.
    LineChanged(Arc<Line>),
    /// The grapheme with this index appeared. Spaces count, and skipping gives none.
    Tick(usize),
    /// The reveal reached a marker such as `[sfx=door/]`.
    #[non_exhaustive]
    Marker {
        /// The marker.
        tag: Tag,
        /// Whether the player skipped past it.
        mode: Mode,
    },
    /// The reveal stands at a `[wait/]` or the end of a page.
    Waiting,
    /// The player cut the line's typing or cues short.
    Hurried,
    /// All of the line is typed, and its `afterReveal` commands are done.
    Revealed(Arc<Line>),
    /// The line is revealed and its last cue is over. A line that is left sooner never finishes.
    Finished(Arc<Line>),
    /// The line moved on by itself.
    AutoAdvanced,
    /// The line is no longer the current one.
    Left,
    /// A menu opened, or the open one changed in a reload.
    Menu(Arc<Menu>),
    /// The selection moved.
    #[non_exhaustive]
    Selected {
        /// The menu.
        menu: Arc<Menu>,
        /// The option's place in [`Menu::options`], from 0.
        row: usize,
    },
    /// The menu's time ran out. The choice of its default follows.
    TimedOut,
    /// An option was chosen.
    #[non_exhaustive]
    Chosen {
        /// The menu.
        menu: Arc<Menu>,
        /// The option's place in [`Menu::options`], from 0.
        row: usize,
    },
    /// The player is asked to type a value.
    Question(Arc<Question>),
    /// A command is about to be handled.
    Command(Command),
    /// A cue is about to start.
    Cue(Command),
    /// A running cue was cut short, and should snap to its final state.
    CueSkipped(Ticket),
    /// The player skipped a section.
    Skipped,
    /// Dialogue, a handler or a plugin gave a variable a new value.
    #[non_exhaustive]
    VariableChanged {
        /// The variable, without a `$`.
        name: String,
        /// What it holds now.
        value: Value,
    },
    /// The controls of the conversation's stage were changed.
    ControlsChanged(Controls),
    /// The story was replaced by an edited one.
    Reloaded,
    /// Something went wrong. Unless it is an error, play goes on.
    Diagnostic(Diagnostic),
    /// The conversation came to its end. [`Event::script`] names its script.
    Ended,
    /// The conversation was stopped or replaced, or could not go on.
    Stopped,
    /// The player skipped while this blocking command ran, and it should snap to its final state.
    /// One that lasts [until it is finished](crate::Life::UntilFinished) is still waited for.
    CommandSkipped(Command),
    /// The player answered a question. The variable is set next.
    #[non_exhaustive]
    Answered {
        /// The question.
        question: Arc<Question>,
        /// The answer, as it was typed.
        answer: String,
    },
    /// The player is going back over this reversible command. The latest comes first. Plugins do
    /// not hear it, since they [get their state back](crate::Plugin::go_back).
    CommandUndone(Command),
    /// The player went back, and the state is as it was. The earlier line, menu or question follows.
    #[non_exhaustive]
    WentBack {
        /// How many of the conversation's latest [`Line`](Self::Line), [`Chosen`](Self::Chosen)
        /// and [`Answered`](Self::Answered) events are taken back. A log drops so many entries.
        said: usize,
    },
    /// The player asked to go back, and cannot.
    BackRefused(Barrier),
    /// The [`Line`](Self::Line), [`Marker`](Self::Marker) or [`Left`](Self::Left) of a line that a
    /// skip passes over. Only plugins hear of it, so that they can end up as if it had been read.
    Unseen(Box<EventKind>),
}
