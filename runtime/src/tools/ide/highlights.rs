//! The colours of a file.

use super::{Analysis, Kind};
use crate::base::diagnostic::Location;
use crate::base::value::Value;
use crate::formats::editing::Mark;
use crate::model::expr::ExprKind;
use crate::model::markup::Part;

/// What a piece of a file is, for its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Highlight {
    /// A word of this kind.
    Word(Kind),
    /// A comment.
    Comment,
    /// A number in an expression.
    Number,
    /// Quoted text in an expression.
    Text,
}

impl Analysis<'_> {
    /// The pieces of a file that have a colour, in order. None overlaps another, or has several lines.
    pub fn highlights(self, file: &str) -> Vec<(Location, Highlight)> {
        let Some(source) = self.source(file) else { return Vec::new() };
        let text = source.text();
        // Each layer is painted over the last, byte by byte.
        let mut painted = vec![None; text.len()];
        let mut paint = |bytes: std::ops::Range<usize>, highlight| {
            if text.get(bytes.clone()).is_some() {
                painted[bytes].fill(highlight);
            }
        };
        if let Some(editing) = Self::editing(file) {
            for (span, mark) in (editing.marks)(text, &self.manifest.options) {
                let highlight = match mark {
                    Mark::Plain => None,
                    Mark::Comment => Some(Highlight::Comment),
                    Mark::Keyword => Some(Highlight::Word(Kind::Keyword)),
                    Mark::Hint => Some(Highlight::Word(Kind::Key)),
                    Mark::Face => Some(Highlight::Word(Kind::Face)),
                };
                paint(span.range(), highlight);
            }
            for unit in self.unit(file).map(|unit| &self.story.units[unit as usize]).iter() {
                for part in unit.texts().flat_map(|text| &text.template.parts) {
                    if let Part::Tag(tag) | Part::Select(_, tag) = part {
                        paint(tag.span.range(), Some(Highlight::Word(Kind::Tag)));
                    }
                }
                unit.expressions(&mut |whole| {
                    whole.walk(&mut |expr| {
                        let highlight = match &expr.kind {
                            ExprKind::Literal(Value::Number(_)) => Highlight::Number,
                            ExprKind::Literal(Value::Text(_)) => Highlight::Text,
                            ExprKind::Literal(_) => Highlight::Word(Kind::Value),
                            ExprKind::Variable(_) => Highlight::Word(Kind::Variable),
                            _ => return,
                        };
                        paint(expr.span.range(), Some(highlight));
                    });
                });
            }
        }
        for mention in self.mentions(&source) {
            let sigil = usize::from(text[..mention.bytes.start].ends_with('$'));
            let bytes = mention.bytes.start - sigil..mention.bytes.end;
            paint(bytes, Some(Highlight::Word(mention.symbol.kind())));
        }
        text.match_indices('\n').for_each(|(at, _)| painted[at] = None);
        let (mut pieces, mut start) = (Vec::new(), 0);
        for run in painted.chunk_by(|one, other| one == other) {
            let piece = &text[start..start + run.len()];
            let first = start + piece.len() - piece.trim_start().len();
            let colored = run[0].filter(|_| !piece.trim().is_empty());
            pieces
                .extend(colored.map(|it| (source.location(first..first + piece.trim().len()), it)));
            start += run.len();
        }
        pieces
    }
}
