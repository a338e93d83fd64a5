//! Completion, signatures, hovers and colours.

use crate::support::Scratch;
use serde_json::Value as Json;

use super::{Editor, MANIFEST, QUAY, SEA, editing, harbour, list, offset};

/// Types `row` at the end of `before`, and gives the row after each completion that is offered.
fn completed(editor: &mut Editor, file: &str, before: &str, row: &str, after: &str) -> Vec<String> {
    let text = format!("{before}{row}{after}");
    editor.write(file, &text);
    let answer =
        editor.ask("textDocument/completion", editor.at_byte(file, before.len() + row.len()));
    let finish = |item: &Json| {
        let start = offset(&text, &item["textEdit"]["range"]["start"]);
        format!("{}{}", &text[before.len()..start], item["textEdit"]["newText"].as_str().unwrap())
    };
    list(&answer["items"]).iter().map(finish).collect()
}

/// In each case, the `|` parts what is typed from the rest of what one completion makes of it.
#[track_caller]
fn assert_completes(file: &str, before: &str, after: &str, cases: &[&str]) {
    let (_scratch, mut editor) = harbour();
    let missed = cases.iter().filter_map(|case| {
        let rows = completed(&mut editor, file, before, case.split('|').next().unwrap(), after);
        (!rows.contains(&case.replace('|', ""))).then(|| format!("{case}: {rows:?}"))
    });
    let missed = Vec::from_iter(missed);
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn staging_completes_its_commands_and_their_keys() {
    let (_scratch, mut editor) =
        editing(&[("cueline.toml", "[staging]"), ("a.dlg", ":: a\nHi.\n")]);
    for (typed, whole) in
        [("do ambi", "do ambience"), ("do show who=oda pl", "do show who=oda place=")]
    {
        let rows = completed(&mut editor, "a.dlg", ":: a\n", typed, "\n");
        assert!(rows.iter().any(|row| row.trim_end() == whole), "{rows:?}");
    }
}

#[test]
fn the_fields_of_a_graph_are_not_offered_as_hashtags() {
    let graph = include_str!("../../../../../dialogue-data/scripts/tide-office.dialogue.ron");
    let before = ":: a\nHi. #mood:glad\n";
    let (_scratch, mut editor) = editing(&[("office.dialogue.ron", graph), ("a.dlg", before)]);
    let rows = completed(&mut editor, "a.dlg", before, "Bye. #", "\n");
    assert!(rows.iter().any(|row| row == "Bye. #mood"), "{rows:?}");
    assert!(rows.iter().all(|row| !row.contains("canvas")), "{rows:?}");
}

#[test]
fn compact_scripts_complete_each_kind_of_word() {
    let cases = [
        "-> |quay",
        "-> Ha|rbour",
        "<-> town/|inn",
        "-> to|wn",
        "? Go -> town/i|nn",
        "? Go if: coins > 1 ->Har|bour",
        "? Go target=qu|ay",
        "-> quay if: co|ins",
        "if: visited(\"town/|inn",
        "else if: not has_|item",
        "if: ti|the",
        "if: coins > ro|und",
        "set |coins",
        "set coins += co|ins",
        "declare mood = Mood.c|ross",
        "od|a: ",
        "in|es: ",
        "?? od|a: ",
        "oda |glad",
        "ines t|ired",
        "ines: Oh. [expression=|tired",
        "oda: 🌊 {co|ins",
        "oda: {cycle: Hi {|coins",
        "do |ring-bell",
        "do w|ait",
        "do ring-bell |pitch=",
        "do ring-bell times={c|oins",
        "do ring-bell #b|locking",
        "on reveal: do ri|ng-bell",
        "oda: So [wa|ve",
        "oda: So [dr|ift",
        "oda: So [col|or=",
        "oda: [color=go|ld",
        "oda: [b][wave]So[/|wave",
        "oda: <anim:tr|emble",
        "oda: Hm[pause=sh|ort",
        "oda: Hi. sp|eed=",
        "oda: Hi. view=|bubble",
        "oda: Hi. to=i|nes",
        "? Go #on|ce:ever",
        "? Go. rea|son=",
        "?? Well? ti|meout=",
        "cy|cle:",
        "@ pim Pim av|atar=",
    ];
    assert_completes("quay.dlg", QUAY, "", &cases);
}

#[test]
fn yarn_scripts_complete_each_kind_of_word() {
    let (body, _) = SEA.rsplit_once("===").unwrap();
    let cases = [
        "<<ju|mp",
        "<<ri|ng-bell",
        "<<jump |Harbour",
        "<<detour town/|inn",
        "<<set |$coins",
        "<<set $coins to $c|oins",
        "<<if has_|item",
        "Pi|m: ",
        "Ine|s Marlowe: ",
        "Pim: {$|coins",
        "-> Go <<if $co|ins",
        "Pim: [sh|ake",
        "Ines: Hi #expression:|tired",
        "Pim: Hi #vi|ew:",
    ];
    assert_completes("sea.yarn", body, "\n===\n", &cases);
    assert_completes("sea.yarn", SEA, "\n", &["ti|tle:", "when: $c|oins", "tracking: |never"]);
}

#[test]
fn the_manifest_and_themes_complete_their_keys_and_values() {
    let cases = [
        "ent|ries",
        "start = \"town/|inn",
        "start = |\"Harbour\"",
        "[chec|k",
        "[check]\nwin|dows",
        "[locales.de]\npartial = |true",
        "[speakers.pim]\nco|lor",
        "[samples]\nco|ins",
        "[migrate]\nres|ume",
    ];
    assert_completes(
        "cueline.toml",
        "",
        &format!("\n{}", MANIFEST.split_once("\n\n").unwrap().1),
        &cases,
    );
    let cases = [
        "[bub|ble",
        "[box]\nhei|ght",
        "box.position = \"|top",
        "[screen]\nlayout = |\"bubble\"",
        "screen.pixel_art = |true",
        "[speakers.|oda",
        "[speakers.oda.te|xt",
        "[speakers.oda]\ntext = { size = 3, col|or",
        "ext|ends",
    ];
    assert_completes("themes/night.toml", "", "\n", &cases);
}

#[test]
fn staging_completes_the_names_of_art_and_places() {
    let scratch = Scratch::new(&[]);
    scratch.run("new novel --novel").exits(0);
    let (mut editor, file) = (Editor::start(&scratch.path("novel")), "scripts/lighthouse.dlg");
    let script = editor.open(file);
    for case in [
        "do back|drop",
        "do backdrop name=la|mp_room",
        "do show who=|teo",
        "do show who=teo pl|ace=",
        "do move who=teo to=|lamp",
        "teo su|rprised",
    ] {
        let rows = completed(&mut editor, file, &script, case.split('|').next().unwrap(), "");
        assert!(rows.contains(&case.replace('|', "")), "{case}: {rows:?}");
    }
    let rows =
        completed(&mut editor, "scripts/b.yarn", "title: B\n---\n", "<<show teo le", "\n===\n");
    assert_eq!(rows[0], "<<show teo left");
    scratch
        .run("rename novel speaker teo postman")
        .exits(0)
        .says("The figure `teo` keeps its name");
}

#[test]
fn nothing_is_offered_in_a_sentence_or_a_comment() {
    let (_scratch, mut editor) = harbour();
    for row in [
        "oda: I want to",
        "The rain sp",
        "// -> qu",
        "oda: A {cycle: co",
        "oda: \\[wa",
        "if: name == \"co",
    ] {
        assert_eq!(completed(&mut editor, "quay.dlg", QUAY, row, ""), [""; 0], "{row}");
    }
}

#[test]
fn a_long_list_is_cut_and_narrows_as_more_is_typed() {
    let script: String =
        (0..500).map(|number| format!("declare flag_{number} = false\n")).collect();
    let (_scratch, mut editor) =
        editing(&[("flags.dlg", &script), ("a.dlg", ":: a\nif: \nif: flag_499")]);
    let [all, one] = ["if: |\n", "flag_499|"].map(|place| {
        let at = editor.at("a.dlg", place);
        editor.ask("textDocument/completion", at)
    });
    assert_eq!((list(&all["items"]).len(), &all["isIncomplete"]), (200, &true.into()));
    assert_eq!((list(&one["items"]).len(), &one["isIncomplete"]), (1, &false.into()));
    assert_eq!(one["items"][0]["detail"], "bool");
}

#[test]
fn a_signature_marks_the_argument_at_the_cursor() {
    let (_scratch, mut editor) = harbour();
    let yarn = SEA.rsplit_once("===").unwrap().0;
    for (file, before, row, label, current) in [
        (
            "quay.dlg",
            QUAY,
            "if: has_item(\"a, b\", ",
            "has_item(id: string, count: number?) -> bool",
            1,
        ),
        ("quay.dlg", QUAY, "oda: {min(round(2), ", "min(number, number) -> number", 1),
        ("quay.dlg", QUAY, "set coins = tithe(", "tithe(price: any)", 0),
        ("quay.dlg", QUAY, "do ring-bell pitch=", "ring-bell(times: number, pitch: string?)", 1),
        ("sea.yarn", yarn, "<<ring-bell 2 ", "ring-bell(times: number, pitch: string?)", 1),
    ] {
        editor.write(file, &format!("{before}{row}"));
        let help = editor
            .ask("textDocument/signatureHelp", editor.at_byte(file, before.len() + row.len()));
        assert_eq!(
            (&help["signatures"][0]["label"], &help["activeParameter"]),
            (&label.into(), &current.into())
        );
    }
}

#[test]
fn hovers_tell_of_variables_nodes_speakers_and_translations() {
    let (_scratch, mut editor) = harbour();
    for (file, place, wanted) in [
        ("sea.yarn", "|$coins", "coins: number = 4"),
        ("quay.dlg", "town/i|nn", "The inn is warm"),
        ("quay.dlg", "-> Har|bour", "Pim\\: \\{\\$coins\\} it is"),
        ("sea.yarn", "In|es:", "@ ines Ines Marlowe"),
        ("quay.dlg", "ring-|bell", "ring-bell(times: number"),
        // A translator's stars are not Markdown.
        ("quay.dlg", "You h|ave", "de\\: Du hast \\{coins\\} \\*Münzen\\*"),
        ("quay.dlg", "Sa|il", "de\\: not translated"),
    ] {
        let at = editor.at(file, place);
        let hover = editor.ask("textDocument/hover", at);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(wanted), "{place}: {hover}");
    }
}

/// Each coloured piece of a file, as `text=type`.
fn colors(editor: &mut Editor, file: &str) -> String {
    let legend = editor.ask("initialize", serde_json::json!({}))["capabilities"]["semanticTokensProvider"]["legend"].clone();
    let document = editor.document(file);
    let (answer, mut pieces) =
        (editor.ask("textDocument/semanticTokens/full", document), Vec::new());
    let (numbers, mut line, mut start) =
        (Vec::from_iter(list(&answer["data"]).iter().filter_map(Json::as_u64)), 0, 0);
    for token in numbers.chunks(5) {
        start = token[1] + if token[0] == 0 { start } else { 0 };
        line += token[0];
        let range = serde_json::json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": start + token[2] } });
        pieces.push(format!(
            "{}={}",
            editor.text_in(file, &range),
            legend["tokenTypes"][token[3] as usize].as_str().unwrap()
        ));
    }
    pieces.join(" ")
}

#[test]
fn everything_but_prose_has_a_colour() {
    let (_scratch, mut editor) = harbour();
    let compact = colors(&mut editor, "quay.dlg");
    for wanted in [
        "::=keyword quay=namespace // The first scene.=comment",
        "oda=type glad=enumMember coins=variable [wave]=macro [/wave]=macro #line:a=property",
        "?=keyword if:=keyword coins=variable 3=number -> town/=keyword inn=namespace #line:b=property",
        "do=keyword ring-bell=function times==property 2=number",
    ] {
        assert!(compact.contains(wanted), "{compact}");
    }
    let yarn = colors(&mut editor, "sea.yarn");
    assert!(
        yarn.starts_with("title=keyword Harbour=namespace ---=keyword Pim=type $coins=variable"),
        "{yarn}"
    );
    assert!(yarn.contains("if=keyword visited=function"), "{yarn}");
}
