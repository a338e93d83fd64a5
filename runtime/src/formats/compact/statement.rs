//! Lowers the statements of one row: jumps, `set`, `do`, `declare`, `end` and `return`.

use super::rows::{ActionRow, Aim, ArgumentValue, CommandRow, CompactKind};
use super::{Lowering, Piece};
use crate::base::diagnostic::{Code, Origin};
use crate::base::source::Span;
use crate::base::value::Value;
use crate::model::command::WAIT;
use crate::model::expr::{self, Binary, Dialect, Expr, Precision, variable_name};
use crate::model::script::{
    Action, Ask, CommandStep, Declaration, Initial, Invocation, Logic, Named, Set, Step, StepKind,
    Target,
};

/// A value that is never an expression: a number, `true`, `false`, `null`, or text with or without quotes.
pub(super) fn literal(piece: Piece<'_>) -> Value {
    piece.unquoted().map_or_else(|| Value::from_word(piece.text), |text| text.text.into())
}

fn named_variable(piece: Piece<'_>) -> Named {
    Named::new(variable_name(piece.text), piece.span())
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn expression(&mut self, piece: Piece<'_>) -> Option<Expr> {
        expr::parse(piece.text, Origin::At(piece.start), Dialect::Cueline, self.report)
    }

    /// The step of a row that stands alone. `None` for a declaration, or after an error.
    pub(super) fn statement(&mut self, kind: &CompactKind<'a>, span: Span) -> Option<Step> {
        Some(match kind {
            CompactKind::End => StepKind::End.at(span),
            CompactKind::Return => StepKind::Return.at(span),
            CompactKind::Jump(Some(aim)) => self.aimed(StepKind::Jump, aim, span),
            CompactKind::Call(aim) => self.aimed(StepKind::Call, aim, span),
            CompactKind::Jump(None) => {
                let help = "write `-> node` or `-> node if: condition`; text that starts with `->` needs `\\->`";
                self.report.error(Code::Syntax, span, "this is no jump").help(help);
                return None;
            }
            CompactKind::Declare { variable, value } => {
                self.check_declared(*value);
                let (variable, initial) =
                    (named_variable(*variable), Initial::Value(literal(*value)));
                self.head.declarations.push(Declaration { variable, initial });
                return None;
            }
            CompactKind::Ask { variable, prompt } => {
                let ask = Ask { variable: named_variable(*variable), prompt: self.line(prompt) };
                StepKind::Ask(Box::new(ask)).at(span)
            }
            CompactKind::Action(action) => StepKind::Act(Box::new(self.action(action)?)).at(span),
            _ => return None,
        })
    }

    fn aimed(&mut self, kind: fn(Box<Target>) -> StepKind, aim: &Aim<'a>, span: Span) -> Step {
        let condition = aim.condition.and_then(|code| self.expression(code));
        kind(Target::named(aim.node.named())).at(span).only_if(condition.map(Logic::Expr))
    }

    /// A `set` or a `do`.
    pub(super) fn action(&mut self, row: &ActionRow<'a>) -> Option<Action> {
        match *row {
            ActionRow::Set { variable, operator, value } => {
                let mut value = self.expression(value)?;
                if let Some(operator) = Binary::spelt(operator.text.trim_end_matches('=')) {
                    let before = Expr::variable(variable.text, variable.span());
                    value = Expr::binary(Precision::Double, before, operator, value);
                }
                Some(Action::Set(Set { variable: named_variable(variable), value }))
            }
            ActionRow::Command(ref command) => Some(Action::Command(self.command(command))),
        }
    }

    fn command(&mut self, row: &CommandRow<'a>) -> CommandStep {
        let (mut arguments, mut is_blocking) = (Vec::new(), false);
        let known: &[_] =
            if row.name.text == WAIT { &["seconds", "blocking"] } else { &["blocking"] };
        for (key, value) in &row.arguments {
            let value = match *value {
                ArgumentValue::Computed(code) => self.expression(code),
                ArgumentValue::Literal(value) => Some(Expr::literal(literal(value), value.span())),
                ArgumentValue::Flag => Some(Expr::literal(true, key.span())),
            };
            match (key.text, value) {
                ("type", _) => {
                    let message =
                        "an argument cannot be named `type`, which is the command's own name";
                    self.report.error(Code::BadValue, key.span(), message).help("call it `kind`");
                    self.report.fix_last(key.span(), "kind");
                }
                ("blocking", Some(value)) => {
                    is_blocking = value.as_literal().is_none_or(Value::is_truthy);
                }
                (_, value) => {
                    self.check_word(*key, known);
                    arguments.extend(value.map(|value| (key.text.into(), value)));
                }
            }
        }
        let invocation = Invocation::Named(row.name.text.into(), arguments);
        CommandStep { invocation, is_blocking, span: row.whole.span() }
    }
}
