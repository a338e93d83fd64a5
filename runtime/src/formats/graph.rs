//! What the two graph formats share: checking a graph, and turning its entries into nodes.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use crate::base::diagnostic::{Code, Report, Severity};
use crate::base::source::Span;
use crate::base::value::{Fields, Name};
use crate::model::markup::Syntax;
use crate::model::script::{
    Body, Branch, Counting, Fork, Gate, Logic, Metadata, Named, Needs, Node, NodeHead, Role, Rule,
    Rules, Scope, SpeakerDef, Speakers, Starts, Step, Typing,
};

/// The ids of a conversation and of an entry in it.
pub(super) type Address = (i64, i64);

pub(super) struct Conversation {
    pub(super) id: i64,
    pub(super) title: Name,
    pub(super) span: Span,
    pub(super) fields: Fields,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) id: i64,
    pub(super) span: Span,
    pub(super) is_root: bool,
    pub(super) gate: Gate,
    /// What it does when a link reaches it.
    pub(super) steps: Vec<Step>,
    /// What it does when it is the root that a conversation starts from.
    pub(super) opening: Vec<Step>,
    pub(super) links: Vec<Link>,
    pub(super) fields: Fields,
    pub(super) counting: Counting,
}

pub(super) struct Link {
    pub(super) to: Address,
    pub(super) priority: Option<i32>,
    pub(super) span: Span,
}

/// The rules of a graph whose texts are in `syntax`. A graph loads if it parses.
pub(super) fn rules(syntax: Syntax) -> Rules {
    Rules {
        scope: Scope::Script,
        starts: Starts::Conversations,
        dangling: Severity::Warning,
        conflict: Severity::Warning,
        declared_once: Some(Scope::Script),
        has_declaration_nodes: false,
        typing: Typing::Dynamic,
        needs: Needs::InPlay,
        speakers: Speakers::Numbered,
        metadata: Metadata::RecordFields,
        syntax,
        numbered_holes: None,
    }
}

pub(crate) fn node_name((conversation, entry): Address) -> Name {
    ecow::eco_format!("{conversation}:{entry}")
}

/// Knows which actors a graph has, and reports each other id once.
pub(super) struct Actors {
    /// Whether each is the player.
    known: HashMap<Name, bool>,
    reported: HashSet<Name>,
}

impl Actors {
    pub(super) fn new(speakers: &[SpeakerDef]) -> Self {
        Self {
            known: speakers
                .iter()
                .rev()
                .map(|speaker| (speaker.id.name.clone(), speaker.is_player))
                .collect(),
            reported: HashSet::default(),
        }
    }

    pub(super) fn is_player(&self, id: &Named) -> bool {
        self.known.get(&id.name).is_some_and(|is_player| *is_player)
    }

    pub(super) fn has_player(&self) -> bool {
        self.known.values().any(|is_player| *is_player)
    }

    /// The id, if it is an actor's.
    pub(super) fn check(&mut self, id: Named, report: &mut Report<'_>) -> Option<Named> {
        if self.known.contains_key(&id.name) {
            return Some(id);
        }
        if self.reported.insert(id.name.clone()) {
            report.warn(
                Code::UnknownSpeaker,
                id.span,
                format!("there is no actor {}, so its lines have no speaker", id.name),
            );
        }
        None
    }
}

/// A node for each conversation and entry. Of several with one id or title, the first wins.
pub(super) fn nodes(
    mut conversations: Vec<Conversation>,
    rule: Rule,
    report: &mut Report<'_>,
) -> Vec<Node> {
    check_conversations(&mut conversations, report);
    check_links(&conversations, report);
    let (mut nodes, mut ids) = (Vec::new(), HashSet::default());
    for (index, mut conversation) in conversations.into_iter().enumerate() {
        let is_first = ids.insert(conversation.id);
        let name = if is_first {
            conversation.id.to_string()
        } else {
            format!("{}#{index}", conversation.id)
        };
        let title = Some(conversation.title.clone()).filter(|title| !title.is_empty());
        let mut start = Node {
            head: NodeHead {
                id: Named::new(name, conversation.span),
                title,
                ..NodeHead::default()
            },
            steps: Vec::new(),
        };
        if let Some(root) = root(&conversation).map(|index| &mut conversation.entries[index]) {
            start.head.root = is_first.then(|| node_name((conversation.id, root.id)));
            start.head.gate.condition = Option::<Logic>::clone(&root.gate.condition);
            start.steps =
                std::mem::take(&mut root.opening).into_iter().chain(fork(root, rule)).collect();
        }
        start.head.fields = conversation.fields;
        nodes.push(start);
        nodes.extend(conversation.entries.into_iter().filter(|_| is_first).map(|entry| {
            let (id, links) = (
                Named::new(node_name((conversation.id, entry.id)), entry.span),
                fork(&entry, rule),
            );
            let head = NodeHead {
                id,
                gate: entry.gate,
                fields: entry.fields,
                counting: entry.counting,
                is_entry: true,
                ..NodeHead::default()
            };
            Node { head, steps: entry.steps.into_iter().chain(links).collect() }
        }));
    }
    nodes
}

/// The first root, or without one the first entry.
fn root(conversation: &Conversation) -> Option<usize> {
    conversation
        .entries
        .iter()
        .position(|entry| entry.is_root)
        .or((!conversation.entries.is_empty()).then_some(0))
}

fn fork(entry: &Entry, rule: Rule) -> Option<Step> {
    let branch = |link: &Link| Branch {
        gate: Gate { priority: link.priority, ..Gate::default() },
        body: Body::Link(Named::new(node_name(link.to), link.span)),
        span: link.span,
    };
    (!entry.links.is_empty())
        .then(|| Fork::new(rule, entry.links.iter().map(branch).collect()).at(entry.span))
}

/// Reports duplicates and roots, and drops each entry whose id is taken.
fn check_conversations(conversations: &mut [Conversation], report: &mut Report<'_>) {
    let (mut ids, mut titles) = (HashMap::default(), HashMap::default());
    for Conversation { id, title, span, entries, .. } in conversations {
        if let Some(first) = first_with(*id, *span, &mut ids) {
            let message =
                format!("there is already a conversation {id}; links and ids lead to the first");
            report.warn(Code::Duplicate, *span, message);
            report.relate_last(first, "the first conversation with this id");
        } else if !title.is_empty()
            && let Some(first) = first_with(title.clone(), *span, &mut titles)
        {
            let message = format!(
                "there is already a conversation titled `{title}`; this one starts only by its id"
            );
            report.warn(Code::Duplicate, *span, message);
            report.relate_last(first, "the first conversation with this title");
        }
        let mut roots = entries.iter().filter(|entry| entry.is_root);
        if let Some(first) = roots.next() {
            for extra in roots {
                let message = format!("conversation {id} already has a root, and starts from that");
                report.warn(Code::Root, extra.span, message);
                report.relate_last(first.span, "the first root");
            }
        } else {
            let message =
                format!("conversation {id} has no root, so it starts from its first entry");
            report.warn(Code::Root, *span, message);
        }
        let mut seen = HashMap::default();
        entries.retain(|Entry { id: entry, span, .. }| {
            let Some(first) = first_with(*entry, *span, &mut seen) else { return true };
            let message =
                format!("conversation {id} already has an entry {entry}, so this one is ignored");
            report.warn(Code::Duplicate, *span, message);
            report.relate_last(first, "the first entry with this id");
            false
        });
    }
}

/// Where `key` was first seen. If it is new, notes that it is at `span`.
fn first_with<K: Hash + Eq>(key: K, span: Span, seen: &mut HashMap<K, Span>) -> Option<Span> {
    let known = seen.len();
    let first = *seen.entry(key).or_insert(span);
    (seen.len() == known).then_some(first)
}

/// Each entry that links can reach: those of the first conversation with each id.
fn addressed(conversations: &[Conversation]) -> Vec<(Address, &Entry)> {
    let mut ids = HashSet::default();
    let firsts = conversations.iter().filter(|conversation| ids.insert(conversation.id));
    firsts.flat_map(|it| it.entries.iter().map(|entry| ((it.id, entry.id), entry))).collect()
}

/// Reports links that lead nowhere, and entries that no root leads to.
fn check_links(conversations: &[Conversation], report: &mut Report<'_>) {
    let all = addressed(conversations);
    let entries: HashMap<Address, &Entry> = all.iter().copied().collect();
    for Conversation { id: conversation, entries: own, .. } in conversations {
        let links = own.iter().flat_map(|entry| entry.links.iter().map(|link| (entry.id, link)));
        for (id, Link { to, span, .. }) in links.filter(|(_, it)| !entries.contains_key(&it.to)) {
            let message = format!(
                "conversation {conversation}, entry {id} links to conversation {}, entry {}, which does not exist",
                to.0, to.1
            );
            report.warn(Code::UnknownNode, *span, message);
        }
    }
    let mut pending: Vec<_> =
        conversations.iter().filter_map(|it| Some((it.id, it.entries[root(it)?].id))).collect();
    let mut reached: HashSet<_> = pending.iter().copied().collect();
    while let Some(address) = pending.pop() {
        let links = entries.get(&address).into_iter().flat_map(|entry| &entry.links);
        pending.extend(links.map(|link| link.to).filter(|to| reached.insert(*to)));
    }
    for ((conversation, id), entry) in all.iter().filter(|(at, _)| !reached.contains(at)) {
        report.warn(
            Code::Unreachable,
            entry.span,
            format!("nothing leads to conversation {conversation}, entry {id}"),
        );
    }
}

/// Reports each fork that can always take a branch without menu text, so that others are never seen.
pub(super) fn check_hidden_branches(
    conversations: &[Conversation],
    help: &str,
    report: &mut Report<'_>,
) {
    let all = addressed(conversations);
    let entries: HashMap<Address, &Entry> = all.iter().rev().copied().collect();
    for ((conversation, id), entry) in all.into_iter().filter(|(_, it)| it.links.len() > 1) {
        let ways = ways_on(entry, &entries);
        let Some(place) = ways.iter().position(|way| way.is_certain && way.is_spoken) else {
            continue;
        };
        let (before, taken) = (&ways[..place], &ways[place]);
        // What is hidden inside one group is reported at that group.
        let hidden = before.iter().filter(|way| !way.is_spoken).chain(&ways[place..]);
        let hidden = hidden.filter(|way| way.link != taken.link && way.to != taken.to);
        let hidden = hidden.map(|way| way.to).collect::<HashSet<_>>().len();
        if hidden > 0 {
            let message = format!(
                "conversation {conversation}, entry {id} goes on to a branch without menu text, which hides {hidden} more"
            );
            report.warn(Code::HiddenBranches, entry.span, message).help(help);
        }
    }
}

/// An entry that a fork can go on to.
struct Way {
    to: Address,
    /// Which of the fork's own links leads there.
    link: usize,
    /// Whether no condition stands in the way.
    is_certain: bool,
    is_spoken: bool,
}

/// The ways on from an entry, in order, with each group replaced by its own.
fn ways_on(entry: &Entry, entries: &HashMap<Address, &Entry>) -> Vec<Way> {
    /// How many links of groups are followed from one fork, so that the check stays linear.
    const FOLLOWED: usize = 1000;
    // What a priority hides is meant to be hidden.
    let targets = |from: &Entry| {
        let mut targets: Vec<_> =
            from.links.iter().filter_map(|it| Some((it.to, *entries.get(&it.to)?))).collect();
        let open = targets.iter().filter(|(_, it)| it.gate.condition.is_none());
        let top = open.map(|(_, it)| it.gate.priority).max();
        targets.retain(|(_, it)| top.is_none_or(|top| it.gate.priority == top));
        targets.into_iter()
    };
    let mut pending: Vec<_> =
        targets(entry).enumerate().map(|(link, target)| (link, true, target)).rev().collect();
    let (mut ways, mut seen, mut followed) = (Vec::new(), HashSet::default(), 0);
    while let Some((link, is_certain, (to, target))) = pending.pop() {
        let is_certain = is_certain && target.gate.condition.is_none();
        if target.gate.role != Role::Group {
            ways.push(Way { to, link, is_certain, is_spoken: target.gate.role == Role::Spoken });
        } else if followed + target.links.len() <= FOLLOWED && seen.insert((to, is_certain)) {
            followed += target.links.len();
            pending.extend(targets(target).rev().map(|next| (link, is_certain, next)));
        }
    }
    ways
}
