//! An open menu: its selection, its guard against choosing unread, and its countdown.

use std::sync::Arc;

use crate::base::key::Key;
use crate::base::time::Micros;
use crate::model::event::EventKind;
use crate::model::line::Menu;
use crate::model::script::{LineStep, MenuHints};
use crate::play::playback::Playback;
use crate::play::runner::Candidate;
use crate::play::wording::{Cast, Memo};
use crate::story::{OpKind, Position, Story};

#[derive(Debug)]
pub(super) struct Choosing {
    pub(super) menu: Arc<Menu>,
    /// One for each row.
    pub(super) candidates: Vec<Candidate>,
    /// The values in the prompt.
    pub(super) prompt_values: Memo,
    /// The values in each row.
    pub(super) option_values: Vec<Memo>,
    pub(super) selected: usize,
    /// The random generator as it was before the options' conditions ran.
    pub(super) seed: u64,
    pub(super) elapsed: Micros,
    /// Whether its time runs, if it has a limit.
    pub(super) is_timed: bool,
    /// What is left of the time in which a press to confirm is ignored.
    pub(super) guard: Micros,
}

pub(super) fn hints(fork: Position, story: &Story) -> Option<&MenuHints> {
    if let OpKind::Fork(fork) = &story.op(fork).kind { fork.menu.as_deref() } else { None }
}

impl Choosing {
    /// The menu of `candidates` at a fork. It counts nothing and tells nobody.
    pub(super) fn new(
        fork: Position,
        candidates: Vec<Candidate>,
        seed: u64,
        cast: &Cast,
        playback: &mut Playback<'_>,
    ) -> Self {
        let (hints, no_prompt) = (hints(fork, playback.host.story), LineStep::default());
        let mut prompt_values = Memo::default();
        let mut option_values = vec![Memo::default(); candidates.len()];
        let prompt = playback.wording().line(
            fork,
            hints.map_or(&no_prompt, |hints| &hints.prompt),
            cast,
            &mut prompt_values,
        );
        let options: Vec<_> = candidates
            .iter()
            .zip(&mut option_values)
            .filter_map(|(candidate, values)| playback.wording().option(candidate, values))
            .collect();
        let selected = options.iter().position(|option| option.enabled).unwrap_or(0);
        let menu = Arc::new(Menu {
            prompt,
            options,
            timeout: hints.and_then(|hints| hints.timeout).map(Into::into),
        });
        Self {
            menu,
            candidates,
            prompt_values,
            option_values,
            selected,
            seed,
            elapsed: Micros::ZERO,
            is_timed: playback.settings.menus_time_out,
            guard: playback.settings.menu_guard.into(),
        }
    }

    pub(super) fn is_enabled(&self, row: usize) -> bool {
        self.menu.options.get(row).is_some_and(|option| option.enabled)
    }

    pub(super) fn selected_key(&self) -> Option<Key> {
        Some(self.menu.options.get(self.selected)?.id.key)
    }

    /// The enabled row of the option with this key.
    pub(super) fn row_of(&self, key: Key) -> Option<usize> {
        self.menu.options.iter().position(|option| option.enabled && option.id.key == key)
    }

    pub(super) fn select(&mut self, row: usize, playback: &mut Playback<'_>) {
        if self.selected != row {
            self.selected = row;
            playback.host.emit(EventKind::Selected { menu: self.menu.clone(), row });
        }
    }

    /// Moves the selection. A player who does so is reading, so the guard ends.
    pub(super) fn move_by(&mut self, rows: i32, playback: &mut Playback<'_>) {
        let enabled: Vec<_> =
            (0..self.candidates.len()).filter(|row| self.is_enabled(*row)).collect();
        let Some(now) = enabled.iter().position(|row| *row == self.selected) else { return };
        self.guard = Micros::ZERO;
        self.select(
            enabled[(now as i64 + i64::from(rows)).rem_euclid(enabled.len() as i64) as usize],
            playback,
        );
    }

    /// The row that a press confirms. One that comes too soon only starts the guard again.
    pub(super) fn confirm(&mut self, playback: &Playback<'_>) -> Option<usize> {
        if self.guard.is_zero() || playback.is_instant() {
            return Some(self.selected);
        }
        self.guard = playback.settings.menu_guard.into();
        None
    }

    /// The row that is chosen when time runs out.
    pub(super) fn default_row(&self) -> usize {
        let mut enabled = self.menu.options.iter().enumerate().filter(|(_, option)| option.enabled);
        enabled
            .clone()
            .find(|(_, option)| option.is_default)
            .or_else(|| enabled.next())
            .map_or(0, |(row, _)| row)
    }

    pub(super) fn due(&self) -> Option<Micros> {
        let timeout = self.menu.timeout.filter(|_| self.is_timed)?;
        Some(Micros::from(timeout) - self.elapsed)
    }

    pub(super) fn elapse(&mut self, time: Micros) {
        if self.is_timed {
            self.elapsed += time;
        }
        self.guard -= time;
    }
}
