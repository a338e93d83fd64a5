//! What the demo holds after many reloads, beside what it held before them. `--nocapture` prints both.

use crate::rules::Rules;
use crate::x11::{Demo, Footprint};

/// Reloads before the first reading, in which caches fill and each kind of file is loaded.
const WARM_UP: usize = 40;

fn assert_flat(before: Footprint, after: Footprint, slack_in_kibibytes: usize) {
    println!("before: {before:?}\nafter:  {after:?}");
    assert!(after.threads <= before.threads && after.textures <= before.textures);
    assert!(after.open_files <= before.open_files);
    assert!(after.kibibytes <= before.kibibytes + slack_in_kibibytes);
}

#[test]
#[ignore = "needs an X display, and is slow"]
fn a_thousand_data_reloads_leave_memory_textures_and_threads_flat() {
    let demo = Demo::start("maren");
    demo.awaits("revealed");
    demo.edit("scripts/maren.dlg", "six boats", "0 boats");
    demo.awaits("changed");
    // Each changes the line on screen, and one other file that shows.
    let reload = |round: usize| {
        let copy = |from: &str, to| _ = std::fs::copy(demo.path(from), demo.path(to)).unwrap();
        let (one, other) = if round % 8 < 4 { ("18", "19") } else { ("19", "18") };
        match round % 4 {
            0 => demo.edit(
                "themes/harbour.toml",
                &format!("size = {one}"),
                &format!("size = {other}"),
            ),
            1 => copy(
                &format!("portraits/{}.png", ["vane", "tobbin"][round / 4 % 2]),
                "portraits/maren_worried.png",
            ),
            2 => copy(&format!("cast/{}.png", ["pell", "mell"][round / 4 % 2]), "cast/maren.png"),
            _ => demo.edit(
                "scene.toml",
                &format!("height = 13{}", &one[1..]),
                &format!("height = 13{}", &other[1..]),
            ),
        }
        demo.edit(
            "scripts/maren.dlg",
            &format!(" {round} boats"),
            &format!(" {} boats", round + 1),
        );
        assert!(demo.awaits("changed").contains(&format!(" {} boats", round + 1)));
    };
    (0..WARM_UP).for_each(reload);
    let before = demo.footprint();
    (WARM_UP..WARM_UP + 1000).for_each(reload);
    assert_flat(before, demo.footprint(), 4 << 10);
}

#[test]
#[ignore = "needs an X display, and is slow"]
fn fifty_code_reloads_leave_memory_textures_and_threads_flat() {
    let (demo, rules) = Rules::start_demo("tobbin");
    demo.buy_a_herring();
    demo.press(crate::x11::SPACE);
    let reload = |price: usize| {
        rules.edit(
            "lib.rs",
            &format!("\"oil\" => {price},"),
            &format!("\"oil\" => {},", price + 1),
        );
        demo.awaits(&format!("menu 3:  Lamp oil, for {} |", price + 1));
    };
    (6..11).for_each(reload);
    let before = demo.footprint();
    (11..61).for_each(reload);
    assert_flat(before, demo.footprint(), 4 << 10);
}
