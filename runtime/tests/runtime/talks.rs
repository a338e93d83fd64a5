//! `.dialogue.ron` databases: their stepping rules, Rhai, checks, document and saves.

use cueline::talks::{self, Database, FieldValue};
use cueline::{Bindings, Director, EventKind, Project, Stage, Value};

use crate::support::{accepting, brief, changes, describe, transcript};

const FILE: &str = "inn.dialogue.ron";
const YOU: i32 = 0;
const ODA: i32 = 1;

/// An entry, written on one line. A link of 201 leads to entry 1 of conversation 2.
#[derive(Clone)]
struct Entry(String);

fn says(id: i32, actor: i32, text: &str, links: &[i32]) -> Entry {
    let link =
        |to: &i32| format!("(dest_conversation: {}, dest_entry: {})", (to / 100).max(1), to % 100);
    let links = Vec::from_iter(links.iter().map(link)).join(", ");
    Entry(format!(
        "id: {id}, actor: {actor}, conversant: 0, menu_text: \"\", dialogue_text: {text:?}, \
         is_root: false, is_group: false, links: [{links}]"
    ))
}

fn root(links: &[i32]) -> Entry {
    says(0, ODA, "Root.", links).flag("is_root")
}

impl Entry {
    fn flag(self, key: &str) -> Self {
        Self(self.0.replace(&format!("{key}: false"), &format!("{key}: true")))
    }

    fn menu(self, label: &str) -> Self {
        Self(self.0.replace("menu_text: \"\"", &format!("menu_text: {label:?}")))
    }

    fn rhai(self, key: &str, source: &str) -> Self {
        Self(format!("{}, {key}: {source:?}", self.0))
    }

    fn fields(self, fields: &[(&str, &str)]) -> Self {
        let fields =
            fields.iter().map(|(title, value)| format!("(title: {title:?}, value: {value})"));
        Self(format!("{}, fields: [{}]", self.0, Vec::from_iter(fields).join(", ")))
    }
}

/// The first conversation opens on line 4, and its entries follow, one to a line.
fn database(conversations: &[&[Entry]]) -> String {
    let conversations = conversations.iter().zip(1..).map(|(entries, id)| {
        let entries: String = entries.iter().map(|entry| format!("({}),\n", entry.0)).collect();
        format!(
            "(id: {id}, title: \"Talk {id}\", actor: 1, conversant: 0, \
             fields: [(title: \"place\", value: Text(\"inn\"))], entries: [\n{entries}]),\n"
        )
    });
    format!(
        r#"(version: "1", variables: [(name: "Gold", initial: Number(10.0))], actors: [
(id: 0, name: "You", is_player: true),
(id: 1, name: "Oda", is_player: false, fields: [(title: "age", value: Number(61.0)), (title: "de", value: Localization("Oda die Alte"))])], conversations: [
{}])"#,
        String::from_iter(conversations)
    )
}

fn project(text: &str) -> Project {
    Project::new(changes(&[(FILE, text)])).unwrap()
}

fn director(entries: &[Entry]) -> Director {
    accepting(project(&database(&[entries])))
}

fn play(director: &mut Director, answers: &[&str]) -> Vec<String> {
    director.play("", &mut ()).unwrap();
    transcript(director, answers, &mut ())
}

fn problems(text: &str) -> Vec<String> {
    let mut project = Project::default();
    let _ = project.apply(changes(&[(FILE, text)]));
    project.diagnostics().iter().map(|found| brief(found).replace(FILE, "")).collect()
}

#[test]
fn the_first_line_of_someone_else_wins_over_a_menu() {
    let entries =
        [root(&[1, 2, 3]), says(1, YOU, "A", &[]), says(2, ODA, "B", &[]), says(3, ODA, "C", &[])];
    assert_eq!(play(&mut director(&entries), &[]), ["Oda: B", "END"]);
}

#[test]
fn player_entries_are_a_menu_even_alone_and_are_then_spoken() {
    let entries = [
        root(&[1, 2]),
        says(1, YOU, "A room, please.", &[3]).menu("Room"),
        says(2, YOU, "Nothing.", &[]),
        says(3, YOU, "", &[]).menu("Nod"),
    ];
    let wanted = ["? Room | Nothing.", "You: A room, please.", "? Nod", "You: ", "END"];
    assert_eq!(play(&mut director(&entries), &["1", "1"]), wanted);
}

#[test]
fn groups_flatten_once_and_use_only_their_condition() {
    let entries = [
        root(&[1, 3, 2]),
        says(1, ODA, "Unsaid.", &[3, 4, 1]).flag("is_group").rhai("script", r#"vars["Gold"] = 0"#),
        says(2, ODA, "", &[5]).flag("is_group").rhai("condition", "false"),
        says(3, YOU, "A", &[]),
        says(4, YOU, "B", &[]),
        says(5, ODA, "Cut off.", &[]),
    ];
    let mut director = director(&entries);
    assert_eq!(play(&mut director, &["2"]), ["? A | B", "You: B", "END"]);
    assert_eq!(director.variables(&mut ()).number("Gold"), 10.0);
}

#[test]
fn a_root_is_skipped_at_the_start_and_shown_when_linked_to() {
    let spend = root(&[1]).rhai("script", r#"vars["Gold"] -= 1"#);
    let mut director = director(&[spend, says(1, YOU, "Again", &[0])]);
    assert_eq!(play(&mut director, &["1"]), ["? Again", "You: Again", "Oda: Root.", "? Again"]);
    assert_eq!(director.variables(&mut ()).number("Gold"), 9.0);
}

#[test]
fn a_conversation_starts_by_title_or_id_and_links_to_others() {
    let text = database(&[
        &[root(&[1]), says(1, ODA, "One.", &[201])],
        &[root(&[201]), says(1, ODA, "Two {x} [b] <i>.", &[])],
    ]);
    let two = "Oda: Two {x} [b] <i>.";
    let mut director: Director = accepting(project(&text));
    assert_eq!(play(&mut director, &[]), ["Oda: One.", two, "END"]);
    for start in ["Talk 2", "2", "inn/2"] {
        director.play(start, &mut ()).unwrap();
        assert_eq!(transcript(&mut director, &[], &mut ()), [two, "END"]);
    }
    assert!(director.play("Talk 3", &mut ()).is_err());
}

#[test]
fn custom_fields_of_every_kind_reach_the_game() {
    let kinds = [
        ("mood", r#"Text("sly")"#),
        ("volume", "Number(0.1)"),
        ("secret", "Boolean(true)"),
        ("fr", r#"Localization("Salut")"#),
        ("about", "Actor(1)"),
    ];
    let wanted: [Value; 5] = ["sly".into(), 0.1.into(), true.into(), "Salut".into(), 1.into()];
    let entries = [
        root(&[1]),
        says(1, ODA, "Hi", &[2]).fields(&kinds),
        says(2, YOU, "Bye", &[]).fields(&kinds),
    ];
    let mut director = director(&entries);
    let line = director.preview("", 1, &mut ()).unwrap().remove(0);
    play(&mut director, &[]);
    let (menu, _) = director.view(Stage::MAIN).unwrap().menu().unwrap();
    for meta in [line.meta(), &menu.options[0].meta] {
        assert_eq!(kinds.map(|(title, _)| meta.get(title).cloned().unwrap()), wanted);
    }
    assert_eq!(line.speaker().unwrap().meta().number("age"), Some(61.0));
    assert!(line.listener().unwrap().is_player());
    assert_eq!(director.story().node("Talk 1").unwrap().meta().text("place"), Some("inn"));
}

#[test]
fn only_the_open_links_of_the_highest_priority_count() {
    let urgent = says(2, ODA, "Fire!", &[])
        .rhai("condition", "displayed() == 0")
        .fields(&[("link_priority", "Number(1.0)")]);
    let mut director = director(&[root(&[1, 2]), says(1, ODA, "Hello.", &[]), urgent]);
    assert_eq!(play(&mut director, &[]), ["Oda: Fire!", "END"]);
    assert_eq!(play(&mut director, &[]), ["Oda: Hello.", "END"]);
}

#[test]
fn one_link_can_have_a_priority_of_its_own() {
    let entries = [
        root(&[1, 2, 3]).fields(&[("link_priority 1:1", "Number(-1.0)")]),
        says(1, ODA, "Fallback.", &[]).fields(&[("link_priority", "Number(5.0)")]),
        says(2, YOU, "A", &[1, 3]),
        says(3, YOU, "B", &[]),
    ];
    assert_eq!(
        play(&mut director(&entries), &["1"]),
        ["? A | B", "You: A", "Oda: Fallback.", "END"]
    );
}

#[test]
fn localization_fields_translate_lines_labels_and_names() {
    let entries = [
        root(&[1]),
        says(1, ODA, "Hello.", &[2, 3, 4]).fields(&[("de", r#"Localization("Hallo.")"#)]),
        says(2, YOU, "A room.", &[])
            .menu("Room")
            .fields(&[("Menu Text de", r#"Localization("Zimmer")"#)]),
        says(3, YOU, "Bye.", &[]).fields(&[("de", r#"Localization("Ade.")"#)]),
        says(4, YOU, "Hm.", &[]).fields(&[("de", r#"Localization("")"#), ("it", r#"Text("No")"#)]),
    ];
    let mut director = director(&entries);
    assert_eq!(Vec::from_iter(director.story().locales()), ["de", "en"]);
    director.set_locale(Some("de"));
    let wanted = ["Oda die Alte: Hallo.", "? Zimmer | Ade. | Hm.", "You: A room.", "END"];
    assert_eq!(play(&mut director, &["1"]), wanted);
}

#[test]
fn rhai_reaches_variables_counts_and_the_game() {
    let script = r#"let price = 4; vars["Gold"] -= price; vars["Key"] = "iron"; give(vars["Key"], offered())"#;
    let entries = [
        root(&[1, 2]),
        says(1, YOU, "Buy", &[1, 2])
            .rhai("condition", r#"!vars.has("Key") && is_open()"#)
            .rhai("script", script),
        says(2, YOU, "Leave", &[])
            .rhai("condition", r#"vars["Gold"] >= 10 || displayed(1, 1) == 1"#),
    ];
    let mut director = Director::new(project(&database(&[&entries])));
    director.bind(Bindings::new().function("is_open", |_: &mut Vec<String>| true).function(
        "give",
        |bag: &mut Vec<String>, item: String, count: u32| {
            bag.push(format!("{count} {item}"));
        },
    ));
    let mut bag = Vec::new();
    director.play("", &mut bag).unwrap();
    assert_eq!(
        transcript(&mut director, &["1"], &mut bag),
        ["? Buy | Leave", "You: Buy", "? Leave"]
    );
    assert_eq!(director.variables(&mut bag).number("Gold"), 6.0);
    assert_eq!(bag, ["1 iron"]);
    assert_eq!((director.counts("1:2").offered, director.counts("1:2").displayed), (2, 0));
}

#[test]
fn a_roots_condition_says_whether_it_is_available_even_before_play() {
    let mut director = director(&[root(&[]).rhai("condition", r#"vars["Gold"] > 10"#)]);
    assert!(!director.is_available("Talk 1", &mut ()));
    director.variables(&mut ()).set("Gold", 11).unwrap();
    assert!(director.is_available("Talk 1", &mut ()));
}

#[test]
fn resuming_plays_the_sequence_again_but_not_the_script() {
    let line = says(1, ODA, "Pay.", &[]).rhai("script", r#"vars["Gold"] -= 1"#);
    let mut director = director(&[root(&[1]), line.rhai("sequence", r#"jingle(vars["Gold"])"#)]);
    director.play("", &mut ()).unwrap();
    director.step(&mut ());
    let save = director.save();
    director.restore(&save);
    assert_eq!(
        transcript(&mut director, &[], &mut ()),
        ["STOPPED", "Oda: Pay.", "~ jingle 9", "END"]
    );
    assert_eq!(director.counts("1:1").displayed, 1);
}

#[test]
fn a_reload_keeps_the_entry_and_does_not_rerun_its_script() {
    let pay = |text, links| says(1, ODA, text, links).rhai("script", r#"vars["Gold"] -= 1"#);
    let mut director = director(&[root(&[1]), pay("Old.", &[])]);
    director.play("", &mut ()).unwrap();
    director.step(&mut ());
    let edited = database(&[&[root(&[1]), says(2, ODA, "More.", &[]), pay("New.", &[2])]]);
    director.apply(changes(&[(FILE, &edited)])).unwrap();
    director.step(&mut ());
    assert_eq!(director.view(Stage::MAIN).unwrap().line().unwrap().0.to_string(), "Oda: New.");
    assert_eq!(transcript(&mut director, &[], &mut ()), ["Oda: More.", "END"]);
    assert_eq!(director.variables(&mut ()).number("Gold"), 9.0);
}

#[test]
fn a_sequence_times_its_cues() {
    let cues = r#"knock().at(0.5).emits("heard"); open().after("heard"); close().at(9).required(); wave().at(9)"#;
    let mut director = director(&[root(&[1]), says(1, ODA, "Hm.", &[]).rhai("sequence", cues)]);
    director.play("", &mut ()).unwrap();
    let mut after = |seconds| {
        Vec::from_iter(director.update(seconds, &mut ()).filter_map(|it| describe(&it.kind)))
    };
    assert_eq!(after(0.25), ["Oda: Hm."]);
    assert_eq!(after(0.25), ["~ knock", "~ open"]);
    director.stop(Stage::MAIN);
    assert_eq!(transcript(&mut director, &[], &mut ()), ["~ close", "STOPPED"]);
}

#[test]
fn broken_or_endless_rhai_names_its_entry_and_blocks_nothing() {
    for (key, source, cause) in [
        ("condition", r#"vars["Gold"] = 1"#, "does not compile"),
        ("condition", r#"vars["Glod"] > 1"#, "no variable `Glod`"),
        ("condition", "1", "not true or false"),
        ("script", "loop {}", "1000000 operations"),
        ("script", "loop { try { loop {} } catch {} }", "1000000 operations"),
        ("script", "fn f() { f() } f()", "limit of 32 nested calls"),
        ("script", r#"let s = "x"; loop { s += s }"#, "limit"),
        ("script", r#"vars["Bag"] = [1]"#, "no values of the type array"),
        ("script", "missing()", "nothing provides the function"),
        ("sequence", "throw \"no\"", "the default sequence plays"),
    ] {
        let mut director = director(&[root(&[7]), says(7, ODA, "On.", &[]).rhai(key, source)]);
        director.play("", &mut ()).unwrap();
        let problem = director.step(&mut ()).find_map(|event| match event.kind {
            EventKind::Diagnostic(problem) => Some(problem),
            _ => None,
        });
        let problem = problem.unwrap();
        let whole = problem.to_string();
        assert!(whole.contains("conversation 1, entry 7") && whole.contains(cause), "{whole}");
        assert_eq!((problem.line, problem.is_error()), (6, false));
        assert_eq!(director.view(Stage::MAIN).unwrap().line().unwrap().0.to_string(), "Oda: On.");
    }
}

#[test]
fn each_fault_in_a_conversation_is_a_warning_at_its_line() {
    let text = database(&[
        &[
            root(&[1, 3, 9]),
            says(1, 7, "Nobody's.", &[]),
            says(1, ODA, "Twin.", &[]),
            says(2, ODA, "Lost.", &[]),
            says(3, ODA, "", &[]).flag("is_root"),
        ],
        &[says(5, ODA, "", &[]).rhai("script", "let = 1")],
    ]);
    let wanted = [
        "warning[unknown-node] :5",
        "warning[unknown-speaker] :6",
        "warning[duplicate] :7",
        "warning[unreachable] :8",
        "warning[root] :9",
        "warning[root] :11",
        "warning[syntax] :12",
    ];
    assert_eq!(problems(&text), wanted);
    assert_eq!(play(&mut accepting(project(&text)), &[]), ["Nobody's.", "END"]);
}

#[test]
fn faults_in_actors_and_conversations_are_warnings_and_the_first_wins() {
    let text = database(&[&[root(&[1]), says(1, YOU, "First.", &[])], &[root(&[])]])
        .replace("(id: 1, name", "(id: 0, name: \"Twin\", is_player: false), (id: 1, name")
        .replace("id: 2, title: \"Talk 2\", actor: 1", "id: 1, title: \"Talk 2\", actor: 8");
    let wanted = ["warning[duplicate] :3", "warning[duplicate] :8", "warning[unknown-speaker] :8"];
    assert_eq!(problems(&text), wanted);
    assert_eq!(play(&mut accepting(project(&text)), &["1"]), ["? First.", "You: First.", "END"]);
}

#[test]
fn a_file_that_does_not_parse_is_refused_at_each_line() {
    let text = database(&[&[root(&[1]), says(1, ODA, "Hi.", &[])]]);
    let wrong = text.replace("is_root: true", "is_root: 1").replace("dialogue_text: \"Hi.\", ", "");
    assert_eq!(problems(&wrong), ["error[syntax] :5", "error[missing] :6"]);
    assert_eq!(problems(&text.replace("\"Hi.\",", "\"Hi.\"")), ["error[syntax] :6"]);
    assert!(Database::parse(FILE, wrong.as_bytes()).is_err());
}

const ODD: &str = r##"#![enable(implicit_some)]
// Written by hand.
DialogueDatabase(
    editor: (zoom: 1.5, open: [1, 2], pins: {"a": Some(Pin)}) /* kept */,
    version: "1",
    variables: [(name: "Max", initial: Number(3.4e38), note: 'x' // why
    ), (name: "Who", initial: Actor(-2), fields: [(title: "n", value: Number(0.1), r#odd-key: ())])],
    actors: [Actor(name: "Å\u{73}e", id: -2, is_player: false, tint: (1, 0, 0))],
    conversations: [(id: 1, title: "", actor: -2, conversant: -2, entries: [DialogueEntry(
        id: 0, actor: -2, conversant: -2, menu_text: r#"a "raw" \' one"#,
        dialogue_text: "It's two\nlines\t\\", is_root: true, is_group: false,
        script: "let a = 1;
            a + 1",
        links: [(dest_conversation: 1, dest_entry: 0, weight: 2)],
    )], folded: true)],
)
"##;

#[test]
fn a_document_survives_writing_with_its_unknown_keys() {
    let database = Database::parse(FILE, ODD.as_bytes()).unwrap();
    let entry = &database.conversations[0].entries[0];
    assert_eq!(entry.menu_text, r#"a "raw" \' one"#);
    assert_eq!(database.variables[1].initial, FieldValue::Actor(-2));
    let written = database.to_string();
    let again = Database::parse(FILE, written.as_bytes()).unwrap();
    assert_eq!(again, database);
    assert_eq!(again.to_string(), written);
    for kept in [
        r#"editor: (zoom: 1.5, open: [1, 2], pins: {"a": Some(Pin)})"#,
        "#![enable(implicit_some)]",
        "note: 'x'",
        "r#odd-key: ()",
        "tint: (1, 0, 0)",
        "weight: 2",
        "folded: true",
        "It's two",
    ] {
        assert!(written.contains(kept), "{kept} in {written}");
    }
}

#[test]
fn a_comment_between_any_two_tokens_survives_writing_once() {
    let tokens = "#![enable(implicit_some)] ( version : \"// no\" , variables : [ ] , actors : [ \
        Actor ( id : 0 , name : \"/* no\" , is_player : true ) ] , conversations : [ ( id : 1 , \
        title : \"\" , actor : 0 , conversant : 0 , entries : [ ( id : 0 , actor : 0 , conversant : 0 , \
        condition : \"\" , menu_text : \"\" , dialogue_text : \"\" , is_root : true , is_group : false , \
        odd : ( 1 , 2 ) , links : [ ( dest_conversation : 1 , dest_entry : 0 ) , ] , \
        fields : [ ( title : \"n\" , value : Number ( 1 ) ) ] , ) , ] ) ] )";
    let tokens = tokens.replace(" no", "_no");
    let tokens = Vec::from_iter(tokens.split(' '));
    let forms =
        ["// note\n", "\n// note\n", "/* note */", "/* a /* note */\n b */\n", "// note\r\n"];
    for (gap, comment) in (0..=tokens.len()).flat_map(|gap| forms.map(|it| (gap, it))) {
        let text = format!("{} {comment} {}", tokens[..gap].join(" "), tokens[gap..].join(" "));
        let database = Database::parse(FILE, text.as_bytes()).unwrap();
        let written = database.to_string();
        assert_eq!(written.matches(comment.trim()).count(), 1, "{text}\n{written}");
        assert_eq!(Database::parse(FILE, written.as_bytes()).unwrap(), database, "{text}");
    }
    let everywhere =
        Vec::from_iter(tokens.iter().zip(0..).map(|(it, n)| format!("{it} // {n}.\n")));
    let written = Database::parse(FILE, everywhere.concat().as_bytes()).unwrap().to_string();
    assert!(
        (0..tokens.len()).all(|n| written.matches(&format!("// {n}.")).count() == 1),
        "{written}"
    );
    assert_eq!(Database::parse(FILE, written.as_bytes()).unwrap().to_string(), written);
}

#[test]
fn comments_stay_where_they_stand_and_move_with_their_records() {
    let text = r#"// The inn.
(
    version: "1", // Never read.
    variables: [
        // None yet.
    ],
    actors: [
        // The guest.
        (
            id: 0,
            // Asked for at the start.
            name: "You",
            is_player: true,
            fields: [
                (title: "age", value: Number(30.0)), // A guess.
            ],
            // Needs a portrait.
        ),
        (
            id: 1,
            name: "Oda",
            is_player: false,
            fields: [],
        ), /* The host. */
    ],
    conversations: [],
)
// The end.
"#;
    let mut database = Database::parse(FILE, text.as_bytes()).unwrap();
    assert_eq!(database.to_string(), text);
    database.actors.reverse();
    assert!(
        database.to_string().contains("), /* The host. */\n        // The guest.\n        (\n")
    );
}

#[test]
fn an_edited_document_plays() {
    let text = database(&[&[root(&[1]), says(1, ODA, "Old.", &[])]]);
    let mut database = Database::parse(FILE, text.as_bytes()).unwrap();
    database.conversations[0].entries[1].dialogue_text = "\"New.\"".into();
    assert_eq!(play(&mut accepting(project(&database.to_string())), &[]), ["Oda: \"New.\"", "END"]);
}

#[test]
fn a_bevy_talks_save_is_imported_before_or_after_the_story_loads() {
    let save = br#"(variables: {"Gold": Number(3.0), "Met": Boolean(true)},
        visits: {(1, 1): (offered: 4, displayed: 2)})"#;
    let save = talks::import_save("old.ron", save).unwrap();
    let first = says(1, ODA, "Who?", &[]).rhai("condition", "displayed() == 0");
    let text = database(&[&[root(&[1, 2]), first, says(2, ODA, "You again.", &[])]]);
    let (mut before, mut after) = (Director::default(), accepting(project(&text)));
    before.merge(&save);
    before.apply(changes(&[(FILE, &text)])).unwrap();
    after.merge(&save);
    for mut director in [before, after] {
        assert_eq!(play(&mut director, &[]), ["Oda: You again.", "END"]);
        assert_eq!(director.counts("1:1").offered, 4);
        let mut game = ();
        let mut variables = director.variables(&mut game);
        assert_eq!((variables.number("Gold"), variables.flag("Met")), (3.0, true));
    }
    assert!(talks::import_save("empty.ron", b"()").is_ok());
    assert_eq!(talks::import_save("bad.ron", b"(\nvisits: 3)").unwrap_err().line, 2);
}

#[test]
fn resuming_at_every_line_equals_playing_on() {
    let entries = [
        root(&[1]),
        says(1, ODA, "Well?", &[2]).rhai("script", r#"vars["Gold"] += dice(6) * displayed()"#),
        says(2, ODA, "", &[3, 4, 5]).flag("is_group"),
        says(3, YOU, "Ask", &[1]).rhai("condition", "displayed() == 0"),
        says(4, YOU, "Pay", &[1])
            .rhai("script", r#"vars["Gold"] -= offered(); vars["Paid"] = true"#),
        says(5, YOU, "Go", &[]).rhai("condition", r#"vars.has("Paid")"#),
    ];
    let played =
        crate::resuming::at_every_line(&project(&database(&[&entries])), "", &["1", "1", "2"]);
    let menus = Vec::from_iter(played.iter().filter(|line| line.starts_with('?')));
    assert_eq!(menus, ["? Ask | Pay", "? Pay", "? Pay | Go"]);
}

#[test]
fn a_function_that_gives_an_integer_in_rust_gives_one_in_rhai() {
    let script = r#"vars["Said"] = ["x", "y"][place()] + place() / 2 + " " + weight() / 2;"#;
    let mut director = director(&[root(&[1]), says(1, ODA, "Hi.", &[]).rhai("script", script)]);
    director.bind(
        Bindings::new().function("place", |(): &mut ()| 1).function("weight", |(): &mut ()| 1.0),
    );
    play(&mut director, &[]);
    assert_eq!(director.variables(&mut ()).text("Said"), "y0 0.5");
}

#[cfg(feature = "tools")]
#[test]
fn a_function_of_the_games_that_rhai_has_too_is_reported() {
    let entry = |id, script| says(id, ODA, "Hi.", &[(id + 1) % 3]).rhai("script", script);
    let text = database(&[&[root(&[1]), entry(1, "sign(3);"), entry(2, "give(3); 3.sign();")]]);
    let manifest = "[functions]\nsign = \"(number)\"\ngive = \"(number)\"";
    let project = Project::new(changes(&[(FILE, &text), ("cueline.toml", manifest)])).unwrap();
    let mut found = cueline::tools::check(&project, &[]);
    found.retain(|it| it.code == cueline::Code::Duplicate);
    assert_eq!(Vec::from_iter(found.iter().map(brief)), [format!("warning[duplicate] {FILE}:6")]);
}

#[test]
fn arrays_and_maps_pass_between_rhai_and_the_game() {
    let script = r#"vars["Said"] = describe(["oar", "rope"], #{ a: 1, b: 2.5 }) + pair()[1] + any([#{ n: [()] }])"#;
    let mut director = director(&[root(&[1]), says(1, ODA, "Hi.", &[]).rhai("script", script)]);
    let describe =
        |(): &mut (), items: Vec<String>, prices: std::collections::BTreeMap<String, f64>| {
            format!("{} {} ", items.join("+"), prices.values().sum::<f64>())
        };
    director.bind(
        Bindings::new()
            .function("describe", describe)
            .function("pair", |(): &mut ()| vec!["x", "y"])
            .function("any", |(): &mut (), value: Value| value.to_string()),
    );
    assert_eq!(play(&mut director, &[]), ["Oda: Hi.", "END"]);
    assert_eq!(director.variables(&mut ()).text("Said"), "oar+rope 3.5 y[#{n: [null]}]");
}

#[test]
fn a_project_can_put_the_games_function_before_rhais_own() {
    let script = r#"vars["Said"] = `${max(1, 2)} ${max(1.0, 2)} ${min(1, 2)}`"#;
    let text = database(&[&[root(&[1]), says(1, ODA, "Hi.", &[]).rhai("script", script)]]);
    let mut director: Director = accepting(project(&text));
    let mine = |(): &mut (), _: f64, _: f64| "mine";
    director.bind(Bindings::new().function("max", mine).function("min", mine));
    for (list, said) in [("", "2 2.0 1"), ("'max'", "mine mine 1"), ("'min'", "2 2.0 mine")] {
        director
            .apply(changes(&[("cueline.toml", &format!("[rhai]\noverrides = [{list}]"))]))
            .unwrap();
        play(&mut director, &[]);
        assert_eq!(director.variables(&mut ()).text("Said"), said);
    }
}

#[test]
fn a_bevy_talks_save_is_written_with_its_kinds_and_counts() {
    let entries = [
        root(&[1]),
        says(1, ODA, "", &[2, 3]).flag("is_group"),
        says(2, YOU, "Pay", &[]).rhai("script", r#"vars["Gold"] -= 0.5; vars["Paid"] = true"#),
        says(3, YOU, "Go", &[]),
    ];
    let kinds = r#"variables: [(name: "Pal", initial: Actor(1)), (name: "Hi", initial: Localization("Hei")), "#;
    let text = database(&[&entries]).replace("variables: [", kinds);
    let mut director: Director = accepting(project(&text));
    play(&mut director, &["1"]);
    let written = talks::export_save(&mut director, &mut ()).unwrap();
    assert_eq!(
        String::from_iter(written.split_whitespace()),
        "(variables:{\"Gold\":Number(9.5),\"Hi\":Localization(\"Hei\"),\"Paid\":Boolean(true),\"Pal\":Actor(1),},\
         visits:{(1,2):(offered:1,displayed:1,),(1,3):(offered:1,displayed:0,),},)"
    );
    let mut other: Director = accepting(project(&text));
    other.merge(&talks::import_save("save.ron", written.as_bytes()).unwrap());
    assert_eq!(talks::export_save(&mut other, &mut ()).unwrap(), written);
}
