//! A copy of the plugin's crate, for the running demo to rebuild.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::x11::{Demo, copy, edited};

/// How long to wait for a build of the plugin and all its dependencies.
const FIRST_BUILD: Duration = Duration::from_secs(900);

pub(crate) struct Rules(PathBuf);

impl Rules {
    /// Starts the demo with `--live`, and waits until the library has taken over and the first line is typed.
    pub(crate) fn start_demo(conversation: &str) -> (Demo, Self) {
        // It is always in one place, so that its dependencies are built once.
        let rules = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("rules"));
        let demo = Demo::start_with(conversation, |_, command| {
            rules.reset();
            command.arg(format!("--live={}", rules.0.display()));
        });
        let mut news = Vec::new();
        while !["plugin loaded", "revealed"].iter().all(|it| news.iter().any(|line| line == it)) {
            news.push(demo.next_line(FIRST_BUILD));
            assert!(!news[news.len() - 1].starts_with("plugin error"), "{news:?}");
        }
        (demo, rules)
    }

    fn reset(&self) {
        let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        copy(&workspace.join("game-demo/plugin/src"), &self.0.join("src"));
        std::fs::copy(workspace.join("Cargo.lock"), self.0.join("Cargo.lock")).unwrap();
        let manifest = format!(
            "[workspace]
            [package]
            name = 'rules'
            edition = '2024'
            [dependencies]
            cueline.path = '{}'
            serde = {{ version = '1', features = ['derive'] }}
            serde_json = '1'
            [profile.dev]
            opt-level = 1
            debug = 'line-tables-only'
            package.'*' = {{ opt-level = 0, debug = false }}",
            workspace.join("runtime").display()
        );
        std::fs::write(self.0.join("Cargo.toml"), manifest).unwrap();
    }

    pub(crate) fn edit(&self, file: &str, old: &str, new: &str) {
        let file = self.0.join("src").join(file);
        std::fs::write(&file, edited(&file, old, new)).unwrap();
    }
}
