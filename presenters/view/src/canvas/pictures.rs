//! Paints a project's pictures: whole, or stretched as a nine-slice frame.

use cueline::Color;

use super::Canvas;
use crate::assets::PictureId;
use crate::math::{Rect, Vec2, vec2};
use crate::text::Slot;

impl Canvas {
    /// Paints the PNG or JPEG at a path of the project's as large as fits in `area`, standing on its bottom edge.
    pub fn picture(&mut self, path: &str, area: Rect) {
        let id = self.assets.picture(path);
        let extent = self.assets.pictures[id as usize].extent();
        let pixels = (area.size() / extent).min_element() * self.viewport.scale;
        let size = extent
            * if self.is_pixel_art && pixels >= 1.0 { pixels.floor() } else { pixels }
            / self.viewport.scale;
        let corner =
            vec2(self.snap(area.center().x - size.x / 2.0), self.snap(area.bottom() - size.y));
        let id = self.assets.shrunk(id, pixels);
        self.picture_quad(id, [corner, corner + size], [Vec2::ZERO, Vec2::ONE]);
    }

    /// The units to each pixel of a picture of this `extent`, when it is as large as fits in `most`.
    pub(crate) fn zoom_to_fit(&self, extent: Vec2, most: Vec2) -> f32 {
        let zoom = (most / extent).min_element();
        if self.is_pixel_art && zoom >= 1.0 { zoom.floor() } else { zoom }
    }

    /// Paints a picture over exactly `area`, with its colours multiplied by `tint`.
    pub(crate) fn tinted_picture(&mut self, id: PictureId, area: Rect, tint: Color) {
        let zoom = area.h * self.viewport.scale / self.assets.pictures[id as usize].extent().y;
        let id = self.assets.shrunk(id, zoom);
        self.picture_quad(id, [area.point(), area.end()], [Vec2::ZERO, Vec2::ONE]);
        self.quads.stored.last_mut().into_iter().for_each(|quad| quad.colors = [tint.0; 4]);
    }

    /// Stretches a picture's middle and edges over `area`. `insets` are its pixels that keep their
    /// size, at the left, top, right and bottom, and `scale` is the units to each of those.
    pub(crate) fn nine_slice(&mut self, path: &str, insets: [u16; 4], scale: f32, area: Rect) {
        let (id, area) = (self.assets.picture(path), self.snapped(area));
        let extent = self.assets.pictures[id as usize].extent();
        let [near, far] =
            [0, 2].map(|side| vec2(insets[side].into(), insets[side + 1].into()).min(extent / 2.0));
        let scale = scale.min((area.size() / (near + far).max(Vec2::ONE)).min_element());
        let [near_size, far_size] = [near, far]
            .map(|pixels| (pixels * scale * self.viewport.scale).round() / self.viewport.scale);
        let places = [
            area.point(),
            area.point() + near_size,
            area.point() + area.size() - far_size,
            area.point() + area.size(),
        ];
        let id = self.assets.shrunk(id, scale * self.viewport.scale);
        let uvs = [Vec2::ZERO, near / extent, 1.0 - far / extent, Vec2::ONE];
        for (column, row) in (0..9).map(|cell| (cell % 3, cell / 3)) {
            let span =
                |cuts: [Vec2; 4]| [0, 1].map(|end| vec2(cuts[column + end].x, cuts[row + end].y));
            self.picture_quad(id, span(places), span(uvs));
        }
    }

    fn picture_quad(&mut self, id: PictureId, [from, to]: [Vec2; 2], [uv_from, uv_to]: [Vec2; 2]) {
        let slot =
            Slot { texture: self.assets.texture(id), uv: [uv_from.x, uv_from.y, uv_to.x, uv_to.y] };
        self.quads.push(
            [[from.x, from.y], [to.x, from.y], [to.x, to.y], [from.x, to.y]],
            [[u8::MAX; 4]; 4],
            slot,
        );
    }
}
