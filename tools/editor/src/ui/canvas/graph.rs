//! What is worked out once for each change to a conversation. Entries are given by their index.

use cueline::talks::Conversation;
use egui::{Pos2, Rect};
use foldhash::HashMap;

use crate::document::layout;
use crate::session::Face;

/// How much of a tall card is brought into view.
const HEAD: f32 = 320.0;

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
    pub(super) cards: Vec<Rect>,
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
        Self::of(&Conversation::default(), None)
    }
}

impl Graph {
    pub(super) fn of(conversation: &Conversation, faces: Option<&[Face]>) -> Self {
        let cards: Vec<_> = match faces {
            Some(faces) => faces.iter().map(|face| face.rect).collect(),
            None => layout::positions(conversation).into_iter().map(layout::card).collect(),
        };
        let indexes = layout::indexes(conversation);
        // Nobody has placed the cards of nodes, so a link within their column is one that loops.
        let leads_on =
            |offset: egui::Vec2| is_onward(offset) && (faces.is_none() || offset.x > 0.0);
        let entries = || conversation.entries.iter().enumerate();
        let shown =
            Vec::from_iter(entries().filter(|(at, it)| indexes[&it.id] == *at).map(|(at, _)| at));
        let routes = entries().map(|(from, entry)| {
            let route = |link: &cueline::talks::Link| match indexes.get(&link.dest_entry) {
                _ if link.dest_conversation != conversation.id => Route::Away,
                Some(to) if leads_on(cards[*to].min - cards[from].min) => Route::Onward(*to),
                Some(to) => Route::Back(*to),
                None => Route::Away,
            };
            entry.links.iter().map(route).collect()
        });
        let bounds = shown.iter().map(|index| cards[*index]).reduce(Rect::union);
        Self {
            routes: routes.collect(),
            bounds: bounds.unwrap_or(layout::card(Pos2::ZERO)),
            root: entries().find(|(_, it)| it.is_root).map(|(at, _)| head(cards[at])),
            cards,
            indexes,
            shown,
        }
    }

    /// The top of an entry's card, or the part with the row that is nearest above a step.
    pub(super) fn part_to_show(
        &self,
        id: i32,
        faces: Option<&[Face]>,
        step: Option<usize>,
    ) -> Option<Rect> {
        let index = *self.indexes.get(&id)?;
        let row = faces.and_then(|faces| faces[index].rows.iter().rfind(|row| row.step <= step));
        let (card, past) = (self.cards[index], row.map_or(0.0, |row| row.bottom() - HEAD));
        Some(head(card.with_min_y(card.top() + past.max(0.0))))
    }

    /// The nearest entry in a direction. One that is linked with `from` is much preferred.
    pub(super) fn neighbour(&self, from: usize, direction: egui::Vec2) -> Option<usize> {
        let leads = |from: usize, to| self.routes[from].contains(&Route::Onward(to));
        let scored = self.shown.iter().filter_map(|to| {
            let offset = self.cards[*to].min - self.cards[from].min;
            let (ahead, aside) = (offset.dot(direction), offset.dot(direction.rot90()).abs());
            let is_linked = direction.x != 0.0 && (leads(from, *to) || leads(*to, from));
            (ahead > 20.0)
                .then_some((*to, (ahead + 4.0 * aside) * if is_linked { 0.001 } else { 1.0 }))
        });
        scored.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(to, _)| to)
    }
}

fn head(card: Rect) -> Rect {
    card.with_max_y(card.bottom().min(card.top() + HEAD))
}

/// Whether a card at this offset is in a later column, or further down in the same one.
fn is_onward(offset: egui::Vec2) -> bool {
    offset.x > layout::CARD.x / 2.0 || (offset.x > -layout::CARD.x / 2.0 && offset.y > 0.0)
}
