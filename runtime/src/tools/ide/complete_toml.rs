//! What can be typed at the cursor in the manifest or a theme.
//!
//! No list of keys is kept here. The file's own reader is given a key that it cannot know, and its
//! complaint has the keys that it does.

use super::complete::{Offer, callable_offers, offer};
use super::toml_items::toml_items;
use super::{Analysis, FileKind, Kind, Presentation};
use crate::base::diagnostic::Diagnostic;
use crate::base::source::Source;
use crate::project::Manifest;

/// A word that no reader knows.
const PROBE: &str = "cuelineprobe";

impl<'a> Analysis<'a> {
    /// What has been typed of the key or value at the end of `before`, and what it can be.
    pub(super) fn complete_toml<'t>(
        self,
        before: &'t str,
        kind: FileKind,
        presentation: &Presentation,
    ) -> Option<(&'t str, Vec<Offer<'a>>)> {
        let items = toml_items(&format!("{before}{PROBE}"));
        let item = items.iter().find(|item| item.bytes.end > before.len())?;
        let typed = before.get(item.bytes.start..)?;
        let is_quoted = typed.starts_with(['"', '\'']);
        let (typed, keys) = (&typed[usize::from(is_quoted)..], item.keys());
        let read = |keys: &[&str], value: &str| {
            let keys = Vec::from_iter(keys.iter().map(|key| toml_edit::Key::new(*key).to_string()));
            let text = format!("{} = {value}", keys.join("."));
            if kind == FileKind::Theme {
                return (presentation.check_theme)(text.as_bytes());
            }
            let mut found = Vec::new();
            Manifest::read(Source::new(Manifest::FILE, text), &mut found);
            found
        };
        let choices = |kind, found: &[Diagnostic]| {
            Vec::from_iter(
                found.iter().flat_map(Diagnostic::choices).map(|it| offer(kind, it.clone())),
            )
        };
        if item.value.is_none() {
            let offers = match (kind, keys.split_last()?.1) {
                (FileKind::Theme, ["speakers"]) => self.speaker_offers(None),
                (FileKind::Manifest, ["variables" | "samples"]) => self.variable_offers(None, ""),
                (FileKind::Manifest, ["commands"]) => {
                    callable_offers(Kind::Command, self.commands())
                }
                (FileKind::Manifest, ["functions"]) => {
                    callable_offers(Kind::Function, self.functions())
                }
                (_, ["locales"]) => {
                    self.story.locales().into_iter().map(|it| offer(Kind::Key, it)).collect()
                }
                (_, table) => choices(Kind::Key, &read(&[table, &[PROBE]].concat(), "0")),
            };
            return Some((typed, offers));
        }
        let mut offers = match (kind, &keys[..]) {
            (FileKind::Manifest, ["start" | "entries"] | ["migrate", "resume" | "nodes", _]) => {
                self.node_offers(None)
            }
            (FileKind::Manifest, ["variables", ..]) => {
                ["string", "number", "bool", "any"].map(|it| offer(Kind::Value, it)).into()
            }
            _ => {
                let refusals = read(&keys, &format!("\"{PROBE}\""));
                if !is_quoted && !refusals.is_empty() && read(&keys, "true").is_empty() {
                    return Some((
                        typed,
                        ["true", "false"].map(|it| offer(Kind::Value, it)).into(),
                    ));
                }
                // A refusal of the key itself has the other keys as its choices.
                let of_value = Vec::from_iter(refusals.into_iter().filter(Diagnostic::is_error));
                choices(Kind::Value, &of_value)
            }
        };
        if !is_quoted {
            offers.iter_mut().for_each(|(word, _)| *word = format!("\"{word}\"").into());
        }
        Some((typed, offers))
    }
}
