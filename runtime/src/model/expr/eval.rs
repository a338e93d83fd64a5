//! Evaluates an expression tree.

use super::{Expr, ExprKind};
use crate::base::diagnostic::{Address, Code};
use crate::base::source::Span;
use crate::base::value::Value;

/// What an expression can reach.
pub(crate) trait Environment {
    fn variable(&mut self, name: &str) -> Result<Value, Fault>;

    fn function(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Fault>;

    /// The value of the enum case written at `span`.
    fn case(&mut self, name: &str, _span: Span) -> Result<Value, Fault> {
        Err(Fault::new(format!("`{name}` is no enum case")))
    }
}

/// Why logic failed while playing.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub(crate) code: Code,
    pub(crate) message: String,
    /// The innermost expression that failed, once it is known.
    pub(crate) span: Option<Span>,
    /// The graph entry whose logic failed.
    pub(crate) address: Option<Box<Address>>,
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::coded(Code::Logic, message)
    }

    pub(crate) fn coded(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), span: None, address: None }
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::coded(Code::Limit, message)
    }

    pub(crate) fn unknown_function(name: &str) -> Self {
        Self::coded(Code::UnknownFunction, format!("nothing provides the function `{name}`"))
    }
}

impl Expr {
    pub(crate) fn evaluate(&self, environment: &mut dyn Environment) -> Result<Value, Fault> {
        /// Bytes of text that take as long to copy as an operator takes.
        const UNIT: usize = 128;
        let value = self.compute(environment);
        crate::base::effort::spend(
            1 + value.as_ref().ok().and_then(Value::as_str).map_or(0, |it| it.len() / UNIT),
        );
        value.map_err(|fault| Fault { span: fault.span.or(Some(self.span)), ..fault })
    }

    fn compute(&self, environment: &mut dyn Environment) -> Result<Value, Fault> {
        match &self.kind {
            ExprKind::Literal(value) => Ok(value.clone()),
            ExprKind::Variable(name) => environment.variable(name),
            ExprKind::Case(name) => environment.case(name, self.span),
            ExprKind::Call(name, arguments) => {
                let arguments: Result<Vec<_>, _> =
                    arguments.iter().map(|each| each.evaluate(environment)).collect();
                environment.function(name, &arguments?)
            }
            ExprKind::Unary(operator, operand) => {
                Ok(operator.apply(&operand.evaluate(environment)?))
            }
            ExprKind::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let holds = condition.evaluate(environment)?.is_truthy();
                if holds { then } else { otherwise }.evaluate(environment)
            }
            ExprKind::Chain(precision, first, rest) => {
                rest.iter().try_fold(first.evaluate(environment)?, |left, (operator, right)| {
                    match operator.short_circuit(&left) {
                        Some(decided) => Ok(Value::Bool(decided)),
                        None => operator.apply(*precision, left, &right.evaluate(environment)?),
                    }
                })
            }
        }
    }
}
