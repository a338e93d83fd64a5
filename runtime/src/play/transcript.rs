//! Transcripts: the lines and replies that have gathered in a log or a chat.
//!
//! A transcript holds steps and the values of their holes, and no words. So it reads in whatever
//! locale is playing, and follows an edit as a conversation does.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::wording::{Cast, Memo, Wording};
use crate::base::limits;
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
pub(crate) struct Transcripts<At = Position>(BTreeMap<String, VecDeque<Record<At>>>);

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
        Self(BTreeMap::new())
    }
}

impl<At: Copy> Transcripts<At> {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn len(&self, name: &str) -> usize {
        self.0.get(name).map_or(0, VecDeque::len)
    }

    pub(crate) fn clear(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Takes in other transcripts, in place of any of the same names.
    pub(crate) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = At> {
        self.0.values().flatten().map(|record| record.at)
    }

    /// These transcripts with each step where `find` says that it is. One that is gone is left out.
    pub(crate) fn moved<To>(&self, mut find: impl FnMut(At) -> Option<To>) -> Transcripts<To> {
        let mut record = |Record { at, values, answer, .. }: &Record<At>| {
            let (values, answer) = (values.clone(), answer.clone());
            Some(Record { at: find(*at)?, values, answer, words: None })
        };
        let moved = |(name, records): (&String, &VecDeque<_>)| {
            (name.clone(), records.iter().filter_map(&mut record).collect())
        };
        Transcripts(self.0.iter().map(moved).collect())
    }
}

impl Transcripts {
    pub(crate) fn add(&mut self, name: String, said: Said, story: &Story) {
        let (records, own) = (self.0.entry(name).or_default(), said.own_line());
        if own.clears_transcript() {
            records.clear();
        }
        let record = |at, values| Record { at, values, answer: None, words: None };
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

    /// Has every entry put into words again when it is next asked for.
    pub(crate) fn forget_words(&mut self) {
        self.0.values_mut().flatten().for_each(|record| record.words = None);
    }

    /// An entry that has its words already.
    pub(crate) fn worded(
        &self,
        name: &str,
        index: usize,
        story: &Story,
    ) -> Option<TranscriptEntry> {
        let record = self.0.get(name)?.get(index)?;
        let is_reply = record.answer.is_some() || story.op(record.at).gate().is_some();
        Some(TranscriptEntry { line: record.words.clone()?, is_reply })
    }

    pub(crate) fn word(&mut self, name: &str, index: usize, story: &Story, by: &mut Wording<'_>) {
        let Some(record) = self.0.get_mut(name).and_then(|it| it.get_mut(index)) else { return };
        let Record { at, values, answer, words } = record;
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
