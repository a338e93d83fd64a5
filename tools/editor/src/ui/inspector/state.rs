//! The preview's variables, the game's answers, and what has happened. None of it is in the file.

use cueline::Value;
use egui::{Id, Ui};

use crate::preview::Preview;
use crate::ui::widgets::{self, TextField};
use crate::ui::{Action, Panel, problems, style};

pub(super) fn show(ui: &mut Ui, preview: &mut Preview, panel: &mut Panel<'_>) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut preview.remembers, "Remember between plays")
            .on_hover_text("Each play starts with the variables and visits that the last one left");
        if ui.button("Reset").on_hover_text("Return to a new game").clicked() {
            preview.forget();
        }
    });
    widgets::heading(ui, "Variables", None);
    for (name, mut value) in preview.variables() {
        if edit(ui, &name, &mut value, panel) {
            preview.set_variable(&name, value);
        }
    }
    if !preview.game.answers.is_empty() {
        widgets::heading(ui, "The game answers", None);
        let answers = preview.game.answers.iter_mut();
        if answers.fold(false, |changed, (call, value)| edit(ui, call, value, panel) | changed) {
            preview.reconsider();
        }
    }
    widgets::heading(ui, "What happened", None);
    for fault in &preview.faults {
        ui.colored_label(style::severity(fault.severity), problems::message(fault));
    }
    for line in preview.log() {
        let color = if line.starts_with(' ') { style::LOGIC } else { style::TEXT };
        ui.label(widgets::one_row(ui, line, color, ui.available_width()));
    }
}

/// Returns whether the value was changed.
fn edit(ui: &mut Ui, name: &str, value: &mut Value, panel: &mut Panel<'_>) -> bool {
    let row = ui.horizontal(|ui| {
        let label = widgets::one_row(ui, name, style::TEXT, ui.available_width() * 0.6);
        if let Value::Bool(flag) = value {
            return ui.checkbox(flag, label);
        }
        let label = ui.label(label);
        match value {
            Value::Number(number) => {
                let (response, refusal) = widgets::number(ui, number);
                panel.actions.extend(refusal.map(Action::Refuse));
                response
            }
            Value::Text(text) => TextField::line(Id::new(("state", name))).show(ui, text),
            _ => label,
        }
    });
    row.inner.changed()
}
