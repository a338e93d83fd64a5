//! Reading what has gathered in a log or a chat.

use std::any::Any;

use super::Director;
use crate::host::Rehearsal;
use crate::play::playback::Tempo;
use crate::play::transcript::TranscriptEntry;

/// Transcripts. A presenter's [`Paginator`](crate::Paginator::transcript) says which lines go in
/// which. A line is added once it is left, and a prompt with its reply. They are part of a save.
impl<G: Any> Director<G> {
    /// The number of entries in the transcript of this name.
    pub fn transcript_len(&self, name: &str) -> usize {
        self.core.transcripts.len(name)
    }

    /// An entry of a transcript, counted from the oldest. It has today's words in the locale that is
    /// playing, with the values that it had when it was shown.
    ///
    /// The time that this takes does not depend on the transcript's length.
    pub fn transcript_entry(
        &mut self,
        name: &str,
        index: usize,
        game: &mut G,
    ) -> Option<TranscriptEntry> {
        let core = &mut self.core;
        if let Some(entry) = core.transcripts.worded(name, index, core.project.story()) {
            return Some(entry);
        }
        // An edit may have added a hole, and evaluating that must leave play as it is.
        let mut transcripts = std::mem::take(&mut core.transcripts);
        core.services.rehearsal = Some(Rehearsal::default());
        let (mut playback, _) = core.playback(Tempo::Stepping, game);
        let story = playback.host.story;
        playback.replay(0, |playback| {
            transcripts.word(name, index, story, &mut playback.wording());
        });
        core.services.rehearsal = None;
        core.transcripts = transcripts;
        core.transcripts.worded(name, index, core.project.story())
    }

    /// Empties a transcript, as a line's `#clear` does.
    pub fn clear_transcript(&mut self, name: &str) {
        self.core.transcripts.clear(name);
    }
}
