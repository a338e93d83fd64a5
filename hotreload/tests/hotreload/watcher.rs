//! The watcher, with each way that editors save.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use cueline::{Director, Folder, Project, Stage};
use cueline_hotreload::Watcher;
use tempfile::TempDir;

/// Only a watcher that misses a save waits this long.
const PATIENCE: Duration = Duration::from_secs(20);

const EDITED: &str = ":: quay\nThe tide is in.\n";

/// A watched project, with a conversation on its first line.
struct Desk {
    watcher: Watcher,
    director: Director,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        Self::with_early_edit(|_| {})
    }

    /// `edit` gets the script's path between the first scan and the start of watching.
    fn with_early_edit(edit: impl FnOnce(PathBuf)) -> Self {
        let folder = tempfile::Builder::new().prefix("project").tempdir().unwrap();
        fs::write(folder.path().join("quay.dlg"), ":: quay\nThe tide is out.\n").unwrap();
        let mut files = Folder::open(folder.path()).unwrap();
        let mut director = Director::new(Project::new(files.scan()).unwrap());
        director.play("quay", &mut ()).unwrap();
        director.update(0.0, &mut ());
        edit(folder.path().join("quay.dlg"));
        Self { watcher: Watcher::new(files).unwrap(), director, folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn line(&self) -> Option<String> {
        Some(self.director.view(Stage::MAIN)?.line()?.0.to_string())
    }

    /// Applies what is saved until `is_done`. A slow machine may see one save in several parts.
    fn follow(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            let changes = self.watcher.wait(PATIENCE).expect("the watcher missed a save");
            let _ = self.director.apply(changes);
            self.director.update(0.0, &mut ());
        }
    }

    /// Sees one save through, after which the watcher is at rest.
    fn settle(&mut self) {
        let count = self.scripts().len();
        fs::write(self.path(&format!("inn{count}.dlg")), ":: inn\nWarm.\n").unwrap();
        self.follow(|desk| desk.scripts().len() > count);
    }

    fn expect_the_edit(&mut self) {
        self.follow(|desk| desk.line().as_deref() != Some("The tide is out."));
        assert_eq!(self.line().as_deref(), Some("The tide is in."));
    }

    fn scripts(&self) -> Vec<&str> {
        self.director.project().script_paths().collect()
    }
}

#[test]
fn a_save_in_place_changes_the_line() {
    let mut desk = Desk::new();
    fs::write(desk.path("quay.dlg"), EDITED).unwrap();
    desk.expect_the_edit();
}

#[test]
fn a_save_by_rename_changes_the_line() {
    let mut desk = Desk::new();
    fs::write(desk.path("quay.dlg.tmp"), EDITED).unwrap();
    fs::rename(desk.path("quay.dlg.tmp"), desk.path("quay.dlg")).unwrap();
    desk.expect_the_edit();
}

#[test]
fn a_save_that_first_moves_the_file_away_changes_the_line() {
    let mut desk = Desk::new();
    fs::rename(desk.path("quay.dlg"), desk.path("quay.dlg~")).unwrap();
    fs::write(desk.path("quay.dlg"), EDITED).unwrap();
    fs::remove_file(desk.path("quay.dlg~")).unwrap();
    desk.expect_the_edit();
}

#[test]
fn a_save_before_watching_began_is_not_lost() {
    Desk::with_early_edit(|script| fs::write(script, EDITED).unwrap()).expect_the_edit();
}

#[test]
fn a_broken_save_leaves_the_line_until_it_is_mended() {
    let mut desk = Desk::new();
    fs::write(desk.path("quay.dlg"), ":: quay\nThe tide is in.\n-> nowhere\n").unwrap();
    desk.follow(|desk| !desk.director.project().diagnostics().is_empty());
    assert_eq!(desk.line().as_deref(), Some("The tide is out."));
    fs::write(desk.path("quay.dlg"), EDITED).unwrap();
    desk.expect_the_edit();
    assert_eq!(desk.director.project().diagnostics(), []);
}

#[test]
fn scripts_come_and_go_with_their_files_and_folders() {
    let mut desk = Desk::new();
    fs::write(desk.path("inn.dlg"), ":: inn\nWarm.\n").unwrap();
    fs::create_dir(desk.path("hills")).unwrap();
    fs::write(desk.path("hills/mill.dlg"), ":: mill\nDusty.\n").unwrap();
    desk.follow(|desk| desk.scripts().len() == 3);
    assert_eq!(desk.scripts(), ["hills/mill.dlg", "inn.dlg", "quay.dlg"]);

    fs::remove_file(desk.path("inn.dlg")).unwrap();
    desk.follow(|desk| desk.scripts().len() == 2);
    fs::remove_dir_all(desk.path("hills")).unwrap();
    desk.follow(|desk| desk.scripts().len() == 1);
    assert_eq!(desk.line().as_deref(), Some("The tide is out."));
}

#[test]
fn an_editors_own_files_are_no_part_of_a_change() {
    let desk = Desk::new();
    for litter in [".quay.dlg.swp", "quay.dlg~", ".#quay.dlg", "4913"] {
        fs::write(desk.path(litter), "litter").unwrap();
    }
    fs::write(desk.path("quay.dlg"), EDITED).unwrap();
    assert_eq!(desk.watcher.wait(PATIENCE).unwrap().paths().collect::<Vec<_>>(), ["quay.dlg"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_save_is_read_only_when_it_is_whole() {
    use std::io::Write;
    let mut desk = Desk::new();
    desk.settle();
    let mut file = fs::File::create(desk.path("quay.dlg")).unwrap();
    for part in [":: quay\n", "The tide", " is in.\n"] {
        file.write_all(part.as_bytes()).unwrap();
        assert!(desk.watcher.wait(Duration::from_millis(800)).is_none());
    }
    drop(file);
    desk.expect_the_edit();
}

#[test]
fn a_branch_switch_is_one_change_however_slow_it_is() {
    let mut desk =
        Desk::with_early_edit(|script| fs::create_dir(script.with_file_name(".git")).unwrap());
    desk.settle();
    fs::write(desk.path(".git/index.lock"), "").unwrap();
    fs::remove_file(desk.path("quay.dlg")).unwrap();
    for number in 0..300 {
        fs::write(desk.path(&format!("{number}.dlg")), format!(":: n\nLine {number}.\n")).unwrap();
        if number % 150 == 0 {
            assert!(desk.watcher.wait(Duration::from_millis(500)).is_none());
        }
    }
    fs::write(desk.path("quay.dlg"), EDITED).unwrap();
    fs::rename(desk.path(".git/index.lock"), desk.path(".git/index")).unwrap();
    let changes = desk.watcher.wait(PATIENCE).unwrap();
    assert_eq!(changes.paths().count(), 301);
    desk.director.apply(changes).unwrap();
    desk.director.update(0.0, &mut ());
    assert_eq!(desk.line().as_deref(), Some("The tide is in."));
}

#[test]
fn the_line_follows_its_file_into_a_folder_that_is_then_renamed() {
    let mut desk = Desk::new();
    fs::create_dir(desk.path("act.1")).unwrap();
    fs::rename(desk.path("quay.dlg"), desk.path("act.1/pier.dlg")).unwrap();
    desk.follow(|desk| desk.scripts() == ["act.1/pier.dlg"]);
    fs::rename(desk.path("act.1"), desk.path("act.2")).unwrap();
    desk.follow(|desk| desk.scripts() == ["act.2/pier.dlg"]);
    fs::write(desk.path("act.2/pier.dlg"), EDITED).unwrap();
    desk.expect_the_edit();
}

#[test]
fn a_folder_that_is_moved_out_takes_its_scripts() {
    let (mut desk, outside) = (Desk::new(), tempfile::tempdir().unwrap());
    fs::create_dir(desk.path("act.1")).unwrap();
    fs::write(desk.path("act.1/mill.dlg"), ":: mill\nDusty.\n").unwrap();
    desk.follow(|desk| desk.scripts().len() == 2);
    fs::rename(desk.path("act.1"), outside.path().join("act.1")).unwrap();
    desk.follow(|desk| desk.scripts().len() == 1);
}

#[test]
#[cfg(target_os = "linux")]
fn the_whole_project_can_be_swapped_for_a_copy() {
    let (mut desk, outside) = (Desk::new(), tempfile::tempdir().unwrap());
    desk.settle();
    let copy = outside.path().join("copy");
    fs::create_dir(&copy).unwrap();
    fs::write(copy.join("quay.dlg"), EDITED).unwrap();
    fs::rename(desk.folder.path(), outside.path().join("old")).unwrap();
    assert!(desk.watcher.wait(Duration::from_millis(400)).is_none());
    fs::rename(copy, desk.folder.path()).unwrap();
    desk.expect_the_edit();
    desk.settle();
}

#[test]
fn pictures_fonts_sounds_and_themes_come_as_only_what_changed() {
    let mut desk = Desk::new();
    for name in ["face.png", "hand.ttf", "bell.ogg", "night.toml", "host.rhai"] {
        for content in ["#", "##"] {
            fs::write(desk.path(name), content).unwrap();
            let changes = desk.watcher.wait(PATIENCE).unwrap();
            assert_eq!(changes.paths().collect::<Vec<_>>(), [name]);
            desk.director.apply(changes).unwrap();
        }
    }
    let sizes = desk.director.project().assets().map(|asset| asset.bytes().unwrap().len());
    assert_eq!(sizes.collect::<Vec<_>>(), [2; 3]);
}

#[test]
fn a_folder_that_the_manifest_comes_to_list_is_watched_too() {
    let (mut desk, art) = (Desk::new(), tempfile::Builder::new().prefix("art").tempdir().unwrap());
    let count = |desk: &Desk| desk.director.project().assets().count();
    fs::write(art.path().join("oda.png"), "one").unwrap();
    let name = art.path().file_name().unwrap().to_string_lossy();
    fs::write(desk.path("cueline.toml"), format!("assets.art = \"../{name}\"")).unwrap();
    desk.follow(|desk| count(desk) == 1);
    desk.settle();
    fs::write(art.path().join("pim.png"), "two").unwrap();
    desk.follow(|desk| count(desk) == 2);
}

#[test]
fn a_folder_of_assets_is_watched_again_once_it_is_made_anew() {
    let (mut desk, outside) = (Desk::new(), tempfile::tempdir().unwrap());
    let art = outside.path().join("art");
    let manifest =
        format!("assets.art = '../{}/art'", outside.path().file_name().unwrap().display());
    fs::write(desk.path("cueline.toml"), manifest).unwrap();
    desk.settle();
    for _ in 0..2 {
        fs::create_dir(&art).unwrap();
        fs::write(art.join("oda.png"), "picture").unwrap();
        desk.follow(|desk| desk.director.project().assets().count() == 1);
        fs::remove_dir_all(&art).unwrap();
        desk.follow(|desk| desk.director.project().assets().count() == 0);
    }
}

#[test]
fn a_folder_of_assets_whose_parent_was_replaced_is_watched_from_the_next_save() {
    let (mut desk, outside) = (Desk::new(), tempfile::tempdir().unwrap());
    let (top, art) = (outside.path(), outside.path().join("out/art"));
    fs::create_dir_all(&art).unwrap();
    let manifest = format!("assets.art = '../{}/out/art'", top.file_name().unwrap().display());
    fs::write(desk.path("cueline.toml"), manifest).unwrap();
    desk.settle();
    fs::rename(top.join("out"), top.join("old")).unwrap();
    fs::create_dir_all(&art).unwrap();
    desk.settle();
    desk.settle();
    fs::write(art.join("oda.png"), "picture").unwrap();
    desk.follow(|desk| desk.director.project().assets().count() == 1);
}

/// A write through a hard link elsewhere raises no event in the project's folder, as on a network drive.
#[test]
fn polling_sees_a_save_that_the_system_does_not_report() {
    if std::env::var_os("CUELINE_POLL").is_none() {
        let mut this_test = std::process::Command::new(std::env::current_exe().unwrap());
        let output = this_test.arg("polling_sees").env("CUELINE_POLL", "1").output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        return assert!(printed.contains(" 1 passed"), "{printed}");
    }
    let (mut desk, elsewhere) = (Desk::new(), tempfile::tempdir().unwrap());
    let link = elsewhere.path().join("link");
    fs::hard_link(desk.path("quay.dlg"), &link).unwrap();
    desk.settle();
    fs::write(link, EDITED).unwrap();
    desk.expect_the_edit();
}
