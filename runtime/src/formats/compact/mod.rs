//! The compact language: one statement a line, with a sigil or keyword in front.
//!
//! `rows` parses the text, and cannot fail. The other files lower its rows to the model, and report
//! what is wrong with them.

mod block;
mod editing;
mod enums;
mod hint_miss;
mod near_miss;
mod respell;
mod rows;
mod said;
mod statement;

pub(super) use editing::EDITING;
use rows::{Cast, CompactKind, CompactRow, RawRow, RowRole, Tagged};

use super::Options;
use super::piece::Piece;
use super::stamp::TextPlace;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::base::version;
use crate::model::script::{Head, Node, NodeHead, Script};

/// Turns the rows of one script into the model, as they are parsed.
struct Lowering<'a, 'r> {
    report: &'r mut Report<'a>,
    head: Head,
    cast: Cast<'a>,
    options: &'a Options,
    /// The rows of nodes that are still to be parsed.
    body: &'r mut dyn Iterator<Item = RawRow<'a>>,
    /// The next of those rows, parsed already.
    ahead: Option<CompactRow<'a>>,
    /// The first row of the variant that is being lowered, if any.
    variant: Option<block::VariantStart>,
}

pub(super) fn read<'a>(options: &'a Options, report: &mut Report<'a>) -> Option<Script> {
    version::accepts_comment(report).then_some(())?;
    let (text, id) = (report.source.text(), super::default_id(report.source));
    let mut lowering = Lowering {
        report,
        head: Head { id, ..Head::default() },
        cast: options.cast.iter().map(|(id, _)| id.as_str()).collect(),
        options,
        body: &mut rows::split(text).filter(|row| row.role == RowRole::Body),
        ahead: None,
        variant: None,
    };
    // Speakers may be declared anywhere, and decide what the other rows mean.
    lowering.head_rows(rows::split(text));
    lowering.advance();
    lowering.preamble();
    let nodes: Vec<_> = std::iter::from_fn(|| lowering.node()).collect();
    if nodes.is_empty()
        && lowering.head.claims.is_empty()
        && lowering.head.declarations.is_empty()
        && !lowering.report.found.iter().any(|problem| problem.is_error())
    {
        lowering
            .report
            .error(Code::Missing, Span::default(), "the script has no nodes")
            .help("start one with a line like `:: start`");
    }
    Some(Script { head: lowering.head, nodes })
}

/// Where a text's `#line:` goes: at the end of its row, or inside the quotes of a question.
pub(super) fn id_place(_script: &str, text: TextPlace) -> usize {
    if text.is_question { text.words.range().end } else { text.step.range().end }
}

impl<'a> Lowering<'a, '_> {
    /// Lowers the id and the speakers, and reports what is wrong with any row as a line of text.
    fn head_rows(&mut self, rows: impl Iterator<Item = RawRow<'a>>) {
        let (mut id, mut is_at_top) = (None, true);
        for row in rows.filter(|row| row.role != RowRole::Unclosed) {
            near_miss::no_break_space(row.line.trimmed(), self.report);
            match row.role {
                RowRole::TooLong => super::report_long_line(row.line, self.report),
                RowRole::Body => {
                    is_at_top = is_at_top
                        && ["declare", "enum"].iter().any(|it| row.piece.text.starts_with(it));
                }
                RowRole::Head => match row.parse(&self.cast).kind {
                    CompactKind::Id(name) => self.id(row.piece, &name, is_at_top, &mut id),
                    CompactKind::Speaker(speaker) => self.speaker(row.piece, &speaker),
                    _ => {}
                },
                RowRole::Blank | RowRole::Comment | RowRole::Unclosed => {}
            }
        }
    }

    fn id(
        &mut self,
        row: Piece<'a>,
        name: &Tagged<'a>,
        is_at_top: bool,
        earlier: &mut Option<Piece<'a>>,
    ) {
        const COMMENTS: &str =
            "a comment starts with `//`, and text that starts with `#` needs `\\#`";
        let id = name.text;
        match earlier {
            Some(earlier) => {
                let message = format!("the script already has the id `{}`", earlier.text);
                self.report.error(Code::Duplicate, row.span(), message).help(COMMENTS);
                self.report.relate_last(earlier.span(), "the first id");
            }
            None if id.text.is_empty() => self
                .report
                .error(Code::Missing, row.span(), "`#` needs the script's id after it")
                .help(COMMENTS),
            None => {
                if id.text.contains(char::is_whitespace) || !is_at_top {
                    let message = format!("this makes `{}` the script's id", id.text);
                    self.report.warn(Code::NearMiss, row.span(), message).help(COMMENTS);
                }
                self.head.id = id.named();
                self.head.fields = said::fields(&name.tags);
                *earlier = Some(id);
            }
        }
    }

    /// Gives the next row, and parses the one after it.
    fn advance(&mut self) -> Option<CompactRow<'a>> {
        let next = self.body.next().map(|row| row.parse(&self.cast));
        std::mem::replace(&mut self.ahead, next)
    }

    fn preamble(&mut self) {
        while let Some(row) = self.ahead.take_if(|row| {
            matches!(row.kind, CompactKind::Enum { .. } | CompactKind::Declare { .. })
        }) {
            match &row.kind {
                CompactKind::Enum { name, cases } => self.enumeration(*name, cases),
                declaration => _ = self.statement(declaration, row.piece.span()),
            }
            self.advance();
        }
        if let Some(step) = self.block(None, 0).first() {
            self.report
                .error(Code::Syntax, step.span, "this is before the first node")
                .help("start a node above it, with a line like `:: start`");
        }
    }

    /// The next node. A block at the top ends only where a node starts, or with the script.
    fn node(&mut self) -> Option<Node> {
        let CompactRow { piece, kind: CompactKind::Node(name), .. } = self.advance()? else {
            return None;
        };
        let (id, problems) = (name.text, self.report.found.len());
        if id.text.is_empty() || id.text.contains(char::is_whitespace) {
            let message = "a node's name is one word, as in `:: north-gate`";
            self.report.error(Code::Syntax, piece.span(), message);
        }
        let steps = self.block(None, 0);
        if steps.is_empty() && self.report.found.len() == problems {
            self.report
                .error(Code::Missing, piece.span(), format!("the node `{}` has no steps", id.text))
                .help("give it a line, or `end`");
        }
        let fields = said::fields(&name.tags);
        Some(Node { head: NodeHead { id: id.named(), fields, ..NodeHead::default() }, steps })
    }
}
