//! ChatMapper exports. XML becomes the same tree as JSON, and one reader takes it from there.

#[cfg(feature = "talks")]
pub(crate) mod convert;
mod entry;
mod package;
mod text;
mod xml;

use std::collections::BTreeSet;

pub(super) use package::PACKAGE;

use super::Options;
use super::data::{self, Data, Shape, Table};
use super::graph::{self, Actors};
use crate::base::diagnostic::{Address, Code, Report, Severity};
use crate::base::source::Span;
use crate::base::value::{Fields, Name, Value};
use crate::model::markup::Template;
use crate::model::script::{
    Asset, Declaration, Head, Initial, Named, Rule, Script, SpeakerDef, Text,
};

/// A name as Lua knows it: with `_` for spaces, hyphens, brackets and quotes.
pub(crate) fn clean(name: &str) -> Name {
    name.chars().map(|c| if matches!(c, ' ' | '-' | '(' | ')' | '"') { '_' } else { c }).collect()
}

/// Exports hold only strings. Those that spell a number or a bool are one.
pub(crate) fn typed(text: &str) -> Value {
    match Value::from_word(&text.trim().to_ascii_lowercase()) {
        Value::Text(_) | Value::Null => text.into(),
        value => value,
    }
}

/// The value that a text spells. Text such as `007` stays text, since its number would print otherwise.
fn exact(text: &str) -> Value {
    match typed(text) {
        number @ Value::Number(_) if number.to_string() != text.trim() => text.into(),
        value => value,
    }
}

/// XML, or the export inside an archive, which may be JSON.
pub(super) fn read_export(options: &Options, report: &mut Report<'_>) -> Option<Script> {
    read_json(&read_tree(report)?, options, report)
}

fn read_tree(report: &mut Report<'_>) -> Option<Data> {
    if report.source.text().trim_start().starts_with('{') {
        data::json(report)
    } else {
        xml::read(report)
    }
}

pub(super) fn read_json(data: &Data, options: &Options, report: &mut Report<'_>) -> Option<Script> {
    let mut project = data.table("an export", report)?;
    let mut assets = at_path("Assets", report, |report| {
        project.require("Assets", report)?.table("the assets", report)
    })?;
    let rules = graph::rules(text::syntax(options));
    let mut head = Head { id: super::default_id(report.source), rules, ..Head::default() };
    read_assets(&mut assets, &mut head, report);
    let mut reader = Reader {
        script: head.id.name.clone(),
        options: options.clone(),
        actors: Actors::new(&head.speakers),
        locales: BTreeSet::new(),
        lua_missing: false,
    };
    head.setup = project
        .named("UserScript", report)
        .and_then(|script| reader.lua(&script, false, None, report));
    at_path("Assets", report, |report| assets.require("Conversations", report));
    let conversations =
        each(&mut assets, "Assets.", "Conversations", report, |table, path, report| {
            reader.conversation(table, path, report)
        });
    head.assets.extend(conversations.iter().map(|it| Asset {
        table: "Conversation",
        name: it.id.to_string().into(),
        fields: it.fields.clone(),
    }));
    head.locales = reader.locales.into_iter().collect();
    head.fields = project
        .rest()
        .filter_map(|(key, value)| {
            if let Shape::Scalar(value) = &value.shape {
                Some((&key.name, value.clone()))
            } else {
                None
            }
        })
        .collect();
    if !options.unlabelled_menus {
        graph::check_hidden_branches(
            &conversations,
            "to offer such branches as a menu, set `unlabelled_menus = true` under `[chatmapper]` in cueline.toml",
            report,
        );
    }
    Some(Script {
        head,
        nodes: graph::nodes(conversations, Rule::SpokenFirst { repeats: true }, report),
    })
}

/// Puts `path` in front of each error that `read` reports, unless that has a longer one.
fn at_path<T>(path: &str, report: &mut Report<'_>, read: impl FnOnce(&mut Report<'_>) -> T) -> T {
    let known = report.found.len();
    let result = read(report);
    for error in report.found[known..].iter_mut().filter(|problem| problem.is_error()) {
        error.locate(Address::Path(path.to_owned()));
    }
    result
}

/// Reads each item of the list under `key`. `read` gets the item's own path, to go on from.
fn each<T>(
    table: &mut Table<'_>,
    path: &str,
    key: &'static str,
    report: &mut Report<'_>,
    mut read: impl FnMut(&mut Table<'_>, &str, &mut Report<'_>) -> Option<T>,
) -> Vec<T> {
    let items = at_path(&format!("{path}{key}"), report, |report| table.list(key, report));
    let item = |(index, item): (usize, &Data)| {
        let path = format!("{path}{key}[{index}]");
        at_path(&path, report, |report| {
            read(&mut item.table("this", report)?, &format!("{path}."), report)
        })
    };
    items.iter().enumerate().filter_map(item).collect()
}

/// A whole number, which XML writes as text.
fn integer(data: &Data, report: &mut Report<'_>) -> Option<i64> {
    let number = data.scalar(report)?.as_number().filter(|number| number.fract() == 0.0);
    number.map(|number| number as i64).or_else(|| data.expected("a whole number", report))
}

/// The `Fields` of something: each title, its text, and where that stands.
struct Record(Vec<(Name, Named)>);

impl Record {
    fn read(table: &mut Table<'_>, report: &mut Report<'_>) -> Self {
        // A title may come twice in a real export, so this does not go through `entries`.
        let entries = match table.get("Fields") {
            Some(Data { shape: Shape::Map(entries), .. }) => entries,
            other => other
                .and_then(|other| other.expected("the fields, as keys and values", report))
                .unwrap_or(&[][..]),
        };
        let text = |value: &Data| {
            if let Shape::Scalar(text) = &value.shape {
                Some(Named::new(text.to_string(), value.span))
            } else {
                None
            }
        };
        Self(
            entries
                .iter()
                .filter(|(_, value)| !value.is_null())
                .filter_map(|(title, value)| Some((title.name.clone(), text(value)?)))
                .collect(),
        )
    }

    /// A field, unless it is blank.
    fn get(&self, title: &str) -> Option<&Named> {
        self.0
            .iter()
            .find(|(name, _)| name == title)
            .map(|(_, value)| value)
            .filter(|value| !value.name.trim().is_empty())
    }

    fn fields(&self) -> Fields {
        self.0.iter().map(|(title, value)| (title, exact(&value.name))).collect()
    }
}

fn read_assets(assets: &mut Table<'_>, head: &mut Head, report: &mut Report<'_>) {
    let name =
        |record: &Record, span: Span| record.get("Name").cloned().unwrap_or(Named::new("", span));
    for (key, table) in [("Actors", "Actor"), ("Items", "Item"), ("Locations", "Location")] {
        let rows = each(assets, "Assets.", key, report, |row, _, report| {
            Some((
                integer(row.require("ID", report)?, report)?,
                Record::read(row, report),
                row.span,
            ))
        });
        for (id, record, span) in rows {
            let (name, fields) = (name(&record, span), record.fields());
            head.assets.push(Asset { table, name: name.name.clone(), fields: fields.clone() });
            if table == "Actor" {
                let name = Text::parse(
                    &name.name,
                    name.span,
                    Template::verbatim,
                    Severity::Warning,
                    report,
                );
                let is_player = fields.get("IsPlayer") == Some(&Value::Bool(true));
                head.speakers.push(SpeakerDef {
                    id: Named::new(id.to_string(), span),
                    name,
                    is_player,
                    fields,
                    ..SpeakerDef::default()
                });
            }
        }
    }
    head.declarations = each(assets, "Assets.", "UserVariables", report, |row, _, report| {
        let record = Record::read(row, report);
        let Named { name, span } = record.get("Name").or_else(|| {
            report.warn(Code::Missing, row.span, "this variable has no name, so it is ignored");
            None
        })?;
        let initial =
            Initial::Value(typed(record.get("Initial Value").map_or("", |value| &value.name)));
        Some(Declaration { variable: Named::new(clean(name), *span), initial })
    });
}

struct Reader {
    script: Name,
    options: Options,
    actors: Actors,
    locales: BTreeSet<Name>,
    /// Whether it has been said that this build cannot run Lua.
    #[cfg_attr(feature = "any-lua", expect(dead_code))]
    lua_missing: bool,
}

impl Reader {
    fn conversation(
        &mut self,
        table: &mut Table<'_>,
        path: &str,
        report: &mut Report<'_>,
    ) -> Option<graph::Conversation> {
        let (id, record) = (table.require("ID", report)?, Record::read(table, report));
        let (span, id) = (id.span, integer(id, report)?);
        let entries = each(table, path, "DialogNodes", report, |node, path, report| {
            self.entry(id, node, path, report)
        });
        Some(graph::Conversation {
            id,
            title: record.get("Title").map(|title| title.name.clone()).unwrap_or_default(),
            span,
            fields: record.fields(),
            entries,
        })
    }
}
