//! Lowers what spans several rows: option groups, line groups, `if`, `once` and `enum`.

use super::rows::{Arrow, Guard, Said, Statement, StatementKind, YarnKind, YarnRow};
use super::{Lowering, Piece};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::formats::lookalike;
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

/// Whether a statement belongs to one above it, and so ends a block.
fn ends_block(statement: &Statement<'_>) -> bool {
    use StatementKind::{Case, Else, ElseIf, EndEnum, EndIf, EndOnce};
    matches!(statement.kind, Else | ElseIf(_) | EndIf | EndOnce | Case(_) | EndEnum)
}

impl<'a> Lowering<'a, '_> {
    /// All the steps of the body that has been opened.
    pub(super) fn steps(&mut self) -> Vec<Step> {
        let mut steps = self.block(Context::default());
        while let Some((piece, statement)) = self.peek_statement() {
            let message =
                format!("this `<<{}>>` belongs to nothing above it", statement.keyword.text);
            self.report.error(Code::Syntax, piece.span(), message);
            self.advance();
            steps.append(&mut self.block(Context::default()));
        }
        steps
    }

    fn peek(&self, context: Context) -> Option<&YarnRow<'a>> {
        self.body.ahead.as_ref().filter(|row| row.indent >= context.floor)
    }

    /// The next row, however it is indented, if it is a command of the language.
    fn peek_statement(&self) -> Option<(Piece<'a>, Statement<'a>)> {
        match self.body.ahead {
            Some(YarnRow { piece, kind: YarnKind::Statement(statement), .. }) => {
                Some((piece, statement))
            }
            _ => None,
        }
    }

    /// Statements up to a shallower row, or to a command that closes a block.
    fn block(&mut self, context: Context) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        // Whether the last step is a line that nothing has followed.
        let mut ends_in_line = false;
        while let Some(&YarnRow { piece, ref kind, .. }) = self.peek(context) {
            if context.depth > limits::DEPTH {
                self.report.error(Code::Limit, piece.span(), limits::too_deep("blocks are"));
                while self.advance().is_some() {}
                self.body.is_abandoned = true;
                break;
            }
            match *kind {
                YarnKind::Statement(ref statement) if ends_block(statement) => break,
                YarnKind::Blank | YarnKind::Comment => _ = self.advance(),
                YarnKind::Said(Said { arrow: Some(arrow), .. }) => {
                    let is_prompt = arrow == Arrow::Option && ends_in_line && !context.is_in_once;
                    if let Some(line) = steps.last_mut().filter(|_| is_prompt) {
                        mark_last_line(line);
                    }
                    let group = self.group(arrow, context);
                    // A lone option often stands for "go on", so only two with one step between are suspect.
                    if arrow == Arrow::Option
                        && matches!(&group.branches[..], [Branch { body: Body::Steps(body), .. }] if body.is_empty())
                    {
                        lookalike::check_split_menu(&steps, 1, self.report);
                    }
                    steps.push(group.at(piece.span()));
                    ends_in_line = false;
                }
                _ => {
                    ends_in_line = matches!(kind, YarnKind::Said(_));
                    self.step(context, &mut steps);
                }
            }
        }
        steps
    }

    /// Lowers the line or the command that comes next.
    fn step(&mut self, context: Context, steps: &mut Vec<Step>) {
        let Some(YarnRow { piece, kind, .. }) = self.advance() else { return };
        match kind {
            YarnKind::Said(said) => steps.push(self.conditional_line(&said)),
            YarnKind::Command(parts) => steps.extend(self.command(piece, &parts)),
            YarnKind::Statement(statement) => match statement.kind {
                StatementKind::If(guard) | StatementKind::Once(guard) => {
                    steps.push(self.branching(guard, piece, context));
                }
                StatementKind::Enum => self.enumeration(statement.code),
                _ => self.statement(&statement, piece.span(), steps),
            },
            _ => {}
        }
    }

    /// Options, or the items of a line group, each with its body.
    fn group(&mut self, arrow: Arrow, context: Context) -> Fork {
        let (mut items, mut is_bodiless) = (Vec::new(), false);
        while let Some(row) = self.peek(context) {
            match &row.kind {
                YarnKind::Said(said) if said.arrow == Some(arrow) => {}
                YarnKind::Comment => is_bodiless = false,
                // Spaces alone, after the body of a nested option, leave its group open.
                YarnKind::Blank if context.is_in_option && !is_bodiless && row.indent > 0 => {}
                _ => break,
            }
            let Some(YarnRow { indent, piece, kind: YarnKind::Said(said) }) = self.advance() else {
                continue;
            };
            let (gate, line) = match arrow {
                Arrow::Option => (self.option(&said), None),
                Arrow::Variant => self.variant(&said),
            };
            let floor =
                self.body.ahead.as_ref().map(|row| row.indent).filter(|under| *under > indent);
            let body = floor.map(|floor| self.option_body(floor, context)).unwrap_or_default();
            let steps = line.into_iter().chain(body).collect();
            items.push(Branch { gate, body: Body::Steps(steps), span: piece.span() });
            is_bodiless = floor.is_none();
        }
        match arrow {
            Arrow::Option => self.menu(items),
            Arrow::Variant => Fork::new(Rule::Saliency, items),
        }
    }

    fn option_body(&mut self, floor: usize, outer: Context) -> Vec<Step> {
        let blank = self.body.ahead.as_ref().filter(|row| matches!(row.kind, YarnKind::Blank));
        let (blank, taken) = (blank.map(|row| row.piece), self.body.taken);
        let steps =
            self.block(Context { floor, is_in_option: true, depth: outer.depth + 1, ..outer });
        if let Some(blank) = blank.filter(|_| self.body.taken == taken && !self.body.is_abandoned) {
            let message = "this line is indented under an option, but holds nothing";
            self.report.error(Code::Syntax, blank.span(), message).help("remove its spaces");
            self.report.fix_last(blank.span(), "");
        }
        steps
    }

    /// An `<<if>>` or a `<<once>>`, up to its end. Indentation means nothing to either.
    fn branching(&mut self, guard: Guard<'a>, opening: Piece<'a>, outer: Context) -> Step {
        let is_once = guard.is_once;
        let context = Context {
            floor: 0,
            is_in_once: outer.is_in_once || is_once,
            depth: outer.depth + 1,
            ..outer
        };
        let (mut gate, mut span) = (self.gate(guard, Once::Ever), opening.span());
        let (mut branches, mut has_else) = (Vec::with_capacity(1), false);
        let is_closed = loop {
            branches.push(Branch { gate, body: Body::Steps(self.block(context)), span });
            let Some((piece, next)) = self.peek_statement() else { break false };
            gate = match (next.kind, is_once) {
                (StatementKind::ElseIf(guard), false) if !has_else => self.gate(guard, Once::Ever),
                (StatementKind::Else, _) if !has_else => {
                    self.expect_nothing(&next);
                    has_else = true;
                    Gate::default()
                }
                (StatementKind::EndIf, false) | (StatementKind::EndOnce, true) => {
                    self.expect_nothing(&next);
                    self.advance();
                    break true;
                }
                _ => break false,
            };
            span = piece.span();
            self.advance();
        };
        // Past the limit on depth the rows are gone, and that has been said once.
        if !is_closed && !self.body.is_abandoned {
            let keyword = if is_once { "once" } else { "if" };
            let message = format!("this `<<{keyword}>>` has no `<<end{keyword}>>`");
            self.report.error(Code::Syntax, opening.span(), message);
        }
        Fork::new(Rule::First, branches).at(opening.span())
    }

    fn enumeration(&mut self, name: Piece<'a>) {
        let mut cases = Vec::new();
        while let Some(row) = &self.body.ahead {
            match row.kind {
                YarnKind::Blank | YarnKind::Comment => {}
                YarnKind::Statement(Statement { kind: StatementKind::Case(case), .. }) => {
                    cases.push(case);
                }
                YarnKind::Statement(Statement { kind: StatementKind::EndEnum, .. }) => {
                    self.advance();
                    return self.declare_enum(name, &cases);
                }
                _ => break,
            }
            self.advance();
        }
        let message = "an enum holds only `<<case>>`s, and ends with `<<endenum>>`";
        self.report.error(Code::Syntax, name.span(), message);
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
