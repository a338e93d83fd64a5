//! The view's canvas, with macroquad's types. `draw/` draws it.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::TransparentWrapper;
use cueline::{Color, Diagnostic, Project, RichText};
use macroquad::math::{Rect, Vec2};

use crate::geometry::to_view;
use crate::{Font, Quad, Screenshot, TextBlock, TextStyle, Viewport};

/// Lays out text, and gathers what is painted into a few meshes. It also serves alone, for a sign
/// or a damage number. It dereferences to the [view's canvas](cueline_view::Canvas).
///
/// ```
/// use cueline_presenters::{Canvas, TextStyle, Viewport};
/// use macroquad::math::vec2;
///
/// let mut canvas = Canvas::new();
/// canvas.begin(Viewport::default());
/// let (text, _) = cueline::parse_markup("[wave]Open[/wave] late");
/// let mut sign = canvas.lay_out(&text, &TextStyle::default());
/// // Each frame: `begin`, paint, then `draw`.
/// canvas.text(&mut sign, vec2(40.0, 40.0), 1.5);
/// assert_eq!(canvas.quads().count(), 8);
/// ```
#[derive(Default, TransparentWrapper)]
#[repr(transparent)]
pub struct Canvas(cueline_view::Canvas);

impl Canvas {
    /// An empty canvas with the built-in fonts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a frame. Text is sharp only at the scale that it was laid out for, so lay it out again when that changes.
    pub fn begin(&mut self, viewport: Viewport) {
        self.0.begin(viewport.into());
    }

    /// The area that the canvas covers.
    pub fn viewport(&self) -> Viewport {
        self.0.viewport().into()
    }

    /// Takes pictures and fonts from a project, and loads again those that have changed. Returns
    /// whether any has, in which case text is to be laid out again.
    pub fn use_assets(&mut self, project: &Project) -> bool {
        self.0.use_assets(project)
    }

    /// The font of these files of the project's, in their order of fallback. A `.fnt` file among
    /// them is a bitmap font, and takes the place of the others.
    ///
    /// A font, and the sprites in a block of text, belong to the canvas that made them.
    pub fn font(&mut self, paths: &[impl AsRef<str>]) -> Font {
        self.0.font(paths)
    }

    /// The missing glyphs, fonts and pictures that have come up since the last call. Each comes once.
    pub fn take_problems(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.0.take_problems()
    }

    /// Shapes text and breaks it into rows. Do this once, and paint the result each frame.
    pub fn lay_out(&mut self, text: &RichText, style: &TextStyle) -> TextBlock {
        self.0.lay_out(text, style)
    }

    /// Paints all of a block with its top left corner at `at`, as it is `seconds` after it appeared.
    pub fn text(&mut self, block: &mut TextBlock, at: Vec2, seconds: f32) {
        self.0.text(block, at, seconds);
    }

    /// Paints a rectangle with rounded corners.
    pub fn fill(&mut self, rect: Rect, radius: f32, color: Color) {
        self.0.fill(to_view(rect), radius, color);
    }

    /// Paints a line along the inside of a rounded rectangle's edge.
    pub fn stroke(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        self.0.stroke(to_view(rect), radius, width, color);
    }

    /// Paints the PNG at a path of the project's as large as fits in `area`, standing on its bottom edge.
    pub fn picture(&mut self, path: &str, area: Rect) {
        self.0.picture(path, to_view(area));
    }

    /// What has been painted since the frame began, in order.
    pub fn quads(&self) -> impl Iterator<Item = Quad> {
        self.0.quads().map(Quad::from_view)
    }

    /// Draws the frame in software over a plain background. It needs no window.
    pub fn screenshot(&self, background: Color) -> Screenshot {
        self.0.screenshot(background)
    }

    /// Draws the frame in software over a picture, such as another canvas's screenshot.
    pub fn draw_over(&self, shot: &mut Screenshot) {
        self.0.draw_over(shot);
    }

    /// The memory that the glyph atlas holds, in bytes. Its textures take as much again.
    #[doc(hidden)]
    pub fn atlas_bytes(&self) -> usize {
        self.0.atlas_bytes()
    }
}

impl Deref for Canvas {
    type Target = cueline_view::Canvas;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Canvas {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
