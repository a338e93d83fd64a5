//! Warnings for hints that stand where they do nothing, or are spelt as another format spells them.

use super::rows::{Hashtag, Hint, Prefix, Said};
use super::{Lowering, Piece};
use crate::base::diagnostic::Code;

/// The settings of a line, which Yarn writes as hashtags.
const LINE_SETTINGS: [&str; 4] = ["view", "voice", "speed", "auto"];

impl Lowering<'_, '_> {
    /// Checks a hashtag of a line, which is kept as metadata.
    pub(super) fn check_line_tag(&mut self, Hashtag { key, value }: Hashtag<'_>, said: &Said<'_>) {
        let is_set = || {
            said.hints
                .iter()
                .any(|hint| matches!(hint, Hint::Setting(it, _) if it.text == key.text))
        };
        let help = match (key.text, value) {
            ("once", _) => "to say a line once, indent it under `once:`",
            ("disabled", None) => "it belongs on an option, which starts with `?`",
            ("line", None) => "an id is `#line:name`, with no space; `cueline tag` writes one",
            ("expression", Some(_)) if said.prefix.is_none_or(|it| it.face.is_none()) => {
                "an expression follows the speaker, as in `oda sad: Oh.`"
            }
            (setting, Some(value)) if LINE_SETTINGS.contains(&setting) && !is_set() => {
                let respelt = format!("{setting}={}", value.text);
                self.only_metadata(key, &format!("write `{respelt}`"));
                return self.report.fix_last((key.start - 1..value.end()).into(), &respelt);
            }
            ("Line" | "LINE" | "lien" | "lnie", Some(_)) => return self.check_word(key, &["line"]),
            (_, Some(_)) => return self.check_word(key, &["position", "portrait"]),
            _ => return,
        };
        self.only_metadata(key, help);
    }

    fn only_metadata(&mut self, key: Piece<'_>, help: &str) {
        let message = format!("`#{}` is only metadata on a line", key.text);
        self.report.warn(Code::NearMiss, key.span(), message).help(help);
    }

    /// Warns of a screenplay's direction, as in `oda (whispering): Hush.` Returns whether it is one.
    pub(super) fn check_direction(&mut self, prefix: Prefix<'_>) -> bool {
        let Some((speaker, _)) = prefix
            .whole
            .text
            .ends_with([')', ']'])
            .then(|| prefix.whole.text.split_once(['(', '[']))
            .flatten()
        else {
            return false;
        };
        let id = speaker.trim_end().to_lowercase();
        if !self.cast.contains(id.as_str()) {
            return false;
        }
        let direction = prefix.whole.text[speaker.len() + 1..prefix.whole.text.len() - 1].trim();
        let help = "write an expression without brackets, or a direction for the actor in a `//` comment above";
        self.report
            .warn(
                Code::NearMiss,
                prefix.whole.span(),
                "this looks like a stage direction, which a line cannot have",
            )
            .help(help);
        if !direction.contains(char::is_whitespace) {
            self.report.fix_last(prefix.whole.span(), &format!("{id} {direction}"));
        }
        true
    }
}
