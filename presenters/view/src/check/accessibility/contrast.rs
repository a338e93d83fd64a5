//! WCAG's contrast ratio, of text against all that may be behind it.

use cueline::Color;

use crate::Shape;
use crate::assets::Assets;
use crate::panel::faded;
use crate::theme::{Chrome, Look};

/// The least contrast of text.
const LEAST: f32 = 4.5;

/// WCAG's relative luminance, from 0 for black to 1 for white. Opacity does not count.
pub(super) fn luminance(Color([red, green, blue, _]): Color) -> f32 {
    let [red, green, blue] = [red, green, blue].map(|channel| {
        let value = f32::from(channel) / 255.0;
        if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// A colour painted on an opaque one.
pub(super) fn over(Color(top): Color, Color(under): Color) -> Color {
    let opacity = f32::from(top[3]) / 255.0;
    let mix = |at: usize| f32::from(top[at]) * opacity + f32::from(under[at]) * (1.0 - opacity);
    Color([mix(0), mix(1), mix(2), 255.0].map(|channel| channel.round() as u8))
}

/// The darkest and the lightest that a background can be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Background(pub(super) [Color; 2]);

impl Background {
    /// The game's own picture, which may have any colour.
    pub(super) const SCENE: Self = Self([Color::rgb(0x000000), Color::rgb(0xffffff)]);

    /// This background with a colour painted on it.
    pub(super) fn under(self, color: Color) -> Self {
        Self(self.0.map(|end| over(color, end)))
    }

    /// The inside of a panel. `chrome` is what the line's `#chrome:` names.
    pub(super) fn of_panel(
        look: &Look,
        shape: Shape,
        chrome: Option<&str>,
        assets: &mut Assets,
    ) -> Self {
        let is_bubble = shape == Shape::Bubble;
        let named = match shape {
            Shape::Box => chrome,
            Shape::Bubble => None,
            Shape::Log => Some("log"),
            Shape::Chat => Some("chat"),
        };
        let own = look.column(shape).background.filter(|_| shape.is_column());
        match named.and_then(|name| look.chrome.get(name)).or_else(|| look.chrome.get("default")) {
            _ if named == Some("none") => Self::SCENE,
            Some(Chrome { picture: Some(path), insets, .. }) if !is_bubble => {
                Self::of_picture(path, *insets, assets)
            }
            Some(Chrome { bubble: Some(path), bubble_insets, .. }) if is_bubble => {
                Self::of_picture(path, *bubble_insets, assets)
            }
            _ if is_bubble => Self::SCENE.under(look.frame.color),
            _ => Self::SCENE.under(faded(own.unwrap_or(look.frame.color), look.frame.opacity)),
        }
    }

    /// The middle of a nine-slice.
    fn of_picture(path: &str, insets: [u16; 4], assets: &mut Assets) -> Self {
        let id = assets.picture(path);
        let (picture, [left, top, right, bottom]) =
            (&assets.pictures[id as usize], insets.map(usize::from));
        let middle = |near: usize, far: usize, length: usize| {
            let start = near.min(length.saturating_sub(1) / 2);
            start..length.saturating_sub(far).max(start + 1)
        };
        let [width, height] = picture.size;
        let pixels = middle(top, bottom, height)
            .flat_map(|y| middle(left, right, width).map(move |x| y * width + x))
            .filter_map(|index| picture.pixels.get(index));
        let ends = pixels.flat_map(|pixel| Self::SCENE.under(Color(*pixel)).0);
        let by_luminance = |a: &Color, b: &Color| luminance(*a).total_cmp(&luminance(*b));
        let darkest_and_lightest = ends.clone().min_by(by_luminance).zip(ends.max_by(by_luminance));
        darkest_and_lightest.map_or(Self::SCENE, |ends| Self(ends.into()))
    }

    /// The least contrast that text of this colour has on it.
    fn contrast(self, text: Color) -> f32 {
        let [dark, light] =
            self.0.map(|end| (luminance(over(text, end)) + 0.05) / (luminance(end) + 0.05));
        // Text that is lighter than one end and darker than the other vanishes somewhere between them.
        if (dark > 1.0) != (light > 1.0) {
            return 1.0;
        }
        dark.max(dark.recip()).min(light.max(light.recip()))
    }

    /// The least contrast of text in a look. An outline counts where it gives more.
    pub(super) fn contrast_in(self, text: Color, look: &Look) -> f32 {
        let outline = Some(look.text.outline_color).filter(|_| look.text.outline_width > 0.0);
        self.contrast(text).max(outline.map_or(1.0, |color| self.under(color).contrast(text)))
    }
}

/// What is wrong with a contrast, as the end of a sentence.
pub(super) fn shortfall(ratio: f32) -> Option<String> {
    // WCAG does not round up.
    let shown = (ratio * 100.0).floor() / 100.0;
    (ratio < LEAST).then(|| format!("has a contrast of {shown:.2} to 1, under {LEAST}"))
}
