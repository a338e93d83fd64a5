//! The way to a finding, and playing one move of it.

use std::sync::Arc;

use foldhash::HashSet;

use crate::base::value::{Name, Value};
use crate::host::bindings::Bindings;
use crate::model::controls::{Input, Stage};
use crate::model::event::EventKind;
use crate::play::director::Director;
pub(super) use crate::play::director::inspect::Move;
use crate::play::director::inspect::read_on;
use crate::play::plan::Recorder;
use crate::project::Project;
use crate::tools::stand_in;

impl Move {
    /// Makes the move, and plays until another is needed. `hear` gets every event. The director
    /// has its defaults, and `provided` has the starts whose needs are known to be met.
    pub(super) fn play(
        &self,
        director: &mut Director,
        provided: &mut HashSet<Name>,
        hear: &mut impl FnMut(&EventKind),
    ) {
        if let Self::Start(start) = self {
            match director.play_seeded(start, !provided.contains(start)) {
                Ok(()) => _ = provided.insert(start.clone()),
                Err(refusals) => {
                    refusals.into_iter().for_each(|it| hear(&EventKind::Diagnostic(it)));
                }
            }
        }
        if let Some(input) = self.input(director, Stage::MAIN) {
            director.input(Stage::MAIN, input);
        }
        read_on(director, Stage::MAIN, None, &mut (), hear);
    }
}

fn note_answer(made: &Move, director: &Director, plan: &mut Recorder) {
    if let Some(Input::Answer(typed)) = made.input(director, Stage::MAIN) {
        plan.answer(&typed);
    }
}

/// A move that was played, as a part of every route that goes through it.
#[derive(Debug)]
pub(super) struct Link {
    pub(super) before: Option<usize>,
    pub(super) made: Move,
    /// How many lines, menus and commands it showed.
    pub(super) shown: u64,
    /// Where play waits after it, if a conversation is still on.
    pub(super) waits: Option<Waits>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Waits {
    AtMenu,
    Elsewhere,
}

/// What a route is played against.
#[derive(Debug, PartialEq)]
pub(super) struct Setting {
    pub(super) seed: u64,
    pub(super) stubs: Vec<(String, Value)>,
    pub(super) variables: Vec<(String, Value)>,
}

/// The choices that lead somewhere, and what the game must provide on the way.
#[derive(Clone)]
pub struct Route {
    pub(super) setting: Arc<Setting>,
    /// The moves of all of a search's routes.
    pub(super) links: Arc<[Link]>,
    pub(super) last: usize,
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        self.setting == other.setting && self.moves() == other.moves()
    }
}

impl std::fmt::Debug for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Route")
            .field("setting", &self.setting)
            .field("moves", &self.moves())
            .finish()
    }
}

impl Route {
    /// Its links, from the last to the first.
    fn links(&self) -> impl Iterator<Item = &Link> {
        std::iter::successors(Some(&self.links[self.last]), |it| Some(&self.links[it.before?]))
    }

    fn moves(&self) -> Vec<&Move> {
        let mut moves: Vec<_> = self.links().map(|it| &it.made).collect();
        moves.reverse();
        moves
    }

    /// The options of `cueline play`. `None` if it takes several conversations or a typed answer,
    /// which only a [plan](Self::plan) can hold.
    #[doc(hidden)]
    pub fn invocation(&self, _project: &Project) -> Option<Vec<String>> {
        let (moves, Setting { seed, stubs, variables }) = (self.moves(), &*self.setting);
        let (Move::Start(start), rest) = moves.split_first()? else { return None };
        let mut rows = Vec::new();
        for made in rest {
            match made {
                Move::Choose(row) => rows.push((row + 1).to_string()),
                Move::Start(_) | Move::Answer(Some(_)) => return None,
                Move::Answer(None) | Move::Advance => {}
            }
        }
        let mut options = vec![("start", start.to_string())];
        options.extend((*seed != 0).then(|| ("seed", seed.to_string())));
        options.extend(stubs.iter().map(|(name, value)| ("stub", format!("{name}={value}"))));
        options.extend(variables.iter().map(|(name, value)| ("set", format!("{name}={value}"))));
        options.push(if rows.is_empty() {
            ("policy", "first".into())
        } else {
            ("choose", rows.join(","))
        });
        // Unattended play would go on past the route's end, and round a loop for ever.
        if self.links[self.last].waits.is_some_and(|it| rows.is_empty() || it != Waits::AtMenu) {
            let events: u64 = self.links().map(|it| it.shown).sum();
            options.push(("max-events", events.max(1).to_string()));
        }
        Some(options.into_iter().flat_map(|(name, value)| [format!("--{name}"), value]).collect())
    }

    /// The route as a `.testplan`. Where it ends in an error in play, the plan fails there.
    pub fn plan(&self, project: &Project) -> String {
        let recorder = std::cell::RefCell::new(Recorder::new());
        let mut plan = recorder.borrow_mut();
        plan.seed(self.setting.seed);
        self.setting.stubs.iter().for_each(|(name, value)| plan.stub(name, value));
        self.setting.variables.iter().for_each(|(name, value)| plan.set(name, value));
        drop(plan);
        let is_open = std::cell::Cell::new(false);
        let note_move = |made: &Move, director: &Director| {
            let mut plan = recorder.borrow_mut();
            match made {
                Move::Start(start) => {
                    plan.start(start);
                    is_open.set(true);
                }
                Move::Answer(_) => note_answer(made, director, &mut plan),
                Move::Choose(_) | Move::Advance => {}
            }
        };
        let director = self.replay(project, note_move, |event| {
            is_open.set(is_open.get() && *event != EventKind::Ended);
            recorder.borrow_mut().event(event);
        });
        // The plan must expect what comes next, or it would stop short of an error on the way there.
        let mut plan = recorder.into_inner();
        match director.view(Stage::MAIN) {
            Some(view) if let Some((menu, row)) = view.menu() => {
                plan.event(&EventKind::Chosen { menu: menu.clone(), row });
            }
            Some(view) if view.question().is_some() => {
                note_answer(&Move::Answer(None), &director, &mut plan);
            }
            None if is_open.get() => plan.event(&EventKind::Ended),
            _ => {}
        }
        plan.to_string()
    }

    fn replay(
        &self,
        project: &Project,
        mut before: impl FnMut(&Move, &Director),
        mut hear: impl FnMut(&EventKind),
    ) -> Director {
        let mut director = stand_in::director(project);
        director.set_seed(self.setting.seed);
        director.bind(Bindings::new().stubs(self.setting.stubs.iter().cloned()));
        director.host(&mut ()).seed();
        for (name, value) in &self.setting.variables {
            // The search has set the same.
            let _ = director.variables(&mut ()).set(name, value.clone());
        }
        let mut provided = HashSet::default();
        for made in self.moves() {
            before(made, &director);
            made.play(&mut director, &mut provided, &mut hear);
        }
        director
    }
}
