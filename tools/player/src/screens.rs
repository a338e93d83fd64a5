//! The player's screens: what each says, and what its rows do.

use std::collections::BTreeMap;

use cueline_presenters::cueline_view::{PlayerLabel as Label, TextField};

use crate::notes::Note;
use crate::settings::{GROUPS, Group, Nudge, Setting, on_or_off};
use crate::stored::{Settings, Slot, SlotId, Unreadable};
use crate::ui::{Button, Page, Row, Shape};
use crate::words::{Words, excerpt};

/// What is open over the story.
#[derive(Debug, Clone)]
pub(crate) enum Screen {
    Title,
    Paused,
    Ended,
    Save,
    Load,
    Settings,
    Group(Group),
    Note(Box<Note>, TextField),
    /// Asks before it does something that loses a save.
    Confirm(Label, Box<Action>),
    Message(Label, String),
}

/// What a row or a button does.
#[derive(Debug, Clone)]
pub(crate) enum Action {
    Open(Screen),
    Close,
    NewGame,
    Save(SlotId),
    Load(SlotId),
    Change(Choice, Nudge),
    BeginNote,
    KeepNote,
    ExportNotes,
    ToTitle,
    Quit,
    GoBack,
    GoForward,
    Backlog,
    Auto,
    Skip,
    /// Shows the next rows of a screen that has more than fit.
    More,
}

/// A row that has a value.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Choice {
    Language,
    FullScreen,
    Setting(Setting),
}

/// Each slot that is not empty.
pub(crate) type Slots = BTreeMap<SlotId, Result<Slot, Unreadable>>;

/// All that the screens show.
pub(crate) struct Facts<'a> {
    pub(crate) words: &'a Words,
    pub(crate) slots: &'a Slots,
    pub(crate) settings: &'a Settings,
    pub(crate) has_languages: bool,
    pub(crate) can_fill_screen: bool,
    pub(crate) can_quit: bool,
}

impl Screen {
    /// Whether there is something under it to return to.
    pub(crate) fn can_close(&self) -> bool {
        !matches!(self, Self::Title | Self::Ended)
    }

    pub(crate) fn page(&self, facts: &Facts<'_>) -> Page {
        let Facts { words, slots, settings, .. } = facts;
        let row = |label, action| Row::new(words.get(label), action);
        let open = |label, screen| row(label, Action::Open(screen));
        let button = |label, action| Button { text: words.get(label), action: Some(action) };
        let page = |heading, shape, rows| Page { rows, ..Page::new(words.get(heading), shape) };
        let closable = |page| Page { buttons: vec![button(Label::Close, Action::Close)], ..page };
        let quit = facts.can_quit.then(|| row(Label::Quit, Action::Quit));
        match self {
            Self::Title => {
                let readable =
                    slots.iter().filter_map(|(id, slot)| Some((id, slot.as_ref().ok()?)));
                let newest = readable.max_by_key(|(_, slot)| slot.serial);
                let new_game = match slots.contains_key(&SlotId::Auto) {
                    true => Action::Open(Self::Confirm(Label::AskNewGame, Action::NewGame.into())),
                    false => Action::NewGame,
                };
                let rows = [
                    newest.map(|(id, _)| row(Label::Continue, Action::Load(*id))),
                    Some(row(Label::NewGame, new_game)),
                    (!slots.is_empty()).then(|| open(Label::Load, Self::Load)),
                    Some(open(Label::Settings, Self::Settings)),
                    quit,
                ];
                let rows = rows.into_iter().flatten().collect();
                Page { rows, ..Page::new(words.title.clone(), Shape::Title) }
            }
            Self::Paused => {
                let rows = [
                    row(Label::Resume, Action::Close),
                    open(Label::Save, Self::Save),
                    open(Label::Load, Self::Load),
                    open(Label::Settings, Self::Settings),
                    row(Label::ExportNotes, Action::ExportNotes),
                    row(Label::ToTitle, Action::ToTitle),
                ];
                page(Label::Paused, Shape::Narrow, rows.into_iter().chain(quit).collect())
            }
            Self::Ended => {
                let rows = [
                    row(Label::Note, Action::BeginNote),
                    row(Label::ExportNotes, Action::ExportNotes),
                    row(Label::ToTitle, Action::ToTitle),
                ];
                page(Label::TheEnd, Shape::Narrow, rows.into_iter().chain(quit).collect())
            }
            Self::Save => {
                let save = |id| match slots.contains_key(&id) {
                    true => {
                        Action::Open(Self::Confirm(Label::AskOverwrite, Action::Save(id).into()))
                    }
                    false => Action::Save(id),
                };
                let own = SlotId::all().filter(|id| *id != SlotId::Auto);
                let rows = own.map(|id| facts.slot_row(id, Some(save(id))));
                closable(page(Label::Save, Shape::Wide, rows.collect()))
            }
            Self::Load => {
                let load = |id| slots.get(&id)?.as_ref().ok().map(|_| Action::Load(id));
                let rows = SlotId::all().map(|id| facts.slot_row(id, load(id)));
                closable(page(Label::Load, Shape::Wide, rows.collect()))
            }
            Self::Settings => {
                let choice = |label, choice, value| Row::choice(words.get(label), choice, value);
                let language = choice(Label::Language, Choice::Language, words.language.clone());
                let full = choice(
                    Label::FullScreen,
                    Choice::FullScreen,
                    on_or_off(settings.full_screen, words),
                );
                let rows = (facts.has_languages.then_some(language).into_iter())
                    .chain(GROUPS.map(|group| open(group.label, Self::Group(group))))
                    .chain(facts.can_fill_screen.then_some(full));
                closable(page(Label::Settings, Shape::Wide, rows.collect()))
            }
            Self::Group(group) => {
                let rows = group.settings.iter().map(|setting| {
                    let value = setting.value(settings.preferences, words);
                    Row::choice(words.get(setting.label), Choice::Setting(*setting), value)
                });
                closable(page(group.label, Shape::Wide, rows.collect()))
            }
            Self::Note(note, field) => Page {
                body: excerpt(&note.shown, 160),
                field: Some(field.halves().map(str::to_owned)),
                buttons: vec![
                    button(Label::KeepNote, Action::KeepNote),
                    button(Label::Close, Action::Close),
                ],
                ..page(Label::WriteNote, Shape::Wide, Vec::new())
            },
            Self::Confirm(question, action) => {
                let rows = vec![row(Label::No, Action::Close), row(Label::Yes, (**action).clone())];
                page(*question, Shape::Narrow, rows)
            }
            Self::Message(heading, text) => {
                closable(Page { body: text.clone(), ..page(*heading, Shape::Wide, Vec::new()) })
            }
        }
    }
}

impl Facts<'_> {
    fn slot_row(&self, id: SlotId, action: Option<Action>) -> Row {
        let words = self.words;
        let text = match id {
            SlotId::Auto => words.get(Label::Autosave),
            SlotId::Own(number) => format!("{} {number}", words.get(Label::Slot)),
        };
        let (detail, aside) = match self.slots.get(&id) {
            None => (String::new(), words.get(Label::EmptySlot)),
            Some(Err(why)) => (format!("{}: {why}", words.get(Label::CannotRead)), String::new()),
            Some(Ok(slot)) => {
                let seconds = slot.played.as_secs();
                let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
                (slot.excerpt.clone(), format!("{hours}:{minutes:02}:{:02}", seconds % 60))
            }
        };
        Row { text, detail, aside, action }
    }
}
