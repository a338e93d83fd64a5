//! The map of a project of text scripts.

use std::path::Path;

use egui::Key;

use crate::rig::{CTRL, Desk, NONE, Rig};

const INN: &str = "@ oda Oda
declare gold = 3
:: hub
oda: A [b]lamp[/b] burns.
? Ask for a bed if: gold >= 2 -> bed
? Ask about the lamp #once
    oda: The lamp was my father's. #line:father
    -> hub
? Go down -> cellar/stairs
:: bed
set gold -= 2
oda: One.
oda: Two.
oda: Three.
oda: Put the lamp out.
";
const CELLAR: &str = "title: stairs
---
Rat: No lamp here.
<<jump Vault>>
===
title: Vault
when: $gold > 1
---
Rat: Rich.
===
title: Vault
when: always
---
Rat: Poor.
===
";

fn inn() -> (Desk, Rig) {
    let desk = Desk::new();
    let manifest = "scripts = [\"inn.dlg\", \"cellar.yarn\"]\nentries = [\"inn\"]";
    for (name, text) in [("cueline.toml", manifest), ("inn.dlg", INN), ("cellar.yarn", CELLAR)] {
        std::fs::write(desk.path(name), text).unwrap();
    }
    let rig = Rig::new(&desk.path("inn.dlg"), desk.path(".drafts"));
    (desk, rig)
}

#[test]
fn a_hub_shows_each_option_with_its_wire_and_a_tag_that_names_the_node() {
    let (_desk, mut rig) = inn();
    let (hub, bed, option) = (rig.node("▶ hub"), rig.node("bed"), rig.find("› Ask for a bed"));
    let [(from, to)] = Vec::from_iter(rig.wires())[..] else { panic!("one option leads on") };
    assert!((from.x - hub.right()).abs() < 1.0 && option.y_range().contains(from.y));
    assert!(bed.expand(1.0).contains(to));
    for (option, tag) in [
        ("› Ask for a bed", "→ bed"),
        ("› Ask about the lamp", "↩ hub"),
        ("› Go down", "↗ stairs (cellar)"),
    ] {
        let (option, tag) = (rig.find(option), rig.find(tag));
        assert!(hub.contains_rect(tag) && option.right() < tag.left());
        assert!(option.y_range().contains(tag.center().y));
    }
    assert!(rig.shows("if gold >= 2") && rig.shows("Oda: A lamp burns."), "{:#?}", rig.texts());

    rig.click("↗ stairs (cellar)");
    assert!(rig.node("stairs").is_positive());
    assert_eq!((rig.places("Vault").count(), rig.wires().count()), (2, 2));
}

#[test]
fn search_finds_every_line_of_every_script_and_goes_to_each() {
    let (_desk, mut rig) = inn();
    rig.press(CTRL, Key::F);
    rig.write("LAMP");
    assert!(rig.shows("5 FOUND"), "{:#?}", rig.texts());
    for place in ["inn.dlg:4", "inn.dlg:6", "inn.dlg:7", "inn.dlg:15", "cellar.yarn:3"] {
        rig.press(NONE, Key::Enter);
        assert!(rig.texts().contains(&place), "{place}: {:#?}", rig.texts());
    }
    rig.press(CTRL, Key::F);
    rig.write("#line:father");
    assert!(rig.shows("1 FOUND"), "{:#?}", rig.texts());
}

#[test]
fn the_cast_and_the_variables_lead_to_their_uses() {
    let (_desk, mut rig) = inn();
    rig.click("Rat");
    assert!(rig.shows("LINES (3)"), "{:#?}", rig.texts());
    rig.click("gold");
    assert!(rig.shows("SET (1)") && rig.shows("READ (2)"), "{:#?}", rig.texts());
    assert!(rig.texts().contains(&"inn.dlg:2"));
    rig.click("bed · inn.dlg:11");
    assert!(rig.shows("Oda: Put the lamp out.") && rig.shows("REACHED FROM (1)"));
}

#[test]
fn what_check_finds_is_marked_and_the_map_stays_while_a_file_is_broken() {
    let (desk, mut rig) = inn();
    assert!(rig.shows("No problems"), "{:#?}", rig.texts());
    std::fs::write(desk.path("inn.dlg"), INN.replace("gold >= 2", "is_tired()")).unwrap();
    rig.until("warned", |rig| rig.shows("1 problem"));
    assert!(rig.node("▶ hub").left_top().distance(rig.find("!").center()) < 10.0);

    std::fs::write(desk.path("inn.dlg"), INN.replace("gold >= 2", "gold >=")).unwrap();
    rig.click("1 problem");
    rig.until("refused", |rig| rig.shows("inn.dlg:5") && !rig.shows("does not declare"));
    assert!(rig.node("bed").is_positive() && rig.texts().contains(&"cellar"));
}

#[test]
fn no_card_of_the_demo_covers_another() {
    let (desk, demo) =
        (Desk::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../dialogue-data"));
    let mut rig = Rig::new(&demo, desk.path(".drafts"));
    for script in ["dockers", "endings", "isolde", "maren", "point", "tobbin", "vane"] {
        let listed = rig.places(script).next().unwrap();
        rig.click_at(listed.center());
        let cards = Vec::from_iter(rig.nodes());
        assert!(!cards.is_empty(), "{script}");
        for (index, card) in cards.iter().enumerate() {
            assert!(cards[..index].iter().all(|other| !other.intersects(*card)), "{script}");
        }
    }
}

#[test]
fn a_text_editor_that_is_not_there_is_named() {
    let (_desk, mut rig) = inn();
    rig.editor.set_text_editor("no-such-text-editor".into());
    rig.click("bed");
    rig.click("Open in a text editor");
    assert!(rig.shows("Cannot run no-such-text-editor") && rig.shows("--text-editor"));
}

/// Has the text editor write down where it was asked to open, and waits for that to be `place`.
#[cfg(unix)]
fn expect_opening(desk: &Desk, rig: &mut Rig, place: &str, act: impl FnOnce(&mut Rig)) {
    let note = desk.path(".opened");
    let script = "sh -c 'printf %s \"$0\" > \"$1\"' {file}:{line}";
    rig.editor.set_text_editor(format!("{script} '{}'", note.display()));
    act(rig);
    let wanted = desk.path("").canonicalize().unwrap().join(place);
    rig.until(place, |_| std::fs::read_to_string(&note).is_ok_and(|it| Path::new(&it) == wanted));
}

#[cfg(unix)]
#[test]
fn a_card_and_each_of_its_rows_open_in_a_text_editor() {
    let (desk, mut rig) = inn();
    expect_opening(&desk, &mut rig, "inn.dlg:9", |rig| {
        rig.double_click(rig.find("› Go down").center());
    });
    rig.click("bed");
    expect_opening(&desk, &mut rig, "inn.dlg:10", |rig| rig.press(CTRL, Key::E));
}

#[cfg(unix)]
#[test]
fn an_entry_of_a_database_opens_at_its_saved_line() {
    let desk = Desk::new();
    let mut rig = desk.open();
    rig.press(CTRL, Key::Enter);
    rig.write("Halt.");
    rig.press(CTRL, Key::E);
    assert!(rig.shows("Save first"));
    rig.press(CTRL, Key::S);
    let above = desk.text().lines().take_while(|line| !line.contains("Halt.")).count();
    // The id is the first of the four values above the line's.
    let place = format!("gate.dialogue.ron:{}", above - 3);
    expect_opening(&desk, &mut rig, &place, |rig| rig.press(CTRL, Key::E));
}
