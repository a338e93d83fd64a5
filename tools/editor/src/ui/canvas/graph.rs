//! What is worked out once for each change to a conversation. Entries are given by their index.

use cueline::talks::Conversation;
use egui::{Pos2, Rect};
use foldhash::HashMap;

use crate::document::layout;

/// How a link is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Route {
    /// As a wire, to an entry further on.
    Onward(usize),
    /// As a tag, since the wires of loops would cross everything else.
    Back(usize),
    /// As a tag: it leads to another conversation, or nowhere.
    Away,
}

pub(super) struct Graph {
    pub(super) positions: Vec<Pos2>,
    pub(super) indexes: HashMap<i32, usize>,
    /// The entries that have cards: all but those whose id is taken.
    pub(super) shown: Vec<usize>,
    /// For each entry, the route of each of its links.
    pub(super) routes: Vec<Vec<Route>>,
    pub(super) bounds: Rect,
    pub(super) root: Option<Rect>,
}

impl Default for Graph {
    fn default() -> Self {
        Self::of(&Conversation::default())
    }
}

impl Graph {
    pub(super) fn of(conversation: &Conversation) -> Self {
        let (positions, indexes) = (layout::positions(conversation), layout::indexes(conversation));
        let entries = || conversation.entries.iter().enumerate();
        let shown =
            Vec::from_iter(entries().filter(|(at, it)| indexes[&it.id] == *at).map(|(at, _)| at));
        let routes = entries().map(|(from, entry)| {
            let route = |link: &cueline::talks::Link| match indexes.get(&link.dest_entry) {
                _ if link.dest_conversation != conversation.id => Route::Away,
                Some(to) if is_onward(positions[*to] - positions[from]) => Route::Onward(*to),
                Some(to) => Route::Back(*to),
                None => Route::Away,
            };
            entry.links.iter().map(route).collect()
        });
        let cards = shown.iter().map(|index| layout::card(positions[*index]));
        Self {
            routes: routes.collect(),
            bounds: cards.reduce(Rect::union).unwrap_or(layout::card(Pos2::ZERO)),
            root: entries().find(|(_, it)| it.is_root).map(|(at, _)| layout::card(positions[at])),
            positions,
            indexes,
            shown,
        }
    }

    pub(super) fn card(&self, id: i32) -> Option<Rect> {
        Some(layout::card(self.positions[*self.indexes.get(&id)?]))
    }

    /// The nearest entry in a direction. One that is linked with `from` is much preferred.
    pub(super) fn neighbour(&self, from: usize, direction: egui::Vec2) -> Option<usize> {
        let leads = |from: usize, to| self.routes[from].contains(&Route::Onward(to));
        let scored = self.shown.iter().filter_map(|to| {
            let offset = self.positions[*to] - self.positions[from];
            let (ahead, aside) = (offset.dot(direction), offset.dot(direction.rot90()).abs());
            let is_linked = direction.x != 0.0 && (leads(from, *to) || leads(*to, from));
            (ahead > 20.0)
                .then_some((*to, (ahead + 4.0 * aside) * if is_linked { 0.001 } else { 1.0 }))
        });
        scored.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(to, _)| to)
    }
}

/// Whether a card at this offset is in a later column, or further down in the same one.
fn is_onward(offset: egui::Vec2) -> bool {
    offset.x > layout::CARD.x / 2.0 || (offset.x > -layout::CARD.x / 2.0 && offset.y > 0.0)
}
