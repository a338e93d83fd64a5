//! Reads a theme one key at a time, so that every problem is reported and not only the first.

use cueline::{Code, Diagnostic, Errors, Severity, Source, closest};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::Theme;

/// A number from `LEAST` to `MOST`.
pub(super) fn within<'de, D: Deserializer<'de>, const LEAST: u32, const MOST: u32>(
    deserializer: D,
) -> Result<f32, D::Error> {
    let number = f32::deserialize(deserializer)
        .ok()
        .filter(|number| (LEAST as f32..=MOST as f32).contains(number));
    number.ok_or_else(|| D::Error::custom(format!("expected a number from {LEAST} to {MOST}")))
}

pub(super) fn theme(source: &Source) -> Result<(Theme, Vec<Diagnostic>), Errors> {
    let error = |code, error: &toml::de::Error| {
        source.diagnostic(Severity::Error, code, error.span().unwrap_or_default(), error.message())
    };
    let (root, broken) = DeTable::parse_recoverable(source.text());
    let mut found =
        Errors::among(broken.iter().map(|broken| error(Code::Syntax, broken)).collect())?;
    let mut usable = DeTable::new();
    for (name, section) in root.into_inner() {
        let mut accepts = |value: DeValue<'_>, key: &Spanned<DeString<'_>>| {
            let refusal =
                deserialize(alone(name.clone(), Spanned::new(section.span(), value))).err();
            found.extend(refusal.as_ref().map(|refusal| {
                unknown_key(refusal, key, source).unwrap_or_else(|| error(Code::BadValue, refusal))
            }));
            refusal.is_none()
        };
        let DeValue::Table(keys) = section.get_ref() else {
            accepts(section.get_ref().clone(), &name);
            continue;
        };
        if accepts(DeValue::Table(DeTable::new()), &name) {
            let keys = keys.clone().into_iter().filter(|(key, value)| {
                accepts(DeValue::Table(alone(key.clone(), value.clone())), key)
            });
            usable
                .insert(name.clone(), Spanned::new(section.span(), DeValue::Table(keys.collect())));
        }
    }
    found.sort_by_key(|problem| (problem.line, problem.column));
    let warnings = Errors::among(found)?;
    Ok((deserialize(usable).map_err(|refusal| error(Code::BadValue, &refusal))?, warnings))
}

fn alone<'a>(key: Spanned<DeString<'a>>, value: Spanned<DeValue<'a>>) -> DeTable<'a> {
    [(key, value)].into_iter().collect()
}

fn deserialize(table: DeTable<'_>) -> Result<Theme, toml::de::Error> {
    Theme::deserialize(toml::de::Deserializer::from(Spanned::new(0..0, table)))
}

/// The warning for a key that serde refused as unknown. Its message is the one list of the known ones.
fn unknown_key(
    refusal: &toml::de::Error,
    key: &Spanned<DeString<'_>>,
    source: &Source,
) -> Option<Diagnostic> {
    let name = key.get_ref();
    let expected = refusal.message().strip_prefix(&format!("unknown field `{name}`"))?;
    let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    let help = match closest(name, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the keys here are {}", known.join(", ")),
    };
    let warning = source.diagnostic(
        Severity::Warning,
        Code::UnknownKey,
        key.span(),
        format!("`{name}` means nothing here, and is ignored"),
    );
    Some(warning.with_help(help))
}
