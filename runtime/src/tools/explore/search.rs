//! The search: a graph of the states in which play waits, and the moves between them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::rc::Rc;

use super::assume::{self, Assumed, Kind};
use super::relevance::Relevance;
use super::route::{Move, Route};
use super::{Progress, Tally};
use crate::base::diagnostic::Diagnostic;
use crate::base::key::Key;
use crate::model::controls::Stage;
use crate::model::event::EventKind;
use crate::play::conversation::Phase;
use crate::play::director::{Director, Snapshot};
use crate::project::Project;
use crate::story::{OpKind, Position, Story};
use crate::tools::stand_in;

/// How many values of one fact at one place count as new ground. A counter has no end of them.
const NOVEL_VALUES: usize = 24;

/// A state in which play waits: at a menu, a question or a repeated line, or between conversations.
pub(super) struct Stop {
    /// The move that first led here.
    pub(super) arrival: Option<usize>,
    /// The assumed game, and the seed.
    pub(super) trial: (usize, u64),
    /// `None` between conversations.
    pub(super) at: Option<Position>,
    /// All that can steer play from here, but for the trial.
    pub(super) fingerprint: Key,
}

pub(super) struct Edge {
    pub(super) from: usize,
    made: Move,
    /// `None` until it is played, and if play cannot go on.
    pub(super) to: Option<usize>,
    /// Whether it drew random numbers, and so may lead elsewhere too.
    pub(super) is_random: bool,
    /// The state to play it from. It is dropped once played.
    snapshot: Option<Rc<Snapshot>>,
}

/// What the moves have come to. Each has the first move that did.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) steps: HashMap<Position, usize>,
    pub(super) endings: HashMap<Position, usize>,
    pub(super) problems: HashMap<Diagnostic, usize>,
    /// The options that a menu offered enabled.
    pub(super) enabled: HashSet<Key>,
    pub(super) lines: Tally,
}

pub(super) struct Search<'a> {
    project: &'a Project,
    pub(super) starts: &'a [String],
    relevance: &'a Relevance,
    pub(super) assumed: &'a Assumed,
    pub(super) seeds: u64,
    director: Director,
    /// The game whose functions the director has.
    bound: Option<usize>,
    pub(super) stops: Vec<Stop>,
    pub(super) edges: Vec<Edge>,
    known: HashMap<((usize, u64), Key), usize>,
    /// The moves still to play, by rank and then by age.
    pub(super) queue: BinaryHeap<Reverse<(u32, usize)>>,
    /// How often each place has been come to, and the values that each fact has had there.
    arrivals: HashMap<Option<Position>, u32>,
    facts: HashMap<(Option<Position>, Key), Vec<Key>>,
    /// The games in which play has drawn random numbers.
    reseeded: HashSet<usize>,
    pub(super) seen: Seen,
    pub(super) moves: u64,
}

/// Whether a step is a line that the source locale shows.
pub(super) fn is_line(at: Position, story: &Story) -> bool {
    matches!(&story.op(at).kind, OpKind::Line(line) if !line.text.source.is_empty())
        && !story.is_idle_root(at)
}

impl<'a> Search<'a> {
    pub(super) fn new(
        project: &'a Project,
        starts: &'a [String],
        relevance: &'a Relevance,
        assumed: &'a Assumed,
        seeds: u64,
    ) -> Result<Self, Diagnostic> {
        let total = project.story().positions().filter(|at| is_line(*at, project.story())).count();
        let mut search = Self {
            project,
            starts,
            relevance,
            assumed,
            seeds,
            director: stand_in::director(project),
            bound: None,
            stops: Vec::new(),
            edges: Vec::new(),
            known: HashMap::new(),
            queue: BinaryHeap::new(),
            arrivals: HashMap::new(),
            facts: HashMap::new(),
            reseeded: HashSet::new(),
            seen: Seen { lines: Tally { reached: 0, total }, ..Seen::default() },
            moves: 0,
        };
        (0..assumed.games.len()).try_for_each(|game| search.begin((game, 0)))?;
        Ok(search)
    }

    pub(super) fn progress(&self) -> Progress {
        Progress { moves: self.moves, waiting: self.queue.len(), lines: self.seen.lines }
    }

    fn setting(&self, (game, seed): (usize, u64)) -> Route {
        let differing = |kind| {
            let values = self
                .assumed
                .values(game)
                .filter(|(it, value)| it.kind == kind && it.default.as_ref() != Some(value));
            values.map(|(unknown, value)| (unknown.name.clone(), value.clone())).collect()
        };
        Route {
            seed,
            stubs: differing(Kind::Function),
            variables: differing(Kind::Variable),
            moves: Vec::new(),
        }
    }

    /// The moves up to and including this one.
    pub(super) fn route(&self, edge: usize) -> Route {
        let edges =
            std::iter::successors(Some(edge), |edge| self.stops[self.edges[*edge].from].arrival);
        let mut moves: Vec<_> = edges.map(|edge| self.edges[edge].made.clone()).collect();
        moves.reverse();
        Route { moves, ..self.setting(self.stops[self.edges[edge].from].trial) }
    }

    fn begin(&mut self, trial: (usize, u64)) -> Result<(), Diagnostic> {
        let snapshot = self.setting(trial).director(self.project)?.snapshot();
        let moves = self.starts.iter().cloned().map(Move::Start).collect();
        self.arrive(None, trial, snapshot, moves, false);
        Ok(())
    }

    /// Plays the most promising move. Returns whether there was one.
    pub(super) fn play_next(&mut self) -> bool {
        let Some(Reverse((_, edge))) = self.queue.pop() else { return false };
        let Some(before) = self.edges[edge].snapshot.take() else { return true };
        let (trial, made) =
            (self.stops[self.edges[edge].from].trial, self.edges[edge].made.clone());
        self.restore(&before, trial.0);
        let known_steps = self.seen.steps.len();
        let is_stuck = self.play(edge, &made);
        self.moves += 1;
        let (mut after, mut unmoved) = (self.director.snapshot(), before.state.rng.clone());
        if let Move::Answer(_) = made {
            // An answer moves the generator on, but nothing depends on the number.
            unmoved.u64(..);
        }
        self.edges[edge].is_random = after.state.rng != unmoved;
        if !is_stuck {
            self.relevance.prune(&mut after.state.counts);
            let moves = self.moves_now();
            self.edges[edge].to = Some(self.arrive(
                Some(edge),
                trial,
                after,
                moves,
                self.seen.steps.len() > known_steps,
            ));
        }
        if self.edges[edge].is_random && self.reseeded.insert(trial.0) {
            // The same game has begun once, so it cannot be refused now.
            (1..self.seeds).for_each(|seed| _ = self.begin((trial.0, seed)));
        }
        true
    }

    fn restore(&mut self, snapshot: &Snapshot, game: usize) {
        if self.bound.replace(game) != Some(game) {
            let functions = self.assumed.values(game).filter(|(it, _)| it.kind == Kind::Function);
            functions.for_each(|(it, value)| {
                stand_in::stub(&mut self.director, &it.name, value.clone());
            });
        }
        self.director.rewind(snapshot);
        while self.director.view(Stage::MAIN).is_some_and(|view| view.phase() == Phase::Busy) {
            self.director.step(&mut ());
        }
    }

    /// Plays a move and notes what it comes to. Returns whether play could not go on.
    fn play(&mut self, edge: usize, made: &Move) -> bool {
        let (story, seen) = (self.project.story(), &mut self.seen);
        let (mut is_stuck, mut has_ended) = (false, false);
        self.director.host(&mut ()).services.outbox.trail = Some(Vec::new());
        made.play(&mut self.director, &mut |event| match event {
            EventKind::Menu(menu) => {
                seen.enabled
                    .extend(menu.options.iter().filter(|it| it.enabled).map(|it| it.id.key));
            }
            EventKind::Diagnostic(problem) => {
                is_stuck |= problem.is_error();
                seen.problems.entry(problem.clone()).or_insert(edge);
            }
            EventKind::Ended => has_ended = true,
            _ => {}
        });
        let trail = self.director.host(&mut ()).services.outbox.trail.take().unwrap_or_default();
        for at in &trail {
            seen.steps.entry(*at).or_insert_with(|| {
                seen.lines.reached += usize::from(is_line(*at, story));
                edge
            });
        }
        if let Some(last) = trail.last().filter(|_| has_ended) {
            seen.endings.entry(*last).or_insert(edge);
        }
        is_stuck
    }

    /// The moves that can be made where play now waits.
    fn moves_now(&self) -> Vec<Move> {
        let Some(view) = self.director.view(Stage::MAIN) else {
            return self.starts.iter().cloned().map(Move::Start).collect();
        };
        match (view.menu(), view.question()) {
            (Some((menu, _)), _) => (0..menu.options.len())
                .filter(|row| menu.options[*row].enabled)
                .map(Move::Choose)
                .collect(),
            (_, Some(question)) => {
                let usage = self.relevance.variables.get(question.variable.as_str());
                let answers = usage.iter().flat_map(|it| assume::candidates(None, Some(it), None));
                let others = answers.map(|it| it.to_string()).filter(|it| *it != question.current);
                [None].into_iter().chain(others.map(Some)).map(Move::Answer).collect()
            }
            _ => vec![Move::Advance],
        }
    }

    /// The stop that a state is. If it is a new one, its moves are queued.
    fn arrive(
        &mut self,
        arrival: Option<usize>,
        trial: (usize, u64),
        snapshot: Snapshot,
        moves: Vec<Move>,
        is_new_ground: bool,
    ) -> usize {
        let facts = self.relevance.facts(&snapshot, self.project.story());
        let (at, fingerprint) = (
            snapshot.conversation.as_ref().map(|(runner, _)| runner.at),
            fingerprint(&snapshot, &facts, &moves),
        );
        let stop = *self.known.entry((trial, fingerprint)).or_insert(self.stops.len());
        if stop < self.stops.len() {
            return stop;
        }
        self.stops.push(Stop { arrival, trial, at, fingerprint });
        let rank = self.rank(at, &facts).min(if is_new_ground { 0 } else { u32::MAX });
        let snapshot = Rc::new(snapshot);
        for made in moves {
            self.queue.push(Reverse((rank, self.edges.len())));
            self.edges.push(Edge {
                from: stop,
                made,
                to: None,
                is_random: false,
                snapshot: Some(snapshot.clone()),
            });
        }
        stop
    }

    /// A state with a fact that its place has not seen comes early. The rest take turns by place.
    fn rank(&mut self, at: Option<Position>, facts: &[(Key, Key)]) -> u32 {
        let mut is_novel = false;
        for (about, value) in facts {
            let values = self.facts.entry((at, *about)).or_default();
            if values.len() < NOVEL_VALUES && !values.contains(value) {
                values.push(*value);
                is_novel = true;
            }
        }
        let arrivals = self.arrivals.entry(at).or_default();
        *arrivals += 1;
        if is_novel { 1 } else { *arrivals }
    }
}

fn fingerprint(snapshot: &Snapshot, facts: &[(Key, Key)], moves: &[Move]) -> Key {
    let mut fingerprint = facts.iter().fold(Key::default(), |fingerprint, (about, value)| {
        fingerprint.and_key(*about).and_key(*value)
    });
    let Some((runner, _)) = &snapshot.conversation else { return fingerprint };
    for at in runner.stack.iter().chain([&runner.at]) {
        fingerprint = fingerprint.and(at.unit.to_le_bytes()).and(at.op.to_le_bytes());
    }
    let mut spent = runner.spent.clone();
    spent.sort_unstable();
    // Chance may have opened other rows of the same menu.
    let rows = moves
        .iter()
        .filter_map(|it| if let Move::Choose(row) = it { Some(row.to_le_bytes()) } else { None });
    rows.fold(spent.into_iter().fold(fingerprint, Key::and_key), Key::and)
}
