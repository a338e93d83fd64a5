//! Saves that the first release wrote, loaded after patches.

use cueline::{Changes, Code, Save};

use super::{loaded, recorded};

const INN: &str = include_str!("../../saves/inn.dlg");

/// It was saved on the `...` of `supper`, with the once-block and `Beg` spent.
fn load(files: Changes) -> (Vec<Code>, String) {
    loaded(&Save::from_json("", include_bytes!("../../saves/format-1-inn.json")).unwrap(), files)
}

fn inn(script: &str) -> Changes {
    Changes::new().write("inn.dlg", script)
}

const REST: &str = "She wipes down the table. / Mind the step as you go. / ? Eat | Leave";

#[test]
fn it_opens_whole_and_follows_small_patches() {
    for (old, new) in [
        ("", ""),
        ("lantren", "lantern"),
        ("Keep my old lantren, friend", "A light for the road"),
        ("Beg for a coin", "Beg for a copper coin"),
        ("supper", "dinner"),
        ("hall", "porch"),
        ("The stew is burnt.", "A new line.\nThe stew is badly burnt."),
    ] {
        assert_eq!(load(inn(&INN.replace(old, new))), (vec![], format!("... / {REST}")), "{new}");
    }
    assert_eq!(load(Changes::new().write("tavern.dlg", INN)), (vec![], format!("... / {REST}")));
}

#[test]
fn it_does_not_resume_at_a_twin() {
    assert_eq!(
        load(inn(&INN.replacen("...", "You only shrug.", 1))),
        (vec![], format!("You only shrug. / {REST}"))
    );
    assert_eq!(load(inn(&INN.replacen("...\n", "", 1))), (vec![Code::PlaceLost], REST.into()));
}

#[test]
fn a_cut_node_goes_on_where_it_led() {
    let cut = INN
        .replace("The stew is burnt.\n...\nShe wipes down the table.\n-> hall\n", "")
        .replace(":: supper\n", "")
        .replace("-> supper", "-> hall");
    let (notes, played) = load(inn(&cut));
    assert!(notes.contains(&Code::PlaceLost));
    assert_eq!(played, "Mind the step as you go. / ? Eat | Leave");
}

#[test]
fn it_follows_recorded_patches() {
    let first = INN.replacen("...", "You only shrug.", 1);
    let second = first
        .replace("The stew is burnt", "Rain again.\nNo fire tonight")
        .replace("She wipes down the table", "Everyone goes to bed");
    let patches = recorded(&inn(&first), recorded(&inn(INN), inn(&first)).and(inn(&second)));
    let (notes, played) = load(patches);
    assert!(
        notes.is_empty() && played.starts_with("You only shrug. / Everyone goes to bed."),
        "{notes:?} {played}"
    );
}
