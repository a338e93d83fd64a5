//! Turns each compiled script into a document: its head, its nodes and its speakers.

use std::collections::{HashMap, HashSet};

use super::ScriptFormat;
use super::document::{Avatar, Choice, Document, Kind, Map, Node, Speaker};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::source::Span;
use crate::base::value::{Fields, Value};
use crate::formats::{Archive, Format};
use crate::model::expr::builtins;
use crate::model::line::{AvatarKind, Side};
use crate::model::script::{Counting, Initial, Metadata, Needs, Role, SpeakerDef, Speakers};
use crate::story::{Declared, Destination, OpKind, Position, Story, Unit, Use, UseKind};
use crate::tools::flow::{self, Way};

/// The fields and headers whose meaning is carried over as steps and names.
const SPENT_FIELDS: [&str; 11] = [
    "Dialogue Text",
    "Menu Text",
    "Actor",
    "Conversant",
    "Audio Files",
    "Rhai Sequence",
    "Name",
    "title",
    "subtitle",
    "when",
    "tracking",
];

pub(super) struct Lowering<'a> {
    pub(super) story: &'a Story,
    format: ScriptFormat,
    /// The id of each unit's document.
    ids: Vec<String>,
    /// The name of each node in its document. The members of a group share one.
    names: HashMap<Position, String>,
    /// The steps that can run inside a call.
    pub(super) called: flow::Steps,
    /// How many of a graph's groups the fork at hand has gone through.
    pub(super) followed: u32,
    /// The step that is being read.
    pub(super) at: Position,
    pub(super) document: Document,
    /// The id that each speaker has in the document, by where they come from.
    speaker_ids: HashMap<String, String>,
    losses: Vec<Diagnostic>,
}

pub(super) fn documents(story: &Story, format: ScriptFormat) -> (Vec<Document>, Vec<Diagnostic>) {
    let mut lowering = Lowering::new(story, format);
    let (scripts, bare): (Vec<_>, _) = (0..story.script_units().len() as u32)
        .partition(|unit| !story.units[*unit as usize].entrances.is_empty());
    let scripts = scripts.into_iter().map(|unit| lowering.script(unit));
    let mut documents = Vec::from_iter(scripts.filter(|it| !it.nodes.is_empty()));
    // Not every format can have a script without nodes, so the first takes its declarations.
    if let Some(first) = documents.first_mut() {
        for unit in bare {
            first.declare.0.extend(lowering.declarations_of(unit));
        }
        first.declare.0.sort_by(|one, other| one.0.cmp(&other.0));
    }
    (documents, lowering.losses)
}

/// `name`, or that with a number, so that it is none of `taken`.
fn unique(name: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let mut names =
        (1..).map(|nth| if nth == 1 { name.to_owned() } else { format!("{name}-{nth}") });
    names.find(|name| is_free(name)).unwrap_or_default()
}

impl<'a> Lowering<'a> {
    fn new(story: &'a Story, format: ScriptFormat) -> Self {
        let calls = story
            .positions()
            .flat_map(|at| flow::successors(at, story))
            .filter(|(_, way)| *way == Way::Call);
        let called = flow::reachable(
            calls.map(|(to, _)| to).collect(),
            &[Way::Onward, Way::Call, Way::Default],
            story,
        );
        let (ids, names, speaker_ids, losses, at, document) = Default::default();
        let mut lowering = Self {
            story,
            format,
            ids,
            names,
            called,
            followed: 0,
            at,
            document,
            speaker_ids,
            losses,
        };
        let mut taken = HashSet::new();
        for (unit, index) in story.units.iter().zip(0..) {
            lowering.at = Position { unit: index, op: 0 };
            let id = lowering.word(unit.id(), unit.head.id.span);
            lowering.ids.push(unique(&id, |id| taken.insert(id.to_owned())));
            lowering.name_nodes(unit, index);
        }
        lowering
    }

    fn name_nodes(&mut self, unit: &Unit, index: u32) {
        let mut taken = HashSet::new();
        for op in &unit.entrances {
            self.at = Position { unit: index, op: *op };
            let (head, first) = (&unit.node(*op).head, self.story.destination(self.at).first());
            let name = self.names.get(&first).cloned().unwrap_or_else(|| {
                let name = self.word(
                    head.group.as_ref().or(head.title.as_ref()).unwrap_or(&head.id.name),
                    head.id.span,
                );
                unique(&name, |name| taken.insert(name.to_owned()))
            });
            self.names.insert(self.at, name);
        }
    }

    pub(super) fn unit(&self) -> &'a Unit {
        self.story.unit(self.at)
    }

    /// Names something that is left out, or that will play differently.
    pub(super) fn lose(&mut self, span: Span, message: impl Into<String>) {
        self.losses.push(self.unit().diagnostic(Severity::Warning, Code::Lossy, span, message));
    }

    /// Names something that plays the same under another name or shape.
    pub(super) fn note(&mut self, span: Span, message: impl Into<String>) {
        self.losses.push(self.unit().diagnostic(Severity::Note, Code::Lossy, span, message));
    }

    /// A name as the format can hold it: in a compact script, one word.
    fn word(&mut self, name: &str, span: Span) -> String {
        if self.format != ScriptFormat::Compact || !name.contains(char::is_whitespace) {
            return name.to_owned();
        }
        let word = name.split_whitespace().collect::<Vec<_>>().join("-");
        self.note(span, format!("`{name}` becomes `{word}`"));
        word
    }

    /// What the document that is being written calls a node or a group.
    pub(super) fn name_of(&self, to: Destination<'_>) -> String {
        let first = self.story.destination(to.first()).first();
        let script = (first.unit != self.document.unit)
            .then(|| format!("{}/", self.ids[first.unit as usize]));
        script.unwrap_or_default() + self.names[&first].as_str()
    }

    pub(super) fn meta(&mut self, fields: &Fields) -> Map<Value> {
        let (head, mut meta) = (&self.unit().head, Vec::<(String, Value)>::new());
        let is_spent = |key: &str, value: &Value| {
            let is_translation = head.locales.iter().any(|locale| key.ends_with(locale.as_str()));
            head.rules.metadata != Metadata::Plain
                && (SPENT_FIELDS.contains(&key) || is_translation || value.as_str() == Some(""))
        };
        for (key, value) in fields.iter().filter(|(key, value)| !is_spent(key, value)) {
            let key = self.word(key, head.id.span);
            meta.retain(|(earlier, _)| *earlier != key);
            meta.extend(self.holdable(&key, value).map(|value| (key, value)));
        }
        Map(meta)
    }

    fn holdable(&mut self, name: &str, value: &Value) -> Option<Value> {
        if *value == Value::Null && self.format == ScriptFormat::Toml {
            let op = self.unit().ops.get(self.at.op as usize);
            self.lose(
                op.map_or(self.unit().head.id.span, |op| op.span),
                format!("TOML has no null, so `{name}` is left out"),
            );
            return None;
        }
        Some(value.clone())
    }

    fn script(&mut self, index: u32) -> Document {
        self.at = Position { unit: index, op: 0 };
        let (story, unit) = (self.story, self.unit());
        self.document =
            Document { id: self.ids[index as usize].clone(), unit: index, ..Document::default() };
        self.speaker_ids.clear();
        self.document.meta = self.meta(&unit.head.fields);
        self.declare(unit, index);
        self.lose_head(unit);
        for speaker in &unit.head.speakers {
            let (home, speaker) = story.cast_as(index, speaker).unwrap_or((index, speaker));
            self.declared_speaker(home, speaker);
        }
        let start = story.unit_start(index).map(|to| to.first());
        let mut nodes: Vec<_> =
            unit.entrances.iter().map(|op| Position { unit: index, op: *op }).collect();
        nodes.retain(|at| {
            story.destination(*at).first() == *at
                && story.node_op(*at).head.gate.role != Role::Group
                && !story.is_idle_root(*at)
        });
        nodes.sort_by_key(|at| Some(*at) != start);
        for at in nodes {
            let node = self.node(at);
            self.document.nodes.0.push((self.names[&at].clone(), node));
        }
        self.document.declare.0.sort_by(|one, other| one.0.cmp(&other.0));
        self.document.speakers.0.sort_by(|one, other| one.0.cmp(&other.0));
        std::mem::take(&mut self.document)
    }

    /// The defaults of a script that has no nodes.
    fn declarations_of(&mut self, index: u32) -> Vec<(String, Value)> {
        self.at = Position { unit: index, op: 0 };
        let unit = self.unit();
        if let Some(first) = unit.head.declarations.first() {
            self.note(first.variable.span, "these declarations move to the first script");
        }
        self.declare(unit, index);
        std::mem::take(&mut self.document).declare.0
    }

    fn declare(&mut self, unit: &Unit, index: u32) {
        let written = unit.head.declarations.iter().filter_map(|it| match &it.initial {
            Initial::Value(value) => Some((&it.variable.name, (value, it.variable.span))),
            _ => None,
        });
        let mut defaults: HashMap<_, _> = written.collect();
        // Linking has found the values of enum cases, and the types of what Yarn leaves undeclared.
        // A script without nodes is not written, so the first that is takes its declarations.
        let is_written = |unit: &std::sync::Arc<Unit>| !unit.entrances.is_empty();
        let is_first = self.story.units.iter().position(is_written) == Some(index as usize);
        for (name, variable) in &self.story.variables {
            match &variable.value {
                Declared::Default(value)
                    if is_first && !is_written(&self.story.units[variable.unit as usize]) =>
                {
                    defaults.insert(name, (value, unit.head.id.span));
                }
                _ if variable.unit != index => {}
                Declared::Default(value) => _ = defaults.insert(name, (value, variable.span)),
                Declared::Computed(_) => self.note(
                    variable.span,
                    format!(
                        "`{name}` is written out wherever it is read, so the game cannot ask for it"
                    ),
                ),
            }
        }
        for (name, (value, span)) in defaults {
            let name = self.variable(name, span);
            let value = self.holdable(&name, value);
            self.document.declare.0.extend(value.map(|value| (name, value)));
        }
    }

    fn lose_head(&mut self, unit: &Unit) {
        let (head, span) = (&unit.head, unit.head.id.span);
        for locale in &head.locales {
            self.lose(
                span,
                format!("the `{locale}` translations in this script's fields are left out"),
            );
        }
        if head.rules.speakers == Speakers::InText
            && self.story.translations.iter().any(|it| !it.files.is_empty())
        {
            self.lose(span, "the translations of these lines name their speakers and use Yarn's markup, so the tables must be reworked");
        }
        let is_needed = |used: &&Use| match used.kind {
            UseKind::Read => !self.story.knows_variable(&used.named.name),
            UseKind::Function(_) => builtins::signature(&used.named.name).is_none(),
            other => other == UseKind::Command && used.named.name != crate::model::command::WAIT,
        };
        let needs = unit.uses.iter().filter(|_| head.rules.needs == Needs::InPlay).find(is_needed);
        if let Some(Use { named, .. }) = needs {
            let message = format!(
                "the converted script refuses to start until the game provides `{}`, and all else that it uses",
                named.name
            );
            self.note(named.span, message);
        }
        if let Some(setup) = &head.setup {
            self.lose(setup.span, "the script that runs before any conversation is left out");
        }
        for asset in head.assets.iter().filter(|it| matches!(it.table, "Item" | "Location")) {
            self.lose(
                span,
                format!("the {} `{}` is left out", asset.table.to_lowercase(), asset.name),
            );
        }
        if Archive::of(unit.source.path()).is_some() {
            self.lose(span, "the media in this archive stays there");
        }
        let comments = Format::of(unit.source.path()).and_then(|format| format.comments.as_ref());
        let comment = unit.source.lines().find(|(_, line)| {
            let line = line.trim_start();
            let remark = comments.and_then(|it| line.strip_prefix(it.sigil));
            // Rhai has `//` comments, in a script of any format.
            line.starts_with("//") || remark.is_some_and(|it| it.starts_with(' '))
        });
        if let Some((start, line)) = comment {
            self.note(
                Span::from(start..start + line.len()),
                "comments, of which this is the first, are left out",
            );
        }
    }

    fn node(&mut self, at: Position) -> Node {
        self.at = at;
        let (story, head) = (self.story, &self.story.node_op(at).head);
        let says_it = head.is_entry
            && story
                .node_op(at)
                .ops
                .clone()
                .any(|op| matches!(story.op(at.with(op)).kind, OpKind::Line(_)));
        let meta = if says_it { Map::default() } else { self.meta(&head.fields) };
        let mut steps = match story.destination(at) {
            Destination::Node(_) => self.body(at),
            Destination::Group(members) => {
                let options = members.iter().map(|member| self.member(*member, &meta)).collect();
                vec![Kind::Select { rule: "saliency", options }.at(at)]
            }
        };
        if steps.is_empty() {
            steps.push(Kind::Return.at(at));
        }
        if let Some(condition) = head.gate.condition.as_ref().filter(|_| head.root.is_some()) {
            self.lose(
                condition.span(),
                "the game can no longer ask whether this conversation is available",
            );
        }
        Node { meta, steps, at }
    }

    fn body(&mut self, at: Position) -> Vec<super::document::Step> {
        self.at = at;
        let (node, name) = (self.story.node_op(at), &self.story.node_op(at).head.id);
        let asks_visits = || {
            self.story
                .units
                .iter()
                .flat_map(|it| &it.uses)
                .any(|it| it.kind == UseKind::Visit && it.named.name == name.name)
        };
        if node.head.counting == Counting::Entries && asks_visits() {
            self.lose(name.span, "`tracking: never` is left out, so visits to this node count");
        }
        // The last operation is the node's own return.
        self.steps(at.next(), node.ops.end - 1)
    }

    /// A node of a group, as one variant.
    fn member(&mut self, at: Position, shared: &Map<Value>) -> Choice {
        self.at = at;
        let head = &self.story.node_op(at).head;
        if self.meta(&head.fields).0 != shared.0 {
            self.note(
                head.id.span,
                "this node becomes a variant of its group, which has the first node's headers",
            );
        }
        if self.story.units.iter().flat_map(|it| &it.uses).any(|it| it.named.name == head.id.name) {
            self.lose(
                head.id.span,
                format!(
                    "`{}` becomes a variant, so what names it means its whole group",
                    head.id.name
                ),
            );
        }
        Choice { steps: self.body(at), ..self.gate(at, &head.gate) }
    }

    /// The document's id for the speaker that a script calls `id`.
    pub(super) fn speaker(&mut self, id: &str) -> String {
        match self.story.speaker(self.at.unit, id) {
            Some((unit, declared)) => self.declared_speaker(unit, declared),
            None => self.named_speaker(super::text::escape(id)),
        }
    }

    /// The id of a speaker who is nothing but a name, in markup.
    pub(super) fn named_speaker(&mut self, name: String) -> String {
        self.add_speaker(
            format!("named {name}"),
            &name.clone(),
            Speaker { name, ..Speaker::default() },
        )
    }

    fn declared_speaker(&mut self, unit: u32, declared: &SpeakerDef) -> String {
        let origin = format!("{unit} {}", declared.id.name);
        if let Some(id) = self.speaker_ids.get(&origin) {
            return id.clone();
        }
        let at = std::mem::replace(&mut self.at, Position { unit, op: 0 });
        let is_numbered = self.unit().head.rules.speakers == Speakers::Numbered;
        let speaker = Speaker {
            name: Some(self.markup(&declared.name.template.parts))
                .filter(|it| !it.is_empty())
                .unwrap_or(declared.id.name.to_string()),
            name_key: declared
                .name
                .own_id()
                .cloned()
                .or(is_numbered.then(|| self.story.name_id(unit, declared)))
                .map(Into::into),
            color: declared.color.map(|it| {
                it.0.iter()
                    .take(if it.0[3] == 255 { 3 } else { 4 })
                    .fold("#".to_owned(), |hex, byte| format!("{hex}{byte:02x}"))
            }),
            avatar: declared.avatar.as_ref().map(|it| Avatar {
                kind: if it.kind == AvatarKind::Figure { "scene" } else { "portrait" },
                reference: it.reference.clone(),
                side: Side::NAMES
                    .iter()
                    .find(|(_, side)| Some(*side) == it.side)
                    .map(|(name, _)| *name),
                expressions: self.meta(&it.expressions),
            }),
            meta: self.meta(&declared.fields),
        };
        let wanted =
            if is_numbered { speaker.name.to_lowercase() } else { declared.id.name.to_string() };
        let id = self.add_speaker(origin, &wanted, speaker);
        if id != declared.id.name {
            self.note(
                declared.id.span,
                format!("the speaker `{}` gets the id `{id}`", declared.id.name),
            );
        }
        self.at = at;
        id
    }

    fn add_speaker(&mut self, origin: String, wanted: &str, speaker: Speaker) -> String {
        let speakers = &mut self.document.speakers.0;
        let add = || {
            let words = wanted.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
            let id = words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("_");
            let id = if id.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
                id
            } else {
                format!("speaker{id}")
            };
            let id = unique(&id, |id| speakers.iter().all(|(taken, _)| taken != id));
            speakers.push((id.clone(), speaker));
            id
        };
        self.speaker_ids.entry(origin).or_insert_with(add).clone()
    }
}
