//! The words of a cursor's line or menu. They are slices of the script where they can be, and
//! else of one buffer.

use std::ops::Range;

use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::model::line::Line;
use crate::model::markup::{PlainTemplate, RichText};
use crate::model::script::{LineStep, Otherwise, Text};
use crate::play::playback::Playback;
use crate::play::runner::Candidate;
use crate::play::wording::{Cast, Memo};
use crate::story::Position;

/// A line that a [`Cursor`](super::Cursor) has come to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct CursorLine<'a> {
    /// The name to show. `None` is the narrator.
    pub speaker: Option<&'a str>,
    /// The words, translated and filled in, without markup. A sprite is [`RichText::SPRITE`].
    pub text: &'a str,
}

/// An option of the menu that a [`Cursor`](super::Cursor) has come to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct CursorOption<'a> {
    /// The label, without markup.
    pub text: &'a str,
    /// Whether it can be chosen.
    pub enabled: bool,
}

#[derive(Debug, Clone)]
enum Piece<'a> {
    InScript(&'a str),
    InBuffer(Range<usize>),
}

#[derive(Debug, Default)]
pub(super) struct Words<'a> {
    buffer: String,
    speaker: Option<Piece<'a>>,
    text: Option<Piece<'a>>,
    options: Vec<(Piece<'a>, bool)>,
}

impl<'a> Words<'a> {
    #[inline]
    pub(super) fn line(&self) -> CursorLine<'_> {
        let speaker = self.speaker.as_ref().map(|piece| self.read(piece));
        CursorLine { speaker, text: self.text.as_ref().map_or("", |piece| self.read(piece)) }
    }

    pub(super) fn options(&self) -> impl ExactSizeIterator<Item = CursorOption<'_>> {
        self.options
            .iter()
            .map(|(piece, enabled)| CursorOption { text: self.read(piece), enabled: *enabled })
    }

    pub(super) fn set_line(
        &mut self,
        at: Position,
        step: &'a LineStep,
        playback: &mut Playback<'a>,
    ) {
        self.buffer.clear();
        match plain(&step.text, true, playback).filter(|_| step.hints().listener.is_none()) {
            Some(words) if let Some(speaker) = speaker_name(at, step, words, playback) => {
                self.speaker = speaker.map(Piece::InScript);
                self.text = Some(self.fill(at, words, playback));
            }
            _ => {
                let line = playback.wording().line(at, step, &Cast::new(), &mut Memo::default());
                self.copy_line(&line);
            }
        }
    }

    pub(super) fn copy_line(&mut self, line: &Line) {
        self.buffer.clear();
        self.speaker = line.speaker().map(|speaker| self.copy(speaker.name()));
        self.text = Some(self.copy(line.text().as_str()));
    }

    pub(super) fn set_menu(
        &mut self,
        fork: Position,
        prompt: Option<&'a LineStep>,
        candidates: &[Candidate],
        playback: &mut Playback<'a>,
    ) {
        match prompt {
            Some(prompt) => self.set_line(fork, prompt, playback),
            None => self.copy_line(&Line::default()),
        }
        self.options.clear();
        for candidate in candidates {
            let gate = playback.host.story.op(candidate.at).gate();
            // A reason is not told, but its values are evaluated as in any other play.
            let has_no_reason = |otherwise| {
                candidate.is_enabled || !matches!(otherwise, &Otherwise::Disable(Some(_)))
            };
            let label =
                gate.filter(|it| has_no_reason(&it.otherwise)).and_then(|it| it.label.as_deref());
            let piece = match label.and_then(|label| plain(label, false, playback)) {
                Some(words) => self.fill(candidate.at, words, playback),
                None => {
                    let option = playback.wording().option(candidate, &mut Memo::default());
                    self.copy(option.as_ref().map(|it| &it.text).map_or("", RichText::as_str))
                }
            };
            self.options.push((piece, candidate.is_enabled));
        }
    }

    fn read<'s>(&'s self, piece: &Piece<'a>) -> &'s str {
        match piece {
            Piece::InScript(words) => words,
            Piece::InBuffer(range) => &self.buffer[range.clone()],
        }
    }

    fn copy(&mut self, words: &str) -> Piece<'a> {
        self.buffer += words;
        Piece::InBuffer(self.buffer.len() - words.len()..self.buffer.len())
    }

    #[inline(always)]
    fn fill(
        &mut self,
        at: Position,
        words: PlainTemplate<'a>,
        playback: &mut Playback<'_>,
    ) -> Piece<'a> {
        if let Some(words) = words.as_str() {
            return Piece::InScript(words);
        }
        self.fill_buffer(at, words, playback)
    }

    fn fill_buffer(
        &mut self,
        at: Position,
        words: PlainTemplate<'a>,
        playback: &mut Playback<'_>,
    ) -> Piece<'a> {
        let (start, host) = (self.buffer.len(), &mut playback.host);
        if let Some(hole) = words.write(&mut self.buffer, |expr| host.value(at.unit, expr)) {
            host.warn(Code::Markup, at.span(hole.expr.span), limits::string_too_long());
        }
        Piece::InBuffer(start..self.buffer.len())
    }
}

/// A text that needs neither a translation nor the meaning of its tags.
fn plain<'a>(text: &'a Text, is_line: bool, playback: &Playback<'_>) -> Option<PlainTemplate<'a>> {
    let (tags, values) = (&playback.text.tags, &playback.host.story.values);
    playback.text.chain.is_empty().then(|| text.template.plain(is_line, tags, values))?
}

/// The name of a line's speaker, if it has one. `None` where the name has to be filled in.
fn speaker_name<'a>(
    at: Position,
    step: &'a LineStep,
    words: PlainTemplate<'a>,
    playback: &Playback<'a>,
) -> Option<Option<&'a str>> {
    let id = words.speaker.or(step.speaker.as_ref().map(|id| id.name.as_str()));
    let Some(id) = id.filter(|id| !id.is_empty()) else { return Some(None) };
    let Some((_, declared)) = playback.host.story.speaker(at.unit, id) else {
        return Some(Some(id));
    };
    let name = plain(&declared.name, true, playback)?;
    name.as_str().map(Some)
}
