//! The parts of the rows that show nothing: jumps, calls, `set`, `do` and the heads of variants.

use pest::iterators::Pair;

use super::Rule;
use crate::formats::piece::Piece;
use crate::model::script::Timing;

/// Where a jump or a call goes, and when.
#[derive(Debug, PartialEq)]
pub(crate) struct Aim<'a> {
    pub(crate) node: Piece<'a>,
    /// All that follows `if:`.
    pub(crate) condition: Option<Piece<'a>>,
}

impl<'a> Aim<'a> {
    pub(super) fn new(row: Piece<'a>, pair: Pair<'a, Rule>) -> Option<Self> {
        let mut parts = pair.into_inner();
        let node = parts.next().filter(|part| part.as_rule() == Rule::target)?;
        let condition = parts.next().map(|guard| row.part(&guard).from("if:".len()));
        Some(Self { node: row.part(&node), condition })
    }
}

/// A `set` or a `do`.
#[derive(Debug, PartialEq)]
pub(crate) enum ActionRow<'a> {
    Set { variable: Piece<'a>, operator: Piece<'a>, value: Piece<'a> },
    Command(CommandRow<'a>),
}

/// `do name key=value #flag`.
#[derive(Debug, PartialEq)]
pub(crate) struct CommandRow<'a> {
    /// From the `do` on.
    pub(crate) whole: Piece<'a>,
    pub(crate) name: Piece<'a>,
    /// Each key, with its value.
    pub(crate) arguments: Vec<(Piece<'a>, ArgumentValue<'a>)>,
}

/// What a command gives for one of its keys.
#[derive(Debug, PartialEq)]
pub(crate) enum ArgumentValue<'a> {
    /// Nothing, as in `#blocking`.
    Flag,
    /// A word, or text with its quotes.
    Literal(Piece<'a>),
    /// The expression between braces.
    Computed(Piece<'a>),
}

impl<'a> ActionRow<'a> {
    pub(super) fn new(row: Piece<'a>, pair: Pair<'a, Rule>) -> Option<Self> {
        let (rule, whole, mut parts) = (pair.as_rule(), row.part(&pair), pair.into_inner());
        let mut part = || parts.next().map(|part| row.part(&part));
        let name = part()?;
        if rule == Rule::set {
            return Some(Self::Set { variable: name, operator: part()?, value: part()? });
        }
        let arguments = parts.filter_map(|argument| {
            let mut halves = argument.into_inner();
            let key = row.part(&halves.next()?);
            let value = halves.next().map_or(ArgumentValue::Flag, |value| match value.as_rule() {
                Rule::computed => ArgumentValue::Computed(row.part(&value).inside()),
                _ => ArgumentValue::Literal(row.part(&value)),
            });
            Some((key, value))
        });
        Some(Self::Command(CommandRow { whole, name, arguments: arguments.collect() }))
    }
}

/// The name of each case in an enum's list, and its value if it has one.
pub(super) fn cases(list: Piece<'_>) -> Vec<(Piece<'_>, Option<Piece<'_>>)> {
    let cases = list.text.split(',').filter_map(|case| list.locate(case).trimmed().non_empty());
    let halves = cases
        .map(|case| case.split_once('=').map_or((case, None), |(name, value)| (name, Some(value))));
    halves.map(|(name, value)| (name.trimmed(), value.map(Piece::trimmed))).collect()
}

/// The timing that the word after `on` names.
pub(super) fn timing(word: Piece<'_>) -> Timing {
    match word.text {
        "show" => Timing::Show,
        "reveal" => Timing::AfterReveal,
        _ => Timing::Advance,
    }
}

/// The keyword above a group of variants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariantsKind {
    Cycle,
    Shuffle,
    First,
    Once,
    Select,
}

impl VariantsKind {
    pub(super) fn new(row: Piece<'_>) -> Self {
        match row.text {
            "cycle:" => Self::Cycle,
            "shuffle:" => Self::Shuffle,
            "first:" => Self::First,
            "once:" => Self::Once,
            _ => Self::Select,
        }
    }
}
