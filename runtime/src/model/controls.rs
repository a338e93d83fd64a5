//! How a game addresses and steers a conversation.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A place where one conversation plays at a time. Any number will do; each has its own controls.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Stage(pub u32);

impl Stage {
    /// Where [`Director::play`](crate::Director::play) plays.
    pub const MAIN: Self = Self(0);
}

/// One run of a conversation. It is never used again, even for the same script on the same stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConversationId {
    pub(crate) stage: Stage,
    pub(crate) serial: u64,
}

impl ConversationId {
    /// The stage that it plays on.
    pub fn stage(self) -> Stage {
        self.stage
    }
}

/// The controls of a [`Stage`]. They stay as they are set, from one conversation to the next.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\nFog.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// use cueline::Stage;
///
/// director.controls_mut(Stage::MAIN).paused = true;
/// assert!(!director.controls(Stage::MAIN).is_running());
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Controls {
    /// Presenters draw nothing. The conversation goes on.
    pub hidden: bool,
    /// Time stands still and inputs are ignored. Variables can still be set, and tickets finished.
    pub paused: bool,
    /// A presenter has a screen of its own over it, such as the backlog. It is paused meanwhile,
    /// and [`paused`](Self::paused) stays the game's to set.
    #[serde(default)]
    pub covered: bool,
    /// Presenters give it the player's input. It is on unless the game turns it off.
    pub focused: bool,
    /// It is hidden, paused and unfocused, whatever those controls say, and `play` is refused.
    pub asleep: bool,
    /// Text appears [faster](crate::Settings::fast_forward).
    pub fast_forward: bool,
    /// When lines move on by themselves. A line's own `auto` comes first.
    pub auto_advance: AutoAdvance,
}

impl Controls {
    /// Whether it is to be drawn.
    pub fn is_visible(self) -> bool {
        !self.hidden && !self.asleep
    }

    /// Whether time passes for it.
    pub fn is_running(self) -> bool {
        !self.paused && !self.covered && !self.asleep
    }

    /// Whether the player's input goes to it.
    pub fn takes_input(self) -> bool {
        self.focused && self.is_running()
    }
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            hidden: false,
            paused: false,
            covered: false,
            focused: true,
            asleep: false,
            fast_forward: false,
            auto_advance: AutoAdvance::Off,
        }
    }
}

/// When a line moves on without a press. It always waits for any plugin that holds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AutoAdvance {
    /// Never.
    Off,
    /// So long after the text is revealed, and the line's own sequence is over.
    After(Duration),
    /// As soon as the line is [finished](crate::EventKind::Finished): by default, after its reading time.
    WhenFinished,
}

/// What a player can do. It takes effect at the next update; in the wrong phase it is logged and ignored.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\n? Pay\n? Swim\n    Cold.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// use cueline::{Input, Stage};
///
/// director.play("quay", &mut ())?;
/// director.update(0.0, &mut ());
/// director.input(Stage::MAIN, Input::Choose(1));
/// director.update(0.0, &mut ());
/// let (line, _) = director.view(Stage::MAIN).and_then(|view| view.line()).unwrap();
/// assert_eq!(line.to_string(), "Cold.");
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// The one button: completes a line that is typing, leaves one that is not, confirms a menu.
    /// It is ignored before a conversation's first update, so the press that starts one does no more.
    Advance,
    /// Shows the line up to its next wait. At the line's end it cuts the cues short, too.
    Complete,
    /// Leaves the line, typed or not.
    Leave,
    /// Moves the selection by so many enabled rows, round the ends.
    Move(i32),
    /// Selects this row, counted from 0, if it is enabled.
    Select(usize),
    /// Chooses this row, counted from 0, if it is enabled.
    Choose(usize),
    /// Answers a [question](crate::Question).
    Answer(String),
    /// Skips to the next menu or question, or to the end. Commands on the way still fire, and a
    /// blocking one that is running is [told to cut short](crate::EventKind::CommandSkipped).
    Skip,
    /// Skips as [`Skip`](Self::Skip) does, but only through lines that the player has seen before.
    SkipSeen,
    /// Goes back to the line, menu or question before, and undoes what has happened since. It does
    /// nothing unless [going back is on](crate::Settings::back_limit).
    Back,
    /// Goes back as [`Back`](Self::Back) does, but as far as the last menu or question.
    BackToChoice,
    /// After going back, does again what the player did here: leaves the line, chooses the same
    /// option, or gives the same answer.
    Forward,
}
