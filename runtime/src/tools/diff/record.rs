//! Writes down what a comparison found, as a patch in `cueline-patches.toml`.
//!
//! Only what a save could not tell by itself is listed: whatever is left out keeps its node and its words.

use std::collections::BTreeMap;

use super::{Comparison, OldStep};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::base::value::Name;
use crate::project::Project;
use crate::project::migrations::FILE;
use crate::story::identity::{Label, Moves, NodeMove, StepRef, describe};
use crate::story::{Destination, Position, Story};
use crate::tools::Draft;

const HEAD: &str = "\
# How saves from earlier releases carry over. `cueline diff --write` adds to this file.
# The left of each line is what a release had, and the right what the next has; `false` is nothing.
# Correct any right side that is wrong. Take `unsure = true` out of those that are right.
cueline-format = 1
";

/// Text as a TOML string on one line. A JSON string is one, once its last control character is escaped.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// What a patch calls a step: `line: Words`, or `line 2: Words` for the second such line of its node.
pub(super) fn step_name(at: Position, repeat: u32, story: &Story) -> String {
    let nth = if repeat == 0 { String::new() } else { format!(" {}", repeat + 1) };
    describe(at, story)
        .map(|it| format!("{}{nth}: {}", it.label.name(), it.words))
        .unwrap_or_default()
}

/// `"to"`, or a table where there is more to say.
fn destination(to: &str, node: Option<&Name>, is_sure: bool) -> String {
    let node = node.map(|node| format!(", node = {}", quoted(node))).unwrap_or_default();
    match is_sure {
        true if node.is_empty() => quoted(to),
        true => format!("{{ to = {}{node} }}", quoted(to)),
        false => format!("{{ to = {}{node}, unsure = true }}", quoted(to)),
    }
}

/// The project's file of patches, with this one at its end. All that it had stays as it is.
pub(super) fn draft(
    comparison: &Comparison<'_>,
    project: &Project,
) -> Result<Option<Draft>, Diagnostic> {
    if comparison.nodes.is_empty() && comparison.carry.added().next().is_none()
        || comparison.carry.is_recorded()
    {
        return Ok(None);
    }
    let (from, to) = (comparison.old.release(), comparison.new.release());
    let mut patch = format!("\n[[patch]]\nfrom = \"{from}\"\nto = \"{to}\"\n");
    let mut section = |name: &str, rows: Vec<(String, String)>| {
        if !rows.is_empty() {
            patch += &format!("\n[patch.{name}]\n");
            patch.extend(rows.iter().map(|(old, new)| format!("{} = {new}\n", quoted(old))));
        }
    };
    let moves = node_moves(comparison);
    let scripts = BTreeMap::from_iter(&moves.scripts);
    section(
        "scripts",
        scripts.into_iter().map(|(old, new)| (old.to_string(), quoted(new))).collect(),
    );
    let (mut renamed, mut cut) = (Vec::new(), Vec::new());
    for old in comparison.carry.outlines.iter().map(|node| &node.address) {
        match moves.nodes.get(old) {
            Some(NodeMove::Renamed { to, is_sure }) => {
                renamed.push((old.to_string(), destination(to, None, *is_sure)));
            }
            Some(NodeMove::Cut(next)) => {
                cut.push((old.to_string(), next.as_deref().map_or("false".into(), quoted)));
            }
            None => {}
        }
    }
    section("nodes", renamed);
    section("cut", cut);
    for (index, node) in comparison.carry.outlines.iter().enumerate() {
        let rows = comparison.steps(index).filter_map(|step| step_move(step, &moves, comparison));
        section(&format!("steps.{}", quoted(&node.address)), rows.collect());
    }
    let earlier = project.source(FILE).transpose()?;
    let earlier = earlier.as_ref().map_or(HEAD, Source::text).trim_end();
    let style = project.text_file(FILE).transpose()?.unwrap_or_default();
    Ok(Some(Draft::in_project(project, FILE, style.encode(&format!("{earlier}\n{patch}")))))
}

/// What became of the scripts and nodes.
fn node_moves(comparison: &Comparison<'_>) -> Moves {
    let Comparison { new, carry, .. } = *comparison;
    let is_in_addresses = |script: &Name| {
        carry.outlines.iter().any(|it| it.script.is_empty() && it.script() == *script)
    };
    let scripts = carry
        .renamed_scripts()
        .filter(|(old, now)| is_in_addresses(old) && new.script_meta(now).is_some());
    let mut moves = Moves {
        scripts: scripts.map(|(old, new)| (old.clone(), new.clone())).collect(),
        ..Moves::default()
    };
    for (node, index) in carry.outlines.iter().zip(0..) {
        let moved = match carry.followed(StepRef(index, 0)) {
            Some(now) => {
                let to = new.address(Destination::Node(now.at));
                if now.is_sure && moves.address(&node.address).as_ref() == Some(&to) {
                    continue;
                }
                NodeMove::Renamed { to, is_sure: now.is_sure }
            }
            None => {
                let next = carry.lost(StepRef(index, 0)).map(|(landing, _)| landing.at());
                NodeMove::Cut(
                    next.filter(|at| new.entrance(*at) == *at)
                        .map(|at| new.address(new.destination(at))),
                )
            }
        };
        moves.nodes.insert(node.address.clone(), moved);
    }
    moves
}

/// The line for a step, unless it is where `moves` would leave it anyway.
fn step_move(
    old: OldStep<'_>,
    moves: &Moves,
    comparison: &Comparison<'_>,
) -> Option<(String, String)> {
    let Comparison { new, carry, .. } = *comparison;
    if !old.step.label.is_recorded() || old.step.label == Label::Node {
        return None;
    }
    let (home, name) =
        (moves.address(&old.node.address), || step_name(old.at, old.step.repeat, comparison.old));
    let Some((partner, now)) = carry.partner(old.id).zip(carry.new_step(old.id)) else {
        return home.map(|_| (name(), "false".into()));
    };
    let node = Some(new.address(Destination::Node(new.entrance(partner.at))))
        .filter(|it| Some(it) != home.as_ref());
    // All the steps of a node that is a guess are guesses, which its own line says.
    let is_sure = partner.is_sure
        || node.is_none() && carry.partner(StepRef(old.id.0, 0)).is_some_and(|it| !it.is_sure);
    let mut expected = old.step.clone();
    moves.retarget(&mut expected);
    let is_as_expected = is_sure
        && node.is_none()
        && (expected.content, expected.repeat) == (now.content, now.repeat);
    (!is_as_expected).then(|| {
        (name(), destination(&step_name(partner.at, now.repeat, new), node.as_ref(), is_sure))
    })
}
