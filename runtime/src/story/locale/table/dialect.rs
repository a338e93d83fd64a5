//! Whose sheet it is. Other tools read theirs too, and have their own rules for a cell.

/// What Yarn Spinner for Unity puts before a translation whose source has changed.
pub(crate) const NEEDS_UPDATE: &str = "(NEEDS UPDATE)";

/// The tool that a sheet was made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Cueline,
    /// A string table of Yarn Spinner's, which has a column `lock`.
    Yarn,
    /// A sheet of Godot's own translations, as Yarn Spinner for Godot fills it.
    Godot,
}

impl Dialect {
    /// What stands before a line's id.
    pub(crate) const fn id_prefix(self) -> &'static str {
        match self {
            Self::Cueline => "",
            Self::Yarn => "line:",
            Self::Godot => "YARN_line:",
        }
    }
}

/// A cell of a string table, in the markup of a Yarn script.
///
/// Yarn Spinner's compiler has taken most escapes out of such a text, so its backslashes and
/// braces are the characters themselves. An escape that only a script has is still read as one.
pub(super) fn as_script(cell: &str) -> String {
    let (mut text, mut is_in_tag) = (String::with_capacity(cell.len()), false);
    let mut rest = cell;
    while let Some(at) = rest.find(['\\', '{', '[', ']']) {
        let (sign, after) = (&rest[at..=at], &rest[at + 1..]);
        let is_escape = sign == "\\"
            && (after.starts_with(['[', ']', ':', '{', '}', '#', '<', '>', '/'])
                || is_in_tag && after.starts_with(['"', '\\', '%']));
        let is_hole = || {
            after.split_once('}').is_some_and(|(inside, _)| {
                inside.parse::<u8>().is_ok() || inside.contains(['$', '(', '"'])
            })
        };
        text.push_str(&rest[..at]);
        match sign {
            "[" | "]" => is_in_tag = sign == "[",
            "\\" if !is_escape && !is_in_tag => text.push('\\'),
            "{" if !is_hole() => text.push('\\'),
            _ => {}
        }
        let end = at + 1 + usize::from(is_escape);
        text.push_str(&rest[at..end]);
        rest = &rest[end..];
    }
    text + rest
}
