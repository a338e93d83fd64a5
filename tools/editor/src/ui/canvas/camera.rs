//! Which part of the graph is in sight.

use egui::{PointerButton, Pos2, Rangef, Rect, Response, Vec2, vec2};

use super::gestures::Drag;
use super::graph::Graph;

const ZOOM: Rangef = Rangef { min: 0.01, max: 2.0 };
/// Below this zoom, text is too small to read and is left out.
pub(super) const LEGIBLE: f32 = 0.45;
/// The zoom that an entry is shown at, at least, when it is jumped to.
const COMFORTABLE: f32 = 0.75;
/// The room that is kept around what is shown, in points.
const MARGIN: f32 = 36.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Camera {
    /// The point of the graph at the top left corner.
    corner: Pos2,
    zoom: f32,
}

/// Converts between the graph and the screen.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lens {
    pub(super) screen: Rect,
    pub(super) zoom: f32,
    corner: Pos2,
}

impl Lens {
    pub(super) fn to_screen(self, point: Pos2) -> Pos2 {
        self.screen.min + (point - self.corner) * self.zoom
    }

    pub(super) fn to_graph(self, point: Pos2) -> Pos2 {
        self.corner + (point - self.screen.min) / self.zoom
    }

    pub(super) fn rect(self, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(rect.min), self.to_screen(rect.max))
    }
}

impl Camera {
    pub(super) fn lens(self, screen: Rect) -> Lens {
        Lens { screen, zoom: self.zoom, corner: self.corner }
    }

    pub(super) fn fitting(bounds: Rect, screen: Rect) -> Self {
        // Tags stand out to the right of the last column.
        let bounds = bounds.with_max_x(bounds.right() + 60.0);
        let zoom = ZOOM.clamp(
            ((screen.size() - Vec2::splat(2.0 * MARGIN)) / bounds.size()).min_elem().min(1.0),
        );
        Self { corner: bounds.center() - screen.size() / zoom / 2.0, zoom }
    }

    /// The root at the left, and as much more as stays easy to read.
    pub(super) fn opening(graph: &Graph, screen: Rect) -> Self {
        let zoom = Self::fitting(graph.bounds, screen).zoom.max(COMFORTABLE);
        let mut camera =
            Self { corner: graph.bounds.min - vec2(MARGIN, 2.0 * MARGIN) / zoom, zoom };
        if let Some(root) = graph.root {
            camera.reveal(root, screen);
        }
        camera
    }

    /// Moves as little as brings a card into sight, or centres on one that is far away.
    pub(super) fn reveal(&mut self, card: Rect, screen: Rect) {
        let is_far = self.zoom < LEGIBLE
            || !screen.expand2(screen.size() / 2.0).intersects(self.lens(screen).rect(card));
        if is_far {
            self.zoom = self.zoom.max(COMFORTABLE);
            self.corner = card.center() - screen.size() / self.zoom / 2.0;
        }
        self.corner += overshoot(self.lens(screen).rect(card), screen.shrink(MARGIN)) / self.zoom;
    }

    /// Pans and zooms. Anything else that is dragged past an edge pulls the view along.
    pub(super) fn steer(&mut self, response: &Response, drag: Option<&Drag>) {
        let screen = response.rect;
        let (scroll, pinch, seconds) = response
            .ctx
            .input(|input| (input.smooth_scroll_delta, input.zoom_delta(), input.stable_dt));
        match (drag, response.interact_pointer_pos()) {
            (Some(Drag::Pan(held)), Some(pointer)) => {
                self.corner = *held - (pointer - screen.min) / self.zoom;
            }
            (Some(_), Some(pointer)) if response.dragged_by(PointerButton::Primary) => {
                let past = overshoot(Rect::from_pos(pointer), screen.shrink(8.0));
                self.corner +=
                    past.clamp(Vec2::splat(-80.0), Vec2::splat(80.0)) * 12.0 * seconds.min(0.05)
                        / self.zoom;
            }
            _ => {}
        }
        if let Some(pointer) = response.hover_pos() {
            let pivot = self.lens(screen).to_graph(pointer);
            let zoom = ZOOM.clamp(self.zoom * pinch * (scroll.y / 280.0).exp());
            if zoom != self.zoom {
                (self.corner, self.zoom) = (pivot - (pointer - screen.min) / zoom, zoom);
            }
            self.corner.x -= scroll.x / self.zoom;
        }
    }
}

/// How far `inner` sticks out of `outer`.
fn overshoot(inner: Rect, outer: Rect) -> Vec2 {
    (inner.max - outer.max).max(Vec2::ZERO) + (inner.min - outer.min).min(Vec2::ZERO)
}
