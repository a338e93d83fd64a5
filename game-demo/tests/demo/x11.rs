//! Runs the real demo on the X display, with real key presses, and reads its pixels back.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, ImageFormat, KEY_PRESS_EVENT,
    KEY_RELEASE_EVENT, MOTION_NOTIFY_EVENT,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

/// How long a test waits before it gives up. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(60);
const SIZE: (u16, u16) = (960, 540);

pub(crate) const SPACE: u32 = 0x20;
pub(crate) const DOWN: u32 = 0xff54;

pub(crate) struct Demo {
    process: Child,
    trace: Receiver<String>,
    display: RustConnection,
    root: u32,
    data: tempfile::TempDir,
    /// There is one keyboard, so one demo runs at a time.
    _turn: MutexGuard<'static, ()>,
}

fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = std::fs::copy(from, to).unwrap() }
    }
}

impl Demo {
    /// Starts it on a copy of its data, from another working folder, and waits for its first frame.
    pub(crate) fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let (display, screen) = x11rb::connect(None)
            .expect("this test needs an X display without a window manager, such as Xvfb");
        let (root, data) = (display.setup().roots[screen].root, tempfile::tempdir().unwrap());
        copy(&crate::data_folder(), data.path());
        let mut command = Command::new(env!("CARGO_BIN_EXE_game-demo"));
        let mut process = command
            .arg("--trace")
            .arg(data.path())
            .current_dir("/")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, trace)) =
            (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let demo = Self { process, trace, display, root, data, _turn: turn };
        demo.point_at((480, 60));
        demo.until("the moon is up", |demo| demo.pixels(0xeef1ff).len() > 500);
        demo
    }

    fn fake(&self, kind: u8, detail: u8, (x, y): (i16, i16)) {
        self.display
            .xtest_fake_input(kind, detail, 0, self.root, x, y, 0)
            .unwrap()
            .check()
            .unwrap();
    }

    pub(crate) fn press(&self, keysym: u32) {
        let (first, last) = (self.display.setup().min_keycode, self.display.setup().max_keycode);
        let keyboard =
            self.display.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
        let key = keyboard
            .keysyms
            .chunks(keyboard.keysyms_per_keycode.into())
            .position(|symbols| symbols[0] == keysym)
            .unwrap();
        [KEY_PRESS_EVENT, KEY_RELEASE_EVENT]
            .into_iter()
            .for_each(|kind| self.fake(kind, first + key as u8, (0, 0)));
    }

    pub(crate) fn point_at(&self, at: (i16, i16)) {
        self.fake(MOTION_NOTIFY_EVENT, 0, at);
    }

    pub(crate) fn click(&self) {
        [BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT]
            .into_iter()
            .for_each(|kind| self.fake(kind, 1, (0, 0)));
    }

    /// Where the window has this colour, give or take a little.
    pub(crate) fn pixels(&self, rgb: u32) -> Vec<(i16, i16)> {
        let image = self
            .display
            .get_image(ImageFormat::Z_PIXMAP, self.root, 0, 0, SIZE.0, SIZE.1, u32::MAX)
            .unwrap()
            .reply()
            .unwrap();
        let is_near = |pixel: &[u8]| {
            pixel
                .iter()
                .zip(rgb.to_le_bytes())
                .take(3)
                .all(|(one, other)| one.abs_diff(other) <= 12)
        };
        let found = image.data.chunks(4).enumerate().filter(|(_, pixel)| is_near(pixel));
        found
            .map(|(index, _)| {
                ((index % usize::from(SIZE.0)) as i16, (index / usize::from(SIZE.0)) as i16)
            })
            .collect()
    }

    pub(crate) fn until(&self, what: &str, holds: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < PATIENCE, "waited in vain until {what}");
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    /// Expects these lines of its trace next, with nothing between them.
    pub(crate) fn traces(&self, wanted: &[&str]) {
        for wanted in wanted {
            let line = self
                .trace
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("waited in vain for `{wanted}`"));
            assert!(line.starts_with(wanted), "got `{line}`, wanted `{wanted}`");
        }
    }

    /// Replaces text in a file of its data, and writes the file in place.
    pub(crate) fn edit(&self, file: &str, old: &str, new: &str) {
        std::fs::write(self.path(file), self.edited(file, old, new)).unwrap();
    }

    /// The same, by writing beside the file and renaming.
    pub(crate) fn edit_by_rename(&self, file: &str, old: &str, new: &str) {
        let draft = self.path(&format!("{file}.new"));
        std::fs::write(&draft, self.edited(file, old, new)).unwrap();
        std::fs::rename(draft, self.path(file)).unwrap();
    }

    fn edited(&self, file: &str, old: &str, new: &str) -> String {
        let text = std::fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(old), "{file} has no `{old}`");
        text.replacen(old, new, 1)
    }

    fn path(&self, file: &str) -> PathBuf {
        self.data.path().join(file)
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
