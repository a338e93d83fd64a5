//! A node of a map, whole: where it is written, each of its steps, and what leads to it.

use cueline::tools::outline::{Step, StepKind};
use egui::text::LayoutJob;
use egui::{Align, Color32, Rect, Sense, TextStyle, Ui, vec2};

use crate::document::Address;
use crate::session::Legend;
use crate::ui::verbs::Verb;
use crate::ui::{Panel, bidi, style, widgets};

/// The room for a step's line number.
const GUTTER: f32 = 34.0;
const INDENT: f32 = 14.0;

/// The file and line of a card, and the button that opens a text editor there.
pub(super) fn source(ui: &mut Ui, at: Address, legend: &Legend, panel: &mut Panel<'_>) {
    let Some(node) = legend.node(at) else { return };
    ui.horizontal(|ui| {
        if ui.button("Open in a text editor").on_hover_text("Ctrl+E").clicked() {
            panel.perform(Verb::OpenText);
        }
        let step = panel.view.step.and_then(|step| node.steps.get(step));
        let place = format!("{}:{}", node.file, step.map_or(*node.lines.start(), |it| it.line));
        ui.label(widgets::one_row(ui, &place, style::FAINT, ui.available_width()));
    });
}

pub(super) fn show(ui: &mut Ui, at: Address, legend: &Legend, panel: &mut Panel<'_>) {
    let Some(index) = legend.index(at) else { return };
    let node = &legend.outline.nodes[index];
    if !node.condition.is_empty() {
        ui.colored_label(style::LOGIC, &node.condition);
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let is_sought = std::mem::take(&mut panel.view.wants_step);
        for (number, step) in node.steps.iter().enumerate() {
            let is_selected = panel.view.step == Some(number);
            let row = show_step(ui, step, is_selected, legend);
            if is_selected && is_sought {
                row.scroll_to_me(Some(Align::Center));
            }
            match step.targets.first() {
                Some(to) if row.clicked() => panel.view.go_to(legend.place(*to).into()),
                _ if row.double_clicked() => panel.perform(Verb::OpenText),
                _ if row.clicked() => panel.view.step = Some(number),
                _ => {}
            }
        }
    });
    super::uses::steps(ui, "Reached from", &legend.arrivals[index], legend, panel);
}

fn color(kind: StepKind) -> Color32 {
    match kind {
        StepKind::Line => style::TEXT,
        StepKind::Option => style::OPTION,
        StepKind::Jump | StepKind::Call => style::LIT,
        StepKind::Branch | StepKind::Action | StepKind::End => style::LOGIC,
    }
}

fn show_step(ui: &mut Ui, step: &Step, is_selected: bool, legend: &Legend) -> egui::Response {
    let (font, width) = (TextStyle::Body.resolve(ui.style()), ui.available_width());
    let left = GUTTER + step.depth.min(8) as f32 * INDENT;
    let texts = [(legend.words(step), color(step.kind)), (step.condition.clone(), style::LOGIC)];
    let galleys = texts.into_iter().filter(|(text, _)| !text.is_empty()).map(|(text, color)| {
        bidi::lay_out(ui.ctx(), LayoutJob::simple(text, font.clone(), color, width - left))
    });
    let galleys = Vec::from_iter(galleys);
    let height = galleys.iter().map(|it| it.size().y).sum::<f32>() + 4.0;
    let (rect, response) = ui.allocate_exact_size(vec2(width, height), Sense::CLICK);
    if ui.is_rect_visible(rect) {
        paint_backing(ui, rect, step.line, is_selected, response.hovered());
        galleys.into_iter().fold(rect.min + vec2(left, 2.0), |at, galley| {
            let next = at + vec2(0.0, galley.size().y);
            ui.painter().galley(at, galley, style::TEXT);
            next
        });
    }
    response
}

fn paint_backing(ui: &Ui, rect: Rect, line: u32, is_selected: bool, is_hovered: bool) {
    if is_selected || is_hovered {
        let fill = if is_selected { ui.visuals().selection.bg_fill } else { style::CARD };
        ui.painter().rect_filled(rect, 2.0, fill);
    }
    let (at, font) = (rect.min + vec2(GUTTER - 8.0, 4.0), TextStyle::Small.resolve(ui.style()));
    ui.painter().text(at, egui::Align2::RIGHT_TOP, line, font, style::FAINT);
}
