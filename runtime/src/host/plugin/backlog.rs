//! The backlog: what has been said and chosen.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::base::color::Color;
use crate::host::plugin::{Context, Declaration, Plugin};
use crate::model::command::Failure;
use crate::model::controls::{ConversationId, Stage};
use crate::model::event::{Event, EventKind};
use crate::model::line::Line;
use crate::model::locale::Locale;
use crate::model::markup::{RichText, Style};

/// A plugin that keeps the latest lines, prompts, choices and answers of one stage. They are part of a save.
///
/// ```
/// # let mut director = cueline::Director::<()>::default();
/// director.add_plugin(cueline::Backlog::new(200));
/// for entry in director.plugin::<cueline::Backlog>().unwrap().entries() {
///     println!("{}", entry.text);
/// }
/// ```
#[derive(Debug)]
pub struct Backlog {
    capacity: usize,
    stage: Stage,
    entries: VecDeque<BacklogEntry>,
    /// How many entries have been dropped for want of room.
    dropped: usize,
    /// The line that the last entry is of, while that line is on screen.
    current: Option<Current>,
}

#[derive(Debug)]
struct Current {
    id: String,
    /// `None` after a restore, until the conversation has resumed.
    conversation: Option<ConversationId>,
}

/// One line, prompt, chosen option or typed answer in a [`Backlog`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BacklogEntry {
    /// The name of who said it.
    pub speaker: Option<String>,
    /// The colour of that name.
    pub color: Option<Color>,
    /// The words, without markup.
    pub text: String,
    /// The id of its voice clip, to play it again.
    pub voice: Option<String>,
    /// Whether the player said it: an option that they chose, or an answer that they typed.
    pub is_option: bool,
    /// The locale that its words are in, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub locale: Option<Locale>,
    /// Empty in a save that has only the words.
    #[serde(default)]
    markup: String,
}

impl BacklogEntry {
    fn of(text: &RichText) -> Self {
        let (speaker, color, voice, is_option) = Default::default();
        Self {
            speaker,
            color,
            text: text.to_string(),
            voice,
            is_option,
            locale: text.locale(),
            markup: at_rest(text),
        }
    }

    /// The words with their sprites, colours, emphasis and ruby, for [`parse_markup`](crate::parse_markup).
    /// Whatever moves, waits or changes their size is left out.
    pub fn markup(&self) -> String {
        if self.markup.is_empty() { escaped(&self.text) } else { self.markup.clone() }
    }
}

fn escaped(words: &str) -> String {
    let escape = |letter| "[]{}<#\\".contains(letter).then_some('\\');
    words.chars().flat_map(|letter| escape(letter).into_iter().chain([letter])).collect()
}

/// A save holds markup, since that stays the same from release to release and any text is valid.
fn at_rest(text: &RichText) -> String {
    let run = |style: &Style, graphemes: std::ops::Range<usize>| {
        let Style { bold, italic, underline, strikethrough, color, .. } = *style;
        let marks = [(bold, "[b]"), (italic, "[i]"), (underline, "[u]"), (strikethrough, "[s]")];
        let mut tags = String::from_iter(marks.iter().filter(|mark| mark.0).map(|mark| mark.1));
        tags.extend(color.map(|it| format!("[color=#{:08x}]", u32::from_be_bytes(it.0))));
        let words = match style.sprite() {
            Some(name) => format!("[sprite={name:?}/]").repeat(graphemes.len()),
            None => escaped(text.slice(graphemes)),
        };
        if tags.is_empty() || !text.ruby().is_empty() {
            let names = tags.split('[').filter_map(|tag| Some(tag.split_once(['=', ']'])?.0));
            let closers = String::from_iter(names.map(|name| format!("[/{name}]")));
            return format!("{tags}{words}{closers}");
        }
        format!("{tags}{words}[/]")
    };
    text.markup_with_ruby(run)
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    entries: VecDeque<BacklogEntry>,
    current: Option<String>,
}

impl From<&Line> for BacklogEntry {
    fn from(line: &Line) -> Self {
        let (speaker, color) =
            line.speaker().map(|speaker| (speaker.name().to_owned(), speaker.color())).unzip();
        let voice = line.voice().map(str::to_owned);
        Self { speaker, color: color.flatten(), voice, ..Self::of(line.text()) }
    }
}

impl Backlog {
    /// A backlog of the main stage that keeps so many entries.
    pub fn new(capacity: usize) -> Self {
        Self::of(Stage::MAIN, capacity)
    }

    /// A backlog of the latest `capacity` entries of this stage.
    pub fn of(stage: Stage, capacity: usize) -> Self {
        Self { capacity, stage, entries: VecDeque::new(), dropped: 0, current: None }
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &BacklogEntry> + ExactSizeIterator {
        self.entries.iter()
    }

    /// Adds a line or prompt. One that is reworded, translated or resumed is still one entry.
    fn show(&mut self, line: &Line, conversation: ConversationId) {
        let id = line.id().to_string();
        if self.current.as_ref().is_some_and(|it| it.conversation.is_some() || it.id == id) {
            self.entries.pop_back();
        }
        self.push(BacklogEntry::from(line));
        self.current = Some(Current { id, conversation: Some(conversation) });
    }

    /// Adds what the player chose or typed.
    fn reply(&mut self, text: &RichText) {
        self.push(BacklogEntry { is_option: true, ..BacklogEntry::of(text) });
        self.current = None;
    }

    fn push(&mut self, entry: BacklogEntry) {
        self.entries.push_back(entry);
        self.dropped +=
            self.entries.drain(..self.entries.len().saturating_sub(self.capacity)).len();
    }
}

impl Plugin for Backlog {
    fn declare(&self) -> Declaration {
        Declaration::new(&format!("backlog.{}", self.stage.0))
    }

    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        let Some(conversation) = event.conversation.filter(|id| id.stage() == self.stage) else {
            return Ok(());
        };
        match &event.kind {
            EventKind::Line(line) | EventKind::LineChanged(line) => self.show(line, conversation),
            // Play passes a menu that has nothing to choose, so its prompt is never read.
            EventKind::Menu(menu)
                if !menu.prompt.text().is_empty() && menu.options.iter().any(|it| it.enabled) =>
            {
                self.show(&menu.prompt, conversation);
            }
            EventKind::Question(question) if !question.prompt.text().is_empty() => {
                self.show(&question.prompt, conversation);
            }
            EventKind::Answered { answer, .. } => self.reply(&answer.as_str().into()),
            EventKind::Chosen { menu, row } if let Some(choice) = menu.options.get(*row) => {
                self.reply(&choice.text);
            }
            EventKind::Left | EventKind::Ended | EventKind::Stopped => {
                drop(self.current.take_if(|current| current.conversation == Some(conversation)));
            }
            _ => {}
        }
        Ok(())
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        let current = self.current.as_ref().map(|current| current.id.clone());
        Ok(serde_json::to_value(Saved { entries: self.entries.clone(), current })?)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        let Saved { entries, current } =
            serde_json::from_value::<Option<Saved>>(state)?.unwrap_or_default();
        (self.entries, self.current) =
            (entries, current.map(|id| Current { id, conversation: None }));
        Ok(())
    }

    fn checkpoint(&self, stage: Stage) -> Result<serde_json::Value, Failure> {
        if stage != self.stage {
            return Ok(serde_json::Value::Null);
        }
        let current = self.current.as_ref().map(|current| &current.id);
        Ok(serde_json::json!([self.dropped + self.entries.len(), current]))
    }

    fn go_back(&mut self, checkpoint: serde_json::Value) -> Result<(), Failure> {
        let (count, current): (usize, Option<String>) = serde_json::from_value(checkpoint)?;
        self.dropped = self.dropped.min(count);
        self.entries.truncate(count - self.dropped);
        self.current = current.map(|id| Current { id, conversation: None });
        Ok(())
    }
}
