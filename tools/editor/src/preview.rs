//! The real director and presenter, playing the document as it is.

use std::collections::BTreeMap;
use std::time::Duration;

use cueline::talks::rhai_string;
use cueline::{
    Bindings, Diagnostic, Director, EventKind, Input, Phase, Project, Save, Stage, Value, inspect,
};
use cueline_presenters::{Canvas, Presenter, Presses, Theme, Viewport};

const STAGE: Stage = Stage::MAIN;
/// How many of the things that happened are kept.
const LOG: usize = 200;

/// Stands in for the game. Each call of one of its functions has an answer that the user can change.
#[derive(Default)]
pub(crate) struct Game {
    pub(crate) answers: BTreeMap<String, Value>,
    log: Vec<String>,
}

/// What to show while nothing is being played.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Audition {
    /// The line of the node with this name.
    Line(String),
    /// The menu that follows it.
    MenuAfter(String),
}

#[derive(Debug, Clone, PartialEq)]
enum Mode {
    /// It shows the selection, and keeps nothing of what that does to the state.
    Following { wanted: Option<Audition>, progress: Progress },
    /// The user plays, and selecting does not disturb that.
    Playing,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Progress {
    /// The story does not have the node yet.
    Due,
    /// It has begun. Its line is left as soon as it appears, if it is the menu that is wanted.
    Begun,
    Shown,
}

pub(crate) struct Preview {
    director: Director<Game>,
    presenter: Presenter,
    pub(crate) game: Game,
    mode: Mode,
    /// The state that each start has: a new game's, or what the last play left.
    memory: Save,
    /// Whether a play starts where the last one ended.
    pub(crate) remembers: bool,
    /// The variables that the user has set, which every start takes.
    overrides: BTreeMap<String, Value>,
    locale: Option<String>,
    /// What went wrong since the last start.
    pub(crate) faults: Vec<Diagnostic>,
}

impl Preview {
    pub(crate) fn new() -> Self {
        let mut director = Director::default();
        director.bind(Bindings::new().fallback_command(|_, _| ()).fallback_cue(|_, _| ()));
        Self {
            memory: director.save(),
            director,
            presenter: Presenter::new(Theme::default()),
            game: Game::default(),
            mode: Mode::Following { wanted: None, progress: Progress::Due },
            remembers: false,
            overrides: BTreeMap::new(),
            locale: None,
            faults: Vec::new(),
        }
    }

    /// Takes the project's theme, and returns what is wrong with that.
    pub(crate) fn dress(&mut self, project: &Project) -> Vec<Diagnostic> {
        self.presenter.reload(project)
    }

    /// Goes on in an edited story, on the same line. Returns the old one.
    pub(crate) fn load(&mut self, project: Project) -> Project {
        let old = self.director.replace_project(project);
        let manifest = self.director.project().manifest().clone();
        for (name, signature) in manifest.functions() {
            if !self.director.has_function(name) {
                self.director.bind(stand_in(name, signature.result().zero()));
            }
        }
        if !self.is_playing() {
            self.faults.clear();
            if self.director.view(STAGE).is_none_or(|view| view.menu().is_some()) {
                self.audition_again();
            }
        }
        old
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.mode == Mode::Playing
    }

    pub(crate) fn is_active(&self) -> bool {
        self.director.is_active(STAGE)
    }

    pub(crate) fn phase(&self) -> Option<Phase> {
        self.director.view(STAGE).map(|view| view.phase())
    }

    /// Says what is selected. It is shown unless the user is playing.
    pub(crate) fn follow(&mut self, selected: Option<Audition>) {
        if matches!(&self.mode, Mode::Following { wanted, .. } if *wanted != selected) {
            self.mode = Mode::Following { wanted: selected, progress: Progress::Due };
        }
    }

    fn audition_again(&mut self) {
        if let Mode::Following { progress, .. } = &mut self.mode {
            *progress = Progress::Due;
        }
    }

    pub(crate) fn play(&mut self, start: &str) {
        self.stop();
        if self.begin(start) {
            self.mode = Mode::Playing;
        }
    }

    pub(crate) fn stop(&mut self) {
        self.director.stop(STAGE);
        if self.is_playing() && self.remembers {
            self.memory = self.director.save();
            self.overrides.clear();
        }

        self.mode = Mode::Following { wanted: None, progress: Progress::Shown };
    }

    /// Returns to a new game's state.
    pub(crate) fn forget(&mut self) {
        self.stop();
        self.memory = Director::<Game>::default().save();
        self.overrides.clear();
        self.game = Game::default();
        self.recall();
    }

    fn recall(&mut self) {
        self.director.restore(&self.memory);
        cueline::tools::stand_in(&mut self.director, &mut self.game);
        let mut variables = self.director.variables(&mut self.game);
        self.overrides.iter().for_each(|(name, value)| _ = variables.set(name, value.clone()));
    }

    fn begin(&mut self, start: &str) -> bool {
        self.recall();
        self.game.log.clear();
        let refusal = self.director.play(start, &mut self.game).err();
        self.faults = refusal.iter().flat_map(|errors| errors.diagnostics()).cloned().collect();
        refusal.is_none()
    }

    /// Lets time pass, and paints. `is_current` says that the story
    /// is that of the document as it is.
    pub(crate) fn update(
        &mut self,
        window: Viewport,
        elapsed: Duration,
        presses: &Presses,
        is_current: bool,
    ) {
        self.audition(is_current);
        if (presses.click || presses.advance) && self.is_active() {
            self.mode = Mode::Playing;
        }
        self.presenter.set_window(window);
        for event in self.presenter.update(&mut self.director, elapsed, presses, &mut self.game) {
            let log = &mut self.game.log;
            match event.kind {
                EventKind::Diagnostic(fault) if !self.faults.contains(&fault) => {
                    self.faults.push(fault);
                }
                EventKind::Line(line) => log.push(line.to_string()),
                EventKind::Command(call) | EventKind::Cue(call) => log.push(format!("  {call}")),
                EventKind::VariableChanged { name, value, .. }
                    if !self.overrides.contains_key(&name) =>
                {
                    log.push(format!("  {name} = {value}"));
                }
                _ => {}
            }
        }
        self.game.log.drain(..self.game.log.len().saturating_sub(LOG));
        if self.is_playing() && !self.is_active() {
            self.stop();
        }
        self.presenter.paint(&mut self.director);
        self.faults.extend(self.presenter.canvas_mut().take_problems());
        self.faults.truncate(LOG);
    }

    fn audition(&mut self, is_current: bool) {
        let Mode::Following { wanted, progress } = self.mode.clone() else { return };
        let progress = match (&wanted, progress) {
            (None, Progress::Due) => {
                self.director.stop(STAGE);
                Progress::Shown
            }
            (Some(Audition::Line(node) | Audition::MenuAfter(node)), Progress::Due)
                if is_current || self.director.story().node(node).is_some() =>
            {
                self.begin(node);
                Progress::Begun
            }
            (Some(Audition::MenuAfter(_)), Progress::Begun) => {
                if self.phase() != Some(Phase::Choosing) {
                    self.director.input(STAGE, Input::Leave);
                }
                if self.phase() == Some(Phase::Busy) { Progress::Begun } else { Progress::Shown }
            }
            _ => progress,
        };
        self.mode = Mode::Following { wanted, progress };
    }

    /// What was last painted.
    pub(crate) fn canvas(&mut self) -> &mut Canvas {
        self.presenter.canvas_mut()
    }

    /// The script and node of the line on screen, or else of the menu.
    pub(crate) fn place(&self) -> Option<(&str, &str)> {
        let view = self.director.view(STAGE)?;
        let line =
            view.menu().map(|(menu, _)| &menu.prompt).or(view.line().map(|(line, _)| &**line));
        line.or(view.question().map(|it| &it.prompt)).map(|line| (line.script(), line.node()))
    }

    /// The lines, cues and changes since the last start.
    pub(crate) fn log(&self) -> &[String] {
        &self.game.log
    }

    pub(crate) fn replay(&mut self) {
        if !inspect::replay(&mut self.director, STAGE) {
            self.audition_again();
        }
    }

    pub(crate) fn variables(&mut self) -> BTreeMap<String, Value> {
        let names =
            Vec::from_iter(self.director.story().variable_names().into_iter().map(String::from));
        let mut variables = self.director.variables(&mut self.game);
        let declared =
            names.into_iter().filter_map(|name| variables.get(&name).map(|it| (name, it)));
        let mut all = BTreeMap::from_iter(declared);
        all.extend(variables.all());
        all
    }

    pub(crate) fn set_variable(&mut self, name: &str, value: Value) {
        if self.director.variables(&mut self.game).set(name, value.clone()).is_ok() {
            self.overrides.insert(name.to_owned(), value);
            self.reconsider();
        }
    }

    /// Has what is on screen follow a changed variable or answer.
    pub(crate) fn reconsider(&mut self) {
        if self.is_playing() { self.director.repaginate() } else { self.audition_again() }
    }

    pub(crate) fn locales(&self) -> Vec<String> {
        self.director.story().locales().into_iter().map(String::from).collect()
    }

    pub(crate) fn locale(&self) -> &str {
        self.locale.as_deref().unwrap_or(self.director.project().manifest().locale())
    }

    pub(crate) fn set_locale(&mut self, locale: String) {
        self.locale = Some(locale).filter(|it| it != self.director.project().manifest().locale());
        self.director.set_locale(self.locale.as_deref());
    }
}

/// A function of the game's. Each way to call it gets an answer of its own, which starts as `zero`.
fn stand_in(name: &str, zero: Value) -> Bindings<Game> {
    let function = name.to_owned();
    Bindings::new().untyped_function(name, move |game: &mut Game, arguments| {
        let written =
            arguments.iter().map(|it| it.as_str().map_or_else(|| it.to_string(), rhai_string));
        let call = format!("{function}({})", Vec::from_iter(written).join(", "));
        if zero == Value::Null {
            game.log.push(format!("  {call}"));
            return Value::Null;
        }
        game.answers.entry(call).or_insert_with(|| zero.clone()).clone()
    })
}
