//! What a file or a project defines, and the parts of a script that fold.

use std::ops::{Range, RangeInclusive};

use super::complete::best_matches;
use super::mentions::Role;
use super::{Analysis, Kind};
use crate::base::diagnostic::Location;
use crate::model::script::{Named, Speakers};
use crate::story::{OpKind, Position, Unit};

/// A node, a variable, a speaker, an enum, or a function or command of the game.
#[derive(Debug, Clone)]
pub struct Definition {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Where its name is written.
    pub location: Location,
    /// All that belongs to it, which holds its name.
    pub extent: Location,
}

/// The bytes from the first to the last of these operations.
fn extent(unit: &Unit, ops: Range<u32>) -> Range<usize> {
    let spans = ops.map(|op| unit.ops[op as usize].span.range()).filter(|span| !span.is_empty());
    spans.reduce(|all, span| all.start.min(span.start)..all.end.max(span.end)).unwrap_or_default()
}

impl Analysis<'_> {
    /// What a file defines, in its order.
    pub fn outline(self, file: &str) -> Vec<Definition> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let unit = self.unit(file).map(|unit| &*self.story.units[unit as usize]);
        let nodes = unit.iter().flat_map(|unit| {
            unit.entrances.iter().map(|op| unit.node(*op)).filter(|node| !node.head.is_entry).map(
                |node| {
                    let name = if node.head.group.is_some() {
                        node.head.group_span
                    } else {
                        node.head.id.span
                    };
                    (name.range(), extent(unit, node.ops.clone()))
                },
            )
        });
        let nodes = Vec::from_iter(nodes);
        let defined = self.mentions(&source).into_iter().filter(|it| it.role == Role::Definition);
        let definition = |mention: super::mentions::Mention| {
            let (kind, Range { start, end }) = (mention.symbol.kind(), mention.bytes);
            let node = nodes.get(nodes.partition_point(|(name, _)| name.end <= start));
            let whole =
                node.filter(|_| kind == Kind::Node).map_or(start..end, |(_, all)| all.clone());
            Definition {
                name: self.name_of(&mention.symbol).to_owned(),
                kind,
                location: source.location(start..end),
                extent: source.location(whole.start.min(start)..whole.end.max(end)),
            }
        };
        defined.map(definition).collect()
    }

    /// The nodes, variables and speakers of every script whose names have these letters, the best first.
    pub fn search(self, letters: &str) -> Vec<Definition> {
        let story = self.story;
        let starts = story.entrances().filter(|at| !story.node_op(*at).head.is_entry);
        let nodes =
            starts.map(|at| (self.node_name(at), (Kind::Node, story.unit(at), story.op(at).span)));
        let declared = story.units.iter().flat_map(|unit| {
            let variables = unit.head.declarations.iter().map(|it| (Kind::Variable, &it.variable));
            let speakers =
                unit.head.speakers.iter().filter(|_| unit.head.rules.speakers == Speakers::Shared);
            let all = variables.chain(speakers.map(|it| (Kind::Speaker, &it.id)));
            all.map(|(kind, Named { name, span })| (name.as_str(), (kind, &**unit, *span)))
        });
        let (best, _) = best_matches(letters, nodes.chain(declared));
        let definition = |(name, (kind, unit, span)): (&str, (Kind, &Unit, _))| {
            let location = unit.location(span);
            Definition { name: name.to_owned(), kind, extent: location.clone(), location }
        };
        best.into_iter().map(definition).collect()
    }

    /// The lines, from 1, of each node, block and option of a script that has several.
    pub fn folds(self, file: &str) -> Vec<RangeInclusive<u32>> {
        let Some(index) = self.unit(file) else { return Vec::new() };
        let unit = &*self.story.units[index as usize];
        let mut blocks = Vec::new();
        for Position { op, .. } in self.story.positions_in(index) {
            match &unit.ops[op as usize].kind {
                OpKind::Enter(node) => blocks.push(node.ops.clone()),
                OpKind::Fork(fork) => {
                    let ends = fork.branches.iter().skip(1).chain([&fork.after]);
                    blocks.extend(fork.branches.iter().zip(ends).map(|(start, end)| *start..*end));
                    blocks.push(op..fork.after);
                }
                _ => {}
            }
        }
        let lines = blocks.into_iter().map(|ops| unit.source.location(extent(unit, ops)));
        let mut folds = Vec::from_iter(
            lines.filter(|it| it.line < it.end_line).map(|it| it.line..=it.end_line),
        );
        // Of two that start on one line, the first stays: a branch, rather than all of its fork.
        folds.sort_by_key(|lines| *lines.start());
        folds.dedup_by_key(|lines| *lines.start());
        folds
    }
}
