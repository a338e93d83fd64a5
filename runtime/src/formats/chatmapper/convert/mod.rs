//! Turns an export into a bevy_talks database, and says what did not carry over.

mod entries;
mod lua;

use std::collections::HashMap;

use entries::{Converter, Node};

use super::{Record, clean, each, entry, integer, typed};
use crate::base::diagnostic::{Code, Diagnostic, Errors, Report};
use crate::base::source::Source;
use crate::base::value::Value;
use crate::formats::data::{Data, Table};
use crate::formats::talks::{Actor, Conversation, Database, Field, FieldValue, Variable};
use crate::formats::{Archive, Options};

/// Converts a ChatMapper export (JSON, XML or CMPKG) into a database. `name` is its file's.
///
/// Beside it comes a warning for each thing that did not carry over or that plays differently, at
/// its line in the export.
///
/// # Errors
/// It is no export, or has a structural fault.
pub fn from_chatmapper(name: &str, bytes: &[u8]) -> Result<(Database, Vec<Diagnostic>), Errors> {
    let is_package = Archive::of(name).is_some();
    let source =
        if is_package { super::package::unpack(name, bytes) } else { Source::decode(name, bytes) }?;
    let (mut check, mut report) = (Report::new(&source), Report::new(&source));
    let tree = super::read_tree(&mut check);
    if let Some(tree) = &tree {
        _ = super::read_json(tree, &Options::default(), &mut check);
    }
    Errors::among(check.found)?;
    let database = tree.and_then(|tree| database(&tree, &mut report)).unwrap_or_default();
    if is_package {
        let message = "the archive's pictures and sounds stay in the archive";
        report.warn(Code::Unsupported, Default::default(), message);
    }
    report.found.sort_by_key(|loss| (loss.line, loss.column));
    Ok((database, Errors::among(report.found)?))
}

fn database(tree: &Data, report: &mut Report<'_>) -> Option<Database> {
    let mut project = tree.table("an export", report)?;
    let mut assets = project.require("Assets", report)?.table("the assets", report)?;
    let setup = project.named("UserScript", report).filter(|it| !entry::is_blank(&it.name));
    if let Some(setup) = &setup {
        report.warn(Code::Unsupported, setup.span, "the project's own Lua script is left out");
    }
    for table in ["Items", "Locations"] {
        if let [first, ..] = assets.list(table, report) {
            let message = format!("a database has no table of {table}, so they are left out");
            report.warn(Code::Unsupported, first.span, message);
        }
    }
    let variables = each(&mut assets, "", "UserVariables", report, |row, _, report| {
        variable(&Record::read(row, report))
    });
    let actors = each(&mut assets, "", "Actors", report, |row, _, report| actor(row, report));
    let graphs = each(&mut assets, "", "Conversations", report, |row, _, report| {
        let head = conversation(row, report)?;
        let nodes = each(row, "", "DialogNodes", report, |node, _, report| {
            Node::read(node, head.id, report)
        });
        Some((head, nodes))
    });
    let types: HashMap<_, _> = variables
        .iter()
        .map(|it| (it.name.as_str().into(), Value::from(&it.initial).type_of()))
        .collect();
    let setup = setup.as_ref().map_or("", |setup| &setup.name);
    let mut converter = Converter::new(actors, &graphs, &types, setup, report);
    let conversations = graphs.into_iter().map(|(head, nodes)| converter.conversation(head, nodes));
    let conversations = conversations.collect();
    let actors = converter.into_actors();
    Some(Database { version: "1".into(), variables, actors, conversations, ..Database::default() })
}

/// An id, which a database holds in 32 bits.
fn id(row: &mut Table<'_>, report: &mut Report<'_>) -> Option<i32> {
    let data = row.require("ID", report)?;
    let id = i32::try_from(integer(data, report)?).ok();
    id.or_else(|| data.expected("an id that fits in 32 bits", report))
}

fn variable(record: &Record) -> Option<Variable> {
    Some(Variable {
        name: clean(&record.get("Name")?.name).into(),
        initial: value(record.text("Initial Value")),
        fields: record.custom(|title| matches!(title, "Name" | "Initial Value")),
        ..Variable::default()
    })
}

fn actor(row: &mut Table<'_>, report: &mut Report<'_>) -> Option<Actor> {
    let record = Record::read(row, report);
    Some(Actor {
        id: id(row, report)?,
        name: record.text("Name").into(),
        is_player: typed(record.text("IsPlayer")) == Value::Bool(true),
        fields: record.custom(|title| matches!(title, "Name" | "IsPlayer")),
        ..Actor::default()
    })
}

fn conversation(row: &mut Table<'_>, report: &mut Report<'_>) -> Option<Conversation> {
    let record = Record::read(row, report);
    Some(Conversation {
        id: id(row, report)?,
        title: record.text("Title").into(),
        actor: record.actor("Actor"),
        conversant: record.actor("Conversant"),
        fields: record.custom(|title| matches!(title, "Title" | "Actor" | "Conversant")),
        ..Conversation::default()
    })
}

/// A number that 32 bits would change stays text.
fn value(text: &str) -> FieldValue {
    match typed(text) {
        Value::Bool(flag) => FieldValue::Boolean(flag),
        Value::Number(number) if (number as f32).to_string() == number.to_string() => {
            FieldValue::Number(number as f32)
        }
        _ => FieldValue::Text(text.into()),
    }
}

impl Record {
    fn text(&self, title: &str) -> &str {
        self.get(title).map_or("", |field| &field.name)
    }

    /// The id in a field, or ChatMapper's own for nobody.
    fn actor(&self, title: &str) -> i32 {
        self.text(title).trim().parse().unwrap_or(-1)
    }

    /// The fields that hold something, but for those that have a place of their own.
    fn custom(&self, is_placed: impl Fn(&str) -> bool) -> Vec<Field> {
        let filled = self.0.iter().filter(|(_, text)| !matches!(text.name.trim(), "" | "[]"));
        let own = filled.filter(|(title, _)| !is_placed(title));
        own.map(|(title, text)| Field::new(title.as_str(), value(&text.name))).collect()
    }
}
