//! What writers type by mistake is reported at its line, and prose that only resembles it is not.

use cueline::{Code, Diagnostic, Folded, Severity, tools};

use super::project;

fn warnings(files: &[(&str, &str)]) -> Vec<Diagnostic> {
    let mut found = tools::check(&project(files), &[]);
    found.retain(|it| it.severity == Severity::Warning);
    found
}

/// The warnings about `row`, as the fourth line of a compact script.
fn in_compact(row: &str) -> Vec<Diagnostic> {
    let script = format!(
        "@ oda Oda\ndeclare mood = \"calm\"\n:: a\n{row}\n\nset mood = \"cross\"\n{{mood}}\n-> inn\n:: inn\nend"
    );
    warnings(&[("a.dlg", &script)])
}

/// The warnings about `row`, as the third line of a Yarn script.
fn in_yarn(row: &str) -> Vec<Diagnostic> {
    warnings(&[("a.yarn", &format!("title: Start\n---\n{row}\n===\n"))])
}

/// The text that the first fix of the only warning writes.
fn fix(found: &[Diagnostic]) -> Option<&str> {
    let [only] = found else { panic!("{found:#?}") };
    Some(&only.fixes().first()?.edits[0].text)
}

#[test]
fn a_statement_of_another_language_is_respelt() {
    let rows = [
        ("<<jump inn>>", "-> inn"),
        ("<<set $gold to 5>>", "set gold = 5"),
        ("<<if $gold > 1>>", "if: $gold > 1"),
        ("<<wait 2>>", "do wait seconds=2"),
        ("~ gold++", "set gold += 1"),
        ("VAR gold = 3", "declare gold = 3"),
        ("=== cellar ===", ":: cellar"),
        ("* [Knock]", "? Knock"),
        ("label cellar:", ":: cellar"),
        ("$ met = True", "set met = true"),
        ("oda \"Mind the rope.\"", "oda: Mind the rope."),
        ("\"Knock\":", "? Knock"),
        ("gold -= 2", "set gold -= 2"),
        ("set gold 5", "set gold = 5"),
        ("if gold > 3", "if: gold > 3"),
        ("/* cut */", "// cut"),
        ("TODO: shorter", "// TODO: shorter"),
        ("oda (softly): Hush.", "oda softly"),
        ("oda: Hush. #voice:v1", "voice=v1"),
        ("-> inn if: not mood == \"calm\"", "(mood == \"calm\")"),
        ("-> inn if: mood == \"crosss\"", "cross"),
        ("-> inn if: mood == glum", "\"glum\""),
    ];
    for (row, respelt) in rows {
        assert_eq!(fix(&in_compact(row)), Some(respelt), "{row}");
    }
    for (row, respelt) in [
        ("set $gold to 5", "<<set $gold = 5>>"),
        ("<jump Start>", "<<jump Start>>"),
        ("? Knock", "-> Knock"),
    ] {
        assert_eq!(fix(&in_yarn(row)), Some(respelt), "{row}");
    }
}

#[test]
fn hints_and_notes_are_never_shown_in_silence() {
    let rows = [
        "oda: Once. #once",
        "? Ask <-> inn",
        "? Pay <<if $rich>>",
        "? Pay reason=Too poor",
        "? Pay voice=v1",
        "oda: Cold. #line:a Very.",
        "oda: Cold. TODO check this",
        "oda: Cold. (FIXME)",
        "oda: Cold. /* or warm */",
        "oda: Cold. to=nobody",
        "oda: Cold <>",
        "stranger cross: Out.",
        "show oda happy at left",
        "play music \"harbour.ogg\"",
        "INCLUDE cellar.ink",
        "-> inn if: mood == \"calm\" or \"cross\"",
    ];
    for row in rows {
        let found = in_compact(row);
        assert!(matches!(&found[..], [only] if only.line == 4), "{row}: {found:#?}");
    }
    for row in ["TODO: shorter", "Oda: Hi. voice=v1", "title: Next", "~ gold = 1", "-> Go -> Start"]
    {
        assert_eq!(in_yarn(row).len(), 1, "{row}");
    }
}

#[test]
fn honest_prose_has_no_warning() {
    let rows = [
        "* sighs *",
        "*cough*",
        "* * *",
        "+ 5 gold",
        "- Who goes there?",
        "~ la la la ~",
        "=== CHAPTER ONE ===",
        "TODO ESTÁ BIEN",
        "Todo el mundo lo sabe.",
        "Note: the bridge is out.",
        "show me the way",
        "call me",
        "if only",
        "wait for it",
        "$5 for the lot.",
        "E = mc2, she wrote.",
        "\"Go home,\" she said.",
        "\\TODO: milk, eggs",
        "\\* Milk",
    ];
    for row in rows {
        assert_eq!(in_compact(row), [], "{row}");
        assert!(row.starts_with(['\\', '=']) || in_yarn(row).is_empty(), "{row}");
    }
    assert_eq!(in_compact("<<Bonjour, madame.>>"), []);
    assert_eq!(in_compact("-> inn if: not (mood == \"calm\")"), []);
}

#[test]
fn an_unindented_body_is_reported_unless_it_is_set_apart() {
    let lines = |found: Vec<Diagnostic>| Vec::from_iter(found.iter().map(|it| it.line));
    assert_eq!(lines(in_compact("? Yes\nGood.\n? No\nPity.")), [5]);
    assert_eq!(lines(in_yarn("-> Yes\nGood.\n-> No\nPity.")), [4]);
    assert_eq!(in_compact("? Go on\n\nIt rains.\n? Go on"), []);
    assert_eq!(in_yarn("-> Go on\nIt rains.\nIt pours.\n-> Go on"), []);
}

#[test]
fn a_variable_that_others_may_set_can_hold_any_text() {
    let script =
        "declare mood = \"calm\"\n:: a\nset mood = \"cross\"\nif: mood == \"glum\"\n    Oh.";
    assert_eq!(warnings(&[("a.dlg", script)])[0].code, Code::NeverHeld);
    assert_eq!(
        warnings(&[("a.dlg", script), ("cueline.toml", "[variables]\nmood = \"string\"")]),
        []
    );
    assert_eq!(warnings(&[("a.dlg", &format!("{script}\nset mood = ask \"How?\""))]), []);
}

#[cfg(feature = "rhai")]
#[test]
fn rhai_names_only_what_is_defined() {
    let subjects = |rhai: &str| {
        let script =
            format!("declare clues = 0\n:: a\nset clues = 1\n{{clues}}\nsequence {{ {rhai} }}");
        Vec::from_iter(
            warnings(&[("a.dlg", &script)]).iter().filter_map(|it| it.subject().map(str::to_owned)),
        )
    };
    assert_eq!(subjects("wait(clues + vars[\"cluse\"])"), ["clues", "cluse"]);
    assert_eq!(
        subjects(
            "let n = vars.clues; vars.seen = 1; wait(n + line_end + vars.seen) /* vars.gone */"
        ),
        [""; 0]
    );
}

#[cfg(feature = "any-lua")]
#[test]
fn lua_names_only_what_is_defined() {
    let unknown = |lua: &str| {
        let export = super::EXPORT.replace(r#"Variable[\"Fish\"] = Variable[\"Fish\"] + 1"#, lua);
        let found = warnings(&[("a.json", &export)])
            .into_iter()
            .filter(|it| it.code == Code::UnknownVariable);
        Vec::from_iter(found.filter_map(|it| it.subject().map(str::to_owned)))
    };
    assert_eq!(unknown("Variable.Fish = Variable['Fihs'] + Fish"), ["Fihs", "Fish"]);
    assert_eq!(
        unknown("local a, b = 1, 2 for i = a, b do total = math.max(i, total or 0) end -- c"),
        [""; 0]
    );
}

#[test]
fn a_stub_needs_a_function() {
    let project = project(&[("a.dlg", ":: a\n{purse()}")]);
    assert_eq!(tools::unknown_stub(&project, "purse"), None);
    assert_eq!(
        tools::unknown_stub(&project, "prse").unwrap().help.unwrap(),
        "did you mean `purse`?"
    );
}

#[test]
fn one_cause_is_folded_with_its_count() {
    let script = format!(":: a\n{}do knock", "do ring\n".repeat(9));
    let folded = Folded::all(warnings(&[("a.dlg", &script), ("cueline.toml", "")]));
    assert_eq!(Vec::from_iter(folded.iter().map(Folded::count)), [9, 1]);
    let shown = folded[0].to_string();
    assert!(
        shown.contains("9 places") && shown.contains("a.dlg:5:") && !shown.contains("a.dlg:6:"),
        "{shown}"
    );
}

#[test]
fn what_a_yarn_story_leaves_to_its_game_is_no_warning_without_a_manifest() {
    let script = "title: Start\n---\n<<declare $day = 1>>\n<<set $met = true>>\nDay {$day}.\n===\ntitle: Bark\n---\nOi.\n===";
    assert_eq!(warnings(&[("a.yarn", script)]), []);
    assert_eq!(warnings(&[("a.yarn", script), ("cueline.toml", "")]).len(), 3);
}

#[test]
fn a_script_is_found_however_its_file_name_spells_an_accent() {
    assert_eq!(
        warnings(&[("cafe\u{301}.dlg", ":: a\nHi."), ("m.dlg", ":: m\n-> caf\u{e9}/a")]),
        []
    );
}

#[test]
fn a_text_with_crlf_is_not_stale_in_a_sheet() {
    let script = r#"{"id": "a", "nodes": {"a": {"steps": [{"kind": "say", "key": "k", "text": "one\r\ntwo"}]}}}"#;
    assert_eq!(
        warnings(&[
            ("a.json", script),
            ("locales/de.csv", "id,source,translation\nk,\"one\r\ntwo\",eins")
        ]),
        []
    );
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_not_left_out_in_silence() {
    let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("a.dlg"), ":: a\nHi.").unwrap();
    std::os::unix::fs::symlink(outside.path(), folder.path().join("common")).unwrap();
    let project = cueline::Project::load(folder.path()).unwrap();
    assert_eq!(Vec::from_iter(project.diagnostics().iter().map(|it| it.file.as_str())), ["common"]);
}
