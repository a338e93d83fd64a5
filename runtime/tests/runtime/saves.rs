//! Saving, restoring and merging, also after the scripts were patched.

use cueline::{Backlog, Changes, Code, Director, Input, Play, Save, Stage};

use crate::rig::{Rig, file, ms, node};
use crate::support::brief;

/// Plays `script` up to its first menu, or through `lines` lines, and saves there.
fn saved_after(lines: usize, script: &str) -> Save {
    let mut rig = Rig::load(script);
    rig.start();
    (0..lines).for_each(|_| drop(rig.press(Input::Leave)));
    rig.save()
}

/// The notes of a restore, and then the rest of the conversation.
fn resumed(save: &Save, script: &str) -> Vec<String> {
    let mut rig = Rig::load(script);
    let notes = rig.director.restore(save);
    notes.iter().map(brief).chain(rig.transcript(&[])).collect()
}

#[test]
fn a_spent_option_stays_spent_when_one_is_inserted_above_it() {
    let mut rig = Rig::on("? Beg -> top #once\n? Leave");
    rig.press(Input::Choose(0));
    let patched = node("? Haggle\n? Beg -> top #once\n? Leave");
    assert_eq!(resumed(&rig.save(), &patched), ["? Haggle | Leave"]);
}

#[test]
fn loading_twice_at_a_menu_charges_once() {
    let mut rig = Rig::on("declare gold = 20\nset gold = gold - 5\n? Thanks");
    let save = rig.save();
    for _ in 0..2 {
        assert_eq!(rig.director.restore(&save), []);
        assert_eq!(rig.run(0), "STOPPED, started, ? Thanks");
        assert_eq!((rig.get("gold"), rig.save()), (Some(15.into()), save.clone()));
    }
}

#[test]
fn a_resumed_line_fires_only_the_commands_that_had_not_fired() {
    let script = node("Hi\non show: do a\non reveal: do b");
    assert_eq!(resumed(&saved_after(0, &script), &script), ["Hi", "! b", "END"]);
}

#[test]
fn a_timed_menu_resumes_with_its_selection_and_its_time() {
    let mut rig = Rig::on("Quick.\n?? timeout=2\n? A\n? B");
    rig.press(Input::Leave);
    rig.press(Input::Move(1));
    rig.run(1500);
    let save = rig.save();
    rig.director.restore(&save);
    rig.run(0);
    let view = rig.view();
    assert_eq!(
        (view.menu().unwrap().1, view.time_left(), rig.typed()),
        (1, Some(ms(500)), "Quick.")
    );
}

#[test]
fn a_resumed_question_has_the_same_words_and_draws_no_more_numbers() {
    let script = node("set guess = ask \"Above {dice(1000000)}?\"\n{dice(1000000)}");
    let (mut first, mut second) = (Rig::load(&script), Rig::load(&script));
    first.start();
    second.director.restore(&first.save());
    second.run(0);
    second.director.repaginate();
    assert_eq!(second.run(0), "");
    assert_eq!(first.view().question(), second.view().question());
    assert_eq!(first.transcript(&["yes"]), second.transcript(&["yes"]));
}

#[test]
fn every_stage_is_saved() {
    let mut rig = Rig::on("Main.\n:: side\nAside.");
    rig.director.play_with("side", Play::on(Stage(3)), &mut rig.game).unwrap();
    rig.run(0);
    let save = rig.save();
    rig.director.restore(&save);
    assert_eq!(rig.run(0), "STOPPED, STOPPED, started, Main., started, Aside.");
    rig.director.restore(&save.without_conversations());
    assert_eq!(rig.run(0), "STOPPED, STOPPED");
}

const ERRAND: &str = ":: top\nGood morning.\ndo give\nThe mill needs flour.\nOff you go.\n";

#[test]
fn a_save_finds_its_line_after_a_patch() {
    let save = saved_after(1, ERRAND);
    for (patched, line) in [
        (ERRAND.replace("needs flour", "needs more flour"), "The mill needs more flour."),
        (ERRAND.replace("The mill needs flour", "Fetch a sack"), "Fetch a sack."),
        (ERRAND.replace("do give", "New.\ndo give\nNewer."), "The mill needs flour."),
        (ERRAND.replace(":: top", ":: mill"), "The mill needs flour."),
        (ERRAND.replace("do give", "do give\n-> far\n:: far"), "The mill needs flour."),
    ] {
        assert_eq!(resumed(&save, &patched), [line, "Off you go.", "END"], "{patched}");
    }
}

#[test]
fn a_line_with_an_id_is_found_in_another_file_with_other_words_and_stays_seen() {
    let save = saved_after(0, &node("Teh tide. #line:t"));
    let mut rig = Rig::of(file(&node("Else.")).write("b.dlg", ":: b\nAll new. #line:t"));
    assert_eq!(rig.director.restore(&save), []);
    assert_eq!(rig.run(0), "started, All new.");
    rig.play("b").unwrap();
    rig.run(0);
    assert!(rig.view().line().unwrap().0.was_seen());
}

#[test]
fn a_place_that_is_gone_is_reported_and_play_goes_on_nearby() {
    let save = saved_after(1, ERRAND);
    let without_line = ERRAND.replace("The mill needs flour.\n", "");
    assert_eq!(resumed(&save, &without_line), ["note[place-lost] a.dlg:4", "Off you go.", "END"]);
    assert_eq!(
        resumed(&save, ":: other\nAll new."),
        ["note[place-lost] a.dlg:1", "All new.", "END"]
    );
    assert_eq!(resumed(&save, "# b\n:: other\nAll new."), ["warning[place-lost] :1"]);
}

#[test]
fn the_fallback_does_not_go_back_to_an_earlier_command_of_the_same_name() {
    let script = node("do give\nOne for you.\ndo pay\ndo give\nAnd a spare.\nOff you go.");
    let patched = script.replace("And a spare.\n", "");
    assert_eq!(resumed(&saved_after(1, &script), &patched)[1..], ["Off you go.", "END"]);
}

#[test]
fn once_flags_and_visits_survive_a_renamed_node_and_a_reworded_option() {
    let script = ":: top\nMorning.\n? Ask about the mill #once:ever\n? Leave\nBye.\n";
    let mut rig = Rig::load(script);
    rig.play("").unwrap();
    rig.transcript(&["1"]);
    let save = rig.save();
    let mut rig = Rig::load(&script.replace("top", "yard").replace("the mill", "the old mill"));
    rig.director.restore(&save);
    assert_eq!(rig.director.counts("yard").visited, 1);
    rig.play("").unwrap();
    assert_eq!(rig.transcript(&[]), ["Morning.", "? Leave"]);
}

#[test]
fn restore_replaces_the_state_and_merge_lays_over_it() {
    let save = Rig::on("set saved = 1").save();
    let mut rig = Rig::on("set saved = 5\nset later = 2\nHi");
    rig.director.merge(&save);
    assert_eq!((rig.get("saved"), rig.get("later")), (Some(1.into()), Some(2.into())));
    assert_eq!(rig.line(), "Hi");
    rig.director.restore(&save);
    assert_eq!((rig.get("saved"), rig.get("later"), rig.phase()), (Some(1.into()), None, None));
}

#[test]
fn a_merge_is_the_same_before_and_after_the_story_loads() {
    let script =
        node("declare gold = 9\nset gold -= dice(6)\nHello there.\n? Beg #once:ever\n? Go");
    let mut rig = Rig::load(&script);
    rig.play("").unwrap();
    rig.transcript(&["1"]);
    let save = rig.save();
    let patched = script.replace("Hello", "declare fresh = 1\nNew.\nHello").replace("top", "yard");
    let [before, after] = [true, false].map(|merges_first| {
        let mut director: Director = Director::default();
        for is_merge in [merges_first, !merges_first] {
            if is_merge {
                assert_eq!(director.merge(&save), []);
            } else {
                director.apply(file(&patched)).unwrap();
            }
            director.update(0.0, &mut ());
        }
        assert_eq!(director.counts("yard").visited, 1);
        director.save()
    });
    assert_eq!(before, after);
}

#[test]
fn a_save_embeds_in_a_games_own_and_keeps_every_kind_of_value() {
    let mut rig = Rig::on("set a = 1 / 0\nset b = 0.1 + 0.2\nset c = '7'\nset d = null\nHi");
    let own = serde_json::to_string(&(3, rig.director.save())).unwrap();
    assert_eq!(serde_json::from_str::<(u8, Save)>(&own).unwrap(), (3, rig.director.save()));
}

#[test]
fn a_damaged_or_newer_save_is_refused_by_name() {
    let good = saved_after(1, ERRAND).to_json();
    let refusal = |text: &str| {
        let refusal = Save::from_json("slot1.json", text.as_bytes()).unwrap_err();
        assert_eq!((refusal.code, refusal.file.as_str()), (Code::Save, "slot1.json"));
        refusal.message
    };
    (0..good.len()).for_each(|length| assert!(refusal(&good[..length]).contains("damaged")));
    assert!(refusal(&good.replace("\"counts\"", "\"cuonts\"")).contains("damaged"));
    assert!(refusal(&good.replace("cueline-save", "other")).contains("not a Cueline save"));
    let newer = good.replace("\"version\":2", "\"version\":3");
    assert!(refusal(&newer).contains("version 3"));
    assert!(serde_json::from_value::<Save>(newer.into()).is_err());
}

/// The sample was saved at the menu of `haggle`, with both of its once options spent.
#[test]
fn the_sample_of_format_1_still_resumes() {
    let script = include_str!("../saves/market.dlg");
    let save = Save::from_json("format-1.json", include_bytes!("../saves/format-1.json")).unwrap();
    let mut rig = Rig::of(Changes::new().write("market.dlg", script));
    rig.director.add_plugin(Backlog::new(9));
    assert_eq!(rig.director.restore(&save), []);
    assert_eq!(rig.director.plugin::<Backlog>().unwrap().entries().len(), 6);
    assert_eq!(rig.transcript(&["1"]), ["? Pay", "Oda: 13 left, and a 905.", "END"]);
    rig.play("").unwrap();
    assert_eq!(rig.transcript(&[]), ["Oda: Eels!", "Oda: Seven.", "? Frown | Pay"]);
}
