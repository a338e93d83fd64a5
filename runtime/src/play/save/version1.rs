//! Saves of format 1, which hold an anchor for each step instead of an outline of its node.
//!
//! An anchor has the fingerprints of a few neighbours. Where the story still has those, it says what
//! they stand for, so an anchor becomes a small outline, and is found as any other is.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::memory::{Memory, StepCounts};
use super::notes::{self, Audience};
use super::place::Place;
use super::variables::spend_flag_variable;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::key::{Key, KeyMap};
use crate::base::value::Name;
use crate::host::state::{Counts, State};
use crate::model::controls::Stage;
use crate::model::line::ActorId;
use crate::play::conversation::{Bookmark, Progress};
use crate::play::wording::Memo;
use crate::story::identity::{Carry, Knowledge, Label, Outline, Spot, Step, StepRef};
use crate::story::{Destination, Kind, OpKind, Position, Story};

/// Neighbours that an anchor has on each side.
const NEIGHBOURS: usize = 3;

/// The counts of something that no outline has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    #[serde(flatten)]
    pub(super) counts: Counts,
    pub(super) of: Subject,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Subject {
    Step(Anchor),
    /// Something that is no step, such as a group of nodes.
    Key(Key),
    /// An entry in whichever graph has one of this name, as an imported save knows it.
    Entry(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Anchor {
    key: Key,
    kind: Kind,
    /// The key of its node.
    node: Key,
    #[serde(rename = "print")]
    fingerprint: Key,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    words: String,
    /// The fingerprints of its neighbours, nearest first. A seen line has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    before: Vec<Key>,
    /// For a fork, these are its branches.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    after: Vec<Key>,
}

/// The place of a conversation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct AnchoredPlace {
    stage: Stage,
    script: String,
    at: Anchor,
    progress: Progress,
    is_at_group: bool,
    calls: Vec<Anchor>,
    spent: Vec<Anchor>,
    previous: Option<(Anchor, Memo)>,
    cast: BTreeMap<String, ActorId>,
}

impl Record {
    /// Tells records of different things apart.
    pub(super) fn subject_key(&self) -> Key {
        match &self.of {
            Subject::Step(anchor) => anchor.key,
            Subject::Key(key) => *key,
            Subject::Entry(name) => Key::of(name),
        }
    }
}

/// An index of some of a story's nodes, in which anchors are looked for.
pub(super) struct Finder<'a> {
    story: &'a Story,
    nodes: &'a [Position],
    keys: OnceCell<KeyMap<Position>>,
    fingerprints: OnceCell<KeyMap<Vec<Position>>>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(story: &'a Story, nodes: &'a [Position]) -> Self {
        Self { story, nodes, keys: OnceCell::new(), fingerprints: OnceCell::new() }
    }

    /// Puts each record that can be placed into `state`, and returns the others.
    pub(super) fn settle(
        &self,
        records: &[Record],
        state: &mut State,
        notes: &mut Vec<Diagnostic>,
    ) -> Vec<Record> {
        let (story, mut counts) = (self.story, KeyMap::default());
        // What has not changed goes first, so that a guess never takes its step.
        let changed = records.iter().filter(|record| {
            let key = match &record.of {
                Subject::Key(key) => Some(*key),
                Subject::Step(anchor) => self.exact(anchor).map(|at| story.op(at).key),
                Subject::Entry(name) => story
                    .units
                    .iter()
                    .find_map(|unit| Some(unit.ops[*unit.nodes.get(name.as_str())? as usize].key)),
            };
            key.map(|key| counts.insert(key, record.counts)).is_none()
        });
        let mut unplaced = Vec::from_iter(changed.cloned());
        unplaced.retain(|record| match &record.of {
            Subject::Step(anchor) => {
                let at = self.find(anchor, record.counts, notes);
                if let Some(at) = at.filter(|_| record.counts.displayed > 0) {
                    spend_flag_variable(at, story, &mut state.variables);
                }
                let key = at.map(|at| story.op(at).key);
                let key = key.filter(|key| !counts.contains_key(key));
                key.map(|key| counts.insert(key, record.counts)).is_none()
            }
            Subject::Entry(name) => {
                let message =
                    format!("the counts of the entry `{name}` belong to something that is gone");
                notes.push(
                    Diagnostic::new(Severity::Note, Code::CountLost, "", message)
                        .with_subject(name),
                );
                true
            }
            Subject::Key(_) => true,
        });
        state.counts.extend(counts);
        unplaced
    }

    /// A saved conversation in today's terms, and where it goes on.
    pub(super) fn place(
        &self,
        saved: &AnchoredPlace,
        state: &mut State,
        notes: &mut Vec<Diagnostic>,
    ) -> Option<(Place, Bookmark)> {
        let (mut outlines, mut candidates) = (Vec::new(), Vec::new());
        let mut refer = |anchor: &Anchor| {
            let (mut outline, offset) = self.outline(anchor, &mut candidates);
            if outline.script().is_empty() {
                outline.script = saved.script.as_str().into();
            }
            outlines.push(outline);
            StepRef(outlines.len() as u32 - 1, offset)
        };
        let at = match self.exact(&saved.at) {
            Some(at) => Spot::of(at, self.story).map(|at| refer(&self.anchor(at))),
            None if saved.at.kind == Kind::Flow => Spot::Past(refer(&saved.at)),
            None => Spot::On(refer(&saved.at)),
        };
        let calls = saved.calls.iter().map(&mut refer).collect();
        let place = Place {
            stage: saved.stage,
            at,
            progress: saved.progress.clone(),
            selected: None,
            is_at_group: saved.is_at_group,
            calls,
            spent: Vec::new(),
            previous: None,
            cast: saved.cast.clone(),
            manner: None,
            pace: None,
            command: None,
        };
        let carry =
            Carry::from_release(&outlines, None, self.story, candidates, Knowledge::Partial);
        let mut bookmark = place.find(&carry, state, notes)?;
        let mut find =
            |anchor| self.exact(anchor).or_else(|| self.find(anchor, Counts::default(), notes));
        bookmark.runner.spent =
            saved.spent.iter().filter_map(&mut find).map(|at| self.story.op(at).key).collect();
        bookmark.previous =
            saved.previous.as_ref().and_then(|(line, memo)| Some((find(line)?, memo.clone())));
        Some((place, bookmark))
    }

    /// The step that an anchor was taken of, if nothing about it or its neighbours has changed.
    fn exact(&self, anchor: &Anchor) -> Option<Position> {
        let at =
            self.with_key(anchor.key).filter(|at| self.story.op(*at).class() == anchor.kind)?;
        let is_among_same = || {
            let now = self.anchor(at);
            (now.before, now.after) == (anchor.before.clone(), anchor.after.clone())
        };
        (anchor.is_brief() || self.story.has_lasting_id(at) || is_among_same()).then_some(at)
    }

    /// The step that an anchor most likely means, where it has changed.
    fn find(
        &self,
        anchor: &Anchor,
        counts: Counts,
        notes: &mut Vec<Diagnostic>,
    ) -> Option<Position> {
        if anchor.is_brief() {
            return if let [only] = self.with_fingerprint(anchor.fingerprint) {
                Some(*only)
            } else {
                None
            };
        }
        let mut candidates = Vec::new();
        let (outline, offset) = self.outline(anchor, &mut candidates);
        let step = StepRef(0, offset);
        let memory =
            Memory { release: None, nodes: vec![outline], counts: vec![StepCounts(step, counts)] };
        let carry =
            Carry::from_release(&memory.nodes, None, self.story, candidates, Knowledge::Partial);
        notes.extend(notes::of_counts(&memory, &[], &carry, Audience::Game));
        Some(carry.partner(step)?.at)
    }

    /// The anchor that format 1 has for a step, without its words.
    fn anchor(&self, at: Position) -> Anchor {
        let (story, op) = (self.story, self.story.op(at));
        let near = |ops: &mut dyn Iterator<Item = u32>| {
            let ops = ops
                .map(|op| story.op(at.with(op)))
                .filter(|op| !matches!(op.class(), Kind::Flow | Kind::Fork));
            ops.take(NEIGHBOURS).map(|op| op.fingerprint).collect()
        };
        let after = match &op.kind {
            OpKind::Fork(fork) => near(&mut fork.branches.iter().copied()),
            _ => near(&mut (at.op + 1..story.node_op(at).ops.end)),
        };
        let (node, before) = (story.op(story.entrance(at)).key, near(&mut (op.node..at.op).rev()));
        Anchor {
            key: op.key,
            kind: op.class(),
            node,
            fingerprint: op.fingerprint,
            words: String::new(),
            before,
            after,
        }
    }

    /// What an anchor tells of its node, and its own offset in that. Adds the nodes that may be that one to `candidates`.
    fn outline(&self, anchor: &Anchor, candidates: &mut Vec<Position>) -> (Outline, u32) {
        let story = self.story;
        if let Some(at) = self.exact(anchor) {
            return (Outline::of(story.entrance(at), story), at.op - story.op(at).node);
        }
        let home = self.with_key(anchor.node);
        let all = anchor.before.iter().chain(&anchor.after).chain([&anchor.fingerprint]);
        let rare =
            all.map(|it| self.with_fingerprint(*it)).filter(|alike| alike.len() <= NEIGHBOURS);
        candidates.extend(home.into_iter().chain(rare.flatten().map(|at| story.entrance(*at))));

        let address = home.map_or_else(
            || self.lost_address(anchor.node),
            |it| story.address(Destination::Node(it)),
        );
        let neighbour = |fingerprint: &Key| {
            self.step(*fingerprint, home).unwrap_or_else(|| unknown(Label::Line, *fingerprint))
        };
        let mut steps = Vec::from_iter(anchor.before.iter().rev().map(neighbour));
        // The end of a branch or a node is known only by what it follows.
        steps.extend((anchor.kind != Kind::Flow).then(|| self.own_step(anchor, home, &address)));
        // The node's own fingerprint comes first among those of a step that is near its top.
        let is_near_top = anchor.before.len() < NEIGHBOURS || steps[0].label == Label::Node;
        match steps.first_mut() {
            Some(first) if is_near_top => first.label = Label::Node,
            first => {
                first.into_iter().for_each(|first| first.follows_gap = true);
                steps.insert(0, unknown(Label::Node, anchor.node));
            }
        }
        let offset = steps.len() as u32 - 1;
        steps.extend(anchor.after.iter().map(neighbour).filter(|step| step.label != Label::Node));
        for (step, index) in steps.iter_mut().zip(0..) {
            step.offset = index;
            step.depth =
                u16::from(index > 0) + u16::from(anchor.kind == Kind::Fork && index > offset);
            if step.depth == 2 && !step.label.is_branch() {
                step.label = Label::Option;
            }
        }
        let is_entry = home.map_or(address.contains(':'), |node| story.node_op(node).head.is_entry);
        (
            Outline {
                address,
                is_entry,
                is_flat: true,
                is_partial: true,
                steps,
                ..Outline::default()
            },
            offset,
        )
    }

    fn own_step(&self, anchor: &Anchor, home: Option<Position>, address: &str) -> Step {
        let label = match anchor.kind {
            Kind::Node => Label::Node,
            Kind::Line => Label::Line,
            Kind::Action => Label::Do,
            Kind::Ask => Label::Ask,
            Kind::Jump => Label::Jump,
            Kind::Call => Label::Call,
            Kind::Fork => {
                return unknown(
                    if anchor.fingerprint == Key::of("menu") { Label::Menu } else { Label::Fork },
                    anchor.key,
                );
            }
            Kind::Branch if anchor.words.is_empty() => Label::Once,
            Kind::Branch => Label::Option,
            Kind::Flow => Label::Flow,
        };
        // Where every script knows a node by its name alone, the words start with the speaker.
        let words = anchor
            .words
            .split_once(": ")
            .filter(|_| !address.contains('/'))
            .map_or(&*anchor.words, |it| it.1);
        let step = self.step(anchor.fingerprint, home).unwrap_or_else(|| match words {
            "" => unknown(label, anchor.fingerprint),
            _ => Step::new(label, words.trim()),
        });
        // A line's words may be elsewhere only because they always were.
        Step {
            has_twin: step.has_twin || home.is_some() && label == Label::Line,
            is_once: anchor.kind == Kind::Branch,
            ..step
        }
    }

    /// What a fingerprint stands for, if the story has a step with it or a node that it jumps to.
    fn step(&self, fingerprint: Key, home: Option<Position>) -> Option<Step> {
        let (story, alike) = (self.story, self.with_fingerprint(fingerprint));
        let at = *alike
            .iter()
            .take(256)
            .find(|at| Some(story.entrance(**at)) == home)
            .or(alike.first())?;
        let step = match story.op(at).fingerprint == fingerprint {
            true => Step::of(at, story)?,
            false => Step::new(Label::Jump, &story.address(story.destination(at))),
        };
        Some(Step { id: None, has_twin: alike.len() > 1, ..step })
    }

    /// The address of a node that is gone, if the manifest or a recorded patch names it.
    fn lost_address(&self, node: Key) -> Name {
        let has_key = |address: &Name| {
            let (script, name) = address.rsplit_once('/').unwrap_or(("", address));
            crate::story::key_of_node(script, name) == node
        };
        let migrations = &self.story.migrations;
        let moves = migrations.patches.iter().map(|patch| &patch.moves).chain([&migrations.moves]);
        let named = moves.flat_map(|moves| moves.nodes.keys().chain(moves.steps.keys()));
        named
            .chain(migrations.resume.keys())
            .find(|it| has_key(it))
            .cloned()
            .unwrap_or_else(|| node.to_string().into())
    }

    fn positions(&self) -> impl DoubleEndedIterator<Item = Position> {
        self.nodes
            .iter()
            .flat_map(|node| self.story.node_op(*node).ops.clone().map(|op| node.with(op)))
    }

    fn with_key(&self, key: Key) -> Option<Position> {
        // Of two with one key, the first stays.
        let keys = self
            .keys
            .get_or_init(|| self.positions().rev().map(|at| (self.story.op(at).key, at)).collect());
        keys.get(&key).copied()
    }

    /// The steps with a fingerprint; or if it is that of a jump that no step makes any more, its node.
    fn with_fingerprint(&self, fingerprint: Key) -> &[Position] {
        let fingerprints = self.fingerprints.get_or_init(|| {
            let mut all = KeyMap::<Vec<_>>::default();
            for at in self.positions() {
                all.entry(self.story.op(at).fingerprint).or_default().push(at);
            }
            for node in self.nodes {
                let jump = Key::of("jump").and(&self.story.node_op(*node).head.id.name);
                all.entry(jump).or_insert_with(|| vec![*node]);
            }
            all
        });
        fingerprints.get(&fingerprint).map_or(&[], Vec::as_slice)
    }
}

impl Anchor {
    fn is_brief(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

/// A step of which nothing is known but that it is unlike any other.
fn unknown(label: Label, fingerprint: Key) -> Step {
    Step { content: fingerprint, target: None, ..Step::new(label, "") }
}
