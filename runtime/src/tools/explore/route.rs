//! The way to a finding, and playing one move of it.

use std::collections::HashSet;

use crate::base::diagnostic::Diagnostic;
use crate::base::key::Key;
use crate::base::value::Value;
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
    Start(String),
    /// A row, from 0.
    Choose(usize),
    /// `None` keeps what the variable holds.
    Answer(Option<String>),
    /// Reads on from a line that has come round again.
    Advance,
}

impl Move {
    /// Makes the move, and plays until another is needed. `hear` gets every event.
    pub(super) fn play(&self, director: &mut Director, hear: &mut impl FnMut(&EventKind)) {
        let input = match self {
            Self::Start(start) => {
                let refusals = director
                    .play(start, &mut ())
                    .err()
                    .map_or(Vec::new(), |it| it.diagnostics().to_vec());
                refusals.into_iter().for_each(|it: Diagnostic| hear(&EventKind::Diagnostic(it)));
                None
            }
            Self::Choose(row) => Some(Input::Choose(*row)),
            Self::Answer(answer) => {
                Some(Input::Answer(answer.clone().unwrap_or_else(|| current(director))))
            }
            Self::Advance => Some(Input::Advance),
        };
        if let Some(input) = input {
            director.input(Stage::MAIN, input);
        }
        let mut shown = HashSet::<Key>::new();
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

/// What the variable that the player is asked for holds.
fn current(director: &Director) -> String {
    let question = director.view(Stage::MAIN).and_then(|view| view.question());
    question.map(|it| it.current.clone()).unwrap_or_default()
}

/// The choices that lead somewhere, and what the game must provide on the way.
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    pub(super) seed: u64,
    pub(super) stubs: Vec<(String, Value)>,
    pub(super) variables: Vec<(String, Value)>,
    pub(super) moves: Vec<Move>,
}

impl Route {
    /// The options of `cueline play`. `None` if it takes several conversations or a typed answer,
    /// which only a [plan](Self::plan) can hold.
    #[doc(hidden)]
    pub fn invocation(&self, project: &Project) -> Option<Vec<String>> {
        let (Move::Start(start), rest) = self.moves.split_first()? else { return None };
        let mut rows = Vec::new();
        for made in rest {
            match made {
                Move::Choose(row) => rows.push((row + 1).to_string()),
                Move::Start(_) | Move::Answer(Some(_)) => return None,
                Move::Answer(None) | Move::Advance => {}
            }
        }
        let mut options = vec![("start", start.clone())];
        options.extend((self.seed != 0).then(|| ("seed", self.seed.to_string())));
        options.extend(self.stubs.iter().map(|(name, value)| ("stub", format!("{name}={value}"))));
        options
            .extend(self.variables.iter().map(|(name, value)| ("set", format!("{name}={value}"))));
        options.push(if rows.is_empty() {
            ("policy", "first".into())
        } else {
            ("choose", rows.join(","))
        });
        // Unattended play would go on past the route's end, and round a loop for ever.
        let mut events = 0;
        let director = self.replay(
            project,
            |_, _| {},
            |event| {
                events += u64::from(matches!(
                    event,
                    EventKind::Line(_) | EventKind::Menu(_) | EventKind::Command(_)
                ));
            },
        );
        if director.view(Stage::MAIN).is_some_and(|view| rows.is_empty() || view.menu().is_none()) {
            options.push(("max-events", events.max(1).to_string()));
        }
        Some(options.into_iter().flat_map(|(name, value)| [format!("--{name}"), value]).collect())
    }

    /// The route as a `.testplan`. Where it ends in an error in play, the plan fails there.
    pub fn plan(&self, project: &Project) -> String {
        let recorder = std::cell::RefCell::new(Recorder::new());
        let mut plan = recorder.borrow_mut();
        plan.seed(self.seed);
        self.stubs.iter().for_each(|(name, value)| plan.stub(name, value));
        self.variables.iter().for_each(|(name, value)| plan.set(name, value));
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
                    plan.answer(&answer.clone().unwrap_or_else(|| current(director)));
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
            Some(view) if view.question().is_some() => plan.answer(&current(&director)),
            None if is_open.get() => plan.event(&EventKind::Ended),
            _ => {}
        }
        plan.to_string()
    }

    /// A director that is ready for the route's first move.
    pub(super) fn director(&self, project: &Project) -> Result<Director, Diagnostic> {
        let mut director = stand_in::director(project);
        director.set_seed(self.seed);
        self.stubs
            .iter()
            .for_each(|(name, value)| stand_in::stub(&mut director, name, value.clone()));
        self.variables
            .iter()
            .try_for_each(|(name, value)| director.variables(&mut ()).set(name, value.clone()))?;
        Ok(director)
    }

    fn replay(
        &self,
        project: &Project,
        mut before: impl FnMut(&Move, &Director),
        mut hear: impl FnMut(&EventKind),
    ) -> Director {
        let mut director = self.director(project).unwrap_or_default();
        for made in &self.moves {
            before(made, &director);
            made.play(&mut director, &mut hear);
        }
        director
    }
}
