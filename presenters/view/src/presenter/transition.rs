//! How a panel comes on screen, and how its last picture goes off it.

use crate::canvas::{SavedQuads, Transform};
use crate::math::{Rect, Vec2};
use crate::panel::{Panel, PanelContext};
use crate::theme::{Look, Transition};

/// The transform of a panel that is so many `seconds` from being gone. `None` once it is all there.
fn transform((frame, pivot): (Rect, Vec2), seconds: f32, look: &Look) -> Option<Transform> {
    let away = Some(1.0 - seconds / look.screen.transition_time)
        .filter(|away| *away > 0.0)?
        .min(1.0)
        .powi(2);
    let faded = Transform { pivot, scale: 1.0, offset: Vec2::ZERO, opacity: 1.0 - away };
    match look.screen.transition {
        Transition::None => None,
        Transition::Fade => Some(faded),
        Transition::Slide => Some(Transform {
            offset: Vec2::Y * away * (frame.h / 6.0).min(look.frame.margin_y),
            ..faded
        }),
        Transition::Grow => Some(Transform { scale: 1.0 - 0.7 * away, ..faded }),
    }
}

/// Transforms the quads of a panel that is new on screen, which begin at `start`.
pub(super) fn open(panel: &Panel, start: usize, context: &mut PanelContext) {
    if let Some(transform) =
        panel.frame().and_then(|frame| transform(frame, panel.age, &context.theme.look))
    {
        context.canvas.transform(start, transform);
    }
}

/// The last picture of a conversation that has ended.
pub(super) struct ClosingPanel {
    picture: SavedQuads,
    frame: (Rect, Vec2),
    pub(super) depth: Option<f32>,
    age: f32,
}

impl ClosingPanel {
    pub(super) fn of(panel: &Panel, context: &PanelContext) -> Option<Self> {
        let frame =
            panel.frame().filter(|frame| transform(*frame, 0.0, &context.theme.look).is_some())?;
        let picture = context.canvas.copy(panel.painted.clone());
        Some(Self { picture, frame, depth: panel.depth(), age: 0.0 })
    }

    /// Lets time pass, and returns whether the panel is still closing.
    pub(super) fn elapse(&mut self, seconds: f32, look: &Look) -> bool {
        self.age += seconds;
        self.age < look.screen.transition_time
    }

    pub(super) fn paint(&self, PanelContext { canvas, theme, .. }: &mut PanelContext) {
        let start = canvas.mark();
        canvas.paste(&self.picture);
        transform(self.frame, theme.look.screen.transition_time - self.age, &theme.look)
            .into_iter()
            .for_each(|transform| canvas.transform(start, transform));
    }
}
