//! `cueline check`, and what all commands share.

use serde_json::json;

use crate::support::{FERRY, Scratch};

const CLEAN: &str = ":: a\nHi.\n? Again -> a\n? Bye\n";
const BROKEN: &str = ":: a\nHi.\n-> nowhere\n";
const DOUBTFUL: &str = "title: Start\n---\nHe [sighs] nods.\n===\n";

#[test]
fn a_clean_project_exits_with_0_however_it_is_named() {
    let scratch =
        Scratch::new(&[("game/cueline.toml", "scripts = [\"*.dlg\"]"), ("game/ferry.dlg", CLEAN)]);
    for path in [".", "game", "game/cueline.toml", "game/ferry.dlg"] {
        let run = scratch.run(&format!("check {path} --deny-warnings")).exits(0);
        assert_eq!((&*run.out, &*run.err), ("", "1 script: 0 errors, 0 warnings\n"));
    }
}

#[test]
fn an_error_exits_with_1_and_shows_its_place_and_source() {
    let scratch = Scratch::new(&[("game/a.dlg", BROKEN)]);
    for command in ["check", "play", "test"] {
        let run = scratch.run(&format!("{command} game")).exits(1);
        assert_eq!(run.says("game/a.dlg:3:4: error[unknown-node]").says("3 | -> nowhere").out, "");
    }
}

#[test]
fn a_warning_fails_only_when_denied() {
    let scratch = Scratch::new(&[("a.yarn", DOUBTFUL)]);
    scratch.run("check .").exits(0).says("a.yarn:3:4: warning[markup]");
    scratch.run("check . --deny-warnings").exits(1);
}

#[test]
fn json_is_one_object_a_line_for_every_problem() {
    let scratch = Scratch::new(&[("a.dlg", BROKEN), ("b.yarn", DOUBTFUL)]);
    let found = scratch.run("check . --json").exits(1).objects();
    let place = |it: &serde_json::Value| {
        json!(["severity", "code", "file", "line", "column"].map(|key| &it[key]))
    };
    let wanted = [
        json!(["error", "unknown-node", "a.dlg", 3, 4]),
        json!(["warning", "markup", "b.yarn", 3, 4]),
    ];
    assert_eq!(Vec::from_iter(found.iter().map(place)), wanted);
    assert_eq!(found[0]["message"], "there is no node `nowhere`");
}

#[test]
fn a_scan_skips_build_output_hidden_folders_and_other_data() {
    let scratch = Scratch::new(&[
        ("ferry.dlg", FERRY),
        ("target/a.dlg", BROKEN),
        (".old/a.dlg", BROKEN),
        ("Cargo.toml", "[package]"),
        ("atlas.json", "{ not even JSON"),
        ("map.xml", "<map/>"),
        ("story.cmp", "\0"),
    ]);
    scratch.run("check .").exits(0).says("1 script");
    scratch.run("check story.cmp").exits(1).says("export it");
}

#[test]
fn wrong_usage_exits_with_2() {
    let scratch = Scratch::new(&[("game/ferry.dlg", FERRY), ("empty/notes.txt", "")]);
    for (arguments, words) in [
        ("", "Usage"),
        ("check", "PATH"),
        ("check missing", "missing"),
        ("play missing", "missing"),
        ("test missing", "missing"),
        ("check empty", "holds no scripts"),
        ("play game --start quai", "did you mean `quay`?"),
        ("play game --locale de", "the project has en"),
        ("play game --choose 1", "row 1 is disabled"),
        ("play game --choose 0", "no row 0"),
        ("play game --choose 4", "no row 4"),
        ("play game --policy best", "first, last, random"),
        ("play game --set coins", "NAME=VALUE"),
        ("play game --load missing.json", "missing.json"),
        ("play game --record p.testplan --watch", "cannot be used with"),
        ("test game", "--record"),
        ("test game --plan missing.testplan", "missing.testplan"),
    ] {
        scratch.run(arguments).exits(2).says(words);
    }
}

#[test]
fn a_voice_clip_is_found_in_its_package() {
    use std::io::Write;
    let export = r#"{"Assets": {"Conversations": [{"ID": 1, "DialogNodes": [
        {"ID": 0, "IsRoot": true, "OutgoingLinks": [{"DestinationDialogID": 1}]},
        {"ID": 1, "Fields": {"Dialogue Text": "Oil.|Wick.", "Audio Files": "[Audio/Oil.wav;wick.wav]"}}]}]}}"#;
    let scratch = Scratch::new(&[]);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(scratch.path("a.cmpkg")).unwrap());
    for (name, content) in [("light/a.json", export), ("light/audio/oil.wav", "")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let run = scratch.run("check .").exits(0).says("no file `voices/wick.wav`");
    assert_eq!(run.err.matches("unknown-sound").count(), 1, "{}", run.err);
}

#[test]
fn accessibility_is_checked_only_on_request_and_its_codes_can_be_allowed() {
    let scratch = Scratch::new(&[("a.dlg", ":: a\n[color=#303050]Psst.[/color]\n")]);
    scratch.run("check . --deny-warnings").exits(0);
    let run = scratch.run("check . --accessibility --deny-warnings").exits(1);
    run.says("a.dlg:2:1: warning[low-contrast]");
    scratch.run("check . --accessibility --deny-warnings --allow low-contrast").exits(0);
}

#[test]
fn a_missing_sprite_or_effect_is_marked_at_its_name_even_in_an_option_and_has_a_fix() {
    let script = ":: a\nSome oill: [sprite=oill/]\n? Stay\n? [wavee]Go[/wavee] home\n";
    let scratch = Scratch::new(&[("a.dlg", script), ("sprites/oil.png", "")]);
    let found = scratch.run("check . --json").objects();
    let sprite = found.iter().find(|it| it["code"] == "missing").unwrap();
    assert_eq!([&sprite["line"], &sprite["column"], &sprite["end_column"]], [2, 20, 24]);
    assert_eq!(sprite["fixes"][0]["edits"][0]["text"], "oil");
    let effect = found.iter().find(|it| it["subject"].to_string().contains("wavee")).unwrap();
    assert_eq!(effect["line"], 4);
    assert_eq!(effect["fixes"][0]["edits"][0]["text"], "wave");
}

#[test]
fn an_option_that_is_cut_off_in_a_translation_is_marked_at_its_row_of_the_table() {
    let table =
        format!("msgctxt \"go\"\nmsgid \"Go\"\nmsgstr \"{}\"\n", "Geh nach Hause. ".repeat(200));
    let scratch =
        Scratch::new(&[("a.dlg", ":: a\n? Stay\n? Go #line:go\n"), ("locales/de.po", &table)]);
    let found = scratch.run("check . --fit --json").objects();
    let cut = found.iter().find(|it| it["code"] == "overflow").unwrap();
    assert!(cut["file"].as_str().unwrap().ends_with("de.po"), "{cut}");
    assert_eq!([&cut["line"], &cut["related"][0]["location"]["line"]], [3, 3]);
}
