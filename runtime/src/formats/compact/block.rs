//! Statements that span several rows: menus, `if`, variants, and what hangs under a line.

use pest::iterators::Pair;

use super::{Piece, Reader, Row, Rule};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::formats::logic::rhai_sequence;
use crate::model::script::{
    self, Body, Branch, Fork, Gate, Logic, MenuHints, Once, Step, StepKind, Target, Timing,
};

impl<'a> Reader<'a, '_> {
    /// The statements that are indented past `parent`, or all that are left of the node.
    pub(super) fn block(&mut self, parent: Option<usize>, depth: usize) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some(row) = self.peek_under(parent) {
            if depth > limits::DEPTH {
                self.report.error(Code::Limit, row.piece.span(), limits::too_deep("blocks are"));
                self.next += self.rows[self.next..]
                    .iter()
                    .take_while(|row| Some(row.indent) > parent)
                    .count();
                break;
            }
            self.step(row, parent, depth, &mut steps);
        }
        steps
    }

    fn peek_under(&self, parent: Option<usize>) -> Option<Row<'a>> {
        self.peek().filter(|row| Some(row.indent) > parent)
    }

    /// What a row is. A line of a speaker who is named like a keyword stays a line.
    fn classify(&self, row: Row<'a>) -> Option<Pair<'a, Rule>> {
        let first_word = row.piece.text.split([' ', '\t', ':']).next().unwrap_or_default();
        let is_spoken = |pair: &Pair<'_, Rule>| {
            matches!(
                pair.as_rule(),
                Rule::guard | Rule::else_if | Rule::otherwise | Rule::variants | Rule::timed
            ) && self.speakers.contains(first_word)
        };
        // Most rows are prose, and can be told so without the parser.
        let is_line = row.piece.text[first_word.len()..].starts_with(':')
            && self.speakers.contains(first_word);
        let is_prose =
            first_word.starts_with(|c: char| c.is_uppercase() || is_line && c.is_alphabetic());
        if is_prose { None } else { row.piece.parse_row().filter(|pair| !is_spoken(pair)) }
    }

    /// The next row, if it is under `parent` and is one of `rules`.
    fn take(&mut self, parent: Option<usize>, rules: &[Rule]) -> Option<(Row<'a>, Pair<'a, Rule>)> {
        let row = self.peek_under(parent)?;
        let pair = self.classify(row).filter(|pair| rules.contains(&pair.as_rule()))?;
        self.next += 1;
        Some((row, pair))
    }

    /// Reads the statement that starts at `row`, the next one.
    fn step(&mut self, row: Row<'a>, parent: Option<usize>, depth: usize, steps: &mut Vec<Step>) {
        let (piece, span) = (row.piece, row.piece.span());
        let Some(pair) = self.classify(row) else {
            self.next += 1;
            if self.peek_under(Some(row.indent)).is_some() {
                self.check_head(piece);
            }
            return steps.push(self.prose(piece));
        };
        if let Rule::option | Rule::prompt = pair.as_rule() {
            return steps.extend(self.menu(parent, depth));
        }
        self.next += 1;
        let has_body = self.peek_under(Some(row.indent)).is_some();
        let line = steps.last_mut().and_then(|step| {
            if let StepKind::Line(line) = &mut step.kind { Some(line) } else { None }
        });
        match (pair.as_rule(), line) {
            (Rule::guard, _) if has_body => steps.push(self.branching(row, pair, depth)),
            (Rule::variants, _) if has_body => steps.push(self.variants(row, depth)),
            (Rule::timed, Some(line)) => {
                let mut parts = pair.into_inner();
                let timing = match parts.next().map(|timing| timing.as_str()) {
                    Some("show") => Timing::Show,
                    Some("reveal") => Timing::AfterReveal,
                    _ => Timing::Advance,
                };
                line.hints_mut().actions.extend(
                    parts
                        .next()
                        .and_then(|action| self.action(piece, action))
                        .map(|action| (timing, action)),
                );
            }
            (Rule::sequence, Some(line)) if piece.text.ends_with('}') => {
                let body = piece.after_sigil();
                let body = body.slice(0..body.text.len() - 1);
                if line
                    .hints_mut()
                    .sequence
                    .replace(rhai_sequence(body.text, body.span(), self.report))
                    .is_some()
                {
                    self.report.error(Code::Duplicate, span, "this line already has a sequence");
                }
            }
            (Rule::sequence, _) if piece.text.ends_with('{') => self
                .report
                .error(Code::Syntax, span, "this sequence is never closed")
                .help("close it with a `}` on a line of its own, indented like `sequence`"),
            (Rule::guard | Rule::variants, _) => {
                steps.push(self.misplaced(piece, "indent the lines that belong to it"));
            }
            (Rule::else_if | Rule::otherwise, _) => steps.push(
                self.misplaced(piece, "it must follow an `if:` block, with the same indentation"),
            ),
            (Rule::timed | Rule::sequence, _) => steps.push(
                self.misplaced(piece, "it must come straight after the line that it belongs to"),
            ),
            (Rule::escaped, _) => steps.push(self.narration(piece.from(1))),
            (Rule::prose, _) => steps.push(self.prose(piece)),
            _ => steps.extend(self.statement(piece, pair)),
        }
    }

    fn misplaced(&mut self, piece: Piece<'a>, help: &str) -> Step {
        self.report.warn(Code::NearMiss, piece.span(), "this is shown as narration").help(help);
        self.narration(piece)
    }

    fn menu(&mut self, parent: Option<usize>, depth: usize) -> Option<Step> {
        let first = self.peek()?.piece.span();
        let mut hints = MenuHints { rechecks: true, ..MenuHints::default() };
        if let Some((row, _)) = self.take(parent, &[Rule::prompt]) {
            hints.prompt = self.line(row.piece.after_sigil(), Some(&mut hints.timeout));
        }
        let mut branches = Vec::new();
        while let Some((row, pair)) = self.take(parent, &[Rule::option]) {
            let (gate, target) = self
                .option(pair.into_inner().next().map_or(row.piece, |rest| row.piece.part(&rest)));
            let mut steps = self.block(Some(row.indent), depth + 1);
            steps.extend(
                target
                    .map(|target| StepKind::Jump(Target::named(target.named())).at(target.span())),
            );
            branches.push(Branch { gate, body: Body::Steps(steps), span: row.piece.span() });
        }
        if branches.is_empty() {
            self.report
                .error(Code::Missing, first, "this prompt has no options")
                .help("put lines that start with `?` straight after it");
        }
        if let (Some(default), None) =
            (branches.iter().find(|branch| branch.gate.is_default), hints.timeout)
        {
            self.report
                .warn(
                    Code::NearMiss,
                    default.span,
                    "`#default` does nothing, since the menu is not timed",
                )
                .help("put `?? timeout=5` above the options");
        }
        Some(Fork::menu(branches, hints).at(first))
    }

    /// The branch of an `if:`, `else if:` or `else:` row, with its body.
    fn arm(&mut self, row: Row<'a>, pair: Pair<'a, Rule>, depth: usize) -> Branch {
        let written = pair.into_inner().flatten().find(|part| part.as_rule() == Rule::rest);
        let condition =
            written.and_then(|rest| self.expression(row.piece.part(&rest))).map(Logic::Expr);
        Branch {
            gate: Gate { condition, ..Gate::default() },
            body: Body::Steps(self.block(Some(row.indent), depth + 1)),
            span: row.piece.span(),
        }
    }

    fn branching(&mut self, row: Row<'a>, pair: Pair<'a, Rule>, depth: usize) -> Step {
        let mut branches = vec![self.arm(row, pair, depth)];
        while let Some((row, pair)) =
            self.take(row.indent.checked_sub(1), &[Rule::else_if, Rule::otherwise])
        {
            let is_last = pair.as_rule() == Rule::otherwise;
            if self.peek_under(Some(row.indent)).is_none() {
                self.report
                    .error(Code::Missing, row.piece.span(), "this has nothing in it")
                    .help("indent the lines that belong to it");
            }
            branches.push(self.arm(row, pair, depth));
            if is_last {
                break;
            }
        }
        Fork::new(script::Rule::First, branches).at(row.piece.span())
    }

    /// Each row under `head` is one variant, together with whatever is indented under that row.
    fn variants(&mut self, head: Row<'a>, depth: usize) -> Step {
        let (rule, once) = match head.piece.text {
            "cycle:" => (script::Rule::Cycle, None),
            "shuffle:" => (script::Rule::Shuffle, None),
            "first:" => (script::Rule::First, None),
            "once:" => (script::Rule::First, Some(Once::Ever)),
            _ => (script::Rule::Saliency, None),
        };
        let mut branches = Vec::new();
        while let Some(row) = self.peek_under(Some(head.indent)) {
            let mut branch = match self.take(Some(head.indent), &[Rule::guard]) {
                Some((row, _)) => Branch {
                    gate: self.variant_gate(row.piece.after_sigil()),
                    body: Body::Steps(self.block(Some(row.indent), depth + 2)),
                    span: row.piece.span(),
                },
                None => {
                    // The variant is a block of its own, which ends where the next one starts.
                    let length = 1 + self.rows[self.next + 1..]
                        .iter()
                        .take_while(|under| under.indent > row.indent)
                        .count();
                    let after = self
                        .rows
                        .get_mut(self.next + length)
                        .map(|next| std::mem::take(&mut next.indent));
                    let end = self.next + length;
                    let steps = self.block(Some(head.indent), depth + 1);
                    if let Some(indent) = after {
                        self.rows[end].indent = indent;
                    }
                    // A `declare` is no step, and so no variant.
                    if steps.is_empty() {
                        continue;
                    }
                    Branch {
                        gate: Gate::default(),
                        body: Body::Steps(steps),
                        span: row.piece.span(),
                    }
                }
            };
            branch.gate.score();
            branch.gate.once = branch.gate.once.or(once);
            branches.push(branch);
        }
        Fork::new(rule, branches).at(head.piece.span())
    }
}
