//! Exports that are turned into databases.

use cueline::talks::{Database, FieldValue, from_chatmapper};

use super::*;

fn convert(export: &Json) -> (Database, Vec<String>) {
    let (database, losses) =
        from_chatmapper("light.json", format!("{export:#}").as_bytes()).unwrap();
    (database, losses.into_iter().map(|loss| loss.message).collect())
}

fn director_of(database: &Database) -> Director {
    accepting(Project::new(changes(&[("light.dialogue.ron", &database.to_string())])).unwrap())
}

#[test]
fn a_converted_export_plays_as_the_export_does() {
    let says = |id, label, links| option(id, label, links).field("Dialogue Text", label);
    let pay = "if Variable.Coins > 2 then Variable['Coins'] = Variable.Coins - 7 / 2
        elseif not Variable.Met then Variable.Met = true else Variable.Your_Name = Variable.Your_Name .. '\"' end";
    let first = [
        root(&[1]),
        line(1, "Well?|Speak up.", &[2]).field("fr-FR", "Alors ?|Parle."),
        group(2, &[3, 4, 5, 6]),
        says(3, "Ask", &[1]).key("ConditionsString", "Dialog[thisID].SimStatus ~= 'WasDisplayed'"),
        says(4, "Pay", &[7]).key("UserScript", pay),
        says(5, "Go", &[200]).key("ConditionsString", "Variable.Met and -Variable.Coins == 0.5"),
        says(6, "Never", &[]).key("ConditionPriority", 5),
        line(7, "There.", &[1]).field("Actor", "1"),
    ];
    let export = export(&[&first, &[root(&[1]), silent(1, &[2]), line(2, "Bye.", &[])]]);
    let (database, _) = convert(&export);
    for locale in [None, Some("fr-FR")] {
        let [from_export, from_database] =
            [accepting(project_with(&export, "")), director_of(&database)].map(|mut director| {
                director.set_locale(locale);
                let mut said = play(&mut director, &["2", "2", "2", "1", "2"]);
                said.push(format!("{:?}", director.variables(&mut ()).all()));
                said
            });
        assert!(from_export.contains(&"Oda: Bye.".to_owned()), "{from_export:#?}");
        assert_eq!(from_database, from_export);
    }
}

#[test]
fn lua_becomes_rhai_only_where_that_means_the_same() {
    for (lua, rhai) in [
        ("not (Variable.Met or has('a'))", r#"!(vars["Met"] || has("a"))"#),
        ("1 - (2 - 3) * 4 >= math.random(6) -- odds", "1.0 - (2.0 - 3.0) * 4.0 >= dice(6.0)"),
        (
            "'Untouched' == Conversation[2].Dialog[5].SimStatus",
            "displayed(2, 5) + offered(2, 5) == 0",
        ),
        ("Variable.Coins", ""),
        ("Variable.Unknown == 1", ""),
        ("Variable.Your_Name .. 1 == 'Pim1'", ""),
        ("Actor.Oda.Age > 60", ""),
        ("GetStatus(1, 2) == ''", ""),
        ("own()", ""),
        (&format!("{}true{}", "(".repeat(5000), ")".repeat(5000)), ""),
    ] {
        let mut export = export(&[&[root(&[1]), line(1, "Hi.", &[]).key("ConditionsString", lua)]]);
        export["UserScript"] = "function own() return true end".into();
        let (database, losses) = convert(&export);
        let entry = &database.conversations[0].entries[1];
        assert_eq!(entry.condition, rhai, "{lua}");
        let kept = entry.fields.iter().any(|it| it.value == FieldValue::Text(lua.into()));
        let told = losses.iter().any(|it| it.contains("entry 1: its Lua condition"));
        assert_eq!([kept, told], [rhai.is_empty(); 2], "{lua}");
    }
}

#[test]
fn what_does_not_carry_over_is_listed() {
    let nodes = [
        root(&[1]),
        line(1, "[em1]Hi[/em1], [var=Your_Name].", &[2]).key("DelaySimStatus", true),
        group(2, &[3]).key("UserScript", "Variable.Met = true"),
        option(3, "Go", &[]).key("ConditionsString", "false").key("FalseConditionAction", 1),
    ];
    let (database, losses) = convert(&export(&[&nodes]));
    assert_eq!(database.conversations[0].entries[1].dialogue_text, "Hi, [var=Your_Name].");
    let wanted = [
        "entry 1: DelaySimStatus",
        "entry 1: a database has no tags: [em1] [var=Your_Name]",
        "entry 2: the script of a group",
        "entry 3: when false, it will block",
        "entry 3: this lone option",
        "entry 3: this option said nothing",
        "no table of Items",
        "no table of Locations",
    ];
    assert_eq!(losses.len(), wanted.len(), "{losses:#?}");
    assert!(wanted.iter().all(|it| losses.iter().any(|loss| loss.contains(it))), "{losses:#?}");
    assert!(from_chatmapper("other.json", b"{ \"nodes\": {} }").is_err());
}
