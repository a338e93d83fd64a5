//! Kinds of font file: variable, collections, families, emoji, colour formats and bitmap pages.

use cueline::{Changes, Code, Color, Project, Severity};
use cueline_view::{FontFile, Preferences, Screenshot, Theme, check};

use crate::stage::{STILL, Scene};
use crate::typeset::{PIXEL, Typeset, font_files};

#[test]
fn a_variable_font_is_regular_and_bold_whatever_its_default() {
    let mut set = Typeset::new(&["variable.ttf"]);
    let [regular, bold] = ["lll", "[b]lll[/b]"].map(|markup| set.proof(markup).ink());
    // The three stems are 14.5 pixels tall, and a regular one is about 1.7 wide.
    assert!((65.0..85.0).contains(&regular), "{regular}");
    assert!(bold > regular * 1.5, "{bold}");
    let both = set.proof("lll[b]lll[/b]").ink();
    assert!((both - regular - bold).abs() < 5.0, "each weight has glyphs of its own in the atlas");
}

#[test]
fn a_collection_gives_each_locale_its_face_and_any_other_its_first() {
    let shown = |entry: &str, tag| Typeset::new(&[entry]).locale(tag).proof("直骨。");
    let faces = [
        ("JP", &["ja", "en", ""][..]),
        ("KR", &["ko"]),
        ("SC", &["zh", "zh-Hans", "zh-SG"]),
        ("TC", &["zh-TW", "zh-Hant"]),
        ("HK", &["zh-HK", "zh-MO"]),
    ];
    for (face, tags) in faces {
        let named = shown(&format!("regions.ttc#noto sans cjk {face}"), "en");
        assert_eq!(named.complaints(), "");
        tags.iter().for_each(|tag| assert!(shown("regions.ttc", tag).looks_like(&named), "{tag}"));
    }
    let [japanese, simplified, traditional] =
        ["ja", "zh", "zh-TW"].map(|it| shown("regions.ttc", it));
    assert!(!japanese.looks_like(&simplified) && !simplified.looks_like(&traditional));
    assert!(shown("regions.ttc#Noto Sans CJK SC", "ja").looks_like(&simplified));
}

#[test]
fn one_face_has_the_regional_forms_of_the_texts_locale() {
    for tag in ["ja", "zh-Hans", "zh-TW", "zh-HK"] {
        let [one, own] =
            ["locl.otf", "regions.ttc"].map(|file| Typeset::new(&[file]).locale(tag).proof("直骨"));
        assert!(one.looks_like(&own), "{tag}");
    }
}

#[test]
fn a_file_means_that_file_whatever_else_of_its_family_is_in_use() {
    let (regular, bold) = ("NotoSerif-Regular.ttf", "NotoSerif-Bold.ttf");
    let [thin, thick] = [regular, bold].map(|file| Typeset::new(&[file]).proof("Troll"));
    assert!(thick.ink() > thin.ink() * 1.3);
    let mut set = Typeset::new(&[regular, bold]);
    assert!(set.proof("Troll").looks_like(&thin));
    assert!(set.proof("[b]Troll").looks_like(&thick));
    set.style.font = set.canvas.font(&[bold]);
    assert!(set.proof("Troll").looks_like(&thick));
    set.style.font = set.canvas.font(&[regular]);
    assert!(set.proof("[b]Troll").looks_like(&Typeset::new(&[regular]).proof("[b]Troll")));
}

#[test]
fn a_projects_own_dejavu_does_not_mix_with_the_built_in_one() {
    let files = Changes::new().write("bold.ttf", dejavu::sans::bold());
    let [plain, bold] = ["Troll", "[b]Troll"].map(|markup| Typeset::new(&[]).proof(markup));
    let mut set = Typeset::among(files, &["bold.ttf"]);
    assert!(set.proof("Troll").looks_like(&bold));
    set.style.font = cueline_view::Font::SANS;
    assert!(set.proof("Troll").looks_like(&plain));
}

#[test]
fn an_emoji_font_draws_only_emoji() {
    let mut set = Typeset::new(&["emoji.ttf"]);
    for text in ["You have 30 coins", "3 ♥", "😀\u{fe0e}"] {
        assert!(set.proof(text).looks_like(&Typeset::new(&[]).proof(text)), "{text}");
    }
    assert!(set.proof("😀").has_colour());
    let heart = set.proof("♥\u{fe0f}");
    assert!(heart.shot.pixels.iter().any(|[red, green, ..]| red.saturating_sub(*green) > 100));
}

#[test]
fn a_colour_font_of_letters_still_draws_text() {
    let proof = Typeset::new(&["colr0-letter.ttf"]).proof("A");
    assert!(proof.has_colour());
    assert_eq!(proof.complaints(), "");
}

#[test]
fn colours_that_cannot_be_drawn_are_named_and_leave_nothing_invisible() {
    for (file, text, said) in [
        ("colr1-emoji.ttf", "😀", "COLR version 1, which cannot be drawn, so it is left out"),
        ("svg-emoji.ttf", "😀", "SVG, which cannot be drawn, so it is left out"),
        ("colr1-letter.ttf", "A", "COLR version 1, which cannot be drawn, so it has only one"),
    ] {
        let proof = Typeset::new(&[file]).proof(text);
        assert!(proof.complaints().contains(said), "{}", proof.complaints());
        assert!(proof.ink() > 30.0, "{file}");
    }
}

/// A font whose `A` is the left half of a page of 2 by 1, and whose `B` is the right half.
fn bitmap(common: &str, chnl: [u8; 2], page: [[u8; 4]; 2]) -> Changes {
    let letter = |index: usize| {
        let (id, chnl) = (65 + index, chnl[index]);
        format!("char id={id} x={index} y=0 width=1 height=1 xadvance=1 page=0 chnl={chnl}\n")
    };
    let head = format!("common lineHeight=1 base=1 scaleW=2 scaleH=1 {common}\n");
    let font = format!("{head}page id=0 file=\"f.png\"\n{}{}", letter(0), letter(1));
    Changes::new().write("f.fnt", font).write("f.png", page_of(page))
}

fn page_of(pixels: [[u8; 4]; 2]) -> Vec<u8> {
    let (mut page, mut bytes) =
        (Screenshot::from_png(&crate::stage::png(2, 0)).unwrap(), Vec::new());
    (page.size, page.pixels) = ([2, 1], pixels.into());
    page.write_png(&mut bytes).unwrap();
    bytes
}

/// The middle pixels of a yellow `A` and `B` on blue.
fn bitmap_pixels(set: &mut Typeset) -> [[u8; 3]; 2] {
    set.proof("[color=#ff0]AB");
    let shot = set.canvas.screenshot(Color::rgb(0x0000ff));
    [10, 30].map(|x| {
        let pixel = shot.pixels[10 * shot.size[0] + x];
        [0, 1, 2].map(|channel| if pixel[channel] > 127 { 255 } else { 0 })
    })
}

#[test]
fn a_bitmap_font_has_letters_whichever_channel_holds_them() {
    let (letter, ground, outline) = ([255, 255, 0], [0, 0, 255], [0, 0, 0]);
    let (white, black) = ([255; 4], [0, 0, 0, 255]);
    for (common, chnl, page, expected) in [
        ("alphaChnl=0 redChnl=4", [15, 15], [white, [255, 255, 255, 0]], [letter, ground]),
        // 8 bits of grey, as BMFont saves them by default.
        ("alphaChnl=0 redChnl=0", [15, 15], [white, black], [letter, ground]),
        (
            "alphaChnl=4 redChnl=3 greenChnl=0",
            [15, 15],
            [[0, 255, 0, 255], black],
            [letter, ground],
        ),
        // Black letters, with their shapes in alpha.
        ("alphaChnl=0 redChnl=3", [15, 15], [black, [0; 4]], [letter, ground]),
        ("packed=1", [4, 1], [[255, 0, 0, 0], [255, 255, 0, 255]], [letter, ground]),
        ("packed=1", [2, 8], [[255, 0, 255, 0], [0, 0, 0, 255]], [ground, letter]),
        ("alphaChnl=2", [15, 15], [white, [127, 127, 127, 255]], [letter, outline]),
        // Colours of its own stay, under the text's.
        ("alphaChnl=0", [15, 15], [[255, 0, 0, 255], [0; 4]], [[255, 0, 0], ground]),
    ] {
        let mut set = Typeset::among(bitmap(common, chnl, page), &["f.fnt"]);
        assert_eq!(bitmap_pixels(&mut set), expected, "{common} {chnl:?}");
    }
}

#[test]
fn a_page_that_is_saved_again_is_read_again() {
    let (white, black) = ([255; 4], [0, 0, 0, 255]);
    let mut project = Project::new(bitmap("", [15, 15], [white, black])).unwrap();
    let mut set = Typeset::new(&[]);
    set.canvas.use_assets(&project);
    set.style.font = set.canvas.font(&["f.fnt"]);
    let [first, second] = bitmap_pixels(&mut set);
    project.apply(Changes::new().write("f.png", page_of([black, white]))).unwrap();
    assert!(set.canvas.use_assets(&project));
    assert_eq!(bitmap_pixels(&mut set), [second, first]);
}

/// A bitmap font with a square for each of these characters.
pub(crate) fn squares(characters: &str) -> Changes {
    let letter = |c| format!("char id={} width=8 height=8 xadvance=10 page=0\n", u32::from(c));
    let head = "common lineHeight=20 base=16 scaleW=8 scaleH=8\npage id=0 file=\"f.png\"\n";
    let font = String::from_iter(characters.chars().map(letter));
    font_files()
        .write("f.fnt", format!("{head}{font}"))
        .write("f.png", crate::stage::png(8, 0xffffff))
}

#[test]
fn a_bitmap_font_says_what_it_cannot_draw() {
    let mut set = Typeset::among(squares("ebاب"), &["f.fnt"]);
    assert!(set.proof("باب").complaints().contains("cannot join or reorder the letters of Arabic"));
    assert!(set.proof("e\u{301}").complaints().contains("U+0301"));
    let steered = set.proof("b\u{200b}e\u{200e}");
    assert_eq!((steered.complaints().as_str(), steered.quads.len()), ("", 2));
}

fn line_with(theme: &str, files: Changes, change: impl FnOnce(&mut Preferences)) -> Scene {
    let mut scene = Scene::unstarted(files, "ida: Hill שלום", &format!("{STILL}{theme}"));
    let mut preferences = Preferences::default();
    change(&mut preferences);
    scene.presenter.set_preferences(preferences);
    scene.wait(0.0);
    scene.wait(5.0);
    scene
}

#[test]
fn a_players_font_comes_before_the_themes_for_all_text() {
    let outside = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../gallery/themes/novel/NotoSerif-Bold.ttf");
    // A build for Windows that was made elsewhere has a folder with no drive.
    let outside = std::path::absolute(outside).unwrap();
    let sizes = |scene: &mut Scene| {
        assert_eq!(scene.problems(), [""; 0]);
        Vec::from_iter(scene.glyphs().iter().map(|it| it.bounds().size()))
    };
    let both = "font.files = ['NotoSerif-Bold.ttf', 'hebrew.ttf']";
    let expected = sizes(&mut line_with(both, font_files(), |_| {}));
    let (own, pixel) = ("font.files = ['hebrew.ttf']", "font.files = ['font.fnt', 'hebrew.ttf']");
    assert_ne!(sizes(&mut line_with(own, font_files(), |_| {})), expected);
    for (theme, path) in [
        (own, "NotoSerif-Bold.ttf"),
        (own, outside.to_str().unwrap()),
        (pixel, "NotoSerif-Bold.ttf"),
    ] {
        let mut scene = line_with(theme, font_files(), |it| it.font = Some(FontFile::new(path)));
        assert_eq!(sizes(&mut scene), expected, "{theme} {path}");
    }
    // Only the player can name a file outside the project.
    let mut scene =
        line_with(&format!("font.files = ['{}']", outside.display()), font_files(), |_| {});
    assert!(scene.problems()[0].contains("there is no such file"));
}

#[test]
fn a_players_font_that_is_gone_is_reported_and_the_themes_stands_in() {
    let folder = tempfile::tempdir().unwrap();
    let gone = FontFile::new(folder.path().join("gone.ttf").to_str().unwrap());
    let mut scene = line_with("", Changes::new(), |it| it.font = Some(gone));
    assert!(scene.problems()[0].contains("gone.ttf the font cannot be read"));
    assert_eq!(scene.glyphs(), line_with("", Changes::new(), |_| {}).glyphs());
}

fn checked(theme: &str, body: &str, table: &str) -> Vec<(String, u32, Code, Severity)> {
    let files = font_files()
        .write("cueline.toml", "theme = \"look.toml\"")
        .write("look.toml", theme)
        .write("locales/xx.po", table)
        .write("a.dlg", format!(":: a\n{body}\n"));
    let project = Project::new(files).unwrap();
    let found = check::fonts(&project, &Theme::of(&project).unwrap().0).into_iter();
    found.map(|it| (it.file, it.line, it.code, it.severity)).collect()
}

#[test]
fn check_names_each_font_that_cannot_be_used_as_it_is_named() {
    let theme = "font.files = ['regions.ttc#Noto Sans CJK XX', 'gone.ttf']
speakers.ida.font.files = ['colr1-emoji.ttf']
locales.fr.font.files = ['web.woff2']";
    let mut found = checked(theme, "Hello.", "");
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let expected = [
        ("colr1-emoji.ttf", Code::Unsupported),
        ("regions.ttc", Code::Missing),
        ("web.woff2", Code::Missing),
    ];
    assert_eq!(Vec::from_iter(found.iter().map(|it| (it.0.as_str(), it.2))), expected);
}

#[test]
fn check_finds_what_cannot_be_drawn_in_any_locale_at_its_line() {
    let table = "msgctxt \"x\"\nmsgid \"Boat.\"\nmsgstr \"เรือ\"\n";
    let body = "Boat. #line:x\n[ruby=あ]A[/ruby]\n? Go\n? 雨";
    let found = checked("locales.xx.font.files = ['thai.ttf', 'cjk.ttc']", body, table);
    let missing = |line| ("a.dlg".to_owned(), line, Code::MissingGlyph, Severity::Warning);
    assert_eq!(found[..2], [missing(3), missing(4)]);
    assert_eq!(found[2..], [("locales/xx.po".into(), 3, Code::LineBreaking, Severity::Note)]);
    assert_eq!(checked(&format!("font.files = ['{PIXEL}']"), "Hi.\nΩ", ""), [missing(3)]);
    assert_eq!(checked("locales.xx.font.files = ['thai.ttf']", "雨", ""), [missing(2)]);
}

#[test]
fn the_samples_of_the_manual_are_clean() {
    let page = include_str!("../../../../docs/fonts.md");
    let samples = |fence| page.split(fence).skip(1).map(|it| it.split("```").next().unwrap());
    for sample in samples("```toml") {
        assert_eq!(Theme::parse("sample.toml", sample.as_bytes()).unwrap().1, []);
    }
    let project = Project::new(Changes::new().write("a.dlg", samples("```dlg").next().unwrap()));
    let project = project.unwrap();
    assert_eq!(project.diagnostics(), []);
    let lines = cueline::tools::proofs(&project, "en");
    assert!(lines.len() == 2 && lines.iter().all(|it| it.shown.line().text().ruby().len() == 3));
}

#[test]
fn check_finds_what_cannot_be_drawn_in_any_alternative_or_plural_form() {
    let body = "{cycle: a | 雨}\n[plural=1 one=a other=雪/]";
    let missing = |line| ("a.dlg".to_owned(), line, Code::MissingGlyph, Severity::Warning);
    assert_eq!(checked("", body, ""), [missing(2), missing(3)]);
}
