//! Readings above their bases.

use cueline::{Code, Phase, Project};
use cueline_view::math::Rect;
use cueline_view::{Theme, check};

use crate::fonts::squares;
use crate::stage::{STILL, Scene, is_inside};
use crate::typeset::{Proof, Typeset, font_files};

const FONT: &str = "font.files = ['cjk.ttc']\ntext.size = 20\n";
const LAKE: &str = "[ruby=みずうみ]湖[/ruby]";

fn japanese() -> Typeset {
    Typeset::new(&["cjk.ttc"]).locale("ja")
}

fn around(quads: &[Rect]) -> Rect {
    quads.iter().copied().reduce(Rect::combine_with).unwrap()
}

/// The quads of the readings, and the others.
fn split(proof: &Proof) -> (Vec<Rect>, Vec<Rect>) {
    proof.quads.iter().partition(|quad| quad.w.max(quad.h) < 13.5)
}

#[test]
fn a_reading_is_centred_above_its_base_and_inside_its_row() {
    for markup in ["[ruby=さいご]最後[/ruby]", "[ruby=こ]漕[/ruby]", LAKE, "[ruby=chuán]船[/ruby]"]
    {
        let proof = japanese().proof(markup);
        let (reading, base) = split(&proof);
        let (reading, base) = (around(&reading), around(&base));
        assert!((reading.center().x - base.center().x).abs() < 1.6, "{markup}");
        // Each quad has a clear border of one pixel.
        assert!((-2.0..5.0).contains(&(base.top() - reading.bottom())), "{markup}");
        let block = Rect::new(-1.5, -1.5, proof.block.width() + 3.0, proof.block.height() + 3.0);
        assert!(is_inside(reading, block), "{markup}: {reading:?}");
        assert_eq!(proof.complaints(), "");
    }
}

#[test]
fn a_wide_reading_overhangs_kana_but_neither_kanji_nor_other_ruby() {
    let width = |markup: String| japanese().proof(&markup).block.width().round();
    assert_eq!(width(format!("の{LAKE}の")), 70.0);
    assert_eq!(width(format!("宿{LAKE}宿")), 80.0);
    assert_eq!(width(format!("{LAKE}{LAKE}")), 80.0);
}

#[test]
fn at_any_width_a_base_is_whole_and_no_reading_leaves_its_row_or_meets_another() {
    let markup = format!("あの{LAKE}の[ruby=さんばし]桟橋[/ruby]{LAKE}で{LAKE}{LAKE}に");
    for width in (42..150u8).step_by(3).map(f32::from) {
        let proof = japanese().width(width).proof(&markup);
        assert!(proof.rows().iter().any(|row| row.contains("桟橋")), "{:?}", proof.rows());
        let inner = |quad: &Rect| Rect::new(quad.x + 2.0, quad.y + 2.0, quad.w - 4.0, quad.h - 4.0);
        let quads = Vec::from_iter(proof.quads.iter().map(inner));
        assert_eq!(quads.len(), 11 + 20);
        for (index, quad) in quads.iter().enumerate() {
            assert!(quad.x >= 0.0 && quad.right() <= width, "{width}");
            let meets = |it: &Rect| {
                it.x < quad.right()
                    && quad.x < it.right()
                    && it.y < quad.bottom()
                    && quad.y < it.bottom()
            };
            assert!(!quads[..index].iter().any(meets), "{width}");
        }
    }
}

#[test]
fn rows_make_room_for_ruby_evenly_unless_they_have_it() {
    let height = |line_height, markup| {
        let mut set = japanese();
        set.style.line_height = line_height;
        set.proof(markup).block.height()
    };
    let (plain, with_ruby) = ("宿\n傘", "宿\n[ruby=かさ]傘[/ruby]");
    assert!(height(1.2, with_ruby) >= height(1.2, plain) + 16.0);
    assert_eq!(height(2.2, with_ruby), height(2.2, plain));
}

#[test]
fn a_bitmap_font_has_ruby_too() {
    let mut set = Typeset::among(squares("あの湖みずう"), &["f.fnt"]).width(50.0);
    let proof = set.proof(&format!("あの{LAKE}"));
    assert_eq!(proof.rows(), ["あの", "湖"]);
    let [.., base, first, _, _, last] = proof.quads[..] else { panic!() };
    assert_eq!((first.x, base.x, last.x), (0.0, 15.0, 30.0));
    assert!(first.bottom() <= base.top() && first.top() >= proof.quads[0].bottom());
}

#[test]
fn a_reading_is_typed_with_its_base_and_nothing_moves() {
    let theme = format!("{STILL}{FONT}text.rate = 10");
    let mut scene = Scene::unstarted(font_files(), "あの[ruby=さんばし]桟橋[/ruby]で", &theme);
    let (mut before, mut counts) = (Vec::new(), Vec::new());
    scene.press(|_| {});
    while scene.phase() == Phase::Typing {
        scene.press(|_| {});
        let now = scene.glyphs();
        assert_eq!(now[..before.len()], before[..]);
        counts.push(now.len());
        before = now;
    }
    counts.dedup();
    counts.retain(|count| *count > 0);
    assert_eq!(counts, [1, 2, 5, 8, 9]);
}

#[test]
fn a_reading_has_the_effects_and_the_colour_of_its_base() {
    let mut set = japanese();
    let resting = set.proof(LAKE).quads;
    let shaken = set.proof(&format!("[shake amount=9]{LAKE}[/shake]")).quads;
    let moves = Vec::from_iter(resting.iter().zip(&shaken).map(|(a, b)| b.point() - a.point()));
    assert!(moves[0].length() > 0.5 && moves.iter().all(|by| by.distance(moves[0]) < 0.01));
    assert_eq!(moves.len(), 5);
    assert_eq!(set.proof(&format!("[color=#f00]{LAKE}")).ink(), 0.0);
}

fn glyph_count(manifest: &str, theme: &str, body: &str) -> usize {
    let mut scene = Scene::unstarted(font_files(), body, &format!("{STILL}{FONT}{theme}"));
    let manifest = format!("scripts = ['a.dlg']\ntheme = 'theme.toml'\n{manifest}");
    scene.director.apply(cueline::Changes::new().write("cueline.toml", manifest)).unwrap();
    scene.presenter.reload(scene.director.project());
    scene.wait(0.0);
    scene.wait(5.0);
    scene.glyphs().len()
}

#[test]
fn a_theme_can_hide_ruby_and_a_games_own_effect_of_that_name_keeps_its_meaning() {
    assert_eq!(glyph_count("", "", LAKE), 5);
    assert_eq!(glyph_count("", "font.ruby_size = 0", LAKE), 1);
    assert_eq!(glyph_count("", "formulas.ruby.y = 't'", LAKE), 1);
    assert_eq!(glyph_count("effects = ['ruby']", "", LAKE), 1);
}

#[test]
fn a_disabled_option_keeps_its_ruby() {
    assert_eq!(glyph_count("", "", &format!("? の\n? {LAKE} if: false reason=\"{LAKE}\"")), 13);
}

fn found(theme: &str, body: &str) -> Vec<Code> {
    let files = font_files()
        .write("cueline.toml", "theme = 'look.toml'")
        .write("look.toml", format!("{FONT}box.max_width = 240\ntext.max_pages = 1\n{theme}"))
        .write("a.dlg", format!(":: a\n{body}\n"));
    let project = Project::new(files).unwrap();
    let theme = Theme::of(&project).unwrap().0;
    let checks = [check::fit, check::references];
    checks.iter().flat_map(|check| check(&project, &theme)).map(|it| it.code).collect()
}

#[test]
fn check_counts_the_height_the_width_and_the_letters_of_ruby() {
    let (tall, wide) = ("[ruby=かさ]傘[/ruby][br/]傘[br/]傘[br/]傘", LAKE.repeat(20));
    for body in [tall, &wide] {
        assert_eq!(found("font.ruby_size = 0", body), []);
        assert_eq!(found("", body), [Code::TooManyPages]);
    }
    assert_eq!(found("", "[ruby=ゐ]湖[/ruby]"), [Code::MissingGlyph]);
    let long = format!("[ruby=さんばし]{}[/ruby]", "桟橋".repeat(7));
    assert_eq!(found("", &long), [Code::Overflow]);
    assert_eq!(found("", &format!("? {long}")), [Code::Overflow]);
}

#[test]
fn a_base_that_is_longer_than_a_row_breaks_and_shares_out_its_reading() {
    let proof = japanese().width(45.0).proof("[ruby=さんばしさんばし]桟橋桟橋[/ruby]");
    let (readings, bases) = split(&proof);
    assert_eq!(proof.rows(), ["桟橋", "桟橋"]);
    assert!(around(&readings[..4]).bottom() < bases[0].center().y);
    assert!(around(&readings[4..]).top() > bases[0].center().y);
}

#[test]
fn any_mix_of_ruby_hyphens_sprites_and_directions_is_laid_out() {
    let pieces = "[ruby=みずうみ]|[ruby=x]|[ruby=\"a b\u{2028}ש\"]|[ruby=\u{301}]|[/ruby]|[/]|湖|の|。|ab|שלום|لا|ก้|\
                  \u{ad}|\u{301}|\u{202e}|\u{fffc}| |\n|\r\n|\t|😀|[sprite=coin/]|[size=300%]|[wave]|[u]";
    let (pieces, mut random) = (Vec::from_iter(pieces.split('|')), fastrand::Rng::with_seed(7));
    for mut set in [japanese(), Typeset::among(squares("湖のab-"), &["f.fnt"])] {
        for _ in 0..1000 {
            let markup = String::from_iter(
                (0..random.usize(..12)).map(|_| *random.choice(&pieces).unwrap()),
            );
            let locale = cueline::Locale::parse(random.choice(["ja", "he", "ko", ""]).unwrap());
            let text = cueline::parse_markup(&markup).0.with_locale(locale);
            set.style.width = random.choice([None, Some(0.0), Some(30.0), Some(90.0)]).unwrap();
            set.canvas.begin(cueline_view::Viewport::default());
            let mut block = set.canvas.lay_out(&text, &set.style);
            set.canvas.text(&mut block, Default::default(), 0.0);
            let corners = Vec::from_iter(set.canvas.quads().flat_map(|quad| quad.corners));
            assert!(corners.iter().all(|it| it.abs().max_element() < 1e4), "{markup:?}");
            assert!(block.width() >= 0.0 && block.height() >= 0.0, "{markup:?}");
        }
    }
}
