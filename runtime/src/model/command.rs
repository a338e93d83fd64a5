//! Commands and cues as the game gets them, and how long they last.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use ecow::EcoVec;
use serde::{Deserialize, Serialize};

use crate::base::key::Key;
use crate::base::time::{Micros, duration};
use crate::base::value::{Fields, Name, Value};

/// The built-in command and cue that lets time pass.
pub(crate) const WAIT: &str = "wait";

/// A command or cue, with its arguments evaluated.
///
/// ```
/// use cueline::{Command, Value};
///
/// // This reads both `do give rope` and `do give item=rope`.
/// fn item(command: &Command) -> Option<&str> {
///     command.argument("item", 0).and_then(Value::as_str)
/// }
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub(crate) name: Name,
    pub(crate) named: Fields,
    pub(crate) positional: EcoVec<Value>,
    /// As its script has it, where it is written as words.
    pub(crate) written: Option<Name>,
    pub(crate) is_blocking: bool,
    pub(crate) is_resumed: bool,
    pub(crate) mode: Mode,
    pub(crate) ticket: Ticket,
}

impl Command {
    pub(crate) fn new(name: Name, mode: Mode) -> Self {
        let (named, positional, written) = Default::default();
        Self {
            name,
            named,
            positional,
            written,
            is_blocking: true,
            is_resumed: false,
            mode,
            ticket: Ticket::new(),
        }
    }

    /// A command whose arguments have names. Those named `arg1`, `arg2` and so on have positions too.
    pub(crate) fn with_named(name: Name, named: Fields, mode: Mode) -> Self {
        let numbered = (1..).map_while(|nth| named.get(&ecow::eco_format!("arg{nth}")).cloned());
        let positional =
            if named.get("arg1").is_some() { numbered.collect() } else { EcoVec::new() };
        Self { named, positional, ..Self::new(name, mode) }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments that have names, as in `do give id=rope`.
    pub fn named(&self) -> &Fields {
        &self.named
    }

    /// The arguments that have positions, as in `<<give rope>>`, `do give arg1=rope` or a cue.
    pub fn positional(&self) -> &[Value] {
        &self.positional
    }

    /// The argument with this name, or else the one at this position.
    pub fn argument(&self, name: &str, position: usize) -> Option<&Value> {
        self.named.get(name).or_else(|| self.positional.get(position))
    }

    /// Whether dialogue waits for as long as the handler says that it lasts.
    pub fn is_blocking(&self) -> bool {
        self.is_blocking
    }

    /// Whether it was still running when the save was made that has just been restored. The handler
    /// should then take up what lasts, such as a walk, and not do again what is done, such as a gift.
    /// See [`Settings::resumes_commands`](crate::Settings::resumes_commands).
    pub fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    /// Whether the player is skipping past it.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// What the game finishes, if the handler answers [`Life::UntilFinished`].
    pub fn ticket(&self) -> Ticket {
        self.ticket
    }

    /// The life of the built-in `wait`.
    pub(crate) fn wait(&self) -> Result<Life, Failure> {
        let seconds = self
            .argument("seconds", 0)
            .and_then(Value::as_number)
            .ok_or("`wait` needs a number of seconds")?;
        Ok(if self.mode == Mode::Skip { Life::Instant } else { Life::For(duration(seconds)) })
    }
}

/// The name and the arguments, as a test plan writes them.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(written) = &self.written {
            return f.write_str(written);
        }
        f.write_str(&self.name)?;
        let arguments = self
            .positional
            .iter()
            .filter(|_| self.named.get("arg1").is_none())
            .map(|value| (None, value))
            .chain(self.named.iter().map(|(name, value)| (Some(name), value)));
        for (name, value) in arguments {
            f.write_str(" ")?;
            name.into_iter().try_for_each(|name| write!(f, "{name}="))?;
            match value {
                Value::Text(text) if text.is_empty() || text.contains(char::is_whitespace) => {
                    write!(f, "\"{text}\"")?;
                }
                _ => value.fmt(f)?,
            }
        }
        Ok(())
    }
}

/// Whether something happens in play, or because the player skipped past it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// The player is watching.
    #[default]
    Play,
    /// Only the consequences matter.
    Skip,
}

/// Commands and cues are handled alike, but each has names of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum HandlerKind {
    Command,
    Cue,
}

impl fmt::Display for HandlerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Command { "command" } else { "cue" })
    }
}

/// Names one run of a command or cue. No two are equal, so finishing a stale one does nothing, even
/// if it was stored by an earlier run of the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ticket(u64);

/// The number of the next ticket. Each process starts at a random one.
static NEXT_TICKET: LazyLock<AtomicU64> = LazyLock::new(|| RandomState::new().hash_one(()).into());

impl Ticket {
    fn new() -> Self {
        // Every serde format holds a number of 53 bits. The first release's tickets start from 0.
        Self(NEXT_TICKET.fetch_add(1, Ordering::Relaxed) % (1 << 52) + (1 << 52))
    }

    /// Moves the numbers on by an amount that a save decides. A browser has no randomness to start
    /// from, so this is what keeps new tickets there from those that were stored beside the save.
    pub(crate) fn skip_ahead(save: Key) {
        NEXT_TICKET.fetch_add((u64::from(save.short()) + 1) << 24, Ordering::Relaxed);
    }
}

/// How long a command or cue lasts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Life {
    /// It is over as soon as it has run.
    #[default]
    Instant,
    /// It is over after so much of the conversation's time.
    For(Duration),
    /// It is over when the game [finishes](crate::Director::finish) its ticket.
    UntilFinished,
}

/// Why a handler or a plugin could not do what was asked. It becomes a diagnostic.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What is left of a [`Life`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Time(Micros),
    Ticket(Ticket),
}

impl Wait {
    /// `None` for a life that is already over.
    pub(crate) fn of(life: Life, ticket: Ticket) -> Option<Self> {
        match life {
            Life::Instant => None,
            Life::For(time) => Some(Self::Time(time.into())),
            Life::UntilFinished => Some(Self::Ticket(ticket)),
        }
    }

    pub(crate) fn due(self) -> Option<Micros> {
        if let Self::Time(left) = self { Some(left) } else { None }
    }

    pub(crate) fn elapse(&mut self, time: Micros) {
        if let Self::Time(left) = self {
            *left -= time;
        }
    }
}
