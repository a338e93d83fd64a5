//! The commands on conversations, actors and variables.

use std::collections::HashSet;

use cueline::talks::{Actor, Conversation, Database, Entry, FieldValue, Variable, rhai_string};
use egui::Pos2;

use super::command::Outcome;
use super::patch::{Patch, Splice, Transaction};
use super::{Heading, Refusal, Subject};

/// Ids that are not taken, from the highest that is.
pub(super) fn fresh_ids(taken: HashSet<i32>) -> impl Iterator<Item = i32> {
    let highest = taken.iter().copied().max().unwrap_or(0).max(0);
    (highest..=i32::MAX).chain(0..highest).filter(move |id| !taken.contains(id))
}

/// `stem`, or that with the lowest number that makes it new.
fn fresh_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    [stem.to_owned()].into_iter().chain(numbered).find(|it| !is_taken(it)).unwrap_or_default()
}

/// The index of each id that an earlier one has taken.
fn repeats(ids: impl Iterator<Item = i32>) -> Vec<usize> {
    let mut seen = HashSet::new();
    ids.enumerate().filter(|(_, id)| !seen.insert(*id)).map(|(index, _)| index).collect()
}

pub(super) fn starter() -> Database {
    let mut database = Database::default();
    database.version = "1".into();
    for (id, name) in [(0, "Player"), (1, "Stranger")] {
        let actor = database.actors.push_mut(Actor::default());
        (actor.id, actor.name, actor.is_player) = (id, name.into(), id == 0);
    }
    database
}

impl Transaction<'_> {
    pub(super) fn add_conversation(&mut self) -> Subject {
        let first = |is_player| self.actors.iter().find(|it| it.is_player == is_player);
        let [other, player] = [false, true].map(|it| first(it).map_or(0, |actor| actor.id));
        let mut conversation = Conversation::default();
        let id = self.fresh_conversation_id();
        (conversation.id, conversation.actor, conversation.conversant) = (id, other, player);
        conversation.title = fresh_name("Conversation", |title| {
            self.conversations.iter().any(|it| it.title == title)
        });
        let index = self.conversations.len();
        self.apply(Patch::Conversations(Splice::insert(index, conversation)));
        // The root is the player's, so that its first child is the other's.
        self.add(index, (player, other), Pos2::ZERO);
        Subject::Conversation(id)
    }

    fn fresh_conversation_id(&self) -> i32 {
        let linked = self.links().map(|to| to.conversation);
        let taken = self.conversations.iter().map(|it| it.id).chain(linked).chain([0]);
        fresh_ids(taken.collect()).next().unwrap_or_default()
    }

    pub(super) fn set_heading(&mut self, heading: Heading) -> Outcome {
        let (id, index) = (heading.id, self.conversation_index(heading.id)?);
        if heading != Heading::from(&self.conversations[index]) {
            self.apply(Patch::Heading(index, heading));
        }
        Ok(Subject::Conversation(id))
    }

    pub(super) fn remove_conversation(&mut self, id: i32) -> Outcome {
        self.apply(Patch::Conversations(Splice::remove(self.conversation_index(id)?)));
        self.drop_links(|to| to.conversation == id);
        Ok(Subject::Conversation(id))
    }

    pub(super) fn add_actor(&mut self) -> Subject {
        let mut actor = Actor::default();
        actor.name = fresh_name("Actor", |name| self.actors.iter().any(|it| it.name == name));
        Subject::Actor(self.push_actor(actor))
    }

    /// Adds an actor under a new id, and returns that.
    pub(super) fn push_actor(&mut self, mut actor: Actor) -> i32 {
        let id = self.fresh_actor_id();
        actor.id = id;
        self.apply(Patch::Actors(Splice::insert(self.actors.len(), actor)));
        id
    }

    /// An id that would not give a new actor the lines of one who was removed.
    fn fresh_actor_id(&self) -> i32 {
        let entries = self.conversations.iter().flat_map(|it| &it.entries);
        let used = entries.flat_map(|it| [it.actor, it.conversant]);
        let taken = self.actors.iter().map(|it| it.id).chain(used);
        fresh_ids(taken.collect()).next().unwrap_or_default()
    }

    fn actor_index(&self, id: i32) -> Result<usize, Refusal> {
        self.actors.iter().position(|it| it.id == id).ok_or(Refusal::Gone)
    }

    pub(super) fn set_actor(&mut self, actor: Actor) -> Outcome {
        let (id, index) = (actor.id, self.actor_index(actor.id)?);
        if actor != self.actors[index] {
            self.apply(Patch::Actors(Splice::set(index, actor)));
        }
        Ok(Subject::Actor(id))
    }

    pub(super) fn remove_actor(&mut self, id: i32) -> Outcome {
        self.apply(Patch::Actors(Splice::remove(self.actor_index(id)?)));
        Ok(Subject::Actor(id))
    }

    pub(super) fn add_variable(&mut self) -> Subject {
        let (mut variable, index) = (Variable::default(), self.variables.len());
        variable.name = fresh_name("flag", |name| self.variables.iter().any(|it| it.name == name));
        variable.initial = FieldValue::Boolean(false);
        self.apply(Patch::Variables(Splice::insert(index, variable)));
        Subject::Variable(index)
    }

    pub(super) fn set_variable(&mut self, index: usize, variable: Variable) -> Outcome {
        let old = self.variables.get(index).ok_or(Refusal::Gone)?.clone();
        if old.name != variable.name {
            if variable.name.is_empty() {
                return Err(Refusal::Nameless);
            }
            if self.variables.iter().any(|it| it.name == variable.name) {
                return Err(Refusal::NameTaken(variable.name));
            }
            // Of two with one name, logic means the first.
            if self.variables[..index].iter().all(|it| it.name != old.name) {
                self.rename_in_logic(&old.name, &variable.name);
            }
        }
        if old != variable {
            self.apply(Patch::Variables(Splice::set(index, variable)));
        }
        Ok(Subject::Variable(index))
    }

    fn rename_in_logic(&mut self, old: &str, new: &str) {
        let [old_literal, new_literal] = [old, new].map(rhai_string);
        let mentions = |_, entry: &Entry| {
            let logic = [&entry.condition, &entry.script, &entry.sequence];
            logic.iter().any(|rhai| rhai.contains(old) || rhai.contains(&old_literal))
        };
        for conversation in 0..self.conversations.len() {
            self.edit_each(conversation, mentions, |_, entry| {
                for rhai in [&mut entry.condition, &mut entry.script, &mut entry.sequence] {
                    *rhai = renamed(rhai, old, &old_literal, &new_literal);
                }
            });
        }
    }

    pub(super) fn remove_variable(&mut self, index: usize) -> Outcome {
        self.variables.get(index).ok_or(Refusal::Gone)?;
        self.apply(Patch::Variables(Splice::remove(index)));
        Ok(Subject::Variable(index))
    }

    pub(super) fn renumber(&mut self) -> Subject {
        for index in repeats(self.actors.iter().map(|it| it.id)) {
            let mut actor = self.actors[index].clone();
            actor.id = self.fresh_actor_id();
            self.apply(Patch::Actors(Splice::set(index, actor)));
        }
        for index in repeats(self.conversations.iter().map(|it| it.id)) {
            let (old, id) =
                (Heading::from(&self.conversations[index]), self.fresh_conversation_id());
            self.edit_each(
                index,
                |_, _| true,
                |_, entry| {
                    super::clipboard::retarget(entry, |mut to| {
                        to.conversation =
                            if to.conversation == old.id { id } else { to.conversation };
                        to
                    });
                },
            );
            self.apply(Patch::Heading(index, Heading { id, ..old }));
        }
        for conversation in 0..self.conversations.len() {
            let taken = repeats(self.conversations[conversation].entries.iter().map(|it| it.id));
            for (index, id) in taken.into_iter().zip(self.fresh_entry_ids(conversation)) {
                self.edit((conversation, index), |entry| entry.id = id);
            }
        }
        Subject::Nothing
    }
}

/// Rhai with another name in `vars["…"]`, `vars.has("…")` and `vars.name`, and nowhere else.
fn renamed(rhai: &str, old: &str, old_literal: &str, new_literal: &str) -> String {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';

    let mut result = rhai.split("vars").next().unwrap_or_default().to_owned();
    let mut rest = &rhai[result.len()..];
    while let Some(after) = rest.strip_prefix("vars") {
        let is_store = !result.ends_with(is_letter);
        result.push_str("vars");
        rest = after;
        let key = ["[", ".has("].iter().find_map(|open| after.trim_start().strip_prefix(open));
        let property = after.strip_prefix('.').and_then(|it| it.strip_prefix(old));
        if let Some(tail) = key.and_then(|key| key.trim_start().strip_prefix(old_literal))
            && is_store
        {
            result.extend([&after[..after.len() - tail.len() - old_literal.len()], new_literal]);
            rest = tail;
        } else if let Some(tail) =
            property.filter(|it| !it.starts_with(|c| is_letter(c) || c == '('))
            && is_store
        {
            result.extend(["[", new_literal, "]"]);
            rest = tail;
        }
        let (plain, next) = rest.split_at(rest.find("vars").unwrap_or(rest.len()));
        result.push_str(plain);
        rest = next;
    }
    result
}
