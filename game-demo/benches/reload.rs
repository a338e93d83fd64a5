//! The time from saving a file until the pixels on the X server have changed, in the real demo.

#[cfg(target_os = "linux")]
#[path = "../tests/demo/rules.rs"]
mod rules;
#[cfg(target_os = "linux")]
#[path = "../tests/demo/x11.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod x11;

fn main() {
    // `cargo test --all-targets` runs this too, and may have no display.
    #[cfg(target_os = "linux")]
    if std::env::args().any(|argument| argument == "--bench") {
        measure::all();
    }
}

#[cfg(target_os = "linux")]
mod measure {
    use std::fmt::Write;
    use std::path::Path;
    use std::time::{Duration, Instant};

    use crate::rules::Rules;
    use crate::x11::{Demo, GREEN, MAGENTA};

    const SCRIPT: &str = "scripts/maren.dlg";
    /// Rows of the window that go through the first row of text in the box.
    const TEXT: std::ops::Range<u16> = 426..430;

    pub(crate) fn all() {
        println!(
            "{:<44}{:>8}{:>8}{:>8}",
            "milliseconds from save to screen", "median", "90th", "worst"
        );
        script("a script of the demo", |_| {});
        script("a script among 100,000 lines in 200 files", |data| pad(data, 200, 500));
        script("a script of 10,000 lines among 100,000", |data| {
            pad(data, 9, 10_000);
            let own = std::fs::read_to_string(data.join(SCRIPT)).unwrap();
            std::fs::write(data.join(SCRIPT), own + &filler(9, 10_000)).unwrap();
        });
        theme();
        code();
    }

    /// `save` makes the text or its box one colour, where it was the other.
    fn time(name: &str, rounds: usize, demo: &Demo, save: impl Fn(u32, u32)) {
        let colors = [MAGENTA, GREEN];
        demo.until("the first colour shows", |demo| demo.pixels_in(TEXT, MAGENTA).len() > 20);
        let round = |round: usize| {
            // Saves fall at every point of a frame.
            std::thread::sleep(Duration::from_millis(100 + 7 * (round as u64 % 5)));
            let (began, color) = (Instant::now(), colors[1 - round % 2]);
            save(colors[round % 2], color);
            while demo.pixels_in(TEXT, color).len() <= 20 {
                assert!(began.elapsed().as_secs() < 60, "the save never showed");
                std::thread::sleep(Duration::from_millis(2));
            }
            began.elapsed().as_millis()
        };
        let mut times = Vec::from_iter((0..rounds).map(round));
        times.sort_unstable();
        let [median, high, worst] = [rounds / 2, rounds * 9 / 10, rounds - 1].map(|at| times[at]);
        println!("{name:<44}{median:>8}{high:>8}{worst:>8}");
    }

    fn hex(color: u32) -> String {
        format!("#{color:06x}")
    }

    fn script(name: &str, prepare: impl FnOnce(&Path)) {
        let demo = Demo::start_with("maren", |data, _| prepare(data));
        demo.awaits("revealed");
        demo.edit(SCRIPT, "The lamp is out", "[b][color=#ff00ff]The lamp is out[/color][/b]");
        time(name, 50, &demo, |old, new| demo.edit(SCRIPT, &hex(old), &hex(new)));
    }

    fn theme() {
        let (demo, file) = (Demo::start("maren"), "themes/harbour.toml");
        demo.edit(file, "#10172b", &hex(MAGENTA));
        time("the theme", 50, &demo, |old, new| demo.edit(file, &hex(old), &hex(new)));
    }

    fn code() {
        let (demo, rules) = Rules::start_demo("maren");
        let tint = |color: u32| format!("glyph.tint({:?});", &color.to_be_bytes()[1..]);
        demo.edit(SCRIPT, "The lamp is out", "[b][flicker]The lamp is out[/flicker][/b]");
        rules.edit(
            "flame.rs",
            "for corner in 0..2",
            &format!("{} for corner in 0..0", tint(MAGENTA)),
        );
        time("the plugin's Rust source", 20, &demo, |old, new| {
            rules.edit("flame.rs", &tint(old), &tint(new));
        });
    }

    fn pad(data: &Path, files: usize, lines: usize) {
        for file in 0..files {
            let script = format!("@ maren Maren\n{}", filler(file, lines));
            std::fs::write(data.join(format!("scripts/more{file}.dlg")), script).unwrap();
        }
    }

    /// Nodes of ten lines, with markup, a variable, a command, a menu and jumps.
    fn filler(file: usize, lines: usize) -> String {
        let mut script = format!("declare visits{file} = 0\n");
        for node in 0..lines / 10 {
            let next = (node + 1) % (lines / 10);
            let _ = write!(
                script,
                ":: tale{node}\n\
                 maren: This is tale {node} of book {file}, and it is [b]not[/b] a short one.\n\
                 The wind turns the page to {node}.\n\
                 set visits{file} += 1\n\
                 maren: You have heard {{visits{file}}} of them, and [wave]tale {node}[/wave] is the best.\n\
                 do give-item id=tale{node}\n\
                 maren: Shall I go on from {node}?\n\
                 ? Go on to {next} -> tale{next}\n\
                 ? Again, {node} if: visits{file} < 3 -> tale{node}\n\
                 ? Enough of {node}\n"
            );
        }
        script
    }
}
