//! What a game can tune about all of its conversations.

use std::sync::Arc;
use std::time::Duration;

use crate::base::time::Micros;
use crate::host::OnFailure;
use crate::model::controls::Stage;
use crate::model::cue::Cue;
use crate::model::markup::RichText;
use crate::play::reveal::Pace;
use crate::play::runner::Saliency;
use crate::story::locale::Translator;

/// How every conversation of a [`Director`](crate::Director) plays.
///
/// ```
/// let mut director: cueline::Director = cueline::Director::default();
/// director.settings_mut().pace = cueline::Pace::new(30.0);
/// director.settings_mut().menus_time_out = false;
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// How fast text appears. A change applies from the next line.
    pub pace: Pace,
    /// How many times faster it appears while [fast-forward](crate::Controls::fast_forward) is held.
    pub fast_forward: f32,
    /// For how long a new menu ignores [`Input::Advance`](crate::Input::Advance). Each ignored
    /// press starts the time again, so that mashing a key never chooses an option unread.
    pub menu_guard: Duration,
    /// Whether a timed menu's time runs, as it does by default. Otherwise the menu waits for the player.
    pub menus_time_out: bool,
    /// Whether a line's own `auto` moves it on, as it does by default. Otherwise it counts only where
    /// the player could not advance: on a stage that is hidden or unfocused, and for a line with no words.
    pub lines_force_advance: bool,
    /// The reading speed from which a sequence's `line_end` comes, in characters a second.
    pub reading_rate: f32,
    /// The least that `line_end` is.
    pub least_reading_time: Duration,
    /// What a line without a sequence plays, and one whose sequence fails.
    pub default_sequence: DefaultSequence,
    /// How one of several lines or nodes is picked.
    pub saliency: Saliency,
    /// Whether a blocking command that was running at a save is issued again after a
    /// [restore](crate::Director::restore), [marked as resumed](crate::Command::is_resumed), and
    /// waited for. It is off by default, and then the conversation goes on past the command.
    pub resumes_commands: bool,
    /// Where texts are looked up when a [locale](crate::Director::set_locale) is set.
    pub translator: Option<Arc<dyn Translator>>,
    /// What play does when a condition or a step fails. By default it goes on.
    pub on_failure: OnFailure,
    /// Over how many lines, menus and questions the player can [go back](crate::Input::Back). 0
    /// turns that off. `None` leaves it to the manifest's `[going_back]`, without which it is off.
    pub back_limit: Option<usize>,
    /// The one stage on which the player can go back. By default it is the main one.
    pub back_stage: Stage,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            pace: Pace::default(),
            fast_forward: 4.0,
            menu_guard: Duration::from_millis(250),
            menus_time_out: true,
            lines_force_advance: true,
            reading_rate: 30.0,
            least_reading_time: Duration::from_secs(1),
            default_sequence: DefaultSequence::ReadingTime,
            saliency: Saliency::BestLeastRecentlySeen,
            resumes_commands: false,
            translator: None,
            on_failure: OnFailure::default(),
            back_limit: None,
            back_stage: Stage::MAIN,
        }
    }
}

impl Settings {
    /// The time that it takes to read `text`.
    pub(crate) fn line_end(&self, text: &RichText) -> Micros {
        let seconds = text.chars() as f64 / f64::from(self.reading_rate.max(1.0));
        Micros::from_seconds(seconds).max(self.least_reading_time.into())
    }
}

impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("pace", &self.pace)
            .field("saliency", &self.saliency)
            .finish_non_exhaustive()
    }
}

/// The sequence of a line that has none of its own.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum DefaultSequence {
    /// `wait(line_end)`.
    ReadingTime,
    /// These cues. With none, the line finishes as soon as it is revealed.
    Cues(Vec<Cue>),
    /// A sequence in Rhai, such as `wait(line_end + 0.75)`.
    #[cfg(feature = "rhai")]
    Rhai(crate::formats::logic::rhai::RhaiSequence),
}
