//! Reads the plainest Rhai and Lua as our own expressions.

use crate::base::value::Name;
use crate::model::expr::{Expr, ExprKind, Expression};

/// The function by which a [`sketch`] reads a variable, whose name may be any text.
pub(super) const VARIABLE: &str = "foreign_variable";

/// An expression of ours that probably means what this Rhai or Lua does. It guides a search, and
/// proves nothing.
pub(super) fn sketch(code: &str) -> Option<Expr> {
    let mut ours = code.trim().trim_end_matches(';').replace("~=", "!=");
    for table in ["Variable[", "vars["] {
        ours = ours.replace(table, &format!("{VARIABLE}("));
    }
    Some(ours.replace("\"]", "\")").parse::<Expression>().ok()?.0)
}

/// The variable that an expression or a [`sketch`] is.
pub(super) fn variable_of(expr: &Expr) -> Option<&str> {
    match &expr.kind {
        ExprKind::Variable(name) => Some(name),
        ExprKind::Call(name, arguments) if name == VARIABLE => {
            arguments.first()?.as_literal()?.as_str()
        }
        _ => None,
    }
}

/// A [`sketch`] of each statement that plainly assigns to a variable.
pub(super) fn assignments(code: &str) -> impl Iterator<Item = (Name, Expr)> {
    code.split([';', '\n']).filter_map(|statement| {
        let (target, value) = statement.split_once('=')?;
        let (target, value) = match target.trim_end().strip_suffix(['+', '-', '*', '/']) {
            Some(name) => (name, format!("{target} ({value})")),
            None => (target, value.to_owned()),
        };
        Some((variable_of(&sketch(target)?)?.into(), sketch(&value)?))
    })
}
