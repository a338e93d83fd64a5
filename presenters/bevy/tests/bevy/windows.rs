//! The examples, in real windows and by real keys.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command};

use cueline_view::Screenshot;
use tempfile::{NamedTempFile, TempDir};

use crate::rig::wait_until;

/// A program with a window. It is ended when this is dropped.
pub(crate) struct Program {
    child: Child,
    window: String,
    log: NamedTempFile,
    _home: TempDir,
}

fn output(program: &str, arguments: &[&str]) -> Vec<u8> {
    Command::new(program).args(arguments).output().unwrap().stdout
}

impl Program {
    pub(crate) fn start(mut command: Command, title: &str) -> Self {
        let (log, home) = (NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
        command
            .env("CUELINE_LINK_DIR", home.path().join("link"))
            .env("ALSA_CONFIG_PATH", "/dev/null");
        let child = command.stderr(log.reopen().unwrap()).spawn().unwrap();
        let mut program = Self { child, window: String::new(), log, _home: home };
        wait_until("a window", || {
            assert_eq!(program.child.try_wait().unwrap(), None, "{}", program.log());
            let found = output("xdotool", &["search", "--onlyvisible", "--name", title]);
            program.window = String::from_utf8(found).unwrap().trim().to_owned();
            !program.window.is_empty()
        });
        output("xdotool", &["mousemove", "1270", "5", "windowfocus", "--sync", &program.window]);
        program
    }

    fn example(name: &str, root: &Path) -> Self {
        // Cargo builds the examples beside the folder of the test's program.
        let examples =
            std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples");
        let mut command = Command::new(examples.join(name));
        command.env("BEVY_ASSET_ROOT", root);
        Self::start(command, &format!("^{name}$"))
    }

    fn log(&self) -> String {
        let mut log = String::new();
        self.log.reopen().unwrap().read_to_string(&mut log).unwrap();
        log
    }

    fn press(&self, key: &str) {
        output("xdotool", &["key", key]);
    }

    /// Presses Space and pauses, since a menu takes no press while the key is being mashed.
    fn advance(&self) {
        self.press("space");
        std::thread::sleep(std::time::Duration::from_secs(1));
    }

    /// How many pixels of the window have just this colour.
    fn count(&self, color: u32) -> usize {
        let color = cueline::Color::rgb(color).0;
        screen(self, "1280x720+0+0").pixels.iter().filter(|pixel| **pixel == color).count()
    }

    #[track_caller]
    fn assert_quiet(&self) {
        let log = self.log();
        assert!(!log.contains("cueline") && !log.contains("ERROR"), "{log}");
    }

    #[track_caller]
    fn await_exit(&mut self, mut meanwhile: impl FnMut(&Self)) {
        wait_until("its exit", || {
            meanwhile(self);
            self.child.try_wait().unwrap().is_some()
        });
        assert!(self.child.wait().unwrap().success(), "{}", self.log());
        self.assert_quiet();
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A part of a program's window, given as `WxH+X+Y`.
pub(crate) fn screen(program: &Program, part: &str) -> Screenshot {
    let png = output("import", &["-silent", "-window", &program.window, "-crop", part, "png24:-"]);
    Screenshot::from_png(&png).unwrap_or_else(|| panic!("no picture: {}", program.log()))
}

fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The default theme's colours for its box and for the selected option.
const BOX: u32 = 0x1a1a2e;
const HIGHLIGHT: u32 = 0x4a4a8a;

#[test]
#[ignore = "needs Vulkan and a display"]
fn minimal_shows_a_saved_edit_and_ends_by_keys() {
    let root = tempfile::tempdir().unwrap();
    let (script, copy) = ("assets/minimal/harbour.dlg", root.path().join("assets/minimal"));
    let text = std::fs::read_to_string(package().join(script)).unwrap();
    std::fs::create_dir_all(copy).unwrap();
    std::fs::write(root.path().join(script), &text).unwrap();
    let mut game = Program::example("minimal", root.path());
    wait_until("Oda's name", || game.count(0xf3c14b) > 20);
    assert_eq!(game.count(0x00ff00), 0);
    let edited = text.replace("this line", "[color=#0f0][b]this line[/b][/color]");
    std::fs::write(root.path().join(script), edited.replace("? Again -> quay\n", "")).unwrap();
    wait_until("the edit", || game.count(0x00ff00) > 100);
    game.await_exit(Program::advance);
}

#[test]
#[ignore = "needs Vulkan and a display"]
fn the_shop_sells_and_loads_its_menu_again() {
    let game = Program::example("shop", package());
    let purse = || screen(&game, "1280x48+0+0");
    let has_menu = || game.count(HIGHLIGHT) > 2000;
    wait_until("a bark", || game.count(BOX) > 2000);
    game.press("e");
    wait_until("the menu", has_menu);
    let full = purse();
    game.press("F5");
    wait_until("the notice", || game.count(0x77ff77) > 50);
    wait_until("the sale", || {
        game.advance();
        !has_menu() && purse() != full
    });
    game.press("F9");
    wait_until("the saved game", || has_menu() && purse() == full);
    game.assert_quiet();
}

#[test]
#[ignore = "needs Vulkan and a display"]
fn the_cutscene_plays_itself_to_its_end() {
    let mut game = Program::example("cutscene", package());
    wait_until("Pim to walk in", || game.count(0xff8a7a) > 2000);
    game.await_exit(|_| {});
}
