//! Copying and pasting. What is copied is a small database, so it travels between windows as text.

use std::collections::{HashMap, HashSet};

use cueline::talks::{Conversation, Database, Entry, FieldValue};
use egui::Pos2;

use super::command::Outcome;
use super::patch::Transaction;
use super::{Address, Lookup, Refusal, Subject, fields, layout};

/// These entries, with the actors that they name.
pub(crate) fn copy(database: &Database, conversation: i32, entries: &[i32]) -> Option<Database> {
    let (from, wanted) =
        (database.conversation(conversation)?, HashSet::<&i32>::from_iter(entries));
    let mut copied = Database::default();
    let part = copied.conversations.push_mut(Conversation::default());
    (part.id, part.title) = (from.id, from.title.clone());
    let mut cast = HashSet::new();
    for (entry, at) in from.entries.iter().zip(layout::positions(from)) {
        if wanted.contains(&entry.id) {
            let entry = part.entries.push_mut(entry.clone());
            fields::set_position(entry, at);
            cast.extend(actor_ids(entry).map(|id| *id));
        }
    }
    copied.actors = database.actors.iter().filter(|it| cast.contains(&it.id)).cloned().collect();
    Some(copied)
}

fn actor_ids(entry: &mut Entry) -> impl Iterator<Item = &mut i32> {
    let in_fields = entry.fields.iter_mut().filter_map(|field| match &mut field.value {
        FieldValue::Actor(id) => Some(id),
        _ => None,
    });
    [&mut entry.actor, &mut entry.conversant].into_iter().chain(in_fields)
}

/// Points each link somewhere else. Its priority goes with it.
pub(super) fn retarget(entry: &mut Entry, moved: impl Fn(Address) -> Address) {
    let mut titles = HashMap::new();
    for link in &mut entry.links {
        let (title, to) = (link.priority_title(), moved(Address::of(link)));
        (link.dest_conversation, link.dest_entry) = (to.conversation, to.entry);
        titles.insert(title, link.priority_title());
    }
    for field in &mut entry.fields {
        if let Some(title) = titles.get(&field.title) {
            field.title.clone_from(title);
        }
    }
}

impl Transaction<'_> {
    pub(super) fn paste(&mut self, conversation: i32, copied: Database, at: Pos2) -> Outcome {
        let index = self.conversation_index(conversation)?;
        let part = copied.conversations.into_iter().find(|it| !it.entries.is_empty());
        let part = part.ok_or(Refusal::NothingCopied)?;
        self.pin(index);
        let cast: HashMap<_, _> =
            copied.actors.into_iter().map(|it| (it.id, self.cast(it))).collect();
        let ids: Vec<_> = self.fresh_entry_ids(index).take(part.entries.len()).collect();
        let inner: HashMap<_, _> = (part.entries.iter().zip(&ids).rev())
            .map(|(it, id)| (Address::new(part.id, it.id), Address::new(conversation, *id)))
            .collect();
        // In another database, the ids of links that leave the copy mean other entries.
        let is_home = self.conversation(part.id).is_some_and(|it| it.title == part.title);
        let positions = layout::positions(&part);
        let corner = positions.iter().copied().reduce(Pos2::min).unwrap_or_default();
        let mut has_root = self.conversations[index].entries.iter().any(|it| it.is_root);
        for ((mut entry, id), position) in part.entries.into_iter().zip(&ids).zip(positions) {
            entry.id = *id;
            entry.is_root = entry.is_root && !std::mem::replace(&mut has_root, true);
            actor_ids(&mut entry).for_each(|id| *id = cast.get(id).copied().unwrap_or(*id));
            fields::retain_links(&mut entry, |_, link| {
                let to = Address::of(link);
                inner.contains_key(&to) || (is_home && self.entry(to).is_some())
            });
            retarget(&mut entry, |to| inner.get(&to).copied().unwrap_or(to));
            fields::set_position(&mut entry, at + (position - corner));
            self.push(index, entry);
        }
        Ok(Subject::Entries(conversation, ids))
    }

    /// The id of the same actor here, who is added if need be.
    fn cast(&mut self, actor: cueline::talks::Actor) -> i32 {
        let same = self
            .actors
            .iter()
            .filter(|it| it.name == actor.name && it.is_player == actor.is_player);
        let known = same.min_by_key(|it| it.id != actor.id).map(|it| it.id);
        known.unwrap_or_else(|| self.push_actor(actor))
    }
}
