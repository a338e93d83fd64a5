//! Text after parsing and before its values are known. Each format's markup compiles to this.

use arcstr::{ArcStr, Substr};
use ecow::EcoString;

use crate::base::diagnostic::{Origin, Report, Severity};
use crate::base::key::Key;
use crate::base::source::Span;
use crate::base::value::{Fields, Name};
use crate::model::expr::{Expr, ExprKind};

/// Parses text in one format's markup. A tag that cannot be acted on is reported at `Severity`.
pub(crate) type Syntax = fn(&str, Origin, Severity, &mut Report<'_>) -> Template;

#[derive(Debug, Clone, Default)]
pub(crate) struct Template {
    pub(crate) parts: Box<[Part]>,
}

#[derive(Debug, Clone)]
pub(crate) enum Part {
    Text(Substr),
    Hole(Box<Hole>),
    Tag(Box<TagPart>),
    /// `[/]`.
    CloseAll,
    /// All so far, and then this separator, is the prefix of a line. It names the speaker, unless that is given.
    Speaker(ArcStr, Option<Box<Hole>>),
    /// One of several texts, picked by a value.
    Select(super::Selector, Box<TagPart>),
    /// The start of alternatives, of which one is shown.
    Pick(Box<super::Picker>),
    /// Stands between two alternatives.
    Or,
    /// The end of the last alternative.
    EndPick,
}

/// `{expression}`.
#[derive(Debug, Clone)]
pub(crate) struct Hole {
    pub(crate) expr: Expr,
    /// Names the value that it had, when its line is shown again.
    pub(crate) fingerprint: Key,
}

impl Hole {
    pub(crate) fn new(expr: Expr) -> Self {
        Self { fingerprint: Key::default().and_shown(&expr), expr }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Open,
    Close,
    Point,
}

#[derive(Debug, Clone)]
pub(crate) struct TagPart {
    pub(crate) form: Form,
    pub(crate) name: Name,
    pub(crate) properties: Fields,
    /// The properties whose values are holes.
    pub(crate) computed: Vec<(Name, Hole)>,
    pub(crate) spelling: Spelling,
    pub(crate) span: Span,
}

/// How a tag was written, which decides what is left of it in the text.
#[derive(Debug, Clone)]
pub(crate) enum Spelling {
    /// In square brackets: any name is a tag.
    Square,
    /// In angle brackets: text, unless its name is known.
    Angle(EcoString),
    /// In angle brackets, and the format's own tools show it as written even when it is known.
    KeptAngle(EcoString),
}

impl TagPart {
    pub(crate) fn new(form: Form, name: impl Into<Name>, span: Span) -> Self {
        let (properties, computed) = Default::default();
        Self { form, name: name.into(), properties, computed, spelling: Spelling::Square, span }
    }

    /// The source text of a tag in angle brackets.
    pub(crate) fn angle(&self) -> Option<&str> {
        match &self.spelling {
            Spelling::Square => None,
            Spelling::Angle(written) | Spelling::KeptAngle(written) => Some(written),
        }
    }
}

impl Part {
    /// Adds `text` to `parts`, as one part with the text before it if they are neighbours in a file.
    pub(crate) fn push_text(parts: &mut Vec<Self>, text: Substr) {
        match parts.last_mut() {
            _ if text.is_empty() => {}
            Some(Self::Text(before))
                if ArcStr::ptr_eq(before.parent(), text.parent())
                    && before.range().end == text.range().start =>
            {
                *before = text.parent().substr(before.range().start..text.range().end);
            }
            _ => parts.push(Self::Text(text)),
        }
    }
}

impl From<TagPart> for Part {
    fn from(tag: TagPart) -> Self {
        Self::Tag(Box::new(tag))
    }
}

impl From<Expr> for Part {
    fn from(expr: Expr) -> Self {
        Self::Hole(Box::new(Hole::new(expr)))
    }
}

impl From<Vec<Part>> for Template {
    fn from(parts: Vec<Part>) -> Self {
        Self { parts: parts.into() }
    }
}

impl Template {
    /// The [`Syntax`] of text in which nothing is markup.
    pub(crate) fn verbatim(text: &str, _: Origin, _: Severity, report: &mut Report<'_>) -> Self {
        Self { parts: Box::new([Part::Text(report.source.keep(text))]) }
    }

    /// Puts an expression into each hole that holds only its name.
    pub(crate) fn substitute(&mut self, aliases: &[(Name, Expr)]) {
        for part in &mut self.parts {
            let hole = match part {
                Part::Hole(hole) => &mut **hole,
                Part::Pick(picker) => match &mut **picker {
                    super::Picker::Condition(hole) => hole,
                    super::Picker::Turns(_) => continue,
                },
                _ => continue,
            };
            if let ExprKind::Variable(name) = &hole.expr.kind
                && let Some((_, expr)) = aliases.iter().find(|(alias, _)| alias == name)
            {
                *hole = Hole::new(expr.clone());
            }
        }
    }

    /// The index of the first part after the speaker that the text names. Without one it is 0.
    pub(crate) fn words_start(&self) -> usize {
        self.parts.iter().position(|part| matches!(part, Part::Speaker(..))).map_or(0, |at| at + 1)
    }

    /// The speaker that the text names, unless that depends on a value.
    pub(crate) fn speaker(&self) -> Option<Name> {
        let (last, prefix) = self.parts[..self.words_start()].split_last()?;
        if let Part::Speaker(_, Some(given)) = last {
            return Some(given.expr.as_literal()?.to_string().trim().into());
        }
        let words = prefix.iter().filter(|part| !matches!(part, Part::Tag(_) | Part::CloseAll));
        let words =
            words.map(|part| if let Part::Text(text) = part { Some(text.as_str()) } else { None });
        Some(words.collect::<Option<String>>()?.trim().into())
    }

    /// Makes the colon after what looked like a speaker a colon again.
    pub(crate) fn unname_speaker(&mut self) {
        for part in &mut self.parts {
            if let Part::Speaker(separator, None) = part {
                *part = Part::Text(separator.clone().into());
            }
        }
    }

    /// Calls `each` with the expression of every hole.
    pub(crate) fn expressions<'a>(&'a self, each: &mut impl FnMut(&'a Expr)) {
        for part in &self.parts {
            match part {
                Part::Hole(hole) => each(&hole.expr),
                Part::Tag(tag) => tag.computed.iter().for_each(|(_, hole)| each(&hole.expr)),
                Part::Pick(by) if let super::Picker::Condition(hole) = &**by => each(&hole.expr),
                Part::Speaker(_, Some(name)) => each(&name.expr),
                Part::Select(_, tag) => tag.computed.iter().for_each(|(_, hole)| each(&hole.expr)),
                _ => {}
            }
        }
    }
}
