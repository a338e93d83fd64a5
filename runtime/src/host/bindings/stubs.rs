//! Functions that return constants, in place of a game's.

use std::any::Any;
use std::collections::BTreeMap;

use super::Bindings;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::model::expr::{Expr, ExprKind, Expression};

/// A call as a stub names it: `has_item("rope")`.
pub(crate) fn call_text(function: &str, arguments: &[Value]) -> String {
    let arguments = arguments.iter().map(|it| Expr::literal(it.clone(), Span::default()));
    Expr { kind: ExprKind::Call(function.into(), arguments.collect()), span: Span::default() }
        .to_string()
}

/// The function that a stub is for, and the arguments if it is for one call alone.
pub(crate) fn stubbed_call(stub: &str) -> (&str, Option<Vec<Value>>) {
    let call = stub.split_once('(').and_then(|(function, _)| {
        let ExprKind::Call(_, arguments) = stub.parse::<Expression>().ok()?.0.kind else {
            return None;
        };
        let values = arguments.into_iter().map(|it| Expression(it).evaluate(|_| None).ok());
        Some((function.trim(), Some(values.collect::<Option<_>>()?)))
    });
    call.unwrap_or((stub, None))
}

impl<G: Any> Bindings<G> {
    /// Makes functions return constants. A stub names a function, or one call such as
    /// `has_item("rope")`, which then comes first. Other calls give false, 0 or empty.
    #[doc(hidden)]
    pub fn stubs(self, stubs: impl IntoIterator<Item = (String, Value)>) -> Self {
        let mut functions = BTreeMap::<_, (Value, Vec<_>)>::new();
        for (stub, value) in stubs {
            let (function, arguments) = stubbed_call(&stub);
            let (otherwise, calls) = functions
                .entry(function.to_owned())
                .or_insert((value.type_of().zero(), Vec::new()));
            match arguments {
                Some(arguments) => calls.push((arguments, value)),
                None => *otherwise = value,
            }
        }
        functions.into_iter().fold(self, |bindings, (function, (otherwise, calls))| {
            bindings.untyped_function(&function, move |_, arguments| {
                calls.iter().rfind(|(it, _)| it == arguments).map_or(&otherwise, |it| &it.1).clone()
            })
        })
    }
}
