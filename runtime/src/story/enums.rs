//! Enums in the scripts whose types are declared. There `Mood.calm` is parsed as a variable, since
//! one file cannot tell. Linking makes it a constant, and checks what it is used with.

use foldhash::HashMap;

use super::{Declared, GameInterface, Op, Story, Unit, UseKind, Variable};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::source::Span;
use crate::base::value::{Name, Value};
use crate::model::expr::{Expr, ExprKind};
use crate::model::script::claim::Claim;
use crate::model::script::{Action, Logic, Named, Typing};

struct Enum<'a> {
    name: &'a Named,
    cases: &'a [(Name, Value)],
    unit: u32,
    /// Whether it is Yarn's. Other scripts could already have variables and text that are spelt
    /// like its cases, and those keep their meaning.
    is_inferred: bool,
}

/// Every enum, by name.
struct Enums<'a>(HashMap<&'a str, Enum<'a>>);

impl Enums<'_> {
    /// The enum that `Enum.case` names, and what follows the dot.
    fn split<'n>(&self, name: &'n str) -> Option<(&Enum<'_>, &'n str)> {
        let (owner, case) = name.split_once('.')?;
        Some((self.0.get(owner)?, case))
    }
}

impl Enum<'_> {
    /// The value of the case that is written at `span`.
    fn value(&self, case: &str, unit: &Unit, span: Span) -> Result<Value, Diagnostic> {
        let found = self.cases.iter().find(|(name, _)| name == case);
        found.map(|(_, value)| value.clone()).ok_or_else(|| {
            let message = format!("`{}` has no case `{case}`", self.name.name);
            unit.diagnostic(Severity::Error, Code::Type, span, message)
                .with_suggestion(case, self.cases.iter().map(|(name, _)| name.as_str()))
        })
    }
}

pub(super) fn resolve(story: &mut Story, game: &GameInterface, found: &mut Vec<Diagnostic>) {
    let is_inferred = |unit: &Unit| unit.head.rules.typing == Typing::Inferred;
    if story.script_units().iter().all(|unit| is_inferred(unit)) {
        return;
    }
    let (units, mut enums) = (story.units.clone(), Enums(HashMap::default()));
    for (each, unit) in units.iter().zip(0..) {
        for claim in &each.head.claims {
            if let Claim::Enum(name, cases) = claim {
                let is_inferred = is_inferred(each);
                enums.0.entry(&name.name).or_insert(Enum { name, cases, unit, is_inferred });
            }
        }
    }
    if enums.0.is_empty() {
        return;
    }
    resolve_defaults(story, &enums, found);
    for unit in units.iter().filter(|unit| !is_inferred(unit)) {
        add_constants(unit, story, &enums, game, found);
        unit.ops.iter().for_each(|op| check_step(op, unit, story, &enums, found));
    }
}

/// Gives its value to each variable that is declared as a case.
fn resolve_defaults(story: &mut Story, enums: &Enums<'_>, found: &mut Vec<Diagnostic>) {
    for (name, variable) in &mut story.variables {
        let unit = &story.units[variable.unit as usize];
        let Declared::Default(Value::Text(text)) = &variable.value else { continue };
        let declared = enums.split(text).filter(|_| unit.head.rules.typing == Typing::Declared);
        let Some((owner, case)) = declared else { continue };
        match owner.value(case, unit, variable.span) {
            Err(_) if owner.is_inferred => {}
            Ok(_) if owner.is_inferred => {
                let message = format!("`{name}` starts as the text `{text}`, and not as that case");
                let warning =
                    unit.diagnostic(Severity::Warning, Code::NearMiss, variable.span, message);
                found.push(warning.with_help("declare it in Yarn, as its enum is"));
            }
            Ok(value) => {
                variable.value = Declared::Default(value);
                story.enum_variables.insert(name.clone(), owner.name.name.clone());
            }
            Err(unknown) => found.push(unknown),
        }
    }
}

/// Makes a constant of each case that a unit names.
fn add_constants(
    unit: &Unit,
    story: &mut Story,
    enums: &Enums<'_>,
    game: &GameInterface,
    found: &mut Vec<Diagnostic>,
) {
    for used in unit.uses.iter().filter(|it| matches!(it.kind, UseKind::Read | UseKind::Write)) {
        let Named { name, span } = &used.named;
        let Some((owner, case)) = enums.split(name) else { continue };
        if story.variables.contains_key(name)
            || game.variable(name).is_some()
            || (owner.is_inferred && story.written().contains(name))
        {
            continue;
        }
        match owner.value(case, unit, *span) {
            Ok(value) => {
                let (unit, span) = (owner.unit, owner.name.span);
                let value = Declared::Computed(Expr::literal(value, span));
                story.variables.insert(name.clone(), Variable { value, unit, span });
                story.constants.insert(name.clone());
            }
            Err(_) if owner.is_inferred => {}
            Err(unknown) => found.push(unknown),
        }
    }
}

/// Reports each variable of an enum that a step sets to, or compares with, something outside it.
fn check_step(op: &Op, unit: &Unit, story: &Story, enums: &Enums<'_>, found: &mut Vec<Diagnostic>) {
    let mut check = |variable: &Name, other: &Expr| {
        let Some(wanted) = story.enum_variables.get(variable) else { return };
        if !fits(other, &enums.0[wanted.as_str()], story, enums) {
            let message = format!("`{variable}` is a `{wanted}`, and `{other}` is none");
            found.push(unit.diagnostic(Severity::Error, Code::Type, other.span, message));
        }
    };
    let mut expressions = Vec::new();
    for action in op.actions() {
        if let Action::Set(set) = action {
            check(&set.variable.name, &set.value);
            expressions.push(&set.value);
        }
    }
    if let Some(Logic::Expr(condition)) = op.gate().and_then(|gate| gate.condition.as_ref()) {
        expressions.push(condition);
    }
    if let Some(text) = op.text() {
        text.template.expressions(&mut |expr| expressions.push(expr));
    }
    for whole in expressions {
        whole.walk(&mut |expr| {
            let ExprKind::Chain(_, left, rest) = &expr.kind else { return };
            let Some((_, right)) = rest.first().filter(|(it, _)| it.is_equality()) else { return };
            match (&left.kind, &right.kind) {
                (ExprKind::Variable(name), _) if story.enum_variables.contains_key(name) => {
                    check(name, right);
                }
                (_, ExprKind::Variable(name)) => check(name, left),
                _ => {}
            }
        });
    }
}

/// Whether an expression may give a case of `wanted`.
fn fits(expr: &Expr, wanted: &Enum<'_>, story: &Story, enums: &Enums<'_>) -> bool {
    match &expr.kind {
        ExprKind::Literal(value) => wanted.cases.iter().any(|(_, case)| case == value),
        ExprKind::Variable(name) => {
            let of_case =
                || Some(&enums.split(name).filter(|_| story.is_constant(name))?.0.name.name);
            story.enum_variables.get(name).or_else(of_case).is_none_or(|it| *it == wanted.name.name)
        }
        ExprKind::Conditional(parts) => parts[1..].iter().all(|it| fits(it, wanted, story, enums)),
        _ => true,
    }
}
