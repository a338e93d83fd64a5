//! The story's map round one script, as data for an editor to draw.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{flow, graph};
use crate::project::Project;
use crate::story::{Position, Story};

/// The most nodes of a map. More take seconds to lay out, and cannot be read.
const MOST_NODES: usize = 300;
/// The most characters of a node's first words.
const WORDS: usize = 28;

/// How much of the story a map has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The script's nodes, and those that lead to or from them.
    Script,
    /// Every node. Of too many, those nearest to the script.
    Whole,
}

/// Some nodes, and the ways between them.
#[derive(Debug, Clone, PartialEq)]
pub struct StoryMap {
    /// In the order of the scripts.
    pub nodes: Vec<MapNode>,
    /// The jumps, calls and links.
    pub edges: Vec<MapEdge>,
    /// How many nodes were left out, because there are too many.
    pub omitted: usize,
}

/// A node of a [`StoryMap`].
#[derive(Debug, Clone, PartialEq)]
pub struct MapNode {
    /// `script/node`, which no other node has.
    pub id: String,
    /// The name by which a writer knows it.
    pub name: String,
    /// The id of its script.
    pub script: String,
    /// The start of its first line, or nothing.
    pub words: String,
    /// Its file, relative to the project.
    pub file: String,
    /// Its lines in that file, from 1, up to the next node.
    pub lines: Range<u32>,
    /// Whether the game starts a conversation here.
    pub is_start: bool,
    /// Whether it leads to no other node.
    pub is_ending: bool,
}

/// A way from one [`MapNode`] to another, by their ids.
#[derive(Debug, Clone, PartialEq)]
pub struct MapEdge {
    /// Where it begins.
    pub from: String,
    /// `None` for a target that is computed in play.
    pub to: Option<String>,
    /// The option or condition that takes it.
    pub label: String,
    /// Whether play comes back.
    pub is_call: bool,
}

/// The map round the script in `file`, as far as its errors allow. `None` if that is no script.
pub fn story_map(project: &Project, file: &str, extent: Extent) -> Option<StoryMap> {
    let story = project.latest_story();
    let unit = story.script_units().iter().position(|unit| unit.source.path() == file)? as u32;
    let edges = graph::all_edges(story);
    let mut wanted = nearest_first(unit, &edges, extent, story);
    let omitted = wanted.drain(MOST_NODES.min(wanted.len())..).count();
    let kept = BTreeSet::from_iter(wanted);
    let starts = HashSet::from_iter(flow::entrances(&flow::starts(project), story));
    let leading_on = HashSet::from_iter(edges.iter().filter(|it| !it.is_call).map(|it| it.from));
    let node = |at: &Position| MapNode {
        id: id(*at, story),
        name: graph::title(*at, story).to_owned(),
        script: story.unit(*at).id().to_string(),
        words: first_words(*at, story),
        file: story.unit(*at).source.path().to_owned(),
        lines: lines(*at, story),
        is_start: starts.contains(at),
        is_ending: !leading_on.contains(at),
    };
    let is_drawn = |edge: &graph::Edge| {
        let is_own = edge.from.unit == unit || edge.to.is_some_and(|to| to.unit == unit);
        (is_own || extent == Extent::Whole)
            && edge.to.iter().chain([&edge.from]).all(|end| kept.contains(end))
    };
    let edge = |graph::Edge { from, to, label, is_call }| MapEdge {
        from: id(from, story),
        to: to.map(|to| id(to, story)),
        label,
        is_call,
    };
    Some(StoryMap {
        nodes: kept.iter().map(node).collect(),
        edges: edges.into_iter().filter(is_drawn).map(edge).collect(),
        omitted,
    })
}

/// The nodes of an extent: a script's own, and then the others by their distance from those.
fn nearest_first(
    unit: u32,
    edges: &BTreeSet<graph::Edge>,
    extent: Extent,
    story: &Story,
) -> Vec<Position> {
    let mut neighbours = HashMap::<_, Vec<_>>::default();
    for (from, to) in edges.iter().filter_map(|edge| Some((edge.from, edge.to?))) {
        neighbours.entry(from).or_default().push(to);
        neighbours.entry(to).or_default().push(from);
    }
    let all = || story.entrances().filter(|at| !story.is_idle_root(*at));
    let mut found = Vec::from_iter(all().filter(|at| at.unit == unit));
    let mut seen = HashSet::from_iter(found.iter().copied());
    let mut next = 0;
    while let Some(at) = found.get(next).filter(|at| extent == Extent::Whole || at.unit == unit) {
        let near = neighbours.get(at).into_iter().flatten().copied();
        found.extend(near.filter(|it| seen.insert(*it)));
        next += 1;
    }
    found.extend(all().filter(|at| extent == Extent::Whole && seen.insert(*at)));
    found
}

fn id(at: Position, story: &Story) -> String {
    format!("{}/{}", story.unit(at).id(), story.node_op(at).head.id.name)
}

/// The start of the first line, prompt or option of a node.
fn first_words(at: Position, story: &Story) -> String {
    let texts = story.node_op(at).ops.clone().filter_map(|op| story.op(at.with(op)).text());
    let words = texts.map(graph::plain).find(|words| !words.trim().is_empty());
    graph::shortened(&words.unwrap_or_default(), WORDS)
}

fn lines(at: Position, story: &Story) -> Range<u32> {
    let unit = story.unit(at);
    let start = |op: u32| story.op(at.with(op)).span.range().start;
    let next = unit.entrances.iter().map(|op| start(*op)).filter(|it| *it > start(at.op)).min();
    unit.source.position(start(at.op)).0..next.map_or(u32::MAX, |it| unit.source.position(it).0)
}
