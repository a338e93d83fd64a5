//! Parses what is inside a command's brackets.

use pest::Parser;
use pest::iterators::Pair;

use super::is_title;
use crate::formats::piece::Piece;
use crate::formats::yarn::{Grammar, Rule};
use crate::model::expr::is_name;

/// A command of the language.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Statement<'a> {
    pub(crate) keyword: Piece<'a>,
    /// All that follows the keyword.
    pub(crate) code: Piece<'a>,
    pub(crate) kind: StatementKind<'a>,
}

/// Which statement a command is, with the parts of its code. `None` is code of the wrong shape.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum StatementKind<'a> {
    If(Guard<'a>),
    ElseIf(Guard<'a>),
    Else,
    EndIf,
    Once(Guard<'a>),
    EndOnce,
    Set(Option<Assignment<'a>>),
    Declare(Option<Assignment<'a>>),
    /// Its code is an expression.
    Call,
    Jump(Option<Destination<'a>>),
    Detour(Option<Destination<'a>>),
    Return,
    Stop,
    /// Its code is its name.
    Enum,
    Case(Case<'a>),
    EndEnum,
    /// A keyword that means nothing yet.
    Reserved,
}

impl<'a> Statement<'a> {
    /// `None` if `command`, which was parsed from `line`, is one for the game.
    pub(super) fn new(line: Piece<'a>, command: Pair<'a, Rule>) -> Option<Self> {
        let mut parts = command.into_inner().map(|part| line.part(&part));
        Some(Self::of_parts(parts.next()?, parts.next()?.trimmed()))
    }

    fn of_parts(keyword: Piece<'a>, code: Piece<'a>) -> Self {
        let kind = match keyword.text {
            "if" => StatementKind::If(Guard::when(code)),
            "elseif" => StatementKind::ElseIf(Guard::when(code)),
            "else" => StatementKind::Else,
            "endif" => StatementKind::EndIf,
            "once" => StatementKind::Once(Guard::once(code)),
            "endonce" => StatementKind::EndOnce,
            "set" => StatementKind::Set(Assignment::new(code)),
            "declare" => StatementKind::Declare(Assignment::new(code).map(Assignment::with_type)),
            "call" => StatementKind::Call,
            "jump" => StatementKind::Jump(Destination::new(code)),
            "detour" => StatementKind::Detour(Destination::new(code)),
            "return" => StatementKind::Return,
            "stop" => StatementKind::Stop,
            "enum" => StatementKind::Enum,
            "case" => StatementKind::Case(Case::new(code)),
            "endenum" => StatementKind::EndEnum,
            _ => StatementKind::Reserved,
        };
        Self { keyword, code, kind }
    }

    /// A shortcut: most statements have their line to themselves, and no string in which `>>` could
    /// be text. Gives what is inside the brackets too.
    pub(super) fn alone_on(line: Piece<'a>) -> Option<(Piece<'a>, Self)> {
        let inside = line.strip_prefix("<<")?.strip_suffix('>')?.strip_suffix('>')?;
        let length = inside.text.bytes().position(|byte| byte == b' ').unwrap_or(inside.text.len());
        let (keyword, code) = (inside.slice(0..length), inside.from(length));
        let is_plain = matches!(
            keyword.text,
            "if" | "elseif" | "else" | "endif" | "set" | "declare" | "call" | "jump" | "detour"
        ) && !code.text.ends_with(|last: char| last == '>' || last.is_whitespace())
            && !(code.text.contains('"') || code.text.contains(">>"));
        is_plain.then(|| (inside, Self::of_parts(keyword, code.trimmed())))
    }
}

/// When a block, a line, an option or a node plays. The default is always.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Guard<'a> {
    pub(crate) is_once: bool,
    pub(crate) condition: Option<Piece<'a>>,
    /// What follows `once`, if that is no `if`.
    pub(crate) surplus: Option<Piece<'a>>,
}

impl<'a> Guard<'a> {
    fn when(condition: Piece<'a>) -> Self {
        Self { condition: Some(condition), ..Self::default() }
    }

    /// `code` is what follows `once`.
    fn once(code: Piece<'a>) -> Self {
        let condition = code.strip_prefix("if").map(Piece::trimmed);
        Self { is_once: true, condition, surplus: code.non_empty().filter(|_| condition.is_none()) }
    }

    /// The value of a `when:` header.
    pub(crate) fn of_header(value: Piece<'a>) -> Self {
        match value.text.split([' ', '\t']).next() {
            _ if value.text == "always" => Self::default(),
            Some(once @ "once") => Self::once(value.from(once.len()).trimmed()),
            _ => Self::when(value),
        }
    }
}

/// What follows `set` or `declare`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Assignment<'a> {
    /// With its `$`.
    pub(crate) variable: Piece<'a>,
    pub(crate) operator: Piece<'a>,
    pub(crate) value: Piece<'a>,
    /// The name after a declaration's `as`.
    pub(crate) type_name: Option<Piece<'a>>,
}

impl<'a> Assignment<'a> {
    fn new(code: Piece<'a>) -> Option<Self> {
        Self::of_spaced_words(code).or_else(|| Self::by_grammar(code))
    }

    /// A shortcut: most have a space on each side of their sign, and no string.
    pub(super) fn of_spaced_words(code: Piece<'a>) -> Option<Self> {
        let (variable, rest) = code.split_once(' ')?;
        let (operator, value) = rest.split_once(' ')?;
        let is_plain = variable.text.starts_with('$')
            && matches!(operator.text, "=" | "to" | "+=" | "-=")
            && !(value.has_any(b"\">") || value.text.starts_with([' ', '\t']))
            && is_name(variable.text);
        is_plain.then_some(Self { variable, operator, value, type_name: None })
    }

    pub(super) fn by_grammar(code: Piece<'a>) -> Option<Self> {
        let mut parts = Grammar::parse(Rule::assignment, code.text).ok()?.map(|it| code.part(&it));
        let variable = parts.next().filter(|variable| is_name(variable.text))?;
        Some(Self { variable, operator: parts.next()?, value: parts.next()?, type_name: None })
    }

    /// Takes `as Type` from the end of the value.
    fn with_type(self) -> Self {
        let Some(at) = self.value.text.rfind(" as ") else { return self };
        let name = self.value.from(at + " as ".len()).trimmed();
        if !is_title(name.text) {
            return self;
        }
        Self { value: self.value.slice(0..at), type_name: Some(name), ..self }
    }
}

/// Where a jump or a detour goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Destination<'a> {
    Title(Piece<'a>),
    /// The expression between braces.
    Computed(Piece<'a>),
}

impl<'a> Destination<'a> {
    fn new(code: Piece<'a>) -> Option<Self> {
        if let Some(expression) = code.strip_prefix("{").and_then(|it| it.strip_suffix('}')) {
            return Some(Self::Computed(expression));
        }
        code.non_empty().filter(|it| !it.text.contains([' ', '\t', '"', '$'])).map(Self::Title)
    }
}

/// What follows `case`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Case<'a> {
    pub(crate) whole: Piece<'a>,
    pub(crate) name: Piece<'a>,
    pub(crate) value: Option<Piece<'a>>,
}

impl<'a> Case<'a> {
    fn new(whole: Piece<'a>) -> Self {
        let halves = whole.split_once('=');
        let name = halves.map_or(whole, |(name, _)| name.trimmed());
        Self { whole, name, value: halves.map(|(_, value)| value) }
    }
}

/// A piece of a command for the game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum CommandPart<'a> {
    /// The spaces that end a word.
    Gap(Piece<'a>),
    Letters(Piece<'a>),
    Quote,
    /// Characters between quotes, with their escapes.
    Quoted(Piece<'a>),
    /// The expression between braces.
    Hole(Piece<'a>),
}

impl<'a> CommandPart<'a> {
    pub(super) fn all(command: Piece<'a>) -> Vec<Self> {
        let mut parts = Vec::new();
        for pair in Grammar::parse(Rule::spelling, command.text).into_iter().flatten() {
            Self::gather(command, pair, &mut parts);
        }
        parts
    }

    fn gather(command: Piece<'a>, pair: Pair<'a, Rule>, parts: &mut Vec<Self>) {
        let piece = command.part(&pair);
        match pair.as_rule() {
            Rule::space => parts.push(Self::Gap(piece)),
            Rule::letters => parts.push(Self::Letters(piece)),
            Rule::inside => parts.push(Self::Quoted(piece)),
            Rule::hole => parts.push(Self::Hole(piece.inside())),
            Rule::quoted => {
                parts.push(Self::Quote);
                pair.into_inner().for_each(|inner| Self::gather(command, inner, parts));
                parts.push(Self::Quote);
            }
            _ => {}
        }
    }
}
