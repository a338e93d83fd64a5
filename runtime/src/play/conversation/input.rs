//! What each input does in each phase.

use super::choosing::Choosing;
use super::going_back::fix_if_marked;
use super::history::{Reach, Reply};
use super::{Activity, Conversation, Phase, Skip};
use crate::model::command::Mode;
use crate::model::controls::Input;
use crate::model::event::EventKind;
use crate::play::playback::Playback;
use crate::play::transcript::{Said, SaidKind};
use crate::play::wording::Memo;
use crate::story::OpKind;

impl Conversation {
    pub(crate) fn input(&mut self, input: &Input, playback: &mut Playback<'_>) {
        self.rush = 0;
        playback.host.services.must_stop = false;
        playback.move_to(self.runner.at);
        if self.try_input(input, playback).is_none() {
            log::debug!("ignored {input:?}: it means nothing to the conversation now");
        }
        self.stop_if_failed(playback);
    }

    fn try_input(&mut self, input: &Input, playback: &mut Playback<'_>) -> Option<()> {
        match &mut self.activity {
            _ if matches!(input, Input::Skip) => self.skip(Skip::Section, playback)?,
            _ if matches!(input, Input::SkipSeen) => self.skip(Skip::SeenLines, playback)?,
            _ if matches!(input, Input::Back) => self.go_back(Reach::OneStop, playback)?,
            _ if matches!(input, Input::BackToChoice) => {
                self.go_back(Reach::LastChoice, playback)?;
            }
            _ if matches!(input, Input::Forward) => self.go_forward(playback)?,
            Activity::Speaking(speaking) => match (input, speaking.phase()) {
                (_, Phase::Busy) => return None,
                (Input::Advance, Phase::Waiting) => speaking.resume(),
                (Input::Advance, Phase::Typing) | (Input::Complete, _) => {
                    speaking.complete(playback);
                }
                (Input::Advance | Input::Leave, _) => speaking.leave(Mode::Play),
                _ => return None,
            },
            Activity::Choosing(choosing) => match *input {
                Input::Move(rows) => choosing.move_by(rows, playback),
                Input::Select(row) if choosing.is_enabled(row) => choosing.select(row, playback),
                Input::Choose(row) if choosing.is_enabled(row) => self.choose(row, playback),
                Input::Advance => {
                    let row = choosing.confirm(playback)?;
                    self.choose(row, playback);
                }
                _ => return None,
            },
            Activity::Asking(..) if let Input::Answer(answer) = input => {
                self.answer(answer, playback);
            }
            _ => return None,
        }
        Some(())
    }

    /// Starts to skip from a line or a blocking command. `None` where there is nothing to skip.
    fn skip(&mut self, skip: Skip, playback: &mut Playback<'_>) -> Option<()> {
        // A command that is a step of its own counts as seen if the line before it was.
        let line = match &self.activity {
            Activity::Speaking(speaking)
                if speaking.blocked.is_some() || speaking.phase() != Phase::Busy =>
            {
                Some(&speaking.shown)
            }
            Activity::Blocked(_) => self.previous.as_ref(),
            _ => return None,
        };
        if skip == Skip::SeenLines && !line.is_some_and(|shown| shown.line.was_seen) {
            return None;
        }
        if self.skipping.replace(skip).is_none() {
            playback.host.emit_of_script(EventKind::Skipped, &self.script);
        }
        let blocking = match &mut self.activity {
            Activity::Speaking(speaking) => {
                speaking.leave(Mode::Skip);
                speaking.blocked.as_mut()
            }
            Activity::Blocked(blocking) => Some(blocking),
            _ => None,
        };
        if let Some(blocking) = blocking {
            blocking.cut_short(&mut playback.host);
        }
        Some(())
    }

    /// Takes an enabled row of the open menu. If its condition has turned false, the menu is shown as it now is.
    pub(super) fn choose(&mut self, row: usize, playback: &mut Playback<'_>) {
        let Activity::Choosing(choosing) = std::mem::replace(&mut self.activity, Activity::Running)
        else {
            return;
        };
        let Some(candidate) = choosing.candidates.get(row).cloned() else { return };
        let story = playback.host.story;
        if !playback.is_still_offered(&self.runner, &candidate, choosing.seed) {
            let selected = choosing.selected_key();
            return self.reopen_menu(choosing.seed, selected, choosing.elapsed, None, playback);
        }
        let Choosing { menu, prompt_values, mut option_values, .. } = *choosing;
        let choice = SaidKind::Choice(menu.clone(), candidate.at, option_values.swap_remove(row));
        self.note_reply(prompt_values, choice, playback);
        self.depart(|| Reply::Chose(story.op(candidate.at).key), playback);
        fix_if_marked(&menu.prompt.meta, playback);
        menu.options.get(row).into_iter().for_each(|option| fix_if_marked(&option.meta, playback));
        playback.host.emit(EventKind::Chosen { menu, row });
        self.previous = None;
        self.runner.take(candidate, &mut playback.host);
    }

    /// Notes for a transcript that the open menu or question is answered. `values` are its prompt's.
    fn note_reply(&mut self, values: Memo, kind: SaidKind, playback: &Playback<'_>) {
        let previous = self.previous.as_ref().map(|shown| shown.line.clone());
        self.said.push_back(Said {
            at: self.runner.at,
            values,
            kind,
            previous,
            mark: playback.host.next_mark(),
        });
    }

    pub(super) fn answer(&mut self, answer: &str, playback: &mut Playback<'_>) {
        self.depart(|| Reply::Answered(answer.to_owned()), playback);
        if let Activity::Asking(question, values) = &self.activity {
            let question = question.clone();
            self.note_reply(
                values.clone(),
                SaidKind::Answer(question.clone(), answer.to_owned()),
                playback,
            );
            fix_if_marked(&question.prompt.meta, playback);
            playback.host.emit(EventKind::Answered { question, answer: answer.to_owned() });
        }
        if let OpKind::Ask(ask) = &playback.host.story.op(self.runner.at).kind {
            playback.store_answer(self.runner.at, ask, answer);
        }
        self.runner.pass(playback.host.story);
        (self.activity, self.previous) = (Activity::Running, None);
    }
}
