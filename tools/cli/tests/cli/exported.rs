//! Plays an exported program on the X display, from an empty folder, with real keys and clicks.

use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::support::Scratch;

/// How long the test waits before it gives up. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(90);
// From the story and its theme.
const TITLE: u32 = 0x00ffff;
const HIGHLIGHT: u32 = 0xff00ff;
const FRIEND: u32 = 0x00ff00;

/// A sound device that writes its samples to a file.
const ALSA: &str =
    "pcm.!default { type file; slave.pcm { type null }; file \"../heard\"; format raw }";

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn command(scratch: &Scratch) -> Command {
    let mut command = Command::new(scratch.path("empty/ferry"));
    command.current_dir(scratch.path("empty")).env("HOME", scratch.path("home")).env("PATH", "");
    command.env_remove("XDG_DATA_HOME").env_remove("XDG_CONFIG_HOME");
    command.env("ALSA_CONFIG_PATH", scratch.path("alsa.conf"));
    command
}

#[track_caller]
fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// The first and the last point of the screen that have a colour.
fn find(rgb: u32) -> Option<[(usize, usize); 2]> {
    let (display, screen) =
        x11rb::connect(None).expect("this test needs an X display, such as Xvfb");
    let screen = &display.setup().roots[screen];
    let (width, height) = (screen.width_in_pixels, screen.height_in_pixels);
    let image =
        display.get_image(ImageFormat::Z_PIXMAP, screen.root, 0, 0, width, height, u32::MAX);
    let pixels = image.unwrap().reply().unwrap().data;
    let has_it = |pixel: &[u8]| pixel[..3] == rgb.to_le_bytes()[..3];
    let ends = [pixels.chunks(4).position(has_it)?, pixels.chunks(4).rposition(has_it)?];
    Some(ends.map(|at| (at % usize::from(width), at / usize::from(width))))
}

fn xdotool(arguments: &str) {
    assert!(Command::new("xdotool").args(arguments.split(' ')).status().unwrap().success());
}

/// Does something that opens another screen, and waits until the highlight is where that has it.
#[track_caller]
fn moves_highlight(arguments: &str) {
    let before = find(HIGHLIGHT);
    xdotool(arguments);
    until(arguments, || find(HIGHLIGHT) != before);
}

/// Clicks the row that is so many below the highlighted one.
#[track_caller]
fn click_row(below: usize) {
    let [(left, top), (_, bottom)] = find(HIGHLIGHT).unwrap();
    let y = (top + bottom) / 2 + below * (bottom + 1 - top);
    if below > 0 {
        moves_highlight(&format!("mousemove {} {y}", left + 20));
    }
    xdotool(&format!("mousemove {} {y} click 1", left + 20));
}

fn only_file_in(folder: PathBuf) -> Option<PathBuf> {
    Some(folder.read_dir().ok()?.next()?.ok()?.path())
}

fn export(scratch: &Scratch) {
    scratch.run("export story --out empty/ferry").exits(0);
}

#[test]
#[ignore = "it needs an X display, xdotool and libasound.so.2"]
fn a_tester_plays_saves_restarts_a_newer_export_continues_and_sends_notes() {
    let scratch = Scratch::new(&[("alsa.conf", ALSA)]);
    for folder in ["empty", "home/Downloads"] {
        std::fs::create_dir_all(scratch.path(folder)).unwrap();
    }
    let story = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/story");
    assert!(
        Command::new("cp").args(["-r", story]).arg(scratch.path("")).status().unwrap().success()
    );
    export(&scratch);
    let stored = |file: &str| {
        let folder = only_file_in(scratch.path("home/.local/share/cueline/stories"));
        folder.and_then(|it| std::fs::read_to_string(it.join(file)).ok()).unwrap_or_default()
    };
    let is_at = |words: &str| stored("autosave.json").contains(&format!("\"excerpt\":\"{words}"));
    let reach = |words: &str| until(words, || is_at(words));

    let blind = command(&scratch).env_remove("DISPLAY").output().unwrap();
    assert!(String::from_utf8_lossy(&blind.stderr).contains("there is no display"));

    xdotool("mousemove 5 300");
    let running = Running(command(&scratch).spawn().unwrap());
    until("the title", || find(TITLE).is_some());
    xdotool("key Return");
    reach("Oda: The tide is out.");
    xdotool("key space");
    reach("Oda: Crossing?");
    moves_highlight("key Down");
    xdotool("key Return");
    reach("Oda: Thank you.");
    until("the bell", || {
        let heard = std::fs::read(scratch.path("heard")).unwrap_or_default();
        heard.as_chunks().0.iter().any(|sample| i16::from_ne_bytes(*sample) > 10_000)
    });
    xdotool("key space");
    reach("Who goes there?");
    xdotool("type Nin");
    xdotool("key Return");
    reach("Oda: Welcome, friend Nin.");
    moves_highlight("key n");
    xdotool("type cosy");
    xdotool("key Return");
    until("the note", || stored("notes.json").contains("cosy"));
    until("its message to go", || find(HIGHLIGHT).is_none());
    moves_highlight("key Escape");
    let paused = find(HIGHLIGHT).unwrap();
    click_row(1);
    until("the slots", || find(HIGHLIGHT).is_some_and(|[first, _]| first.0 < paused[0].0));
    click_row(0);
    until("the save", || stored("slot-1.json").contains("friend Nin"));
    drop(running);
    until("the window to go", || find(HIGHLIGHT).is_none());

    scratch.write("story/ferry.dlg", &scratch.read("story/ferry.dlg").replace("Welcome", "Aboard"));
    export(&scratch);
    let mut running = Running(command(&scratch).spawn().unwrap());
    until("the title", || find(TITLE).is_some());
    click_row(0);
    reach("Oda: Aboard, friend Nin.");
    until("the line", || find(FRIEND).is_some());
    moves_highlight("key Escape");
    click_row(4);
    until("the message", || find(HIGHLIGHT).is_some_and(|[first, _]| first.0 > paused[0].0 + 20));
    moves_highlight("key Escape");
    click_row(2);
    until("it to quit", || running.0.try_wait().unwrap().is_some_and(|status| status.success()));

    let plan = only_file_in(scratch.path("home/Downloads")).unwrap();
    std::fs::rename(plan, scratch.path("notes.testplan")).unwrap();
    scratch.run("test story --plan notes.testplan").exits(0);
    let plan = scratch.read("notes.testplan");
    assert!(plan.contains("#   > Oda: Welcome, friend Nin.\n#   cosy\n"), "{plan}");
    assert_eq!(scratch.path("empty").read_dir().unwrap().count(), 1);
}
