//! A frame, as a back end sees it.

use std::collections::{BTreeMap, BTreeSet};

use cueline::{Changes, Color, Project};
use cueline_view::math::{Rect, Vec2};
use cueline_view::{
    Batch, Canvas, Filter, Frame, TextStyle, TextureChange, TextureId, UploadedTextures, Viewport,
};

use crate::stage::{STILL, Scene, png, theme};

/// Textures that are kept up to date by a frame's changes alone.
#[derive(Default)]
struct Gpu {
    uploaded: UploadedTextures,
    textures: BTreeMap<TextureId, (Vec<[u8; 4]>, Filter)>,
}

impl Gpu {
    /// Applies a frame's changes, checks the result, and returns the kind of each change.
    fn sync(&mut self, frame: Frame<'_>) -> Vec<&'static str> {
        let apply = |change| match change {
            TextureChange::Set(texture) => {
                self.textures.insert(texture.id, (texture.pixels.to_vec(), texture.filter));
                "set"
            }
            TextureChange::Update(texture, rows) => {
                let (pixels, width) =
                    (self.textures.get_mut(&texture.id).unwrap(), texture.size[0]);
                pixels.0[rows.start * width..rows.end * width].copy_from_slice(texture.rows(rows));
                "update"
            }
            TextureChange::Free(id) => {
                self.textures.remove(&id).unwrap();
                "free"
            }
        };
        let kinds = frame.texture_changes(&mut self.uploaded).into_iter().map(apply).collect();
        assert_eq!(self.textures.len(), frame.textures().count());
        for texture in frame.textures() {
            let (pixels, filter) = &self.textures[&texture.id];
            assert!(pixels == texture.pixels && *filter == texture.filter, "{texture:?}");
        }
        assert!(frame.batches().all(|batch| self.textures.contains_key(&batch.texture())));
        kinds
    }
}

fn write(canvas: &mut Canvas, text: &str, size: f32) {
    canvas.begin(Viewport::default());
    let mut block = canvas.lay_out(&text.into(), &TextStyle { size, ..TextStyle::default() });
    canvas.text(&mut block, Vec2::ZERO, 0.0);
}

#[test]
fn new_glyphs_update_a_page_even_after_frames_that_were_not_drawn() {
    let (mut canvas, mut gpu) = (Canvas::new(), Gpu::default());
    write(&mut canvas, "abc", 18.0);
    assert_eq!(gpu.sync(canvas.frame()), ["set"]);
    write(&mut canvas, "abc", 18.0);
    assert!(gpu.sync(canvas.frame()).is_empty());
    write(&mut canvas, "never drawn", 90.0);
    write(&mut canvas, "xyz", 40.0);
    assert_eq!(gpu.sync(canvas.frame()), ["update"]);
    assert_eq!(Gpu::default().sync(canvas.frame()), ["set"], "a second back end starts afresh");
}

#[test]
fn emptying_the_atlas_frees_its_pages() {
    let (mut canvas, mut gpu, mut kinds) = (Canvas::new(), Gpu::default(), BTreeSet::new());
    for step in 0..12u8 {
        write(&mut canvas, "ABCDEFGHKMNOQW", 200.0 + f32::from(step));
        kinds.extend(gpu.sync(canvas.frame()));
    }
    assert_eq!(Vec::from_iter(kinds), ["free", "set", "update"]);
}

#[test]
fn a_picture_is_uploaded_at_the_size_shown_and_again_when_its_file_changes() {
    let (mut canvas, mut gpu) = (Canvas::new(), Gpu::default());
    for (rgb, changes) in [(0xff0000, 2), (0x0000ff, 1)] {
        let files = Changes::new().write("a.dlg", ":: a\nHi.").write("art.png", png(64, rgb));
        canvas.use_assets(&Project::new(files).unwrap());
        canvas.begin(Viewport::default());
        canvas.picture("art.png", Rect::new(0.0, 0.0, 20.0, 20.0));
        assert_eq!(gpu.sync(canvas.frame()).len(), changes);
        assert!(gpu.sync(canvas.frame()).is_empty());
        let shown = &gpu.textures[&canvas.frame().batches().next().unwrap().texture()].0;
        assert_eq!(*shown, [Color::rgb(rgb).0; 32 * 32]);
    }
}

#[test]
fn a_theme_of_pixel_art_changes_the_filter_of_a_sprite() {
    let files = Changes::new().write("sprites/coin.png", png(8, 0xffff00));
    let (mut scene, mut gpu) = (Scene::unstarted(files, "[sprite=coin/]", STILL), Gpu::default());
    for (toml, expected) in [("", Filter::Linear), ("screen.pixel_art = true", Filter::Nearest)] {
        scene.presenter.set_theme(theme(toml));
        scene.wait(2.0);
        gpu.sync(scene.presenter.paint(&mut scene.director).frame());
        let coin = gpu.textures.values().find(|(pixels, _)| pixels.len() == 8 * 8).unwrap();
        assert_eq!(coin.1, expected);
    }
}

#[test]
fn only_a_batch_that_changes_gets_a_new_revision() {
    let files = Changes::new().write("sprites/coin.png", png(8, 0xffff00));
    let theme = format!("{STILL}caret.size = 0");
    let mut scene = Scene::unstarted(files, "Still [sprite=coin/] [wave]moving[/wave]", &theme);
    let [before, after] = [5.0, 0.1].map(|seconds| {
        scene.wait(seconds);
        let batches = scene.presenter.paint(&mut scene.director).frame().batches();
        BTreeMap::from_iter(batches.map(|batch| (batch.id(), batch.revision())))
    });
    let is_kept = before.iter().map(|(id, revision)| after[id] == *revision);
    assert_eq!(Vec::from_iter(is_kept), [true, true, false]);
}

#[test]
fn batches_of_any_size_hold_every_quad_in_order_and_index_their_own_vertices() {
    let mut canvas = Canvas::new();
    while canvas.quads().count() <= Batch::MAX_QUADS {
        let x = canvas.quads().count() as f32 / 20.0;
        canvas.fill(Rect::new(x, 0.0, 9.0, 9.0), 2.0, Color::rgb(0x123456));
    }
    for max_quads in [0, 7, usize::MAX] {
        let batches = || canvas.frame().batches_of(max_quads);
        let corners = canvas.quads().flat_map(|quad| quad.corners).map(|it| it.to_array());
        assert!(batches().flat_map(Batch::vertices).map(|it| it.position).eq(corners));
        for batch in batches() {
            let quads = batch.quads().len();
            assert!(quads <= max_quads.max(1) && batch.indices().count() == 6 * quads);
            assert_eq!(batch.indices().max().map(usize::from), Some(4 * quads - 1));
        }
    }
}

#[test]
fn a_back_end_s_state_stays_with_its_canvas() {
    let mut canvas = Canvas::new();
    *canvas.frame_and_state::<u32>().1 += 2;
    canvas.begin(Viewport::default());
    assert_eq!(*canvas.frame_and_state::<u32>().1, 2);
    assert_eq!(*Canvas::new().frame_and_state::<u32>().1, 0);
}
