//! Every line and menu of a story as a presenter would get it, without playing.

use std::cell::Cell;
use std::time::Duration;

use super::stand_in;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::source::{Source, Span};
use crate::model::line::{Line, LineId, Menu, MenuOption, Question};
use crate::model::script::{LineStep, Role, Rule};
use crate::play::director::Director;
use crate::play::playback::Playback;
use crate::play::runner::Candidate;
use crate::play::wording::{Cast, Memo, Wordings};
use crate::project::Project;
use crate::story::locale::{Lookup, Provenance};
use crate::story::{ForkOp, Node, OpKind, Position, Story};

/// The most wordings that are tried of one line or menu.
const MOST_WORDINGS: u32 = 256;

/// One thing that a player may be shown, and where it is written.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Proof<'a> {
    /// What a presenter gets.
    pub shown: Shown,
    /// Whether any of it, the speaker's name included, differs from the source locale's.
    pub is_translated: bool,
    /// How it moves on, if it is a line that only its own `auto` keeps on screen.
    pub timer: Option<LineTimer>,
    place: Place<'a>,
    /// The place of each option.
    options: Vec<Place<'a>>,
    /// Its other wordings.
    others: Vec<Proof<'a>>,
}

/// Where a text is written.
#[derive(Debug, Clone, Copy)]
struct Place<'a> {
    source: &'a Source,
    span: Span,
    /// Its place in its script, if the place above is in a table.
    translates: Option<(&'a Source, Span)>,
}

impl<'a> Place<'a> {
    /// That of the text at `at`: in the table that translates it, or else in its script.
    fn of(at: Position, lookup: Lookup<'_>, story: &'a Story) -> Self {
        let (own, row) =
            ((&story.unit(at).source, story.op(at).span), table_row(at, lookup, story));
        let (source, span) = row.unwrap_or(own);
        Self { source, span, translates: row.map(|_| own) }
    }

    /// The place of a whole word in it. One in a tag or a hint comes before one that is spoken.
    fn of_word(self, word: &str) -> Option<Self> {
        let text = self.source.text().get(self.span.range()).filter(|_| self.source.is_file())?;
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let is_whole = |at: &usize| {
            !text[..*at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
        };
        let all = || text.match_indices(word).map(|(at, _)| at).filter(is_whole);
        let is_in_markup = |at: &usize| text[..*at].ends_with(['[', '<', '=', ':', '"']);
        let start = self.span.range().start + all().find(is_in_markup).or_else(|| all().next())?;
        Some(Self { span: Span::from(start..start + word.len()), ..self })
    }

    fn diagnostic(self, severity: Severity, code: Code, message: String) -> Diagnostic {
        let problem = self.source.diagnostic(severity, code, self.span.range(), message);
        self.translates.into_iter().fold(problem, |problem, (script, span)| {
            problem.with_related(script.location(span.range()), "the line that this translates")
        })
    }
}

/// The timing of a line that moves on by itself, with no voice clip or sequence to wait
/// for, and no menu to stay above.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LineTimer {
    /// How long it stays once it is typed.
    pub delay: Duration,
    /// The multiple of the usual pace at which it is typed.
    pub speed: f32,
}

/// What a [`Proof`] is of.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Shown {
    /// A line.
    Line(Line),
    /// A menu with every option that it can have. One that has a reason is disabled.
    Menu(Menu),
    /// A request that the player type a value.
    Question(Question),
}

impl Shown {
    /// The line, or the prompt.
    pub fn line(&self) -> &Line {
        match self {
            Self::Line(line) => line,
            Self::Menu(menu) => &menu.prompt,
            Self::Question(question) => &question.prompt,
        }
    }

    /// The options, if it is a menu.
    pub fn options(&self) -> &[MenuOption] {
        if let Self::Menu(menu) = self { &menu.options } else { &[] }
    }
}

impl Proof<'_> {
    /// It, and then the same with each other alternative, case and plural form of its texts.
    pub fn wordings(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    /// A problem at its line: in the table for a line that one translates, or else in its script.
    pub fn diagnostic(
        &self,
        severity: Severity,
        code: Code,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.place.diagnostic(severity, code, message.into())
    }

    /// A warning at the option in this row of a menu, or in the table that translates that.
    #[doc(hidden)]
    pub fn warning_at_option(&self, row: usize, code: Code, message: String) -> Diagnostic {
        self.options.get(row).unwrap_or(&self.place).diagnostic(Severity::Warning, code, message)
    }

    /// A warning at a word of its line or its options, or at the line if it has no such word.
    #[doc(hidden)]
    pub fn warning_at_word(&self, word: &str, code: Code, message: String) -> Diagnostic {
        let mut places =
            [&self.place].into_iter().chain(&self.options).filter(|_| !word.is_empty());
        let place = places.find_map(|place| place.of_word(word)).unwrap_or(self.place);
        place.diagnostic(Severity::Warning, code, message)
    }
}

/// Every line, menu and question in a locale, in the order of the scripts.
///
/// A value is the manifest's [sample](crate::Manifest::samples), or else the variable's default.
pub fn proofs<'a>(project: &'a Project, locale: &str) -> Vec<Proof<'a>> {
    let (story, mut director) = (project.story(), with_samples(project));
    let positions: Vec<_> = story.positions().filter(|at| !story.is_idle_root(*at)).collect();
    let mut show_all = |locale| {
        director.set_locale(locale);
        director.rehearse(&mut (), |playback| {
            Vec::from_iter(positions.iter().map(|at| show_each_wording(*at, playback)))
        })
    };
    let chain = story.text_chain(locale);
    let shown = show_all(Some(locale));
    let original = (!chain.is_empty()).then(|| show_all(None));
    let lookup = Lookup { story, chain: &chain, translator: None };
    let proof = |(index, shown): (usize, Vec<Shown>)| {
        let is_translated = original.as_ref().is_some_and(|original| original[index] != shown);
        let mut others = shown.into_iter();
        let (at, shown) = (positions[index], others.next()?);
        let (is_line, source) = (matches!(shown, Shown::Line(_)), Lookup { chain: &[], ..lookup });
        let place = Place::of(at, if is_line && is_translated { lookup } else { source }, story);
        let options = match &story.op(at).kind {
            OpKind::Fork(fork) => options(at, fork, story),
            _ => Vec::new(),
        };
        let options = Vec::from_iter(options.into_iter().map(|at| Place::of(at, lookup, story)));
        let timer = timer(at, shown.line(), story);
        let alone = |shown: Shown| Proof {
            shown,
            is_translated,
            timer,
            place,
            options: options.clone(),
            others: Vec::new(),
        };
        Some(Proof { others: others.map(alone).collect(), ..alone(shown) })
    };
    shown.into_iter().enumerate().filter_map(proof).collect()
}

fn timer(at: Position, line: &Line, story: &Story) -> Option<LineTimer> {
    let OpKind::Line(step) = &story.op(at).kind else { return None };
    let hints = step.hints();
    let delay = hints.auto_advance?.into();
    let is_above_menu = matches!(&story.op(at.next()).kind, OpKind::Fork(fork)
        if matches!(fork.rule, Rule::Menu) && fork.menu.as_ref().is_none_or(|it| it.prompt.text.source.is_empty()));
    let is_held = line.voice().is_some() || hints.sequence.is_some() || is_above_menu;
    (!is_held).then(|| LineTimer { delay, speed: hints.speed.unwrap_or(1.0) })
}

fn table_row<'a>(at: Position, lookup: Lookup<'_>, story: &'a Story) -> Option<(&'a Source, Span)> {
    let op = story.op(at);
    let text = op.gate().and_then(|gate| gate.label.as_deref()).or(op.text());
    let text = text.filter(|_| !lookup.chain.is_empty())?;
    let id = LineId::of(text, op.key);
    let wording = lookup.find(story.unit(at), text, &id);
    let Provenance::Table = wording.provenance else { return None };
    let (table, row) = story.row(wording.locale, &id.to_string(), &text.source)?;
    Some((&table.source, row.span))
}

fn with_samples(project: &Project) -> Director {
    let mut director = stand_in::director(project);
    for (name, value) in project.manifest().samples() {
        stand_in::stub(&mut director, name, value.clone());
        // A computed variable refuses the write, and keeps to its expression.
        let _ = director.variables(&mut ()).set(name, value.clone());
    }
    director
}

/// What is at `at` with the samples, and then in each wording that differs.
fn show_each_wording(at: Position, playback: &mut Playback<'_>) -> Vec<Shown> {
    let mut wordings = Wordings { wanted: None, count: Cell::new(1) };
    let mut all = Vec::from_iter(playback.replay(0, |playback| show(at, &wordings, playback)));
    let count = wordings.count.get().min(MOST_WORDINGS);
    if count > 1 {
        for wanted in 0..count {
            wordings.wanted = Some(wanted);
            let shown = playback.replay(0, |playback| show(at, &wordings, playback));
            if let Some(shown) = shown.filter(|it| !all.contains(it)) {
                all.push(shown);
            }
        }
    }
    all
}

fn show(at: Position, wordings: &Wordings, playback: &mut Playback<'_>) -> Option<Shown> {
    let story = playback.host.story;
    let mut line = |step: &LineStep| {
        playback.wording().among(wordings).line(at, step, &Cast::new(), &mut Memo::default())
    };
    match &story.op(at).kind {
        OpKind::Line(step) => {
            Some(line(step)).filter(|line| !line.text().is_empty()).map(Shown::Line)
        }
        OpKind::Ask(ask) => {
            let (prompt, variable) = (line(&ask.prompt), ask.variable.name.to_string());
            let current = playback
                .host
                .store()
                .get(&variable)
                .map(|value| value.to_string())
                .unwrap_or_default();
            Some(Shown::Question(Question { prompt, variable, current }))
        }
        OpKind::Fork(fork) => {
            let options = Some(options(at, fork, story)).filter(|options| !options.is_empty())?;
            let hints = fork.menu.as_deref();
            let prompt = line(hints.map_or(&LineStep::default(), |hints| &hints.prompt));
            let choice = |(index, at)| {
                let disabled = Candidate { is_enabled: false, ..Candidate::at(at, index) };
                let mut wording = playback.wording().among(wordings);
                let option = wording.option(&disabled, &mut Memo::default());
                option.map(|it| MenuOption { enabled: it.reason.is_none(), ..it })
            };
            let options = options.into_iter().enumerate().filter_map(choice).collect();
            let timeout = hints.and_then(|hints| hints.timeout).map(Into::into);
            Some(Shown::Menu(Menu { prompt, options, timeout }))
        }
        _ => None,
    }
}

/// All that a fork can offer to the player.
fn options(at: Position, fork: &ForkOp, story: &Story) -> Vec<Position> {
    let role = |at: &Position| story.op(*at).gate().map(|gate| gate.role);
    let node = Node { story, at: story.entrance(at) };
    match fork.rule {
        Rule::Menu => fork.branches.iter().map(|branch| at.with(*branch)).collect(),
        Rule::SpokenFirst { .. } if !node.is_group() => {
            let mut offered: Vec<_> = node.offered().map(|node| node.at).collect();
            offered.retain(|at| role(at) != Some(Role::Spoken));
            if matches!(&offered[..], [only] if role(only) != Some(Role::Forced)) {
                Vec::new()
            } else {
                offered
            }
        }
        _ => Vec::new(),
    }
}
