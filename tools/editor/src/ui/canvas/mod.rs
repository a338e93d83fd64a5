//! The graph of one conversation.
//!
//! It is one widget that paints only what is in sight, so its cost does not grow with the graph as
//! that of a widget for each card would.

mod camera;
mod cards;
mod gestures;
mod graph;
mod nodes;
mod wires;

use std::collections::HashMap;

use camera::{Camera, Lens};
use cueline::talks::Conversation;
use egui::{Align2, FontId, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2};
use gestures::{Drag, Hit};
use graph::Graph;

use super::{Panel, Reveal, problems, style};
use crate::document::{Lookup, Subject, layout};
use crate::session::Face;

#[derive(Default)]
pub(crate) struct Canvas {
    graph: Graph,
    /// The conversation and the generation of the session that the graph is of.
    graph_of: Option<(i32, u64)>,
    cameras: HashMap<i32, Camera>,
    drag: Option<Drag>,
    /// What the open menu is about, and where it was opened.
    menu: Option<(Hit, Pos2)>,
    drop_point: Pos2,
}

/// One frame of the canvas.
struct Scene<'a> {
    conversation: &'a Conversation,
    graph: &'a Graph,
    /// The face of each entry, if they are the nodes of a text script.
    faces: Option<&'a [Face]>,
    lens: Lens,
    /// Whether each entry is selected.
    selected: Vec<bool>,
    /// How far the selected cards have been dragged.
    dragged: Vec2,
}

impl Scene<'_> {
    /// An entry's card, on the screen.
    fn card(&self, index: usize) -> Rect {
        let offset = if self.selected[index] { self.dragged } else { Vec2::ZERO };
        self.lens.rect(self.graph.cards[index].translate(offset))
    }

    /// The indexes of the entries that are in sight, or whose tags may be.
    fn visible(&self) -> impl DoubleEndedIterator<Item = usize> {
        let sight = self.lens.screen.expand(layout::CARD.x * self.lens.zoom);
        self.graph.shown.iter().copied().filter(move |index| sight.intersects(self.card(*index)))
    }
}

impl Canvas {
    /// Where something that is pasted goes: under the pointer, or else in the middle.
    pub(crate) fn drop_point(&self) -> Pos2 {
        self.drop_point
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, panel: &mut Panel<'_>) {
        let screen = ui.max_rect();
        let painter = ui.painter_at(screen);
        painter.rect_filled(screen, 0.0, style::CANVAS);
        let Some(conversation) =
            panel.view.conversation.and_then(|id| panel.database().conversation(id))
        else {
            ui.scope_builder(UiBuilder::new().max_rect(screen.shrink(24.0)), |ui| empty(ui, panel));
            return;
        };
        let graph_of = Some((conversation.id, panel.session.shape_generation()));
        let faces = panel.session.legend().and_then(|legend| legend.faces(conversation.id));
        if std::mem::replace(&mut self.graph_of, graph_of) != graph_of {
            self.graph = Graph::of(conversation, faces);
        }
        let response = ui.allocate_rect(screen, Sense::CLICK | Sense::DRAG);
        let graph = &self.graph;
        let camera =
            self.cameras.entry(conversation.id).or_insert_with(|| Camera::opening(graph, screen));
        match panel.view.reveal.take() {
            Some(Reveal::Everything) => *camera = Camera::fitting(graph.bounds, screen),
            Some(Reveal::Entry(id)) => {
                if let Some(part) = graph.part_to_show(id, faces, panel.view.step) {
                    camera.reveal(part, screen);
                }
            }
            None => {}
        }
        camera.steer(&response, self.drag.as_ref());
        let lens = camera.lens(screen);
        let middle = screen.center() - layout::CARD * lens.zoom / 2.0;
        self.drop_point = lens.to_graph(response.hover_pos().unwrap_or(middle));

        let selected = selected(conversation, graph, &panel.view.selection);
        let mut scene = Scene { conversation, graph, faces, lens, selected, dragged: Vec2::ZERO };
        let hovered =
            gestures::handle(&response, &mut scene, &mut self.drag, &mut self.menu, panel);
        grid(&painter, lens);
        wires::paint(&painter, &scene, hovered, panel);
        cards::paint(&painter, &scene, hovered, panel);
        match (self.drag, response.interact_pointer_pos()) {
            (Some(Drag::Wire(from)), Some(pointer)) => {
                wires::paint_loose(&painter, &scene, from, pointer);
            }
            (Some(Drag::Box(corner)), Some(pointer)) => {
                let (area, edge) = (
                    Rect::from_two_pos(lens.to_screen(corner), pointer),
                    Stroke::new(1.0, style::SELECTED),
                );
                painter.rect(
                    area,
                    0.0,
                    style::SELECTED.gamma_multiply(0.08),
                    edge,
                    StrokeKind::Inside,
                );
            }
            _ => {}
        }
        if conversation.entries.len() == 1 && panel.session.is_editable() {
            let hint = "Drag from the dot, or press Ctrl+Enter, to write the first line";
            let at = screen.center_bottom() - Vec2::Y * 40.0;
            painter.text(at, Align2::CENTER_CENTER, hint, FontId::proportional(14.0), style::FAINT);
        }
    }
}

fn selected(conversation: &Conversation, graph: &Graph, selection: &Subject) -> Vec<bool> {
    let mut selected = vec![false; conversation.entries.len()];
    if let Subject::Entries(of, ids) = selection
        && *of == conversation.id
    {
        ids.iter().filter_map(|id| graph.indexes.get(id)).for_each(|index| selected[*index] = true);
    }
    selected
}

fn empty(ui: &mut Ui, panel: &mut Panel<'_>) {
    match (panel.session.is_editable(), panel.session.is_built(), &panel.session.problems[..]) {
        (true, ..) => _ = ui.label("Add a conversation with the + on the left."),
        (_, false, _) => _ = ui.spinner(),
        (.., []) => _ = ui.label("There is no dialogue here."),
        _ => problems::instead_of_canvas(ui, panel),
    }
}

fn grid(painter: &Painter, lens: Lens) {
    let step =
        std::iter::successors(Some(70.0 * lens.zoom), |it| Some(it * 4.0)).find(|it| *it > 30.0);
    let (step, screen, stroke) = (step.unwrap_or(70.0), lens.screen, Stroke::new(1.0, style::GRID));
    let origin = lens.to_screen(Pos2::ZERO) - screen.min;
    let lines = |first: f32, length: f32| {
        (0..=(length / step) as u32).map(move |it| first.rem_euclid(step) + it as f32 * step)
    };
    lines(origin.x, screen.width())
        .for_each(|x| _ = painter.vline(screen.left() + x, screen.y_range(), stroke));
    lines(origin.y, screen.height())
        .for_each(|y| _ = painter.hline(screen.x_range(), screen.top() + y, stroke));
}
