//! Turns a page of a bitmap font into white letters on a clear ground, whichever channel has them.

/// What the `common` row of a font says that a channel holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Holds {
    #[default]
    Glyph,
    /// The glyph together with its outline, all in one shade.
    Outline,
    /// The upper half of its values is the glyph, and the lower half its outline.
    GlyphAndOutline,
    Nothing,
}

impl Holds {
    pub(super) fn numbered(number: &str) -> Self {
        match number {
            "1" => Self::Outline,
            "2" => Self::GlyphAndOutline,
            "3" | "4" => Self::Nothing,
            _ => Self::Glyph,
        }
    }

    fn pixel(self, value: u8) -> [u8; 4] {
        match self {
            Self::GlyphAndOutline if value > 127 => {
                let shade = value - (u8::MAX - value);
                [shade, shade, shade, u8::MAX]
            }
            Self::GlyphAndOutline => [0, 0, 0, value * 2],
            _ => [u8::MAX, u8::MAX, u8::MAX, value],
        }
    }
}

const ALPHA: usize = 3;

/// The index in RGBA of the one channel that a letter's `chnl` names. `None` if it has them all.
pub(super) fn own_channel(chnl: &str) -> Option<usize> {
    ["4", "2", "1", "8"].iter().position(|bit| *bit == chnl)
}

/// Makes `pixels` fit to be tinted. `holds` is for red, green, blue and alpha.
///
/// Many exporters fill `holds` in with zeros whatever they wrote, so the pixels have the last word.
pub(super) fn unpack(pixels: &mut [[u8; 4]], channel: Option<usize>, holds: [Holds; 4]) {
    let all = |is_so: fn(&[u8; 4]) -> bool| pixels.iter().all(is_so);
    let is_opaque = all(|pixel| pixel[ALPHA] == u8::MAX);
    let (channel, holds) = match channel.filter(|it| *it != ALPHA || !is_opaque) {
        Some(channel) => (channel, holds[channel]),
        // An 8-bit page is the alpha channel, saved as grey.
        None if is_opaque && all(|[red, green, blue, _]| red == green && green == blue) => {
            (0, holds[ALPHA])
        }
        None if is_opaque => {
            let channel = (0..ALPHA).find(|it| holds[*it] != Holds::Nothing).unwrap_or(0);
            (channel, holds[channel])
        }
        // Letters that are black, or as dark as they are clear, would take no colour.
        None if all(|pixel| pixel[ALPHA] == 0 || pixel[..ALPHA] == [0; 3])
            || all(|pixel| *pixel == [pixel[ALPHA]; 4])
            || holds[ALPHA] == Holds::GlyphAndOutline =>
        {
            (ALPHA, holds[ALPHA])
        }
        None => return,
    };
    pixels.iter_mut().for_each(|pixel| *pixel = holds.pixel(pixel[channel]));
}
