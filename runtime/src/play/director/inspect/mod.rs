//! What a debugger, such as the inspector of `cueline-view`, asks of a running director.

mod options;
mod route;

use std::any::Any;
use std::fmt;

pub use options::{Standing, Verdict, options};
// For Cueline's own crates, and no part of the stable API.
#[doc(hidden)]
pub use route::{Directions, play_route};
pub(crate) use route::{Move, read_on};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::model::controls::Stage;
use crate::play::conversation::{Conversation, LineProgress, Progress};
use crate::play::director::Director;
use crate::play::runner::Runner;
use crate::play::save::reload::Reload;
use crate::play::wording::Cast;
use crate::project::Project;
use crate::story::{Destination, OpKind, Position, Story};

/// Where a step is written. It displays as `file:line`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Its file, relative to the project.
    pub file: String,
    /// Its line in that, from 1.
    pub line: u32,
    /// The name of its node.
    pub node: String,
}

impl Place {
    fn of(at: Position, story: &Story) -> Self {
        Self {
            file: story.unit(at).source.path().to_owned(),
            line: line_of(at, story),
            node: story.node_op(at).head.id.name.to_string(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

fn line_of(at: Position, story: &Story) -> u32 {
    story.unit(at).source.position(story.op(at).span.range().start).0
}

/// The stage of the conversation that the player is in, or else the main one.
pub fn focus<G: Any>(director: &Director<G>) -> Stage {
    let focused = director.views().find(|view| view.controls().focused);
    focused.map_or(Stage::MAIN, |view| view.id().stage())
}

/// Whether the conversation on a stage would lose its step if `edited` took the project's place.
#[doc(hidden)]
pub fn would_lose_place<G: Any>(director: &Director<G>, stage: Stage, edited: &Project) -> bool {
    let Some(playing) = director.core.scripted(stage) else { return false };
    let mut copy =
        Some(Conversation::from_bookmark(playing.id, playing.bookmark(), playing.cast.clone()));
    let reload = Reload {
        state: &mut director.core.services.state.clone(),
        journal: &mut Default::default(),
        strays: &mut Default::default(),
        recent: &mut Default::default(),
        transcripts: &mut Default::default(),
        conversations: vec![&mut copy],
    };
    reload.run(director.story(), edited.story());
    copy.is_none_or(|it| it.has_lost_place())
}

/// Where the conversation on a stage is, then each call that led there, innermost first.
pub fn call_stack<G: Any>(director: &Director<G>, stage: Stage) -> Vec<Place> {
    let runner = director.core.scripted(stage).map(|conversation| &conversation.runner);
    let frames = runner.into_iter().flat_map(|it| it.stack.iter().chain([&it.at]).rev());
    frames.map(|at| Place::of(*at, director.story())).collect()
}

/// The name that a conversation was last started by, on any stage. It is empty for the default start.
pub fn last_start<G: Any>(director: &Director<G>) -> Option<&str> {
    director.core.last_start.as_deref()
}

/// The state of the random generator. [`Director::set_seed`] with it repeats what comes next.
pub fn seed<G: Any>(director: &Director<G>) -> u64 {
    director.core.services.state.rng.get_seed()
}

/// Types the line on a stage again from its start, without its commands. Returns whether it has one.
pub fn replay<G: Any>(director: &mut Director<G>, stage: Stage) -> bool {
    let Some(playing) = director.core.scripted(stage) else { return false };
    let (mut bookmark, cast) = (playing.bookmark(), playing.cast.clone());
    let (Progress::Line(shown), OpKind::Line(step)) =
        (&bookmark.progress, &director.story().op(bookmark.runner.at).kind)
    else {
        return false;
    };
    let values = shown.values.clone().only_turn();
    bookmark.progress = Progress::Line(LineProgress { values, ..LineProgress::spent(step) });
    bookmark.command = None;
    let (old, core) = (playing.id, &mut director.core);
    let id = core.next_id(stage);
    if let Some(handlers) = core.services.handlers.unbind(old) {
        core.services.handlers.bind(id, handlers);
    }
    core.install(Conversation::from_bookmark(id, bookmark, cast));
    true
}

/// Starts a conversation on a stage at the line, menu or question that is written at a line of a
/// file, or else at the next one. Nothing above it in its node runs, but [the scene is set](set_scene).
///
/// # Errors
/// The project has no such script, or it shows nothing from there on.
pub fn play_from<G: Any>(
    director: &mut Director<G>,
    stage: Stage,
    file: &str,
    line: u32,
) -> Result<(), Diagnostic> {
    let at = shown_at(file, line, director.story())?.screen;
    start_at(at, director, stage);
    Ok(())
}

/// Starts a conversation on a stage at the top of the node that a line of a file heads. Returns
/// whether it heads one.
#[doc(hidden)]
pub fn play_node_at<G: Any>(
    director: &mut Director<G>,
    stage: Stage,
    file: &str,
    line: u32,
) -> bool {
    let story = director.story();
    let is_there =
        |at: &Position| story.unit(*at).source.path() == file && line_of(*at, story) == line;
    let node = story.entrances().find(is_there);
    node.inspect(|at| start_at(*at, director, stage)).is_some()
}

fn start_at<G: Any>(at: Position, director: &mut Director<G>, stage: Stage) {
    let core = &mut director.core;
    let id = core.next_id(stage);
    core.needs_seeding = true;
    core.install(Conversation::new(id, Runner::new(Destination::Node(at)), Cast::new()));
    if stage == Stage::MAIN {
        set_scene(director);
    }
}

/// Has the next update set the [staging](crate::staging) as a player would find it at the place of
/// the main conversation. Call it after starting one in the middle of a story.
///
/// It runs staging's commands, and nothing else, on the shortest way there from a start of the
/// project's. Where conditions decide, the way follows the variables as they are.
pub fn set_scene<G: Any>(director: &mut Director<G>) {
    director.core.restage = Some(super::restage::Restage::Arrive);
}

/// A step that a player sees.
#[derive(Clone, Copy)]
pub(crate) struct ShownStep {
    pub(crate) written: Position,
    /// Where play waits while it is on screen. For an option that is its menu.
    pub(crate) screen: Position,
}

impl ShownStep {
    pub(crate) fn is_option(self) -> bool {
        self.written != self.screen
    }
}

/// The step that is written at a line of a file, or else the next one that a player sees.
pub(crate) fn shown_at(file: &str, line: u32, story: &Story) -> Result<ShownStep, Diagnostic> {
    let paths = || story.script_units().iter().map(|unit| unit.source.path());
    if !paths().any(|path| path == file) {
        let namesake = paths().find(|path| crate::base::path::file_name(path) == file);
        let in_folder = || namesake.map(|path| format!("did you mean `{path}`?"));
        return Err(Diagnostic::error(Code::Missing, file, "the project has no such script")
            .with_suggestion(file, paths())
            .or_help(in_folder));
    }
    let shown = |at: Position| match &story.op(at).kind {
        OpKind::Line(step) => (!step.text.source.is_empty()).then_some(at),
        OpKind::Ask(_) => Some(at),
        OpKind::Fork(fork) => fork.menu.is_some().then_some(at),
        OpKind::Branch(branch) => branch.gate.label.is_some().then_some(at.with(branch.fork)),
        _ => None,
    };
    let in_file = story.positions().filter(|at| story.unit(*at).source.path() == file);
    let later = in_file
        .filter_map(|at| Some((ShownStep { written: at, screen: shown(at)? }, line_of(at, story))));
    // A menu with no prompt has the line of its first option.
    let nearest =
        later.filter(|(_, own)| *own >= line).min_by_key(|(step, own)| (*own, !step.is_option()));
    nearest.map(|(at, _)| at).ok_or_else(|| {
        Diagnostic::error(Code::Missing, file, format!("it shows nothing from line {line} on"))
    })
}
