//! The panels. They read the session, keep what is only a matter of looking in the [`View`], and
//! ask for everything else with an [`Action`].

pub(crate) mod bars;
mod bidi;
pub(crate) mod canvas;
pub(crate) mod fonts;
pub(crate) mod inspector;
pub(crate) mod lists;
pub(crate) mod problems;
pub(crate) mod question;
mod search;
pub(crate) mod stage;
mod style;
pub(crate) mod verbs;
mod view;
mod widgets;

use std::path::PathBuf;

use cueline::talks::Database;
use verbs::Verb;
pub(crate) use view::{Reveal, View};

use crate::document::{Command, Gesture};
use crate::session::Session;

#[derive(Debug)]
pub(crate) enum Action {
    Edit(Command),
    /// An edit that is part of a longer act, such as typing.
    Amend(Command, Gesture),
    Do(Verb),
    Paste(String),
    Open(PathBuf),
    /// Opens a text editor at this line of a file.
    OpenText(PathBuf, u32),
    /// Tells why something that was typed or picked was not taken.
    Refuse(String),
    TakeTheirs,
    KeepMine,
}

/// What every panel is given.
pub(crate) struct Panel<'a> {
    pub(crate) session: &'a Session,
    pub(crate) view: &'a mut View,
    pub(crate) actions: &'a mut Vec<Action>,
}

impl<'a> Panel<'a> {
    fn database(&self) -> &'a Database {
        self.session.database()
    }

    fn edit(&mut self, command: Command) {
        self.actions.push(Action::Edit(command));
    }

    fn perform(&mut self, verb: Verb) {
        self.actions.push(Action::Do(verb));
    }
}
