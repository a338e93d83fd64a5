//! The place of one conversation in a save.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::model::controls::Stage;
use crate::model::line::ActorId;
use crate::play::conversation::{Bookmark, Conversation, Progress};
use crate::play::runner::Runner;
use crate::play::wording::{Cast, Memo};
use crate::story::anchor::{Anchor, Landing, Locator};
use crate::story::{Kind, Story};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) stage: Stage,
    script: String,
    at: Anchor,
    progress: Progress,
    /// Whether it has yet to pick a member of the group that `at` is in.
    is_at_group: bool,
    calls: Vec<Anchor>,
    /// The options that are spent for this conversation.
    spent: Vec<Anchor>,
    /// The line that is on screen above it.
    previous: Option<(Anchor, Memo)>,
    cast: BTreeMap<String, ActorId>,
}

impl Place {
    pub(crate) fn of(conversation: &Conversation, story: &Story) -> Self {
        let Bookmark { runner, progress, previous } = conversation.bookmark();
        let anchor = |at| Anchor::of(at, story);
        let spent: HashSet<_> = runner.spent.iter().collect();
        let spent = story
            .positions()
            .take_while(|_| !spent.is_empty())
            .filter(|at| spent.contains(&story.op(*at).key));
        Self {
            stage: conversation.id.stage,
            script: story.unit(runner.at).id().to_string(),
            at: anchor(runner.at),
            progress,
            is_at_group: runner.is_at_group,
            calls: runner.stack.iter().copied().map(anchor).collect(),
            spent: spent.map(anchor).collect(),
            previous: previous.map(|(at, memo)| (anchor(at), memo)),
            cast: conversation.cast.clone().into_iter().collect(),
        }
    }

    pub(crate) fn cast(&self) -> Cast {
        self.cast.clone().into_iter().collect()
    }

    /// The place in `story`. Where that is not the very same step, `notes` says so.
    pub(crate) fn find(
        &self,
        locator: &Locator<'_>,
        story: &Story,
        notes: &mut Vec<Diagnostic>,
    ) -> Option<Bookmark> {
        let find = |anchor| locator.find(anchor, &HashSet::default());
        let mut runner = Runner::default();
        runner.stack = self
            .calls
            .iter()
            .filter_map(|call| locator.landing(call))
            .map(Landing::as_call)
            .collect();
        runner.spent = self.spent.iter().filter_map(find).map(|at| story.op(at).key).collect();
        let script_start = || story.start(&self.script).ok().map(|start| start.first());
        let landing = locator.landing(&self.at).or_else(|| {
            runner.stack.pop().map(|call| call.next()).or_else(script_start).map(Landing::Before)
        });
        let Some(landing) = landing else {
            let message = format!(
                "the script `{}`, in which a conversation was saved, is gone; it is not resumed",
                self.script
            );
            notes.push(Diagnostic::new(Severity::Warning, Code::PlaceLost, "", message));
            return None;
        };
        let previous =
            self.previous.as_ref().and_then(|(anchor, memo)| Some((find(anchor)?, memo.clone())));
        let mut bookmark = Bookmark { runner, progress: self.progress.clone(), previous };
        notes.extend(bookmark.land(landing, story));
        bookmark.runner.is_at_group =
            self.is_at_group && story.op(bookmark.runner.at).class() == Kind::Node;
        // A damaged save must not send a return past the end of its unit.
        bookmark.runner.stack.retain(|call| (call.op as usize + 1) < story.unit(*call).ops.len());
        Some(bookmark)
    }
}
