//! The demo in a real window.

use crate::x11::{DOWN, Demo, SPACE};

const SCRIPT: &str = "scripts/maren.dlg";
const MAGENTA: u32 = 0xff00ff;
const GREEN: u32 = 0x00c000;
/// The border of the overlay, when it shows errors.
const ERROR: u32 = 0xff6b6b;
const HIGHLIGHT: u32 = 0x34457d;

fn shows(color: u32) -> impl Fn(&Demo) -> bool {
    move |demo| demo.pixels(color).len() > 150
}

#[test]
#[ignore = "needs an X display"]
fn edits_show_on_the_same_line_and_a_broken_one_does_not_stop_play() {
    let demo = Demo::start();
    demo.press(SPACE);
    demo.traces(&["line Maren: The lamp is out", "revealed"]);
    assert!([MAGENTA, GREEN, ERROR].into_iter().all(|color| !shows(color)(&demo)));

    demo.edit_by_rename(SCRIPT, "six boats", "[b][color=#ff00ff]seventeen boats[/color][/b]");
    demo.until("the new words are on screen", shows(MAGENTA));
    demo.traces(&[
        "reloaded",
        "changed Maren: The lamp is out, the tide is turning, and seventeen boats",
    ]);

    demo.edit("themes/harbour.toml", "#10172b", "#00c000");
    demo.until("the box is green", |demo| demo.pixels(GREEN).len() > 80_000);
    assert!(shows(MAGENTA)(&demo), "the line is still there");

    demo.edit(SCRIPT, "-> light", "-> nowhere");
    demo.until("the error is shown", shows(ERROR));
    assert!(shows(MAGENTA)(&demo), "the last good line is still there");
    demo.press(SPACE);
    demo.traces(&["menu 4"]);
    assert!(shows(ERROR)(&demo), "the error stays while play goes on");

    demo.edit(SCRIPT, "-> nowhere", "-> light");
    demo.until("the error is gone", |demo| !shows(ERROR)(demo));
    demo.traces(&["reloaded"]);
    demo.press(DOWN);
    demo.traces(&["selected 2"]);
    demo.press(SPACE);
    demo.traces(&["chosen 2", "line Maren: First it flickers."]);
}

#[test]
#[ignore = "needs an X display"]
fn the_mouse_advances_and_chooses_the_row_under_it() {
    let demo = Demo::start();
    demo.edit(SCRIPT, "? Nothing yet.", "? [b][color=#ff00ff]Nothing at all yet.[/color][/b]");
    demo.traces(&["reloaded"]);
    demo.press(SPACE);
    demo.traces(&["line", "revealed"]);
    demo.click();
    demo.traces(&["menu 4"]);
    demo.until("the menu is on screen", shows(MAGENTA));
    let (x, y) = demo.pixels(MAGENTA)[0];
    demo.point_at((x, y));
    demo.traces(&["selected 3"]);
    demo.until("that row is highlighted", |demo| demo.pixels(HIGHLIGHT).contains(&(600, y)));
    // A click in a menu's first moment counts as mashing.
    std::thread::sleep(std::time::Duration::from_millis(600));
    demo.click();
    demo.traces(&["chosen 3", "line Maren: Then walk faster."]);
}
