//! Commands that have run and that an edit has written anew ahead: in each option, after a menu, or on a line.

use super::{Arrival, Doubt, WasPlayed};
use crate::story::OpKind;
use crate::story::identity::{Carry, Step, StepRef};

/// Commands that have run and are gone, that are looked for.
const SOUGHT: usize = 64;

impl Carry<'_> {
    /// Finds the copies of commands that led to a place and are behind it no more.
    pub(super) fn check_copies(
        &self,
        at: StepRef,
        calls: &[StepRef],
        arrival: &mut Arrival,
        was_played: WasPlayed<'_>,
    ) {
        let (old, new) = (&self.matching.old, &self.matching.new);
        let frames = Vec::from_iter(calls.iter().chain([&at]).filter_map(|it| self.old_index(*it)));
        let blocks =
            frames.iter().flat_map(|frame| old.ancestors(*frame).map(move |it| (frame, it)));
        let before =
            blocks.flat_map(|(frame, block)| old.children(block).take_while(move |it| it < frame));
        let ran = Vec::from_iter(before.filter(|it| old.label(*it).is_action()));
        if ran.is_empty() {
            return;
        }
        let ahead = self.ahead(arrival, was_played).steps;
        let is_ahead = |step: usize| ahead.contains(&self.position(step));
        let gone = ran.into_iter().filter(|it| old.partner(*it).is_none_or(is_ahead));
        let gone = Vec::from_iter(gone.take(SOUGHT).map(|it| &old.steps[it]));
        if gone.is_empty() {
            return;
        }
        let has_run = |step: &Step| gone.iter().any(|it| it.content == step.content);
        let is_changed = |step: &Step| {
            step.name != 0 && gone.iter().any(|it| (it.label, it.name) == (step.label, step.name))
        };
        let homes = frames.iter().filter_map(|frame| old.partner(old.root(*frame)));
        for step in homes.flat_map(|home| new.inside(home)).filter(|it| is_ahead(*it)) {
            let at = self.position(step);
            if let OpKind::Line(line) = &self.story.op(at).kind {
                let actions =
                    line.hints().actions.iter().map(|(_, action)| Step::of_action(action));
                for (index, _) in actions.enumerate().filter(|(_, action)| has_run(action)) {
                    let is_here = at == arrival.landing.at();
                    arrival.repeats_on_line.extend(is_here.then_some(index));
                    arrival.add_doubt(if is_here {
                        Doubt::CommandsMoved
                    } else {
                        Doubt::CommandsChanged
                    });
                }
            }
            let was_next =
                new.partner(step).is_some_and(|was| frames.iter().any(|it| self.follows(was, *it)));
            if was_next || !new.label(step).is_action() || arrival.repeats.contains(&at) {
                continue;
            }
            if has_run(&new.steps[step]) {
                arrival.repeats.push(at);
                arrival.add_doubt(Doubt::CommandsMoved);
            } else if new.is_free(step) && is_changed(&new.steps[step]) {
                arrival.add_doubt(Doubt::CommandsChanged);
            }
        }
    }
}
