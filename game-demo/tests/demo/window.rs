//! The demo in a real window.

use crate::x11::{DOWN, Demo, GREEN, MAGENTA, SPACE};

const SCRIPT: &str = "scripts/maren.dlg";
/// The border of the overlay, when it shows errors.
pub(crate) const ERROR: u32 = 0xff6b6b;
const HIGHLIGHT: u32 = 0x34457d;
/// The player's coat.
const OILSKIN: u32 = 0xf6c344;
const TIDE_OFFICE: u32 = 0x7c7aa4;

const LEFT: u32 = 0xff51;
const TAB: u32 = 0xff09;
const F5: u32 = 0xffc2;
const F9: u32 = 0xffc6;
const PAGE_UP: u32 = 0xff55;
const PAGE_DOWN: u32 = 0xff56;

fn shows(color: u32) -> impl Fn(&Demo) -> bool {
    move |demo| demo.shows(color)
}

#[test]
#[ignore = "needs an X display"]
fn edits_show_on_the_same_line_and_a_broken_one_does_not_stop_play() {
    let demo = Demo::start("maren");
    demo.traces(&["line Maren: The lamp is out", "revealed"]);
    assert!([MAGENTA, GREEN, ERROR].into_iter().all(|color| !shows(color)(&demo)));

    demo.edit_by_rename(SCRIPT, "six boats", "[b][color=#ff00ff]seventeen boats[/color][/b]");
    demo.until("the new words are on screen", shows(MAGENTA));
    demo.traces(&[
        "reloaded",
        "changed Maren: The lamp is out, the tide is turning, and seventeen boats",
    ]);

    demo.edit("themes/harbour.toml", "#10172b", "#00c000");
    demo.until("the box is green", |demo| demo.pixels(GREEN).len() > 50_000);
    assert!(shows(MAGENTA)(&demo), "the line is still there");

    demo.edit(SCRIPT, "-> light", "-> nowhere");
    demo.until("the error is shown", shows(ERROR));
    assert!(shows(MAGENTA)(&demo), "the last good line is still there");
    demo.press(SPACE);
    demo.traces(&["menu 5"]);
    assert!(shows(ERROR)(&demo), "the error stays while play goes on");

    demo.edit(SCRIPT, "-> nowhere", "-> light");
    demo.until("the error is gone", |demo| !shows(ERROR)(demo));
    demo.traces(&["reloaded"]);
    demo.press(DOWN);
    demo.traces(&["selected 2"]);
    demo.press(SPACE);
    demo.traces(&["chosen 2", "line Maren: Sank, mostly."]);
}

#[test]
#[ignore = "needs an X display"]
fn the_mouse_advances_and_chooses_the_row_under_it() {
    let demo = Demo::start("maren");
    demo.traces(&["line", "revealed"]);
    demo.edit(SCRIPT, "? Nothing yet.", "? [b][color=#ff00ff]Nothing at all yet.[/color][/b]");
    demo.traces(&["reloaded"]);
    demo.click();
    demo.traces(&["menu 5"]);
    demo.until("the menu is on screen", shows(MAGENTA));
    let (x, y) = demo.pixels(MAGENTA)[0];
    demo.point_at((x, y));
    demo.traces(&["selected 4"]);
    demo.until("that row is highlighted", |demo| demo.pixels(HIGHLIGHT).contains(&(600, y)));
    // A click in a menu's first moment counts as mashing.
    std::thread::sleep(std::time::Duration::from_millis(600));
    demo.click();
    demo.traces(&["chosen 4", "line Maren: Then walk faster."]);
}

#[test]
#[ignore = "needs an X display"]
fn the_scene_and_its_pictures_reload_and_a_broken_scene_changes_nothing() {
    let demo = Demo::start("maren");
    demo.traces(&["line", "revealed"]);
    let (lamp, light) =
        ("{ at = [770, 96], size", "{ at = [99, 300], size = [900, 900], color = '#f0f' }, ");
    demo.edit("scene.toml", lamp, &format!("{}{lamp}", light.repeat(3)));
    demo.until("the new light is on", shows(MAGENTA));

    demo.edit("scene.toml", "height = 138", "height = tall");
    demo.until("the error is shown", shows(ERROR));
    demo.edit("scene.toml", "height = tall", "height = 138");
    demo.until("the error is gone", |demo| !shows(ERROR)(demo) && shows(MAGENTA)(demo));

    // The player's own portrait is the only thing in the box that has this colour.
    let in_the_box = |demo: &Demo| demo.pixels_in(400..500, OILSKIN).len() > 150;
    assert!(!in_the_box(&demo));
    std::fs::copy(demo.path("portraits/you.png"), demo.path("portraits/maren_worried.png"))
        .unwrap();
    demo.until("the portrait is another", in_the_box);
    demo.press(SPACE);
    demo.traces(&["menu 5"]);
}

#[test]
#[ignore = "needs an X display"]
fn a_save_in_mid_conversation_brings_back_the_line_the_coins_and_the_bag() {
    let demo = Demo::start("tobbin");
    demo.awaits("revealed");
    demo.buy_a_herring();
    demo.press(F5);
    demo.until("the file is written", |demo| demo.path("slot").exists());
    demo.press(SPACE);
    demo.awaits("menu");
    demo.choose_first();
    demo.awaits("command buy id=rope");

    demo.edit("scripts/tobbin.dlg", "Fresh on Tuesday.", "Fresh on Tuesday, {coins} and {bag()}.");
    demo.awaits("reloaded");
    demo.press(F9);
    demo.awaits("line Tobbin: Fresh on Tuesday, 3 and herring.");
}

#[test]
#[ignore = "needs an X display"]
fn page_up_takes_a_purchase_back_and_page_down_makes_it_again() {
    let demo = Demo::start("tobbin");
    demo.awaits("revealed");
    demo.buy_a_herring();
    demo.edit("scripts/tobbin.dlg", "Fresh on Tuesday.", "Fresh on Tuesday, {coins} and {bag()}.");
    demo.awaits("reloaded");
    demo.press(PAGE_UP);
    demo.awaits("menu 4:  Lamp oil, for 6");
    demo.press(PAGE_DOWN);
    demo.traces(&[
        "chosen 1",
        "command buy id=herring",
        "line Tobbin: Fresh on Tuesday, 3 and herring.",
    ]);
}

#[test]
#[ignore = "needs an X display"]
fn the_opening_can_be_skipped_and_the_player_walks_over_to_talk() {
    let demo = Demo::start("opening");
    demo.hold(TAB, || _ = demo.awaits("over"));
    // Walking stops at the far end of the street, so that is where the clerk is put.
    demo.edit("scene.toml", "at = [262, 380]", "at = [100, 380]");
    let is_in_the_street = |demo: &Demo| demo.pixels_in(100..160, TIDE_OFFICE).len() > 2000;
    let is_at_the_left = |demo: &Demo| {
        demo.pixels_in(320..350, OILSKIN).iter().filter(|(x, _)| *x < 50).count() > 300
    };
    // The order matters, because the player leaves each earlier place by its left edge too.
    demo.hold(LEFT, || {
        demo.until("the player is in the street", is_in_the_street);
        demo.until("the player is at its end", is_at_the_left);
    });
    demo.press(SPACE);
    demo.awaits("line The Clerk:");
}

#[test]
#[ignore = "needs an X display"]
fn bystanders_talk_by_themselves_once_the_player_is_free() {
    let demo = Demo::start_with("tobbin", |data, _| {
        std::fs::write(data.join("scripts/tobbin.dlg"), ":: greet\nShut. auto=0\n").unwrap();
    });
    demo.awaits("over");
    demo.traces(&[
        "ambient Pell: Dark, isn't it?",
        "ambient Mell: I hadn't",
        "ambient Mell: That gull",
    ]);
}

impl Demo {
    /// Confirms the selection of a menu that has just opened, once that no longer counts as mashing.
    pub(crate) fn choose_first(&self) {
        std::thread::sleep(std::time::Duration::from_millis(900));
        self.press(SPACE);
    }

    /// From the shop's first line, once that is typed, to the line after the sale.
    pub(crate) fn buy_a_herring(&self) {
        self.press(SPACE);
        self.awaits("menu 4:  Lamp oil, for 6");
        self.choose_first();
        self.traces(&["chosen 1", "command buy id=herring", "line Tobbin: Fresh on", "revealed"]);
    }
}
