//! Lowers what spans several rows: menus, `if`, variants, and what hangs under a line.

use super::rows::{CompactKind, CompactRow, Said, VariantsKind};
use super::{Lowering, Piece};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::formats::logic::rhai_sequence;
use crate::formats::lookalike;
use crate::model::script::{
    Body, Branch, Fork, Gate, Logic, MenuHints, Once, Rule, Sequence, Step, StepKind, Target,
};

/// How many steps between two options may be the first one's body, left unindented.
const LONGEST_BODY: usize = 6;

/// The row that a variant starts with. The variant ends at the next row that is no deeper.
#[derive(Clone, Copy)]
pub(super) struct VariantStart {
    byte: usize,
    indent: usize,
}

impl<'a> Lowering<'a, '_> {
    /// The statements that are indented past `parent`, or all that are left of the node.
    pub(super) fn block(&mut self, parent: Option<usize>, depth: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some(row) = self.peek_under(parent) {
            let span = row.piece.span();
            if depth > limits::DEPTH {
                self.report.error(Code::Limit, span, limits::too_deep("blocks are"));
                while self.ahead.as_ref().is_some_and(|row| self.is_under(row, parent)) {
                    self.advance();
                }
            } else if let CompactKind::Option(_) | CompactKind::Prompt(_) = row.kind {
                let first = row.piece;
                if let CompactKind::Option(_) = row.kind {
                    lookalike::check_split_menu(&steps, LONGEST_BODY, self.report);
                }
                steps.push(self.menu(first, parent, depth));
            } else if let Some(row) = self.advance() {
                self.step(row, depth, &mut steps);
            }
        }
        steps
    }

    fn is_under(&self, row: &CompactRow<'_>, parent: Option<usize>) -> bool {
        let is_inside =
            |start: VariantStart| row.piece.start == start.byte || row.indent > start.indent;
        Some(row.indent) > parent && self.variant.is_none_or(is_inside)
    }

    /// The next row, if it is indented past `parent` and starts no node.
    fn peek_under(&self, parent: Option<usize>) -> Option<&CompactRow<'a>> {
        let row = self.ahead.as_ref()?;
        (self.is_under(row, parent) && !matches!(row.kind, CompactKind::Node(_))).then_some(row)
    }

    /// Takes the next row, if it is under `parent` and is wanted.
    fn take(
        &mut self,
        parent: Option<usize>,
        is_wanted: fn(&CompactKind<'_>) -> bool,
    ) -> Option<CompactRow<'a>> {
        self.peek_under(parent).filter(|row| is_wanted(&row.kind))?;
        self.advance()
    }

    /// Lowers the statement that starts with `row`, which has just been taken.
    fn step(&mut self, row: CompactRow<'a>, depth: usize, steps: &mut Vec<Step>) {
        let CompactRow { indent, piece, kind } = row;
        let has_body = self.peek_under(Some(indent)).is_some();
        let line = steps.last_mut().and_then(|step| {
            if let StepKind::Line(line) = &mut step.kind { Some(line) } else { None }
        });
        match (kind, line) {
            (CompactKind::Prose(said), _) => {
                if has_body {
                    self.check_head(piece);
                }
                steps.push(self.prose(&said));
            }
            (CompactKind::Escaped(said), _) => steps.push(self.narration(&said)),
            (CompactKind::If(condition), _) if has_body => {
                steps.push(self.branching(piece, indent, condition, depth));
            }
            (CompactKind::Variants(kind), _) if has_body => {
                steps.push(self.variants(kind, indent, depth).at(piece.span()));
            }
            (CompactKind::Timed(timing, action), Some(line)) => {
                line.hints_mut()
                    .actions
                    .extend(self.action(&action).map(|action| (timing, action)));
            }
            (CompactKind::Sequence(Some(rhai)), Some(line)) => {
                let sequence = rhai_sequence(rhai.text, rhai.span(), self.report);
                if let Some(Sequence::Foreign(earlier)) =
                    line.hints_mut().sequence.replace(sequence)
                {
                    self.report.error(
                        Code::Duplicate,
                        piece.span(),
                        "this line already has a sequence",
                    );
                    self.report.relate_last(earlier.span, "the earlier sequence");
                }
            }
            (CompactKind::Sequence(_), _) if piece.text.ends_with('{') => self
                .report
                .error(Code::Syntax, piece.span(), "this sequence is never closed")
                .help("close it with a `}` on a line of its own, indented like `sequence`"),
            (CompactKind::If(_) | CompactKind::Variants(_), _) => {
                steps.push(self.misplaced(piece, "indent the lines that belong to it"));
            }
            (CompactKind::Enum { .. }, _) => {
                steps.push(self.misplaced(piece, "an enum goes above the first node"));
            }
            (CompactKind::ElseIf(_) | CompactKind::Else, _) => steps.push(
                self.misplaced(piece, "it must follow an `if:` block, with the same indentation"),
            ),
            (CompactKind::Timed(..) | CompactKind::Sequence(_), _) => steps.push(
                self.misplaced(piece, "it must come straight after the line that it belongs to"),
            ),
            (kind, _) => steps.extend(self.statement(&kind, piece.span())),
        }
    }

    fn misplaced(&mut self, piece: Piece<'a>, help: &str) -> Step {
        self.report.warn(Code::NearMiss, piece.span(), "this is shown as narration").help(help);
        self.narration(&Said::narration(piece, &self.cast))
    }

    /// The menu that starts with the next row, which is `first`.
    fn menu(&mut self, first: Piece<'a>, parent: Option<usize>, depth: usize) -> Step {
        let mut hints = MenuHints { rechecks: true, ..MenuHints::default() };
        if let Some(CompactRow { kind: CompactKind::Prompt(said), .. }) =
            self.take(parent, |kind| matches!(kind, CompactKind::Prompt(_)))
        {
            hints.prompt = self.line(&said);
            hints.timeout = self.timeout(&said);
        }
        let mut branches = Vec::new();
        while let Some(CompactRow { indent, piece, kind: CompactKind::Option(option) }) =
            self.take(parent, |kind| matches!(kind, CompactKind::Option(_)))
        {
            let (gate, target) = self.option(&option);
            let mut steps = self.block(Some(indent), depth + 1);
            steps.extend(
                target.map(|node| StepKind::Jump(Target::named(node.named())).at(node.span())),
            );
            branches.push(Branch { gate, body: Body::Steps(steps), span: piece.span() });
        }
        if branches.is_empty() {
            self.report
                .error(Code::Missing, first.span(), "this prompt has no options")
                .help("put lines that start with `?` straight after it");
        }
        if let (Some(default), None) =
            (branches.iter().find(|branch| branch.gate.is_default), hints.timeout)
        {
            let message = "`#default` does nothing, since the menu is not timed";
            self.report
                .warn(Code::NearMiss, default.span, message)
                .help("put `?? timeout=5` above the options");
        }
        Fork::menu(branches, hints).at(first.span())
    }

    /// The branch of an `if:`, `else if:` or `else:` row, with its body.
    fn arm(
        &mut self,
        row: Piece<'a>,
        indent: usize,
        condition: Option<Piece<'a>>,
        depth: usize,
    ) -> Branch {
        let condition = condition.and_then(|code| self.expression(code)).map(Logic::Expr);
        Branch {
            gate: Gate { condition, ..Gate::default() },
            body: Body::Steps(self.block(Some(indent), depth + 1)),
            span: row.span(),
        }
    }

    fn branching(
        &mut self,
        row: Piece<'a>,
        indent: usize,
        condition: Piece<'a>,
        depth: usize,
    ) -> Step {
        let mut branches = vec![self.arm(row, indent, Some(condition), depth)];
        while let Some(next) = self.take(indent.checked_sub(1), |kind| {
            matches!(kind, CompactKind::ElseIf(_) | CompactKind::Else)
        }) {
            if self.peek_under(Some(next.indent)).is_none() {
                self.report
                    .error(Code::Missing, next.piece.span(), "this has nothing in it")
                    .help("indent the lines that belong to it");
            }
            let condition =
                if let CompactKind::ElseIf(code) = next.kind { Some(code) } else { None };
            branches.push(self.arm(next.piece, next.indent, condition, depth));
            if condition.is_none() {
                break;
            }
        }
        Fork::new(Rule::First, branches).at(row.span())
    }

    /// Each row past `indent` is one variant, together with whatever is indented under that row.
    fn variants(&mut self, kind: VariantsKind, indent: usize, depth: usize) -> Fork {
        let (rule, once) = match kind {
            VariantsKind::Cycle => (Rule::Cycle, None),
            VariantsKind::Shuffle => (Rule::Shuffle, None),
            VariantsKind::First => (Rule::First, None),
            VariantsKind::Once => (Rule::First, Some(Once::Ever)),
            VariantsKind::Select => (Rule::Saliency, None),
        };
        let mut branches = Vec::new();
        while let Some(row) = self.peek_under(Some(indent)) {
            let (span, start) =
                (row.piece.span(), VariantStart { byte: row.piece.start, indent: row.indent });
            let (mut gate, steps) = if let CompactKind::If(guard) = row.kind {
                self.advance();
                (self.variant_gate(guard), self.block(Some(start.indent), depth + 2))
            } else {
                let outer = self.variant.replace(start);
                let steps = self.block(Some(indent), depth + 1);
                self.variant = outer;
                // A `declare` is no step, and so no variant.
                if steps.is_empty() {
                    continue;
                }
                (Gate::default(), steps)
            };
            gate.score();
            gate.once = gate.once.or(once);
            branches.push(Branch { gate, body: Body::Steps(steps), span });
        }
        Fork::new(rule, branches)
    }
}
