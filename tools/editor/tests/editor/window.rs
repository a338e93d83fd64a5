//! The real program on an X display, by real mouse and keyboard events.

use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use egui::{Key, Pos2};

use crate::rig::{Act, Desk, PATIENCE, SIZE};

const EDITOR: &str = env!("CARGO_BIN_EXE_cueline-editor");

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn xdotool<'a>(arguments: impl IntoIterator<Item = &'a str>) -> String {
    let output = Command::new("timeout").args(["60", "xdotool"]).args(arguments).output().unwrap();
    assert!(output.status.success(), "this test needs xdotool, and a display such as Xvfb");
    String::from_utf8(output.stdout).unwrap()
}

fn perform(act: &Act, window: &str) {
    let go = |to: Pos2| format!("mousemove --window {window} {:.0} {:.0} sleep 0.3", to.x, to.y);
    let script = match *act {
        Act::Write(ref text) => return drop(xdotool(["type", text])),
        Act::Press(modifiers, key) => {
            let name = match key {
                Key::Enter => "Return".into(),
                Key::Escape => "Escape".into(),
                letter => letter.name().to_lowercase(),
            };
            format!("key {}{name}", if modifiers.command { "ctrl+" } else { "" })
        }
        Act::Click(at) => format!("{} click 1", go(at)),
        Act::Drag(from, to) => {
            format!(
                "{} mousedown 1 sleep 0.3 {} {} mouseup 1",
                go(from),
                go(from.lerp(to, 0.5)),
                go(to)
            )
        }
    };
    xdotool(script.split(' ').chain(["sleep", "0.5"]));
}

fn transcript(file: &Path, arguments: &str) -> Vec<String> {
    let mut play = Command::new(Path::new(EDITOR).with_file_name("cueline"));
    let output = play.arg("play").arg(file).args(arguments.split(' ')).output();
    let output = output.expect("run this with --workspace, which builds `cueline` too");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().filter(|line| line.contains(": ")).map(String::from).collect()
}

#[test]
#[ignore = "needs an X display without a window manager, and xdotool"]
fn a_branching_conversation_is_built_by_mouse_and_keyboard_and_plays() {
    // A rehearsal without a window finds out where everything is.
    let (rehearsal, desk) = (Desk::new(), Desk::new());
    let mut rig = rehearsal.open();
    rig.write_the_gate();

    // `.ci/windows` puts the editor for Windows here.
    let mut editor = Command::new(std::env::var_os("CUELINE_EDITOR").unwrap_or(EDITOR.into()));
    editor.arg(desk.file()).arg("--drafts").arg(desk.path(".drafts"));
    let _running = Running(editor.arg(format!("--size={}x{}", SIZE.x, SIZE.y)).spawn().unwrap());
    let window = xdotool(["search", "--sync", "--onlyvisible", "--name", "Cueline editor"]);
    std::thread::sleep(Duration::from_secs(3));
    rig.acts.iter().for_each(|act| perform(act, window.trim()));
    let began = Instant::now();
    while !desk.file().exists() {
        assert!(began.elapsed() < PATIENCE, "nothing was saved");
        std::thread::sleep(Duration::from_millis(50));
    }

    let (greeting, farewell) = ("Stranger: Who goes there?", "Stranger: Move along.");
    assert_eq!(transcript(&desk.file(), "--policy last"), [greeting, "Player: Nobody.", farewell]);
    assert_eq!(
        transcript(&desk.file(), "--policy last --set pass=true"),
        [greeting, "Player: A friend.", "Stranger: Welcome.", farewell]
    );
}
