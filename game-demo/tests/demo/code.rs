//! The plugin's Rust source, edited while the demo shows a line.

use crate::rules::Rules;
use crate::window::ERROR;
use crate::x11::{DOWN, MAGENTA, SPACE};

const PRICE: &str = "10 + self.bag.len() as u32 + self.haggles";

#[test]
#[ignore = "needs an X display, and builds the plugin"]
fn new_code_has_the_old_state_and_code_that_is_broken_or_panics_stops_nothing() {
    let (demo, rules) = Rules::start_demo("tobbin");
    demo.buy_a_herring();
    demo.edit("scripts/tobbin.dlg", "I forget which.", "[b][flicker]I FORGET WHICH.[/flicker][/b]");
    demo.traces(&["reloaded", "changed Tobbin: Fresh on Tuesday. I FORGET"]);
    assert!(!demo.shows(MAGENTA));

    rules.edit(
        "flame.rs",
        "    for corner in 0..2 {",
        "glyph.tint([255, 0, 255]);\nfor corner in 0..0 {",
    );
    demo.traces(&["plugin loaded"]);
    demo.until("the effect is the new one", |demo| demo.shows(MAGENTA));

    rules.edit("lib.rs", "pub struct Rules {", "pub struct Rules {\nhaggles: u32,");
    demo.traces(&["plugin loaded"]);
    rules.edit("lib.rs", "\"oil\" => 6", &format!("\"oil\" => {PRICE}"));
    demo.traces(&["plugin loaded"]);
    assert!(demo.shows(MAGENTA), "the line is still there");
    demo.press(SPACE);
    demo.traces(&["menu 3:  Lamp oil, for 11 |"]);

    rules.edit("lib.rs", PRICE, "\"dear\"");
    let error = demo.awaits("plugin");
    assert!(error.starts_with("plugin error src/lib.rs:") && error.contains("expected"), "{error}");
    demo.until("the compiler's error is shown", |demo| demo.shows(ERROR));
    demo.choose_first();
    demo.traces(&["chosen 1", "command buy id=rope", "line Tobbin: Both ends", "revealed"]);
    demo.press(SPACE);
    demo.traces(&["menu 2:  Lamp oil, for 12 |"]);

    rules.edit("lib.rs", "\"dear\"", "panic!(\"no oil today\")");
    demo.traces(&["plugin loaded"]);
    let problem = demo.awaits("problem");
    assert!(problem.contains("it panicked: no oil today"), "{problem}");
    demo.until("the compiler's error is gone", |demo| !demo.shows(ERROR));
    demo.press(DOWN);
    demo.awaits("selected");

    rules.edit("lib.rs", "panic!(\"no oil today\")", &format!("10 + {PRICE}"));
    demo.awaits("plugin loaded");
    demo.traces(&["menu 2:  Lamp oil, for 22 |"]);
}
