//! The play rules and the tags, as far as they need no Lua.

use cueline::{BeatKind, Code, Stage};

use super::*;

#[test]
fn the_first_node_without_menu_text_is_entered_unasked() {
    let nodes = [root(&[1, 2, 3]), option(1, "A", &[]), line(2, "B", &[]), line(3, "C", &[])];
    assert_eq!(play(&mut director(&nodes), &[]), ["Oda: B", "END"]);
}

#[test]
fn a_lone_option_is_entered_unless_it_is_forced() {
    let nodes = [
        root(&[1]),
        option(1, "Knock", &[2]).field("Dialogue Text", "Anyone?"),
        option(2, "[f] Wait", &[3]),
        line(3, "Coming.", &[]),
    ];
    assert_eq!(
        play(&mut director(&nodes), &["1"]),
        ["You: Anyone?", "? Wait", "Oda: Coming.", "END"]
    );
}

#[test]
fn groups_are_replaced_by_their_nodes_even_in_a_cycle() {
    let nodes = [
        root(&[1, 4]),
        group(1, &[2, 3]),
        option(2, "A", &[]),
        group(3, &[1, 5]),
        option(4, "C", &[]),
        option(5, "B", &[]),
    ];
    assert_eq!(play(&mut director(&nodes), &["3"]), ["? A | B | C", "END"]);
}

#[test]
fn the_smallest_priority_number_wins_among_siblings() {
    let nodes = [
        root(&[1, 2, 3]),
        line(1, "Normal.", &[]),
        group(2, &[4, 5]).key("ConditionPriority", 2),
        option(3, "B", &[]).key("ConditionPriority", "AboveNormal"),
        option(4, "A", &[]).key("ConditionPriority", 4),
        option(5, "Low", &[]).key("ConditionPriority", 5),
    ];
    assert_eq!(play(&mut director(&nodes), &[]), ["? A | B"]);
}

#[test]
fn links_cross_conversations_through_a_silent_root() {
    let export =
        export(&[&[root(&[1]), line(1, "Up.", &[200])], &[root(&[1]), line(1, "Top.", &[])]]);
    let mut director = accepting(project_with(&export, ""));
    assert_eq!(play(&mut director, &[]), ["Oda: Up.", "Oda: Top.", "END"]);
    director.play("Talk 2", &mut ()).unwrap();
    assert_eq!(transcript(&mut director, &[], &mut ()), ["Oda: Top.", "END"]);
}

#[test]
fn a_cycle_of_silent_nodes_is_stopped() {
    let played = play(&mut director(&[root(&[1]), silent(1, &[0])]), &[]);
    assert!(played[0].starts_with("error[silent-loop]"), "{played:?}");
    assert_eq!(played[1..], ["STOPPED"]);
}

#[test]
fn segments_pair_with_their_audio_by_position() {
    let spoken = line(1, "One. |  | Three\r\nlines.|Four.", &[]);
    let spoken = spoken.field("Audio Files", r"[vo\1.mp3;vo\2.mp3;;vo\4.mp3]");
    let lines = director(&[root(&[1]), spoken]).preview("", 9, &mut ()).unwrap();
    assert_eq!(
        Vec::from_iter(lines.iter().map(|line| (line.text().as_str(), line.voice()))),
        [("One.", Some("vo/1.mp3")), ("Three\nlines.", None), ("Four.", Some("vo/4.mp3"))]
    );
}

#[test]
fn questions_store_answers_and_var_shows_them() {
    let nodes = [
        root(&[1]),
        line(1, "[?Your Name]Hello, [var=Your_Name].|Pay [var=?Coins]?", &[2]),
        option(2, "[f]Give [var=Coins]", &[]),
    ];
    let mut director = director(&nodes);
    let wanted = ["ask Your_Name", "ask Coins", "Oda: Hello, [em1]Al.", "Oda: Pay 7?", "? Give 7"];
    assert_eq!(play(&mut director, &["[em1]Al", "7"]), wanted);
    assert_eq!(director.variables(&mut ()).get("Coins"), Some(7.into()));
}

#[test]
fn pictures_are_markers_emphasis_is_a_style_and_other_brackets_are_text() {
    let text = "[pic=2] So [em2]dark[/em2][pica=3].[picc=1] [#] [a,b] [[word]] [b] {x} <i>";
    let line =
        director(&[root(&[1]), line(1, text, &[])]).preview("", 1, &mut ()).unwrap().remove(0);
    assert_eq!(line.text().as_str(), "So dark. [#] [a,b] [[word]] [b] {x} <i>");
    let markers = line.text().beats().iter().map(|beat| match &beat.kind {
        BeatKind::Marker(tag) => format!("{} {}={}", beat.at, tag.name(), tag.value().unwrap()),
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(markers), ["0 pic=2", "7 pica=3", "8 picc=1"]);
    let dark = &line.text().runs()[1];
    assert_eq!((dark.graphemes.clone(), dark.style.effects()[0].name()), (3..7, "em2"));
}

#[test]
fn an_action_is_in_italics_and_custom_fields_reach_the_game() {
    let nodes = [
        root(&[1]),
        line(1, "Well?", &[2, 3]).field("Camera", "close").field("Zoom", "1.5"),
        option(2, "[a]Shrug", &[]).field("Risky", "True"),
        option(3, "No", &[]),
    ];
    let mut director = director(&nodes);
    let line = director.preview("", 1, &mut ()).unwrap().remove(0);
    assert_eq!(
        (line.meta().text("Camera"), line.meta().get("Zoom")),
        (Some("close"), Some(&1.5.into()))
    );
    assert_eq!(line.speaker().unwrap().meta().number("Age"), Some(61.0));
    assert_eq!(line.listener().unwrap().name(), "You");
    assert_eq!(play(&mut director, &[]), ["Oda: Well?", "? Shrug | No"]);
    let (menu, _) = director.view(Stage::MAIN).unwrap().menu().unwrap();
    assert_eq!([0, 1].map(|row| menu.options[row].text.runs()[0].style.italic), [true, false]);
    assert_eq!(menu.options[0].meta.get("Risky"), Some(&true.into()));
}

#[cfg(feature = "rhai")]
#[test]
fn a_rhai_sequence_plays_with_the_first_segment() {
    let spoken = line(1, "One.|Two.", &[])
        .field("Rhai Sequence", "flash(2)")
        .field("Sequence", "Delay(1)@2");
    assert_eq!(
        play(&mut director(&[root(&[1]), spoken]), &[]),
        ["Oda: One.", "~ flash 2", "Oda: Two.", "END"]
    );
}

#[test]
fn locales_come_from_field_titles_and_have_their_own_segments() {
    let nodes = [
        root(&[1]),
        line(1, "One.|Two.", &[2, 3])
            .field("fr-FR", "Un [var=Coins].")
            .field("cat-CAT", "U.|Dos.|Tres.")
            .field("no-name", "x"),
        option(2, "Yes", &[]).field("Menu Text fr-FR", "Oui").field("de-DE", ""),
        option(3, "No", &[]).field("Menu Text fr-FR", ""),
    ];
    let mut director = director(&nodes);
    assert_eq!(Vec::from_iter(director.story().locales()), ["cat-CAT", "en", "fr-FR"]);
    assert_eq!(play(&mut director, &[]), ["Oda: One.", "Oda: Two.", "? Yes | No"]);
    director.stop(Stage::MAIN);
    director.step(&mut ());
    director.set_locale(Some("fr-FR"));
    assert_eq!(play(&mut director, &["1"]), ["Oda: Un 3.", "? Oui | No", "END"]);
    director.set_locale(Some("cat-CAT"));
    assert_eq!(play(&mut director, &[]), ["Oda: U.", "Oda: Dos.", "Oda: Tres.", "? Yes | No"]);
}

#[test]
fn unlabelled_forks_warn_unless_the_setting_makes_them_menus() {
    let export = export(&[&[
        root(&[1]),
        line(1, "Well?", &[2, 3]),
        line(2, "Up.|Now.", &[]),
        line(3, "Down.", &[]),
    ]]);
    let plain = project_with(&export, "");
    let [warning] = plain.diagnostics() else { panic!("{:?}", plain.diagnostics()) };
    assert!(warning.message.contains("conversation 1, entry 1"), "{warning}");
    assert!(warning.help.as_ref().unwrap().contains("unlabelled_menus"));
    assert_eq!(play(&mut accepting(plain), &[]), ["Oda: Well?", "Oda: Up.", "Oda: Now.", "END"]);
    let menus = project_with(&export, "unlabelled_menus = true");
    assert_eq!(menus.diagnostics(), []);
    assert_eq!(
        play(&mut accepting(menus), &["2"]),
        ["Oda: Well?", "? Up. Now. | Down.", "Oda: Down.", "END"]
    );
}

#[test]
fn the_warning_comes_only_where_a_branch_can_never_be_seen() {
    let gated = |node: Node| node.key("ConditionsString", "Variable.Met");
    let low = |node: Node| node.key("ConditionPriority", 5);
    let [a, b, c] = [1, 2, 3].map(|id| line(id, "Hm.", &[]));
    for (branches, hides) in [
        ([gated(a.clone()), gated(b.clone()), c.clone()], false),
        ([low(a.clone()), low(b.clone()), c.clone()], false),
        ([gated(a.clone()), b.clone(), gated(c.clone())], true),
        ([low(a.clone()), b.clone(), c.clone()], true),
        ([gated(option(1, "A", &[])), gated(b), c], true),
    ] {
        let project = project(&[&[root(&[1, 2, 3])], &branches[..]].concat());
        assert_eq!(project.diagnostics().iter().any(|it| it.code == Code::HiddenBranches), hides);
    }
}

#[test]
fn the_warning_sees_through_groups_and_comes_once() {
    let gated = |node: Node| node.key("ConditionsString", "Variable.Met");
    for (groups, wanted) in [
        ([group(1, &[3]), group(2, &[4])], &["entry 0"][..]),
        ([group(1, &[2]), group(2, &[3, 4])], &["entry 2"]),
        ([gated(group(1, &[5])), group(2, &[4])], &["entry 0"]),
        ([gated(group(1, &[3])), group(2, &[4])], &[]),
        ([group(1, &[3, 4]), group(2, &[])], &["entry 1"]),
        ([group(1, &[3]), group(2, &[3])], &[]),
        ([group(1, &[1, 5]), group(2, &[1])], &[]),
    ] {
        let ends = [line(3, "Up.", &[]), line(4, "Down.", &[]), option(5, "Out", &[])];
        let project = project(&[&[root(&[1, 2])], &groups[..], &ends].concat());
        let found = project.diagnostics().iter().filter(|it| it.code == Code::HiddenBranches);
        let entries = Vec::from_iter(found.map(|it| &it.message["conversation 1, ".len()..][..7]));
        assert_eq!(entries, wanted);
    }
}

#[cfg(not(feature = "any-lua"))]
#[test]
fn without_the_feature_lua_is_one_warning_and_failed_logic() {
    let gated = line(1, "On.", &[]).key("ConditionsString", "false").key("UserScript", "x = 1");
    let mut director = director(&[root(&[1]), gated]);
    let codes = director.project().diagnostics().iter().map(|found| found.code);
    assert_eq!(Vec::from_iter(codes), [Code::Unsupported]);
    assert_eq!(play(&mut director, &[])[2..], ["Oda: On.", "END"]);
}
