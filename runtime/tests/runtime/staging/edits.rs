//! The stage after a reload, and on starting in the middle.

use cueline::{Director, Input, Stage, inspect};

use super::{give, pass, script, shown, staged};
use crate::support::changes;

const STORY: &str = "\
declare night = false
do backdrop name=quay
<-> band
if: night
    do fade to=#00000080
do show who=oda place=left
do show who=pim place=right
oda glad: One.
-> hub
:: band
do music name=reel
:: hub
pim: Where to?
? Cellar -> hub
    do backdrop name=cellar
    Dark.
? Inn
    do backdrop name=inn
do hide who=pim
Last.";

fn edit(director: &mut Director, file: &str, text: &str) {
    director.apply(changes(&[(file, text)])).unwrap();
    assert_eq!(pass(director, 5.0), [""; 0]);
}

#[test]
fn edits_above_the_line_show_at_once() {
    let mut director = staged(STORY);
    pass(&mut director, 5.0);
    let mut story = STORY.to_owned();
    for (old, new, expected) in [
        ("name=quay", "name=pier", "pier oda:glad@0.27 pim@0.73(dim) Music:reel"),
        ("name=reel", "name=waltz", "pier oda:glad@0.27 pim@0.73(dim) Music:waltz"),
        ("place=left", "place=center", "pier oda:glad@0.50 pim@0.73(dim) Music:waltz"),
        ("oda glad:", "oda cross:", "pier oda:cross@0.50 pim@0.73(dim) Music:waltz"),
        ("show who=pim", "show who=cat", "pier oda:cross@0.50 cat@0.73(dim) Music:waltz"),
        ("name=inn", "name=hall", "pier oda:cross@0.50 cat@0.73(dim) Music:waltz"),
    ] {
        story = story.replace(old, new);
        edit(&mut director, "a.dlg", &script(&story));
        assert_eq!(shown(&director), expected, "{new}");
    }
    edit(&mut director, "cueline.toml", "[staging.places]\ncenter = 0.4");
    assert!(shown(&director).contains("oda:cross@0.40"));
}

#[test]
fn an_edit_follows_the_way_that_was_played() {
    let mut director = staged(STORY);
    pass(&mut director, 5.0);
    for input in [Input::Advance, Input::Advance, Input::Choose(0), Input::Advance] {
        give(&mut director, input);
    }
    edit(&mut director, "a.dlg", &script(&STORY.replace("=quay", "=pier")));
    assert!(shown(&director).starts_with("cellar "));
    edit(&mut director, "a.dlg", &script(&STORY.replace("=cellar", "=vault")));
    assert!(shown(&director).starts_with("vault "));
}

#[test]
fn playing_from_a_line_sets_the_scene_that_leads_there() {
    for (words, is_night, expected) in [
        ("Where to?", false, "quay oda:glad@0.27(dim) pim@0.73 Music:reel"),
        ("Dark.", false, "cellar oda:glad@0.27 pim@0.73 Music:reel"),
        ("Last.", true, "inn oda:glad@0.27 [0, 0, 0, 128] Music:reel"),
    ] {
        let mut director = staged(STORY);
        director.variables(&mut ()).set("night", is_night).unwrap();
        let line = script(STORY).lines().position(|line| line.contains(words)).unwrap() + 1;
        inspect::play_from(&mut director, Stage::MAIN, "a.dlg", line as u32).unwrap();
        pass(&mut director, 5.0);
        assert_eq!(shown(&director), expected);
    }
}

#[test]
fn switching_it_off_and_on_in_the_manifest_takes_effect() {
    let mut director = staged(STORY);
    pass(&mut director, 5.0);
    let before = shown(&director);
    edit(&mut director, "cueline.toml", "");
    assert!(director.plugin::<cueline::staging::Staging>().is_none());
    edit(&mut director, "cueline.toml", "[staging]");
    assert_eq!(shown(&director), before);
}
