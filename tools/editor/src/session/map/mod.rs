//! A story in any format as a database, so that the canvas can show it.

mod face;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use cueline::talks::{
    Actor, Conversation, Database, Entry, Field, FieldValue, Link, Place, Variable,
};
use cueline::tools::outline::{self, Outline, StepKind};
use cueline::{Fields, Node, Project, Value};
pub(crate) use face::{Face, Look, Row};

use crate::document::Address;

/// What the records of a map stand for. Nodes are given by their index in the outline.
///
/// The map's first actors are the outline's cast, and its variables are the outline's.
#[derive(Debug, Default)]
pub(crate) struct Legend {
    pub(crate) outline: Outline,
    /// The folder that the outline's files are in.
    pub(crate) root: PathBuf,
    /// The conversation to show first.
    pub(crate) opening: Option<i32>,
    /// The node and step of each line of each member of the cast.
    pub(crate) lines: Vec<Vec<(usize, usize)>>,
    /// For each node, the node and step of everything that leads to it.
    pub(crate) arrivals: Vec<Vec<(usize, usize)>>,
    /// The record of each node.
    places: Vec<Place>,
    /// The name of each node, as `script/node`.
    names: Vec<String>,
    by_name: HashMap<String, usize>,
    by_card: HashMap<Address, usize>,
    /// The nodes of each file.
    by_file: HashMap<String, Vec<usize>>,
    /// For the root of each graph conversation, the node that starts the conversation.
    headings: HashMap<Address, usize>,
    /// For each conversation that is a text script, the face of each of its entries.
    faces: HashMap<i32, Vec<Face>>,
}

impl Legend {
    /// The card of a node. A graph's conversation has none.
    pub(crate) fn card(&self, node: usize) -> Option<Address> {
        match self.places[node] {
            Place::Entry(conversation, entry) => Some(Address::new(conversation, entry)),
            _ => None,
        }
    }

    pub(crate) fn place(&self, node: usize) -> Place {
        self.places[node]
    }

    pub(crate) fn index(&self, at: Address) -> Option<usize> {
        self.by_card.get(&at).copied()
    }

    pub(crate) fn node(&self, at: Address) -> Option<&outline::Node> {
        Some(&self.outline.nodes[self.index(at)?])
    }

    /// `None` for the conversation of a graph, whose cards are plain entries.
    pub(crate) fn faces(&self, conversation: i32) -> Option<&[Face]> {
        self.faces.get(&conversation).map(Vec::as_slice)
    }

    /// A node's title, and after it that of its script.
    pub(crate) fn title(&self, node: usize) -> String {
        let (script, _) = self.names[node].rsplit_once('/').unwrap_or_default();
        format!("{} ({script})", self.outline.nodes[node].title)
    }

    /// A step as a script would have it, with its speaker or its arrow.
    pub(crate) fn words(&self, step: &outline::Step) -> String {
        let text = &step.text;
        match (step.kind, step.speaker) {
            (_, Some(speaker)) => format!("{}: {text}", self.outline.cast[speaker].name()),
            (StepKind::Option, _) => format!("› {text}"),
            (StepKind::Jump, _) => format!("→ {text}"),
            (StepKind::Call, _) => format!("⇄ {text}"),
            _ => text.clone(),
        }
    }

    /// One of a node's steps with its condition, for a list. A jump or call has the branch that takes it.
    pub(crate) fn summary(&self, steps: &[outline::Step], index: usize) -> String {
        let step = &steps[index];
        let is_exit = matches!(step.kind, StepKind::Jump | StepKind::Call) && step.depth > 0;
        let branch = is_exit.then(|| steps[..index].iter().rfind(|it| it.depth < step.depth));
        let shown = branch.flatten().into_iter().chain([step]);
        let parts = shown.flat_map(|step| [self.words(step), step.condition.clone()]);
        Vec::from_iter(parts.filter(|part| !part.is_empty())).join(" · ")
    }

    /// Whether a file of the project holds graphs.
    pub(crate) fn is_graph(&self, path: &Path) -> bool {
        let file = path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy();
        let first = self.by_file.get(&file.replace('\\', "/")).and_then(|nodes| nodes.first());
        first.is_some_and(|node| self.card(*node).is_none())
    }

    /// The name to play a card by. The root of a graph stands for its conversation.
    pub(super) fn start_name(&self, at: Address) -> Option<&str> {
        Some(&self.names[*self.headings.get(&at).or(self.by_card.get(&at))?])
    }

    pub(super) fn card_named(&self, script: &str, node: &str) -> Option<Address> {
        self.card(*self.by_name.get(&format!("{script}/{node}"))?)
    }

    /// The record that a line of a file belongs to.
    pub(super) fn place_of_line(&self, file: &str, line: u32) -> Option<Place> {
        let (nodes, lines) = (self.by_file.get(file)?, |it: usize| &self.outline.nodes[it].lines);
        let is_graph = self.card(*nodes.first()?).is_none();
        // A graph's file has other tables between and after its entries.
        let holds =
            |it: &usize| *lines(*it).start() <= line && (!is_graph || line <= *lines(*it).end());
        nodes.iter().copied().rfind(holds).map(|node| self.places[node])
    }
}

/// Maps a whole project, to open at `script` or else at its start.
///
/// A graph's conversations stay what they are. Any other script is one, with a card for each node.
pub(super) fn of(project: &Project, root: &Path, script: Option<&str>) -> (Database, Legend) {
    let (story, outline) = (project.story(), outline::of(project));
    let mut database = Database::default();
    for (speaker, id) in outline.cast.iter().zip(0..) {
        let actor = database.actors.push_mut(Actor::default());
        (actor.id, actor.name, actor.is_player) = (id, speaker.name().into(), speaker.is_player());
    }
    for variable in &outline.variables {
        database.variables.push_mut(Variable::default()).name.clone_from(&variable.name);
    }
    let mut legend = Legend { outline, root: root.to_owned(), ..Legend::default() };
    let nodes = Vec::from_iter(story.nodes());
    for nodes in nodes.chunk_by(|one, other| one.script() == other.script()) {
        if script == Some(nodes[0].script()) {
            legend.opening = Some(database.conversations.len() as i32 + 1);
        }
        if nodes.iter().any(|node| node.is_entry()) {
            add_graphs(nodes, &mut database, &mut legend);
        } else {
            add_script(nodes, &mut database, &mut legend);
        }
    }
    legend.opening = legend.opening.or_else(|| match legend.places[legend.outline.start?] {
        Place::Entry(conversation, _) | Place::Conversation(conversation) => Some(conversation),
        _ => None,
    });
    index_steps(&mut legend);
    add_links(&nodes, &mut database, &mut legend);
    (database, legend)
}

fn add_conversation<'a>(title: &str, database: &'a mut Database) -> &'a mut Conversation {
    let id = database.conversations.len() as i32 + 1;
    let conversation = database.conversations.push_mut(Conversation::default());
    (conversation.id, conversation.title) = (id, title.into());
    conversation
}

/// Notes the record of the next node, and returns that node's index.
fn enter(node: Node<'_>, place: Place, legend: &mut Legend) -> usize {
    let (index, name) = (legend.places.len(), format!("{}/{}", node.script(), node.name()));
    legend.places.push(place);
    legend.by_card.extend(legend.card(index).map(|at| (at, index)));
    legend.by_file.entry(legend.outline.nodes[index].file.clone()).or_default().push(index);
    legend.by_name.insert(name.clone(), index);
    legend.names.push(name);
    index
}

fn add_script(nodes: &[Node<'_>], database: &mut Database, legend: &mut Legend) {
    let conversation = add_conversation(nodes[0].script(), database);
    for (node, id) in nodes.iter().zip(0..) {
        let index = enter(*node, Place::Entry(conversation.id, id), legend);
        let entry = conversation.entries.push_mut(Entry::default());
        (entry.id, entry.actor, entry.fields) = (id, -1, fields(node.meta()));
        entry.is_root = legend.outline.nodes[index].is_start || legend.outline.start == Some(index);
    }
    legend.faces.insert(conversation.id, Vec::new());
}

fn add_graphs(nodes: &[Node<'_>], database: &mut Database, legend: &mut Legend) {
    for nodes in nodes.chunk_by(|_, next| next.is_entry()) {
        let heading = nodes[0];
        let title = format!("{} › {}", heading.script(), heading.title().unwrap_or(heading.name()));
        let id = add_conversation(&title, database).id;
        let (heading_index, root) =
            (enter(heading, Place::Conversation(id), legend), heading.root());
        for (node, number) in nodes[1..].iter().zip(0..) {
            let own_id = node.name().split_once(':').and_then(|(_, id)| id.parse().ok());
            let at = Address::new(id, own_id.unwrap_or(number));
            let index = enter(*node, Place::Entry(id, at.entry), legend);
            let mut entry = graph_entry(*node, &legend.outline.nodes[index], &mut database.actors);
            (entry.id, entry.is_root) = (at.entry, root == Some(*node));
            legend.headings.extend(entry.is_root.then_some((at, heading_index)));
            database.conversations[id as usize - 1].entries.push(entry);
        }
    }
}

fn graph_entry(node: Node<'_>, listed: &outline::Node, actors: &mut Vec<Actor>) -> Entry {
    let texts = |kind| {
        let steps = listed.steps.iter().filter(|step| step.kind == kind);
        Vec::from_iter(steps.map(|step| step.text.as_str())).join("\n")
    };
    let mut entry = Entry::default();
    (entry.dialogue_text, entry.script) = (texts(StepKind::Line), texts(StepKind::Action));
    entry.menu_text = node.menu_text().unwrap_or_default().into();
    entry.condition = node.condition().unwrap_or_default().into();
    (entry.is_group, entry.fields) = (node.is_group(), fields(node.meta()));
    let speaker = listed.steps.iter().find_map(|step| step.speaker);
    let mut actor = Actor::default();
    actor.name = speaker.map(|it| actors[it].name.clone()).unwrap_or_default();
    actor.is_player = !entry.menu_text.is_empty();
    let known = actors.iter().find(|it| it.name == actor.name && it.is_player == actor.is_player);
    entry.actor = known.map(|it| it.id).unwrap_or_else(|| {
        actor.id = actors.len() as i32;
        actors.push_mut(actor).id
    });
    entry
}

fn index_steps(legend: &mut Legend) {
    legend.lines = vec![Vec::new(); legend.outline.cast.len()];
    legend.arrivals = vec![Vec::new(); legend.outline.nodes.len()];
    for (node, listed) in legend.outline.nodes.iter().enumerate() {
        for (index, step) in listed.steps.iter().enumerate() {
            step.speaker.into_iter().for_each(|it| legend.lines[it].push((node, index)));
            step.targets.iter().for_each(|to| legend.arrivals[*to].push((node, index)));
        }
    }
}

/// Links each entry, and gives those of text scripts their faces.
fn add_links(nodes: &[Node<'_>], database: &mut Database, legend: &mut Legend) {
    let roots: HashMap<_, _> = legend.headings.iter().map(|(root, node)| (*node, *root)).collect();
    for conversation in &mut database.conversations {
        let link = |node: &usize| {
            let to = legend.card(*node).or(roots.get(node).copied())?;
            Some(Link::new(to.conversation, to.entry))
        };
        let (is_text, mut faces) = (legend.faces.contains_key(&conversation.id), Vec::new());
        for entry in &mut conversation.entries {
            let index = legend.by_card[&Address::new(conversation.id, entry.id)];
            let steps = &legend.outline.nodes[index].steps;
            if !is_text {
                entry.links = steps.iter().flat_map(|it| &it.targets).filter_map(link).collect();
                continue;
            }
            let face = faces.push_mut(Face::of(index, nodes, legend));
            for row in &mut face.rows {
                let first = entry.links.len();
                entry
                    .links
                    .extend(row.exit.iter().flat_map(|it| &steps[*it].targets).filter_map(link));
                row.links = first..entry.links.len();
            }
        }
        if is_text {
            face::arrange(conversation, &mut faces);
            legend.faces.insert(conversation.id, faces);
        }
    }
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
