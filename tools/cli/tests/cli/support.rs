//! A scratch folder to run `cueline` in, and what came of a run.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value as Json;

pub(crate) const FERRY: &str = "@ oda Oda
declare coins = 4
:: quay
oda: You have [b]{coins}[/b].
?? oda: Crossing?
? Buy the boat if: coins >= 900 reason=\"too dear\"
? Pay
    set coins -= 3
    do ring-bell times=2
? Leave
Fog.
:: pier
Gulls: {dice(1000)}.
";

/// A ChatMapper export that asks for a name, and has a translation.
pub(crate) const EXPORT: &str = r#"{"Assets": {"Conversations": [{"ID": 3, "Fields": {"Title": "The Door"}, "DialogNodes": [
    {"ID": 0, "IsRoot": true, "OutgoingLinks": [{"DestinationDialogID": 1}]},
    {"ID": 1, "Fields": {"Dialogue Text": "[?Name]Hi [var=Name].", "fr-FR": "Salut [var=Name]."}}]}]}}"#;

pub(crate) const DATABASE: &str = r#"(version: "1", actors: [(id: 0, name: "Oda", is_player: false)],
    conversations: [(id: 1, title: "Inn", actor: 0, conversant: 0, entries: [
        (id: 0, actor: 0, conversant: 0, menu_text: "", dialogue_text: "", is_root: true, is_group: false,
         links: [(dest_conversation: 1, dest_entry: 1)]),
        (id: 1, actor: 0, conversant: 0, menu_text: "", dialogue_text: "Welcome back.", is_root: false, is_group: false,
         condition: "vars.has(\"Been Here\")", links: [])])])"#;

pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub(crate) fn ferry() -> Self {
        Self::new(&[("ferry.dlg", FERRY)])
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `arguments` are split at spaces, and `~` is a space inside one.
    pub(crate) fn spawn(&self, arguments: &str) -> Child {
        Command::new(env!("CARGO_BIN_EXE_cueline"))
            .args(arguments.split_whitespace().map(|argument| argument.replace('~', " ")))
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub(crate) fn typing(&self, arguments: &str, typed: &str) -> Run {
        let mut child = self.spawn(arguments);
        // It may be over before it reads anything.
        let _ = child.stdin.take().unwrap().write_all(typed.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (out, err) = (text(output.stdout), text(output.stderr).replace('\\', "/"));
        Run { status: output.status.code().unwrap(), out, err }
    }

    pub(crate) fn run(&self, arguments: &str) -> Run {
        self.typing(arguments, "")
    }

    /// The transcript of `cueline play . --json`, which must exit with 0.
    pub(crate) fn play(&self, options: &str) -> Vec<String> {
        self.run(&format!("play . --json {options}")).exits(0).transcript()
    }
}

#[derive(Debug)]
pub(crate) struct Run {
    status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Run {
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}{}", self.out, self.err);
        self
    }

    /// Asserts that standard error holds `words`.
    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "`{words}` is not in:\n{}", self.err);
        self
    }

    pub(crate) fn objects(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(crate) fn transcript(&self) -> Vec<String> {
        self.objects().iter().map(describe).collect()
    }
}

/// A line as its text, a command as its name, and any other event as its kind in capitals.
pub(crate) fn describe(event: &Json) -> String {
    let text = |key: &str| event[key].as_str().unwrap().to_owned();
    match text("event").as_str() {
        "line" => text("text"),
        "command" => format!("! {}", text("name")),
        other => other.to_uppercase(),
    }
}
