//! Transcripts: the lines and replies that have gathered in a log or a chat.
//!
//! A transcript holds steps and the values of their holes, and no words. So it reads in whatever
//! locale is playing, and follows an edit as a conversation does.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::wording::{Cast, Memo, Wording};
use crate::base::limits;
use crate::host::journal::{Journal, Mark};
use crate::model::line::{Line, Menu, Question};
use crate::model::markup::RichText;
use crate::story::{OpKind, Position, Story};

/// A line, a prompt or a reply in a transcript. See [`Director::transcript_entry`](crate::Director::transcript_entry).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TranscriptEntry {
    /// The words. The `Arc` is the same until the story or the locale changes.
    pub line: Arc<Line>,
    /// Whether the player said it: an option that they chose, or an answer that they typed.
    /// Its line has no speaker.
    pub is_reply: bool,
}

/// Every transcript, by name. `At` is a position in the story, or a step of a save.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Transcripts<At = Position> {
    by_name: BTreeMap<String, VecDeque<Record<At>>>,
    /// What the player can still go back over, oldest first.
    #[serde(skip)]
    additions: VecDeque<Addition>,
}

/// Notes that one step has added to a transcript, so that going back can undo that.
#[derive(Debug, Clone, PartialEq)]
struct Addition {
    name: String,
    /// Its records have this mark too.
    mark: Mark,
    /// What the step's `#clear` took out.
    cleared: VecDeque<Record<Position>>,
}

/// What a transcript keeps of one entry.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Record<At> {
    at: At,
    #[serde(default, skip_serializing_if = "Memo::is_empty")]
    values: Memo,
    /// What the player typed, if this is the answer to the question at `at` and not its prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    answer: Option<String>,
    /// The words, once they have been asked for.
    #[serde(skip)]
    words: Option<Arc<Line>>,
    #[serde(skip)]
    mark: Option<Mark>,
}

/// A step that a conversation is done with, and that may go in a transcript.
#[derive(Debug)]
pub(crate) struct Said {
    pub(crate) at: Position,
    /// The values in the line or the prompt.
    pub(crate) values: Memo,
    pub(crate) kind: SaidKind,
    /// The line that was on screen above a menu or a question.
    pub(crate) previous: Option<Arc<Line>>,
    /// Going back to before this undoes it.
    pub(crate) mark: Option<Mark>,
}

#[derive(Debug)]
pub(crate) enum SaidKind {
    Line(Arc<Line>),
    /// A menu, with the place and the values of the option that was chosen.
    Choice(Arc<Menu>, Position, Memo),
    Answer(Arc<Question>, String),
}

impl Said {
    fn own_line(&self) -> &Line {
        match &self.kind {
            SaidKind::Line(line) => line,
            SaidKind::Choice(menu, ..) => &menu.prompt,
            SaidKind::Answer(question, _) => &question.prompt,
        }
    }

    /// The line that decides where it goes. A menu or question with no words follows the line above it.
    pub(crate) fn heading(&self) -> &Line {
        let own = self.own_line();
        self.previous.as_deref().filter(|_| own.text.is_empty()).unwrap_or(own)
    }
}

impl<At> Default for Transcripts<At> {
    fn default() -> Self {
        Self { by_name: BTreeMap::new(), additions: VecDeque::new() }
    }
}

impl<At: Copy> Transcripts<At> {
    pub(crate) fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    pub(crate) fn len(&self, name: &str) -> usize {
        self.by_name.get(name).map_or(0, VecDeque::len)
    }

    pub(crate) fn clear(&mut self, name: &str) {
        self.by_name.remove(name);
        self.additions.retain(|it| it.name != name);
    }

    /// Takes in other transcripts, in place of any of the same names.
    pub(crate) fn extend(&mut self, other: Self) {
        self.by_name.extend(other.by_name);
    }

    /// These transcripts with each step where `find` says that it is. One that is gone is left out.
    pub(crate) fn moved<To>(&self, mut find: impl FnMut(At) -> Option<To>) -> Transcripts<To> {
        let mut record = |Record { at, values, answer, .. }: &Record<At>| {
            let (values, answer) = (values.clone(), answer.clone());
            Some(Record { at: find(*at)?, values, answer, words: None, mark: None })
        };
        let moved = |(name, records): (&String, &VecDeque<_>)| {
            (name.clone(), records.iter().filter_map(&mut record).collect())
        };
        Transcripts {
            by_name: self.by_name.iter().map(moved).collect(),
            additions: VecDeque::new(),
        }
    }
}

impl Transcripts {
    pub(crate) fn add(&mut self, name: String, said: Said, story: &Story) {
        let (records, own) = (self.by_name.entry(name.clone()).or_default(), said.own_line());
        let cleared =
            if own.clears_transcript() { std::mem::take(records) } else { VecDeque::new() };
        self.additions.extend(said.mark.map(|mark| Addition { name, mark, cleared }));
        let record = |at, values| Record { at, values, answer: None, words: None, mark: said.mark };
        let (has_prompt, first) = (!own.text.is_empty(), record(said.at, said.values));
        match said.kind {
            SaidKind::Line(line) => records.push_back(Record { words: Some(line), ..first }),
            SaidKind::Choice(_, option, values) => {
                records.extend(has_prompt.then_some(first));
                records.extend(is_kept(option, story).then(|| record(option, values)));
            }
            SaidKind::Answer(_, answer) => {
                records.extend(has_prompt.then_some(first));
                let answer = Some(answer).filter(|it| !it.trim().is_empty());
                records.extend(
                    answer.is_some().then(|| Record { answer, ..record(said.at, Memo::default()) }),
                );
            }
        }
        records.drain(..records.len().saturating_sub(limits::TRANSCRIPT_ENTRIES));
    }

    /// Takes out what was added after the stop at `to` was shown, and puts back what that cleared.
    pub(crate) fn go_back(&mut self, to: Mark) {
        while let Some(Addition { name, mark, cleared }) =
            self.additions.pop_back_if(|it| it.mark > to)
        {
            let records = self.by_name.entry(name).or_default();
            // Another stage may have added records since, which have no mark.
            while let Some(index) = records.iter().rposition(|it| it.mark.is_some())
                && records[index].mark == Some(mark)
            {
                records.remove(index);
            }
            cleared.into_iter().rev().for_each(|record| records.push_front(record));
        }
        self.by_name.retain(|_, records| !records.is_empty());
    }

    /// Forgets how to undo what the player can no longer go back over.
    pub(crate) fn prune(&mut self, journal: &Journal) {
        while self.additions.pop_front_if(|it| !journal.reaches_before(it.mark)).is_some() {}
    }

    /// Every list of records, with those that going back may bring again.
    fn lists(&mut self) -> impl Iterator<Item = &mut VecDeque<Record<Position>>> {
        self.by_name.values_mut().chain(self.additions.iter_mut().map(|it| &mut it.cleared))
    }

    /// Every position that [`carry`](Self::carry) will ask about.
    pub(crate) fn positions(&mut self) -> impl Iterator<Item = Position> {
        self.lists().flatten().map(|record| record.at)
    }

    /// Moves each step to where `find` says that an edit has put it. One that is gone is left out.
    pub(crate) fn carry(&mut self, find: impl Fn(Position) -> Option<Position>) {
        self.forget_words();
        for records in self.lists() {
            records.retain_mut(|record| find(record.at).map(|now| record.at = now).is_some());
        }
    }

    /// Has every entry put into words again when it is next asked for.
    pub(crate) fn forget_words(&mut self) {
        self.lists().flatten().for_each(|record| record.words = None);
    }

    /// An entry that has its words already.
    pub(crate) fn worded(
        &self,
        name: &str,
        index: usize,
        story: &Story,
    ) -> Option<TranscriptEntry> {
        let record = self.by_name.get(name)?.get(index)?;
        let is_reply = record.answer.is_some() || story.op(record.at).gate().is_some();
        Some(TranscriptEntry { line: record.words.clone()?, is_reply })
    }

    pub(crate) fn word(&mut self, name: &str, index: usize, story: &Story, by: &mut Wording<'_>) {
        let Some(record) = self.by_name.get_mut(name).and_then(|it| it.get_mut(index)) else {
            return;
        };
        let Record { at, values, answer, words, .. } = record;
        let step = match &story.op(*at).kind {
            OpKind::Line(step) => Some(&**step),
            OpKind::Ask(ask) => Some(&ask.prompt),
            OpKind::Fork(fork) => fork.menu.as_ref().map(|menu| &menu.prompt),
            _ => None,
        };
        *words = Some(Arc::new(match (answer, step) {
            (Some(answer), _) => Line::new(None, RichText::from(answer.as_str())),
            (None, Some(step)) => by.line(*at, step, &Cast::new(), values),
            (None, None) => by.reply(*at, values),
        }));
    }
}

/// Whether a chosen option goes in a transcript. A graph's entry speaks its own line next, if it has one.
fn is_kept(option: Position, story: &Story) -> bool {
    let op = story.op(option);
    let speaks = |op| match &story.op(option.with(op)).kind {
        OpKind::Line(line) => !line.text.source.is_empty(),
        _ => false,
    };
    let is_silent =
        op.gate().and_then(|gate| gate.meta.get("silent")).is_some_and(|it| it.is_truthy());
    !is_silent && !matches!(&op.kind, OpKind::Enter(node) if node.ops.clone().any(speaks))
}
