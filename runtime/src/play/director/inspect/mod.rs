//! What a debugger, such as the inspector of `cueline-view`, asks of a running director.

mod options;

use std::any::Any;
use std::fmt;

pub use options::{Standing, Verdict, options};

use crate::base::diagnostic::{Code, Diagnostic};
use crate::model::controls::Stage;
use crate::play::conversation::{Conversation, LineProgress, Progress};
use crate::play::director::Director;
use crate::play::runner::Runner;
use crate::play::wording::Cast;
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
    let at = shown_at(file, line, director.story())?;
    let core = &mut director.core;
    let id = core.next_id(stage);
    core.needs_seeding = true;
    core.install(Conversation::new(id, Runner::new(Destination::Node(at)), Cast::new()));
    if stage == Stage::MAIN {
        set_scene(director);
    }
    Ok(())
}

/// Has the next update set the [staging](crate::staging) as a player would find it at the place of
/// the main conversation. Call it after starting one in the middle of a story.
///
/// It runs staging's commands, and nothing else, on the shortest way there from a start of the
/// project's. Where conditions decide, the way follows the variables as they are.
pub fn set_scene<G: Any>(director: &mut Director<G>) {
    director.core.restage = Some(super::restage::Restage::Arrive);
}

fn shown_at(file: &str, line: u32, story: &Story) -> Result<Position, Diagnostic> {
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
    let later = in_file.filter_map(|at| Some((shown(at)?, line_of(at, story))));
    let nearest = later.filter(|(_, own)| *own >= line).min_by_key(|(_, own)| *own);
    nearest.map(|(at, _)| at).ok_or_else(|| {
        Diagnostic::error(Code::Missing, file, format!("it shows nothing from line {line} on"))
    })
}
