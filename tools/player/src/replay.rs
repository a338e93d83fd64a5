//! Plays a tester's route again, as `cueline test` would, and writes down what comes.
//!
//! The plan is made here and not while the tester plays. So it is in the writer's locale, and is
//! the same however often the tester skipped, loaded or went back.

use cueline::{Bindings, Director, EventKind, Input, Menu, Phase, Project, Recorder, Stage, View};

use crate::notes::Moment;
use crate::route::{Decision, lines_after};

/// The most steps between two decisions. A story may loop for ever without a menu.
const LONGEST_STRETCH: usize = 100_000;

/// Accepts every command and cue, and makes what the manifest says the game provides false, 0 or empty.
pub(crate) fn stand_in(director: &mut Director) {
    director.bind(Bindings::new().fallback_command(|_, _| ()).fallback_cue(|_, _| ()));
    cueline::stand_in(director, &mut ());
}

pub(crate) struct Replay {
    pub(crate) steps: Vec<Step>,
    pub(crate) outcome: Outcome,
}

pub(crate) struct Step {
    /// Its rows in the plan.
    pub(crate) text: String,
    /// How many decisions came before it.
    pub(crate) decisions: usize,
    /// How many lines were left between the last of those and it.
    pub(crate) lines: usize,
    /// Its id, if it is a line.
    pub(crate) line: Option<String>,
    /// Whether a tester can rest on it, and so leave a note there.
    pub(crate) is_stop: bool,
}

pub(crate) enum Outcome {
    Arrived,
    /// The story did not offer the decision after so many.
    Diverged {
        taken: usize,
    },
}

fn written(record: impl FnOnce(&mut Recorder)) -> String {
    let mut recorder = Recorder::new();
    record(&mut recorder);
    recorder.to_string()
}

impl Replay {
    pub(crate) fn of(Moment { route, line: goal }: &Moment, project: &Project) -> Self {
        let mut director = Director::new(project.clone());
        stand_in(&mut director);
        director.set_seed(route.seed.into());
        let text = written(|plan| {
            plan.seed(route.seed.into());
            plan.start("");
        });
        let mut steps = vec![Step { text, decisions: 0, lines: 0, line: None, is_stop: false }];
        // A story that cannot start has nothing to record, and the plan shows the writer why.
        let _ = director.play("", &mut ());

        let (mut taken, mut stretch, mut lines) = (0, 0, 0);
        // How many steps there are up to the goal's latest showing.
        let mut end = None;
        'play: while let Some(phase) = director.view(Stage::MAIN).map(View::phase)
            && stretch < LONGEST_STRETCH
        {
            stretch += 1;
            if phase == Phase::Revealed {
                director.input(Stage::MAIN, Input::Advance);
            }
            for event in director.step(&mut ()) {
                if event.conversation.is_none_or(|id| id.stage() != Stage::MAIN) {
                    continue;
                }
                lines = lines_after(&event.kind, lines);
                let mut step = Step {
                    text: written(|plan| plan.event(&event.kind)),
                    decisions: taken,
                    lines,
                    line: None,
                    is_stop: true,
                };
                match &event.kind {
                    EventKind::Line(line) => step.line = Some(line.id().to_string()),
                    EventKind::Answered { answer, .. } => {
                        step.text = written(|plan| plan.answer(answer));
                        (taken, stretch) = (taken + 1, 0);
                    }
                    EventKind::Chosen { .. } => (taken, stretch) = (taken + 1, 0),
                    EventKind::Ended => {}
                    EventKind::Menu(menu) if !menu.options.iter().any(|it| it.enabled) => {
                        step.is_stop = false;
                    }
                    EventKind::Menu(_) | EventKind::Question(_) => {
                        match route.decisions.get(taken).and_then(|it| input(it, &event.kind)) {
                            Some(input) => director.input(Stage::MAIN, input),
                            None => {
                                steps.push(step);
                                break 'play;
                            }
                        }
                        continue;
                    }
                    _ if step.text.is_empty() => continue,
                    _ => step.is_stop = false,
                }
                let is_goal =
                    taken == route.decisions.len() && goal.is_some() && step.line == *goal;
                steps.push(step);
                if is_goal {
                    end = Some(steps.len());
                    if lines >= route.lines {
                        break 'play;
                    }
                }
            }
        }
        // A newer export may have fewer lines before the goal than the tester read.
        if let Some(end) = end {
            steps.truncate(end);
        }
        let has_arrived = taken >= route.decisions.len();
        Self {
            steps,
            outcome: if has_arrived { Outcome::Arrived } else { Outcome::Diverged { taken } },
        }
    }
}

/// The input that makes a decision again, if the story still offers it.
fn input(decision: &Decision, offer: &EventKind) -> Option<Input> {
    match (decision, offer) {
        (Decision::Answered(answer), EventKind::Question(_)) => Some(Input::Answer(answer.clone())),
        (Decision::Chose { id, row, rows, .. }, EventKind::Menu(menu)) => {
            let row = row_of(menu, id, *row, *rows)?;
            menu.options.get(row)?.enabled.then_some(Input::Choose(row))
        }
        _ => None,
    }
}

/// An option is followed to another row by its id, and keeps its row if only its words are new.
fn row_of(menu: &Menu, id: &str, row: usize, rows: usize) -> Option<usize> {
    let has_id = |row: &usize| menu.options.get(*row).is_some_and(|it| it.id.to_string() == id);
    let found = [row].into_iter().chain(0..menu.options.len()).find(has_id);
    found.or((menu.options.len() == rows).then_some(row))
}
