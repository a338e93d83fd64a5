//! Finds a project's tables of translations, and reads those that have changed and are in memory.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Content, Files, Manifest};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::limits;
use crate::base::value::Name;
use crate::story::LocatedName;
use crate::story::locale::table::{self, TableContent, TableFile};
use crate::story::locale::{self, Translation};

/// The folder in which a table that is named like a locale needs no declaration.
pub(crate) const FOLDER: &str = "locales/";

/// What a manifest or a `.yarnproject` says about a locale.
#[derive(Debug, Clone, Default)]
pub(crate) struct Declared {
    /// All but its tables.
    pub(crate) locale: Translation,
    pub(crate) table: Option<LocatedName>,
}

/// Each table as it was last read: by its path, and by the two locales that it was read for.
#[derive(Debug, Clone, Default)]
pub(super) struct Tables(HashMap<(String, [Name; 2]), Result<Arc<TableFile>, Diagnostic>>);

impl Tables {
    pub(super) fn forget(&mut self, file: &str) {
        self.0.retain(|(path, _), _| path != file);
    }

    /// Every locale that is declared or has a table.
    pub(super) fn locales(
        &mut self,
        files: &Files,
        manifest: &Manifest,
        found: &mut Vec<Diagnostic>,
    ) -> Vec<Translation> {
        let mut named = Vec::new();
        for Declared { locale, table } in &manifest.locales {
            match table {
                Some(entry) if !files.contains_key(entry.name.as_str()) => {
                    let missing =
                        entry.error(Code::Missing, format!("there is no table `{}`", entry.name));
                    found.push(Diagnostic { severity: Severity::Warning, ..missing });
                    named.push((locale.clone(), None));
                }
                _ => named.push((locale.clone(), table.as_ref().map(|entry| entry.name.as_str()))),
            }
        }
        let declared: HashSet<_> = named.iter().filter_map(|(_, path)| *path).collect();
        for file in files.keys().filter(|file| !declared.contains(file.as_str())) {
            let locale =
                locale_of(file).map(|it| Translation { name: it.into(), ..Translation::default() });
            named.extend(locale.map(|locale| (locale, Some(file.as_str()))));
            found.extend(misnamed(file));
        }
        let mut locales = Vec::new();
        for (mut locale, path) in named {
            // The scripts are the source locale's table.
            let path = path.filter(|_| !locale::is_same(&locale.name, manifest.locale()));
            locale.files.extend(
                path.and_then(|path| self.table(path, &locale.name, files, manifest, found)),
            );
            merge(&mut locales, locale);
            if locales.len() > limits::LOCALES {
                let message =
                    format!("the project has more than the limit of {} locales", limits::LOCALES);
                found.push(Diagnostic::error(Code::Limit, path.unwrap_or(Manifest::FILE), message));
                break;
            }
        }
        locales
    }

    fn table(
        &mut self,
        path: &str,
        locale: &Name,
        files: &Files,
        manifest: &Manifest,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Arc<TableFile>> {
        let locales = [locale.clone(), manifest.locale().into()];
        let file = self.0.entry((path.to_owned(), locales.clone())).or_insert_with(|| {
            let content = match &files[path] {
                Content::Deferred(file) => TableContent::Deferred(file.clone()),
                held => TableContent::Held(held.source(path)?),
            };
            Ok(Arc::new(TableFile::new(path, content, locales)))
        });
        let file = file.clone().map_err(|unreadable| found.push(unreadable)).ok()?;
        if !file.is_deferred() {
            found.extend_from_slice(file.problems());
        }
        Some(file)
    }
}

/// The locale of a file such as `locales/pt-BR.po`.
fn locale_of(file: &str) -> Option<&str> {
    table_name(file).filter(|name| locale::is_tag(name))
}

/// The name, without its ending, of a table that is straight in that folder.
fn table_name(file: &str) -> Option<&str> {
    let (folder, name) = file.split_at_checked(FOLDER.len())?;
    let is_there = folder.eq_ignore_ascii_case(FOLDER) && !name.contains('/');
    Some(name.rsplit_once('.')?.0).filter(|_| is_there && table::has_ending(file))
}

fn misnamed(file: &str) -> Option<Diagnostic> {
    let name = table_name(file).filter(|name| !locale::is_tag(name))?;
    let message = format!("this table is not read, because `{name}` is no language tag");
    let help =
        "name it like `de.po` or `pt-BR.csv`, or give it as a locale's `table` in cueline.toml";
    Some(Diagnostic::new(Severity::Warning, Code::NearMiss, file, message).with_help(help))
}

fn merge(locales: &mut Vec<Translation>, mut more: Translation) {
    match locales.iter_mut().find(|known| locale::is_same(&known.name, &more.name)) {
        None => locales.push(more),
        Some(known) => {
            known.files.append(&mut more.files);
            known.assets = known.assets.take().or(more.assets);
        }
    }
}
