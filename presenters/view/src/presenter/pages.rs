//! What the director asks of a presenter while it plays: where a line's pages break, and where it is kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use cueline::{Line, Paginator, Stage};

use crate::panel::{Panel, PanelContext};

pub(super) struct Pages<'a> {
    pub(super) panels: &'a mut BTreeMap<Stage, Panel>,
    pub(super) context: &'a mut PanelContext,
    /// The stages of barks, which are not split into pages and go in no transcript.
    pub(super) bark_stages: &'a [Stage],
    pub(super) is_paged: bool,
}

impl Paginator for Pages<'_> {
    fn breaks(&mut self, stage: Stage, line: &Arc<Line>) -> Vec<usize> {
        if !self.is_paged || self.bark_stages.contains(&stage) {
            return Vec::new();
        }
        self.panels.entry(stage).or_default().page_breaks(line, stage, self.context)
    }

    fn transcript(&mut self, stage: Stage, line: &Line) -> Option<String> {
        let thread = self.context.route(line, stage).thread(line, stage, &self.context.theme);
        thread.filter(|_| !self.bark_stages.contains(&stage)).map(str::to_owned)
    }
}
