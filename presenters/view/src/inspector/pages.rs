//! What each page of the inspector says, as rows of markup.

use std::any::Any;

use cueline::inspect::{self, Standing, Verdict, focus};
use cueline::{Color, Diagnostic, Director, EventKind, PSEUDO_LOCALE, Value};

use super::journal::Stop;
use super::{Action, Field, Inspector, Page};
use crate::Theme;
use crate::overlay::{ERROR, FAINT, WARNING, escaped};

const GOOD: Color = Color::rgb(0x8fe08a);

/// Some words, and what clicking them does.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Cell {
    pub(super) markup: String,
    pub(super) action: Option<Action>,
}

/// One cell that fills the width, or several buttons side by side.
pub(super) type PageRow = Vec<Cell>;

fn tinted(color: Color, text: &str) -> String {
    format!("[color={color}]{}[/color]", escaped(text))
}

fn text(markup: String) -> PageRow {
    vec![Cell { markup, action: None }]
}

fn heading(title: &str) -> PageRow {
    text(format!("\n[b]{}[/b]", tinted(FAINT, title)))
}

fn link(markup: String, action: Action) -> PageRow {
    vec![Cell { markup, action: Some(action) }]
}

fn button(label: &str, action: Option<Action>) -> Cell {
    let markup = if action.is_some() { escaped(label) } else { tinted(FAINT, label) };
    Cell { markup, action }
}

/// One button of a set, marked if it is the current one.
fn option(label: &str, is_on: bool, action: Action) -> Cell {
    let markup = if is_on { format!("[b]{}[/b]", tinted(WARNING, label)) } else { escaped(label) };
    Cell { markup, action: Some(action) }
}

/// A value as an expression would have it, so that `"3"` is not taken for `3`.
fn literal(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("{text:?}"))
}

impl Inspector {
    /// The rows that stay at the top.
    pub(super) fn toolbar<G: Any>(&self, director: &Director<G>) -> Vec<PageRow> {
        let tabs =
            Page::ALL.map(|page| option(page.title(), page == self.page, Action::Show(page)));
        let back = |stop| self.journal.can_go_back(stop).then_some(Action::Back(stop));
        let is_speaking = director
            .view(focus(director))
            .is_some_and(|it| it.menu().is_none() && it.line().is_some());
        let buttons = vec![
            button("Replay line", is_speaking.then_some(Action::Replay)),
            button("Back", back(None)),
            button("Back to choice", back(Some(Stop::Menu))),
            button("Save plan", Some(Action::SavePlan)),
        ];
        let notice = self.notice.iter().map(|notice| text(tinted(WARNING, notice)));
        [tabs.into(), buttons].into_iter().chain(notice).collect()
    }

    pub(super) fn rows<G: Any>(
        &self,
        director: &mut Director<G>,
        theme_file: Option<&str>,
        game: &mut G,
    ) -> Vec<PageRow> {
        match self.page {
            Page::Now => self.now(director, game),
            Page::Variables => self.variables(director, game),
            Page::Nodes => self.nodes(director),
            Page::Events => self.journal.events.iter().filter_map(describe).map(text).collect(),
            Page::Look => look(director, theme_file),
        }
    }

    fn now<G: Any>(&self, director: &mut Director<G>, game: &mut G) -> Vec<PageRow> {
        let (stage, mut rows) = (focus(director), vec![heading("CALL STACK")]);
        let stack = inspect::call_stack(director, stage);
        rows.extend(stack.iter().map(|at| {
            let words = format!("{}  {}", escaped(&at.to_string()), tinted(FAINT, &at.node));
            link(words, Action::Open(at.file.clone(), at.line))
        }));
        rows.extend(stack.is_empty().then(|| text(tinted(FAINT, "Nothing is playing."))));
        let options = inspect::options(director, stage, game);
        rows.extend((!options.is_empty()).then(|| heading("OPTIONS")));
        rows.extend(options.iter().map(verdict).map(text));
        let in_play = self.journal.events.iter().filter_map(|event| match event {
            EventKind::Diagnostic(problem) => Some(problem),
            _ => None,
        });
        let problems: Vec<_> = in_play.chain(director.project().diagnostics()).collect();
        rows.extend((!problems.is_empty()).then(|| heading("DIAGNOSTICS")));
        rows.extend(problems.into_iter().map(problem).map(text));
        rows
    }

    fn variables<G: Any>(&self, director: &mut Director<G>, game: &mut G) -> Vec<PageRow> {
        let mut all = director.variables(game).all();
        for name in Vec::from_iter(director.story().variable_names().into_iter().map(String::from))
        {
            let value = director.variables(game).get(&name);
            all.entry(name).or_insert(value.unwrap_or_default());
        }
        let row = |(name, value): (String, Value)| {
            let shown = match &self.typing {
                Some((Field::Variable(edited), typed)) if *edited == name => cursor(typed),
                _ => tinted(GOOD, &literal(&value)),
            };
            link(format!("{} = {shown}", escaped(&name)), Action::Type(Field::Variable(name)))
        };
        let found = all.into_iter().filter(|(name, _)| self.matches(name)).map(row);
        [self.search()].into_iter().chain(found).collect()
    }

    fn nodes<G: Any>(&self, director: &Director<G>) -> Vec<PageRow> {
        let nodes = director.story().nodes().filter(|node| !node.is_entry());
        let found = nodes.filter_map(|node| {
            let start = format!("{}/{}", node.script(), node.name());
            let title = node.title().filter(|title| *title != node.name()).unwrap_or_default();
            (self.matches(&start) || self.matches(title)).then(|| {
                link(format!("{}  {}", escaped(&start), tinted(FAINT, title)), Action::Jump(start))
            })
        });
        [self.search()].into_iter().chain(found).collect()
    }

    fn search(&self) -> PageRow {
        let words = match &self.typing {
            Some((Field::Search, typed)) => cursor(typed),
            _ if self.search.is_empty() => tinted(FAINT, "click to search"),
            _ => escaped(&self.search),
        };
        link(format!("{} {words}", tinted(FAINT, "Find:")), Action::Type(Field::Search))
    }

    fn matches(&self, name: &str) -> bool {
        name.to_lowercase().contains(&self.search.to_lowercase())
    }
}

fn cursor(typed: &str) -> String {
    format!("[u]{}[/u]▏", tinted(WARNING, typed))
}

fn verdict(Verdict { label, place, row, standing, .. }: &Verdict) -> String {
    let state = match (row, standing) {
        (_, Standing::Open) => tinted(GOOD, "open    "),
        (Some(_), _) => tinted(WARNING, "disabled"),
        (None, _) => tinted(ERROR, "hidden  "),
    };
    let reasons = match standing {
        Standing::Open => Vec::new(),
        Standing::SpentHere => vec!["once in a conversation, and spent".into()],
        Standing::SpentForGood => vec!["once ever, and spent".into()],
        Standing::Unmet { condition, parts } => {
            let parts = parts.iter().map(|(part, value)| format!("  {part} is {}", literal(value)));
            [format!("needs {condition}")].into_iter().chain(parts).collect()
        }
        _ => vec!["outranked, or the state has changed since it opened".into()],
    };
    let reasons: String = reasons.iter().map(|it| format!("\n  {}", tinted(FAINT, it))).collect();
    format!("{state} {} {}{reasons}", escaped(label), tinted(FAINT, &format!(":{}", place.line)))
}

fn problem(problem: &Diagnostic) -> String {
    let color = if problem.is_error() { ERROR } else { WARNING };
    let place =
        Some(format!("{}:{} ", problem.file, problem.line)).filter(|_| !problem.file.is_empty());
    format!("{}{}", tinted(color, &place.unwrap_or_default()), escaped(&problem.message))
}

/// `None` for an event that a writer has no use for.
fn describe(event: &EventKind) -> Option<String> {
    let (kind, detail) = match event {
        EventKind::Diagnostic(found) => return Some(problem(found)),
        EventKind::Started { script, .. } => ("started", script.clone()),
        EventKind::Line(line) => ("line", line.to_string()),
        EventKind::LineChanged(line) => ("changed", line.to_string()),
        EventKind::Marker { tag, .. } => {
            ("marker", format!("{} {}", tag.name(), tag.value().unwrap_or_default()))
        }
        EventKind::Menu(menu) => ("menu", format!("of {}", menu.options.len())),
        EventKind::Chosen { menu, row, .. } => ("chosen", menu.options.get(*row)?.text.to_string()),
        EventKind::Question(question) => ("question", question.variable.clone()),
        EventKind::Command(command) => ("command", command.to_string()),
        EventKind::Cue(cue) => ("cue", cue.to_string()),
        EventKind::VariableChanged { name, value, .. } => {
            ("set", format!("{name} = {}", literal(value)))
        }
        EventKind::TimedOut => ("timeout", String::new()),
        EventKind::Skipped => ("skipped", String::new()),
        EventKind::Reloaded => ("reloaded", String::new()),
        EventKind::Ended => ("ended", String::new()),
        EventKind::Stopped => ("stopped", String::new()),
        _ => return None,
    };
    Some(format!("{} {}", tinted(FAINT, &format!("{kind:8}")), escaped(&detail)))
}

fn look<G: Any>(director: &Director<G>, theme_file: Option<&str>) -> Vec<PageRow> {
    let project = director.project();
    let current = theme_file.or(project.manifest().theme());
    let plain = project
        .manifest()
        .theme()
        .is_none()
        .then(|| option("(default)", current.is_none(), Action::Theme(None)));
    let themes = Theme::paths(project)
        .map(|path| option(path, Some(path) == current, Action::Theme(Some(path.into()))));
    let locales = director.story().locales().into_iter().chain([PSEUDO_LOCALE]);
    let locales = locales.map(|it| option(it, it == director.locale(), Action::Locale(it.into())));
    let mut rows = vec![heading("THEME")];
    rows.extend(plain.into_iter().chain(themes).map(|cell| vec![cell]));
    rows.push(heading("LOCALE"));
    rows.extend(locales.map(|cell| vec![cell]));
    rows
}
