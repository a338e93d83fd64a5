//! Collects the problems of one file.

use std::ops::Range;

use super::{Code, Diagnostic, Severity};
use crate::base::source::{Source, Span};

/// The problems found so far in one source.
pub(crate) struct Report<'a> {
    pub(crate) source: &'a Source,
    pub(crate) found: Vec<Diagnostic>,
}

impl<'a> Report<'a> {
    pub(crate) fn new(source: &'a Source) -> Self {
        Self { source, found: Vec::new() }
    }

    pub(crate) fn add(
        &mut self,
        severity: Severity,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.found.push_mut(self.source.diagnostic(severity, code, span.range(), message))
    }

    pub(crate) fn error(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.add(Severity::Error, code, span, message)
    }

    pub(crate) fn warn(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.add(Severity::Warning, code, span, message)
    }

    /// Gives the problem that was added last a second place, and says what is written there.
    pub(crate) fn relate_last(&mut self, span: Span, message: &str) {
        if let Some(problem) = self.found.last_mut() {
            problem.relate(self.source.location(span.range()), message);
        }
    }

    /// Gives the problem that was added last a fix, which puts `text` in place of `span`.
    pub(crate) fn fix_last(&mut self, span: Span, text: &str) {
        let title = match text {
            "" => "Remove it".to_owned(),
            " " => "Change to a plain space".to_owned(),
            _ => format!("Change to `{text}`"),
        };
        // A script that is built in Rust has no columns to change.
        if let Some(problem) = self.found.last_mut().filter(|_| self.source.is_file()) {
            problem.fix(title, self.source.location(span.range()), text);
        }
    }

    /// Where `piece`, which was read from `span`, stands in the source.
    pub(crate) fn origin(&self, piece: &str, span: Span) -> Origin {
        let find = |written: &str| if written == piece { Some(0) } else { written.find(piece) };
        match self.source.text().get(span.range()).and_then(find) {
            Some(offset) => Origin::At(span.range().start + offset),
            None => Origin::Within(span),
        }
    }
}

/// Maps offsets in a piece of text, such as an expression, to its file.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Origin {
    /// The piece stands verbatim from this byte on.
    At(usize),
    /// The piece was unescaped from this span, so offsets in it are lost.
    Within(Span),
}

impl Origin {
    pub(crate) fn span(self, range: Range<usize>) -> Span {
        match self {
            Self::At(start) => Span::from(start + range.start..start + range.end),
            Self::Within(span) => span,
        }
    }

    /// The span of a pair that was parsed from the piece.
    pub(crate) fn of<R: pest::RuleType>(self, pair: &pest::iterators::Pair<'_, R>) -> Span {
        self.span(pair.as_span().start()..pair.as_span().end())
    }

    /// The origin of the part of the piece that starts at `offset`.
    pub(crate) fn skip(self, offset: usize) -> Self {
        match self {
            Self::At(start) => Self::At(start + offset),
            within @ Self::Within(_) => within,
        }
    }
}
