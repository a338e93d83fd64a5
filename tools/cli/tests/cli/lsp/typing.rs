//! Types and deletes at random in the demo's project.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::{Editor, list};
use crate::support::Scratch;

/// What starts and ends the things of each format, and what tends to break an offset.
const KEYS: [&str; 30] = [
    "\n", " ", "    ", "{", "}", "[", "]", "[/", "<<", ">>", "\"", "'", "(", ")", ":", "=", "#",
    "$", "\\", "->", "? ", ":: ", "@ ", "if: ", "===", "//", "é", "🌊", "e\u{301}", "\u{a0}",
];

/// Sends every request about a position. A rename may be refused, but none may fail.
#[track_caller]
pub(super) fn ask_everything(editor: &mut Editor, mut at: Json) {
    at["context"] = json!({ "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false });
    at["range"] = json!({ "start": { "line": 0, "character": 0 }, "end": at["position"] });
    (at["newName"], at["query"]) = (json!("renamed"), json!("e"));
    at["uri"] = at["textDocument"]["uri"].clone();
    let requests = "completion signatureHelp hover definition references documentHighlight documentSymbol \
        foldingRange semanticTokens/full codeAction prepareRename rename";
    for method in requests
        .split_whitespace()
        .map(|it| format!("textDocument/{it}"))
        .chain(["workspace/symbol", "cueline/map"].map(String::from))
    {
        if let Err(error) = editor.try_ask(&method, at.clone()) {
            let stderr = std::fs::read_to_string(editor.root.join(".stderr")).unwrap();
            assert!(
                error.code == -32803 && method.to_lowercase().ends_with("rename"),
                "{method} at {at}: {error:?}\n{stderr}"
            );
        }
    }
}

fn demo() -> Scratch {
    let (from, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../dialogue-data"), Scratch::new(&[]));
    for file in
        walkdir::WalkDir::new(&from).into_iter().flatten().filter(|it| it.file_type().is_file())
    {
        let to = scratch.path(file.path().strip_prefix(&from).unwrap().to_str().unwrap());
        std::fs::create_dir_all(to.parent().unwrap()).unwrap();
        std::fs::copy(file.path(), to).unwrap();
    }
    scratch
}

/// The file, line, code and message of each problem that the editor shows from `check`.
fn shown(editor: &Editor) -> BTreeSet<String> {
    let all = editor
        .problems
        .iter()
        .flat_map(|(file, it)| list(&it["diagnostics"]).iter().map(move |it| (file, it)));
    let describe = |(file, it): (&String, &Json)| {
        let (line, message) =
            (it["range"]["start"]["line"].as_u64().unwrap() + 1, it["message"].as_str().unwrap());
        format!("{file}:{line} {} {}", it["code"], message.lines().next().unwrap())
    };
    all.filter(|(_, it)| it["source"] == "cueline").map(describe).collect()
}

/// Each problem that a fresh `cueline check` reports.
fn checked(scratch: &Scratch) -> BTreeSet<String> {
    let describe = |it: &Json| {
        let message = it["message"].as_str().unwrap().lines().next().unwrap();
        format!("{}:{} {} {message}", it["file"].as_str().unwrap(), it["line"], it["code"])
    };
    scratch.run("check . --json").objects().iter().map(describe).collect()
}

/// `CUELINE_ROUNDS` asks for more rounds than the usual few.
#[test]
fn random_typing_ends_with_the_diagnostics_of_a_fresh_check() {
    let (scratch, mut rng) = (demo(), fastrand::Rng::with_seed(20));
    let mut editor = Editor::start(&scratch.path(""));
    let scripts =
        std::fs::read_dir(scratch.path("scripts")).unwrap().map(|it| it.unwrap().file_name());
    let scripts = BTreeSet::from_iter(scripts.map(|name| format!("scripts/{}", name.display())));
    let others = ["locales/de.po", "themes/harbour.toml", "cueline.toml"].map(str::to_owned);
    let originals =
        Vec::from_iter(scripts.into_iter().chain(others).map(|file| (editor.open(&file), file)));
    let mut problems = 0;
    for _ in 0..std::env::var("CUELINE_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap()) {
        let files = [(); 3].map(|()| rng.choice(&originals).unwrap());
        for _ in 0..15 {
            let ((_, file), (other, _)) =
                (rng.choice(files).unwrap(), rng.choice(&originals).unwrap());
            let mut text = editor.open(file);
            let mut piece = |text: &str, most| {
                let start = text.floor_char_boundary(rng.usize(..=text.len()));
                start..text.floor_char_boundary(start + rng.usize(..most))
            };
            let (gone, pasted) = (piece(&text, 12), &other[piece(other, 60)]);
            let typed =
                [rng.choice(KEYS).unwrap(), rng.choice(KEYS).unwrap(), "", pasted][rng.usize(..4)];
            text.replace_range(gone.start..if rng.bool() { gone.start } else { gone.end }, typed);
            editor.write(file, &text);
            let at = editor.at_byte(file, gone.start + typed.len());
            ask_everything(&mut editor, at);
        }
        // In place of a manifest that does not parse, the server has the last that did, and `check` has none.
        let (manifest, file) = originals.last().unwrap();
        editor.write(file, manifest);
        editor.save_all();
        let wanted = checked(&scratch);
        problems += wanted.len();
        println!("waiting for {wanted:#?}");
        editor.wait(|editor| shown(editor) == wanted);
        originals.iter().for_each(|(text, file)| _ = editor.write(file, text));
    }
    assert!(problems > 10, "the typing broke too little to tell anything");
    assert_eq!(scratch.read(".stderr"), "");
}
