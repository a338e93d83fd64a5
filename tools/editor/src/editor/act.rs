//! Does what the panels and the shortcuts ask.

use std::path::Path;

use cueline::talks::Database;
use egui::Context;

use super::Editor;
use super::files::{Dialog, Next, Purpose};
use crate::document::{
    self, Address, Command, Gesture, Lookup, Refusal, Subject, clipboard, layout,
};
use crate::ui::verbs::Verb;
use crate::ui::{Action, Reveal};

/// A pause in typing of this many seconds starts a new step to undo.
const PAUSE: f64 = 1.5;

impl Editor {
    pub(super) fn act(&mut self, action: Action, context: &Context) {
        match action {
            Action::Edit(command) => self.edit(command, None),
            Action::Amend(command, gesture) => self.edit(command, Some(gesture)),
            Action::Do(verb) => self.perform(verb, context),
            Action::Paste(text) => match Database::parse("", text.as_bytes()) {
                Ok(copied) => self.paste(copied),
                Err(_) => self.view.tell(Refusal::NothingCopied.to_string(), self.now),
            },
            Action::Open(path) => self.leave_for(Next::Open(path)),
            Action::OpenText(path, line) => self.open_text(&path, line),
            Action::Refuse(why) => self.view.tell(why, self.now),
            Action::TakeTheirs => _ = self.session.take_theirs(),
            Action::KeepMine => self.session.keep_mine(),
        }
        context.request_repaint();
    }

    fn edit(&mut self, command: Command, gesture: Option<Gesture>) {
        use Command::*;
        // A rename is never split, since a half-typed name could be another variable's.
        if self.now - self.edited > PAUSE && !matches!(command, SetVariable(..)) {
            self.session.end_gesture();
        }
        self.edited = self.now;
        let wants_text = matches!(
            command,
            AddEntry { .. } | AddChild { .. } | AddConversation | AddActor | AddVariable
        );
        let (is_new, is_layout) =
            (wants_text || matches!(command, Paste { .. }), matches!(command, Arrange(_)));
        match self.session.apply(command, gesture) {
            Ok(subject) if is_new => {
                self.view.go_to(subject);
                self.view.wants_text = wants_text;
            }
            Ok(_) if is_layout => self.view.reveal = Some(Reveal::Everything),
            Ok(_) => {}
            Err(refusal) => self.view.tell(refusal.to_string(), self.now),
        }
    }

    fn perform(&mut self, verb: Verb, context: &Context) {
        match verb {
            Verb::New => self.leave_for(Next::New),
            Verb::Open => self.pick(Purpose::Open),
            Verb::Save => self.save(None, Next::Stay),
            Verb::SaveAs => self.pick(Purpose::Save(Next::Stay)),
            Verb::Convert => self.convert(),
            Verb::Quit => self.request_close(),
            Verb::Undo => self.travel(crate::session::Session::undo),
            Verb::Redo => self.travel(crate::session::Session::redo),
            Verb::Copy => {
                self.copied().into_iter().for_each(|it| context.copy_text(it.to_string()));
            }
            Verb::Cut => {
                [Verb::Copy, Verb::Delete].into_iter().for_each(|it| self.perform(it, context));
            }
            Verb::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Verb::Duplicate => self.copied().into_iter().for_each(|copied| self.paste(copied)),
            Verb::SelectAll => self.select_all(),
            Verb::Write if self.session.is_editable() => self.view.wants_text = true,
            Verb::Write | Verb::OpenText => {
                match self.view.entry().and_then(|at| self.session.source_of(at, self.view.step)) {
                    Some((path, line)) => self.open_text(&path, line),
                    None => {
                        self.view.tell("This entry is not in the file yet. Save first.", self.now);
                    }
                }
            }
            Verb::Find => self.view.search.wants_focus = true,
            Verb::Fit => self.view.reveal = Some(Reveal::Everything),
            Verb::Back => self.view.go_back(),
            Verb::Problems => self.view.shows_problems ^= true,
            Verb::NextProblem => self.next_problem(),
            Verb::Play => self.play(self.view.entry().or(self.root())),
            Verb::PlayFromStart => self.play(self.root()),
            Verb::Stop => self.preview.stop(),
            Verb::Help => self.dialog = Some(Dialog::Help),
            Verb::Delete
            | Verb::Reply
            | Verb::Continue
            | Verb::Alternative
            | Verb::Arrange
            | Verb::Renumber => {
                self.command_for(verb).into_iter().for_each(|command| self.edit(command, None));
            }
        }
    }

    fn open_text(&mut self, path: &Path, line: u32) {
        let opened = self.text_editor.open(path, line);
        let told = opened.map(|()| format!("Opening {}:{line}", crate::file::name(path)));
        self.view.tell(told.unwrap_or_else(|why| why), self.now);
    }

    /// The command that a verb means for what is selected.
    fn command_for(&mut self, verb: Verb) -> Option<Command> {
        let child = |parent, like| Command::AddChild { parent, like, at: None };
        let entry = self.view.entry();
        Some(match verb {
            Verb::Reply => child(entry.or(self.root())?, None),
            Verb::Continue => child(entry?, entry),
            Verb::Alternative => child(document::parent(self.session.database(), entry?)?, entry),
            Verb::Arrange => Command::Arrange(self.view.conversation?),
            Verb::Renumber => Command::Renumber,
            _ => match (self.view.wire.take(), &self.view.selection) {
                (Some((from, link)), _) => Command::Unlink { from, link },
                (_, Subject::Entries(conversation, entries)) => {
                    Command::Delete { conversation: *conversation, entries: entries.clone() }
                }
                _ => return None,
            },
        })
    }

    /// Undoes or redoes, and shows where.
    fn travel(&mut self, step: fn(&mut crate::session::Session) -> Option<Subject>) {
        match step(&mut self.session) {
            None | Some(Subject::Nothing) => {}
            Some(subject) => self.view.go_to(subject),
        }
    }

    fn root(&self) -> Option<Address> {
        let conversation = self.session.database().conversation(self.view.conversation?)?;
        let start = self.session.legend().and_then(|it| it.card(it.outline.start?));
        if start.is_some_and(|start| start.conversation == conversation.id) {
            return start;
        }
        let root =
            conversation.entries.iter().find(|it| it.is_root).or(conversation.entries.first())?;
        Some(Address::new(conversation.id, root.id))
    }

    fn play(&mut self, from: Option<Address>) {
        if let Some(start) = from.and_then(|at| self.session.start_name(at)) {
            self.preview.play(&start);
            self.view.wants_keys = true;
        }
    }

    fn copied(&self) -> Option<Database> {
        let Subject::Entries(conversation, entries) = &self.view.selection else { return None };
        clipboard::copy(self.session.database(), *conversation, entries)
    }

    fn paste(&mut self, copied: Database) {
        let database = self.session.database();
        let Some(open) = self.view.conversation.and_then(|id| database.conversation(id)) else {
            return;
        };
        let at = layout::vacancy(&layout::positions(open), self.canvas.drop_point());
        self.edit(Command::Paste { conversation: open.id, copied: Box::new(copied), at }, None);
    }

    fn select_all(&mut self) {
        if let Some(open) =
            self.view.conversation.and_then(|id| self.session.database().conversation(id))
        {
            self.view
                .select(Subject::Entries(open.id, open.entries.iter().map(|it| it.id).collect()));
        }
    }

    fn next_problem(&mut self) {
        let mut places =
            Vec::from_iter(self.session.problems.iter().flat_map(|it| it.places.clone()));
        let mut seen = std::collections::HashSet::new();
        places.retain(|place| seen.insert(*place));
        let current = places.iter().position(|it| Subject::from(*it) == self.view.selection);
        if let Some(next) = places.get(current.map_or(0, |index| (index + 1) % places.len())) {
            self.view.go_to((*next).into());
        }
    }
}
