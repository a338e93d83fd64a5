//! Plays a plan, one expectation at a time.

use std::any::Any;

use super::{Pattern, Plan, Step};
use crate::base::diagnostic::{Code, Diagnostic, Errors, Severity};
use crate::base::source::Span;
use crate::base::value::Value;
use crate::host::bindings::Bindings;
use crate::model::controls::{Input, Stage};
use crate::model::event::EventKind;
use crate::model::line::Menu;
use crate::play::conversation::{Phase, View};
use crate::play::director::Director;

/// Why a step failed.
pub(super) struct Miss {
    message: String,
    /// What the story itself reported.
    causes: Vec<Diagnostic>,
}

impl From<String> for Miss {
    fn from(message: String) -> Self {
        Self { message, causes: Vec::new() }
    }
}

pub(super) struct Player<'a, G> {
    director: &'a mut Director<G>,
    game: &'a mut G,
    /// Where to start before anything more is expected.
    start: Option<String>,
    stubs: Vec<(String, Value)>,
    /// The script's file and line of what last came.
    location: Option<(String, u32)>,
    /// What has come, and is yet to be expected.
    pub(super) held: Option<EventKind>,
    /// Whether the run has had its `stop`, after which steps are skipped.
    pub(super) is_stopped: bool,
}

pub(super) fn run<G: Any>(
    plan: &Plan,
    director: &mut Director<G>,
    game: &mut G,
) -> Result<(), Errors> {
    let mut player = Player::new(director, game);
    plan.steps.iter().try_for_each(|(step, span)| {
        player.take(step).map_err(|miss| player.failure(miss, plan, *span))
    })
}

pub(super) fn matches(pattern: &Pattern, text: &str) -> bool {
    pattern.as_ref().is_none_or(|wanted| wanted == text)
}

fn quoted(pattern: &Pattern) -> String {
    pattern.as_ref().map_or("*".to_owned(), |text| format!("`{text}`"))
}

fn list(options: impl Iterator<Item = (Pattern, bool)>) -> String {
    let options: Vec<_> = options
        .map(|(text, is_enabled)| quoted(&text) + if is_enabled { "" } else { " [disabled]" })
        .collect();
    format!("the options {}", options.join(", "))
}

fn describe(event: &EventKind) -> String {
    match event {
        EventKind::Line(line) => format!("the line `{}`", line.as_written()),
        EventKind::Menu(menu) => {
            list(menu.options.iter().map(|choice| (Some(choice.text.as_written()), choice.enabled)))
        }
        EventKind::Command(command) => format!("the command `{command}`"),
        EventKind::Question(question) => format!("a question for `{}`", question.variable),
        _ => "the end of the dialogue".to_owned(),
    }
}

impl<'a, G: Any> Player<'a, G> {
    pub(super) fn new(director: &'a mut Director<G>, game: &'a mut G) -> Self {
        let start = Some(Self::first_node(director));
        Self {
            director,
            game,
            start,
            stubs: Vec::new(),
            location: None,
            held: None,
            is_stopped: false,
        }
    }

    fn first_node(director: &Director<G>) -> String {
        if director.story().node("Start").is_some() { "Start" } else { "" }.to_owned()
    }

    /// A miss at a step of the plan, and then the place in the script.
    pub(super) fn failure(
        &self,
        Miss { message, causes }: Miss,
        plan: &Plan,
        step: Span,
    ) -> Errors {
        let failure = plan.source.diagnostic(Severity::Error, Code::Plan, step.range(), message);
        let place = self.place().filter(|_| causes.is_empty());
        let found = [failure.clone()].into_iter().chain(place).chain(causes);
        Errors::among(found.collect()).err().unwrap_or_else(|| failure.into())
    }

    pub(super) fn take(&mut self, step: &Step) -> Result<(), Miss> {
        match step {
            Step::NextRun => {
                self.start = Some(Self::first_node(self.director));
                self.is_stopped = false;
            }
            _ if self.is_stopped => {}
            Step::Set(name, value) => self.set(name, value)?,
            Step::Node(name) => self.start = Some(name.clone()),
            Step::Saliency(strategy) => self.director.settings_mut().saliency = strategy.clone(),
            Step::Seed(seed) => self.director.set_seed(*seed),
            Step::Locale(locale) => self.director.set_locale(Some(locale)),
            Step::Stub(name, value) => {
                self.stubs.push((name.clone(), value.clone()));
                self.director.rebind(Stage::MAIN, self.bindings());
            }
            expectation => {
                self.expect(expectation)?;
                self.is_stopped = matches!(expectation, Step::Stop);
            }
        }
        Ok(())
    }

    /// A note at the script's line that play has got to.
    fn place(&self) -> Option<Diagnostic> {
        let (file, line) = self.location.as_ref()?;
        let mut sources = self.director.story().units.iter().map(|unit| &unit.source);
        let source = sources.find(|source| source.path() == file)?;
        let start = source.offset(*line as usize, 1);
        let written = source.text()[start..].lines().next().unwrap_or_default();
        let bytes = start + written.len() - written.trim_start().len()..start + written.len();
        Some(source.diagnostic(Severity::Note, Code::Plan, bytes, "play had got to this line"))
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let plain = crate::model::expr::variable_name(name);
        let is_declared = self.director.story().variable_names().contains(plain.as_str())
            || self.director.project().manifest().game.variable(&plain).is_some();
        // Rhai and Lua name variables only as they run.
        let is_open = self
            .director
            .story()
            .units
            .iter()
            .any(|unit| unit.head.rules.typing == crate::model::script::Typing::Dynamic);
        let mut variables = self.director.variables(self.game);
        if !is_declared && !is_open && variables.get(name).is_none() {
            return Err(format!("no script knows the variable `{name}`"));
        }
        variables.set(name, value.clone()).map_err(|refusal| refusal.message)
    }

    fn bindings(&self) -> Bindings<G> {
        Bindings::new().stubs(self.stubs.iter().cloned())
    }

    fn expect(&mut self, step: &Step) -> Result<(), Miss> {
        let came = self.next()?;
        let wanted = match (step, &came) {
            (Step::Line(text), EventKind::Line(line)) if matches(text, &line.as_written()) => {
                return Ok(());
            }
            (Step::Command(text), EventKind::Command(command))
                if matches(text, &command.to_string()) =>
            {
                return Ok(());
            }
            (Step::Stop, EventKind::Ended) => return Ok(()),
            (Step::Answer(answer), EventKind::Question(_)) => {
                self.director.input(Stage::MAIN, Input::Answer(answer.clone()));
                return Ok(());
            }
            (Step::Menu(options, row), EventKind::Menu(menu)) if offers(menu, options) => {
                return Ok(self.select(menu, *row)?);
            }
            (Step::Line(text), _) => format!("the line {}", quoted(text)),
            (Step::Command(text), _) => format!("the command {}", quoted(text)),
            (Step::Menu(options, _), _) => list(options.iter().cloned()),
            (Step::Answer(_), _) => "a question".to_owned(),
            _ => describe(&EventKind::Ended),
        };
        Err(format!("expected {wanted}, but got {}", describe(&came)).into())
    }

    fn select(&mut self, menu: &Menu, row: usize) -> Result<(), String> {
        match row.checked_sub(1) {
            None if menu.options.iter().any(|choice| choice.enabled) => {
                return Err("`select: 0` is for a menu with nothing enabled".into());
            }
            None => {}
            Some(index) if menu.options.get(index).is_some_and(|choice| choice.enabled) => {
                self.director.input(Stage::MAIN, Input::Choose(index));
            }
            Some(_) => return Err(format!("row {row} cannot be chosen")),
        }
        Ok(())
    }

    /// The next thing that play shows.
    pub(super) fn next(&mut self) -> Result<EventKind, Miss> {
        if let Some(held) = self.held.take().filter(|_| self.start.is_none()) {
            return Ok(held);
        }
        if let Some(start) = self.start.take() {
            let play = crate::play::director::Play::on(Stage::MAIN).bindings(self.bindings());
            let refused = |errors: Errors| Miss {
                message: "play cannot start".into(),
                causes: errors.diagnostics().to_vec(),
            };
            self.director.play_with(&start, play, self.game).map_err(refused)?;
        }
        while let Some(phase) = self.director.view(Stage::MAIN).map(View::phase) {
            if phase == Phase::Revealed {
                self.director.input(Stage::MAIN, Input::Advance);
            }
            let (mut shown, mut causes) = (None, Vec::new());
            for event in self.director.step(self.game) {
                match event.kind {
                    EventKind::Diagnostic(problem) => causes.push(problem),
                    _ if event.conversation.is_none_or(|id| id.stage() != Stage::MAIN) => {}
                    EventKind::Line(_)
                    | EventKind::Menu(_)
                    | EventKind::Command(_)
                    | EventKind::Question(_)
                    | EventKind::Ended => shown = Some(event.kind),
                    _ => {}
                }
            }
            self.location = self
                .director
                .location(Stage::MAIN)
                .map(|(file, line)| (file.to_owned(), line))
                .or(self.location.take());
            if !causes.is_empty() {
                return Err(Miss {
                    message: "play reported a problem on the way to this step".into(),
                    causes,
                });
            }
            if let Some(shown) = shown {
                return Ok(shown);
            }
        }
        Ok(EventKind::Ended)
    }
}

fn offers(menu: &Menu, options: &[(Pattern, bool)]) -> bool {
    let same =
        |(choice, (text, is_enabled)): (&crate::model::line::MenuOption, &(Pattern, bool))| {
            choice.enabled == *is_enabled && matches(text, &choice.text.as_written())
        };
    menu.options.len() == options.len() && menu.options.iter().zip(options).all(same)
}
