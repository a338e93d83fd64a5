//! What a script whose types are inferred says about them. Linking weighs the claims of all scripts together.

use arcstr::Substr;

use super::Named;
use crate::base::source::Span;
use crate::base::value::{Name, Type, Value};

/// Something that has a type.
#[derive(Debug, Clone)]
pub(crate) enum Term {
    Known(Type),
    Variable(Named),
    /// What a function gives.
    Result(Name),
    /// `Enum.Case` or `.Case`.
    Case(Named),
    /// The enum of this name, as a declaration writes it.
    Enum(Named),
}

#[derive(Debug)]
pub(crate) enum Claim {
    /// Both have one type. The span is that of the second.
    Same(Term, Term, Span),
    /// It is a number or text.
    Addable(Term, Span),
    /// It is used, in a way that says nothing of its type.
    Used(Term),
    Call(Named, Vec<(Term, Span)>),
    Enum(Named, Vec<(Name, Value)>),
    /// No other line has this id. The text is what a shadow of it must say.
    Id(Named, Substr),
    /// A line with this id says the same.
    Shadow(Named, Substr),
}
