//! What a game can make of logic that fails.

use cueline::{Bindings, FailedCondition, FailedStep, Input, Stage};

use crate::rig::{Game, Rig, node};

/// With 5 gold in a `u32`, and a function and a command that fail.
fn shop(steps: &str, condition: FailedCondition, step: FailedStep) -> Rig {
    let mut rig = Rig::load(&node(steps));
    rig.game.gold = 5;
    rig.director.bind(
        Bindings::new()
            .field("gold", |game: &mut Game| &mut game.gold)
            .function("broken", |_: &mut Game| Err::<bool, _>("no idea"))
            .command("pay", [], |_: &mut Game| Err::<(), _>("too poor")),
    );
    let on_failure = &mut rig.director.settings_mut().on_failure;
    on_failure.condition = condition;
    on_failure.step = step;
    rig
}

#[test]
fn a_failed_step_goes_on_unless_the_game_stops_it() {
    for failing in ["set gold -= 9", "do pay", "set x = broken()"] {
        let steps = format!("{failing}\nset sold = true\ndo give");
        let mut rig = shop(&steps, FailedCondition::default(), FailedStep::default());
        assert!(rig.start().ends_with("! give, END"), "{failing}");
        let mut rig = shop(&steps, FailedCondition::default(), FailedStep::Stop);
        let told = rig.start();
        assert!(told.contains("error[") && told.ends_with("a.dlg:2, STOPPED"), "{told}");
        assert_eq!((rig.game.done.len(), rig.get("sold"), rig.game.gold), (0, None, 5));
    }
}

#[test]
fn an_answer_that_does_not_fit_is_a_failed_step() {
    let mut rig =
        shop("set gold = ask \"How much?\"\ndo give", FailedCondition::True, FailedStep::Stop);
    rig.start();
    assert_eq!(rig.press(Input::Answer("-1".into())), "answered -1, error[type] a.dlg:2, STOPPED");
}

#[test]
fn a_failed_condition_counts_as_the_game_chooses() {
    for (choice, branch, menu) in [
        (FailedCondition::True, "! give, END", "? Buy | Go"),
        (FailedCondition::False, "! refuse, END", "? Go"),
        (FailedCondition::Stop, "a.dlg:2, STOPPED", "a.dlg:2, STOPPED"),
    ] {
        let told =
            shop("if: broken()\n  do give\nelse:\n  do refuse", choice, FailedStep::GoOn).start();
        assert!(told.ends_with(branch), "{told}");
        let told = shop("? Buy if: broken()\n? Go", choice, FailedStep::GoOn).start();
        assert!(told.ends_with(menu), "{told}");
    }
}

#[test]
fn a_failure_in_a_preview_stops_only_the_preview() {
    let mut rig =
        shop("One\nTwo\nif: broken()\n  Three\nFour", FailedCondition::Stop, FailedStep::Stop);
    rig.start();
    assert_eq!(rig.director.upcoming(Stage::MAIN, 9, &mut rig.game).len(), 1);
    assert!(rig.press(Input::Leave).ends_with("Two"));
}
