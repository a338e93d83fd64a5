//! Weighs the claims of all scripts together: infers types, resolves enum cases, and checks ids.

mod checks;
mod classes;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use classes::{Class, Classes, Kind};

use super::{Declared, Story, Unit, Variable};
use crate::base::diagnostic::{Code, Diagnostic, Severity, closest};
use crate::base::source::Span;
use crate::base::value::{Name, Type, Value};
use crate::model::expr::{Expr, builtins};
use crate::model::script::claim::{Claim, Term};
use crate::model::script::{Initial, Named, Typing};
use crate::model::signature::Signature;
use crate::story::{FileSpan, GameInterface};

pub(super) fn infer(story: &mut Story, game: &GameInterface, found: &mut Vec<Diagnostic>) {
    let units = story.units.clone();
    let mut solver = Solver {
        story,
        game,
        found,
        units: &units,
        unit: 0,
        classes: Classes::default(),
        tables: Tables::default(),
    };
    // Enums and declarations come first, so that a conflict is blamed on the use and not on them.
    solver.each_claim(Solver::define_enum);
    solver.each_claim(|solver, claim| solver.weigh_if(claim, true));
    solver.each_claim(|solver, claim| solver.weigh_if(claim, false));
    // What the classes came to decides the rest.
    solver.resolve_cases();
    solver.each_claim(Solver::check_types);
    solver.declare_the_rest();
    checks::ids(&units, found);
    checks::computed_loops(story, found);
}

struct Enum<'a> {
    name: &'a Name,
    cases: &'a [(Name, Value)],
    /// Where its name is defined.
    at: FileSpan,
}

impl Enum<'_> {
    fn value(&self, case: &str) -> Option<&Value> {
        self.cases.iter().find(|(name, _)| name == case).map(|(_, value)| value)
    }

    fn raw(&self) -> Type {
        self.cases.first().map_or(Type::Any, |(_, value)| value.type_of())
    }
}

#[derive(Default)]
struct Tables<'a> {
    enums: Vec<Enum<'a>>,
    enum_names: HashMap<&'a str, usize>,
    /// `None` for a variable that may hold anything.
    variables: HashMap<&'a str, Option<Class>>,
    /// The first use of each variable that nothing declares, with its unit.
    undeclared: Vec<(u32, &'a Named, Class)>,
    /// The result and the parameters of each function that nothing declares.
    functions: HashMap<&'a str, (Class, Option<Vec<Class>>)>,
    cases: HashMap<(u32, Span), (&'a Named, Class)>,
}

struct Solver<'a, 's> {
    story: &'s mut Story,
    game: &'a GameInterface,
    found: &'s mut Vec<Diagnostic>,
    units: &'a [Arc<Unit>],
    /// The unit whose claim is being weighed.
    unit: u32,
    classes: Classes,
    tables: Tables<'a>,
}

impl<'a> Solver<'a, '_> {
    fn each_claim(&mut self, mut weigh: impl FnMut(&mut Self, &'a Claim)) {
        for (unit, index) in self.units.iter().zip(0..) {
            self.unit = index;
            unit.head.claims.iter().for_each(|claim| weigh(self, claim));
        }
    }

    fn report(
        &mut self,
        severity: Severity,
        code: Code,
        span: Span,
        message: String,
    ) -> &mut Diagnostic {
        self.found
            .push_mut(self.units[self.unit as usize].diagnostic(severity, code, span, message))
    }

    fn error(&mut self, span: Span, message: String) -> &mut Diagnostic {
        self.report(Severity::Error, Code::Type, span, message)
    }

    fn describe(&self, kind: Kind) -> String {
        match kind {
            Kind::Plain(kind) => format!("a {kind}"),
            Kind::Enum(index) => format!("a `{}`", self.tables.enums[index].name),
        }
    }

    fn define_enum(&mut self, claim: &'a Claim) {
        let Claim::Enum(Named { name, span }, cases) = claim else { return };
        let index = *self.tables.enum_names.entry(name).or_insert(self.tables.enums.len());
        if let Some(&Enum { at, .. }) = self.tables.enums.get(index) {
            let first = self.units[at.unit as usize].location(at.span);
            let message = format!("the enum `{name}` is already defined");
            self.report(Severity::Error, Code::Duplicate, *span, message)
                .relate(first, "the first definition");
        } else {
            self.tables.enums.push(Enum {
                name,
                cases,
                at: FileSpan { unit: self.unit, span: *span },
            });
        }
    }

    fn signature(&self, function: &Name) -> Option<Signature> {
        self.game.function(function).cloned().or_else(|| Signature::of_built_in(function))
    }

    /// `None` for what may have any type.
    fn class(&mut self, term: &'a Term) -> Option<Class> {
        match term {
            Term::Known(kind) => self.classes.of_type(*kind),
            Term::Variable(variable) => self.variable(variable),
            Term::Result(function) => match self.signature(function) {
                Some(declared) => self.classes.of_type(declared.result),
                None => Some(
                    self.tables
                        .functions
                        .entry(function)
                        .or_insert_with(|| (self.classes.add(None), None))
                        .0,
                ),
            },
            Term::Enum(name) => self
                .enum_named(&name.name, name.span)
                .map(|index| self.classes.add(Some(Kind::Enum(index)))),
            Term::Case(case) => {
                if let Some((_, known)) = self.tables.cases.get(&(self.unit, case.span)) {
                    return Some(*known);
                }
                let owner = case.name.split_once('.').map_or("", |(owner, _)| owner);
                let kind = if owner.is_empty() {
                    None
                } else {
                    Some(Kind::Enum(self.enum_named(owner, case.span)?))
                };
                Some(
                    self.tables
                        .cases
                        .entry((self.unit, case.span))
                        .or_insert((case, self.classes.add(kind)))
                        .1,
                )
            }
        }
    }

    fn enum_named(&mut self, name: &str, span: Span) -> Option<usize> {
        let index = self.tables.enum_names.get(name).copied();
        if index.is_none() {
            let error = self.units[self.unit as usize].diagnostic(
                Severity::Error,
                Code::Type,
                span,
                format!("there is no enum `{name}`"),
            );
            self.found.push(error.with_suggestion(name, self.tables.enum_names.keys().copied()));
        }
        index
    }

    fn variable(&mut self, variable: &'a Named) -> Option<Class> {
        if let Some(known) = self.tables.variables.get(variable.name.as_str()) {
            return *known;
        }
        let declared = self.story.variables.get(&variable.name);
        let is_inferred = declared.is_some_and(|declared| {
            self.units[declared.unit as usize].head.rules.typing == Typing::Inferred
        });
        let elsewhere = self
            .story
            .default_of(&variable.name)
            .map(Value::type_of)
            .or_else(|| self.game.variable(&variable.name));
        let of_enum = self.story.enum_variables.get(&variable.name);
        let class = match elsewhere {
            _ if let Some(index) =
                of_enum.and_then(|it| self.tables.enum_names.get(it.as_str())) =>
            {
                Some(self.classes.add(Some(Kind::Enum(*index))))
            }
            Some(kind) if !is_inferred => self.classes.of_type(kind),
            _ => Some(self.classes.add(None)),
        };
        self.tables.undeclared.extend(
            class
                .filter(|_| declared.is_none() && elsewhere.is_none())
                .map(|class| (self.unit, variable, class)),
        );
        self.tables.variables.insert(&variable.name, class);
        class
    }

    fn weigh_if(&mut self, claim: &'a Claim, declarations: bool) {
        let is_declared_here = |term: &Term| matches!(term, Term::Variable(it) if self.story.variables.get(&it.name).is_some_and(|declared| (declared.unit, declared.span) == (self.unit, it.span)));
        if declarations
            != matches!(claim, Claim::Same(one, other, _) if is_declared_here(one) || is_declared_here(other))
        {
            return;
        }
        match claim {
            Claim::Same(wanted, term, span) => {
                let is_loose = [wanted, term].iter().any(|term| matches!(term, Term::Result(_)));
                let (wanted, class) = (self.class(wanted), self.class(term));
                self.unify(wanted, class, *span, is_loose);
            }
            Claim::Addable(term, _) | Claim::Used(term) => _ = self.class(term),
            Claim::Call(function, arguments) => self.call(function, arguments),
            Claim::Enum(..) | Claim::Id(..) | Claim::Shadow(..) => {}
        }
    }

    /// With `is_loose`, an enum passes for the type of its values, as it does on its way to or from the game.
    fn unify(&mut self, wanted: Option<Class>, class: Option<Class>, span: Span, is_loose: bool) {
        let Some(Err((wanted, got))) =
            wanted.zip(class).map(|(wanted, class)| self.classes.join(wanted, class))
        else {
            return;
        };
        let is_raw = |one, other| matches!((one, other), (Kind::Enum(index), Kind::Plain(kind)) if self.tables.enums[index].raw() == kind);
        if !(is_loose && (is_raw(wanted, got) || is_raw(got, wanted))) {
            self.error(
                span,
                format!("expected {} here, found {}", self.describe(wanted), self.describe(got)),
            );
        }
    }

    fn call(&mut self, function: &'a Named, arguments: &'a [(Term, Span)]) {
        let classes: Vec<_> = arguments.iter().map(|(term, _)| self.class(term)).collect();
        let (parameters, wanted): (Vec<_>, _) = match self.signature(&function.name) {
            Some(declared) => {
                // `.Case` has no type yet, and must not take the parameter's. It is checked once it has one.
                let parameter = |(index, (term, _)): (usize, &(Term, Span))| {
                    declared.parameter(index).filter(|_| !matches!(term, Term::Case(_)))
                };
                let types: Vec<_> = arguments.iter().enumerate().map(parameter).collect();
                (
                    types.into_iter().map(|kind| self.classes.of_type(kind?)).collect(),
                    (!declared.takes(arguments.len())).then_some(declared.parameters.len()),
                )
            }
            None => {
                let (_, known) = self
                    .tables
                    .functions
                    .entry(&function.name)
                    .or_insert_with(|| (self.classes.add(None), None));
                let known = known.get_or_insert_with(|| {
                    arguments.iter().map(|_| self.classes.add(None)).collect()
                });
                (
                    known.iter().copied().map(Some).collect(),
                    Some(known.len()).filter(|count| *count != arguments.len()),
                )
            }
        };
        if let Some(wanted) = wanted {
            self.error(
                function.span,
                builtins::wrong_arity(&function.name, wanted, arguments.len()),
            );
            return;
        }
        for ((parameter, class), (_, span)) in parameters.into_iter().zip(classes).zip(arguments) {
            self.unify(parameter, class, *span, true);
        }
    }

    fn resolve_cases(&mut self) {
        let mut cases: Vec<_> = self
            .tables
            .cases
            .iter()
            .map(|((unit, _), (case, class))| (*unit, *case, *class))
            .collect();
        cases.sort_by_key(|(unit, case, _)| (*unit, case.span.range().start));
        let label = |case: &'a Named| case.name.split_once('.').map_or("", |(_, label)| label);
        // A case that only one enum has gives that type to all that it is compared with.
        let mut owners = HashMap::<&str, Vec<usize>>::default();
        for (index, Enum { cases, .. }) in self.tables.enums.iter().enumerate() {
            cases.iter().for_each(|(name, _)| owners.entry(name).or_default().push(index));
        }
        for (_, case, class) in &cases {
            if let (None, Some(&[only])) =
                (self.classes.kind(*class), owners.get(label(case)).map(Vec::as_slice))
            {
                let known = self.classes.add(Some(Kind::Enum(only)));
                let _ = self.classes.join(known, *class);
            }
        }
        for (unit, case, class) in cases {
            self.unit = unit;
            match self.classes.kind(class) {
                Some(Kind::Enum(index)) => match self.tables.enums[index]
                    .value(label(case))
                    .cloned()
                {
                    Some(value) => {
                        drop(self.story.cases.insert(FileSpan { unit, span: case.span }, value));
                    }
                    None => {
                        let Enum { name, cases, .. } = self.tables.enums[index];
                        self.error(case.span, format!("`{name}` has no case `{}`", label(case)))
                            .suggest(label(case), cases.iter().map(|(name, _)| name.as_str()));
                    }
                },
                Some(plain) => {
                    _ = self.error(
                        case.span,
                        format!("expected {} here, found an enum case", self.describe(plain)),
                    );
                }
                None => self
                    .error(
                        case.span,
                        format!("`{}` is a case of no enum, or of several", case.name),
                    )
                    .help("name its enum, as in `Food.Apple`"),
            }
        }
    }

    fn check_types(&mut self, claim: &'a Claim) {
        match claim {
            Claim::Addable(term, span) => match self
                .class(term)
                .and_then(|class| self.classes.kind(class))
            {
                None | Some(Kind::Plain(Type::Number | Type::String)) => {}
                Some(other) => {
                    _ = self.error(
                        *span,
                        format!("`+` works on numbers or strings, not on {}", self.describe(other)),
                    );
                }
            },
            Claim::Call(function, arguments)
                if let Some(declared) = self.signature(&function.name) =>
            {
                for (index, (case, span)) in arguments
                    .iter()
                    .enumerate()
                    .filter(|(_, (term, _))| matches!(term, Term::Case(_)))
                {
                    let (wanted, class) = (
                        declared.parameter(index).and_then(|kind| self.classes.of_type(kind)),
                        self.class(case),
                    );
                    self.unify(wanted, class, *span, true);
                }
            }
            _ => {}
        }
    }

    /// Gives a default to each variable that starts as an enum case, or that nothing declares.
    fn declare_the_rest(&mut self) {
        for (unit, index) in self.units.iter().zip(0..) {
            for declaration in &unit.head.declarations {
                if let Initial::Case(case) = &declaration.initial
                    && let Some(value) =
                        self.story.cases.get(&FileSpan { unit: index, span: case.span })
                    && let Some(variable) = self.story.variables.get_mut(&declaration.variable.name)
                {
                    variable.value = Declared::Default(value.clone());
                }
            }
        }
        let others = self.units.iter().filter(|unit| unit.head.rules.typing != Typing::Inferred);
        let set_elsewhere: HashSet<_> = others.flat_map(|unit| &unit.written).collect();
        // Yarn needs no declaration of a variable that a script sets, but a misspelling looks the same.
        let (units, declared) = (self.units, &self.story.variables);
        let is_deliberate = |name: &Name| {
            units.iter().any(|unit| unit.written.contains(name))
                && closest(name, declared.keys().map(Name::as_str)).is_none()
        };
        let mut implicit = Vec::new();
        for (unit, Named { name, span }, class) in std::mem::take(&mut self.tables.undeclared) {
            let default = self.classes.kind(class).map(|kind| match kind {
                Kind::Plain(kind) => kind.zero(),
                Kind::Enum(index) => self.tables.enums[index]
                    .cases
                    .first()
                    .map(|(_, value)| value.clone())
                    .unwrap_or_default(),
            });
            if !set_elsewhere.contains(name) {
                let (severity, code, message) = match default {
                    Some(_) => (
                        if is_deliberate(name) { Severity::Note } else { Severity::Warning },
                        Code::UnknownVariable,
                        format!("`${name}` is not declared"),
                    ),
                    None => (
                        Severity::Error,
                        Code::Type,
                        format!("`${name}` is not declared, and nothing shows its type"),
                    ),
                };
                let example = Expr::literal(default.clone().unwrap_or(0.into()), *span);
                self.found.push(
                    self.units[unit as usize]
                        .diagnostic(severity, code, *span, message)
                        .with_help(format!("declare it, as in `<<declare ${name} = {example}>>`"))
                        .with_suggestion(name, self.story.variables.keys().map(Name::as_str)),
                );
            }
            implicit.extend(default.map(|value| {
                (name.clone(), Variable { value: Declared::Default(value), unit, span: *span })
            }));
        }
        self.story.variables.extend(implicit);
    }
}
