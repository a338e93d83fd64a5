//! Conditions, values and commands in a canonical script.

use crate::base::diagnostic::{Code, Report};
use crate::base::value::Value;
use crate::formats::data::{Data, Shape, Table};
use crate::model::expr::{self, Binary, Dialect, Expr, ExprKind, Precision, Unary};
use crate::model::script::{Action, CommandStep, Invocation, Logic, Named, Set, Timing};

pub(super) fn condition(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Logic> {
    expression(table.get("condition")?, report).map(Logic::Expr)
}

/// A string to parse, a literal, a flat comparison or a tree.
pub(super) fn expression(data: &Data, report: &mut Report<'_>) -> Option<Expr> {
    match &data.shape {
        Shape::Scalar(Value::Text(text)) => {
            expr::parse(text, report.origin(text, data.span), Dialect::Cueline, report)
        }
        Shape::Scalar(value) => Some(Expr::literal(value.clone(), data.span)),
        _ => {
            let mut table = data.table("an expression", report)?;
            let expr = if data.has_key("var") {
                comparison(&mut table, report)
            } else {
                tree(&mut table, report)
            }?;
            table.finish(report);
            Some(expr)
        }
    }
}

fn literal(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Expr> {
    let value = table.get_or_null("value").or_else(|| table.missing("value", report))?;
    Some(Expr::literal(value.scalar(report)?.clone(), value.span))
}

fn operator<T>(
    Named { name, span }: &Named,
    spelt: impl Fn(&str) -> Option<T>,
    report: &mut Report<'_>,
) -> Option<T> {
    spelt(name).or_else(|| {
        report.error(Code::BadValue, *span, format!("`{name}` is no operator that fits here"));
        None
    })
}

fn comparison(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Expr> {
    let name = table.require("var", report)?.named(report)?;
    let (variable, symbol) =
        (Expr::variable(&name.name, name.span), table.require("op", report)?.named(report)?);
    table.get("value");
    Some(match symbol.name.as_str() {
        "truthy" => variable,
        "falsy" => Expr::unary(Unary::Not, variable),
        _ => {
            let compares = |symbol: &str| {
                Binary::spelt(symbol).filter(|it| it.is_equality() || it.is_ordering())
            };
            Expr::binary(
                Precision::Double,
                variable,
                operator(&symbol, compares, report)?,
                literal(table, report)?,
            )
        }
    })
}

fn tree(table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Expr> {
    type Read = fn(&mut Table<'_>, &mut Report<'_>) -> Option<Expr>;
    fn part(key: &'static str, table: &mut Table<'_>, report: &mut Report<'_>) -> Option<Expr> {
        expression(table.require(key, report)?, report)
    }
    let kinds: [(_, Read); 6] = [
        ("literal", literal),
        ("varRef", |table, report| {
            table.require("name", report)?.named(report).map(|it| Expr::variable(&it.name, it.span))
        }),
        ("group", |table, report| part("expr", table, report)),
        ("call", |table, report| {
            let Named { name, span } = table.require("fn", report)?.named(report)?;
            let arguments: Vec<_> = table
                .list("args", report)
                .iter()
                .map(|argument| expression(argument, report))
                .collect();
            Some(Expr {
                kind: ExprKind::Call(name, arguments.into_iter().collect::<Option<_>>()?),
                span,
            })
        }),
        ("unary", |table, report| {
            let (symbol, operand) =
                (table.require("op", report)?.named(report)?, part("operand", table, report));
            Some(Expr::unary(operator(&symbol, Unary::spelt, report)?, operand?))
        }),
        ("binary", |table, report| {
            let (left, right) = (part("left", table, report), part("right", table, report));
            let operator =
                operator(&table.require("op", report)?.named(report)?, Binary::spelt, report)?;
            Some(Expr::binary(Precision::Double, left?, operator, right?))
        }),
    ];
    table.require("kind", report)?;
    table.choice("kind", &kinds, report)?(table, report)
}

/// The `commands` of a step or option, each with the timing that it has on a line.
pub(super) fn commands(table: &mut Table<'_>, report: &mut Report<'_>) -> Vec<(Timing, Action)> {
    table.list("commands", report).iter().filter_map(|data| command(data, report)).collect()
}

fn command(data: &Data, report: &mut Report<'_>) -> Option<(Timing, Action)> {
    const TIMINGS: [(&str, Timing); 3] = [
        ("show", Timing::Show),
        ("afterReveal", Timing::AfterReveal),
        ("advance", Timing::Advance),
    ];
    let mut table = data.table("a command", report)?;
    let Named { name, span } = table.require("type", report)?.named(report)?;
    let (timing, is_blocking) = (
        table.choice("at", &TIMINGS, report).unwrap_or(Timing::Show),
        table.flag("blocking", report),
    );
    if name == "set" {
        let variable = table.require("var", report).and_then(|name| name.named(report));
        let value = expression(
            table.get_or_null("value").or_else(|| table.missing("value", report))?,
            report,
        );
        table.finish(report);
        let variable =
            variable.map(|Named { name, span }| Named::new(expr::variable_name(&name), span))?;
        return Some((timing, Action::Set(Set { variable, value: value? })));
    }
    let computed = table
        .entries("expressions", report)
        .iter()
        .filter_map(|(key, value)| Some((key.name.clone(), expression(value, report)?)));
    let (computed, mut leaves): (Vec<_>, _) = (computed.collect(), Vec::new());
    table.rest().for_each(|(key, value)| value.flatten_into(&key.name, &mut leaves));
    let literals = leaves.into_iter().filter_map(|(key, leaf)| {
        Some((key, Expr::literal(leaf.scalar(report)?.clone(), leaf.span)))
    });
    Some((
        timing,
        Action::Command(CommandStep {
            invocation: Invocation::Named(name, literals.chain(computed).collect()),
            is_blocking,
            span,
        }),
    ))
}
