//! Reads a map key by key, and reports the keys that nothing asked for.

use super::Data;
use crate::base::diagnostic::{Code, Report, closest};
use crate::base::source::Span;
use crate::base::value::Name;
use crate::base::version;
use crate::model::script::Named;

pub(crate) struct Table<'a> {
    what: &'static str,
    pub(crate) span: Span,
    entries: &'a [(Named, Data)],
    asked: Vec<&'static str>,
}

impl<'a> Table<'a> {
    pub(super) fn new(what: &'static str, span: Span, entries: &'a [(Named, Data)]) -> Self {
        Self { what, span, entries, asked: Vec::new() }
    }

    /// The value under `key`, even if it is null.
    pub(crate) fn get_or_null(&mut self, key: &'static str) -> Option<&'a Data> {
        self.asked.push(key);
        self.entries.iter().find(|(name, _)| name.name == key).map(|(_, value)| value)
    }

    /// The value under `key`. Null is as good as absent.
    pub(crate) fn get(&mut self, key: &'static str) -> Option<&'a Data> {
        self.get_or_null(key).filter(|value| !value.is_null())
    }

    pub(crate) fn require(
        &mut self,
        key: &'static str,
        report: &mut Report<'_>,
    ) -> Option<&'a Data> {
        self.get(key).or_else(|| self.missing(key, report))
    }

    pub(crate) fn missing<T>(&self, key: &str, report: &mut Report<'_>) -> Option<T> {
        let near = closest(key, self.entries.iter().map(|(name, _)| name.name.as_str()))
            .filter(|near| *near != key);
        report.error(Code::Missing, self.span, format!("{} needs `{key}`", self.what)).help =
            near.map(|near| format!("is `{near}` meant to be it?"));
        None
    }

    pub(crate) fn text(&mut self, key: &'static str, report: &mut Report<'_>) -> Option<Name> {
        self.get(key)?.text(report)
    }

    pub(crate) fn named(&mut self, key: &'static str, report: &mut Report<'_>) -> Option<Named> {
        self.get(key)?.named(report)
    }

    pub(crate) fn flag(&mut self, key: &'static str, report: &mut Report<'_>) -> bool {
        self.get(key).and_then(|value| value.flag(report)).unwrap_or(false)
    }

    pub(crate) fn list(&mut self, key: &'static str, report: &mut Report<'_>) -> &'a [Data] {
        self.get(key).map_or(&[], |value| value.list(report))
    }

    pub(crate) fn entries(
        &mut self,
        key: &'static str,
        report: &mut Report<'_>,
    ) -> &'a [(Named, Data)] {
        self.get(key)
            .and_then(|value| value.entries(&format!("`{key}`"), report))
            .unwrap_or_default()
    }

    /// The one of `options` that the value under `key` names.
    pub(crate) fn choice<T: Copy>(
        &mut self,
        key: &'static str,
        options: &[(&str, T)],
        report: &mut Report<'_>,
    ) -> Option<T> {
        let Named { name, span } = self.named(key, report)?;
        let found = options.iter().find(|(option, _)| name == *option).map(|(_, meaning)| *meaning);
        if found.is_none() {
            let names: Vec<_> = options.iter().map(|(option, _)| *option).collect();
            let error = report.error(Code::BadValue, span, format!("`{key}` cannot be `{name}`"));
            error.help(format!("it is one of {}", names.join(", ")));
            error.offer(names.iter().copied()).suggest(&name, names);
        }
        found
    }

    /// The entries that nothing has asked for.
    pub(crate) fn rest(&self) -> impl Iterator<Item = &'a (Named, Data)> {
        self.entries.iter().filter(|(key, _)| !self.asked.contains(&key.name.as_str()))
    }

    /// Warns of those entries.
    pub(crate) fn finish(self, report: &mut Report<'_>) {
        for (Named { name, span }, _) in self.rest() {
            let warning = report.warn(
                Code::UnknownKey,
                *span,
                format!("`{name}` means nothing in {}, and is ignored", self.what),
            );
            warning.offer(self.asked.iter().copied()).suggest(name, self.asked.iter().copied());
        }
    }
}

impl Table<'_> {
    /// Whether this release reads the format version that the table names. If not, the report says so.
    pub(crate) fn has_known_version(&mut self, report: &mut Report<'_>) -> bool {
        self.get(version::MARK).is_none_or(|data| {
            let written = data.scalar(report).map(ToString::to_string);
            written.is_some_and(|written| version::accepts(&written, data.span, report))
        })
    }
}
