//! Instances give the picture that meshes do.

use cueline::{Project, parse_markup};
use cueline_presenters::{Canvas, Dialogue, DrawPath, TextStyle, Viewport};
use macroquad::prelude::*;

use super::{GALLERY, cameras, frame};

pub(super) async fn all() {
    let mut dialogue: Dialogue = Dialogue::new(Project::load(GALLERY).unwrap()).unwrap();
    dialogue.play("menu", &mut ()).unwrap();
    dialogue.update(1.0, &mut ());
    for theme in ["pixel", "novel", "default"] {
        dialogue.set_theme_file(Some(&format!("themes/{theme}.toml"))).unwrap();
        dialogue.update(0.0, &mut ());
        are_alike(theme, |path| {
            assert_eq!(dialogue.presenter_mut().canvas_mut().set_draw_path(path), path);
            dialogue.draw();
        })
        .await;
    }
    let mut canvas = Canvas::new();
    let markup =
        "[wave]tide[/wave] [shimmer][rainbow]lamp[/rainbow][/shimmer] [swing][u]rope[/u][/swing] ";
    // The second has more quads than one batch holds.
    for (times, size) in [(6, 24.0), (1500, 4.0)] {
        canvas.begin(Viewport::window());
        let style = TextStyle { size, width: Some(600.0), ..TextStyle::default() };
        let mut block = canvas.lay_out(&parse_markup(&markup.repeat(times)).0, &style);
        canvas.text(&mut block, vec2(10.0, 10.0), 0.7);
        are_alike("a sign", |path| {
            canvas.set_draw_path(path);
            canvas.draw_with_camera();
        })
        .await;
    }
    assert!(canvas.quads().count() > cueline_view::Batch::MAX_QUADS);
}

/// Under each camera, with something of the game's drawn before and after.
async fn are_alike(what: &str, mut draw: impl FnMut(DrawPath)) {
    for camera in cameras() {
        let mut pictures = Vec::new();
        for path in [None, Some(DrawPath::Meshes), Some(DrawPath::Instances)] {
            let (mut pixels, mark) = frame(camera.as_ref(), || {
                draw_rectangle(20.0, 20.0, 200.0, 300.0, DARKGREEN);
                path.into_iter().for_each(&mut draw);
            })
            .await;
            if let Some(target) = camera.as_ref().and_then(|it| it.render_target.as_ref()) {
                pixels.extend(target.texture.get_texture_data().get_image_data());
            }
            pictures.push((pixels, mark));
        }
        let [(bare, _), (meshes, mark), (instances, same_mark)] = &pictures[..] else {
            unreachable!()
        };
        assert!(bare != meshes && mark == same_mark, "{what} under {camera:?}");
        let channels = meshes.as_flattened().iter().zip(instances.as_flattened());
        let worst = channels.map(|(one, other)| one.abs_diff(*other)).max();
        assert!(worst <= Some(1), "{what} differs by {worst:?} under {camera:?}");
    }
}
