//! Tables and media that are read only when they are wanted, and projects that compile on several threads.

use std::fs;
use std::path::Path;

use cueline::{Changes, Director, EventKind, Folder, Project, Stage};

use crate::support::{accepting, brief, transcript};

const SCRIPT: &str = ":: a\nFog. #line:fog\n";
const MISTAKE: &str = "msgstr \"of nothing\"\n";

/// A table of a megabyte, of which one row is in use.
fn table(fog: &str) -> String {
    let row = |n| {
        format!(
            "#. Said on the quay, in the rain.\nmsgctxt \"old{n}\"\nmsgid \"Row {n} of the first draft\"\nmsgstr \"Zeile {n}\"\n\n"
        )
    };
    (0..10_000)
        .map(row)
        .chain([format!("msgctxt \"fog\"\nmsgid \"Fog.\"\nmsgstr \"{fog}\"\n")])
        .collect()
}

fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("locales")).unwrap();
    fs::write(folder.path().join("a.dlg"), SCRIPT).unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn plays(director: &mut Director, locale: &str) -> Vec<String> {
    director.set_locale(Some(locale));
    director.play("a", &mut ()).unwrap();
    transcript(director, &[], &mut ())
}

/// A project, and the most bytes that loading it held at once.
fn loaded(path: &Path) -> (Project, u64) {
    let mut project = None;
    let heap = allocation_counter::measure(|| project = Some(Project::load(path).unwrap()));
    (project.unwrap(), heap.bytes_max)
}

#[test]
fn neither_a_folder_nor_its_pack_reads_a_large_table_or_a_sound_until_it_is_wanted() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (de, fr, noise) =
        (table("Nebel."), table("Brume."), Vec::from_iter((0..1 << 20).map(|_| rng.u8(..))));
    let top = folder(&[
        ("locales/de.po", de.as_bytes()),
        ("locales/fr.po", fr.as_bytes()),
        ("sea.ogg", &noise),
    ]);
    let pack = Project::load(top.path()).unwrap().to_pack().unwrap();
    assert!(pack.len() < noise.len() + (de.len() + fr.len()) / 6, "{}", pack.len());
    fs::write(top.path().join("all.cuepack"), pack).unwrap();
    for path in [top.path().to_owned(), top.path().join("all.cuepack")] {
        let (project, heap) = loaded(&path);
        assert!(heap < 200_000, "{heap}");
        assert!(*project.assets().next().unwrap().bytes().unwrap() == noise);
        let mut director = accepting(project);
        assert_eq!(plays(&mut director, "fr-CA"), ["Brume.", "END"]);
        assert_eq!(plays(&mut director, "de"), ["Nebel.", "END"]);
    }
}

#[test]
fn a_requested_locale_comes_with_a_later_update_on_the_same_line() {
    let top = folder(&[("locales/de.po", table("Nebel.").as_bytes())]);
    let mut director: Director = Director::load(top.path()).unwrap();
    let line =
        |director: &Director| director.view(Stage::MAIN).unwrap().line().unwrap().0.to_string();
    director.play("a", &mut ()).unwrap();
    director.update(0.0, &mut ());
    director.request_locale(Some("de"));
    assert_ne!(director.locale(), "de");
    while director.locale() != "de" {
        assert_eq!(line(&director), "Fog.");
        director.update(0.0, &mut ());
    }
    assert_eq!(line(&director), "Nebel.");
    director.request_locale(None);
    director.request_locale(Some("de"));
    assert_eq!(director.locale(), "de", "a table is read only once");
}

#[test]
fn a_mistake_in_a_large_table_is_told_when_it_is_read_and_stops_the_tools() {
    let top = folder(&[("locales/de.po", (table("Nebel.") + "\n#\n" + MISTAKE).as_bytes())]);
    let (project, wanted) =
        (Project::load(top.path()).unwrap(), "error[syntax] locales/de.po:50006");
    assert_eq!(brief(&project.to_pack().unwrap_err().diagnostics()[0]), wanted);
    #[cfg(feature = "tools")]
    {
        use cueline::tools::{TableFormat, check, update_tables};
        let fresh = || Project::load(top.path()).unwrap();
        assert!(check(&fresh(), &[]).iter().any(|it| brief(it) == wanted));
        assert!(update_tables(&fresh(), "de", TableFormat::Po, &[]).is_err());
    }
    assert_eq!(plays(&mut accepting(project), "de"), [wanted, "Nebel.", "END"]);
}

#[test]
fn an_edit_to_a_large_table_is_read_at_once_and_a_broken_one_changes_nothing() {
    let top = folder(&[("locales/de.po", table("Nebel.").as_bytes())]);
    let mut files = Folder::open(top.path()).unwrap();
    let mut director = accepting(Project::new(files.scan()).unwrap());
    assert_eq!(plays(&mut director, "de")[0], "Nebel.");
    fs::write(top.path().join("locales/de.po"), table("Dunst.") + "\n#\n" + MISTAKE).unwrap();
    assert!(director.apply(files.scan()).is_err());
    assert_eq!(plays(&mut director, "de")[0], "Nebel.");
    fs::write(top.path().join("locales/de.po"), table("Dichter Dunst.")).unwrap();
    director.apply(files.scan()).unwrap();
    assert_eq!(plays(&mut director, "de")[0], "Dichter Dunst.");
}

#[test]
fn damage_to_what_a_pack_on_disk_has_not_read_yet_is_named_when_it_is() {
    let top = folder(&[("locales/de.po", table("Nebel.").as_bytes())]);
    let mut pack = Project::load(top.path()).unwrap().to_pack().unwrap();
    *pack.last_mut().unwrap() ^= 1;
    assert!(Project::from_pack(&pack).is_err());
    fs::write(top.path().join("all.cuepack"), pack).unwrap();
    let mut director: Director = Director::load(top.path().join("all.cuepack")).unwrap();
    director.set_locale(Some("de"));
    let told = Vec::from_iter(director.step(&mut ()).map(|event| event.kind));
    assert!(
        matches!(&told[..], [EventKind::Diagnostic(it)] if it.file == "locales/de.po" && it.message.contains("damaged"))
    );
    assert_eq!(plays(&mut director, "de")[1..], ["Fog.", "END"]);
}

#[test]
fn many_files_compile_together_as_they_do_one_by_one() {
    let script = |n| {
        let lines = "The tide is out, and the boats lie on their sides.\n".repeat(100);
        (
            format!("s{n:02}.dlg"),
            format!(":: n{n}\n{lines}He [sighs] nods {n}.\n-> s{:02}\n", (n + 1) % 40),
        )
    };
    let write = |changes: Changes, (name, text): (String, String)| changes.write(&name, text);
    let together = Project::new((0..40).map(script).fold(Changes::new(), write)).unwrap();
    let mut in_turn = Project::default();
    (0..40).map(script).for_each(|file| _ = in_turn.apply(write(Changes::new(), file)));
    assert_eq!(together.diagnostics().len(), 40);
    assert_eq!(together.diagnostics(), in_turn.diagnostics());
    assert!(together.script_paths().eq(in_turn.script_paths()));
}
