//! Builds the tree from each language's own parser. Each gives `None` once it has reported why.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use toml::de::{DeTable, DeValue};

use super::{Data, Shape};
use crate::base::diagnostic::{Code, Report};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::model::script::Named;

const TOML_DEPTH: usize = 80;

/// Reports a parser's message. Each has words of its own for its limits, which name none.
fn refuse(message: &str, span: Span, report: &mut Report<'_>) {
    let starts = |words: &[&str]| words.iter().any(|word| message.starts_with(word));
    let (code, message) = match message {
        _ if starts(&["budget breached: Depth", "Maximum nesting"]) => {
            (Code::Limit, limits::too_deep("data is"))
        }
        // TOML's parser stops a little short of our own limit.
        _ if message.contains("recurs")
            && crate::base::path::ends_with(report.source.path(), ".toml") =>
        {
            (Code::Limit, format!("data is nested deeper than the limit of {TOML_DEPTH}"))
        }
        _ if starts(&["budget"]) => {
            (Code::Limit, "aliases repeat more than the limit of four times the file".to_owned())
        }
        _ if let Some(rest) = message.strip_prefix("duplicate mapping key: ") => {
            let key = rest.rsplit_once(", set ").map_or(rest, |(key, _)| key);
            (Code::Syntax, format!("the key `{key}` is given twice"))
        }
        _ if message.contains(" limit") => (Code::Limit, message.to_owned()),
        _ => (Code::Syntax, message.to_owned()),
    };
    report.error(code, span, message);
}

pub(crate) fn toml(report: &mut Report<'_>) -> Option<Data> {
    let (root, errors) = DeTable::parse_recoverable(report.source.text());
    for error in &errors {
        refuse(error.message(), error.span().unwrap_or_default().into(), report);
    }
    errors
        .is_empty()
        .then(|| from_toml(&DeValue::Table(root.into_inner()), Span::default(), 0, report))?
}

fn from_toml(
    value: &DeValue<'_>,
    span: Span,
    depth: usize,
    report: &mut Report<'_>,
) -> Option<Data> {
    let mut refuse = |message| {
        report.error(Code::Limit, span, message);
        None
    };
    let shape = match value {
        _ if depth > limits::DEPTH => return refuse(limits::too_deep("data is")),
        DeValue::String(text) if text.len() > limits::STRING_BYTES => {
            return refuse(limits::string_too_long());
        }
        DeValue::String(text) => Shape::Scalar(text.as_ref().into()),
        DeValue::Integer(number) => Shape::Scalar(
            i128::from_str_radix(number.as_str(), number.radix())
                .map_or(f64::NAN, |whole| whole as f64)
                .into(),
        ),
        DeValue::Float(number) => Shape::Scalar(number.as_str().parse().unwrap_or(f64::NAN).into()),
        DeValue::Boolean(flag) => Shape::Scalar((*flag).into()),
        DeValue::Datetime(time) => Shape::Scalar(time.to_string().into()),
        DeValue::Array(items) => Shape::List(
            items
                .iter()
                .map(|item| from_toml(item.get_ref(), item.span().into(), depth + 1, report))
                .collect::<Option<_>>()?,
        ),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                Some((
                    Named::new(key.get_ref().as_ref(), key.span().into()),
                    from_toml(value.get_ref(), value.span().into(), depth + 1, report)?,
                ))
            });
            Shape::Map(entries.collect::<Option<_>>()?)
        }
    };
    Some(Data { shape, span })
}

/// How a deserializer's values get their spans.
trait Locate: Copy {
    fn value<'de, D: Deserializer<'de>>(
        self,
        deserializer: D,
        depth: usize,
    ) -> Result<Data, D::Error>;
}

/// Reads one value at this depth, and every value inside it.
#[derive(Clone, Copy)]
struct Seed<L>(L, usize);

impl<'de, L: Locate> DeserializeSeed<'de> for Seed<L> {
    type Value = Data;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Data, D::Error> {
        if self.1 > limits::DEPTH {
            Err(D::Error::custom(limits::too_deep("data is")))
        } else {
            self.0.value(deserializer, self.1)
        }
    }
}

impl<'de, L: Locate> Visitor<'de> for Seed<L> {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<Shape, E> {
        Ok(Shape::Scalar(Value::Null))
    }

    fn visit_none<E: Error>(self) -> Result<Shape, E> {
        self.visit_unit()
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<Shape, E> {
        Ok(Shape::Scalar(flag.into()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Shape, E> {
        Ok(Shape::Scalar(number.into()))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Shape, E> {
        Ok(Shape::Scalar(number.into()))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Shape, E> {
        Ok(Shape::Scalar(number.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Shape, E> {
        if text.len() > limits::STRING_BYTES {
            Err(E::custom(limits::string_too_long()))
        } else {
            Ok(Shape::Scalar(text.into()))
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(Self(self.0, self.1 + 1)).transpose())
            .collect::<Result<_, _>>()
            .map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Shape, A::Error> {
        let (inner, mut entries) = (Self(self.0, self.1 + 1), Vec::new());
        while let Some(key) = map.next_key_seed(inner)? {
            let Shape::Scalar(name) = key.shape else {
                return Err(A::Error::custom("a key must be text"));
            };
            entries.push((Named::new(name.to_string(), key.span), map.next_value_seed(inner)?));
        }
        Ok(Shape::Map(entries))
    }
}

/// serde_json gives no positions, so this follows it through the text, one value at a time.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a [u8],
    at: &'a Cell<usize>,
}

impl Locate for Cursor<'_> {
    fn value<'de, D: Deserializer<'de>>(
        self,
        deserializer: D,
        depth: usize,
    ) -> Result<Data, D::Error> {
        let is_between = |byte: &&u8| b" \t\n,:]}".contains(byte);
        let start =
            self.at.get() + self.text[self.at.get()..].iter().take_while(is_between).count();
        let mut is_escaped = false;
        let length = match &self.text[start..] {
            [b'"', rest @ ..] => {
                2 + rest
                    .iter()
                    .take_while(|byte| {
                        std::mem::replace(&mut is_escaped, false) || {
                            is_escaped = **byte == b'\\';
                            **byte != b'"'
                        }
                    })
                    .count()
            }
            [b'[' | b'{', ..] => 1,
            rest => rest.iter().take_while(|byte| !is_between(byte)).count(),
        };
        self.at.set((start + length).min(self.text.len()));
        Ok(Data {
            span: Span::from(start..self.at.get()),
            shape: deserializer.deserialize_any(Seed(self, depth))?,
        })
    }
}

pub(crate) fn json(report: &mut Report<'_>) -> Option<Data> {
    let text = report.source.text();
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let parsed =
        Seed(Cursor { text: text.as_bytes(), at: &Cell::new(0) }, 0).deserialize(&mut deserializer);
    let report_error = |error: serde_json::Error| {
        let at = report.source.offset(error.line(), 1) + error.column().saturating_sub(1);
        let message = error.to_string();
        let message =
            message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
        refuse(message, Span::from(at..at + 1), report);
    };
    parsed.and_then(|data| deserializer.end().map(|()| data)).map_err(report_error).ok()
}

#[cfg(feature = "yaml")]
pub(crate) fn yaml(report: &mut Report<'_>) -> Option<Data> {
    use serde::Deserialize;
    use serde_saphyr::{Location, Spanned};

    /// The parser counts depth itself here, since `Spanned` takes no seed.
    #[derive(Clone, Copy)]
    struct Marks;

    struct Bare(Shape);

    impl<'de> Deserialize<'de> for Bare {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_any(Seed(Marks, 0)).map(Self)
        }
    }

    impl Locate for Marks {
        fn value<'de, D: Deserializer<'de>>(
            self,
            deserializer: D,
            _: usize,
        ) -> Result<Data, D::Error> {
            let Spanned { value: Bare(shape), defined, .. } = Spanned::deserialize(deserializer)?;
            Ok(Data { shape, span: span(defined) })
        }
    }

    fn span(location: Location) -> Span {
        let start = location.span().byte_offset().unwrap_or(0) as usize;
        Span::from(start..start + location.span().byte_len().unwrap_or(0) as usize)
    }

    let text = report.source.text();
    // Aliases may repeat a few times what the file holds, and no more.
    let room = text.len() * 4 + 10_000;
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: limits::DEPTH, max_nodes: room, max_events: room, max_aliases: room, max_anchors: room, max_total_scalar_bytes: room * 16,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: room },
    };
    let parsed =
        serde_saphyr::with_deserializer_from_str_with_options(text, options, |deserializer| {
            Seed(Marks, 0).deserialize(deserializer)
        });
    let report_error = |error: serde_saphyr::Error| {
        let message = error.to_string();
        let message =
            message.split_once(" at line ").map_or(message.as_str(), |(message, _)| message);
        let at = error
            .location()
            .map_or(0, |at| report.source.offset(at.line() as usize, at.column() as usize));
        refuse(message, Span::from(at..at + 1), report);
    };
    parsed.map_err(report_error).ok()
}

/// JSON that may have comments and trailing commas, with every key in lower case.
#[cfg(feature = "yarn")]
pub(crate) fn lenient_json(report: &mut Report<'_>) -> Option<Data> {
    use jsonc_parser::ast::Value as Json;
    use jsonc_parser::common::Ranged;

    fn span(ranged: &impl Ranged) -> Span {
        Span::from(ranged.start()..ranged.end())
    }

    fn convert(json: &Json<'_>) -> Data {
        let shape = match json {
            Json::StringLit(text) => Shape::Scalar(text.value.as_ref().into()),
            Json::NumberLit(number) => {
                Shape::Scalar(number.value.parse().unwrap_or(f64::NAN).into())
            }
            Json::BooleanLit(flag) => Shape::Scalar(flag.value.into()),
            Json::NullKeyword(_) => Shape::Scalar(Value::Null),
            Json::Array(array) => Shape::List(array.elements.iter().map(convert).collect()),
            Json::Object(object) => Shape::Map(
                object
                    .properties
                    .iter()
                    .map(|it| {
                        (
                            Named::new(it.name.as_str().to_lowercase(), span(&it.name)),
                            convert(&it.value),
                        )
                    })
                    .collect(),
            ),
        };
        Data { shape, span: span(json) }
    }

    match jsonc_parser::parse_to_ast(report.source.text(), &Default::default(), &Default::default())
    {
        Ok(parsed) => Some(
            parsed
                .value
                .as_ref()
                .map_or(Data { shape: Shape::Scalar(Value::Null), span: Span::default() }, convert),
        ),
        Err(error) => {
            refuse(&error.kind().to_string(), span(&error.range()), report);
            None
        }
    }
}
