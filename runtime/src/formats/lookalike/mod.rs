//! Text that a player would be shown, but that looks like code or like a note to self.
//!
//! The compact language and Yarn both take any row of no known shape for prose. Each test here asks
//! for the whole shape of a statement, so that a sentence which only starts like one passes.

mod ink;
mod renpy;

use super::piece::Piece;
use crate::base::diagnostic::{Code, Report};
use crate::model::expr::is_name;
use crate::model::script::{Body, Branch, Fork, Step, StepKind};

/// What a row seems meant to be. Each format has its own spelling of that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meant<'a> {
    Comment(&'a str),
    Node(&'a str),
    /// The mark that ends a node or its headers.
    Fence,
    Option(&'a str),
    Jump(&'a str),
    Detour(&'a str),
    /// With the assignment, as in `gold += 1`.
    Set(&'a str),
    Declare(&'a str),
    If(&'a str),
    ElseIf(&'a str),
    Else,
    EndIf,
    End,
    Return,
    Wait(&'a str),
    Command,
    /// A speaker and their words.
    Line(&'a str, &'a str),
    /// Something that needs no row here, such as an `INCLUDE`.
    Needless,
}

/// A row's likely meaning, and whose way of writing it has.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lookalike<'a> {
    pub(super) meant: Meant<'a>,
    /// Completes "this looks like".
    kind: &'static str,
}

/// How a format writes what was [`Meant`].
pub(super) struct Spelling {
    pub(super) help: &'static str,
    /// The whole row, if it is certain.
    pub(super) row: Option<String>,
}

impl Spelling {
    pub(super) fn new(help: &'static str, row: impl Into<Option<String>>) -> Self {
        Self { help, row: row.into() }
    }
}

impl<'a> Lookalike<'a> {
    /// What a trimmed row looks like, if it is no ordinary prose.
    pub(super) fn of(row: &'a str) -> Option<Self> {
        // A shortcut: most rows start like a sentence, or end like one.
        match row.as_bytes() {
            [b'T' | b't', b'o', b'd', b'o', b':', ..]
            | [b'f', b'i', b'x', b'm', b'e', b':', ..] => {}
            [b'A'..=b'Z', b'a'..=b'z' | b' ' | b'\'', ..]
            | [0x80..=0xFF, ..]
            | [b'a'..=b'z' | b'"' | b'{', .., b'.' | b'!' | b'?'] => return None,
            _ => {}
        }
        let like = |kind, meant: Option<Meant<'a>>| Some(Self { meant: meant?, kind });
        like("a note", note(row))
            .or_else(|| like("a statement of Yarn", yarn(row)))
            .or_else(|| like("ink", ink::meant(row)))
            .or_else(|| like("Ren'Py", renpy::meant(row)))
            .or_else(|| like("a statement", code(row)))
    }

    pub(super) fn statement(meant: Meant<'a>) -> Self {
        Self { meant, kind: "a statement" }
    }

    /// Warns that `row` is shown. `escape` says how to keep it as text.
    pub(super) fn report(
        self,
        row: Piece<'_>,
        spelling: Spelling,
        escape: &str,
        report: &mut Report<'_>,
    ) {
        let message = format!("this looks like {}, but is shown as text", self.kind);
        report
            .warn(Code::NearMiss, row.span(), message)
            .help(format!("{}; {escape}", spelling.help));
        if let Some(respelt) = spelling.row {
            report.fix_last(row.span(), &respelt);
        }
    }
}

/// The first word, and the rest without the spaces before it.
pub(super) fn first_word(row: &str) -> (&str, &str) {
    row.split_once([' ', '\t']).map_or((row, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Whether `text` can name a node.
pub(super) fn is_node_name(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.ends_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "_-/.".contains(c))
}

/// Whether `text` starts with a word that marks unfinished work, such as `TODO:`. In Spanish
/// capitals, `TODO ESTÁ BIEN` does not.
pub(crate) fn starts_with_reminder(text: &str) -> bool {
    const MARKS: [&str; 6] = ["TODO", "FIXME", "TBD", "WIP", "XXX", "HACK"];
    let (word, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    let has_remark = || {
        let (next, _) = first_word(rest.trim_start());
        rest.starts_with(' ') && (next == "-" || next.contains(char::is_lowercase))
    };
    match word {
        "todo" | "Todo" | "ToDo" | "fixme" => rest.starts_with(':'),
        // These are words and signs too.
        "XXX" | "HACK" => rest.starts_with(':'),
        _ => {
            MARKS.contains(&word)
                && (rest.is_empty() || rest.starts_with([':', '(', ')', ']']) || has_remark())
        }
    }
}

fn note(row: &str) -> Option<Meant<'_>> {
    for (open, close) in [("/*", "*/"), ("<!--", "-->"), ("%%", "%%")] {
        if let Some(rest) = row.strip_prefix(open) {
            return Some(Meant::Comment(rest.trim_end_matches(close).trim()));
        }
    }
    let is_note = starts_with_reminder(row.trim_start_matches(['(', '[']))
        || row.starts_with("NOTE TO SELF")
        || row.strip_prefix("NOTE:").is_some_and(|rest| rest.contains(char::is_lowercase));
    let remark = row.strip_suffix("*/").or(is_note.then_some(row))?;
    Some(Meant::Comment(remark.trim()))
}

/// A command in its angle brackets, or in too few of them.
fn yarn(row: &str) -> Option<Meant<'_>> {
    if row == "---" || row == "===" {
        return Some(Meant::Fence);
    }
    let inside = row.trim_start_matches('<').trim_end_matches('>');
    let (opened, closed) = (row.starts_with('<'), row.ends_with('>'));
    if !(opened && closed || row.starts_with("<<") || row.ends_with(">>")) {
        return None;
    }
    let (keyword, rest) = first_word(inside.trim());
    Some(match (keyword, rest) {
        ("jump", node) if is_node_name(node) => Meant::Jump(node),
        ("detour", node) if is_node_name(node) => Meant::Detour(node),
        ("set", _) if rest.starts_with('$') || rest.contains('=') => Meant::Set(rest),
        ("declare", _) if rest.contains(['$', '=']) => Meant::Declare(rest),
        ("if", _) if !rest.is_empty() => Meant::If(rest),
        ("elseif", _) => Meant::ElseIf(rest),
        ("else", "") => Meant::Else,
        ("endif" | "endonce", "") => Meant::EndIf,
        ("stop", "") => Meant::End,
        ("return", "") => Meant::Return,
        ("wait", time) if time.parse::<f64>().is_ok() => Meant::Wait(time),
        // Typed guillemets hold a sentence.
        _ if row.starts_with("<<")
            && !row.starts_with("<< ")
            && is_name(keyword)
            && (keyword.starts_with(char::is_lowercase)
                || keyword.chars().skip(1).any(char::is_uppercase)
                    && keyword.contains(char::is_lowercase))
            && !inside.ends_with(['.', '!', '?', '…']) =>
        {
            Meant::Command
        }
        _ => return None,
    })
}

/// The variable, the operator and the value of `gold += 1` or `$gold to 1`.
pub(super) fn assignment(text: &str) -> Option<(&str, &str, &str)> {
    let (variable, operator, value) = if let Some(variable) = text.strip_suffix("++") {
        (variable, "+=", "1")
    } else if let Some(variable) = text.strip_suffix("--").filter(|it| it.contains(['$', '_'])) {
        (variable, "-=", "1")
    } else if let Some((variable, value)) =
        text.split_once(" to ").filter(|(it, _)| it.starts_with('$') && is_name(it))
    {
        (variable, "=", value)
    } else {
        let sign = text.find('=')?;
        let variable = text[..sign].strip_suffix(['+', '-', '*', '/']).unwrap_or(&text[..sign]);
        (variable, &text[variable.len()..=sign], &text[sign + 1..])
    };
    let (variable, value) = (variable.trim(), value.trim().trim_end_matches(';'));
    let value = match value {
        "True" => "true",
        "False" => "false",
        other => other,
    };
    (is_name(variable) && is_expression(value)).then_some((
        variable.trim_start_matches('$'),
        operator,
        value,
    ))
}

pub(super) fn is_expression(text: &str) -> bool {
    text.parse::<crate::model::expr::Expression>().is_ok()
}

/// Whether `text` is `name(arguments)`.
fn is_call(text: &str) -> bool {
    let text = text.trim_end_matches(';');
    text.split_once('(')
        .is_some_and(|(name, rest)| is_name(name) && rest.ends_with(')') && rest != "s)")
        && is_expression(text)
}

/// Whether `text` is an expression that no sentence could be taken for.
fn is_condition(text: &str) -> bool {
    (text.contains(['<', '>', '=', '$', '_', '(']) || text.starts_with("not "))
        && is_expression(text)
}

/// What programmers type in any language.
fn code(row: &str) -> Option<Meant<'_>> {
    let (keyword, rest) = first_word(row);
    let condition = rest.trim_end_matches([':', '{', ' ']).trim_end_matches(" then");
    Some(match (keyword, rest) {
        ("var" | "let" | "const", _) if assignment(rest).is_some() => Meant::Declare(rest),
        ("if" | "IF", _) if is_condition(condition) => Meant::If(condition),
        ("elif" | "elseif", _) if is_condition(condition) => Meant::ElseIf(condition),
        ("else", _)
            if let Some(condition) =
                condition.strip_prefix("if ").filter(|it| is_expression(it)) =>
        {
            Meant::ElseIf(condition)
        }
        ("endif" | "ENDIF" | "endif:" | "fi", "") | ("end", "if") => Meant::EndIf,
        ("GOTO" | "JUMP", node) if is_node_name(node) && node.contains(char::is_lowercase) => {
            Meant::Jump(node)
        }
        ("detour" | "call", node) if is_node_name(node) && renpy::is_identifier(node) => {
            Meant::Detour(node)
        }
        ("wait" | "pause", time) if time.parse::<f64>().is_ok() => Meant::Wait(time),
        _ if !row.starts_with(|c: char| c.is_lowercase() || c == '$' || c == '_') => return None,
        _ if assignment(row).is_some() => Meant::Set(row),
        _ if is_call(row) => Meant::Command,
        _ => return None,
    })
}

/// Warns of an option whose body is not indented, and so splits one menu into two.
///
/// `steps` are those before a menu with no prompt. More than `longest` of them after the last
/// option are taken for a scene, and not for a body.
pub(super) fn check_split_menu(steps: &[Step], longest: usize, report: &mut Report<'_>) {
    fn menu(step: &Step) -> Option<&Fork> {
        if let StepKind::Fork(fork) = &step.kind {
            Some(&**fork).filter(|it| it.menu.is_some())
        } else {
            None
        }
    }
    let mut earlier = steps.iter().rev().take(longest + 1).enumerate();
    let Some((between @ 1.., fork)) = earlier.find_map(|(index, step)| Some((index, menu(step)?)))
    else {
        return;
    };
    let [only @ Branch { body: Body::Steps(body), .. }] = &fork.branches[..] else { return };
    let text = report.source.text();
    let mut rows =
        text[text[..only.span.range().start].rfind('\n').map_or(0, |at| at + 1)..].lines();
    let mut indent = || rows.next().and_then(|row| row.find(|c: char| !c.is_whitespace()));
    // A blank line or another indentation sets the lines apart from the option on purpose.
    if body.is_empty() && indent() == indent() {
        let message =
            "this is not indented under the option above, so that option is a menu of its own";
        let help = "indent what belongs to an option; if two menus are meant, put a blank line after the first";
        report.warn(Code::NearMiss, steps[steps.len() - between].span, message).help(help);
        report.relate_last(only.span, "the option");
    }
}
