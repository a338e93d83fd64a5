//! Statements of one row that show nothing: jumps, `set`, `do`, `declare`, `end` and `return`.

use pest::iterators::Pair;

use super::{Piece, Reader, Rule};
use crate::base::diagnostic::{Code, Origin};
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

fn variable(piece: Piece<'_>) -> Named {
    Named::new(variable_name(piece.text), piece.span())
}

impl<'a> Reader<'a, '_> {
    pub(super) fn expression(&mut self, piece: Piece<'_>) -> Option<Expr> {
        expr::parse(piece.text, Origin::At(piece.start), Dialect::Cueline, self.report)
    }

    pub(super) fn statement(&mut self, row: Piece<'a>, pair: Pair<'a, Rule>) -> Option<Step> {
        let (rule, span) = (pair.as_rule(), row.span());
        let mut parts = pair.clone().into_inner();
        let mut part = || parts.next().map(|part| (part.as_rule(), row.part(&part)));
        Some(match rule {
            Rule::end => StepKind::End.at(span),
            Rule::back => StepKind::Return.at(span),
            Rule::jump | Rule::call => {
                let (Rule::target, target) = part()? else {
                    self.report.error(Code::Syntax, span, "this is no jump").help("write `-> node` or `-> node if: condition`; text that starts with `->` needs `\\->`");
                    return None;
                };
                let condition =
                    part().and_then(|(_, guard)| self.expression(guard.from("if:".len())));
                let kind = if rule == Rule::jump { StepKind::Jump } else { StepKind::Call };
                kind(Target::named(target.named())).at(span).only_if(condition.map(Logic::Expr))
            }
            Rule::declare => {
                let (variable, value) = (variable(part()?.1), part()?.1);
                self.check_declared(value);
                self.head
                    .declarations
                    .push(Declaration { variable, initial: Initial::Value(literal(value)) });
                return None;
            }
            Rule::ask => {
                let (variable, prompt) = (variable(part()?.1), part()?.1.unquoted()?);
                StepKind::Ask(Box::new(Ask { variable, prompt: self.line(prompt, None) })).at(span)
            }
            _ => StepKind::Act(Box::new(self.action(row, pair)?)).at(span),
        })
    }

    /// A `set` or a `do`.
    pub(super) fn action(&mut self, row: Piece<'a>, pair: Pair<'a, Rule>) -> Option<Action> {
        let (rule, span) = (pair.as_rule(), row.part(&pair).span());
        let mut parts = pair.into_inner();
        let name = row.part(&parts.next()?);
        if rule == Rule::set {
            let operator = Binary::spelt(parts.next()?.as_str().trim_end_matches('='));
            let value = self.expression(row.part(&parts.next()?))?;
            let value = match operator {
                Some(operator) => Expr::binary(
                    Precision::Double,
                    Expr::variable(name.text, name.span()),
                    operator,
                    value,
                ),
                None => value,
            };
            return Some(Action::Set(Set { variable: variable(name), value }));
        }
        let (mut arguments, mut is_blocking) = (Vec::new(), false);
        for argument in parts {
            let mut halves = argument.into_inner();
            let key = row.part(&halves.next()?);
            let value = match halves.next().map(|value| (value.as_rule(), row.part(&value))) {
                Some((Rule::computed, braces)) => {
                    self.expression(braces.slice(1..braces.text.len() - 1))
                }
                Some((_, value)) => Some(Expr::literal(literal(value), value.span())),
                None => Some(Expr::literal(true, key.span())),
            };
            match (key.text, value) {
                ("type", _) => self
                    .report
                    .error(
                        Code::BadValue,
                        key.span(),
                        "an argument cannot be named `type`, which is the command's own name",
                    )
                    .help("call it `kind`"),
                ("blocking", Some(value)) => {
                    is_blocking = value.as_literal().is_none_or(Value::is_truthy);
                }
                (_, value) => {
                    self.check_word(
                        key,
                        if name.text == WAIT { &["seconds", "blocking"] } else { &["blocking"] },
                    );
                    arguments.extend(value.map(|value| (key.text.into(), value)));
                }
            }
        }
        Some(Action::Command(CommandStep {
            invocation: Invocation::Named(name.text.into(), arguments),
            is_blocking,
            span,
        }))
    }
}
