//! The conditions that guard each step, how far a state is from meeting them, and the steps that
//! write what they read.

use foldhash::HashMap;

use super::assume::{self, Assumed};
use super::relevance::{Relevance, actions};
use super::sketch::{self, variable_of};
use super::states::States;
use crate::base::key::Key;
use crate::base::source::Span;
use crate::base::value::{Name, Value};
use crate::model::expr::{Binary, Environment, Expr, ExprKind, Fault, Unary, builtins};
use crate::model::script::{Action, Logic, Once, Role, Rule};
use crate::play::runner::follow;
use crate::story::{Declared, FileSpan, OpKind, Position, Story};

/// How many computed variables are looked into, one inside another.
const DEPTH: u32 = 6;

/// A condition, and what it must come to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Guard<'a> {
    condition: &'a Expr,
    unit: u32,
    wanted: bool,
}

/// Something that a condition reads.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Variable(Name),
    /// The visits to the node with this key.
    Visits(Key),
    /// The function of the game's that has this index among the unknowns.
    Function(usize),
}

/// A step that changes a subject.
pub(super) struct Write {
    pub(super) at: Position,
    pub(super) subject: Subject,
    /// `None` for a visit, which adds one.
    value: Option<Expr>,
}

pub(super) struct Guards<'a> {
    story: &'a Story,
    /// The conditions in Rhai and Lua that can be read as ours.
    sketches: HashMap<Position, Expr>,
    /// In the order of the story.
    writes: Vec<Write>,
    writers: HashMap<Subject, Vec<usize>>,
}

impl<'a> Guards<'a> {
    pub(super) fn of(story: &'a Story, relevance: &Relevance<'_>) -> Self {
        let (mut sketches, mut writes) = (HashMap::default(), Vec::new());
        for at in story.positions() {
            let op = story.op(at);
            if let Some(Logic::Foreign(it)) = op.gate().and_then(|gate| gate.condition.as_ref()) {
                sketches.extend(sketch::sketch(&it.source).map(|sketch| (at, sketch)));
            }
            let mut sets = Vec::new();
            for action in actions(&op.kind) {
                match action {
                    Action::Set(it) => sets.push((it.variable.name.clone(), it.value.clone())),
                    Action::Run(Logic::Foreign(it)) => sets.extend(sketch::assignments(&it.source)),
                    _ => {}
                }
            }
            if let OpKind::Ask(ask) = &op.kind {
                let name = &ask.variable.name;
                let answers = assume::candidates(None, relevance.variables.get(name), None);
                sets.extend(
                    answers.into_iter().map(|it| (name.clone(), Expr::literal(it, op.span))),
                );
            }
            writes.extend(sets.into_iter().map(|(name, value)| Write {
                at,
                subject: Subject::Variable(name),
                value: Some(value),
            }));
            if let OpKind::Enter(_) = op.kind {
                let subject = Subject::Visits(story.visit_key(story.destination(at)));
                writes.push(Write { at, subject, value: None });
            }
        }
        let mut writers = HashMap::<_, Vec<_>>::default();
        for (index, write) in writes.iter().enumerate() {
            writers.entry(write.subject.clone()).or_default().push(index);
        }
        Self { story, sketches, writes, writers }
    }

    /// The condition of the gate at `at`, if it has one that can be read.
    fn guard(&self, at: Position, wanted: bool) -> Option<Guard<'_>> {
        let condition = match self.story.op(at).gate()?.condition.as_ref()? {
            Logic::Expr(expr) => expr,
            _ => self.sketches.get(&at)?,
        };
        Some(Guard { condition, unit: at.unit, wanted })
    }

    /// What must hold for play to go from one step to the next: that one's gate is open, and those
    /// that would be taken in its place are not.
    pub(super) fn between(&self, from: Position, to: Position) -> impl Iterator<Item = Guard<'_>> {
        let story = self.story;
        let fork = if let OpKind::Fork(fork) = &story.op(from).kind { Some(fork) } else { None };
        let rivals = fork.into_iter().flat_map(move |fork| {
            let is_spoken = |at| follow(at, story).is_some_and(|it| it.1.role == Role::Spoken);
            let is_past = to.op == fork.after;
            let is_rival = move |at: &Position| match fork.rule {
                _ if is_past => true,
                Rule::First => *at < to,
                Rule::SpokenFirst { .. } => is_spoken(*at) && (*at < to || !is_spoken(to)),
                _ => false,
            };
            let has_any = is_past || matches!(fork.rule, Rule::First | Rule::SpokenFirst { .. });
            let branches = if has_any { &fork.branches[..] } else { &[] };
            branches.iter().map(move |it| from.with(*it)).filter(is_rival)
        });
        // One that is taken only once is closed by going round, and needs no false condition.
        let rivals = rivals.filter_map(|at| follow(at, story)).filter(|it| it.1.once.is_none());
        self.guard(to, true).into_iter().chain(rivals.filter_map(|(at, _)| self.guard(at, false)))
    }

    pub(super) fn writes_at(&self, at: Position) -> impl Iterator<Item = &Write> {
        let first = self.writes.partition_point(|it| it.at < at);
        self.writes[first..].iter().take_while(move |it| it.at == at)
    }

    /// The steps that write a subject, those nearest to `near` in the scripts first.
    pub(super) fn writers(&self, of: &Subject, near: Position) -> impl Iterator<Item = &Write> {
        let all = self.writers.get(of).map_or(&[][..], Vec::as_slice);
        let (before, after) = all.split_at(all.partition_point(|it| self.writes[*it].at < near));
        let both = move |nth| after.get(nth).into_iter().chain(before.iter().rev().nth(nth));
        (0..before.len().max(after.len())).flat_map(both).map(|it| &self.writes[*it])
    }
}

/// One state against one game, in which conditions can be tried without any effect.
#[derive(Clone, Copy)]
pub(super) struct World<'a> {
    pub(super) story: &'a Story,
    pub(super) states: &'a States,
    pub(super) assumed: &'a Assumed,
    pub(super) game: assume::Game,
}

impl World<'_> {
    /// Whether the gate at `at` is one that was taken, and never opens again.
    pub(super) fn is_spent(&self, at: Position) -> bool {
        let op = self.story.op(at);
        op.gate().is_some_and(|gate| matches!(gate.once, Some(Once::Ever | Once::AsCondition)))
            && self.states.counts.get(&op.key).is_some_and(|counts| counts.displayed > 0)
    }

    /// How far a guard is from holding: 0 if it holds, or if that cannot be told.
    pub(super) fn gap(&self, guard: Guard<'_>) -> f64 {
        self.reader(guard.unit, None).gap(guard.condition, guard.wanted)
    }

    /// The gap of a guard if a subject had another value.
    pub(super) fn gap_if(&self, guard: Guard<'_>, subject: &Subject, value: &Value) -> f64 {
        self.reader(guard.unit, Some((subject, value))).gap(guard.condition, guard.wanted)
    }

    /// What a step would make of its subject, if it were taken now.
    pub(super) fn outcome(&self, write: &Write) -> Option<Value> {
        match (&write.value, &write.subject) {
            (Some(value), _) => value.evaluate(&mut self.reader(write.at.unit, None)).ok(),
            (None, Subject::Visits(key)) => Some((self.visits(*key).saturating_add(1)).into()),
            (None, _) => None,
        }
    }

    pub(super) fn subjects(&self, guard: Guard<'_>) -> Vec<Subject> {
        let mut found = Vec::new();
        self.reader(guard.unit, None).gather(guard.condition, &mut found);
        found
    }

    fn visits(&self, node: Key) -> u32 {
        self.states.counts.get(&node).map_or(0, |counts| counts.visited)
    }

    fn reader<'r>(&'r self, unit: u32, supposed: Option<(&'r Subject, &'r Value)>) -> Reader<'r> {
        Reader { world: self, unit, supposed, depth: 0 }
    }
}

/// A world as the expressions of one script see it.
#[derive(Clone, Copy)]
struct Reader<'a> {
    world: &'a World<'a>,
    unit: u32,
    supposed: Option<(&'a Subject, &'a Value)>,
    depth: u32,
}

impl<'a> Reader<'a> {
    /// The expression that a variable is computed by, with a reader for it.
    fn computed(&self, name: &str) -> Option<(Self, &'a Expr)> {
        // A stored variable is found far sooner.
        if self.world.states.variables.contains_key(name) || self.depth >= DEPTH {
            return None;
        }
        let variable = self.world.story.variables.get(name)?;
        let Declared::Computed(expr) = &variable.value else { return None };
        Some((Self { unit: variable.unit, depth: self.depth + 1, ..*self }, expr))
    }

    fn gap(mut self, expr: &Expr, wanted: bool) -> f64 {
        match &expr.kind {
            ExprKind::Unary(Unary::Not, inner) => self.gap(inner, !wanted),
            ExprKind::Variable(name) if let Some((inner, expr)) = self.computed(name) => {
                inner.gap(expr, wanted)
            }
            ExprKind::Chain(_, first, rest)
                if rest.iter().all(|(it, _)| it.is_logical() && *it != Binary::Xor) =>
            {
                rest.iter().fold(self.gap(first, wanted), |left, (operator, right)| {
                    let needs_both = matches!(operator, Binary::And | Binary::EagerAnd) == wanted;
                    let right = self.gap(right, wanted);
                    if needs_both { left + right } else { left.min(right) }
                })
            }
            _ if expr.evaluate(&mut self).is_ok_and(|it| it.is_truthy() != wanted) => {
                1.0 + self.distance(expr).filter(|it| it.is_finite()).unwrap_or(0.0)
            }
            _ => 0.0,
        }
    }

    /// How far apart the two sides of a comparison of numbers are, from 0 towards 1.
    fn distance(mut self, expr: &Expr) -> Option<f64> {
        let ExprKind::Chain(precision, first, rest) = &expr.kind else { return None };
        let ((operator, right), between) = rest.split_last()?;
        let left = Expr {
            kind: ExprKind::Chain(*precision, first.clone(), between.into()),
            span: expr.span,
        };
        let [left, right] = [&left, right].map(|it| it.evaluate(&mut self).ok()?.as_number());
        let apart = (left? - right?).abs();
        (operator.is_ordering() || operator.is_equality()).then(|| apart / (apart + 1.0))
    }

    fn gather(mut self, expr: &Expr, found: &mut Vec<Subject>) {
        expr.walk(&mut |part| {
            let subject = match (variable_of(part), &part.kind) {
                (Some(name), _) if let Some((inner, expr)) = self.computed(name) => {
                    return inner.gather(expr, found);
                }
                (Some(name), _) => Some(Subject::Variable(name.into())),
                (None, ExprKind::Call(name, arguments)) => {
                    let values = arguments.iter().map(|it| it.evaluate(&mut self).ok());
                    values.collect::<Option<Vec<_>>>().and_then(|it| self.called(name, &it))
                }
                _ => None,
            };
            found.extend(subject.filter(|it| !found.contains(it)));
        });
    }

    fn called(&self, name: &str, arguments: &[Value]) -> Option<Subject> {
        let story = self.world.story;
        match (name, arguments) {
            ("visited" | "visited_count", [Value::Text(node)]) => {
                Some(Subject::Visits(story.visit_key(story.resolve(self.unit, node)?)))
            }
            _ => self.world.assumed.unknowns.of_call(name, arguments).map(Subject::Function),
        }
    }
}

impl Environment for Reader<'_> {
    fn variable(&mut self, name: &str) -> Result<Value, Fault> {
        match (self.supposed, self.computed(name)) {
            (Some((Subject::Variable(it), value)), _) if it == name => Ok(value.clone()),
            (_, Some((mut inner, expr))) => expr.evaluate(&mut inner),
            _ => Ok(self.world.states.variables.get(name).cloned().unwrap_or_default()),
        }
    }

    fn function(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Fault> {
        if let (sketch::VARIABLE, [Value::Text(variable)]) = (name, arguments) {
            return self.variable(variable);
        }
        let value = match (self.called(name, arguments), self.supposed) {
            (Some(subject), Some((it, value))) if subject == *it => value.clone(),
            (Some(Subject::Visits(node)), _) => self.world.visits(node).into(),
            (Some(Subject::Function(it)), _) => {
                self.world.assumed.value(self.world.game, it).clone()
            }
            _ => {
                return builtins::pure(name, arguments)
                    .unwrap_or_else(|| Err(Fault::unknown_function(name)));
            }
        };
        Ok(if name == "visited" { value.is_truthy().into() } else { value })
    }

    fn case(&mut self, name: &str, span: Span) -> Result<Value, Fault> {
        let value = self.world.story.cases.get(&FileSpan { unit: self.unit, span });
        value.cloned().ok_or_else(|| Fault::new(name))
    }
}
