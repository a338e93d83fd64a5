//! Translates Lua into Rhai, where that means the same.
//!
//! Lua takes any value for a condition and reads an unknown variable as nil, and Rhai does neither.
//! So each expression carries its type, and one whose meaning would change is refused.

use crate::base::limits;
use crate::base::value::{Name, Type};
use crate::formats::graph::Address;
use crate::formats::logic::rhai::{Goal, compile};
use crate::formats::talks::rhai_string;
use crate::model::expr::builtins;
use std::collections::HashMap;
use std::sync::LazyLock;

use pest::Parser as _;
use pest::iterators::Pair;
use pest::pratt_parser::{Assoc, Op, PrattParser};

#[derive(pest_derive::Parser)]
#[grammar = "formats/chatmapper/convert/lua.pest"]
struct Grammar;

static OPERATORS: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::or))
        .op(left(Rule::and))
        .op(left(Rule::equality) | left(Rule::comparison))
        .op(left(Rule::join))
        .op(left(Rule::sum))
        .op(left(Rule::product))
        .op(Op::prefix(Rule::not) | Op::prefix(Rule::negative))
});

/// Lua's and ChatMapper's own functions. Any other global is taken for the game's.
const NATIVE: [&str; 16] = [
    "GetStatus",
    "SetStatus",
    "GetRelationship",
    "SetRelationship",
    "IncRelationship",
    "DecRelationship",
    "assert",
    "error",
    "next",
    "pcall",
    "print",
    "select",
    "tonumber",
    "tostring",
    "type",
    "unpack",
];

/// Rhai, or why there is none.
type Translated<T = String> = Result<T, String>;

/// How tightly an expression holds together in Rhai.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

enum Term {
    Rhai(String, Type, Binding),
    /// An entry's `SimStatus`, which can only be compared. It holds the arguments that name the entry.
    Status(String),
}

impl Term {
    /// Its Rhai as an operand of this type, in brackets if it binds less than `least`.
    fn operand(&self, wanted: Type, least: Binding) -> Translated {
        match self {
            Self::Status(_) => {
                Err("a SimStatus can only be compared with one of its values".into())
            }
            Self::Rhai(rhai, kind, _) if !kind.agrees_with(wanted) => {
                Err(format!("`{rhai}` is a {kind}, and Rhai needs a {wanted} there"))
            }
            Self::Rhai(rhai, _, binding) if *binding < least => Ok(format!("({rhai})")),
            Self::Rhai(rhai, ..) => Ok(rhai.clone()),
        }
    }
}

pub(super) struct Translator<'a> {
    /// The type of each variable that the export declares.
    pub(super) variables: &'a HashMap<Name, Type>,
    /// The project's script, whose functions do not carry over.
    pub(super) setup: &'a str,
    pub(super) entry: Address,
}

impl Translator<'_> {
    pub(super) fn translate(&self, lua: &str, goal: Goal) -> Translated {
        // Each of these can add a level to the parser's recursion.
        let nesting: usize = ["(", "if", "not", "-"].iter().map(|it| lua.matches(it).count()).sum();
        if nesting > limits::DEPTH {
            return Err("it is too long".into());
        }
        let rule = if goal == Goal::Expression { Rule::condition } else { Rule::script };
        let beyond = || "it goes beyond variables, SimStatus, `if` and calls".to_owned();
        let top = Grammar::parse(rule, lua).ok().and_then(|mut it| it.next()).ok_or_else(beyond)?;
        let rhai = match goal {
            Goal::Expression => self.expression(top)?.operand(Type::Bool, Binding::Or)?,
            Goal::Statements => self.block(top, "\n")?,
        };
        compile(&rhai, goal, crate::base::diagnostic::Origin::At(0)).map_err(|(_, why)| why)?;
        Ok(rhai)
    }

    fn block(&self, block: Pair<'_, Rule>, separator: &str) -> Translated {
        let statements = block.into_inner().map(|statement| match statement.as_rule() {
            Rule::branching => statement.into_inner().map(|part| self.clause(part)).collect(),
            Rule::assignment => {
                let parts = statement.into_inner().map(|part| match part.as_rule() {
                    Rule::variable => Ok(format!("vars[{}]", rhai_string(&variable_name(part)))),
                    _ => self.expression(part)?.operand(Type::Any, Binding::Or),
                });
                Ok(parts.collect::<Translated<Vec<_>>>()?.join(" = ") + ";")
            }
            _ => Ok(self.call(statement)?.operand(Type::Any, Binding::Or)? + ";"),
        });
        Ok(statements.collect::<Translated<Vec<String>>>()?.join(separator))
    }

    /// One part of an `if`.
    fn clause(&self, part: Pair<'_, Rule>) -> Translated {
        Ok(match part.as_rule() {
            Rule::if_ => "if ".into(),
            Rule::elseif_ => " else if ".into(),
            Rule::else_ => " else".into(),
            Rule::expression => self.expression(part)?.operand(Type::Bool, Binding::Or)?,
            Rule::block => format!(" {{ {} }}", self.block(part, " ")?),
            _ => String::new(),
        })
    }

    fn expression(&self, expression: Pair<'_, Rule>) -> Translated<Term> {
        OPERATORS
            .map_primary(|operand| self.primary(operand))
            .map_prefix(|operator, term| {
                let is_not = operator.as_rule() == Rule::not;
                let (sign, kind) = if is_not { ('!', Type::Bool) } else { ('-', Type::Number) };
                let rhai = format!("{sign}{}", term?.operand(kind, Binding::Atom)?);
                Ok(Term::Rhai(rhai, kind, Binding::Product))
            })
            .map_infix(|left, operator, right| infix(&left?, &operator, &right?))
            .parse(expression.into_inner())
    }

    fn primary(&self, operand: Pair<'_, Rule>) -> Translated<Term> {
        let (written, atom) =
            (operand.as_str(), |rhai, kind| Term::Rhai(rhai, kind, Binding::Atom));
        Ok(match operand.as_rule() {
            Rule::boolean => atom(written.into(), Type::Bool),
            // Whole numbers would divide as integers.
            Rule::number if written.contains('.') => atom(written.into(), Type::Number),
            Rule::number => atom(format!("{written}.0"), Type::Number),
            Rule::string => atom(rhai_string(&unquoted(written)), Type::String),
            Rule::variable => {
                let name = variable_name(operand);
                let undeclared = || format!("it reads `{name}`, which is not declared");
                let kind = self.variables.get(name.as_str()).ok_or_else(undeclared)?;
                atom(format!("vars[{}]", rhai_string(&name)), *kind)
            }
            Rule::status => {
                let mut ids = operand.into_inner().rev().map(|id| id.as_str().parse().ok());
                let entry = ids.next().flatten().unwrap_or(self.entry.1);
                Term::Status(format!("{}, {entry}", ids.next().flatten().unwrap_or(self.entry.0)))
            }
            Rule::call => self.call(operand)?,
            _ => self.expression(operand)?,
        })
    }

    fn call(&self, call: Pair<'_, Rule>) -> Translated<Term> {
        let mut parts = call.into_inner();
        let name = parts.next().map_or("", |name| name.as_str());
        let arguments = parts.map(|it| self.expression(it)?.operand(Type::Any, Binding::Or));
        let arguments = arguments.collect::<Translated<Vec<_>>>()?;
        let mut words = self.setup.split(|c: char| !c.is_alphanumeric() && c != '_');
        let (name, kind) = match (name.strip_prefix("math."), arguments.len()) {
            (Some("random"), 0) => ("random", Type::Number),
            (Some("random"), 1) => ("dice", Type::Number),
            (Some("random"), 2) => ("random_range", Type::Number),
            (Some(same @ ("floor" | "ceil")), 1) | (Some(same @ ("min" | "max")), 2) => {
                (same, Type::Number)
            }
            _ if name.contains('.')
                || NATIVE.contains(&name)
                || builtins::signature(name).is_some()
                || words.any(|word| word == name) =>
            {
                return Err(format!("Rhai has no `{name}` that does the same"));
            }
            _ => (name, Type::Any),
        };
        Ok(Term::Rhai(format!("{name}({})", arguments.join(", ")), kind, Binding::Atom))
    }
}

fn infix(left: &Term, operator: &Pair<'_, Rule>, right: &Term) -> Translated<Term> {
    use Binding::{And, Atom, Comparison, Or, Product, Sum};
    let written = operator.as_str();
    if let (Rule::equality, (Term::Status(entry), other) | (other, Term::Status(entry))) =
        (operator.as_rule(), (left, right))
    {
        return has_status(entry, &other.operand(Type::String, Atom)?, written == "==");
    }
    // The sign, the types that it takes and gives, its binding, and the least of each operand's.
    let (sign, takes, gives, binding, least) = match operator.as_rule() {
        Rule::or => ("||", Type::Bool, Type::Bool, Or, [Or, And]),
        Rule::and => ("&&", Type::Bool, Type::Bool, And, [And, Comparison]),
        Rule::equality if written == "~=" => ("!=", Type::Any, Type::Bool, Comparison, [Sum, Sum]),
        Rule::equality | Rule::comparison => {
            (written, Type::Any, Type::Bool, Comparison, [Sum, Sum])
        }
        Rule::join => ("+", Type::String, Type::String, Sum, [Sum, Product]),
        Rule::sum => (written, Type::Number, Type::Number, Sum, [Sum, Product]),
        _ => (written, Type::Number, Type::Number, Product, [Product, Atom]),
    };
    let (left, right) = (left.operand(takes, least[0])?, right.operand(takes, least[1])?);
    Ok(Term::Rhai(format!("{left} {sign} {right}"), gives, binding))
}

fn has_status(entry: &str, status: &str, is_equal: bool) -> Translated<Term> {
    let (shown, offered) = (format!("displayed({entry})"), format!("offered({entry})"));
    let (rhai, binding) = match (status.trim_matches('"'), is_equal) {
        ("WasDisplayed", true) => (format!("{shown} > 0"), Binding::Comparison),
        ("WasDisplayed", false) => (format!("{shown} == 0"), Binding::Comparison),
        ("WasOffered", true) => (format!("{shown} == 0 && {offered} > 0"), Binding::And),
        ("WasOffered", false) => (format!("{shown} > 0 || {offered} == 0"), Binding::Or),
        ("Untouched", true) => (format!("{shown} + {offered} == 0"), Binding::Comparison),
        ("Untouched", false) => (format!("{shown} + {offered} > 0"), Binding::Comparison),
        _ => return Err(format!("{status} is no SimStatus")),
    };
    Ok(Term::Rhai(rhai, Type::Bool, binding))
}

fn variable_name(variable: Pair<'_, Rule>) -> String {
    let name = |key: Pair<'_, Rule>| match key.as_rule() {
        Rule::string => unquoted(key.as_str()),
        _ => key.as_str().to_owned(),
    };
    variable.into_inner().map(name).collect()
}

/// The text of a string that the grammar has accepted.
fn unquoted(string: &str) -> String {
    let mut chars = string[1..string.len() - 1].chars();
    let next = || match chars.next()? {
        '\\' => chars.next().map(|c| match c {
            'n' => '\n',
            't' => '\t',
            other => other,
        }),
        other => Some(other),
    };
    std::iter::from_fn(next).collect()
}
