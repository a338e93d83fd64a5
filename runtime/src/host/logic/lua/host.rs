//! Answers the questions that `prelude.lua` asks.

use std::collections::{BTreeSet, HashMap};

use mlua::{IntoLua, Lua, MultiValue};

use crate::base::key::Key;
use crate::base::limits;
use crate::base::value::{Fields, Name, Value};
use crate::formats::chatmapper::{clean, typed};
use crate::host::Host;
use crate::model::expr::{Environment, Fault, builtins};

const UNTOUCHED: &str = "Untouched";
const OFFERED: &str = "WasOffered";
const DISPLAYED: &str = "WasDisplayed";

/// What one run may write into the state, which Lua's own limit on memory does not see.
const WRITTEN_BYTES: usize = 16 << 20;

pub(super) struct LuaHost<'a, 'w> {
    host: &'a mut Host<'w>,
    /// Where writes go in a run that must change nothing. Such a run calls nothing in the game either.
    scratch: Option<HashMap<Name, Value>>,
    written: usize,
}

impl<'a, 'w> LuaHost<'a, 'w> {
    pub(super) fn new(host: &'a mut Host<'w>) -> Self {
        Self { host, scratch: None, written: 0 }
    }

    pub(super) fn muted(host: &'a mut Host<'w>) -> Self {
        Self { scratch: Some(HashMap::new()), ..Self::new(host) }
    }

    pub(super) fn answer(&mut self, lua: &Lua, question: MultiValue) -> mlua::Result<mlua::Value> {
        let question: Vec<_> = question.iter().map(from_lua).collect::<Result<_, _>>()?;
        if let [verb, table, record @ ..] = &question[..]
            && verb.as_str() == Some("keys")
        {
            return self.list(lua, &table.to_string(), record.first().map(Value::to_string));
        }
        match self.serve(&question).map_err(|fault| mlua::Error::runtime(fault.message))? {
            Value::Null => Ok(mlua::Nil),
            Value::Bool(flag) => flag.into_lua(lua),
            Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                (number as i64).into_lua(lua)
            }
            Value::Number(number) => number.into_lua(lua),
            Value::Text(text) => text.into_lua(lua),
            Value::Array(_) | Value::Map(_) => {
                Err(mlua::Error::runtime("Lua takes no array or map from the game"))
            }
        }
    }

    fn serve(&mut self, question: &[Value]) -> Result<Value, Fault> {
        let word = |index: usize| question.get(index).map(Value::to_string).unwrap_or_default();
        let (first, last) = (word(1), || question.last().cloned().unwrap_or_default());
        // A record or field that is asked for by its written name and by its cleaned one is one.
        let cell = || {
            ecow::eco_format!(
                "{}/{first}/{}/{}",
                self.host.story.units[self.host.unit as usize].id(),
                clean(&word(2)),
                clean(&word(3))
            )
        };
        let verb = question.first().and_then(Value::as_str).unwrap_or_default();
        if let "set" | "put" = verb {
            self.written +=
                question.iter().map(|value| value.as_str().map_or(0, str::len)).sum::<usize>();
        }
        let place = if let "get" | "set" = verb { Name::from(first.as_str()) } else { cell() };
        Ok(match (verb, &mut self.scratch) {
            _ if self.written > WRITTEN_BYTES => {
                return Err(Fault::limit(format!(
                    "the Lua wrote more than the limit of {} MiB",
                    WRITTEN_BYTES >> 20
                )));
            }
            ("set" | "put", Some(scratch)) => {
                scratch.insert(place, last());
                Value::Null
            }
            ("get" | "field" | "exists", Some(scratch))
                if let Some(value) = scratch.get(&place) =>
            {
                value.clone()
            }
            ("mark" | "call" | "keeps", Some(_)) => Value::Null,
            ("get", _) => self.host.get(&first)?.unwrap_or_default(),
            ("set", _) => self.host.set(&first, last())?.into(),
            ("put", _) => {
                self.host.put_in_table(place, last());
                Value::Null
            }
            ("keeps", _) => {
                self.host.record_hidden_state(&first);
                Value::Null
            }
            ("field", _) => match self.host.services.state.tables.get(&place) {
                Some(changed) => changed.clone(),
                None => self
                    .fields(&first, &word(2))
                    .and_then(|fields| field(fields, &word(3)))
                    .unwrap_or_default(),
            },
            ("exists", _) => (self.fields(&first, &word(2)).is_some()
                || self.host.services.state.tables.contains_key(&place))
            .into(),
            ("status", _) => self.status(&first).into(),
            ("mark", _) => self.mark(&first, &word(2))?.into(),
            ("callable", _) => {
                (self.host.has_function(&first) && !self.is_only_built_in(&first)).into()
            }
            ("call", _) => self.host.function(&first, question.get(2..).unwrap_or_default())?,
            (_, _) => {
                let (name, bounds) = if question.len() > 1 {
                    ("random_range", &question[1..])
                } else {
                    ("random", &[][..])
                };
                builtins::random(name, bounds, &mut self.host.state().rng)
                    .transpose()?
                    .unwrap_or_default()
            }
        })
    }

    /// The keys of a table, or of one of its records, in order. Ids are numbers.
    fn list(
        &mut self,
        lua: &Lua,
        table: &str,
        record: Option<String>,
    ) -> mlua::Result<mlua::Value> {
        let names = match (table, &record) {
            ("Variable", _) => self.variable_names(),
            ("Entries", Some(conversation)) => {
                let unit = &self.host.story.units[self.host.unit as usize];
                let prefix = format!("{conversation}:");
                unit.nodes
                    .keys()
                    .filter_map(|node| node.strip_prefix(&prefix))
                    .map(Name::from)
                    .collect()
            }
            (_, Some(record)) => self.field_names(table, record),
            (_, None) => self.record_names(table),
        };
        if let ("Entries", _) | ("Conversation", None) = (table, record) {
            let ids: BTreeSet<i64> = names.iter().filter_map(|id| id.parse().ok()).collect();
            return lua.create_sequence_from(ids).map(mlua::Value::Table);
        }
        lua.create_sequence_from(names.iter().map(Name::as_str)).map(mlua::Value::Table)
    }

    fn variable_names(&mut self) -> BTreeSet<Name> {
        let mut names = self.host.store().names();
        names.extend(self.host.story.variables.keys().cloned());
        names
    }

    fn record_names(&self, table: &str) -> BTreeSet<Name> {
        let assets = &self.host.story.units[self.host.unit as usize].head.assets;
        let exported = assets.iter().filter(|it| it.table == table).map(|it| clean(&it.name));
        let added = self.changed(table).filter_map(|rest| rest.strip_suffix('/'));
        exported.chain(added.map(Name::from)).collect()
    }

    fn field_names(&self, table: &str, record: &str) -> BTreeSet<Name> {
        let exported = self.fields(table, record).into_iter().flat_map(Fields::iter);
        let built_in = match table {
            "Dialog" => Some("SimStatus"),
            "Conversation" => Some("Dialog"),
            _ => None,
        };
        let added = self.changed(&format!("{table}/{}", clean(record))).filter(|it| !it.is_empty());
        exported.map(|(title, _)| title).chain(added).chain(built_in).map(clean).collect()
    }

    /// What follows `path` in each cell below it that a script has written.
    fn changed(&self, path: &str) -> impl Iterator<Item = &str> + use<'_> {
        let unit = self.host.story.units[self.host.unit as usize].id();
        let prefix = ecow::eco_format!("{unit}/{path}/");
        let cells = self.host.services.state.tables.range(prefix.clone()..);
        cells.map_while(move |(cell, _)| cell.strip_prefix(prefix.as_str()))
    }

    /// An unset global named `max` or `int` must be nil, as it is in ChatMapper.
    fn is_only_built_in(&self, name: &str) -> bool {
        let services = &self.host.services;
        builtins::signature(name).is_some()
            && !services.handlers.shared.functions.contains_key(name)
            && services.plugins.with_function(name).is_none()
    }

    /// The fields that the export gives a record.
    fn fields(&self, table: &str, name: &str) -> Option<&'w Fields> {
        let unit = &self.host.story.units[self.host.unit as usize];
        if table == "Dialog" {
            return Some(&unit.node(*unit.nodes.get(name)?).head.fields);
        }
        unit.head
            .assets
            .iter()
            .find(|asset| {
                asset.table == table && (asset.name == name || clean(&asset.name) == name)
            })
            .map(|asset| &asset.fields)
    }

    fn key(&self, node: &str) -> Option<Key> {
        let unit = &self.host.story.units[self.host.unit as usize];
        Some(unit.ops[*unit.nodes.get(node)? as usize].key)
    }

    fn status(&self, node: &str) -> Option<&'static str> {
        let counts = self.host.services.state.counts(self.key(node)?);
        Some(match (counts.displayed, counts.offered) {
            (0, 0) => UNTOUCHED,
            (0, _) => OFFERED,
            _ => DISPLAYED,
        })
    }

    fn mark(&mut self, node: &str, status: &str) -> Result<(), Fault> {
        let key = self.key(node).ok_or_else(|| Fault::new("there is no such entry"))?;
        let counts = self.host.services.state.counts(key);
        let marked = match status {
            UNTOUCHED => (0, 0),
            OFFERED => (counts.offered.max(1), 0),
            DISPLAYED => (counts.offered, counts.displayed.max(1)),
            _ => {
                return Err(Fault::new(format!(
                    "a SimStatus is \"{UNTOUCHED}\", \"{OFFERED}\" or \"{DISPLAYED}\", not \"{status}\""
                )));
            }
        };
        self.host.change_counts(key, |counts| (counts.offered, counts.displayed) = marked);
        Ok(())
    }
}

fn field(fields: &Fields, title: &str) -> Option<Value> {
    fields
        .iter()
        .find(|(name, _)| *name == title || clean(name) == title)
        .map(|(_, value)| value.as_str().map_or_else(|| value.clone(), typed))
}

fn from_lua(value: &mlua::Value) -> mlua::Result<Value> {
    Ok(match value {
        mlua::Value::Nil => Value::Null,
        mlua::Value::Boolean(flag) => (*flag).into(),
        mlua::Value::Integer(number) => (*number).into(),
        mlua::Value::Number(number) => (*number).into(),
        mlua::Value::String(text) if text.as_bytes().len() > limits::STRING_BYTES => {
            return Err(mlua::Error::runtime(limits::string_too_long()));
        }
        mlua::Value::String(text) => text.to_string_lossy().into(),
        other => {
            return Err(mlua::Error::runtime(format!(
                "dialogue has no values of the type {}",
                other.type_name()
            )));
        }
    })
}
