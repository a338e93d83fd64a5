//! Warnings for rows that keep their plain meaning, but look like a slip.

use super::rows::{self, ActionRow, CompactKind};
use super::{Lowering, Piece};
use crate::base::diagnostic::{Code, Report, closest};
use crate::formats::lookalike::Lookalike;
use crate::model::command::WAIT;
use crate::model::expr::{Expression, is_name};

const ESCAPE: &str = "if it is meant as text, start the line with `\\`";

impl Lowering<'_, '_> {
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
            self.report.fix_last(word.span(), meant);
        }
    }

    /// `id` stands before a colon, and is no declared speaker. `is_likely` says that the rest of the
    /// row has the shape of a spoken line.
    pub(super) fn check_speaker(&mut self, id: Piece<'_>, is_likely: bool) {
        let by_name = || self.speaker_named(id.text);
        let meant = closest(id.text, self.cast.iter().copied()).or_else(by_name).map(str::to_owned);
        let help = match &meant {
            Some(meant) => format!("did you mean `{meant}`? Or, {ESCAPE}"),
            None if is_likely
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
        if let Some(meant) = meant {
            self.report.fix_last(id.span(), &meant);
        }
    }

    /// The id of the speaker who is shown with this name, in the script or the project's cast.
    fn speaker_named(&self, name: &str) -> Option<&str> {
        let own = self.head.speakers.iter().map(|it| (&it.id.name, it.name.source.as_str()));
        let shared = self.options.cast.iter().map(|(id, name)| (id, name.as_str()));
        own.chain(shared).take(500).find(|(_, it)| *it == name).map(|(id, _)| id.as_str())
    }

    pub(super) fn check_display_name(&mut self, header: Piece<'_>) {
        if let Some(id) = self.speaker_named(header.text).map(str::to_owned) {
            let help = format!("lines go by the speaker's id: `{id}`");
            self.near_miss(header, "this is a speaker's name, so the line is narration", help);
            self.report.fix_last(header.span(), &id);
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
            if is_decimal_comma || is_miscased {
                self.report.fix_last(value.span(), &value.text.to_lowercase().replace(',', "."));
            }
        } else if value.text.starts_with(['“', '„', '‘']) && value.text.ends_with(['”', '“', '’'])
        {
            let help = "use straight quotes round text";
            self.near_miss(value, "these quotes are stored as part of the text", help.into());
            let mut inside = value.text.chars();
            _ = (inside.next(), inside.next_back());
            self.report.fix_last(value.span(), &format!("\"{}\"", inside.as_str()));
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
            self.report.fix_last(row.span(), &row.text.to_ascii_lowercase());
        }
    }

    pub(super) fn check_label(&mut self, label: Piece<'_>) {
        self.check_comment(label);
        let is_comparison =
            |text: &str| text.contains(['<', '>', '=', '(']) && text.parse::<Expression>().is_ok();
        let is_arrow = |word: &&str| matches!(*word, "->" | "=>" | "-->" | "→");
        if let Some(at) = label.text.find(" if ")
            && is_comparison(&label.text[at + " if ".len()..])
        {
            let help = "write `if:` with a colon".into();
            self.near_miss(label, "this condition is shown as part of the option", help);
            self.report.fix_last(label.slice(at + 1..at + " if".len()).span(), "if:");
        } else if let Some(arrow) = label.text.split_whitespace().find(is_arrow) {
            let help = "a target is `->` and one word, after the text".into();
            self.near_miss(label, "this arrow is shown as part of the option", help);
            if arrow != "->" && label.text.split_whitespace().nth_back(1) == Some(arrow) {
                self.report.fix_last(label.locate(arrow).span(), "->");
            }
        }
    }

    /// Warns if narration looks like a note, or like a statement of another language. Returns whether it does.
    pub(super) fn check_lookalike(&mut self, row: Piece<'_>) -> bool {
        let Some(found) = Lookalike::of(row.text).filter(|_| statement_meant(row.text).is_none())
        else {
            return false;
        };
        found.report(row, super::respell::spelling(found.meant), ESCAPE, self.report);
        true
    }

    /// Warns if a line that is shown has almost the shape of a statement.
    pub(super) fn check_prose(&mut self, row: Piece<'_>, is_spoken: bool) {
        if !is_spoken
            && let Some((id, words)) = row.split_once('：')
            && self.cast.contains(id.text)
        {
            let help = format!("a speaker is followed by a plain `:`; {ESCAPE}");
            self.near_miss(row, "this colon is full-width, so the line is narration", help);
            return self.report.fix_last((id.end()..words.start).into(), ":");
        }
        let meant = if is_spoken { None } else { statement_meant(row.text) };
        let meant = meant.or_else(|| Some((attribute_meant(row.text)?, None)));
        if let Some((help, respelt)) = meant {
            // The escape would take a line from its speaker.
            let help = if is_spoken { help.to_owned() } else { format!("{help}; {ESCAPE}") };
            self.near_miss(row, "all of this is shown as text", help);
            if let Some(respelt) = respelt {
                self.report.fix_last(row.span(), &respelt);
            }
        }
    }
}

/// The help for a row that is almost a statement, and that statement if it is certain.
fn statement_meant(text: &str) -> Option<(&'static str, Option<String>)> {
    const LOWER_CASE: &str = "keywords are in lower case";
    const SET: &str = "write `set name = value`, with a name of letters, digits and `_`";
    const ELSE: &str = "write `else:` or `else if: condition`";
    let (first, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    if first.len() > "declare".len() {
        return None;
    }
    let keyword = first.to_ascii_lowercase();
    let is_lower_case = first == keyword;
    let lowered = || format!("{keyword} {rest}").trim().to_owned();
    let second = rest.split([' ', '=']).next().unwrap_or_default();
    let is_expression = |text: &str| text.parse::<Expression>().is_ok();
    let is_timed_wait = || {
        let time = rest.strip_prefix(WAIT).unwrap_or_default().trim_start();
        time.starts_with(|c: char| c.is_ascii_digit() || c == '{')
    };
    let assigns = || {
        rest.split_once('=').is_some_and(|(_, value)| is_expression(value.trim_start_matches('=')))
    };
    let is_miscased = || match rows::kind_of(&lowered()) {
        CompactKind::Declare { .. } | CompactKind::Action(ActionRow::Set { .. }) => assigns(),
        CompactKind::Action(ActionRow::Command(_)) => rest.contains('='),
        _ => false,
    };
    Some(match keyword.as_str() {
        "end" | "return" if rest.is_empty() => (LOWER_CASE, Some(lowered())),
        "set" | "declare" | "do" if !is_lower_case && is_miscased() => {
            (LOWER_CASE, Some(lowered()))
        }
        "on" if ["show:", "reveal:", "advance:"].contains(&second) => {
            ("after its colon comes a `do` or a `set`", None)
        }
        "if:" if !is_lower_case && is_expression(rest) => (LOWER_CASE, Some(lowered())),
        "if" if let Some(condition) = rest.strip_suffix(':')
            && condition.contains(['<', '>', '='])
            && is_expression(condition) =>
        {
            ("write `if: condition`", Some(format!("if: {condition}")))
        }
        "goto" if is_name(rest) && !rest.ends_with('.') => {
            ("a jump is `-> node`", Some(format!("-> {rest}")))
        }
        _ if !is_lower_case => return None,
        "set" | "declare"
            if let Some((name, value)) = rest.split_once(' ')
                && is_name(name)
                && (matches!(value, "true" | "false")
                    || value.starts_with(|c: char| c == '"' || c.is_ascii_digit()))
                && is_expression(value) =>
        {
            (SET, Some(format!("{keyword} {name} = {value}")))
        }
        "set" | "declare" if assigns() => (SET, None),
        "set" | "declare"
            if let Some((name, value)) = rest.split_once(" to ")
                && is_name(name)
                && is_expression(value) =>
        {
            (SET, Some(format!("{keyword} {name} = {value}")))
        }
        "set"
            if let Some(name) = rest.strip_suffix("++").or(rest.strip_suffix("--"))
                && is_name(name) =>
        {
            let sign = &rest[rest.len() - 1..];
            ("write `set name += 1` or `set name -= 1`", Some(format!("set {name} {sign}= 1")))
        }
        "do" if rest.contains('=') || is_timed_wait() || second.contains(['-', '_', '(']) => {
            ("a command's arguments are `key=value` or `#flag`, with quotes round spaces", None)
        }
        "if" if let Some(condition) = rest.strip_suffix(':')
            && is_expression(condition) =>
        {
            ("write `if: condition`", Some(format!("if: {condition}")))
        }
        "else" if rest.is_empty() => (ELSE, Some("else:".to_owned())),
        "elif" | "elif:" | "elseif:" => {
            let condition = rest.trim_end_matches(':');
            (ELSE, is_expression(condition).then(|| format!("else if: {condition}")))
        }
        ":" | "::" if is_name(rest) => ("a node starts with `::`", Some(format!(":: {rest}"))),
        "=>" | "-->" | "→" | ">" | "goto" | "jump" if is_name(&rest.replace(['-', '/'], "_")) => {
            ("a jump is `-> node`", Some(format!("-> {rest}")))
        }
        "<->" => ("a call is `<-> node` or `<-> node if: condition`", None),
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
    if let Some((_, space)) = line.text.match_indices(['\u{a0}', '\u{202f}']).find(parts_syntax) {
        let message = "this is a no-break space, so what it joins is read as text";
        report
            .warn(Code::NearMiss, line.locate(space).span(), message)
            .help("type a plain space in its place");
        report.fix_last(line.locate(space).span(), " ");
    }
}
