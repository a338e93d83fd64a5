//! Playing a route that a search has found, in the search or in a running game.

use std::any::Any;
use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::shown_at;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::key::Key;
use crate::base::value::{Name, Value};
use crate::host::bindings::Bindings;
use crate::model::controls::{Input, Stage};
use crate::model::event::EventKind;
use crate::play::conversation::Phase;
use crate::play::director::{Director, Play};
use crate::story::Position;

/// What a player or the game does next.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Move {
    Start(Name),
    /// A row, from 0.
    Choose(usize),
    /// `None` keeps what the variable holds.
    Answer(Option<Name>),
    /// Reads on from a line that has come round again.
    Advance,
}

impl Move {
    /// The input that makes this move on a stage. A start has none.
    pub(crate) fn input<G: Any>(&self, director: &Director<G>, stage: Stage) -> Option<Input> {
        let current = || Some(director.view(stage)?.question()?.current.as_str());
        match self {
            Self::Start(_) => None,
            Self::Choose(row) => Some(Input::Choose(*row)),
            Self::Answer(answer) => {
                Some(Input::Answer(answer.as_deref().or_else(current).unwrap_or_default().into()))
            }
            Self::Advance => Some(Input::Advance),
        }
    }
}

/// Plays without time until another move is needed, or the step `goal` is on screen. `hear` gets
/// every event.
pub(crate) fn read_on<G: Any>(
    director: &mut Director<G>,
    stage: Stage,
    goal: Option<Position>,
    game: &mut G,
    hear: &mut impl FnMut(&EventKind),
) {
    let mut shown = HashSet::<Key>::default();
    loop {
        director.step(game).for_each(|event| hear(&event.kind));
        let Some(view) = director.view(stage).filter(|it| it.controls().is_running()) else {
            return;
        };
        let is_at_goal = Some(view.conversation.runner.at) == goal;
        match (view.phase(), view.line()) {
            (Phase::Revealed, Some((line, _))) if !is_at_goal && shown.insert(line.id.key) => {
                director.input(stage, Input::Advance);
            }
            (Phase::Revealed | Phase::Choosing | Phase::Asking, _) => return,
            _ => {}
        }
    }
}

/// The moves from a new game to a line, and what the game must provide on the way.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Directions {
    pub(crate) seed: u64,
    pub(crate) stubs: Vec<(String, Value)>,
    pub(crate) variables: Vec<(String, Value)>,
    pub(crate) moves: Vec<Move>,
}

impl Directions {
    /// How many starts, choices and answers there are.
    pub fn moves(&self) -> usize {
        self.moves.len()
    }

    /// The values that the game's functions and variables are given on the way.
    pub fn assumptions(&self) -> impl Iterator<Item = &(String, Value)> {
        self.stubs.iter().chain(&self.variables)
    }

    fn bindings<G: Any>(&self) -> Bindings<G> {
        Bindings::new().stubs(self.stubs.iter().cloned())
    }

    /// Returns whether the last move has brought `goal` on screen.
    fn follow<G: Any>(
        &self,
        goal: Position,
        director: &mut Director<G>,
        stage: Stage,
        game: &mut G,
    ) -> Result<bool, Diagnostic> {
        for (done, made) in self.moves.iter().enumerate() {
            if let Move::Start(start) = made {
                let started =
                    director.play_with(start, Play::on(stage).bindings(self.bindings()), game);
                if let Some(refusal) = started.err().into_iter().flatten().next() {
                    return Err(refusal);
                }
            }
            if let Some(input) = made.input(director, stage) {
                director.input(stage, input);
            }
            let goal = (done + 1 == self.moves.len()).then_some(goal);
            read_on(director, stage, goal, game, &mut |_| {});
        }
        Ok(director.core.scripted(stage).is_some_and(|it| it.runner.at == goal))
    }
}

/// Starts the dialogue's state afresh, and plays `directions` at once, up to what is written at a
/// line of a file. The game's commands run on the way. The functions that the directions assume
/// keep their values until that conversation ends.
///
/// # Errors
/// In this game the directions lead elsewhere. The dialogue and its variables are as they were.
pub fn play_route<G: Any>(
    director: &mut Director<G>,
    stage: Stage,
    (file, line): (&str, u32),
    directions: &Directions,
    game: &mut G,
) -> Result<(), Diagnostic> {
    let goal = shown_at(file, line, director.story())?.screen;
    let (before, held) = (director.save(), director.variables(game).all());
    director.restore(&Director::<()>::new(director.project().clone()).save());
    director.set_seed(directions.seed);
    assign(directions.variables.iter().cloned().collect(), director, game);
    let refusal = match directions.follow(goal, director, stage, game) {
        Ok(true) => {
            // Nobody has heard the events so far. Resuming a save announces the line again.
            let here = director.save();
            director.restore(&here);
            director.rebind(stage, directions.bindings());
            return Ok(());
        }
        Ok(false) => {
            Diagnostic::error(Code::NotReached, file, "in this game the route leads elsewhere")
        }
        Err(refusal) => refusal,
    };
    director.restore(&before);
    assign(held, director, game);
    Err(refusal)
}

fn assign<G: Any>(values: BTreeMap<String, Value>, director: &mut Director<G>, game: &mut G) {
    let mut variables = director.variables(game);
    for (name, value) in values {
        if variables.get(&name).as_ref() != Some(&value) {
            // One that is read-only is the game's alone.
            let _ = variables.set(&name, value);
        }
    }
}
