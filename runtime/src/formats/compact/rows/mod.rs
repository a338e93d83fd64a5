//! Parses a compact script into rows. This cannot fail, and loses nothing: every character but
//! white space is in a row, and every name is a [`Piece`] that knows where it stands.
//!
//! [`split`] finds the rows, and [`RawRow::parse`] takes one apart. They are two steps because the
//! speakers, which may be declared anywhere, decide what the other rows mean.

mod said;
mod statement;
#[cfg(test)]
mod tests;
mod words;

use foldhash::HashSet;
use pest::Parser;
use pest::iterators::Pair;

pub(super) use said::{OptionRow, Prefix, Said, SpeakerHint, SpeakerRow};
pub(super) use statement::{ActionRow, Aim, ArgumentValue, CommandRow, VariantsKind};
pub(super) use words::{Hashtag, Hint, Tagged};

use crate::base::limits;
use crate::formats::piece::{self, Piece};
use crate::model::script::Timing;

#[derive(pest_derive::Parser)]
#[grammar = "formats/compact/compact.pest"]
struct Grammar;

/// The ids of the speakers that a script can use.
pub(super) type Cast<'a> = HashSet<&'a str>;

/// A row that has been found, but not taken apart.
#[derive(Debug, Clone, Copy)]
pub(super) struct RawRow<'a> {
    /// The row's first line, with the white space round it.
    pub(super) line: Piece<'a>,
    /// The row without that white space. Only a `sequence` has more than one line.
    pub(super) piece: Piece<'a>,
    pub(super) role: RowRole,
}

/// Which part of a script a row belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum RowRole {
    Blank,
    Comment,
    /// A line past the limit on length.
    TooLong,
    /// All that follows a `sequence {` that is never closed.
    Unclosed,
    /// The script's id or a speaker, which count wherever they stand.
    Head,
    /// The start of a node, or a statement.
    Body,
}

/// One row of a compact script, taken apart.
#[derive(Debug, PartialEq)]
pub(super) struct CompactRow<'a> {
    /// In columns. A tab moves on to the next multiple of 4.
    pub(super) indent: usize,
    pub(super) piece: Piece<'a>,
    pub(super) kind: CompactKind<'a>,
}

/// What a row of a compact script is, with its parts.
#[derive(Debug, PartialEq)]
pub(super) enum CompactKind<'a> {
    Blank,
    Comment,
    /// Text that is not taken apart, since it is [too long](RowRole::TooLong) or [unclosed](RowRole::Unclosed).
    Unread,
    /// `# id`.
    Id(Tagged<'a>),
    /// `@ id Name`.
    Speaker(SpeakerRow<'a>),
    /// `:: name`.
    Node(Tagged<'a>),
    /// A row with no other shape: someone's line, or narration.
    Prose(Said<'a>),
    /// Narration after a `\`.
    Escaped(Said<'a>),
    /// `?? prompt`.
    Prompt(Said<'a>),
    /// `? option`.
    Option(OptionRow<'a>),
    /// `-> node`. `None` if something else follows the arrow.
    Jump(Option<Aim<'a>>),
    /// `<-> node`.
    Call(Aim<'a>),
    /// `set variable = ask "prompt"`.
    Ask {
        variable: Piece<'a>,
        prompt: Said<'a>,
    },
    /// `declare variable = value`.
    Declare {
        variable: Piece<'a>,
        value: Piece<'a>,
    },
    /// `enum Name: case, case = value`.
    Enum {
        name: Piece<'a>,
        cases: Vec<(Piece<'a>, Option<Piece<'a>>)>,
    },
    Action(ActionRow<'a>),
    /// `on show:` or the like, and an action.
    Timed(Timing, ActionRow<'a>),
    /// `sequence { … }`, with the Rhai between the braces. `None` if it does not end in a `}`.
    Sequence(Option<Piece<'a>>),
    /// `if:`, and what follows that. For a variant, [`Tagged::condition`] takes that apart.
    If(Piece<'a>),
    /// `else if:`, and its condition.
    ElseIf(Piece<'a>),
    Else,
    Variants(VariantsKind),
    End,
    Return,
}

/// The rows of `text`, in order.
pub(super) fn split(text: &str) -> impl Iterator<Item = RawRow<'_>> {
    let (whole, mut lines, mut unclosed) = (Piece { text, start: 0 }, piece::lines(text), None);
    std::iter::from_fn(move || {
        let Some(line) = lines.next() else { return unclosed.take() };
        let mut piece = line.trimmed();
        let role = match piece.text.as_bytes() {
            [] => RowRole::Blank,
            [b'/', b'/', ..] => RowRole::Comment,
            _ if line.text.len() > limits::LINE_BYTES => RowRole::TooLong,
            [b'#' | b'@', ..] => RowRole::Head,
            _ => RowRole::Body,
        };
        // A sequence that only opens its brace takes all up to a lone `}` that is no deeper.
        if role == RowRole::Body
            && piece.text.strip_prefix("sequence").is_some_and(|rest| rest.trim() == "{")
        {
            let indent = indentation(line);
            let last = lines.find(|it| it.text.trim() == "}" && indentation(*it) <= indent);
            piece = whole.slice(piece.start..last.map_or(line, Piece::trimmed).end());
            let rest = whole.from(piece.end()).trimmed();
            unclosed = (last.is_none() && !rest.text.is_empty()).then_some(RawRow {
                line: rest,
                piece: rest,
                role: RowRole::Unclosed,
            });
        }
        Some(RawRow { line, piece, role })
    })
}

fn indentation(line: Piece<'_>) -> usize {
    const TAB: usize = 4;
    let gap = line.text.chars().take_while(|c| c.is_whitespace());
    gap.fold(0, |width, c| if c == '\t' { (width / TAB + 1) * TAB } else { width + 1 })
}

impl<'a> RawRow<'a> {
    /// Takes the row apart. A [head](RowRole::Head) row means the same with any `cast`.
    pub(super) fn parse(self, cast: &Cast<'_>) -> CompactRow<'a> {
        let kind = match self.role {
            RowRole::Blank => CompactKind::Blank,
            RowRole::Comment => CompactKind::Comment,
            RowRole::TooLong | RowRole::Unclosed => CompactKind::Unread,
            _ if is_plainly_prose(self.piece.text, cast) => prose(self.piece, cast),
            _ => by_sigil(self.piece).unwrap_or_else(|| by_grammar(self.piece, cast)),
        };
        CompactRow { indent: indentation(self.line), piece: self.piece, kind }
    }
}

/// What the grammar makes of one line, with no speakers declared.
pub(super) fn kind_of(line: &str) -> CompactKind<'_> {
    by_grammar(Piece { text: line, start: 0 }, &Cast::default())
}

fn first_word(row: &str) -> &str {
    &row[..row.bytes().position(|byte| matches!(byte, b' ' | b'\t' | b':')).unwrap_or(row.len())]
}

/// A shortcut: most rows are prose, and can be told so by their first word.
fn is_plainly_prose(row: &str, cast: &Cast<'_>) -> bool {
    let is_spoken = || {
        let word = first_word(row);
        row[word.len()..].starts_with(':') && cast.contains(word)
    };
    row.starts_with(|c: char| c.is_uppercase() || c.is_alphabetic() && is_spoken())
}

/// A shortcut: options and nodes are many, and their first characters tell them.
fn by_sigil(row: Piece<'_>) -> Option<CompactKind<'_>> {
    let after = |sigil| row.strip_prefix(sigil).filter(|rest| !rest.text.starts_with([' ', '\t']));
    let option = after("? ").map(|rest| CompactKind::Option(OptionRow::new(rest)));
    option.or_else(|| Some(CompactKind::Node(Tagged::name(after(":: ")?))))
}

fn prose<'a>(row: Piece<'a>, cast: &Cast<'_>) -> CompactKind<'a> {
    CompactKind::Prose(Said::line(row, cast))
}

fn by_grammar<'a>(row: Piece<'a>, cast: &Cast<'_>) -> CompactKind<'a> {
    let pair = Grammar::parse(Rule::line, row.text).ok().and_then(|mut pairs| pairs.next());
    pair.and_then(|pair| shaped(row, pair, cast)).unwrap_or_else(|| prose(row, cast))
}

/// `None` for prose.
fn shaped<'a>(row: Piece<'a>, pair: Pair<'a, Rule>, cast: &Cast<'_>) -> Option<CompactKind<'a>> {
    let mut parts = pair.clone().into_inner();
    let mut part = || parts.next().map(|part| row.part(&part));
    Some(match pair.as_rule() {
        // A line of a speaker who is named like a keyword stays a line.
        Rule::guard
        | Rule::else_if
        | Rule::otherwise
        | Rule::variants
        | Rule::timed
        | Rule::cases
            if cast.contains(first_word(row.text)) =>
        {
            return None;
        }
        Rule::comment => CompactKind::Comment,
        Rule::id => CompactKind::Id(Tagged::name(part()?)),
        Rule::speaker => CompactKind::Speaker(SpeakerRow::new(part()?, part()?)),
        Rule::node => CompactKind::Node(Tagged::name(part()?)),
        Rule::escaped => CompactKind::Escaped(Said::narration(part()?, cast)),
        Rule::prompt => CompactKind::Prompt(Said::prompt(part()?, cast)),
        Rule::option => CompactKind::Option(OptionRow::new(part()?)),
        Rule::jump => CompactKind::Jump(Aim::new(row, pair)),
        Rule::call => CompactKind::Call(Aim::new(row, pair)?),
        Rule::ask => {
            CompactKind::Ask { variable: part()?, prompt: Said::line(part()?.unquoted()?, cast) }
        }
        Rule::declare => CompactKind::Declare { variable: part()?, value: part()? },
        Rule::cases => CompactKind::Enum { name: part()?, cases: statement::cases(part()?) },
        Rule::set | Rule::command => CompactKind::Action(ActionRow::new(row, pair)?),
        Rule::timed => {
            let timing = statement::timing(part()?);
            CompactKind::Timed(timing, ActionRow::new(row, parts.next()?)?)
        }
        Rule::sequence => CompactKind::Sequence(part()?.strip_suffix('}')),
        Rule::guard => CompactKind::If(part()?),
        Rule::else_if => CompactKind::ElseIf(row.part(&parts.next()?.into_inner().next()?)),
        Rule::otherwise => CompactKind::Else,
        Rule::variants => CompactKind::Variants(VariantsKind::new(row)),
        Rule::end => CompactKind::End,
        Rule::back => CompactKind::Return,
        _ => return None,
    })
}
