//! Where rows break, which way they run, and how they are spaced, in both kinds of font.

use cueline::Changes;
use cueline_view::math::Rect;
use cueline_view::{Align, Preferences};

use crate::fonts::squares;
use crate::stage::{STILL, Scene};
use crate::typeset::{PIXEL, Typeset, font_files};

/// `text` at a width in an outline font, and in a bitmap font with squares of 10 pixels.
fn both(text: &str, font: &[&str], widths: [f32; 2]) -> [Typeset; 2] {
    let bitmap = Typeset::among(squares(&format!("{text}-")), &["f.fnt"]);
    [Typeset::new(font).width(widths[0]), bitmap.width(widths[1])]
}

#[test]
fn the_locale_sets_the_direction() {
    for (tag, text, order) in [
        ("he", "Pim, שלום!", "!םולש,Pim"),
        ("he", "...!", "!..."),
        ("ar", "Pim!", "!Pim"),
        ("he", "אב 12 גד", "דג12בא"),
        ("en", "שלום, Pim!", "םולש,Pim!"),
        ("en", "...!", "...!"),
        // A quotation, and text in no locale, go by their letters.
        ("en", "שלום!", "!םולש"),
        ("", "שלום, Pim!", "!Pim,םולש"),
    ] {
        for set in both(text, &[], [200.0; 2]) {
            let proof = set.locale(tag).proof(text);
            assert_eq!(proof.order(), order, "{tag}");
            let is_at_right = proof.quads.iter().any(|quad| quad.right() > 190.0);
            assert_eq!(is_at_right, order.starts_with(['!', 'ד']), "{tag} {text}");
        }
    }
}

#[test]
fn a_line_runs_the_way_of_the_locale_that_it_is_really_in() {
    let table = "msgctxt \"a\"\nmsgid \"Pim, hello!\"\nmsgstr \"Pim, שלום!\"\n";
    let files = Changes::new().write("locales/he.po", table);
    let mut scene = Scene::unstarted(files, "Pim, hello! #line:a\nNot translated.", STILL);
    scene.director.set_locale(Some("he"));
    for is_rtl in [true, false] {
        scene.wait(0.0);
        scene.wait(5.0);
        let glyphs = scene.glyphs();
        assert_eq!(glyphs[0].bounds().x > glyphs[glyphs.len() - 1].bounds().x, is_rtl);
        scene.advance();
    }
}

#[test]
fn a_ligature_from_the_right_stands_in_its_own_place() {
    let mut set = Typeset::new(&[]).locale("ar");
    let (alone, width) = (set.proof("لا").quads[0], set.proof("لا").block.width());
    assert!(alone.x < 1.5 && alone.right() < width + 1.5, "{alone:?} in {width}");
}

#[test]
fn thai_lao_khmer_and_burmese_break_between_words() {
    let words = ["ฉัน", "ลืม", "ร่ม", "ไว้", "ที่", "โรงแรม", "ริม", "แม่น้ำ"];
    let others =
        [&["ພາສາ", "ລາວ", "ງ່າຍ"][..], &["ខ្ញុំ", "ចង់", "ទៅ", "ផ្សារ"], &["မြန်မာ", "စကား", "ပြော"]];
    for words in others.into_iter().chain([&words[..]]) {
        let text = words.concat().repeat(2);
        let ends = Vec::from_iter(words.iter().chain(words).scan(0, |end, word| {
            *end += word.len();
            Some(*end)
        }));
        for width in [125.0, 140.0, 155.0] {
            for mut set in both(&text, &["thai.ttf"], [width; 2]) {
                let (proof, mut end) = (set.proof(&text), 0);
                assert!(proof.rows().len() > 1 || proof.block.width() <= width);
                for row in proof.rows() {
                    end += row.len();
                    assert!(ends.contains(&end), "{:?}", proof.rows());
                }
            }
        }
    }
}

#[test]
fn korean_breaks_at_spaces_with_or_without_its_locale() {
    let text = "여관에 우산을 7시에 왔어요.";
    for tag in ["ko", "en", ""] {
        for set in both(text, &["cjk.ttc"], [105.0, 60.0]) {
            assert_eq!(
                set.locale(tag).proof(text).rows(),
                ["여관에", "우산을", "7시에", "왔어요."]
            );
        }
    }
    // A word that is longer than a row still stays in the box.
    let proof = Typeset::new(&["cjk.ttc"]).locale("ko").width(45.0).proof("나루터에서");
    assert_eq!(proof.rows(), ["나루", "터에", "서"]);
}

#[test]
fn a_bitmap_font_breaks_japanese_by_its_rules_and_not_at_a_hard_space() {
    for (text, rows) in
        [("あしたは雨。でも", ["あしたは", "雨。でも"]), ("a b\u{a0}cde", ["a", "b\u{a0}cde"])]
    {
        assert_eq!(Typeset::among(squares(text), &["f.fnt"]).width(50.0).proof(text).rows(), rows);
    }
}

#[test]
fn a_row_that_ends_at_a_soft_hyphen_shows_one() {
    for (font, width) in [(&[][..], 130.0), (&[PIXEL], 100.0)] {
        for align in [Align::Start, Align::Center, Align::End] {
            for tags in ["", "[b][i][color=red]"] {
                let mut set = Typeset::new(font).width(width + tags.len() as f32);
                set.style.align = align;
                let soft = set.proof(&format!("{tags}Dampf\u{ad}maschine"));
                let hard = set.proof(&format!("{tags}Dampf-\nmaschine"));
                assert_eq!((soft.complaints().as_str(), soft.quads.len()), ("", hard.quads.len()));
                for (one, other) in soft.quads.iter().zip(&hard.quads) {
                    let is_near = one.point().distance(other.point()) < 2.5 && one.h == other.h;
                    assert!(is_near, "{font:?} {align:?} {tags}: {one:?} {other:?}");
                }
            }
        }
        let mut wide = Typeset::new(font).width(300.0);
        assert_eq!(wide.proof("Dampf\u{ad}maschine").quads.len(), 13);
    }
}

#[test]
fn a_hyphen_never_leaves_its_row() {
    let text = "Do\u{ad}nau\u{ad}dampf\u{ad}schiff\u{ad}fahrt";
    for font in [&[][..], &[PIXEL]] {
        let mut set = Typeset::new(font);
        for width in (85..200u8).step_by(2).map(f32::from) {
            set.style.width = Some(width);
            let proof = set.proof(text);
            assert!(proof.block.width() <= width + 0.01, "{font:?} {width}");
            assert_eq!(proof.quads.len(), 21 + proof.rows().len() - 1, "{font:?} {width}");
        }
    }
}

#[test]
fn a_hyphen_ends_a_row_from_the_right_on_its_left() {
    let proof = Typeset::new(&[]).locale("he").width(70.0).proof("שלום\u{ad}שלום");
    let first_row = proof.quads.iter().filter(|quad| quad.center().y < 26.0);
    let leftmost = first_row.min_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
    assert!(leftmost.h < 6.0 && proof.quads.iter().all(|it| it.right() < 72.0), "{leftmost:?}");
}

#[test]
fn a_sprite_stays_with_the_word_that_it_touches() {
    for (markup, second) in [
        ("aaa 30[sprite=coin/]", "30\u{fffc}"),
        ("aaa [sprite=coin/]30", "\u{fffc}30"),
        ("aaa ([sprite=coin/][sprite=coin/])", "(\u{fffc}\u{fffc})"),
        ("aaa 30\u{a0}[sprite=coin/]", "30\u{a0}\u{fffc}"),
    ] {
        for font in [&[][..], &[PIXEL]] {
            let mut set = Typeset::new(font);
            let whole = set.proof(markup).block.width();
            assert_eq!(set.width(whole - 3.0).proof(markup).rows(), ["aaa", second], "{font:?}");
        }
    }
    let mut set = Typeset::new(&[]).width(80.0);
    assert_eq!(set.proof("aaa 30 [sprite=coin/]").rows(), ["aaa 30", "\u{fffc}"]);
}

fn spaced(body: &str, theme: &str, change: fn(&mut Preferences)) -> Vec<Rect> {
    let mut scene =
        Scene::unstarted(font_files(), body, &format!("{STILL}text.size = 20\n{theme}"));
    let mut preferences = Preferences::default();
    change(&mut preferences);
    scene.presenter.set_preferences(preferences);
    scene.wait(0.0);
    scene.wait(5.0);
    scene.glyphs().iter().map(|quad| quad.bounds()).collect()
}

#[test]
fn a_players_spacing_parts_letters_words_and_rows() {
    for theme in ["text.line_height = 1.5", "text.line_height = 1.5\nfont.files = ['font.fnt']"] {
        let steps = |change| {
            let quads = spaced("HH H[br/]H", theme, change);
            [quads[1].x - quads[0].x, quads[2].x - quads[1].x, quads[3].y - quads[0].y]
        };
        let plain = steps(|_| {});
        let assert_adds = |change, added: [f32; 3]| {
            let now: [f32; 3] = steps(change);
            assert!((0..3).all(|at| (now[at] - plain[at] - added[at]).abs() <= 1.0), "{now:?}");
        };
        assert_adds(|it| it.letter_spacing = 0.2, [4.0, 8.0, 0.0]);
        assert_adds(|it| it.word_spacing = 0.5, [0.0, 10.0, 0.0]);
        assert_adds(|it| it.line_spacing = 1.4, [0.0, 0.0, 12.0]);
        assert_adds(|it| (it.letter_spacing, it.line_spacing) = (f32::NAN, -3.0), [0.0; 3]);
    }
}

#[test]
fn letter_spacing_reaches_names_and_options_but_tears_no_joined_word() {
    let body = "?? ida: HH\n? HH";
    let (plain, wide) = (spaced(body, "", |_| {}), spaced(body, "", |it| it.letter_spacing = 0.5));
    let pairs = |quads: &[Rect]| {
        let steps =
            quads.windows(2).filter(|pair| (pair[0].bottom() - pair[1].bottom()).abs() < 2.0);
        Vec::from_iter(steps.map(|pair| pair[1].x - pair[0].x))
    };
    assert_eq!(pairs(&plain).len(), 4);
    assert!(pairs(&plain).iter().zip(pairs(&wide)).all(|(plain, wide)| wide > plain + 6.0));
    for word in ["قارب", "किराया"] {
        let theme = "font.files = ['devanagari.ttf']";
        assert_eq!(spaced(word, theme, |it| it.letter_spacing = 0.5), spaced(word, theme, |_| {}));
    }
}
