//! The left panel: search, and the lists of conversations, actors, variables and files.

use cueline::talks::Place;
use egui::{CollapsingHeader, Color32, Key, RichText, ScrollArea, Ui};

use super::search::{self, Found};
use super::widgets::{self, TextField};
use super::{Action, Panel, style};
use crate::document::{Command, Lookup, Subject};
use crate::file;
use crate::session::Legend;

pub(crate) fn show(ui: &mut Ui, panel: &mut Panel<'_>) {
    ui.add_space(6.0);
    search_field(ui, panel);
    if !panel.view.search.query.trim().is_empty() {
        return results(ui, panel);
    }
    let database = panel.database();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        if let Some(legend) = panel.session.legend() {
            return map(ui, legend, panel);
        }
        heading(ui, "Conversations", Command::AddConversation, panel);
        for it in &database.conversations {
            record(ui, &it.title, Place::Conversation(it.id), panel);
        }
        if panel.session.is_editable() {
            heading(ui, "Actors", Command::AddActor, panel);
            for it in &database.actors {
                let name = format!("{}{}", it.name, if it.is_player { " (player)" } else { "" });
                record(ui, &name, Place::Actor(it.id), panel);
            }
            heading(ui, "Variables", Command::AddVariable, panel);
            for (index, it) in database.variables.iter().enumerate() {
                record(ui, &it.name, Place::Variable(index), panel);
            }
        }
        files(ui, panel);
    });
}

/// The start, scripts, cast and variables of a project.
fn map(ui: &mut Ui, legend: &Legend, panel: &mut Panel<'_>) {
    if let Some(start) = legend.outline.start {
        widgets::heading(ui, "Start", None);
        let title = format!("▶ {}", legend.title(start));
        if widgets::item(ui, false, &title, style::TEXT).clicked() {
            panel.view.go_to(legend.place(start).into());
        }
    }
    let (database, cast) = (panel.database(), legend.outline.cast.len());
    let scripts = database.conversations.iter().map(|it| (&it.title, Place::Conversation(it.id)));
    section(ui, "Scripts", scripts, panel);
    section(
        ui,
        "Cast",
        database.actors[..cast].iter().map(|it| (&it.name, Place::Actor(it.id))),
        panel,
    );
    let variables = database.variables.iter().enumerate();
    section(
        ui,
        "Variables",
        variables.map(|(index, it)| (&it.name, Place::Variable(index))),
        panel,
    );
    files(ui, panel);
}

/// A list that can be folded away.
fn section<'a>(
    ui: &mut Ui,
    title: &str,
    records: impl ExactSizeIterator<Item = (&'a String, Place)>,
    panel: &mut Panel<'_>,
) {
    if records.len() == 0 {
        return;
    }
    ui.add_space(6.0);
    let text = RichText::new(format!("{} ({})", title.to_uppercase(), records.len()));
    let header = CollapsingHeader::new(text.small().color(style::FAINT)).id_salt(title);
    header.default_open(true).show_unindented(ui, |ui| {
        records.for_each(|(name, place)| record(ui, name, place, panel));
    });
}

fn heading(ui: &mut Ui, title: &str, add: Command, panel: &mut Panel<'_>) {
    let button = panel.session.is_editable().then_some(("+", "Add one"));
    if widgets::heading(ui, title, button).is_some_and(|it| it.clicked()) {
        panel.edit(add);
    }
}

/// A row that is scrolled out of sight costs nothing but its room.
fn is_skipped(ui: &mut Ui) -> bool {
    let size = egui::vec2(1.0, ui.spacing().interact_size.y);
    let is_hidden = !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size));
    is_hidden.then(|| ui.allocate_space(size)).is_some()
}

fn record(ui: &mut Ui, name: &str, place: Place, panel: &mut Panel<'_>) {
    if is_skipped(ui) {
        return;
    }
    let subject = Subject::from(place);
    let is_open = panel.view.conversation.map(Place::Conversation) == Some(place);
    let name = if name.is_empty() { "(no name)" } else { name };
    let row =
        widgets::item(ui, is_open || subject == panel.view.selection, name, color(place, panel));
    if row.clicked() {
        panel.view.go_to(subject.clone());
    }
    if panel.session.is_editable() {
        panel.view.wants_text |= row.double_clicked();
        row.context_menu(|ui| {
            if ui.button("Rename").clicked() {
                panel.view.go_to(subject);
                panel.view.wants_text = true;
                ui.close_menu();
            }
            if ui.button("Remove").clicked() {
                panel.edit(match place {
                    Place::Actor(id) => Command::RemoveActor(id),
                    Place::Variable(index) => Command::RemoveVariable(index),
                    Place::Conversation(id) => Command::RemoveConversation(id),
                    Place::Entry(conversation, id) => {
                        Command::Delete { conversation, entries: vec![id] }
                    }
                });
                ui.close_menu();
            }
        });
    }
}

/// That of its worst problem. A conversation has those of its entries too.
fn color(place: Place, panel: &Panel<'_>) -> Color32 {
    let is_here = |other: &Place| match *other {
        Place::Entry(conversation, _) => place == Place::Conversation(conversation),
        other => other == place,
    };
    let own = panel.session.problems.iter().filter(|problem| problem.places.iter().any(is_here));
    super::problems::worst(own).map_or(style::TEXT, style::severity)
}

/// The project's other files. A map has them all already, and lists those to edit or convert.
fn files(ui: &mut Ui, panel: &mut Panel<'_>) {
    let legend = panel.session.legend();
    let listed =
        panel.view.files.iter().filter(|it| legend.is_none_or(|legend| legend.is_graph(it)));
    if listed.clone().any(|path| Some(path.as_path()) != panel.session.path()) {
        widgets::heading(ui, if legend.is_some() { "Graph files" } else { "Project" }, None);
        for path in listed {
            let is_open = Some(path.as_path()) == panel.session.path();
            let color = if is_open { style::TEXT } else { style::FAINT };
            if !is_skipped(ui)
                && widgets::item(ui, false, &file::name(path), color).clicked()
                && !is_open
            {
                panel.actions.push(Action::Open(path.clone()));
            }
        }
    }
}

/// Enter goes to the next result, and Escape ends the search.
fn search_field(ui: &mut Ui, panel: &mut Panel<'_>) {
    let (field, search) =
        (TextField { hint: "Search", ..TextField::line("search".into()) }, &mut panel.view.search);
    if std::mem::take(&mut search.wants_focus) {
        field.focus(ui, &search.query, true);
    }
    let response = field.show(ui, &mut search.query);
    let pressed = |key| response.lost_focus() && ui.input(|input| input.key_pressed(key));
    if pressed(Key::Escape) {
        search.query.clear();
    } else if pressed(Key::Enter) {
        let current = selected(panel);
        let found = panel.view.search.found(panel.session);
        let next = found.iter().skip_while(|it| Some(**it) != current).nth(1).or(found.first());
        if let Some(next) = next.copied() {
            panel.view.go_to_step(next.at.into(), next.step);
        }
        response.request_focus();
    }
}

fn selected(panel: &Panel<'_>) -> Option<Found> {
    panel.view.entry().map(|at| Found { at, step: panel.view.step })
}

/// Where a result is, and what it says.
fn describe(Found { at, step }: Found, panel: &Panel<'_>) -> (String, String) {
    let title = panel.database().conversation(at.conversation).map_or("", |it| &it.title);
    let legend = panel.session.legend().filter(|it| it.faces(at.conversation).is_some());
    let Some((legend, node)) = legend.and_then(|it| Some((it, it.node(at)?))) else {
        let summary = panel.database().entry(at).map_or("", widgets::summary);
        return (format!("{title} · {}", at.entry), summary.into());
    };
    match step {
        Some(step) => (
            format!("{} · {title}:{}", node.title, node.steps[step].line),
            legend.summary(&node.steps, step),
        ),
        None => (format!("node · {title}:{}", node.lines.start()), node.title.clone()),
    }
}

fn results(ui: &mut Ui, panel: &mut Panel<'_>) {
    let found = panel.view.search.found(panel.session).to_vec();
    if widgets::heading(ui, &format!("{} found", found.len()), Some(("×", "End the search")))
        .is_some_and(|it| it.clicked())
    {
        panel.view.search.query.clear();
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::results(ui, found.len(), |ui, row| {
            let (place, text) = describe(found[row], panel);
            let text = search::excerpt(&text, &panel.view.search.query);
            if widgets::result(ui, selected(panel) == Some(found[row]), &place, &text).clicked() {
                panel.view.go_to_step(found[row].at.into(), found[row].step);
            }
        });
    });
}
