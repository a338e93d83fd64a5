//! Patches that give a scene another shape: calls for jumps, commands in new places, scenes in a new order.

use cueline::Code;

use super::{loaded, recorded, saved_after, saved_on_line};
use crate::rig::{Rig, file, node};
use crate::support::changes;

/// What a save on a line of `old` plays in `new`, with the codes of its notes.
fn across(line: usize, old: &str, new: &str) -> (Vec<Code>, String) {
    loaded(&saved_on_line(line, &[("a.dlg", old)]), file(new))
}

const CALLED: &str =
    "declare g = 0\n:: top\n<-> shop\nset g += 1\nPaid {g}.\n:: shop\nBuy something.\n";
const JUMPED: &str =
    "declare g = 0\n:: top\n-> shop\n:: shop\nBuy something.\nset g += 1\nPaid {g}.\n";

#[test]
fn a_call_that_becomes_a_jump_does_not_return() {
    assert_eq!(across(0, CALLED, JUMPED).1, "Buy something. / Paid 1. / END");
}

#[test]
fn a_jump_that_becomes_a_call_returns() {
    assert_eq!(
        across(0, JUMPED, CALLED),
        (vec![Code::PlaceUnsure], "Buy something. / Paid 1. / END".into())
    );
}

#[test]
fn a_command_does_not_run_again_in_another_form() {
    let script =
        |body: &str| format!("declare g = 0\n{}", node(&format!("Hello.\n{body}\nPaid {{g}}.")));
    let once = (vec![Code::CommandMoved], "Here you go. / Paid 1. / END".to_owned());
    for (old, new) in [
        ("set g += 1\nHere you go.", "Here you go.\non advance: set g += 1"),
        ("Here you go.\non show: set g += 1", "Here you go.\nset g += 1"),
        (
            "set g += 1\nHere you go.",
            "Here you go.\nif: g > 5\n    set g += 1\nelse:\n    set g += 1",
        ),
    ] {
        assert_eq!(across(1, &script(old), &script(new)), once, "{new}");
    }
    let changed =
        across(1, &script("set g += 1\nHere you go."), &script("Here you go.\nset g += 2"));
    assert_eq!(changed, (vec![Code::CommandMoved], "Here you go. / Paid 3. / END".into()));
}

#[test]
fn scenes_in_a_new_order_do_not_pay_twice() {
    let script = |[first, after_mill, after_church]: [&str; 3]| {
        format!(
            "declare g = 0\n:: top\n-> {first}\n:: mill\nThe mill.\nset g += 1\n-> {after_mill}\n:: church\nThe church.\n-> {after_church}\n:: home\nPaid {{g}}.\n"
        )
    };
    let played =
        across(1, &script(["mill", "church", "home"]), &script(["church", "home", "mill"]));
    assert_eq!(
        played,
        (vec![Code::CommandMoved], "The church. / The mill. / Paid 1. / END".into())
    );
}

#[test]
fn a_menu_that_is_cut_goes_on_by_the_option_that_is_left() {
    let rest = ":: left\nA tiger.\n:: right\nA garden.\n";
    let old = format!(":: top\n? Left -> left\n? Right -> right\n{rest}");
    let played = across(0, &old, &format!(":: top\n-> right\n{rest}"));
    assert_eq!(played, (vec![Code::PlaceLost], "A garden. / END".into()));
}

#[test]
fn a_gift_that_is_cut_and_put_back_stays_given() {
    let with = node("once:\n    Keep my old lantern, friend.\n        do give\nBye.");
    let (save, cut) = (saved_after(1, &[], &[("a.dlg", &with)]), file(&node("Bye.")));
    let mut between = Rig::of(cut.clone());
    drop(between.director.restore(&save));
    assert_eq!(loaded(&between.save(), file(&with)).1, "Bye. / END");

    let cut = recorded(&file(&with), cut);
    let back = recorded(&cut, cut.clone().write("a.dlg", with.replace("Bye", "Farewell")));
    assert_eq!(loaded(&save, back).1, "Farewell. / END");
}

#[test]
fn a_once_flag_follows_its_steps_into_a_block() {
    let old = "title: Start\n---\n<<detour G>>\n===\ntitle: G\nwhen: once\n---\nTake this shield with you.\n===\ntitle: G\nwhen: always\n---\nNothing more.\n===\n";
    let new = "title: Start\n---\n<<detour G>>\n===\ntitle: G\n---\n<<once>>\nTake this shield with you.\n<<else>>\nNothing more.\n<<endonce>>\n===\n";
    let save = saved_after(1, &[], &[("a.yarn", old)]);
    assert_eq!(loaded(&save, changes(&[("a.yarn", new)])).1, "Nothing more. / END");
}

#[test]
fn a_once_block_with_other_ids_is_another_block() {
    let old = node("once:\n    Take this sword. #line:a\n        do give item=sword\nBye.");
    let new = old
        .replace("Take this sword. #line:a", "The bridge is out. #line:b")
        .replace("sword", "map");
    let (notes, played) = loaded(&saved_after(1, &[], &[("a.dlg", &old)]), file(&new));
    assert_eq!(notes, [Code::CountLost]);
    assert!(played.contains("The bridge is out."), "{played}");
}

#[test]
fn a_variable_without_a_declaration_that_changes_type_has_a_note() {
    let played = across(
        0,
        &node("set k = 'brass'\nHi.\n{k}"),
        &node("set k = 1\nHi.\nif: false\n    {k * 2}"),
    );
    assert_eq!(played.0, [Code::VariableRetyped]);
}
