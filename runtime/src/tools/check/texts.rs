//! Finds text that is compared with a variable which never holds it, and text without its quotes.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::logic::Snippet;
use super::tokens::Action as Foreign;
use crate::base::diagnostic::{Code, Diagnostic, Severity, closest};
use crate::base::value::Value;
use crate::model::expr::{Expr, ExprKind};
use crate::model::script::Action;
use crate::story::{Declared, OpKind, Story, Unit};

/// The texts that each variable is given. `None` where something else is, so that it may hold any.
#[derive(Default)]
struct Holdings<'a>(HashMap<&'a str, Option<BTreeSet<&'a str>>>);

impl<'a> Holdings<'a> {
    fn add(&mut self, variable: &'a str, text: Option<&'a str>) {
        match (self.0.entry(variable).or_insert_with(|| Some(BTreeSet::new())), text) {
            (Some(texts), Some(text)) => _ = texts.insert(text),
            (held, _) => *held = None,
        }
    }

    /// Those of the variables that a script sets. One that none sets is reported as that.
    fn of(story: &'a Story, snippets: &'a [Snippet<'a>]) -> Self {
        let mut holdings = Self::default();
        for op in story.positions().map(|at| story.op(at)) {
            if let OpKind::Ask(ask) = &op.kind {
                holdings.add(&ask.variable.name, None);
            }
            for action in op.actions() {
                if let Action::Set(set) = action {
                    holdings
                        .add(&set.variable.name, set.value.as_literal().and_then(Value::as_str));
                }
            }
        }
        for access in snippets.iter().flat_map(Snippet::accesses) {
            if let Foreign::Set(text) = access.action {
                holdings.add(access.name, text);
            }
        }
        for (name, variable) in &story.variables {
            if let Declared::Default(value) = &variable.value
                && holdings.0.contains_key(name.as_str())
            {
                holdings.add(name, value.as_str());
            }
        }
        story.provided.iter().for_each(|name| holdings.add(name, None));
        holdings
    }

    /// The warning for comparing `variable` with `text`, if it never holds that.
    fn check(
        &self,
        variable: &str,
        text: &str,
        warn: impl FnOnce(String) -> Diagnostic,
    ) -> Option<Diagnostic> {
        /// How many of a variable's texts the help lists.
        const LISTED: usize = 8;
        let texts =
            self.0.get(variable)?.as_ref().filter(|it| !text.is_empty() && !it.contains(text))?;
        let list =
            Vec::from_iter(texts.iter().take(LISTED).map(|it| format!("\"{it}\""))).join(", ");
        let more = if texts.len() > LISTED { " and more" } else { "" };
        let help = format!(
            "it is given {list}{more}; if the game sets it, add it under `[variables]` in cueline.toml"
        );
        let problem = warn(format!("`{variable}` never holds \"{text}\"")).with_help(help);
        Some(
            problem
                .with_suggestion(text, texts.iter().copied())
                .with_subject(&format!("{variable} == \"{text}\"")),
        )
    }
}

/// Calls `each` with every expression of a story, and every one inside those.
fn expressions<'a>(story: &'a Story, each: &mut impl FnMut(&'a Unit, &'a Expr)) {
    for unit in &story.units {
        unit.expressions(&mut |whole| whole.walk(&mut |it| each(unit, it)));
    }
}

/// The two sides of `==` or `!=`, both ways round.
fn compared(expr: &Expr) -> impl Iterator<Item = (&Expr, &Expr)> {
    let sides = match &expr.kind {
        ExprKind::Chain(_, left, rest)
            if let [(operator, right)] = &**rest
                && operator.is_equality() =>
        {
            Some([(&**left, right), (right, &**left)])
        }
        _ => None,
    };
    sides.into_iter().flatten()
}

/// `is_in_plugin` says whether a plugin has a name, and so may set that variable.
pub(super) fn check(
    story: &Story,
    snippets: &[Snippet<'_>],
    is_in_plugin: &dyn Fn(&str) -> bool,
    found: &mut Vec<Diagnostic>,
) {
    let mut holdings = Holdings::of(story, snippets);
    holdings.0.retain(|name, texts| texts.is_some() && !is_in_plugin(name));
    if holdings.0.is_empty() {
        return;
    }
    expressions(story, &mut |unit, expr| {
        for (one, other) in compared(expr) {
            if let (ExprKind::Variable(name), Some(Value::Text(text))) =
                (&one.kind, other.as_literal())
            {
                found.extend(holdings.check(name, text, |message| {
                    unit.diagnostic(Severity::Warning, Code::NeverHeld, other.span, message)
                }));
            }
        }
    });
    for snippet in snippets {
        for access in snippet.accesses() {
            if let Foreign::Compare(text, bytes) = access.action {
                found.extend(holdings.check(access.name, text, |message| {
                    snippet.warning(Code::NeverHeld, bytes, message)
                }));
            }
        }
    }
}

/// A warning for each name that stands where text would, by that name. It holds for those that
/// turn out to be no variable.
pub(super) fn unquoted(story: &Story) -> HashMap<&str, Diagnostic> {
    let mut places = Vec::new();
    let is_text = |name: &str| matches!(story.default_of(name), Some(Value::Text(_)));
    for at in story.positions() {
        for action in story.op(at).actions() {
            if let Action::Set(set) = action
                && (is_text(&set.variable.name) || story.default_of(&set.variable.name).is_none())
            {
                places.push((story.unit(at), &set.value));
            }
        }
    }
    expressions(story, &mut |unit, expr| {
        if let ExprKind::Call(_, arguments) = &expr.kind {
            places.extend(arguments.iter().map(|argument| (unit, argument)));
        }
        let texts = compared(expr)
            .filter(|(one, _)| matches!(&one.kind, ExprKind::Variable(name) if is_text(name)));
        places.extend(texts.map(|(_, other)| (unit, other)));
    });
    let (names, mut warnings) = (story.variable_names(), HashMap::default());
    for (unit, expr) in places {
        if let ExprKind::Variable(name) = &expr.kind
            && !story.knows_variable(name)
            && !warnings.contains_key(name.as_str())
            && closest(name, names.iter().copied().filter(|other| other != name)).is_none()
        {
            let message = format!("`{name}` is read as a variable, which nothing sets");
            let mut problem =
                unit.diagnostic(Severity::Warning, Code::NeverSet, expr.span, message);
            problem.about(name).fix_word(name, &format!("\"{name}\""));
            let help = format!(
                "text goes in quotes, as in `\"{name}\"`; if the game sets it, add it under `[variables]` in cueline.toml"
            );
            warnings.insert(name.as_str(), problem.with_help(help));
        }
    }
    warnings
}
