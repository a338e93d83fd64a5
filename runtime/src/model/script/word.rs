//! Commands that are written as words, as in a shell.

use crate::base::value::{Name, Value};
use crate::model::command::{Command, Mode};
use crate::model::expr::{Expr, dotnet_text};

/// A piece of such a command.
#[derive(Debug)]
pub(crate) enum Word {
    /// The spaces that end one word.
    Gap(Name),
    /// A quote, which makes its word text and is not part of it.
    Quote,
    /// Characters as written, and as meant.
    Text(Name, Name),
    Hole(Expr),
}

impl Word {
    /// Each word after the command's name, as an expression.
    #[cfg(feature = "tools")]
    pub(crate) fn arguments(pieces: &[Self], span: crate::base::source::Span) -> Vec<Expr> {
        use crate::model::expr::{Binary, Precision};
        let argument = |word: &[Self]| match word {
            [Self::Text(_, text)] => Expr::literal(typed_word(text), span),
            [Self::Hole(value)] => value.clone(),
            [Self::Quote, Self::Text(_, text), Self::Quote] => Expr::literal(text.as_str(), span),
            _ => word.iter().fold(Expr::literal("", span), |text, piece| match piece {
                Self::Text(_, more) => Expr::binary(
                    Precision::Double,
                    text,
                    Binary::Add,
                    Expr::literal(more.as_str(), span),
                ),
                Self::Hole(more) => {
                    Expr::binary(Precision::Double, text, Binary::Add, more.clone())
                }
                Self::Gap(_) | Self::Quote => text,
            }),
        };
        let words = pieces.split(|piece| matches!(piece, Self::Gap(_)));
        words.skip(1).filter(|word| !word.is_empty()).map(argument).collect()
    }

    /// The command that `pieces` spell. A hole that is a whole word keeps its value's type.
    pub(crate) fn spell_out(
        pieces: &[Self],
        mode: Mode,
        mut value: impl FnMut(&Expr) -> Value,
    ) -> Command {
        let (mut written, mut words) = (Name::new(), Vec::new());
        for pieces in pieces.split_inclusive(|piece| matches!(piece, Self::Gap(_))) {
            let (mut text, mut typed) = (String::new(), None);
            for piece in pieces {
                match piece {
                    Self::Gap(spaces) => written.push_str(spaces),
                    Self::Quote => written.push('"'),
                    Self::Text(as_written, as_meant) => {
                        written.push_str(as_written);
                        text.push_str(as_meant);
                    }
                    Self::Hole(expr) => {
                        let shown = dotnet_text(typed.insert(value(expr)));
                        written.push_str(&shown);
                        text.push_str(&shown);
                    }
                }
            }
            match (pieces, typed) {
                ([Self::Hole(_)] | [Self::Hole(_), Self::Gap(_)], Some(value))
                    if !words.is_empty() =>
                {
                    words.push(value);
                }
                _ if pieces.iter().any(|piece| matches!(piece, Self::Quote)) => {
                    words.push(Value::Text(text));
                }
                // A hole in the first word may hold a whole command.
                _ if words.is_empty() => words.extend(text.split_whitespace().map(typed_word)),
                _ => words.push(typed_word(&text)),
            }
        }
        let mut words = words.into_iter();
        let name = words.next().map_or_else(Name::new, |name| name.to_string().into());
        Command { positional: words.collect(), written: Some(written), ..Command::new(name, mode) }
    }
}

/// A word keeps its spelling where reading it as a value would lose some, as `007` would.
fn typed_word(word: &str) -> Value {
    match Value::from_word(word) {
        Value::Null => word.into(),
        // This is how Yarn itself prints them.
        _ if matches!(word, "True" | "False") => Value::Bool(word == "True"),
        Value::Number(_)
            if word.len() > 15
                || (word.starts_with('0')
                    && word[1..].starts_with(|c: char| c.is_ascii_digit())) =>
        {
            word.into()
        }
        value => value,
    }
}
