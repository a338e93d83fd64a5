//! What a transcript cannot show of Yarn. The language itself is in `tests/cases/yarn`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use cueline::{
    BeatKind, Bindings, Director, EventKind, Input, Line, Project, Saliency, Stage, Value,
};

use crate::support::{accepting, changes, describe, transcript};

fn node(title: &str, body: &str) -> String {
    format!("title: {title}\n---\n{body}\n===\n")
}

fn project(script: &str) -> Project {
    Project::new(changes(&[("a.yarn", script)])).unwrap()
}

fn idle(body: &str) -> Director {
    accepting(project(&node("Start", body)))
}

fn started(body: &str) -> Director {
    let mut director = idle(body);
    director.play("", &mut ()).unwrap();
    director
}

/// Every event of a play that takes the first row of each menu.
fn events(body: &str) -> Vec<EventKind> {
    let (mut director, mut events) = (started(body), Vec::new());
    while let Some(view) = director.view(Stage::MAIN) {
        match (view.menu(), view.line()) {
            (Some(_), _) => director.input(Stage::MAIN, Input::Choose(0)),
            (_, Some(_)) => director.input(Stage::MAIN, Input::Advance),
            _ => {}
        }
        events.extend(director.step(&mut ()).map(|event| event.kind));
    }
    events
}

fn lines(body: &str) -> Vec<Arc<Line>> {
    let line = |event| if let EventKind::Line(line) = event { Some(line) } else { None };
    events(body).into_iter().filter_map(line).collect()
}

/// The first line of each of several plays.
fn openings(director: &mut Director, plays: usize) -> Vec<String> {
    let opening = |_| {
        director.play("", &mut ()).unwrap();
        transcript(director, &[], &mut ()).remove(0)
    };
    (0..plays).map(opening).collect()
}

#[test]
fn cases() {
    crate::cases::run("yarn");
}

#[test]
fn the_speaker_is_all_before_the_first_unescaped_colon() {
    for (written, speaker, text) in [
        ("Old Oda:   Fog: thick.", Some("Old Oda"), "Fog: thick."),
        ("It is 10:30", Some("It is 10"), "30"),
        (r"It is 10\:30", None, "It is 10:30"),
        (r#"{"Pim"}: Hi."#, Some("Pim"), "Hi."),
        (r#"{"Pim: Hi."}"#, None, "Pim: Hi."),
        ("[b]Oda[/b]: Hi.", Some("Oda"), "Hi."),
        (r#"[character name="Oda"/]Note: this."#, Some("Oda"), "Note: this."),
        (r#"[character name="Oda"]O: [/character]Hi."#, Some("Oda"), "Hi."),
        (":) Hi.", None, ":) Hi."),
    ] {
        let line = lines(written).remove(0);
        let got = (line.speaker().map(|it| it.name()), line.text().as_str());
        assert_eq!(got, (speaker, text), "{written}");
    }
}

#[test]
fn ranges_overlap_and_have_typed_properties() {
    let line = lines(r#"Oda: a[wave=2 deep=True at={1 + 1} by="two words"]b[b]c[/wave]d[/b]"#);
    let runs = line[0].text().runs();
    let shape = runs.iter().map(|run| (run.style.effects().len(), run.style.bold));
    assert_eq!(Vec::from_iter(shape), [(0, false), (1, false), (1, true), (0, true)]);
    assert_eq!((runs[1].graphemes.clone(), runs[1].style.effects()[0].name()), (1..2, "wave"));
    let properties = runs[1].style.effects()[0].properties();
    assert_eq!(
        ["wave", "deep", "at", "by"].map(|name| properties.get(name).cloned().unwrap()),
        [2.into(), true.into(), 2.into(), Value::from("two words")]
    );
}

#[test]
fn pauses_and_angle_tags_steer_the_reveal() {
    let line = lines("a[pause=0.5/]b[pause=250/]c[pause/]d<p:short><b>e</b>[bell/]").remove(0);
    let beats = line.text().beats().iter().map(|beat| match &beat.kind {
        BeatKind::Pause(time) => format!("{} {}", beat.at, time.as_millis()),
        BeatKind::Marker(tag) => format!("{} {}", beat.at, tag.name()),
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(beats), ["1 500", "2 250", "3 1000", "4 250", "5 bell"]);
    assert_eq!(line.text().as_str(), "abcde");
    assert!(line.text().runs().last().unwrap().style.bold);
}

#[test]
fn text_is_normalised() {
    assert_eq!(lines("A\u{30a}se")[0].text().as_str(), "\u{c5}se");
}

#[test]
fn hashtags_are_the_same_metadata_as_in_a_compact_script() {
    let tags = "#portrait:oda #position:top #volume:2 #loud";
    let compact = format!(":: a\nHi. view=bubble voice=hi {tags} #line:hi\n");
    let mut director: Director = accepting(Project::new(changes(&[("a.dlg", &compact)])).unwrap());
    let wanted = director.preview("a", 1, &mut ()).unwrap().remove(0);
    let line = lines(&format!("Hi. {tags} #view:bubble #voice:hi #line:hi")).remove(0);
    assert_eq!(wanted.meta().iter().count(), 4);
    for (name, value) in wanted.meta().iter() {
        assert_eq!(line.meta().get(name), Some(value));
    }
    assert_eq!((line.view(), line.voice()), (wanted.view(), wanted.voice()));
    assert_eq!(line.id().to_string(), wanted.id().to_string());
}

#[test]
fn lastline_marks_only_a_line_that_options_follow() {
    let body =
        "No.\nYes.\n\n-> A\nNo.\n<<ring>>\n-> B\n<<once>>\nNo.\n-> C\n<<endonce>>\nNo.\n=> No.";
    let lines = lines(body);
    assert_eq!(lines.len(), 6);
    for line in lines {
        assert_eq!(line.meta().get("lastline").is_some(), line.text().as_str() == "Yes.");
    }
}

#[test]
fn headers_and_file_tags_can_be_read() {
    let project = project("#draft\n#version:2\ntitle: Start\ntags: wet cold\n---\nHi.\n===\n");
    let (tags, start) = (project.story().script_meta("a"), project.story().node("Start"));
    assert_eq!(tags.unwrap().get("draft"), Some(&true.into()));
    assert_eq!(tags.unwrap().number("version"), Some(2.0));
    assert_eq!(start.unwrap().meta().text("tags"), Some("wet cold"));
}

#[test]
fn lines_of_spaces_count_at_their_own_depth() {
    let play = |body, answers| transcript(&mut started(body), answers, &mut ());
    assert_eq!(play("-> A\n    a\n    \n    b\n-> B", &["1"]), ["? A | B", "a", "b", "END"]);
    assert_eq!(play("-> A\n    a\n  \n-> B", &["1", "1"]), ["? A", "a", "? B", "END"]);
    let nested = "-> A\n    -> B\n        b\n    \n    -> C";
    assert_eq!(play(nested, &["1", "2"]), ["? A", "? B | C", "END"]);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let script = format!("\u{feff}{}", node("Start", "-> A\n    a\n-> B").replace('\n', "\r\n"));
    let mut director = accepting(project(&script));
    director.play("", &mut ()).unwrap();
    assert_eq!(transcript(&mut director, &["1"], &mut ()), ["? A | B", "a", "END"]);
}

#[test]
fn command_arguments_are_typed() {
    let events =
        events(r#"<<give 3 -0.5 true False oar "4" "a \"b\"" "" 007 {1 + 1} {"x y"} n{2}>>"#);
    let Some(EventKind::Command(give)) = events.iter().find(|it| describe(it).is_some()) else {
        panic!("{events:?}")
    };
    let wanted =
        serde_json::json!([3, -0.5, true, false, "oar", "4", "a \"b\"", "", "007", 2, "x y", "n2"]);
    assert_eq!((give.name(), serde_json::json!(give.positional())), ("give", wanted));
}

#[test]
fn a_command_and_a_function_reach_the_game() {
    let script = node("Start", "<<give oar {count() + 2}>>\n{count()}");
    let mut director = Director::new(project(&script));
    director.bind(Bindings::new().function("count", |bag: &mut Vec<String>| bag.len()).command(
        "give",
        ["item", "count"],
        |bag: &mut Vec<String>, item: String, n: usize| {
            bag.extend(vec![item; n]);
        },
    ));
    let mut bag = Vec::new();
    director.play("", &mut bag).unwrap();
    assert_eq!(transcript(&mut director, &[], &mut bag), ["! give oar 2", "2", "END"]);
    assert_eq!(bag, ["oar", "oar"]);
}

#[test]
fn wait_holds_play_for_its_seconds() {
    let mut director = started("<<wait 0.5>>\nNow.");
    let mut after = |seconds| {
        Vec::from_iter(director.update(seconds, &mut ()).filter_map(|it| describe(&it.kind)))
    };
    assert_eq!(after(0.0), ["! wait 0.5"]);
    assert!(after(0.375).is_empty());
    assert_eq!(after(0.125), ["Now."]);
}

#[test]
fn a_timeout_chooses_the_default() {
    let mut director = started("-> Duck #timeout:2\n-> Freeze #default\n    Frozen.");
    director.update(0.0, &mut ());
    let (menu, _) = director.view(Stage::MAIN).unwrap().menu().unwrap();
    assert_eq!(menu.timeout, Some(Duration::from_secs(2)));
    let shown = director.update(2.0, &mut ()).filter_map(|event| describe(&event.kind));
    assert_eq!(Vec::from_iter(shown), ["Frozen."]);
}

#[cfg(feature = "rhai")]
#[test]
fn a_comment_can_hold_a_sequence() {
    let events = events("One. // sequence { shake(2) }\nTwo.\n// sequence { flash() }\nThree.");
    let shown = Vec::from_iter(events.iter().filter_map(describe));
    assert_eq!(shown, ["One.", "~ shake 2", "Two.", "~ flash", "Three.", "END"]);
}

#[test]
fn random_functions_cover_their_range_and_follow_the_seed() {
    let draws = |seed| {
        let mut director = idle("{dice(3)} {random_range(-1, 0)} {random_range_float(4, 5)}");
        director.set_seed(seed);
        openings(&mut director, 200)
    };
    let all = draws(1);
    let seen = BTreeSet::from_iter(all.iter().flat_map(|line| line.split(' ')));
    assert_eq!(Vec::from_iter(seen), ["-1", "0", "1", "2", "3", "4", "5"]);
    assert_eq!(all, draws(1));
    assert_ne!(all, draws(2));
}

const BARKS: &str =
    "=> A\n=> B <<if true and true>> #loud\n=> C <<if true>>\n=> D\n=> E <<if false>> #loud";

#[test]
fn each_saliency_strategy_has_its_order() {
    let loudest = Saliency::custom(|all| {
        all.iter().position(|it| it.meta.get("loud").is_some() && it.times_picked < 2)
    });
    for (strategy, wanted) in [
        (Saliency::First, "A A A A A"),
        (Saliency::Best, "B B B B B"),
        (Saliency::BestLeastRecentlySeen, "B C A D B"),
        (loudest, "B B END END END"),
    ] {
        let mut director = idle(BARKS);
        director.settings_mut().saliency = strategy;
        assert_eq!(openings(&mut director, 5).join(" "), wanted);
    }
}

#[test]
fn random_saliency_decides_only_the_last_ties() {
    let order = |seed| {
        let mut director = idle(BARKS);
        director.settings_mut().saliency = Saliency::RandomBestLeastRecentlySeen;
        director.set_seed(seed);
        openings(&mut director, 4).concat()
    };
    assert_eq!(Vec::from_iter(BTreeSet::from_iter((0..20).map(order))), ["BCAD", "BCDA"]);
}

#[test]
fn a_games_own_saliency_sees_the_headers_of_a_node_group() {
    let member =
        |rank| node(&format!("Start\nwhen: always\nrank: {rank}"), &format!("Rank {rank}."));
    let mut director = accepting(project(&[1, 3, 2].map(member).concat()));
    director.settings_mut().saliency =
        Saliency::custom(|all| (0..all.len()).max_by_key(|index| all[*index].meta.text("rank")));
    assert_eq!(openings(&mut director, 2), ["Rank 3.", "Rank 3."]);
}

#[test]
fn a_yarn_1_script_is_told_why_it_is_refused() {
    let errors = Project::new(changes(&[("a.yarn", &node("Start", "[[Go|Pier]]"))])).unwrap_err();
    assert!(errors.diagnostics()[0].message.contains("Yarn 1"), "{errors}");
}

#[test]
fn a_type_error_marks_the_operand() {
    let script = node("Start", "Oda: So {1 + (2 * \"two\")}.");
    let errors = Project::new(changes(&[("a.yarn", &script)])).unwrap_err();
    let [error] = errors.diagnostics() else { panic!("{errors}") };
    assert_eq!((error.line, error.column), (3, 19));
    assert_eq!(error.excerpt.as_ref().unwrap().marked, "\"two\"");
}

#[test]
fn a_reload_keeps_the_line_inside_a_detour() {
    let script = [node("Start", "<<detour Aside>>\nBack."), node("Aside", "Psst.\nYou.")].concat();
    let mut director: Director = accepting(project(&script));
    director.play("", &mut ()).unwrap();
    director.step(&mut ());
    let edited = script.replace("Psst.", "New.\nPsst!").replace("<<detour", "Top.\n<<detour");
    director.apply(changes(&[("a.yarn", &edited)])).unwrap();
    director.step(&mut ());
    assert_eq!(director.view(Stage::MAIN).unwrap().line().unwrap().0.to_string(), "Psst!");
    assert_eq!(transcript(&mut director, &[], &mut ()), ["You.", "Back.", "END"]);
}

#[test]
fn resuming_at_every_line_equals_playing_on() {
    let start = "<<declare $n = 0>>\n<<set $n += dice(100)>>\nRolled {dice(100)}.\n<<detour Bark>>\n\
        -> Again <<once>>\n    <<jump Start>>\n-> More <<if dice(9) > 0>>\n    <<jump Start>>\n-> Go\n\
        Visits {visited_count(\"Bark\")}.";
    let gull = "=> Caw.\n    <<once>>\n    First caw.\n    <<endonce>>\n=> Caw.\n    Twin.\n=> Kee. <<once>>";
    let script = [
        node("Start", start),
        node("Bark\nwhen: once", "Hello.\n<<detour Gull>>\nHello again."),
        node("Bark\nwhen: always", "Hm.\n<<detour Gull>>\n<<ring>>\nHm hm."),
        node("Bark\nwhen: always", "Hm.\n<<detour Gull>>\nOther hm."),
        node("Gull", gull),
    ];
    let played =
        crate::resuming::at_every_line(&project(&script.concat()), "", &["1", "2", "2", "3"]);
    for wanted in
        ["Hello again.", "Hm hm.", "Other hm.", "First caw.", "Twin.", "Kee.", "Visits 4."]
    {
        assert!(played.iter().any(|line| line == wanted), "{wanted} in {played:#?}");
    }
}
