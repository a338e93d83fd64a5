//! Keeps the text that a builder is given, so that it has a source as a file does.

use std::panic::Location;

use super::Condition;
use crate::base::diagnostic::{Code, Diagnostic, Origin, Report, Severity};
use crate::base::source::{Source, Span};
use crate::model::expr::{self, Dialect, Expr, variable_name};
use crate::model::script::{Logic, Named};

/// The text of every call so far, so that a problem is reported at the line of Rust that gave it.
#[derive(Debug)]
pub(super) struct CallLog {
    pub(super) source: Source,
    pub(super) found: Vec<Diagnostic>,
}

impl CallLog {
    #[track_caller]
    pub(super) fn read<T>(
        &mut self,
        text: &str,
        read: impl FnOnce(&str, Span, &mut Report<'_>) -> T,
    ) -> T {
        let span = self.source.append(text, Location::caller().line());
        let mut report = Report::new(&self.source);
        let result = read(text, span, &mut report);
        self.found.append(&mut report.found);
        result
    }

    pub(super) fn refuse(&mut self, code: Code, span: Span, message: &str) {
        self.found.push(self.source.diagnostic(Severity::Error, code, span.range(), message));
    }

    #[track_caller]
    pub(super) fn named(&mut self, name: &str) -> Named {
        self.read(name, |name, span, _| Named::new(name, span))
    }

    #[track_caller]
    pub(super) fn variable(&mut self, name: &str) -> Named {
        self.named(&variable_name(name))
    }

    #[track_caller]
    pub(super) fn expression(&mut self, text: &str) -> Expr {
        self.read(text, |text, span, report| {
            expr::parse(text, Origin::At(span.range().start), Dialect::Cueline, report)
                .unwrap_or_else(|| Expr::literal((), span))
        })
    }

    #[track_caller]
    pub(super) fn condition(&mut self, Condition(condition): Condition) -> Logic {
        match condition {
            Ok(text) => Logic::Expr(self.expression(&text)),
            Err(predicate) => Logic::Predicate(predicate, self.named("<predicate>").span),
        }
    }
}
