//! What a back end draws: batches of vertices, and the textures that they sample.

mod batch;
mod software;
mod texture;

use std::fmt;

pub use batch::{Batch, BatchId, Vertex};
pub use software::Screenshot;
pub(crate) use texture::Generation;
pub use texture::{Filter, Texture, TextureChange, TextureId, UploadedTextures};

use crate::assets::Assets;
use crate::canvas::{LayerEnd, QuadList, StoredQuad, Viewport};
use crate::text::Atlas;

/// All that a [`Canvas`](crate::Canvas) has painted, as plain data for any engine to draw.
///
/// A back end applies the [`texture_changes`](Self::texture_changes), and then draws the
/// [`batches`](Self::batches) in order. A pixel's colour is the vertex colour times the texture's,
/// blended over what is there by its alpha. Colours are sRGB and not premultiplied. Triangles wind
/// either way, so turn culling off.
///
/// ```
/// use cueline_view::math::Rect;
/// use cueline_view::{Canvas, TextureChange, UploadedTextures};
///
/// let (mut canvas, mut uploaded) = (Canvas::new(), UploadedTextures::default());
/// canvas.fill(Rect::new(10.0, 10.0, 80.0, 40.0), 4.0, cueline::Color::rgb(0x203050));
/// let frame = canvas.frame();
/// for change in frame.texture_changes(&mut uploaded) {
///     match change {
///         TextureChange::Set(texture) => println!("upload all of {:?}", texture.id),
///         TextureChange::Update(texture, rows) => println!("upload {rows:?} of {:?}", texture.id),
///         TextureChange::Free(id) => println!("free {id:?}"),
///     }
/// }
/// for batch in frame.batches() {
///     let (vertices, indices) = (Vec::from_iter(batch.vertices()), Vec::from_iter(batch.indices()));
///     println!("draw {indices:?} of {vertices:?} with {:?}", batch.texture());
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    viewport: Viewport,
    quads: &'a [StoredQuad],
    /// Tells the ids of its batches from those of the frame's other parts.
    layer: usize,
    layers: &'a [LayerEnd],
    tools: (Viewport, &'a [StoredQuad]),
    atlas: &'a Atlas,
    assets: &'a Assets,
    picture_filter: Filter,
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn new(
        viewport: Viewport,
        list: &'a QuadList,
        atlas: &'a Atlas,
        assets: &'a Assets,
        is_pixel_art: bool,
    ) -> Self {
        let picture_filter = if is_pixel_art { Filter::Nearest } else { Filter::Linear };
        let (quads, layers, tools) = (&list.stored, &list.layers, (list.window, &*list.tools));
        Self { viewport, quads, layer: 0, layers, tools, atlas, assets, picture_filter }
    }

    /// The frame in parts, from the back to the front, for a back end that draws the game between them.
    ///
    /// Each [depth](crate::Actors::place_at_depth) in the world is one part. The last part has no
    /// depth, and is all the rest.
    pub fn layers(self) -> impl Iterator<Item = (Option<f32>, Self)> {
        let ends = self.layers.iter().map(|layer| (Some(layer.depth), layer.end));
        let mut start = 0;
        ends.chain([(None, self.quads.len())]).map(move |(depth, end)| {
            let quads = &self.quads[std::mem::replace(&mut start, end)..end];
            let layer = depth.map_or(0, |_| end);
            (depth, Self { quads, layer, layers: &[], ..self })
        })
    }

    /// The error overlay and the inspector, to draw over the whole window while dialogue has a
    /// [`Surface`](crate::Surface). With no surface this is empty, and they are in the frame itself.
    pub fn tools(self) -> Self {
        let (viewport, quads) = self.tools;
        Self { viewport, quads, layer: usize::MAX, layers: &[], tools: (viewport, &[]), ..self }
    }

    /// Draws the frame in software over a plain background.
    pub fn screenshot(self, background: cueline::Color) -> Screenshot {
        Screenshot::of(self, background)
    }

    /// The area that the frame covers. A vertex at `0, 0` is at its top left corner, and one at
    /// [`Viewport::size`] is at its bottom right.
    pub fn viewport(self) -> Viewport {
        self.viewport
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(self) -> bool {
        self.quads.is_empty()
    }

    /// The meshes to draw, from the back to the front.
    pub fn batches(self) -> impl Iterator<Item = Batch<'a>> {
        self.batches_of(Batch::MAX_QUADS)
    }

    /// The meshes to draw, from the back to the front, cut so that none has more than `max_quads`
    /// quads. It suits an engine that limits the size of a mesh.
    #[inline]
    pub fn batches_of(self, max_quads: usize) -> impl Iterator<Item = Batch<'a>> {
        batch::split(self.quads, self.layer, max_quads.clamp(1, Batch::MAX_QUADS))
    }

    /// Every texture that this frame or an earlier one may sample, and that is still kept.
    pub fn textures(self) -> impl Iterator<Item = Texture<'a>> {
        let pages = (0..self.atlas.pages.len() as u8).map(TextureId::page);
        let pictures = (0..self.assets.pictures.len() as u32).map(TextureId::picture);
        pages.chain(pictures).filter_map(move |id| self.texture(id))
    }

    /// The texture with this id, as it is now.
    ///
    /// The texture of a batch is missing only if the batch shows a sprite that was laid out on
    /// another canvas. Skip such a batch.
    pub fn texture(self, id: TextureId) -> Option<Texture<'a>> {
        Texture::find(id, self.atlas, self.assets, self.picture_filter)
    }

    /// What a back end that has `uploaded` must do to have this frame's textures. It notes those
    /// changes in `uploaded` as made. Frames that were never drawn do no harm.
    pub fn texture_changes(self, uploaded: &mut UploadedTextures) -> Vec<TextureChange<'a>> {
        uploaded.catch_up(self)
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("viewport", &self.viewport)
            .field("quads", &self.quads.len())
            .finish_non_exhaustive()
    }
}
