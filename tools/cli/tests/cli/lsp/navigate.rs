//! Definitions, references, outlines, folds, and renaming from the editor.

use serde_json::{Value as Json, json};

use super::{Editor, QUAY, editing, harbour, list};

/// Each location as `file:line text`, with lines from 1.
fn places(editor: &mut Editor, method: &str, file: &str, marked: &str) -> Vec<String> {
    let mut at = editor.at(file, marked);
    at["context"] = json!({ "includeDeclaration": true });
    let describe = |place: &Json, editor: &mut Editor| {
        let (file, line) =
            (editor.name(&place["uri"]), place["range"]["start"]["line"].as_u64().unwrap());
        format!("{file}:{} {}", line + 1, editor.text_in(&file, &place["range"]))
    };
    list(&editor.ask(method, at)).iter().map(|place| describe(place, editor)).collect()
}

#[test]
fn definitions_cross_files_and_formats() {
    let (_scratch, mut editor) = harbour();
    for (file, marked, wanted) in [
        ("sea.yarn", "town/|inn", "town.dlg:1 inn"),
        ("sea.yarn", "Ines|:", "cueline.toml:5 ines"),
        ("town.dlg", "ti|the", "host.rhai:1 tithe"),
        ("quay.dlg", "ring|-bell", "cueline.toml:13 ring-bell"),
        ("cueline.toml", "\"qu|ay", "quay.dlg:5 quay"),
        ("themes/night.toml", "o|da", "quay.dlg:1 oda"),
        ("plans/pay.testplan", "co|ins", "quay.dlg:3 coins"),
        ("locales/de.csv", "co|ins", "quay.dlg:3 coins"),
    ] {
        assert_eq!(places(&mut editor, "textDocument/definition", file, marked), [wanted]);
    }
}

#[test]
fn references_are_in_every_kind_of_file_and_never_in_prose() {
    let (_scratch, mut editor) = harbour();
    let found = places(&mut editor, "textDocument/references", "quay.dlg", "{co|ins}");
    let files = [
        "host.rhai:1",
        "locales/de.csv:2",
        "plans/pay.testplan:1",
        "quay.dlg:3",
        "quay.dlg:7",
        "quay.dlg:8",
        "sea.yarn:3",
        "town.dlg:2",
    ];
    assert_eq!(found, files.map(|place| format!("{place} coins")));
    let found = places(&mut editor, "textDocument/references", "town.dlg", ":: |inn");
    assert_eq!(
        found,
        ["plans/pay.testplan:2", "quay.dlg:8", "sea.yarn:4", "town.dlg:1"]
            .map(|it| format!("{it} inn"))
    );
}

#[test]
fn a_broken_script_keeps_its_outline_and_its_folds() {
    let (_scratch, mut editor) = harbour();
    editor.write(
        "quay.dlg",
        &format!("{QUAY}set coins = (\n\n:: pier\nif: coins > 1\n    Gulls.\nelse:\n    Fog.\n"),
    );
    let document = editor.document("quay.dlg");
    let symbols = editor.ask("textDocument/documentSymbol", document.clone());
    let lines = |it: &Json| {
        format!(
            "{} {}-{}",
            it["name"].as_str().unwrap(),
            it["range"]["start"]["line"],
            it["range"]["end"]["line"]
        )
    };
    assert_eq!(
        Vec::from_iter(list(&symbols).iter().map(lines)),
        ["oda 0-0", "Mood 1-1", "coins 2-2", "quay 4-10", "pier 13-17"]
    );
    let folds = editor.ask("textDocument/foldingRange", document);
    let folds = Vec::from_iter(
        list(&folds).iter().map(|it| format!("{}-{}", it["startLine"], it["endLine"])),
    );
    assert_eq!(folds, ["4-10", "7-9", "13-17", "14-15", "16-17"]);
    let found = editor.ask("workspace/symbol", json!({ "query": "PR" }));
    assert_eq!(Vec::from_iter(list(&found).iter().map(|it| &it["name"])), ["pier"]);
}

#[test]
fn a_rename_changes_unsaved_text_and_files_that_are_not_open() {
    let (scratch, mut editor) = harbour();
    editor.write("quay.dlg", &format!("{QUAY}oda: 🌊 {{coins}} coins. #line:h\n"));
    let mut at = editor.at("sea.yarn", "$co|ins");
    assert_eq!(editor.ask("textDocument/prepareRename", at.clone())["placeholder"], "coins");
    at["newName"] = json!("$purse");
    let edit = editor.ask("textDocument/rename", at);
    editor.apply(&edit);
    editor.save_all();
    assert!(scratch.read("quay.dlg").ends_with("oda: 🌊 {purse} coins. #line:h\n"));
    assert!(
        scratch.read("cueline.toml").ends_with("\n[migrate]\nvariables = { coins = \"purse\" }\n")
    );
    assert!(scratch.read("town.dlg").contains("set purse -= tithe(3)\r\n"));
    scratch.run("test .").exits(0);
}

#[test]
fn a_rename_makes_the_manifest_that_saves_need() {
    let (_scratch, mut editor) = editing(&[("a.dlg", ":: a\nHi.\n-> b\n:: b\nBye.\n")]);
    let mut at = editor.at("a.dlg", "-> |b");
    at["newName"] = json!("c");
    let edit = editor.ask("textDocument/rename", at);
    assert_eq!(edit["documentChanges"][0]["kind"], "create");
    editor.apply(&edit);
    assert_eq!(editor.buffers["cueline.toml"], "[migrate]\nnodes = { \"a/b\" = \"a/c\" }\n");
}

#[test]
fn a_rename_is_refused_while_a_broken_line_may_hide_a_use() {
    let (_scratch, mut editor) = harbour();
    editor.write("town.dlg", ":: inn\nHi.\nset x = coins +\n");
    let mut at = editor.at("quay.dlg", "declare |coins");
    at["newName"] = json!("purse");
    assert!(
        editor
            .try_ask("textDocument/rename", at.clone())
            .unwrap_err()
            .message
            .starts_with("town.dlg:3: ")
    );
    editor.write("town.dlg", ":: inn\nHi.\nset x = 1 +\n");
    assert!(editor.try_ask("textDocument/rename", at).is_ok());
}

/// VS Code writes `c%3A`, Neovim `C:`, and some clients keep the path's backslashes.
#[cfg(windows)]
#[test]
fn a_file_is_found_however_the_editor_spells_its_drive_and_its_folders() {
    let spellings: [fn(&str, &str) -> String; 3] = [
        |drive, rest| format!("file:///{}%3A{}", drive.to_lowercase(), rest.replace('\\', "/")),
        |drive, rest| format!("file:///{}:{}", drive.to_uppercase(), rest.replace('\\', "/")),
        |drive, rest| format!("file:///{}:{rest}", drive.to_lowercase()),
    ];
    for spell in spellings {
        let (scratch, mut editor) = editing(&[
            ("cueline.toml", ""),
            ("act 1/quay.dlg", ":: quay\n-> café/inn\n"),
            ("act 1/town/café.dlg", ":: inn\nWarm.\n"),
        ]);
        let path = scratch.path("act 1\\quay.dlg");
        let (drive, rest) = path.to_str().unwrap().split_once(':').unwrap();
        let (uri, text) =
            (spell(drive, &rest.replace(' ', "%20")), ":: quay\n-> café/inn\n:: pier\n-> gone\n");
        let item = json!({ "uri": uri, "languageId": "cueline", "version": 0, "text": text });
        editor.tell("textDocument/didOpen", json!({ "textDocument": item }));
        assert_eq!(editor.problem("act 1/quay.dlg", "unknown-node")["range"]["start"]["line"], 3);

        let at =
            json!({ "textDocument": { "uri": uri }, "position": { "line": 1, "character": 9 } });
        let found = editor.ask("textDocument/definition", at);
        assert_eq!(editor.name(&found[0]["uri"]), "act 1/town/café.dlg");
    }
}
