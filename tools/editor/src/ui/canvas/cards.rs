//! Entries as cards. Roots, groups, the player's lines and entries with logic each look different.

use std::collections::{HashMap, HashSet};

use cueline::Severity;
use cueline::talks::{Database, Entry, Place};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, CornerRadius, FontId, Mesh, Painter, Pos2, Rect, Stroke, StrokeKind, vec2,
};

use super::camera::LEGIBLE;
use super::gestures::Hit;
use super::{Scene, nodes, wires};
use crate::document::{Address, Lookup, fields};
use crate::ui::{Panel, bidi, style, widgets};

/// Down to this zoom, the card of a node has room for its title.
const TITLED: f32 = 0.16;
const HEADER: f32 = 20.0;
const PADDING: f32 = 7.0;
/// No card has room for more characters, so no more are laid out.
const LONGEST: usize = 160;

/// Sizes are whole, so that zooming does not fill the glyph atlas.
pub(super) fn font(size: f32, zoom: f32) -> FontId {
    FontId::proportional((size * zoom).round().max(1.0))
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Root,
    Group,
    Player,
    Other,
}

impl Kind {
    fn of(entry: &Entry, database: &Database) -> Self {
        match entry {
            Entry { is_root: true, .. } => Self::Root,
            Entry { is_group: true, .. } => Self::Group,
            _ if database.actor(entry.actor).is_some_and(|it| it.is_player) => Self::Player,
            _ => Self::Other,
        }
    }

    /// Those of the header and of the body.
    fn colors(self, entry: &Entry) -> (Color32, Color32) {
        match self {
            Self::Root => (style::ROOT, style::ROOT.lerp_to_gamma(style::CANVAS, 0.65)),
            Self::Group => (style::GROUP, style::GROUP.lerp_to_gamma(style::CANVAS, 0.8)),
            Self::Player => (style::PLAYER, style::PLAYER_CARD),
            Self::Other => (style::speaker(entry.actor), style::CARD),
        }
    }
}

pub(super) fn paint(painter: &Painter, scene: &Scene<'_>, hovered: Hit, panel: &mut Panel<'_>) {
    let (id, zoom) = (scene.conversation.id, scene.lens.zoom);
    let found = panel
        .view
        .search
        .found(panel.session)
        .iter()
        .map(|it| it.at)
        .filter(|it| it.conversation == id);
    let found: HashSet<_> = found.map(|it| it.entry).collect();
    let marks: HashMap<_, _> = (panel.session.problems.iter())
        .flat_map(|it| it.places.iter().map(|place| (*place, it.diagnostic.severity)))
        .filter_map(|(place, severity)| match place {
            Place::Entry(of, entry) if of == id => Some((entry, severity)),
            _ => None,
        })
        .collect();
    // A card that was dragged onto a tag covers it. The tags of a node are on its own card.
    let has_tags_below = scene.faces.is_none() && zoom >= LEGIBLE;
    if has_tags_below {
        scene.visible().for_each(|index| wires::paint_tags(painter, scene, index, hovered, panel));
    }
    let (mut distant, mut titles) = (Mesh::default(), Vec::new());
    for index in scene.visible() {
        let (entry, rect) = (&scene.conversation.entries[index], scene.card(index));
        let ring = match () {
            () if panel.view.lit == Some(Address::new(id, entry.id)) => Some(style::LIT),
            () if scene.selected[index] => Some(style::SELECTED),
            () if found.contains(&entry.id) => Some(style::FOUND),
            () => (hovered == Hit::Card(index)).then_some(style::WIRE),
        };
        let (kind, mark) = (Kind::of(entry, panel.database()), marks.get(&entry.id).copied());
        let card = Card { entry, kind, rect, zoom, ring, mark };
        if zoom < LEGIBLE {
            let face = scene.face(index);
            let color = face.map_or(kind.colors(entry), |it| nodes::colors(it, entry.is_root)).0;
            card.paint_distant(color, &mut distant);
            titles.extend(face.filter(|_| zoom >= TITLED).map(|face| (rect, &face.title)));
        } else if scene.faces.is_some() {
            let step = panel.view.step.filter(|_| scene.selected[index]);
            nodes::paint(painter, scene, index, &card, step);
            wires::paint_tags(painter, scene, index, hovered, panel);
        } else if rect.expand(12.0).intersects(scene.lens.screen) {
            card.paint(painter, panel);
            if panel.session.is_editable() {
                let radius = if hovered == Hit::Port(index) { 8.0 } else { 5.5 };
                painter.circle_filled(rect.right_center(), radius * zoom, style::PORT);
            }
        }
    }
    painter.add(distant);
    for (rect, title) in titles {
        write(painter, rect.shrink2(vec2(3.0, 0.0)), title, font(11.0, 1.0), Color32::WHITE, 1);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Card<'a> {
    pub(super) entry: &'a Entry,
    kind: Kind,
    pub(super) rect: Rect,
    pub(super) zoom: f32,
    pub(super) ring: Option<Color32>,
    mark: Option<Severity>,
}

impl Card<'_> {
    /// Each piece of its logic, with a sign for its kind.
    fn logic(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let Entry { condition, script, sequence, .. } = self.entry;
        let all = [("if", condition.trim()), ("do", script.trim()), ("cue", sequence.trim())];
        all.into_iter().filter(|(_, rhai)| !rhai.is_empty())
    }

    fn paint_distant(&self, color: Color32, mesh: &mut Mesh) {
        if let Some(color) = self.ring.or(self.mark.map(style::severity)) {
            mesh.add_colored_rect(self.rect.expand(2.0), color);
        }
        mesh.add_colored_rect(self.rect, color);
        if self.logic().next().is_some() {
            mesh.add_colored_rect(self.rect.split_top_bottom_at_fraction(0.85).1, style::LOGIC);
        }
    }

    fn paint(&self, painter: &Painter, panel: &Panel<'_>) {
        let Self { entry, kind, rect, zoom, .. } = *self;
        let (header_color, body_color) = kind.colors(entry);
        let round = (if kind == Kind::Player { 11.0 } else { 4.0 } * zoom) as u8;
        let (header, body) = rect.split_top_bottom_at_y(rect.top() + HEADER * zoom);
        painter.rect_filled(rect, round, body_color);
        painter.rect_filled(
            header,
            CornerRadius { nw: round, ne: round, sw: 0, se: 0 },
            header_color,
        );
        if let Some(color) = self.ring {
            let width = if color == style::LIT { 4.0 } else { 2.0 };
            painter.rect_stroke(rect, round, Stroke::new(width, color), StrokeKind::Outside);
        }
        self.paint_header(painter, header.shrink2(vec2(PADDING * zoom, 0.0)), panel);
        self.paint_body(painter, body.shrink2(vec2(PADDING, 3.0) * zoom), panel);
        self.paint_mark(painter);
    }

    pub(super) fn paint_mark(&self, painter: &Painter) {
        let Self { rect, zoom, .. } = *self;
        if let Some(severity) = self.mark {
            let at = rect.left_top() - vec2(2.0, 2.0) * zoom;
            painter.circle_filled(at, 9.0 * zoom, style::severity(severity));
            painter.text(at, Align2::CENTER_CENTER, "!", font(15.0, zoom), Color32::BLACK);
        }
    }

    fn paint_header(&self, painter: &Painter, header: Rect, panel: &Panel<'_>) {
        let font = font(13.0, self.zoom);
        let number = match fields::number(self.entry, Entry::PRIORITY) {
            Some(priority) => format!("{priority:+}  {}", self.entry.id),
            None => self.entry.id.to_string(),
        };
        let faint = Color32::from_white_alpha(150);
        let number =
            painter.text(header.right_center(), Align2::RIGHT_CENTER, number, font.clone(), faint);
        let speaker = || widgets::actor_name(panel.database(), self.entry.actor);
        let name = match self.kind {
            Kind::Root if self.entry.dialogue_text.is_empty() => "▶ Start".into(),
            Kind::Root => format!("▶ {}", speaker()),
            Kind::Group => "◆ Group".into(),
            Kind::Player | Kind::Other => speaker(),
        };
        let area = Rect::from_min_max(Pos2::new(header.left(), number.top()), number.left_bottom());
        write(painter, area, &name, font, Color32::WHITE, 1);
    }

    fn paint_body(&self, painter: &Painter, mut body: Rect, panel: &Panel<'_>) {
        let Entry { menu_text, dialogue_text, .. } = self.entry;
        let (font, mut rows) = (font(13.5, self.zoom), 4);
        let row_height = body.height() / 4.0;
        if let Some((_, rhai)) = self.logic().next() {
            let signs = Vec::from_iter(self.logic().map(|(sign, _)| sign)).join("+");
            let (area, small) =
                (body.with_min_y(body.bottom() - row_height * 0.9), self::font(12.0, self.zoom));
            write(
                painter,
                area,
                &format!("{signs}  {}", rhai.replace('\n', " ")),
                small,
                style::LOGIC,
                1,
            );
            rows -= 1;
        }
        let is_labelled = !menu_text.is_empty() && menu_text != dialogue_text;
        if is_labelled {
            write(painter, body, &format!("› {menu_text}"), font.clone(), style::SELECTED, 1);
            (body.min.y, rows) = (body.top() + row_height, rows - 1);
        }
        let title = || panel.view.conversation.and_then(|id| panel.database().conversation(id));
        let (text, color) = match (self.kind, dialogue_text.as_str()) {
            (Kind::Root, "") => (title().map_or("", |it| &it.title), style::TEXT),
            (Kind::Player | Kind::Other, "") if !is_labelled => ("…", style::FAINT),
            (Kind::Group, text) => (text, style::FAINT),
            (_, text) => (text, style::TEXT),
        };
        write(painter, body, text, font, color, rows);
    }
}

/// Text from the top left of an area, cut to so many rows.
pub(super) fn write(
    painter: &Painter,
    area: Rect,
    text: &str,
    font: FontId,
    color: Color32,
    rows: usize,
) {
    let mut job = LayoutJob::simple(text.chars().take(LONGEST).collect(), font, color, 0.0);
    let max_width = area.width().round().max(1.0);
    job.wrap = TextWrapping {
        max_width,
        max_rows: rows,
        break_anywhere: rows == 1,
        ..TextWrapping::default()
    };
    painter.galley(area.min, bidi::lay_out(painter.ctx(), job), color);
}
