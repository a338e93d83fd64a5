//! A script's text stays text, wherever it is written.

use serde_json::json;

use crate::support::Scratch;

const TEXT: &str = "=1+1 \u{1b}]0;x\u{7} \u{9b}2J \0 \u{7f}\u{4}\u{2028}\"]; x -> y | %% &amp; end";

fn project() -> Scratch {
    let menu =
        json!({ "kind": "choice", "options": [{ "text": TEXT, "target": TEXT, "once": true }] });
    let steps = json!([{ "kind": "say", "speaker": "a", "text": TEXT, "key": "k", "meta": { "note": TEXT } }, menu]);
    let script = json!({ "speakers": { "a": { "name": TEXT } }, "nodes": { TEXT: { "steps": steps }, "lost\u{1b}": { "steps": [{ "kind": "end" }] } } });
    Scratch::new(&[("a.json", &script.to_string())])
}

fn is_inert(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() && c != '\n')
}

#[test]
fn nothing_that_is_printed_has_a_control_character() {
    let scratch = project();
    let commands = ["play . --choose 1", "check .", "explore .", "words ."];
    let in_json = commands.map(|command| format!("{command} --json"));
    for command in commands
        .into_iter()
        .chain(in_json.iter().map(String::as_str))
        .chain(["graph .", "graph . --format mermaid"])
    {
        let run = scratch.run(command).exits(0);
        assert!(is_inert(&run.out) && is_inert(&run.err), "{command}: {run:?}");
    }
    let played = scratch.run("play . --json --choose 1");
    assert!(!played.out.contains('\u{2028}'));
    assert_eq!(played.objects()[0]["text"], TEXT);
}

#[test]
fn a_map_has_no_syntax_of_the_script_s() {
    let scratch = project();
    let dot = scratch.run("graph .").out.replace("\\\"", "");
    let outside: String = dot.split('"').step_by(2).collect();
    assert!(dot.contains("x -> y") && !outside.contains("x -> y"), "{dot}");
    let mermaid = scratch.run("graph . --format mermaid").out;
    assert!(!mermaid.contains("%%") && mermaid.contains("#34;]; x -#62; y #124;"), "{mermaid}");
}

#[test]
fn a_po_table_gives_back_what_went_in() {
    let scratch = project();
    scratch.run("translate . --locale de").exits(0);
    let table = scratch.read("locales/de.po");
    assert!(!table.contains(|c: char| c.is_ascii_control() && c != '\n'), "{table}");
    let source = table.lines().find_map(|line| line.strip_prefix("msgid \"=")).unwrap();
    scratch.write(
        "locales/de.po",
        &table.replace("\"\nmsgstr \"\"\n\n", &format!("\"\nmsgstr \"de={source}\n\n")),
    );
    assert_eq!(scratch.play("--locale de --choose 1")[0], format!("de{TEXT}"));
    scratch.run("translate .").exits(0).says(" 0 stale");
}

#[test]
fn a_sheet_has_no_formula_and_is_read_again() {
    let scratch = project();
    scratch.run("translate . --locale de --format csv").exits(0);
    let sheet = scratch.read("locales/de.csv");
    assert!(sheet.contains("\"'=1+1") && !sheet.contains("\"=1+1"), "{sheet}");
    scratch.run("translate . --check").exits(0);
}

#[test]
fn ruby_is_in_brackets_for_a_reader_and_is_a_translators_own_business() {
    let scratch = Scratch::new(&[
        ("cueline.toml", "[locales.ja]\npartial = true"),
        ("a.dlg", ":: a\nThe boat. #line:x\n? Row #line:y\n"),
        ("locales/ja.csv", "id,translation\nx,[ruby=ふね]舟[/ruby]だ。\ny,[ruby=こ]漕[/ruby]ぐ\n"),
    ]);
    scratch.run("check . --deny-warnings").exits(0);
    let shown = scratch.run("play . --locale ja --choose 1").exits(0).out;
    assert!(shown.starts_with("舟(ふね)だ。\n  1) 漕(こ)ぐ\n"), "{shown}");
    let line = &scratch.run("play . --locale ja --choose 1 --json").objects()[0];
    assert_eq!(line["text"], "舟だ。");
    scratch.run("translate . --locale ja").exits(0);
    assert!(scratch.read("locales/ja.csv").contains("[ruby=ふね]舟[/ruby]だ。"));
}
