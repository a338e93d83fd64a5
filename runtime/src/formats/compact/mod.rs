//! The compact language: one statement a line, with a sigil or keyword in front.

mod block;
mod hints;
mod near_miss;
mod statement;

use foldhash::HashSet;
use pest::Parser;
use pest::iterators::Pair;

use super::piece::Piece;
use super::stamp::TextPlace;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::model::script::{Head, Node, NodeHead, Script};

#[derive(pest_derive::Parser)]
#[grammar = "formats/compact/compact.pest"]
struct Grammar;

/// A tab moves on to the next multiple of this.
const TAB: usize = 4;

fn indentation(line: &str) -> usize {
    let gap = line.chars().take_while(|c| c.is_whitespace());
    gap.fold(0, |width, c| if c == '\t' { (width / TAB + 1) * TAB } else { width + 1 })
}

impl<'a> Piece<'a> {
    fn parse_row(self) -> Option<Pair<'a, Rule>> {
        Grammar::parse(Rule::line, self.text).ok()?.next()
    }

    /// What follows the sigil of a line that is one.
    fn after_sigil(self) -> Self {
        self.parse_row()
            .and_then(|line| line.into_inner().last())
            .map_or(self, |rest| self.part(&rest))
    }
}

/// A line that is not blank, a comment, a speaker or the script's id.
#[derive(Debug, Clone, Copy)]
struct Row<'a> {
    indent: usize,
    piece: Piece<'a>,
}

struct Reader<'a, 'r> {
    report: &'r mut Report<'a>,
    head: Head,
    speakers: HashSet<&'a str>,
    rows: Vec<Row<'a>>,
    next: usize,
}

/// Where a text's `#line:` goes: at the end of its row, or inside the quotes of a question.
pub(super) fn id_place(_script: &str, text: TextPlace) -> usize {
    if text.is_question { text.words.range().end } else { text.step.range().end }
}

pub(super) fn read(report: &mut Report<'_>) -> Option<Script> {
    crate::base::version::accepts_comment(report).then_some(())?;
    let head = Head { id: super::default_id(report.source), ..Head::default() };
    let mut reader =
        Reader { report, head, speakers: HashSet::default(), rows: Vec::new(), next: 0 };
    // Speakers may be declared anywhere, and decide what the other lines mean.
    reader.gather();
    reader.preamble();
    let nodes: Vec<_> = std::iter::from_fn(|| reader.node()).collect();
    if nodes.is_empty() && !reader.report.found.iter().any(|problem| problem.is_error()) {
        reader
            .report
            .error(Code::Missing, Span::default(), "the script has no nodes")
            .help("start one with a line like `:: start`");
    }
    Some(Script { head: reader.head, nodes })
}

impl<'a> Reader<'a, '_> {
    fn gather(&mut self) {
        let mut id = None;
        let mut lines = self.report.source.lines();
        while let Some((start, text)) = lines.next() {
            let mut piece = Piece { text, start }.trimmed();
            let indent = indentation(text);
            near_miss::no_break_space(piece, self.report);
            match piece.text.as_bytes() {
                [] | [b'/', b'/', ..] => {}
                _ if !super::fits_line(text, start, self.report) => {}
                [b'#', ..] => self.id(piece, &mut id),
                [b'@', ..] => self.speaker(piece),
                _ => {
                    // A sequence that only opens its brace takes all up to a lone `}` that is no deeper.
                    if piece.text.strip_prefix("sequence").is_some_and(|rest| rest.trim() == "{") {
                        let last = lines
                            .find(|(_, line)| line.trim() == "}" && indentation(line) <= indent)
                            .map(|(at, line)| at + line.trim_end().len());
                        piece.text = &self.report.source.text()
                            [piece.start..last.unwrap_or(start + text.len())];
                    }
                    self.rows.push(Row { indent, piece });
                }
            }
        }
    }

    fn id(&mut self, line: Piece<'a>, earlier: &mut Option<Piece<'a>>) {
        const COMMENTS: &str =
            "a comment starts with `//`, and text that starts with `#` needs `\\#`";
        let (id, fields) = hints::split_meta(line.after_sigil());
        match earlier {
            Some(earlier) => self
                .report
                .error(
                    Code::Duplicate,
                    line.span(),
                    format!("the script already has the id `{}`", earlier.text),
                )
                .help(COMMENTS),
            None if id.text.is_empty() => self
                .report
                .error(Code::Missing, line.span(), "`#` needs the script's id after it")
                .help(COMMENTS),
            None => {
                if id.text.contains(char::is_whitespace)
                    || !self.rows.iter().all(|row| row.piece.text.starts_with("declare"))
                {
                    self.report
                        .warn(
                            Code::NearMiss,
                            line.span(),
                            format!("this makes `{}` the script's id", id.text),
                        )
                        .help(COMMENTS);
                }
                (self.head.id, self.head.fields, *earlier) = (id.named(), fields, Some(id));
            }
        }
    }

    /// The next row, unless it starts a node.
    fn peek(&self) -> Option<Row<'a>> {
        self.rows.get(self.next).copied().filter(|row| !row.piece.text.starts_with("::"))
    }

    fn preamble(&mut self) {
        if let Some(step) = self.block(None, 0).first() {
            self.report
                .error(Code::Syntax, step.span, "this is before the first node")
                .help("start a node above it, with a line like `:: start`");
        }
    }

    fn node(&mut self) -> Option<Node> {
        let line = self.rows.get(self.next)?.piece;
        let ((id, fields), errors) =
            (hints::split_meta(line.after_sigil()), self.report.found.len());
        self.next += 1;
        if id.text.is_empty() || id.text.contains(char::is_whitespace) {
            self.report.error(
                Code::Syntax,
                line.span(),
                "a node's name is one word, as in `:: north-gate`",
            );
        }
        let steps = self.block(None, 0);
        if steps.is_empty() && self.report.found.len() == errors {
            self.report
                .error(Code::Missing, line.span(), format!("the node `{}` has no steps", id.text))
                .help("give it a line, or `end`");
        }
        Some(Node { head: NodeHead { id: id.named(), fields, ..NodeHead::default() }, steps })
    }
}
