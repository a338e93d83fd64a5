//! Self-voicing: what is on screen as plain announcements, and a speech engine to speak them.

mod queue;
#[cfg(all(feature = "speech", any(target_os = "linux", target_os = "macos", windows)))]
mod system;
mod wording;

use cueline::{ConversationId, Failure, Locale};
pub(crate) use queue::SpeechQueue;
#[cfg(all(feature = "speech", any(target_os = "linux", target_os = "macos", windows)))]
pub use system::SystemVoice;
pub(crate) use wording::{Phrase, Wording};

/// Something to say to a player who cannot see the screen.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Announcement {
    /// What it is about.
    pub kind: AnnouncementKind,
    /// Plain words, with the speaker's name and each sprite's alt text.
    pub text: String,
    /// The language of the words. `None` in a project whose manifest has no `locale`.
    pub locale: Option<Locale>,
    /// The conversation that it is from, if any.
    pub conversation: Option<ConversationId>,
    /// What to do about speech that is not over.
    pub urgency: Urgency,
}

/// What an [`Announcement`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnnouncementKind {
    /// A line, or the part of one up to a wait or the end of a page.
    Line,
    /// A bark's line.
    Bark,
    /// The words of a menu or a question.
    Prompt,
    /// The option that is now selected.
    Selected,
    /// An option that cannot be chosen, with its reason.
    Unavailable,
    /// The answer so far, or the selected key of the on-screen keyboard.
    Answer,
    /// An entry of the open backlog.
    Backlog,
    /// A backdrop or a figure that has come on stage.
    Picture,
    /// Anything else: a time limit, the end of a conversation, or a notice of the game's.
    Notice,
}

/// What an [`Announcement`] does about speech that is not over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Urgency {
    /// It cuts that speech off, since the player has moved on.
    Interrupt,
    /// It waits for its turn.
    Queue,
    /// It is left out.
    IfIdle,
}

/// A speech engine, for [`Presenter::set_speech`](crate::Presenter::set_speech). It is given one
/// announcement at a time. An error becomes a warning, and dialogue goes on without waiting.
///
/// ```
/// use cueline::Failure;
/// use cueline_view::{Announcement, Speech};
///
/// struct Printer;
///
/// impl Speech for Printer {
///     fn speak(&mut self, announcement: &Announcement) -> Result<(), Failure> {
///         println!("{}", announcement.text);
///         Ok(())
///     }
///
///     fn is_speaking(&mut self) -> Result<bool, Failure> {
///         Ok(false)
///     }
///
///     fn stop(&mut self) {}
/// }
/// ```
pub trait Speech: 'static {
    /// Starts to speak, and returns at once.
    fn speak(&mut self, announcement: &Announcement) -> Result<(), Failure>;

    /// Whether the last announcement is still to be finished. It is asked in every frame until it is.
    fn is_speaking(&mut self) -> Result<bool, Failure>;

    /// Stops speaking.
    fn stop(&mut self);
}
