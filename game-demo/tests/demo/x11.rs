//! Runs the real demo on the X display, with real key presses, and reads its pixels back.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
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

pub(crate) const MAGENTA: u32 = 0xff00ff;
pub(crate) const GREEN: u32 = 0x00c000;

pub(crate) fn data_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("dialogue-data")
}

/// A file's text with `old` replaced once.
pub(crate) fn edited(file: &Path, old: &str, new: &str) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{} has no `{old}`", file.display());
    text.replacen(old, new, 1)
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Footprint {
    pub(crate) kibibytes: usize,
    pub(crate) threads: usize,
    pub(crate) textures: usize,
    pub(crate) open_files: usize,
}

pub(crate) struct Demo {
    process: Child,
    trace: Receiver<String>,
    display: RustConnection,
    root: u32,
    data: tempfile::TempDir,
    /// How many it last said that it has.
    textures: Arc<AtomicUsize>,
    /// For its own temporary files, which it cannot remove when it is killed.
    _scratch: tempfile::TempDir,
    /// There is one keyboard, so one demo runs at a time.
    _turn: MutexGuard<'static, ()>,
}

pub(crate) fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = std::fs::copy(from, to).unwrap() }
    }
}

impl Demo {
    /// Starts it on a copy of its data, from another working folder, and waits for its first frame.
    pub(crate) fn start(conversation: &str) -> Self {
        Self::start_with(conversation, |_, _| {})
    }

    /// `prepare` may change the copy and the command first.
    pub(crate) fn start_with(
        conversation: &str,
        prepare: impl FnOnce(&Path, &mut Command),
    ) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let (display, screen) = x11rb::connect(None)
            .expect("this test needs an X display without a window manager, such as Xvfb");
        let (root, data) = (display.setup().roots[screen].root, tempfile::tempdir().unwrap());
        let scratch = tempfile::tempdir().unwrap();
        copy(&data_folder(), data.path());
        let mut command = Command::new(env!("CARGO_BIN_EXE_game-demo"));
        prepare(data.path(), &mut command);
        let mut process = command
            .args(["--trace", "--start", conversation, "--save"])
            .arg(data.path().join("slot"))
            .env("TMPDIR", scratch.path())
            // Left to itself, glibc raises this, and each thread then keeps a freed copy of the library.
            .env("MALLOC_MMAP_THRESHOLD_", "131072")
            .arg(data.path())
            .current_dir("/")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, trace)) =
            (BufReader::new(process.stdout.take().unwrap()), mpsc::channel());
        let textures = Arc::new(AtomicUsize::new(0));
        let count = textures.clone();
        std::thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                match line.strip_prefix("textures ") {
                    Some(number) => count.store(number.parse().unwrap(), Ordering::Relaxed),
                    None => _ = sender.send(line),
                }
            }
        });
        let demo =
            Self { process, trace, display, root, data, textures, _scratch: scratch, _turn: turn };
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
        self.hold(keysym, || {});
    }

    pub(crate) fn hold(&self, keysym: u32, meanwhile: impl FnOnce()) {
        let (first, last) = (self.display.setup().min_keycode, self.display.setup().max_keycode);
        let keyboard =
            self.display.get_keyboard_mapping(first, last - first + 1).unwrap().reply().unwrap();
        let key = keyboard
            .keysyms
            .chunks(keyboard.keysyms_per_keycode.into())
            .position(|symbols| symbols[0] == keysym)
            .unwrap();
        self.fake(KEY_PRESS_EVENT, first + key as u8, (0, 0));
        meanwhile();
        self.fake(KEY_RELEASE_EVENT, first + key as u8, (0, 0));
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
        self.pixels_in(0..SIZE.1, rgb)
    }

    pub(crate) fn shows(&self, rgb: u32) -> bool {
        self.pixels(rgb).len() > 150
    }

    /// Where these rows of the window have this colour. It is quicker than reading all of them.
    pub(crate) fn pixels_in(&self, rows: Range<u16>, rgb: u32) -> Vec<(i16, i16)> {
        let (top, height) = (rows.start as i16, rows.len() as u16);
        let image = self
            .display
            .get_image(ImageFormat::Z_PIXMAP, self.root, 0, top, SIZE.0, height, u32::MAX)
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
                ((index % usize::from(SIZE.0)) as i16, top + (index / usize::from(SIZE.0)) as i16)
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

    pub(crate) fn next_line(&self, patience: Duration) -> String {
        self.trace.recv_timeout(patience).expect("the demo has no more to say")
    }

    /// Passes over its trace up to a line that starts so, and returns that.
    pub(crate) fn awaits(&self, wanted: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.trace.recv_timeout(PATIENCE).ok());
        let found = lines.find(|line| line.starts_with(wanted));
        found.unwrap_or_else(|| panic!("waited in vain for `{wanted}`"))
    }

    /// What the process holds at rest. Just after a reload, a thread may still be reading a file.
    pub(crate) fn footprint(&self) -> Footprint {
        (0..20).fold(self.reading(), |least, _| {
            std::thread::sleep(Duration::from_millis(100));
            let now = self.reading();
            Footprint {
                kibibytes: least.kibibytes.min(now.kibibytes),
                threads: least.threads.min(now.threads),
                open_files: least.open_files.min(now.open_files),
                ..now
            }
        })
    }

    fn reading(&self) -> Footprint {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let number = |name: &str| {
            let value = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
            value.split_whitespace().next().unwrap().parse().unwrap()
        };
        Footprint {
            kibibytes: number("VmRSS:"),
            threads: number("Threads:"),
            textures: self.textures.load(Ordering::Relaxed),
            open_files: std::fs::read_dir(format!("/proc/{}/fd", self.process.id()))
                .unwrap()
                .count(),
        }
    }

    /// Replaces text in a file of its data, and writes the file in place.
    pub(crate) fn edit(&self, file: &str, old: &str, new: &str) {
        std::fs::write(self.path(file), edited(&self.path(file), old, new)).unwrap();
    }

    /// Replaces text in a file of its data, by writing beside the file and renaming.
    pub(crate) fn edit_by_rename(&self, file: &str, old: &str, new: &str) {
        let draft = self.path(&format!("{file}.new"));
        std::fs::write(&draft, edited(&self.path(file), old, new)).unwrap();
        std::fs::rename(draft, self.path(file)).unwrap();
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.data.path().join(file)
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
