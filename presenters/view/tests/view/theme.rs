//! Reading themes, and changing one under a running line.

use cueline::{Changes, Code, Diagnostic, EventKind, Project, Severity, Stage};
use cueline_view::{Dialogue, Theme};

use crate::stage::{Scene, theme};

fn problems(toml: &str) -> Vec<Diagnostic> {
    Theme::parse("theme.toml", toml.as_bytes())
        .map_or_else(|errors| errors.diagnostics().to_vec(), |(_, warnings)| warnings)
}

#[test]
fn every_key_is_optional() {
    assert_eq!(theme(""), Theme::default());
    assert_eq!(theme("[box]\n[text]\nsize = 18"), Theme::default());
    assert_ne!(theme("text.size = 19"), Theme::default());
}

#[test]
fn the_manual_lists_every_key_with_its_default() {
    let listing = include_str!("../../../../docs/themes.md")
        .split("```toml")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .unwrap();
    assert_eq!((theme(listing), problems(listing)), (Theme::default(), vec![]));
    let keys: Vec<_> = listing
        .lines()
        .filter_map(|line| Some(line.trim_start_matches("# ").split_once(" = ")?.0))
        .collect();
    let printed = format!("{:#?}", Theme::default());
    let fields: Vec<_> = printed
        .lines()
        .filter_map(|line| Some(line.strip_prefix(&" ".repeat(12))?.split_once(": ")?.0))
        .collect();
    assert_eq!(keys, fields);
}

#[test]
fn every_problem_is_reported_at_its_line() {
    let found = problems(
        "[text]\ncolour = \"red\"\nsize = -3\ncolor = \"glod\"\n\n[box]\nposition = \"left\"\nheight = nan\n[mneu]\ngap = 1\n",
    );
    let brief: Vec<_> =
        found.iter().map(|problem| (problem.line, problem.severity, problem.code)).collect();
    let (unknown, bad) = (
        |line| (line, Severity::Warning, Code::UnknownKey),
        |line| (line, Severity::Error, Code::BadValue),
    );
    assert_eq!(brief, [unknown(2), bad(3), bad(4), bad(7), bad(8), unknown(9)]);
    assert_eq!(found[0].help.as_deref(), Some("did you mean `color`?"));
    assert!(found[2].message.contains("did you mean `gold`?"));
    assert_eq!(
        problems("[text]\nsize = \n").first().map(|problem| (problem.line, problem.code)),
        Some((2, Code::Syntax))
    );
    assert_eq!(problems("text = 3").first().map(|problem| problem.code), Some(Code::BadValue));
}

#[test]
fn an_unknown_key_leaves_the_rest_in_force() {
    assert_eq!(theme("[text]\nsparkle = true\nsize = 30"), theme("text.size = 30"));
}

#[test]
fn a_new_theme_shows_on_the_same_line() {
    let mut scene = Scene::new("ida: Same words.");
    scene.wait(5.0);
    let before = scene.glyphs().len();
    scene.presenter.set_theme(theme("text.color = \"#123456\"\ntext.rate = 5"));
    scene.press(|_| {});
    assert!(scene.area(0x123456).is_some() && scene.area(0xf0f0f0).is_none());
    assert_eq!(
        (scene.glyphs().len(), scene.count(|event| matches!(event, EventKind::Line(_)))),
        (before, 1)
    );
    assert_eq!(scene.director.settings().pace.rate, 5.0);
}

#[test]
fn reloads_that_change_a_colour_use_no_more_memory() {
    let mut scene = Scene::new("ida: The same glyphs, five hundred times.");
    scene.wait(5.0);
    let mut reload = |color: u32| {
        scene.presenter.set_theme(theme(&format!("text.color = {color}")));
        scene.wait(0.0);
        scene.presenter.paint(&mut scene.director);
    };
    (0..5).for_each(&mut reload);
    let counted = allocation_counter::measure(|| (5..505).for_each(&mut reload));
    assert!(counted.bytes_current < 16 << 10, "{counted:?}");
}

#[test]
fn a_broken_theme_does_not_hold_back_a_script() {
    let files = Changes::new()
        .write("cueline.toml", "theme = \"look.toml\"")
        .write("look.toml", "")
        .write("a.dlg", ":: a\nOld.\n");
    let mut dialogue: Dialogue = Dialogue::new(Project::new(files).unwrap()).unwrap();
    let errors = dialogue
        .apply(Changes::new().write("look.toml", "text.size = 0").write("a.dlg", ":: a\nNew.\n"))
        .unwrap_err();
    assert_eq!(
        Vec::from_iter(errors.diagnostics().iter().map(|problem| problem.file.as_str())),
        ["look.toml"]
    );
    assert_eq!(dialogue.preview("a", 1, &mut ()).unwrap()[0].to_string(), "New.");
    dialogue.apply(Changes::new().write("look.toml", "text.size = 10")).unwrap();
}

#[test]
fn a_player_s_preferences_from_the_first_release_are_read() {
    let stored = "text_speed = 2.0\ntext_scale = 1.5\nreduced_motion = true\nhigh_contrast = true";
    let read: cueline_view::Preferences = toml::from_str(stored).unwrap();
    assert_eq!(
        (read.text_speed, read.text_scale, read.reduced_motion, read.high_contrast),
        (2.0, 1.5, true, true)
    );
}

#[test]
fn too_many_styles_in_too_many_locales_name_the_limit() {
    let styles = |at| format!("speakers.s{at}.text.size = 9\nlocales.l{at}.text.size = 9\n");
    let found = problems(&(0..1000).map(styles).collect::<String>());
    assert!(found.len() == 1 && found[0].message.contains("limit of 1000000"), "{found:?}");
}

#[test]
fn a_speaker_keeps_the_style_of_their_name_in_every_locale() {
    let table = "msgctxt \"ida\"\nmsgid \"Ida\"\nmsgstr \"Ίδα\"\n";
    let files = Changes::new().write("locales/el.po", table);
    let mut scene =
        Scene::unstarted(files, "@ mate Ida #line:ida\nmate: Hi.", "speakers.Ida.box.color = 7");
    scene.director.set_locale(Some("el"));
    scene.wait(2.0);
    assert_eq!(scene.view().line().unwrap().0.speaker().unwrap().name(), "Ίδα");
    assert!(scene.area(7).is_some());
}

#[test]
fn a_stage_has_a_style_of_its_own_under_that_of_a_speaker() {
    let toml = "speakers.ida.text.color = 9\n[stages.1]\nbox.color = 7\nbox.position = \"top\"\ntext.color = 8";
    let mut scene = Scene::themed("ida: Hi.", toml);
    scene.director.play_with("a", cueline::Play::on(Stage(1)), &mut ()).unwrap();
    scene.press(|_| {});
    scene.wait(2.0);
    let (radio, main, words) = (scene.area(7).unwrap(), scene.frame(), scene.area(9).unwrap());
    assert!(radio.bottom() < main.top() && words.overlaps(&radio) && words.overlaps(&main));
    assert_eq!(scene.area(8), None);
    assert_eq!(problems("stages.radio.box.color = 7")[0].code, Code::BadValue);
}

#[test]
fn a_theme_that_the_game_extends_in_code_stays_until_it_names_a_file() {
    let mut scene = Scene::themed("Hi.", "box.color = 7\ntext.color = 8");
    let own = b"extends = \"theme.toml\"\ntext.color = 9";
    scene.presenter.set_theme(Theme::parse_in(scene.director.project(), "own", own).unwrap().0);
    for color in [9, 8] {
        scene.presenter.reload(scene.director.project());
        scene.wait(2.0);
        assert!(scene.area(7).is_some() && scene.area(color).is_some());
        scene.presenter.set_theme_file(None);
    }
}

#[test]
fn a_project_in_memory_is_not_watched_and_brings_its_theme_when_it_is_replaced() {
    let project = |rate: u32| {
        let files =
            Changes::new().write("cueline.toml", "theme = \"t.toml\"").write("a.dlg", ":: a\nHi.");
        Project::new(files.write("t.toml", format!("text.rate = {rate}"))).unwrap()
    };
    let mut dialogue: Dialogue = Dialogue::new(project(5)).unwrap();
    dialogue.watch().unwrap();
    dialogue.replace_project(project(6));
    assert_eq!((dialogue.is_watching(), dialogue.presenter().theme().pace().rate), (false, 6.0));
}
