//! A speaker or a variable of a map, and each place that uses it.

use std::collections::BTreeSet;

use egui::{Color32, Ui};

use crate::session::Legend;
use crate::ui::{Action, Panel, widgets};

pub(super) fn speaker(ui: &mut Ui, index: usize, legend: &Legend, panel: &mut Panel<'_>) {
    let Some(speaker) = legend.outline.cast.get(index) else { return };
    let name = widgets::one_row(ui, speaker.name(), Color32::WHITE, ui.available_width());
    ui.label(name);
    if speaker.id() != speaker.name() {
        widgets::row(ui, "Id", |ui| ui.label(speaker.id()));
    }
    if legend.lines[index].is_empty() {
        ui.label("No line has this speaker.");
    }
    steps(ui, "Lines", &legend.lines[index], legend, panel);
}

pub(super) fn variable(ui: &mut Ui, index: usize, legend: &Legend, panel: &mut Panel<'_>) {
    let Some(variable) = legend.outline.variables.get(index) else { return };
    ui.strong(&variable.name);
    let initial = variable.initial.as_ref().map(|value| match value.as_str() {
        Some(text) => format!("{text:?}"),
        None => value.to_string(),
    });
    let provided = variable.provided.map(|kind| format!("by the game, as a {kind}"));
    for (label, text) in
        [("Starts as", initial), ("Computed", variable.formula.clone()), ("Provided", provided)]
    {
        if let Some(text) = text {
            widgets::row(ui, label, |ui| ui.add(egui::Label::new(text).wrap()));
        }
    }
    if let Some((file, line)) = &variable.declared {
        let button = widgets::row(ui, "Declared", |ui| ui.button(format!("{file}:{line}")));
        if button.on_hover_text("Open in a text editor").clicked() {
            panel.actions.push(Action::OpenText(legend.root.join(file), *line));
        }
    }
    for (title, places) in [("Set", &variable.set), ("Read", &variable.read)] {
        lines(ui, title, places, legend, panel);
    }
}

/// A list of nodes, each with a line of its file.
fn lines(
    ui: &mut Ui,
    title: &str,
    places: &BTreeSet<(usize, u32)>,
    legend: &Legend,
    panel: &mut Panel<'_>,
) {
    let places = Vec::from_iter(places);
    list(ui, title, places.len(), legend, panel, |row| {
        let (node, line) = *places[row];
        (node, legend.outline.nodes[node].steps.iter().position(|step| step.line == line))
    });
}

/// A list of nodes, each with one of its steps.
pub(super) fn steps(
    ui: &mut Ui,
    title: &str,
    steps: &[(usize, usize)],
    legend: &Legend,
    panel: &mut Panel<'_>,
) {
    list(ui, title, steps.len(), legend, panel, |row| (steps[row].0, Some(steps[row].1)));
}

fn list(
    ui: &mut Ui,
    title: &str,
    count: usize,
    legend: &Legend,
    panel: &mut Panel<'_>,
    place: impl Fn(usize) -> (usize, Option<usize>),
) {
    if count > 0 {
        widgets::heading(ui, &format!("{title} ({count})"), None);
    }
    widgets::results(ui, count, |ui, row| {
        let (index, step) = place(row);
        let node = &legend.outline.nodes[index];
        let words = step.map_or(node.condition.clone(), |step| legend.summary(&node.steps, step));
        let line = step.map_or(*node.lines.start(), |step| node.steps[step].line);
        let place = format!("{} · {}:{line}", node.title, node.file);
        if widgets::result(ui, false, &place, &words).clicked() {
            panel.view.go_to_step(legend.place(index).into(), step);
        }
    });
}
