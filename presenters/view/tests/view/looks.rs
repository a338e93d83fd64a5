//! What a theme builds from parts: bases, speakers, locales, frames, formulas and transitions, and
//! what a player lays over it.

use cueline::{Backlog, Changes, Code, EventKind, Phase, Project, Source};
use cueline_view::math::{Rect, Vec2};
use cueline_view::{Preferences, Theme};

use crate::stage::{STILL, Scene, gallery, png, theme};

fn still(files: Changes, body: &str, toml: &str) -> Scene {
    let mut scene = Scene::unstarted(files, body, &format!("{STILL}{toml}"));
    scene.wait(5.0);
    scene
}

#[test]
fn a_theme_extends_another_key_by_key() {
    let files = Changes::new()
        .write("base.toml", "[text]\nsize = 30\nrate = 9\n[speakers.ida]\ntext.size = 40")
        .write("own.toml", "extends = \"base.toml\"\ntext.rate = 7")
        .write("loop.toml", "\nextends = \"loop.toml\"");
    let project = Project::new(files).unwrap();
    let flat = theme("text.size = 30\ntext.rate = 7\nspeakers.ida.text.size = 40");
    assert_eq!(Theme::at(&project, "own.toml").unwrap().0, flat);
    let refusal = Theme::at(&project, "loop.toml").unwrap_err();
    assert_eq!((refusal.diagnostics()[0].line, refusal.diagnostics()[0].code), (2, Code::Limit));
}

#[test]
fn the_samples_of_the_manual_and_the_stock_themes_are_clean() {
    let samples = include_str!("../../../../docs/themes.md").split("```toml").skip(1);
    for sample in samples.filter_map(|rest| rest.split("```").next()) {
        let alone = sample.replace("extends =", "# extends =");
        let source = Source::decode("sample.toml", alone.as_bytes()).unwrap();
        assert_eq!(Theme::parse(source.path(), source.text().as_bytes()).unwrap().1, []);
    }
    let project = Project::load(gallery()).unwrap();
    for name in ["pixel", "novel", "comic"] {
        assert_eq!(Theme::at(&project, &format!("themes/{name}.toml")).unwrap().1, []);
    }
}

#[test]
fn a_speaker_has_a_style_of_their_own() {
    let mut scene =
        still(Changes::new(), "ida: Mine.\nNot mine.", "speakers.ida.text.color = 0x123456");
    assert!(scene.area(0x123456).is_some());
    scene.advance();
    scene.wait(5.0);
    assert!(scene.area(0x123456).is_none() && scene.area(0xf0f0f0).is_some());
}

#[test]
fn the_style_and_the_labels_follow_the_locale() {
    let mut scene = still(Changes::new(), "ida: Hi.", "locales.pseudo.text.color = 0x123456");
    scene.director.add_plugin(Backlog::new(9));
    scene.press(|presses| presses.backlog = true);
    let title = |scene: &mut Scene| {
        scene.glyphs().iter().filter(|it| it.colors[0] == [0xff, 0xd8, 0x66, 0xff]).count()
    };
    let in_source = title(&mut scene);
    scene.director.set_locale(Some(cueline::PSEUDO_LOCALE));
    scene.press(|_| {});
    let letters = |text: String| text.chars().filter(|c| !c.is_whitespace()).count();
    let expected = letters(scene.director.translate("labels.backlog", "History"))
        + letters(scene.view().line().unwrap().0.speaker().unwrap().name().into());
    assert!(scene.area(0x123456).is_some() && expected > in_source);
    assert_eq!(title(&mut scene), expected);
}

#[test]
fn a_line_picks_its_frame() {
    let files = || {
        Changes::new().write("plain.png", png(48, 0xff0000)).write("gilt.png", png(48, 0x00ff00))
    };
    let theme = "chrome.default.picture = \"plain.png\"\nchrome.gilt.picture = \"gilt.png\"";
    let frames = ["", "#chrome:gilt", "#chrome:unknown", "#chrome:none"].map(|tag| {
        let mut scene = still(files(), &format!("Hi. {tag}"), theme);
        [0xff0000, 0x00ff00].map(|color| scene.pixels(color).map(|area| area.size()))
    });
    let whole = Some(Vec2::new(896.0, 160.0));
    assert_eq!(frames, [[whole, None], [None, whole], [whole, None], [None, None]]);
}

#[test]
fn text_has_an_outline_a_shadow_and_an_alignment() {
    let mut scene = still(
        Changes::new(),
        "H",
        "text.outline_color = 0x010101\ntext.shadow_color = 0x020202\ntext.shadow_offset = 3",
    );
    let [text, outline, shadow] = [0xf0f0f0, 0x010101, 0x020202].map(|it| scene.area(it).unwrap());
    assert_eq!((outline.size(), shadow.point()), (text.size() + 2.0, text.point() + 3.0));
    let across = |align| {
        still(Changes::new(), "H", &format!("text.align = \"{align}\"")).area(0xf0f0f0).unwrap().x
    };
    assert!(
        across("start") < 60.0 && (across("center") - 470.0).abs() < 10.0 && across("end") > 870.0
    );
}

#[test]
fn a_formula_moves_glyphs_and_reloads_under_the_line() {
    let mut scene = still(Changes::new(), "[drown amount=2]HH[/drown]", "");
    let resting = scene.glyphs();
    scene.presenter.set_theme(theme(&format!("{STILL}[formulas.drown]\ny = \"amount * (i + 1) / 2\"\nalpha = \"min(age, 0.5)\"\nx = \"1 / 0\"")));
    scene.press(|_| {});
    for ((moved, resting), down) in scene.glyphs().iter().zip(&resting).zip([18.0, 36.0]) {
        assert_eq!(moved.bounds(), resting.bounds().offset(Vec2::Y * down));
        assert!(moved.colors[0][3].abs_diff(128) <= 1);
    }
    let source = Source::decode("t.toml", b"[formulas.a]\nx = \"sni(t)\"\ny = \"1 +\"").unwrap();
    let errors = Theme::parse(source.path(), source.text().as_bytes()).unwrap_err();
    assert_eq!(Vec::from_iter(errors.diagnostics().iter().map(|it| it.line)), [2, 3]);
    assert!(errors.diagnostics()[0].message.contains("`sin`"));
}

#[test]
fn a_conversation_fades_in_and_out() {
    let mut scene =
        Scene::themed("Hi.", "screen.transition = \"fade\"\nscreen.transition_time = 1");
    let opacity =
        |scene: &mut Scene| scene.quads().iter().map(|it| it.colors[0][3]).max().unwrap_or(0);
    let opening = opacity(&mut scene);
    scene.wait(2.0);
    let open = opacity(&mut scene);
    scene.advance();
    scene.wait(0.7);
    let closing = opacity(&mut scene);
    assert!(opening < 20 && open == 255 && (60..200).contains(&closing), "{opening} {closing}");
    scene.wait(0.4);
    assert_eq!(scene.quads(), []);
}

fn preferring(body: &str, change: impl FnOnce(&mut Preferences)) -> Scene {
    let (mut scene, mut preferences) =
        (Scene::unstarted(Changes::new(), body, ""), Preferences::default());
    change(&mut preferences);
    scene.presenter.set_preferences(preferences);
    scene.press(|_| {});
    scene
}

#[test]
fn a_player_sets_the_speed_and_the_size_of_text() {
    assert_eq!(
        preferring("All. At once.", |it| it.text_speed = f32::INFINITY).phase(),
        Phase::Revealed
    );
    assert_eq!(
        preferring("<sp:5>All. At once.", |it| it.text_speed = f32::INFINITY).phase(),
        Phase::Revealed
    );
    let [plain, large] = [1.0, 2.0].map(|scale| {
        let mut scene = preferring("H", |it| it.text_scale = scale);
        scene.wait(1.0);
        scene.area(0xf0f0f0).unwrap().h
    });
    assert!((large / plain - 2.0).abs() < 0.3, "{plain} and {large}");
}

#[test]
fn with_reduced_motion_nothing_moves_and_high_contrast_has_no_colours() {
    let mut scene = preferring("[wave][color=blue]Still[/color][/wave]", |it| {
        (it.reduced_motion, it.high_contrast) = (true, true);
    });
    scene.wait(1.0);
    let before = scene.quads();
    scene.wait(0.37);
    assert_eq!(scene.quads(), before);
    assert!(before.iter().all(|quad| matches!(quad.colors[0], [0, 0, 0, _] | [255, 255, 255, _])));
}

#[test]
fn a_radial_menu_is_chosen_from_by_pointer_and_keys_and_is_a_list_when_too_long() {
    let menu = |count: usize| format!("?? Which? #menu:radial\n{}", "? H\n".repeat(count));
    let mut scene = still(Changes::new(), &menu(4), "");
    let labels: Vec<_> =
        scene.glyphs().iter().rev().take(4).map(|it| it.bounds().center()).collect();
    assert_eq!(labels.iter().filter(|at| at.x < 480.0).count(), 2);
    scene.press(|presses| presses.moved = -1);
    assert_eq!(scene.view().menu().unwrap().1, 3);
    scene.press(|presses| (presses.pointer, presses.click) = (Some(labels[2]), true));
    assert_eq!(scene.count(|event| matches!(event, EventKind::Chosen { row: 1, .. })), 1);
    assert!(still(Changes::new(), &menu(9), "").glyphs().iter().all(|it| it.bounds().x < 200.0));
}

#[test]
fn the_backlog_pauses_the_line_scrolls_and_closes_without_advancing() {
    let lines: String = (0..40).map(|count| format!("{}\n", "H".repeat(count + 1))).collect();
    let mut scene = Scene::unstarted(Changes::new(), &format!("{lines}ida: Last words."), STILL);
    scene.director.add_plugin(Backlog::new(99));
    (0..81).for_each(|_| scene.advance());
    scene.press(|presses| presses.backlog = true);
    scene.wait(5.0);
    assert_eq!(scene.phase(), Phase::Typing);
    let widest = |scene: &mut Scene| scene.area(0xf0f0f0).map(|area: Rect| area.w).unwrap();
    let newest = widest(&mut scene);
    (0..30).for_each(|_| scene.press(|presses| presses.moved = -1));
    assert!(widest(&mut scene) < newest / 1.5);
    scene.advance();
    assert!(scene.presenter.is_input_used() && !scene.presenter.is_backlog_open());
    assert_eq!(scene.phase(), Phase::Typing);
}

#[test]
fn skipping_needs_a_hold_and_auto_is_a_toggle() {
    let mut scene = Scene::new("One.\nTwo.\n? Three\nFour.\nFive.");
    (0..20).for_each(|_| scene.press(|presses| presses.skip = true));
    scene.press(|_| {});
    assert_eq!(scene.count(|event| *event == EventKind::Skipped), 0);
    (0..30).for_each(|_| scene.press(|presses| presses.skip = true));
    assert_eq!(scene.phase(), Phase::Choosing);
    scene.wait(1.0);
    scene.advance();
    scene.press(|presses| presses.auto = true);
    scene.wait(60.0);
    assert_eq!(scene.count(|event| *event == EventKind::Ended), 1);
}
