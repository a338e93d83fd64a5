//! Diagnostics, their fixes, spelling, and what play knows.

use std::io::Write;

use serde_json::{Value as Json, json};

use super::{Editor, MANIFEST, QUAY, editing, harbour, list};

/// The quick fixes of a problem.
fn fixes(editor: &mut Editor, file: &str, problem: &Json) -> Vec<Json> {
    let mut asked = editor.document(file);
    (asked["range"], asked["context"]) =
        (problem["range"].clone(), json!({ "diagnostics": [problem] }));
    list(&editor.ask("textDocument/codeAction", asked)).to_vec()
}

#[test]
fn a_broken_file_hides_nothing_in_another_and_blames_none() {
    let (scratch, mut editor) = editing(&[
        ("cueline.toml", "entries = ['a']\nscripts = ['*.dlg', '*.json']"),
        ("a.dlg", ":: a\nHi.\n-> b/far if: rich >\n"),
        ("b.dlg", "declare rich = 0\n:: far\nset rich = 1\nset idle = 1\n-> nowhere if: false\n"),
        ("c.dlg", ":: c\nset spare = 1\n-> lost/way\n"),
        ("d.dlg", ":: d\ndo jingle\n"),
        ("lost.json", "{\"nodes\": {\"way\": "),
    ]);
    editor.problem("b.dlg", "unknown-node");
    editor.write("b.dlg", "declare rich = 0\n:: far\nset rich = 1\nset idle = 1\n");
    editor.problem("d.dlg", "unknown-command");
    editor.problem("b.dlg", "never-read");
    // `rich` is read only by the broken line, and `lost/way` may be in the file that does not parse.
    let messages = Vec::from_iter(
        editor.problems_of("b.dlg").iter().map(|it| it["message"].as_str().unwrap()),
    );
    assert!(
        matches!(messages[..], [only] if only.starts_with("`idle` is never read")),
        "{messages:?}"
    );
    assert!(editor.problems_of("c.dlg").iter().all(|it| it["code"] != "unknown-node"));
    scratch.run("check .").exits(1).says("the command `jingle`");
}

#[test]
fn a_half_typed_manifest_troubles_no_script() {
    let (_scratch, mut editor) = harbour();
    editor.write("cueline.toml", &format!("{MANIFEST}[chec"));
    editor.problem("cueline.toml", "syntax");
    let mut at = editor.at("quay.dlg", "in|es:");
    at["context"] = json!({ "includeDeclaration": false });
    assert_eq!(list(&editor.ask("textDocument/references", at)).len(), 2);
    assert!(editor.problems_of("quay.dlg").iter().all(|it| it["code"] != "near-miss"));
}

#[test]
fn each_kind_of_file_has_its_problems_with_their_fixes() {
    let (_scratch, mut editor) = harbour();
    editor.write("locales/de.csv", "id,translation\ne,Pim: {$gold} also.\n");
    editor.problem("locales/de.csv", "placeholder");
    for (file, text, code, marked, mended) in [
        (
            "themes/night.toml",
            "[box]\nhieght = 3\n",
            "unknown-key",
            "hieght",
            "[box]\nheight = 3\n",
        ),
        (
            "themes/day.toml",
            "box.position = 'tpo'\n",
            "bad-value",
            "'tpo'",
            "box.position = 'top'\n",
        ),
        ("cueline.toml", "entires = ['quay']\n", "unknown-key", "entires", "entries = ['quay']\n"),
        ("plans/pay.testplan", "lnie: `Hi`\n", "syntax", "lnie", "line: `Hi`\n"),
        (
            "town.dlg",
            ":: inn\r\n🌊 {coisn}.\r\n",
            "never-set",
            "coisn",
            ":: inn\r\n🌊 {coins}.\r\n",
        ),
        (
            "sea.yarn",
            "title: Harbour\n---\n<<jump Harbuor>>\n===\n",
            "unknown-node",
            "Harbuor",
            "title: Harbour\n---\n<<jump Harbour>>\n===\n",
        ),
    ] {
        editor.write(file, text);
        let problem = editor.problem(file, code);
        assert_eq!(editor.text_in(file, &problem["range"]), marked);
        let fix = fixes(&mut editor, file, &problem).remove(0);
        editor.apply(&fix["edit"]);
        assert_eq!(editor.buffers[file], mended);
        editor.lose_problem(file, code);
    }
}

#[test]
fn the_disk_counts_again_for_a_file_that_is_closed_or_saved_elsewhere() {
    let (scratch, mut editor) = harbour();
    editor.write("town.dlg", ":: tavern\nHi.\n");
    editor.problem("quay.dlg", "unknown-node");
    let document = editor.document("town.dlg");
    editor.tell("textDocument/didClose", document);
    editor.lose_problem("quay.dlg", "unknown-node");
    scratch.write("town.dlg", ":: tavern\nHi.\n");
    editor.problem("quay.dlg", "unknown-node");
}

#[test]
fn a_project_is_found_below_the_folder_and_an_unlisted_script_is_told_so() {
    let (_scratch, mut editor) = editing(&[
        ("Cargo.toml", "[package]\nname = 'game'\n"),
        ("assets/story/cueline.toml", "scripts = ['scripts/*']"),
        ("assets/story/scripts/a.dlg", ":: a\n-> b\n"),
        ("assets/story/drafts/b.dlg", ":: b\nHi.\n"),
    ]);
    editor.problem("assets/story/scripts/a.dlg", "unknown-node");
    editor.open("Cargo.toml");
    editor.open("assets/story/drafts/b.dlg");
    assert!(
        editor.problem("assets/story/drafts/b.dlg", "missing")["message"]
            .as_str()
            .unwrap()
            .contains("no part of the project")
    );
    assert!(!editor.problems.contains_key("Cargo.toml"));
}

#[test]
fn a_warning_stays_on_its_line_while_lines_are_typed_above() {
    let (_scratch, mut editor) = harbour();
    editor.write("town.dlg", ":: inn\ndo jingle\n");
    editor.problem("town.dlg", "unknown-command");
    let version = editor.write("town.dlg", ":: inn\nOne.\nTwo.\ndo jingle\n");
    editor.wait(|editor| editor.problems["town.dlg"]["version"] == version);
    let warning = editor.problems_of("town.dlg").iter().find(|it| it["code"] == "unknown-command");
    assert_eq!(warning.unwrap()["range"]["start"]["line"], 3);
}

#[test]
fn only_what_players_read_is_spelt() {
    let script = "@ oda Odalys\n// Nto read.\n:: qauy\nset cions = 1\n\
        oda galdly: The [wave]fery[/wave] is Odalys's. #line:a #mood:gald\n\
        ? The {cions}th f[b]err[/b]y is {cycle: here | heer} reason=\"teh ferry\" if: cions > 0 -> qauy\n";
    let (scratch, mut editor) = editing(&[
        ("a.dlg", script),
        (
            "b.json",
            r#"{"nodes": {"b": {"steps": [{"kind": "say", "text": "The \"ferry\" is Grimsby"}]}}}"#,
        ),
        ("locales/de.csv", "id,source,translation\na,The fery,Die [wave]Fähre[/wave] ist heir\n"),
        ("dictionaries/en_US.aff", "SET UTF-8\nTRY rey\n"),
        ("dictionaries/en_US.dic", "4\nthe\nferry\nis\nhere\n"),
        ("dictionaries/de.aff", "SET UTF-8\n"),
        ("dictionaries/de.dic", "3\ndie\nFähre\nist\n"),
    ]);
    let misspelt = |editor: &mut Editor, file: &str| {
        editor.open(file);
        editor.problem(file, "spelling");
        let ranges = editor
            .problems_of(file)
            .iter()
            .filter(|it| it["code"] == "spelling")
            .map(|it| it["range"].clone());
        Vec::from_iter(Vec::from_iter(ranges).iter().map(|range| editor.text_in(file, range)))
    };
    assert_eq!(misspelt(&mut editor, "a.dlg"), ["fery", "heer", "teh"]);
    assert_eq!(misspelt(&mut editor, "locales/de.csv"), ["heir"]);
    assert_eq!(misspelt(&mut editor, "b.json"), ["Grimsby"]);

    let problem = editor.problem("a.dlg", "spelling");
    assert_eq!(fixes(&mut editor, "a.dlg", &problem)[0]["title"], "Change to `ferry`");
    let problem = editor.problem("b.json", "spelling");
    let add = fixes(&mut editor, "b.json", &problem).pop().unwrap();
    editor.ask("workspace/executeCommand", add["command"].clone());
    editor.lose_problem("b.json", "spelling");
    assert_eq!(scratch.read("cueline-words.txt"), "Grimsby\n");
}

#[test]
fn a_stored_word_list_is_read() {
    let (_scratch, mut editor) = editing(&[
        ("a.dlg", ":: a\nGrimsby Whitby\n"),
        ("cueline-words.txt", include_str!("../../released/2/cueline-words.txt")),
        ("dictionaries/en_US.aff", "SET UTF-8\n"),
        ("dictionaries/en_US.dic", "1\nthe\n"),
    ]);
    editor.open("a.dlg");
    let first = editor.problem("a.dlg", "spelling");
    assert_eq!(editor.text_in("a.dlg", &first["range"]), "Whitby");
}

#[test]
fn a_language_without_a_dictionary_is_said_to_have_none() {
    let (_scratch, mut editor) =
        editing(&[("cueline.toml", "locale = 'tlh'"), ("a.dlg", ":: a\nnuqneH\n")]);
    editor.open("a.dlg");
    editor.wait(|editor| editor.told.iter().any(|it| it.starts_with("Spelling is off for `tlh`")));
}

#[test]
fn what_play_knows_arrives_at_the_writers_line() {
    let table = format!("id,translation\na,{}\n", "Donaudampfschifffahrt ".repeat(120));
    let (_scratch, mut editor) =
        editing(&[("a.dlg", ":: a\nHi. #line:a\n"), ("locales/de.csv", &table)]);
    editor.write("a.dlg", "declare keys = 0\n:: a\nset keys = 1\nHi. #line:a\nif: keys > 1\n    Never.\n? Open if: keys == 2\n? Leave\n");
    for (code, line) in [("too-many-pages", 3), ("not-reached", 5), ("never-enabled", 6)] {
        assert_eq!(editor.problem("a.dlg", code)["range"]["start"]["line"], line, "{code}");
    }
    assert!(
        editor.problem("a.dlg", "too-many-pages")["message"].as_str().unwrap().contains("in `de`")
    );
}

#[test]
fn a_missing_glyph_is_marked_once() {
    let script = format!(":: a\n雨 {}\n", "word ".repeat(400));
    let (_scratch, mut editor) = editing(&[
        ("cueline.toml", "theme = 'look.toml'"),
        ("look.toml", "text.max_pages = 1"),
        ("a.dlg", &script),
    ]);
    editor.problem("a.dlg", "too-many-pages");
    editor.problem("a.dlg", "missing-glyph");
    let glyphs = editor.problems_of("a.dlg").iter().filter(|it| it["code"] == "missing-glyph");
    assert_eq!(Vec::from_iter(glyphs.map(|it| it["source"].clone())), [json!("cueline")]);
}

#[test]
fn nothing_that_an_editor_sends_ends_the_server() {
    let (_scratch, mut editor) = harbour();
    let half_a_pair =
        br#"{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"text":"\ud83c"}}"#;
    let input = editor.server.stdin.as_mut().unwrap();
    input
        .write_all(
            &[format!("Content-Length: {}\r\n\r\n", half_a_pair.len()).as_bytes(), half_a_pair]
                .concat(),
        )
        .unwrap();
    editor.tell("textDocument/didChange", json!({ "textDocument": 7 }));
    assert_eq!(editor.try_ask("textDocument/hover", json!([])).unwrap_err().code, -32602);
    assert_eq!(editor.try_ask("textDocument/nothing", json!({})).unwrap_err().code, -32601);
    let position = json!({ "line": u32::MAX, "character": u32::MAX });
    for text in ["", "\0", "\r\r", &"{[(<<\"".repeat(20_000), QUAY] {
        for file in ["quay.dlg", "sea.yarn", "cueline.toml", "themes/night.toml"] {
            editor.write(file, text);
            for uri in [json!(editor.uri(file)), json!("untitled:1"), json!(editor.uri("gone.dlg"))]
            {
                super::typing::ask_everything(
                    &mut editor,
                    json!({ "textDocument": { "uri": uri }, "position": position }),
                );
            }
        }
    }
    assert_eq!(editor.ask("shutdown", Json::Null), Json::Null);
    editor.tell("exit", Json::Null);
    assert!(editor.server.wait().unwrap().success());
}
