//! A panel over the running game that shows, and changes, the state of its dialogue.

mod journal;
mod pages;
mod widget;

use std::any::Any;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cueline::inspect::{self, focus};
use cueline::{Director, EventKind, Events, Play, Value};
use journal::{Journal, Stop};
use widget::Widget;

use crate::text_field::TextField;
use crate::{Canvas, Presses, Viewport};

/// How often an open page is read again. The game's own variables change without an event.
const REFRESH: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Page {
    Now,
    Variables,
    Nodes,
    Events,
    Look,
}

impl Page {
    const ALL: [Self; 5] = [Self::Now, Self::Variables, Self::Nodes, Self::Events, Self::Look];

    fn title(self) -> &'static str {
        match self {
            Self::Now => "Now",
            Self::Variables => "Variables",
            Self::Nodes => "Nodes",
            Self::Events => "Events",
            Self::Look => "Look",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
enum Field {
    Search,
    Variable(String),
}

#[derive(Debug, Clone, PartialEq)]
enum Action {
    Show(Page),
    Type(Field),
    Replay,
    Back(Option<Stop>),
    SavePlan,
    Jump(String),
    /// Opens a file in the editor, at a line.
    Open(String, u32),
    Theme(Option<String>),
    Locale(String),
}

/// What the inspector did with a frame's presses.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum PressOutcome {
    Nothing,
    Presses,
    /// It took them, and asks for this theme file, or with `None` for the manifest's.
    Theme(Option<String>),
    /// It took them, and asks the editor to open this file at this line.
    Open(String, u32),
}

pub(crate) struct Inspector {
    /// The folder that plans are saved in.
    plans: PathBuf,
    journal: Journal,
    /// `None` while it is closed.
    widget: Option<Widget>,
    page: Page,
    search: String,
    typing: Option<(Field, String)>,
    /// What came of the last action.
    notice: Option<String>,
    until_refresh: Duration,
}

impl Inspector {
    pub(crate) fn new(plans: PathBuf) -> Self {
        Self {
            plans,
            journal: Journal::default(),
            widget: None,
            page: Page::Now,
            search: String::new(),
            typing: None,
            notice: None,
            until_refresh: Duration::ZERO,
        }
    }

    pub(crate) fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    /// Notes whether an editor was there to open a line.
    pub(crate) fn note_opened(&mut self, is_opened: bool) {
        self.notice =
            (!is_opened).then(|| "No editor with `cueline lsp` has this project open.".into());
    }

    /// Notes where a conversation has just been started, so that a plan can do the same.
    pub(crate) fn note_start<G: Any>(
        &mut self,
        start: &str,
        director: &mut Director<G>,
        game: &mut G,
    ) {
        self.journal.start(start, director, game);
    }

    /// Takes its key, whatever is typed into one of its fields, and the pointer while that is over it.
    pub(crate) fn press<G: Any>(
        &mut self,
        presses: &Presses,
        director: &mut Director<G>,
        game: &mut G,
    ) -> PressOutcome {
        if presses.inspector {
            self.widget = self.widget.is_none().then(Widget::default);
            self.typing = None;
            self.until_refresh = Duration::ZERO;
            return PressOutcome::Presses;
        }
        let Some(widget) = &mut self.widget else { return PressOutcome::Nothing };
        widget.pointer = presses.pointer.filter(|pointer| widget.area.contains(*pointer));
        let (is_pointed, was_typing) = (widget.pointer.is_some(), self.typing.is_some());
        if is_pointed {
            widget.scrolled =
                widget.scrolled.saturating_add_signed(3 * (presses.moved + presses.wheel) as isize);
        }
        let clicked = widget.pointer.filter(|_| presses.click).and_then(|at| widget.action_at(at));
        let clicked = clicked.cloned();
        if presses.is_any() {
            self.until_refresh = Duration::ZERO;
        }
        self.typing.take_if(|_| presses.click);
        self.take_typed(&presses.typed, director, game);
        match clicked {
            Some(action) => self.act(action, director, game),
            None if was_typing
                || (is_pointed && (presses.click || presses.moved + presses.wheel != 0)) =>
            {
                PressOutcome::Presses
            }
            None => PressOutcome::Nothing,
        }
    }

    fn take_typed<G: Any>(&mut self, typed: &str, director: &mut Director<G>, game: &mut G) {
        let Some((field, text)) = &mut self.typing else { return };
        // The inspector shows no caret, so it types at the end.
        let mut edited = TextField { is_selected: false, ..TextField::offering(text) };
        let is_submitted = edited.edit(typed);
        *text = edited.text;
        match field {
            Field::Search => self.search.clone_from(text),
            Field::Variable(name) if is_submitted && !text.is_empty() => {
                let outcome = typed_value(name, text, director, game).and_then(|value| {
                    let set = director.variables(game).set(name, value.clone());
                    set.map(|()| value).map_err(|error| error.message)
                });
                self.notice = outcome.as_ref().err().cloned();
                if let Ok(value) = outcome {
                    self.journal.record(|plan| plan.set(name, &value));
                    // An open menu tests its conditions again.
                    director.repaginate();
                }
            }
            Field::Variable(_) => {}
        }
        self.typing.take_if(|_| is_submitted);
    }

    fn act<G: Any>(
        &mut self,
        action: Action,
        director: &mut Director<G>,
        game: &mut G,
    ) -> PressOutcome {
        self.notice = None;
        match action {
            Action::Show(page) => {
                self.page = page;
                self.search.clear();
                if let Some(widget) = &mut self.widget {
                    widget.scrolled = 0;
                }
            }
            Action::Type(Field::Search) => self.typing = Some((Field::Search, self.search.clone())),
            Action::Type(field) => self.typing = Some((field, String::new())),
            Action::Replay if inspect::replay(director, focus(director)) => {
                self.journal.expect_return();
            }
            Action::Replay => {}
            Action::Back(stop) => self.journal.go_back(stop, director, game),
            Action::SavePlan => self.notice = Some(self.save_plan()),
            Action::Jump(start) => {
                match director.play_with(&start, Play::on(focus(director)), game) {
                    Ok(id) => {
                        if id.stage() == cueline::Stage::MAIN {
                            cueline::inspect::set_scene(director);
                        }
                        self.note_start(&start, director, game);
                    }
                    Err(errors) => {
                        self.notice = errors.diagnostics().first().map(|it| it.message.clone());
                    }
                }
            }
            Action::Locale(locale) => {
                director.request_locale(Some(&locale));
                self.journal.record(|plan| plan.locale(&locale));
            }
            Action::Open(file, line) => return PressOutcome::Open(file, line),
            Action::Theme(file) => return PressOutcome::Theme(file),
        }
        PressOutcome::Presses
    }

    /// Returns what to tell the user.
    fn save_plan(&self) -> String {
        let Some(plan) = self.journal.plan() else {
            return "A plan needs a conversation from its start. Play one, or jump to a node."
                .into();
        };
        match write_new(&self.plans, &plan) {
            Ok(path) => format!("Saved {}", path.display()),
            Err(error) => format!("Cannot write in {}: {error}", self.plans.display()),
        }
    }

    /// Takes in what an update brought, and reads the open page again if it is time.
    pub(crate) fn handle_events<G: Any>(
        &mut self,
        events: &Events,
        elapsed: Duration,
        director: &mut Director<G>,
        theme_file: Option<&str>,
        game: &mut G,
    ) {
        self.journal.handle_events(events, director, game);
        // Listing nodes and themes is slow in a large project, and they change only with its files.
        if matches!(self.page, Page::Now | Page::Variables) {
            self.until_refresh = self.until_refresh.saturating_sub(elapsed);
        }
        let has_news = events.iter().any(|event| !matches!(event.kind, EventKind::Tick(_)));
        if self.widget.is_some() && (has_news || self.until_refresh.is_zero()) {
            let (toolbar, rows) = (self.toolbar(director), self.rows(director, theme_file, game));
            self.until_refresh = REFRESH;
            if let Some(widget) = &mut self.widget {
                widget.toolbar = toolbar;
                widget.rows = rows;
            }
        }
    }

    pub(crate) fn paint(&mut self, canvas: &mut Canvas, window: Viewport) {
        if let Some(widget) = &mut self.widget {
            canvas.over_window(window, |canvas| widget.paint(canvas));
        }
    }
}

/// What was typed for a variable, as a value of the type that it has, or why it is none.
fn typed_value<G: Any>(
    name: &str,
    typed: &str,
    director: &mut Director<G>,
    game: &mut G,
) -> Result<Value, String> {
    let held = director.variables(game).get(name).filter(|value| *value != Value::Null);
    let provided = director.project().manifest().variables().find(|(it, _)| *it == name);
    let wanted =
        match (held.or(provided.map(|(_, kind)| kind.zero())), Value::from_word(typed.trim())) {
            (Some(Value::Text(_)), _) => return Ok(typed.into()),
            (Some(Value::Number(_)), value) if !matches!(value, Value::Number(_)) => "a number",
            (Some(Value::Bool(_)), value) if !matches!(value, Value::Bool(_)) => "true or false",
            (_, value) => return Ok(value),
        };
    Err(format!("`{name}` takes {wanted}, not `{typed}`."))
}

/// Writes a plan under the first name that no file in `folder` has.
fn write_new(folder: &Path, plan: &str) -> std::io::Result<PathBuf> {
    std::fs::create_dir_all(folder)?;
    for number in 1u32.. {
        let path = folder.join(format!("play-through-{number}.testplan"));
        match std::fs::File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return created?.write_all(plan.as_bytes()).map(|()| path),
        }
    }
    Err(ErrorKind::AlreadyExists.into())
}
