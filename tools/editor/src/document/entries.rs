//! The commands on entries and links.

use std::collections::HashSet;

use cueline::talks::{Entry, Link};
use egui::{Pos2, Vec2, vec2};

use super::command::Outcome;
use super::patch::{Patch, Splice, Transaction};
use super::records::fresh_ids;
use super::{Address, Lookup, Refusal, Subject, fields, layout};

impl Transaction<'_> {
    pub(super) fn set_entry(&mut self, conversation: i32, entry: Entry) -> Outcome {
        let address = Address::new(conversation, entry.id);
        let at @ (conversation, index) = self.entry_index(address)?;
        if entry.is_root && !self.conversations[conversation].entries[index].is_root {
            self.pin(conversation);
            self.edit_each(conversation, |_, it| it.is_root, |_, it| it.is_root = false);
        }
        self.edit(at, |old| {
            let pinned = fields::position(old).filter(|_| fields::position(&entry).is_none());
            *old = entry;
            pinned.into_iter().for_each(|at| fields::set_position(old, at));
        });
        Ok(address.into())
    }

    pub(super) fn add_entry(&mut self, conversation: i32, at: Pos2) -> Outcome {
        let index = self.conversation_index(conversation)?;
        let heading = &self.conversations[index];
        let cast = (heading.actor, heading.conversant);
        self.pin(index);
        Ok(self.add(index, cast, at).into())
    }

    pub(super) fn add_child(
        &mut self,
        parent: Address,
        like: Option<Address>,
        at: Option<Pos2>,
    ) -> Outcome {
        let from @ (conversation, index) = self.entry_index(parent)?;
        let model = self.entry(like.unwrap_or(parent)).ok_or(Refusal::Gone)?;
        let cast = match like {
            Some(_) => (model.actor, model.conversant),
            None => (model.conversant, model.actor),
        };
        let taken = self.pin(conversation);
        let beside = || layout::vacancy(&taken, taken[index] + vec2(layout::PITCH.x, 0.0));
        let child = self.add(conversation, cast, at.unwrap_or_else(beside));
        self.edit(from, |it| it.links.push(Link::new(child.conversation, child.entry)));
        Ok(child.into())
    }

    /// Adds an entry with this speaker and listener. The first of a conversation is its root.
    pub(super) fn add(&mut self, conversation: usize, cast: (i32, i32), at: Pos2) -> Address {
        let mut entry = Entry::default();
        entry.id = self.fresh_entry_ids(conversation).next().unwrap_or_default();
        entry.is_root = self.conversations[conversation].entries.is_empty();
        (entry.actor, entry.conversant) = cast;
        fields::set_position(&mut entry, at);
        let address = Address::new(self.conversations[conversation].id, entry.id);
        self.push(conversation, entry);
        address
    }

    pub(super) fn push(&mut self, conversation: usize, entry: Entry) {
        let end = self.conversations[conversation].entries.len();
        self.apply(Patch::Entries(conversation, Splice::insert(end, entry)));
    }

    /// Ids that no entry has, and that no broken link would take for its own.
    pub(super) fn fresh_entry_ids(&self, conversation: usize) -> impl Iterator<Item = i32> + use<> {
        let own = &self.conversations[conversation];
        let linked = self.links().filter(|to| to.conversation == own.id).map(|to| to.entry);
        fresh_ids(own.entries.iter().map(|it| it.id).chain(linked).collect())
    }

    pub(super) fn links(&self) -> impl Iterator<Item = Address> {
        let entries = self.conversations.iter().flat_map(|it| &it.entries);
        entries.flat_map(|it| &it.links).map(Address::of)
    }

    pub(super) fn delete(&mut self, conversation: i32, entries: Vec<i32>) -> Outcome {
        let index = self.conversation_index(conversation)?;
        self.pin(index);
        let indexes = layout::indexes(&self.conversations[index]);
        let doomed: HashSet<_> = entries.iter().filter_map(|id| indexes.get(id)).collect();
        for at in
            (0..self.conversations[index].entries.len()).rev().filter(|at| doomed.contains(at))
        {
            self.apply(Patch::Entries(index, Splice::remove(at)));
        }
        let ids: HashSet<_> = entries.iter().collect();
        self.drop_links(|to| to.conversation == conversation && ids.contains(&to.entry));
        Ok(Subject::Entries(conversation, entries))
    }

    pub(super) fn drop_links(&mut self, is_gone: impl Fn(Address) -> bool) {
        for conversation in 0..self.conversations.len() {
            self.edit_each(
                conversation,
                |_, entry| entry.links.iter().any(|link| is_gone(Address::of(link))),
                |_, entry| fields::retain_links(entry, |_, link| !is_gone(Address::of(link))),
            );
        }
    }

    pub(super) fn shift(&mut self, conversation: i32, entries: Vec<i32>, by: Vec2) -> Outcome {
        let index = self.conversation_index(conversation)?;
        let (positions, ids) = (self.pin(index), HashSet::<&i32>::from_iter(&entries));
        self.edit_each(
            index,
            |_, entry| ids.contains(&entry.id),
            |at, entry| fields::set_position(entry, positions[at] + by),
        );
        Ok(Subject::Entries(conversation, entries))
    }

    pub(super) fn arrange(&mut self, conversation: i32) -> Outcome {
        let index = self.conversation_index(conversation)?;
        let positions = layout::arranged(&self.conversations[index]);
        self.edit_each(
            index,
            |at, entry| fields::position(entry) != Some(positions[at]),
            |at, entry| fields::set_position(entry, positions[at]),
        );
        Ok(Subject::Conversation(conversation))
    }

    /// Stores the positions that are only automatic so far, since those would jump when the graph
    /// changes. Returns every position.
    pub(super) fn pin(&mut self, conversation: usize) -> Vec<Pos2> {
        let positions = layout::positions(&self.conversations[conversation]);
        self.edit_each(
            conversation,
            |_, entry| fields::position(entry).is_none(),
            |at, entry| fields::set_position(entry, positions[at]),
        );
        positions
    }

    pub(super) fn link(&mut self, from: Address, to: Address) -> Outcome {
        self.entry_index(to)?;
        self.edit_links(from, |entry| {
            if entry.links.iter().any(|link| Address::of(link) == to) {
                return Err(Refusal::Linked);
            }
            entry.links.push(Link::new(to.conversation, to.entry));
            Ok(())
        })
    }

    pub(super) fn unlink(&mut self, from: Address, link: usize) -> Outcome {
        self.edit_links(from, |entry| {
            entry.links.get(link).ok_or(Refusal::Gone)?;
            fields::retain_links(entry, |index, _| index != link);
            Ok(())
        })
    }

    pub(super) fn reorder(&mut self, from: Address, link: usize, to: usize) -> Outcome {
        self.edit_links(from, |entry| {
            entry.links.get(link.max(to)).ok_or(Refusal::Gone)?;
            let moved = entry.links.remove(link);
            entry.links.insert(to, moved);
            Ok(())
        })
    }

    fn edit_links(
        &mut self,
        from: Address,
        change: impl FnOnce(&mut Entry) -> Result<(), Refusal>,
    ) -> Outcome {
        let (at, mut outcome) = (self.entry_index(from)?, Ok(()));
        self.pin(at.0);
        self.edit(at, |entry| outcome = change(entry));
        outcome.map(|()| from.into())
    }
}
