//! The statements of Ren'Py.

use super::{Meant, assignment, first_word, is_call, is_node_name};
use crate::model::expr::is_name;

/// Words that follow `show`, `hide` or `call` in a sentence, and that nobody names a picture or a label.
const EVERYDAY: [&str; 24] = [
    "me", "us", "him", "her", "it", "them", "you", "yourself", "my", "your", "his", "our", "their",
    "the", "a", "an", "some", "and", "of", "off", "up", "in", "here", "back",
];

/// Whether `word` can be a name in code, and is no everyday word.
pub(super) fn is_identifier(word: &str) -> bool {
    word.chars().all(|c| c.is_alphanumeric() || "_-/".contains(c))
        && !word.is_empty()
        && !EVERYDAY.contains(&word)
}

fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))
}

pub(super) fn meant(row: &str) -> Option<Meant<'_>> {
    /// Those of `show eileen happy at left with dissolve`.
    const MOST_WORDS: usize = 7;
    let (keyword, rest) = first_word(row);
    let is_picture = || rest.split(' ').all(is_identifier) && rest.split(' ').count() < MOST_WORDS;
    Some(match keyword {
        "$" if assignment(rest).is_some() => Meant::Set(rest),
        "$" if is_call(rest) => Meant::Command,
        "label" if let Some(name) = rest.strip_suffix(':').filter(|it| is_node_name(it)) => {
            Meant::Node(name)
        }
        "menu:" | "python:" | "init:" if rest.is_empty() => Meant::Needless,
        "init" if rest.ends_with("python:") => Meant::Needless,
        "default" | "define" if assignment(rest).is_some() && !rest.contains("Character(") => {
            Meant::Declare(rest)
        }
        "define" | "image" if rest.contains(" = ") => Meant::Needless,
        "scene" | "show" | "hide" if is_picture() => Meant::Command,
        "with" if ["fade", "dissolve", "vpunch", "hpunch", "pixellate", "None"].contains(&rest) => {
            Meant::Command
        }
        "play" | "queue" | "stop" if is_channel(rest) => Meant::Command,
        "voice" if unquoted(rest).is_some() => Meant::Command,
        _ if let Some(label) = row.strip_suffix(':').and_then(unquoted) => Meant::Option(label),
        _ if let Some(words) = unquoted(rest)
            && keyword.starts_with(char::is_lowercase)
            && is_name(keyword)
            && words.starts_with(char::is_uppercase)
            && words.ends_with(['.', '!', '?']) =>
        {
            Meant::Line(keyword, words)
        }
        _ => return None,
    })
}

/// What follows `play` or `stop`, as in `music "theme.ogg"`.
fn is_channel(text: &str) -> bool {
    let (channel, rest) = first_word(text);
    ["music", "sound", "audio"].contains(&channel)
        && (rest.is_empty()
            || rest.starts_with('"')
            || rest.starts_with("fade")
            || !rest.contains([' ', '.', '!', '?']))
}
