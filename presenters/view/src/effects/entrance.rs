//! The ways in which a glyph appears. Played backwards, each is a way to disappear.

use cueline::Glyph;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Entrance {
    None,
    Pop,
    Fade,
    Drop,
    Rise,
    Slide,
    Twirl,
    Stamp,
    Unfold,
}

impl Entrance {
    /// Plays the entrance over the first `time` seconds of each glyph's life.
    pub(crate) fn appear(self, time: f32, glyphs: &mut [Glyph]) {
        glyphs
            .iter_mut()
            .filter(|glyph| glyph.age < time && self != Self::None)
            .for_each(|glyph| self.at(glyph.age / time, glyph));
    }

    /// At a `progress` of 0 the glyph is invisible, and at 1 it rests.
    pub(crate) fn at(self, progress: f32, glyph: &mut Glyph) {
        let left = (1.0 - progress.clamp(0.0, 1.0)).powi(2);
        let (there, away) = (1.0 - left, left * glyph.size * 0.7);
        match self {
            Self::None => return glyph.fade(f32::from(progress > 0.0)),
            Self::Pop => return glyph.scale(there, there),
            Self::Unfold => return glyph.scale(1.0, there),
            Self::Fade => {}
            Self::Drop => glyph.translate(0.0, -away),
            Self::Rise => glyph.translate(0.0, away),
            Self::Slide => glyph.translate(away, 0.0),
            Self::Twirl => glyph.rotate(-left * 2.5),
            Self::Stamp => glyph.scale(1.0 + 1.6 * left, 1.0 + 1.6 * left),
        }
        glyph.fade(there);
    }
}
