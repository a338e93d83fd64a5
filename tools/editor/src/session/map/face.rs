//! What the card of a text script's node shows, and where it stands.

use std::ops::Range;

use cueline::Node;
use cueline::talks::Conversation;
use cueline::tools::outline::{Step, StepKind};
use egui::{Pos2, Rect, Vec2, pos2, vec2};

use super::Legend;
use crate::document::layout;

/// How many of a node's first lines its card shows.
const OPENING_LINES: usize = 3;
/// How many characters fit across a card. A longer text wraps, once.
const SHORT_LINE: usize = 40;
const WIDTH: f32 = 300.0;
/// The room between one card and the next.
const GAP: Vec2 = vec2(64.0, 24.0);

/// The card of a node: its first lines, all of its options, and each way out of it.
#[derive(Debug)]
pub(crate) struct Face {
    pub(crate) title: String,
    /// Whether it shares its title with other nodes, of which one is picked.
    pub(crate) is_in_group: bool,
    /// How many lines the node has, shown or not.
    pub(crate) lines: usize,
    pub(crate) rows: Vec<Row>,
    /// Where it stands in the graph.
    pub(crate) rect: Rect,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) look: Look,
    pub(crate) text: String,
    /// How many branches it is inside.
    pub(crate) indent: usize,
    /// From the top of the card.
    pub(crate) top: f32,
    /// How many rows of text it has room for.
    pub(crate) height: usize,
    /// The step that it shows. `None` is the node's own condition.
    pub(crate) step: Option<usize>,
    /// The jump or call that leaves from it.
    pub(super) exit: Option<usize>,
    /// The links of the entry that leave from it: one, or one for each member of a group.
    pub(crate) links: Range<usize>,
    /// The node that it leads to, and that node's script if it is another.
    pub(crate) target: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Look {
    Line,
    Option,
    /// When the option above it is open.
    OptionCondition,
    /// Any other condition, a jump, a call or an action.
    Logic,
}

/// An option or another branch of the node whose face is being made.
struct Branch<'a> {
    step: &'a Step,
    at: usize,
    row: Option<usize>,
}

impl Row {
    /// The height of one row of text.
    pub(crate) const HEIGHT: f32 = 19.0;

    pub(crate) fn bottom(&self) -> f32 {
        self.top + self.height as f32 * Self::HEIGHT
    }
}

impl Face {
    pub(crate) const HEADER: f32 = 24.0;
    const MARGIN: f32 = 4.0;

    /// `nodes` are all of the story's. The face has no links and no position yet.
    pub(super) fn of(index: usize, nodes: &[Node<'_>], legend: &Legend) -> Self {
        let node = &legend.outline.nodes[index];
        let mut face = Self {
            title: node.title.clone(),
            is_in_group: nodes[index].title().is_some_and(|it| it != nodes[index].name()),
            lines: node.steps.iter().filter(|step| step.kind == StepKind::Line).count(),
            rows: Vec::new(),
            rect: Rect::ZERO,
        };
        if !node.condition.is_empty() {
            face.push(Look::Logic, node.condition.clone(), 0, None);
        }
        // The branches that the step is inside.
        let mut around: Vec<Branch<'_>> = Vec::new();
        let mut shown = 0;
        for (at, step) in node.steps.iter().enumerate() {
            around.truncate(step.depth);
            match step.kind {
                StepKind::Line => {
                    let next = node.steps.get(at + 1).filter(|next| next.depth == step.depth);
                    if shown < OPENING_LINES || next.is_some_and(|it| it.kind == StepKind::Option) {
                        face.push_branches(&mut around);
                        face.push(Look::Line, legend.words(step), step.depth, Some(at));
                        shown += 1;
                    }
                }
                StepKind::Option => {
                    face.push_branches(&mut around);
                    around.push(Branch { step, at, row: Some(face.rows.len()) });
                    face.push(Look::Option, legend.words(step), step.depth, Some(at));
                    if !step.condition.is_empty() {
                        let condition = step.condition.clone();
                        face.push(Look::OptionCondition, condition, step.depth + 1, Some(at));
                    }
                    shown = OPENING_LINES;
                }
                StepKind::Branch => around.push(Branch { step, at, row: None }),
                StepKind::Jump | StepKind::Call => {
                    let row = face.exit_row(step, at, &mut around);
                    row.exit = Some(at);
                    row.target = step
                        .targets
                        .first()
                        .map_or_else(String::new, |to| name(*to, index, nodes, legend));
                }
                StepKind::Action | StepKind::End => {}
            }
        }
        // A node that says nothing is known by what it does.
        if face.rows.iter().all(|row| row.step.is_none()) {
            let actions =
                node.steps.iter().enumerate().filter(|(_, it)| it.kind == StepKind::Action);
            for (at, step) in actions.take(OPENING_LINES) {
                face.push(Look::Logic, step.text.clone(), 0, Some(at));
            }
        }
        face.measure();
        face
    }

    fn push(&mut self, look: Look, text: String, indent: usize, step: Option<usize>) -> &mut Row {
        let (top, height, exit, links, target) = Default::default();
        self.rows.push_mut(Row { look, text, indent, top, height, step, exit, links, target })
    }

    /// Gives a row to each branch that has none yet. One with nothing to show inside never gets one.
    fn push_branches(&mut self, around: &mut [Branch<'_>]) {
        for branch in around.iter_mut().filter(|branch| branch.row.is_none()) {
            branch.row = Some(self.rows.len());
            let text = if branch.step.condition.is_empty() {
                &branch.step.text
            } else {
                &branch.step.condition
            };
            self.push(Look::Logic, text.clone(), branch.step.depth, Some(branch.at));
        }
    }

    /// The row that a jump or call leaves from: that of the branch that it ends, or a new one.
    fn exit_row(&mut self, step: &Step, at: usize, around: &mut [Branch<'_>]) -> &mut Row {
        self.push_branches(around);
        let (is_jump, is_known) = (step.kind == StepKind::Jump, !step.targets.is_empty());
        let ended = around.last().and_then(|branch| branch.row);
        if let Some(row) = ended.filter(|row| is_jump && is_known && self.rows[*row].exit.is_none())
        {
            return &mut self.rows[row];
        }
        let verb = if is_jump { "then" } else { "call" };
        let text = if is_known { verb.into() } else { format!("{verb} {}", step.text) };
        self.push(Look::Logic, text, step.depth, Some(at))
    }

    /// Gives each row its place, and the card its size.
    fn measure(&mut self) {
        let mut top = Self::HEADER + Self::MARGIN;
        for row in &mut self.rows {
            let tag = if row.exit.is_some() { (row.target.chars().count() + 5).min(18) } else { 0 };
            let length = row.text.chars().count() + 2 * row.indent + tag;
            (row.top, row.height) = (top, if length > SHORT_LINE { 2 } else { 1 });
            top = row.bottom();
        }
        let height = top.max(Self::HEADER + Row::HEIGHT) + Self::MARGIN;
        self.rect = Rect::from_min_size(Pos2::ZERO, vec2(WIDTH, height));
    }

    /// The row that a link of the entry leaves from.
    pub(crate) fn row_of_link(&self, link: usize) -> Option<&Row> {
        self.rows.get(self.rows.partition_point(|row| row.links.end <= link))
    }
}

/// What the card of the node `from` calls the node `to`.
fn name(to: usize, from: usize, nodes: &[Node<'_>], legend: &Legend) -> String {
    let is_near = nodes[to].script() == nodes[from].script();
    if is_near { legend.outline.nodes[to].title.clone() } else { legend.title(to) }
}

/// Puts linked cards in columns, in the order of play, and the others in a block below those.
pub(super) fn arrange(conversation: &Conversation, faces: &mut [Face]) {
    let mut is_linked = vec![false; faces.len()];
    for (from, entry) in conversation.entries.iter().enumerate() {
        let own = entry.links.iter().filter(|it| it.dest_conversation == conversation.id);
        for to in own.map(|link| link.dest_entry as usize).filter(|to| *to != from) {
            is_linked[from] = true;
            is_linked[to] = true;
        }
    }
    // The start stands at the top, even if it leads nowhere.
    let start = conversation.entries.iter().position(|entry| entry.is_root);
    if let Some(start) = start.filter(|_| is_linked.contains(&true)) {
        is_linked[start] = true;
    }
    let height = |face: &Face| face.rect.height() + GAP.y;
    let room = |index: usize| if is_linked[index] { height(&faces[index]) } else { 0.0 };
    let linked = layout::in_columns(conversation, WIDTH + GAP.x, room);
    let bottom = linked
        .iter()
        .enumerate()
        .filter(|it| is_linked[it.0])
        .map(|(index, at)| at.y + room(index));
    let bottom = bottom.reduce(f32::max).map_or(0.0, |it| it + GAP.y);
    let loose = is_linked.iter().filter(|it| !**it).count();
    let mut columns = vec![bottom; (loose / 2).isqrt().max(3)];
    for (index, face) in faces.iter_mut().enumerate() {
        let shortest = columns.iter_mut().enumerate().min_by(|one, other| one.1.total_cmp(other.1));
        let at: Pos2 = match shortest.filter(|_| !is_linked[index]) {
            Some((column, top)) => {
                let at = pos2(column as f32 * (WIDTH + GAP.y), *top);
                *top += height(face);
                at
            }
            None => linked[index],
        };
        face.rect = face.rect.translate(at.to_vec2());
    }
}
