//! `cueline shot`, and what `cueline preview` does before it has a window.

use cueline_presenters::Screenshot;

use crate::support::Scratch;

fn shot(scratch: &Scratch, options: &str) -> Screenshot {
    scratch.run(&format!("shot . --out shot.png {options}")).exits(0);
    Screenshot::from_png(&std::fs::read(scratch.path("shot.png")).unwrap()).unwrap()
}

fn count(shot: &Screenshot, color: [u8; 4]) -> usize {
    shot.pixels.iter().filter(|pixel| **pixel == color).count()
}

#[test]
fn it_shows_the_line_at_the_time_and_size_given() {
    let scratch = Scratch::new(&[("a.dlg", ":: a\nHI.\nHHHH HHHH HHHH HHHH auto=0\n")]);
    let [first, early, whole] = ["", "--line a.dlg:3 --time 0.25", "--line a.dlg:3"]
        .map(|options| shot(&scratch, &format!("--size 640x360 {options}")));
    assert_eq!(whole.size, [640, 360]);
    let inked =
        [first, early, whole].map(|shot| shot.pixels.iter().filter(|it| it[0] > 0xa0).count());
    assert!(0 < inked[0] && inked[0] < inked[1] && inked[1] < inked[2], "{inked:?}");
}

#[test]
fn it_takes_a_theme_and_puts_speakers_in_bubbles() {
    let scratch = Scratch::ferry();
    scratch.write("look/red.toml", "box.color = \"#ff0000\"\nbox.opacity = 1");
    let [in_box, in_bubble] = ["", "--bubbles"].map(|options| {
        let shot = shot(&scratch, &format!("--size 480x270 --theme look/red.toml {options}"));
        count(&shot, [0xff, 0, 0, 0xff])
    });
    assert!(0 < in_bubble && in_bubble * 4 < in_box, "{in_bubble} and {in_box}");
}

#[test]
fn an_option_stands_for_its_menu() {
    let scratch = Scratch::ferry();
    let [prompt, option] =
        [5, 7].map(|line| shot(&scratch, &format!("--size 480x270 --line ferry.dlg:{line}")));
    assert!(prompt == option && count(&option, [0x4a, 0x4a, 0x8a, 0xff]) > 3000);
}

#[test]
fn what_the_project_lacks_is_wrong_usage() {
    let scratch = Scratch::ferry();
    let refused = |options: &str| scratch.run(&format!("shot . -o shot.png {options}"));
    refused("--line fery.dlg:3").exits(2).says("did you mean `ferry.dlg`?");
    refused("--line ferry.dlg:99").exits(2).says("nothing from line 99 on");
    refused("--theme gone.toml").exits(2).says("no such theme");
    refused("--start nowhere").exits(2);
    refused("--size 0x10").exits(2);
    scratch.write("bad.toml", "\ntext.size = 0");
    refused("--theme bad.toml").exits(1).says("bad.toml:2:");
    assert!(!scratch.path("shot.png").exists());
    scratch.run("preview gone").exits(2);
}
