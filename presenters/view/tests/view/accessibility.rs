//! `check::accessibility`: faults of each kind, found at their lines, beside near ones that pass.

use cueline::{Changes, Code, Diagnostic, Project};
use cueline_view::check;

use crate::stage::png;

fn problems(files: Changes, theme: &str, body: &str) -> Vec<Diagnostic> {
    let manifest = "theme = \"look.toml\"\nscripts = [\"a.dlg\"]\nlocale = \"en\"\ncheck.windows = [\"960x540\"]";
    let files = files.write("cueline.toml", manifest).write("look.toml", theme);
    check::accessibility(&Project::new(files.write("a.dlg", format!(":: a\n{body}\n"))).unwrap())
}

fn places(problems: &[Diagnostic]) -> Vec<String> {
    let mut places =
        Vec::from_iter(problems.iter().map(|it| format!("{}:{} {}", it.file, it.line, it.code)));
    places.dedup();
    places
}

fn found(theme: &str, body: &str) -> Vec<String> {
    places(&problems(Changes::new(), theme, body))
}

const PASSES: [&str; 0] = [];

#[test]
fn the_default_theme_passes() {
    assert_eq!(
        found("", "Hello, [link=x]you[/link].\n? Yes\n? No if: false reason=\"no\""),
        PASSES
    );
}

#[test]
fn contrast_is_wcag_s() {
    // On white, #767676 is the lightest grey that passes.
    let theme = "box = { color = \"#ffffff\", opacity = 1 }\ntext.color = \"#000000\"
name.color = \"#000000\"\ncaret.color = \"#000000\"\nmenu.color = \"#000000\"";
    let problems =
        problems(Changes::new(), theme, "[color=#767676]a[/color]\n[color=#777777]b[/color]");
    assert_eq!(places(&problems), ["a.dlg:3 low-contrast"]);
    assert_eq!(problems[0].message, "text in #777777 has a contrast of 4.47 to 1, under 4.5");
}

#[test]
fn whatever_may_be_behind_text_counts() {
    let thin = "box.opacity = 0.4\ntext.color = \"#ffffff\"\nmenu.color = \"#ffffff\"";
    assert_eq!(found(thin, "Hm."), ["look.toml:2 low-contrast", "look.toml:3 low-contrast"]);
    assert_eq!(found(&format!("{thin}\ntext.outline_color = \"#000000\""), "Hm."), PASSES);
    assert_eq!(found("", "Hm.\nBare. #chrome:none"), ["a.dlg:3 low-contrast"]);
    let pale = Changes::new().write("pale.png", png(48, 0xdddddd));
    let problems = problems(pale, "chrome.pale.picture = \"pale.png\"", "Hm.\nHm. #chrome:pale");
    assert_eq!(places(&problems), ["a.dlg:3 low-contrast"]);
    // This grey passes on the box, and not on the highlight.
    assert_eq!(
        found("", "[color=#a0a0a0]Hm.[/color]\n? [color=#a0a0a0]Go[/color]"),
        ["a.dlg:3 low-contrast"]
    );
}

#[test]
fn a_line_tagged_as_a_bark_has_the_style_of_barks() {
    let theme = "barks = { box.color = \"#ffffff\", text.color = \"#000000\" }";
    let body = "[color=#800000]a[/color] #bark\n[color=#ffff00]b[/color] #bark";
    assert_eq!(found(theme, body), ["a.dlg:3 low-contrast"]);
}

#[test]
fn every_speaker_locale_and_theme_is_gone_through() {
    let table = "id,source,translation\nhm,Hm.,[color=#303050]Tja.[/color]\n";
    let files = Changes::new()
        .write("locales/de.csv", table)
        .write("scene.toml", "text.size = 2\nplaces = []")
        .write("other/cueline.toml", "")
        .write("other/look.toml", "text.size = 2")
        .write("night.toml", "extends = \"look.toml\"\nname.size = 9");
    let theme = "phrases.translate = true\n[speakers.Bo]\ntext.color = \"#444444\"\n[locales.de]\nmenu.size = 11";
    let mut found = places(&problems(files, theme, "Hm. #line:hm"));
    found.retain(|place| !place.starts_with("night.toml:1 "));
    let expected = [
        "look.toml:3 low-contrast",
        "look.toml:5 small-text",
        "locales/de.csv:2 low-contrast",
        "night.toml:2 small-text",
    ];
    assert_eq!(found, expected);
}

#[test]
fn small_markup_and_fast_flashes_are_found() {
    let theme = "formulas.strobe.alpha = \"sin(t * 40) * 9 + 1\"";
    let body = "[size=70%]a[/size] [blink]b[/blink] [rainbow]c[/rainbow] [shake]d[/shake]
[size=60%]a[/size]\n[blink speed=5]b[/blink] b\n[strobe]c[/strobe]\n[strobe speed=0.4]c[/strobe] c";
    assert_eq!(found(theme, body), ["a.dlg:3 small-text", "a.dlg:4 flashing", "a.dlg:5 flashing"]);
}

#[test]
fn what_is_gone_before_it_is_read_is_found() {
    let line = "The tide turns at four, and the last boat leaves well before that.";
    let body = format!(
        "{line} auto=0.5\n{line} auto=2\n{line} auto=0 speed=0.3\n{line} auto=0 voice=tide\n{line} auto=0\n? Go
Hm.\n?? {line} timeout=3\n? Stay\nHm.\n?? {line} timeout=5\n? Stay\n明日の朝、最後の船が港を出ます。 auto=0.5"
    );
    assert_eq!(found("", &body), ["a.dlg:2 too-fast", "a.dlg:9 too-fast", "a.dlg:14 too-fast"]);
}

#[test]
fn what_is_cut_off_only_at_200_percent_is_found() {
    let body = format!("{0}\n?? {0}\n? Go", "A prompt that goes on for a good while. ".repeat(18));
    let problems = problems(Changes::new(), "", &body);
    assert_eq!(places(&problems), ["a.dlg:3 enlarged-overflow"]);
    let project = Project::new(Changes::new().write("a.dlg", format!(":: a\n{body}\n"))).unwrap();
    let at_100 = check::fit(&project, &cueline_view::Theme::default());
    assert!(at_100.iter().all(|problem| problem.code != Code::Overflow));
}

#[test]
fn sprites_sounds_and_phrases_need_words() {
    let body = "[sprite=coin/][sfx=door/]\n[sprite=star/]\n[sfx=hum/]Hm.";
    let theme = "alt.coin = \"\"\ncaptions.door = \"A door\"";
    assert_eq!(found(theme, body), ["a.dlg:3 no-alt-text", "a.dlg:4 no-caption"]);
    let files = Changes::new().write("locales/de.csv", "id,source,translation\n");
    assert_eq!(places(&problems(files, "", "Hm.")), ["look.toml:1 missing-translation"]);
}

#[test]
fn a_log_and_a_chat_are_checked_with_their_own_colours() {
    let body =
        "In the box.\nFaded. view=log\n?? Well? view=chat\n? Yes\nLook. #picture:eel view=chat";
    assert_eq!(found("alt.eel = \"An eel\"", body), PASSES);
    let theme = "log.past_opacity = 0.3\nchat.outgoing_color = \"#c0c0c0\"";
    let expected = ["a.dlg:3 low-contrast", "a.dlg:4 low-contrast", "a.dlg:6 no-alt-text"];
    assert_eq!(found(theme, body), expected);
}

#[test]
fn each_alternative_is_gone_through() {
    let line = "The tide turns at four and the last boat leaves well before that";
    let body = format!("{{cycle: a | [color=#222222]b[/color]}}\n{{cycle: a | {line}}} auto=0.5");
    assert_eq!(found("", &body), ["a.dlg:2 low-contrast", "a.dlg:3 too-fast"]);
}

#[test]
fn an_option_with_a_reason_is_checked_as_it_is_when_enabled_and_so_is_the_reason() {
    let found = |option: &str| found("", &format!("declare rich = false\n{option}"));
    let dark = "? [color=#222222]Pay[/color] if: rich reason=\"no\"";
    assert_eq!(found(dark), ["a.dlg:3 low-contrast"]);
    assert_eq!(found("? Pay if: rich reason=\"no [sprite=gem/]\""), ["a.dlg:3 no-alt-text"]);
}

#[test]
fn a_glyph_that_shrinks_to_nothing_flashes_too() {
    let theme = "formulas.pop.scale = \"min(floor(t * 20) % 3, 1)\"";
    let body = "[pop]a[/pop]\n[spin]b[/spin] [pulse]c[/pulse] [jelly]d[/jelly]";
    assert_eq!(found(theme, body), ["a.dlg:2 flashing"]);
}
