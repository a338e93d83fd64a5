//! One patch at a time, each with its right result.

use cueline::{AutoAdvance, Code, Input, Pace, Play, Save, Stage, Ticket};

use super::{codes, loaded, saved_after, saved_on_line};
use crate::rig::{Rig, file, ms, node};
use crate::support::changes;

/// What a save on a line of `old` plays in `new`, with the codes of its notes.
fn across(line: usize, old: &str, new: &str) -> (Vec<Code>, String) {
    loaded(&saved_on_line(line, &[("a.dlg", old)]), file(new))
}

fn exact(transcript: &str) -> (Vec<Code>, String) {
    (Vec::new(), transcript.into())
}

const GIFT: &str = ":: top\nonce:\n    Keep my old lantren, friend.\n        do give\n        Use it well.\nBye.\n";

#[test]
fn a_once_block_is_known_by_all_that_is_in_it() {
    let save = saved_after(1, &[], &[("a.dlg", GIFT)]);
    for patched in [
        GIFT.replace("lantren", "lantern"),
        GIFT.replace("Keep my old lantren, friend", "A light for the road"),
        GIFT.replace("once:\n", "once:\n  Wait a moment, will you?\n"),
        GIFT.replace("        do give", "once:\n    do give"),
        GIFT.replace("\n    ", "\n        ").replace("once:", "if: true\n    once:"),
    ] {
        assert_eq!(loaded(&save, file(&patched)), exact("Bye. / END"), "{patched}");
    }
}

#[test]
fn a_once_block_with_nothing_left_of_it_is_a_guess() {
    let save = saved_after(1, &[], &[("a.dlg", GIFT)]);
    let other = node("once:\n    The well has run dry.\nBye.");
    assert_eq!(loaded(&save, file(&other)).0, [Code::CountUnsure]);
}

#[test]
fn a_new_variant_joins_the_round() {
    let script = node("cycle:\n    Mind the step.\n    Mind the gulls.");
    let save = saved_after(7, &[], &[("a.dlg", &script)]);
    let mut rig = Rig::load(&script.replace("gulls.", "gulls.\n    Lovely weather."));
    assert_eq!(rig.director.restore(&save), []);
    let next = [(); 4].map(|()| rig.play("").map(|()| rig.transcript(&[]).remove(0)).unwrap());
    assert_eq!(next, ["Mind the gulls.", "Lovely weather.", "Mind the step.", "Mind the gulls."]);
}

#[test]
fn two_different_ids_are_never_the_same_step() {
    let old = node("Good morning.\nThe mill needs flour. #line:a\nOff you go.");
    let (notes, played) = across(1, &old, &old.replace("line:a", "line:b"));
    assert_eq!(
        (notes, played.as_str()),
        (vec![Code::PlaceLost], "The mill needs flour. / Off you go. / END")
    );
}

#[test]
fn the_place_between_the_same_neighbours_beats_a_twin() {
    for twin in ["...", "There is nothing more to be said."] {
        let old = format!(
            ":: inn\nThe stew is burnt.\n{twin}\nShe wipes the table.\n:: finale\nThe fleet has come home.\n{twin}\ndo credits\n"
        );
        let new = old.replacen(twin, "You hold your tongue.", 1);
        assert_eq!(
            across(1, &old, &new),
            exact("You hold your tongue. / She wipes the table. / END")
        );
        let cut = old.replacen(&format!("{twin}\n"), "", 1);
        assert_eq!(
            across(1, &old, &cut),
            (vec![Code::PlaceLost], "She wipes the table. / END".into())
        );
    }
}

#[test]
fn a_line_that_is_cut_is_not_followed_into_a_copy() {
    let scene =
        "The stew is burnt tonight.\nWe have run out of firewood.\nShe wipes down the table.\n";
    let new = format!(
        ":: inn\n{}:: copy\n{scene}do credits\n",
        scene.replace("We have run out of firewood.\n", "")
    );
    assert_eq!(
        across(1, &format!(":: inn\n{scene}"), &new),
        (vec![Code::PlaceLost], "She wipes down the table. / END".into())
    );
}

const CHAPTER: &str = ":: intro\ndo inherit\nYour aunt has left you the mill.\n-> cellar\n:: cellar\nBarrels line every wall.\n-> hub\n:: hub\nYou are in the yard.\n";

#[test]
fn a_cut_node_goes_forward_and_never_back_to_the_opening() {
    let cut = CHAPTER
        .replace(":: cellar\nBarrels line every wall.\n-> hub\n", "")
        .replace("-> cellar", "-> hub");
    let (notes, played) = across(1, CHAPTER, &cut);
    assert_eq!((notes, played.as_str()), (vec![Code::PlaceLost], "You are in the yard. / END"));

    let mut rig = Rig::load(":: intro\ndo inherit\nYour aunt has left you the mill.\n");
    let notes = rig.director.restore(&saved_on_line(1, &[("a.dlg", CHAPTER)]));
    assert_eq!(
        (codes(&notes), notes[0].subject(), rig.phase()),
        (vec![Code::PlaceLost], Some("a/cellar"), None)
    );
}

#[test]
fn the_manifest_says_where_a_cut_node_resumes_and_is_checked() {
    let (save, cut) =
        (saved_on_line(1, &[("a.dlg", CHAPTER)]), ":: intro\nAll new.\n:: attic\nDust.\n");
    let manifest = |to: &str| format!("[migrate]\nresume = {{ \"a/cellar\" = \"{to}\" }}\n");
    let files = |to| changes(&[("a.dlg", cut), ("cueline.toml", &manifest(to))]);
    assert_eq!(loaded(&save, files("a/attic")), (vec![Code::PlaceMoved], "Dust. / END".into()));
    let errors = cueline::Project::new(files("a/atic")).unwrap_err();
    assert_eq!(crate::rig::problems(&errors), ["error[unknown-node] cueline.toml:2"]);
}

#[test]
fn a_cut_aside_returns_to_its_caller() {
    let old = ":: top\n<-> aside\nBack in the hall again.\n:: aside\nPsst, come over here.\n";
    let (_, played) = across(0, old, ":: top\nBack in the hall again.\n");
    assert_eq!(played, "Back in the hall again. / END");
}

#[test]
fn a_scene_can_be_moved_into_a_call_and_written_out_again() {
    let flat = node(
        "Good morning to you.\ndo give\nThe mill needs flour.\nAnd the baker needs salt.\ndo pay\nOff you go now.",
    );
    let called = node(
        "Good morning to you.\ndo give\n<-> errand\ndo pay\nOff you go now.\n:: errand\nThe mill needs flour.\nAnd the baker needs salt.",
    );
    let rest = "The mill needs flour. / And the baker needs salt. / ! pay / Off you go now. / END";
    assert_eq!(across(1, &flat, &called), exact(rest));
    assert_eq!(across(1, &called, &flat), exact(rest));
}

#[test]
fn a_command_that_has_run_and_is_moved_ahead_is_passed_over_once() {
    let old =
        ":: top\ndo give id=lantern\nGood morning to you.\n-> yard\n:: yard\nOff you go now.\n";
    for new in [
        ":: top\nGood morning to you.\ndo give id=lantern\n-> yard\n:: yard\nOff you go now.\n",
        ":: top\nGood morning to you.\n-> yard\n:: yard\nOff you go now.\ndo give id=lantern\n",
    ] {
        let mut rig = Rig::load(new);
        assert_eq!(
            codes(&rig.director.restore(&saved_on_line(0, &[("a.dlg", old)]))),
            [Code::CommandMoved]
        );
        // It is still known after another save.
        let save = rig.save();
        let mut rig = Rig::load(new);
        rig.director.restore(&save);
        assert_eq!(rig.transcript(&[]), ["Good morning to you.", "Off you go now.", "END"]);
        rig.play("").unwrap();
        rig.transcript(&[]);
        assert_eq!(rig.game.done, ["give id=lantern"]);
    }
}

#[test]
fn variables_are_renamed_reset_or_named() {
    let old = "declare gold = 0\ndeclare key = 'none'\ndeclare mood = 1\n:: top\nset gold = 9\nset key = 'brass'\nHi.\n";
    let mut first = Rig::load(old);
    first.set("high_score", 7);
    first.start();
    let save = first.save();
    let new = "declare money = 0\ndeclare key = 0\n:: top\nHi.\n{money} and {key}.\n";
    let manifest = "[migrate]\nvariables = { gold = 'coins', coins = 'money' }\n";
    let mut rig = Rig::of(changes(&[("a.dlg", new), ("cueline.toml", manifest)]));
    let notes = rig.director.restore(&save);
    let told = Vec::from_iter(notes.iter().map(|note| (note.code, note.subject().unwrap())));
    assert_eq!(told, [(Code::VariableRetyped, "key"), (Code::VariableUnused, "mood")]);
    assert_eq!(
        (save.variable("$key"), rig.get("high_score")),
        (Some(&"brass".into()), Some(7.into()))
    );
    // Each is news only once.
    let again = rig.save();
    assert_eq!(rig.director.restore(&again), []);
    assert_eq!(rig.transcript(&[]), ["STOPPED", "Hi.", "9 and 0.", "END"]);
}

#[test]
fn a_renamed_variable_moves_once_though_its_old_name_is_used_again() {
    let save = saved_after(1, &[], &[("a.dlg", "declare gold = 0\n:: top\nset gold = 9\nHi.\n")]);
    let new = "declare coins = 0\ndeclare gold = 2\n:: top\n{coins} and {gold}.\n";
    let files =
        changes(&[("a.dlg", new), ("cueline.toml", "[migrate]\nvariables = { gold = 'coins' }\n")]);
    let mut rig = Rig::of(files.clone());
    rig.director.restore(&save);
    rig.run(0);
    assert_eq!(loaded(&rig.save(), files), exact("9 and 2. / END"));
}

fn database(entries: &[(u32, &str, &[u32])]) -> String {
    let entry = |(id, text, links): &(u32, &str, &[u32])| {
        let links = Vec::from_iter(
            links.iter().map(|to| format!("(dest_conversation: 1, dest_entry: {to})")),
        )
        .join(", ");
        let (is_root, actor) = (*id == 0, u8::from(!text.starts_with("I ")));
        format!(
            "(id: {id}, actor: {actor}, conversant: 0, is_root: {is_root}, is_group: false, menu_text: \"\", dialogue_text: {text:?}, links: [{links}])"
        )
    };
    let actors =
        "(id: 0, name: \"You\", is_player: true), (id: 1, name: \"Oda\", is_player: false)";
    let entries = Vec::from_iter(entries.iter().map(entry)).join(",\n");
    format!(
        "(version: \"1\", actors: [{actors}], conversations: [(id: 1, title: \"Inn\", actor: 1, conversant: 0, entries: [{entries}])])"
    )
}

#[test]
fn a_renumbered_or_deleted_entry_gets_a_note() {
    let (welcome, question) = ("Welcome to the inn.", "Will you be staying long?");
    let old = database(&[
        (0, "", &[1]),
        (1, welcome, &[2]),
        (2, question, &[3, 4]),
        (3, "I will.", &[]),
        (4, "I doubt it.", &[]),
    ]);
    let save = saved_on_line(1, &[("inn.dialogue.ron", &old)]);
    let load = |new: &str| loaded(&save, changes(&[("inn.dialogue.ron", new)]));

    let swapped = database(&[
        (0, "", &[2]),
        (2, welcome, &[1]),
        (1, question, &[3, 4]),
        (3, "I will.", &[]),
        (4, "I doubt it.", &[]),
    ]);
    assert_eq!(
        load(&swapped),
        (vec![Code::EntryRenumbered; 2], format!("Oda: {question} / ? I will. | I doubt it."))
    );

    let cut = database(&[
        (0, "", &[1]),
        (1, welcome, &[3, 4]),
        (3, "I will.", &[]),
        (4, "I doubt it.", &[]),
    ]);
    assert_eq!(
        load(&cut),
        (vec![Code::PlaceLost, Code::CountLost], "? I will. | I doubt it.".into())
    );
}

#[test]
fn the_visits_to_a_yarn_group_follow_it_to_a_new_title() {
    let old = "title: Start\n---\n<<detour Bark>>\nOda: {visited_count(\"Bark\")}\n===\ntitle: Bark\nwhen: always\n---\nOda: The gulls are loud today.\n===\n";
    let save = saved_after(2, &[], &[("a.yarn", old)]);
    let new = changes(&[("a.yarn", &old.replace("Bark", "Remark"))]);
    assert_eq!(loaded(&save, new), exact("Oda: The gulls are loud today. / Oda: 3 / END"));
}

#[test]
fn counts_wait_in_the_save_for_a_script_that_is_not_loaded() {
    let (base, extra) = (("0.dlg", ":: base\nHome.\n"), ("a.dlg", GIFT));
    let mut rig = Rig::of(changes(&[base]));
    rig.director.restore(&saved_after(1, &[], &[extra]));
    let mut later = Rig::of(changes(&[base, extra]));
    assert_eq!(later.director.restore(&rig.save()), []);
    later.play("a").unwrap();
    assert_eq!(later.transcript(&[]), ["Bye.", "END"]);
}

#[test]
fn a_save_in_a_huge_node_holds_only_its_surroundings() {
    let script =
        node(&String::from_iter((0..3000).map(|at| format!("This is line number {at}.\n"))));
    let save = saved_on_line(2, &[("a.dlg", &script)]);
    assert!(save.to_json().len() < 8000, "{}", save.to_json().len());
    let (notes, played) =
        loaded(&save, file(&script.replace("This is line number 2.", "Something else.")));
    assert!(notes.is_empty() && played.starts_with("Something else. / This is line number 3."));
}

#[test]
fn a_bark_goes_on_as_it_was_and_the_games_own_pause_is_not_saved() {
    let script = node("Main.\n:: bark\nFish!\nFresh fish!");
    let (mut first, bark) = (Rig::load(&script), Stage(7));
    first.start();
    first
        .director
        .play_with("bark", Play::on(bark).pace(Pace::new(f32::INFINITY)), &mut first.game)
        .unwrap();
    let controls = first.director.controls_mut(bark);
    controls.focused = false;
    controls.auto_advance = AutoAdvance::After(ms(100));
    first.run(0);
    first.controls().paused = true;

    let mut second = Rig::load(&script);
    second.director.restore(&first.save());
    assert_eq!(second.director.controls(bark), first.director.controls(bark));
    second.run(250);
    assert!(
        !second.director.is_active(bark) && second.director.controls(Stage::MAIN).takes_input()
    );
}

#[test]
fn a_ticket_from_an_earlier_process_finishes_nothing() {
    let mut rig = Rig::on("do hold #blocking\nAfter.");
    for stored in 0..4096 {
        rig.director.finish(serde_json::from_str::<Ticket>(&stored.to_string()).unwrap());
    }
    assert_eq!(rig.run(0), "");
    let stored = serde_json::to_string(&rig.game.tickets[0]).unwrap();
    rig.director.finish(serde_json::from_str(&stored).unwrap());
    assert_eq!(rig.run(0), "After.");
}

fn resuming(script: &str, save: &Save) -> Rig {
    let mut rig = Rig::load(script);
    rig.director.settings_mut().resumes_commands = true;
    assert_eq!(rig.director.restore(save), []);
    rig
}

#[test]
fn a_blocking_command_is_issued_again_if_the_game_asks() {
    let script = node("do hold to={dice(1000000)} #blocking\ndo next");
    let mut first = Rig::load(&script);
    first.start();
    let save = first.save();
    assert_eq!(loaded(&save, file(&script)), exact("! next / END"));

    let mut rig = resuming(&script.replace("do next", "A new line.\ndo next"), &save);
    assert_eq!(rig.run(500), format!("started, ! {}", first.game.done[0]));
    assert!(rig.view().blocking_command().unwrap().is_resumed());
    assert_eq!(rig.release(), "A new line.");
}

#[test]
fn a_lines_command_resumes_with_the_time_that_was_left() {
    let script = node("Hi\non show: do last ms=1000 #blocking");
    let mut first = Rig::load(&script);
    first.start();
    first.run(900);
    let mut rig = resuming(&script, &first.save());
    assert_eq!(rig.run(99), "started, Hi, ! last ms=1000");
    assert_eq!(rig.typed(), "");
    rig.run(300);
    assert_eq!((rig.typed(), rig.view().blocking_command()), ("Hi", None));
    assert_eq!(rig.press(Input::Leave), "left, END");
}

#[test]
fn no_damage_to_a_save_makes_a_patched_game_panic() {
    let script = format!(
        "{CHAPTER}<-> top\n{}? Beg -> top #once\n? Go\n",
        GIFT.replace("Bye.", "cycle:\n    A.\n    B.")
    );
    let good = saved_after(1, &["1"], &[("a.dlg", &script)]).to_json();
    let patched =
        script.replace("lantren", "lantern").replace("cellar", "vault").replace("? Go", "? Leave");
    let (mut rng, mut rigs) =
        (fastrand::Rng::with_seed(3), [&script, &patched].map(|it| Rig::load(it)));
    let digits = Vec::from_iter(good.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at));
    let mut opened = 0;
    for _ in 0..1500 {
        let mut damaged = good.clone().into_bytes();
        (0..rng.usize(1..12))
            .for_each(|_| damaged[digits[rng.usize(..digits.len())]] = rng.u8(b'0'..=b'9'));
        let Ok(save) = Save::from_json("", &damaged) else { continue };
        opened += 1;
        for rig in &mut rigs {
            rig.director.restore(&save);
            rig.transcript(&["1"]);
            assert!(Save::from_json("", rig.director.save().to_json().as_bytes()).is_ok());
        }
    }
    assert!(opened > 500, "{opened}");
}
