//! Announces what each update has changed on screen.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cueline::{
    AutoAdvance, Backlog, ConversationId, Director, EventKind, Events, Line, Menu, Phase, Question,
    RichText, Stage, View, parse_markup,
};

use super::Presenter;
use super::describing::DescribedPictures;
use crate::barks::Barks;
use crate::keyboard::KeyName;
use crate::voicing::{Phrase, SpeechQueue, Wording};
use crate::{Announcement, AnnouncementKind as Kind, Presses, Speech, Urgency, Words};

#[derive(Default)]
pub(super) struct Voicing {
    speech: Option<SpeechQueue>,
    /// The announcements of the last update.
    said: Vec<Announcement>,
    /// The game's notices, which wait for the next update.
    notices: Vec<(Notice, Urgency)>,
    /// `None` while self-voicing is off, and when all that is on screen is to be announced afresh.
    heard: Option<Heard>,
}

enum Notice {
    Words(Words),
    Text(RichText),
}

/// What the player has been told.
#[derive(Default)]
struct Heard {
    /// Each stage's line, and how many of its graphemes.
    lines: BTreeMap<Stage, (Arc<Line>, usize)>,
    /// The stages on which auto-advance is on.
    advancing: BTreeSet<Stage>,
    answers: BTreeMap<Stage, String>,
    key: Option<KeyName>,
    /// The entry of the open backlog.
    entry: Option<usize>,
    pictures: DescribedPictures,
}

impl Presenter {
    /// What the last update had to say, in order. There is nothing unless
    /// [`self_voicing`](crate::Preferences::self_voicing) is on.
    pub fn announcements(&self) -> &[Announcement] {
        &self.voicing.said
    }

    /// Has an engine speak the announcements. Auto-advance and the time of a menu wait for it.
    pub fn set_speech(&mut self, speech: impl Speech) {
        self.voicing.speech = Some(SpeechQueue::new(speech));
    }

    /// Announces a notice of the game's at the next update, if self-voicing is on.
    pub fn announce(&mut self, words: impl Into<Words>, urgency: Urgency) {
        if self.preferences.self_voicing {
            self.voicing.notices.push((Notice::Words(words.into()), urgency));
        }
    }

    /// Announces text that is parsed already, such as a [previewed](Director::preview) line's, at the
    /// next update, if self-voicing is on.
    pub fn announce_text(&mut self, text: RichText, urgency: Urgency) {
        if self.preferences.self_voicing {
            self.voicing.notices.push((Notice::Text(text), urgency));
        }
    }

    /// Has the next update announce all that is on screen once more, for a player who missed it.
    pub fn announce_again(&mut self) {
        self.voicing.heard = None;
    }

    /// Has lines and menus wait for speech in the director's next update. Returns the setting
    /// `menus_time_out`, to be put back afterwards.
    pub(super) fn wait_for_speech<G: Any>(&self, director: &mut Director<G>) -> bool {
        let menus_time_out = director.settings().menus_time_out;
        if let Some(speech) = &self.voicing.speech {
            speech.hold_lines(self.preferences.self_voicing, director);
            director.settings_mut().menus_time_out &= !speech.is_busy();
        }
        menus_time_out
    }

    pub(super) fn voice<G: Any>(
        &mut self,
        director: &Director<G>,
        events: &Events,
        presses: &Presses,
    ) {
        self.voicing.said.clear();
        if !self.preferences.self_voicing {
            self.voicing.heard = None;
            self.voicing.notices.clear();
            return self.voicing.speech.iter_mut().for_each(SpeechQueue::stop);
        }
        let is_afresh = self.voicing.heard.is_none();
        let is_pressed = self.input.is_used;
        let mut announcer = Announcer {
            wording: Wording { director, look: &self.context.theme.look },
            bark_stages: &self.bark_stages,
            heard: self.voicing.heard.get_or_insert_default(),
            said: &mut self.voicing.said,
            interrupts: is_pressed || is_afresh,
        };
        // The game gave these before anything in this update happened.
        for (notice, urgency) in self.voicing.notices.drain(..) {
            let Phrase { text, locale } = announcer.wording.whole(&match notice {
                Notice::Words(words) => words.read(director).0,
                Notice::Text(text) => text,
            });
            let (kind, conversation) = (Kind::Notice, None);
            announcer.said.push(Announcement { kind, text, locale, conversation, urgency });
            announcer.interrupts &= is_pressed && urgency != Urgency::Interrupt;
        }
        for text in announcer.heard.pictures.news(self.scenery.art.as_ref(), director) {
            announcer.say(Kind::Picture, None, announcer.wording.whole(&text));
        }
        if is_afresh {
            director.views().for_each(|view| announcer.all_of(view));
        } else {
            announcer.events(events);
        }
        for view in director.views() {
            announcer.typed_so_far(view);
            let field = self.panels.get(&view.id().stage()).and_then(|panel| panel.typed.as_ref());
            if let Some(field) = field.filter(|_| view.question().is_some()) {
                announcer.answer(view.id(), &field.text);
            }
        }
        announcer.key(self.keyboard.as_ref().map(|(id, keyboard)| (*id, keyboard.selected())));
        let backlog = director.plugin::<Backlog>().filter(|_| self.backlog.is_some());
        announcer.backlog(backlog, presses.moved.saturating_add(presses.wheel));
        if let Some(speech) = &mut self.voicing.speech {
            speech.update(&self.voicing.said, &mut self.context.canvas.assets.problems);
        }
    }
}

/// Works out the announcements of one update.
struct Announcer<'a, G> {
    wording: Wording<'a, G>,
    bark_stages: &'a [Stage],
    heard: &'a mut Heard,
    said: &'a mut Vec<Announcement>,
    /// Whether the next announcement is the first to answer a press.
    interrupts: bool,
}

impl<G: Any> Announcer<'_, G> {
    /// Announces a phrase, unless it is empty or its conversation cannot be seen.
    fn say(&mut self, kind: Kind, conversation: Option<ConversationId>, phrase: Phrase) {
        let director = self.wording.director;
        let is_bark = conversation.is_some_and(|id| self.bark_stages.contains(&id.stage()));
        let is_seen = |id: ConversationId| {
            let bark = director.plugin::<Barks>().and_then(|barks| barks.get(id));
            director.controls(id.stage()).is_visible() && bark.is_none_or(|bark| bark.is_in_sight)
        };
        if phrase.text.is_empty() || !conversation.is_none_or(is_seen) {
            return;
        }
        let (kind, urgency) = match kind {
            Kind::Line if is_bark => (Kind::Bark, Urgency::IfIdle),
            _ if is_bark => return,
            _ if std::mem::take(&mut self.interrupts) => (kind, Urgency::Interrupt),
            _ => (kind, Urgency::Queue),
        };
        let Phrase { text, locale } = phrase;
        self.said.push(Announcement { kind, text, locale, conversation, urgency });
    }

    /// Announces one of the theme's phrases, about a conversation that has the focus.
    fn notice(&mut self, id: ConversationId, key: &str) {
        if self.wording.director.controls(id.stage()).focused {
            self.say(Kind::Notice, Some(id), self.wording.phrase(key, &[]));
        }
    }

    fn events(&mut self, events: &Events) {
        let mut is_timed_out = false;
        for (id, event) in events.iter().filter_map(|it| Some((it.conversation?, &it.kind))) {
            match event {
                EventKind::Line(line) | EventKind::LineChanged(line) => {
                    self.interrupts |= matches!(event, EventKind::LineChanged(_));
                    self.heard.lines.insert(id.stage(), (line.clone(), 0));
                }
                // A line with no words may still send a picture.
                EventKind::Revealed(line) => self.line_up_to(id, line.text().len().max(1)),
                EventKind::Menu(menu) if menu.options.iter().any(|option| option.enabled) => {
                    self.menu(id, menu);
                }
                EventKind::Selected { menu, row, .. } => {
                    // The pointer selects with no press.
                    self.interrupts |= self.said.is_empty();
                    self.say(Kind::Selected, Some(id), self.wording.option(menu, *row));
                }
                EventKind::TimedOut => is_timed_out = true,
                EventKind::Chosen { menu, row, .. } if std::mem::take(&mut is_timed_out) => {
                    let chosen = self.wording.whole(&menu.options[*row].text);
                    self.say(Kind::Notice, Some(id), self.wording.around("timed_out", chosen, &[]));
                }
                EventKind::Question(question) => self.question(id, question),
                EventKind::WentBack { .. } => self.notice(id, "went_back"),
                EventKind::BackRefused(_) => self.notice(id, "back_refused"),
                EventKind::Skipped => self.notice(id, "skipping"),
                EventKind::ControlsChanged(controls) => {
                    let advancing = &mut self.heard.advancing;
                    match controls.auto_advance {
                        AutoAdvance::Off if advancing.remove(&id.stage()) => {
                            self.notice(id, "auto_off");
                        }
                        AutoAdvance::Off => {}
                        _ if advancing.insert(id.stage()) => self.notice(id, "auto_on"),
                        _ => {}
                    }
                }
                EventKind::Ended | EventKind::Stopped => {
                    self.heard.lines.remove(&id.stage());
                    if *event == EventKind::Ended {
                        self.notice(id, "end");
                    }
                }
                _ => {}
            }
        }
    }

    /// Announces all that a conversation has on screen.
    fn all_of(&mut self, view: View<'_>) {
        let id = view.id();
        if view.controls().auto_advance != AutoAdvance::Off {
            self.heard.advancing.insert(id.stage());
        }
        let prompt =
            view.menu().map(|(menu, _)| &menu.prompt).or(view.question().map(|it| &it.prompt));
        if let Some((line, reveal)) =
            view.line().filter(|_| prompt.is_none_or(|it| it.text().is_empty()))
        {
            self.heard.lines.insert(id.stage(), (line.clone(), reveal.page().start));
            self.typed_so_far(view);
        }
        if let Some((menu, _)) = view.menu() {
            self.menu(id, menu);
        }
        if let Some(question) = view.question() {
            self.question(id, question);
        }
    }

    /// Announces what has appeared of a line that has come to rest.
    fn typed_so_far(&mut self, view: View<'_>) {
        if let Some((_, reveal)) = view.line().filter(|_| view.phase() != Phase::Typing) {
            self.line_up_to(view.id(), reveal.revealed());
        }
    }

    fn line_up_to(&mut self, id: ConversationId, end: usize) {
        let unheard = self.heard.lines.get_mut(&id.stage()).filter(|(_, heard)| *heard < end);
        if let Some((line, heard)) = unheard {
            let phrase = self.wording.line(line, std::mem::replace(heard, end)..end);
            self.say(Kind::Line, Some(id), phrase);
        }
    }

    fn prompt(&mut self, id: ConversationId, prompt: &Line) {
        self.say(Kind::Prompt, Some(id), self.wording.line(prompt, 0..prompt.text().len()));
    }

    /// The selection passes over options that cannot be chosen, so they are read as the menu opens.
    fn menu(&mut self, id: ConversationId, menu: &Arc<Menu>) {
        let view = self.wording.director.view(id.stage());
        let open = view.and_then(View::menu).filter(|(open, _)| Arc::ptr_eq(open, menu));
        self.prompt(id, &menu.prompt);
        if let Some(limit) =
            menu.timeout.filter(|_| self.wording.director.settings().menus_time_out)
        {
            let left = view.and_then(View::time_left).filter(|_| open.is_some()).unwrap_or(limit);
            let seconds = [("seconds", left.as_secs_f64().ceil().into())];
            self.say(Kind::Notice, Some(id), self.wording.phrase("time_limit", &seconds));
        }
        for row in (0..menu.options.len()).filter(|row| !menu.options[*row].enabled) {
            self.say(Kind::Unavailable, Some(id), self.wording.option(menu, row));
        }
        if let Some((_, selected)) = open {
            self.say(Kind::Selected, Some(id), self.wording.option(menu, selected));
        }
    }

    fn question(&mut self, id: ConversationId, question: &Question) {
        self.prompt(id, &question.prompt);
        self.notice(id, "question");
        self.heard.answers.remove(&id.stage());
        self.answer(id, &question.current);
    }

    fn answer(&mut self, id: ConversationId, answer: &str) {
        if self.heard.answers.get(&id.stage()).is_none_or(|heard| heard != answer) {
            self.heard.answers.insert(id.stage(), answer.to_owned());
            let phrase = match answer.trim() {
                "" => self.wording.phrase("blank", &[]),
                _ => self.typed(id, answer),
            };
            self.say(Kind::Answer, Some(id), phrase);
        }
    }

    /// Text of the player's, which is taken to be in the language of the question.
    fn typed(&self, id: ConversationId, text: &str) -> Phrase {
        let question = self.wording.director.view(id.stage()).and_then(View::question);
        Phrase { text: text.to_owned(), locale: question.and_then(|it| it.prompt.text().locale()) }
    }

    fn key(&mut self, selected: Option<(ConversationId, KeyName)>) {
        let (id, key) = selected.unzip();
        let is_same = std::mem::replace(&mut self.heard.key, key.clone()) == key;
        if let Some((id, key)) = id.zip(key).filter(|_| !is_same) {
            let phrase = match key {
                KeyName::Letter(letter) => self.typed(id, &letter),
                KeyName::Phrase(key) => self.wording.phrase(key, &[]),
                KeyName::Page(sample) => {
                    self.wording.around("key_page", self.typed(id, &sample), &[])
                }
            };
            self.say(Kind::Answer, Some(id), phrase);
        }
    }

    /// Reads the newest entry as the backlog opens, and one entry for each step from there.
    fn backlog(&mut self, backlog: Option<&Backlog>, moved: i32) {
        let Some(backlog) = backlog else {
            if self.heard.entry.take().is_some() {
                self.wording.director.views().for_each(|view| self.all_of(view));
            }
            return;
        };
        let last = backlog.entries().len().saturating_sub(1);
        let index = match self.heard.entry {
            Some(_) if moved == 0 => return,
            Some(index) => index.saturating_add_signed(moved as isize).min(last),
            None => {
                let text = self.wording.look.labels.backlog.clone();
                self.say(Kind::Notice, None, Phrase { text, locale: self.wording.locale() });
                last
            }
        };
        self.heard.entry = Some(index);
        if let Some(entry) = backlog.entries().nth(index) {
            let words = self.wording.whole(&parse_markup(&entry.markup()).0);
            let words = Phrase { locale: entry.locale.or_else(|| self.wording.locale()), ..words };
            let phrase = if entry.is_option {
                self.wording.around("chosen", words, &[])
            } else {
                self.wording.said_by(entry.speaker.as_deref(), words)
            };
            self.say(Kind::Backlog, None, phrase);
        }
    }
}
