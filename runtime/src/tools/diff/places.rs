//! Where each save goes on.

use serde::Serialize;

use super::{Comparison, OldStep};
use crate::base::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::model::script::{Action, Rule};
use crate::story::identity::{Doubt, Label, StepRef};
use crate::story::{Destination, OpKind, Position, Story};

/// What a patch does to the saves at one place, or at all the places of an unchanged node.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlaceChange {
    /// What becomes of them.
    pub fate: Fate,
    /// Whether no other reading of the patch is as likely.
    pub is_sure: bool,
    /// The node in the old release, as `script/node`.
    pub node: String,
    /// How many places this is: one, or all those of a node that is unchanged.
    pub count: usize,
    /// The line, menu, question or command in the old release; or the unchanged node.
    pub from: Location,
    /// Where the saves go on. `None` if they return to a caller, or else end.
    pub to: Option<Location>,
}

/// What becomes of a place where a save can stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    /// It is where it was, though perhaps reworded.
    Kept,
    /// It is in another node or order, or its node has another name.
    Moved,
    /// It is gone, and a save there goes on further ahead.
    Lost,
}

/// Whether a conversation can wait at a step.
fn is_place(at: Position, story: &Story) -> bool {
    match &story.op(at).kind {
        OpKind::Line(line) => !line.text.source.is_empty(),
        OpKind::Ask(_) => true,
        OpKind::Fork(fork) => {
            fork.rule == Rule::Menu
                || matches!(fork.rule, Rule::SpokenFirst { .. }) && fork.branches.len() > 1
        }
        OpKind::Act(action) => matches!(&**action, Action::Command(command) if command.is_blocking),
        _ => false,
    }
}

fn location(at: Position, story: &Story) -> Location {
    story.unit(at).location(story.op(at).span)
}

pub(super) fn compare(
    comparison: &Comparison<'_>,
    findings: &mut Vec<Diagnostic>,
) -> Vec<PlaceChange> {
    let Comparison { old, new, nodes, .. } = *comparison;
    let mut places = Vec::new();
    for node in old.entrances() {
        if let Ok(index) = nodes.binary_search(&node) {
            compare_node(comparison, index, &mut places, findings);
            continue;
        }
        let address = old.address(Destination::Node(node));
        let count =
            old.node_op(node).ops.clone().filter(|op| is_place(node.with(*op), old)).count();
        if count > 0 {
            let to = new.node_at_address(&address).map(|now| location(now, new));
            places.push(PlaceChange {
                fate: Fate::Kept,
                is_sure: true,
                node: address.into(),
                count,
                from: location(node, old),
                to,
            });
        }
    }
    places
}

/// Where a save on a step that is gone goes on, and why.
type Forward = Option<(Position, Option<Doubt>)>;

fn compare_node(
    comparison: &Comparison<'_>,
    index: usize,
    places: &mut Vec<PlaceChange>,
    findings: &mut Vec<Diagnostic>,
) {
    let Comparison { old, new, carry, .. } = *comparison;
    let (mut lost, mut guessed) = (Vec::<(OldStep<'_>, Forward)>::new(), Vec::new());
    for step in comparison.steps(index).filter(|step| is_place(step.at, old)) {
        let (fate, is_sure, to) = match carry.followed(step.id) {
            Some(now) => {
                let is_home =
                    new.address(Destination::Node(new.entrance(now.at))) == step.node.address;
                guessed.extend((!now.is_sure).then_some(now.at));
                (
                    if is_home && !carry.is_displaced(step.id) { Fate::Kept } else { Fate::Moved },
                    now.is_sure,
                    Some(now.at),
                )
            }
            None => {
                // In a long stretch that is cut, every place goes on alike.
                let is_in_stretch = |(last, _): &&(OldStep<'_>, _)| {
                    lost.len() > 8
                        && last.step.depth == step.step.depth
                        && last.at.next() == step.at
                };
                let forward = match lost.last().filter(is_in_stretch) {
                    Some((_, forward)) => *forward,
                    None => carry.lost(step.id).map(|(landing, doubt)| (landing.at(), doubt)),
                };
                lost.push((step, forward));
                (Fate::Lost, true, forward.map(|(at, _)| at))
            }
        };
        let (node, to) = (step.node.address.to_string(), to.map(|at| location(at, new)));
        places.push(PlaceChange {
            fate,
            is_sure,
            node,
            count: 1,
            from: location(step.at, old),
            to,
        });
    }
    let node = &carry.outlines[index];
    let home = carry.partner(StepRef(index as u32, 0));
    let mut report = |finding: Diagnostic| findings.push(finding.with_subject(&node.address));
    if let Some((first, forward)) = lost.first() {
        report(lost_places(comparison, *first, lost.len(), *forward));
    }
    if let Some(first) = guessed.first() {
        let message = format!(
            "{} of `{}` can only be guessed to be here",
            counted(guessed.len()),
            node.address
        );
        let help = "`cueline diff --write` records the guess, which you can then correct";
        report(
            comparison
                .finding(Severity::Note, Code::PlaceUnsure, Some(*first), message)
                .with_help(help),
        );
    }
    let now = home
        .map(|home| (home.at, &new.node_op(home.at).head.id.name))
        .filter(|(_, name)| *name != node.name());
    if let Some((at, name)) = now {
        let (code, what) = if node.is_entry {
            (Code::EntryRenumbered, "entry")
        } else {
            (Code::PlaceMoved, "node")
        };
        let message = format!("the {what} `{}` is now `{name}`, and saves follow it", node.address);
        report(comparison.finding(Severity::Note, code, Some(at), message));
    }
    let mut commands =
        comparison.steps(index).filter(|it| it.step.label.is_action() && carry.is_displaced(it.id));
    if let Some(now) = commands.find_map(|command| carry.partner(command.id)) {
        let message = format!(
            "this has moved from its place in `{}`; a save between the two places runs it at most once",
            node.address
        );
        report(comparison.finding(Severity::Note, Code::CommandMoved, Some(now.at), message));
    }
}

fn lost_places(
    comparison: &Comparison<'_>,
    first: OldStep<'_>,
    count: usize,
    forward: Forward,
) -> Diagnostic {
    let (name, was) = (&first.node.address, comparison.was_at(first.at));
    let is_cut = comparison.carry.followed(StepRef(first.id.0, 0)).is_none();
    let then = if forward.is_some() {
        "goes on from here"
    } else {
        "returns to its caller, or else is not resumed"
    };
    let (at, places) = (forward.map(|(at, _)| at), counted(count));
    match forward {
        Some((_, Some(Doubt::Redirected))) => {
            let message = format!(
                "the node `{name}` is gone, and a save in it goes on from here, as `[migrate]` says"
            );
            comparison.finding(Severity::Note, Code::PlaceMoved, at, message)
        }
        // An entry of a graph is one line, and a save on it goes on with what it linked to.
        _ if is_cut && !(first.node.is_entry && forward.is_some()) => {
            let message = format!("the node `{name}` is gone, with {places}; a save in it {then}");
            // `resume` goes to the top of a node, which in the middle of one would play it again.
            let to =
                at.filter(|at| comparison.new.entrance(*at) == *at).map_or("…".into(), |at| {
                    comparison.new.address(comparison.new.destination(comparison.new.entrance(at)))
                });
            let help = format!(
                "to choose where it goes on, add `resume = {{ \"{name}\" = \"{to}\" }}` under `[migrate]` in cueline.toml"
            );
            comparison.finding(Severity::Warning, Code::PlaceLost, at, message).with_help(help)
        }
        _ => {
            let what = if first.step.label == Label::Line { "line" } else { "step" };
            let message = format!(
                "`{name}` has lost {places}, first the {what} that was at {was}; a save there {then}"
            );
            let help = "if that is as it should be, `cueline diff --write` records it";
            let help = (!comparison.carry.is_recorded()).then(|| help.to_owned());
            comparison.finding(comparison.loss(), Code::PlaceLost, at, message).with_any_help(help)
        }
    }
}

fn counted(places: usize) -> String {
    format!("{places} place{}", if places == 1 { "" } else { "s" })
}
