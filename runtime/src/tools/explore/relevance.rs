//! The parts of the state that can steer play. Two states that agree on them have the same future.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use super::sketch::{sketch, variable_of};
use crate::base::key::{Key, KeyMap};
use crate::base::value::{Name, Value};
use crate::host::bindings::stubs::call_text;
use crate::host::state::Counts;
use crate::model::expr::{Binary, Expr, ExprKind, builtins};
use crate::model::script::{Action, Logic, Once, Rule, Target};
use crate::project::Project;
use crate::story::foreign::{self, Concordance, Mention};
use crate::story::{Declared, Destination, FileSpan, OpKind, Position, Story};

/// How far apart two variants' counts may be before a larger gap is taken to make no difference.
const GAP: u32 = 2;
/// The words by which Rhai and Lua ask how often an entry was shown.
const COUNT_WORDS: [&str; 3] = ["SimStatus", "displayed", "offered"];

/// How conditions use a variable or a function.
#[derive(Debug, Clone, Default)]
pub(super) struct Usage {
    /// The constants that it is compared with.
    pub(super) compared: Vec<Value>,
    /// Whether it is used in any other way, or changed by anything but a constant.
    is_free: bool,
    /// The sum of the constants that steps take from it.
    falls: f64,
    /// The sum of the constants that steps add to it.
    rises: f64,
}

impl Usage {
    /// The first numbers below and above all that it is compared with.
    fn bounds(&self) -> (f64, f64) {
        let numbers = || self.compared.iter().filter_map(Value::as_number);
        if self.is_free {
            return (f64::NEG_INFINITY, f64::INFINITY);
        }
        (numbers().fold(0.0, f64::min) - 1.0, numbers().fold(0.0, f64::max) + 1.0)
    }

    /// A number as far as it can matter: beyond the bounds, only if it can come back.
    fn exact(&self, number: f64) -> f64 {
        let (floor, ceiling) = self.bounds();
        let number = if self.falls > 0.0 || number.is_nan() { number } else { number.min(ceiling) };
        if self.rises > 0.0 || number.is_nan() { number } else { number.max(floor) }
    }

    /// A number as far as it can matter if each step that brings it back is taken once.
    fn coarse(&self, number: f64) -> f64 {
        let (floor, ceiling) = self.bounds();
        number.min(ceiling + self.falls).max(floor - self.rises)
    }
}

/// One thing about a state that can steer play, as hashes. All are 0 for what cannot.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Fact {
    pub(super) about: u64,
    pub(super) exact: u64,
    /// The same for all values of a counter that are far beyond what it is compared with.
    pub(super) coarse: u64,
    /// How far beyond it is, in thousandths.
    pub(super) excess: i64,
}

impl Fact {
    fn new(about: impl Hash, value: impl Hash) -> Self {
        let about = hash(about);
        let exact = hash((about, value));
        Self { about, exact, coarse: exact, excess: 0 }
    }
}

pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

pub(super) struct Relevance<'a> {
    story: &'a Story,
    pub(super) variables: BTreeMap<Name, Usage>,
    /// By name, or by the whole call where its arguments are constants.
    pub(super) functions: BTreeMap<Name, Usage>,
    /// The most of each count that can matter.
    caps: KeyMap<Counts>,
    /// Variants that are picked by which was taken least.
    rivals: Vec<Vec<Key>>,
    /// The index of each variant's rivals.
    rivals_of: KeyMap<usize>,
    /// The nodes whose visits are asked for, and whether by number.
    visits: Vec<(Key, bool)>,
    /// The variables that Rhai or Lua assigns to.
    set_by_code: foldhash::HashSet<Name>,
}

impl<'a> Relevance<'a> {
    pub(super) fn of(project: &'a Project) -> Self {
        let story = project.story();
        let mut relevance = Self {
            story,
            variables: BTreeMap::new(),
            functions: BTreeMap::new(),
            caps: KeyMap::default(),
            rivals: Vec::new(),
            rivals_of: KeyMap::default(),
            visits: Vec::new(),
            set_by_code: foldhash::HashSet::default(),
        };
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
        for usage in relevance.variables.values_mut() {
            usage.compared.sort_by(|one, other| one.coerce().total_cmp(&other.coerce()));
            usage.compared.dedup();
        }
        relevance
    }

    fn add_step(&mut self, at: Position, story: &Story) {
        let op = story.op(at);
        match op.gate().and_then(|gate| gate.condition.as_ref()) {
            Some(Logic::Expr(condition)) => self.add(condition, at.unit, story),
            Some(Logic::Foreign(it)) if let Some(sketch) = sketch(&it.source) => {
                self.add(&sketch, at.unit, story);
            }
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
        self.rivals_of.extend(keys.iter().map(|key| (*key, self.rivals.len())));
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
        if let Some(name) = variable_of(expr) {
            return Some(self.variables.entry(name.into()).or_default());
        }
        match &expr.kind {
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
                let values = arguments.iter().map(|it| constant(it, unit, story).cloned());
                let call = match values.collect::<Option<Vec<_>>>() {
                    Some(it) if !it.is_empty() && builtins::signature(name).is_none() => {
                        call_text(name, &it).into()
                    }
                    _ => name.clone(),
                };
                return Some(self.functions.entry(call).or_default());
            }
            ExprKind::Unary(_, operand) => self.add(operand, unit, story),
            ExprKind::Chain(_, first, rest) => {
                self.add(first, unit, story);
                rest.iter().for_each(|(_, operand)| self.add(operand, unit, story));
            }
            ExprKind::Conditional(parts) => parts.iter().for_each(|it| self.add(it, unit, story)),
            ExprKind::Literal(_) | ExprKind::Variable(_) | ExprKind::Case(_) => {}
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
        let code = Concordance::new(code);
        let is_read = |name: &str| code.mentions(name).any(|it| it == Mention::Read);
        let named =
            story.variable_names().into_iter().chain(manifest.variables().map(|(name, _)| name));
        for name in named {
            let is_set = code.mentions(name).any(|it| it == Mention::Set);
            self.set_by_code.extend(is_set.then(|| name.into()));
            if is_read(name) || (is_set && self.variables.contains_key(name)) {
                let usage = self.variables.entry(name.into()).or_default();
                usage.is_free = true;
                let compared = code.pieces(name).iter().flat_map(|it| foreign::compared(it, name));
                usage.compared.extend(compared);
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
                for (unit, value) in values {
                    match (step_of(name, value), self.variables.get_mut(name)) {
                        (Some(by), Some(usage)) if by < 0.0 => usage.falls -= by,
                        (Some(by), Some(usage)) => usage.rises += by,
                        _ => self.add(value, unit, story),
                    }
                }
            }
        }
    }

    fn cap_visits(&mut self) {
        let ceiling = self.functions.get("visited_count").map_or(1.0, |it| it.bounds().1);
        for (key, is_counted) in std::mem::take(&mut self.visits) {
            let cap = &mut self.caps.entry(key).or_default().visited;
            *cap = (*cap).max(if is_counted { ceiling as u32 } else { 1 });
        }
    }

    pub(super) fn is_set_by_code(&self, variable: &str) -> bool {
        self.set_by_code.contains(variable)
    }

    /// Whether anything reads the counts with this key.
    pub(super) fn is_counted(&self, key: Key) -> bool {
        self.caps.contains_key(&key)
    }

    pub(super) fn of_variable(&self, name: &Name, value: Option<&Value>) -> Fact {
        match (self.variables.get(name), value) {
            (Some(usage), Some(Value::Number(number))) => {
                let (exact, coarse) = (usage.exact(*number), usage.coarse(*number));
                Fact {
                    coarse: hash((name, coarse.to_bits())),
                    excess: ((exact - coarse).abs() * 1000.0) as i64,
                    ..Fact::new(name, exact.to_bits())
                }
            }
            // Foreign logic can make variables that no script declares.
            (None, _) if self.story.knows_variable(name) => Fact::default(),
            _ => {
                Fact::new(name, value.map(|it| (it.as_str(), it.as_bool(), it.coerce().to_bits())))
            }
        }
    }

    /// What the counts with a key come to, and the order of use among its rivals.
    pub(super) fn of_count(&self, key: Key, all: &KeyMap<Counts>) -> Fact {
        let counts_of = |key: &Key| all.get(key).copied().unwrap_or_default();
        let (counts, cap) = (counts_of(&key), self.caps.get(&key).copied().unwrap_or_default());
        let capped = [
            counts.offered.min(cap.offered),
            counts.displayed.min(cap.displayed),
            counts.visited.min(cap.visited),
        ];
        let order = self.rivals_of.get(&key).map_or(0, |index| {
            let used = self.rivals[*index].iter().map(|key| counts_of(key).displayed);
            hash((index, ranks(&Vec::from_iter(used))))
        });
        // Facts are summed, so the order is the same term whichever rival changes it.
        let own = Fact::new(key, capped);
        let sum = own.exact.wrapping_add(order);
        Fact { exact: sum, coarse: sum, ..own }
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

pub(super) fn actions(op: &OpKind) -> Vec<&Action> {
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

/// What a value such as `name + 2` or `name - 2` adds to `name`.
fn step_of(name: &Name, value: &Expr) -> Option<f64> {
    let ExprKind::Chain(_, first, rest) = &value.kind else { return None };
    let is_own = matches!(&first.kind, ExprKind::Variable(own) if own == name);
    match &**rest {
        [(Binary::Add, by)] if is_own => by.as_literal()?.as_number(),
        [(Binary::Subtract, by)] if is_own => Some(-by.as_literal()?.as_number()?),
        _ => None,
    }
}
