//! What Bevy draws with software Vulkan, against the pictures of `cueline shot` and of macroquad.
//!
//! `CUELINE` names the command line's program. A picture that differs is left in `target/tmp`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use bevy::camera::{CompositingSpace, Hdr, ImageRenderTarget, RenderTarget, Viewport};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot as Capture, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use cueline::Phase;
use cueline_bevy::prelude::*;
use cueline_view::Screenshot;

use crate::rig::{Rig, assets_in, wait_until};
use crate::windows::{Program, screen};

/// The sky of the command line's set, and its floor, which starts at row 320 of 500.
const SKY: Color = Color::srgb_u8(0x51, 0x62, 0x7a);
const SKY_IN_SOFTWARE: cueline::Color = cueline::Color::rgb(0x51627a);
const FLOOR: Color = Color::srgb_u8(0x40, 0x4d, 0x61);
const SIZE: UVec2 = UVec2::new(800, 500);

fn gallery() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../gallery")
}

fn cueline() -> Command {
    Command::new(std::env::var_os("CUELINE").expect("CUELINE names the command line's program"))
}

fn shot(project: &Path, arguments: &[&str]) -> Screenshot {
    let out = tempfile::tempdir().unwrap();
    let out = out.path().join("shot.png");
    let mut command = cueline();
    command.arg("shot").arg(project).args(["--size", "800x500"]).args(arguments);
    assert!(command.arg("--out").arg(&out).status().unwrap().success());
    Screenshot::from_png(&std::fs::read(out).unwrap()).unwrap()
}

#[derive(Resource)]
struct Captured(Vec<[u8; 4]>);

/// An app that draws to an image, and whose time stands still.
#[derive(Deref, DerefMut)]
struct Studio {
    #[deref]
    rig: Rig,
    target: RenderTarget,
}

impl Studio {
    fn new(project: &Path, size: UVec2, scale_factor: f32) -> Self {
        let assets = assets_in(project.parent().unwrap());
        let exit_condition = ExitCondition::DontExit;
        let plugins = DefaultPlugins
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..assets })
            .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<bevy::log::LogPlugin>()
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        #[cfg(feature = "audio")]
        let plugins = plugins.disable::<bevy::audio::AudioPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins).add_observer(|it: On<ScreenshotCaptured>, mut all: Commands| {
            all.insert_resource(Captured(it.image.data.as_ref().unwrap().as_chunks().0.to_vec()));
        });
        let name = project.file_name().unwrap().to_str().unwrap().to_owned();
        let mut rig = Rig::on(app, CuelinePlugin::new(name));
        rig.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
            .insert_resource(ClearColor(SKY))
            .insert_resource(Time::<Virtual>::from_max_delta(Duration::MAX));
        rig.finish();
        rig.cleanup();
        let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        let handle = rig.world_mut().add_asset(image);
        let floor = Sprite::from_color(FLOOR, Vec2::new(800.0, 180.0));
        rig.spawn((floor, Transform::from_xyz(0.0, -160.0, 0.0)));
        wait_until("the project", || rig.frames(1).is_empty() && rig.dialogue().is_ready());
        Self { rig, target: RenderTarget::Image(ImageRenderTarget { handle, scale_factor }) }
    }

    fn set_camera(&mut self, camera: impl Bundle) -> Entity {
        for old in self.all::<DialogueCamera>() {
            self.world_mut().despawn(old);
        }
        let camera = self.rig.spawn((camera, self.target.clone(), DialogueCamera));
        self.frames(2);
        camera
    }

    fn pass(&mut self, seconds: f64) {
        for time in [Duration::from_secs_f64(seconds), Duration::ZERO] {
            self.insert_resource(TimeUpdateStrategy::ManualDuration(time)).update();
        }
    }

    /// Plays as far as the first line or menu, and then for so long.
    fn play(&mut self, start: &str, seconds: f64) {
        self.spawn(Conversation::new(start));
        self.frames(1);
        while self.dialogue().view(Stage::MAIN).unwrap().phase() == Phase::Busy {
            self.pass(0.05);
        }
        self.pass(seconds);
    }

    fn picture(&mut self) -> Vec<[u8; 4]> {
        self.frames(3);
        self.rig.spawn(Capture(self.target.clone()));
        wait_until("a picture", || {
            self.update();
            self.world().contains_resource::<Captured>()
        });
        self.world_mut().remove_resource::<Captured>().unwrap().0
    }

    /// The view's own picture of the frame over the sky.
    fn in_software(&mut self) -> Screenshot {
        self.dialogue().paint().screenshot(SKY_IN_SOFTWARE)
    }
}

/// No channel may be more than 3 of 255 away, but in one pixel of 5,000: rasterisers differ over a
/// pixel whose centre is on an edge.
#[track_caller]
fn assert_alike(name: &str, drawn: &[[u8; 4]], expected: &Screenshot) {
    assert_eq!(drawn.len(), expected.pixels.len());
    let distance = |(a, b): (&[u8; 4], &[u8; 4])| (0..3).map(|c| a[c].abs_diff(b[c])).max();
    let distances = || drawn.iter().zip(&expected.pixels).filter_map(distance);
    let unlike = distances().filter(|distance| *distance > 3).count();
    println!("{name}: {unlike} pixels differ, by at most {:?}", distances().max());
    let colors = std::collections::HashSet::<_>::from_iter(drawn).len();
    if unlike > drawn.len() / 5000 || colors < 10 {
        let mut ours = expected.clone();
        ours.pixels = drawn.to_vec();
        for (picture, side) in [(&ours, "bevy"), (expected, "expected")] {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{side}.png"));
            picture.write_png(std::fs::File::create(path).unwrap()).unwrap();
        }
        panic!("{name}: {unlike} pixels differ, and the picture has {colors} colours");
    }
}

#[test]
#[ignore = "needs Vulkan and the command line"]
fn each_theme_effect_and_layout_is_as_the_command_line_draws_it() {
    for theme in ["default", "comic", "novel", "pixel"] {
        let (mut studio, file) =
            (Studio::new(&gallery(), SIZE, 1.0), format!("themes/{theme}.toml"));
        studio.set_camera(Camera2d);
        studio.dialogue().set_theme_file(Some(&file)).unwrap();
        for start in ["box", "menu", "radial", "effects", "alphabets", "columns/chat"] {
            studio.play(start, 1.75);
            let expected =
                shot(&gallery(), &["--start", start, "--theme", &file, "--time", "1.75"]);
            assert_alike(
                &format!("{theme}-{}", start.replace('/', "-")),
                &studio.picture(),
                &expected,
            );
            studio.dialogue().stop(Stage::MAIN);
            studio.pass(5.0);
        }
    }
}

#[test]
#[ignore = "needs Vulkan and the command line"]
fn a_staged_novel_is_as_the_command_line_draws_it() {
    let folder = tempfile::tempdir().unwrap();
    let novel = folder.path().join("novel");
    assert!(cueline().arg("new").arg(&novel).arg("--novel").output().unwrap().status.success());
    let mut studio = Studio::new(&novel, SIZE, 1.0);
    studio.set_camera(Camera2d);
    studio.play("", 3.0);
    assert_alike("novel", &studio.picture(), &shot(&novel, &["--time", "3"]));
}

#[test]
#[ignore = "needs Vulkan, a display and the command line"]
fn a_still_menu_is_as_macroquad_draws_it_in_a_window() {
    let mut studio = Studio::new(&gallery(), SIZE, 1.0);
    studio.set_camera(Camera2d);
    studio.play("tour", 5.0);
    // The preview has a row of hints at its top.
    let drawn = &studio.picture()[800 * 100..];
    let mut preview = cueline();
    preview.arg("preview").arg(gallery()).args(["--start", "tour", "--size", "800x500"]);
    let preview = Program::start(preview, "Cueline preview");
    let mut shown = [None, None];
    wait_until("the menu to rest", || {
        std::thread::sleep(Duration::from_millis(500));
        shown = [shown[1].take(), Some(screen(&preview, "800x400+0+100"))];
        let has_menu = |it: &Screenshot| it.pixels.iter().any(|pixel| pixel[..3] == [255; 3]);
        shown[0] == shown[1] && shown[1].as_ref().is_some_and(has_menu)
    });
    assert_alike("macroquad", drawn, shown[1].as_ref().unwrap());
}

#[test]
#[ignore = "needs Vulkan"]
fn every_kind_of_camera_gives_the_same_picture() {
    let mut studio = Studio::new(&gallery(), SIZE * 3 / 2, 1.5);
    let floor = studio.all::<Sprite>()[0];
    studio.world_mut().despawn(floor);
    studio.set_camera(Camera2d);
    studio.spawn((Actor::new("oda"), Transform::from_xyz(0.0, -0.1, -1.0)));
    studio.frames(1);
    studio.play("box", 1.0);
    let check = |studio: &mut Studio, name| {
        // New glyphs reach the atlas between the pictures.
        studio.pass(0.25);
        assert_alike(name, &studio.picture(), &studio.in_software());
    };
    check(&mut studio, "2d");
    studio.set_camera((Camera2d, Msaa::Off, CompositingSpace::Srgb));
    check(&mut studio, "srgb");
    studio.set_camera((Camera2d, Hdr, CompositingSpace::Oklab));
    check(&mut studio, "oklab");
    let solid = || (Camera3d::default(), Tonemapping::None, DebandDither::Disabled);
    studio.set_camera(solid());
    check(&mut studio, "3d");
    studio.set_camera((solid(), Hdr));
    check(&mut studio, "hdr");
    // A camera over another, which clears nothing.
    let target = studio.target.clone();
    studio.spawn((solid(), target));
    studio.set_camera((
        Camera2d,
        Camera { order: 1, clear_color: ClearColorConfig::None, ..default() },
    ));
    check(&mut studio, "second");
}

#[test]
#[ignore = "needs Vulkan"]
fn it_keeps_to_its_viewport_and_is_under_bevy_ui() {
    let mut studio = Studio::new(&gallery(), SIZE, 1.0);
    let floor = studio.all::<Sprite>()[0];
    studio.world_mut().despawn(floor);
    let (physical_position, physical_size) = (UVec2::new(200, 100), UVec2::new(560, 360));
    let viewport = Some(Viewport { physical_position, physical_size, ..default() });
    let camera = studio.set_camera((Camera2d, Camera { viewport, ..default() }));
    studio.play("tour", 2.0);
    let (picture, expected) = (studio.picture(), studio.in_software());
    let inside = picture.chunks(800).skip(100).take(360).flat_map(|row| &row[200..760]);
    assert_alike("viewport", &Vec::from_iter(inside.copied()), &expected);
    assert!(picture.chunks(800).all(|row| row[..200].iter().all(|pixel| *pixel == picture[0])));

    #[cfg(feature = "ui")]
    {
        let whole = Node { width: percent(100), height: percent(100), ..default() };
        studio.spawn((whole, BackgroundColor(Color::WHITE), UiTargetCamera(camera)));
        let picture = studio.picture();
        assert_eq!(picture.iter().filter(|pixel| **pixel == [255; 4]).count(), 560 * 360);
    }
}

#[test]
#[ignore = "needs Vulkan"]
fn on_a_surface_the_errors_keep_the_whole_picture() {
    let mut studio = Studio::new(&gallery(), SIZE, 1.0);
    let floor = studio.all::<Sprite>()[0];
    studio.world_mut().despawn(floor);
    studio.set_camera(Camera2d);
    let area = cueline_view::math::Rect::new(300.0, 250.0, 480.0, 240.0);
    studio.dialogue().presenter_mut().set_surface(Some(cueline_view::Surface::rect(area)));
    let mistake = cueline::Changes::new().write("columns.dlg", ":: log\n-> nowhere\n");
    studio.dialogue().apply(mistake).unwrap_err();
    studio.play("tour", 2.0);
    let (picture, surface) = (studio.picture(), studio.in_software());
    let mut expected = studio.dialogue().paint().frame().tools().screenshot(SKY_IN_SOFTWARE);
    for (row, own) in expected.pixels.chunks_mut(800).skip(250).zip(surface.pixels.chunks(480)) {
        row[300..780].copy_from_slice(own);
    }
    assert_ne!(expected.pixels[800 * 30 + 400], SKY_IN_SOFTWARE.0);
    assert_alike("surface", &picture, &expected);
}
