//! `cueline lsp`, as an editor uses it.

mod assist;
mod editor;
mod navigate;
mod problems;
mod typing;

use editor::Editor;
use serde_json::{Value as Json, json};

use crate::support::Scratch;

const MANIFEST: &str = r#"entries = ["quay"]
theme = "themes/night.toml"
plugins = ["host.rhai"]

[speakers.ines]
name = "Ines Marlowe"
avatar = { ref = "ines", expressions = { tired = "ines-tired" } }

[functions]
has_item = "(id: string, count: number?) -> bool"

[commands]
ring-bell = "(times: number, pitch: string?)"
"#;

const QUAY: &str = "@ oda Oda of the Locks #3af
enum Mood: calm, cross
declare coins = 4

:: quay
// The first scene.
oda glad: 🌊 You have {coins} coins, and the [wave]inn[/wave] is near. #line:a
? Pay if: coins >= 3 -> town/inn #line:b
    do ring-bell times=2
    ines: Mind the step. #line:f
? Sail -> Harbour #line:c
";

const TOWN: &str = ":: inn\r\nset coins -= tithe(3)\r\nThe inn is warm. #line:d\r\n";
const SEA: &str = "title: Harbour\n---\nPim: {$coins} it is. #line:e\n<<if visited(\"town/inn\")>>\n    Ines: Back so soon? #line:g\n<<endif>>\n===\n";

/// A project in several formats, with an editor on it.
fn harbour() -> (Scratch, Editor) {
    editing(&[
        ("cueline.toml", MANIFEST),
        ("quay.dlg", QUAY),
        ("town.dlg", TOWN),
        ("sea.yarn", SEA),
        ("host.rhai", "fn tithe(price) { price + vars[\"coins\"] / 10 }\n"),
        (
            "themes/night.toml",
            "[speakers.oda.text]\ncolor = \"#ffcc00\"\n\n[formulas.drift]\ny = \"sin(t)\"\n",
        ),
        ("plans/pay.testplan", "set: coins = 3\nnode: town/inn\nline: `The inn is warm.`\n"),
        (
            "locales/de.csv",
            "id,translation\na,\"Du hast {coins} *Münzen*, und das [wave]Haus[/wave] ist nah.\"\n",
        ),
    ])
}

fn editing(files: &[(&str, &str)]) -> (Scratch, Editor) {
    let scratch = Scratch::new(files);
    let editor = Editor::start(&scratch.path(""));
    (scratch, editor)
}

fn list(answer: &Json) -> &[Json] {
    answer.as_array().map_or(&[], Vec::as_slice)
}

/// The byte of `text` at a position of the protocol's.
fn offset(text: &str, position: &Json) -> usize {
    let start: usize = text
        .split_inclusive('\n')
        .take(position["line"].as_u64().unwrap() as usize)
        .map(str::len)
        .sum();
    let units = Vec::from_iter(
        text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize),
    );
    start + String::from_utf16(&units).unwrap().len()
}

impl Editor {
    /// The parameters of a request at the `|` of `marked`, which is a piece of a file.
    #[track_caller]
    fn at(&mut self, file: &str, marked: &str) -> Json {
        let start = self.open(file).find(&marked.replace('|', "")).unwrap();
        self.at_byte(file, start + marked.find('|').unwrap())
    }

    fn document(&mut self, file: &str) -> Json {
        self.open(file);
        json!({ "textDocument": { "uri": self.uri(file) } })
    }

    fn text_in(&mut self, file: &str, range: &Json) -> String {
        let text = self.open(file);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    fn problems_of(&self, file: &str) -> &[Json] {
        self.problems.get(file).map_or(&[], |published| list(&published["diagnostics"]))
    }

    /// Waits for a problem with this code.
    #[track_caller]
    fn problem(&mut self, file: &str, code: &str) -> Json {
        let find =
            |editor: &Self| editor.problems_of(file).iter().find(|it| it["code"] == code).cloned();
        self.wait(|editor| find(editor).is_some());
        find(self).unwrap()
    }

    #[track_caller]
    fn lose_problem(&mut self, file: &str, code: &str) {
        self.wait(|editor| editor.problems_of(file).iter().all(|it| it["code"] != code));
    }

    /// Makes a workspace edit in the buffers.
    fn apply(&mut self, edit: &Json) {
        for change in list(&edit["documentChanges"]).iter().filter(|it| it["kind"].is_null()) {
            let file = self.name(&change["textDocument"]["uri"]);
            let (old, mut edits) = (self.open(&file), list(&change["edits"]).to_vec());
            edits.sort_by_key(|edit| offset(&old, &edit["range"]["start"]));
            let mut text = old.clone();
            for edit in edits.iter().rev() {
                let bytes =
                    offset(&old, &edit["range"]["start"])..offset(&old, &edit["range"]["end"]);
                text.replace_range(bytes, edit["newText"].as_str().unwrap());
            }
            self.write(&file, &text);
        }
    }

    fn save_all(&self) {
        self.buffers
            .iter()
            .for_each(|(file, text)| std::fs::write(self.root.join(file), text).unwrap());
    }
}
