//! The form of whatever is selected, and the state of the preview.
//!
//! A form edits a copy of its record, and issues that as one command if anything changed.

mod entry;
mod fields;
mod links;
mod node;
mod records;
mod state;
mod uses;

use cueline::talks::Database;
use egui::{Id, Response, ScrollArea, Ui};

use super::verbs::Verb;
use super::view::Tab;
use super::widgets::{self, Shape, TextField};
use super::{Action, Panel};
use crate::document::{Command, Gesture, Subject};
use crate::preview::Preview;

pub(crate) fn show(ui: &mut Ui, preview: &mut Preview, panel: &mut Panel<'_>) {
    if panel.view.wants_text {
        panel.view.tab = Tab::Inspector;
    }
    // Each node of a map is read from its top, wherever the last one was left.
    let node = panel.view.entry().filter(|_| !panel.session.is_editable());
    ScrollArea::vertical().id_salt((panel.view.tab as u8, node)).auto_shrink(false).show(
        ui,
        |ui| {
            if panel.view.tab == Tab::State {
                return state::show(ui, preview, panel);
            }
            match (panel.view.entry(), &panel.view.selection) {
                (Some(at), _) => entry::show(ui, at, panel),
                (_, Subject::Entries(_, entries)) => {
                    ui.label(format!("{} entries are selected.", entries.len()));
                    [Verb::Copy, Verb::Duplicate, Verb::Delete]
                        .iter()
                        .for_each(|it| it.item(ui, panel));
                }
                (_, Subject::Conversation(id)) => records::conversation(ui, *id, panel),
                (_, Subject::Actor(id)) if let Some(legend) = panel.session.legend() => {
                    uses::speaker(ui, *id as usize, legend, panel);
                }
                (_, Subject::Variable(index)) if let Some(legend) = panel.session.legend() => {
                    uses::variable(ui, *index, legend, panel);
                }
                (_, Subject::Actor(id)) => records::actor(ui, *id, panel),
                (_, Subject::Variable(index)) => records::variable(ui, *index, panel),
                (_, Subject::Nothing) => {}
            }
        },
    );
}

/// How a form's record was changed in this frame.
#[derive(Debug, Clone, Copy)]
enum Change {
    /// By a click.
    Once,
    /// By typing or dragging in this control.
    Gradual(Id),
}

struct Form<'a> {
    /// Differs from record to record, so that none inherits another's cursor or undo step.
    id: Id,
    database: &'a Database,
    is_editable: bool,
    change: Option<Change>,
    /// Why something that was typed or picked in this frame was not taken.
    refusal: Option<String>,
}

impl<'a> Form<'a> {
    fn new(record: impl std::hash::Hash, panel: &Panel<'a>) -> Self {
        let is_editable = panel.session.is_editable();
        Self {
            id: Id::new(record),
            database: panel.database(),
            is_editable,
            change: None,
            refusal: None,
        }
    }

    fn field<'h>(&self, key: impl std::hash::Hash, shape: Shape, hint: &'h str) -> TextField<'h> {
        TextField { id: self.id.with(key), shape, hint: if self.is_editable { hint } else { "" } }
    }

    fn gradual(&mut self, response: Response) -> Response {
        if response.changed() {
            self.change = Some(Change::Gradual(response.id));
        }
        response
    }

    fn number(&mut self, ui: &mut Ui, number: &mut impl egui::emath::Numeric) -> Response {
        let (response, refusal) = widgets::number(ui, number);
        self.refusal = refusal.or(self.refusal.take());
        self.gradual(response)
    }

    fn once(&mut self, has_changed: bool) -> bool {
        if has_changed {
            self.change = Some(Change::Once);
        }
        has_changed
    }

    fn text(
        &mut self,
        ui: &mut Ui,
        label: &str,
        shape: Shape,
        hint: &str,
        text: &mut String,
    ) -> Response {
        let field = self.field(label, shape, hint);
        self.gradual(widgets::row(ui, label, |ui| field.show(ui, text)))
    }

    /// A name, which takes the cursor when that is wanted.
    fn name(
        &mut self,
        ui: &mut Ui,
        label: &str,
        name: &mut String,
        panel: &mut Panel<'_>,
    ) -> Response {
        if std::mem::take(&mut panel.view.wants_text) {
            self.field(label, Shape::Line, "").focus(ui, name, true);
        }
        self.text(ui, label, Shape::Line, "", name)
    }

    /// The speaker and the listener, with a button that swaps them.
    fn cast(&mut self, ui: &mut Ui, speaker: &mut i32, listener: &mut i32) {
        widgets::row(ui, "Speaker", |ui| {
            let width = (ui.available_width() - 48.0) / 2.0;
            self.once(widgets::actor_picker(
                ui,
                self.id.with("speaker"),
                self.database,
                speaker,
                width,
            ));
            if self.once(ui.button("to").on_hover_text("Swap speaker and listener").clicked()) {
                std::mem::swap(speaker, listener);
            }
            self.once(widgets::actor_picker(
                ui,
                self.id.with("listener"),
                self.database,
                listener,
                width,
            ));
        });
    }

    fn submit(self, command: impl FnOnce() -> Command, panel: &mut Panel<'_>) {
        panel.actions.extend(self.refusal.map(Action::Refuse));
        panel.actions.extend(self.change.map(|change| match change {
            Change::Once => Action::Edit(command()),
            Change::Gradual(id) => Action::Amend(command(), Gesture(id.with(self.id).value())),
        }));
    }
}
