//! Writes down a play-through as a plan.

use std::fmt::{self, Write};

use crate::base::value::Value;
use crate::model::event::EventKind;
use crate::model::line::Menu;

/// Turns the events of a conversation into a [`Plan`](super::Plan), which `Display` gives.
///
/// What the player goes back over is taken out, so the plan is the route that they kept.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\nFog.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// let mut recorder = cueline::Recorder::new();
/// recorder.start("quay");
/// director.play("quay", &mut ())?;
/// for event in director.update(1.0, &mut ()) {
///     recorder.event(&event.kind);
/// }
/// assert!(recorder.to_string().contains("Fog."));
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Recorder {
    plan: String,
    /// The byte of the plan at which each line, choice and answer starts.
    said: Vec<usize>,
    /// The length of the plan when the latest question was asked.
    asked: usize,
}

/// Text between backticks, or with escapes if backticks cannot hold it.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.contains(|c: char| c == '`' || (c.is_control() && c != '\t')) {
            write!(f, "e{}", serde_json::Value::from(self.0))
        } else {
            write!(f, "`{}`", self.0)
        }
    }
}

impl Recorder {
    /// An empty plan.
    pub fn new() -> Self {
        Self::default()
    }

    /// Notes where play starts. The empty string is the story's start.
    pub fn start(&mut self, start: &str) {
        self.step(format_args!("node: {}", Quoted(start)));
    }

    /// Notes the random generator's seed.
    pub fn seed(&mut self, seed: u64) {
        self.step(format_args!("seed: {seed}"));
    }

    /// Notes the locale.
    pub fn locale(&mut self, locale: &str) {
        self.step(format_args!("locale: {locale}"));
    }

    /// Notes that the game set a variable.
    pub fn set(&mut self, variable: &str, value: &Value) {
        self.assign("set", &format!("${}", crate::model::expr::variable_name(variable)), value);
    }

    /// Notes that a function always gives this value.
    pub fn stub(&mut self, function: &str, value: &Value) {
        self.assign("stub", function, value);
    }

    /// Notes the player's answer to a question.
    pub fn answer(&mut self, answer: &str) {
        self.step(format_args!("answer: {}", Quoted(answer)));
    }

    /// Notes an event, if it is one that plans check.
    pub fn event(&mut self, event: &EventKind) {
        match event {
            EventKind::Line(line) => {
                self.said.push(self.plan.len());
                self.step(format_args!("line: {}", Quoted(&line.as_written())));
            }
            EventKind::Command(command) => {
                self.step(format_args!("command: {}", Quoted(&command.to_string())));
            }
            EventKind::Menu(menu) if !menu.options.iter().any(|choice| choice.enabled) => {
                self.menu(menu, 0);
            }
            EventKind::Chosen { menu, row } => {
                self.said.push(self.plan.len());
                self.menu(menu, row + 1);
            }
            EventKind::Question(_) => self.asked = self.plan.len(),
            EventKind::Answered { .. } => self.said.push(self.asked),
            EventKind::WentBack { said } => self.take_back(*said),
            EventKind::Ended => self.step(format_args!("stop")),
            _ => {}
        }
    }

    /// Removes the latest lines, choices and answers. What the game did meanwhile stays.
    fn take_back(&mut self, said: usize) {
        let kept = self.said.len().saturating_sub(said);
        let Some(start) = self.said.drain(kept..).next() else { return };
        let Some((before, undone)) = self.plan.split_at_checked(start) else { return };
        let is_games =
            |step: &&str| ["set:", "stub:", "locale:"].iter().any(|it| step.starts_with(it));
        self.plan =
            [before].into_iter().chain(undone.split_inclusive('\n').filter(is_games)).collect();
    }

    fn menu(&mut self, menu: &Menu, row: usize) {
        for choice in &menu.options {
            self.step(format_args!(
                "option: {}{}",
                Quoted(&choice.text.as_written()),
                if choice.enabled { "" } else { " [disabled]" }
            ));
        }
        self.step(format_args!("select: {row}"));
    }

    fn assign(&mut self, step: &str, name: &str, value: &Value) {
        let is_word = !name.contains(|c: char| c.is_whitespace() || "=#`\"".contains(c));
        let name = if is_word { name.to_owned() } else { Quoted(name).to_string() };
        match value {
            Value::Text(text) => self.step(format_args!("{step}: {name} = {}", Quoted(text))),
            _ => self.step(format_args!("{step}: {name} = {value}")),
        }
    }

    fn step(&mut self, step: fmt::Arguments<'_>) {
        // A plan skips all that follows a `stop`, up to its next run.
        if self.plan.lines().next_back() == Some("stop") {
            self.plan.push_str("---\n");
        }
        let _ = writeln!(self.plan, "{step}");
    }
}

impl fmt::Display for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.plan)
    }
}
