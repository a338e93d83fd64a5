//! Splits Rhai and Lua into words, texts and signs, and finds the names of the story among those.

use std::ops::Range;

use Token::{Sign, Text, Word};

use crate::model::script::{Foreign, Program};
use crate::story::UseKind;

/// A language that scripts hold logic in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::tools) enum Language {
    Rhai,
    Lua,
}

impl Language {
    /// `None` for code that does not compile.
    pub(in crate::tools) fn of(foreign: &Foreign) -> Option<Self> {
        match foreign.program {
            #[cfg(feature = "rhai")]
            Program::Rhai(_) => Some(Self::Rhai),
            #[cfg(feature = "any-lua")]
            Program::Lua(_) => Some(Self::Lua),
            Program::Broken(_) => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A name, a keyword or a number.
    Word(&'a str),
    /// What stands between quotes.
    Text(&'a str),
    Sign(&'a str),
}

/// Each token of `code`, with its bytes.
pub(super) fn tokens(code: &str, language: Language) -> (Vec<Token<'_>>, Vec<Range<usize>>) {
    const PAIRS: [&str; 11] = ["==", "!=", "~=", "<=", ">=", "+=", "-=", "*=", "/=", "..", "=>"];
    let comments: &[_] = match language {
        Language::Rhai => &[("//", "\n"), ("/*", "*/")],
        Language::Lua => &[("--[[", "]]"), ("--", "\n"), ("[[", "]]")],
    };
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let (mut found, mut at) = ((Vec::new(), Vec::new()), 0);
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let (length, token) =
            if let Some((_, close)) = comments.iter().find(|(open, _)| rest.starts_with(open)) {
                (rest.find(close).map_or(rest.len(), |end| end + close.len()), None)
            } else if first.is_whitespace() {
                (first.len_utf8(), None)
            } else if is_letter(first) {
                let word = rest.split(|c| !is_letter(c)).next().unwrap_or(rest);
                (word.len(), Some(Token::Word(word)))
            } else if "\"'`".contains(first) {
                let mut is_escaped = false;
                let end = rest[1..].find(|c| {
                    let is_end = c == first && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    is_end
                });
                end.map_or((rest.len(), None), |end| (end + 2, Some(Token::Text(&rest[1..=end]))))
            } else {
                let length =
                    if PAIRS.iter().any(|it| rest.starts_with(it)) { 2 } else { first.len_utf8() };
                (length, Some(Token::Sign(&rest[..length])))
            };
        found.extend(token.map(|token| (token, at..at + length)));
        at += length;
    }
    found
}

/// One `vars["name"]`, `Variable["name"]`, or either with a dot.
pub(super) struct Access<'a> {
    pub(super) name: &'a str,
    pub(super) bytes: Range<usize>,
    pub(super) action: Action<'a>,
}

/// What is done with a variable.
pub(super) enum Action<'a> {
    Read,
    /// It is compared with this text, which stands at these bytes.
    Compare(&'a str, Range<usize>),
    /// It is set to this text, or to something else.
    Set(Option<&'a str>),
}

pub(super) fn accesses<'a>(
    tokens: &[Token<'a>],
    places: &[Range<usize>],
    language: Language,
) -> impl Iterator<Item = Access<'a>> {
    let table = if language == Language::Lua { "Variable" } else { "vars" };
    (0..tokens.len()).filter(move |at| tokens[*at] == Word(table)).filter_map(move |at| {
        let (name, after) = match tokens[at + 1..] {
            [Sign("."), Word(_), Sign("("), ..] => return None,
            [Sign("."), Word(name), ..] => (name, at + 3),
            [Sign("["), Text(name), Sign("]"), ..] => (name, at + 4),
            _ => return None,
        };
        let is_whole = |next: usize| !matches!(tokens.get(next), Some(Sign("+" | ".." | ".")));
        let action = match tokens[after..] {
            [Sign("="), Text(text), ..] if is_whole(after + 2) && !text.contains(['\\', '$']) => {
                Action::Set(Some(text))
            }
            [Sign("=" | "+=" | "-=" | "*=" | "/="), ..] => Action::Set(None),
            [Sign("==" | "!=" | "~="), Text(text), ..]
                if is_whole(after + 2) && !text.contains('\\') =>
            {
                Action::Compare(text, places[after + 1].clone())
            }
            _ => Action::Read,
        };
        Some(Access { name, bytes: places[at + 2].clone(), action })
    })
}

/// Each variable and node that `code` names, with the byte at which that word or quoted text starts.
pub(in crate::tools) fn story_names(code: &str, language: Language) -> Vec<(UseKind, &str, usize)> {
    let (tokens, places) = tokens(code, language);
    let accesses = accesses(&tokens, &places, language).map(|Access { name, bytes, action }| {
        (
            if matches!(action, Action::Set(_)) { UseKind::Write } else { UseKind::Read },
            name,
            bytes.start,
        )
    });
    let arguments = (0..tokens.len()).filter_map(|at| {
        let Text(name) = tokens[at] else { return None };
        let kind = match tokens[..at] {
            [.., Word("vars"), Sign("."), Word("has"), Sign("(")] => UseKind::Read,
            [.., Word("visited" | "visited_count"), Sign("(")] => UseKind::Visit,
            _ => return None,
        };
        Some((kind, name, places[at].start))
    });
    accesses.chain(arguments).collect()
}

/// Each function that a Rhai file defines, with the byte at which its name starts.
pub(in crate::tools) fn rhai_functions(code: &str) -> Vec<(&str, usize)> {
    let (tokens, places) = tokens(code, Language::Rhai);
    let defined = |(pair, place): (&[Token<'_>], &Range<usize>)| {
        matches!(pair, [Word("fn"), Word(_)]).then(|| (&code[place.clone()], place.start))
    };
    tokens.windows(2).zip(places.iter().skip(1)).filter_map(defined).collect()
}
