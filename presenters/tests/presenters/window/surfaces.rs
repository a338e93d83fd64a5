//! Dialogue drawn in a rectangle, into a render target, through a material, and between sprites.

use cueline::{Changes, Code, Color as Rgb, Diagnostic, Project, Severity};
use cueline_presenters::{Bark, Dialogue, Surface};
use macroquad::prelude::*;

use super::{SIZE, screen};

const SHOWN: Rect = Rect::new(200.0, 40.0, 320.0, 180.0);
const BOX: [u8; 3] = [0x12, 0x34, 0x56];

fn playing() -> Dialogue {
    let theme = "screen.transition = \"none\"\nbox = { color = 0x123456, opacity = 1 }";
    let files = Changes::new()
        .write("cueline.toml", "scripts = [\"a.dlg\"]\ntheme = \"theme.toml\"")
        .write("theme.toml", theme)
        .write("a.dlg", ":: a\nWhich way is up?\n");
    let mut dialogue = Dialogue::new(Project::new(files).unwrap()).unwrap();
    dialogue.play("a", &mut ()).unwrap();
    dialogue
}

pub(super) async fn all() {
    each_is_upright_and_stays_in_its_rectangle().await;
    the_material_is_for_the_dialogue_and_not_the_overlay().await;
    bubbles_are_drawn_between_sprites().await;
}

fn show(target: &RenderTarget, flip_y: bool) {
    set_default_camera();
    clear_background(BLACK);
    let params = DrawTextureParams { flip_y, ..Default::default() };
    draw_texture_ex(&target.texture, SHOWN.x, SHOWN.y, WHITE, params);
}

fn camera_of(target: &RenderTarget) -> Camera2D {
    let (middle, zoom) = (SHOWN.size() / 2.0, 2.0 / SHOWN.size());
    Camera2D { target: middle, zoom, render_target: Some(target.clone()), ..Camera2D::default() }
}

fn count(color: [u8; 3]) -> usize {
    screen().iter().filter(|pixel| pixel[..3] == color).count()
}

async fn each_is_upright_and_stays_in_its_rectangle() {
    let target = render_target(320, 180);
    let flipped = Rect { y: SHOWN.bottom(), h: -SHOWN.h, ..SHOWN };
    let surfaces = [
        (Surface::rect(SHOWN), None),
        (Surface::target(&target, SHOWN), Some(false)),
        (Surface::target(&target, flipped), Some(true)),
    ];
    for (surface, flip) in surfaces {
        let mut dialogue = playing();
        dialogue.set_surface(surface);
        dialogue.update(2.0, &mut ());
        set_camera(&camera_of(&target));
        clear_background(BLACK);
        set_default_camera();
        clear_background(BLACK);
        dialogue.draw();
        flip.into_iter().for_each(|flip_y| show(&target, flip_y));

        let shot = dialogue.paint().screenshot(Rgb::rgb(0)).pixels;
        let mut different = 0;
        for (index, pixel) in screen().into_iter().enumerate() {
            let at = vec2((index % SIZE.x as usize) as f32, (index / SIZE.x as usize) as f32);
            if SHOWN.contains(at + 0.5) {
                let expected = shot[((at.y - SHOWN.y) * SHOWN.w + at.x - SHOWN.x) as usize];
                different += usize::from((0..3).any(|it| expected[it].abs_diff(pixel[it]) > 48));
            } else {
                assert_eq!(pixel[..3], [0; 3], "{at} {flip:?}");
            }
        }
        assert!(different < 20 && count(BOX) > 10_000, "{different} pixels differ: {flip:?}");
        next_frame().await;
    }
}

async fn the_material_is_for_the_dialogue_and_not_the_overlay() {
    let vertex =
        "#version 100\nattribute vec3 position; uniform mat4 Model; uniform mat4 Projection;
        void main() { gl_Position = Projection * Model * vec4(position, 1); }";
    let fragment = "#version 100\nvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }";
    let green = load_material(ShaderSource::Glsl { vertex, fragment }, Default::default()).unwrap();
    let target = render_target(320, 180);
    for is_target in [false, true] {
        let mut dialogue = playing();
        let surface =
            if is_target { Surface::target(&target, SHOWN) } else { Surface::rect(SHOWN) };
        dialogue.set_surface(surface.with_material(&green));
        dialogue.report([Diagnostic::new(Severity::Error, Code::Syntax, "", "it is wrong")]);
        dialogue.update(2.0, &mut ());
        clear_background(BLACK);
        dialogue.draw();
        if is_target {
            show(&target, false);
        }
        dialogue.draw_overlay();
        assert!(count([0, 255, 0]) > 10_000 && count(BOX) == 0);
        // The overlay's border, which is left of the surface.
        assert_eq!(screen()[40 * SIZE.x as usize + 12][..3], [0xff, 0x6b, 0x6b]);
        next_frame().await;
    }
}

async fn bubbles_are_drawn_between_sprites() {
    let target = render_target(320, 180);
    let camera = camera_of(&target);
    for surface in [Surface::rect(SHOWN), Surface::target(&target, SHOWN)] {
        let mut dialogue = playing();
        dialogue.stop(cueline::Stage::MAIN);
        dialogue.set_surface(surface);
        for (name, x, depth) in [("back", 80.0, 1.0), ("front", 240.0, 3.0)] {
            let actors = dialogue.presenter_mut().actors_mut();
            actors.place_at_depth(name, vec3(x, 80.0, 0.0), &camera, SHOWN, depth, 1.0);
            dialogue.bark(Bark::say(name, "Hi"), &mut ()).unwrap();
        }
        dialogue.update(0.5, &mut ());
        set_camera(&camera);
        dialogue.draw_world(2.0);
        draw_rectangle(0.0, 0.0, 320.0, 180.0, BLACK);
        dialogue.draw_world(4.0);
        show(&target, false);
        dialogue.draw();
        let own = screen().into_iter().enumerate().filter(|(_, pixel)| pixel[..3] == BOX);
        let places =
            own.map(|(at, _)| vec2((at % SIZE.x as usize) as f32, (at / SIZE.x as usize) as f32));
        let places = Vec::from_iter(places.map(|place| place - SHOWN.point()));
        assert!(places.len() > 1000 && places.iter().all(|at| at.x > 160.0 && at.y < 80.0));
        next_frame().await;
    }
}
