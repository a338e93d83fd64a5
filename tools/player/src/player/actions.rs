//! What each row and button does.

use cueline::{AutoAdvance, Input, Stage};
use cueline_presenters::cueline_view::{PlayerLabel as Label, TextField};

use super::Player;
use crate::notes::{self, Moment, Note};
use crate::platform::Prompted;
use crate::screens::{Action, Choice, Screen};
use crate::settings::Nudge;
use crate::stored::{self, NOTES_FILE, Notes, SETTINGS_FILE, Unreadable};
use crate::words::excerpt;

/// The most bytes in a note.
const LONGEST_NOTE: usize = 4000;

impl Player {
    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Open(screen) => self.open(screen),
            Action::Close => _ = self.screens.pop(),
            Action::NewGame => self.new_game(),
            Action::Save(id) => self.save_in(id),
            Action::Load(id) => self.load(id),
            Action::Change(choice, nudge) => self.change(choice, nudge),
            Action::BeginNote => self.begin_note(),
            Action::KeepNote => {
                if let Some((Screen::Note(note, field), _)) = self.screens.pop() {
                    self.keep(note.saying(field.halves().concat()));
                }
            }
            Action::ExportNotes => self.export_notes(),
            Action::ToTitle => {
                self.autosave_now();
                self.reset();
                self.open(Screen::Title);
            }
            Action::Quit => self.quit(),
            Action::GoBack => self.dialogue.input(Stage::MAIN, Input::Back),
            Action::GoForward => self.dialogue.input(Stage::MAIN, Input::Forward),
            Action::Skip => self.dialogue.input(Stage::MAIN, Input::Skip),
            Action::Backlog if self.dialogue.presenter().is_backlog_open() => {
                self.dialogue.close_backlog();
            }
            Action::Backlog => _ = self.dialogue.open_backlog(),
            Action::Auto => {
                let auto = &mut self.dialogue.controls_mut(Stage::MAIN).auto_advance;
                *auto = match auto {
                    AutoAdvance::Off => AutoAdvance::WhenFinished,
                    _ => AutoAdvance::Off,
                };
            }
            Action::More => {
                if let Some((_, cursor)) = self.screens.last_mut() {
                    cursor.sheet += 1;
                    cursor.is_turned = true;
                }
            }
        }
    }

    fn change(&mut self, choice: Choice, nudge: Nudge) {
        match choice {
            Choice::Setting(setting) => setting.change(&mut self.settings.preferences, nudge),
            Choice::FullScreen => self.settings.full_screen ^= true,
            Choice::Language => {
                let locales = Vec::from_iter(self.dialogue.story().locales());
                let now = locales.iter().position(|it| *it == self.dialogue.locale()).unwrap_or(0);
                self.settings.locale = Some(locales[nudge.step(now, locales.len())].to_owned());
            }
        }
        self.apply_settings();
        // The settings hold for this run whether or not they can be kept.
        if let Err(why) = stored::write(&mut *self.platform, SETTINGS_FILE, &self.settings) {
            log::warn!("{SETTINGS_FILE}: {why}");
            self.show_toast(Label::CannotWrite);
        }
    }

    fn begin_note(&mut self) {
        let note = Note::on(&self.dialogue);
        let question =
            format!("{}\n\n{}", self.words.get(Label::WriteNote), excerpt(&note.shown, 160));
        match self.platform.prompt(&question) {
            Prompted::Text(text) => self.keep(note.saying(text)),
            Prompted::Unsupported => {
                self.open(Screen::Note(note.into(), TextField::with_room(LONGEST_NOTE)));
            }
        }
    }

    /// The notes that are stored, read afresh, since the story may be open twice.
    fn stored_notes(&self) -> Result<Notes, Unreadable> {
        stored::read(&*self.platform, NOTES_FILE).map(Option::unwrap_or_default)
    }

    fn keep(&mut self, note: Note) {
        if note.text.trim().is_empty() {
            return;
        }
        // Writing sets an unreadable file aside.
        let mut all = self.stored_notes().unwrap_or_default();
        let known = all.notes.len();
        all.notes.append(&mut self.unstored_notes);
        all.notes.push(note);
        match stored::write(&mut *self.platform, NOTES_FILE, &all) {
            Ok(()) => self.show_toast(Label::NoteKept),
            Err(why) => {
                self.unstored_notes = all.notes.split_off(known);
                self.tell(Label::CannotWrite, format!("{NOTES_FILE}: {why}"));
            }
        }
    }

    fn export_notes(&mut self) {
        let (mut all, unreadable) = match self.stored_notes() {
            Ok(all) => (all.notes, None),
            Err(why) => (Vec::new(), Some(format!("{NOTES_FILE}: {why}"))),
        };
        all.extend_from_slice(&self.unstored_notes);
        let now = Moment::of(&self.dialogue);
        let report = notes::report(&self.title, &all, &now, self.dialogue.project());
        let name = format!("notes-{}.testplan", stored::file_name(&self.id));
        match self.platform.hand_over(&name, &report) {
            Ok(place) => self.tell(Label::SendFile, place),
            Err(why) => self.tell(Label::CannotWrite, format!("{name}: {why}")),
        }
        unreadable.into_iter().for_each(|why| self.tell(Label::CannotRead, why));
    }
}
