//! The screens: their keys, words, settings and sizes.

use std::time::Duration;

use cueline::{Color, Stage};
use cueline_presenters::cueline_view::math::vec2;
use cueline_presenters::{Theme, Viewport};
use tempfile::tempdir;

use crate::tester::{MANIFEST, Tester, project};

fn themed(theme: &str) -> cueline::Project {
    let manifest = format!("theme = \"theme.toml\"\n{MANIFEST}");
    project(&[("cueline.toml", &manifest), ("theme.toml", theme)])
}

fn count(tester: &mut Tester, rgb: u32) -> usize {
    let background = tester.player.background();
    let shot = tester.player.paint().screenshot(background);
    shot.pixels.iter().filter(|pixel| **pixel == Color::rgb(rgb).0).count()
}

#[test]
fn keys_alone_work_every_screen() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    tester.press(|input| input.cancel = true);
    tester.advance();
    assert_eq!(tester.line(), "Oda: You have 4.");
    tester.press(|input| input.cancel = true);
    tester.press(|input| input.presses.moved = 3);
    tester.advance();
    tester.press(|input| input.sideways = -1);
    (0..2).for_each(|_| tester.press(|input| input.cancel = true));
    assert_eq!(tester.line(), "Oda: Du hast 4.");
    tester.press(|input| input.cancel = true);
    tester.press(|input| input.presses.moved = -1);
    tester.advance();
    assert!(tester.player.has_quit());
}

#[test]
fn the_story_stands_still_under_a_screen_and_hears_none_of_its_presses() {
    let home = tempdir().unwrap();
    let script = ":: a\nOne.\nTwo. auto=20\nThree.\n";
    let mut tester = Tester::start(home.path(), &project(&[("ferry.dlg", script)]));
    tester.tap(&["New game", "Back", "Menu", "Resume", "History"]);
    tester.press(|input| input.cancel = true);
    assert_eq!(tester.line(), "One.");
    tester.advance();
    tester.tap(&["Menu"]);
    tester.frame(Duration::from_secs(600), |_| {});
    tester.tap(&["Resume"]);
    assert_eq!(tester.line(), "Two.");
}

#[test]
fn a_log_and_a_chat_start_below_the_bar() {
    let manifest = format!("theme = \"theme.toml\"\n{MANIFEST}");
    let project = project(&[
        ("cueline.toml", &manifest),
        ("theme.toml", "[box]\ncolor = \"#00ff00\"\nopacity = 1\n"),
        ("ferry.dlg", ":: a\nOne. view=log\nTwo. view=chat\nThree.\n"),
    ]);
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["New game"]);
    for line in ["One.", "Two."] {
        assert_eq!(tester.line(), line);
        let bar = tester.player.buttons().map(|(_, area)| area.bottom()).fold(0.0, f32::max);
        let background = tester.player.background();
        let shot = tester.player.paint().screenshot(background);
        let first = shot.pixels.iter().position(|pixel| *pixel == Color::rgb(0x00ff00).0);
        let top = (first.unwrap() / shot.size[0]) as f32;
        assert!(bar > 0.0 && top + 1.0 >= bar, "{line} starts at {top}, and the bar ends at {bar}");
        tester.advance();
    }
}

#[test]
fn going_back_is_offered_only_where_the_manifest_asks() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    tester.tap(&["New game"]);
    tester.choose(0);
    let rolled = tester.line();
    tester.tap(&["Back"]);
    assert!(tester.player.director().view(Stage::MAIN).unwrap().menu().is_some());
    tester.tap(&["Forward"]);
    assert_eq!(tester.line(), rolled);

    let mut tester = Tester::start(home.path(), &project(&[("cueline.toml", "")]));
    tester.tap(&["Continue"]);
    assert!(tester.buttons().contains(&"Menu") && !tester.buttons().contains(&"Back"));
}

#[test]
fn settings_and_the_language_apply_at_once_and_outlive_a_restart() {
    let (home, project) = (tempdir().unwrap(), project(&[]));
    let mut tester = Tester::start(home.path(), &project);
    assert_eq!((count(&mut tester, 0xffff00), tester.player.title()), (0, "The Ferry"));
    tester.tap(&["Settings", "Accessibility", "High contrast", "Close", "Language", "Close"]);
    for mut tester in [tester, Tester::start(home.path(), &project)] {
        assert_eq!((tester.player.title(), tester.buttons()[0]), ("Die Fähre", "Neues Spiel"));
        assert!(count(&mut tester, 0xffff00) > 5000);
    }
}

#[test]
fn a_number_stops_at_its_ends() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    tester.tap(&["Settings", "Sound", "Voices"]);
    tester.tap(&["< Music"; 9]);
    tester.tap(&["Close", "Text"]);
    tester.tap(&["Speed"; 9]);
    tester.tap(&["< Speed", "Box opacity", "< Box opacity"]);
    let file = std::fs::read(home.path().join("saves/settings.json")).unwrap();
    let file: serde_json::Value = serde_json::from_slice(&file).unwrap();
    let set: cueline_presenters::Preferences =
        serde_json::from_value(file["preferences"].clone()).unwrap();
    assert_eq!(
        (set.volumes.voice, set.volumes.music, set.text_speed, set.box_opacity),
        (1.0, 0.0, 3.0, None)
    );
}

#[test]
fn the_theme_gives_the_words_and_colours() {
    let theme = "menu.highlight_color = \"#ff00ff\"\n[player]\nbackground = \"#003300\"\n\
                 title_color = \"#00ffff\"\nlabels.new_game = \"[b]Embark\"\n";
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &themed(theme));
    assert_eq!(tester.buttons()[0], "[b]Embark");
    for (rgb, least) in [(0x003300, 300_000), (0xff00ff, 5000), (0x00ffff, 500)] {
        assert!(count(&mut tester, rgb) > least, "{rgb:06x}");
    }
    let (_, warnings) = Theme::parse("t.toml", b"[player.labels]\nnew_gmae = \"Go\"\n").unwrap();
    assert_eq!(
        (warnings[0].line, warnings[0].help.as_deref()),
        (2, Some("did you mean `new_game`?"))
    );
}

#[test]
fn every_row_can_be_reached_by_touch_in_any_window_and_at_any_text_size() {
    for (width, height) in [(320.0, 480.0), (640.0, 300.0), (2560.0, 1080.0)] {
        for size in [16, 32] {
            let home = tempdir().unwrap();
            let mut tester = Tester::start(home.path(), &themed(&format!("menu.size = {size}")));
            tester.window = Viewport::new(vec2(width, height), 1.0);
            tester.wait();
            let route = [
                "New game",
                "Menu",
                "Save",
                "Slot 6",
                "Close",
                "Settings",
                "Text",
                "Box opacity",
                "Close",
                "Close",
                "Quit",
            ];
            for wanted in route {
                for _ in 0..7 {
                    for (text, area) in tester.player.buttons() {
                        let is_inside = area.x >= -0.5
                            && area.y >= -0.5
                            && area.right() <= width + 0.5
                            && area.bottom() <= height + 0.5;
                        assert!(
                            is_inside && area.h >= 30.0,
                            "{text} at {area:?} in {width}x{height}"
                        );
                    }
                    let buttons = tester.buttons();
                    let more =
                        buttons.iter().find(|it| it.starts_with("More")).map(|it| it.to_string());
                    match more.filter(|_| !buttons.contains(&wanted)) {
                        Some(more) => tester.tap(&[&more]),
                        None => break,
                    }
                }
                tester.tap(&[wanted]);
            }
            assert!(tester.player.has_quit() && home.path().join("saves/slot-6.json").exists());
        }
    }
}

#[test]
fn a_story_that_cannot_go_on_says_so_and_its_notes_can_still_be_exported() {
    let home = tempdir().unwrap();
    let script = ":: a\nOne.\n-> b\n:: b\nset n = 1\n-> b\n";
    let mut tester = Tester::start(home.path(), &project(&[("ferry.dlg", script)]));
    tester.tap(&["New game"]);
    tester.advance();
    assert_eq!(tester.buttons(), ["Close"]);
    tester.tap(&["Close"]);
    assert!(tester.export_notes().contains("line: `One.`"));
}
