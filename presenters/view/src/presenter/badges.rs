//! The small signs on a panel's edge: that auto-advance is on, and that skip is being held.

use cueline::{AutoAdvance, View};

use crate::math::{Rect, vec2};
use crate::panel::{PanelContext, backdrop};
use crate::text::{TextBlock, TextStyle};

#[derive(Default)]
pub(super) struct Badges {
    auto: Option<TextBlock>,
    skip: Option<TextBlock>,
}

impl Badges {
    /// `skipping` is how far the hold on the skip button has got.
    pub(super) fn paint(
        &mut self,
        view: View<'_>,
        frame: Option<Rect>,
        skipping: Option<f32>,
        PanelContext { theme, canvas, .. }: &mut PanelContext,
    ) {
        let (look, controls) = (&theme.look, view.controls());
        let screen = canvas.viewport().size;
        // While no box is on screen, the sign that skip is held is in the corner.
        let corner =
            Rect::new(0.0, screen.y - look.frame.padding - look.name.size / 2.0, screen.x, 0.0);
        let is_skipping_command = skipping.is_some() && view.blocking_command().is_some();
        let Some(frame) = frame.or(is_skipping_command.then_some(corner)) else { return };
        let (cache, label) = match skipping {
            _ if !controls.focused => return,
            Some(_) if view.menu().is_none() => (&mut self.skip, &look.labels.skip),
            _ if controls.auto_advance != AutoAdvance::Off => (&mut self.auto, &look.labels.auto),
            _ => return,
        };
        let block = cache.get_or_insert_with(|| {
            let style = TextStyle {
                size: look.name.size * 0.7,
                color: look.caret.color,
                bold: look.name.bold,
                font: canvas.font(&look.font.files),
                ..TextStyle::default()
            };
            canvas.lay_out(&label.as_str().into(), &style)
        });
        let padding = look.name.size * vec2(0.5, 0.12);
        let size = vec2(block.width(), block.height()) + 2.0 * padding;
        let area = Rect::new(
            frame.right() - look.frame.padding - size.x,
            (frame.y - size.y / 2.0).max(0.0),
            size.x,
            size.y,
        );
        let place = |part: Rect, whole: Rect| {
            if look.is_mirrored() { part.mirrored(whole.center().x) } else { part }
        };
        let area = place(area, frame);
        backdrop(area, look.frame.corner_radius, None, look, canvas);
        if let Some(held) = skipping.filter(|_| view.menu().is_none()) {
            canvas.fill(
                place(Rect { w: area.w * held, ..area }, area),
                look.frame.corner_radius,
                look.menu.highlight_color,
            );
        }
        canvas.rows(block, 0..1, area.point() + padding);
    }
}
