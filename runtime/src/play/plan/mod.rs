//! Test plans: play-throughs written down, to be run against a project in any format.

mod record;
mod run;
mod update;

use std::any::Any;

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;
pub use record::Recorder;

use crate::base::diagnostic::{Code, Errors, Report, Severity};
use crate::base::source::{Source, Span};
use crate::base::value::Value;
use crate::play::director::Director;
use crate::play::runner::Saliency;

#[derive(pest_derive::Parser)]
#[grammar = "play/plan/plan.pest"]
struct Grammar;

const STEPS: [&str; 12] = [
    "line", "option", "select", "command", "stop", "set", "node", "saliency", "answer", "stub",
    "seed", "locale",
];

/// A `.testplan`: what a play-through shows, and what the player chooses in it.
///
/// ```
/// use cueline::{Changes, Director, Plan, Project};
///
/// let script = ":: quay\nFog.\n? Wait\n? Leave\n";
/// let mut director = Director::new(Project::new(Changes::new().write("fog.dlg", script))?);
/// let plan = "line: `Fog.`  option: `Wait`  option: `Leave`  select: 2  stop";
/// Plan::parse("fog.testplan", plan.as_bytes())?.run(&mut director, &mut ())?;
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug)]
pub struct Plan {
    source: Source,
    steps: Vec<(Step, Span)>,
    /// Where each `option` is written. The span of a menu is that of its `select`.
    options: Vec<Span>,
}

#[derive(Debug)]
enum Step {
    Line(Pattern),
    /// Options as they are expected, and whether each is enabled. The row counts from 1; 0 is none.
    Menu(Vec<(Pattern, bool)>, usize),
    Command(Pattern),
    Answer(String),
    Stop,
    Set(String, Value),
    Node(String),
    Saliency(Saliency),
    Stub(String, Value),
    Seed(u64),
    Locale(String),
    NextRun,
}

/// `None` matches any text.
type Pattern = Option<String>;

impl Plan {
    /// Reads a plan. `name` is what diagnostics call it.
    ///
    /// # Errors
    /// It is not a plan.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, Errors> {
        let source = Source::decode(name, bytes)?;
        let mut report = Report::new(&source);
        crate::base::version::accepts_comment(&mut report);
        Errors::among(report.found)?;
        let error = |span: Span, message: String| {
            source.diagnostic(Severity::Error, Code::Syntax, span.range(), message)
        };
        let pairs = Grammar::parse(Rule::plan, source.text()).map_err(|failure| {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = failure.location;
            let word = source.text()[at..].split([' ', ':', '\n']).next().unwrap_or_default();
            error(Span::from(at..at + word.len()), "this is no step of a plan".into())
                .with_help("a step looks like line: `Oda: Hello.`")
                .with_suggestion(word, STEPS.into_iter().filter(|step| *step != word))
        })?;
        let (mut steps, mut options, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        let mut option_spans = Vec::new();
        for pair in pairs {
            // A pair's own span runs on over a comment.
            let last = pair.clone().into_inner().next_back().unwrap_or_else(|| pair.clone());
            let span = Span::from(pair.as_span().start()..last.as_span().end());
            option_spans.extend((pair.as_rule() == Rule::option).then_some(span));
            if !matches!(pair.as_rule(), Rule::option | Rule::select)
                && !std::mem::take(&mut options).is_empty()
            {
                problems.push(error(span, "the options before this need a `select:`".into()));
            }
            match step(pair, &mut options) {
                Ok(step) => steps.extend(step.map(|step| (step, span))),
                Err(message) => problems.push(error(span, message)),
            }
        }
        if !steps.iter().any(|(step, _)| {
            matches!(
                step,
                Step::Line(_) | Step::Menu(..) | Step::Command(_) | Step::Answer(_) | Step::Stop
            )
        }) {
            problems.push(error(
                Span::default(),
                "the plan expects nothing, so it could never fail".into(),
            ));
        }
        Errors::among(problems)?;
        Ok(Self { source, steps, options: option_spans })
    }

    /// Each node and variable that it names, and what stands before the colon of each line that it
    /// expects, with the span of that step.
    #[cfg(feature = "tools")]
    pub(crate) fn names(&self) -> Vec<(crate::story::UseKind, &str, Span)> {
        use crate::story::UseKind;
        let (mut names, mut options) = (Vec::new(), self.options.iter());
        for (step, span) in &self.steps {
            let mut texts = Vec::new();
            match step {
                Step::Node(name) => names.push((UseKind::Node, name.as_str(), *span)),
                Step::Set(name, _) => names.push((UseKind::Write, name.as_str(), *span)),
                Step::Line(text) => texts.push((text, span)),
                Step::Menu(rows, _) => texts.extend(rows.iter().map(|it| &it.0).zip(&mut options)),
                _ => {}
            }
            names.extend(texts.into_iter().filter_map(|(text, span)| {
                Some((UseKind::Speaker, text.as_ref()?.split_once(':')?.0, *span))
            }));
        }
        names
    }

    /// Plays the plan on the main stage. No time passes, and commands and cues are over at once.
    ///
    /// # Errors
    /// The first difference, or the first diagnostic that comes in play, at its line in the plan.
    /// What follows that has the place in the script.
    pub fn run<G: Any>(&self, director: &mut Director<G>, game: &mut G) -> Result<(), Errors> {
        run::run(self, director, game)
    }

    /// Plays the plan's route, and returns its text with the lines, commands and options that play
    /// shows now. Comments, and steps that still hold, stay as they are written.
    ///
    /// # Errors
    /// The route no longer plays: a menu, question or end has come or gone, it cannot be told which
    /// option was chosen, or play reports a problem.
    pub fn updated<G: Any>(
        &self,
        director: &mut Director<G>,
        game: &mut G,
    ) -> Result<String, Errors> {
        update::update(self, director, game)
    }
}

fn step(pair: Pair<'_, Rule>, options: &mut Vec<(Pattern, bool)>) -> Result<Option<Step>, String> {
    let rule = pair.as_rule();
    let parts: Vec<_> = pair.into_inner().collect();
    let texts = parts.iter().map(|part| match (part.as_rule(), part.as_str()) {
        (Rule::anything, _) => Ok(None),
        (Rule::text, text) if let Some(escaped) = text.strip_prefix('e') => {
            serde_json::from_str(escaped).map(Some)
        }
        (Rule::text, text) => Ok(Some(text.trim_matches('`').to_owned())),
        (_, word) => Ok(Some(word.to_owned())),
    });
    let texts: Vec<_> =
        texts.collect::<Result<_, _>>().map_err(|_| "this text has an escape that JSON lacks")?;
    let text = |index: usize| texts.get(index).cloned().flatten();
    let first = text(0).unwrap_or_default();
    let value = || match (parts.get(1).map(Pair::as_rule), text(1).unwrap_or_default()) {
        (Some(Rule::text), text) => Value::Text(text),
        (_, word) => Value::from_word(&word),
    };
    Ok(Some(match rule {
        Rule::line => Step::Line(text(0)),
        Rule::command => Step::Command(text(0)),
        Rule::option => {
            options.push((text(0), parts.len() == 1));
            return Ok(None);
        }
        Rule::select => Step::Menu(std::mem::take(options), first.parse().map_err(|_| "this row is too large")?),
        Rule::answer => Step::Answer(first),
        Rule::stop => Step::Stop,
        Rule::set => Step::Set(first, value()),
        Rule::stub => Step::Stub(first, value()),
        Rule::node => Step::Node(first),
        Rule::seed => Step::Seed(first.parse().map_err(|_| "this seed is too large")?),
        Rule::locale => Step::Locale(first),
        Rule::next_run => Step::NextRun,
        Rule::saliency => Step::Saliency(match first.as_str() {
            "first" => Saliency::First,
            "best" => Saliency::Best,
            "best_least_recently_seen" => Saliency::BestLeastRecentlySeen,
            "random_best_least_recently_seen" => Saliency::RandomBestLeastRecentlySeen,
            _ => return Err("saliency is first, best, best_least_recently_seen or random_best_least_recently_seen".into()),
        }),
        _ => return Ok(None),
    }))
}
