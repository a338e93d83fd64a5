//! The log and the chat: a column in which lines gather, with the menu at its foot.
//!
//! What has been said is in the director's transcript, and so in saves. A column keeps only where
//! it is scrolled to and the few messages that are in view, so a frame's work does not grow with it.

mod geometry;
mod message;
mod paint;
mod scroll;

use std::any::Any;
use std::sync::Arc;

use cueline::{ConversationId, Director, Line, Stage, TranscriptEntry, View};
#[cfg(feature = "check")]
pub(super) use geometry::list_height;
pub(super) use message::Message;
use message::{Progress, is_same_voice};
#[cfg(feature = "check")]
pub(crate) use paint::name_color;
use scroll::{Heights, Scroll};

use super::content::Heading;
use super::room::Room;
use super::{Panel, PanelContext};
use crate::canvas::Canvas;
use crate::drag::ScrollArea;
use crate::math::{Rect, Vec2};
use crate::theme::{Theme, Transition};

/// The rows of text that a key or a notch of the wheel scrolls by.
const STEP: f32 = 3.0;

/// What the panel of a log or a chat keeps from frame to frame.
pub(super) struct Column {
    /// The name of the transcript that it shows.
    thread: String,
    /// The line or prompt that was last on screen.
    heading: Arc<Line>,
    conversation: ConversationId,
    /// Its entries, and the line on screen if the transcript has yet to get that.
    count: usize,
    /// Those that are in view or next to it, oldest first.
    messages: Vec<Message>,
    /// Whether the messages were laid out for another theme or window.
    is_stale: bool,
    scroll: Scroll,
}

/// Where a column gets its messages: the transcript, and after that the line on screen.
struct Source<'a, G> {
    director: &'a mut Director<G>,
    game: &'a mut G,
    thread: &'a str,
    /// The number of the transcript's entries that are shown.
    kept: usize,
    live: Option<(&'a Arc<Line>, Progress)>,
    messages: &'a mut Vec<Message>,
    stage: Stage,
    theme: &'a Theme,
    room: &'a Room<'a>,
    canvas: &'a mut Canvas,
}

impl<G: Any> Source<'_, G> {
    /// The line at `index`, and whether it is a reply.
    fn entry(&mut self, index: usize) -> Option<(Arc<Line>, bool)> {
        if index >= self.kept {
            return self.live.map(|(line, _)| (line.clone(), false));
        }
        let TranscriptEntry { line, is_reply, .. } =
            self.director.transcript_entry(self.thread, index, self.game)?;
        Some((line, is_reply))
    }
}

impl<G: Any> Heights for Source<'_, G> {
    fn count(&self) -> usize {
        self.kept + usize::from(self.live.is_some())
    }

    /// Lays the message out, unless that is done, and keeps it for this frame.
    fn height(&mut self, index: usize) -> f32 {
        let Some((line, is_reply)) = self.entry(index) else { return 0.0 };
        let before = index.checked_sub(1).and_then(|before| self.entry(before));
        let message = match self.messages.iter().position(|it| Arc::ptr_eq(&it.line, &line)) {
            Some(known) => &mut self.messages[known],
            None => {
                let Self { stage, theme, room, .. } = *self;
                self.messages.push_mut(Message::new(
                    line,
                    is_reply,
                    stage,
                    theme,
                    room,
                    self.canvas,
                ))
            }
        };
        message.index = Some(index);
        message.follows_same_voice = before.is_some_and(|(line, is_reply)| {
            is_same_voice((&line, is_reply), (&message.line, message.is_reply))
        });
        message.live = self.live.filter(|_| index == self.kept).map(|(_, progress)| progress);
        message.parts(self.room).height
    }
}

impl Column {
    fn new(thread: &str, heading: Arc<Line>, conversation: ConversationId) -> Self {
        let (count, messages, is_stale, scroll) = Default::default();
        Self { thread: thread.into(), heading, conversation, count, messages, is_stale, scroll }
    }

    pub(super) fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Lays the messages out again, if the theme or the window has changed.
    pub(super) fn refresh(&mut self, theme: &Theme, room: &Room<'_>, canvas: &mut Canvas) {
        if std::mem::take(&mut self.is_stale) {
            let stage = self.conversation.stage();
            self.messages.iter_mut().for_each(|it| it.lay_out_again(stage, theme, room, canvas));
        }
    }
}

impl Panel {
    /// What a log or a chat last showed of this conversation. It stays up between a reply and the next line.
    pub(super) fn column_heading(&self, view: View<'_>) -> Option<Arc<Line>> {
        let column = self.column.as_ref().filter(|column| column.conversation == view.id());
        column.map(|column| column.heading.clone())
    }

    /// Takes from the director what a log or a chat has in view, `seconds` after it last did.
    /// A box or a bubble needs nothing.
    pub(crate) fn follow_transcript<G: Any>(
        &mut self,
        stage: Stage,
        seconds: f32,
        director: &mut Director<G>,
        game: &mut G,
        context: &mut PanelContext,
    ) {
        let Some(view) = director.view(stage) else { return };
        let last = self.column_heading(view);
        let heading = Heading::of(view).or(last.as_ref().map(Heading::Line));
        let Some(heading) = heading.filter(|it| self.shape(*it, stage.into(), context).is_column())
        else {
            return self.column = None;
        };
        let arrangement = self.arrangement(heading, Some(view), stage.into(), context);
        let PanelContext { theme, canvas, .. } = context;
        let room = Room::new(arrangement, theme, canvas.viewport());

        let thread = arrangement.shape.thread(heading.line(), stage, theme).unwrap_or_default();
        let (shown, live) = (shared(heading, last.as_ref()), Progress::of(view, heading));
        self.column.take_if(|column| column.conversation != view.id() || column.thread != thread);
        let column =
            self.column.get_or_insert_with(|| Column::new(thread, shown.clone(), view.id()));
        column.heading = shown;
        column.is_stale |= std::mem::replace(&mut self.arrangement, arrangement) != arrangement;
        column.refresh(theme, &room, canvas);

        let is_cleared = live.is_some() && column.heading.clears_transcript();
        let mut source = Source {
            kept: if is_cleared { 0 } else { director.transcript_len(&column.thread) },
            director,
            game,
            thread: &column.thread,
            live: live.map(|progress| (&column.heading, progress)),
            messages: &mut column.messages,
            stage,
            theme,
            room: &room,
            canvas,
        };
        for message in source.messages.iter_mut() {
            message.index = None;
            message.age += seconds;
        }
        if std::mem::replace(&mut column.count, source.count()) > source.count() {
            column.scroll = Scroll::default();
        }
        let screen = &room.look.screen;
        let glides = screen.transition != Transition::None && screen.transition_time > 0.0;
        let glide =
            if glides { 1.0 - (-3.0 * seconds / screen.transition_time).exp() } else { 1.0 };
        column.scroll.update(&mut source, glide, &room);
        column.messages.retain(|message| message.index.is_some());
        column.messages.sort_unstable_by_key(|message| message.index);
    }

    /// Where its messages are and where its scroll bar runs, if they do not all fit.
    pub(crate) fn scroll_area(&self) -> Option<ScrollArea> {
        let bar = self.geometry.transcript_bar.filter(|_| self.column.is_some())?;
        Some(ScrollArea { area: self.geometry.text_area, bar: Some(bar.track) })
    }

    /// Scrolls a log or a chat by a length. Negative is up, towards older lines.
    pub(crate) fn scroll_by(&mut self, length: f32) {
        self.column.iter_mut().for_each(|column| column.scroll.push(length));
    }

    /// Scrolls a log or a chat by presses of a key, or notches of the wheel.
    pub(crate) fn scroll_steps(&mut self, steps: i32, context: &PanelContext) {
        let text = &self.arrangement.look(&context.theme).text;
        self.scroll_by(steps as f32 * STEP * text.size * text.line_height);
    }

    /// Scrolls a log or a chat to a share of its entries, from 0 to 1.
    pub(crate) fn scroll_to(&mut self, share: f32) {
        self.column.iter_mut().for_each(|column| column.scroll.seek(share));
    }

    /// Whether the player has scrolled away from the newest line.
    pub(crate) fn is_scrolled_back(&self) -> bool {
        self.column.as_ref().is_some_and(|column| !column.scroll.is_following())
    }

    /// Has a log or a chat show its newest line, and follow those that come.
    pub(crate) fn scroll_to_newest(&mut self) {
        self.column.iter_mut().for_each(|column| column.scroll.follow());
    }

    /// Whether a point is on its messages or its scroll bar, and not on its menu.
    pub(crate) fn is_over_messages(&self, point: Vec2) -> bool {
        let (Some(frame), area) = (self.geometry.frame, self.geometry.text_area) else {
            return false;
        };
        self.column.is_some() && Rect { h: area.bottom() - frame.y, ..frame }.contains(point)
    }
}

/// The heading as a line that outlives its view. An unchanged prompt keeps the `Arc` that it had `last`.
fn shared(heading: Heading<'_>, last: Option<&Arc<Line>>) -> Arc<Line> {
    let is_same = |known: &Line, prompt: &Line| {
        known == prompt && known.text().locale() == prompt.text().locale()
    };
    match (heading, last) {
        (Heading::Line(line), _) => line.clone(),
        (Heading::Prompt(prompt), Some(last)) if is_same(last, prompt) => last.clone(),
        (Heading::Prompt(prompt), _) => Arc::new(prompt.clone()),
    }
}

impl Progress {
    /// How far the heading has got. `None` if there is nothing on screen that the transcript lacks.
    fn of(view: View<'_>, heading: Heading<'_>) -> Option<Self> {
        match heading {
            Heading::Prompt(prompt) => (!prompt.text().is_empty()).then_some(Self::WHOLE),
            Heading::Line(_) if view.is_line_left() => None,
            Heading::Line(line) => Some(Self::typed(line, view.line()?.1)),
        }
    }
}
