//! How the compact language writes what a row seems meant to be.

use crate::formats::lookalike::{Meant, Spelling, assignment, is_expression};

pub(super) fn spelling(meant: Meant<'_>) -> Spelling {
    let assigned = |keyword: &str, text| {
        assignment(text)
            .map(|(variable, operator, value)| format!("{keyword} {variable} {operator} {value}"))
    };
    let guarded = |keyword: &str, condition| {
        is_expression(condition).then(|| format!("{keyword} {condition}"))
    };
    match meant {
        Meant::Comment(words) => Spelling::new(
            "each line of a comment starts with `//`",
            format!("// {words}").trim_end().to_owned(),
        ),
        Meant::Node(name) => Spelling::new("a node starts with `::`", format!(":: {name}")),
        Meant::Fence => {
            Spelling::new("a node starts with `:: name`, and lasts until the next", None)
        }
        Meant::Option(label) => Spelling::new("an option starts with `?`", format!("? {label}")),
        Meant::Jump(node) => Spelling::new("a jump is `-> node`", format!("-> {node}")),
        Meant::Detour(node) => Spelling::new("a call is `<-> node`", format!("<-> {node}")),
        Meant::Set(text) => Spelling::new("write `set name = value`", assigned("set", text)),
        Meant::Declare(text) => {
            Spelling::new("write `declare name = value`", assigned("declare", text))
        }
        Meant::If(condition) => {
            Spelling::new("write `if: condition`, and indent its lines", guarded("if:", condition))
        }
        Meant::ElseIf(condition) => {
            Spelling::new("write `else if: condition`", guarded("else if:", condition))
        }
        Meant::Else => Spelling::new("write `else:`", "else:".to_owned()),
        Meant::EndIf => Spelling::new("a block ends where its indentation does", String::new()),
        Meant::End => Spelling::new("write `end`", "end".to_owned()),
        Meant::Return => Spelling::new("write `return`", "return".to_owned()),
        Meant::Wait(time) => {
            Spelling::new("write `do wait seconds=1`", format!("do wait seconds={time}"))
        }
        Meant::Command => Spelling::new("a command for the game is `do name key=value`", None),
        Meant::Line(speaker, words) => {
            Spelling::new("a line is `speaker: words`", format!("{speaker}: {words}"))
        }
        Meant::Needless => Spelling::new("a compact script has no such statement", None),
    }
}
