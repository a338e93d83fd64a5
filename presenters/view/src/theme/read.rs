//! Reads a theme one key at a time, so that every problem is reported and not only the first.

use cueline::{Asset, Code, Diagnostic, Errors, Project, Severity, Source, Stage, closest};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::{Look, Role, StyleOwner, Theme};

const FORMAT: &str = "cueline-format";
const EXTENDS: &str = "extends";
const SPEAKERS: &str = "speakers";
const STAGES: &str = "stages";
const BARKS: &str = "barks";
const STYLES: &str = "styles";
const LOCALES: &str = "locales";
/// The most themes in a chain of `extends`.
const CHAIN: usize = 16;
/// The most keys in all of a theme's looks together.
const KEYS: usize = 1_000_000;

type Key<'a> = Spanned<DeString<'a>>;
type Entry<'a> = (Key<'a>, Spanned<DeValue<'a>>);

/// A number from `LEAST` to `MOST`.
pub(super) fn within<'de, D: Deserializer<'de>, const LEAST: u32, const MOST: u32>(
    deserializer: D,
) -> Result<f32, D::Error> {
    let number = f32::deserialize(deserializer)
        .ok()
        .filter(|number| (LEAST as f32..=MOST as f32).contains(number));
    number.ok_or_else(|| D::Error::custom(format!("expected a number from {LEAST} to {MOST}")))
}

pub(super) fn theme(
    source: &Source,
    project: Option<&Project>,
) -> Result<(Theme, Vec<Diagnostic>), Errors> {
    let mut bases: Vec<Source> = Vec::new();
    while let Some(base) = base_of(bases.last().unwrap_or(source), project, |path| {
        path == source.path() || bases.len() >= CHAIN || bases.iter().any(|it| it.path() == path)
    })? {
        bases.push(base);
    }
    let (mut layers, mut found) = (Layers::default(), Vec::new());
    let assets = project
        .map(|project| project.assets().map(|asset| asset.path().to_owned()).collect::<Vec<_>>());
    for source in bases.iter().rev().chain([source]) {
        let mut reader = Reader { source, assets: assets.as_deref(), found: Vec::new() };
        let mut root = parse(source)?;
        root.remove(EXTENDS);
        reader.check_stages(&root);
        if let Some(barks) = root.remove_entry(BARKS) {
            merge(&mut layers.stages, [reader.style(barks)].into_iter().collect());
        }
        for (name, styles) in [
            (STYLES, &mut layers.styles),
            (SPEAKERS, &mut layers.speakers),
            (STAGES, &mut layers.stages),
            (LOCALES, &mut layers.locales),
        ] {
            merge(styles, root.remove(name).map(|own| reader.styles(own)).unwrap_or_default());
        }
        merge(&mut layers.look, reader.usable(root, &mut Vec::new()));
        reader.found.sort_by_key(|problem| (problem.line, problem.column));
        found.append(&mut reader.found);
    }
    if layers.keys() > KEYS {
        let message = format!(
            "the theme has more than the limit of {KEYS} keys, counting all for each speaker, stage and locale"
        );
        found.push(Diagnostic::new(Severity::Error, Code::Limit, source.path(), message));
    }
    let warnings = Errors::among(found)?;
    let refuse = |refusal: toml::de::Error| {
        Diagnostic::new(Severity::Error, Code::BadValue, source.path(), refusal.message())
    };
    Ok((layers.theme().map_err(refuse)?, warnings))
}

/// The keys of a theme and of all that it extends. A locale's lie over the look's, a stage's over
/// those, and a speaker's over all.
#[derive(Default)]
struct Layers<'a> {
    look: DeTable<'a>,
    locales: DeTable<'a>,
    /// The style of barks is among these, under its table's name.
    stages: DeTable<'a>,
    styles: DeTable<'a>,
    speakers: DeTable<'a>,
}

impl<'a> Layers<'a> {
    /// The keys that [`theme`](Self::theme) would read.
    fn keys(&self) -> usize {
        fn count(table: &DeTable<'_>) -> usize {
            table.values().map(|value| 1 + value.get_ref().as_table().map_or(0, count)).sum()
        }
        // Each layer multiplies the looks of those under it.
        let (mut looks, mut keys) = (1_usize, count(&self.look));
        for styles in [&self.locales, &self.stages, &self.speakers] {
            let own = count(styles).saturating_mul(looks);
            keys = keys.saturating_mul(styles.len() + 1).saturating_add(own);
            looks = looks.saturating_mul(styles.len() + 1);
        }
        let named = (count(&self.look) + count(&self.locales)).saturating_mul(self.styles.len());
        let named = named.saturating_add(count(&self.styles));
        keys.saturating_add(named.saturating_mul(self.locales.len() + 1))
    }

    fn theme(&self) -> Result<Theme, toml::de::Error> {
        let locales = self.locales.iter().map(|(name, style)| {
            Ok((name.to_string(), self.with_styles(styled(&self.look, style))?))
        });
        Ok(Theme {
            locales: locales.collect::<Result<_, _>>()?,
            ..self.with_styles(self.look.clone())?
        })
    }

    fn with_styles(&self, look: DeTable<'a>) -> Result<Theme, toml::de::Error> {
        let role = |key| stage(key).map_or(Role::Bark, Role::Stage);
        let stages = self.stages.iter().map(|(key, style)| (Some(role(key)), styled(&look, style)));
        let mut styles = Vec::new();
        for (name, style) in &self.styles {
            styles.push((StyleOwner::Labels(name.to_string()), deserialize(styled(&look, style))?));
        }
        for (role, look) in [(None, look.clone())].into_iter().chain(stages) {
            for (name, style) in &self.speakers {
                let owner = StyleOwner::Lines { role, speaker: Some(name.to_string()) };
                styles.push((owner, deserialize(styled(&look, style))?));
            }
            if role.is_some() {
                styles.push((StyleOwner::Lines { role, speaker: None }, deserialize(look)?));
            }
        }
        Ok(Theme { look: deserialize(look)?, styles, locales: Vec::new() })
    }
}

fn stage(number: &Key<'_>) -> Option<Stage> {
    number.get_ref().parse().ok().map(Stage)
}

fn styled<'a>(look: &DeTable<'a>, style: &Spanned<DeValue<'a>>) -> DeTable<'a> {
    let mut whole = look.clone();
    merge(&mut whole, style.get_ref().as_table().cloned().unwrap_or_default());
    whole
}

fn parse(source: &Source) -> Result<DeTable<'_>, Errors> {
    let (root, broken) = DeTable::parse_recoverable(source.text());
    Errors::among(
        broken
            .iter()
            .map(|error| {
                source.diagnostic(
                    Severity::Error,
                    Code::Syntax,
                    error.span().unwrap_or_default(),
                    error.message(),
                )
            })
            .collect(),
    )?;
    let mut root = root.into_inner();
    if let Some(version) = root.remove(FORMAT) {
        let written = source.text().get(version.span()).unwrap_or_default();
        cueline::check_format(written, source, version.span())?;
    }
    Ok(root)
}

/// The theme that `source` extends.
fn base_of(
    source: &Source,
    project: Option<&Project>,
    is_loop: impl Fn(&str) -> bool,
) -> Result<Option<Source>, Errors> {
    let Some(named) = parse(source)?.remove(EXTENDS) else { return Ok(None) };
    let refuse =
        |code, message: String| source.diagnostic(Severity::Error, code, named.span(), message);
    let path = named
        .get_ref()
        .as_str()
        .ok_or_else(|| refuse(Code::BadValue, "expected the path of a theme".into()))?;
    if is_loop(path) {
        return Err(refuse(
            Code::Limit,
            format!("themes extend each other in a loop, or past the limit of {CHAIN}"),
        )
        .into());
    }
    let missing = || {
        Err(refuse(Code::Missing, format!("there is no file `{path}`"))
            .with_help("a path starts from the project's folder"))
    };
    Ok(Some(project.and_then(|project| project.source(path)).unwrap_or_else(missing)?))
}

/// Lays `over` on `under`, table by table.
fn merge<'a>(under: &mut DeTable<'a>, over: DeTable<'a>) {
    for (key, value) in over {
        match (under.get_mut(&key).map(Spanned::get_mut), value.get_ref()) {
            (Some(DeValue::Table(under)), DeValue::Table(over)) => merge(under, over.clone()),
            _ => _ = under.insert(key, value),
        }
    }
}

fn deserialize(table: DeTable<'_>) -> Result<Look, toml::de::Error> {
    Look::deserialize(toml::de::Deserializer::from(Spanned::new(0..0, table)))
}

struct Reader<'a> {
    source: &'a Source,
    /// The project's assets. `None` for a theme that stands alone.
    assets: Option<&'a [String]>,
    found: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn check_stages(&mut self, root: &DeTable<'a>) {
        let stages = root.get(STAGES).and_then(|stages| stages.get_ref().as_table());
        for (key, _) in stages.into_iter().flatten().filter(|(key, _)| stage(key).is_none()) {
            let message = "a stage goes by its number, and the main one is 0";
            self.found.push(self.source.diagnostic(
                Severity::Error,
                Code::BadValue,
                key.span(),
                message,
            ));
        }
    }

    /// `[speakers]`, `[stages]`, `[styles]` or `[locales]`: any part of a look, under each one's name.
    fn styles(&mut self, styles: Spanned<DeValue<'a>>) -> DeTable<'a> {
        self.table(styles).into_iter().map(|entry| self.style(entry)).collect()
    }

    fn style(&mut self, (name, style): Entry<'a>) -> Entry<'a> {
        let (span, table) = (style.span(), self.table(style));
        (name, Spanned::new(span, DeValue::Table(self.usable(table, &mut Vec::new()))))
    }

    fn table(&mut self, value: Spanned<DeValue<'a>>) -> DeTable<'a> {
        let span = value.span();
        let DeValue::Table(table) = value.into_inner() else {
            self.found.push(self.source.diagnostic(
                Severity::Error,
                Code::BadValue,
                span,
                "expected a table of keys",
            ));
            return DeTable::new();
        };
        table
    }

    /// What a look accepts of the table at `path`. The rest is reported.
    fn usable(&mut self, table: DeTable<'a>, path: &mut Vec<Key<'a>>) -> DeTable<'a> {
        let mut usable = DeTable::new();
        for (key, value) in table {
            path.push(key.clone());
            let span = value.span();
            let kept = match value.into_inner() {
                DeValue::Table(inner) => self
                    .accepts(path, Spanned::new(span.clone(), DeValue::Table(DeTable::new())))
                    .then(|| DeValue::Table(self.usable(inner, path))),
                leaf => {
                    self.accepts(path, Spanned::new(span.clone(), leaf.clone())).then_some(leaf)
                }
            };
            usable.extend(kept.map(|kept| (key, Spanned::new(span, kept))));
            path.pop();
        }
        usable
    }

    /// Tries a theme that has nothing but this one value.
    fn accepts(&mut self, path: &[Key<'a>], value: Spanned<DeValue<'a>>) -> bool {
        self.check_files(&value);
        let alone = path.iter().rev().fold(value, |value, key| {
            Spanned::new(value.span(), DeValue::Table([(key.clone(), value)].into_iter().collect()))
        });
        let Err(refusal) = deserialize(self.table(alone)) else { return true };
        let bad = || {
            let (bytes, message) = (refusal.span().unwrap_or_default(), refusal.message());
            let mut error = self.source.diagnostic(Severity::Error, Code::BadValue, bytes, message);
            if let Some((wrong, known)) =
                message.strip_prefix("unknown variant `").and_then(|it| it.split_once('`'))
            {
                let known = || known.split('`').skip(1).step_by(2);
                error.offer(known());
                return error.with_suggestion(wrong, known());
            }
            error
        };
        self.found.push(self.unknown_key(&refusal, path).unwrap_or_else(bad));
        false
    }

    fn check_files(&mut self, value: &Spanned<DeValue<'a>>) {
        match (value.get_ref(), self.assets) {
            (DeValue::Array(items), _) => items.iter().for_each(|item| self.check_files(item)),
            (DeValue::String(entry), Some(assets))
                if let (path, _) = crate::text::split_family(entry)
                    && Asset::has_ending(path)
                    && !assets.iter().any(|asset| asset == path) =>
            {
                let near = closest(path, assets.iter().map(String::as_str))
                    .map(|near| format!("did you mean `{near}`?"));
                let missing = self.source.diagnostic(
                    Severity::Warning,
                    Code::Missing,
                    value.span(),
                    format!("there is no file `{path}`"),
                );
                self.found.push(missing.with_help(
                    near.unwrap_or_else(|| "a path starts from the project's folder".into()),
                ));
            }
            _ => {}
        }
    }

    /// The warning for a key that serde refused as unknown. Its message is the one list of the known ones.
    fn unknown_key(&self, refusal: &toml::de::Error, path: &[Key<'a>]) -> Option<Diagnostic> {
        let key = path.last()?;
        let expected = refusal.message().strip_prefix(&format!("unknown field `{key}`"))?;
        let at_root = [FORMAT, EXTENDS, SPEAKERS, STAGES, BARKS, STYLES, LOCALES]
            .into_iter()
            .filter(|_| path.len() == 1);
        let known: Vec<_> = expected.split('`').skip(1).step_by(2).chain(at_root).collect();
        let message = format!("`{key}` means nothing here, and is ignored");
        let mut warning =
            self.source.diagnostic(Severity::Warning, Code::UnknownKey, key.span(), message);
        warning.offer(known.iter().copied());
        Some(if known.contains(&key.get_ref().as_ref()) {
            warning.with_help("it belongs at the top of the theme")
        } else {
            let help = format!("the keys here are {}", known.join(", "));
            warning.with_help(help).with_suggestion(key.get_ref(), known)
        })
    }
}
