//! What is told of the name or the line under the pointer.

use super::Analysis;
use super::callables::{CallHelp, Callables};
use super::mentions::Symbol;
use crate::base::diagnostic::Location;
use crate::base::source::Source;
use crate::base::value::{Name, Type};
use crate::model::expr::Expr;
use crate::model::script::claim::Claim;
use crate::story::{Declared, Position, locale};
use crate::tools::passage;

/// How many of a node's lines are quoted.
const FIRST_LINES: usize = 5;

/// What is told of a name or a line. All of it is plain text.
#[derive(Debug, Clone)]
pub struct Hover {
    /// What it is about.
    pub location: Location,
    /// What that is, in the terms of a script.
    pub title: String,
    /// More about it, a paragraph each.
    pub paragraphs: Vec<String>,
}

type Told = (String, Vec<String>);

impl Analysis<'_> {
    /// What is told of the name at the cursor, or else the translations of the text there.
    pub fn hover(self, file: &str, cursor: usize) -> Option<Hover> {
        let source = self.source(file)?;
        let Some(mention) = self.mention_at(&source, cursor) else {
            return self.translations(&source, cursor);
        };
        let (title, paragraphs) = match &mention.symbol {
            Symbol::Node(node) => self.node(*node),
            Symbol::Variable(name) => self.variable(name),
            Symbol::Speaker(id) => self.speaker(self.unit(file).unwrap_or_default(), id),
            Symbol::Function(name) => callable(name, self.functions()),
            Symbol::Command(name) => callable(name, self.commands()),
            Symbol::Enum(name) => self.enumeration(name)?,
        };
        Some(Hover { location: source.location(mention.bytes), title, paragraphs })
    }

    /// The name of a variable's type or enum, if that is known.
    pub(super) fn type_of(self, variable: &str) -> Option<String> {
        let of_enum = self.story.enum_of(variable).map(Name::to_string);
        let declared = self.story.default_of(variable).map(|default| default.type_of());
        let known = declared
            .filter(|it| *it != Type::Any)
            .or_else(|| self.manifest.game.variable(&variable.into()));
        of_enum.or(known.map(|kind| kind.to_string()))
    }

    fn variable(self, name: &Name) -> Told {
        let mut title =
            self.type_of(name).map_or(name.to_string(), |kind| format!("{name}: {kind}"));
        let mut paragraphs = Vec::new();
        if let Some(variable) = self.story.variables.get(name) {
            let unit = &self.story.units[variable.unit as usize];
            let is_declared =
                unit.head.declarations.iter().any(|it| it.variable.span == variable.span);
            let (value, how) = match &variable.value {
                Declared::Computed(expr) => (expr.clone(), "Computed at each read, from"),
                Declared::Default(value) if is_declared => {
                    (Expr::literal(value.clone(), variable.span), "Declared at")
                }
                Declared::Default(value) => (
                    Expr::literal(value.clone(), variable.span),
                    "Not declared; its type is taken from",
                ),
            };
            title += &format!(" = {value}");
            paragraphs.push(format!("{how} {}.", unit.place(variable.span)));
        }
        if self.story.provided.contains(name) {
            paragraphs.push("The game provides it.".into());
        } else if paragraphs.is_empty() {
            paragraphs.push("Nothing declares it.".into());
        }
        (title, paragraphs)
    }

    fn node(self, node: Position) -> Told {
        let (story, to) = (self.story, self.story.destination(node));
        let place = story.unit(node).place(story.op(node).span);
        let mut paragraphs = vec![match to.nodes().len() {
            1 => format!("A node at {place}."),
            members => format!("A group of {members} nodes, the first at {place}."),
        }];
        let mut texts = passage::in_unit(story, node.unit);
        texts.retain(|it| {
            it.kind != passage::Kind::Reason && it.at.is_some_and(|at| story.entrance(at) == node)
        });
        paragraphs.extend(texts.iter().take(FIRST_LINES).map(|it| {
            match (it.kind, it.line.and_then(|line| line.speaker.as_ref()).and(it.speaker(story))) {
                (passage::Kind::Option, _) => format!("→ {}", it.text.source),
                (_, Some(speaker)) => format!("{speaker}: {}", it.text.source),
                (_, None) => it.text.source.to_string(),
            }
        }));
        paragraphs.extend((texts.len() > FIRST_LINES).then(|| "…".to_owned()));
        (story.address(to).into(), paragraphs)
    }

    fn speaker(self, unit: u32, id: &Name) -> Told {
        let declared =
            self.story.units.get(unit as usize).and_then(|_| self.story.speaker(unit, id));
        let Some((home, speaker)) = declared else {
            return (id.into(), vec!["A speaker whom nothing declares.".into()]);
        };
        let color = speaker.color.map(|color| format!(" {color}")).unwrap_or_default();
        let place = self.story.units[home as usize].place(speaker.id.span);
        (format!("@ {id} {}{color}", speaker.name.source), vec![format!("Declared at {place}.")])
    }

    fn enumeration(self, name: &Name) -> Option<Told> {
        self.story.units.iter().flat_map(|unit| &unit.head.claims).find_map(|claim| {
            let Claim::Enum(own, cases) = claim else { return None };
            let cases = Vec::from_iter(cases.iter().map(|(case, _)| case.as_str()));
            (own.name == *name).then(|| (format!("enum {name}: {}", cases.join(", ")), Vec::new()))
        })
    }

    fn translations(self, source: &Source, cursor: usize) -> Option<Hover> {
        let (story, passages) =
            (self.story, passage::in_unit(self.story, self.unit(source.path())?));
        let is_at = |span: crate::base::source::Span| {
            (span.range().start..=span.range().end).contains(&cursor)
        };
        let passage = passages.into_iter().find(|it| is_at(it.text.span))?;
        let (location, title) =
            (source.location(passage.text.span.range()), passage.text.source.to_string());
        let wanted = crate::tools::tables::Wanted::of(passage, story);
        let others = story.locales().into_iter().filter(|it| !locale::is_same(it, &story.locale));
        let translation = |locale| match story.row(locale, &wanted.id, wanted.source) {
            Some((_, row)) if row.status.is_stale || wanted.differs_from(row) => {
                format!("{locale} (stale): {}", row.text)
            }
            Some((_, row)) => format!("{locale}: {}", row.text),
            None if wanted.has_field(locale) => format!("{locale}: translated in this file"),
            None => format!("{locale}: not translated"),
        };
        let paragraphs = Vec::from_iter(others.map(translation));
        (!paragraphs.is_empty()).then_some(Hover { location, title, paragraphs })
    }
}

fn callable(name: &str, mut known: Callables) -> Told {
    match known.remove(name).flatten() {
        Some(signature) => (CallHelp::new(name, &signature).label, Vec::new()),
        None => (name.to_owned(), vec!["The manifest does not declare it.".into()]),
    }
}
