//! A project's file of translations, which is read no sooner and no further than is needed.

use std::sync::OnceLock;

#[cfg(feature = "tools")]
use super::Table;
use super::{Texts, read_rows};
use crate::base::deferred::Deferred;
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::base::value::Name;

#[derive(Debug)]
pub(crate) struct TableFile {
    path: String,
    content: TableContent,
    /// Its own locale, and then the source's.
    locales: [Name; 2],
    texts: OnceLock<(Texts, Vec<Diagnostic>)>,
    #[cfg(feature = "tools")]
    table: OnceLock<(Table, Vec<Diagnostic>)>,
}

#[derive(Debug)]
pub(crate) enum TableContent {
    Held(Source),
    Deferred(Deferred),
}

impl TableFile {
    pub(crate) fn new(path: &str, content: TableContent, locales: [Name; 2]) -> Self {
        Self {
            path: path.to_owned(),
            content,
            locales,
            texts: OnceLock::new(),
            #[cfg(feature = "tools")]
            table: OnceLock::new(),
        }
    }

    #[cfg(feature = "tools")]
    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    /// Whether its project loaded without reading it, and so does not know its problems.
    pub(crate) fn is_deferred(&self) -> bool {
        matches!(self.content, TableContent::Deferred(_))
    }

    /// Whether [`texts`](Self::texts) would take no time.
    pub(crate) fn is_read(&self) -> bool {
        self.texts.get().is_some()
    }

    pub(crate) fn texts(&self) -> &Texts {
        &self.read().0
    }

    pub(crate) fn problems(&self) -> &[Diagnostic] {
        #[cfg(feature = "tools")]
        if let Some((_, problems)) = self.table.get() {
            return problems;
        }
        &self.read().1
    }

    fn read(&self) -> &(Texts, Vec<Diagnostic>) {
        self.texts.get_or_init(|| {
            let read = |source: &Source| {
                let (locales, mut found) = (self.locales.each_ref().map(Name::as_str), Vec::new());
                (read_rows(source, locales, &mut found, drop).1, found)
            };
            match &self.content {
                TableContent::Held(source) => read(source),
                TableContent::Deferred(file) => {
                    let source = file.read().and_then(|bytes| Source::owning(&self.path, bytes));
                    source.map_or_else(|why| (Texts::default(), vec![why]), |it| read(&it))
                }
            }
        })
    }

    /// All of it. One that cannot be read has no rows, and says why among its problems.
    #[cfg(feature = "tools")]
    pub(crate) fn table(&self) -> &Table {
        let read = || {
            let mut found = Vec::new();
            let source = match &self.content {
                TableContent::Held(source) => Ok(source.shared()),
                TableContent::Deferred(file) => {
                    file.kept().and_then(|bytes| Source::decode(&self.path, bytes))
                }
            };
            let source = source.map_err(|why| found.push(why));
            let source = source.unwrap_or_else(|()| Source::new(&self.path, String::new()));
            (Table::read(source, &self.locales[0], &self.locales[1], &mut found), found)
        };
        &self.table.get_or_init(read).0
    }
}
