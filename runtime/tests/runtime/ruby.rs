//! The markup of ruby.

use cueline::{Backlog, Changes, Code, Director, Project, RichText, Stage, TagRule, parse_markup};

fn readings(text: &RichText) -> Vec<(&str, &str)> {
    text.ruby().iter().map(|it| (text.slice(it.graphemes.clone()), it.reading.as_str())).collect()
}

/// A director that shows the first line of a file, and keeps a backlog.
fn showing(name: &str, script: &str, prepare: impl FnOnce(&mut Director)) -> (Director, RichText) {
    let mut director = Director::new(Project::new(Changes::new().write(name, script)).unwrap());
    director.add_plugin(Backlog::new(5));
    prepare(&mut director);
    director.play("a", &mut ()).unwrap();
    director.update(0.0, &mut ());
    let text = director.view(Stage::MAIN).unwrap().line().unwrap().0.text().clone();
    (director, text)
}

#[test]
fn a_reading_belongs_to_its_graphemes_and_is_no_part_of_the_words() {
    for (markup, plain, expected) in [
        ("この[ruby=ふね]舟[/ruby]だ", "この舟だ", &[("舟", "ふね")][..]),
        ("[RUBY=xiè]谢[/ruby][ruby=xiè]谢[/]", "谢谢", &[("谢", "xiè"), ("谢", "xiè")]),
        ("[ruby=\"dù chuán\"]渡[b]船[/b][/ruby]", "渡船", &[("渡船", "dù chuán")]),
        ("[ruby=ふね][/ruby][ruby=\"\"]舟[/ruby]", "舟", &[]),
    ] {
        let (text, problems) = parse_markup(markup);
        assert_eq!((text.to_string().as_str(), &readings(&text)[..]), (plain, expected));
        assert_eq!(problems, []);
    }
}

#[test]
fn what_a_released_script_could_mean_by_the_name_stays() {
    let (text, _) = parse_markup("[ruby=ふね]舟[/ruby]");
    assert_eq!(text.runs()[0].style.effects()[0].value().unwrap(), "ふね");
    for markup in ["[ruby]red[/ruby]", "[ruby=3/]gems", "<ruby=ふね>舟</ruby>"] {
        assert_eq!(parse_markup(markup).0.ruby(), []);
    }
    assert_eq!(parse_markup("<ruby=ふね>舟</ruby>").0.as_str(), "<ruby=ふね>舟</ruby>");
    let own = |director: &mut Director| director.add_tag("ruby", TagRule::Effect);
    assert_eq!(showing("a.dlg", ":: a\n[ruby=2]red[/ruby]", own).1.ruby(), []);
}

#[test]
fn ruby_that_is_nested_or_never_closed_gets_a_warning() {
    for (markup, said) in
        [("[ruby=ふね]舟だ", "never closed"), ("[ruby=a]x[ruby=b]y[/ruby][/ruby]", "does not nest")]
    {
        let problems = parse_markup(markup).1;
        assert_eq!((problems.len(), problems[0].code), (1, Code::Markup));
        assert!(problems[0].message.contains(said), "{problems:?}");
    }
}

#[test]
fn a_value_can_be_the_base_or_the_reading() {
    let script =
        "declare name = \"湊\"\ndeclare kana = \"[b]みなと\"\n:: a\n[ruby={kana}]{name}[/ruby]さん";
    assert_eq!(readings(&showing("a.dlg", script, |_| {}).1), [("湊", "[b]みなと")]);
}

#[cfg(feature = "yarn")]
#[test]
fn yarn_has_it_too_and_a_speaker_takes_none_into_the_line() {
    let script = "title: a\n---\n[ruby=おだ]織田[/ruby]: この[ruby=ふね]舟[/ruby]だ\n===\n";
    assert_eq!(readings(&showing("b.yarn", script, |_| {}).1), [("舟", "ふね")]);
}

#[test]
fn the_backlog_keeps_it() {
    let script =
        ":: a\n[ruby=\"a \\\"b\\\"\"][color=red]桟[/color]橋[/ruby][ruby=で]で[/ruby][b]待つ";
    let (director, text) = showing("a.dlg", script, |_| {});
    let entry = director.plugin::<Backlog>().unwrap().entries().next().unwrap();
    let (kept, problems) = parse_markup(&entry.markup());
    assert_eq!((entry.text.as_str(), problems), ("桟橋で待つ", Vec::new()));
    assert_eq!(kept.ruby(), text.ruby());
    assert_eq!(readings(&kept)[0], ("桟橋", "a \"b\""));
    assert_eq!(
        Vec::from_iter(kept.runs().iter().map(|it| it.style.color.is_some())),
        [true, false, false, false]
    );
}
