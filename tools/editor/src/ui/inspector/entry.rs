//! The form of an entry.

use cueline::talks::{Entry, Place};
use egui::Ui;

use super::{Form, fields, links, node};
use crate::document::fields::{is_managed, number, set_number};
use crate::document::{Address, Command, Lookup};
use crate::ui::widgets::{self, Shape};
use crate::ui::{Panel, problems};

const MENU: &str = "Menu text";
const LINE: &str = "Line";

pub(super) fn show(ui: &mut Ui, at: Address, panel: &mut Panel<'_>) {
    let Some(mut entry) = panel.database().entry(at).cloned() else { return };
    let mut form = Form::new(at, panel);
    if let Some(legend) = panel.session.legend() {
        let is_node = legend.faces(at.conversation).is_some();
        let name = match legend.node(at).filter(|_| is_node) {
            Some(node) => node.title.clone(),
            None => widgets::actor_name(form.database, entry.actor),
        };
        ui.strong(name);
        node::source(ui, at, legend, panel);
        problems::of(ui, Place::Entry(at.conversation, at.entry), panel);
        if is_node {
            node::show(ui, at, legend, panel);
            if !entry.fields.is_empty() {
                fields::show(ui, &mut entry.fields, |_| false, &mut form);
            }
            return;
        }
        read_only(ui, &entry, &mut form);
    } else {
        texts(ui, &mut entry, &mut form, panel);
        logic(ui, &mut entry, &mut form);
        problems::of(ui, Place::Entry(at.conversation, at.entry), panel);
        flags(ui, &mut entry, &mut form);
    }
    links::show(ui, at, &mut entry, &mut form, panel);
    let links = entry.links.clone();
    fields::show(ui, &mut entry.fields, |field| is_managed(field, &links), &mut form);
    form.submit(|| Command::SetEntry(at.conversation, Box::new(entry)), panel);
}

fn texts(ui: &mut Ui, entry: &mut Entry, form: &mut Form<'_>, panel: &mut Panel<'_>) {
    form.cast(ui, &mut entry.actor, &mut entry.conversant);
    if std::mem::take(&mut panel.view.wants_text) {
        form.field(LINE, Shape::Line, "").focus(ui, &entry.dialogue_text, false);
    }
    let is_player = form.database.actor(entry.actor).is_some_and(|it| it.is_player);
    let (line_hint, menu_hint) = match (entry.is_root, entry.is_group, is_player) {
        (true, ..) => ("A root is skipped at the start", ""),
        (_, true, _) => ("A group says nothing", ""),
        (.., true) => ("What is said", "The line, unless this is given"),
        _ => ("What is said", "Only a player's entries are offered"),
    };
    let line = form.text(ui, LINE, Shape::Prose(3), line_hint, &mut entry.dialogue_text);
    let menu = form.text(ui, MENU, Shape::Line, menu_hint, &mut entry.menu_text);
    if line.has_focus() || menu.has_focus() {
        panel.view.is_on_menu_text = menu.has_focus();
    }
}

fn logic(ui: &mut Ui, entry: &mut Entry, form: &mut Form<'_>) {
    for (label, hint, rhai) in [
        ("Condition", "vars[\"gold\"] >= 5", &mut entry.condition),
        ("Script", "vars[\"gold\"] -= 5", &mut entry.script),
        ("Sequence", "wait(line_end)", &mut entry.sequence),
    ] {
        form.text(ui, label, Shape::Code, hint, rhai);
    }
}

fn flags(ui: &mut Ui, entry: &mut Entry, form: &mut Form<'_>) {
    widgets::row(ui, "Priority", |ui| {
        let mut priority = number(entry, Entry::PRIORITY).unwrap_or(0.0) as i32;
        let drag = form.number(ui, &mut priority);
        if drag.on_hover_text("Of the open entries of a fork, only the highest stay").changed() {
            set_number(entry, Entry::PRIORITY, (priority != 0).then_some(priority as f32));
        }
        ui.add_space(12.0);
        form.once(
            ui.checkbox(&mut entry.is_root, "Root")
                .on_hover_text("Play starts at its links")
                .changed(),
        );
        form.once(
            ui.checkbox(&mut entry.is_group, "Group")
                .on_hover_text("It only gathers links")
                .changed(),
        );
    });
}

fn read_only(ui: &mut Ui, entry: &Entry, form: &mut Form<'_>) {
    for (label, shape, text) in [
        (MENU, Shape::Prose(1), &entry.menu_text),
        ("Text", Shape::Prose(1), &entry.dialogue_text),
        ("Condition", Shape::Code, &entry.condition),
        ("Script", Shape::Code, &entry.script),
    ] {
        if !text.is_empty() {
            form.text(ui, label, shape, "", &mut text.clone());
        }
    }
}
