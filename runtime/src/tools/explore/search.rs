//! The graph of the states in which play waits and the moves between them, and the two plain ways
//! to grow it: taking each option once, and taking every move.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::ControlFlow;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::assume::{self, Assumed, Game};
use super::relevance::{Fact, Relevance, hash};
use super::route::Move;
use super::states::{States, Version};
use super::{Exploring, Limit, Progress, Tally};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::key::Key;
use crate::base::value::Name;
use crate::host::state::State;
use crate::model::controls::Stage;
use crate::model::event::EventKind;
use crate::play::conversation::Phase;
use crate::play::director::{Director, ForeignState, Snapshot};
use crate::play::runner::Runner;
use crate::project::Project;
use crate::story::{OpKind, Position, Story};
use crate::tools::stand_in;

/// How many values of one fact at one place count as new ground. A counter has no end of them.
const NOVEL_VALUES: usize = 24;
/// The memory that a stop and an edge take beside their own size, in the tables that find them
/// and in gathering the findings.
const OVERHEAD: usize = 192;

/// What a route is played against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Trial {
    pub(super) game: Game,
    pub(super) seed: u64,
}

/// A move that can be made, with the key of the option or start that it takes.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Offer {
    pub(super) made: Move,
    pub(super) key: Option<Key>,
}

/// A state in which play waits: at a menu, a question or a repeated line, or between conversations.
pub(super) struct Stop {
    /// The move that first led here.
    pub(super) arrival: Option<usize>,
    pub(super) trial: Trial,
    /// All that can steer play from here, but for the trial.
    pub(super) fingerprint: u64,
    pub(super) offers: Rc<[Offer]>,
    /// How many of the offers have not been played.
    pub(super) unplayed: usize,
    /// Whether [`Search::play_next`] will play them.
    is_queued: bool,
    version: Version,
    snapshot: Snapshot,
    foreign: Rc<(ForeignState, u64)>,
}

impl Stop {
    /// `None` between conversations.
    pub(super) fn runner(&self) -> Option<&Runner> {
        self.snapshot.conversation.as_ref().map(|(runner, _)| runner)
    }
}

/// A move that was played.
pub(super) struct Edge {
    pub(super) from: usize,
    /// Which of that stop's offers it is.
    pub(super) offer: usize,
    /// `None` if play cannot go on.
    pub(super) to: Option<usize>,
    /// Whether it drew random numbers, and so may lead elsewhere too.
    pub(super) is_random: bool,
    /// How many lines, menus and commands it showed.
    pub(super) shown: u64,
    /// The random generator after it.
    rng: u64,
}

/// Whether states that differ only in the random generator are one stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Chance {
    Merged,
    /// They are not, so a move that is tried again can turn out otherwise.
    Kept,
}

/// What the moves have come to. Each has the first move that did.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) steps: HashMap<Position, usize>,
    /// The steps, in the order in which they were reached.
    pub(super) order: Vec<Position>,
    pub(super) endings: HashMap<Position, usize>,
    /// One for each file, line, column and code, as a fault that names a value has no end of forms.
    pub(super) problems: HashMap<(String, u32, u32, Code), (Diagnostic, usize)>,
    /// The options that a menu offered enabled.
    pub(super) enabled: HashSet<Key>,
    pub(super) lines: Tally,
}

pub(super) struct Search<'a> {
    pub(super) story: &'a Story,
    pub(super) starts: &'a [String],
    pub(super) relevance: &'a Relevance<'a>,
    pub(super) assumed: Assumed,
    pub(super) options: &'a Exploring,
    watch: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    director: Director,
    /// The stop that the director is at, if it is at one.
    here: Option<usize>,
    pub(super) states: States,
    first_foreign: Rc<(ForeignState, u64)>,
    /// The starts whose needs were found to be met.
    provided: HashSet<Name>,
    pub(super) stops: Vec<Stop>,
    pub(super) edges: Vec<Edge>,
    known: HashMap<(Trial, u64), usize>,
    roots: HashMap<Trial, usize>,
    played: HashMap<(usize, usize), usize>,
    start_offers: Rc<[Offer]>,
    offers: HashSet<Rc<[Offer]>>,
    /// The first offer of each option and start, until it is played.
    untaken: VecDeque<(usize, usize)>,
    claimed: HashSet<Key>,
    /// The next move of each stop, by rank and then by age.
    queue: BinaryHeap<Reverse<(u32, usize, usize)>>,
    /// How many moves of the queued stops have not been played.
    pub(super) waiting: usize,
    /// The least excess that each coarse fingerprint has had, while stops are set aside.
    least_excess: Option<HashMap<(Trial, u64), i64>>,
    /// The stops that differ from a queued one only in a counter that has gone further.
    pub(super) set_aside: Vec<usize>,
    /// How often each place has been come to, and the values that each fact has had there.
    arrivals: HashMap<Option<Position>, u32>,
    facts: HashMap<(Option<Position>, u64), Vec<u64>>,
    /// The games in which play has drawn random numbers.
    reseeded: HashSet<Game>,
    pub(super) seen: Seen,
    pub(super) moves: u64,
    /// The number of the last move that came to a new step or problem.
    last_find: u64,
    bytes: usize,
    pub(super) limit: Option<Limit>,
}

/// Whether a step is a line that the source locale shows.
pub(super) fn is_line(at: Position, story: &Story) -> bool {
    matches!(&story.op(at).kind, OpKind::Line(line) if !line.text.source.is_empty())
        && !story.is_idle_root(at)
}

fn with_hash(foreign: ForeignState) -> (Rc<(ForeignState, u64)>, usize) {
    let text = format!("{foreign:?}");
    (Rc::new((foreign, hash(&text))), 4 * text.len())
}

impl<'a> Search<'a> {
    pub(super) fn new(
        project: &'a Project,
        starts: &'a [String],
        relevance: &'a Relevance<'a>,
        options: &'a Exploring,
        watch: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self, Diagnostic> {
        let (story, assumed) = (project.story(), Assumed::of(project, options, relevance));
        let total = story.positions().filter(|at| is_line(*at, story)).count();
        let mut director = stand_in::director(project);
        // No script can read what is on stage, so it must not tell two states apart.
        director.remove_plugin(crate::host::plugin::Staging::NAME);
        director.bind(assumed.bindings());
        director.settings_mut().back_limit = Some(0);
        director.host(&mut ()).seed();
        director.state().touched = Some(Vec::new());
        let offer = |it: &String| Offer { made: Move::Start(it.into()), key: Some(Key::of(it)) };
        let mut search = Self {
            story,
            starts,
            relevance,
            assumed,
            options,
            watch,
            states: States::new(director.state()),
            first_foreign: with_hash(director.foreign_state()).0,
            director,
            here: None,
            provided: HashSet::default(),
            stops: Vec::new(),
            edges: Vec::new(),
            known: HashMap::default(),
            roots: HashMap::default(),
            played: HashMap::default(),
            start_offers: starts.iter().map(offer).collect(),
            offers: HashSet::default(),
            untaken: VecDeque::new(),
            claimed: HashSet::default(),
            queue: BinaryHeap::new(),
            waiting: 0,
            least_excess: Some(HashMap::default()),
            set_aside: Vec::new(),
            arrivals: HashMap::default(),
            facts: HashMap::default(),
            reseeded: HashSet::default(),
            seen: Seen { lines: Tally { reached: 0, total }, ..Seen::default() },
            moves: 0,
            last_find: 0,
            bytes: 0,
            limit: (options.budget == 0).then_some(Limit::Moves),
        };
        for game in search.assumed.games() {
            search.root(Trial { game, seed: 0 })?;
        }
        search.untaken.extend((0..starts.len()).map(|offer| (0, offer)));
        Ok(search)
    }

    /// Tells the caller of the progress, and notes a limit that is reached.
    pub(super) fn check_limits(&mut self) {
        let progress =
            Progress { moves: self.moves, waiting: self.waiting, lines: self.seen.lines };
        let limits = [
            ((self.watch)(progress).is_break(), Limit::Caller),
            (self.moves >= self.options.budget || self.is_fruitless(), Limit::Moves),
            (self.bytes + self.states.bytes >= self.options.memory, Limit::Memory),
        ];
        self.limit = self.limit.or(limits.iter().find(|(is_hit, _)| *is_hit).map(|it| it.1));
    }

    /// Whether every line is reached, the budget cannot finish the search, and the last tenth of
    /// it has found nothing.
    fn is_fruitless(&self) -> bool {
        let (Tally { reached, total }, budget) = (self.seen.lines, self.options.budget);
        total > 0
            && reached == total
            && self.moves + self.waiting as u64 > budget
            && self.moves - self.last_find > budget / 10
    }

    /// The stop before a trial's first conversation.
    pub(super) fn root(&mut self, trial: Trial) -> Result<usize, Diagnostic> {
        if let Some(root) = self.roots.get(&trial) {
            return Ok(*root);
        }
        self.go_to_version(States::FIRST);
        self.director.rewind(&Snapshot { rng: trial.seed, conversation: None });
        self.director.set_foreign_state(&self.first_foreign.0);
        let mut written = Vec::new();
        for (name, value) in self.assumed.variables(trial.game) {
            self.director.variables(&mut ()).set(&name, value)?;
            written.push(crate::model::expr::variable_name(&name));
        }
        self.bytes += self.assumed.unknowns.len();
        // Each start is first played before any other, which gives the plainest routes.
        let is_first = self.stops.is_empty();
        let root = self.arrive(None, trial, written, Chance::Merged, is_first).1;
        self.roots.insert(trial, root);
        Ok(root)
    }

    /// Makes [`states`](Self::states) hold the variables and counts of a stop.
    pub(super) fn look_at(&mut self, stop: usize) {
        if self.here != Some(stop) {
            self.go_to_version(self.stops[stop].version);
        }
    }

    fn go_to_version(&mut self, version: Version) {
        let live: &mut State = self.director.state();
        self.states.go_to(version, live);
        self.here = None;
    }

    /// Plays an option or start that was never taken. Returns whether there was one.
    pub(super) fn take_untaken(&mut self) -> bool {
        let Some((stop, offer)) = self.untaken.pop_front() else { return false };
        self.follow(stop, offer, Chance::Merged);
        true
    }

    /// Plays the most promising of all moves. Returns whether there was one.
    pub(super) fn play_next(&mut self) -> bool {
        let Some(Reverse((rank, stop, offer))) = self.queue.pop() else { return false };
        if offer + 1 < self.stops[stop].offers.len() {
            self.queue.push(Reverse((rank, stop, offer + 1)));
        }
        self.follow(stop, offer, Chance::Merged);
        true
    }

    /// Queues the stops that were set aside, and from now on every new one.
    pub(super) fn stop_setting_aside(&mut self) {
        self.least_excess = None;
        std::mem::take(&mut self.set_aside).into_iter().for_each(|stop| self.enqueue(stop, 0));
    }

    /// Whether every move of every game is played, so that aiming could find nothing more.
    pub(super) fn is_exhausted(&self) -> bool {
        self.waiting == 0
            && self.set_aside.is_empty()
            && self.reseeded.is_empty()
            && self.assumed.is_every_combination
    }

    fn enqueue(&mut self, stop: usize, rank: u32) {
        self.stops[stop].is_queued = true;
        self.waiting += self.stops[stop].unplayed;
        self.queue.extend((self.stops[stop].unplayed > 0).then_some(Reverse((rank, stop, 0))));
    }

    /// The stop that a move leads to. It is played unless that is known. `None` if play cannot go
    /// on, or a limit is reached.
    pub(super) fn follow(&mut self, from: usize, offer: usize, chance: Chance) -> Option<usize> {
        match self.played.get(&(from, offer)).map(|edge| &self.edges[*edge]) {
            Some(edge)
                if chance == Chance::Merged || self.stops[edge.to?].snapshot.rng == edge.rng =>
            {
                return edge.to;
            }
            _ if self.limit.is_some() => return None,
            Some(_) => {}
            None => {
                self.played.insert((from, offer), self.edges.len());
                self.stops[from].unplayed -= 1;
                self.waiting -= usize::from(self.stops[from].is_queued);
            }
        }
        let to = self.play(from, offer, chance);
        self.check_limits();
        to
    }

    fn play(&mut self, from: usize, offer: usize, chance: Chance) -> Option<usize> {
        let (edge, known_steps) = (self.edges.len(), self.seen.order.len());
        let known_problems = self.seen.problems.len();
        let mut written = self.restore(from);
        let Stop { trial, offers, snapshot, .. } = &self.stops[from];
        let (trial, made) = (*trial, offers[offer].made.clone());
        let mut unmoved = fastrand::Rng::with_seed(snapshot.rng);
        if let Move::Answer(_) = made {
            // An answer moves the generator on, but nothing depends on the number.
            unmoved.u64(..);
        }
        let (is_stuck, shown) = self.observe(edge, &made, &mut written);
        let rng = self.director.state().rng.get_seed();
        let is_random = rng != unmoved.get_seed();
        self.edges.push(Edge { from, offer, to: None, is_random, shown, rng });
        self.moves += 1;
        let is_new_ground = self.seen.order.len() > known_steps;
        if is_new_ground || self.seen.problems.len() > known_problems {
            self.last_find = self.moves;
        }
        self.bytes += 2 * size_of::<Edge>() + OVERHEAD;
        let mut to = None;
        if is_stuck {
            self.states.commit(written, self.director.state(), self.relevance);
        } else {
            let (known, stop) = self.arrive(Some(edge), trial, written, chance, is_new_ground);
            self.edges[edge].to = Some(known);
            to = Some(stop);
        }
        if is_random && self.reseeded.insert(trial.game) {
            // The same game has begun once, so it cannot be refused now.
            (1..self.options.seeds).for_each(|seed| _ = self.root(Trial { seed, ..trial }));
        }
        to
    }

    /// Puts the director at a stop, and returns the variables that showing it again has changed.
    fn restore(&mut self, stop: usize) -> Vec<Name> {
        let mut written = Vec::new();
        self.assumed.play_against(self.stops[stop].trial.game);
        if self.here.take() == Some(stop) {
            return written;
        }
        self.go_to_version(self.stops[stop].version);
        self.director.rewind(&self.stops[stop].snapshot);
        self.director.set_foreign_state(&self.stops[stop].foreign.0);
        while self.director.view(Stage::MAIN).is_some_and(|view| view.phase() == Phase::Busy) {
            for event in self.director.step(&mut ()) {
                if let EventKind::VariableChanged { name, .. } = event.kind {
                    written.push(name.into());
                }
            }
        }
        written
    }

    /// Makes a move and notes what it comes to. Returns whether play could not go on, and how much
    /// was shown.
    fn observe(&mut self, edge: usize, made: &Move, written: &mut Vec<Name>) -> (bool, u64) {
        let (story, seen) = (self.story, &mut self.seen);
        let (mut is_stuck, mut has_ended, mut shown) = (false, false, 0);
        self.director.host(&mut ()).services.outbox.trail = Some(Vec::new());
        made.play(&mut self.director, &mut self.provided, &mut |event| match event {
            EventKind::Menu(menu) => {
                let enabled = menu.options.iter().filter(|it| it.enabled);
                seen.enabled.extend(enabled.map(|it| it.id.key));
                shown += 1;
            }
            EventKind::Line(_) | EventKind::Command(_) => shown += 1,
            EventKind::VariableChanged { name, .. } => written.push(name.into()),
            EventKind::Diagnostic(it) => {
                is_stuck |= it.is_error();
                let place = (it.file.clone(), it.line, it.column, it.code);
                seen.problems.entry(place).or_insert_with(|| (it.clone(), edge));
            }
            EventKind::Ended => has_ended = true,
            _ => {}
        });
        let trail = self.director.host(&mut ()).services.outbox.trail.take().unwrap_or_default();
        for at in &trail {
            seen.steps.entry(*at).or_insert_with(|| {
                seen.lines.reached += usize::from(is_line(*at, story));
                seen.order.push(*at);
                edge
            });
        }
        if let Some(last) = trail.last().filter(|_| has_ended) {
            seen.endings.entry(*last).or_insert(edge);
        }
        (is_stuck, shown)
    }

    /// The moves that can be made where play now waits in a conversation.
    fn offers_now(&self) -> Option<Vec<Offer>> {
        let view = self.director.view(Stage::MAIN)?;
        let unkeyed = |made| Offer { made, key: None };
        Some(match (view.menu(), view.question()) {
            (Some((menu, _)), _) => {
                let enabled = menu.options.iter().enumerate().filter(|(_, it)| it.enabled);
                enabled
                    .map(|(row, it)| Offer { made: Move::Choose(row), key: Some(it.id.key) })
                    .collect()
            }
            (_, Some(question)) => {
                let usage = self.relevance.variables.get(question.variable.as_str());
                let answers = usage.iter().flat_map(|it| assume::candidates(None, Some(it), None));
                let others = answers.map(|it| it.to_string()).filter(|it| *it != question.current);
                let all = [None].into_iter().chain(others.map(|it| Some(it.into())));
                all.map(Move::Answer).map(unkeyed).collect()
            }
            _ => vec![unkeyed(Move::Advance)],
        })
    }

    /// Takes in the state that the director is in. Returns the first stop that is like it, and the
    /// stop to go on from, which differ only where `chance` is kept.
    fn arrive(
        &mut self,
        arrival: Option<usize>,
        trial: Trial,
        written: Vec<Name>,
        chance: Chance,
        is_new_ground: bool,
    ) -> (usize, usize) {
        let facts = self.states.commit(written, self.director.state(), self.relevance);
        let ((version, digest), snapshot) = (self.states.current(), self.director.snapshot());
        let before =
            arrival.map_or(&self.first_foreign, |it| &self.stops[self.edges[it].from].foreign);
        let (foreign, foreign_bytes) = match self.director.foreign_state() {
            same if same == before.0 => (before.clone(), 0),
            changed => with_hash(changed),
        };
        let offers = self.offers_now();
        let runner = snapshot.conversation.as_ref().map(|(runner, _)| runner);
        let place = runner.map(|it| {
            let spent = it.spent.iter().fold(0u64, |sum, key| sum.wrapping_add(hash(key)));
            (it.at, &it.stack, spent)
        });
        // Chance may have opened other rows of the same menu, so the offers are part of it.
        let rest = hash((place, &offers, foreign.1));
        let (fingerprint, stop) = (hash((digest.exact, rest)), self.stops.len());
        let known = *self.known.entry((trial, fingerprint)).or_insert(stop);
        if known != stop
            && (chance == Chance::Merged || self.stops[known].snapshot.rng == snapshot.rng)
        {
            return (known, known);
        }
        let at = runner.map(|it| it.at);
        self.bytes += 2 * size_of::<Stop>() + OVERHEAD + foreign_bytes;
        self.bytes += runner.map_or(0, |it| 8 * (it.stack.len() + it.spent.len()));
        let offers = offers.map_or(self.start_offers.clone(), |it| self.share(it, stop));
        self.stops.push(Stop {
            arrival,
            trial,
            fingerprint,
            unplayed: offers.len(),
            offers,
            is_queued: false,
            version,
            snapshot,
            foreign,
        });
        self.here = Some(stop);
        if known == stop {
            let coarse = (trial, hash((digest.coarse, rest)));
            let least = self.least_excess.as_ref().and_then(|all| all.get(&coarse));
            if least.is_some_and(|least| *least <= digest.excess) {
                self.set_aside.push(stop);
            } else {
                self.least_excess.iter_mut().for_each(|all| _ = all.insert(coarse, digest.excess));
                let rank = self.rank(at, &facts);
                self.enqueue(stop, if is_new_ground { 0 } else { rank });
            }
        }
        (known, stop)
    }

    /// The one copy of a list of offers. The options in it that are new are noted for `stop`.
    fn share(&mut self, offers: Vec<Offer>, stop: usize) -> Rc<[Offer]> {
        if let Some(known) = self.offers.get(&offers[..]) {
            return known.clone();
        }
        let is_new = |nth: &usize| offers[*nth].key.is_some_and(|key| self.claimed.insert(key));
        self.untaken.extend((0..offers.len()).filter(is_new).map(|nth| (stop, nth)));
        self.bytes += size_of_val(&offers[..]);
        let offers: Rc<[Offer]> = offers.into();
        self.offers.insert(offers.clone());
        offers
    }

    /// A state with a fact that its place has not seen comes early. The rest take turns by place.
    fn rank(&mut self, at: Option<Position>, facts: &[Fact]) -> u32 {
        let mut is_novel = false;
        for Fact { about, exact, .. } in facts {
            let values = self.facts.entry((at, *about)).or_default();
            if values.len() < NOVEL_VALUES && !values.contains(exact) {
                self.bytes += if values.is_empty() { OVERHEAD } else { size_of::<u64>() };
                values.push(*exact);
                is_novel = true;
            }
        }
        let arrivals = self.arrivals.entry(at).or_default();
        *arrivals += 1;
        if is_novel { 1 } else { *arrivals }
    }
}
