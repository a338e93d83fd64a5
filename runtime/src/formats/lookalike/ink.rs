//! The statements of ink.

use super::{Meant, assignment, first_word, is_call, is_node_name};

pub(super) fn meant(row: &str) -> Option<Meant<'_>> {
    let (keyword, rest) = first_word(row);
    Some(match *row.as_bytes().first()? {
        b'~' => return logic(row[1..].trim_start()),
        b'=' => return knot(row),
        b'*' | b'+' => return choice(row),
        _ => match keyword {
            "VAR" | "CONST" | "LIST" if rest.contains('=') => Meant::Declare(rest),
            "INCLUDE" if rest.ends_with(".ink") => Meant::Needless,
            "EXTERNAL" if is_call(rest) => Meant::Needless,
            "<-" if is_node_name(rest) && rest.starts_with(char::is_lowercase) => {
                Meant::Detour(rest)
            }
            "-" if rest == "else:" => Meant::Else,
            _ => return None,
        },
    })
}

/// What follows `~`.
fn logic(code: &str) -> Option<Meant<'_>> {
    let counts_down = || code.strip_suffix("--").is_some_and(is_node_name);
    Some(match first_word(code) {
        ("temp", rest) if rest.contains('=') => Meant::Set(rest),
        ("return", _) if !code.ends_with('~') => Meant::Return,
        _ if assignment(code).is_some() || counts_down() => Meant::Set(code),
        (_, rest) if rest.starts_with("= ") => Meant::Set(code),
        _ if is_call(code) => Meant::Command,
        _ => return None,
    })
}

/// `== knot ==`, `=== function name(a)` or `= stitch`. A heading in capitals is prose.
fn knot(row: &str) -> Option<Meant<'_>> {
    let title = row.trim_matches(['=', ' ']);
    let name = title.trim_start_matches("function ").split('(').next()?;
    (is_node_name(name) && name.contains(char::is_lowercase)).then_some(Meant::Node(name))
}

/// `* choice` or `+ [choice]`, but not `* sighs *`, `*sigh*` or `+ 5 gold`.
fn choice(row: &str) -> Option<Meant<'_>> {
    let label = row.trim_start_matches(['*', '+', ' ', '\t']);
    let is_apart = row[..row.len() - label.len()].ends_with([' ', '\t']) || label.starts_with('[');
    let is_amount =
        row.starts_with('+') && label.starts_with(|c: char| c.is_ascii_digit() || c == '{');
    let plain = label.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(label);
    (is_apart && !is_amount && !label.is_empty() && !label.contains('*'))
        .then_some(Meant::Option(plain))
}
