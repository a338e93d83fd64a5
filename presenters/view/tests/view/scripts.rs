//! Other alphabets, fonts from files, and what stands in for a glyph or font that is missing.
//!
//! The gallery's fonts hold only the letters of this file: `presenters/gallery/art/fonts.sh` cuts them again.

use cueline::{Changes, Phase, Project, parse_markup};
use cueline_view::math::{Vec2, vec2};
use cueline_view::{Canvas, Quad, TextStyle, Viewport};

use crate::stage::{STILL, Scene, gallery};

const FALLBACKS: [&str; 3] = ["fonts/cjk.ttf", "fonts/devanagari.ttf", "fonts/emoji.ttf"];
const PIXEL: [&str; 1] = ["themes/pixel/font.fnt"];

fn painted(markup: &str, files: &[&str], style: TextStyle) -> Canvas {
    let mut canvas = Canvas::new();
    canvas.use_assets(&Project::load(gallery()).unwrap());
    canvas.begin(Viewport::new(vec2(240.0, 120.0), 1.0));
    let font = canvas.font(&Vec::from_iter(files.iter().map(|file| file.to_string())));
    let mut block = canvas.lay_out(&parse_markup(markup).0, &TextStyle { font, ..style });
    canvas.text(&mut block, Vec2::splat(10.0), 0.3);
    assert_eq!(Vec::from_iter(canvas.take_problems()), []);
    canvas
}

fn quads(markup: &str, files: &[&str]) -> Vec<Quad> {
    painted(markup, files, TextStyle::default()).quads().collect()
}

#[test]
fn japanese_wraps_without_spaces_and_no_row_starts_with_a_stop() {
    let style =
        TextStyle { size: 20.0, line_height: 1.5, width: Some(101.0), ..TextStyle::default() };
    let canvas = painted("あしたは雨。でも行く。", &FALLBACKS, style);
    let rows: Vec<_> =
        canvas.quads().map(|it| ((it.bounds().center().y - 10.0) / 30.0) as u8).collect();
    assert_eq!(rows, [0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2]);
}

#[test]
fn arabic_appears_from_the_right_and_its_joined_forms_never_change() {
    let mut scene = Scene::themed("باب [b]كبير[/b]", &format!("{STILL}text.rate = 10"));
    let mut before = Vec::new();
    while scene.phase() == Phase::Typing {
        scene.press(|_| {});
        let now = scene.glyphs();
        assert_eq!(now[..before.len()], before[..]);
        before = now;
    }
    assert_eq!(before.len(), 7);
    assert!(before.is_sorted_by(|a, b| a.bounds().center().x > b.bounds().center().x));
    let [first, last] = [0, 2].map(|letter| before[letter].bounds().w);
    assert!(first < last * 0.7, "the same letter is joined, then alone: {first} and {last}");
}

#[test]
fn devanagari_puts_its_vowel_first_and_joins_its_consonants() {
    let (alone, marked) = (quads("क", &FALLBACKS), quads("कि", &FALLBACKS));
    let consonant = marked.iter().find(|it| it.bounds().h == alone[0].bounds().h);
    assert!(consonant.unwrap().bounds().x > alone[0].bounds().x + 2.0);
    assert_eq!(quads("क्ष", &FALLBACKS).len(), 1);
}

#[test]
fn an_emoji_keeps_its_colours() {
    let canvas = painted("[color=red]🐟[/color]", &FALLBACKS, TextStyle::default());
    let shot = canvas.screenshot(cueline::Color::rgb(0));
    assert!(
        shot.pixels.iter().filter(|[red, _, blue, _]| *blue > red.saturating_add(80)).count() > 40
    );
}

#[test]
fn effects_reach_sprites_fallback_fonts_and_bitmap_fonts() {
    for (text, files) in [("[sprite=coin/]", &FALLBACKS[..]), ("雨🐟", &FALLBACKS), ("A", &PIXEL)]
    {
        let (resting, moved) =
            (quads(text, files), quads(&format!("[orbit]{text}[/orbit]"), files));
        assert!(!resting.is_empty() && resting.iter().zip(&moved).all(|(a, b)| a != b), "{text}");
    }
}

#[test]
fn a_bitmap_font_is_scaled_by_whole_numbers_and_has_bold_and_italic() {
    for (size, width) in [(10.0, 5.0), (22.0, 10.0), (29.0, 15.0)] {
        let canvas = painted("H", &PIXEL, TextStyle { size, ..TextStyle::default() });
        assert_eq!(canvas.quads().next().unwrap().bounds().w, width);
    }
    let [plain, bold, italic] = ["H", "[b]H[/b]", "[i]H[/i]"].map(|markup| quads(markup, &PIXEL));
    assert_eq!((plain.len(), bold.len()), (1, 2));
    assert!(italic[0].corners[0].x > italic[0].corners[3].x + 2.0);
}

#[test]
fn pixel_art_has_no_soft_pixels_at_any_density() {
    let project = Project::load(gallery()).unwrap();
    let assets = project
        .assets()
        .fold(Changes::new(), |files, asset| files.write(asset.path(), asset.bytes().unwrap()));
    let theme = std::fs::read_to_string(gallery().join("themes/pixel.toml")).unwrap();
    let mut scene = Scene::unstarted(assets, "?? ida: Which? #menu:radial\n? One\n? Two", &theme);
    scene.presenter.actors_mut().place("ida", vec2(333.0, 150.0));
    scene.resize(1000.0 / 1.5, 700.0 / 1.5, 1.5);
    scene.wait(1.0);
    let shot = scene.presenter.paint(&mut scene.director).screenshot(cueline::Color::rgb(0));
    let colors: std::collections::HashSet<_> = shot.pixels.into_iter().collect();
    assert!((5..=8).contains(&colors.len()), "{colors:x?}");
}

#[test]
fn what_is_missing_is_reported_once_and_has_a_placeholder() {
    let files = Changes::new().write("torn.ttf", "no font");
    let theme = format!("{STILL}font.files = [\"torn.ttf\", \"gone.otf\"]");
    let mut scene = Scene::unstarted(files, "雨[sprite=gone/]雨", &theme);
    scene.wait(1.0);
    let problems = scene.problems();
    for (problem, words) in
        problems.iter().zip(["torn.ttf", "gone.otf", "U+96E8", "sprites/gone.png"])
    {
        assert!(problem.contains(words), "{problems:?}");
    }
    assert_eq!((problems.len(), scene.glyphs().len()), (4, 3));
    assert!(scene.pixels(0xff3cd2).is_some());
    scene.resize(700.0, 400.0, 2.0);
    assert_eq!(scene.problems(), [""; 0]);
}

#[test]
#[ignore = "needs Debian's fonts-wqy-microhei"]
fn two_thousand_kanji_pulse_through_resizes_in_a_bounded_atlas() {
    let file = std::fs::read("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc").unwrap();
    let project = Project::new(Changes::new().write("k.ttc", file)).unwrap();
    let kanji: String = ('\u{4e00}'..).take(2000).collect();
    let text = parse_markup(&format!("[pulse]{kanji}[/pulse]")).0;
    let (mut canvas, mut most) = (Canvas::new(), 0);
    canvas.use_assets(&project);
    for step in 0..30u8 {
        let scale = 0.8 + f32::from(step) * 0.04;
        let paint = |canvas: &mut Canvas| {
            let font = canvas.font(&["k.ttc"]);
            let style = TextStyle { font, size: 16.0, width: Some(900.0), ..TextStyle::default() };
            canvas.begin(Viewport::new(vec2(920.0, 820.0), scale));
            let mut block = canvas.lay_out(&text, &style);
            canvas.text(&mut block, Vec2::splat(8.0), f32::from(step));
            assert_eq!(canvas.quads().count(), 2000);
        };
        paint(&mut canvas);
        most = most.max(canvas.atlas_bytes());
        if step % 10 == 9 {
            let mut fresh = Canvas::new();
            fresh.use_assets(&project);
            paint(&mut fresh);
            let [worn, fresh] =
                [&canvas, &fresh].map(|it| it.screenshot(cueline::Color::rgb(0)).pixels);
            assert!(worn.iter().zip(fresh).all(|(a, b)| a[0].abs_diff(b[0]) < 8), "at {scale}");
        }
    }
    assert!(most <= 5 * (4 << 20), "{most}");
    assert_eq!(Vec::from_iter(canvas.take_problems()), []);
}
