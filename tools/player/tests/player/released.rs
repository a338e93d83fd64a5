//! What the first player stored opens in this one. The files in `released/` never change.

use std::io::Cursor;
use std::path::Path;

use cueline::Project;
use cueline_player::{Bundle, BundleError};

use crate::tester::{Tester, replays};

const BUNDLE: &[u8] = include_bytes!("../released/1/story.bundle");

#[test]
fn version_1_of_a_bundle_a_slot_settings_and_notes_opens_whole() {
    let (home, frozen) = (tempfile::tempdir().unwrap(), Path::new("tests/released/1/saves"));
    std::fs::create_dir(home.path().join("saves")).unwrap();
    for file in frozen.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), home.path().join("saves").join(file.file_name())).unwrap();
    }
    let bundle = Bundle::at_end_of(Cursor::new([b"a program", BUNDLE].concat())).unwrap().unwrap();
    let project = Project::from_pack(&bundle.pack).unwrap();
    assert_eq!(bundle.name, "folder");
    let mut tester = Tester::of_bundle(home.path(), bundle);
    assert_eq!(tester.player.title(), "Die Fähre");
    tester.tap(&["Continue"]);
    assert_eq!(tester.line(), "Oda: Welcome, Pim.");

    let frozen_plan = include_str!("../released/1/notes.testplan");
    replays(frozen_plan, &project);
    let plan = tester.export_notes();
    let is_kept = |row: &&str| !row.starts_with('#') || row.starts_with("# ^");
    assert!(plan.lines().filter(is_kept).eq(frozen_plan.lines().filter(is_kept)), "{plan}");
    tester.tap(&["Menu", "Load", "Slot 1"]);
    assert_eq!(tester.line(), "Oda: Du hast 4.");
}

#[test]
fn a_bundle_that_is_cut_or_newer_is_refused_and_other_files_have_none() {
    let read = |bytes: &[u8]| Bundle::at_end_of(Cursor::new(bytes));
    for start in [1, BUNDLE.len() - 30, BUNDLE.len() - 20] {
        assert!(matches!(read(&BUNDLE[start..]), Err(BundleError::Damaged)));
    }
    let mut newer = BUNDLE.to_vec();
    newer[BUNDLE.len() - 20] = 2;
    assert!(matches!(read(&newer), Err(BundleError::TooNew(2))));
    assert!(matches!([read(b""), read(&[7; 100])], [Ok(None), Ok(None)]));
}
