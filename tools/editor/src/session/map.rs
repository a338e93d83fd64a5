//! A story in any format as a database, so that the canvas can show it.

use std::collections::{BTreeSet, HashMap};

use cueline::talks::{Actor, Conversation, Database, Entry, Field, FieldValue, Link};
use cueline::{Fields, Node, Story, Value};

use crate::document::Address;

/// What each card of a map stands for.
#[derive(Debug, Default)]
pub(crate) struct Legend {
    /// Each card's node, as `script/node`.
    pub(crate) nodes: HashMap<Address, String>,
    /// The node that starts the conversation of each root.
    pub(crate) starts: HashMap<Address, String>,
    pub(crate) cards: HashMap<String, Address>,
}

fn full_name(node: Node<'_>) -> String {
    format!("{}/{}", node.script(), node.name())
}

/// Maps one script and those that it leads to, or with `None` all of them.
///
/// A graph's conversations stay what they are. Any other script is one, with a card for each node.
pub(super) fn of(story: &Story, script: Option<&str>) -> (Database, Legend) {
    let scripts = scripts(story, script);
    let (mut database, mut legend) = (Database::default(), Legend::default());
    let mut placed = Vec::new();
    for script in scripts {
        let nodes = Vec::from_iter(story.nodes().filter(|node| node.script() == script));
        let is_graph = nodes.iter().any(|node| node.is_entry());
        let mut root = story.node(script);
        for (index, node) in nodes.into_iter().enumerate() {
            let is_heading = is_graph && !node.is_entry();
            if is_heading || index == 0 {
                let id = database.conversations.len() as i32 + 1;
                let conversation = database.conversations.push_mut(Conversation::default());
                let title = if is_graph { node.title().unwrap_or(node.name()) } else { script };
                (conversation.id, conversation.title) = (id, title.into());
                root = if is_graph { Some(node) } else { root };
            }
            let Some(conversation) = database.conversations.last_mut().filter(|_| !is_heading)
            else {
                continue;
            };
            let mut entry = card(node, story, &mut database.actors);
            let own_id = node.name().split_once(':').and_then(|(_, id)| id.parse().ok());
            entry.id = own_id.filter(|_| is_graph).unwrap_or(index as i32);
            entry.is_root = root.is_some_and(|root| root.root().unwrap_or(root) == node);
            let at = Address::new(conversation.id, entry.id);
            legend.starts.extend(root.filter(|_| entry.is_root).map(|root| (at, full_name(root))));
            legend.nodes.insert(at, full_name(node));
            legend.cards.insert(full_name(node), at);
            conversation.entries.push(entry);
            placed.push(node);
        }
    }
    let entries = database.conversations.iter_mut().flat_map(|it| &mut it.entries);
    for (entry, node) in entries.zip(placed) {
        for to in node.successors().filter_map(|next| legend.cards.get(&full_name(next))) {
            if entry.links.iter().all(|link| Address::of(link) != *to) {
                entry.links.push(Link::new(to.conversation, to.entry));
            }
        }
    }
    (database, legend)
}

/// The scripts to map, the asked one first.
fn scripts<'a>(story: &'a Story, script: Option<&'a str>) -> Vec<&'a str> {
    let Some(script) = script else { return story.scripts().collect() };
    let crossings: BTreeSet<_> = (story.nodes())
        .flat_map(|node| node.successors().map(move |next| (node.script(), next.script())))
        .collect();
    let (mut found, mut done) = (vec![script], 0);
    while let Some(from) = found.get(done).copied() {
        let onward = crossings.iter().filter(|(it, to)| *it == from && !found.contains(to));
        found.extend(onward.map(|(_, to)| *to).collect::<Vec<_>>());
        done += 1;
    }
    found
}

fn card(node: Node<'_>, story: &Story, actors: &mut Vec<Actor>) -> Entry {
    let speaker = |id: &str| node.speaker(id).or_else(|| story.speakers().find(|it| it.id() == id));
    let name = |id: &str| speaker(id).map_or(id.to_owned(), |it| it.name().to_owned());
    let mut entry = Entry::default();
    let lines = node.lines().map(|(id, text)| match id.filter(|_| !node.is_entry()) {
        Some(id) => format!("{}: {text}", name(id)),
        None => text.to_owned(),
    });
    entry.dialogue_text = Vec::from_iter(lines).join("\n");
    entry.menu_text = node.menu_text().unwrap_or_default().into();
    entry.condition = node.condition().unwrap_or_default().into();
    (entry.is_group, entry.fields) = (node.is_group(), fields(node.meta()));
    let first = node.lines().find_map(|(id, _)| id);
    let mut actor = Actor::default();
    actor.name =
        if node.is_entry() { first.map(name).unwrap_or_default() } else { node.name().into() };
    actor.is_player = node.is_entry() && !entry.menu_text.is_empty();
    let known = actors.iter().find(|it| it.name == actor.name && it.is_player == actor.is_player);
    entry.actor = known.map(|it| it.id).unwrap_or_else(|| {
        actor.id = actors.len() as i32;
        actors.push_mut(actor).id
    });
    entry
}

fn fields(fields: &Fields) -> Vec<Field> {
    let field = |(title, value): (&str, &Value)| {
        Some(Field::new(
            title,
            match value {
                Value::Bool(flag) => FieldValue::Boolean(*flag),
                Value::Number(number) => FieldValue::Number(*number as f32),
                Value::Text(text) if !matches!(text.trim(), "" | "[]") => {
                    FieldValue::Text(text.clone())
                }
                _ => return None,
            },
        ))
    };
    fields.iter().filter_map(field).collect()
}
