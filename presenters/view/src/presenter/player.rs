//! What the player of an exported story needs, to paint its screens in the theme's look.

use super::Presenter;
use crate::canvas::Canvas;
use crate::math::Rect;
use crate::panel::{PanelContext, PartTheme, backdrop};
use crate::theme::{Chrome, PlayerLook};

impl Presenter {
    /// Adds to the frame that was last painted, with the theme as the locale and the preferences have it.
    #[doc(hidden)]
    pub fn paint_over(&mut self, paint: impl FnOnce(&mut PartTheme<'_>, &mut Canvas)) {
        let PanelContext { theme, canvas, blocks, .. } = &mut self.context;
        let (look, animator) = (&theme.look, &mut |_: &_, _, _: &mut _| false);
        // The time is past any entrance of the text's.
        paint(&mut PartTheme { look, blocks, animator, time: 60.0 }, canvas);
    }

    /// Keeps a log or a chat below a bar of this height, in the theme's units.
    #[doc(hidden)]
    pub fn set_top_bar(&mut self, height: f32) {
        if std::mem::replace(&mut self.context.top_bar, height) != height {
            self.lay_out_again();
        }
    }
}

#[doc(hidden)]
impl PartTheme<'_> {
    /// The theme's `[player]`.
    pub fn player(&self) -> &PlayerLook {
        &self.look.player
    }

    /// Paints an opaque box, with the theme's default frame if it has one.
    pub fn paint_box(&self, canvas: &mut Canvas, area: Rect) {
        let frame = &self.look.frame;
        match self.look.chrome.get("default") {
            Some(Chrome { picture: Some(path), insets, scale, .. }) => {
                canvas.nine_slice(path, *insets, *scale, area);
            }
            _ => {
                canvas.shadow(area, frame.corner_radius, frame.shadow_size, frame.shadow_color);
                backdrop(area, frame.corner_radius, None, self.look, canvas);
            }
        }
    }

    /// Paints `player.picture` over the whole canvas. What does not fit hangs over the edges.
    pub fn paint_title_picture(&self, canvas: &mut Canvas) {
        let Some(path) = &self.look.player.picture else { return };
        let (id, screen) = (canvas.assets.picture(path), canvas.viewport().size);
        let extent = canvas.assets.pictures[id as usize].extent();
        let zoom = (screen / extent).max_element();
        let size = extent * if canvas.is_pixel_art && zoom > 1.0 { zoom.ceil() } else { zoom };
        let corner = (screen - size) / 2.0;
        canvas.picture(path, Rect::new(corner.x, corner.y, size.x, size.y));
    }
}
