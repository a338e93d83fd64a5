//! The story's map: its nodes, and the jumps, calls and links between them.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;

use super::flow;
use crate::model::markup::Part;
use crate::model::script::{Gate, Target, Text};
use crate::project::Project;
use crate::story::{OpKind, Position, Story};

/// The most characters of a label.
const LABEL: usize = 40;

/// A language for graphs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapFormat {
    /// Graphviz.
    #[default]
    Dot,
    /// A Mermaid flowchart, which GitHub and GitLab draw in Markdown.
    Mermaid,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) from: Position,
    /// `None` for a target that is computed in play.
    pub(super) to: Option<Position>,
    pub(super) label: String,
    pub(super) is_call: bool,
}

/// The story's map, with a box round each script. Starts are bold, calls are dashed, and an arrow has
/// the option or condition that takes it.
pub fn map(project: &Project, format: MapFormat) -> String {
    let story = project.story();
    let starts: HashSet<_> = flow::entrances(&flow::starts(project), story).into_iter().collect();
    let edges = all_edges(story);
    let mut out = String::from(format.opening());
    for (unit, index) in story.script_units().iter().zip(0..) {
        let nodes = unit.entrances.iter().map(|op| Position { unit: index, op: *op });
        let nodes = nodes
            .filter(|at| !story.is_idle_root(*at))
            .map(|at| format.node(&name(Some(at)), &label(at, story), starts.contains(&at)));
        out += &format.script(index, unit.id(), &nodes.collect::<String>());
    }
    if edges.iter().any(|edge| edge.to.is_none()) {
        out += &format.node(&name(None), "(computed in play)", false);
    }
    out.extend(edges.iter().map(|edge| format.edge(edge)));
    out + if format == MapFormat::Dot { "}\n" } else { "" }
}

pub(super) fn all_edges(story: &Story) -> BTreeSet<Edge> {
    story
        .positions()
        .filter(|at| !story.is_idle_root(*at))
        .flat_map(|at| edges(at, story))
        .collect()
}

fn name(node: Option<Position>) -> String {
    node.map_or("computed".to_owned(), |at| format!("n{}_{}", at.unit, at.op))
}

pub(super) fn plain(text: &Text) -> String {
    let words = text.template.parts.iter().filter_map(|part| match part {
        Part::Text(words) => Some(words.to_string()),
        Part::Speaker(separator, _) => Some(separator.to_string()),
        Part::Hole(hole) => Some(format!("{{{}}}", hole.expr)),
        Part::Select(..) => Some("…".to_owned()),
        Part::Or => Some("/".to_owned()),
        Part::Tag(_) | Part::CloseAll | Part::Pick(_) | Part::EndPick => None,
    });
    words.collect()
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let kept: String = crate::model::markup::graphemes(&text).take(most).collect();
    if kept.len() < text.len() { kept + "…" } else { kept }
}

/// The words of a node's first line, without markup.
fn first_words(at: Position, story: &Story) -> Option<String> {
    story.node_op(at).ops.clone().find_map(|op| match &story.op(at.with(op)).kind {
        OpKind::Line(line) => Some(plain(&line.text)),
        _ => None,
    })
}

/// The name by which a writer knows a node.
pub(super) fn title(at: Position, story: &Story) -> &str {
    let head = &story.node_op(at).head;
    head.title.as_ref().or(head.group.as_ref()).unwrap_or(&head.id.name)
}

/// A node's name. A graph's entry has only a number, so its first words go with that.
fn label(at: Position, story: &Story) -> String {
    let said = first_words(at, story).filter(|_| story.node_op(at).head.is_entry);
    let name = title(at, story);
    shortened(&said.map_or(name.to_owned(), |said| format!("{name} {said}")), LABEL)
}

fn edges(at: Position, story: &Story) -> Vec<Edge> {
    let (target, is_call) = match &story.op(at).kind {
        OpKind::Jump(target) => (Target::clone(target), false),
        OpKind::Call(target) => (Target::clone(target), true),
        OpKind::Branch(branch) if let Some(link) = &branch.link => {
            (Target::Named(link.clone()), false)
        }
        _ => return Vec::new(),
    };
    let nodes = match target {
        Target::Named(node) => story
            .resolve(at.unit, &node.name)
            .iter()
            .flat_map(|to| to.nodes())
            .copied()
            .map(Some)
            .collect(),
        Target::Computed(_) => vec![None],
    };
    let edge = |to: Option<Position>| {
        let gates =
            to.and_then(|to| story.op(to).gate()).into_iter().chain(gates_around(at, story));
        let gates: Vec<_> = gates.collect();
        let option = gates.iter().find_map(|gate| gate.label.as_deref()).map(plain);
        let condition =
            gates.iter().find_map(|gate| gate.condition.as_ref()).map(|it| format!("if {it}"));
        let label = option
            .iter()
            .chain(&condition)
            .map(|it| shortened(it, LABEL))
            .collect::<Vec<_>>()
            .join(" ");
        Edge { from: story.entrance(at), to, label, is_call }
    };
    nodes.into_iter().map(edge).collect()
}

/// The gates of the branches that a step is in, innermost first.
fn gates_around(at: Position, story: &Story) -> impl Iterator<Item = &Gate> {
    let ops = &story.unit(at).ops;
    let mut next = at.op;
    std::iter::from_fn(move || {
        let mut earlier = (ops[at.op as usize].node..next).rev();
        let branch = earlier.find_map(|op| match &ops[op as usize].kind {
            OpKind::Branch(branch) if matches!(&ops[branch.fork as usize].kind, OpKind::Fork(it) if it.after > at.op) => Some(branch),
            _ => None,
        })?;
        next = branch.fork;
        Some(&branch.gate)
    })
}

impl MapFormat {
    fn opening(self) -> &'static str {
        match self {
            Self::Dot => "digraph story {\n  node [shape=box, style=rounded];\n",
            Self::Mermaid => "flowchart TD\n",
        }
    }

    /// Text in quotes, in which nothing means anything to the language.
    fn quoted(self, text: &str) -> String {
        let mut out = String::from('"');
        for c in text.chars().filter(|c| !c.is_control()) {
            let _ = match (self, c) {
                (Self::Dot, '"' | '\\') => write!(out, "\\{c}"),
                (Self::Dot, '&') => write!(out, "&amp;"),
                (
                    Self::Mermaid,
                    '"' | '#' | '<' | '>' | '&' | '`' | '|' | '%' | '$' | '*' | '\\',
                ) => write!(out, "#{};", u32::from(c)),
                _ => write!(out, "{c}"),
            };
        }
        out + "\""
    }

    fn script(self, index: u32, id: &str, nodes: &str) -> String {
        match self {
            Self::Dot => format!(
                "  subgraph cluster_{index} {{\n    label={};\n{nodes}  }}\n",
                self.quoted(id)
            ),
            Self::Mermaid => format!("  subgraph s{index}[{}]\n{nodes}  end\n", self.quoted(id)),
        }
    }

    fn node(self, name: &str, label: &str, is_start: bool) -> String {
        let label = self.quoted(label);
        match (self, is_start) {
            (Self::Dot, false) => format!("    {name} [label={label}];\n"),
            (Self::Dot, true) => format!("    {name} [label={label}, penwidth=3];\n"),
            (Self::Mermaid, false) => format!("    {name}({label})\n"),
            (Self::Mermaid, true) => {
                format!("    {name}({label})\n    style {name} stroke-width:3px\n")
            }
        }
    }

    fn edge(self, Edge { from, to, label, is_call }: &Edge) -> String {
        let (from, to, text) = (name(Some(*from)), name(*to), self.quoted(label));
        match self {
            Self::Dot => format!(
                "  {from} -> {to} [label={text}{}];\n",
                if *is_call { ", style=dashed" } else { "" }
            ),
            Self::Mermaid => {
                let text = if label.is_empty() { String::new() } else { format!("|{text}|") };
                format!("  {from} {}{text} {to}\n", if *is_call { "-.->" } else { "-->" })
            }
        }
    }
}
