//! The places where a person can begin a story, and whether the default one is plainly wrong.

use super::flow;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::model::script::Starts;
use crate::project::Project;
use crate::story::{OpKind, Position, Story};

/// The names of the conversations that the game starts: the manifest's `start`, then its `entries`.
///
/// Without `entries` they are guessed: each script, Yarn's `Start` or else each node that no other
/// leads to, and each conversation of a graph. A node that only declares variables is left out.
pub fn starts(project: &Project) -> Vec<String> {
    let (story, mut starts) = (project.story(), flow::starts(project));
    starts.retain(|name| {
        story.start(name).is_ok_and(|to| to.nodes().iter().any(|at| has_steps(*at, story)))
    });
    starts
}

fn has_steps(node: Position, story: &Story) -> bool {
    let mut ops = story.node_op(node).ops.clone().map(|op| &story.op(node.with(op)).kind);
    ops.any(|kind| !matches!(kind, OpKind::Enter(_) | OpKind::Return))
}

/// A warning for whoever plays without naming a start, if the project names none either and the
/// first script's is plainly not meant: it is not among the `entries`, or Yarn has no `Start`.
pub fn check_default_start(project: &Project) -> Option<Diagnostic> {
    /// How many starts the warning names.
    const NAMED: usize = 12;
    let (story, game) = (project.story(), &project.manifest().game);
    let default = story.start("").ok().filter(|_| game.start.is_none())?.first();
    let starts = starts(project);
    let is_default = |name: &String| story.start(name).is_ok_and(|to| to.first() == default);
    let why = match story.unit(default).head.rules.starts {
        _ if !game.entries.is_empty() => {
            (!starts.iter().any(is_default)).then(|| "it is not among the `entries`".to_owned())?
        }
        Starts::Title(title) if story.start(title).is_err() && !starts.iter().all(is_default) => {
            format!("no node is titled `{title}`")
        }
        _ => return None,
    };
    let mut names: Vec<_> = starts.iter().take(NAMED).map(|name| format!("`{name}`")).collect();
    if starts.len() > NAMED {
        names.push(format!("and {} more", starts.len() - NAMED));
    }
    let head = &story.node_op(default).head;
    let node = head.group.as_ref().or(head.title.as_ref()).unwrap_or(&head.id.name);
    let message = format!("play begins at `{node}` only because that comes first; {why}");
    let help = format!(
        "choose with `--start`, or with `start` in cueline.toml, from {}",
        names.join(", ")
    );
    Some(story.diagnostic(Severity::Warning, Code::DefaultStart, default, message).with_help(help))
}
