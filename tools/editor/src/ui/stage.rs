//! The preview's place in the window, its input, and its buttons.

use std::sync::Arc;
use std::time::Duration;

use cueline::Phase;
use cueline_presenters::{Presses, Viewport};
use egui::{
    Align, Align2, ComboBox, Event, FontId, Key, Layout, PaintCallback, Response, Sense, Ui,
};

use super::verbs::Verb;
use super::view::Tab;
use super::{Panel, style};
use crate::preview::Preview;

/// The window that the presenter is told it has, so that lines break as in a game.
const SCREEN: egui::Vec2 = egui::vec2(960.0, 540.0);
/// The most of the panel's height that the preview takes.
const SHARE: f32 = 0.42;

pub(crate) fn show(ui: &mut Ui, preview: &mut Preview, panel: &mut Panel<'_>) {
    ui.add_space(6.0);
    let scale =
        (ui.available_width() / SCREEN.x).min(ui.available_height() * SHARE / SCREEN.y).max(0.05);
    let screen =
        ui.vertical_centered(|ui| ui.allocate_response(SCREEN * scale, Sense::CLICK)).inner;
    let window = Viewport::new(<[f32; 2]>::from(SCREEN).into(), scale * ui.pixels_per_point());
    let elapsed = Duration::from_secs_f32(ui.input(|input| input.unstable_dt).clamp(0.0, 0.25));
    let presses = presses(ui, &screen, preview);
    preview.update(window, elapsed, &presses, panel.session.is_built());

    ui.painter().rect_filled(screen.rect, 4.0, style::STAGE);
    if !preview.is_active() {
        let (hint, font) = ("Select a card to see it here", FontId::proportional(14.0));
        ui.painter().text(screen.rect.center(), Align2::CENTER_CENTER, hint, font, style::FAINT);
    }
    // The window draws the presenter's meshes in place of this.
    ui.painter().add(PaintCallback { rect: screen.rect, callback: Arc::new(()) });
    if let Some(fault) = preview.faults.first() {
        let text = super::problems::message(fault);
        let color = style::severity(fault.severity);
        let galley = ui.painter().layout(
            text,
            FontId::proportional(12.0),
            color,
            screen.rect.width() - 12.0,
        );
        let backing =
            egui::Rect::from_min_size(screen.rect.min, galley.size() + egui::vec2(12.0, 8.0));
        ui.painter().rect_filled(backing, 4.0, egui::Color32::from_black_alpha(200));
        ui.painter().galley(screen.rect.min + egui::vec2(6.0, 4.0), galley, color);
    }
    ui.horizontal(|ui| buttons(ui, preview, panel));
    ui.separator();
}

fn presses(ui: &Ui, screen: &Response, preview: &mut Preview) -> Presses {
    let mut presses = Presses::default();
    let inside = |at: egui::Pos2| {
        <[f32; 2]>::from((at - screen.rect.min) * SCREEN / screen.rect.size()).into()
    };
    (presses.pointer, presses.click) = (screen.hover_pos().map(inside), screen.clicked());
    if !preview.is_playing() || ui.ctx().wants_keyboard_input() {
        return presses;
    }
    let is_asking = preview.phase() == Some(Phase::Asking);
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::Text(text) if is_asking => presses.typed.push_str(&text),
            Event::Key { key, pressed: true, .. } => match key {
                Key::Escape => preview.stop(),
                Key::Backspace if is_asking => presses.typed.push('\u{8}'),
                Key::Enter if is_asking => presses.typed.push('\n'),
                Key::Space | Key::Enter => presses.advance = !is_asking,
                Key::ArrowUp => presses.moved -= 1,
                Key::ArrowDown => presses.moved += 1,
                _ => {}
            },
            _ => {}
        }
    }
    presses
}

fn buttons(ui: &mut Ui, preview: &mut Preview, panel: &mut Panel<'_>) {
    let (label, verb, tip) = if preview.is_playing() {
        ("■ Stop", Verb::Stop, "Escape")
    } else {
        ("▶ Play", Verb::Play, "Play from the selected entry (F5)")
    };
    if ui.button(label).on_hover_text(tip).clicked() {
        panel.perform(verb);
    }
    if ui.button("↻").on_hover_text("Show the line again").clicked() {
        preview.replay();
    }
    let locales = preview.locales();
    if locales.len() > 1 {
        ComboBox::from_id_salt("locale").width(56.0).selected_text(preview.locale()).show_ui(
            ui,
            |ui| {
                for locale in locales {
                    if ui.selectable_label(locale == preview.locale(), &locale).clicked() {
                        preview.set_locale(locale);
                    }
                }
            },
        );
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.selectable_value(&mut panel.view.tab, Tab::State, "State");
        ui.selectable_value(&mut panel.view.tab, Tab::Inspector, "Inspector");
    });
}
