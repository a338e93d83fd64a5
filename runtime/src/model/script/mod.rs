//! The one model that every format is read into. Formats differ only in the data they put here.

pub(crate) mod claim;
mod fork;
mod logic;
mod rules;
mod step;
mod word;

use arcstr::Substr;

pub(crate) use fork::{Body, Branch, Fork, Gate, MenuHints, Once, Otherwise, Role, Rule};
pub(crate) use logic::{Foreign, Logic, Predicate, Program};
pub(crate) use rules::{Metadata, Needs, NumberedHoles, Rules, Scope, Speakers, Starts, Typing};
pub use step::Timing;
pub(crate) use step::{
    Action, Ask, CommandStep, Hints, Invocation, LineStep, Sequence, Set, Step, StepKind, Target,
};
pub(crate) use word::Word;

use crate::base::color::Color;
use crate::base::diagnostic::{Origin, Report, Severity};
use crate::base::source::Span;
use crate::base::value::{Fields, Name, Value};
use crate::model::expr::Expr;
use crate::model::line::Avatar;
use crate::model::markup::{self, Syntax, Template};

/// One file's dialogue.
#[derive(Debug, Default)]
pub(crate) struct Script {
    pub(crate) head: Head,
    pub(crate) nodes: Vec<Node>,
}

/// All of a script but its nodes.
#[derive(Debug, Default)]
pub(crate) struct Head {
    pub(crate) id: Named,
    pub(crate) rules: Rules,
    /// Without one, the first node.
    pub(crate) start: Option<Named>,
    pub(crate) speakers: Vec<SpeakerDef>,
    pub(crate) declarations: Vec<Declaration>,
    /// The locales that the script itself holds translations for.
    pub(crate) locales: Vec<Name>,
    pub(crate) fields: Fields,
    /// Runs once for each state, before the script first plays.
    pub(crate) setup: Option<Foreign>,
    /// Items, locations and the like, which foreign logic can read.
    pub(crate) assets: Vec<Asset>,
    pub(crate) claims: Vec<claim::Claim>,
}

/// A name, and where it is written.
#[derive(Debug, Clone, Default)]
pub(crate) struct Named {
    pub(crate) name: Name,
    pub(crate) span: Span,
}

impl Named {
    pub(crate) fn new(name: impl Into<Name>, span: Span) -> Self {
        Self { name: name.into(), span }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub(crate) head: NodeHead,
    pub(crate) steps: Vec<Step>,
}

/// All of a node but its steps.
#[derive(Debug, Default)]
pub(crate) struct NodeHead {
    pub(crate) id: Named,
    /// A second name to start it by.
    pub(crate) title: Option<Name>,
    /// The name that it shares with other nodes, of which saliency picks one.
    pub(crate) group: Option<Name>,
    /// Where that name is written.
    pub(crate) group_span: Span,
    /// What a fork sees of it, when it links here.
    pub(crate) gate: Gate,
    pub(crate) fields: Fields,
    pub(crate) counting: Counting,
    /// Whether it is one entry inside a graph, rather than a place to start.
    pub(crate) is_entry: bool,
    /// For a graph's conversation, the entry that it starts from.
    pub(crate) root: Option<Name>,
}

/// Which of a node's comings and goings are counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Counting {
    #[default]
    Both,
    Entries,
    Exits,
}

#[derive(Debug, Default)]
pub(crate) struct SpeakerDef {
    pub(crate) id: Named,
    pub(crate) name: Text,
    pub(crate) color: Option<Color>,
    pub(crate) avatar: Option<std::sync::Arc<Avatar>>,
    pub(crate) is_player: bool,
    pub(crate) fields: Fields,
}

#[derive(Debug, Clone)]
pub(crate) struct Declaration {
    pub(crate) variable: Named,
    pub(crate) initial: Initial,
}

#[derive(Debug, Clone)]
pub(crate) enum Initial {
    Value(Value),
    /// The variable is read-only, and this is evaluated at each read.
    Computed(Expr),
    /// It starts as this enum case.
    Case(Named),
}

/// A row of one of a graph's tables.
#[derive(Debug, Clone)]
pub(crate) struct Asset {
    pub(crate) table: &'static str,
    pub(crate) name: Name,
    pub(crate) fields: Fields,
}

/// Something that a player reads.
#[derive(Debug, Clone, Default)]
pub(crate) struct Text {
    pub(crate) source: Substr,
    pub(crate) template: Template,
    pub(crate) span: Span,
    pub(crate) id: Option<Box<TextId>>,
    /// Most texts have none.
    extras: Option<Box<Extras>>,
}

#[derive(Debug, Clone, Default)]
struct Extras {
    /// The translations that stand beside a text in its script.
    locales: Box<[(Name, Template)]>,
    /// Names that stand for expressions in its holes, and in those of its translations.
    aliases: Vec<(Name, Expr)>,
}

/// The id under which a text is translated.
#[derive(Debug, Clone)]
pub(crate) enum TextId {
    /// It is the key of its line or option, too.
    Own(Name),
    /// It belongs to another text.
    Shared(Name),
}

impl Text {
    /// Parses `source`, which was read from `span`. A tag with a bad value is reported at `severity`.
    pub(crate) fn parse(
        source: &str,
        span: Span,
        syntax: Syntax,
        severity: Severity,
        report: &mut Report<'_>,
    ) -> Self {
        let (file, origin) = (report.source, report.origin(source, span));
        // Where the file has the same characters, the text and its parts are slices of those.
        let source = match origin {
            Origin::At(start) => &file.text()[start..start + source.len()],
            Origin::Within(_) => source,
        };
        let template = syntax(source, origin, severity, report);
        Self { source: file.keep(source), template, span, ..Self::default() }
    }

    /// A line or a name in the markup of compact and canonical scripts.
    pub(crate) fn spoken(source: &str, span: Span, report: &mut Report<'_>) -> Self {
        Self::parse(source, span, markup::parse, Severity::Warning, report)
    }

    /// An option's label in that markup. Here a tag with a bad value is an error.
    pub(crate) fn label(source: &str, span: Span, report: &mut Report<'_>) -> Self {
        Self::parse(source, span, markup::parse, Severity::Error, report)
    }

    #[must_use]
    pub(crate) fn with_id(self, id: Option<Name>) -> Self {
        Self { id: id.map(TextId::Own).map(Box::new).or(self.id), ..self }
    }

    pub(crate) fn locales(&self) -> &[(Name, Template)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.locales)
    }

    #[must_use]
    pub(crate) fn with_locales(mut self, locales: Box<[(Name, Template)]>) -> Self {
        if !locales.is_empty() {
            self.extras.get_or_insert_default().locales = locales;
        }
        self
    }

    pub(crate) fn aliases(&self) -> &[(Name, Expr)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.aliases)
    }

    /// Puts each expression into the holes that hold only its name.
    pub(crate) fn set_aliases(&mut self, aliases: Vec<(Name, Expr)>) {
        if !aliases.is_empty() {
            self.template.substitute(&aliases);
            self.extras.get_or_insert_default().aliases = aliases;
        }
    }

    pub(crate) fn own_id(&self) -> Option<&Name> {
        if let Some(TextId::Own(id)) = self.id.as_deref() { Some(id) } else { None }
    }
}
