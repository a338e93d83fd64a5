//! The forms of a conversation, an actor and a variable.

use cueline::talks::Place;
use egui::Ui;

use super::{Form, fields};
use crate::document::{Command, Heading, Lookup};
use crate::ui::{Panel, problems, style, widgets};

pub(super) fn conversation(ui: &mut Ui, id: i32, panel: &mut Panel<'_>) {
    let Some(mut heading) = panel.database().conversation(id).map(Heading::from) else { return };
    let mut form = Form::new(("conversation", id), panel);
    if !form.is_editable {
        ui.strong(&heading.title);
        problems::of(ui, Place::Conversation(id), panel);
        ui.label("Click a card to read all of it. Double-click one to open it in a text editor.");
        return;
    }
    form.name(ui, "Title", &mut heading.title, panel);
    form.cast(ui, &mut heading.actor, &mut heading.conversant);
    problems::of(ui, Place::Conversation(id), panel);
    fields::show(ui, &mut heading.fields, |_| false, &mut form);
    form.submit(|| Command::SetHeading(heading), panel);
    remove(ui, &format!("Remove conversation {id}"), Command::RemoveConversation(id), panel);
}

pub(super) fn actor(ui: &mut Ui, id: i32, panel: &mut Panel<'_>) {
    let Some(mut actor) = panel.database().actor(id).cloned() else { return };
    let mut form = Form::new(("actor", id), panel);
    form.name(ui, "Name", &mut actor.name, panel);
    let player = widgets::row(ui, "", |ui| ui.checkbox(&mut actor.is_player, "Is the player"));
    form.once(player.on_hover_text("A player's entries are offered as a menu").changed());
    let entries = form.database.conversations.iter().flat_map(|it| &it.entries);
    let lines = entries.filter(|it| it.actor == id && !it.is_root && !it.is_group).count();
    widgets::row(ui, "Lines", |ui| ui.label(lines.to_string()));
    problems::of(ui, Place::Actor(id), panel);
    fields::show(ui, &mut actor.fields, |_| false, &mut form);
    form.submit(|| Command::SetActor(actor), panel);
    remove(ui, "Remove this actor", Command::RemoveActor(id), panel);
}

pub(super) fn variable(ui: &mut Ui, index: usize, panel: &mut Panel<'_>) {
    let Some(mut variable) = panel.database().variables.get(index).cloned() else { return };
    let mut form = Form::new(("variable", index), panel);
    // A name that is refused stays in the field for as long as the cursor does.
    let mut name = ui.data_mut(|data| data.remove_temp(form.id)).unwrap_or(variable.name.clone());
    let field = form.name(ui, "Name", &mut name, panel);
    if field.has_focus() && (field.changed() || name != variable.name) {
        ui.data_mut(|data| data.insert_temp(form.id, name.clone()));
    }
    let usage = format!("vars[{}]", cueline::talks::rhai_string(&variable.name));
    if field.changed() {
        variable.name = name;
    }
    widgets::row(ui, "Starts as", |ui| {
        fields::value(ui, form.id.with("initial"), &mut variable.initial, &mut form);
    });
    widgets::row(ui, "In logic", |ui| {
        ui.add(
            egui::Label::new(egui::RichText::new(usage).monospace().color(style::LOGIC))
                .selectable(true),
        )
    });
    problems::of(ui, Place::Variable(index), panel);
    fields::show(ui, &mut variable.fields, |_| false, &mut form);
    form.submit(|| Command::SetVariable(index, variable), panel);
    remove(ui, "Remove this variable", Command::RemoveVariable(index), panel);
}

fn remove(ui: &mut Ui, label: &str, command: Command, panel: &mut Panel<'_>) {
    ui.add_space(16.0);
    if ui.button(label).clicked() {
        panel.edit(command);
    }
}
