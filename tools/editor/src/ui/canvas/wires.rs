//! Links: wires to the right, and tags for those that loop back or leave the conversation.

use cueline::Severity;
use egui::epaint::CubicBezierShape;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::Scene;
use super::camera::LEGIBLE;
use super::cards::font;
use super::gestures::Hit;
use super::graph::Route;
use crate::document::{Address, Lookup};
use crate::session::Face;
use crate::ui::{Panel, bidi, style};

/// The height of a tag, and the widths of one that loops back and of one that leaves.
const TAG: (f32, f32, f32) = (17.0, 52.0, 130.0);
/// How many straight pieces make a wire.
const PIECES: usize = 16;

fn curve(from: Pos2, to: Pos2, zoom: f32) -> [Pos2; 4] {
    let pull = Vec2::X * ((to.x - from.x).abs() / 2.0).clamp(30.0 * zoom, 120.0 * zoom);
    [from, from + pull, to - pull, to]
}

fn points(curve: [Pos2; 4]) -> impl Iterator<Item = Pos2> {
    let curve =
        CubicBezierShape::from_points_stroke(curve, false, Color32::TRANSPARENT, Stroke::NONE);
    (0..=PIECES).map(move |step| curve.sample(step as f32 / PIECES as f32))
}

impl Scene<'_> {
    /// Between nodes, a wire goes from the row of its option or jump to the title.
    fn curve(&self, from: usize, link: usize, to: usize) -> [Pos2; 4] {
        let (zoom, to) = (self.lens.zoom, self.card(to));
        match self.face(from).and_then(|face| face.row_of_link(link)) {
            Some(row) => {
                let title = to.left_top() + Vec2::Y * Face::HEADER / 2.0 * zoom;
                curve(self.row(from, row).right_center(), title, zoom)
            }
            None => curve(self.card(from).right_center(), to.left_center(), zoom),
        }
    }

    /// Each link within the conversation that passes through `area`: its entry, its index, and its route.
    fn crossing(&self, area: Rect) -> impl Iterator<Item = (usize, usize, Route, [Pos2; 4])> {
        let links = self.graph.shown.iter().flat_map(|from| {
            self.graph.routes[*from].iter().enumerate().map(|(link, route)| (*from, link, *route))
        });
        links.filter_map(move |(from, link, route)| {
            let (Route::Onward(to) | Route::Back(to)) = route else { return None };
            let curve = self.curve(from, link, to);
            Rect::from_points(&curve).intersects(area).then_some((from, link, route, curve))
        })
    }

    /// The tags of an entry that are in sight, each with its link.
    fn tags(&self, from: usize) -> Vec<(usize, Route, Rect)> {
        let is_in_sight = |(.., tag): &(_, _, Rect)| tag.intersects(self.lens.screen);
        match self.face(from) {
            _ if self.lens.zoom < LEGIBLE => Vec::new(),
            Some(face) => face
                .rows
                .iter()
                .filter_map(|row| self.row_tag(from, row))
                .filter(is_in_sight)
                .collect(),
            None => self.hanging_tags(from).filter(is_in_sight).map(|it| self.fitted(it)).collect(),
        }
    }

    /// The tags that hang below an entry's port.
    fn hanging_tags(&self, from: usize) -> impl Iterator<Item = (usize, Route, Rect)> {
        let (zoom, routes) = (self.lens.zoom, self.graph.routes[from].iter().copied().enumerate());
        let top = self.card(from).right_center() + vec2(6.0, 9.0) * zoom;
        let tagged = routes.filter(|(_, route)| !matches!(route, Route::Onward(_)));
        tagged.enumerate().map(move |(row, (link, route))| {
            let size = vec2(if route == Route::Away { TAG.2 } else { TAG.1 }, TAG.0) * zoom;
            let corner = top + Vec2::Y * row as f32 * (size.y + 2.0 * zoom);
            (link, route, Rect::from_min_size(corner, size))
        })
    }

    /// A wide tag, cut short of the first card in its way. A narrow one fits between two columns.
    fn fitted(&self, (link, route, tag): (usize, Route, Rect)) -> (usize, Route, Rect) {
        if route != Route::Away {
            return (link, route, tag);
        }
        let area = Rect::from_min_max(self.lens.to_graph(tag.min), self.lens.to_graph(tag.max));
        let in_way = self.graph.cards.iter().filter(|card| card.intersects(area));
        let right = in_way.map(|card| card.left() - 4.0).fold(area.right(), f32::min);
        (link, route, self.lens.rect(area.with_max_x(right.max(area.left() + TAG.0))))
    }
}

pub(super) fn hit_tag(scene: &Scene<'_>, from: usize, point: Pos2) -> Option<Hit> {
    let tag = scene.tags(from).into_iter().find(|(.., tag)| tag.contains(point));
    tag.map(|(link, ..)| Hit::Tag(from, link))
}

pub(super) fn hit(scene: &Scene<'_>, point: Pos2) -> Option<Hit> {
    let tag = scene.visible().find_map(|from| hit_tag(scene, from, point));
    let near = scene
        .crossing(Rect::from_pos(point).expand(6.0))
        .filter(|it| matches!(it.2, Route::Onward(_)));
    let measured = near.map(|(from, link, _, curve)| {
        let pieces = points(curve).zip(points(curve).skip(1));
        let distances = pieces.map(|(start, end)| {
            let along = ((point - start).dot(end - start) / start.distance_sq(end).max(1e-3))
                .clamp(0.0, 1.0);
            start.lerp(end, along).distance(point)
        });
        (Hit::Wire(from, link), distances.fold(f32::INFINITY, f32::min))
    });
    tag.or_else(|| {
        measured
            .filter(|it| it.1 < 6.0)
            .min_by(|one, other| one.1.total_cmp(&other.1))
            .map(|it| it.0)
    })
}

pub(super) fn paint(painter: &Painter, scene: &Scene<'_>, hovered: Hit, panel: &Panel<'_>) {
    let (zoom, mut plain) = (scene.lens.zoom, Mesh::default());
    let picked = panel.view.wire.filter(|(from, _)| from.conversation == scene.conversation.id);
    for (from, link, route, curve) in scene.crossing(scene.lens.screen) {
        let (Route::Onward(to) | Route::Back(to)) = route else { continue };
        let entry = &scene.conversation.entries[from];
        let is_picked = picked.is_some_and(|it| (it.0.entry, it.1) == (entry.id, link))
            || [Hit::Wire(from, link), Hit::Tag(from, link)].contains(&hovered);
        let is_related = scene.selected[from] || scene.selected[to];
        let (width, color) = match route {
            _ if is_picked => (3.0, Color32::WHITE),
            Route::Back(_) if !is_related || scene.faces.is_some() => continue,
            Route::Back(_) => (1.0, style::SELECTED.gamma_multiply(0.3)),
            _ if is_related => (2.0, style::SELECTED),
            _ => (1.5, style::WIRE),
        };
        if zoom < LEGIBLE * 0.6 {
            straight(&mut plain, curve[0], curve[3], color);
            continue;
        }
        painter.add(Shape::line(
            points(curve).collect(),
            Stroke::new(width * zoom.clamp(0.7, 1.3), color),
        ));
        if scene.faces.is_none()
            && entry.links.len() > 1
            && zoom >= LEGIBLE
            && matches!(route, Route::Onward(_))
        {
            let at = points(curve).nth(PIECES * 3 / 4).unwrap_or(curve[3]);
            if scene.lens.screen.contains(at) {
                painter.circle_filled(at, 8.0 * zoom, style::CANVAS);
                painter.text(at, Align2::CENTER_CENTER, link + 1, font(12.0, zoom), color);
            }
        }
    }
    painter.add(plain);
}

/// From far off, a wire is one quad.
fn straight(mesh: &mut Mesh, from: Pos2, to: Pos2, color: Color32) {
    let (side, first) = ((to - from).normalized().rot90() * 0.5, mesh.vertices.len() as u32);
    [from + side, from - side, to + side, to - side]
        .into_iter()
        .for_each(|it| mesh.colored_vertex(it, color));
    mesh.add_triangle(first, first + 1, first + 2);
    mesh.add_triangle(first + 1, first + 2, first + 3);
}

/// The wire that is being dragged from the entry with this id.
pub(super) fn paint_loose(painter: &Painter, scene: &Scene<'_>, from: i32, pointer: Pos2) {
    if let Some(from) = scene.graph.indexes.get(&from) {
        let curve = curve(scene.card(*from).right_center(), pointer, scene.lens.zoom);
        painter.add(Shape::line(points(curve).collect(), Stroke::new(2.0, Color32::WHITE)));
    }
}

pub(super) fn paint_tags(
    painter: &Painter,
    scene: &Scene<'_>,
    from: usize,
    hovered: Hit,
    panel: &Panel<'_>,
) {
    for (link, route, tag) in scene.tags(from) {
        let to = Address::of(&scene.conversation.entries[from].links[link]);
        let other =
            || panel.database().entry(to).and(panel.database().conversation(to.conversation));
        let node = scene.face(from).and_then(|face| face.row_of_link(link)).map(|it| &it.target);
        let (text, color) = match route {
            Route::Back(_) if let Some(node) = node => (format!("↩ {node}"), style::PORT),
            Route::Onward(_) if let Some(node) = node => (format!("→ {node}"), style::PORT),
            Route::Away if let Some(node) = node => (format!("↗ {node}"), style::SELECTED),
            Route::Back(_) => (format!("↩ {}", to.entry), style::PORT),
            _ => match other() {
                Some(other) => (format!("→ {}", other.title), style::SELECTED),
                None => (
                    format!("? {}:{}", to.conversation, to.entry),
                    style::severity(Severity::Warning),
                ),
            },
        };
        let color = if hovered == Hit::Tag(from, link) { Color32::WHITE } else { color };
        if hovered == Hit::Tag(from, link) {
            let (context, layer) = (painter.ctx(), painter.layer_id());
            egui::show_tooltip_text(context, layer, "tag".into(), text.as_str());
        }
        let edge = Stroke::new(1.0, color.gamma_multiply(0.5));
        painter.rect(tag, tag.height() / 2.0, style::PANEL, edge, egui::StrokeKind::Inside);
        let mut job = LayoutJob::simple_singleline(text, font(12.0, scene.lens.zoom), color);
        job.wrap = TextWrapping::truncate_at_width(tag.width() * 0.9);
        let galley = bidi::lay_out(painter.ctx(), job);
        painter.galley(tag.center() - galley.size() / 2.0, galley, color);
    }
}
