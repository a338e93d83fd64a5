//! The left panel: search, and the lists of conversations, actors, variables and files.

use cueline::talks::Place;
use egui::{Color32, Key, ScrollArea, Ui};

use super::widgets::{self, TextField};
use super::{Action, Panel, style};
use crate::document::{Command, Lookup, Subject};
use crate::file;

pub(crate) fn show(ui: &mut Ui, panel: &mut Panel<'_>) {
    ui.add_space(6.0);
    search_field(ui, panel);
    if !panel.view.search.query.trim().is_empty() {
        return results(ui, panel);
    }
    let database = panel.database();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        heading(ui, "Conversations", Command::AddConversation, panel);
        for it in &database.conversations {
            record(
                ui,
                &it.title,
                Place::Conversation(it.id),
                Command::RemoveConversation(it.id),
                panel,
            );
        }
        if panel.session.is_editable() {
            heading(ui, "Actors", Command::AddActor, panel);
            for it in &database.actors {
                let name = format!("{}{}", it.name, if it.is_player { " (player)" } else { "" });
                record(ui, &name, Place::Actor(it.id), Command::RemoveActor(it.id), panel);
            }
            heading(ui, "Variables", Command::AddVariable, panel);
            for (index, it) in database.variables.iter().enumerate() {
                record(ui, &it.name, Place::Variable(index), Command::RemoveVariable(index), panel);
            }
        }
        files(ui, panel);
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

fn record(ui: &mut Ui, name: &str, place: Place, remove: Command, panel: &mut Panel<'_>) {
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
                panel.edit(remove);
                ui.close_menu();
            }
        });
    }
}

/// That of its worst problem. A conversation has those of its entries too.
fn color(place: Place, panel: &Panel<'_>) -> Color32 {
    let own = panel.session.problems.iter().filter(|problem| match problem.place {
        Some(Place::Entry(conversation, _)) => place == Place::Conversation(conversation),
        other => other == Some(place),
    });
    super::problems::worst(own).map_or(style::TEXT, style::severity)
}

fn files(ui: &mut Ui, panel: &mut Panel<'_>) {
    if panel.view.files.iter().any(|path| Some(path.as_path()) != panel.session.path()) {
        widgets::heading(ui, "Project", None);
        for path in &panel.view.files {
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
        let current = panel.view.entry();
        let found = panel.view.search.found(panel.session);
        let next = found.iter().skip_while(|it| Some(**it) != current).nth(1).or(found.first());
        if let Some(next) = next.copied() {
            panel.view.go_to(next.into());
        }
        response.request_focus();
    }
}

fn results(ui: &mut Ui, panel: &mut Panel<'_>) {
    let found = panel.view.search.found(panel.session).to_vec();
    if widgets::heading(ui, &format!("{} found", found.len()), Some(("×", "End the search")))
        .is_some_and(|it| it.clicked())
    {
        panel.view.search.query.clear();
    }
    let height = ui.spacing().interact_size.y;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, found.len(), |ui, rows| {
        for at in &found[rows] {
            let summary = panel.database().entry(*at).map_or("", widgets::summary);
            let text = format!("{}:{}  {summary}", at.conversation, at.entry);
            if widgets::item(ui, panel.view.entry() == Some(*at), &text, style::TEXT).clicked() {
                panel.view.go_to((*at).into());
            }
        }
    });
}
