//! Statements that span several rows: option groups, line groups, `if`, `once` and `enum`.

use super::row::Said;
use super::{Piece, Reader, Row, RowKind};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::model::script::{Body, Branch, Fork, Gate, Once, Rule, Step, StepKind};

/// What a block is inside of.
#[derive(Debug, Clone, Copy, Default)]
struct Context {
    /// The indentation of the option body that it is, below which it ends.
    floor: usize,
    is_in_option: bool,
    is_in_once: bool,
    depth: usize,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn body(&mut self) -> Vec<Step> {
        let mut steps = self.block(Context::default());
        while let Some(Row { piece, kind: RowKind::Keyword(keyword, _), .. }) =
            self.rows.get(self.next)
        {
            self.report.error(
                Code::Syntax,
                piece.span(),
                format!("this `<<{keyword}>>` belongs to nothing above it"),
            );
            self.next += 1;
            steps.append(&mut self.block(Context::default()));
        }
        steps
    }

    fn peek(&self, context: Context) -> Option<&Row<'a>> {
        self.rows.get(self.next).filter(|row| row.indent >= context.floor)
    }

    /// Statements up to a shallower row, or to a command that closes a block.
    fn block(&mut self, context: Context) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        // Whether the last step is a line that nothing has followed.
        let mut ends_in_line = false;
        while let Some(Row { piece, kind, .. }) = self.peek(context).cloned() {
            if context.depth > limits::DEPTH {
                self.report.error(Code::Limit, piece.span(), limits::too_deep("blocks are"));
                self.rows.clear();
                break;
            }
            let is_line = matches!(&kind, RowKind::Said(said) if said.arrow.is_none());
            match kind {
                RowKind::Keyword(
                    "else" | "elseif" | "endif" | "endonce" | "case" | "endenum",
                    _,
                ) => break,
                RowKind::Blank | RowKind::Comment => {
                    self.next += 1;
                    continue;
                }
                RowKind::Said(Said { arrow: Some(arrow), .. }) => {
                    if let Some(line) = steps
                        .last_mut()
                        .filter(|_| arrow == "->" && ends_in_line && !context.is_in_once)
                    {
                        mark_last_line(line);
                    }
                    steps.push(self.group(arrow, piece, context));
                }
                kind => {
                    self.next += 1;
                    match kind {
                        RowKind::Keyword(keyword @ ("if" | "once"), code) => {
                            steps.push(self.branching(keyword, code, piece, context));
                        }
                        RowKind::Keyword("enum", name) => self.enumeration(name),
                        RowKind::Keyword(keyword, code) => {
                            self.statement(keyword, code, piece.span(), &mut steps);
                        }
                        RowKind::Words(words) => steps.extend(self.command(words)),
                        RowKind::Said(said) => steps.push(self.conditional_line(&said)),
                        RowKind::Blank | RowKind::Comment => {}
                    }
                }
            }
            ends_in_line = is_line;
        }
        steps
    }

    /// Options, or the items of a line group, each with its body.
    fn group(&mut self, arrow: &str, first: Piece<'a>, context: Context) -> Step {
        let (mut items, mut is_bodiless) = (Vec::new(), false);
        while let Some(Row { indent, piece, kind }) = self.peek(context).cloned() {
            match kind {
                RowKind::Said(said) if said.arrow == Some(arrow) => {
                    self.next += 1;
                    let (gate, line) = if arrow == "->" {
                        (self.option(&said), None)
                    } else {
                        self.variant(&said)
                    };
                    let floor = self
                        .rows
                        .get(self.next)
                        .map(|row| row.indent)
                        .filter(|under| *under > indent);
                    let steps = line.into_iter().chain(
                        floor.map(|floor| self.option_body(floor, context)).unwrap_or_default(),
                    );
                    items.push(Branch {
                        gate,
                        body: Body::Steps(steps.collect()),
                        span: piece.span(),
                    });
                    is_bodiless = floor.is_none();
                    continue;
                }
                RowKind::Comment => is_bodiless = false,
                // Spaces alone, after the body of a nested option, leave its group open.
                RowKind::Blank if context.is_in_option && !is_bodiless && indent > 0 => {}
                _ => break,
            }
            self.next += 1;
        }
        if arrow == "->" { self.menu(items) } else { Fork::new(Rule::Saliency, items) }
            .at(first.span())
    }

    fn option_body(&mut self, floor: usize, outer: Context) -> Vec<Step> {
        let first = self.next;
        let steps =
            self.block(Context { floor, is_in_option: true, depth: outer.depth + 1, ..outer });
        if let Some(rows @ [blank, ..]) = self.rows.get(first..self.next)
            && rows.iter().all(|row| matches!(row.kind, RowKind::Blank))
        {
            self.report
                .error(
                    Code::Syntax,
                    blank.piece.span(),
                    "this line is indented under an option, but holds nothing",
                )
                .help("remove its spaces");
        }
        steps
    }

    /// An `<<if>>` or a `<<once>>`, up to its end. Indentation means nothing to either.
    fn branching(
        &mut self,
        keyword: &str,
        code: Piece<'a>,
        opening: Piece<'a>,
        outer: Context,
    ) -> Step {
        let is_once = keyword == "once";
        let end = if is_once { "endonce" } else { "endif" };
        let context = Context {
            floor: 0,
            is_in_once: outer.is_in_once || is_once,
            depth: outer.depth + 1,
            ..outer
        };
        let mut gate = if is_once {
            self.once_gate(code, Once::Ever)
        } else {
            Gate { condition: self.condition(code), ..Gate::default() }
        };
        let (mut branches, mut span, mut has_else) = (Vec::with_capacity(1), opening.span(), false);
        loop {
            branches.push(Branch { gate, body: Body::Steps(self.block(context)), span });
            let Some(Row { piece, kind: RowKind::Keyword(next, code), .. }) =
                self.rows.get(self.next).cloned()
            else {
                break;
            };
            gate = match next {
                "elseif" if !is_once && !has_else => {
                    Gate { condition: self.condition(code), ..Gate::default() }
                }
                "else" if !has_else => Gate::default(),
                _ if next == end => {
                    self.next += 1;
                    self.expect_nothing(next, code);
                    return Fork::new(Rule::First, branches).at(opening.span());
                }
                _ => break,
            };
            if next == "else" {
                self.expect_nothing(next, code);
            }
            (self.next, span, has_else) = (self.next + 1, piece.span(), next == "else");
        }
        // Past the limit on depth the rows are gone, and that has been said once.
        if !self.rows.is_empty() {
            self.report.error(
                Code::Syntax,
                opening.span(),
                format!("this `<<{keyword}>>` has no `<<{end}>>`"),
            );
        }
        Fork::new(Rule::First, branches).at(opening.span())
    }

    fn enumeration(&mut self, name: Piece<'a>) {
        let mut cases = Vec::new();
        loop {
            self.next += 1;
            match self.rows.get(self.next - 1).map(|row| &row.kind) {
                Some(RowKind::Blank | RowKind::Comment) => {}
                Some(RowKind::Keyword("case", case)) => cases.push(*case),
                Some(RowKind::Keyword("endenum", _)) => return self.declare_enum(name, &cases),
                _ => break,
            }
        }
        self.next -= 1;
        self.report.error(
            Code::Syntax,
            name.span(),
            "an enum holds only `<<case>>`s, and ends with `<<endenum>>`",
        );
    }
}

/// Tags the line that options follow, even one with a condition of its own.
fn mark_last_line(step: &mut Step) {
    match &mut step.kind {
        StepKind::Line(line) => line.hints_mut().meta.push("lastline", true),
        StepKind::Fork(fork) => {
            if let Some(Body::Steps(steps)) =
                fork.branches.first_mut().map(|branch| &mut branch.body)
            {
                steps.iter_mut().for_each(mark_last_line);
            }
        }
        _ => {}
    }
}
