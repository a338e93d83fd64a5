//! JSON, YAML and TOML as one tree that knows where each value stands, so that one reader serves all.

mod parse;
mod table;

#[cfg(feature = "yarn")]
pub(crate) use parse::lenient_json;
#[cfg(feature = "yaml")]
pub(crate) use parse::yaml;
pub(crate) use parse::{json, toml};
pub(crate) use table::Table;

use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::base::value::{Fields, Name, Value};
use crate::model::script::Named;

/// Parses the report's source into a tree. `None` if it cannot, which is reported.
pub(crate) type Parse = fn(&mut Report<'_>) -> Option<Data>;

#[derive(Debug)]
pub(crate) struct Data {
    pub(crate) shape: Shape,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Scalar(Value),
    List(Vec<Data>),
    /// In the order written.
    Map(Vec<(Named, Data)>),
}

/// Each method that gives `None` or nothing for a value of the wrong kind has reported it.
impl Data {
    pub(crate) fn has_key(&self, key: &str) -> bool {
        matches!(&self.shape, Shape::Map(entries) if entries.iter().any(|(name, _)| name.name == key))
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.shape, Shape::Scalar(Value::Null))
    }

    pub(crate) fn expected<T>(&self, wanted: &str, report: &mut Report<'_>) -> Option<T> {
        let found = match &self.shape {
            Shape::Scalar(Value::Null) => "nothing".to_owned(),
            Shape::Scalar(Value::Text(text)) => {
                format!("the text \"{}\"", &text[..text.floor_char_boundary(40)])
            }
            Shape::Scalar(value) => format!("`{value}`"),
            Shape::List(_) => "a list".to_owned(),
            Shape::Map(_) => "keys and values".to_owned(),
        };
        report.error(Code::BadValue, self.span, format!("expected {wanted}, found {found}"));
        None
    }

    pub(crate) fn scalar(&self, report: &mut Report<'_>) -> Option<&Value> {
        if let Shape::Scalar(value) = &self.shape {
            Some(value)
        } else {
            self.expected("text, a number, true or false", report)
        }
    }

    /// Text. A number or a bool counts as it is written, since YAML reads `text: 007` as a number.
    pub(crate) fn text(&self, report: &mut Report<'_>) -> Option<Name> {
        match &self.shape {
            Shape::Scalar(Value::Text(text)) => Some(text.as_str().into()),
            Shape::Scalar(Value::Number(_) | Value::Bool(_)) => {
                report.source.text().get(self.span.range()).map(Name::from)
            }
            _ => self.expected("text", report),
        }
    }

    pub(crate) fn named(&self, report: &mut Report<'_>) -> Option<Named> {
        Some(Named::new(self.text(report)?, self.span))
    }

    pub(crate) fn number(&self, report: &mut Report<'_>) -> Option<f64> {
        match self.shape {
            Shape::Scalar(Value::Number(number)) if number.is_finite() => Some(number),
            _ => self.expected("a number", report),
        }
    }

    pub(crate) fn flag(&self, report: &mut Report<'_>) -> Option<bool> {
        if let Shape::Scalar(Value::Bool(flag)) = self.shape {
            Some(flag)
        } else {
            self.expected("true or false", report)
        }
    }

    pub(crate) fn list(&self, report: &mut Report<'_>) -> &[Self] {
        if let Shape::List(items) = &self.shape {
            items
        } else {
            self.expected("a list", report).unwrap_or_default()
        }
    }

    /// A list of texts, or one text alone.
    pub(crate) fn names(&self, report: &mut Report<'_>) -> Vec<Named> {
        let items =
            if let Shape::List(items) = &self.shape { items } else { std::slice::from_ref(self) };
        items.iter().filter_map(|item| item.named(report)).collect()
    }

    /// Keys and values. A key that comes twice is reported.
    pub(crate) fn entries(&self, what: &str, report: &mut Report<'_>) -> Option<&[(Named, Self)]> {
        let Shape::Map(entries) = &self.shape else {
            return self.expected(&format!("{what}, as keys and values"), report);
        };
        let mut seen = std::collections::HashMap::new();
        for (key, _) in entries {
            if let Some(earlier) = seen.insert(&key.name, key.span) {
                report.error(
                    Code::Duplicate,
                    key.span,
                    format!("the key `{}` is given twice", key.name),
                );
                report.relate_last(earlier, "the earlier key");
            }
        }
        Some(entries)
    }

    /// Keys and values that are read one by one. `what` names it in messages, as in `a speaker`.
    pub(crate) fn table(&self, what: &'static str, report: &mut Report<'_>) -> Option<Table<'_>> {
        Some(Table::new(what, self.span, self.entries(what, report)?))
    }

    /// Every scalar inside, under its path: `box.size` or `items.0`.
    pub(crate) fn flattened(&self) -> Vec<(Name, &Self)> {
        let mut leaves = Vec::new();
        self.flatten_into("", &mut leaves);
        leaves
    }

    pub(crate) fn flatten_into<'a>(&'a self, path: &str, leaves: &mut Vec<(Name, &'a Self)>) {
        let below = |key: &dyn std::fmt::Display| {
            if path.is_empty() { key.to_string() } else { format!("{path}.{key}") }
        };
        match &self.shape {
            Shape::Scalar(_) => leaves.push((path.into(), self)),
            Shape::List(items) => items
                .iter()
                .enumerate()
                .for_each(|(index, item)| item.flatten_into(&below(&index), leaves)),
            Shape::Map(entries) => entries
                .iter()
                .for_each(|(key, value)| value.flatten_into(&below(&key.name), leaves)),
        }
    }

    pub(crate) fn fields(&self, report: &mut Report<'_>) -> Fields {
        let leaves = self.entries("fields", report).map(|_| self.flattened()).unwrap_or_default();
        leaves
            .into_iter()
            .filter_map(|(path, leaf)| Some((path, leaf.scalar(report)?.clone())))
            .collect()
    }
}
