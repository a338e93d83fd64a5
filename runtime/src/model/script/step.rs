//! The steps that a node is made of.

use super::Word;
use super::{Body, Branch, Foreign, Fork, Gate, Logic, Named, Rule, Text};
use crate::base::source::Span;
use crate::base::time::Micros;
use crate::base::value::{Fields, Name};
use crate::model::cue::Cue;
use crate::model::expr::Expr;

#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) kind: StepKind,
    pub(crate) span: Span,
}

/// All of a script's steps are held at once before it is compiled, so each is two words.
#[derive(Debug)]
pub(crate) enum StepKind {
    Line(Box<LineStep>),
    Act(Box<Action>),
    Ask(Box<Ask>),
    Jump(Box<Target>),
    Call(Box<Target>),
    Return,
    /// Forgets every call that has not returned.
    Unwind,
    Fork(Box<Fork>),
    End,
}

impl StepKind {
    pub(crate) fn at(self, span: Span) -> Step {
        Step { kind: self, span }
    }
}

impl Step {
    /// This step, taken only when `condition` holds.
    pub(crate) fn only_if(self, condition: Option<Logic>) -> Self {
        if condition.is_none() {
            return self;
        }
        let span = self.span;
        let branch = Branch {
            gate: Gate { condition, ..Gate::default() },
            body: Body::Steps(vec![self]),
            span,
        };
        Fork::new(Rule::First, vec![branch]).at(span)
    }
}

/// Where a jump or call goes.
#[derive(Debug, Clone)]
pub(crate) enum Target {
    Named(Named),
    Computed(Box<Expr>),
}

impl Target {
    pub(crate) fn named(node: Named) -> Box<Self> {
        Box::new(Self::Named(node))
    }
}

#[derive(Debug, Default)]
pub(crate) struct LineStep {
    pub(crate) text: Text,
    pub(crate) speaker: Option<Named>,
    /// Most lines have none.
    hints: Option<Box<Hints>>,
}

impl LineStep {
    pub(crate) fn new(speaker: Option<Named>, text: Text) -> Self {
        Self { text, speaker, hints: None }
    }

    pub(crate) fn hints(&self) -> &Hints {
        static NONE: Hints = Hints {
            listener: None,
            expression: None,
            view: None,
            voice: None,
            speed: None,
            auto_advance: None,
            meta: Fields::NONE,
            actions: Vec::new(),
            sequence: None,
            is_optional: false,
        };
        self.hints.as_deref().unwrap_or(&NONE)
    }

    pub(crate) fn has_actions(&self) -> bool {
        self.hints.as_ref().is_some_and(|hints| !hints.actions.is_empty())
    }

    pub(crate) fn hints_mut(&mut self) -> &mut Hints {
        self.hints.get_or_insert_default()
    }

    pub(crate) fn at(self, span: Span) -> Step {
        StepKind::Line(Box::new(self)).at(span)
    }
}

/// All that a line can carry beside its speaker and words.
#[derive(Debug, Default)]
pub(crate) struct Hints {
    pub(crate) listener: Option<Named>,
    pub(crate) expression: Option<Name>,
    pub(crate) view: Option<Name>,
    pub(crate) voice: Option<Name>,
    pub(crate) speed: Option<f32>,
    pub(crate) auto_advance: Option<Micros>,
    pub(crate) meta: Fields,
    pub(crate) actions: Vec<(Timing, Action)>,
    pub(crate) sequence: Option<Sequence>,
    /// Whether the line is left out where its text is empty, as in a locale with fewer segments.
    pub(crate) is_optional: bool,
}

impl Hints {
    /// Sets the hints that a format with only hashtags or custom fields gives as metadata.
    pub(crate) fn take_from_meta(&mut self) {
        let name = |key| {
            self.meta
                .get(key)
                .map(|value| Name::from(value.to_string()))
                .filter(|name| !name.is_empty())
        };
        (self.voice, self.view, self.expression) =
            (name("voice"), name("view"), name("expression"));
        self.speed =
            self.meta.number("speed").filter(|speed| *speed > 0.0).map(|speed| speed as f32);
        self.auto_advance = self.meta.number("auto").map(Micros::from_seconds);
    }
}

/// When a line's command fires.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[non_exhaustive]
pub enum Timing {
    /// As the line appears, before it types.
    Show,
    /// Once all of it is typed.
    AfterReveal,
    /// As the player leaves it.
    Advance,
}

#[derive(Debug)]
pub(crate) enum Sequence {
    Cues(Vec<Cue>),
    Foreign(Foreign),
}

/// Something done without showing anything.
#[derive(Debug)]
pub(crate) enum Action {
    Set(Set),
    Command(CommandStep),
    /// Runs for its effects.
    Run(Logic),
}

impl Action {
    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Set(set) => set.variable.span.to(set.value.span),
            Self::Command(command) => command.span,
            Self::Run(logic) => logic.span(),
        }
    }

    pub(crate) fn into_step(self) -> Step {
        let span = self.span();
        StepKind::Act(Box::new(self)).at(span)
    }
}

#[derive(Debug)]
pub(crate) struct Set {
    pub(crate) variable: Named,
    pub(crate) value: Expr,
}

#[derive(Debug)]
pub(crate) struct CommandStep {
    pub(crate) invocation: Invocation,
    /// Whether the conversation waits for as long as the handler says that the command lasts.
    pub(crate) is_blocking: bool,
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) enum Invocation {
    /// A name, and arguments by name.
    Named(Name, Vec<(Name, Expr)>),
    /// Words as in a shell: the name, then arguments by position.
    Words(Vec<Word>),
}

impl CommandStep {
    /// The name, unless it is only known in play.
    pub(crate) fn name(&self) -> Option<&Name> {
        match &self.invocation {
            Invocation::Named(name, _) => Some(name),
            Invocation::Words(words) => match &words[..] {
                [Word::Text(_, name)] | [Word::Text(_, name), Word::Gap(_), ..] => Some(name),
                _ => None,
            },
        }
    }

    pub(crate) fn expressions<'a>(&'a self, each: &mut impl FnMut(&'a Expr)) {
        match &self.invocation {
            Invocation::Named(_, arguments) => arguments.iter().for_each(|(_, value)| each(value)),
            Invocation::Words(words) => words.iter().for_each(|word| {
                if let Word::Hole(value) = word {
                    each(value);
                }
            }),
        }
    }
}

/// Asks the player to type a value.
#[derive(Debug)]
pub(crate) struct Ask {
    pub(crate) variable: Named,
    pub(crate) prompt: LineStep,
}

/// The name and the arguments, with each expression as it prints.
impl std::fmt::Display for CommandStep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.invocation {
            Invocation::Named(name, arguments) => {
                f.write_str(name)?;
                arguments.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
            }
            Invocation::Words(words) => words.iter().try_for_each(|word| match word {
                Word::Gap(_) => f.write_str(" "),
                Word::Quote => f.write_str("\""),
                Word::Text(written, _) => f.write_str(written),
                Word::Hole(value) => write!(f, "{{{value}}}"),
            }),
        }
    }
}
