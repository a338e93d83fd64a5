//! A line on screen, and how it keeps its place when its words or its frame change.

use std::sync::Arc;

use super::Setting;
use crate::line::Line;
use crate::reveal::Reveal;
use crate::script::LineStep;
use crate::story::{OpKind, Position};
use crate::world::{Memo, World};

#[derive(Debug)]
pub(super) struct Shown {
    pub(super) at: Position,
    pub(super) line: Arc<Line>,
    pub(super) reveal: Reveal,
    pub(super) memo: Memo,
}

pub(super) fn step_at<'a>(at: Position, world: &World<'a>) -> Option<&'a LineStep> {
    if let OpKind::Line(step) = &world.story.op(at).kind { Some(step) } else { None }
}

impl Shown {
    /// The line at `at`, with none of it revealed. `None` if there is no line to show there.
    pub(super) fn new(
        at: Position,
        mut memo: Memo,
        setting: &mut Setting<'_>,
        world: &mut World<'_>,
    ) -> Option<Self> {
        let step = step_at(at, world)?;
        let line = Arc::new(world.line(at, step, setting.cast, &mut memo));
        let reveal = plan(&line, step, setting, world);
        Some(Self { at, line, reveal, memo })
    }

    /// Reads the line again and lays it out again. Returns whether its content changed.
    pub(super) fn refresh(&mut self, setting: &mut Setting<'_>, world: &mut World<'_>) -> bool {
        let Some(step) = step_at(self.at, world) else { return false };
        let line = Line {
            was_seen: self.line.was_seen,
            ..world.line(self.at, step, setting.cast, &mut self.memo)
        };
        let has_changed = line != *self.line;
        if has_changed {
            self.line = Arc::new(line);
        }
        let mut reveal = plan(&self.line, step, setting, world);
        reveal.catch_up(&self.reveal);
        self.reveal = reveal;
        has_changed
    }
}

fn plan(line: &Arc<Line>, step: &LineStep, setting: &mut Setting<'_>, world: &World<'_>) -> Reveal {
    let mut breaks = setting.paginator.breaks(setting.stage, line);
    breaks.sort_unstable();
    Reveal::paged(
        &line.text,
        world.commons.settings.pace,
        step.hints().speed.unwrap_or(1.0),
        &breaks,
    )
}
