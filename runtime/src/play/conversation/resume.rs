//! Taking a conversation up again: from a save, or in a story that was edited under it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::choosing::Choosing;
use super::history::Opening;
use super::interrupted::Interrupted;
use super::shown::Shown;
use super::speaking::{Attention, LineProgress, Speaking};
use super::{Activity, Conversation, Paginator, Placement};
use crate::base::diagnostic::Diagnostic;
use crate::base::key::Key;
use crate::base::time::Micros;
use crate::model::command::Mode;
use crate::model::controls::ConversationId;
use crate::model::event::EventKind;
use crate::model::line::Menu;
use crate::play::playback::Playback;
use crate::play::runner::{Decision, Runner};
use crate::play::save::reload::Edit;
use crate::play::wording::{Cast, Memo};
use crate::story::identity::{Arrival, Doubt, Landing, Spot};
use crate::story::{Kind, OpKind, Position, Story};

/// How far the step that a conversation stands at has got. Saves hold this.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Progress {
    /// It has not begun.
    Before,
    Line(LineProgress),
    Menu {
        seed: u64,
        selected: Option<Key>,
        elapsed: Micros,
    },
}

/// All that is needed to go on with a conversation, in the positions of one story.
#[derive(Debug)]
pub(crate) struct Bookmark {
    pub(crate) runner: Runner,
    pub(crate) progress: Progress,
    /// The line that is on screen above it.
    pub(crate) previous: Option<(Position, Memo)>,
    /// The blocking command that it waits for.
    pub(crate) command: Option<Box<Interrupted>>,
}

impl Bookmark {
    /// Moves it to where its place has gone.
    pub(crate) fn arrive(
        &mut self,
        Arrival { landing, stack, repeats_on_line, .. }: Arrival,
        story: &Story,
    ) {
        self.runner.at = landing.at();
        self.runner.stack = stack;
        self.runner.is_at_group = match landing {
            Landing::Same(at) => self.runner.is_at_group && story.op(at).class() == Kind::Node,
            other => matches!(other, Landing::AtGroup(_)),
        };
        self.progress = match (landing, std::mem::replace(&mut self.progress, Progress::Before)) {
            (Landing::Same(_), progress) => progress,
            // It may be the same line after all, so a command of the old one does not fire again.
            (Landing::Instead(_), Progress::Line(old)) if !old.fired.is_empty() => {
                Progress::Line(LineProgress { fired: old.fired, ..LineProgress::default() })
            }
            _ => Progress::Before,
        };
        if let (Progress::Line(progress), OpKind::Line(step)) =
            (&mut self.progress, &story.op(landing.at()).kind)
        {
            progress.pass_over(&repeats_on_line, step);
        }
    }
}

impl Progress {
    /// Adds to an arrival the commands that have fired on its line, and now stand after it.
    pub(crate) fn add_repeats(&self, arrival: &mut Arrival, story: &Story) {
        let (Self::Line(progress), Landing::Same(at)) = (self, arrival.landing) else { return };
        for repeat in progress.fired_after(at, story) {
            arrival.repeats.push(repeat);
            arrival.add_doubt(Doubt::CommandsMoved);
        }
    }
}

/// Work that waits for the next update, because it needs the game.
#[derive(Debug)]
pub(super) enum Pending {
    Announce,
    Report(Diagnostic),
    /// Put this line on screen, whole, as the one before.
    ShowPrevious(Position, Memo),
    /// Read again what is on screen. The selection is on the option that now has this key.
    Refresh(Option<Key>),
    /// End the cues of a line that is gone from the story.
    Abandon(Box<Speaking>),
}

impl Conversation {
    pub(crate) fn bookmark(&self) -> Bookmark {
        let progress = match &self.activity {
            Activity::Resuming(progress) => Progress::clone(progress),
            Activity::Speaking(speaking) => Progress::Line(speaking.progress()),
            Activity::Choosing(menu) => Progress::Menu {
                seed: menu.seed,
                selected: self.selected_key(),
                elapsed: menu.elapsed,
            },
            Activity::Running
            | Activity::Reoffering(_)
            | Activity::Asking(..)
            | Activity::Blocked(_)
            | Activity::Remarking(_)
            | Activity::Over => Progress::Before,
        };
        let waiting = self.pending.iter().find_map(|work| match work {
            Pending::ShowPrevious(at, memo) => Some((*at, memo.clone())),
            _ => None,
        });
        let previous =
            waiting.or_else(|| self.previous.as_ref().map(|shown| (shown.at, shown.memo.clone())));
        Bookmark {
            runner: self.runner.clone(),
            previous: previous.filter(|_| !matches!(progress, Progress::Line(_))),
            progress,
            command: self
                .blocking()
                .map(Interrupted::of)
                .map(Box::new)
                .or(self.interrupted.clone()),
        }
    }

    /// Where it stands. While a command lasts, that is past the command, whatever comes to follow it.
    pub(crate) fn spot(&self, story: &Story) -> Spot<Position> {
        let is_command =
            |at: &Position| at.next() == self.runner.at && story.op(*at).class() == Kind::Action;
        self.passed.filter(is_command).map_or_else(|| Spot::of(self.runner.at, story), Spot::Past)
    }

    /// Every position that [`carry`](Self::carry) will ask about.
    pub(crate) fn positions(&self, story: &Story) -> impl Iterator<Item = Position> {
        let waiting = self.pending.iter().filter_map(|work| match work {
            Pending::ShowPrevious(at, _) => Some(*at),
            _ => None,
        });
        let shown = self.previous.iter().map(|shown| shown.at).chain(waiting);
        let held = shown.chain(self.runner.stack.iter().copied()).chain(self.history.positions());
        held.chain([self.spot(story).step()])
    }

    pub(crate) fn from_bookmark(id: ConversationId, bookmark: Bookmark, cast: Cast) -> Self {
        let mut conversation = Self::new(id, bookmark.runner, cast);
        conversation.activity = Activity::Resuming(Box::new(bookmark.progress));
        conversation.interrupted = bookmark.command;
        conversation
            .pending
            .extend(bookmark.previous.map(|(at, memo)| Pending::ShowPrevious(at, memo)));
        conversation
    }

    /// Whether an edit has taken its step away, which it has yet to report.
    pub(crate) fn has_lost_place(&self) -> bool {
        let is_lost = |work: &Pending| matches!(work, Pending::Report(it) if it.code == crate::base::diagnostic::Code::PlaceLost);
        self.pending.iter().any(is_lost)
    }

    /// The key of the selected option, in the story as it is now.
    fn selected_key(&self) -> Option<Key> {
        let carried = self
            .pending
            .iter()
            .find_map(|work| if let Pending::Refresh(key) = work { *key } else { None });
        carried.or_else(|| {
            if let Activity::Choosing(choosing) = &self.activity {
                choosing.selected_key()
            } else {
                None
            }
        })
    }

    /// Has what is on screen read and laid out again at the next update.
    pub(crate) fn refresh_later(&mut self) {
        if !self.pending.iter().any(|work| matches!(work, Pending::Refresh(_))) {
            self.pending.push(Pending::Refresh(None));
        }
    }

    /// Moves it into an edited story. Returns false if it has nowhere to go.
    pub(crate) fn carry(&mut self, edit: &mut Edit<'_>) -> bool {
        if !self.is_scripted() {
            return true;
        }
        let (story, spot) = (edit.new, self.spot(edit.old));
        let mut bookmark = self.bookmark();
        self.history.carry(&self.runner.spent, edit);
        let Some((arrival, note)) = edit.arrival(spot, &self.runner.stack, &bookmark.progress)
        else {
            return false;
        };
        let selected = self.selected_key().and_then(|key| edit.key(key));
        let (landing, is_lost) = (arrival.landing, arrival.doubt == Some(Doubt::Lost));
        bookmark.runner.spent = self.runner.spent.iter().filter_map(|key| edit.key(*key)).collect();
        bookmark.arrive(arrival, story);
        // A writer who deletes a last line goes on working, so the line before it is shown again.
        let is_ending = matches!(story.op(landing.at()).kind, OpKind::Return | OpKind::End);
        if is_lost
            && is_ending
            && matches!(self.activity, Activity::Speaking(_))
            && let Some(before) = edit.position(self.runner.at.with(self.runner.at.op - 1))
            && let OpKind::Line(step) = &story.op(before).kind
        {
            bookmark.runner.at = before;
            bookmark.progress = Progress::Line(LineProgress::spent(step));
        }

        self.runner = bookmark.runner;
        self.passed = if let Spot::Past(at) = spot { edit.position(at) } else { None };
        self.previous = self
            .previous
            .take()
            .and_then(|shown| Some(Shown { at: edit.position(shown.at)?, ..shown }));
        self.pending.retain_mut(|work| match work {
            Pending::ShowPrevious(at, _) => edit.position(*at).map(|now| *at = now).is_some(),
            other => !matches!(other, Pending::Refresh(_)),
        });
        self.pending.extend(note.map(Pending::Report));
        match (landing, &mut self.activity) {
            (Landing::Same(at), Activity::Speaking(speaking)) => speaking.move_to(at, story),
            // Between two steps nothing is on screen to lose.
            (Landing::Same(_), _) | (_, Activity::Running | Activity::Blocked(_)) => {}
            (_, activity) => {
                let resuming = Activity::Resuming(Box::new(bookmark.progress));
                if let Activity::Speaking(speaking) = std::mem::replace(activity, resuming) {
                    // A blocking command that the line began is still awaited.
                    if let Some(blocking) = speaking.blocked() {
                        *activity = Activity::Blocked(blocking);
                    }
                    self.pending.push(Pending::Abandon(speaking));
                }
            }
        }
        self.pending.push(Pending::Refresh(selected));
        true
    }

    pub(super) fn abandon_lost_line(&mut self, playback: &mut Playback<'_>) {
        for work in &mut self.pending {
            if let Pending::Abandon(speaking) = work {
                speaking.abandon(playback);
            }
        }
    }

    pub(crate) fn do_pending(
        &mut self,
        paginator: &mut dyn Paginator,
        playback: &mut Playback<'_>,
    ) {
        for work in std::mem::take(&mut self.pending) {
            match work {
                Pending::Announce => playback.host.emit(EventKind::Started {
                    script: playback.host.story.unit(self.runner.at).id().to_string(),
                }),
                Pending::Report(notice) => playback.host.report(notice),
                Pending::ShowPrevious(at, memo) => {
                    self.previous = Shown::new(
                        at,
                        memo,
                        &mut Placement { stage: self.id.stage, cast: &self.cast, paginator },
                        playback,
                    );
                    if let Some(shown) = &mut self.previous {
                        shown.reveal.finish(|_| {});
                    }
                }
                Pending::Refresh(selected) => {
                    playback.unbarred(|playback| self.refresh(selected, paginator, playback));
                }
                Pending::Abandon(mut speaking) => {
                    speaking.abandon(playback);
                    playback.host.emit(EventKind::Left);
                }
            }
        }
    }

    fn refresh(
        &mut self,
        selected: Option<Key>,
        paginator: &mut dyn Paginator,
        playback: &mut Playback<'_>,
    ) {
        let placement = &mut Placement { stage: self.id.stage, cast: &self.cast, paginator };
        match &mut self.activity {
            Activity::Speaking(speaking) if speaking.is_visible() => {
                if speaking.shown.refresh(placement, playback) {
                    playback.host.emit(EventKind::LineChanged(speaking.shown.line.clone()));
                }
                return;
            }
            Activity::Remarking(_) => return,
            _ => self.previous.iter_mut().for_each(|shown| _ = shown.refresh(placement, playback)),
        }
        match (&self.activity, &playback.host.story.op(self.runner.at).kind) {
            (Activity::Choosing(open), _) => {
                let (seed, elapsed, shown) =
                    (open.seed, open.elapsed, (open.menu.clone(), open.guard));
                self.reopen_menu(
                    seed,
                    selected.or(open.selected_key()),
                    elapsed,
                    Some(shown),
                    playback,
                );
            }
            (Activity::Asking(open, _), OpKind::Ask(ask)) => {
                let (prompt, _) = self.prompt(ask, playback);
                if !prompt.looks_like(&open.prompt) || ask.variable.name != open.variable {
                    self.ask(ask, playback);
                }
            }
            _ => {}
        }
    }

    pub(super) fn resume(&mut self, paginator: &mut dyn Paginator, playback: &mut Playback<'_>) {
        let Activity::Resuming(progress) = std::mem::replace(&mut self.activity, Activity::Running)
        else {
            return;
        };
        let is_stop = match &*progress {
            Progress::Before => false,
            Progress::Line(line) => !line.is_left,
            Progress::Menu { .. } => true,
        };
        let mark = if is_stop { playback.host.mark() } else { None };
        let opening = Opening::Resumed(progress.clone());
        match *progress {
            Progress::Before => {}
            Progress::Menu { seed, selected, elapsed } => {
                playback.unbarred(|it| self.reopen_menu(seed, selected, elapsed, None, it));
                if matches!(self.activity, Activity::Choosing(_)) {
                    self.arrive(mark, opening, playback);
                }
            }
            Progress::Line(progress) => {
                let placement =
                    &mut Placement { stage: self.id.stage, cast: &self.cast, paginator };
                let Some(mut shown) =
                    Shown::new(self.runner.at, progress.values.clone(), placement, playback)
                else {
                    return;
                };
                // The showing that was saved is this one, so it does not make the line a seen one.
                Arc::make_mut(&mut shown.line).was_seen =
                    playback.host.services.state.counts(shown.line.id.key).displayed > 1;
                let attention = if progress.is_left {
                    Attention::Unseen(Mode::Play)
                } else {
                    Attention::Reading
                };
                let visit = self.arrive(mark, opening, playback);
                self.history.said += usize::from(!progress.is_left);
                self.activity = Activity::Speaking(Speaking::begin(
                    shown,
                    attention,
                    visit,
                    Some(progress),
                    playback,
                ));
            }
        }
    }

    /// Opens the menu at the runner's fork without counting it.
    ///
    /// If it equals the one that is `shown`, it keeps that one's guard. Otherwise it is new to the
    /// player, so the game is told and the guard starts again.
    pub(super) fn reopen_menu(
        &mut self,
        seed: u64,
        selected: Option<Key>,
        elapsed: Micros,
        shown: Option<(Arc<Menu>, Micros)>,
        playback: &mut Playback<'_>,
    ) {
        let reopened = playback.replay(seed, |playback| match playback.decide(&self.runner) {
            Decision::Offer(candidates) => {
                Some(Choosing::new(self.runner.at, candidates, seed, &self.cast, playback))
            }
            Decision::Take(_) | Decision::Nothing => None,
        });
        let Some(mut choosing) = reopened.filter(|choosing| choosing.is_enabled(choosing.selected))
        else {
            return self.activity = Activity::Running;
        };
        choosing.selected =
            selected.and_then(|key| choosing.row_of(key)).unwrap_or(choosing.selected);
        choosing.elapsed = elapsed;
        match shown.filter(|(menu, _)| menu.looks_like(&choosing.menu)) {
            Some(same) => (choosing.menu, choosing.guard) = same,
            None => playback.host.emit(EventKind::Menu(choosing.menu.clone())),
        }
        self.activity = Activity::Choosing(Box::new(choosing));
    }
}
