//! Opening, saving and closing, with each question that keeps work from being lost.

use std::path::{Path, PathBuf};

use cueline::talks::{self, Database};
use egui::{Align2, Context};
use egui_file_dialog::{DialogState, FileDialog};

use super::Editor;
use crate::file::drafts::Orphan;
use crate::file::{self, DatabaseFile, SaveError, Version};
use crate::preview::Preview;
use crate::session::Session;
use crate::ui::canvas::Canvas;
use crate::ui::question::{Answer, Question};
use crate::ui::{self, View};

/// What follows once the open file is dealt with.
#[derive(Debug)]
pub(super) enum Next {
    Stay,
    Close,
    New,
    Open(PathBuf),
}

pub(super) enum Purpose {
    Open,
    Save(Next),
}

/// A save that waits for an answer.
pub(super) struct Saving {
    /// The file, unless it is the session's own.
    other: Option<DatabaseFile>,
    next: Next,
}

pub(super) enum Dialog {
    Unsaved(Next),
    Overwrite(Version, Saving),
    Lossy(Vec<String>, Saving),
    Recover(Orphan),
    Converted(Database, Vec<String>),
    Failed(String),
    Pick(Box<FileDialog>, Purpose),
    Help,
}

impl Dialog {
    fn question<'a>(&'a self, name: &str) -> Question<'a> {
        let ask = |title: String, yes, no| Question { title, details: &[], yes, no };
        match self {
            Self::Unsaved(_) => {
                ask(format!("Save the changes to {name}?"), "Save", Some("Don't save"))
            }
            Self::Overwrite(_, Saving { other, .. }) => {
                let title = match other {
                    Some(other) => format!("{} exists already.", file::name(other.path())),
                    None => format!("{name} was changed outside the editor."),
                };
                ask(title + " Replace it?", "Save as…", Some("Replace"))
            }
            Self::Lossy(details, _) => Question {
                details,
                ..ask(format!("Saving {name} will drop:"), "Save anyway", Some("Save as…"))
            },
            Self::Recover(_) => ask(
                format!("There is unsaved work on {name} from last time."),
                "Recover",
                Some("Discard"),
            ),
            Self::Converted(_, details) if details.is_empty() => {
                ask("Everything carries over.".into(), "Save as…", None)
            }
            Self::Converted(_, details) => Question {
                details,
                ..ask("These do not carry over, or will play differently:".into(), "Save as…", None)
            },
            Self::Failed(message) => ask(message.clone(), "OK", None),
            Self::Pick(..) | Self::Help => ask(String::new(), "OK", None),
        }
    }
}

impl Editor {
    pub(super) fn show_dialog(&mut self, context: &Context) {
        match self.dialog.take() {
            None => {}
            Some(Dialog::Help) => self.dialog = ui::verbs::help(context).then_some(Dialog::Help),
            Some(Dialog::Pick(mut picker, purpose)) => match picker.update(context).state() {
                DialogState::Open => self.dialog = Some(Dialog::Pick(picker, purpose)),
                DialogState::Picked(path) => self.picked(&path, purpose),
                _ => {}
            },
            Some(dialog) => match dialog.question(&self.session.name()).show(context) {
                Some(answer) => self.answer(dialog, answer),
                None => self.dialog = Some(dialog),
            },
        }
    }

    fn answer(&mut self, dialog: Dialog, answer: Answer) {
        match (dialog, answer) {
            (_, Answer::Cancel) | (Dialog::Failed(_) | Dialog::Pick(..) | Dialog::Help, _) => {}
            (Dialog::Unsaved(next), Answer::Yes) => self.save(None, next),
            (Dialog::Unsaved(next), Answer::No) => self.go_on(next),
            (Dialog::Overwrite(_, saving), Answer::Yes)
            | (Dialog::Lossy(_, saving), Answer::No) => {
                self.pick(Purpose::Save(saving.next));
            }
            (Dialog::Overwrite(version, saving), Answer::No) => {
                self.save_after(saving, |file| file.overrule(version));
            }
            (Dialog::Lossy(_, saving), Answer::Yes) => {
                self.save_after(saving, DatabaseFile::accept_losses);
            }
            (Dialog::Recover(orphan), Answer::Yes) => {
                self.session.recover(&orphan);
                self.drafts.supersede(orphan);
            }
            (Dialog::Recover(orphan), Answer::No) => {
                orphan.discard();
                self.offer_recovery();
            }
            (Dialog::Converted(database, _), _) => {
                self.pick(Purpose::Save(Next::Stay));
                self.switch_to(Session::unsaved(database));
            }
        }
    }

    pub(super) fn offer_recovery(&mut self) {
        let orphan = Orphan::find(&self.drafts_folder, self.session.path());
        self.dialog = orphan.filter(|_| self.session.is_editable()).map(Dialog::Recover);
    }

    /// Leaves the open file, after asking about any unsaved work.
    pub(super) fn leave_for(&mut self, next: Next) {
        if self.session.is_dirty() {
            self.dialog = Some(Dialog::Unsaved(next));
        } else {
            self.go_on(next);
        }
    }

    fn go_on(&mut self, next: Next) {
        let session = match next {
            Next::Stay => return,
            Next::Close => None,
            Next::New => Some(Session::blank()),
            Next::Open(path) => Some(Session::open(&path)),
        };
        self.drafts.discard();
        self.is_closed = session.is_none();
        if let Some(session) = session {
            self.switch_to(session);
            self.offer_recovery();
        }
    }

    fn switch_to(&mut self, session: Session) {
        (self.session, self.preview) = (session, Preview::new());
        (self.view, self.canvas) = (View::default(), Canvas::default());
    }

    pub(super) fn save(&mut self, mut other: Option<DatabaseFile>, next: Next) {
        if other.is_none() && self.session.path().is_none() {
            return self.pick(Purpose::Save(next));
        }
        self.dialog = Some(match self.session.save(&mut other) {
            Ok(()) => {
                self.view.tell(format!("Saved {}.", self.session.name()), self.now);
                self.drafts.discard();
                return self.go_on(next);
            }
            Err(SaveError::Changed(version)) => Dialog::Overwrite(version, Saving { other, next }),
            Err(SaveError::Lossy(losses)) => Dialog::Lossy(losses, Saving { other, next }),
            Err(error) => {
                let path = other.as_ref().map(DatabaseFile::path).or(self.session.path());
                let path = path.map(|it| it.display().to_string()).unwrap_or_default();
                Dialog::Failed(format!("Nothing was saved to {path}: {error}"))
            }
        });
    }

    fn save_after(&mut self, mut saving: Saving, consent: impl FnOnce(&mut DatabaseFile)) {
        if let Some(file) = saving.other.as_mut().or(self.session.file_mut()) {
            consent(file);
        }
        self.save(saving.other, saving.next);
    }

    pub(super) fn pick(&mut self, purpose: Purpose) {
        let folder = self.session.path().and_then(|it| it.ancestors().find(|it| it.is_dir()));
        let name = self.session.name();
        let stem = name.split('.').next().unwrap_or_default();
        // Two scripts of a project cannot have one stem.
        let suffix = if self.session.is_editable() { "" } else { "-converted" };
        let mut picker = FileDialog::new()
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_file_name(&format!("{stem}{suffix}{}", file::ENDING));
        if let Some(folder) = folder {
            picker = picker.initial_directory(folder.to_owned());
        }
        if matches!(purpose, Purpose::Open) {
            picker.pick_file();
        } else {
            picker.save_file();
        }
        self.dialog = Some(Dialog::Pick(Box::new(picker), purpose));
    }

    fn picked(&mut self, path: &Path, purpose: Purpose) {
        let Purpose::Save(next) = purpose else { return self.leave_for(Next::Open(path.into())) };
        let has_ending = file::is_database(path);
        let ending = if has_ending { "" } else { file::ENDING };
        let path = file::resolve(&path.with_file_name(file::name(path) + ending));
        if self.session.path() == Some(&path) {
            return self.save(None, next);
        }
        let mut other = DatabaseFile::new(path);
        // The picker has asked before replacing the file that was named, but not one with an ending added.
        if has_ending && let Ok(version) = Version::read(other.path()) {
            other.overrule(version);
        }
        self.save(Some(other), next);
    }

    pub(super) fn convert(&mut self) {
        let Some(path) = self.session.path() else { return };
        let bytes = std::fs::read(path).map_err(|error| file::unreadable(path, &error).into());
        self.dialog =
            Some(match bytes.and_then(|it| talks::from_chatmapper(&file::name(path), &it)) {
                Ok((database, losses)) => {
                    let described =
                        losses.iter().map(|it| format!("Line {}: {}", it.line, it.message));
                    Dialog::Converted(database, described.collect())
                }
                Err(errors) => Dialog::Failed(errors.to_string()),
            });
    }
}
