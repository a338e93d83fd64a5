//! `cueline rename`.

use crate::support::{EXPORT, Run, Scratch};

const MANIFEST: &str = r#"# The game's.
start = "ch/hall"
entries = ["ch/yard", "Dock", "note", "cards", "Inn"]
theme = "theme.toml"
plugins = ["host.rhai"]

[speakers.ines]
name = "Ines Marlowe"

[speakers.ines.avatar]
side = "right"

[samples]
gold = 999   # the widest

[labels]
purse = "{gold} gold"
"#;

/// No line has an id, so each is filed under a hash that a rename changes.
const CHAPTER: &str = r#"declare gold = 5
:: hall
once:
    ines: Take {gold} gold, and mind the hall.
        set gold += 10
Yes.
? Beg for {gold} #once -> hall
    Yes.
? Leave if: gold > 1 and visited("hall") reason="{gold} is little" -> yard

:: yard
ines: {cycle: gold | silver}, {gold > 3 ? "gold" : "lead"}. to=ines
Bye.
-> Dock
"#;

const DOCK: &str = r#"title: Dock
when: $gold > 0
subtitle: Rich
---
<<declare $rich = $gold > 9>>
Ines: {$gold} for the Dock? {$rich}
Pim: Pim thinks so. {visited_count("Dock")}
===
title: Dock
when: always
---
Ines Marlowe: Off with you.
<<jump ch/hall>>
===
"#;

const NOTE: &str = r#"{"start": "note", "nodes": {"note": {"steps": [
    {"kind": "say", "speaker": "ines", "text": "\"{gold}\" gold,\n{gold} in all"},
    {"kind": "goto", "target": "ch/hall", "condition": "gold != 0 and \"gold\" != \"\""},
    {"kind": "command", "commands": [{"type": "set", "var": "gold", "value": 0}]}]}}}"#;

const CARDS: &str = "start = 'deal'\n[[nodes.deal.steps]]\nkind = 'say'\ntext = 'One.'\n[[nodes.deal.steps]]\nkind = 'goto'\ntarget = 'deal'\ncondition = 'gold < 0'\n";

const DATABASE: &str = r#"(version: "1", variables: [], actors: [(id: 0, name: "Ines", is_player: false)],
    conversations: [(id: 1, title: "Inn", actor: 0, conversant: 0, entries: [
        (id: 0, actor: 0, conversant: 0, menu_text: "", dialogue_text: "", is_root: true, is_group: false,
         links: [(dest_conversation: 1, dest_entry: 1)]),
        (id: 1, actor: 0, conversant: 0, menu_text: "", dialogue_text: "All that gold.", is_root: false, is_group: false,
         condition: "vars.has(\"gold\") && vars[\"gold\"] > 0", script: "vars.gold += 1", links: [])])])"#;

const PLAN: &str = "set: $gold = 7\nnode: Dock\nline: `Ines: 7 for the Dock? False`\nline: `Pim: Pim thinks so. 0`\nstop\n---\nnode: ch/yard\nline: `Ines Marlowe: gold, gold.`\n";

/// A project in every format that can be edited, translated whole in a PO file and in a sheet.
fn project() -> Scratch {
    let scratch = Scratch::new(&[
        ("cueline.toml", MANIFEST),
        ("ch.dlg", &format!("\u{feff}{}", CHAPTER.replace('\n', "\r\n"))),
        ("dock.yarn", DOCK),
        ("note.json", NOTE),
        ("cards.toml", CARDS),
        ("inn.dialogue.ron", DATABASE),
        ("host.rhai", "fn spend() { vars[\"gold\"] -= 1 }\n"),
        (
            "theme.toml",
            "[speakers.ines.text]\nsize = 20\n[speakers.ines.box]\nheight = 200\n[speakers.Pim]\ntext.size = 12\n",
        ),
        ("plans/dock.testplan", PLAN),
    ]);
    scratch.run("translate . --locale de").exits(0);
    scratch.run("translate . --locale fr --format csv").exits(0);
    // Each translation is its source with a number of its own.
    let (mut source, mut po) = (String::new(), String::new());
    for (number, line) in scratch.read("locales/de.po").lines().enumerate() {
        match line.strip_prefix("msgid ") {
            Some(text) => source = text.to_owned(),
            None if line.starts_with('"') => source += &format!("\n{line}"),
            None if line == "msgstr \"\"" && source != "\"\"" => {
                po += &format!("msgstr {} ({number})\"\n", &source[..source.len() - 1]);
                continue;
            }
            None => {}
        }
        po += &format!("{line}\n");
    }
    scratch.write("locales/de.po", &po);
    let mut sheet = csv::Reader::from_path(scratch.path("locales/fr.csv")).unwrap();
    let mut translated = csv::Writer::from_writer(Vec::new());
    translated.write_record(sheet.headers().unwrap()).unwrap();
    for (number, row) in sheet.records().enumerate() {
        let mut cells = Vec::from_iter(row.unwrap().iter().map(str::to_owned));
        cells[3] = format!("{} ({number})", cells[2]);
        translated.write_record(cells).unwrap();
    }
    std::fs::write(scratch.path("locales/fr.csv"), translated.into_inner().unwrap()).unwrap();
    scratch
}

/// What each start shows in each locale, and what `check` says.
fn behaviour(scratch: &Scratch) -> Vec<Vec<String>> {
    let mut all = vec![Vec::from_iter(
        scratch
            .run("check . --json")
            .objects()
            .iter()
            .map(|it| format!("{} {}", it["file"], it["code"])),
    )];
    for locale in ["en", "de", "fr"] {
        all.extend(
            ["--choose 1,1", "--start note --max-events 2", "--start Inn --policy first"]
                .map(|how| scratch.play(&format!("--locale {locale} {how}"))),
        );
    }
    all
}

/// Renames, and holds the project to all that it did before, and a save at each step to going on alike.
#[track_caller]
fn renamed(scratch: &Scratch, words: &str, reworded: impl Fn(&str) -> String) -> Run {
    let reword = |all: Vec<Vec<String>>| {
        Vec::from_iter(all.iter().map(|run| Vec::from_iter(run.iter().map(|it| reworded(it)))))
    };
    let go_on = |step| {
        scratch
            .run(&format!("play . --json --policy first --max-events 9 --load {step}.save"))
            .exits(0)
    };
    for step in 1..9 {
        scratch.play(&format!("--choose 1,1 --max-events {step} --save {step}.save"));
    }
    let before =
        (reword(behaviour(scratch)), reword((1..9).map(|step| go_on(step).transcript()).collect()));
    scratch.run("pack . --out old.cuepack").exits(0);
    let run = scratch.run(&format!("rename . {words}")).exits(0);
    assert_eq!(behaviour(scratch), before.0);
    for (step, wanted) in (1..9).zip(before.1) {
        let resumed = go_on(step);
        assert_eq!(
            (resumed.transcript(), resumed.err.as_str()),
            (wanted, ""),
            "the save at step {step}"
        );
    }
    scratch.run("test .").exits(0);
    scratch.run("diff old.cuepack . --deny-warnings").exits(0);
    run
}

#[test]
fn a_variable_is_renamed_in_code_and_nowhere_else() {
    let scratch = project();
    renamed(&scratch, "variable gold bank.coins2", str::to_owned);
}

#[test]
fn a_variable_can_be_renamed_again_and_back() {
    let scratch = project();
    scratch.play("--choose 1 --save first.save");
    let wanted = scratch.play("--load first.save --policy first --max-events 5");
    renamed(&scratch, "variable $gold coins", str::to_owned);
    let chapter = CHAPTER
        .replace("{gold", "{coins")
        .replace("gold =", "coins =")
        .replace("gold +", "coins +")
        .replace("gold >", "coins >");
    assert_eq!(scratch.read("ch.dlg"), format!("\u{feff}{}", chapter.replace('\n', "\r\n")));
    let manifest = MANIFEST.replace("gold = 999", "coins = 999").replace("{gold}", "{coins}");
    assert_eq!(
        scratch.read("cueline.toml"),
        manifest + "\n[migrate]\nvariables = { gold = \"coins\" }\n"
    );
    assert_eq!(scratch.read("host.rhai"), "fn spend() { vars[\"coins\"] -= 1 }\n");
    for words in ["variable coins münzen", "variable münzen coins", "variable coins gold"] {
        scratch.run(&format!("rename . {words}")).exits(0);
        assert_eq!(
            scratch.play("--load first.save --policy first --max-events 5"),
            wanted,
            "{words}"
        );
    }
}

#[test]
fn a_node_is_renamed_with_its_visits_and_its_translations() {
    let scratch = project();
    renamed(&scratch, "node hall great-hall", str::to_owned).says("The game knows `hall` too");
    assert!(scratch.read("ch.dlg").contains("mind the hall."));
    renamed(&scratch, "node ch/great-hall ch/porch", str::to_owned);
    assert!(
        scratch
            .read("cueline.toml")
            .contains(r#"nodes = { "ch/hall" = "ch/porch", "ch/great-hall" = "ch/porch" }"#)
    );
}

#[test]
fn a_group_of_yarn_nodes_is_renamed_as_one() {
    let scratch = project();
    renamed(&scratch, "node Dock Pier", str::to_owned);
    assert_eq!(
        scratch.read("dock.yarn"),
        DOCK.replace("title: Dock", "title: Pier").replace("\"Dock\"", "\"Pier\"")
    );
}

#[test]
fn a_key_is_renamed_in_each_heading_of_a_toml_script() {
    let scratch = project();
    scratch.run("rename . node deal deal.v2").exits(0);
    assert_eq!(
        scratch.read("cards.toml"),
        CARDS.replace("'deal'", "'deal.v2'").replace(".deal.", ".\"deal.v2\".")
    );
    scratch.run("rename . node note letter").exits(0);
    assert!(scratch.read("note.json").starts_with(r#"{"start": "letter", "nodes": {"letter": "#));
}

#[test]
fn a_speakers_id_is_renamed_and_the_name_that_players_see_stays() {
    let scratch = project();
    renamed(&scratch, "speaker ines captain", str::to_owned);
    assert_eq!(scratch.read("dock.yarn"), DOCK.replace("Ines:", "Captain:"));
    assert!(
        scratch
            .read("theme.toml")
            .starts_with("[speakers.captain.text]\nsize = 20\n[speakers.captain.box]")
    );
    assert!(scratch.read("locales/de.po").contains("msgctxt \"speaker:captain\""));
    assert!(scratch.read("inn.dialogue.ron").contains("name: \"Captain\""));
}

#[test]
fn a_speaker_whom_only_yarn_names_is_renamed_in_tables_and_plans() {
    let scratch = project();
    renamed(&scratch, "speaker Pim Old~Tom", str::to_owned);
    assert!(scratch.read("dock.yarn").contains("Old Tom: Pim thinks so."));
    assert!(
        scratch
            .read("locales/fr.csv")
            .contains("Old Tom: Pim thinks so. {visited_count(\"\"Dock\"\")} (")
    );
    assert!(scratch.read("theme.toml").contains("[speakers.\"Old Tom\"]"));
}

#[test]
fn yarns_own_table_stays_current() {
    let scratch = Scratch::new(&[
        ("a.yarn", "title: Start\n---\nCook: {$pots} pots. #line:a\n<<declare $pots = 2>>\n===\n"),
        (
            "a.yarnproject",
            r#"{"projectFileVersion": 3, "sourceFiles": ["*.yarn"], "baseLanguage": "en", "localisation": {"de": {"strings": "de.csv"}}}"#,
        ),
    ]);
    scratch.run("translate . --locale de").exits(0);
    scratch
        .write("de.csv", &scratch.read("de.csv").replace("line:a,,", "line:a,Koch: {0} Töpfe.,"));
    scratch.run("rename . speaker Cook Chef").exits(0);
    assert_eq!(scratch.play("--locale de")[0], "2 Töpfe.");
    assert!(!scratch.run("check .").exits(0).err.contains("stale"));
}

#[test]
fn a_group_whose_nodes_are_known_by_their_conditions_keeps_its_once_flags() {
    let node = |when, line| format!("title: Start\nwhen: {when}\n---\n{line}\n<<wave>>\n===\n");
    let nodes = [
        node("once if $met", "Ann: First.\n<<declare $met = true>>"),
        node("once if $met", "Ann: Second."),
        node("always", "-> Ann: Bye."),
    ];
    let scratch = Scratch::new(&[("a.yarn", &nodes.concat())]);
    assert_eq!(scratch.play("--policy first --save 1.save")[0], "First.");
    for words in ["variable met known", "variable known seen", "speaker Ann Bea"] {
        scratch.run(&format!("rename . {words}")).exits(0);
        assert_eq!(scratch.play("--load 1.save --start Start --policy first")[0], "Second.");
    }
    assert!(scratch.read("a.yarn").contains("-> Bea: Bye."));
    // The manifest that was made for the saves does not ask the project to declare `wave`.
    scratch.run("check . --deny-warnings").exits(0);
}

#[test]
fn chatmappers_own_tags_are_renamed_in_its_translations() {
    let scratch = Scratch::new(&[
        ("door.json", EXPORT),
        ("locales/de.csv", "id,translation\ndoor/3:1,Hallo [var=Name].\n"),
    ]);
    scratch.run("rename . variable Name Guest").exits(0);
    assert_eq!(scratch.read("door.json"), EXPORT.replace("Name]", "Guest]"));
    assert_eq!(scratch.read("locales/de.csv"), "id,translation\ndoor/3:1,Hallo [var=Guest].\n");
}

#[test]
fn a_rename_that_would_change_the_story_writes_nothing() {
    let scratch = project();
    scratch.write("extra.dlg", ":: extra\nbosun: Narration so far.\n");
    let files = ["ch.dlg", "dock.yarn", "cueline.toml", "locales/de.po"];
    let before = files.map(|file| scratch.read(file));
    for (words, status, why) in [
        ("variable glod coins", 2, "did you mean `gold`?"),
        ("variable gold rich", 1, "`rich` is in use already"),
        ("variable gold two~words", 2, "cannot be the new name"),
        ("variable gold and", 2, "cannot be the new name"),
        ("node hall yard", 1, "already defined"),
        ("node hall Dock", 1, "would mean something else"),
        ("node Dock dock-side", 1, "a title is letters"),
        ("node ch chapter", 2, "is a script"),
        ("node Inn Tavern", 2, "in the editor that made it"),
        ("speaker Ines~Marlowe Marta", 2, "the speaker's id is `ines`"),
        ("speaker ines bosun", 1, "extra.dlg:2"),
    ] {
        scratch.run(&format!("rename . {words}")).exits(status).says(why);
    }
    scratch.run("rename . variable gold coins --dry-run").exits(0).says("ch.dlg: 6 changes");
    assert_eq!(files.map(|file| scratch.read(file)), before);
}
