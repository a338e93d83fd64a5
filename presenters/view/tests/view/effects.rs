//! What markup does to each glyph's quad.

use cueline::{Color, Declaration, Failure, Glyph, Plugin, Stage, Tag, parse_markup};
use cueline_view::math::Vec2;
use cueline_view::{Batch, Canvas, Presses, Quad, TextStyle, UploadedTextures, Viewport};

use crate::stage::{FRAME, Scene};

fn painted(markup: &str, size: f32, times: &[f32]) -> Vec<Quad> {
    let mut canvas = Canvas::new();
    let mut block =
        canvas.lay_out(&parse_markup(markup).0, &TextStyle { size, ..TextStyle::default() });
    for time in times {
        canvas.begin(Viewport::default());
        canvas.text(&mut block, Vec2::ZERO, *time);
    }
    canvas.quads().collect()
}

fn at(markup: &str) -> Vec<Quad> {
    painted(markup, 18.0, &[0.4])
}

/// The furthest that any glyph's middle is from where it is in `resting`.
fn reach(moved: &[Quad], resting: &[Quad]) -> Vec2 {
    moved
        .iter()
        .zip(resting)
        .map(|(one, other)| (one.bounds().center() - other.bounds().center()).abs())
        .fold(Vec2::ZERO, Vec2::max)
}

#[test]
fn each_effect_changes_what_it_should_and_nothing_else() {
    let resting = at("harbourside");
    let with = |name: &str| at(&format!("[{name}]harbourside[/{name}]"));
    let wave = reach(&with("wave"), &resting);
    assert!(wave.x == 0.0 && (1.5..=1.61).contains(&wave.y));
    let shake = reach(&with("shake"), &resting);
    assert!(shake.min_element() > 0.3 && shake.max_element() <= 0.66);
    let pulse = with("pulse");
    assert!(reach(&pulse, &resting).length() < 0.001);
    assert!(
        pulse.iter().zip(&resting).any(|(one, other)| one.bounds().w > other.bounds().w * 1.08)
    );
    let rainbow = with("rainbow");
    assert_eq!(reach(&rainbow, &resting), Vec2::ZERO);
    assert!(rainbow.windows(2).all(|pair| pair[0].colors != pair[1].colors));
    assert!(
        with("bounce").iter().zip(&resting).all(|(one, other)| one.bounds().y <= other.bounds().y)
            && with("bounce") != resting
    );
    assert_eq!(with("glitch"), resting);
}

#[test]
fn effects_combine_and_stay_inside_their_tags() {
    let (both, wave, rainbow) = (
        at("[wave][rainbow]ab[/rainbow][/wave]c"),
        at("[wave]ab[/wave]c"),
        at("[rainbow]ab[/rainbow]c"),
    );
    for index in 0..2 {
        assert_eq!(
            (both[index].corners, both[index].colors),
            (wave[index].corners, rainbow[index].colors)
        );
    }
    assert_eq!(both[2], at("abc")[2]);
}

#[test]
fn effects_scale_with_the_font_and_their_amount_and_never_add_up() {
    let lift = |markup: &str, size| {
        reach(&painted(markup, size, &[0.4]), &painted("harbourside", size, &[0.0])).y
    };
    assert!((lift("[wave]harbourside", 36.0) / lift("[wave]harbourside", 18.0) - 2.0).abs() < 0.05);
    assert!(
        (lift("[wave amount=3]harbourside[/wave]", 18.0) / lift("[wave]harbourside", 18.0) - 3.0)
            .abs()
            < 0.01
    );
    let all = "[wave][shake][pulse][rainbow]tide";
    assert_eq!(painted(all, 18.0, &[0.1, 0.2, 0.3, 0.4]), at(all));
}

#[test]
fn bold_italic_colour_size_and_rules_show() {
    let width = |markup| at(markup)[0].bounds().w;
    assert!(
        width("[b]H") > width("H")
            && width("[i]H") > width("H")
            && width("[size=200%]H") > 1.6 * width("H")
    );
    assert_eq!(at("[color=gold]H")[0].colors, [Color::rgb(0xffd25a).0; 4]);
    let [under, through] = ["[u]H", "[s]H"]
        .map(|markup| at(markup).into_iter().find(|quad| !quad.is_textured).unwrap().bounds());
    assert!(under.y > through.y + 5.0 && under.w > 10.0);
}

#[test]
fn a_new_glyph_grows_from_its_middle() {
    let mut scene = Scene::themed(
        "H",
        "text.rate = 10\neffects.appear_time = 0.2\nscreen.transition = \"none\"",
    );
    scene.wait(0.12);
    let young = scene.glyphs()[0].bounds();
    scene.wait(1.0);
    let grown = scene.glyphs()[0].bounds();
    assert!(young.w < grown.w * 0.5 && young.center().distance(grown.center()) < 0.001);
}

#[test]
fn a_pause_holds_the_picture_still() {
    let mut scene = Scene::new("[wave]Adrift[/wave]");
    scene.wait(2.0);
    scene.director.controls_mut(Stage::MAIN).paused = true;
    let before = scene.quads();
    scene.wait(0.3);
    assert_eq!(scene.quads(), before);
}

#[test]
fn a_plugin_adds_an_effect() {
    struct Redden;

    impl Plugin for Redden {
        fn declare(&self) -> Declaration {
            Declaration::new("redden").effect("blush")
        }

        fn effect(&mut self, _: &Tag, _: f32, glyphs: &mut [Glyph]) -> Result<(), Failure> {
            glyphs.iter_mut().for_each(|glyph| glyph.tint([255, 0, 0]));
            Ok(())
        }
    }

    let mut scene = Scene::new("a[blush]bc[/blush]d");
    scene.director.add_plugin(Redden);
    scene.wait(2.0);
    assert_eq!(
        Vec::from_iter(scene.glyphs().iter().map(|glyph| glyph.colors[0] == [255, 0, 0, 255])),
        [false, true, true, false]
    );
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let line = "ida: [wave][rainbow]A line that is still typing[/rainbow][/wave], [shake]and shaking[/shake], while its frames are counted.";
    for body in [line, "?? ida: Well? timeout=60\n? [pulse]One[/pulse]\n? Two"] {
        let Scene { mut director, mut presenter, .. } = Scene::new(body);
        let mut uploaded = UploadedTextures::default();
        let mut frames = |count| {
            for _ in 0..count {
                presenter.update(&mut director, FRAME, &Presses::default(), &mut ());
                let frame = presenter.paint(&mut director).frame();
                frame.texture_changes(&mut uploaded);
                assert!(frame.batches().flat_map(Batch::vertices).count() > 0);
            }
        };
        frames(5);
        assert_eq!(allocation_counter::measure(|| frames(60)).count_total, 0, "{body}");
    }
}
