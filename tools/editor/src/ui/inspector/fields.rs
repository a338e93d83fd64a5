//! Custom fields, and values of every kind.

use cueline::Value;
use cueline::talks::{Database, Field, FieldValue};
use egui::{ComboBox, Id, Ui, vec2};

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

/// A value of each kind that can be picked.
const KINDS: [FieldValue; 5] = [
    FieldValue::Text(String::new()),
    FieldValue::Number(0.0),
    FieldValue::Boolean(false),
    FieldValue::Localization(String::new()),
    FieldValue::Actor(0),
];

/// A value as the kind that `like` has. `None` if it is text that the kind cannot hold.
fn converted(value: &FieldValue, like: &FieldValue, database: &Database) -> Option<FieldValue> {
    let plain = Value::from(value);
    let text = plain.as_str().map(str::trim).filter(|text| !text.is_empty());
    let (word, actors) = (text.map(Value::from_word), &database.actors);
    Some(match like {
        FieldValue::Number(_) => FieldValue::Number(match word {
            Some(Value::Number(number)) => Some(number as f32).filter(|it| it.is_finite())?,
            Some(_) => return None,
            None => plain.as_number().unwrap_or(f64::from(plain == Value::Bool(true))) as f32,
        }),
        FieldValue::Boolean(_) => FieldValue::Boolean(match word {
            Some(word) => word.as_bool()?,
            None => plain.is_truthy(),
        }),
        FieldValue::Actor(_) => FieldValue::Actor(match text {
            Some(name) => actors.iter().find(|it| it.name == name)?.id,
            None => actors.first().map_or(0, |it| it.id),
        }),
        FieldValue::Localization(_) => FieldValue::Localization(plain.to_string()),
        _ => FieldValue::Text(plain.to_string()),
    })
}

/// A value's kind, and the value.
pub(super) fn value(ui: &mut Ui, id: Id, value: &mut FieldValue, form: &mut Form<'_>) {
    let own = kind(value);
    ComboBox::from_id_salt(id.with("kind")).width(80.0).selected_text(own).show_ui(ui, |ui| {
        for other in KINDS {
            let name = kind(&other);
            if ui.selectable_label(name == own, name).clicked() && name != own {
                match converted(value, &other, form.database) {
                    Some(new) => {
                        *value = new;
                        form.once(true);
                    }
                    None => {
                        let text = Value::from(&*value);
                        form.refusal =
                            Some(format!("`{text}` is no {name}. Change or clear it first."));
                    }
                }
            }
        }
    });
    match value {
        FieldValue::Text(text) | FieldValue::Localization(text) => {
            form.gradual(TextField { id, shape: Shape::Prose(1), hint: "" }.show(ui, text));
        }
        FieldValue::Number(number) => _ = form.number(ui, number),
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
