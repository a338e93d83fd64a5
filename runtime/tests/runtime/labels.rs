//! The game's own texts, and markup outside any script.
#![cfg(feature = "plurals")]

use cueline::{Code, Director, PSEUDO_LOCALE, Project, TagRule, parse_markup};

use crate::support::changes;

const APPLES: &str = "{n} [plural={n} one=apple other=apples/]";

fn director(polish: &str) -> Director {
    let table = format!("msgctxt \"labels.apples\"\nmsgid \"{APPLES}\"\nmsgstr \"{polish}\"\n");
    let files = changes(&[("a.dlg", ":: top\nHi.\n"), ("locales/pl.po", &table)]);
    let mut director = Director::new(Project::new(files).unwrap());
    director.set_locale(Some("pl"));
    director
}

fn apples(director: &Director, n: u32) -> String {
    director.label("labels.apples", APPLES, &[("n", n.into())]).to_string()
}

#[test]
fn a_label_counts_by_the_rules_of_its_own_locale() {
    let mut director = director("{n} [plural={n} one=jabłko few=jabłka many=jabłek other=jabłka/]");
    assert_eq!([1, 22, 5].map(|n| apples(&director, n)), ["1 jabłko", "22 jabłka", "5 jabłek"]);
    // In French 0 is `one`, but these words are English.
    director.set_locale(Some("fr"));
    assert_eq!(apples(&director, 0), "0 apples");
    director.set_locale(Some(PSEUDO_LOCALE));
    assert_eq!(apples(&director, 1), "[1 ááþþĺéé]");
}

#[test]
fn a_translation_with_an_error_is_passed_over() {
    for broken in ["{m} jabłek", "{n} jabłek[pause=0,5/]"] {
        assert_eq!(apples(&director(broken), 5), "5 apples");
    }
}

#[test]
fn markup_has_the_games_tags_and_locale_and_its_values_stay_text() {
    let mut director = director("");
    director.add_tag("loud", TagRule::Alias("[b]".into()));
    let markup = "[loud]{who}[/loud] [plural={n + 1} few=few other=other/] {lost}";
    let (text, problems) =
        director.parse_markup(markup, &[("who", "[i]Al".into()), ("n", 2.into())]);
    assert_eq!(text.as_str(), "[i]Al few {lost}");
    assert!(text.runs()[0].style.bold);
    assert_eq!(Vec::from_iter(problems.iter().map(|it| it.code)), [Code::UnknownVariable]);
}

#[test]
fn a_selector_takes_a_literal_and_never_vanishes_in_silence() {
    for (markup, words) in [
        ("2 [plural=2 one=pt other=pts/]", "2 pts"),
        ("[ordinal=2 two=%nd other=%th/]", "2nd"),
        ("[select=f f=she m=he/]", "she"),
    ] {
        let (text, problems) = parse_markup(markup);
        assert_eq!((text.as_str(), problems.len()), (words, 0));
    }
    for markup in ["[plural=2 one=pt/]", "[plural={n} one=pt other=pts/]"] {
        assert_eq!(parse_markup(markup).1[0].code, Code::Markup, "{markup}");
    }
    assert_eq!(parse_markup("[select=door side=left/]").0.beats().len(), 1);
}

#[cfg(feature = "tools")]
#[test]
fn check_finds_a_labels_misspelt_value() {
    let director = director("{m} jabłek");
    let found = cueline::tools::check(director.project(), &[("labels.apples", APPLES)]);
    let found = Vec::from_iter(
        found.iter().filter(|it| it.code == Code::Placeholder).map(crate::support::brief),
    );
    assert!(
        matches!(&found[..], [it] if it.starts_with("warning[placeholder] locales/pl.po")),
        "{found:?}"
    );
}

#[test]
fn a_line_from_outside_the_story_types_survives_a_reload_and_ends_by_itself() {
    use cueline::{Changes, Director, EventKind, Stage};

    let (mut director, stage) = (Director::<()>::default(), Stage(3));
    director.say(stage, Some("Ida"), cueline::parse_markup("Mind[wait/] the step.").0);
    let mut events = Vec::from_iter(director.update(0.1, &mut ()).map(|event| event.kind));
    let (line, reveal) = director.view(stage).unwrap().line().unwrap();
    assert_eq!((line.to_string().as_str(), reveal.revealed()), ("Ida: Mind the step.", 4));
    assert!(director.location(stage).is_none() && director.upcoming(stage, 9, &mut ()).is_empty());
    director.repaginate();
    director.update(0.0, &mut ());
    director.apply(Changes::new().write("a.dlg", ":: a\nHello.")).unwrap();
    let (save, mut other) = (director.save(), Director::<()>::default());
    assert!(other.restore(&save).is_empty() && !other.is_active(stage));

    events.extend(director.update(0.8, &mut ()).map(|event| event.kind));
    assert!(director.is_active(stage));
    events.extend(director.update(0.2, &mut ()).map(|event| event.kind));
    assert_eq!(events.iter().filter(|it| matches!(it, EventKind::Tick(_))).count(), 14);
    assert_eq!(events.last(), Some(&EventKind::Ended));
}
