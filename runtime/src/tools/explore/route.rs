//! The way to a finding, and playing one move of it.

use std::sync::Arc;

use foldhash::HashSet;

use crate::base::key::Key;
use crate::base::value::{Name, Value};
use crate::host::bindings::Bindings;
use crate::model::controls::{Input, Stage};
use crate::model::event::EventKind;
use crate::play::conversation::Phase;
use crate::play::director::Director;
use crate::play::plan::Recorder;
use crate::project::Project;
use crate::tools::stand_in;

/// What a player or the game does next.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Move {
    Start(Name),
    /// A row, from 0.
    Choose(usize),
    /// `None` keeps what the variable holds.
    Answer(Option<Name>),
    /// Reads on from a line that has come round again.
    Advance,
}

impl Move {
    /// Makes the move, and plays until another is needed. `hear` gets every event. The director
    /// has its defaults, and `provided` has the starts whose needs are known to be met.
    pub(super) fn play(
        &self,
        director: &mut Director,
        provided: &mut HashSet<Name>,
        hear: &mut impl FnMut(&EventKind),
    ) {
        let input = match self {
            Self::Start(start) => {
                match director.play_seeded(start, !provided.contains(start)) {
                    Ok(()) => _ = provided.insert(start.clone()),
                    Err(refusals) => {
                        refusals.into_iter().for_each(|it| hear(&EventKind::Diagnostic(it)));
                    }
                }
                None
            }
            Self::Choose(row) => Some(Input::Choose(*row)),
            Self::Answer(answer) => Some(Input::Answer(typed(answer.as_deref(), director))),
            Self::Advance => Some(Input::Advance),
        };
        if let Some(input) = input {
            director.input(Stage::MAIN, input);
        }
        let mut shown = HashSet::<Key>::default();
        loop {
            director.step(&mut ()).for_each(|event| hear(&event.kind));
            let Some(view) = director.view(Stage::MAIN) else { return };
            match (view.phase(), view.line()) {
                (Phase::Revealed, Some((line, _))) if shown.insert(line.id.key) => {
                    director.input(Stage::MAIN, Input::Advance);
                }
                (Phase::Revealed | Phase::Choosing | Phase::Asking, _) => return,
                _ => {}
            }
        }
    }
}

/// The answer, or else what the variable that the player is asked for holds.
fn typed(answer: Option<&str>, director: &Director) -> String {
    let current = || Some(director.view(Stage::MAIN)?.question()?.current.as_str());
    answer.or_else(current).unwrap_or_default().to_owned()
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
                Move::Answer(answer) => {
                    plan.answer(&typed(answer.as_deref(), director));
                }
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
            Some(view) if view.question().is_some() => plan.answer(&typed(None, &director)),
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
