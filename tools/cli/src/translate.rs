//! `cueline tag`, `cueline translate`, `cueline voice` and `cueline words`.

use std::io::Write;
use std::path::{Path, PathBuf};

use cueline::tools::{self, TableFormat, Tagging, Updated, WordCount};
use cueline::{Diagnostic, Printable};
use cueline_presenters::Theme;

use crate::exit::{Exit, counted, note};
use crate::progress;
use crate::workspace::{Workspace, check_free, has_ending, read_file, write_in};

#[derive(clap::Args)]
pub(crate) struct Tag {
    /// A project's folder, or one script
    path: PathBuf,
    /// Write nothing, and fail if any line lacks an id of its own
    #[arg(long)]
    check: bool,
}

pub(crate) fn tag(options: &Tag) -> Result<(), Exit> {
    let workspace = Workspace::read(&options.path)?;
    workspace.check_changeable()?;
    let Workspace { root, project, folder } = workspace;
    let Tagging { scripts, problems, .. } =
        progress::during("tagging", || tools::tag_each(&project));
    root.show(&problems);
    let mut has_failed = problems.iter().any(Diagnostic::is_error);
    if scripts.is_empty() && !has_failed {
        note("every line has an id");
    }
    progress::each("writing", &scripts, |script| {
        let (path, mut ids) = (Printable(&script.draft.path), counted(script.added, "id"));
        if script.replaced > 0 {
            ids += &format!(", {} in place of a pasted one", script.replaced);
        }
        if options.check {
            has_failed = true;
            note(format_args!("{path}: lacks {ids}"));
        } else if let Err(refusal) = write_in(folder.root(), &script.draft) {
            has_failed = true;
            refusal.report();
        } else {
            note(format_args!("{path}: added {ids}"));
        }
        Ok::<_, Exit>(())
    })?;
    if has_failed { Err(Exit::Content) } else { Ok(()) }
}

#[derive(clap::Args)]
pub(crate) struct Translate {
    /// A project's folder, or a .yarnproject
    path: PathBuf,
    /// Update or start this locale's table. Repeatable [default: every locale of the project]
    #[arg(long, value_name = "L")]
    locale: Vec<String>,
    /// The kind of a new table
    #[arg(long, value_enum, default_value = "po")]
    format: Format,
    /// Write nothing, and fail if any table is out of date
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Po,
    Csv,
}

pub(crate) fn translate(options: &Translate) -> Result<(), Exit> {
    let Workspace { root, mut project, mut folder } = Workspace::load_to_change(&options.path)?;
    if !folder.is_recursive() {
        return Err(Exit::Usage("only a project's folder has tables to write; name that".into()));
    }
    let (theme, _) = Theme::of(&project).map_err(|errors| root.refuse(&errors))?;
    let source = project.clone();
    let texts = texts(&source, &theme);
    let labels = as_labels(&texts);
    let format = match options.format {
        Format::Po => TableFormat::Po,
        Format::Csv => TableFormat::Csv,
    };
    let mut is_outdated = false;
    for locale in locales(options, &project)? {
        let tables = progress::during("updating tables", || {
            progress::detail(&locale);
            tools::update_tables(&project, &locale, format, &labels)
        })
        .map_err(|errors| root.refuse(&errors))?;
        for table in tables {
            if table.has_changed && !options.check {
                write_in(folder.root(), &table.draft)?;
            }
            is_outdated |= table.has_changed && options.check;
            note(summary(&table, options.check));
        }
        // Several locales may share one sheet.
        progress::during("reading", || project.apply(folder.scan()))
            .map_err(|errors| root.refuse(&errors))?;
    }
    if is_outdated { Err(Exit::Content) } else { Ok(()) }
}

/// The texts of the presenters and of the player that a project's tables are to have, each with its id.
pub(crate) fn texts<'a>(project: &'a cueline::Project, theme: &'a Theme) -> Vec<(String, &'a str)> {
    let mut texts = theme.texts();
    let players = cueline_player::labels(project, theme).into_iter();
    texts.extend(players.map(|(id, text)| (id.to_owned(), text)));
    texts
}

/// [`texts`] as the runtime's tools take them.
pub(crate) fn as_labels<'a>(texts: &'a [(String, &str)]) -> Vec<(&'a str, &'a str)> {
    texts.iter().map(|(id, text)| (id.as_str(), *text)).collect()
}

fn locales(options: &Translate, project: &cueline::Project) -> Result<Vec<String>, Exit> {
    if !options.locale.is_empty() {
        return Ok(options.locale.clone());
    }
    let all = project.story().locales().into_iter().filter(|it| *it != project.manifest().locale());
    Some(all.map(str::to_owned).collect::<Vec<_>>()).filter(|all| !all.is_empty()).ok_or_else(
        || {
            Exit::Usage(
                "the project has no translations yet; start one, as with --locale de".into(),
            )
        },
    )
}

fn summary(table: &Updated, is_dry: bool) -> String {
    let Updated { translated, stale, missing, retired, .. } = table;
    let state = match (table.has_changed, is_dry) {
        (false, _) => "up to date",
        (true, false) => "written",
        (true, true) => "out of date",
    };
    let path = Printable(&table.draft.path);
    format!(
        "{path}: {state}; {translated} translated, {stale} stale, {missing} missing, {retired} retired"
    )
}

#[derive(clap::Args)]
pub(crate) struct Voice {
    /// A project's folder, or one script
    path: PathBuf,
    /// The folder to write the sheets in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The locale to be spoken [default: the source's]
    #[arg(long, value_name = "L")]
    locale: Option<String>,
    /// The folder of the sheets that were last recorded from [default: the one to write in]
    #[arg(long, value_name = "DIR")]
    since: Option<PathBuf>,
    /// Replace sheets that are already there, and whatever else was typed into them
    #[arg(long)]
    force: bool,
}

pub(crate) fn voice(options: &Voice) -> Result<(), Exit> {
    let Workspace { project, .. } = Workspace::load(&options.path)?;
    let locale = options.locale.as_deref().unwrap_or(project.manifest().locale());
    project.story().check_locale(locale).map_err(|unknown| Exit::usage(&unknown))?;
    let there = if options.out.is_dir() { sheets_in(&options.out)? } else { Vec::new() };
    let since = options.since.as_deref().map(sheets_in).transpose()?;
    let make =
        || tools::recording_scripts_since(&project, locale, since.as_ref().unwrap_or(&there));
    let sheets = progress::during("comparing clips", make).map_err(|errors| {
        errors.into_iter().for_each(note);
        Exit::Content
    })?;
    if !options.force {
        check_free(&options.out, &sheets)?;
    }
    progress::each("writing", &sheets, |sheet| {
        let path = options.out.join(&sheet.path);
        let read = there.iter().find(|(name, _)| is_same_file(name.as_ref(), &path));
        write_in(&options.out, &sheet.clone().replacing(read.map(|(_, bytes)| &bytes[..])))
    })?;
    note(format_args!("wrote {} in {}", counted(sheets.len(), "sheet"), options.out.display()));
    Ok(())
}

/// The path and content of each CSV file in a folder.
fn sheets_in(folder: &Path) -> Result<Vec<(String, Vec<u8>)>, Exit> {
    let entries = std::fs::read_dir(folder).map_err(|error| {
        Exit::Usage(format!("{}: it cannot be read: {error}", folder.display()))
    })?;
    let mut paths: Vec<_> = entries.flatten().map(|it| it.path()).collect();
    paths.retain(|it| has_ending(it, "csv") && it.is_file());
    paths.sort();
    paths.iter().map(|it| Ok((it.display().to_string(), read_file(it)?))).collect()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

#[derive(clap::Args)]
pub(crate) struct Words {
    /// A project's folder, or one script
    path: PathBuf,
    /// Write one JSON object for each speaker in each locale
    #[arg(long)]
    json: bool,
}

pub(crate) fn words(options: &Words) -> Result<(), Exit> {
    let project = Workspace::load(&options.path)?.project;
    let counts = progress::during("counting", || tools::word_counts(&project));
    let mut out = std::io::stdout().lock();
    if options.json {
        return Ok(counts
            .iter()
            .try_for_each(|count| crate::json::write_line(&mut out, &serde_json::json!(count)))?);
    }
    let figures = |it: &WordCount| [it.texts, it.words, it.characters, it.untranslated_words];
    writeln!(out, "locale     texts   words  characters  untranslated  speaker")?;
    for locale in counts.chunk_by(|one, other| one.locale == other.locale) {
        let total = std::array::from_fn(|at| locale.iter().map(|it| figures(it)[at]).sum());
        let rows =
            locale.iter().map(|it| (figures(it), it.speaker.as_str())).chain([(total, "(total)")]);
        for ([texts, words, characters, untranslated], speaker) in rows {
            let (name, speaker) = (Printable(&locale[0].locale).to_string(), Printable(speaker));
            writeln!(
                out,
                "{name:8} {texts:7} {words:7} {characters:11} {untranslated:13}  {speaker}"
            )?;
        }
    }
    Ok(())
}
