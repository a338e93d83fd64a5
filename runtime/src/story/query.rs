//! Questions about a story's shape, for tools and games. None of them tests a condition.

use std::collections::BTreeSet;
use std::fmt;

use foldhash::HashSet;

use super::{Op, OpKind, Position, Story, UseKind};
use crate::base::value::Fields;
use crate::model::line::Speaker;
use crate::model::script::{LineStep, Role};

impl Story {
    /// The id of each script, in the order of play.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.script_units().iter().map(|unit| unit.id().as_str())
    }

    /// What a script says about itself, such as Yarn's file tags or an export's title.
    pub fn script_meta(&self, script: &str) -> Option<&Fields> {
        Some(&self.units[*self.scripts.get(script)? as usize].head.fields)
    }

    /// Every node, graph conversation and graph entry.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.entrances().map(|at| Node { story: self, at })
    }

    /// The node that [`Director::play`](crate::Director::play) would start at, by the same name.
    ///
    /// A graph's conversation goes by its title or id, and an entry by `conversation:entry`.
    pub fn node(&self, name: &str) -> Option<Node<'_>> {
        Some(Node { story: self, at: self.start(name).ok()?.first() })
    }

    /// The nodes that lead to no other. In a graph they are entries, never conversations.
    pub fn endings(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(|node| node.root().is_none() && node.successors().next().is_none())
    }

    /// Every speaker that the manifest or a script declares, the manifest's first. A name is as
    /// written, with any `{holes}`.
    pub fn speakers(&self) -> impl Iterator<Item = Speaker> {
        let (scripts, cast) = self.units.split_at(self.script_units().len());
        let declared = cast.iter().chain(scripts).flat_map(|unit| &unit.head.speakers);
        declared.map(|speaker| Speaker::declared(speaker, speaker.name.source.as_str().into()))
    }

    /// The names of the variables that are declared, or that an expression reads or sets.
    pub fn variable_names(&self) -> BTreeSet<&str> {
        let uses = self.units.iter().flat_map(|unit| &unit.uses);
        let used = uses
            .filter(|used| matches!(used.kind, UseKind::Read | UseKind::Write))
            .map(|used| &used.named.name);
        self.variables
            .keys()
            .chain(used)
            .map(|name| name.as_str())
            .filter(|name| !self.is_constant(name))
            .collect()
    }

    /// The rows of a graph's `Item` or `Location` table: each one's name and fields.
    pub fn table(&self, table: &str) -> impl Iterator<Item = (&str, &Fields)> {
        let assets = self.units.iter().flat_map(|unit| &unit.head.assets);
        assets
            .filter(move |asset| asset.table == table)
            .map(|asset| (asset.name.as_str(), &asset.fields))
    }
}

/// A node of a [`Story`], or a conversation or entry of a graph.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) story: &'a Story,
    pub(crate) at: Position,
}

impl<'a> Node<'a> {
    /// The id of its script.
    pub fn script(self) -> &'a str {
        self.story.unit(self.at).id()
    }

    /// Its name in that script.
    pub fn name(self) -> &'a str {
        &self.story.node_op(self.at).head.id.name
    }

    /// The title of a graph conversation, or the one that a Yarn node shares with its group.
    pub fn title(self) -> Option<&'a str> {
        let head = &self.story.node_op(self.at).head;
        head.title.as_deref().or(head.group.as_deref())
    }

    /// Its custom fields, or its Yarn headers.
    pub fn meta(self) -> &'a Fields {
        &self.story.node_op(self.at).head.fields
    }

    /// Whether it is an entry inside a graph's conversation.
    pub fn is_entry(self) -> bool {
        self.story.node_op(self.at).head.is_entry
    }

    /// For a graph's conversation, the entry that it starts from.
    pub fn root(self) -> Option<Self> {
        let root = self.story.node_op(self.at).head.root.as_ref()?;
        Some(Self { at: self.story.resolve(self.at.unit, root)?.first(), ..self })
    }

    /// Whether it is a graph's group, which says nothing and only gathers links.
    pub fn is_group(self) -> bool {
        self.story.node_op(self.at).head.gate.role == Role::Group
    }

    /// The source of its label, when a menu offers it.
    pub fn menu_text(self) -> Option<&'a str> {
        Some(&self.story.op(self.at).text()?.source)
    }

    /// The speaker that its own script declares with this id. Graphs all number theirs from the start.
    pub fn speaker(self, id: &str) -> Option<Speaker> {
        let own = self.story.unit(self.at).head.speakers.iter().find(|it| it.id.name == id)?;
        Some(Speaker::declared(own, own.name.source.as_str().into()))
    }

    /// The Rhai or Lua that a graph's entry has for a condition.
    pub fn condition(self) -> Option<&'a str> {
        match &self.story.node_op(self.at).head.gate.condition {
            Some(crate::model::script::Logic::Foreign(foreign)) => Some(&foreign.source),
            _ => None,
        }
    }

    /// The speaker's id and the source text of each of its lines.
    pub fn lines(self) -> impl Iterator<Item = (Option<&'a str>, &'a str)> {
        let lines = self
            .ops()
            .iter()
            .filter_map(|op| if let OpKind::Line(line) = &op.kind { Some(&**line) } else { None });
        let said = |line: &'a LineStep| {
            (line.speaker.as_ref().map(|id| id.name.as_str()), line.text.source.as_str())
        };
        lines.map(said).filter(|(_, text)| !text.is_empty())
    }

    /// The nodes that it links, jumps or calls to, in source order.
    pub fn successors(self) -> impl Iterator<Item = Self> {
        let Self { story, at } = self;
        let uses = story.unit(at).uses[story.node_op(at).uses.clone()].iter();
        let targets = uses.filter(|used| matches!(used.kind, UseKind::Node | UseKind::Link));
        let destinations =
            targets.filter_map(move |target| story.resolve(at.unit, &target.named.name));
        destinations.flat_map(|to| to.nodes().to_vec()).map(move |at| Self { story, at })
    }

    /// Its successors with groups replaced by theirs: what a player could see next.
    pub fn offered(self) -> impl Iterator<Item = Self> {
        let mut walk = Walk::from(self, Self::is_group);
        walk.seen.clear();
        walk.map(|(_, node)| node).filter(|node| !node.is_group())
    }

    /// Every node that it can lead to, depth first and each once, with its depth from 1.
    ///
    /// It leaves out itself and its [root](Self::root).
    pub fn walk(self) -> Walk<'a> {
        Walk::from(self, |_| true)
    }

    fn ops(self) -> &'a [Op] {
        let range = &self.story.node_op(self.at).ops;
        &self.story.unit(self.at).ops[range.start as usize..range.end as usize]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.story, other.story) && self.at == other.at
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.script(), self.name())
    }
}

/// The iterator of [`Node::walk`].
#[derive(Debug)]
pub struct Walk<'a> {
    pending: Vec<(usize, Node<'a>)>,
    seen: HashSet<Position>,
    goes_through: fn(Node<'a>) -> bool,
}

impl<'a> Walk<'a> {
    fn from(start: Node<'a>, goes_through: fn(Node<'a>) -> bool) -> Self {
        let seen = start.root().into_iter().chain([start]).map(|node| node.at).collect();
        let mut walk = Self { pending: Vec::new(), seen, goes_through };
        walk.descend(0, start);
        walk
    }

    fn descend(&mut self, depth: usize, node: Node<'a>) {
        let known = self.pending.len();
        self.pending.extend(node.successors().map(|next| (depth + 1, next)));
        self.pending[known..].reverse();
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = (usize, Node<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let (depth, node) = std::iter::from_fn(|| self.pending.pop())
            .find(|(_, node)| self.seen.insert(node.at))?;
        if (self.goes_through)(node) {
            self.descend(depth, node);
        }
        Some((depth, node))
    }
}
