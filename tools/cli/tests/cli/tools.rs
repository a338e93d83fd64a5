//! The writers' tools, as commands.

use crate::support::{EXPORT, FERRY, Scratch};

#[test]
fn a_new_project_is_tagged_translated_and_played_in_the_translation() {
    let scratch = Scratch::new(&[]);
    scratch.run("new town").exits(0);
    scratch.run("check town --fit --deny-warnings").exits(0);
    scratch.run("tag town --check").exits(1).says("lacks");
    scratch.run("tag town").exits(0).says("added");
    scratch.run("tag town --check").exits(0);
    scratch.run("translate town").exits(2).says("--locale de");
    scratch.run("translate town --locale de --format csv").exits(0).says("locales/de.csv: written");
    let sheet = scratch.read("town/locales/de.csv");
    assert!(sheet.starts_with('\u{FEFF}') && sheet.contains("\r\nlabels.auto,"));
    scratch.write(
        "town/locales/de.csv",
        &sheet.replace("Mind the snails.,,", "Mind the snails.,Schnecken!,"),
    );
    scratch.run("translate town --check").exits(0).says("1 translated");
    assert!(
        scratch.run("play town --locale de --choose 3").exits(0).out.contains("Wren: Schnecken!")
    );
    scratch.run("check town --deny-warnings").exits(1).says("missing-translation");
    scratch.run("check town --deny-warnings --allow missing-translation").exits(0);
    scratch.run("check town --allow everything").exits(2).says("is no code");
}

#[test]
fn new_replaces_no_file_and_can_make_a_game() {
    let scratch = Scratch::new(&[("old/theme.toml", "mine")]);
    scratch.run("new old").exits(2).says("already there");
    assert!(scratch.read("old/theme.toml") == "mine" && !scratch.path("old/cueline.toml").exists());
    scratch.run("new 3~Gates --game").exits(0);
    assert!(scratch.read("3 Gates/Cargo.toml").contains("name = \"game-3-gates\""));
    scratch.run("check 3~Gates/dialogue --deny-warnings").exits(0);
}

#[test]
fn two_locales_share_one_sheet() {
    let manifest = "[locales.de]\ntable = \"text.csv\"\n[locales.fr]\ntable = \"text.csv\"";
    let sheet = "id,en,de,fr\na,North.,,Nord.\ngone,Cut.,,Coupé.\n";
    let scratch = Scratch::new(&[
        ("a.dlg", ":: top\nSouth. #line:a"),
        ("cueline.toml", manifest),
        ("text.csv", sheet),
    ]);
    scratch.run("translate .").exits(0);
    let updated = scratch.read("text.csv");
    assert!(
        updated.contains("\na,South.,,Nord.,stale,North.\n")
            && updated.ends_with("\ngone,Cut.,,Coupé.,retired,\n"),
        "{updated}"
    );
}

#[test]
fn check_finds_an_unknown_effect_once_and_lays_out_only_with_fit() {
    let script = format!(":: top\n[glow]Lamp[/glow]\nHe [sighs] nods.\n{}", "word ".repeat(900));
    let scratch = Scratch::new(&[("a.dlg", &script)]);
    let found = |options| {
        let objects = scratch.run(&format!("check . --json {options}")).exits(0).objects();
        Vec::from_iter(
            objects.iter().map(|it| format!("{} {}", it["line"], it["code"].as_str().unwrap())),
        )
    };
    assert_eq!(found(""), ["2 unknown-effect", "3 near-miss"]);
    assert_eq!(found("--fit"), ["2 unknown-effect", "3 near-miss", "4 too-many-pages"]);
}

#[test]
fn a_theme_and_a_table_in_utf16_change_nothing() {
    let files = [
        ("cueline.toml", "theme = \"t.toml\""),
        ("t.toml", "[labels]\nauto = \"Läuft\"\n"),
        ("a.dlg", ":: top\nÇa va?\nHi. #line:a\n"),
        ("locales/de.po", "msgctxt \"a\"\nmsgid \"Hi.\"\nmsgstr \"Grüß.\"\n"),
    ];
    let (clean, windows) = (Scratch::new(&files), Scratch::new(&files));
    let utf16 = |text: &str| {
        Vec::from_iter(
            format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        )
    };
    files.iter().for_each(|(name, text)| std::fs::write(windows.path(name), utf16(text)).unwrap());
    let played = [&clean, &windows].map(|scratch| {
        scratch.run("translate .").exits(0);
        scratch.run("play . --json --locale de --policy first").exits(0).out
    });
    assert!(played[0] == played[1] && played[0].contains("Grüß."));
    assert!(clean.read("locales/de.po").contains("Läuft"));
    assert_eq!(
        std::fs::read(windows.path("locales/de.po")).unwrap(),
        utf16(&clean.read("locales/de.po"))
    );
}

#[test]
fn what_explore_prints_takes_play_and_test_to_the_finding() {
    let scratch =
        Scratch::new(&[("a.dlg", ":: top\n? Out\n? In\n    ? On -> a\n    ? Back\n:: a\n-> a")]);
    let run = scratch.run("explore . --json --plans found").exits(1);
    let objects = run.objects();
    let command = objects[0]["route"]["command"].as_str().unwrap();
    scratch.run(command.strip_prefix("cueline ").unwrap()).exits(1).says("silent-loop");
    scratch.run("test . --plan found/1-silent-loop.testplan").exits(1).says("silent-loop");
    scratch.run("test . --plan found/ending-1.testplan").exits(0);
    assert_eq!(objects.last().unwrap()["coverage"], "complete");
}

#[test]
fn explore_fails_on_what_is_not_reached_only_when_asked() {
    let scratch = Scratch::ferry();
    let run = scratch
        .run("explore .")
        .exits(0)
        .says("ferry.dlg:6:1: warning[never-enabled]")
        .says("nearest route: cueline play .");
    assert!(
        run.out.contains("lines    2 of 3 reached") && run.out.contains("It assumed that:"),
        "{}",
        run.out
    );
    scratch.run("explore . --deny-warnings").exits(1);
    scratch.run("explore . --start nowhere").exits(2);
}

#[test]
fn convert_replaces_no_file_unasked_and_can_refuse_a_loss() {
    let scratch = Scratch::new(&[("ferry.dlg", FERRY), ("door.json", EXPORT)]);
    assert!(scratch.run("convert ferry.dlg --to yaml").exits(0).out.starts_with("id: ferry\n"));
    scratch.run("convert . --to yaml").exits(2).says("--out");
    scratch.run("convert ferry.dlg --to compact --out .").exits(2).says("--force");
    scratch
        .run("convert door.json --to toml --out new --deny-warnings")
        .exits(1)
        .says("`fr-FR` translations");
    assert!(scratch.read("ferry.dlg") == FERRY && !scratch.path("new").exists());
    scratch.run("convert door.json --to toml --out new").exits(0);
    assert!(scratch.run("play new --policy first").exits(0).out.contains("Hi "));
}

#[test]
fn graph_voice_and_words_write_their_reports() {
    let scratch = Scratch::ferry();
    assert!(scratch.run("graph . --format mermaid").exits(0).out.starts_with("flowchart TD\n"));
    scratch.run("voice . --out studio").exits(0);
    assert!(scratch.read("studio/Oda.csv").contains("You have {coins}."));
    scratch.run("voice . --out studio --locale fr").exits(2);
    let counts = scratch.run("words . --json").exits(0).objects();
    assert_eq!(counts.iter().find(|it| it["speaker"] == "Oda").unwrap()["words"], 3);
}

#[test]
fn a_translator_is_given_only_a_line_that_comes_before() {
    let scratch = Scratch::new(&[("a.dlg", ":: a\nWho?\n? Me\n    Come.\n? Us\n    Wait.\nSo.")]);
    scratch.run("translate . --locale de --format csv").exits(0);
    let table = scratch.read("locales/de.csv");
    let before = |text: &str| {
        let row = table.lines().find(|row| row.contains(&format!(",{text},"))).unwrap();
        row.split_once("after: ").map(|(_, rest)| rest.split([',', '"', ';']).next().unwrap())
    };
    assert_eq!(["Us", "Wait.", "So."].map(before), [Some("Who?"), Some("Us"), None]);
}

#[test]
fn a_conversion_names_each_translation_that_it_would_detach() {
    let scratch = Scratch::new(&[("a.dlg", ":: a\nFog.\nRoom {1+2}")]);
    scratch.run("translate . --locale de").exits(0);
    let table =
        scratch.read("locales/de.po").replace("Fog.\"\nmsgstr \"", "Fog.\"\nmsgstr \"Nebel.");
    scratch.write("locales/de.po", &table.replace("2}\"\nmsgstr \"", "2}\"\nmsgstr \"Raum {1+2}"));
    scratch
        .run("convert . --to yaml")
        .exits(0)
        .says("a.dlg:3:1: warning[lossy]")
        .says("with 1 thing");
}

#[test]
fn a_file_that_another_program_has_open_is_replaced() {
    let scratch = Scratch::new(&[("a.dlg", ":: a\nFog.\n")]);
    let open = std::fs::File::open(scratch.path("a.dlg")).unwrap();
    scratch.run("tag .").exits(0);
    assert!(scratch.read("a.dlg").starts_with(":: a\nFog. #line:"));
    assert_eq!(std::io::read_to_string(open).unwrap(), ":: a\nFog.\n");
}
