//! Turns ChatMapper's nodes into entries that play the same, as far as a database can.
//!
//! ChatMapper offers a node if it has menu text, and a database if its actor is a player. So an
//! actor who has nodes of both kinds becomes two of the same name.

use std::collections::{HashMap, HashSet};

use super::lua::Translator;
use crate::base::diagnostic::{Code, Report};
use crate::base::source::Span;
use crate::base::value::{Name, Type};
use crate::formats::chatmapper::entry::{self, DIALOGUE_TEXT, MENU_TEXT, SEQUENCE};
use crate::formats::chatmapper::{Record, each, text};
use crate::formats::data::Table;
use crate::formats::logic::rhai::Goal;
use crate::formats::talks::{Actor, Conversation, Entry, Field, FieldValue, Link};
use crate::model::script::Named;

/// A node as the export has it.
pub(super) struct Node {
    /// What carries over as it is.
    entry: Entry,
    record: Record,
    condition: Option<Named>,
    script: Option<Named>,
    passes_through: bool,
    is_delayed: bool,
    span: Span,
}

impl Node {
    pub(super) fn read(node: &mut Table<'_>, of: i32, report: &mut Report<'_>) -> Option<Self> {
        let record = Record::read(node, report);
        let links = each(node, "", "OutgoingLinks", report, |link, _, report| {
            let (conversation, entry) = entry::link(link, of.into(), report)?.to;
            Some(Link::new(conversation.try_into().ok()?, entry.try_into().ok()?))
        });
        let mut fields = record.custom(|title| {
            let locale = title.strip_prefix(MENU_TEXT).unwrap_or(title).trim_start();
            let placed = ["Actor", "Conversant", "Audio Files", MENU_TEXT, DIALOGUE_TEXT, SEQUENCE];
            placed.contains(&title) || entry::is_locale(locale)
        });
        let priority = Some(entry::priority(node, report)).filter(|priority| *priority != 0);
        fields
            .extend(priority.map(|it| Field::new(Entry::PRIORITY, FieldValue::Number(it as f32))));
        let entry = Entry {
            id: super::id(node, report)?,
            actor: record.actor("Actor"),
            conversant: record.actor("Conversant"),
            is_root: entry::flag(node, "IsRoot", report),
            is_group: entry::flag(node, "IsGroup", report),
            sequence: record.text(SEQUENCE).into(),
            links,
            fields,
            ..Entry::default()
        };
        let [condition, script] = ["ConditionsString", "UserScript"]
            .map(|key| node.named(key, report).filter(|lua| !entry::is_blank(&lua.name)));
        Some(Self {
            entry,
            record,
            condition,
            script,
            passes_through: entry::passes_through(node, report),
            is_delayed: entry::flag(node, "DelaySimStatus", report),
            span: node.span,
        })
    }

    fn is_option(&self) -> bool {
        !self.entry.is_group && self.record.get(MENU_TEXT).is_some()
    }
}

pub(super) struct Converter<'a, 's> {
    actors: Vec<Actor>,
    /// The actor who takes another's lines of the other kind.
    twins: HashMap<i32, i32>,
    /// The nodes that some fork has beside others.
    siblings: HashSet<(i32, i32)>,
    variables: &'a HashMap<Name, Type>,
    setup: &'a str,
    /// The node that is being converted.
    at: (i32, i32, Span),
    report: &'a mut Report<'s>,
}

impl<'a, 's> Converter<'a, 's> {
    pub(super) fn new(
        mut actors: Vec<Actor>,
        graphs: &[(Conversation, Vec<Node>)],
        variables: &'a HashMap<Name, Type>,
        setup: &'a str,
        report: &'a mut Report<'s>,
    ) -> Self {
        let nodes = || graphs.iter().flat_map(|(_, nodes)| nodes);
        let (mut offering, mut speaking) = (HashSet::new(), HashSet::new());
        for node in nodes().filter(|node| !node.entry.is_group && !node.entry.is_root) {
            if node.is_option() { &mut offering } else { &mut speaking }.insert(node.entry.actor);
        }
        for actor in &mut actors {
            actor.is_player |= offering.contains(&actor.id) && !speaking.contains(&actor.id);
        }
        let forks = nodes().map(|node| &node.entry.links).filter(|links| links.len() > 1);
        let siblings = forks.flatten().map(|it| (it.dest_conversation, it.dest_entry)).collect();
        let (twins, at) = Default::default();
        Self { actors, twins, siblings, variables, setup, at, report }
    }

    pub(super) fn into_actors(self) -> Vec<Actor> {
        self.actors
    }

    pub(super) fn conversation(
        &mut self,
        mut head: Conversation,
        nodes: Vec<Node>,
    ) -> Conversation {
        let taken: HashSet<_> = nodes.iter().map(|node| node.entry.id).collect();
        let highest = taken.iter().copied().max().unwrap_or(0);
        let mut spare = (highest..i32::MAX).chain(0..).filter(|id| !taken.contains(id));
        for node in nodes {
            self.at = (head.id, node.entry.id, node.span);
            let first = self.entry(&node);
            let mut chain = self.segments(first, &node.record);
            for index in 1..chain.len() {
                chain[index].id = spare.next().unwrap_or_default();
                let onward = vec![Link::new(head.id, chain[index].id)];
                chain[index].links = std::mem::replace(&mut chain[index - 1].links, onward);
            }
            head.entries.extend(chain);
        }
        head
    }

    fn lose(&mut self, span: Span, what: &str) {
        let message = format!("conversation {}, entry {}: {what}", self.at.0, self.at.1);
        self.report.warn(Code::Unsupported, span, message);
    }

    /// A node without its dialogue text.
    fn entry(&mut self, node: &Node) -> Entry {
        let mut entry = node.entry.clone();
        let is_alone = !self.siblings.contains(&(self.at.0, entry.id));
        let is_silent = !node.is_option() && node.record.get(DIALOGUE_TEXT).is_none();
        entry.is_group |= is_silent && (entry.is_root || (is_alone && node.script.is_none()));
        entry.condition = self.rhai(node.condition.as_ref(), Goal::Expression, &mut entry.fields);
        entry.script = self.rhai(node.script.as_ref(), Goal::Statements, &mut entry.fields);
        let is_forced = text::has_flag(node.record.text(MENU_TEXT), 'f');
        for (is_lost, what) in [
            (is_silent && !entry.is_group, "it says nothing, and will show as an empty line"),
            (entry.is_group && !entry.script.is_empty(), "the script of a group will not run"),
            (
                node.passes_through && node.condition.is_some(),
                "when false, it will block and not pass through",
            ),
            (node.is_delayed, "DelaySimStatus is left out"),
            (node.is_option() && is_alone && !is_forced, "this lone option will be a menu"),
        ] {
            if is_lost {
                self.lose(node.span, what);
            }
        }
        if !entry.is_group {
            entry.actor = self.actor(entry.actor, node.is_option());
            entry.menu_text = self.plain(node.record.text(MENU_TEXT));
            entry.fields.extend(entry::translations(&node.record, MENU_TEXT).map(
                |(locale, it)| {
                    let translation = FieldValue::Localization(text::without_tags(&it.name).0);
                    Field::new(format!("{MENU_TEXT} {locale}"), translation)
                },
            ));
        }
        entry
    }

    /// An entry for each `|` segment. The first has the node's logic and links.
    fn segments(&mut self, mut first: Entry, record: &Record) -> Vec<Entry> {
        let segment = |text: &str, index| text.split('|').nth(index).unwrap_or("").to_owned();
        let spoken = if first.is_group { "" } else { record.text(DIALOGUE_TEXT) };
        let translations = Vec::from_iter(entry::translations(record, ""));
        let count = spoken.split('|').count().min(text::SEGMENTS);
        if translations.iter().any(|(_, it)| it.name.split('|').count() > count) {
            self.lose(self.at.2, "a translation has more `|` segments than the text, and is cut");
        }
        let mut chain: Vec<Entry> = Vec::new();
        for (index, clip) in (0..count).zip(entry::clips(record).chain(std::iter::repeat(None))) {
            let dialogue_text = self.plain(&segment(spoken, index));
            if dialogue_text.is_empty() {
                continue;
            }
            let mut entry = match chain.first() {
                None => first.clone(),
                Some(_) => {
                    let actor = self.actor(record.actor("Actor"), false);
                    Entry { actor, conversant: first.conversant, ..Entry::default() }
                }
            };
            entry.fields.extend(clip.map(|clip| Field::new("voice", FieldValue::Text(clip))));
            entry.fields.extend(translations.iter().map(|(locale, it)| {
                let translation = text::without_tags(&segment(&it.name, index)).0;
                Field::new(*locale, FieldValue::Localization(translation))
            }));
            chain.push(Entry { dialogue_text, ..entry });
        }
        if chain.is_empty() {
            if !first.menu_text.is_empty() {
                self.lose(self.at.2, "this option said nothing, and will speak its menu text");
                first.dialogue_text.clone_from(&first.menu_text);
            }
            chain.push(first);
        }
        chain
    }

    fn plain(&mut self, tagged: &str) -> String {
        let (plain, lost) = text::without_tags(tagged);
        if !lost.is_empty() {
            self.lose(self.at.2, &format!("a database has no tags: {}", lost.join(" ")));
        }
        plain
    }

    /// The Rhai for some Lua. Lua that has none is kept in a field.
    fn rhai(&mut self, lua: Option<&Named>, goal: Goal, fields: &mut Vec<Field>) -> String {
        let Some(lua) = lua else { return String::new() };
        let entry = (self.at.0.into(), self.at.1.into());
        let translator = Translator { variables: self.variables, setup: self.setup, entry };
        translator.translate(&lua.name, goal).unwrap_or_else(|why| {
            let title = if goal == Goal::Expression { "Lua condition" } else { "Lua script" };
            self.lose(lua.span, &format!("its {title} is only kept in a field, since {why}"));
            fields.push(Field::new(title, FieldValue::Text(lua.name.to_string())));
            String::new()
        })
    }

    /// The actor with this id, or its twin, whichever is or is not a player.
    fn actor(&mut self, id: i32, is_player: bool) -> i32 {
        let own = self.actors.iter().find(|actor| actor.id == id);
        if own.is_some_and(|own| own.is_player) == is_player {
            return id;
        }
        if let Some(twin) = self.twins.get(&id) {
            return *twin;
        }
        let highest = self.actors.iter().map(|actor| actor.id).max().unwrap_or(0);
        let twin =
            Actor { id: highest.wrapping_add(1), is_player, ..own.cloned().unwrap_or_default() };
        let (name, lines) =
            (&twin.name, if is_player { "options" } else { "lines that are no options" });
        self.lose(self.at.2, &format!("a second actor named `{name}` takes that one's {lines}"));
        self.twins.insert(id, twin.id);
        self.actors.push_mut(twin).id
    }
}
