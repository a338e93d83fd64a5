//! Scripts that are edited while they play.

mod formats;
mod moving;

use cueline::{Changes, Input, Project, Stage};

use crate::rig::{Rig, file, node, problems};

#[test]
fn an_edit_stays_on_its_line_and_a_broken_one_changes_nothing() {
    let mut rig = Rig::on("Here.\ndo give-item\nTake good care of it.\nBye.");
    rig.press(Input::Leave);
    rig.run(400);
    let edited = node("Wait.\nHere.\ndo give-item\nTake great care of it.\nBye.");
    assert_eq!(rig.edit(&edited), "reloaded, now Take great care of it.");
    assert_eq!((rig.typed(), rig.director.location(Stage::MAIN)), ("Take", Some(("a.dlg", 5))));

    let errors = rig.director.apply(file(&node("Gone.\n-> nowhere"))).unwrap_err();
    assert_eq!(problems(&errors), ["error[unknown-node] a.dlg:3"]);
    assert_eq!(rig.director.project().diagnostics(), errors.diagnostics());
    assert_eq!(rig.transcript(&[]), ["Bye.", "END"]);
    assert_eq!(rig.game.done, ["give-item"]);
}

#[test]
fn an_edit_keeps_the_selection_the_spent_options_and_the_values_on_screen() {
    let script = |more: &str| {
        node(&format!("Roll {{dice(1000000)}}\n{more}? Beg -> top #once\n? Stay\n? Go"))
    };
    let mut rig = Rig::load(&script(""));
    rig.play("").unwrap();
    rig.transcript(&["1"]);
    rig.press(Input::Move(1));
    let line = rig.line();
    assert_eq!(rig.edit(&script("? New\n")), "reloaded, ? New | Stay | Go");
    assert_eq!((rig.view().menu().unwrap().1, rig.line()), (2, line));
}

#[test]
fn a_choice_made_in_the_frame_of_an_edit_never_takes_another_option() {
    let mut rig = Rig::on("? Keep it\n  Kept.\n? Sell it\n  Sold.");
    rig.director.input(Stage::MAIN, Input::Choose(0));
    let told = rig.edit(&node("? Burn it\n  Burnt.\n? Keep it\n  Kept.\n? Sell it\n  Sold."));
    assert_eq!(told, "reloaded, ? Burn it | Keep it | Sell it");
}

#[test]
fn a_deleted_line_gives_way_to_the_next_with_a_note() {
    let mut rig = Rig::on("do give\nFirst.\nSecond.");
    assert_eq!(
        rig.edit(&node("do give\nSecond.")),
        "reloaded, note[place-lost] a.dlg:3, left, Second."
    );
    assert_eq!(rig.game.done, ["give"]);
}

#[test]
fn a_call_returns_to_its_caller_after_both_nodes_are_edited() {
    let mut rig = Rig::on("<-> aside\nBack.\n:: aside\nPsst.\nListen.");
    rig.edit(&node("New.\n<-> whisper\nBack again.\n:: whisper\nPsst.\nListen."));
    assert_eq!(rig.transcript(&[]), ["Listen.", "Back again.", "END"]);
}

#[test]
fn a_blocking_command_is_still_awaited_after_an_edit() {
    let mut rig = Rig::on("do hold #blocking\nAfter.");
    assert_eq!(rig.edit(&node("Before.\ndo hold #blocking\nAfterwards.")), "reloaded");
    assert_eq!(rig.release(), "Afterwards.");
}

#[test]
fn removing_the_script_that_plays_stops_it() {
    let mut rig = Rig::of(file(&node("Hi")).write("b.dlg", ":: b\nOther.\n:: c\nMore."));
    rig.start();
    rig.director.apply(Changes::new().remove("a.dlg")).unwrap();
    assert_eq!(rig.run(0), "reloaded, note[place-lost] a.dlg:1, STOPPED");
}

#[test]
fn a_bom_crlf_tabs_and_utf_16_read_like_a_clean_file() {
    let clean = ":: top\nif: true\n    Blåbær.\n";
    let messy = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace("    ", "\t"));
    let wide = |order: fn(u16) -> [u8; 2]| messy.encode_utf16().flat_map(order).collect();
    let line = |bytes: Vec<u8>| {
        let mut rig = Rig::of(Changes::new().write("a.dlg", bytes));
        rig.start();
        rig.view().line().unwrap().0.clone()
    };
    for bytes in [
        messy.clone().into(),
        clean.replace('\n', "\r").into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ] {
        assert_eq!(line(bytes), line(clean.into()));
    }
    let latin =
        Project::new(Changes::new().write("a.dlg", b":: top\nBl\xe5b\xe6r.\n")).unwrap_err();
    assert_eq!(problems(&latin), ["error[encoding] a.dlg:2"]);
}

#[test]
fn a_new_variable_gets_its_default_and_an_old_one_keeps_its_value() {
    let mut rig = Rig::load(&format!("declare gold = 5\n{}", node("set gold += 1\nHi.\nBye.")));
    rig.start();
    let steps = node("set gold += 1\nHi.\n{gold} and {gems}.");
    rig.edit(&format!("declare gold = 90\ndeclare gems = 2\n{steps}"));
    assert_eq!(rig.transcript(&[]), ["6 and 2.", "END"]);
}

#[test]
fn an_edit_of_the_manifest_takes_effect_on_the_same_line() {
    let listing =
        |scripts: &str| Changes::new().write("cueline.toml", format!("scripts = [{scripts}]"));
    let mut rig =
        Rig::of(file(&node("Hi.\nBye.")).write("b.dlg", ":: b\nOther.").and(listing("'a.dlg'")));
    rig.start();
    assert!(rig.director.story().node("b").is_none());
    rig.director.apply(listing("'b.dlg', 'a.dlg'")).unwrap();
    assert_eq!((rig.run(0), rig.line()), ("reloaded".into(), "Hi.".into()));
    assert!(rig.director.story().node("b").is_some());
    rig.director.apply(listing("'a.dlg")).unwrap_err();
    assert_eq!(rig.transcript(&[]), ["Bye.", "END"]);
}

const INN: &str = ":: inn\ndo knock\nCome in.\n? Beg -> inn #once:ever\n? Pay\n? Go\n";

/// At the inn's menu, with Beg spent and Go selected. `b.dlg` has `other` in it.
fn at_the_inn(other: &str) -> Rig {
    let mut rig = Rig::of(file(&format!("{INN}:: yard\nMud.")).write("b.dlg", other));
    rig.start();
    rig.transcript(&["1"]);
    rig.press(Input::Move(1));
    rig
}

#[test]
fn a_node_that_is_pasted_in_one_save_and_cut_in_a_later_one_is_followed() {
    let mut rig = at_the_inn(":: b\nOther.\n");
    for other in ["Other.", "Another."] {
        rig.director.apply(Changes::new().write("b.dlg", format!(":: b\n{other}\n{INN}"))).unwrap();
    }
    assert_eq!(rig.edit(":: yard\nMud."), "reloaded, reloaded, reloaded, ? Pay | Go");
    assert_eq!(rig.director.location(Stage::MAIN).unwrap().0, "b.dlg");
    assert_eq!((rig.view().menu().unwrap().1, rig.game.done.len()), (1, 2));
}

#[test]
fn a_deleted_node_is_not_taken_for_one_that_was_always_like_it() {
    let mut rig = at_the_inn(INN);
    assert!(rig.edit(":: yard\nMud.").ends_with("STOPPED"));
    rig.play("b").unwrap();
    assert_eq!(rig.transcript(&[]), ["! knock", "Come in.", "? Beg | Pay | Go"]);
}
