//! Warnings for lines that are shown, but look like a statement or a note.

use super::{Lowering, Piece};
use crate::formats::lookalike::{
    Lookalike, Meant, Spelling, assignment, first_word, is_expression, is_node_name,
};

const ESCAPE: &str = "if it is meant as text, start the line with `{\"\"}`";

impl Lowering<'_, '_> {
    /// Checks the text of a line that is no option.
    pub(super) fn check_prose(&mut self, text: Piece<'_>) {
        let found = without_brackets(text.text)
            .map(Lookalike::statement)
            .or_else(|| Lookalike::of(text.text));
        if let Some(found) = found {
            found.report(text, spelling(found.meant), ESCAPE, self.report);
        }
    }
}

/// A statement of Yarn without its `<<` and `>>`, or one of the compact language.
fn without_brackets(row: &str) -> Option<Meant<'_>> {
    if !matches!(row.as_bytes().first()?, b'a'..=b'z' | b':' | b'?' | b'<') {
        return None;
    }
    Some(match first_word(row) {
        ("set", rest) if assignment(rest).is_some() => Meant::Set(rest),
        ("declare", rest) if assignment(rest).is_some() => Meant::Declare(rest),
        ("jump" | "goto", node)
            if is_node_name(node) && node.contains(|c: char| c.is_uppercase() || c == '_') =>
        {
            Meant::Jump(node)
        }
        ("<->", node) if is_node_name(node) => Meant::Detour(node),
        ("title:" | "::", name) if is_node_name(name) => Meant::Node(name),
        ("if:", condition) if is_expression(condition) => Meant::If(condition),
        ("else:" | "else", "") => Meant::Else,
        ("?", label) if label.starts_with(char::is_alphabetic) => Meant::Option(label),
        ("do", rest) if rest.contains('=') => Meant::Command,
        _ => return None,
    })
}

fn spelling(meant: Meant<'_>) -> Spelling {
    // Without its `$`, a variable would be an error in Yarn.
    let is_ready = |code: &str| {
        code.contains('$')
            || code.starts_with(|c: char| c == '"' || c.is_ascii_digit())
            || matches!(code, "true" | "false")
    };
    let assigned = |keyword: &str, text| {
        let (variable, operator, value) = assignment(text).filter(|(.., value)| is_ready(value))?;
        Some(format!("<<{keyword} ${variable} {operator} {value}>>"))
    };
    match meant {
        Meant::Comment(words) => Spelling::new(
            "each line of a comment starts with `//`",
            format!("// {words}").trim_end().to_owned(),
        ),
        Meant::Node(_) | Meant::Fence => Spelling::new(
            "end the node above with `===`; the next has `title: Name`, then `---`",
            None,
        ),
        Meant::Option(label) => Spelling::new("an option starts with `->`", format!("-> {label}")),
        Meant::Jump(node) => Spelling::new("a jump is `<<jump Node>>`", format!("<<jump {node}>>")),
        Meant::Detour(node) => {
            Spelling::new("a detour is `<<detour Node>>`", format!("<<detour {node}>>"))
        }
        Meant::Set(text) => Spelling::new("write `<<set $name = value>>`", assigned("set", text)),
        Meant::Declare(text) => {
            Spelling::new("write `<<declare $name = value>>`", assigned("declare", text))
        }
        Meant::If(_) | Meant::ElseIf(_) | Meant::Else | Meant::EndIf => Spelling::new(
            "write `<<if $condition>>`, `<<elseif …>>`, `<<else>>` and `<<endif>>`",
            None,
        ),
        Meant::End => Spelling::new("write `<<stop>>`", "<<stop>>".to_owned()),
        Meant::Return => Spelling::new("write `<<return>>`", "<<return>>".to_owned()),
        Meant::Wait(time) => Spelling::new("write `<<wait 1>>`", format!("<<wait {time}>>")),
        Meant::Command => Spelling::new("a command for the game is `<<name arguments>>`", None),
        Meant::Line(speaker, words) => {
            Spelling::new("a line is `Speaker: words`", format!("{speaker}: {words}"))
        }
        Meant::Needless => Spelling::new("Yarn has no such statement", None),
    }
}
