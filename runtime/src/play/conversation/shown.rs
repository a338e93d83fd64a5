//! A line on screen, and how it keeps its place when its words or its frame change.

use std::sync::Arc;

use super::Placement;
use crate::model::line::Line;
use crate::model::script::LineStep;
use crate::play::playback::Playback;
use crate::play::reveal::Reveal;
use crate::play::wording::Memo;
use crate::story::{OpKind, Position};

#[derive(Debug)]
pub(super) struct Shown {
    pub(super) at: Position,
    pub(super) line: Arc<Line>,
    pub(super) reveal: Reveal,
    pub(super) memo: Memo,
}

pub(super) fn step_at<'a>(at: Position, playback: &Playback<'a>) -> Option<&'a LineStep> {
    if let OpKind::Line(step) = &playback.host.story.op(at).kind { Some(step) } else { None }
}

impl Shown {
    /// The line at `at`, with none of it revealed. `None` if there is no line to show there.
    pub(super) fn new(
        at: Position,
        memo: Memo,
        placement: &mut Placement<'_>,
        playback: &mut Playback<'_>,
    ) -> Option<Self> {
        Some(Self::of(at, step_at(at, playback)?, memo, placement, playback))
    }

    /// The line `step`, which is at `at`, with none of it revealed.
    #[inline(always)]
    pub(super) fn of(
        at: Position,
        step: &LineStep,
        mut memo: Memo,
        placement: &mut Placement<'_>,
        playback: &mut Playback<'_>,
    ) -> Self {
        let line = Arc::new(playback.wording().line(at, step, placement.cast, &mut memo));
        let reveal = plan(&line, step, placement, playback);
        Self { at, line, reveal, memo }
    }

    /// Reads the line again and lays it out again. Returns whether its content changed.
    pub(super) fn refresh(
        &mut self,
        placement: &mut Placement<'_>,
        playback: &mut Playback<'_>,
    ) -> bool {
        let Some(step) = step_at(self.at, playback) else { return false };
        let line = Line {
            was_seen: self.line.was_seen,
            ..playback.wording().line(self.at, step, placement.cast, &mut self.memo)
        };
        let has_changed = !line.looks_like(&self.line);
        if has_changed {
            self.line = Arc::new(line);
        }
        let mut reveal = plan(&self.line, step, placement, playback);
        reveal.catch_up(&self.reveal);
        self.reveal = reveal;
        has_changed
    }
}

#[inline(always)]
fn plan(
    line: &Arc<Line>,
    step: &LineStep,
    placement: &mut Placement<'_>,
    playback: &Playback<'_>,
) -> Reveal {
    let mut breaks = placement.paginator.breaks(placement.stage, line);
    breaks.sort_unstable();
    let speed = step.hints().speed.unwrap_or(1.0);
    let mut reveal = Reveal::paged(&line.text, playback.pace(), speed, &breaks);
    if !playback.is_instant() {
        reveal.reserve();
    }
    reveal
}
