//! `tools::diff`, and the patches that it records.

use cueline::tools::{self, Diff, Fate, ScriptFormat};
use cueline::{Changes, Code, Project, Severity};

use super::{Files, loaded, recorded, saved_after, saved_on_line};
use crate::rig::{file, node, problems};
use crate::support::changes;

const PATCHES: &str = "cueline-patches.toml";

fn diff(old: Files<'_>, new: Files<'_>) -> Diff {
    let [old, new] = [old, new].map(|files| Project::new(changes(files)).unwrap());
    tools::diff(&old, &new).unwrap()
}

fn warnings(diff: &Diff) -> Vec<Code> {
    diff.findings.iter().filter(|it| it.severity == Severity::Warning).map(|it| it.code).collect()
}

fn record(old: Files<'_>, new: Files<'_>) -> String {
    String::from_utf8(diff(old, new).record.unwrap().bytes).unwrap()
}

/// The manifest with the line that the help of a finding gives.
fn mended(diff: &Diff, code: Code) -> String {
    let help = diff.findings.iter().find(|it| it.code == code).unwrap().help.as_ref().unwrap();
    format!("[migrate]\n{}\n", help.split('`').nth(1).unwrap())
}

const INN: &str = ":: hall\nWelcome to the inn.\nMind the low beam.\n-> cellar\n:: cellar\nBarrels line every wall.\n-> yard\n:: yard\nThe hens are asleep.\n? Wake them\n? Go\n";

#[test]
fn every_place_is_kept_moved_or_lost() {
    let new = INN.replace("Mind the low beam.\n", "").replace("cellar", "vault");
    let diff = diff(&[("a.dlg", INN)], &[("a.dlg", &new)]);
    let rows = diff
        .places
        .iter()
        .map(|it| (it.fate, it.count, it.from.line, it.to.as_ref().unwrap().line));
    let wanted = [
        (Fate::Kept, 1, 2, 2),
        (Fate::Lost, 1, 3, 3),
        (Fate::Moved, 1, 6, 5),
        (Fate::Kept, 2, 8, 7),
    ];
    assert_eq!((Vec::from_iter(rows), warnings(&diff)), (wanted.to_vec(), vec![Code::PlaceLost]));
}

#[test]
fn the_same_project_has_no_findings_and_no_record() {
    let same = diff(&[("a.dlg", INN)], &[("a.dlg", &format!("// A comment.\n{INN}"))]);
    assert_eq!((same.findings, same.record), (vec![], None));
}

#[test]
fn each_loss_comes_with_the_line_that_mends_it() {
    let old = "declare gold = 0\n:: top\nset gold += 1\n? Beg for a coin #once:ever\n? Stay\n? Go\n:: old\nA scene {visited('old')}.\n";
    let cases = [
        (Code::VariableUnused, old.replace("gold", "purse")),
        (
            Code::CountLost,
            old.replace("? Beg for a coin #once:ever\n", "")
                .replace("? Go", "? Go\n? Plead poverty #once:ever"),
        ),
        (
            Code::CountLost,
            old.replace(":: old\nA scene {visited('old')}.", ":: fresh\nOther words entirely."),
        ),
    ];
    for (code, new) in cases {
        let first = diff(&[("a.dlg", old)], &[("a.dlg", &new)]);
        assert!(warnings(&first).contains(&code), "{:#?}", first.findings);
        let manifest = mended(&first, code);
        let files = [("a.dlg", new.as_str()), ("cueline.toml", &manifest)];
        assert_eq!(warnings(&diff(&[("a.dlg", old)], &files)), [], "{manifest}");
        let (_, played) = loaded(&saved_after(1, &["1"], &[("a.dlg", old)]), changes(&files));
        assert_eq!(played, "? Stay | Go", "{manifest}");
    }
}

#[test]
fn a_cut_node_is_a_warning_until_the_manifest_says_where_it_resumes() {
    let cut =
        INN.replace(":: cellar\nBarrels line every wall.\n-> yard\n", "").replace("cellar", "yard");
    let first = diff(&[("a.dlg", INN)], &[("a.dlg", &cut)]);
    let manifest = mended(&first, Code::PlaceLost);
    assert_eq!(manifest, "[migrate]\nresume = { \"a/cellar\" = \"a/yard\" }\n");
    assert!(
        !first.is_harmless()
            && diff(&[("a.dlg", INN)], &[("a.dlg", &cut), ("cueline.toml", &manifest)])
                .is_harmless()
    );
}

#[test]
fn stale_translations_and_recordings_are_named_until_they_are_redone() {
    let script = |text: &str| node(&format!("{text} voice=north #line:n\nAs you like."));
    let table = |source: &str, text: &str| {
        format!("msgctxt \"n\"\nmsgid \"{source}\"\nmsgstr \"{text}\"\n")
    };
    let old = [
        ("a.dlg", &*script("Go north.")),
        ("locales/de.po", &table("Go north.", "Nach Norden.")),
        ("north.wav", "one"),
    ];
    let stale = [("a.dlg", &*script("Go south.")), old[1], old[2]];
    assert_eq!(warnings(&diff(&old, &stale)), [Code::StaleTranslation, Code::StaleRecording]);
    let redone =
        [stale[0], ("locales/de.po", &table("Go south.", "Nach Süden.")), ("north.wav", "two")];
    assert_eq!(warnings(&diff(&old, &redone)), []);
    assert_eq!(
        warnings(&diff(&old, &[("a.dlg", &script("Go [b]north[/b].")), old[2]])),
        [Code::MissingTranslation]
    );
}

#[test]
fn a_record_lists_only_what_changed() {
    let new = INN
        .replace("the low beam", "the \"low\" beam")
        .replace("cellar", "vault")
        .replace("? Wake them\n", "");
    let text = record(&[("a.dlg", INN)], &[("inn.dlg", &new)]);
    let wanted = r#"[patch.scripts]
"a" = "inn"

[patch.nodes]
"a/cellar" = "inn/vault"

[patch.steps."a/hall"]
"line: Mind the low beam." = "line: Mind the \"low\" beam."

[patch.steps."a/yard"]
"option: Wake them" = false
"#;
    assert_eq!(&text[text.find("[patch.scripts]").unwrap()..], wanted);
}

#[test]
fn a_writers_correction_is_followed_and_kept() {
    let (old, new) = (
        node("Hello.\nThe bridge is closed.\nBye."),
        node("Hello.\nRain again.\nNothing gets across.\nBye."),
    );
    let guess = record(&[("a.dlg", &old)], &[("a.dlg", &new)]);
    let corrected = guess.replace(
        "{ to = \"line: Rain again.\", unsure = true }",
        "\"line: Nothing gets across.\" # mine",
    );
    let save = saved_on_line(1, &[("a.dlg", &old)]);
    let load = |script: &str, patches: &str| {
        loaded(&save, changes(&[("a.dlg", script), (PATCHES, patches)]))
    };
    assert_eq!(
        load(&new, &guess),
        (vec![Code::PlaceUnsure], "Rain again. / Nothing gets across. / Bye. / END".into())
    );
    assert_eq!(load(&new, &corrected), (vec![], "Nothing gets across. / Bye. / END".into()));

    // It holds for later edits too, whether or not those are recorded.
    let later = new
        .replace("Nothing gets across", "Nothing at all gets across")
        .replace("Hello", "Good day");
    assert_eq!(
        load(&later, &corrected),
        (vec![], "Nothing at all gets across. / Bye. / END".into())
    );
    assert_eq!(diff(&[("a.dlg", &old)], &[("a.dlg", &new), (PATCHES, &corrected)]).record, None);
    let both = record(&[("a.dlg", &new)], &[("a.dlg", &later), (PATCHES, &corrected)]);
    assert!(both.starts_with(&corrected));
    assert_eq!(load(&later, &both), (vec![], "Nothing at all gets across. / Bye. / END".into()));
}

#[test]
fn a_record_knows_where_a_chain_of_cut_nodes_led() {
    let old = ":: a\nThe first scene here.\n-> b\n:: b\nA second one follows.\n-> c\n:: c\nAnd then a third.\n-> d\n:: d\nHome at last.\n";
    let new = file(":: a\nThe first scene here.\n-> d\n:: d\nHome at last.\n");
    let pack = Project::new(recorded(&file(old), new)).unwrap().to_pack().unwrap();
    let mut director: cueline::Director =
        cueline::Director::new(Project::from_pack(&pack).unwrap());
    assert_eq!(
        super::codes(&director.restore(&saved_on_line(1, &[("a.dlg", old)]))),
        [Code::PlaceLost]
    );
    assert_eq!(crate::support::transcript(&mut director, &[], &mut ()), ["Home at last.", "END"]);
}

#[test]
fn a_mistake_in_a_record_is_an_error_at_its_line() {
    let patch =
        "[[patch]]\nfrom = 'ab'\nto = 'next'\n[patch.steps.'a/hall']\n'Welcome.' = 'line: Hi.'\n";
    let errors = Project::new(file(INN).write(PATCHES, patch)).unwrap_err();
    assert_eq!(problems(&errors), [3, 5].map(|line| format!("error[bad-value] {PATCHES}:{line}")));
}

#[test]
fn converting_a_script_keeps_its_saves() {
    let yarn = "title: Start\n---\n<<declare $gold = 3>>\n<<once>>\nOda: You have {$gold}.\n<<endonce>>\n-> Beg <<once>>\n    Oda: ...\n-> Go\n    Oda: ...\n===\n";
    let old = [("a.yarn", yarn)];
    let save = saved_after(1, &["1"], &old);
    for format in
        [ScriptFormat::Compact, ScriptFormat::Json, ScriptFormat::Yaml, ScriptFormat::Toml]
    {
        let converted = tools::convert(&Project::new(changes(&old)).unwrap(), format).unwrap();
        let drafts = converted.drafts.iter().chain(&converted.record);
        let (notes, played) = loaded(
            &save,
            drafts.fold(Changes::new(), |files, it| files.write(&it.path, &it.bytes)),
        );
        assert!(
            notes.is_empty() && ["? Go", "? (Beg) | Go"].contains(&played.as_str()),
            "{format:?}: {notes:?} {played}"
        );
    }
}
