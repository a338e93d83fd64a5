//! Splits Rhai and Lua into words, texts and signs, without their comments.

use std::ops::Range;

/// A language that scripts hold logic in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Rhai,
    Lua,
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
