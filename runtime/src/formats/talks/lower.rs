//! Turns a database into the script model.

use std::collections::BTreeSet;

use super::document::{Database, Entry, Field, FieldValue};
use crate::base::diagnostic::{self, Code, Origin, Report, Severity};
use crate::base::source::Span;
use crate::base::value::{Fields, Name, Value};
use crate::formats::Options;
use crate::formats::graph::{self, Actors, Address};
use crate::formats::logic::rhai::{Goal, compile};
use crate::model::markup::{self, Syntax, Template};
use crate::model::script::{
    Action, Counting, Declaration, Foreign, Gate, Head, Initial, LineStep, Logic, Named, Program,
    Role, Rule, Script, Sequence, SpeakerDef, Text,
};

/// What stands before the locale in the title of a translated menu text.
const MENU_TEXT: &str = "Menu Text ";

pub(super) fn script(database: &Database, options: &Options, report: &mut Report<'_>) -> Script {
    let syntax: Syntax = if options.graph_markup { markup::parse } else { Template::verbatim };
    let speakers = database.actors.iter().map(|actor| SpeakerDef {
        id: Named::new(actor.id.to_string(), actor.extra.span_of("id")),
        name: text(
            &actor.name,
            actor.extra.span_of("name"),
            translations(&actor.fields, ""),
            syntax,
            report,
        ),
        is_player: actor.is_player,
        fields: fields(&actor.fields),
        ..SpeakerDef::default()
    });
    let declarations = database.variables.iter().map(|variable| Declaration {
        variable: Named::new(variable.name.as_str(), variable.extra.span_of("name")),
        initial: Initial::Value((&variable.initial).into()),
    });
    let rules = graph::rules(syntax);
    let (speakers, declarations) = (speakers.collect(), declarations.collect());
    let mut head = Head {
        id: crate::formats::default_id(report.source),
        rules,
        speakers,
        declarations,
        ..Head::default()
    };
    let mut lowering = Lowering {
        script: head.id.name.clone(),
        actors: Actors::new(&head.speakers),
        locales: BTreeSet::new(),
        syntax,
        report,
    };
    let conversations = database.conversations.iter().map(|conversation| graph::Conversation {
        id: conversation.id.into(),
        title: conversation.title.as_str().into(),
        span: conversation.extra.span_of("id"),
        fields: fields(&conversation.fields),
        entries: conversation
            .entries
            .iter()
            .map(|entry| lowering.entry((conversation.id.into(), entry.id.into()), entry))
            .collect(),
    });
    let conversations = conversations.collect();
    for it in &database.conversations {
        for (key, id) in [("actor", it.actor), ("conversant", it.conversant)] {
            lowering
                .actors
                .check(Named::new(id.to_string(), it.extra.span_of(key)), lowering.report);
        }
    }
    let names = database.actors.iter().flat_map(|actor| translations(&actor.fields, ""));
    lowering.locales.extend(names.map(|(locale, _)| locale.into()));
    head.locales = lowering.locales.into_iter().collect();
    Script {
        head,
        nodes: graph::nodes(conversations, Rule::SpokenFirst { repeats: false }, report),
    }
}

fn fields(fields: &[Field]) -> Fields {
    fields.iter().map(|field| (&field.title, Value::from(&field.value))).collect()
}

/// The locale and text of each translation whose title is `prefix` and a locale.
fn translations<'a>(
    fields: &'a [Field],
    prefix: &'a str,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    fields.iter().filter_map(move |field| match (&field.value, field.title.strip_prefix(prefix)?) {
        (FieldValue::Localization(text), locale) if !text.is_empty() && !locale.contains(' ') => {
            Some((locale, text.as_str()))
        }
        _ => None,
    })
}

/// A text and its translations. Of two translations for one locale, the first counts.
fn text<'a>(
    source: &str,
    span: Span,
    translations: impl Iterator<Item = (&'a str, &'a str)>,
    syntax: Syntax,
    report: &mut Report<'_>,
) -> Text {
    let locales = translations
        .map(|(locale, text)| {
            (locale.into(), syntax(text, Origin::Within(span), Severity::Warning, report))
        })
        .collect();
    Text::parse(source, span, syntax, Severity::Warning, report).with_locales(locales)
}

struct Lowering<'a, 'r> {
    script: Name,
    actors: Actors,
    locales: BTreeSet<Name>,
    syntax: Syntax,
    report: &'r mut Report<'a>,
}

impl Lowering<'_, '_> {
    fn entry(&mut self, address: Address, entry: &Entry) -> graph::Entry {
        let (at, meta, id) = (
            |key| entry.extra.span_of(key),
            fields(&entry.fields),
            format!("{}/{}", self.script, graph::node_name(address)),
        );
        let priority = |title: &str| meta.number(title).map(|priority| priority as i32);
        let [speaker, listener] = [("actor", entry.actor), ("conversant", entry.conversant)]
            .map(|(key, id)| self.actors.check(Named::new(id.to_string(), at(key)), self.report));
        let role = match &speaker {
            _ if entry.is_group => Role::Group,
            Some(speaker) if self.actors.is_player(speaker) => Role::Forced,
            _ => Role::Spoken,
        };
        let spoken = || translations(&entry.fields, "");
        let label = match (role, entry.menu_text.as_str()) {
            (Role::Spoken | Role::Group, "") => None,
            (_, "") => Some(text(
                &entry.dialogue_text,
                at("dialogue_text"),
                translations(&entry.fields, MENU_TEXT).chain(spoken()),
                self.syntax,
                self.report,
            )),
            (_, label) => Some(text(
                label,
                at("menu_text"),
                translations(&entry.fields, MENU_TEXT),
                self.syntax,
                self.report,
            )),
        };
        self.locales.extend(
            spoken().chain(translations(&entry.fields, MENU_TEXT)).map(|(locale, _)| locale.into()),
        );
        let condition = self
            .rhai(&entry.condition, Goal::Expression, at("condition"), address)
            .map(|it| Logic::Foreign(Box::new(it)));
        let script = self
            .rhai(&entry.script, Goal::Statements, at("script"), address)
            .map(|it| Action::Run(Logic::Foreign(Box::new(it))).into_step());

        let mut line = LineStep::new(
            speaker,
            text(&entry.dialogue_text, at("dialogue_text"), spoken(), self.syntax, self.report)
                .with_id(Some(id.as_str().into())),
        );
        let hints = line.hints_mut();
        (hints.listener, hints.meta) = (listener, meta.clone());
        hints.sequence = self
            .rhai(&entry.sequence, Goal::Statements, at("sequence"), address)
            .map(Sequence::Foreign);
        hints.take_from_meta();
        let links = entry.links.iter().map(|link| {
            let to = (link.dest_conversation.into(), link.dest_entry.into());
            graph::Link { to, priority: priority(&link.priority_title()), span: link.extra.span }
        });
        let label = label.map(|label| Box::new(label.with_id(Some(format!("{id}/menu").into()))));
        graph::Entry {
            id: address.1,
            span: at("id"),
            is_root: entry.is_root,
            gate: Gate {
                label,
                condition,
                priority: priority(Entry::PRIORITY),
                role,
                meta: meta.clone(),
                ..Gate::default()
            },
            steps: script
                .into_iter()
                .chain([line.at(at("dialogue_text"))])
                .filter(|_| !entry.is_group)
                .collect(),
            opening: Vec::new(),
            links: links.collect(),
            fields: meta.clone(),
            counting: Counting::Both,
        }
    }

    fn rhai(&mut self, source: &str, goal: Goal, span: Span, address: Address) -> Option<Foreign> {
        let source = Some(source).filter(|source| !source.trim().is_empty())?;
        let program = compile(source, goal, self.report.origin(source, span)).unwrap_or_else(
            |(span, message)| {
                let (conversation, entry) = address;
                self.report
                    .warn(Code::Syntax, span, &message)
                    .locate(diagnostic::Address::Entry { conversation, entry });
                Program::Broken(message.into())
            },
        );
        Some(Foreign { source: source.into(), program, span, entry: Some(address) })
    }
}
