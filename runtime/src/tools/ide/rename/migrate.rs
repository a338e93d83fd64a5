//! Adds to the manifest's `[migrate]` what saves from before a rename need.

use std::collections::BTreeMap;

use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

use super::{Symbol, refusal};
use crate::base::diagnostic::Diagnostic;
use crate::project::Manifest;
use crate::story::Destination;
use crate::tools::ide::{Analysis, FileKind};

/// `texts` has each file that changes, and gains the manifest.
pub(super) fn add<'a>(
    before: Analysis<'a>,
    after: Analysis<'_>,
    symbol: &Symbol,
    new: &str,
    texts: &mut BTreeMap<&'a str, String>,
    notes: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    let (key, moves) = match symbol {
        Symbol::Variable(old) => ("variables", BTreeMap::from([(old.to_string(), new.to_owned())])),
        Symbol::Node(node) => {
            let addresses = |story: &crate::story::Story| {
                let group = story.destination(*node);
                let members = group.nodes().iter().map(|at| Destination::Node(*at));
                Vec::from_iter(members.chain([group]).map(|it| story.address(it).to_string()))
            };
            ("nodes", addresses(before.story).into_iter().zip(addresses(after.story)).collect())
        }
        // A save finds a line by its words, whoever says them.
        _ => return Ok(()),
    };
    if before.project.is_one_file() {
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
    let migrate = document.entry("migrate").or_insert_with(toml_edit::table).as_table_like_mut();
    let listed = migrate.map(|it| it.entry(key).or_insert(Item::Value(InlineTable::new().into())));
    let listed = listed.and_then(Item::as_table_like_mut).ok_or_else(illegible)?;
    for (old, new) in &moves {
        add_move(listed, old, new)?;
    }
    listed.fmt();
    texts.insert(file, document.to_string());
    Ok(())
}

fn add_move(listed: &mut dyn TableLike, old: &str, new: &str) -> Result<(), Diagnostic> {
    // A name that comes back is no longer one to move away from.
    if listed.get(new).and_then(Item::as_str).is_some_and(|to| to == old || to == new) {
        listed.remove(new);
    }
    if listed.get(old).is_some_and(|to| to.as_str() != Some(new)) {
        return Err(refusal(format!("`[migrate]` already moves an earlier `{old}` elsewhere"))
            .with_help("if no save from before that is left, remove it from cueline.toml"));
    }
    listed.insert(old, toml_edit::value(new));
    Ok(())
}
