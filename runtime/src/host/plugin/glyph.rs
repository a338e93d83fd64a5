//! The plain data that glyph effects work on.

/// One glyph's quad. Each frame starts it from its resting place, so effects never add up over time.
///
/// Lengths are logical pixels, with y downwards, from the top left of the text.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(C)]
#[non_exhaustive]
pub struct Glyph {
    /// Top left, top right, bottom right, bottom left.
    pub corners: [[f32; 2]; 4],
    /// The RGBA of each corner.
    pub colors: [[u8; 4]; 4],
    /// Where its pen rests on the baseline. Effects read this and leave it.
    pub origin: [f32; 2],
    /// The size of its font. Scale any movement by this.
    pub size: f32,
    /// Seconds since it appeared.
    pub age: f32,
    /// The index of its grapheme in the line.
    pub index: u32,
}

impl Glyph {
    /// The middle of the quad.
    #[inline]
    pub fn center(&self) -> [f32; 2] {
        let [first, _, opposite, _] = self.corners;
        [first[0].midpoint(opposite[0]), first[1].midpoint(opposite[1])]
    }

    /// Moves it.
    #[inline]
    pub fn translate(&mut self, x: f32, y: f32) {
        self.corners = self.corners.map(|corner| [corner[0] + x, corner[1] + y]);
    }

    /// Scales it about its middle.
    #[inline]
    pub fn scale(&mut self, x: f32, y: f32) {
        let [middle_x, middle_y] = self.center();
        self.corners = self.corners.map(|corner| {
            [middle_x + (corner[0] - middle_x) * x, middle_y + (corner[1] - middle_y) * y]
        });
    }

    /// Turns it clockwise about its middle.
    #[inline]
    pub fn rotate(&mut self, radians: f32) {
        let ([middle_x, middle_y], (sin, cos)) = (self.center(), radians.sin_cos());
        self.corners = self.corners.map(|[x, y]| {
            let (x, y) = (x - middle_x, y - middle_y);
            [middle_x + x * cos - y * sin, middle_y + x * sin + y * cos]
        });
    }

    /// Gives it a colour, and keeps its opacity.
    #[inline]
    pub fn tint(&mut self, [red, green, blue]: [u8; 3]) {
        self.colors = self.colors.map(|[.., alpha]| [red, green, blue, alpha]);
    }

    /// Multiplies its opacity.
    #[inline]
    pub fn fade(&mut self, opacity: f32) {
        self.colors = self.colors.map(|[red, green, blue, alpha]| {
            [red, green, blue, (f32::from(alpha) * opacity) as u8]
        });
    }
}
