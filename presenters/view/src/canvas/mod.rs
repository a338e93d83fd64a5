//! Paints shapes, pictures and glyphs into a list of quads.

mod clip;
mod glyphs;
mod group;
mod links;
mod pictures;
mod pixel_shapes;
mod quads;
mod shapes;

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use cueline::{Color, Diagnostic, Glyph, Project, RichText};
pub(crate) use glyphs::{Animator, PaintParams};
pub(crate) use group::{SavedQuads, Transform};
pub use quads::Quad;
pub(crate) use quads::{LayerEnd, QuadList, StoredQuad};

use crate::assets::Assets;
use crate::frame::{Frame, Screenshot};
use crate::math::Vec2;
use crate::text::{Atlas, Font, TextBlock, TextStyle, Typesetter};

/// The area that a [`Canvas`] covers.
///
/// ```
/// use cueline_view::{Viewport, math::vec2};
///
/// // A window of 1920 by 1080 physical pixels, on a display that is scaled to 200%.
/// let window = Viewport::new(vec2(960.0, 540.0), 2.0);
/// assert_eq!(window.zoomed(2.0).size, vec2(480.0, 270.0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Viewport {
    /// The width and height, in the units that are drawn in.
    pub size: Vec2,
    /// Physical pixels to the unit.
    pub scale: f32,
}

impl Viewport {
    /// An area of this size, with so many physical pixels to the unit.
    pub const fn new(size: Vec2, scale: f32) -> Self {
        Self { size, scale }
    }

    /// This area, measured in units that are `zoom` times as large.
    #[must_use]
    pub fn zoomed(self, zoom: f32) -> Self {
        Self { size: self.size / zoom, scale: self.scale * zoom }
    }

    /// The nearest length that is a whole number of physical pixels.
    pub(crate) fn snap(self, length: f32) -> f32 {
        (length * self.scale).round() / self.scale
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self { size: Vec2::new(960.0, 540.0), scale: 1.0 }
    }
}

/// Lays out text, and gathers what is painted into a [`Frame`]. It also serves alone, for a sign
/// or a damage number.
///
/// ```
/// use cueline_view::math::vec2;
/// use cueline_view::{Canvas, TextStyle, Viewport};
///
/// let mut canvas = Canvas::new();
/// canvas.begin(Viewport::default());
/// let (text, _) = cueline::parse_markup("[wave]Open[/wave] late");
/// let mut sign = canvas.lay_out(&text, &TextStyle::default());
/// // Each frame: `begin`, paint, then draw `canvas.frame()`.
/// canvas.text(&mut sign, vec2(40.0, 40.0), 1.5);
/// assert_eq!(canvas.quads().count(), 8);
/// ```
pub struct Canvas {
    viewport: Viewport,
    pub(crate) typesetter: Typesetter,
    pub(crate) assets: Assets,
    /// Whether pictures keep hard pixels, and shapes hard edges, when they are scaled.
    pub(crate) is_pixel_art: bool,
    /// Whether it covers less than the window, so that a writer's tools need a frame of their own.
    pub(crate) has_surface: bool,
    atlas: Atlas,
    quads: QuadList,
    links: Vec<links::LinkArea>,
    /// The id of the link that the pointer is over.
    pub(crate) hovered_link: Option<Arc<str>>,
    /// The glyphs that are being animated.
    scratch: Vec<Glyph>,
    /// See [`frame_and_state`](Self::frame_and_state).
    back_end_state: Box<dyn Any + Send + Sync>,
}

impl Canvas {
    /// An empty canvas with the built-in fonts.
    pub fn new() -> Self {
        Self {
            viewport: Viewport::default(),
            typesetter: Typesetter::new(),
            assets: Assets::new(),
            is_pixel_art: false,
            has_surface: false,
            atlas: Atlas::new(),
            quads: QuadList::default(),
            links: Vec::new(),
            hovered_link: None,
            scratch: Vec::new(),
            back_end_state: Box::new(()),
        }
    }

    /// Starts a frame. Text is sharp only at the scale that it was laid out for, so lay it out again when that changes.
    pub fn begin(&mut self, viewport: Viewport) {
        self.set_viewport(viewport);
        self.atlas.begin_frame();
        self.quads.clear();
        self.links.clear();
    }

    pub(crate) fn set_viewport(&mut self, Viewport { size, scale }: Viewport) {
        // A minimised window has no size.
        self.viewport = Viewport {
            size: size.max(Vec2::ONE),
            scale: if scale > 0.01 { scale.min(64.0) } else { 0.01 },
        };
    }

    /// The nearest length that is a whole number of pixels: the screen's, or those of pixel art.
    pub(crate) fn snap(&self, length: f32) -> f32 {
        if self.is_pixel_art { length.round() } else { self.viewport.snap(length) }
    }

    pub(crate) fn snap_point(&self, point: Vec2) -> Vec2 {
        Vec2::new(self.snap(point.x), self.snap(point.y))
    }

    /// The length of the pixels that [`snap`](Self::snap) rounds to.
    pub(crate) fn pixel(&self) -> f32 {
        if self.is_pixel_art { 1.0 } else { self.viewport.scale.recip() }
    }

    /// Lays out and paints with pixels that are so many times finer, for what will be scaled up.
    pub(crate) fn oversampled<T>(&mut self, times: f32, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.viewport.scale;
        self.viewport.scale = own * times;
        let result = work(self);
        self.viewport.scale = own;
        result
    }

    /// Makes the quads since the last layer a layer of the world.
    pub(crate) fn end_layer(&mut self, depth: f32) {
        self.quads.layers.pop_if(|last| last.depth == depth);
        self.quads.layers.push(LayerEnd { depth, end: self.quads.stored.len() });
    }

    /// The area that the canvas covers.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Takes pictures and fonts from a project, and loads again those that have changed. Returns
    /// whether any has, in which case text is to be laid out again.
    pub fn use_assets(&mut self, project: &Project) -> bool {
        let changed = self.assets.refresh(project);
        self.typesetter.is_ruby_an_effect = project.manifest().effects().any(|it| it == "ruby");
        self.typesetter.fonts.reload(&changed, &mut self.assets);
        !changed.is_empty()
    }

    /// The font of these files of the project's, in their order of fallback. A `.fnt` file among
    /// them is a bitmap font, and takes the place of the others. `cjk.ttc#Family Name` is one
    /// family of a collection.
    ///
    /// A font, and the sprites in a block of text, belong to the canvas that made them.
    pub fn font(&mut self, paths: &[impl AsRef<str>]) -> Font {
        let paths = Vec::from_iter(paths.iter().map(|path| path.as_ref().to_owned()));
        self.font_of(&paths)
    }

    pub(crate) fn font_of(&mut self, paths: &[String]) -> Font {
        self.typesetter.fonts.of(paths, &mut self.assets)
    }

    /// The missing glyphs, fonts and pictures that have come up since the last call. Each comes once.
    pub fn take_problems(&mut self) -> impl Iterator<Item = Diagnostic> {
        self.assets.problems.unreported.drain(..)
    }

    /// Shapes text and breaks it into rows. Do this once, and paint the result each frame.
    pub fn lay_out(&mut self, text: &RichText, style: &TextStyle) -> TextBlock {
        self.typesetter.lay_out(text, style, self.viewport.scale, &mut self.assets)
    }

    /// Paints all of a block with its top left corner at `at`, as it is `seconds` after it appeared.
    pub fn text(&mut self, block: &mut TextBlock, at: Vec2, seconds: f32) {
        self.paint(
            block,
            &PaintParams::new(at, 0..block.rows.len(), seconds, None),
            &mut |_, _, _| false,
        );
    }

    /// Paints some rows of a block, at rest.
    pub(crate) fn rows(&mut self, block: &mut TextBlock, rows: Range<usize>, at: Vec2) {
        self.paint(block, &PaintParams::new(at, rows, 0.0, None), &mut |_, _, _| false);
    }

    /// Has a writer's tool paint in the window's own units, so that it looks the same under every
    /// theme. What its text lacks is not reported, since it only quotes the project.
    pub(crate) fn over_window(&mut self, window: Viewport, paint: impl FnOnce(&mut Self)) {
        let (own, start) = (self.viewport, self.mark());
        let was_pixel_art = std::mem::take(&mut self.is_pixel_art);
        let problems = std::mem::take(&mut self.assets.problems);
        let spacing = std::mem::take(&mut self.typesetter.spacing);
        let locale = self.typesetter.locale.take();
        self.set_viewport(window);
        paint(self);
        if self.has_surface {
            self.quads.window = self.viewport;
            self.quads.tools.extend(self.quads.stored.drain(start..));
        } else {
            let scale = self.viewport.scale / own.scale;
            self.transform(start, Transform { scale, ..Transform::NONE });
        }
        self.viewport = own;
        self.is_pixel_art = was_pixel_art;
        self.assets.problems = problems;
        self.typesetter.spacing = spacing;
        self.typesetter.locale = locale;
    }

    /// What has been painted since the frame began, in order.
    pub fn quads(&self) -> impl Iterator<Item = Quad> {
        self.quads.iter()
    }

    /// What has been painted since [`begin`](Self::begin), as meshes and textures for a back end to draw.
    #[inline]
    pub fn frame(&self) -> Frame<'_> {
        Frame::new(self.viewport, &self.quads, &self.atlas, &self.assets, self.is_pixel_art)
    }

    /// The [frame](Self::frame), with a value of the back end's that lives as long as this canvas,
    /// such as its textures on the GPU. A canvas keeps one value, which starts as `T::default()`.
    pub fn frame_and_state<T: Any + Default + Send + Sync>(&mut self) -> (Frame<'_>, &mut T) {
        let Self { viewport, quads, atlas, assets, is_pixel_art, back_end_state, .. } = self;
        if !back_end_state.is::<T>() {
            *back_end_state = Box::<T>::default();
        }
        let state = back_end_state.downcast_mut().expect("the state has just been made a `T`");
        (Frame::new(*viewport, quads, atlas, assets, *is_pixel_art), state)
    }

    /// Draws the frame in software over a plain background. It needs no window.
    pub fn screenshot(&self, background: Color) -> Screenshot {
        Screenshot::of(self.frame(), background)
    }

    /// Draws the frame in software over a picture, such as another canvas's screenshot.
    pub fn draw_over(&self, shot: &mut Screenshot) {
        shot.draw(self.frame());
    }

    /// The memory that the glyph atlas holds, in bytes. Its textures take as much again.
    pub fn atlas_bytes(&self) -> usize {
        self.atlas.pages.iter().map(|page| size_of_val(&*page.pixels)).sum()
    }
}

impl Default for Canvas {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("viewport", &self.viewport).finish_non_exhaustive()
    }
}
