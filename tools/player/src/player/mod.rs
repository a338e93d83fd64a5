//! The player: a story, and the screens that open over it.

mod actions;
mod input;
mod paint;
mod saves;

use std::fmt;
use std::time::Duration;

use cueline::{Backlog, Color, Director, EventKind, Failure, Project, Save, Stage};
use cueline_presenters::cueline_view::PlayerLabel as Label;
use cueline_presenters::{Dialogue, Viewport};
pub use input::Input;

use crate::bundle::Bundle;
use crate::notes::Note;
use crate::platform::Platform;
use crate::route::Route;
use crate::screens::{Facts, Screen, Slots};
use crate::stored::{self, Settings};
use crate::ui::{Cursor, Page, Target};
use crate::words::Words;

/// The lines that the backlog keeps.
const BACKLOG: usize = 200;
/// For how long a passing message stays.
const TOAST: Duration = Duration::from_millis(2500);

/// Plays one story, from its title screen on.
pub struct Player {
    dialogue: Dialogue,
    platform: Box<dyn Platform>,
    /// The title in the scripts' own locale.
    title: String,
    /// The name under which the story's files are kept.
    id: String,
    words: Words,
    settings: Settings,
    slots: Slots,
    /// The state before anything has played.
    blank: Save,
    /// What is open over the story, with the topmost last. The story runs only while nothing is.
    screens: Vec<(Screen, Cursor)>,
    /// The notes that could not be stored. They are still exported.
    unstored_notes: Vec<Note>,
    played: Duration,
    autosave: saves::Autosave,
    /// The last error of the story's, which is why it stops if it stops.
    error: Option<String>,
    /// A passing message, and the time that it has left.
    toast: Option<(String, Duration)>,
    targets: Vec<Target>,
    /// The height that the bar last had over the story, in the theme's units.
    bar_height: f32,
    devices: input::Devices,
    window: Viewport,
    background: Color,
    has_quit: bool,
}

impl Player {
    /// A player at its title screen. `platform` is given the story's id.
    ///
    /// # Errors
    /// The pack is damaged or has errors, or `platform` fails.
    pub fn new<P: Platform + 'static>(
        Bundle { name, pack }: Bundle,
        platform: impl FnOnce(&str) -> Result<P, Failure>,
    ) -> Result<Self, Failure> {
        let project = Project::from_pack(&pack)?;
        drop(pack);
        let keys = project.manifest().player();
        let title = keys.and_then(|it| it.title.clone()).unwrap_or_else(|| name.clone());
        let id = keys.and_then(|it| it.id.clone()).unwrap_or(name);
        let mut dialogue = Dialogue::new(project)?;
        crate::replay::stand_in(&mut dialogue);
        dialogue.add_plugin(Backlog::new(BACKLOG));
        dialogue.add_plugin(Route::default());
        let mut player = Self {
            blank: dialogue.save(),
            dialogue,
            platform: Box::new(platform(&id)?),
            title,
            id,
            words: Words::default(),
            settings: Settings::default(),
            slots: Slots::new(),
            screens: Vec::new(),
            unstored_notes: Vec::new(),
            played: Duration::ZERO,
            autosave: saves::Autosave::default(),
            error: None,
            toast: None,
            targets: Vec::new(),
            bar_height: 0.0,
            devices: input::Devices::default(),
            window: Viewport::default(),
            background: Color::rgb(0),
            has_quit: false,
        };
        player.open(Screen::Title);
        match stored::read(&*player.platform, stored::SETTINGS_FILE) {
            Ok(settings) => player.settings = settings.unwrap_or_default(),
            Err(why) => player.tell(Label::CannotRead, format!("{}: {why}", stored::SETTINGS_FILE)),
        }
        // A page may fill the screen only in answer to a press.
        player.settings.full_screen &= player.platform.can_quit();
        player.apply_settings();
        Ok(player)
    }

    /// The story's title, in the locale that is playing.
    pub fn title(&self) -> &str {
        &self.words.title
    }

    /// The director of the story.
    pub fn director(&self) -> &Director {
        &self.dialogue
    }

    /// Whether the tester has chosen to quit.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Saves what has been played since the last autosave, as when the window is closed.
    pub fn quit(&mut self) {
        self.autosave_now();
        self.has_quit = true;
    }

    pub(crate) fn enable_audio(&mut self) {
        self.dialogue.enable_audio();
    }

    pub(crate) fn is_full_screen(&self) -> bool {
        self.settings.full_screen
    }

    /// Acts on `input`, and lets `elapsed` pass.
    pub fn update(&mut self, elapsed: Duration, input: &Input, window: Viewport) {
        self.window = window;
        self.dialogue.presenter_mut().set_top_bar(self.bar_height);
        self.toast =
            self.toast.take().and_then(|(text, left)| Some((text, left.checked_sub(elapsed)?)));
        let presses = self.press(input);
        let is_running = self.screens.is_empty();
        let controls = self.dialogue.controls_mut(Stage::MAIN);
        controls.paused = !is_running;
        // Its text would show through a frame that is not opaque.
        controls.hidden = !is_running;
        let events = self.dialogue.update_with(elapsed, &presses, window, &mut ());
        // A large table is read on another thread, so its locale comes some frames after it is chosen.
        if self.words.locale != self.dialogue.locale() {
            self.translate_labels();
        }
        for event in events.iter() {
            match &event.kind {
                EventKind::Line(_) | EventKind::Menu(_) | EventKind::Question(_) => {
                    self.autosave.is_behind = true;
                }
                EventKind::Diagnostic(problem) if problem.is_error() => {
                    self.error =
                        Some(format!("{}:{}: {}", problem.file, problem.line, problem.message));
                }
                EventKind::Diagnostic(problem) => log::warn!("{problem}"),
                _ => {}
            }
        }
        if is_running && self.dialogue.is_active(Stage::MAIN) {
            self.played = self.played.saturating_add(elapsed);
            self.autosave_in_time(elapsed);
        } else if is_running {
            self.open(Screen::Ended);
            let has_ended = events.iter().any(|event| event.kind == EventKind::Ended);
            if let Some(error) = self.error.take().filter(|_| !has_ended) {
                self.tell(Label::CannotGoOn, error);
            }
        }
    }

    fn open(&mut self, screen: Screen) {
        self.autosave.is_behind |= self.screens.is_empty();
        self.autosave_now();
        if matches!(screen, Screen::Title | Screen::Save | Screen::Load) {
            self.read_slots();
        }
        self.screens.push((screen, Cursor::default()));
    }

    fn tell(&mut self, heading: Label, text: String) {
        log::warn!("{}: {text}", heading.english());
        self.screens.push((Screen::Message(heading, text), Cursor::default()));
    }

    fn show_toast(&mut self, label: Label) {
        self.toast = Some((self.words.get(label), TOAST));
    }

    /// The topmost screen, if one is open.
    fn page(&self) -> Option<Page> {
        let facts = Facts {
            words: &self.words,
            slots: &self.slots,
            settings: &self.settings,
            has_languages: self.dialogue.story().locales().len() > 1,
            can_fill_screen: self.platform.can_fill_screen(),
            can_quit: self.platform.can_quit(),
        };
        self.screens.last().map(|(screen, _)| screen.page(&facts))
    }

    fn apply_settings(&mut self) {
        self.dialogue.presenter_mut().set_preferences(self.settings.preferences);
        // A newer export may have dropped the language.
        let locales = self.dialogue.story().locales();
        let locale = self.settings.locale.as_deref().filter(|it| locales.contains(it));
        self.dialogue.request_locale(locale);
        self.translate_labels();
    }

    fn translate_labels(&mut self) {
        self.words = Words::new(&self.title, &self.dialogue, self.dialogue.presenter().theme());
        self.platform.show_title(&self.words.title);
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("id", &self.id).finish_non_exhaustive()
    }
}
