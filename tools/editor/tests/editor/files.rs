//! Every way in which work could be lost.

use std::path::Path;

use cueline::talks::Database;
use egui::Key;

use crate::rig::{CTRL, Desk, NONE, Rig};

/// A desk whose file has one line, `Halt.`
fn desk() -> Desk {
    let desk = Desk::new();
    let mut rig = desk.open();
    rig.press(CTRL, Key::Enter);
    rig.write("Halt.");
    rig.press(CTRL, Key::S);
    desk
}

fn extend(rig: &mut Rig) {
    rig.click_at(rig.card("Halt.").center());
    rig.press(NONE, Key::Enter);
    rig.write(" Now.");
}

#[test]
fn one_changed_word_changes_nothing_else_down_to_the_encoding() {
    let desk = desk();
    let styled = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let unknown = desk.text().replacen("is_root:", "studio: (take: 3), is_root:", 1);
    let before = styled(&Database::parse("", unknown.as_bytes()).unwrap().to_string());
    desk.write(&before);
    let mut rig = desk.open();
    extend(&mut rig);
    assert_eq!(desk.text(), before);
    rig.press(CTRL, Key::S);
    assert!(before.contains("studio: (take: 3)"));
    assert_eq!(desk.text(), before.replace("Halt.", "Halt. Now."));
}

#[test]
fn comments_are_kept_without_a_question_and_so_is_one_added_outside() {
    let desk = desk();
    let before = format!(
        "// Ask about the tone.\n{}",
        desk.text().replace("\"Halt.\",", "\"Halt.\", // Loud.")
    );
    desk.write(&before);
    let mut rig = desk.open();
    let before = before + "// Recorded in May.\n";
    desk.write(&before);
    rig.until("read again", |rig| rig.shows("has been read again"));
    extend(&mut rig);
    rig.press(CTRL, Key::S);
    assert!(before.contains("// Loud."));
    assert_eq!(desk.text(), before.replace("Halt.", "Halt. Now."));
}

#[test]
fn another_layout_is_not_dropped_without_a_warning() {
    let desk = desk();
    desk.write(desk.text().replace("is_root: false,\n", "is_root: false, /* Really. */"));
    let mut rig = desk.open();
    extend(&mut rig);
    rig.press(CTRL, Key::S);
    assert!(rig.shows("Its layout") && !rig.shows("Really") && !desk.text().contains("Now."));
    rig.click("Save anyway");
    assert!(desk.text().contains("Halt. Now.") && desk.text().contains("/* Really. */"));
}

#[test]
fn closing_asks_about_unsaved_work() {
    let desk = desk();
    let mut rig = desk.open();
    extend(&mut rig);
    rig.press(CTRL, Key::Q);
    rig.click("Cancel");
    assert!(!rig.editor.is_closed() && !desk.text().contains("Now."));
    rig.press(CTRL, Key::Q);
    rig.click("Save");
    assert!(rig.editor.is_closed() && desk.text().contains("Halt. Now."));
}

#[test]
fn unsaved_work_is_recovered_after_a_crash() {
    let desk = desk();
    extend(&mut desk.open());
    assert!(!desk.text().contains("Now."));
    let mut rig = desk.open();
    rig.click("Recover");
    rig.press(CTRL, Key::S);
    assert!(desk.text().contains("Halt. Now."));
    drop(rig);
    assert!(!desk.open().shows("Recover"));
}

#[test]
fn a_stored_draft_is_recovered() {
    let desk = desk();
    let file = desk.file().canonicalize().unwrap();
    let of_file = xxhash_rust::xxh3::xxh3_64(file.as_os_str().as_encoded_bytes());
    let draft = format!(".drafts/{of_file:016x}-0000000000000000-gone.dialogue.ron");
    std::fs::create_dir_all(desk.path(".drafts")).unwrap();
    std::fs::write(desk.path(&draft), include_str!("draft-1.dialogue.ron")).unwrap();
    let mut rig = desk.open();
    rig.click("Recover");
    rig.until("recovered", |rig| rig.shows("One bed."));
}

#[test]
fn a_change_made_outside_is_taken_in_or_asked_about() {
    let desk = desk();
    let (mut rig, original) = (desk.open(), desk.text());
    desk.write(original.replace("Stranger", "Sentry"));
    rig.until("read again", |rig| rig.shows("Sentry"));

    extend(&mut rig);
    desk.write(original.replace("Stranger", "Night watch"));
    rig.until("told", |rig| rig.shows("and so has your copy"));
    rig.press(CTRL, Key::S);
    assert!(desk.text().contains("Night watch"));
    rig.click("Replace");
    assert!(desk.text().contains("Halt. Now."));
}

#[test]
fn a_file_that_does_not_parse_gives_its_line_and_opens_once_it_is_mended() {
    let desk = desk();
    let whole = desk.text();
    let broken = whole.replace("\"Halt.\"", "Halt!");
    let line = broken.lines().position(|it| it.contains("Halt!")).unwrap() + 1;
    desk.write(&broken);
    let mut rig = desk.open();
    rig.press(CTRL, Key::S);
    assert!(rig.shows(&format!("gate.dialogue.ron:{line}:")), "{:#?}", rig.texts());
    assert_eq!(desk.text(), broken);
    desk.write(whole);
    rig.until("opened", |rig| rig.shows("2 entries"));
}

/// `.ci/run` has this rewrite a copy of the conformance databases, and then plays their cases.
#[test]
fn each_database_opens_and_saves_with_nothing_changed() {
    let desk = Desk::new();
    let office = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../dialogue-data/scripts/tide-office.dialogue.ron");
    desk.write(std::fs::read(office).unwrap());
    let others = std::env::var_os("CUELINE_RESAVE").map(|it| std::fs::read_dir(it).unwrap());
    let others = others.into_iter().flatten().map(|it| it.unwrap().path());
    for file in others.filter(|it| it.to_string_lossy().ends_with(".ron")).chain([desk.file()]) {
        let before = Database::parse("", &std::fs::read(&file).unwrap()).unwrap();
        let mut rig = Rig::new(&file, desk.path(".drafts"));
        rig.press(CTRL, Key::S);
        if rig.shows("will drop") {
            rig.click("Save anyway");
        }
        assert!(rig.shows("Saved "), "{file:?}: {:#?}", rig.texts());
        assert_eq!(Database::parse("", &std::fs::read(&file).unwrap()).unwrap(), before);
    }
}
