//! Collects what a script needs from outside, and checks the operands whose types it can see.

use foldhash::{HashMap, HashSet};

use super::unit::{Use, UseKind};
use crate::base::diagnostic::{Code, Report};
use crate::base::limits;
use crate::base::value::{Name, Type, Value};
use crate::model::expr::{Binary, Expr, ExprKind, Unary};
use crate::model::script::{
    Action, Gate, Head, LineStep, Logic, Named, Otherwise, StepKind, Target, Text, Typing,
};

pub(super) struct Uses<'a> {
    head: &'a Head,
    speakers: &'a HashMap<Name, usize>,
    uses: Vec<Use>,
    operands: Vec<(Named, Type)>,
}

impl<'a> Uses<'a> {
    pub(super) fn new(head: &'a Head, speakers: &'a HashMap<Name, usize>) -> Self {
        Self { head, speakers, uses: Vec::new(), operands: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.uses.len()
    }

    /// The uses, the variables written, and the types that variables must have.
    pub(super) fn finish(mut self) -> (Vec<Use>, HashSet<Name>, Vec<(Named, Type)>) {
        let written = self
            .uses
            .iter()
            .filter(|used| used.kind == UseKind::Write)
            .map(|used| used.named.name.clone())
            .collect();
        self.uses.shrink_to_fit();
        (self.uses, written, self.operands)
    }

    /// Takes in a step, but not the branches of a fork.
    pub(super) fn step(&mut self, step: &StepKind, report: &mut Report<'_>) {
        match step {
            StepKind::Line(line) => self.line(line, report),
            StepKind::Act(action) => self.action(action, report),
            StepKind::Ask(ask) => {
                self.add(UseKind::Write, ask.variable.clone());
                self.line(&ask.prompt, report);
            }
            StepKind::Jump(target) | StepKind::Call(target) => match &**target {
                Target::Named(node) => self.add(UseKind::Node, node.clone()),
                Target::Computed(name) => self.expr(name, report),
            },
            StepKind::Fork(fork) => {
                if let Some(menu) = &fork.menu {
                    self.line(&menu.prompt, report);
                }
            }
            StepKind::Return | StepKind::Unwind | StepKind::End => {}
        }
    }

    pub(super) fn gate(&mut self, gate: &Gate, report: &mut Report<'_>) {
        if let Some(Logic::Expr(condition)) = &gate.condition {
            self.expr(condition, report);
        }
        if let Some(label) = &gate.label {
            self.text(label, report);
        }
        if let Otherwise::Disable(Some(reason)) = &gate.otherwise {
            self.text(reason, report);
        }
    }

    pub(super) fn link(&mut self, target: &Named) {
        self.add(UseKind::Link, target.clone());
    }

    fn add(&mut self, kind: UseKind, named: Named) {
        self.uses.push(Use { kind, named });
    }

    fn line(&mut self, line: &LineStep, report: &mut Report<'_>) {
        self.text(&line.text, report);
        for id in line.speaker.iter().chain(&line.hints().listener) {
            match self.speakers.get(&id.name) {
                Some(index) => self.text(&self.head.speakers[*index].name, report),
                None => self.add(UseKind::Speaker, id.clone()),
            }
        }
        if let Some((_, extra)) = line.hints().actions.get(limits::LINE_ACTIONS) {
            let message =
                format!("the line has more than the limit of {} commands", limits::LINE_ACTIONS);
            report.error(Code::Limit, extra.span(), message);
        }
        line.hints().actions.iter().for_each(|(_, action)| self.action(action, report));
    }

    pub(super) fn text(&mut self, text: &Text, report: &mut Report<'_>) {
        text.template.expressions(&mut |expr| self.expr(expr, report));
    }

    fn action(&mut self, action: &Action, report: &mut Report<'_>) {
        match action {
            Action::Set(set) => {
                self.add(UseKind::Write, set.variable.clone());
                self.expr(&set.value, report);
                if let Some(value) =
                    set.value.as_literal().filter(|_| self.head.rules.typing == Typing::Declared)
                {
                    self.operands.push((set.variable.clone(), value.type_of()));
                }
            }
            Action::Command(command) => {
                command
                    .name()
                    .into_iter()
                    .for_each(|name| self.add(UseKind::Command, Named::new(name, command.span)));
                command.expressions(&mut |expr| self.expr(expr, report));
            }
            Action::Run(Logic::Expr(expr)) => self.expr(expr, report),
            Action::Run(_) => {}
        }
    }

    fn expr(&mut self, whole: &Expr, report: &mut Report<'_>) {
        whole.walk(&mut |expr| match &expr.kind {
            ExprKind::Variable(name) => self.add(UseKind::Read, Named::new(name, expr.span)),
            ExprKind::Call(name, arguments) => {
                self.add(UseKind::Function(arguments.len()), Named::new(name, expr.span));
                if let ("visited" | "visited_count", [node]) = (name.as_str(), &**arguments)
                    && let Some(Value::Text(name)) = node.as_literal()
                {
                    self.add(UseKind::Visit, Named::new(name.as_str(), node.span));
                }
            }
            _ if self.head.rules.typing != Typing::Declared => {}
            ExprKind::Unary(Unary::Negate, operand) => {
                self.operand(Binary::Subtract, operand, report);
            }
            ExprKind::Chain(_, first, rest) => {
                let first = rest.first().map(|(operator, _)| (*operator, &**first));
                let operands = first
                    .into_iter()
                    .chain(rest.iter().map(|(operator, operand)| (*operator, operand)));
                operands.for_each(|(operator, operand)| self.operand(operator, operand, report));
            }
            _ => {}
        });
    }

    fn operand(&mut self, operator: Binary, operand: &Expr, report: &mut Report<'_>) {
        let wanted = if operator == Binary::Add { "numbers or text" } else { "numbers" };
        match (&operand.kind, operator) {
            _ if operator.is_logical() || operator.is_equality() => {}
            (ExprKind::Literal(Value::Number(_)), _)
            | (ExprKind::Literal(Value::Text(_)) | ExprKind::Variable(_), Binary::Add) => {}
            (ExprKind::Literal(_), _) => {
                report.error(
                    Code::Type,
                    operand.span,
                    format!("`{}` works on {wanted}, not on `{operand}`", operator.symbol()),
                );
            }
            (ExprKind::Variable(name), _) => {
                self.operands.push((Named::new(name, operand.span), Type::Number));
            }
            _ => {}
        }
    }
}
