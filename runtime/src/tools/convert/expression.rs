//! Expressions of any dialect, and the plainest Rhai and Lua, in the spelling of compact scripts.

use super::document::Command;
use super::lower::Lowering;
use crate::base::source::Span;
use crate::base::value::{Type, Value};
use crate::model::expr::{Binary, Expr, ExprKind, Expression, Precision, Unary, builtins, is_name};
use crate::model::script::{Logic, Scope};
use crate::story::{Declared, Destination};

/// How tightly a value with no operator binds.
const ATOM: u8 = 8;
const UNARY: u8 = 7;
/// The longest that an expression may grow as computed variables are written out in it.
const LONGEST: usize = 4096;
const RANDOM: [&str; 4] = ["random", "dice", "random_range", "random_range_float"];

/// An expression, and how tightly its outermost operator binds.
struct Written(String, u8);

impl Written {
    fn at_least(self, tightness: u8) -> String {
        if self.1 < tightness { format!("({})", self.0) } else { self.0 }
    }

    fn join(self, operator: Binary, right: Self) -> Self {
        let tightness = match operator {
            Binary::Or | Binary::EagerOr => 1,
            Binary::Xor => 2,
            Binary::And | Binary::EagerAnd => 3,
            Binary::Add | Binary::Subtract => 5,
            Binary::Multiply | Binary::Divide | Binary::Remainder => 6,
            Binary::WholeRemainder => {
                return Self(format!("round({}) % round({})", self.0, right.0), 6);
            }
            _ => 4,
        };
        let regroups = tightness == 3;
        let right = right.at_least(tightness + u8::from(!regroups));
        Self(format!("{} {} {right}", self.at_least(tightness), operator.symbol()), tightness)
    }

    /// One that has been written already.
    fn of(text: &str) -> Self {
        let tightness = match &text.parse::<Expression>().map(|it| it.0.kind) {
            Ok(ExprKind::Chain(_, _, rest)) if let Some((last, _)) = rest.last() => {
                Self(String::new(), ATOM).join(*last, Self(String::new(), ATOM)).1
            }
            Ok(ExprKind::Conditional(_)) => 0,
            _ => UNARY,
        };
        Self(text.to_owned(), tightness)
    }
}

/// A condition that holds when each of these does. `None` always holds.
pub(super) fn all_of(conditions: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    let each = conditions.into_iter().flatten().map(|it| Written::of(&it));
    each.reduce(|all, more| all.join(Binary::And, more)).map(|all| all.0)
}

pub(super) fn negated(condition: &str) -> String {
    format!("not {}", Written::of(condition).at_least(UNARY))
}

pub(super) fn literal(value: &Value) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
    match value {
        Value::Text(text) => format!(
            "\"{}\"",
            escapes.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to))
        ),
        other => other.to_string(),
    }
}

impl Lowering<'_> {
    /// A variable's name as an expression can spell it.
    pub(super) fn variable(&mut self, name: &str, span: Span) -> String {
        if is_name(&format!("${name}")) {
            return name.to_owned();
        }
        let plain: String =
            name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        let span = self
            .story
            .variables
            .get(name)
            .filter(|it| it.unit == self.at.unit)
            .map_or(span, |it| it.span);
        self.note(span, format!("the variable `{name}` becomes `{plain}`"));
        plain
    }

    pub(super) fn expression(&mut self, expr: &Expr) -> String {
        self.written(expr, 0).0
    }

    fn written(&mut self, expr: &Expr, depth: usize) -> Written {
        match &expr.kind {
            ExprKind::Literal(value) => Written(literal(value), UNARY),
            ExprKind::Case(_) => Written(
                literal(self.story.cases.get(&self.at.span(expr.span)).unwrap_or(&Value::Null)),
                UNARY,
            ),
            ExprKind::Variable(name) => self.reading(name, expr.span, depth),
            ExprKind::Call(name, arguments) => {
                Written(self.call(name, arguments, expr.span, depth), ATOM)
            }
            ExprKind::Unary(Unary::DotNetText, value)
                if matches!(self.type_of(value), Type::Number | Type::String) =>
            {
                self.written(value, depth)
            }
            ExprKind::Unary(Unary::DotNetText, value) => {
                Written(format!("format(\"{{0}}\", {})", self.written(value, depth).0), ATOM)
            }
            ExprKind::Unary(operator, operand) => Written(
                format!("{}{}", operator.symbol(), self.written(operand, depth).at_least(UNARY)),
                UNARY,
            ),
            ExprKind::Conditional(parts) => {
                let [condition, then, otherwise] =
                    parts.each_ref().map(|it| self.written(it, depth));
                Written(format!("{} ? {} : {}", condition.at_least(1), then.0, otherwise.0), 0)
            }
            ExprKind::Chain(precision, first, rest) => {
                self.check_chain(expr, *precision, rest);
                let first = self.written(first, depth);
                rest.iter().fold(first, |left, (operator, right)| {
                    left.join(*operator, self.written(right, depth))
                })
            }
        }
    }

    fn reading(&mut self, name: &str, span: Span, depth: usize) -> Written {
        if let Some(variable) = self.story.variables.get(name)
            && let Declared::Computed(expr) = &variable.value
        {
            let reader = std::mem::replace(&mut self.at.unit, variable.unit);
            let written =
                (depth < crate::base::limits::DEPTH / 8).then(|| self.written(expr, depth + 1));
            self.at.unit = reader;
            match written.filter(|it| it.0.len() <= LONGEST) {
                Some(written) => return written,
                None => self
                    .lose(span, format!("`{name}` is computed through too much to be written out")),
            }
        }
        let plain = self.variable(name, span);
        let is_plain =
            matches!(plain.parse::<Expression>().map(|it| it.0.kind), Ok(ExprKind::Variable(_)));
        Written(if is_plain { plain } else { format!("${plain}") }, ATOM)
    }

    fn call(&mut self, name: &str, arguments: &[Expr], span: Span, depth: usize) -> String {
        if let ("visited" | "visited_count" | "has_any_content", [node]) = (name, arguments) {
            match node.as_literal().and_then(|it| self.story.resolve(self.at.unit, it.as_str()?)) {
                Some(Destination::Group(_)) if name == "has_any_content" => {
                    self.lose(span, "the group becomes a node, which always has content");
                }
                Some(to) => return format!("{name}({})", literal(&self.name_of(to).into())),
                None if node.as_literal().is_none()
                    && self.unit().head.rules.scope == Scope::Project
                    && self.story.units.len() > 1 =>
                {
                    self.lose(span, "a node in another script now needs that script's id, which this name lacks");
                }
                None => {}
            }
        }
        let arguments: Vec<_> = arguments.iter().map(|it| self.written(it, depth).0).collect();
        format!("{name}({})", arguments.join(", "))
    }

    /// Names where Yarn's arithmetic and logic differ from ours.
    fn check_chain(&mut self, whole: &Expr, precision: Precision, rest: &[(Binary, Expr)]) {
        let has = |expr: &Expr, is: &dyn Fn(&ExprKind) -> bool| {
            let mut found = false;
            expr.walk(&mut |part| found |= is(&part.kind));
            found
        };
        let is_fraction = |value: &Value| matches!(value, Value::Number(it) if it.fract() != 0.0);
        let is_inexact = |kind: &ExprKind| match kind {
            ExprKind::Literal(value) => is_fraction(value),
            ExprKind::Variable(name) => self.story.default_of(name).is_some_and(is_fraction),
            ExprKind::Call(name, _) => matches!(name.as_str(), "random" | "random_range_float"),
            _ => false,
        };
        let computes = rest
            .iter()
            .any(|(it, _)| matches!(it, Binary::Add | Binary::Subtract | Binary::Multiply));
        if precision == Precision::Single
            && (rest.iter().any(|(it, _)| *it == Binary::Divide)
                || (computes && has(whole, &is_inexact)))
        {
            self.lose(whole.span, "Yarn computes fractions in single precision, so the last digits of this may differ");
        }
        let draws = |kind: &ExprKind| matches!(kind, ExprKind::Call(name, _) if RANDOM.contains(&name.as_str()));
        if rest.iter().any(|(it, right)| {
            matches!(it, Binary::EagerAnd | Binary::EagerOr) && has(right, &draws)
        }) {
            self.lose(whole.span, "Yarn draws this random number even when the left side decides, so a seed gives other results");
        }
    }

    fn type_of(&self, expr: &Expr) -> Type {
        match &expr.kind {
            ExprKind::Literal(value) => value.type_of(),
            ExprKind::Variable(name) => {
                self.story.default_of(name).map_or(Type::Any, Value::type_of)
            }
            ExprKind::Call(name, _) => {
                builtins::signature(name).map_or(Type::Any, |(_, result)| result)
            }
            ExprKind::Unary(Unary::Negate, _) => Type::Number,
            ExprKind::Unary(Unary::Not, _) => Type::Bool,
            ExprKind::Chain(_, first, rest) => match rest.last() {
                Some((it, _)) if it.is_logical() || it.is_equality() || it.is_ordering() => {
                    Type::Bool
                }
                _ => self.type_of(first),
            },
            ExprKind::Case(_)
            | ExprKind::Conditional(_)
            | ExprKind::Unary(Unary::DotNetText, _) => Type::Any,
        }
    }

    /// `None` for one that is left out, and so always holds.
    pub(super) fn condition(&mut self, logic: &Logic) -> Option<String> {
        let read = match logic {
            Logic::Expr(expr) => return Some(self.expression(expr)),
            Logic::Foreign(foreign) => {
                self.foreign_value(foreign.source.trim().trim_end_matches(';'))
            }
            Logic::Predicate(..) => None,
        };
        let read = read.filter(|it| self.type_of(it) == Type::Bool);
        if read.is_none() {
            self.lose(
                logic.span(),
                format!("the condition `{logic}` is left out, so it always holds"),
            );
        }
        read.map(|it| self.expression(&it))
    }

    /// A script that only assigns such values as [`foreign_value`](Self::foreign_value) reads.
    pub(super) fn foreign_script(&mut self, logic: &Logic) -> Vec<Command> {
        let source = logic.to_string();
        let statements = source.split([';', '\n']).map(str::trim).filter(|it| !it.is_empty());
        let assignment = |statement: &str| {
            let (target, value) = statement.split_once('=')?;
            let (target, value) = match target.trim_end().strip_suffix(['+', '-', '*']) {
                Some(name) => (name, format!("{target} ({value})")),
                None => (target, value.to_owned()),
            };
            let (target, value) = (self.foreign_value(target)?, self.foreign_value(&value)?);
            let is_typed = self.type_of(&target) == self.type_of(&value);
            if let ExprKind::Variable(name) = target.kind {
                is_typed.then_some((name, value))
            } else {
                None
            }
        };
        let Some(assignments) = statements.map(assignment).collect::<Option<Vec<_>>>() else {
            self.lose(logic.span(), format!("the script `{logic}` is left out"));
            return Vec::new();
        };
        assignments
            .iter()
            .map(|(name, value)| Command::set(name.to_string(), self.expression(value)))
            .collect()
    }

    /// Rhai or Lua that means the same as one of our expressions: declared variables and constants,
    /// with comparisons, logic, `+`, `-` and `*` between values of the right types.
    fn foreign_value(&self, source: &str) -> Option<Expr> {
        let (mut ours, mut rest, mut names) = (String::new(), source, Vec::new());
        while let Some((at, opening)) =
            ["Variable[\"", "vars[\""].iter().filter_map(|it| Some((rest.find(it)?, it))).min()
        {
            let (name, after) = rest[at + opening.len()..].split_once("\"]")?;
            ours.extend([&rest[..at], " $", name, " "]);
            names.push(name);
            rest = after;
        }
        let ours = (ours + rest).replace("~=", "!=");
        let expr = ours
            .parse::<Expression>()
            .ok()
            .filter(|_| !source.contains("--") && !source.contains('\\'))?
            .0;
        let mut is_alike = true;
        expr.walk(&mut |part| is_alike &= self.is_alike(part, &names));
        is_alike.then_some(expr)
    }

    fn is_alike(&self, part: &Expr, names: &[&str]) -> bool {
        match &part.kind {
            ExprKind::Literal(value) => *value != Value::Null,
            ExprKind::Variable(name) => {
                names.contains(&name.as_str()) && self.type_of(part) != Type::Any
            }
            ExprKind::Unary(_, operand) => self.type_of(operand) == self.type_of(part),
            ExprKind::Chain(_, first, rest) => rest.iter().all(|(operator, right)| {
                let wanted = match operator {
                    Binary::And | Binary::Or => Type::Bool,
                    Binary::Add | Binary::Subtract | Binary::Multiply => Type::Number,
                    _ if operator.is_ordering() && rest.len() == 1 => Type::Number,
                    _ if operator.is_equality() && rest.len() == 1 => self.type_of(first),
                    _ => return false,
                };
                self.type_of(first) == wanted && self.type_of(right) == wanted
            }),
            ExprKind::Call(..) | ExprKind::Case(_) | ExprKind::Conditional(_) => false,
        }
    }
}
