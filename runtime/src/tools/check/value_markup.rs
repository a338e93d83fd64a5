//! Finds values that hold markup, which a text would show as it is written.

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::source::Span;
use crate::base::value::Value;
use crate::model::expr::{Binary, Expr, ExprKind};
use crate::model::markup::{EFFECTS, Form, Part, is_built_in, parse_value};
use crate::model::script::Action;
use crate::project::Project;
use crate::story::{Declared, Story, Unit};
use crate::tools::passage::Passage;

/// Text with markup in it, and where a script writes it.
#[derive(Clone, Copy)]
struct Marked<'a> {
    text: &'a str,
    unit: &'a Unit,
    span: Span,
}

struct Search<'a> {
    /// The tags that the manifest and the presenters define.
    effects: Vec<String>,
    /// The first such text that each variable may hold.
    held: HashMap<&'a str, Marked<'a>>,
}

impl<'a> Search<'a> {
    fn is_markup(&self, text: &str) -> bool {
        let is_tag = |part: &Part| match part {
            Part::Tag(tag) => {
                is_built_in(&tag.name)
                    || self.effects.iter().any(|effect| tag.name == *effect)
                    || (tag.form != Form::Open && tag.angle().is_none())
            }
            other => matches!(other, Part::CloseAll | Part::Select(..)),
        };
        text.contains(['[', '<']) && parse_value(text).parts.iter().any(is_tag)
    }

    /// Markup that may end up in the value of an expression. What is compared or passed on does not.
    fn in_value(&self, expr: &'a Expr, unit: &'a Unit) -> Option<Marked<'a>> {
        match &expr.printed_as_dotnet().unwrap_or(expr).kind {
            ExprKind::Literal(value) => {
                let text = value.as_str().filter(|text| self.is_markup(text))?;
                Some(Marked { text, unit, span: expr.span })
            }
            ExprKind::Variable(name) => self.held.get(name.as_str()).copied(),
            ExprKind::Conditional(parts) => {
                parts[1..].iter().find_map(|it| self.in_value(it, unit))
            }
            ExprKind::Chain(_, first, rest) if rest.iter().all(|it| it.0 == Binary::Add) => {
                let mut terms = [&**first].into_iter().chain(rest.iter().map(|it| &it.1));
                terms.find_map(|it| self.in_value(it, unit))
            }
            _ => None,
        }
    }

    /// Finds what the variables are given, also by way of a few others.
    fn follow_variables(&mut self, story: &'a Story) {
        /// Through how many variables a text is followed, at least.
        const ROUNDS: usize = 4;
        let mut given = Vec::new();
        for (name, variable) in &story.variables {
            let unit = &*story.units[variable.unit as usize];
            match &variable.value {
                Declared::Computed(expr) => given.push((name, expr, unit)),
                Declared::Default(Value::Text(text)) if self.is_markup(text) => {
                    self.held.insert(name, Marked { text, unit, span: variable.span });
                }
                _ => {}
            }
        }
        for at in story.positions() {
            given.extend(story.op(at).actions().filter_map(|action| match action {
                Action::Set(set) => Some((&set.variable.name, &set.value, story.unit(at))),
                _ => None,
            }));
        }
        for _ in 0..ROUNDS {
            let known = self.held.len();
            for (name, expr, unit) in &given {
                if let Some(marked) = self.in_value(expr, unit) {
                    self.held.entry(name).or_insert(marked);
                }
            }
            if self.held.len() == known {
                break;
            }
        }
    }
}

/// Warns of the first hole that shows each such text.
pub(super) struct ValueMarkup<'a> {
    story: &'a Story,
    search: Search<'a>,
    reported: HashSet<String>,
}

impl<'a> ValueMarkup<'a> {
    pub(super) fn of(project: &'a Project) -> Self {
        let effects = project.manifest().effects().chain(EFFECTS.map(str::to_owned)).collect();
        let mut search = Search { effects, held: HashMap::default() };
        search.follow_variables(project.story());
        Self { story: project.story(), search, reported: HashSet::default() }
    }

    pub(super) fn check(&mut self, passage: &Passage<'a>, found: &mut Vec<Diagnostic>) {
        let Self { story, search, reported } = self;
        for part in &passage.text.template.parts {
            let (Part::Hole(hole) | Part::Speaker(_, Some(hole))) = part else { continue };
            let expr = hole.expr.printed_as_dotnet().unwrap_or(&hole.expr);
            let marked = search.in_value(expr, passage.unit);
            let Some(marked) = marked.filter(|_| !story.values.markup.has(expr)) else { continue };
            let (shown, help) = match &expr.kind {
                // Quotes inside braces are a way to show brackets.
                ExprKind::Literal(_) => continue,
                ExprKind::Variable(name) => (name.to_string(), format!("[\"{name}\"]")),
                _ => (expr.to_string(), "true".to_owned()),
            };
            if reported.insert(shown.clone()) {
                let message = format!(
                    "a value is only text, so `{}` would be shown with its tags",
                    marked.text
                );
                let help = format!(
                    "put the tags round the braces, or set `markup = {help}` under `[values]` in cueline.toml"
                );
                let warning =
                    passage.unit.diagnostic(Severity::Warning, Code::Markup, expr.span, message);
                let given = marked.unit.location(marked.span);
                found.push(warning.with_help(help).with_related(given, "the text with the tags"));
            }
        }
    }
}
