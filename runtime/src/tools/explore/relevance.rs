//! The parts of the state that can steer play. Two states that agree on them have the same future.

use std::collections::{BTreeMap, HashMap};

use crate::base::key::{Key, KeyMap};
use crate::base::value::{Name, Value};
use crate::host::state::Counts;
use crate::model::expr::{Binary, Expr, ExprKind};
use crate::model::script::{Action, Logic, Once, Rule, Target};
use crate::play::director::Snapshot;
use crate::project::Project;
use crate::story::foreign::{self, Mention};
use crate::story::{Declared, Destination, FileSpan, OpKind, Position, Story};

/// How far apart two variants' counts may be before a larger gap is taken to make no difference.
const GAP: u32 = 2;
/// The words by which Rhai and Lua ask how often an entry was shown.
const COUNT_WORDS: [&str; 3] = ["SimStatus", "displayed", "offered"];

/// How conditions use a variable or a function.
#[derive(Debug, Default)]
pub(super) struct Usage {
    /// The constants that it is compared with.
    pub(super) compared: Vec<Value>,
    /// Whether it is used in any other way, or can fall.
    is_free: bool,
}

impl Usage {
    /// The number past which its value changes nothing, if it only ever rises.
    fn ceiling(&self) -> f64 {
        let highest = self.compared.iter().filter_map(Value::as_number).fold(0.0, f64::max);
        if self.is_free { f64::INFINITY } else { highest + 1.0 }
    }
}

#[derive(Debug, Default)]
pub(super) struct Relevance {
    pub(super) variables: BTreeMap<Name, Usage>,
    pub(super) functions: BTreeMap<Name, Usage>,
    /// The most of each count that can matter.
    caps: KeyMap<Counts>,
    /// Variants that are picked by which was taken least.
    rivals: Vec<Vec<Key>>,
    /// The nodes whose visits are asked for, and whether by number.
    visits: Vec<(Key, bool)>,
}

impl Relevance {
    pub(super) fn of(project: &Project) -> Self {
        let (story, mut relevance) = (project.story(), Self::default());
        let mut writes: HashMap<&Name, Vec<(u32, &Expr)>> = HashMap::new();
        for at in story.positions() {
            relevance.add_step(at, story);
            for action in actions(&story.op(at).kind) {
                match action {
                    Action::Set(set) => {
                        writes.entry(&set.variable.name).or_default().push((at.unit, &set.value));
                    }
                    Action::Run(Logic::Expr(expr)) => relevance.add(expr, at.unit, story),
                    Action::Run(_) | Action::Command(_) => {}
                }
            }
        }
        for (name, variable) in &story.variables {
            if let Declared::Computed(expr) = &variable.value {
                writes.entry(name).or_default().push((variable.unit, expr));
            }
        }
        relevance.add_foreign(project);
        relevance.follow(writes, story);
        relevance.cap_visits();
        relevance
    }

    fn add_step(&mut self, at: Position, story: &Story) {
        let op = story.op(at);
        match op.gate().and_then(|gate| gate.condition.as_ref()) {
            Some(Logic::Expr(condition)) => self.add(condition, at.unit, story),
            // Rust can read anything.
            Some(Logic::Predicate(..)) => {
                story.variable_names().into_iter().for_each(|name| self.free(name));
            }
            _ => {}
        }
        if op.gate().is_some_and(|gate| matches!(gate.once, Some(Once::Ever | Once::AsCondition))) {
            self.caps.entry(op.key).or_default().displayed = 1;
        }
        let keys = |all: &[Position]| all.iter().map(|it| story.op(*it).key).collect();
        match &op.kind {
            OpKind::Jump(target) | OpKind::Call(target)
                if let Target::Computed(name) = &**target =>
            {
                self.add(name, at.unit, story);
            }
            OpKind::Fork(fork)
                if matches!(fork.rule, Rule::Saliency | Rule::Cycle | Rule::Shuffle) =>
            {
                self.add_rivals(keys(&Vec::from_iter(fork.branches.iter().map(|it| at.with(*it)))));
            }
            OpKind::Enter(_)
                if let Destination::Group(members) = story.destination(at)
                    && members[0] == at =>
            {
                self.add_rivals(keys(members));
            }
            _ => {}
        }
    }

    fn add_rivals(&mut self, keys: Vec<Key>) {
        keys.iter().for_each(|key| _ = self.caps.entry(*key).or_default());
        self.rivals.push(keys);
    }

    fn free(&mut self, variable: &str) {
        self.variables.entry(variable.into()).or_default().is_free = true;
    }

    /// Takes in an expression whose value steers play.
    fn add(&mut self, expr: &Expr, unit: u32, story: &Story) {
        match &expr.kind {
            ExprKind::Chain(_, left, rest)
                if let [(operator, right)] = &**rest
                    && (operator.is_equality() || operator.is_ordering())
                    && let Some((term, value)) = [(&**left, right), (right, &**left)]
                        .into_iter()
                        .find_map(|(term, other)| Some((term, constant(other, unit, story)?))) =>
            {
                self.add_term(term, unit, story)
                    .into_iter()
                    .for_each(|it| it.compared.push(value.clone()));
            }
            _ => self.add_term(expr, unit, story).into_iter().for_each(|it| it.is_free = true),
        }
    }

    /// Takes in what is inside an expression, and returns the usage of the variable or call that it is.
    fn add_term(&mut self, expr: &Expr, unit: u32, story: &Story) -> Option<&mut Usage> {
        match &expr.kind {
            ExprKind::Variable(name) => {
                return Some(self.variables.entry(name.clone()).or_default());
            }
            ExprKind::Call(name, arguments) => {
                arguments.iter().for_each(|argument| self.add(argument, unit, story));
                if let ("visited" | "visited_count", [node]) = (name.as_str(), &**arguments) {
                    let nodes = match node.as_literal().and_then(Value::as_str) {
                        Some(name) => Vec::from_iter(story.resolve(unit, name)),
                        None => story.entrances().map(|at| story.destination(at)).collect(),
                    };
                    self.visits.extend(
                        nodes.into_iter().map(|to| (story.visit_key(to), name != "visited")),
                    );
                }
                return Some(self.functions.entry(name.clone()).or_default());
            }
            ExprKind::Unary(_, operand) => self.add(operand, unit, story),
            ExprKind::Chain(_, first, rest) => {
                self.add(first, unit, story);
                rest.iter().for_each(|(_, operand)| self.add(operand, unit, story));
            }
            ExprKind::Literal(_) | ExprKind::Case(_) => {}
        }
        None
    }

    /// Whatever Rhai or Lua names may steer play.
    fn add_foreign(&mut self, project: &Project) {
        let (story, manifest) = (project.story(), project.manifest());
        let plugins: Vec<_> =
            manifest.plugins.iter().filter_map(|it| project.source(&it.name)?.ok()).collect();
        let code: Vec<_> =
            foreign::sources(story).into_iter().chain(plugins.iter().map(|it| it.text())).collect();
        let code = code.join("\n");
        let is_read = |name: &str| foreign::mentions(&code, name).any(|it| it == Mention::Read);
        let named =
            story.variable_names().into_iter().chain(manifest.variables().map(|(name, _)| name));
        for name in named {
            if is_read(name) || (self.variables.contains_key(name) && code.contains(name)) {
                self.free(name);
                self.variables
                    .entry(name.into())
                    .or_default()
                    .compared
                    .extend(foreign::compared(&code, name));
            }
        }
        for (name, _) in manifest.functions().filter(|(name, _)| is_read(name)) {
            self.functions.entry(name.into()).or_default().is_free = true;
        }
        if COUNT_WORDS.into_iter().any(is_read) {
            let most = if is_read(COUNT_WORDS[0]) { 1 } else { u32::MAX };
            let entries = story.entrances().filter(|at| story.node_op(*at).head.is_entry);
            self.caps.extend(entries.map(|at| {
                (
                    story.op(at).key,
                    Counts { offered: most, displayed: most, visited: 0, ran_early: false },
                )
            }));
        }
    }

    /// What is written to a variable that steers play steers it too.
    fn follow(&mut self, mut writes: HashMap<&Name, Vec<(u32, &Expr)>>, story: &Story) {
        loop {
            let due: Vec<_> =
                writes.extract_if(|name, _| self.variables.contains_key(*name)).collect();
            if due.is_empty() {
                return;
            }
            for (name, values) in due {
                for (unit, value) in values.into_iter().filter(|(_, it)| !is_raise(name, it)) {
                    self.add(value, unit, story);
                }
            }
        }
    }

    fn cap_visits(&mut self) {
        let ceiling = self.functions.get("visited_count").map_or(1.0, Usage::ceiling);
        for (key, is_counted) in std::mem::take(&mut self.visits) {
            let cap = &mut self.caps.entry(key).or_default().visited;
            *cap = (*cap).max(if is_counted { ceiling as u32 } else { 1 });
        }
    }

    /// Drops the counts that nothing reads, so that a copy of the state stays small.
    pub(super) fn prune(&self, counts: &mut KeyMap<Counts>) {
        counts.retain(|key, _| self.caps.contains_key(key));
    }

    /// Each fact about a state that can steer play: what it is about, and its value.
    pub(super) fn facts(
        &self,
        Snapshot { state, plugins, .. }: &Snapshot,
        story: &Story,
    ) -> Vec<(Key, Key)> {
        let fingerprint = |value: &Value| Key::of([value.type_of() as u8]).and_shown(value);
        let variables = state.variables.iter().filter_map(|(name, value)| {
            match (self.variables.get(name), value) {
                (Some(usage), Value::Number(number)) => {
                    Some((Key::of(name), fingerprint(&number.min(usage.ceiling()).into())))
                }
                // Foreign logic can make variables that no script declares.
                (None, _) if story.knows_variable(name) => None,
                _ => Some((Key::of(name), fingerprint(value))),
            }
        });
        let counts = state.counts.iter().filter_map(|(key, counts)| {
            let cap = self.caps.get(key)?;
            let capped = [
                counts.offered.min(cap.offered),
                counts.displayed.min(cap.displayed),
                counts.visited.min(cap.visited),
            ];
            (capped != [0; 3]).then(|| (*key, Key::of(capped.map(u32::to_le_bytes).as_flattened())))
        });
        let rivals = self.rivals.iter().filter_map(|keys| {
            let ranks = ranks(&Vec::from_iter(keys.iter().map(|key| state.counts(*key).displayed)));
            let fingerprint = ranks
                .iter()
                .fold(Key::default(), |fingerprint, rank| fingerprint.and(rank.to_le_bytes()));
            ranks.iter().any(|rank| *rank > 0).then(|| (keys[0].and("rivals"), fingerprint))
        });
        let tables = state
            .tables
            .iter()
            .map(|(name, value)| (Key::of("table").and(name), fingerprint(value)));
        let plugins = plugins
            .iter()
            .map(|(name, state)| (Key::of("plugin").and(name), Key::of(state.to_string())));
        let mut facts: Vec<_> =
            variables.chain(counts).chain(rivals).chain(tables).chain(plugins).collect();
        facts.sort_unstable();
        facts
    }
}

/// Counts with the least at 0 and no gap wider than [`GAP`].
fn ranks(counts: &[u32]) -> Vec<u32> {
    let mut sorted = counts.to_vec();
    sorted.sort_unstable();
    let rank = |count: &u32| {
        sorted.windows(2).filter(|it| it[1] <= *count).map(|it| (it[1] - it[0]).min(GAP)).sum()
    };
    counts.iter().map(rank).collect()
}

fn actions(op: &OpKind) -> Vec<&Action> {
    match op {
        OpKind::Act(action) => vec![action],
        OpKind::Line(line) => line.hints().actions.iter().map(|(_, action)| action).collect(),
        _ => Vec::new(),
    }
}

fn constant<'a>(expr: &'a Expr, unit: u32, story: &'a Story) -> Option<&'a Value> {
    if let ExprKind::Case(_) = expr.kind {
        story.cases.get(&FileSpan { unit, span: expr.span })
    } else {
        expr.as_literal()
    }
}

/// Whether a value is `name + 2`, or the like.
fn is_raise(name: &Name, value: &Expr) -> bool {
    let ExprKind::Chain(_, first, rest) = &value.kind else { return false };
    matches!(&first.kind, ExprKind::Variable(own) if own == name)
        && matches!(&**rest, [(Binary::Add, by)] if matches!(by.as_literal(), Some(Value::Number(0.0..))))
}
