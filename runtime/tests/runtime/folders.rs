//! Projects on disk and in packs, and what they may reach.

use std::fs;
use std::path::{Path, PathBuf};

use cueline::{Changes, Code, Errors, Folder, Project};
use tempfile::TempDir;

use crate::support::{accepting, transcript};

/// A folder of these files, and the path of the project in it.
fn disk(files: &[(&str, &str)]) -> (TempDir, PathBuf) {
    let top = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain(&[("story/a.dlg", ":: a\nFog.\n")]) {
        fs::create_dir_all(top.path().join(name).parent().unwrap()).unwrap();
        fs::write(top.path().join(name), text).unwrap();
    }
    let story = top.path().join("story");
    (top, story)
}

fn assets(project: &Project) -> Vec<String> {
    let show = |asset: cueline::Asset| {
        format!("{}={}", asset.path(), str::from_utf8(&asset.bytes().unwrap()).unwrap())
    };
    project.assets().map(show).collect()
}

#[track_caller]
fn refusal(loaded: Result<Project, Errors>) -> String {
    loaded.unwrap_err().to_string()
}

fn plays(project: Project) -> Vec<String> {
    let mut director = accepting(project);
    director.play("", &mut ()).unwrap();
    transcript(&mut director, &[], &mut ())
}

const OUTSIDE: [(&str, &str); 5] = [
    ("story/cueline.toml", "[assets]\nportraits = \"../art\""),
    ("story/portraits/own.png", "inside"),
    ("art/own.png", "hidden by the project's"),
    ("art/cast/oda.png", "outside"),
    ("art/secret.dlg", "no script"),
];

#[test]
fn a_listed_folder_gives_its_assets_and_nothing_else() {
    let (top, story) = disk(&OUTSIDE);
    let project = Project::load(&story).unwrap();
    assert_eq!(assets(&project), ["portraits/cast/oda.png=outside", "portraits/own.png=inside"]);
    assert_eq!(project.diagnostics(), []);

    fs::write(story.join("cueline.toml"), "[assets]\nsounds = \"../gone\"").unwrap();
    let project = Project::load(&story).unwrap();
    assert_eq!((project.diagnostics()[0].code, project.diagnostics()[0].line), (Code::Missing, 2));

    fs::write(story.join("cueline.toml"), format!("assets.art = '{}'", top.path().display()))
        .unwrap();
    assert!(refusal(Project::load(&story)).contains("only on one machine"));
}

#[test]
fn no_path_in_a_manifest_leaves_the_project() {
    for key in [
        "scripts = [\"../*.dlg\"]",
        "theme = \"/etc/passwd\"",
        "plugins = ['..\\a.rhai']",
        "assets.\"../up\" = \"art\"",
    ] {
        let files = Changes::new().write("cueline.toml", key).write("a.dlg", ":: a\nFog.");
        assert!(refusal(Project::new(files)).contains("outside the project"), "{key}");
    }
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_project() {
    use std::os::unix::fs::symlink;
    let (top, story) = disk(&OUTSIDE);
    fs::write(top.path().join("private.png"), "private").unwrap();
    symlink(top.path(), story.join("up")).unwrap();
    symlink(&story, story.join("round")).unwrap();
    symlink("../private.png", top.path().join("art/link.png")).unwrap();
    assert_eq!(assets(&Project::load(&story).unwrap()).len(), 2);

    symlink("../art/secret.dlg", story.join("b.dlg")).unwrap();
    let said = refusal(Project::load(&story));
    assert!(said.contains("link to a file outside") && !said.contains("no script"), "{said}");
}

#[test]
fn a_pack_stands_in_for_a_folder_that_is_not_there() {
    let (top, story) = disk(&OUTSIDE);
    let project = Project::load(&story).unwrap();
    let (pack, expected) = (project.to_pack().unwrap(), assets(&project));
    fs::write(Folder::pack_path(story.join("")), &pack).unwrap();
    for gone in [&story, &top.path().join("art")] {
        fs::remove_dir_all(gone).unwrap();
    }
    for shipped in [
        Project::load(&story),
        Project::load(top.path().join("story.cuepack")),
        Project::from_pack(&pack),
    ] {
        let shipped = shipped.unwrap();
        assert_eq!(
            (assets(&shipped), shipped.to_pack().unwrap()),
            (expected.clone(), pack.clone())
        );
        assert_eq!(plays(shipped), ["Fog.", "END"]);
    }
}

#[test]
fn a_pack_of_one_script_is_that_script_alone() {
    let (_top, story) = disk(&[("story/0.dlg", ":: first\nRain.")]);
    let pack = Project::load(story.join("a.dlg")).unwrap().to_pack().unwrap();
    assert_eq!(plays(Project::from_pack(&pack).unwrap()), ["Fog.", "END"]);
    assert_eq!(Folder::pack_path("a.dlg"), Path::new("a.dlg.cuepack"));
}

#[test]
fn a_pack_that_is_cut_changed_or_newer_is_refused() {
    let pack =
        Project::new(Changes::new().write("a.dlg", ":: a\nFog.")).unwrap().to_pack().unwrap();
    for at in 0..pack.len() {
        let mut changed = pack.clone();
        changed[at] ^= 2;
        for bad in [&pack[..at], &changed] {
            assert!(refusal(Project::from_pack(bad)).contains("pack"));
        }
    }
    let newer = [&pack[..10], &[3], &pack[11..]].concat();
    assert!(refusal(Project::from_pack(&newer)).contains("format version 3"));
}

#[test]
fn a_file_whose_name_is_a_little_off_is_named_and_is_not_packed() {
    let (_top, story) = disk(&[
        ("story/b.dlg.txt", ":: b\nRain.\n"),
        ("story/notes.txt", "Later."),
        ("story/locales/German.csv", "id,translation\n"),
        ("story/artist.dlg", ":: c\nSun.\n"),
        ("story/cueline.toml", "assets.art = \"../nowhere\""),
    ]);
    let mut folder = Folder::open(&story).unwrap();
    let mut project = Project::new(folder.scan()).unwrap();
    let named =
        |project: &Project| Vec::from_iter(project.diagnostics().iter().map(|it| it.file.clone()));
    assert_eq!(named(&project), ["b.dlg.txt", "cueline.toml", "locales/German.csv"]);
    assert_eq!(named(&Project::from_pack(&project.to_pack().unwrap()).unwrap()).len(), 2);
    fs::remove_file(story.join("b.dlg.txt")).unwrap();
    project.apply(folder.scan()).unwrap();
    assert_eq!(named(&project).len(), 2);
}

#[test]
fn the_folder_of_tables_may_have_capitals() {
    let (_top, story) = disk(&[("story/Locales/de.po", "")]);
    assert!(Project::load(story).unwrap().story().locales().contains("de"));
}

#[cfg(feature = "yarn")]
#[test]
fn a_folder_that_a_yarn_project_names_is_there_whatever_it_holds() {
    let settings = r#"{"projectFileVersion": 3, "sourceFiles": ["*.yarn"], "baseLanguage": "en",
        "localisation": {"en": {"assets": "audio/en"}}}"#;
    let (_top, story) = disk(&[
        ("story/a.yarnproject", settings),
        ("story/b.yarn", "title: Start\n---\nRain.\n===\n"),
        ("story/audio/en/rain.mp3", ""),
        ("story/old.png/notes.txt", ""),
    ]);
    let project = Project::load(story).unwrap();
    for project in [Project::from_pack(&project.to_pack().unwrap()).unwrap(), project] {
        assert_eq!(project.diagnostics(), []);
        assert_eq!(Vec::from_iter(project.paths()), ["a.dlg", "a.yarnproject", "b.yarn"]);
    }
}

#[cfg(feature = "yaml")]
#[test]
fn a_writers_own_word_does_not_choose_the_kind_of_error() {
    let twice = Changes::new().write("a.yaml", "nodes:\n  limit: {}\n  limit: {}\n");
    let manifest = twice.write("cueline.toml", "scripts = [\"a.yaml\"]");
    assert!(
        refusal(Project::new(manifest)).contains("error[syntax]: the key `limit` is given twice")
    );
}

/// The link stands in for a file system that ignores letter case.
#[test]
fn a_listed_folder_in_the_wrong_letter_case_gets_a_warning_and_still_packs() {
    let manifest = ("story/cueline.toml", "[assets]\npictures = \"../Art\"");
    let (top, story) = disk(&[manifest, ("story/a.dlg", ":: a\nFog."), ("art/oda.png", "")]);
    if !top.path().join("Art").exists() {
        #[cfg(unix)]
        std::os::unix::fs::symlink("art", top.path().join("Art")).unwrap();
    }
    let project = Project::load(story).unwrap();
    let said = Vec::from_iter(project.diagnostics().iter().map(|it| &it.message));
    assert!(matches!(said[..], [it] if it.contains("`Art` for the folder `art`")), "{said:?}");
    assert_eq!(Project::from_pack(&project.to_pack().unwrap()).unwrap().assets().count(), 1);
}

#[test]
fn a_folder_that_is_not_there_says_where_its_pack_would_be() {
    let errors = cueline::Project::load("no-such-dialogue").unwrap_err();
    let pack = std::env::current_dir().unwrap().join("no-such-dialogue.cuepack");
    let help = errors.diagnostics()[0].help.as_deref().unwrap();
    assert!(help.contains(pack.to_str().unwrap()), "{help}");
}
