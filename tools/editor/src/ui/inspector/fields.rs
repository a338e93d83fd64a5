//! Custom fields, and values of every kind.

use cueline::Value;
use cueline::talks::{Field, FieldValue};
use egui::{ComboBox, DragValue, Id, Ui, vec2};

use super::Form;
use crate::ui::widgets::{self, Shape, TextField};

/// Shows the fields that are not `is_hidden`.
pub(super) fn show(
    ui: &mut Ui,
    fields: &mut Vec<Field>,
    is_hidden: impl Fn(&Field) -> bool,
    form: &mut Form<'_>,
) {
    let button = form.is_editable.then_some(("Add a field", "Custom data, or a translation"));
    if form.once(widgets::heading(ui, "Fields", button).is_some_and(|it| it.clicked())) {
        form.field((fields.len(), "title"), Shape::Line, "").focus(ui, "", false);
        fields.push(Field::default());
    }
    let mut removed = None;
    for (index, field) in fields.iter_mut().enumerate() {
        let title = form.field((index, "title"), Shape::Line, "Title");
        // A title may pass through a hidden one while it is typed.
        if is_hidden(field) && !ui.memory(|memory| memory.has_focus(title.id)) {
            continue;
        }
        ui.horizontal_top(|ui| {
            if !form.is_editable {
                ui.weak(&field.title);
                let text = Value::from(&field.value).to_string();
                ui.label(widgets::one_row(ui, &text, crate::ui::style::TEXT, ui.available_width()));
                return;
            }
            if form.once(ui.small_button("×").on_hover_text("Remove").clicked()) {
                removed = Some(index);
            }
            form.gradual(
                ui.allocate_ui(vec2(96.0, 0.0), |ui| title.show(ui, &mut field.title)).inner,
            );
            value(ui, form.id.with(index), &mut field.value, form);
        });
    }
    if let Some(index) = removed {
        fields.remove(index);
    }
}

fn kind(value: &FieldValue) -> &'static str {
    match value {
        FieldValue::Text(_) => "Text",
        FieldValue::Number(_) => "Number",
        FieldValue::Boolean(_) => "Boolean",
        FieldValue::Localization(_) => "Translation",
        FieldValue::Actor(_) => "Actor",
        _ => "Other",
    }
}

/// The value as each kind, as nearly as that can hold it.
fn conversions(value: &FieldValue, first_actor: i32) -> [FieldValue; 5] {
    let plain = Value::from(value);
    let number = plain.as_number().unwrap_or(f64::from(plain == Value::Bool(true)));
    [
        FieldValue::Text(plain.to_string()),
        FieldValue::Number(number as f32),
        FieldValue::Boolean(plain.is_truthy()),
        FieldValue::Localization(plain.to_string()),
        FieldValue::Actor(first_actor),
    ]
}

/// A value's kind, and the value.
pub(super) fn value(ui: &mut Ui, id: Id, value: &mut FieldValue, form: &mut Form<'_>) {
    let own = kind(value);
    ComboBox::from_id_salt(id.with("kind")).width(80.0).selected_text(own).show_ui(ui, |ui| {
        for other in conversions(value, form.database.actors.first().map_or(0, |it| it.id)) {
            if form.once(
                ui.selectable_label(kind(&other) == own, kind(&other)).clicked()
                    && kind(&other) != own,
            ) {
                *value = other;
            }
        }
    });
    match value {
        FieldValue::Text(text) | FieldValue::Localization(text) => {
            form.gradual(TextField { id, shape: Shape::Prose(1), hint: "" }.show(ui, text));
        }
        FieldValue::Number(number) => {
            let drag =
                DragValue::new(number).speed(0.1).custom_formatter(|it, _| (it as f32).to_string());
            form.gradual(ui.add(drag));
        }
        FieldValue::Boolean(flag) => _ = form.once(ui.checkbox(flag, flag.to_string()).changed()),
        FieldValue::Actor(actor) => {
            form.once(widgets::actor_picker(
                ui,
                id,
                form.database,
                actor,
                ui.available_width() - 8.0,
            ));
        }
        _ => {}
    }
}
