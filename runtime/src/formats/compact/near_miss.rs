//! Warnings for rows that keep their plain meaning, but look like a slip.

use pest::Parser;

use super::{Grammar, Piece, Reader, Rule};
use crate::base::diagnostic::{Code, Report, closest};
use crate::model::command::WAIT;
use crate::model::expr::{Expression, is_name};

const ESCAPE: &str = "if it is meant as text, start the line with `\\`";

impl Reader<'_, '_> {
    fn near_miss(&mut self, piece: Piece<'_>, message: &str, help: String) {
        self.report.warn(Code::NearMiss, piece.span(), message).help(help);
    }

    /// Warns if `word` is almost one of `known`.
    pub(super) fn check_word(&mut self, word: Piece<'_>, known: &[&str]) {
        if let Some(meant) =
            closest(word.text, known.iter().copied()).filter(|meant| *meant != word.text)
        {
            self.near_miss(
                word,
                &format!("`{}` has no special meaning here", word.text),
                format!("did you mean `{meant}`?"),
            );
        }
    }

    /// `id` stands before a colon, and is no declared speaker.
    pub(super) fn check_speaker(&mut self, id: Piece<'_>, is_alone: bool) {
        let by_name = || {
            self.head
                .speakers
                .iter()
                .take(500)
                .find(|it| it.name.source == id.text)
                .map(|it| it.id.name.as_str())
        };
        let help = match closest(id.text, self.speakers.iter().copied()).or_else(by_name) {
            Some(meant) => format!("did you mean `{meant}`? Or, {ESCAPE}"),
            None if is_alone
                && id.text.starts_with(char::is_lowercase)
                && is_name(&id.text.replace('-', "_")) =>
            {
                format!("declare it with `@ {} Name`, or, {ESCAPE}", id.text)
            }
            None => return self.check_display_name(id),
        };
        self.near_miss(
            id,
            &format!("`{}` is no speaker of this script, so the line is narration", id.text),
            help,
        );
    }

    pub(super) fn check_display_name(&mut self, header: Piece<'_>) {
        if let Some(speaker) =
            self.head.speakers.iter().take(500).find(|it| it.name.source == header.text)
        {
            let help = format!("lines go by the speaker's id: `{}`", speaker.id.name);
            self.near_miss(header, "this is a speaker's name, so the line is narration", help);
        }
    }

    /// `word` ends a speaker's name.
    pub(super) fn check_name_ending(&mut self, word: Piece<'_>) {
        if word.text.len() > 3 && word.text.starts_with('#') {
            self.near_miss(
                word,
                "this is no colour, so it is part of the name",
                "write a colour as `#rgb` or `#rrggbb`".into(),
            );
        }
    }

    pub(super) fn check_declared(&mut self, value: Piece<'_>) {
        let has_operator = value.text.contains(['+', '*', '/', '(']) || value.text.contains(" - ");
        let is_decimal_comma =
            value.text.contains(',') && value.text.replacen(',', ".", 1).parse::<f64>().is_ok();
        let is_miscased = ["True", "False", "TRUE", "FALSE"].contains(&value.text);
        if value.unquoted().is_none()
            && (is_decimal_comma
                || is_miscased
                || has_operator && value.text.parse::<Expression>().is_ok())
        {
            let help = "`declare` takes only a number such as 0.5, `true`, `false` or text; use `set` to compute, or quotes to keep the text";
            self.near_miss(value, "this is stored as text", help.into());
        } else if value.text.starts_with(['“', '„', '‘']) && value.text.ends_with(['”', '“', '’'])
        {
            let help = "use straight quotes round text";
            self.near_miss(value, "these quotes are stored as part of the text", help.into());
        }
    }

    /// Warns of what reads as a remark after `//`, unlike a heading such as `DECK 4 // SEALED`.
    pub(super) fn check_comment(&mut self, words: Piece<'_>) {
        let is_remark =
            |rest: &str| rest.starts_with(char::is_lowercase) || rest.starts_with("TODO");
        if words.text.contains('/')
            && words.text.split_once(" // ").is_some_and(|(_, it)| is_remark(it))
        {
            let help = "a comment has a line of its own; to show the slashes, write `{'//'}`";
            self.near_miss(words, "what follows `//` is shown too", help.into());
        }
    }

    /// Warns of a row such as `Cycle:`, which has rows indented under it.
    pub(super) fn check_head(&mut self, row: Piece<'_>) {
        const HEADS: [&str; 6] = ["cycle:", "shuffle:", "select:", "once:", "first:", "else:"];
        if HEADS.iter().any(|head| head.eq_ignore_ascii_case(row.text)) {
            let help = format!("keywords are in lower case; {ESCAPE}");
            self.near_miss(row, "this and the rows under it are shown as text", help);
        }
    }

    pub(super) fn check_label(&mut self, label: Piece<'_>) {
        self.check_comment(label);
        let comparison = label
            .text
            .split_once(" if ")
            .map(|(_, rest)| rest)
            .filter(|rest| rest.contains(['<', '>', '=', '(']));
        if comparison.is_some_and(|rest| rest.parse::<Expression>().is_ok()) {
            self.near_miss(
                label,
                "this condition is shown as part of the option",
                "write `if:` with a colon".into(),
            );
        } else if label
            .text
            .split_whitespace()
            .any(|word| matches!(word, "->" | "=>" | "-->" | "→"))
        {
            self.near_miss(
                label,
                "this arrow is shown as part of the option",
                "a target is `->` and one word, after the text".into(),
            );
        }
    }

    /// Warns if a line that is shown has almost the shape of a statement.
    pub(super) fn check_prose(&mut self, row: Piece<'_>, is_spoken: bool) {
        if !is_spoken && row.text.split_once('：').is_some_and(|(id, _)| self.speakers.contains(id))
        {
            let help = format!("a speaker is followed by a plain `:`; {ESCAPE}");
            return self.near_miss(row, "this colon is full-width, so the line is narration", help);
        }
        let help = if is_spoken { None } else { statement_meant(row.text) }
            .or_else(|| attribute_meant(row.text));
        if let Some(help) = help {
            // The escape would take a line from its speaker.
            let help = if is_spoken { help.to_owned() } else { format!("{help}; {ESCAPE}") };
            self.near_miss(row, "all of this is shown as text", help);
        }
    }
}

fn statement_meant(text: &str) -> Option<&'static str> {
    let (first, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    if first.len() > "declare".len() {
        return None;
    }
    let keyword = first.to_ascii_lowercase();
    let second = rest.split([' ', '=']).next().unwrap_or_default();
    let is_expression = |text: &str| text.parse::<Expression>().is_ok();
    let is_statement = |rules: &[Rule]| {
        let lowered = format!("{keyword} {rest}");
        Grammar::parse(Rule::line, lowered.trim())
            .ok()
            .and_then(|mut line| line.next())
            .is_some_and(|line| rules.contains(&line.as_rule()))
    };
    let is_timed_wait = || {
        let time = rest.strip_prefix(WAIT).unwrap_or_default().trim_start();
        time.starts_with(|c: char| c.is_ascii_digit() || c == '{')
    };
    let assigns = || {
        rest.split_once('=').is_some_and(|(_, value)| is_expression(value.trim_start_matches('=')))
    };
    Some(match keyword.as_str() {
        "end" | "return" if rest.is_empty() => "keywords are in lower case",
        "set" | "declare"
            if first != keyword && is_statement(&[Rule::set, Rule::declare]) && assigns() =>
        {
            "keywords are in lower case"
        }
        "do" if first != keyword && rest.contains('=') && is_statement(&[Rule::command]) => {
            "keywords are in lower case"
        }
        "set" | "declare"
            if first == keyword
                && (assigns()
                    || rest
                        .split_once(" to ")
                        .is_some_and(|(name, value)| is_name(name) && is_expression(value))) =>
        {
            "write `set name = value`, with a name of letters, digits and `_`"
        }
        "set"
            if first == keyword
                && rest.strip_suffix("++").or(rest.strip_suffix("--")).is_some_and(is_name) =>
        {
            "write `set name += 1` or `set name -= 1`"
        }
        "do" if first == keyword
            && (rest.contains('=') || is_timed_wait() || second.contains(['-', '_', '('])) =>
        {
            "a command's arguments are `key=value` or `#flag`, with quotes round spaces"
        }
        "if" if first == keyword && rest.strip_suffix(':').is_some_and(is_expression) => {
            "write `if: condition`"
        }
        "else" | "elif" | "elif:" | "elseif:"
            if first == keyword && (rest.is_empty() || keyword != "else") =>
        {
            "write `else:` or `else if: condition`"
        }
        "on" if ["show:", "reveal:", "advance:"].contains(&second) => {
            "after its colon comes a `do` or a `set`"
        }
        ":" | "::" if is_name(rest) => "a node starts with `::`",
        "=>" | "-->" | "→" | ">" | "goto" | "jump"
            if first == keyword && is_name(&rest.replace(['-', '/'], "_")) =>
        {
            "a jump is `-> node`"
        }
        "<->" => "a call is `<-> node` or `<-> node if: condition`",
        _ => return None,
    })
}

fn attribute_meant(text: &str) -> Option<&'static str> {
    if text.contains(" if: ") {
        return Some(
            "a line has no condition of its own: put it under `if: condition`, or start an option with `?`",
        );
    }
    let (_, target) = text.contains('>').then(|| text.rsplit_once(" -> "))??;
    is_name(&target.replace(['-', '/'], "_"))
        .then_some("a jump goes on a line of its own, and an option starts with `?`")
}

/// Warns of a no-break space, as text from the web has, where the language needs a plain one.
pub(super) fn no_break_space(line: Piece<'_>, report: &mut Report<'_>) {
    const BEFORE: [&str; 3] = ["set", "do", "declare"];
    const AFTER: [&str; 8] =
        ["->", "if:", "speed=", "auto=", "voice=", "view=", "reason=", "timeout="];
    if line.text.is_ascii() || line.text.starts_with("//") {
        return;
    }
    let parts_syntax = |(at, space): &(usize, &str)| {
        let rest = &line.text[at + space.len()..];
        BEFORE.contains(&&line.text[..*at])
            || AFTER.iter().any(|word| rest.starts_with(word))
            || rest.strip_prefix('#').is_some_and(|tag| tag.starts_with(char::is_alphabetic))
    };
    if let Some((at, space)) = line.text.match_indices(['\u{a0}', '\u{202f}']).find(parts_syntax) {
        let message = "this is a no-break space, so what it joins is read as text";
        report
            .warn(Code::NearMiss, line.slice(at..at + space.len()).span(), message)
            .help("type a plain space in its place");
    }
}
