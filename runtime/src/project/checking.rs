//! What a manifest says about locales, and about how the project is checked.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::Manifest;
use super::locales::Declared;
use super::manifest::inside;
use crate::base::diagnostic::{Code, Diagnostic, Report};
use crate::base::source::Source;
use crate::base::value::{Fields, Value};
use crate::formats::data::{Data, Table};
use crate::model::script::Named;
use crate::story::LocatedName;
use crate::story::locale::{self, Translation};

const DEFAULT_WINDOW: (u32, u32) = (1280, 720);
const WINDOW_SIDES: std::ops::RangeInclusive<u32> = 16..=16384;

/// The manifest's `[check]` and `[samples]`.
#[derive(Debug, Clone, Default)]
pub(super) struct Checking {
    windows: Vec<(u32, u32)>,
    allowed: Vec<Code>,
    samples: Fields,
}

impl Manifest {
    /// The widths and heights, in logical pixels, of the windows that text must fit in.
    pub fn windows(&self) -> &[(u32, u32)] {
        if self.checking.windows.is_empty() { &[DEFAULT_WINDOW] } else { &self.checking.windows }
    }

    /// The value that checks give to each of these variables and functions.
    pub fn samples(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.checking.samples.iter()
    }

    /// Whether warnings of this kind are not to be reported.
    pub fn allows(&self, code: Code) -> bool {
        self.checking.allowed.contains(&code)
    }

    /// Drops the warnings that the manifest [allows](Self::allows), and puts the other diagnostics
    /// in the order of files and lines.
    pub fn sift(&self, found: &mut Vec<Diagnostic>) {
        found.retain(|problem| problem.is_error() || !self.allows(problem.code));
        found.sort_by(|one, other| {
            (&one.file, one.line, one.column).cmp(&(&other.file, other.line, other.column))
        });
    }

    pub(super) fn read_checking(&mut self, table: &mut Table<'_>, report: &mut Report<'_>) {
        if let Some(samples) = table.get("samples").map(|samples| samples.fields(report)) {
            let plain = samples
                .iter()
                .map(|(name, value)| (crate::model::expr::variable_name(name), value.clone()));
            self.checking.samples = plain.collect();
        }
        let Some(mut check) = table.get("check").and_then(|it| it.table("`[check]`", report))
        else {
            return;
        };
        for Named { name, span } in
            check.get("windows").map(|it| it.names(report)).unwrap_or_default()
        {
            match window(&name) {
                Some(size) => self.checking.windows.push(size),
                None => report
                    .error(Code::BadValue, span, format!("`{name}` is no size of a window"))
                    .help("write it like \"1280x720\", with sides from 16 to 16384"),
            }
        }
        for Named { name, span } in
            check.get("allow").map(|it| it.names(report)).unwrap_or_default()
        {
            match name.parse() {
                Ok(code) => self.checking.allowed.push(code),
                Err(Diagnostic { message, .. }) => _ = report.error(Code::BadValue, span, message),
            }
        }
        check.finish(report);
    }

    pub(super) fn read_locales(
        &mut self,
        table: &mut Table<'_>,
        source: &Arc<Source>,
        report: &mut Report<'_>,
    ) {
        for (name, data) in table.entries("locales", report) {
            if !locale::is_tag(&name.name) {
                report
                    .error(Code::BadValue, name.span, format!("`{}` is no locale", name.name))
                    .help("write a language tag, such as `de` or `pt-BR`");
            }
            self.locales.extend(declared(name, data, source, report));
        }
        for (name, text) in table.entries("labels", report) {
            let text = text.named(report).map(|text| LocatedName::new(text, source));
            self.labels.extend(text.map(|text| (format!("labels.{}", name.name), text)));
        }
    }
}

fn window(text: &str) -> Option<(u32, u32)> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| WINDOW_SIDES.contains(side));
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    Some((side(width)?, side(height)?))
}

fn declared(
    name: &Named,
    data: &Data,
    source: &Arc<Source>,
    report: &mut Report<'_>,
) -> Option<Declared> {
    let mut keys = data.table("a locale", report)?;
    let mut path = |key| keys.named(key, report).and_then(|named| inside(named, source, report));
    let (table, assets) = (path("table"), path("assets").map(|folder| folder.name));
    let locale = Translation {
        name: name.name.clone(),
        files: Vec::new(),
        fallback: keys.text("fallback", report),
        is_partial: keys.flag("partial", report),
        assets,
    };
    keys.finish(report);
    Some(Declared { locale, table })
}

/// Reads a code as it prints, such as `near-miss`.
impl std::str::FromStr for Code {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        let read: Result<_, serde::de::value::Error> = Self::deserialize(name.into_deserializer());
        let example = "a warning shows its own in brackets, as in `warning[near-miss]`";
        read.map_err(|_| {
            Diagnostic::error(Self::BadValue, "", format!("`{name}` is no code; {example}"))
        })
    }
}
