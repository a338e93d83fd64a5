//! Writes a manifest for converted scripts, where they would lose a start without one.

use std::collections::HashSet;

use super::Draft;
use super::document::Document;
use crate::model::script::Starts;
use crate::project::{Manifest, Project};
use crate::story::{Position, Story};
use crate::tools::flow;

/// The nodes that the game starts: those that are known, and any other that nothing leads to in a
/// script whose nodes the game calls by name.
fn starts(project: &Project) -> Vec<Position> {
    let story = project.story();
    let mut starts = flow::entrances(&flow::starts(project), story);
    if project.manifest().game.entries.is_empty() {
        let nodes = story.nodes().flat_map(|node| node.successors().filter(move |to| *to != node));
        let aimed: HashSet<_> = nodes.map(|node| node.at).collect();
        let is_named =
            |node: &Position| matches!(story.unit(*node).head.rules.starts, Starts::Title(_));
        starts.extend(story.entrances().filter(is_named).filter(|node| !aimed.contains(node)));
    }
    starts
}

/// The index of the document that has a node, and the node's index there.
fn find(node: Position, documents: &[Document], story: &Story) -> Option<(usize, usize)> {
    let node = story.destination(node).first();
    let document = documents.iter().position(|it| it.unit == node.unit)?;
    Some((document, documents[document].nodes.0.iter().position(|(_, it)| it.at == node)?))
}

/// `None` if each script starts at its first node, and play begins with the first script by name.
pub(super) fn manifest(
    project: &Project,
    documents: &[Document],
    drafts: &[Draft],
) -> Option<Draft> {
    let story = project.story();
    let mut starts =
        Vec::from_iter(starts(project).into_iter().filter_map(|it| find(it, documents, story)));
    starts.sort_unstable();
    starts.dedup();
    let opening = story.start("").ok().and_then(|to| find(to.first(), documents, story));
    let is_first = |(document, node): (usize, usize)| {
        node == 0 && drafts.iter().all(|it| it.path >= drafts[document].path)
    };
    if starts.iter().all(|(_, node)| *node == 0) && opening.is_none_or(is_first) {
        return None;
    }
    let name = |(document, node): (usize, usize)| {
        let document = &documents[document];
        toml::Value::from(format!("{}/{}", document.id, document.nodes.0[node].0))
    };
    let start = opening.map(|it| format!("start = {}\n", name(it))).unwrap_or_default();
    let entries = String::from_iter(starts.into_iter().map(|it| format!("    {},\n", name(it))));
    Some(Draft::new(Manifest::FILE, format!("{start}entries = [\n{entries}]\n").into_bytes()))
}
