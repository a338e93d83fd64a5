//! Finds code and notes inside the words that a player reads. A row that only starts like a
//! statement is reported when its script loads.

use std::ops::Range;

use foldhash::HashSet;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::formats::lookalike::starts_with_reminder;
use crate::model::expr::is_name;
use crate::model::markup::Part;
use crate::model::script::{Metadata, Speakers};
use crate::project::Project;
use crate::story::Story;
use crate::tools::passage::{Kind, Passage};

/// The hints that are written `key=value`.
const SETTINGS: [&str; 8] = ["view", "voice", "speed", "auto", "to", "timeout", "reason", "target"];

/// A piece of a text that seems not meant for the player.
struct Stray {
    bytes: Range<usize>,
    /// Completes "this looks like".
    kind: &'static str,
    help: &'static str,
}

pub(super) struct Prose<'a> {
    story: &'a Story,
    /// The files and lines that loading has warned of.
    warned: HashSet<(&'a str, u32)>,
}

impl<'a> Prose<'a> {
    pub(super) fn of(project: &'a Project) -> Self {
        let warned = project.diagnostics().iter().filter(|it| it.code == Code::NearMiss);
        Self {
            story: project.story(),
            warned: warned.map(|it| (it.file.as_str(), it.line)).collect(),
        }
    }

    pub(super) fn check(&self, passage: &Passage<'_>, found: &mut Vec<Diagnostic>) {
        if passage.kind != Kind::Name {
            let problem = stray_in(passage).or_else(|| foreign_speaker(passage, self.story));
            found.extend(problem.filter(|it| !self.warned.contains(&(it.file.as_str(), it.line))));
        }
    }
}

fn stray_in(passage: &Passage<'_>) -> Option<Diagnostic> {
    let (text, unit) = (passage.text, passage.unit);
    let source = unit.source.text();
    // A writer who has escaped a line has said that it is text.
    if source.get(..text.span.range().start).is_some_and(|it| it.ends_with('\\'))
        || text.source.starts_with("{\"\"}")
    {
        return None;
    }
    let is_graph = unit.head.rules.metadata == Metadata::RecordFields;
    text.template.parts.iter().find_map(|part| {
        let Part::Text(words) = part else { return None };
        // Where words are a slice of their file, one that is escaped starts a new slice.
        let start = (words.parent().as_ptr() == source.as_ptr()).then(|| words.range().start);
        let is_escaped = |it: &Stray| {
            it.bytes.start == 0 && start.is_some_and(|at| source[..at].ends_with('\\'))
        };
        let stray = note(words).or_else(|| statement(words).filter(|_| !is_graph));
        let Stray { bytes, kind, help } = stray.filter(|it| !is_escaped(it))?;
        let span = start.map_or(text.span, |at| (at + bytes.start..at + bytes.end).into());
        let message = format!("`{}` looks like {kind}, but is shown as text", &words[bytes]);
        Some(unit.diagnostic(Severity::Warning, Code::NearMiss, span, message).with_help(help))
    })
}

/// Each word, and the byte at which it starts.
fn words_of(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split(' ').map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// From `open` to the `close` after it.
fn enclosed(text: &str, open: &str, close: &str) -> Option<Range<usize>> {
    let start = text.find(open)?;
    Some(start..start + open.len() + text[start + open.len()..].find(close)? + close.len())
}

fn note(text: &str) -> Option<Stray> {
    let reminder = || {
        let (at, _) = words_of(text).find(|&(at, word)| {
            let bare = word.trim_start_matches(['(', '[']);
            bare.starts_with(char::is_uppercase)
                && !bare.starts_with("Todo")
                && starts_with_reminder(&text[at + word.len() - bare.len()..])
                // A shouted `TODO` in a sentence is Spanish.
                && (at == 0 || bare != word || bare.contains([':', '(']) || text[..at].trim_end().ends_with(['.', '!', '?']))
        })?;
        Some(at..text.len())
    };
    let bytes =
        enclosed(text, "/*", "*/").or_else(|| enclosed(text, "<!--", "-->")).or_else(reminder)?;
    Some(Stray { bytes, kind: "a note", help: "put it in a comment" })
}

fn statement(text: &str) -> Option<Stray> {
    let command = enclosed(text, "<<", ">>").filter(|bytes| {
        let inside = &text[bytes.start + 2..bytes.end - 2];
        inside.starts_with(|c: char| c.is_ascii_lowercase())
            && (inside.contains('$') || !inside.ends_with(['.', '!', '?']))
    });
    if let Some(bytes) = command {
        let help = "a command has a line of its own, and a condition is `if: condition`";
        return Some(Stray { bytes, kind: "a command of Yarn", help });
    }
    words_of(text).find_map(|(at, word)| {
        let rest = text[at + word.len()..].trim();
        let is_node = || is_name(&rest.replace(['-', '/'], "_")) && !rest.ends_with('.');
        let (kind, help) = match word {
            "<->" if at > 0 && is_node() => ("a call", "a call has a line of its own, which may be indented under an option"),
            "->" if at > 0 && is_node() => ("a jump", "a jump has a line of its own, which may be indented under an option"),
            "if:" if at > 0 && rest.contains(['$', '<', '>', '=']) => ("a condition", "in Yarn a condition is `<<if $name>>`"),
            _ if rest.is_empty() && word.ends_with("<>") || at == 0 && word.starts_with("<>") => {
                ("ink's glue", "lines are never joined; write them as one")
            }
            _ if word.starts_with("#line:") => ("an id", "an id goes at the end of its line"),
            "#once" | "#default" | "#disabled" => ("a hashtag", "a hashtag goes at the end of its line"),
            _ if word.split_once('=').is_some_and(|(key, _)| SETTINGS.contains(&key))
                || SETTINGS.contains(&word) && word != "to" && rest.strip_prefix("= ").is_some_and(|it| !it.contains(' ')) =>
            {
                let help = "a hint ends its line, as `key=value` with quotes round spaces, or in Yarn as `#key:value`; \
                    a line takes `view`, `voice`, `speed`, `auto` and `to` with a speaker's id, a prompt `timeout` too, and an option `reason` and `target`";
                ("a hint", help)
            }
            _ => return None,
        };
        Some(Stray { bytes: at..text.trim_end().len(), kind, help })
    })
}

/// Narration that starts with a speaker whom only another script declares.
fn foreign_speaker(passage: &Passage<'_>, story: &Story) -> Option<Diagnostic> {
    let (unit, text) = (passage.unit, passage.text);
    let before = unit.source.text().get(..text.span.range().start)?;
    let is_row = before.trim_end_matches([' ', '\t']).ends_with('\n');
    if passage.line?.speaker.is_some() || unit.head.rules.speakers != Speakers::Shared || !is_row {
        return None;
    }
    let (prefix, _) = text.source.split_once(':')?;
    let id =
        prefix.split_once(' ').filter(|(_, face)| !face.contains(' ')).map_or(prefix, |(id, _)| id);
    let (home, speaker) =
        [prefix, id].iter().find_map(|name| story.speaker(passage.at?.unit, name))?;
    let (id, home) = (&speaker.id.name, &story.units[home as usize]);
    let message = format!("`{prefix}` is no speaker of this script, so the line is narration");
    let problem = unit.diagnostic(Severity::Warning, Code::NearMiss, text.span, message);
    let help = format!(
        "declare `{id}` here too, or for every script under `[speakers.{id}]` in cueline.toml"
    );
    Some(problem.with_help(help).with_related(home.location(speaker.id.span), "the speaker"))
}
