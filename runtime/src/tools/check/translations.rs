//! Finds translations that are missing, stale or orphaned, or that differ from their source.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::base::diagnostic::{Code, Diagnostic, Origin, Report, Severity, closest};
use crate::base::source::Span;
use crate::model::markup::{self, Form, Part, Selector, Standalone, Template};
use crate::project::Project;
use crate::story::Story;
use crate::story::locale::table::{Table, TableRow};
use crate::story::locale::{self, shown_values, stray_values};
use crate::tools::passage::{self, Passage};
use crate::tools::tables::{self, Wanted};

/// The tags whose values a translator may change, since they follow the rhythm of the words.
const TIMING: [&str; 4] = ["pause", "p", "speed", "sp"];
const UPDATE: &str = "`cueline translate` brings the tables up to date";

pub(in crate::tools) fn check(
    project: &Project,
    labels: &[(&str, &str)],
    found: &mut Vec<Diagnostic>,
) {
    let story = project.story();
    let mut locales = story.locales();
    locales.retain(|it| !locale::is_same(it, &story.locale));
    let wanted = if locales.is_empty() { Vec::new() } else { tables::wanted(project, labels) };
    for locale in locales {
        let mut used = HashSet::default();
        for text in &wanted {
            if let Some((table, row)) = story.row(locale, &text.id, text.source) {
                used.insert(std::ptr::from_ref(row));
                found.append(&mut check_row(text, table, row, locale, story));
            } else if let Some(passage) = &text.passage {
                found.append(&mut check_fields(passage, locale, story));
            }
        }
        // A table that is named and absent has been reported, and is the cause of all that is missing.
        let mut declared =
            project.manifest().locales.iter().filter(|it| locale::is_same(&it.locale.name, locale));
        if !declared
            .any(|it| it.table.as_ref().is_some_and(|table| project.bytes(&table.name).is_none()))
        {
            check_missing(&wanted, locale, story, found);
        }
        let ids: HashSet<_> = wanted.iter().map(|it| &it.id).collect();
        for table in story.translation(locale).iter().flat_map(|it| it.tables()) {
            let is_orphan = |row: &&TableRow| {
                row.is_in_use()
                    && !ids.contains(&row.id)
                    && !used.contains(&std::ptr::from_ref(*row))
            };
            found.extend(table.rows.iter().filter(is_orphan).map(|row| {
                let message =
                    format!("no text has the id `{}`, so this translation is never shown", row.id);
                table
                    .source
                    .diagnostic(
                        Severity::Warning,
                        Code::OrphanedTranslation,
                        row.span.range(),
                        message,
                    )
                    .with_help(UPDATE.to_owned())
            }));
        }
    }
}

/// Warns of each plural in a source text that lacks a form.
pub(super) fn check_source(passage: &Passage<'_>, story: &Story, found: &mut Vec<Diagnostic>) {
    if !passage.is_shadow() {
        let mut report = Report::new(&passage.unit.source);
        check_plurals(&passage.text.template, &story.locale, &mut report);
        found.append(&mut report.found);
    }
}

fn check_missing(wanted: &[Wanted<'_>], locale: &str, story: &Story, found: &mut Vec<Diagnostic>) {
    let (declared, chain) = (story.translation(locale), story.text_chain(locale));
    let is_covered = |text: &Wanted<'_>| {
        chain.iter().any(|it| text.has_field(it) || story.row(it, &text.id, text.source).is_some())
    };
    // A regional spelling of the source's language needs only the texts that differ.
    let is_regional = locale.split(['-', '_']).next() == story.locale.split(['-', '_']).next();
    if is_regional || declared.is_some_and(|it| it.is_partial) {
        return;
    }
    let own = declared.iter().flat_map(|it| it.tables()).find(|table| !table.is_string_table());
    let help = format!(
        "if `{locale}` is not meant to be whole, set `partial = true` under `[locales.{locale}]` in cueline.toml"
    );
    let missing =
        wanted.iter().filter(|text| !is_covered(text)).filter_map(|text| match &text.passage {
            Some(passage) => Some(passage.diagnostic(
                Severity::Warning,
                Code::MissingTranslation,
                format!("this has no `{locale}` translation"),
            )),
            None => {
                let span = own?
                    .rows
                    .iter()
                    .find(|row| row.id == text.id)
                    .map_or(Span::default(), |row| row.span);
                let message = format!("the label `{}` has no `{locale}` translation", text.id);
                Some(own?.source.diagnostic(
                    Severity::Warning,
                    Code::MissingTranslation,
                    span.range(),
                    message,
                ))
            }
        });
    let mut help = Some(help);
    found.extend(missing.map(|problem| problem.with_any_help(help.take()).with_subject(locale)));
}

fn check_row(
    text: &Wanted<'_>,
    table: &Table,
    row: &TableRow,
    locale: &str,
    story: &Story,
) -> Vec<Diagnostic> {
    let mut report = Report::new(&table.source);
    if row.status.is_stale || text.differs_from(row) {
        let old = if row.status.is_stale { &row.previous } else { &row.source };
        let was = if old.is_empty() { String::new() } else { format!("it was \"{old}\", and ") };
        let message = format!("the source of `{}` has changed since it was translated", text.id);
        report
            .warn(Code::StaleTranslation, row.span, message)
            .help(format!("{was}it is now \"{}\"", text.source));
    }
    if let Some(passage) = &text.passage {
        let template = passage.unit.parse_translation(
            passage.text,
            &row.text,
            Origin::Within(row.span),
            &mut report,
        );
        // A tag that the source has too has been reported there, or is the game's own.
        let own = tags(&passage.text.template);
        report.found.retain(|problem| {
            !own.iter().any(|tag| {
                let name = tag.split(['=', ' ', '/']).next().unwrap_or(tag);
                problem.subject() == Some(&markup::effect_subject(name))
            })
        });
        check_plurals(&template, locale, &mut report);
        compare(&template, &passage.text.template, row.span, story, &mut report);
    } else {
        report.found.append(&mut check_label(text.source, table, row, locale, story));
    }
    report.found
}

/// Compares a label whose source has values. The game may fill those in by its own rules, so these are only warnings.
fn check_label(
    source: &str,
    table: &Table,
    row: &TableRow,
    locale: &str,
    story: &Story,
) -> Vec<Diagnostic> {
    let source = Standalone::parse(source, Severity::Warning);
    let mut has_values = false;
    source.template.expressions(&mut |_| has_values = true);
    let mut report = Report::new(&table.source);
    if has_values && !source.problems.iter().any(Diagnostic::is_error) {
        let template =
            markup::parse(&row.text, Origin::Within(row.span), Severity::Warning, &mut report);
        report
            .found
            .retain(|problem| !source.problems.iter().any(|it| it.message == problem.message));
        check_plurals(&template, locale, &mut report);
        compare(&template, &source.template, row.span, story, &mut report);
    }
    report.found.into_iter().map(|it| Diagnostic { severity: Severity::Warning, ..it }).collect()
}

/// A graph's translated fields. Their segments need not match the source's, so an entry is compared whole.
fn check_fields(passage: &Passage<'_>, locale: &str, story: &Story) -> Vec<Diagnostic> {
    let mut report = Report::new(&passage.unit.source);
    let segments = match passage.at.filter(|_| passage.kind == passage::Kind::Line) {
        Some(at) => {
            let ops = story.node_op(at).ops.clone().map(|op| &story.op(at.with(op)).kind);
            ops.filter_map(|it| {
                if let crate::story::OpKind::Line(line) = it { Some(&line.text) } else { None }
            })
            .collect()
        }
        None => vec![passage.text],
    };
    if passage.text.beside(locale).is_some()
        && segments.first().is_some_and(|it| std::ptr::eq(*it, passage.text))
    {
        let whole = |parts: Vec<&Template>| {
            Template::from(parts.iter().flat_map(|it| it.parts.iter().cloned()).collect::<Vec<_>>())
        };
        let translated = whole(segments.iter().filter_map(|it| it.beside(locale)).collect());
        let source = whole(segments.iter().map(|it| &it.template).collect());
        compare(&translated, &source, passage.text.span, story, &mut report);
    }
    // A graph loads if it parses.
    let soften = |it: Diagnostic| Diagnostic {
        severity: Severity::Warning,
        message: format!("in `{locale}`: {}", it.message),
        ..it
    };
    report.found.into_iter().map(soften).collect()
}

fn compare(
    translation: &Template,
    source: &Template,
    span: Span,
    story: &Story,
    report: &mut Report<'_>,
) {
    let (wanted, mut has) = (shown_values(source), shown_values(translation));
    // A language may spell a number out in its plural's forms.
    translation.expressions(&mut |expr| has.push(expr.to_string()));
    let strays = stray_values(translation, source, story);
    for stray in &strays {
        let meant = closest(stray, wanted.iter().map(String::as_str))
            .or(wanted.iter().find(|it| !has.contains(it)).map(String::as_str));
        report.error(Code::Placeholder, span, format!("the source has no `{{{stray}}}`")).help =
            meant.map(|it| format!("did you mean `{{{it}}}`?"));
    }
    for lost in
        BTreeSet::from_iter(wanted.iter().filter(|it| strays.is_empty() && !has.contains(it)))
    {
        report.error(Code::Placeholder, span, format!("the translation leaves out `{{{lost}}}`"));
    }
    let (wanted, has) = (tags(source), tags(translation));
    let list = |tags: std::collections::btree_set::Difference<'_, String>| {
        tags.map(|tag| format!("`[{tag}]`")).collect::<Vec<_>>().join(", ")
    };
    for (verb, tags) in
        [("leaves out", list(wanted.difference(&has))), ("adds", list(has.difference(&wanted)))]
    {
        if !tags.is_empty() {
            report.warn(Code::TagsDiffer, span, format!("the translation {verb} {tags}"));
        }
    }
    if source.words_start() > 0 && translation.words_start() == 0 {
        report
            .warn(
                Code::TagsDiffer,
                span,
                "the translation leaves out the speaker, whose name then stays untranslated",
            )
            .help("start it with the name and a plain colon, as the source does");
    }
}

/// Each tag and marker, with its values. One that comes again is numbered if it is a marker, which the game hears each time.
fn tags(template: &Template) -> BTreeSet<String> {
    let mut tags = BTreeSet::new();
    for part in &template.parts {
        let Part::Tag(tag) = part else { continue };
        // Each language has readings of its own, or none.
        if tag.is_ruby() {
            continue;
        }
        let is_timing = TIMING.contains(&tag.name.as_str());
        let values = tag.properties.iter().filter(|_| !is_timing).map(|(key, value)| {
            if tag.name == key { format!("={value}") } else { format!(" {key}={value}") }
        });
        let mut written = format!("{}{}", tag.name, values.collect::<String>());
        match tag.form {
            Form::Close => continue,
            Form::Open => {}
            Form::Point => written.push('/'),
        }
        let mut nth = 1;
        let numbered = |nth| if nth == 1 { written.clone() } else { format!("{written} ({nth})") };
        while !tags.insert(numbered(nth)) && tag.form == Form::Point && !is_timing {
            nth += 1;
        }
    }
    tags
}

/// Warns of a `plural` or `ordinal` that lacks a form which an everyday whole number needs.
fn check_plurals(template: &Template, locale: &str, report: &mut Report<'_>) {
    for part in &template.parts {
        let Part::Select(selector @ (Selector::Plural | Selector::Ordinal), tag) = part else {
            continue;
        };
        let has = |form: &str| tag.properties.iter().any(|(key, _)| key.eq_ignore_ascii_case(form));
        let mut needs = (0..=111).filter_map(|number: u32| {
            Some((selector.category(&number.to_string(), locale)?, number))
        });
        // One form for every number is a choice, not an oversight.
        let is_uniform =
            has("other") && tag.properties.iter().filter(|(key, _)| *key != "value").count() == 1;
        if let Some((form, number)) = needs.find(|(form, _)| !is_uniform && !has(form)) {
            report.warn(
                Code::PluralForm,
                tag.span,
                format!("`{locale}` needs the form `{form}` here, as for {number}"),
            );
        }
    }
}
