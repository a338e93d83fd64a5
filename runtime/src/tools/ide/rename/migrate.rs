//! Adds to the manifest's `[migrate]` what saves from before a rename need. A speaker needs nothing,
//! since a save finds a line by its words.

use std::collections::BTreeMap;

use toml_edit::{DocumentMut, InlineTable, Item};

use super::{Symbol, refusal};
use crate::base::diagnostic::Diagnostic;
use crate::project::Manifest;
use crate::story::{Destination, Story};
use crate::tools::ide::{Analysis, FileKind};

/// From so many moves on, each has a line of its own.
const MANY: usize = 4;

/// Each old name, with the new.
type Moves = BTreeMap<String, String>;

/// The addresses that have changed. A node of a group that has no subtitle is known by its
/// conditions, so a variable's name is part of its address.
fn node_moves(before: &Story, after: &Story) -> Moves {
    let addresses = |story: &Story| {
        let both = story.entrances().flat_map(|at| [Destination::Node(at), story.destination(at)]);
        Vec::from_iter(both.map(|it| story.address(it).to_string()))
    };
    addresses(before).into_iter().zip(addresses(after)).filter(|(old, new)| old != new).collect()
}

/// `texts` has each file that changes, and gains the manifest.
pub(super) fn add<'a>(
    before: Analysis<'a>,
    after: Analysis<'_>,
    symbol: &Symbol,
    new: &str,
    texts: &mut BTreeMap<&'a str, String>,
    notes: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    let variable =
        if let Symbol::Variable(old) = symbol { Some((old.into(), new.into())) } else { None };
    let (variables, nodes) = (Moves::from_iter(variable), node_moves(before.story, after.story));
    if variables.is_empty() && nodes.is_empty() {
        return Ok(());
    } else if before.project.is_one_file() {
        notes.push(
            "A script that is opened alone has no `[migrate]`, so older saves do not follow."
                .into(),
        );
        return Ok(());
    }
    let written = before.project.paths().find(|file| before.kind_of(file) == FileKind::Manifest);
    let file = written.unwrap_or(Manifest::FILE);
    let text = texts.get(file).cloned().or_else(|| Some(before.source(file)?.text().to_owned()));
    let illegible = || refusal("cueline.toml has errors, so `[migrate]` cannot be added to");
    let mut document: DocumentMut = text.unwrap_or_default().parse().map_err(|_| illegible())?;
    for (key, moves) in [("variables", variables), ("nodes", nodes)] {
        if moves.is_empty() {
            continue;
        }
        let migrate = document.entry("migrate").or_insert_with(toml_edit::table);
        let has_heading = migrate.is_table();
        let empty = if moves.len() >= MANY && has_heading {
            toml_edit::table()
        } else {
            Item::Value(InlineTable::new().into())
        };
        let listed = migrate.as_table_like_mut().ok_or_else(illegible)?.entry(key).or_insert(empty);
        let table = listed.as_table_like_mut().ok_or_else(illegible)?;
        // A variable's moves are followed one after another, and a node's only once.
        for (_, to) in table.iter_mut().filter(|_| key == "nodes") {
            if let Some(new) = to.as_str().and_then(|old| moves.get(old)) {
                *to = toml_edit::value(new);
            }
        }
        for (old, new) in &moves {
            // A name that comes back is no longer one to move away from.
            if table.get(new).and_then(Item::as_str).is_some_and(|to| to == old || to == new) {
                table.remove(new);
            }
            if table.get(old).is_some_and(|to| to.as_str() != Some(new)) {
                return Err(refusal(format!(
                    "`[migrate]` already moves an earlier `{old}` elsewhere"
                ))
                .with_help("if no save from before that is left, remove it from cueline.toml"));
            }
            table.insert(old, toml_edit::value(new));
        }
        listed.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
    }
    texts.insert(file, document.to_string());
    Ok(())
}
