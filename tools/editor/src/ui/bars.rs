//! The menu bar, the status bar, and the bar that tells of a change made outside.

use egui::{Align, Context, Frame, Label, Layout, RichText, TopBottomPanel, Ui};

use super::verbs::{self, Verb};
use super::{Action, Panel, style};
use crate::document::Lookup;

/// For how many seconds a message stays.
const NOTICE: f64 = 6.0;

pub(crate) fn menu(ui: &mut Ui, panel: &mut Panel<'_>) {
    egui::menu::bar(ui, |ui| {
        verbs::menus(ui, panel);
        ui.separator();
        let name = ui.strong(panel.session.name());
        if let Some(path) = panel.session.path() {
            name.on_hover_text(path.display().to_string());
        }
        if panel.session.is_dirty() {
            ui.colored_label(style::LOGIC, "● unsaved");
        } else if !panel.session.is_editable() {
            ui.label("read-only");
        }
        if panel.session.is_export() && ui.button("Convert to a database…").clicked() {
            panel.perform(Verb::Convert);
        }
    });
}

pub(crate) fn status(ui: &mut Ui, panel: &mut Panel<'_>) {
    ui.horizontal(|ui| {
        let problems = &panel.session.problems;
        let count = match problems.len() {
            0 if !panel.session.is_built() => "Checking…".to_owned(),
            0 => "No problems".to_owned(),
            1 => "1 problem".to_owned(),
            count => format!("{count} problems"),
        };
        let color = super::problems::worst(problems.iter()).map_or(style::FAINT, style::severity);
        ui.toggle_value(&mut panel.view.shows_problems, RichText::new(count).color(color));
        ui.separator();
        if let Some(open) = panel.view.conversation.and_then(|id| panel.database().conversation(id))
        {
            let count = open.entries.len();
            let is_text = panel.session.legend().is_some_and(|it| it.faces(open.id).is_some());
            let (one, many) = if is_text { ("node", "nodes") } else { ("entry", "entries") };
            ui.label(format!("{count} {}", if count == 1 { one } else { many }));
            ui.separator();
        }
        let now = ui.input(|input| input.time);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let text = match panel.view.notice.as_ref().filter(|(_, time)| now - time < NOTICE) {
                Some((notice, _)) => RichText::new(notice).strong(),
                None => RichText::new("F1 lists the gestures and keys").weak(),
            };
            ui.add(Label::new(text).truncate());
        });
    });
}

pub(crate) fn conflict(context: &Context, panel: &mut Panel<'_>) {
    let Some(conflict) = &panel.session.conflict else { return };
    let frame = Frame::side_top_panel(&context.style()).fill(style::speaker(1)).inner_margin(8);
    TopBottomPanel::top("conflict").frame(frame).show(context, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.strong(match &conflict.theirs {
                None => "The file is gone from the disk.".to_owned(),
                Some(Ok(_)) => "The file has changed on disk, and so has your copy.".to_owned(),
                Some(Err(errors)) => {
                    let first = errors.diagnostics().iter().find(|it| it.is_error());
                    let error = first.map(|it| format!("Line {}: {}", it.line, it.message));
                    format!(
                        "The file has changed on disk, and does not parse. {}",
                        error.unwrap_or_default()
                    )
                }
            });
            if matches!(conflict.theirs, Some(Ok(_)))
                && ui.button("Load theirs").on_hover_text("Undo brings yours back").clicked()
            {
                panel.actions.push(Action::TakeTheirs);
            }
            if ui.button("Keep mine").clicked() {
                panel.actions.push(Action::KeepMine);
            }
        });
    });
}
