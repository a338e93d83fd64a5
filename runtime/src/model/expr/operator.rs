//! The operators, and what each does to values.

use super::{Fault, dotnet_text};
use crate::base::limits;
use crate::base::value::{Value, widen};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unary {
    Not,
    Negate,
    /// Prints a value as .NET does: `True`, and numbers in single precision.
    DotNetText,
}

impl Unary {
    pub(crate) fn spelt(symbol: &str) -> Option<Self> {
        match symbol {
            "not" | "!" => Some(Self::Not),
            "-" => Some(Self::Negate),
            _ => None,
        }
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Not => "not ",
            Self::Negate => "-",
            Self::DotNetText => "",
        }
    }

    pub(super) fn apply(self, operand: &Value) -> Value {
        match self {
            Self::Not => Value::Bool(!operand.is_truthy()),
            Self::Negate => Value::Number(-operand.coerce()),
            Self::DotNetText => Value::Text(dotnet_text(operand)),
        }
    }
}

/// How many bits the numbers of an operation have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Double,
    Single,
}

impl Precision {
    fn operand(self, value: &Value) -> f64 {
        match self {
            Self::Double => value.coerce(),
            Self::Single => f64::from(value.coerce() as f32),
        }
    }

    fn result(self, number: f64) -> Value {
        Value::Number(match self {
            Self::Double => number,
            Self::Single => widen(number as f32),
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    Or,
    And,
    /// `or` that evaluates both sides.
    EagerOr,
    /// `and` that evaluates both sides.
    EagerAnd,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// `%` that first rounds both sides to whole numbers.
    WholeRemainder,
}

impl Binary {
    pub(crate) fn spelt(symbol: &str) -> Option<Self> {
        Some(match symbol {
            "or" | "||" => Self::Or,
            "and" | "&&" => Self::And,
            "xor" | "^" => Self::Xor,
            "==" | "is" | "eq" => Self::Equal,
            "!=" | "neq" => Self::NotEqual,
            "<" | "lt" => Self::Less,
            "<=" | "lte" => Self::LessOrEqual,
            ">" | "gt" => Self::Greater,
            ">=" | "gte" => Self::GreaterOrEqual,
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "%" => Self::Remainder,
            _ => return None,
        })
    }

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Or | Self::EagerOr => "or",
            Self::And | Self::EagerAnd => "and",
            Self::Xor => "xor",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder | Self::WholeRemainder => "%",
        }
    }

    pub(crate) fn is_logical(self) -> bool {
        matches!(self, Self::Or | Self::And | Self::EagerOr | Self::EagerAnd | Self::Xor)
    }

    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub(crate) fn is_ordering(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual)
    }

    /// The result, if the left side alone decides it.
    pub(super) fn short_circuit(self, left: &Value) -> Option<bool> {
        match self {
            Self::Or => left.is_truthy().then_some(true),
            Self::And => (!left.is_truthy()).then_some(false),
            _ => None,
        }
    }

    pub(super) fn apply(
        self,
        precision: Precision,
        left: Value,
        right: &Value,
    ) -> Result<Value, Fault> {
        if self == Self::Add && (left.as_str().is_some() || right.as_str().is_some()) {
            return join(left, right);
        }
        let numbers = || (precision.operand(&left), precision.operand(right));
        let compare =
            |holds: fn(&f64, &f64) -> bool| Value::Bool(holds(&numbers().0, &numbers().1));
        let compute =
            |operation: fn(f64, f64) -> f64| precision.result(operation(numbers().0, numbers().1));
        let equal = || match (&left, right) {
            (Value::Number(_), Value::Number(_)) => numbers().0 == numbers().1,
            _ => left == *right,
        };
        Ok(match self {
            Self::Or | Self::EagerOr => Value::Bool(left.is_truthy() || right.is_truthy()),
            Self::And | Self::EagerAnd => Value::Bool(left.is_truthy() && right.is_truthy()),
            Self::Xor => Value::Bool(left.is_truthy() != right.is_truthy()),
            Self::Equal => Value::Bool(equal()),
            Self::NotEqual => Value::Bool(!equal()),
            Self::Less => compare(f64::lt),
            Self::LessOrEqual => compare(f64::le),
            Self::Greater => compare(f64::gt),
            Self::GreaterOrEqual => compare(f64::ge),
            Self::Add => compute(|a, b| a + b),
            Self::Subtract => compute(|a, b| a - b),
            Self::Multiply => compute(|a, b| a * b),
            Self::Divide => compute(|a, b| a / b),
            Self::Remainder => compute(|a, b| a % b),
            Self::WholeRemainder if numbers().1.round_ties_even() == 0.0 => {
                return Err(Fault::new("`%` by zero"));
            }
            Self::WholeRemainder => compute(|a, b| a.round_ties_even() % b.round_ties_even()),
        })
    }
}

/// `+` with text on either side. Null adds nothing.
fn join(left: Value, right: &Value) -> Result<Value, Fault> {
    let mut text = match left {
        Value::Text(text) => text,
        Value::Null => String::new(),
        other => other.readable().into(),
    };
    match right {
        Value::Text(more) => text.push_str(more),
        Value::Null => {}
        other => text.push_str(&other.readable()),
    }
    if text.len() > limits::STRING_BYTES {
        Err(Fault::limit(limits::string_too_long()))
    } else {
        Ok(Value::Text(text))
    }
}
