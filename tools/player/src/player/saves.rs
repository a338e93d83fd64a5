//! Starting, saving and loading.

use std::time::Duration;

use cueline::{AutoAdvance, Code, Diagnostic, Stage};
use cueline_presenters::cueline_view::PlayerLabel as Label;

use super::Player;
use crate::notes::words_on_screen;
use crate::route::Route;
use crate::screens::Screen;
use crate::stored::{self, Slot, SlotId};
use crate::words::excerpt;

/// The least time from one autosave to the next, while the story runs.
const AUTOSAVE_SPACING: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub(super) struct Autosave {
    /// Whether play has moved on since the last one.
    pub(super) is_behind: bool,
    wait: Duration,
    /// Whether the last one failed. The tester is told once, and not at every line.
    has_failed: bool,
}

impl Player {
    pub(super) fn read_slots(&mut self) {
        let read = |id: SlotId| Some((id, stored::read(&*self.platform, &id.file()).transpose()?));
        self.slots = SlotId::all().filter_map(read).collect();
    }

    /// Closes every screen, and forgets all that was played.
    pub(super) fn reset(&mut self) {
        self.dialogue.restore(&self.blank);
        self.dialogue.controls_mut(Stage::MAIN).auto_advance = AutoAdvance::Off;
        self.screens.clear();
        self.played = Duration::ZERO;
        self.autosave = Autosave::default();
        self.error = None;
    }

    pub(super) fn new_game(&mut self) {
        self.reset();
        let seed = (macroquad::miniquad::date::now() * 1000.0) as u64 as u32;
        self.dialogue.set_seed(seed.into());
        if let Some(route) = self.dialogue.plugin_mut::<Route>() {
            route.seed = seed;
        }
        self.start();
    }

    fn start(&mut self) {
        if let Err(errors) = self.dialogue.play("", &mut ()) {
            self.error = Some(messages(errors.diagnostics()));
        }
    }

    pub(super) fn load(&mut self, id: SlotId) {
        let Some(Ok(slot)) = self.slots.remove(&id) else { return };
        self.reset();
        self.played = slot.played;
        let mut notes = self.dialogue.restore(&slot.save);
        crate::replay::stand_in(&mut self.dialogue);
        notes.iter().for_each(|note| log::warn!("{note}"));
        notes.retain(|note| note.code == Code::PlaceLost);
        if !self.dialogue.is_active(Stage::MAIN) {
            // Its place is gone from this export. What the tester has earned is still there.
            self.start();
        }
        if !notes.is_empty() {
            self.tell(Label::StoryChanged, messages(&notes));
        }
    }

    pub(super) fn save_in(&mut self, id: SlotId) {
        self.screens.pop_if(|(screen, _)| matches!(screen, Screen::Confirm(..)));
        match self.write_slot(id) {
            Ok(()) => self.show_toast(Label::Saved),
            Err(why) => self.tell(Label::CannotWrite, format!("{}: {why}", id.file())),
        }
    }

    fn write_slot(&mut self, id: SlotId) -> std::io::Result<()> {
        let serials = self.slots.values().flatten().map(|slot| slot.serial.saturating_add(1));
        let slot = Slot {
            serial: serials.max().unwrap_or(0),
            played: self.played,
            excerpt: excerpt(&words_on_screen(&self.dialogue), 120),
            save: self.dialogue.save(),
        };
        stored::write(&mut *self.platform, &id.file(), &slot)?;
        self.slots.insert(id, Ok(slot));
        Ok(())
    }

    pub(super) fn autosave_in_time(&mut self, elapsed: Duration) {
        self.autosave.wait = self.autosave.wait.saturating_sub(elapsed);
        if self.autosave.wait.is_zero() {
            self.autosave_now();
        }
    }

    /// A story that is over is not saved, so "Continue" returns to its last lines.
    pub(super) fn autosave_now(&mut self) {
        if std::mem::take(&mut self.autosave.is_behind) && self.dialogue.is_active(Stage::MAIN) {
            self.autosave.wait = AUTOSAVE_SPACING;
            let failure = self.write_slot(SlotId::Auto).err();
            let had_failed = std::mem::replace(&mut self.autosave.has_failed, failure.is_some());
            if let Some(why) = failure.filter(|_| !had_failed) {
                self.tell(Label::CannotWrite, format!("{}: {why}", SlotId::Auto.file()));
            }
        }
    }
}

fn messages(problems: &[Diagnostic]) -> String {
    Vec::from_iter(problems.iter().map(|problem| problem.message.as_str())).join("\n")
}
