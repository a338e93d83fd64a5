//! What the tests of plugin libraries share.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cueline::{Bindings, Changes, Diagnostic, Director, EventKind, Project};
use cueline_hotreload::LivePlugin;

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// The library that is built from `tests/plugin`.
pub(crate) fn winch() -> PathBuf {
    let name = format!("{DLL_PREFIX}cueline_test_plugin{DLL_SUFFIX}");
    std::env::current_exe().unwrap().with_file_name(name)
}

/// Updates until there is news.
pub(crate) fn news(plugin: &mut LivePlugin, director: &mut Director) -> Vec<Diagnostic> {
    let began = Instant::now();
    loop {
        if let Some(problems) = plugin.update(director) {
            return problems;
        }
        assert!(began.elapsed() < PATIENCE, "the plugin's change was missed");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub(crate) fn load(library: &Path, director: &mut Director) -> LivePlugin {
    let mut plugin = LivePlugin::from_library(library).unwrap();
    assert_eq!(news(&mut plugin, director), []);
    plugin
}

pub(crate) fn dock(steps: &str) -> Director {
    let script = format!("declare crates = 3\ndeclare load = 0\n:: dock\n{steps}");
    let mut director = Director::new(Project::new(Changes::new().write("a.dlg", script)).unwrap());
    director.bind(Bindings::new().function("weigh", |_: &mut (), crates: f64| crates * 40.0));
    director
}

/// The plugin outlives what loaded it.
pub(crate) fn playing(steps: &str) -> Director {
    let mut director = dock(steps);
    load(&winch(), &mut director);
    director.play("a", &mut ()).unwrap();
    director
}

pub(crate) fn after(seconds: f32, director: &mut Director) -> Vec<String> {
    let told = director.update(seconds, &mut ()).filter_map(|event| match event.kind {
        EventKind::Line(line) => Some(line.to_string()),
        EventKind::Marker { tag, .. } => Some(tag.name().to_owned()),
        EventKind::Finished(_) => Some("finished".to_owned()),
        EventKind::Diagnostic(found) => Some(found.message),
        _ => None,
    });
    told.collect()
}
