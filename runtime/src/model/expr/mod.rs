//! Expressions: the tree, parsing it and evaluating it.

pub(crate) mod builtins;
mod eval;
mod format;
mod operator;
mod parse;

use std::fmt;
use std::str::FromStr;

pub(crate) use eval::{Environment, Fault};
pub(crate) use format::dotnet_text;
pub(crate) use operator::{Binary, Precision, Unary};
pub(crate) use parse::{Dialect, is_in_string, is_name, parse, variable_name};

use crate::base::diagnostic::{Code, Diagnostic, Origin, Report};
use crate::base::source::{Source, Span};
use crate::base::value::{Name, Value};

#[derive(Debug, Clone)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Debug, Clone)]
pub(crate) enum ExprKind {
    Literal(Value),
    Variable(Name),
    /// `Enum.Case` or `.Case`. Linking finds its value, and files it under its span.
    Case(Name),
    Call(Name, Box<[Expr]>),
    Unary(Unary, Box<Expr>),
    /// Operators applied from left to right. It is flat so that a long sum is not a deep tree.
    Chain(Precision, Box<Expr>, Box<[(Binary, Expr)]>),
    /// `condition ? then : otherwise`. Only the side that is picked is evaluated.
    Conditional(Box<[Expr; 3]>),
}

impl Expr {
    pub(crate) fn literal(value: impl Into<Value>, span: Span) -> Self {
        Self { kind: ExprKind::Literal(value.into()), span }
    }

    pub(crate) fn variable(name: &str, span: Span) -> Self {
        Self { kind: ExprKind::Variable(variable_name(name)), span }
    }

    pub(crate) fn unary(operator: Unary, operand: Self) -> Self {
        Self { span: operand.span, kind: ExprKind::Unary(operator, Box::new(operand)) }
    }

    pub(crate) fn binary(precision: Precision, left: Self, operator: Binary, right: Self) -> Self {
        let span = left.span.to(right.span);
        Self {
            kind: ExprKind::Chain(precision, Box::new(left), Box::new([(operator, right)])),
            span,
        }
    }

    pub(crate) fn as_literal(&self) -> Option<&Value> {
        if let ExprKind::Literal(value) = &self.kind { Some(value) } else { None }
    }

    /// Calls `each` with this expression and every one inside it.
    pub(crate) fn walk<'a>(&'a self, each: &mut impl FnMut(&'a Self)) {
        each(self);
        match &self.kind {
            ExprKind::Literal(_) | ExprKind::Variable(_) | ExprKind::Case(_) => {}
            ExprKind::Call(_, arguments) => {
                arguments.iter().for_each(|argument| argument.walk(each));
            }
            ExprKind::Unary(_, operand) => operand.walk(each),
            ExprKind::Conditional(parts) => parts.iter().for_each(|part| part.walk(each)),
            ExprKind::Chain(_, first, rest) => {
                first.walk(each);
                rest.iter().for_each(|(_, operand)| operand.walk(each));
            }
        }
    }

    /// How specific a condition is: 1, and 1 more for each `and`, `or` and `xor`.
    pub(crate) fn complexity(&self) -> u32 {
        let mut score = 1;
        self.walk(&mut |expr| {
            if let ExprKind::Chain(_, _, rest) = &expr.kind {
                score += rest.iter().filter(|(operator, _)| operator.is_logical()).count() as u32;
            }
        });
        score
    }
}

/// One spelling for each tree. Fingerprints hash it, so it must not change between releases.
impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operand = |f: &mut fmt::Formatter<'_>, expr: &Self| match expr.kind {
            ExprKind::Chain(..) | ExprKind::Conditional(_) => write!(f, "({expr})"),
            _ => write!(f, "{expr}"),
        };
        match &self.kind {
            ExprKind::Literal(Value::Text(text)) => {
                write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            ExprKind::Literal(value) => value.fmt(f),
            ExprKind::Variable(name) | ExprKind::Case(name) => f.write_str(name),
            ExprKind::Call(name, arguments) => {
                write!(f, "{name}(")?;
                for (index, argument) in arguments.iter().enumerate() {
                    write!(f, "{}{argument}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str(")")
            }
            ExprKind::Conditional(parts) => {
                operand(f, &parts[0])?;
                write!(f, " ? {} : {}", parts[1], parts[2])
            }
            ExprKind::Unary(operator, inner) => {
                f.write_str(operator.symbol())?;
                operand(f, inner)
            }
            ExprKind::Chain(_, first, rest) => {
                operand(f, first)?;
                rest.iter().try_for_each(|(operator, next)| {
                    write!(f, " {} ", operator.symbol())?;
                    operand(f, next)
                })
            }
        }
    }
}

/// A parsed expression in the syntax of conditions and `set`.
///
/// ```
/// use cueline::{Expression, Value};
///
/// let price: Expression = "base * 2 + 1".parse()?;
/// let value = price.evaluate(|name| (name == "base").then(|| 3.into()))?;
/// assert_eq!(value, Value::from(7));
/// assert_eq!("1 +".parse::<Expression>().unwrap_err().column, 4);
/// # Ok::<(), cueline::Diagnostic>(())
/// ```
#[derive(Debug, Clone)]
pub struct Expression(pub(crate) Expr);

impl Expression {
    /// Its value, given each variable's. The built-in functions that need no story or random
    /// generator can be called; [`Variables::evaluate`](crate::Variables::evaluate) has them all.
    ///
    /// # Errors
    /// A function is unknown, or refuses its arguments.
    pub fn evaluate(
        &self,
        variable: impl FnMut(&str) -> Option<Value>,
    ) -> Result<Value, Diagnostic> {
        struct Lookup<F>(F);

        impl<F: FnMut(&str) -> Option<Value>> Environment for Lookup<F> {
            fn variable(&mut self, name: &str) -> Result<Value, Fault> {
                Ok((self.0)(name).unwrap_or_default())
            }

            fn function(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Fault> {
                builtins::pure(name, arguments)
                    .unwrap_or_else(|| Err(Fault::unknown_function(name)))
            }
        }

        self.0
            .evaluate(&mut Lookup(variable))
            .map_err(|fault| Diagnostic::error(fault.code, "", fault.message))
    }
}

impl FromStr for Expression {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let source = Source::new("", text.to_owned());
        let mut report = Report::new(&source);
        let parsed = parse(source.text(), Origin::At(0), Dialect::Cueline, &mut report);
        parsed.map(Self).ok_or_else(|| {
            report
                .found
                .pop()
                .unwrap_or_else(|| Diagnostic::error(Code::Syntax, "", "not an expression"))
        })
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
