//! Logic in a script: our own expressions, Rust predicates, and source in another language.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use ecow::EcoString;

use crate::base::diagnostic::Address;
use crate::base::source::Span;
use crate::model::expr::{Expr, Fault};

#[derive(Debug, Clone)]
pub(crate) enum Logic {
    Expr(Expr),
    Predicate(Predicate, Span),
    Foreign(Box<Foreign>),
}

impl Logic {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Expr(expr) => expr.span,
            Self::Predicate(_, span) => *span,
            Self::Foreign(foreign) => foreign.span,
        }
    }
}

impl fmt::Display for Logic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expr(expr) => expr.fmt(f),
            Self::Predicate(..) => f.write_str("<predicate>"),
            Self::Foreign(foreign) => f.write_str(&foreign.source),
        }
    }
}

/// A condition written in Rust. It reads the variables, so only the host knows its type.
#[derive(Clone)]
pub(crate) struct Predicate(pub(crate) Arc<dyn Any + Send + Sync>);

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Predicate")
    }
}

/// Source in Rhai or Lua. The engine that runs it lives outside the story.
#[derive(Debug, Clone)]
pub(crate) struct Foreign {
    pub(crate) source: EcoString,
    pub(crate) program: Program,
    pub(crate) span: Span,
    /// The ids of the conversation and the entry that it belongs to, in a graph.
    pub(crate) entry: Option<(i64, i64)>,
}

#[derive(Debug, Clone)]
pub(crate) enum Program {
    #[cfg(feature = "rhai")]
    Rhai(Arc<rhai::AST>),
    /// A chunk that is known to compile.
    #[cfg(feature = "any-lua")]
    Lua(EcoString),
    /// It fails whenever it runs, for this reason.
    Broken(EcoString),
}

impl Foreign {
    /// The entry that the source belongs to, in a graph.
    pub(crate) fn address(&self) -> Option<Address> {
        self.entry.map(|(conversation, entry)| Address::Entry { conversation, entry })
    }

    /// A failure of this source.
    pub(crate) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { address: self.address().map(Box::new), ..Fault::new(message) }
    }
}
