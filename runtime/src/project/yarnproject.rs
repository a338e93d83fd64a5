//! `.yarnproject` files, which choose scripts, and `.ysls.json` files, which declare functions.

use std::collections::HashSet;
use std::sync::Arc;

use crate::base::diagnostic::{Code, Diagnostic, Report, Severity};
use crate::base::path;
use crate::base::source::{Source, Span};
use crate::base::value::{Name, Type};
use crate::formats;
use crate::formats::data::{self, Data, Table};
use crate::model::command::HandlerKind;
use crate::model::script::Named;
use crate::model::signature::Signature;
use crate::project::locales::Declared;
use crate::project::{Files, Manifest};
use crate::story::locale::Translation;
use crate::story::{LocatedName, Provided};

const PROJECT: &str = ".yarnproject";
const GODOT: &str = "res://";
const SCRIPT: &str = ".yarn";
const DEFINITIONS: &str = ".ysls.json";

/// Puts the scripts of each `.yarnproject` in its place, and adds what they declare to `manifest`.
///
/// Where `scripts` come from a scan of the folder, a project also decides which Yarn files below it are left out.
pub(crate) fn expand_projects(
    scripts: Vec<String>,
    files: &Files,
    is_scan: bool,
    manifest: &mut Manifest,
    found: &mut Vec<Diagnostic>,
) -> Vec<String> {
    // A build that cannot read projects leaves them among the scripts, where each is refused.
    let Some(parse) = formats::script_list(PROJECT) else { return scripts };
    let is_project = |file: &String| path::ends_with(file, PROJECT);
    let folders: Vec<_> = scripts
        .iter()
        .filter(|file| is_project(file))
        .map(|file| file.trim_end_matches(path::file_name(file)))
        .collect();
    let is_governed = |file: &String| {
        is_scan
            && path::ends_with(file, SCRIPT)
            && folders.iter().any(|folder| file.starts_with(folder))
    };
    let (mut expanded, mut definitions) = (Vec::new(), Vec::new());
    for file in &scripts {
        if is_project(file) && is_old_style(file, files) {
            // It lists no scripts, and is one itself, of declarations.
            let folder = file.trim_end_matches(path::file_name(file));
            expanded.extend(
                files
                    .keys()
                    .filter(|it| it.starts_with(folder) && path::ends_with(it, SCRIPT))
                    .cloned(),
            );
            expanded.push(file.clone());
        } else if is_project(file) {
            read(file, parse, files, found, |table, source, report| {
                expanded.extend(sources(table, files, report));
                definitions.extend(
                    table
                        .get("definitions")
                        .into_iter()
                        .flat_map(|globs| matching(&globs.names(report), files, report)),
                );
                settings(table, source, files, manifest, report);
            });
        } else if !is_governed(file) {
            expanded.push(file.clone());
        }
    }
    if definitions.is_empty() && expanded.iter().any(|file| path::ends_with(file, SCRIPT)) {
        definitions.extend(files.keys().filter(|file| path::ends_with(file, DEFINITIONS)).cloned());
    }
    let (mut seen, known) = (HashSet::new(), found.len());
    for file in definitions.iter().filter(|file| seen.insert(*file)) {
        read(file, parse, files, found, |table, source, report| {
            declare(table, source, manifest, report);
        });
    }
    // A game plays without its definitions, so a fault in them refuses nothing.
    found[known..].iter_mut().for_each(|problem| problem.severity = Severity::Warning);
    expanded
}

/// Whether a project file is from before Yarn Spinner 2.3, and so is Yarn and not JSON.
fn is_old_style(file: &str, files: &Files) -> bool {
    let is_yarn = |text: &str| {
        text.lines().any(|line| line.trim() == "---") && !text.trim_start().starts_with('{')
    };
    files[file].source(file).is_ok_and(|source| is_yarn(source.text()))
}

/// What a path in the project file `from` may be, from the project's folder, the likeliest first.
///
/// Godot's `res://` starts at a folder that holds `from`, which may be above the project's own.
fn readings(from: &str, written: &str) -> Vec<String> {
    let Some(rest) = written.strip_prefix(GODOT) else {
        return Vec::from_iter(path::join(from, written));
    };
    let folders = [0].into_iter().chain(from.match_indices('/').map(|(at, _)| at + 1));
    let inside = folders.filter_map(|end| path::join(&from[..end], rest));
    let above = rest.match_indices('/').filter_map(|(at, _)| path::join("", &rest[at + 1..]));
    inside.chain(above).collect()
}

/// The path of a table, which need not exist yet. `None` if it is outside the project.
fn table_path(from: &str, written: &str, files: &Files) -> Option<String> {
    let readings = readings(from, written);
    let has_folder = |file: &&String| match file.rsplit_once('/') {
        Some((folder, _)) => files.keys().any(|it| path::is_below(it, folder)),
        None => false,
    };
    let found = readings
        .iter()
        .find(|it| files.contains_key(*it))
        .or_else(|| readings.iter().find(has_folder));
    found
        .or(readings
            .first()
            .filter(|_| !written.starts_with(GODOT) || !written[GODOT.len()..].contains('/')))
        .cloned()
}

fn read(
    file: &str,
    parse: data::Parse,
    files: &Files,
    found: &mut Vec<Diagnostic>,
    with: impl FnOnce(&mut Table<'_>, &Arc<Source>, &mut Report<'_>),
) {
    let source = match files[file].bytes().and_then(|bytes| Source::decode(file, bytes)) {
        Ok(source) => Arc::new(source),
        Err(unreadable) => return found.push(unreadable),
    };
    let mut report = Report::new(&source);
    if let Some(data) = parse(&mut report)
        && let Some(mut table) = data.table("this file", &mut report)
    {
        with(&mut table, &source, &mut report);
    }
    found.append(&mut report.found);
}

/// The files that any of `globs` matches, from the folder of the file that is being read.
fn matching(globs: &[Named], files: &Files, report: &mut Report<'_>) -> Vec<String> {
    let from = report.source.path();
    let globs = globs.iter().filter_map(|glob| {
        if glob.name.starts_with(GODOT) {
            let mut readings = readings(from, &glob.name)
                .into_iter()
                .filter_map(|it| path::Glob::new("", &it).ok());
            return readings.find(|glob| files.keys().any(|file| glob.is_match(file)));
        }
        path::Glob::new(from, &glob.name)
            .map_err(|why| _ = report.warn(Code::BadValue, glob.span, why))
            .ok()
    });
    let globs: Vec<_> = globs.collect();
    files.keys().filter(|file| globs.iter().any(|glob| glob.is_match(file))).cloned().collect()
}

fn sources(table: &mut Table<'_>, files: &Files, report: &mut Report<'_>) -> Vec<String> {
    let included = table.get("sourcefiles").map_or_else(
        || vec![Named::new("**/*.yarn", Span::default())],
        |globs| globs.names(report),
    );
    let excluded = table.get("excludefiles").map(|globs| globs.names(report)).unwrap_or_default();
    let excluded: HashSet<_> = matching(&excluded, files, report).into_iter().collect();
    let mut sources = matching(&included, files, report);
    sources.retain(|file| path::ends_with(file, SCRIPT) && !excluded.contains(file));
    if sources.is_empty() {
        report.warn(Code::Missing, table.span, "this project matches no `.yarn` file");
    }
    sources
}

fn settings(
    table: &mut Table<'_>,
    source: &Arc<Source>,
    files: &Files,
    manifest: &mut Manifest,
    report: &mut Report<'_>,
) {
    let version =
        table.get("projectfileversion").or_else(|| table.missing("projectFileVersion", report));
    if let Some(version) = version.filter(|version| {
        version.number(report).is_some_and(|number| !(2.0..=4.0).contains(&number))
    }) {
        report.error(
            Code::Unsupported,
            version.span,
            "only versions 2 to 4 of `.yarnproject` are known",
        );
    }
    let language = table
        .get("baselanguage")
        .or_else(|| table.missing("baseLanguage", report))
        .and_then(|language| language.text(report));
    manifest.locale = manifest.locale.take().or(language);
    for (name, locale) in table.entries("localisation", report) {
        let Some(mut keys) = locale.table("a language", report) else { continue };
        let assets = keys.named("assets", report).and_then(|it| asset_folder(&it, files, report));
        let table = keys.named("strings", report).and_then(|Named { name, span }| {
            let path = table_path(source.path(), &name, files);
            if path.is_none() {
                report.warn(
                    Code::Missing,
                    span,
                    format!("the table `{name}` is outside the project, so it is not read"),
                );
            }
            Some(LocatedName::new(Named::new(path?, span), source))
        });
        // The keys of this file are read in lower case.
        let written = source.text()[name.span.range()].trim_matches(['"', '\'']);
        let locale = Translation { name: written.into(), assets, ..Translation::default() };
        manifest.locales.push(Declared { locale, table });
    }
}

fn asset_folder(
    Named { name, span }: &Named,
    files: &Files,
    report: &mut Report<'_>,
) -> Option<Name> {
    let has_files =
        |folder: &str| folder.is_empty() || files.keys().any(|file| path::is_below(file, folder));
    let readings = readings(report.source.path(), name);
    let problem = match readings.iter().find(|folder| has_files(folder)) {
        Some(folder) => return Some(folder.into()),
        None if readings.is_empty() => "is outside the project, so it is not read",
        None => "is missing",
    };
    report
        .warn(Code::Missing, *span, format!("the asset folder `{name}` {problem}"))
        .about("assets");
    None
}

fn declare(
    table: &mut Table<'_>,
    source: &Arc<Source>,
    manifest: &mut Manifest,
    report: &mut Report<'_>,
) {
    type Provide = fn(Signature) -> Provided;
    let sections: [(_, Provide); 2] = [
        ("functions", Provided::Function),
        ("commands", |signature| Provided::Handler(HandlerKind::Command, signature)),
    ];
    for (section, provide) in sections {
        for (name, signature) in
            table.list(section, report).iter().filter_map(|action| self::action(action, report))
        {
            manifest.game.provide(LocatedName::new(name, source), provide(signature));
        }
    }
}

/// One function or command. A type of the game's own, such as an object, can be anything.
fn action(data: &Data, report: &mut Report<'_>) -> Option<(Named, Signature)> {
    let kind = |table: &mut Table<'_>, key, report: &mut Report<'_>| {
        table.text(key, report).map(|name| Type::named(&name).unwrap_or(Type::Any))
    };
    let mut table = data.table("a definition", report)?;
    let name =
        table.get("yarnname").or_else(|| table.missing("YarnName", report))?.named(report)?;
    let result = kind(&mut table, "returntype", report)
        .or_else(|| kind(&mut table.get("return")?.table("a result", report)?, "type", report));
    let mut signature =
        Signature { rest: None, result: result.unwrap_or(Type::Any), ..Signature::any() };
    for parameter in table.list("parameters", report) {
        let mut parameter = parameter.table("a parameter", report)?;
        let kind = kind(&mut parameter, "type", report).unwrap_or(Type::Any);
        signature.names.push(parameter.text("name", report).unwrap_or_default());
        if parameter.flag("isparamsarray", report) {
            signature.rest = Some(kind);
            break;
        }
        signature.parameters.push(kind);
        if parameter.get("defaultvalue").is_none() {
            signature.required = signature.parameters.len();
        }
    }
    Some((name, signature))
}
