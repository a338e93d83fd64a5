//! Random patches of one to three edits, against what the model says must play next. The seeds are fixed.
//!
//! `CUELINE_TRIALS=5000` runs more of them, and `--nocapture` shows how many were exact.

use std::collections::HashSet;

use cueline::{Bindings, Changes, EventKind, Input, Phase, Stage};
use fastrand::Rng;

use super::edit::EDITS;
use super::model::{Format, Model, Player};
use super::recorded;
use crate::rig::{Game, Rig};

/// How often the story is played through, so that once flags and variants matter.
const LAPS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Way {
    Live,
    Saved,
    Recorded,
}

/// A game whose player takes the first option that there is.
struct Session {
    rig: Rig,
    shown: Vec<String>,
    notes: Vec<String>,
}

impl Session {
    fn new(files: Changes) -> Self {
        let mut rig = Rig::of(files);
        rig.director.bind(Bindings::new().function("act", |game: &mut Game, number: u32| {
            game.done.push(format!("act{number}"));
            true
        }));
        Self { rig, shown: Vec::new(), notes: Vec::new() }
    }

    /// Plays until more than `limit` things have been shown, or the conversation ends.
    fn run(&mut self, limit: usize) {
        while self.shown.len() <= limit && self.rig.director.is_active(Stage::MAIN) {
            let Rig { director, game } = &mut self.rig;
            let events = director.step(game);
            self.shown.extend(game.done.drain(..).map(|command| format!("! {command}")));
            for event in events {
                match event.kind {
                    EventKind::Line(line) if !line.text().is_empty() => {
                        self.shown.push(line.to_string());
                    }
                    EventKind::Diagnostic(note) => self.notes.push(note.to_string()),
                    _ => {}
                }
            }
            let menu = director
                .view(Stage::MAIN)
                .and_then(|view| view.menu())
                .map(|(menu, _)| menu.clone());
            let open = menu.iter().flat_map(|menu| &menu.options).filter(|option| option.enabled);
            let labels = Vec::from_iter(open.map(|option| option.text.to_string()));
            self.shown.extend(menu.is_some().then(|| format!("? {}", labels.join(" | "))));
            if self.shown.len() <= limit {
                self.press();
            }
        }
    }

    fn press(&mut self) {
        let Some(view) = self.rig.director.view(Stage::MAIN) else { return };
        let input = match view.menu() {
            Some((menu, _)) => {
                Input::Choose(menu.options.iter().position(|it| it.enabled).unwrap())
            }
            None if view.phase() == Phase::Revealed => Input::Advance,
            None => return,
        };
        self.rig.director.input(Stage::MAIN, input);
    }

    fn lap(&mut self, model: &Model, limit: usize) {
        self.rig.play(model.start()).unwrap();
        self.run(limit);
    }

    /// Takes in an edit, and goes on from what is then on screen.
    fn reload(&mut self, old: &Model, new: &Model) {
        let removed =
            old.texts().iter().fold(Changes::new(), |files, (name, _)| files.remove(name));
        self.rig.director.apply(removed.and(new.files())).unwrap();
        let events = Vec::from_iter(self.rig.director.step(&mut self.rig.game));
        let notes = events.iter().filter_map(|it| {
            if let EventKind::Diagnostic(note) = &it.kind { Some(note) } else { None }
        });
        self.notes.extend(notes.map(ToString::to_string));
        self.shown.extend(self.rig.game.done.drain(..).map(|command| format!("! {command}")));
        let view = self.rig.director.view(Stage::MAIN).filter(|view| view.menu().is_none());
        let is_new = |it: &cueline::Event| matches!(it.kind, EventKind::Command(_));
        let line = view.filter(|_| !events.iter().any(is_new)).and_then(|view| view.line());
        self.shown.extend(
            line.filter(|(line, _)| !line.text().is_empty()).map(|(line, _)| line.to_string()),
        );
    }
}

/// What a player was shown from a patch on, lap by lap, and the notes.
#[derive(Debug)]
struct Outcome {
    laps: Vec<Vec<String>>,
    notes: Vec<String>,
}

struct Trial {
    old: Model,
    new: Model,
    /// The laps that were finished, and how many things the next had shown before the save's.
    played: (usize, usize),
    /// The commands of that lap that had run.
    done: Vec<String>,
    predicted: Vec<Vec<String>>,
    story: String,
}

impl Trial {
    fn new(format: Format, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut old = Model::new(format, rng);
        if rng.u8(..4) == 0 {
            old.edit(super::edit::Edit::Tag, 0, rng);
        }
        let (mut player, laps) = (Player::default(), rng.usize(..LAPS - 1));
        (0..laps).for_each(|_| player.play(&old, None));
        player.shown.clear();
        let mut scout = player.clone();
        scout.play(&old, None);
        let stops = scout.shown.iter().enumerate().filter(|(_, it)| !it.text.starts_with('!'));
        let (shown, cursor) =
            rng.choice(Vec::from_iter(stops.map(|(at, it)| (at, it.number)))).unwrap();
        player.play(&old, Some(shown));
        let done = Vec::from_iter(
            player.shown.iter().map(|it| it.text.clone()).filter(|it| it.starts_with('!')),
        );

        let (mut new, edits) =
            (old.clone(), Vec::from_iter((0..rng.usize(1..4)).map(|_| rng.choice(EDITS).unwrap())));
        edits.iter().for_each(|edit| new.edit(*edit, cursor, rng));
        player.resume(&new);
        let mut predicted = vec![Vec::from_iter(
            player.shown.drain(..).map(|it| it.text).filter(|it| !done.contains(it)),
        )];
        for _ in laps + 1..LAPS {
            player.play(&new, None);
            predicted.push(player.shown.drain(..).map(|it| it.text).collect());
        }
        let texts = |model: &Model| {
            String::from_iter(
                model.texts().into_iter().map(|(name, text)| format!("--- {name}\n{text}\n")),
            )
        };
        let on = &scout.shown[shown].text;
        let story = format!(
            "{format:?}, seed {seed}, {edits:?}, in lap {laps} on thing {shown}: {on}\n{}=== became\n{}",
            texts(&old),
            texts(&new)
        );
        Self { old, new, played: (laps, shown), done, predicted, story }
    }

    fn run(&self, way: Way) -> Outcome {
        let Self { old, new, played: (laps, shown), .. } = self;
        let mut session = Session::new(old.files());
        (0..*laps).for_each(|_| session.lap(old, usize::MAX));
        session.shown.clear();
        session.lap(old, *shown);
        assert_eq!(
            (session.shown.len(), &session.notes[..]),
            (shown + 1, &[][..]),
            "{}",
            self.story
        );
        session.shown.clear();
        if way == Way::Live {
            session.reload(old, new);
        } else {
            let save = session.rig.save();
            session = Session::new(if way == Way::Recorded {
                recorded(&old.files(), new.files())
            } else {
                new.files()
            });
            session
                .notes
                .extend(session.rig.director.restore(&save).iter().map(ToString::to_string));
        }
        session.run(usize::MAX);
        let mut outcome = vec![std::mem::take(&mut session.shown)];
        for _ in laps + 1..LAPS {
            session.lap(new, usize::MAX);
            outcome.push(std::mem::take(&mut session.shown));
        }
        Outcome { laps: outcome, notes: session.notes }
    }

    /// Whether a command runs twice in a lap, or more often in all than the model says.
    fn repeats_a_command(&self, Outcome { laps, .. }: &Outcome) -> bool {
        let commands = |laps: &[Vec<String>]| {
            Vec::from_iter(laps.concat().into_iter().filter(|it| it.starts_with('!')))
        };
        let first = [self.done.clone(), commands(&laps[..1])].concat();
        let (later, predicted) = (commands(&laps[1..]), commands(&self.predicted[1..]));
        let count =
            |all: &[String], command: &String| all.iter().filter(|it| *it == command).count();
        HashSet::<_>::from_iter(&first).len() < first.len()
            || later.iter().any(|it| count(&later, it) > count(&predicted, it))
    }
}

fn holds_for(format: Format) {
    let trials = std::env::var("CUELINE_TRIALS").map_or(200, |count| count.parse().unwrap());
    let (mut exact, mut faults) = ([0; 3], Vec::new());
    for seed in 0..trials {
        let trial = Trial::new(format, seed);
        let outcomes = [Way::Live, Way::Saved, Way::Recorded].map(|way| (way, trial.run(way)));
        let is_exact = outcomes.each_ref().map(|(_, outcome)| outcome.laps == trial.predicted);
        for (index, (way, outcome)) in outcomes.iter().enumerate() {
            exact[index] += u64::from(is_exact[index]);
            let fault = match way {
                _ if is_exact[index] => continue,
                _ if trial.repeats_a_command(outcome) => "a command runs twice",
                _ if outcome.notes.is_empty() => "it is wrong without a note",
                Way::Recorded if is_exact[0] => "a reload is more exact",
                _ => continue,
            };
            let (predicted, Outcome { laps, notes }) = (&trial.predicted, outcome);
            faults.push(format!(
                "{way:?}: {fault}: {}predicted {predicted:?}\nplayed    {laps:?}\n{notes:#?}",
                trial.story
            ));
        }
    }
    println!("{format:?}: of {trials}, exact live, saved and recorded: {exact:?}");
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(40)].join("\n\n")
    );
    assert!(exact.iter().all(|exact| 100 * exact >= 97 * trials), "{exact:?} of {trials}");
}

#[test]
fn in_compact() {
    holds_for(Format::Compact);
}

#[test]
fn in_yarn() {
    holds_for(Format::Yarn);
}

#[test]
fn in_a_database() {
    holds_for(Format::Talks);
}
