//! Continuing, slots, and files that are damaged, newer or unwritable.

use cueline::{Backlog, Value};
use tempfile::tempdir;

use crate::tester::{FERRY, Tester, project};

#[test]
fn a_restart_continues_on_the_same_line_with_the_same_dice_and_backlog() {
    let (home, project) = (tempdir().unwrap(), project(&[]));
    let mut tester = Tester::start(home.path(), &project);
    assert_eq!(tester.buttons(), ["New game", "Settings", "Quit"]);
    tester.tap(&["New game"]);
    tester.choose(0);
    let backlog = |it: &Tester| it.player.director().plugin::<Backlog>().unwrap().entries().count();
    let (line, said) = (tester.line(), backlog(&tester));
    assert!(line.starts_with("Oda: The die says"), "{line}");

    // Nothing is closed in good order, as when the power fails.
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["Continue"]);
    assert_eq!((tester.line(), backlog(&tester)), (line, said));
    assert_eq!(tester.saved("coins"), Value::from(1));
}

#[test]
fn a_slot_keeps_its_place_and_is_replaced_only_after_a_question() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    tester.tap(&["New game", "Menu", "Save", "Slot 2", "Close", "Resume"]);
    tester.choose(1);
    tester.tap(&["Menu", "Save", "Slot 2", "No", "Close", "Load", "Slot 2"]);
    assert_eq!(tester.line(), "Oda: You have 4.");

    tester.choose(1);
    tester.tap(&["Menu", "Save", "Slot 2", "Yes", "Close", "Title screen"]);
    tester.tap(&["New game", "Yes", "Menu", "Load", "Slot 2"]);
    assert_eq!(tester.line(), "Oda: Brave.");
}

#[test]
fn continue_takes_the_newest_save_and_a_new_game_forgets_the_last() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    tester.tap(&["New game"]);
    tester.choose(0);
    tester.tap(&["Menu", "Save", "Slot 6", "Close", "Title screen", "New game", "Yes"]);
    assert_eq!(tester.line(), "Oda: You have 4.");
    tester.tap(&["Menu", "Title screen", "Continue"]);
    assert_eq!(tester.line(), "Oda: You have 4.");
}

#[test]
fn a_save_outlives_a_newer_export() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    tester.tap(&["New game"]);
    tester.choose(1);

    let edited = FERRY.replace(":: quay\n", ":: quay\nDawn.\n").replace("Brave.", "Brave of you.");
    let mut tester = Tester::start(home.path(), &project(&[("ferry.dlg", &edited)]));
    tester.tap(&["Continue"]);
    assert_eq!(tester.line(), "Oda: Brave of you.");
}

#[test]
fn a_save_whose_place_is_gone_says_so_and_keeps_its_variables() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    tester.tap(&["New game"]);
    tester.choose(0);

    let other = "declare coins = 4\n:: inn\nA bed costs {coins}.\n";
    let mut tester = Tester::start(home.path(), &project(&[("ferry.dlg", other)]));
    tester.tap(&["Continue"]);
    assert_eq!(tester.buttons(), ["Close"]);
    tester.tap(&["Close"]);
    assert_eq!(tester.line(), "A bed costs 1.");
}

#[test]
fn a_file_that_cannot_be_read_is_not_loaded_and_never_lost() {
    let newer = r#"{"format":"cueline-player-slot","version":2,"more":true}"#;
    for text in [newer, r#"{"format":"cueline-pl"#, ""] {
        let home = tempdir().unwrap();
        let saves = home.path().join("saves");
        std::fs::create_dir(&saves).unwrap();
        std::fs::write(saves.join("autosave.json"), text).unwrap();
        let mut tester = Tester::start(home.path(), &project(&[]));
        assert!(!tester.buttons().contains(&"Continue"));
        tester.tap(&["Load", "Autosave", "Close", "New game", "Yes"]);
        assert_eq!(tester.saved("coins"), Value::from(4));
        let mut files = saves.read_dir().unwrap().map(|it| std::fs::read(it.unwrap().path()));
        assert!(files.any(|kept| kept.unwrap() == text.as_bytes()));
    }
}

#[test]
fn where_nothing_can_be_saved_that_is_said_once_and_notes_still_come_back() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    std::fs::write(home.path().join("saves"), "a file, where the folder would be").unwrap();
    tester.tap(&["New game", "Close"]);
    tester.choose(1);
    assert_eq!(tester.line(), "Oda: Brave.");
    tester.note("Is it?");
    tester.tap(&["Close", "Menu", "Export notes", "Close"]);
    // Windows finds no notes below a file, where other systems cannot read them and that is said too.
    tester.tap(if cfg!(windows) { &["Resume"] } else { &["Close", "Resume"] });
    std::fs::remove_file(home.path().join("saves")).unwrap();
    assert!(tester.export_notes().contains("line: `Oda: Brave.`\n# ^ Note 1: Is it?\n"));
}
