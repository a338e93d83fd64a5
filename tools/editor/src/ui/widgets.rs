//! Controls that several panels use.

use std::cell::Cell;
use std::sync::Arc;

use cueline::talks::{Database, Entry};
use egui::emath::Numeric;
use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::{
    Align, Color32, ComboBox, DragValue, Galley, Id, Layout, Response, RichText, SelectableLabel,
    Sense, TextEdit, TextStyle, Ui, WidgetText,
};

use super::{bidi, style};
use crate::document::Lookup;

/// The width of the labels of a form.
const LABEL_WIDTH: f32 = 74.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Line,
    /// At least so many rows.
    Prose(usize),
    Code,
}

pub(super) struct TextField<'a> {
    pub(super) id: Id,
    pub(super) shape: Shape,
    pub(super) hint: &'a str,
}

impl TextField<'_> {
    pub(super) fn line(id: Id) -> Self {
        Self { id, shape: Shape::Line, hint: "" }
    }

    /// Puts the cursor in it, at the end or around all of a name.
    pub(super) fn focus(&self, ui: &Ui, text: &str, selects: bool) {
        let (mut state, end) =
            (TextEdit::load_state(ui.ctx(), self.id).unwrap_or_default(), text.chars().count());
        let start = if selects { 0 } else { end };
        state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
        state.store(ui.ctx(), self.id);
        ui.memory_mut(|memory| memory.request_focus(self.id));
    }

    pub(super) fn show(&self, ui: &mut Ui, text: &mut String) -> Response {
        let Self { id, shape, hint } = *self;
        let is_code = shape == Shape::Code;
        let font = if is_code { TextStyle::Monospace } else { TextStyle::Body }.resolve(ui.style());
        let color = if is_code { style::LOGIC } else { style::TEXT };
        let mut layouter = |ui: &Ui, text: &str, width: f32| {
            let job = match shape {
                Shape::Line => LayoutJob::simple_singleline(text.into(), font.clone(), color),
                _ => LayoutJob::simple(text.into(), font.clone(), color, width),
            };
            bidi::lay_out(ui.ctx(), job)
        };
        let edit = match shape {
            Shape::Line => TextEdit::singleline(text),
            Shape::Prose(rows) => TextEdit::multiline(text).desired_rows(rows),
            Shape::Code => {
                TextEdit::multiline(text).desired_rows(1).background_color(style::CODE_FIELD)
            }
        };
        let hint = RichText::new(hint).font(font.clone()).color(Color32::from_gray(88));
        let edit = edit.id(id).hint_text(hint).font(font.clone()).desired_width(f32::INFINITY);
        let mut output = edit.layouter(&mut layouter).show(ui);
        if let Some(pointer) =
            output.response.interact_pointer_pos().filter(|_| bidi::has_rtl(text))
            && !output.response.double_clicked()
        {
            let origin = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let [from, to] =
                [origin, pointer].map(|it| bidi::cursor_at(&output.galley, it - output.galley_pos));
            if !output.response.drag_stopped() {
                output.state.cursor.set_char_range(Some(CCursorRange::two(from, to)));
                output.state.store(ui.ctx(), id);
            }
        }
        output.response
    }
}

/// A row of a form, with its label on the left.
pub(super) fn row<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal_top(|ui| {
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y + 2.0);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.label(label);
        });
        content(ui)
    });
    row.inner
}

/// A heading, and the button at its right if it is given the text and tip of one.
pub(super) fn heading(ui: &mut Ui, title: &str, button: Option<(&str, &str)>) -> Option<Response> {
    ui.add_space(6.0);
    let row = ui.horizontal(|ui| {
        ui.label(RichText::new(title.to_uppercase()).small().color(style::FAINT));
        let add = |ui: &mut Ui| button.map(|(text, tip)| ui.small_button(text).on_hover_text(tip));
        ui.with_layout(Layout::right_to_left(Align::Center), add).inner
    });
    row.inner
}

/// A user's text on one row, cut to a width.
pub(super) fn one_row(ui: &Ui, text: &str, color: Color32, width: f32) -> WidgetText {
    cut(ui, text, &TextStyle::Body, color, width).into()
}

fn cut(ui: &Ui, text: &str, font: &TextStyle, color: Color32, width: f32) -> Arc<Galley> {
    let shown = text.chars().take(200).map(|c| if c == '\n' { ' ' } else { c }).collect();
    let mut job = LayoutJob::simple_singleline(shown, font.resolve(ui.style()), color);
    job.wrap = TextWrapping::truncate_at_width(width.max(8.0));
    bidi::lay_out(ui.ctx(), job)
}

/// A row of a list, as wide as there is room.
pub(super) fn item(ui: &mut Ui, is_selected: bool, text: &str, color: Color32) -> Response {
    let text =
        one_row(ui, text, color, ui.available_width() - 2.0 * ui.spacing().button_padding.x - 2.0);
    let layout = Layout::top_down_justified(Align::LEFT);
    ui.with_layout(layout, |ui| ui.add(SelectableLabel::new(is_selected, text))).inner
}

/// The height of a [`result`].
const RESULT: f32 = 34.0;

/// A list of [`result`]s in a scrolled area. Those out of sight cost nothing.
pub(super) fn results(ui: &mut Ui, count: usize, mut show: impl FnMut(&mut Ui, usize)) {
    let (pitch, top) = (RESULT + ui.spacing().item_spacing.y, ui.cursor().top());
    let row_at = |y: f32| (((y - top) / pitch) as usize).min(count);
    let (first, end) = (row_at(ui.clip_rect().top()), row_at(ui.clip_rect().bottom() + pitch));
    ui.add_space(first as f32 * pitch);
    (first..end).for_each(|row| _ = ui.push_id(row, |ui| show(ui, row)));
    ui.add_space(count.saturating_sub(end) as f32 * pitch);
}

/// A row of a list that has a text, and above that where it is.
pub(super) fn result(ui: &mut Ui, is_selected: bool, place: &str, text: &str) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), RESULT), Sense::CLICK);
    if is_selected || response.hovered() {
        let fill = if is_selected { ui.visuals().selection.bg_fill } else { style::CARD };
        ui.painter().rect_filled(rect, 2.0, fill);
    }
    for (text, font, color, y) in
        [(place, TextStyle::Small, style::FAINT, 2.0), (text, TextStyle::Body, style::TEXT, 15.0)]
    {
        let galley = cut(ui, text, &font, color, rect.width() - 8.0);
        ui.painter().galley(rect.min + egui::vec2(4.0, y), galley, color);
    }
    response
}

/// A number to drag or type. Text that is no such number leaves it as it was before the typing
/// began, and comes back as a message for the user.
pub(super) fn number<N: Numeric>(ui: &mut Ui, number: &mut N) -> (Response, Option<String>) {
    let (id, now) = (ui.next_auto_id(), number.to_f64());
    let is_typed = ui.memory(|memory| memory.has_focus(id));
    let before = ui.data_mut(|data| {
        let before = data.get_temp_mut_or(id.with("before"), now);
        *before = if is_typed { *before } else { now };
        *before
    });
    let refusal = Cell::new(None);
    let parse = |text: &str| {
        let fits = |it: &f64| {
            N::from_f64(*it).to_f64().is_finite()
                && (!N::INTEGRAL || N::from_f64(*it).to_f64() == *it)
        };
        let parsed = text.trim().parse().ok().filter(fits);
        if parsed.is_none() && !matches!(text.trim(), "" | "-" | "." | "-.") {
            let whole = if N::INTEGRAL { "whole " } else { "" };
            refusal.set(Some(format!(
                "`{text}` is not a {whole}number, so the value stays as it was."
            )));
        }
        parsed.or(Some(before))
    };
    // A number of 32 bits is shown with no more digits than it has.
    let shown = |it: f64, _| {
        if size_of::<N>() == 4 && !N::INTEGRAL { (it as f32).to_string() } else { it.to_string() }
    };
    let speed = if N::INTEGRAL { 0.05 } else { 0.1 };
    let response =
        ui.add(DragValue::new(number).speed(speed).custom_parser(parse).custom_formatter(shown));
    (response, refusal.take())
}

pub(super) fn actor_name(database: &Database, id: i32) -> String {
    database.actor(id).map_or_else(|| format!("no actor {id}"), |actor| actor.name.clone())
}

/// Returns whether another was picked.
pub(super) fn actor_picker(
    ui: &mut Ui,
    id: Id,
    database: &Database,
    actor: &mut i32,
    width: f32,
) -> bool {
    let before = *actor;
    let name = one_row(ui, &actor_name(database, before), style::TEXT, width - 30.0);
    ComboBox::from_id_salt(id).width(width).selected_text(name).show_ui(ui, |ui| {
        for it in &database.actors {
            let label = format!("{}{}", it.name, if it.is_player { " (player)" } else { "" });
            ui.selectable_value(actor, it.id, one_row(ui, &label, style::TEXT, 300.0));
        }
    });
    *actor != before
}

/// What stands for an entry in a list.
pub(super) fn summary(entry: &Entry) -> &str {
    match [&entry.menu_text, &entry.dialogue_text].into_iter().find(|text| !text.is_empty()) {
        _ if entry.is_root && entry.dialogue_text.is_empty() => "Start",
        Some(text) => text,
        None if entry.is_group => "Group",
        None => "(empty)",
    }
}
