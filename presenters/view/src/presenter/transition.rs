//! How a panel comes on screen, and how its last picture goes off it.

use macroquad::math::{Rect, Vec2};

use crate::canvas::{Group, Pose};
use crate::panel::{Panel, Setting};
use crate::theme::{Look, Transition};

/// The pose of a panel that is so many `seconds` from being gone. `None` once it is all there.
fn pose((frame, pivot): (Rect, Vec2), seconds: f32, look: &Look) -> Option<Pose> {
    let away = Some(1.0 - seconds / look.screen.transition_time)
        .filter(|away| *away > 0.0)?
        .min(1.0)
        .powi(2);
    let faded = Pose { pivot, scale: 1.0, offset: Vec2::ZERO, opacity: 1.0 - away };
    match look.screen.transition {
        Transition::None => None,
        Transition::Fade => Some(faded),
        Transition::Slide => Some(Pose {
            offset: Vec2::Y * away * (frame.h / 6.0).min(look.frame.margin_y),
            ..faded
        }),
        Transition::Grow => Some(Pose { scale: 1.0 - 0.7 * away, ..faded }),
    }
}

/// Poses the quads of a panel that is new on screen, which begin at `start`.
pub(super) fn open(panel: &Panel, start: usize, setting: &mut Setting) {
    if let Some(pose) = panel.frame().and_then(|frame| pose(frame, panel.age, &setting.theme.look))
    {
        setting.canvas.pose(start, pose);
    }
}

/// The last picture of a conversation that has ended.
pub(super) struct Leaving {
    picture: Group,
    frame: (Rect, Vec2),
    age: f32,
}

impl Leaving {
    pub(super) fn of(panel: &Panel, setting: &Setting) -> Option<Self> {
        let frame =
            panel.frame().filter(|frame| pose(*frame, 0.0, &setting.theme.look).is_some())?;
        Some(Self { picture: setting.canvas.copy(panel.painted.clone()), frame, age: 0.0 })
    }

    /// Returns whether any of it is left.
    pub(super) fn elapse(&mut self, seconds: f32, look: &Look) -> bool {
        self.age += seconds;
        self.age < look.screen.transition_time
    }

    pub(super) fn paint(&self, Setting { canvas, theme, .. }: &mut Setting) {
        let start = canvas.mark();
        canvas.paste(&self.picture);
        pose(self.frame, theme.look.screen.transition_time - self.age, &theme.look)
            .into_iter()
            .for_each(|pose| canvas.pose(start, pose));
    }
}
