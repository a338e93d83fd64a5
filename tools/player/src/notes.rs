//! A tester's notes, and the file that brings them back with the play-through.

use std::fmt::Write;

use cueline::{Director, Line, Project, Stage};
use serde::{Deserialize, Serialize};

use crate::replay::{Outcome, Replay};
use crate::route::{Decision, Route};

/// A moment of a play-through.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub(crate) route: Route,
    /// The id of the line on screen. `None` is whatever ends the route: a menu, a question or the end.
    pub(crate) line: Option<String>,
}

impl Moment {
    pub(crate) fn of(director: &Director) -> Self {
        let view = director.view(Stage::MAIN);
        let line = view.filter(|it| it.menu().is_none() && it.question().is_none());
        Self {
            route: director.plugin::<Route>().cloned().unwrap_or_default(),
            line: line.and_then(|view| view.line()).map(|(line, _)| line.id().to_string()),
        }
    }
}

/// What is on screen, in plain words.
pub(crate) fn words_on_screen(director: &Director) -> String {
    let Some(view) = director.view(Stage::MAIN) else { return String::new() };
    let menu = view.menu().map(|(menu, _)| menu);
    let prompt = menu.map(|menu| &menu.prompt).or(view.question().map(|it| &it.prompt));
    let has_words = |line: &&Line| !line.text().as_str().is_empty();
    match prompt.filter(has_words).or(view.line().map(|(line, _)| &**line)) {
        Some(line) => line.to_string(),
        None => {
            let options = menu.into_iter().flat_map(|menu| &menu.options);
            Vec::from_iter(options.map(|option| option.text.as_str())).join(" / ")
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) text: String,
    /// The script's file and line, as `file:line`.
    place: String,
    /// What the tester was reading.
    pub(crate) shown: String,
    locale: String,
    moment: Moment,
}

impl Note {
    /// A note on what is on screen, with no text yet.
    pub(crate) fn on(director: &Director) -> Self {
        let place = director.location(Stage::MAIN).map(|(file, line)| format!("{file}:{line}"));
        Self {
            text: String::new(),
            place: place.unwrap_or_else(|| "the end".into()),
            shown: words_on_screen(director),
            locale: director.locale().to_owned(),
            moment: Moment::of(director),
        }
    }

    pub(crate) fn saying(self, text: String) -> Self {
        Self { text, ..self }
    }
}

/// A plan that plays up to `now`. Comments list every note, and repeat each at its step.
pub(crate) fn report(title: &str, notes: &[Note], now: &Moment, project: &Project) -> String {
    let Replay { steps, outcome } = Replay::of(now, project);
    let step_of = |note: &Note| {
        let Moment { route, line } = &note.moment;
        let is_at = |it: &crate::replay::Step| {
            it.decisions == route.decisions.len() && it.line == *line && it.is_stop
        };
        let showing = steps.iter().position(|it| is_at(it) && it.lines >= route.lines);
        showing.or_else(|| steps.iter().rposition(is_at)).filter(|_| route.leads_to(&now.route))
    };
    let places = Vec::from_iter(notes.iter().map(step_of));

    let mut file = String::from("# cueline-format: 1\n");
    comment(&mut file, "", &format!("A playtest of {title}"));
    comment(&mut file, "", "To replay it: cueline test PROJECT --plan THIS-FILE");
    for (index, (note, place)) in notes.iter().zip(&places).enumerate() {
        file.push('\n');
        comment(&mut file, "", &format!("Note {}, at {} ({})", index + 1, note.place, note.locale));
        comment(&mut file, "  > ", &note.shown);
        comment(&mut file, "  ", &note.text);
        if place.is_none() {
            let route = &note.moment.route;
            let way = format!("At no step below. Seed {}{}", route.seed, then(&route.decisions));
            comment(&mut file, "  ", &way);
        }
    }
    file.push('\n');
    for (at, step) in steps.iter().enumerate() {
        file.push_str(&step.text);
        for (index, note) in notes.iter().enumerate().filter(|(it, _)| places[*it] == Some(at)) {
            comment(&mut file, &format!("^ Note {}: ", index + 1), &note.text);
        }
    }
    if let Outcome::Diverged { taken } = outcome {
        let rest = then(&now.route.decisions[taken..]);
        let why =
            "The tester's way leaves this story here, as when a save is from an earlier export";
        comment(&mut file, "", &format!("{why}{rest}"));
    }
    file
}

fn then(decisions: &[Decision]) -> String {
    String::from_iter(decisions.iter().map(|decision| format!("; then \"{}\"", decision.text())))
}

/// Adds a comment for each row of `text`, so that nothing in it can become a step.
fn comment(file: &mut String, lead: &str, text: &str) {
    for row in text.split(char::is_control).filter(|row| !row.is_empty()) {
        let _ = writeln!(file, "# {lead}{row}");
    }
}
