//! What the user is looking at. None of it is saved, and none of it can be undone.

use std::collections::HashSet;
use std::path::PathBuf;

use cueline::talks::Database;

use super::search::Search;
use crate::document::{Address, Lookup, Subject};

/// What the canvas is to bring into view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reveal {
    Everything,
    Entry(i32),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Tab {
    #[default]
    Inspector,
    State,
}

#[derive(Default)]
pub(crate) struct View {
    /// The conversation on the canvas.
    pub(crate) conversation: Option<i32>,
    pub(crate) selection: Subject,
    /// The selected step of the selected node, in a map.
    pub(crate) step: Option<usize>,
    /// The inspector is to scroll to that step.
    pub(crate) wants_step: bool,
    /// The selected link: the entry that it leaves, and its index there.
    pub(crate) wire: Option<(Address, usize)>,
    /// The entry that is being played.
    pub(crate) lit: Option<Address>,
    /// What was selected before each jump.
    trail: Vec<Subject>,
    pub(crate) reveal: Option<Reveal>,
    /// The inspector is to put the cursor in its main field.
    pub(crate) wants_text: bool,
    /// The cursor is to leave any field, so that keys reach the preview.
    pub(crate) wants_keys: bool,
    pub(crate) is_on_menu_text: bool,
    pub(crate) tab: Tab,
    pub(crate) shows_problems: bool,
    pub(crate) search: Search,
    /// The scripts of the project.
    pub(crate) files: Vec<PathBuf>,
    /// The last message for the status bar, and its time.
    pub(crate) notice: Option<(String, f64)>,
}

impl View {
    /// The selected entry, if it is one alone.
    pub(crate) fn entry(&self) -> Option<Address> {
        match &self.selection {
            Subject::Entries(conversation, entries) if entries.len() == 1 => {
                Some(Address::new(*conversation, entries[0]))
            }
            _ => None,
        }
    }

    pub(crate) fn select(&mut self, subject: Subject) {
        if let Subject::Entries(conversation, _) | Subject::Conversation(conversation) = subject {
            self.conversation = Some(conversation);
        }
        if subject != self.selection {
            (self.wire, self.is_on_menu_text) = (None, false);
            self.step = None;
        }
        self.selection = subject;
    }

    /// Selects something and brings it into view. [`go_back`](Self::go_back) returns.
    pub(crate) fn go_to(&mut self, subject: Subject) {
        if subject != self.selection {
            self.trail.push(self.selection.clone());
        }
        self.show(subject);
    }

    /// Goes to a node of a map, and to one of its steps.
    pub(crate) fn go_to_step(&mut self, subject: Subject, step: Option<usize>) {
        self.go_to(subject);
        self.step = step;
        self.wants_step = true;
    }

    pub(crate) fn go_back(&mut self) {
        if let Some(subject) = self.trail.pop() {
            self.show(subject);
        }
    }

    fn show(&mut self, subject: Subject) {
        if let Subject::Entries(_, entries) = &subject {
            self.reveal = entries.first().copied().map(Reveal::Entry);
        }
        self.tab = Tab::Inspector;
        self.select(subject);
    }

    /// The canvas follows play.
    pub(crate) fn light(&mut self, lit: Option<Address>) {
        if let Some(at) = lit.filter(|_| lit != self.lit) {
            (self.conversation, self.reveal) =
                (Some(at.conversation), Some(Reveal::Entry(at.entry)));
        }
        self.lit = lit;
    }

    pub(crate) fn tell(&mut self, message: impl Into<String>, now: f64) {
        self.notice = Some((message.into(), now));
    }

    /// Lets go of whatever the database no longer has.
    pub(crate) fn settle(&mut self, database: &Database) {
        let open = self.conversation.and_then(|id| database.conversation(id));
        self.conversation = open.or(database.conversations.first()).map(|it| it.id);
        let remains = match &mut self.selection {
            Subject::Nothing => false,
            Subject::Entries(conversation, selected) => {
                let entries =
                    database.conversation(*conversation).map_or(&[][..], |it| &it.entries);
                if let [id] = selected[..] {
                    entries.iter().any(|it| it.id == id)
                } else {
                    let ids: HashSet<_> = entries.iter().map(|it| it.id).collect();
                    selected.retain(|id| ids.contains(id));
                    !selected.is_empty()
                }
            }
            Subject::Conversation(id) => database.conversation(*id).is_some(),
            Subject::Actor(id) => database.actor(*id).is_some(),
            Subject::Variable(index) => *index < database.variables.len(),
        };
        if !remains {
            self.selection = self.conversation.map_or(Subject::Nothing, Subject::Conversation);
        }
        self.wire
            .take_if(|(from, link)| database.entry(*from).is_none_or(|it| *link >= it.links.len()));
    }
}
