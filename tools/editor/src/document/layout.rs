//! Where cards stand: columns from left to right, in the order of play.

use cueline::talks::{Conversation, Entry};
use egui::{Pos2, Rect, Vec2, vec2};
use foldhash::HashMap;

use super::fields;

/// The size of every card, so that no text can change the layout.
pub(crate) const CARD: Vec2 = vec2(210.0, 92.0);
/// From one column and row to the next.
pub(crate) const PITCH: Vec2 = vec2(280.0, 116.0);

pub(crate) fn card(at: Pos2) -> Rect {
    Rect::from_min_size(at, CARD)
}

/// The index of the entry that each id names.
pub(crate) fn indexes(conversation: &Conversation) -> HashMap<i32, usize> {
    conversation.entries.iter().enumerate().rev().map(|(index, it)| (it.id, index)).collect()
}

/// The position of each entry. Those without one of their own are laid out below the rest.
pub(crate) fn positions(conversation: &Conversation) -> Vec<Pos2> {
    let stored: Vec<_> = conversation.entries.iter().map(fields::position).collect();
    if let Some(all) = stored.iter().copied().collect() {
        return all;
    }
    let top = stored.iter().flatten().map(|at| at.y + PITCH.y).reduce(f32::max).unwrap_or(0.0);
    let automatic = arranged(conversation).into_iter().map(|at| at + vec2(0.0, top));
    stored.into_iter().zip(automatic).map(|(stored, at)| stored.unwrap_or(at)).collect()
}

/// A position for each entry, such that no two overlap and only links that go back lead left.
pub(super) fn arranged(conversation: &Conversation) -> Vec<Pos2> {
    in_columns(conversation, PITCH.x, |_| PITCH.y)
}

/// Arranges cards in columns that are `pitch` apart. `room` is the height that the entry at an index takes.
pub(crate) fn in_columns(
    conversation: &Conversation,
    pitch: f32,
    room: impl Fn(usize) -> f32,
) -> Vec<Pos2> {
    let Walk { entered, left, onward, .. } = Walk::of(conversation);
    let mut columns = vec![0; entered.len()];
    for from in left.into_iter().rev() {
        for to in &onward[from] {
            columns[*to] = columns[*to].max(columns[from] + 1);
        }
    }
    // An entry takes the first height, from its parent's on, that is free from there to its column.
    let (mut tops, mut free) = (vec![0.0; entered.len()], vec![0.0; entered.len()]);
    let mut bottom = 0.0f32;
    for (entry, parent) in entered {
        let (first, least) = parent.map_or((0, bottom), |it| (columns[it] + 1, tops[it]));
        let spanned = &mut free[first..=columns[entry]];
        tops[entry] = spanned.iter().copied().fold(least, f32::max);
        spanned.fill(tops[entry] + room(entry));
        bottom = bottom.max(tops[entry] + room(entry));
    }
    let at = |(column, top)| Pos2::new(column as f32 * pitch, top);
    columns.into_iter().zip(tops).map(at).collect()
}

/// The first spot from `wanted` down where a card touches no other.
pub(crate) fn vacancy(taken: &[Pos2], mut wanted: Pos2) -> Pos2 {
    let mut column: Vec<_> = taken.iter().filter(|at| (at.x - wanted.x).abs() < CARD.x).collect();
    column.sort_by(|one, other| one.y.total_cmp(&other.y));
    for at in column {
        if (at.y - wanted.y).abs() < CARD.y {
            wanted.y = at.y + PITCH.y;
        }
    }
    wanted
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Due,
    Open,
    Done,
}

/// A depth-first walk from the roots, and then from whatever they do not reach. All are indexes.
struct Walk {
    /// Each entry as it was entered, and from which.
    entered: Vec<(usize, Option<usize>)>,
    left: Vec<usize>,
    /// The links of each entry that do not go back.
    onward: Vec<Vec<usize>>,
    visits: Vec<Visit>,
    /// For each entry, the last fork to offer it.
    offered_by: Vec<Option<usize>>,
}

impl Walk {
    fn of(conversation: &Conversation) -> Self {
        let (entries, indexes) = (&conversation.entries, indexes(conversation));
        let targets = |entry: &Entry| {
            let own = entry.links.iter().filter(|it| it.dest_conversation == conversation.id);
            own.filter_map(|link| indexes.get(&link.dest_entry).copied()).collect()
        };
        let mut walk = Self {
            entered: Vec::new(),
            left: Vec::new(),
            onward: entries.iter().map(targets).collect(),
            visits: vec![Visit::Due; entries.len()],
            offered_by: vec![None; entries.len()],
        };
        let roots = (0..entries.len()).filter(|index| entries[*index].is_root);
        roots.chain(0..entries.len()).for_each(|start| walk.from(start));
        walk
    }

    fn from(&mut self, start: usize) {
        let mut path = Vec::from_iter(self.enter(start, None).then_some((start, 0)));
        while let Some((from, link)) = path.pop() {
            if let Some(to) = self.onward[from].get(link).copied() {
                path.push((from, link + 1));
                path.extend(self.enter(to, Some(from)).then_some((to, 0)));
            } else {
                self.visits[from] = Visit::Done;
                self.left.push(from);
            }
        }
    }

    /// Returns whether the entry is new. A link goes back if it closes a loop, or offers again what
    /// a fork on the way here offers. So the options of a menu stay in one column.
    fn enter(&mut self, entry: usize, parent: Option<usize>) -> bool {
        if self.visits[entry] != Visit::Due {
            return false;
        }
        self.visits[entry] = Visit::Open;
        self.entered.push((entry, parent));
        let (is_fork, is_open) =
            (self.onward[entry].len() > 1, |it: usize| self.visits[it] == Visit::Open);
        self.onward[entry]
            .retain(|to| !(is_open(*to) || (is_fork && self.offered_by[*to].is_some_and(is_open))));
        for to in self.onward[entry].iter().filter(|_| is_fork) {
            self.offered_by[*to] = Some(entry);
        }
        true
    }
}
