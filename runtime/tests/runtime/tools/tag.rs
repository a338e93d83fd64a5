//! Stamping ids.

use cueline::{Changes, Code, Project, tools};

use super::{EXPORT, project, text, utf16, written};

/// The file after one run, with each new id as `ID`. A second run must find nothing to do.
fn stamped(path: &str, script: &str) -> String {
    let mut project = project(&[(path, script)]);
    let tagged = tools::tag(&project).unwrap();
    project.apply(written(tagged.iter().map(|it| &it.draft))).unwrap();
    assert!(tools::tag(&project).unwrap().is_empty());
    let is_id = |word: &str| {
        word.len() == 8
            && word.starts_with('t')
            && word[1..].bytes().all(|it| it.is_ascii_hexdigit())
    };
    let after = text(&tagged[0].draft);
    let ids: std::collections::HashSet<_> =
        after.split(|c: char| !c.is_alphanumeric()).filter(|it| is_id(it)).collect();
    assert_eq!(ids.len(), tagged[0].added);
    ids.into_iter().fold(after.to_owned(), |text, id| text.replace(id, "ID"))
}

/// `wanted` is what stamping makes of itself without `ids`.
#[track_caller]
fn assert_stamps(path: &str, wanted: &str, ids: &[&str]) {
    let bare = ids.iter().fold(wanted.to_owned(), |text, id| text.replace(id, ""));
    assert_eq!(stamped(path, &bare), wanted);
}

#[test]
fn ids_go_at_the_ends_of_compact_lines_and_no_other_byte_changes() {
    let script = "\u{FEFF}@ oda Oda\r\n:: top\nTea? 🫖 #line:ID\r\nSign reads \\[shut\\] #line:ID  \r\n// Hm.\rSame. #line:ID\nSame. #line:ID\n\
        oda: Kept. #line:mine\n?? oda: Well? timeout=3 #line:ID\n? Go if: \"a #b\" == \"\" -> top #once #line:ID\n\tGone. speed=2 #line:ID\n\
        set name = ask \"Who? #line:ID\"\n\\end #line:ID";
    assert_stamps("a.dlg", script, &[" #line:ID"]);
}

#[test]
fn in_yarn_they_go_after_conditions_and_before_comments() {
    let script = "title: Start\n---\nOda: Hi. #line:ID // a remark\nSee {\"a//b\"} #mood:x #line:ID\n\
        -> Go <<if \"//\" == \"\">> #line:ID//tight\n\n=> One #line:one\n=> One #shadow:one\n===\n";
    let spaced = script.replace("ID//", "ID //");
    assert_stamps("a.yarn", &spaced, &[" #line:ID"]);
    assert_eq!(stamped("a.yarn", &script.replace(" #line:ID", "")), spaced);
}

#[test]
fn canonical_scripts_get_a_key_laid_out_like_its_neighbours() {
    let json = "{\"nodes\": {\"a\": {\"steps\": [{\"kind\": \"say\", \"key\": \"ID\", \"text\": \"é\\\"\"}, {\n  \"kind\": \"say\",\n  \"key\": \"ID\",\n  \"text\": {\"fallback\": \"B\"}\n}]}}}";
    assert_stamps("a.json", json, &["\"key\": \"ID\",\n  ", "\"key\": \"ID\", "]);
    let yaml = "nodes:\n  a:\n    steps:\n      - { kind: say, key: ID, text: é }\n      - key: ID\n        text: |\n          B\n        kind: say\n";
    assert_stamps("a.yaml", yaml, &["key: ID, ", "key: ID\n        "]);
    let toml = "[[nodes.a.steps]]\nkind = \"choice\"\nkey = \"ID\"\ntext = \"A\" # hm\noptions = [{ key = \"ID\", text = \"B\" }]\n";
    assert_stamps("a.toml", toml, &["key = \"ID\", ", "key = \"ID\"\n"]);
}

#[test]
fn a_utf16_script_gets_the_same_ids_and_stays_utf16() {
    let tag = |bytes: &[u8]| {
        tools::tag(&Project::new(Changes::new().write("a.dlg", bytes)).unwrap())
            .unwrap()
            .remove(0)
            .draft
    };
    let clean = tag(":: top\nÇa va?\nOui.\n".as_bytes());
    assert_eq!(
        tag(&utf16(":: top\r\nÇa va?\r\nOui.\r\n")).bytes,
        utf16(&text(&clean).replace('\n', "\r\n"))
    );
}

#[test]
fn a_graph_has_its_ids_already() {
    assert!(tools::tag(&project(&[("a.json", EXPORT)])).unwrap().is_empty());
}

#[test]
fn a_text_that_cannot_take_an_id_is_refused_at_its_line() {
    let toml = "[[nodes.a.steps]]\nkind = \"say\"\n[nodes.a.steps.text]\nfallback = \"A\"\n";
    let refusal = tools::tag(&project(&[("a.toml", toml)])).unwrap_err();
    assert_eq!(
        (refusal.diagnostics()[0].code, refusal.diagnostics()[0].line),
        (Code::Unsupported, 4)
    );
}

#[test]
fn a_draft_does_not_replace_a_file_that_changed_after_it_was_read() {
    let folder = tempfile::tempdir().unwrap();
    let (script, table) = (folder.path().join("a.dlg"), folder.path().join("locales/de.po"));
    std::fs::write(&script, ":: a\nOne.\n").unwrap();
    let project = Project::load(folder.path()).unwrap();
    let tagged = tools::tag(&project).unwrap().remove(0).draft;
    let started = tools::update_tables(&project, "de", tools::TableFormat::Po, &[]).unwrap();
    std::fs::create_dir(table.parent().unwrap()).unwrap();
    for (draft, path) in [(&tagged, &script), (&started[0].draft, &table)] {
        std::fs::write(path, ":: a\nTwo.\n").unwrap();
        let refusal = draft.write_in(folder.path()).unwrap_err();
        assert!(refusal.to_string().contains("changed after it was read"));
        assert_eq!(std::fs::read(path).unwrap(), b":: a\nTwo.\n");
    }
    std::fs::write(&script, ":: a\nOne.\n").unwrap();
    tagged.write_in(folder.path()).unwrap();
    tagged.write_in(folder.path()).unwrap();
    assert_eq!(std::fs::read(&script).unwrap(), tagged.bytes);
}

#[test]
fn a_pasted_line_gets_its_own_id_in_every_format() {
    let yarn = "title: Start\n---\nA #line:x1\nB #line:x1 #mood:x // line:x1\n===\n";
    let json = r#"{"nodes": {"a": {"steps": [{"kind": "say", "key": "x1", "text": "A"},
        {"kind": "say", "key": "x1", "text": "A"}, {"kind": "say", "text": "B", "key": "x1"}]}}}"#;
    for (path, script, old) in [
        ("a.dlg", ":: a\r\nA #line:x1\r\n? A #line:x1 #once\r\n", "x1 #once"),
        ("a.yarn", yarn, "x1 #mood"),
        ("a.json", json, "x1\"}"),
    ] {
        let mut project = Project::default();
        let _ = project.apply(Changes::new().write(path, script));
        let tagged = tools::tag(&project).unwrap().remove(0);
        let id = &text(&tagged.draft)[script.find(old).unwrap()..][..8];
        assert_eq!(text(&tagged.draft), script.replace(old, &old.replace("x1", id)));
        assert_eq!((tagged.added, tagged.replaced), (1, 1));
        project.apply(written([&tagged.draft])).unwrap();
        assert!(tools::tag(&project).unwrap().is_empty());
    }
}

#[test]
fn the_line_that_is_translated_keeps_the_id() {
    let table = ("locales/de.csv", "id,source,translation\nx1,Old.,Alt.\n");
    let project = project(&[("a.dlg", ":: a\nPasted. #line:x1\nOld. #line:x1\n"), table]);
    let tagged = tools::tag(&project).unwrap().remove(0);
    assert!(text(&tagged.draft).ends_with("\nOld. #line:x1\n"));
}

#[test]
fn a_bad_script_does_not_stop_the_others() {
    let toml = "[[nodes.a.steps]]\nkind = \"say\"\n[nodes.a.steps.text]\nfallback = \"A\"\n";
    let files =
        [("a.dlg", ":: a\nHi.\nset = \n-> nowhere"), ("b.toml", toml), ("c.dlg", ":: c\nHo.")];
    let mut project = Project::default();
    project.apply(crate::support::changes(&files)).unwrap_err();
    let tagging = tools::tag_each(&project);
    assert_eq!(Vec::from_iter(tagging.scripts.iter().map(|it| &it.draft.path)), ["c.dlg"]);
    for path in ["a.dlg", "b.toml"] {
        assert!(tagging.problems.iter().any(|it| it.is_error() && it.file == path));
    }
}
