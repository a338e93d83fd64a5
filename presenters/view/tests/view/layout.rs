//! Where text goes: rows, pages, menus and windows of any size.

use cueline::{Changes, EventKind, Phase, Stage};
use cueline_view::math::{Rect, Vec2};
use cueline_view::{Canvas, TextStyle, Viewport};

use crate::stage::{STILL, Scene, is_inside};

fn words(count: usize) -> String {
    (0..count).map(|index| format!("word{index}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn no_glyph_moves_as_later_ones_are_typed() {
    let mut scene = Scene::themed(&format!("{} incomprehensibilities", words(12)), STILL);
    let mut before = Vec::new();
    while scene.phase() == Phase::Typing {
        scene.press(|_| {});
        let now = scene.glyphs();
        assert_eq!(now[..before.len()], before[..]);
        before = now;
    }
    assert!(
        before.last().unwrap().bounds().y > before[0].bounds().bottom(),
        "the last word wrapped"
    );
}

#[test]
fn a_long_line_has_pages_an_effect_across_the_break_and_one_completion() {
    let mut scene = Scene::themed(
        &format!("[wave]{}[/wave]", words(50)),
        "box.height = 112\neffects.appear_time = 0",
    );
    let mut letters = 0;
    for phase in [Phase::Waiting, Phase::Revealed] {
        scene.wait(30.0);
        assert_eq!(scene.phase(), phase);
        let (frame, glyphs) = (scene.frame(), scene.glyphs());
        assert!(glyphs.iter().all(|glyph| is_inside(glyph.bounds(), frame)));
        scene.wait(0.3);
        assert_ne!(scene.glyphs(), glyphs, "it waves on this page");
        letters += glyphs.len();
        scene.advance();
    }
    assert_eq!(letters, words(50).replace(' ', "").len());
    assert_eq!(scene.count(|event| matches!(event, EventKind::Revealed(_))), 1);
}

#[test]
fn hebrew_appears_from_the_right_and_keeps_its_numbers() {
    let mut scene = Scene::themed("שתי 12 סירות", STILL);
    scene.wait(5.0);
    let lefts: Vec<_> = scene.glyphs().iter().map(|glyph| glyph.bounds().x).collect();
    assert!(
        lefts[..3].is_sorted_by(|one, next| one > next)
            && lefts[5..].is_sorted_by(|one, next| one > next)
    );
    assert!(lefts[3] < lefts[4], "the 1 is left of the 2");
    assert!(lefts[0] > scene.frame().center().x);
}

#[test]
fn nothing_leaves_the_box_or_the_window_at_any_size() {
    let unbroken = "W".repeat(300);
    let options: String = (0..40).map(|row| format!("? {}\n", words(1 + row % 30))).collect();
    for (width, height, scale) in [
        (160.0, 120.0, 1.0),
        (320.0, 180.0, 2.0),
        (360.0, 800.0, 3.0),
        (1000.0, 700.0, 1.5),
        (3440.0, 1440.0, 1.0),
    ] {
        let mut scene = Scene::new(&format!("ida: {unbroken}\n?? ida: {}\n{options}", words(200)));
        scene.resize(width, height, scale);
        for _ in 0..60 {
            scene.wait(60.0);
            let size = scene.presenter.paint(&mut scene.director).viewport().size;
            let frame = scene.frame();
            assert!(is_inside(frame, Rect::new(0.0, 0.0, size.x, size.y)), "{frame:?} in {size}");
            assert!(
                scene.glyphs().iter().all(|glyph| is_inside(glyph.bounds(), frame)),
                "at {width}x{height}"
            );
            let is_menu = scene.phase() == Phase::Choosing;
            scene.press(|presses| (presses.advance, presses.moved) = (!is_menu, 1));
        }
        assert_eq!(scene.phase(), Phase::Choosing);
    }
}

#[test]
fn a_window_without_size_is_survived() {
    let mut scene = Scene::new("ida: Still here.");
    scene.resize(0.0, 0.0, 0.0);
    scene.resize(960.0, 540.0, 1.0);
    scene.wait(5.0);
    assert_eq!(scene.glyphs().len(), "IdaStillhere.".len());
}

#[test]
fn a_resize_pages_again_and_keeps_the_place() {
    let mut scene = Scene::new(&words(60));
    scene.wait(2.0);
    let (revealed, page) =
        scene.view().line().map(|(_, reveal)| (reveal.revealed(), reveal.page())).unwrap();
    scene.resize(300.0, 540.0, 1.0);
    let (_, reveal) = scene.view().line().unwrap();
    assert!((revealed..revealed + 2).contains(&reveal.revealed()));
    assert!(reveal.page().len() < page.len() && reveal.page().contains(&(reveal.revealed() - 1)));
    assert_eq!(scene.count(|event| matches!(event, EventKind::Line(_))), 1);
}

#[test]
fn the_box_goes_where_its_line_says_and_grows_for_a_menu() {
    let mut scene = Scene::new(
        "High. #position:top\nLevel. #position:center\nLow.\n? 1\n? 2\n? 3\n? 4\n? 5\n? 6",
    );
    let frames = [(); 4].map(|()| {
        scene.wait(5.0);
        let frame = scene.frame();
        scene.press(|presses| presses.advance = true);
        frame
    });
    assert!(
        frames[0].y < 60.0
            && (frames[1].center().y - 270.0).abs() < 12.0
            && frames[2].bottom() > 500.0
    );
    assert!(frames[3].h > frames[2].h && (frames[3].bottom() - frames[2].bottom()).abs() < 0.01);
}

#[test]
fn a_hidden_conversation_paints_nothing() {
    let mut scene = Scene::new("Now you see me.");
    scene.wait(5.0);
    let shown = scene.glyphs();
    scene.director.controls_mut(Stage::MAIN).hidden = true;
    assert_eq!(scene.quads(), []);
    scene.director.controls_mut(Stage::MAIN).hidden = false;
    assert_eq!(scene.glyphs(), shown);
}

#[test]
fn an_edit_shows_on_the_same_line_and_above_an_open_menu() {
    let mut scene = Scene::new("Old.\n? Go");
    for (is_menu, words) in [(false, "Reworded."), (true, "Reworded.Twice.")] {
        scene.wait(5.0);
        scene.press(|presses| presses.advance = is_menu);
        scene
            .director
            .apply(Changes::new().write("a.dlg", format!(":: a\n{words}\n? Go\n")))
            .unwrap();
        scene.wait(1.0);
        assert_eq!(scene.glyphs().len(), words.len() + if is_menu { 2 } else { 0 });
    }
}

#[test]
fn the_atlas_stays_bounded_while_the_window_is_resized() {
    let text: String = ('\u{100}'..'\u{250}').chain('\u{400}'..'\u{500}').collect();
    let (mut canvas, mut most) = (Canvas::new(), 0);
    for step in 0..30u8 {
        canvas.begin(Viewport::new(Vec2::splat(900.0), 1.0 + f32::from(step) * 0.05));
        let mut block = canvas.lay_out(
            &text.as_str().into(),
            &TextStyle { size: 24.0, width: Some(900.0), ..TextStyle::default() },
        );
        canvas.text(&mut block, Vec2::ZERO, 0.0);
        assert!(
            canvas.quads().count() >= text.chars().count(),
            "no glyph is missing at step {step}"
        );
        most = most.max(canvas.atlas_bytes());
    }
    assert!(most <= 20 << 20, "{most} bytes");
}

#[test]
fn many_glyphs_go_into_few_meshes() {
    let mut canvas = Canvas::new();
    let mut block = canvas.lay_out(
        &"x".repeat(2000).as_str().into(),
        &TextStyle { width: Some(900.0), ..TextStyle::default() },
    );
    canvas.text(&mut block, Vec2::ZERO, 0.0);
    assert_eq!((canvas.quads().count(), canvas.frame().batches_of(800).count()), (2000, 3));
    assert_eq!(canvas.frame().batches().count(), 1);
}

#[test]
fn a_text_that_comes_again_is_copied_and_looks_as_on_a_new_canvas_whatever_has_changed() {
    use cueline_view::{Canvas, Font, TextStyle, Viewport};
    let painted = |canvas: &mut Canvas, (markup, style, scale): (&str, TextStyle, f32)| {
        canvas.begin(Viewport::new(Viewport::default().size, scale));
        let mut block = canvas.lay_out(&cueline::parse_markup(markup).0, &style);
        canvas.text(&mut block, Default::default(), 0.5);
        Vec::from_iter(canvas.quads())
    };
    let (plain, words) = (TextStyle::default(), "Mind the [wave]wet[/wave] steps");
    let cases = [
        (words, plain, 1.0),
        (words, plain, 2.0),
        ("Mind the [b]wet[/b] steps", plain, 1.0),
        (words, TextStyle { width: Some(60.0), ..plain }, 1.0),
        (words, TextStyle { font: Font::MONOSPACE, ..plain }, 1.0),
        (words, TextStyle { color: cueline::Color::rgb(0xff0000), ..plain }, 1.0),
    ];
    let mut canvas = Canvas::new();
    for case in cases.iter().chain(&cases).flat_map(|case| [*case; 2]) {
        assert_eq!(painted(&mut canvas, case), painted(&mut Canvas::new(), case), "{case:?}");
    }
    let text = "The tide is out. ".repeat(10).as_str().into();
    let mut bytes =
        || allocation_counter::measure(|| _ = canvas.lay_out(&text, &plain)).bytes_total;
    let (cold, warm) = (bytes(), bytes());
    assert!(warm * 2 < cold, "{warm} of {cold}");
}
