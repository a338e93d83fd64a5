//! Everything in one: a director, its presenter, the keyboard and mouse, and live reload.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::Duration;

use cueline::{
    Changes, ConversationId, Diagnostic, Director, Errors, EventKind, Events, Play, Project, Stage,
};

#[cfg(feature = "inspector")]
use crate::inspector::{Inspector, Taken};
#[cfg(feature = "inspector")]
use crate::origin::HAS_TOOLS;
use crate::origin::Origin;
use crate::overlay::Overlay;
#[cfg(feature = "audio")]
use crate::sound::{Shared, Sounds};
use crate::{Canvas, Figure, Keys, Presenter, Presses, Theme, Viewport, Who};

/// A game's dialogue, ready to draw. The [crate's example](crate) shows a whole loop.
///
/// It dereferences to its [`Director`], for methods such as `bind` and `save`. Where both have a
/// method, this one's also looks after the theme, the input and the errors on screen.
pub struct Dialogue<G = ()> {
    director: Director<G>,
    presenter: Presenter,
    keys: Option<Keys>,
    /// `None` until something is reloaded or watched, so that a shipped game shows players no diagnostics.
    overlay: Option<Overlay>,
    /// The game's own problems, which the overlay shows with the project's.
    reported: Vec<Diagnostic>,
    origin: Origin,
    #[cfg(feature = "inspector")]
    inspector: Option<Inspector>,
    /// Whether the inspector took the last update's presses.
    is_inspecting: bool,
    #[cfg(feature = "gamepad")]
    gamepads: crate::gamepad::Gamepads,
    #[cfg(feature = "audio")]
    sounds: Shared,
}

impl<G: Any> Dialogue<G> {
    /// Loads the project at `path`, a folder, one script or a pack, with its theme.
    ///
    /// Where there is nothing at `path`, it loads the pack `path.cuepack`. In a browser, and on
    /// Android and iOS, it always fetches that. So a game ships with the call that it was made with.
    ///
    /// # Errors
    /// It cannot be read, or its scripts or its theme have errors.
    pub async fn load(path: impl AsRef<Path>) -> Result<Self, Errors> {
        let (origin, project) = Origin::load(path.as_ref()).await?;
        Ok(Self { origin, ..Self::new(project)? })
    }

    /// The same for a project that is in memory already, as [from a pack](Project::from_pack).
    ///
    /// # Errors
    /// Its theme has errors.
    pub fn new(project: Project) -> Result<Self, Errors> {
        let mut dialogue = Self {
            director: Director::new(project),
            presenter: Presenter::new(Theme::default()),
            keys: Some(Keys::default()),
            overlay: None,
            reported: Vec::new(),
            origin: Origin::Memory,
            #[cfg(feature = "inspector")]
            inspector: None,
            is_inspecting: false,
            #[cfg(feature = "gamepad")]
            gamepads: crate::gamepad::Gamepads::new(),
            #[cfg(feature = "audio")]
            sounds: Shared::new(Sounds::new()),
        };
        #[cfg(feature = "audio")]
        dialogue.director.add_plugin(Sounds::voice(dialogue.sounds.clone()));
        Errors::among(dialogue.take_theme())?.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(dialogue)
    }

    /// From now on, each update takes in whatever was saved, and problems are shown over the game.
    ///
    /// It does nothing for a pack or other files in memory, without the feature `watch`, or in a release build without the
    /// feature `tools-in-release`. So the call can stay in a game that ships.
    ///
    /// # Errors
    /// The system refuses to watch the folder.
    pub fn watch(&mut self) -> Result<(), Errors> {
        self.origin.watch()?;
        if self.is_watching() {
            self.overlay.get_or_insert_default();
            self.take_theme();
        } else {
            log::info!("dialogue is not watched: it is in no folder, or this build has no watcher");
        }
        Ok(())
    }

    /// Whether [`watch`](Self::watch) has taken effect.
    pub fn is_watching(&self) -> bool {
        self.origin.is_watched()
    }

    /// Takes in edited files. Scripts and the theme each change if they have no errors, and each
    /// conversation stays on its line.
    ///
    /// # Errors
    /// What is wrong with the files as they are now, which is also shown over the game.
    pub fn apply(&mut self, changes: Changes) -> Result<(), Errors> {
        // Its errors are among the project's diagnostics.
        let _ = self.director.apply(changes);
        self.overlay.get_or_insert_default();
        Errors::among(self.take_theme()).map(drop)
    }

    /// The same for a project that was compiled elsewhere, as on another thread. Returns the old one.
    pub fn replace_project(&mut self, project: Project) -> Project {
        let old = self.director.replace_project(project);
        self.take_theme().iter().for_each(|problem| log::warn!("{problem}"));
        old
    }

    /// Switches to another theme of the project's, or with `None` back to the manifest's. It reloads like any other.
    ///
    /// # Errors
    /// What is wrong with the project now, that theme included. One with errors is not put on.
    pub fn set_theme_file(&mut self, path: Option<&str>) -> Result<(), Errors> {
        self.presenter.set_theme_file(path);
        Errors::among(self.take_theme()).map(drop)
    }

    /// Shows problems of the game's own over it, such as a plugin's compiler errors, in place of
    /// those from the last call. Errors stay until then, and warnings for a few seconds.
    pub fn report(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        self.reported = problems.into_iter().collect();
        self.overlay.get_or_insert_default();
        self.take_theme();
    }

    /// Puts on the project's theme if that is good. Shows and returns every problem of the project's.
    fn take_theme(&mut self) -> Vec<Diagnostic> {
        let project = self.director.project();
        let found: Vec<_> =
            project.diagnostics().iter().cloned().chain(self.presenter.reload(project)).collect();
        #[cfg(feature = "audio")]
        self.sounds.lock().reload(&self.director, self.presenter.theme());
        if let Some(overlay) = &mut self.overlay {
            overlay.show(found.iter().chain(&self.reported).cloned());
        }
        found
    }

    /// The presenter.
    pub fn presenter(&self) -> &Presenter {
        &self.presenter
    }

    /// The same, to place actors, set a player's preferences, route lines, or replace a part.
    pub fn presenter_mut(&mut self) -> &mut Presenter {
        &mut self.presenter
    }

    /// How someone in the scene should look, while a line of theirs is on screen.
    pub fn figure<'w>(&self, who: impl Into<Who<'w>>) -> Option<Figure<'_>> {
        let who = who.into();
        self.director.views().find_map(|view| Figure::of(who, view))
    }

    /// The gamepad buttons that it listens to. `None` leaves gamepads to the game.
    #[cfg(feature = "gamepad")]
    pub fn buttons_mut(&mut self) -> &mut Option<Keys<crate::Button>> {
        &mut self.gamepads.buttons
    }

    /// [`Director::play`], which also shows a refusal over the game while files are watched.
    ///
    /// # Errors
    /// As for that.
    pub fn play(&mut self, start: &str, game: &mut G) -> Result<ConversationId, Errors> {
        self.play_with(start, Play::on(Stage::MAIN), game)
    }

    /// The same for [`Director::play_with`].
    ///
    /// # Errors
    /// As for that.
    pub fn play_with(
        &mut self,
        start: &str,
        play: Play<G>,
        game: &mut G,
    ) -> Result<ConversationId, Errors> {
        let refused = |errors: &Errors| {
            if let Some(overlay) = &mut self.overlay {
                errors.diagnostics().iter().for_each(|error| overlay.add(error));
            }
        };
        let id = self.director.play_with(start, play, game).inspect_err(refused)?;
        #[cfg(feature = "inspector")]
        if HAS_TOOLS
            && let Some(inspector) = &mut self.inspector
            && self.director.controls(id.stage()).focused
        {
            inspector.note_start(start, &mut self.director, game);
        }
        Ok(id)
    }

    /// The keys that it listens to. `None` leaves all input, the mouse's too, to the game.
    pub fn keys_mut(&mut self) -> &mut Option<Keys> {
        &mut self.keys
    }

    /// Reloads what was saved, reads the keyboard and mouse, lets `seconds` pass, and returns what happened.
    pub fn update(&mut self, seconds: f32, game: &mut G) -> Events {
        let is_typing = self.is_typing();
        let presses =
            self.keys.as_ref().map(|keys| Presses::read(keys, is_typing)).unwrap_or_default();
        #[cfg(feature = "gamepad")]
        let presses = self.gamepads.add_to(presses);
        let elapsed = Duration::try_from_secs_f32(seconds).unwrap_or_default();
        let events = self.update_with(elapsed, &presses, Viewport::window(), game);
        // macroquad keeps every character that nobody has asked for, and none of those is an answer.
        if !is_typing && self.keys.is_some() && self.is_typing() {
            macroquad::input::clear_input_queue();
        }
        events
    }

    /// Whether the keys are text for now, and nothing else.
    fn is_typing(&self) -> bool {
        #[cfg(feature = "inspector")]
        if self.inspector.as_ref().is_some_and(Inspector::is_typing) {
            return true;
        }
        self.director.views().any(|view| view.question().is_some() && view.controls().takes_input())
    }

    /// The same with input of the game's own, for a window of any size. It needs no real one.
    pub fn update_with(
        &mut self,
        elapsed: Duration,
        presses: &Presses,
        window: Viewport,
        game: &mut G,
    ) -> Events {
        if let Some(changes) = self.origin.poll()
            && let Err(errors) = self.apply(changes)
        {
            log::error!("{errors}");
        }
        #[cfg(feature = "audio")]
        self.sounds.lock().follow_locale(&self.director, self.presenter.theme());
        self.presenter.set_window(window);
        #[cfg(feature = "inspector")]
        self.press_inspector(presses, game);
        let idle = Presses::default();
        let presses = if self.is_inspecting { &idle } else { presses };
        let events = self.presenter.update(&mut self.director, elapsed, presses, game);
        #[cfg(feature = "inspector")]
        if HAS_TOOLS && let Some(inspector) = &mut self.inspector {
            inspector.hear(&events, elapsed, &mut self.director, self.presenter.theme_file(), game);
        }
        if let Some(overlay) = &mut self.overlay {
            overlay.elapse(elapsed);
            for event in events.iter() {
                if let EventKind::Diagnostic(problem) = &event.kind {
                    overlay.add(problem);
                }
            }
        }
        #[cfg(feature = "audio")]
        self.play_sounds(&events, elapsed);
        events
    }

    #[cfg(feature = "audio")]
    fn play_sounds(&mut self, events: &Events, elapsed: Duration) {
        let sounds = &mut *self.sounds.lock();
        sounds.elapse(elapsed);
        events.iter().for_each(|event| {
            sounds.hear(
                &event.kind,
                event.conversation.and_then(|id| self.director.view(id.stage())),
            );
        });
        sounds
            .assets
            .problems
            .untold
            .drain(..)
            .for_each(|problem| tell(&problem, &mut self.overlay));
    }

    /// Whether a conversation took a press in the last update. Check this before the same key starts another.
    pub fn is_input_used(&self) -> bool {
        self.is_inspecting || self.presenter.is_input_used()
    }

    /// Draws every visible conversation over the whole window, and any problems above those.
    pub fn draw(&mut self) {
        self.paint().draw();
    }

    /// The same without drawing it, for a [screenshot](Canvas::screenshot) or to add to it.
    pub fn paint(&mut self) -> &mut Canvas {
        let window = self.presenter.window();
        let canvas = self.presenter.paint(&mut self.director);
        canvas.take_problems().for_each(|problem| tell(&problem, &mut self.overlay));
        #[cfg(feature = "inspector")]
        if HAS_TOOLS && let Some(inspector) = &mut self.inspector {
            inspector.paint(canvas, window);
        }
        if let Some(overlay) = &mut self.overlay {
            canvas.over_window(window, |canvas| overlay.paint(canvas));
        }
        canvas
    }
}

#[cfg(feature = "inspector")]
impl<G: Any> Dialogue<G> {
    /// From now on F1 opens the inspector, and play is recorded so that it can step back and save a
    /// plan in the folder `plans`.
    ///
    /// It does nothing in a release build without the feature `tools-in-release`.
    pub fn inspect(&mut self, plans: impl Into<std::path::PathBuf>) {
        self.inspector = HAS_TOOLS.then(|| Inspector::new(plans.into()));
    }

    fn press_inspector(&mut self, presses: &Presses, game: &mut G) {
        let inspector = self.inspector.as_mut().filter(|_| HAS_TOOLS);
        let taken = inspector.map(|it| it.press(presses, &mut self.director, game));
        self.is_inspecting = taken.as_ref().is_some_and(|taken| *taken != Taken::Nothing);
        if let Some(Taken::Theme(file)) = taken {
            // The overlay shows what is wrong with it.
            let _ = self.set_theme_file(file.as_deref());
        }
    }
}

/// Logs a missing glyph, picture or sound, and shows it to a writer.
fn tell(problem: &Diagnostic, overlay: &mut Option<Overlay>) {
    log::warn!("{problem}");
    if let Some(overlay) = overlay {
        overlay.add(problem);
    }
}

impl<G> Deref for Dialogue<G> {
    type Target = Director<G>;

    fn deref(&self) -> &Director<G> {
        &self.director
    }
}

impl<G> DerefMut for Dialogue<G> {
    fn deref_mut(&mut self) -> &mut Director<G> {
        &mut self.director
    }
}

impl<G> fmt::Debug for Dialogue<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dialogue").field("director", &self.director).finish_non_exhaustive()
    }
}
