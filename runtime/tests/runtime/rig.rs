//! A small game with a director, whose updates read as one line of text.

use std::collections::BTreeMap;
use std::time::Duration;

use cueline::{
    Bindings, Call, Changes, Controls, Director, Errors, Event, EventKind, Input, Life, Mode, Pace,
    Phase, Project, Save, Stage, Ticket, Value, View,
};

use crate::support::{brief, changes, describe};

#[derive(Debug, Default)]
pub(crate) struct Game {
    pub(crate) gold: u32,
    pub(crate) bag: Vec<String>,
    pub(crate) flags: BTreeMap<String, Value>,
    /// Every command and cue that the rig's own handlers got.
    pub(crate) done: Vec<String>,
    /// One for each `hold`.
    pub(crate) tickets: Vec<Ticket>,
}

pub(crate) struct Rig {
    pub(crate) director: Director<Game>,
    pub(crate) game: Game,
}

pub(crate) fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Takes any command or cue: `hold` lasts until it is finished, and `last` for its `ms`.
fn perform(game: &mut Game, call: &mut Call) -> Life {
    game.done.push(call.to_string());
    match (call.name(), call.argument("ms", 0).and_then(Value::as_number)) {
        ("hold", _) => {
            game.tickets.push(call.ticket());
            Life::UntilFinished
        }
        ("last", Some(time)) => Life::For(ms(time as u64)),
        _ => Life::Instant,
    }
}

impl Rig {
    /// With nothing bound. A grapheme takes 100 ms.
    pub(crate) fn bare(files: Changes) -> Self {
        let mut director = Director::new(Project::new(files).unwrap());
        director.settings_mut().pace = Pace::new(10.0);
        Self { director, game: Game::default() }
    }

    /// With a handler for every command and cue.
    pub(crate) fn of(files: Changes) -> Self {
        let mut rig = Self::bare(files);
        rig.director.bind(Bindings::new().fallback_command(perform).fallback_cue(perform));
        rig
    }

    /// A rig whose project is one script, `a.dlg`.
    pub(crate) fn load(script: &str) -> Self {
        Self::of(file(script))
    }

    /// On the first thing that a node of these steps shows. Its first step is on line 2.
    pub(crate) fn on(steps: &str) -> Self {
        let mut rig = Self::load(&node(steps));
        rig.start();
        rig
    }

    pub(crate) fn play(&mut self, start: &str) -> Result<(), Errors> {
        self.director.play(start, &mut self.game).map(drop)
    }

    pub(crate) fn start(&mut self) -> String {
        self.play("").unwrap();
        self.run(0)
    }

    pub(crate) fn events(&mut self, elapsed: Duration) -> Vec<Event> {
        let mut one_page = |_, _: &_| Vec::new();
        self.director.update_paged(elapsed, &mut one_page, &mut self.game).collect()
    }

    /// What happens in so many milliseconds, without the ticks.
    pub(crate) fn run(&mut self, milliseconds: u64) -> String {
        trace(&self.events(ms(milliseconds)))
    }

    pub(crate) fn press(&mut self, input: Input) -> String {
        self.director.input(Stage::MAIN, input);
        self.run(0)
    }

    /// The rest of the conversation, without time.
    pub(crate) fn transcript(&mut self, answers: &[&str]) -> Vec<String> {
        crate::support::transcript(&mut self.director, answers, &mut self.game)
    }

    /// Finishes the latest `hold`.
    pub(crate) fn release(&mut self) -> String {
        self.director.finish(*self.game.tickets.last().unwrap());
        self.run(0)
    }

    pub(crate) fn edit(&mut self, script: &str) -> String {
        self.director.apply(file(script)).unwrap();
        self.run(0)
    }

    /// A save that has been through its file format.
    pub(crate) fn save(&mut self) -> Save {
        Save::from_json("save.json", self.director.save().to_json().as_bytes()).unwrap()
    }

    pub(crate) fn view(&self) -> View<'_> {
        self.director.view(Stage::MAIN).unwrap()
    }

    pub(crate) fn phase(&self) -> Option<Phase> {
        self.director.view(Stage::MAIN).map(View::phase)
    }

    pub(crate) fn controls(&mut self) -> &mut Controls {
        self.director.controls_mut(Stage::MAIN)
    }

    /// All of the line on screen.
    pub(crate) fn line(&self) -> String {
        self.view().line().unwrap().0.to_string()
    }

    /// As much of it as has appeared.
    pub(crate) fn typed(&self) -> &str {
        let (line, reveal) = self.view().line().unwrap();
        line.text().slice(0..reveal.revealed())
    }

    pub(crate) fn get(&mut self, variable: &str) -> Option<Value> {
        self.director.variables(&mut self.game).get(variable)
    }

    pub(crate) fn set(&mut self, variable: &str, value: impl Into<Value>) {
        self.director.variables(&mut self.game).set(variable, value).unwrap();
    }
}

pub(crate) fn file(script: &str) -> Changes {
    changes(&[("a.dlg", script)])
}

pub(crate) fn node(steps: &str) -> String {
    format!(":: top\n{steps}\n")
}

pub(crate) fn problems(errors: &Errors) -> Vec<String> {
    errors.diagnostics().iter().map(brief).collect()
}

pub(crate) fn trace(events: &[Event]) -> String {
    let told = events.iter().filter(|event| !matches!(event.kind, EventKind::Tick(_)));
    told.map(|event| word(&event.kind)).collect::<Vec<_>>().join(", ")
}

/// An event in a word or two. A star marks what happens because of a skip.
pub(crate) fn word(event: &EventKind) -> String {
    let star = |mode| if mode == Mode::Skip { "*" } else { "" };
    match event {
        EventKind::Started { .. } => "started".into(),
        EventKind::LineChanged(line) => format!("now {line}"),
        EventKind::Marker { tag, mode, .. } => {
            format!("[{}]{}", tag.value().as_deref().unwrap_or(tag.name()), star(*mode))
        }
        EventKind::Revealed(_) => "revealed".into(),
        EventKind::Finished(_) => "finished".into(),
        EventKind::Selected { row, .. } => format!("selected {row}"),
        EventKind::Chosen { row, .. } => format!("chosen {row}"),
        EventKind::Command(command) => format!("! {command}{}", star(command.mode())),
        EventKind::Cue(cue) => format!("~ {cue}{}", star(cue.mode())),
        EventKind::CommandSkipped(command) => format!("cut {}", command.name()),
        EventKind::Answered { answer, .. } => format!("answered {answer}"),
        EventKind::WentBack { said, .. } => format!("back {said}"),
        EventKind::CueSkipped(_) => "cut".into(),
        EventKind::VariableChanged { name, value, .. } => format!("{name}={value}"),
        EventKind::ControlsChanged(_) => "controls".into(),
        other => describe(other).unwrap_or_else(|| format!("{other:?}").to_lowercase()),
    }
}
