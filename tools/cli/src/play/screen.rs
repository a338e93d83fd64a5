//! Prints what play shows: as text for people, or as one JSON object a line for programs.

use std::collections::BTreeMap;
use std::io::{self, Write};

use cueline::{Command, Fields, Line, Menu, MenuOption, Printable, Question, Value};
use serde_json::json;

/// One thing to print.
pub(super) enum Shown<'a> {
    Line(&'a Line),
    Menu(&'a Menu),
    Question(&'a Question),
    Command(&'a Command),
    Reloaded,
    ReloadFailed,
    End(BTreeMap<String, Value>),
    Stopped(BTreeMap<String, Value>),
}

pub(super) enum Screen {
    Text,
    Json,
}

impl Screen {
    pub(super) fn new(is_json: bool) -> Self {
        if is_json { Self::Json } else { Self::Text }
    }

    pub(super) fn print(&self, shown: &Shown<'_>) -> io::Result<()> {
        let mut out = io::stdout().lock();
        match self {
            Self::Json => crate::json::write_line(&mut out, &as_json(shown))?,
            Self::Text => as_text(shown)
                .iter()
                .flat_map(|text| text.split('\n'))
                .try_for_each(|line| writeln!(out, "{}", Printable(line.trim_end_matches('\r'))))?,
        }
        out.flush()
    }
}

/// The display name. In a Yarn line it keeps its angle tags, as the text does.
fn speaker_as_written(line: &Line) -> Option<String> {
    let (name, whole) = (line.speaker()?.name(), line.as_written());
    let prefix = whole.strip_suffix(&line.text().as_written()).unwrap_or_default();
    let written = prefix.trim_end().strip_suffix(':').filter(|written| written.contains('<'));
    Some(written.unwrap_or(name).trim().to_owned())
}

fn as_json(shown: &Shown<'_>) -> serde_json::Value {
    let fields = |fields: &Fields| json!(fields.iter().collect::<BTreeMap<_, _>>());
    let speaker = |line: &Line| json!(speaker_as_written(line));
    let prompt =
        |line: &Line| json!(Some(line.text().as_written()).filter(|text| !text.is_empty()));
    let option = |choice: &MenuOption| json!({ "text": choice.text.as_written(), "enabled": choice.enabled, "reason": choice.reason.as_ref().map(ToString::to_string) });
    match shown {
        Shown::Line(line) => {
            json!({ "event": "line", "speaker": speaker(line), "text": line.text().as_written(), "id": line.id().to_string(), "voice": line.voice(), "meta": fields(line.meta()) })
        }
        Shown::Menu(menu) => {
            json!({ "event": "menu", "speaker": speaker(&menu.prompt), "prompt": prompt(&menu.prompt), "options": Vec::from_iter(menu.options.iter().map(option)) })
        }
        Shown::Question(question) => {
            json!({ "event": "question", "prompt": prompt(&question.prompt), "variable": question.variable })
        }
        Shown::Command(command) => {
            json!({ "event": "command", "name": command.name(), "arguments": command.positional(), "data": fields(command.named()) })
        }
        Shown::Reloaded => json!({ "event": "reloaded" }),
        Shown::ReloadFailed => json!({ "event": "reload_failed" }),
        Shown::End(variables) => json!({ "event": "end", "vars": variables }),
        Shown::Stopped(variables) => json!({ "event": "stopped", "vars": variables }),
    }
}

fn as_text(shown: &Shown<'_>) -> Vec<String> {
    let said = |line: &Line| {
        line.speaker().map_or(String::new(), |speaker| format!("{}: ", speaker.name()))
            + line.text().to_string_with_ruby().as_str()
    };
    let prompt = |line: &Line| (!line.text().is_empty()).then(|| said(line));
    let row = |(choice, row): (&MenuOption, usize)| {
        let text = choice.text.to_string_with_ruby();
        match (choice.enabled, &choice.reason) {
            (true, _) => format!("  {row}) {text}"),
            (false, Some(why)) => {
                format!("  {row}) {text} (disabled: {})", why.to_string_with_ruby())
            }
            (false, None) => format!("  {row}) {text} (disabled)"),
        }
    };
    match shown {
        Shown::Line(line) => vec![said(line)],
        Shown::Menu(menu) => {
            prompt(&menu.prompt).into_iter().chain(menu.options.iter().zip(1..).map(row)).collect()
        }
        Shown::Question(question) => prompt(&question.prompt)
            .into_iter()
            .chain([format!("  [type a value for {}]", question.variable)])
            .collect(),
        Shown::Command(command) => vec![format!("  [{command}]")],
        Shown::Reloaded => vec!["  [reloaded]".into()],
        Shown::ReloadFailed => vec!["  [not reloaded: the last good version plays on]".into()],
        Shown::End(_) => vec!["  [end]".into()],
        Shown::Stopped(_) => vec!["  [stopped]".into()],
    }
}
