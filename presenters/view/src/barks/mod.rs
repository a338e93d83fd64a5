//! Barks: what people say in passing. This module decides who may bark, and `presenter/crowd.rs`
//! keeps their bubbles apart.

mod state;

use std::any::Any;
use std::time::Duration;

use cueline::{
    ActorId, AutoAdvance, Code, Controls, ConversationId, Diagnostic, Director, Errors, EventKind,
    Events, Play, Severity, Stage,
};
pub(crate) use state::Barks;
use state::{Barker, SavedBark};

use crate::{Who, Words};

/// Barks play on the free stages from this one up.
const FIRST_STAGE: u32 = 0xBA2C_0000;

/// Something said in passing, in a bubble that takes no input and ends by itself. Give it to
/// [`Dialogue::bark`](crate::Dialogue::bark).
///
/// ```
/// use cueline_view::Bark;
///
/// # fn hurt(dialogue: &mut cueline_view::Dialogue) -> Result<(), cueline::Errors> {
/// let rest = std::time::Duration::from_secs(5);
/// dialogue.bark(Bark::node("ouch").by("guard").priority(2).cooldown(rest), &mut ())?;
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Bark<'a> {
    content: Content<'a>,
    pub(crate) by: Option<Who<'a>>,
    cast: Vec<(&'a str, ActorId)>,
    priority: i32,
    cooldown: Duration,
}

#[derive(Debug, Clone)]
enum Content<'a> {
    Line(Words),
    Node(&'a str),
}

impl<'a> Bark<'a> {
    /// One line from the game's code.
    pub fn say(who: impl Into<Who<'a>>, words: impl Into<Words>) -> Self {
        Self::of(Content::Line(words.into())).by(who)
    }

    /// A node or a script, named as for [`Director::play`]. Each line is over its own speaker.
    pub fn node(start: &'a str) -> Self {
        Self::of(Content::Node(start))
    }

    fn of(content: Content<'a>) -> Self {
        Self { content, by: None, cast: Vec::new(), priority: 0, cooldown: Duration::ZERO }
    }

    /// Says whose bark it is. Lines with no speaker in the scene are over them, so one node can
    /// serve a whole crowd.
    pub fn by(self, who: impl Into<Who<'a>>) -> Self {
        Self { by: Some(who.into()), ..self }
    }

    /// Says who in the game a speaker of the node is, as [`Play::cast`] does.
    pub fn cast(mut self, speaker: &'a str, actor: ActorId) -> Self {
        self.cast.push((speaker, actor));
        self
    }

    /// A bark interrupts, ignores the cooldown of, and takes the room of one with a lower priority. It is 0 unless this is called.
    pub fn priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// For how long after this bark its speaker stays quiet. For a bark [by](Self::by) nobody, that is its node.
    pub fn cooldown(self, cooldown: Duration) -> Self {
        Self { cooldown, ..self }
    }
}

/// What came of a [`Bark`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum BarkOutcome {
    /// It plays as this conversation, which has events like any other.
    Started(ConversationId),
    /// Its speaker is in a bark of the same priority or a higher one.
    Busy,
    /// Its speaker's cooldown is not over.
    CoolingDown,
    /// [As many barks as may](BarkRules::cap) are playing, and none is less important.
    Full,
}

/// What holds for all barks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct BarkRules {
    /// The most barks that play at once. It starts as 8.
    pub cap: usize,
    /// The least time for which a line stays once it is typed. It starts as one and a half seconds.
    pub linger: Duration,
}

impl Default for BarkRules {
    fn default() -> Self {
        Self { cap: 8, linger: Duration::from_millis(1500) }
    }
}

/// The director's barks. Their plugin is added if the game has removed it.
pub(crate) fn of<G: Any>(director: &mut Director<G>) -> &mut Barks {
    if director.plugin::<Barks>().is_none() {
        director.add_plugin(Barks::default());
    }
    director.plugin_mut().expect("the plugin has just been added")
}

/// Starts a bark if the rules allow it. The mistakes in a line's markup go to `problems`.
pub(crate) fn start<G: Any>(
    bark: Bark<'_>,
    is_in_sight: bool,
    director: &mut Director<G>,
    game: &mut G,
    problems: &mut Vec<Diagnostic>,
) -> Result<BarkOutcome, Errors> {
    resume(director);
    let Bark { content, by, cast, priority, cooldown } = bark;
    let node = if let Content::Node(start) = content { start } else { "" };
    let interrupted = match of(director).admit(by, node, priority, is_in_sight) {
        Ok(interrupted) => interrupted,
        Err(refusal) => return Ok(refusal),
    };
    let stage = free_stage(director);
    *director.controls_mut(stage) = controls();
    let (id, words) = match content {
        Content::Line(words) => (say(stage, by, &words, director, problems), Some(words)),
        Content::Node(start) => {
            let add = |play: Play<G>, (speaker, actor)| play.cast(speaker, actor);
            let play = cast.into_iter().fold(Play::on(stage), add);
            (director.play_with(start, play, game)?, None)
        }
    };
    if let Some(old) = interrupted {
        of(director).end(old);
        director.stop(old.stage());
    }
    let barker = by.map_or_else(|| Barker::Node(node.into()), |who| Barker::Someone(who.into()));
    of(director).add(id, SavedBark { stage, barker, priority, cooldown, words }, is_in_sight);
    Ok(BarkOutcome::Started(id))
}

fn free_stage<G: Any>(director: &Director<G>) -> Stage {
    let mut stages = (FIRST_STAGE..u32::MAX).map(Stage);
    stages.find(|stage| !director.is_active(*stage)).unwrap_or(Stage(u32::MAX))
}

fn controls() -> Controls {
    let mut controls = Controls::default();
    controls.focused = false;
    controls.auto_advance = AutoAdvance::WhenFinished;
    controls
}

fn say<G: Any>(
    stage: Stage,
    by: Option<Who<'_>>,
    words: &Words,
    director: &mut Director<G>,
    problems: &mut Vec<Diagnostic>,
) -> ConversationId {
    let (text, mistakes) = words.read(director);
    problems.extend(mistakes);
    let speaker = if let Some(Who::Speaker(name)) = by { Some(name) } else { None };
    director.say(stage, speaker, text)
}

/// Takes up the barks of a save that has been restored since the last call.
pub(crate) fn resume<G: Any>(director: &mut Director<G>) {
    let Some(restored) = of(director).restored.take() else { return };
    // A restore has stopped the barks from before it, and a merge has left them playing.
    let mut playing = std::mem::take(&mut of(director).playing);
    playing.retain(|bark| director.view(bark.id.stage()).is_some_and(|view| view.id() == bark.id));
    of(director).playing = playing;
    for saved in restored {
        let id = match (&saved.words, director.view(saved.stage).map(|view| view.id())) {
            (Some(words), None) => {
                say(saved.stage, saved.barker.who(), words, director, &mut Vec::new())
            }
            (None, Some(id)) if of(director).get(id).is_none() => id,
            _ => continue,
        };
        *director.controls_mut(saved.stage) = controls();
        of(director).add(id, saved, true);
    }
}

/// Stops each bark that has come to a menu or a question, which nobody could answer, and reports that.
pub(crate) fn stop_at_choices<G: Any>(
    events: &Events,
    director: &mut Director<G>,
    mut report: impl FnMut(Diagnostic),
) {
    for event in events.iter() {
        if let (Some(id), EventKind::Menu(_) | EventKind::Question(_)) =
            (event.conversation, &event.kind)
            && of(director).get(id).is_some()
            && director
                .view(id.stage())
                .is_some_and(|it| it.menu().is_some() || it.question().is_some())
        {
            let (file, line) = director.location(id.stage()).unwrap_or_default();
            let message = "a bark takes no input, so it ends where the player would have to answer";
            let mut problem = Diagnostic::new(Severity::Warning, Code::BadValue, file, message);
            problem.line = line;
            report(problem);
            director.stop(id.stage());
        }
    }
}

impl Barker {
    fn who(&self) -> Option<Who<'_>> {
        match self {
            Self::Someone(someone) => Some(someone.who()),
            Self::Node(_) => None,
        }
    }
}
