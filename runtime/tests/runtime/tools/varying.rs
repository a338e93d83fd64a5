//! Words that vary inside a text, and markup in graphs: through saves, edits, locales and the tools.

use std::collections::HashSet;

use cueline::tools::{self, ScriptFormat};
use cueline::{Changes, Code, Project, Save, Severity};

use super::{EXPORT, project, written};
use crate::rig::Rig;
use crate::support::{accepting, brief, changes, transcript};

fn play(project: &Project, locale: Option<&str>, answers: &[&str]) -> Vec<String> {
    let mut director = accepting(project.clone());
    director.set_locale(locale);
    director.play("", &mut ()).unwrap();
    transcript(&mut director, answers, &mut ())
}

#[test]
fn a_shuffle_shows_all_before_any_again_and_follows_the_seed() {
    let project = project(&[("a.dlg", ":: a\n{shuffle: a | b | c | d}\n? More -> a")]);
    let order = |seed| {
        let mut director = accepting(project.clone());
        director.set_seed(seed);
        director.play("", &mut ()).unwrap();
        Vec::from_iter(transcript(&mut director, &["1"; 39], &mut ()).into_iter().step_by(2))
    };
    let orders = Vec::from_iter((0..8).map(order));
    for shown in &orders {
        assert!(shown.chunks(4).all(|round| HashSet::<&String>::from_iter(round).len() == 4));
        assert!(shown.windows(2).all(|pair| pair[0] != pair[1]), "{shown:?}");
    }
    assert_eq!(HashSet::<&Vec<String>>::from_iter(&orders).len(), 8);
    assert_eq!(order(3), orders[3]);
}

const WEATHER: &str = "declare rain = true\n:: a\n\
    {shuffle: a | b | c | d | e} {cycle: 1 | 2 | 3} {rain ? \"wet\" : \"dry\"} #line:w\n\
    on show: set rain = not rain\n\
    ?? {cycle: P | Q}\n? {shuffle: f | g | h | i} {cycle: 1 | 2 | 3} -> a\n";
const GERMAN: &str =
    "id,de\nw,\"{shuffle: A | B | C | D | E} {cycle: 1 | 2 | 3} {rain ? 'WET' : 'DRY'}\"\n";

/// A fresh game that has loaded what `rig` saves.
fn loaded(rig: &mut Rig, files: Changes) -> Rig {
    let mut fresh = Rig::of(files);
    let save = Save::from_json("", rig.save().to_json().as_bytes()).unwrap();
    assert_eq!(fresh.director.restore(&save), []);
    fresh.run(0);
    fresh
}

#[test]
fn a_line_keeps_its_words_through_a_locale_a_save_and_an_edit() {
    let files = || changes(&[("a.dlg", WEATHER), ("locales/de.csv", GERMAN)]);
    let mut rig = Rig::of(files());
    rig.play("").unwrap();
    rig.transcript(&[]);
    rig.press(cueline::Input::Choose(0));
    rig.run(0);
    let shown = rig.line();
    assert!(shown.ends_with(" 2 dry"), "{shown}");
    rig.director.set_locale(Some("de"));
    rig.run(0);
    assert_eq!(rig.line(), shown.to_uppercase());
    rig.director.set_locale(None);
    rig.run(0);
    let mut rig = loaded(&mut rig, files());
    assert_eq!(rig.line(), shown);
    rig.director.apply(changes(&[("a.dlg", &WEATHER.replace(" #line:w", "!"))])).unwrap();
    rig.run(0);
    assert_eq!(rig.line(), shown + "!");
}

#[test]
fn a_menu_keeps_its_words_through_a_save_and_an_edit() {
    let files = || changes(&[("a.dlg", WEATHER)]);
    let menu = |rig: &Rig| {
        let menu = rig.view().menu().unwrap().0;
        format!("{} ? {}", menu.prompt, menu.options[0].text)
    };
    let mut rig = Rig::of(files());
    rig.play("").unwrap();
    let shown = rig.transcript(&["1"]).pop().unwrap();
    assert!(shown.starts_with("Q ? ") && shown.ends_with(" 2"), "{shown}");
    let mut rig = loaded(&mut rig, files());
    assert_eq!(menu(&rig), shown);
    rig.director.apply(changes(&[("a.dlg", &WEATHER.replace(" -> a", "! -> a"))])).unwrap();
    rig.run(0);
    assert_eq!(menu(&rig), shown + "!");
}

#[test]
fn the_words_are_translated_and_a_misspelt_condition_is_an_error() {
    let errors = |row: &str| {
        let script =
            "declare rain = true\ndeclare cold = true\n:: a\n{rain ? 'wet' : 'dry'} #line:w";
        let project = project(&[("a.dlg", script), ("locales/de.csv", &format!("id,de\nw,{row}"))]);
        let found = tools::check(&project, &[]).into_iter().filter(|it| it.is_error());
        (Vec::from_iter(found.map(|it| it.code)), play(&project, Some("de"), &[]).remove(0))
    };
    assert_eq!(errors("{rain ? 'nass' : 'trocken'}"), (vec![], "nass".into()));
    assert_eq!(errors("{rain and cold ? 'klamm' : 'gut'}"), (vec![], "klamm".into()));
    assert_eq!(errors("Wetter"), (vec![], "Wetter".into()));
    assert_eq!(errors("{rian ? 'nass' : 'trocken'}").0, [Code::Placeholder]);
}

#[test]
fn they_are_converted_with_enums() {
    let script = "enum Sky: wet, dry\ndeclare sky = Sky.wet\n:: a\n\
        {cycle: a{\"|\"} | | {sky == Sky.dry ? \"\" : (sky ? 1 : 0) ? \"b\" : sky}}[br/]{once: c}\n\
        ? {cycle: x | y} if: (sky ? 1 : 0) + 1 -> a\n";
    let project = project(&[("a.dlg", script)]);
    for format in [ScriptFormat::Compact, ScriptFormat::Json] {
        let converted = tools::convert(&project, format).unwrap();
        assert!(converted.is_lossless(), "{:?}", converted.losses);
        let again = Project::new(written(&converted.drafts)).unwrap();
        assert_eq!(play(&again, None, &["1"; 3]), play(&project, None, &["1"; 3]));
    }
}

#[test]
fn a_graph_has_markup_once_it_is_switched_on_and_a_note_until_then() {
    let export =
        EXPORT.replace("I have [var=Fish].", "[b]I have [var=Fish][/b] of [em1]{Fish + 2}[/em1].");
    let database = r#"(version: "1", variables: [(name: "Fish", initial: Number(0))], actors: [(id: 0, name: "Old Gull", is_player: false)],
        conversations: [(id: 1, title: "Pier", actor: 0, conversant: 0, entries: [
        (id: 0, actor: 0, conversant: 0, is_root: true, is_group: false, menu_text: "", dialogue_text: "",
         links: [(dest_conversation: 1, dest_entry: 1)]),
        (id: 1, actor: 0, conversant: 0, is_root: false, is_group: false, menu_text: "", links: [],
         dialogue_text: "[b]I have {Fish}[/b] of {Fish + 2}.")])])"#;
    for file in [("a.json", export.as_str()), ("a.dialogue.ron", database)] {
        let notes = |project: &Project| {
            let found = tools::check(project, &[]).into_iter().filter(|it| it.code == Code::Markup);
            Vec::from_iter(found.map(|it| it.severity))
        };
        let mut project = project(&[file]);
        assert_eq!(notes(&project), [Severity::Note]);
        assert!(play(&project, None, &[])[0].starts_with("Old Gull: [b]I have"));
        project.apply(changes(&[("cueline.toml", "graphs.markup = true")])).unwrap();
        assert_eq!(notes(&project), []);
        assert_eq!(play(&project, None, &[])[0], "Old Gull: I have 0 of 2.");
    }
    let prose = EXPORT.replace("I have", "[Sighs] I <3 {these two}, and have");
    let found = tools::check(&project(&[("a.json", &prose)]), &[]);
    assert!(!found.iter().map(brief).any(|it| it.contains("markup")), "{found:?}");
}
