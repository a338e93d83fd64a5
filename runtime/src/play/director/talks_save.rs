//! Writes a save that bevy_talks can read.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Director;
use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::base::value::Value;
use crate::formats::graph;
use crate::formats::talks::{Database, FieldValue};
use crate::host::state::Counts;

#[derive(Default, Serialize)]
struct DialogueSave {
    variables: BTreeMap<String, FieldValue>,
    visits: BTreeMap<(i32, i32), VisitCount>,
}

#[derive(Serialize)]
struct VisitCount {
    offered: u32,
    displayed: u32,
}

/// Writes the variables, those that the game binds too, and the visit counts of every
/// `.dialogue.ron` database, as bevy_talks saves them.
///
/// Numbers become 32 bits wide, and a variable that is null is left out.
///
/// # Errors
/// Two databases have counts for the same entry id, which such a save cannot tell apart.
pub fn export_save<G: Any>(director: &mut Director<G>, game: &mut G) -> Result<String, Errors> {
    let story = director.core.project.shared_story();
    let (mut save, mut declared) = (DialogueSave::default(), BTreeMap::new());
    for (unit, index) in story.units.iter().zip(0..) {
        let path = unit.source.path();
        if !path.to_ascii_lowercase().ends_with(".dialogue.ron") {
            continue;
        }
        // The story has forgotten which variables are actors or localisations.
        let database = Database::parse(path, unit.source.text().as_bytes())?;
        for variable in database.variables {
            declared.entry(variable.name).or_insert(variable.initial);
        }
        let ids = database.conversations.iter().flat_map(|conversation| {
            let spoken = conversation.entries.iter().filter(|entry| !entry.is_group);
            spoken.map(|entry| (conversation.id, entry.id))
        });
        for id in BTreeSet::from_iter(ids) {
            let name = graph::node_name((id.0.into(), id.1.into()));
            let Some(node) = story.resolve(index, &name) else { continue };
            let Counts { offered, displayed, .. } =
                director.core.services.state.counts(story.visit_key(node));
            if (offered, displayed) != (0, 0)
                && save.visits.insert(id, VisitCount { offered, displayed }).is_some()
            {
                let message = format!(
                    "another database has counts for the entry {name} too, and a bevy_talks save holds only one"
                );
                return Err(Diagnostic::error(Code::Save, path, message).into());
            }
        }
    }
    let mut variables = director.variables(game);
    let mut values = variables.all();
    values.extend(declared.keys().filter_map(|name| Some((name.clone(), variables.get(name)?))));
    for (name, value) in values {
        let value = field_value(value, declared.get(&name));
        save.variables.extend(value.map(|value| (name, value)));
    }
    ron::ser::to_string_pretty(&save, ron::ser::PrettyConfig::default().new_line("\n"))
        .map_err(|error| Diagnostic::error(Code::Save, "", error.to_string()).into())
}

/// A value of the kind that its variable was `declared` as, where it still fits that.
fn field_value(value: Value, declared: Option<&FieldValue>) -> Option<FieldValue> {
    Some(match (value, declared) {
        (Value::Bool(flag), _) => FieldValue::Boolean(flag),
        (Value::Number(id), Some(FieldValue::Actor(_))) if f64::from(id as i32) == id => {
            FieldValue::Actor(id as i32)
        }
        (Value::Number(number), _) => FieldValue::Number(number as f32),
        (Value::Text(text), Some(FieldValue::Localization(_))) => FieldValue::Localization(text),
        (Value::Text(text), _) => FieldValue::Text(text),
        (Value::Null | Value::Array(_) | Value::Map(_), _) => return None,
    })
}
