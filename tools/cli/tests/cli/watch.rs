//! `cueline play --watch`.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::{FERRY, Scratch, describe};

/// Only so that a failure ends. Nothing depends on how soon an event comes.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watched {
    scratch: Scratch,
    child: Child,
    events: Receiver<serde_json::Value>,
}

impl Watched {
    fn ferry() -> Self {
        let scratch = Scratch::ferry();
        let mut child = scratch.spawn("play . --json --watch");
        let (out, (sender, events)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            out.lines()
                .try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        Self { scratch, child, events }
    }

    /// Asserts what comes next, and returns the last of it.
    #[track_caller]
    fn shows(&self, wanted: &[&str]) -> serde_json::Value {
        let mut events =
            Vec::from_iter(wanted.iter().map(|_| self.events.recv_timeout(PATIENCE).unwrap()));
        assert_eq!(Vec::from_iter(events.iter().map(describe)), wanted);
        events.pop().unwrap()
    }

    fn enter(&mut self, typed: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{typed}").unwrap();
    }

    /// Saves as an editor does, so that no half-written file is ever seen.
    fn save(&self, script: &str) {
        self.scratch.write(".draft", script);
        std::fs::rename(self.scratch.path(".draft"), self.scratch.path("ferry.dlg")).unwrap();
    }
}

#[test]
fn a_saved_file_shows_its_new_words_on_the_same_line_or_menu() {
    let mut play = Watched::ferry();
    play.shows(&["You have 4."]);
    let edited = FERRY.replace("oda: You have", "New.\noda: You now have");
    play.save(&edited);
    play.shows(&["RELOADED", "You now have 4."]);
    play.enter("");
    play.shows(&["MENU"]);
    play.save(&edited.replace("? Pay", "? Swim\n? Pay"));
    assert_eq!(play.shows(&["RELOADED", "MENU"])["options"][1]["text"], "Swim");
    play.enter("3");
    play.shows(&["! ring-bell", "Fog."]);
    play.enter("");
    assert_eq!(play.shows(&["END"])["vars"]["coins"], 1);
    assert!(play.child.wait().unwrap().success());
}

#[test]
fn a_broken_file_is_reported_and_the_last_good_one_plays_on() {
    let mut play = Watched::ferry();
    play.shows(&["You have 4."]);
    play.save(&format!("{FERRY}-> nowhere\n"));
    play.shows(&["RELOAD_FAILED"]);
    play.enter("");
    play.shows(&["MENU"]);
    play.save(&FERRY.replace("Fog.", "Sun."));
    play.shows(&["RELOADED", "MENU"]);
    play.enter("3");
    play.shows(&["Sun."]);
    let output = play.child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8(output.stderr).unwrap().contains("ferry.dlg:14:4: error"));
}
