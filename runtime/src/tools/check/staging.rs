//! Staging's commands: their arguments, and the art that they name.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::source::Span;
use crate::model::command::HandlerKind;
use crate::model::expr::Expr;
use crate::model::script::{Action, CommandStep, Invocation, Word};
use crate::model::staging::{ALL, Arguments, Channel, Figure, Mistake, NONE, Scene, Setup, Verb};
use crate::project::{Art, Project};
use crate::story::{OpKind, Position, Story};
use crate::tools::proofs;

/// Finds each wrong argument, each figure that is moved or hidden but never shown, and missing art.
pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let Some(art) = Art::of(project) else { return };
    let (story, commands) = (project.story(), commands(project, found));
    let mut check = Check { story, art, found, shown: BTreeMap::new() };
    let is_all_known = !has_sequences(story)
        && commands
            .iter()
            .all(|(verb, _, given)| *verb != Verb::Show || given.name("who").is_some());
    for (verb, place, given) in &commands {
        check.art(*verb, *place, given);
    }
    for (verb, place, given) in commands.iter().filter(|_| is_all_known) {
        if matches!(verb, Verb::Hide | Verb::Move) {
            check.is_shown(*place, given);
        }
    }
    check.expressions(project);
}

/// Warns of each backdrop and figure that has no alt text, and of each track that has no caption.
pub fn undescribed_staging(
    project: &Project,
    has_caption: impl Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let Some(art) = Art::of(project) else { return Vec::new() };
    let mut seen = BTreeSet::new();
    let warning = |(verb, (at, span), given): (Verb, Place, Arguments)| {
        let name = given.name(if verb == Verb::Show { "who" } else { "name" })?;
        let alt = |what: &str| {
            let help =
                format!("add `alt = \"…\"` under `[staging.{what}s.{name}]` in cueline.toml");
            (Code::NoAltText, format!("`{name}` is a {what} with no alt text"), help)
        };
        let (code, message, help) = match verb {
            _ if name == NONE => return None,
            Verb::Backdrop if art.backdrop_alt(&name).is_none() => alt("backdrop"),
            Verb::Show if art.figure_alt(&name).is_none() => alt("figure"),
            Verb::Music | Verb::Ambience if !has_caption(&name) => (
                Code::NoCaption,
                format!("`{name}` is a sound with no caption"),
                format!("add `{name} = \"…\"` to the theme's `[captions]`"),
            ),
            _ => return None,
        };
        let problem =
            || project.story().unit(at).diagnostic(Severity::Warning, code, span, &message);
        seen.insert(message.clone()).then(|| problem().with_help(help))
    };
    commands(project, &mut Vec::new()).into_iter().filter_map(warning).collect()
}

/// Each of staging's commands that has no mistake. The mistakes of the others go in `found`.
fn commands(project: &Project, found: &mut Vec<Diagnostic>) -> Vec<(Verb, Place, Arguments)> {
    let (story, mut commands) = (project.story(), Vec::new());
    let Some(setup) = project.manifest().staging.as_deref() else { return commands };
    for at in story.positions() {
        for step in commands_at(at, story) {
            let verb = step.name().and_then(|name| setup.verb(HandlerKind::Command, name));
            match verb.map(|verb| (verb, bind(verb, step, setup))) {
                Some((verb, Ok(given))) => commands.push((verb, (at, step.span), given)),
                Some((_, Err(Mistake { code, message, slip }))) => {
                    let problem =
                        story.unit(at).diagnostic(Severity::Error, code, step.span, message);
                    found.push(match slip {
                        Some((word, meant)) => problem.with_suggestion(&word, [meant.as_str()]),
                        None => problem,
                    });
                }
                None => {}
            }
        }
    }
    commands
}

fn bind(verb: Verb, step: &CommandStep, setup: &Setup) -> Result<Arguments, Mistake> {
    let literal = |expr: &Expr| expr.as_literal().cloned();
    match &step.invocation {
        Invocation::Named(_, named) => {
            verb.bind(named.iter().map(|(key, value)| (Some(key.as_str()), literal(value))), setup)
        }
        Invocation::Words(words) => {
            verb.bind(Word::arguments(words, step.span).iter().map(|it| (None, literal(it))), setup)
        }
    }
}

fn commands_at(at: Position, story: &Story) -> impl Iterator<Item = &CommandStep> {
    let actions = story.op(at).actions();
    actions.filter_map(|action| if let Action::Command(step) = action { Some(step) } else { None })
}

/// A sequence is code, and may show anyone.
fn has_sequences(story: &Story) -> bool {
    let has_one =
        |at| matches!(&story.op(at).kind, OpKind::Line(line) if line.hints().sequence.is_some());
    story.positions().any(has_one)
}

struct Check<'a> {
    story: &'a Story,
    art: Art,
    found: &'a mut Vec<Diagnostic>,
    /// Each figure that is shown somewhere, and whether it has any picture.
    shown: BTreeMap<String, bool>,
}

type Place = (Position, Span);

impl Check<'_> {
    fn problem(
        &self,
        severity: Severity,
        code: Code,
        (at, span): Place,
        text: String,
    ) -> Diagnostic {
        self.story.unit(at).diagnostic(severity, code, span, text)
    }

    fn art(&mut self, verb: Verb, place: Place, given: &Arguments) {
        let name = given.name("name").filter(|name| name != NONE);
        let channel = if verb == Verb::Music { Channel::Music } else { Channel::Ambience };
        let missing = |message| self.problem(Severity::Warning, Code::MissingArt, place, message);
        let problem = match (verb, name) {
            (Verb::Backdrop, Some(name)) => self.art.backdrop(&name).err().map(|path| {
                missing(format!("there is no picture `{path}`, so a placeholder shows"))
                    .with_suggestion(&name, self.art.backdrop_names())
            }),
            (Verb::Music | Verb::Ambience, Some(name)) => {
                self.art.sound(channel, &name).err().map(|path| {
                    missing(format!("there is no sound `{path}`, so nothing plays"))
                        .with_suggestion(&name, self.art.sound_names(channel))
                })
            }
            (Verb::Show, _) => given.name("who").and_then(|name| {
                let face = given.name("face").filter(|face| face != NONE);
                let figure = Figure { name, face, ..Figure::default() };
                let has_art = !self.art.layers(&figure, false).is_empty();
                *self.shown.entry(figure.name.clone()).or_default() |= has_art;
                let blank = |it| self.problem(Severity::Warning, Code::MissingArt, place, it);
                self.missing_picture(&figure.name, figure.face.as_deref(), has_art, blank)
            }),
            _ => None,
        };
        self.found.extend(problem);
    }

    /// The warning for a figure without art, or else for a face that it lacks.
    fn missing_picture(
        &self,
        figure: &str,
        face: Option<&str>,
        has_art: bool,
        warning: impl FnOnce(String) -> Diagnostic,
    ) -> Option<Diagnostic> {
        let missing = |face| {
            let path = self.art.usual_figure_path(figure, face);
            warning(format!("there is no picture `{path}`, so a placeholder shows"))
        };
        let pictures = self.art.figure_pictures();
        if !has_art {
            let figures = pictures.filter_map(|name| name.split('/').next());
            return Some(missing(None).with_suggestion(figure, figures.filter(|it| *it != figure)));
        }
        let face = face.filter(|face| !self.art.has_face(figure, face))?;
        Some(missing(Some(face)).with_suggestion(face, self.art.faces(figure)))
    }

    fn is_shown(&mut self, place: Place, given: &Arguments) {
        if let Some(who) = given.name("who").filter(|it| it != ALL && !self.shown.contains_key(it))
        {
            let message = format!("nothing shows the figure `{who}`");
            let problem = self.problem(Severity::Warning, Code::UnknownSpeaker, place, message);
            self.found.push(problem.with_suggestion(&who, self.shown.keys().map(String::as_str)));
        }
    }

    /// Warns of each expression for which a figure with art has no picture.
    fn expressions(&mut self, project: &Project) {
        let drawn = self.shown.iter().filter(|(_, has_art)| **has_art);
        let mut scene = Scene::default();
        scene
            .figures
            .extend(drawn.map(|(name, _)| Figure { name: name.clone(), ..Figure::default() }));
        if scene.figures.is_empty() {
            return;
        }
        for proof in proofs(project, project.manifest().locale()) {
            let line = proof.shown.line();
            let worn = |scene: &Scene| {
                scene.speaker().and_then(|it| Some((it.name.clone(), it.expression.clone()?)))
            };
            scene.begin_line(line);
            let mut faces = BTreeSet::from_iter(worn(&scene));
            for expression in line.marked_expressions() {
                scene.mark_expression(Some(expression));
                faces.extend(worn(&scene));
            }
            for (figure, face) in faces {
                let warning = |it| proof.diagnostic(Severity::Warning, Code::MissingArt, it);
                self.found.extend(self.missing_picture(&figure, Some(&face), true, warning));
            }
        }
    }
}
