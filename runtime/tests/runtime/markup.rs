//! Tags in both spellings, a game's own tags, and the translation hook.

use std::sync::{Arc, Mutex};

use cueline::{
    BeatKind, Code, Color, Input, RichText, Size, Style, TagRule, graphemes, parse_markup,
    strip_markup,
};

use crate::rig::{Rig, file, ms, node};

fn clean(markup: &str) -> RichText {
    let (text, problems) = parse_markup(markup);
    assert_eq!(problems, [], "{markup}");
    text
}

fn style(markup: &str) -> Style {
    clean(markup).runs()[0].style.clone()
}

fn effects(style: &Style) -> Vec<&str> {
    style.effects().iter().map(|tag| tag.name()).collect()
}

#[test]
fn each_angle_tag_has_a_bracket_spelling() {
    for (angle, square) in [
        ("<b>a</b><i>b</i><u>c</u><s>d</s>", "[b]a[/b][i]b[/i][u]c[/u][s]d[/s]"),
        ("<color=gold>a</color><color=\"#3af\">b</color>", "[color=gold]a[/color][c=#3af]b[/c]"),
        ("<size=150%>a</size>", "[size=150%]a[/size]"),
        ("a<p:short>b<sp:75>c<wait>d", "a[pause=0.25/]b[sp=75/]c[wait/]d"),
        ("<anim:wave>a</anim>", "[anim=wave]a[/anim]"),
        ("a<sprite=coin>b<sprite name=\"key\">", "a[sprite=coin/]b[sprite=key/]"),
    ] {
        assert_eq!(clean(angle), clean(square));
        assert!(!clean(angle).as_str().contains(['<', '[']), "{angle}");
    }
}

#[test]
fn the_named_pauses_have_their_lengths() {
    for (name, time) in
        [("tiny", 100), ("short", 250), ("normal", 666), ("long", 1000), ("read", 2000)]
    {
        assert_eq!(clean(&format!("<p:{name}>")).beats()[0].kind, BeatKind::Pause(ms(time)));
    }
}

#[test]
fn tags_style_their_text() {
    let all = style("<b><i><u><s><color=#f00><size=+4><sp:75>a</size></color></s></u></i></b>");
    assert!(all.bold && all.italic && all.underline && all.strikethrough);
    assert_eq!(
        (all.color, all.size, all.rate),
        (Color::parse("#ff0000"), Some(Size::Offset(4.0)), Some(75.0))
    );
    assert_eq!(style("[speed=2][speed=3]a").speed, 6.0);
    assert_eq!(effects(&style("<ANIM:Wave>[SHAKE]a[/shake]</Anim>")), ["wave", "shake"]);
}

#[test]
fn a_sprite_is_one_unit_and_other_tags_are_none() {
    let text = clean("<p:tiny><b>a</b><sprite=3><p:tiny>👩‍🚀<p:tiny>");
    assert_eq!(text.beats().iter().map(|beat| beat.at).collect::<Vec<_>>(), [0, 2, 3]);
    assert_eq!((text.len(), text.runs()[1].style.sprite()), (3, Some("3")));
}

#[test]
fn a_bad_value_or_an_unmatched_range_is_reported_and_the_text_is_kept() {
    for markup in [
        "<p:eternal>ab",
        "<sp:fast>ab",
        "<color=plaid>ab</color>",
        "<size=big>ab</size>",
        "<anim:wave>ab",
        "<anim>ab</anim>",
        "ab</anim>",
        "a[pause=-1/]b",
        "[speed=0]ab[/speed]",
    ] {
        let (text, problems) = parse_markup(markup);
        let codes: Vec<_> = problems.iter().map(|problem| problem.code).collect();
        assert_eq!((text.as_str(), codes), ("ab", vec![Code::Markup]), "{markup}");
    }
    assert_eq!(parse_markup("<sp:fast>a").0.runs()[0].style.rate, Some(150.0));
    assert!(parse_markup("[pause=0,75/]").1[0].message.contains("0.75"));
}

#[test]
fn what_is_no_tag_stays_text() {
    for text in ["1 < 2 > 0", "<unknown>", "I <3 you", "[3]", "[two words]", "[my-tag]", "a\\nb"] {
        assert_eq!(clean(text).as_str(), text);
    }
    assert_eq!(strip_markup(r"\[b\] \<b> \{x\} \\ [i]a[/i]"), r"[b] <b> {x} \ a");
    assert_eq!(graphemes("e\u{301}🇳🇴!").count(), 3);
}

#[test]
fn a_stage_direction_gets_a_warning_that_suggests_the_escape() {
    let rig = Rig::load(&node("He [sighs] nods."));
    let help = rig.director.project().diagnostics()[0].help.as_deref().unwrap();
    assert!(help.contains(r"\[sighs\]"), "{help}");
}

#[test]
fn a_value_is_never_markup() {
    let mut rig = Rig::on("set name = '[b]Al<p:long>{name}'\nHi {name}");
    assert_eq!(rig.line(), "Hi [b]Al<p:long>{name}");
    assert_eq!(rig.run(2200), "revealed, finished");
    assert!(!rig.view().line().unwrap().0.text().runs().iter().any(|run| run.style.bold));
}

#[test]
fn a_game_adds_a_tag_in_one_call() {
    let mut rig = Rig::load(&node("<amp:3><glow>a</glow>[shout]b[/shout]c[amp=4/]"));
    rig.director.add_tag("amp", TagRule::Marker);
    rig.director.add_tag("glow", TagRule::Effect);
    rig.director.add_tag("shout", TagRule::Alias("[b][shake]".into()));
    assert_eq!(rig.start() + &*rig.run(300), "started, abc, [3][4], revealed");
    let runs = rig.view().line().unwrap().0.text().runs();
    let styles: Vec<_> = runs.iter().map(|run| (run.style.bold, effects(&run.style))).collect();
    assert_eq!(styles, [(false, vec!["glow"]), (true, vec!["shake"]), (false, vec![])]);
}

#[test]
fn tags_and_effects_that_the_manifest_defines_get_no_warning() {
    let manifest = "effects = ['wove']\n[tags]\ncoin = 'marker'";
    let mut rig =
        Rig::of(file(&node("[coin][wove]a[/wove]\n[sighs]")).write("cueline.toml", manifest));
    let lines: Vec<_> = rig.director.project().diagnostics().iter().map(|it| it.line).collect();
    assert_eq!(lines, [3]);
    assert_eq!(rig.start(), "started, a, [coin]");
}

fn translated(script: &str, table: &'static [(&str, &str)]) -> Rig {
    let mut rig = Rig::load(script);
    let look_up = |_: &str, id: &str, _: &str| {
        table.iter().find(|(key, _)| *key == id).map(|(_, text)| (*text).to_owned())
    };
    rig.director.settings_mut().translator = Some(Arc::new(look_up));
    rig.director.set_locale(Some("nb"));
    rig
}

#[test]
fn every_text_that_a_player_sees_goes_through_the_translator() {
    let mut rig = Rig::load(
        "@ oda Oda\n:: top\noda: Hi #line:hi\n?? Well? #line:well\n? Go #line:go\n\
         ? Fly if: false reason=wings #line:fly\nset name = ask \"Who? #line:who\"",
    );
    let asked = Arc::new(Mutex::new(Vec::new()));
    let ids = asked.clone();
    let shout = move |_: &str, id: &str, source: &str| {
        ids.lock().unwrap().push(id.to_owned());
        Some(source.to_uppercase())
    };
    rig.director.settings_mut().translator = Some(Arc::new(shout));
    rig.director.set_locale(Some("loud"));
    rig.play("").unwrap();
    assert_eq!(rig.transcript(&["1"]), ["ODA: HI", "WELL? ? GO | (FLY: WINGS)", "ask name"]);
    assert_eq!(rig.view().question().unwrap().prompt.to_string(), "WHO?");
    let wanted = ["hi", "speaker:oda", "well", "go", "fly", "fly:reason", "who"];
    assert_eq!(*asked.lock().unwrap(), wanted);
}

#[test]
fn a_translation_comes_before_values_and_markup_and_falls_back_to_the_source() {
    let script = node("set n = 2\n{n} oars #line:oars\nNo boat.");
    let mut rig = translated(&script, &[("oars", "Årer: [b]{n}[/b]")]);
    rig.start();
    assert!(rig.view().line().unwrap().0.text().runs()[1].style.bold);
    assert_eq!(rig.line(), "Årer: 2");
    rig.press(Input::Leave);
    assert_eq!(rig.line(), "No boat.");
}

#[test]
fn a_broken_translation_is_reported_and_the_source_is_shown() {
    let mut rig = translated(&node("Wait. #line:w"), &[("w", "Vent[pause=0,75/].")]);
    assert_eq!(rig.start(), "started, warning[markup] a.dlg:2, Wait.");
}

#[test]
fn what_is_on_screen_follows_the_locale_without_advancing() {
    let script = node("Hello #line:hi\non show: do wave\n? Yes #line:yes");
    let mut rig = translated(&script, &[("hi", "Hei sann"), ("yes", "Ja")]);
    rig.start();
    rig.run(200);
    rig.director.set_locale(None);
    assert_eq!((rig.run(0).as_str(), rig.typed()), ("now Hello", "He"));
    rig.press(Input::Leave);
    rig.director.set_locale(Some("nb"));
    assert_eq!((rig.run(0), rig.line()), ("? Ja".into(), "Hei sann".into()));
    assert_eq!(rig.game.done, ["wave"]);
}
