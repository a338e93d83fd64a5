//! The runtime's diagnostics: the list of all, and those of one record.

use cueline::talks::Place;
use cueline::{Code, Diagnostic, Severity};
use egui::{Context, RichText, ScrollArea, TopBottomPanel, Ui};

use super::verbs::Verb;
use super::{Action, Panel, style, widgets};
use crate::document::Subject;
use crate::session::Problem;

pub(super) fn worst<'a>(problems: impl Iterator<Item = &'a Problem>) -> Option<Severity> {
    let rank =
        |it: &Severity| [Severity::Warning, Severity::Error].iter().position(|own| own == it);
    problems.map(|it| it.diagnostic.severity).max_by_key(rank)
}

/// The message without the entry's address, which the editor shows in its own way.
pub(super) fn message(diagnostic: &Diagnostic) -> String {
    let message = diagnostic.message_without_entry();
    diagnostic.help.as_ref().map_or(message.to_owned(), |help| format!("{message}; {help}"))
}

fn location(problem: &Problem, panel: &Panel<'_>) -> String {
    match (problem.place().filter(|_| problem.path.is_none()), &problem.diagnostic) {
        (Some(Place::Entry(conversation, entry)), _) => format!("Entry {conversation}:{entry}"),
        (Some(Place::Conversation(id)), _) => format!("Conversation {id}"),
        (Some(Place::Actor(id)), _) => widgets::actor_name(panel.database(), id),
        (Some(Place::Variable(_)), _) => "Variable".into(),
        (None, Diagnostic { file, line, column, .. }) => format!("{file}:{line}:{column}"),
    }
}

pub(crate) fn show(context: &Context, panel: &mut Panel<'_>) {
    let list = TopBottomPanel::bottom("problems").resizable(true).default_height(130.0);
    list.show_animated(context, panel.view.shows_problems, |ui| {
        widgets::heading(ui, "Problems", None);
        let (problems, height) = (&panel.session.problems, ui.spacing().interact_size.y);
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            height,
            problems.len(),
            |ui, rows| {
                for problem in &problems[rows] {
                    let text =
                        format!("{}: {}", location(problem, panel), message(&problem.diagnostic));
                    let subject = problem.place().map(Subject::from);
                    let is_selected = subject.as_ref() == Some(&panel.view.selection);
                    let color = style::severity(problem.diagnostic.severity);
                    let row = widgets::item(ui, is_selected, &text, color).on_hover_text(&text);
                    if row.double_clicked() {
                        open(problem, panel);
                    } else if let Some(subject) = subject.filter(|_| row.clicked()) {
                        panel.view.go_to(subject);
                    }
                }
            },
        );
    });
}

fn open(problem: &Problem, panel: &mut Panel<'_>) {
    let line = problem.diagnostic.line;
    panel.actions.extend(problem.path.clone().map(|path| Action::OpenText(path, line)));
}

/// The problems of one record, in full.
pub(super) fn of(ui: &mut Ui, place: Place, panel: &mut Panel<'_>) {
    for Problem { diagnostic, .. } in
        panel.session.problems.iter().filter(|it| it.places.contains(&place))
    {
        ui.colored_label(
            style::severity(diagnostic.severity),
            format!("⚠ {}", message(diagnostic)),
        );
        if panel.session.is_editable()
            && diagnostic.code == Code::Duplicate
            && !matches!(place, Place::Variable(_))
        {
            Verb::Renumber.item(ui, panel);
        }
    }
}

/// Why a file cannot be shown, with its lines.
pub(super) fn instead_of_canvas(ui: &mut Ui, panel: &mut Panel<'_>) {
    ui.heading(format!("{} cannot be shown", panel.session.name()));
    ui.label("It opens as soon as it is mended and saved.");
    ScrollArea::vertical().show(ui, |ui| {
        for problem @ Problem { diagnostic, .. } in panel.session.problems.iter().take(50) {
            ui.add_space(10.0);
            let text = format!("{}: {}", location(problem, panel), message(diagnostic));
            ui.colored_label(style::severity(diagnostic.severity), text);
            if let Some(line) = &diagnostic.excerpt {
                ui.label(
                    RichText::new(format!("{}{}{}", line.before, line.marked, line.after).trim())
                        .monospace(),
                );
            }
            if problem.path.is_some() && ui.button("Open in a text editor").clicked() {
                open(problem, panel);
            }
        }
    });
}
