//! Libraries that come while a conversation plays: good ones, and ones that must not take over.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use cueline::{Code, Diagnostic, Director, Value};
use cueline_hotreload::LivePlugin;
use tempfile::TempDir;

use crate::support::{after, dock, load, news, winch};

/// A conversation on its second line, with a plugin that has counted both.
struct Dock {
    plugin: LivePlugin,
    director: Director,
    library: PathBuf,
    folder: TempDir,
}

impl Dock {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let library = folder.path().join(format!("{DLL_PREFIX}winch{DLL_SUFFIX}"));
        fs::copy(winch(), &library).unwrap();
        let mut director = dock("One. auto=0\nTwo.");
        let plugin = load(&library, &mut director);
        director.play("a", &mut ()).unwrap();
        after(5.0, &mut director);
        Self { plugin, director, library, folder }
    }

    /// Puts `bytes` in the library's place, and expects the plugin to answer as before.
    fn replace(&mut self, bytes: &[u8]) -> Vec<Diagnostic> {
        let draft = self.folder.path().join("draft");
        fs::write(&draft, bytes).unwrap();
        fs::rename(draft, &self.library).unwrap();
        let problems = news(&mut self.plugin, &mut self.director);
        assert!(after(0.0, &mut self.director).is_empty());
        let lines = self.director.variables(&mut ()).evaluate(&"lines()".parse().unwrap());
        assert_eq!(lines, Ok(Value::from(2)));
        problems
    }

    fn refuses(&mut self, bytes: &[u8], reason: &str) {
        let problems = self.replace(bytes);
        let [problem] = &problems[..] else { panic!("{problems:?}") };
        assert!(problem.is_error() && problem.message.contains(reason), "{problem}");
        assert_eq!((problem.code, &*problem.file), (Code::Plugin, self.library.to_str().unwrap()));
    }

    fn compile(&self, code: &str) -> Vec<u8> {
        let [source, library] = ["other.rs", "other"].map(|name| self.folder.path().join(name));
        fs::write(&source, code).unwrap();
        let mut rustc = Command::new("rustc");
        rustc.args(["--crate-type=cdylib", "--edition=2024", "-o"]).args([&library, &source]);
        assert!(rustc.status().unwrap().success());
        fs::read(library).unwrap()
    }
}

/// The same code in a file that differs.
fn version(number: u8) -> Vec<u8> {
    [fs::read(winch()).unwrap(), vec![number]].concat()
}

#[test]
fn state_lasts_through_new_libraries_and_ones_that_come_back() {
    let mut dock = Dock::new();
    for number in [1, 2, 1, 1, 3, 4] {
        assert_eq!(dock.replace(&version(number)), []);
    }
}

#[test]
fn a_half_written_library_is_refused_until_it_is_whole() {
    let (mut dock, whole) = (Dock::new(), fs::read(winch()).unwrap());
    for length in [0, 3, 4096, whole.len() / 2, whole.len() - 1] {
        dock.refuses(&whole[..length], "no whole library");
    }
    let mut unfilled = whole.clone();
    unfilled[4096..].fill(0);
    dock.refuses(&unfilled, "no whole library");
    dock.refuses(b"only words", "no whole library");
    assert_eq!(dock.replace(&version(1)), []);
}

#[test]
fn a_library_with_another_interface_or_none_is_refused() {
    let mut dock = Dock::new();
    let other = "#[unsafe(no_mangle)] extern \"C\" fn cueline_plugin(_: u64) -> usize { 0 }";
    dock.refuses(&dock.compile(other), "another release");
    dock.refuses(&dock.compile(""), "no `cueline::export_plugin!`");
    assert_eq!(dock.replace(&version(1)), []);
}
