//! What a presenter sees of a conversation, and what it can tell one.

use std::sync::Arc;
use std::time::Duration;

use super::{Activity, Conversation};
use crate::model::command::Command;
use crate::model::controls::{Controls, ConversationId, Stage};
use crate::model::line::{ActorId, Line, Menu, Question};
use crate::play::reveal::Reveal;

/// Splits a line that is too long for its frame into pages. A closure of the same shape is one.
pub trait Paginator {
    /// The graphemes at which the second and later pages start, ascending.
    fn breaks(&mut self, stage: Stage, line: &Arc<Line>) -> Vec<usize>;

    /// The name of the [transcript](crate::Director::transcript_entry) that keeps a line or a prompt,
    /// if it is shown where lines gather. It is asked as each is left, skipped ones too.
    #[expect(unused_variables, reason = "the default names its parameters for the docs")]
    fn transcript(&mut self, stage: Stage, line: &Line) -> Option<String> {
        None
    }
}

impl<F: FnMut(Stage, &Arc<Line>) -> Vec<usize>> Paginator for F {
    fn breaks(&mut self, stage: Stage, line: &Arc<Line>) -> Vec<usize> {
        self(stage, line)
    }
}

/// What a conversation is doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// It waits for the next update, or for a blocking command.
    Busy,
    /// A line is appearing.
    Typing,
    /// A line waits for a press at a `[wait/]` or the end of a page.
    Waiting,
    /// A whole line waits for a press.
    Revealed,
    /// A menu is open.
    Choosing,
    /// The player is asked to type a value.
    Asking,
}

/// A conversation, read-only: all that a presenter draws.
///
/// ```
/// use cueline::{Changes, Director, Project, Stage, View};
///
/// fn screen(view: View) -> Vec<String> {
///     let typed = view.line().map(|(line, reveal)| {
///         line.text().slice(reveal.page().start..reveal.revealed()).to_owned()
///     });
///     let options = view.menu().into_iter().flat_map(|(menu, selected)| {
///         menu.options.iter().enumerate().map(move |(row, option)| {
///             format!("{} {}", if row == selected { '>' } else { ' ' }, option.text)
///         })
///     });
///     typed.into_iter().chain(options).collect()
/// }
///
/// let script = ":: quay\nAboard? auto=0\n? Yes\n? No\n";
/// let mut director = Director::new(Project::new(Changes::new().write("ferry.dlg", script))?);
/// director.play("ferry", &mut ())?;
/// director.update(0.0, &mut ());
/// director.update(1.0, &mut ());
/// assert_eq!(screen(director.view(Stage::MAIN).unwrap()), ["Aboard?", "> Yes", "  No"]);
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct View<'a> {
    pub(crate) conversation: &'a Conversation,
    pub(crate) controls: Controls,
}

impl<'a> View<'a> {
    /// Which conversation it is.
    pub fn id(self) -> ConversationId {
        self.conversation.id
    }

    /// Each speaker that was [cast](crate::Play::cast) for it, in no order. A save keeps the cast.
    pub fn cast(self) -> impl Iterator<Item = (&'a str, ActorId)> {
        self.conversation.cast.iter().map(|(speaker, actor)| (speaker.as_str(), *actor))
    }

    /// The controls of its stage.
    pub fn controls(self) -> Controls {
        self.controls
    }

    /// What it is doing.
    pub fn phase(self) -> Phase {
        match &self.conversation.activity {
            Activity::Speaking(speaking) => speaking.phase(),
            Activity::Choosing(_) => Phase::Choosing,
            Activity::Asking(..) => Phase::Asking,
            Activity::Remarking(remark) => remark.phase,
            Activity::Running
            | Activity::Resuming(_)
            | Activity::Reoffering(_)
            | Activity::Blocked(_)
            | Activity::Over => Phase::Busy,
        }
    }

    /// The line on screen, and how much of it has appeared. It stays while a menu follows it, or a
    /// command blocks. The `Arc` is the same for as long as the words are.
    pub fn line(self) -> Option<(&'a Arc<Line>, &'a Reveal)> {
        let shown = match &self.conversation.activity {
            Activity::Speaking(speaking) if speaking.is_visible() => &speaking.shown,
            Activity::Remarking(remark) => return Some((&remark.line, &remark.reveal)),
            _ => self.conversation.previous.as_ref()?,
        };
        Some((&shown.line, &shown.reveal))
    }

    /// Whether play has moved on from the [line](Self::line) on screen, as it has once a menu
    /// follows it. A [transcript](crate::Director::transcript_entry) then has that line already.
    pub fn is_line_left(self) -> bool {
        match &self.conversation.activity {
            Activity::Speaking(speaking) => !speaking.is_visible(),
            Activity::Remarking(_) => false,
            _ => true,
        }
    }

    /// The blocking command that it waits for, whether that is a step of its own or a line's.
    /// A presenter can step aside while there is one.
    pub fn blocking_command(self) -> Option<&'a Command> {
        Some(&self.conversation.blocking()?.command)
    }

    /// The open menu, and the row that is selected.
    pub fn menu(self) -> Option<(&'a Arc<Menu>, usize)> {
        let Activity::Choosing(choosing) = &self.conversation.activity else { return None };
        Some((&choosing.menu, choosing.selected))
    }

    /// What is left of a timed menu's time, while [menus time out](crate::Settings::menus_time_out).
    pub fn time_left(self) -> Option<Duration> {
        let Activity::Choosing(choosing) = &self.conversation.activity else { return None };
        choosing.due().map(Into::into)
    }

    /// What the player is asked.
    pub fn question(self) -> Option<&'a Arc<Question>> {
        if let Activity::Asking(question, _) = &self.conversation.activity {
            Some(question)
        } else {
            None
        }
    }

    /// Whether there is a line, menu or question to [go back](crate::Input::Back) to. That may
    /// still be [refused](crate::EventKind::BackRefused), if the game has changed a variable since.
    pub fn can_go_back(self) -> bool {
        self.conversation.can_go_back()
    }

    /// Whether the player has gone back, and can [go forward](crate::Input::Forward) from here.
    pub fn can_go_forward(self) -> bool {
        self.conversation.can_go_forward()
    }

    /// The time that has passed for it, which is the clock of anything that it animates.
    pub fn time(self) -> Duration {
        self.conversation.clock.into()
    }
}
