//! All of a game's dialogue that needs no engine: a director, its presenter, sounds and live reload.

mod barking;
mod link;

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::Duration;

use cueline::{
    Changes, ConversationId, Diagnostic, Director, Errors, EventKind, Events, Folder, Play,
    Project, Stage,
};

use crate::barks::{self, Barks};
#[cfg(feature = "inspector")]
use crate::inspector::{Inspector, PressOutcome};
use crate::math::Vec2;
#[cfg(feature = "inspector")]
use crate::origin::HAS_TOOLS;
use crate::origin::Origin;
use crate::overlay::Overlay;
use crate::{
    AudioOutput, Canvas, Figure, Label, Labels, Presenter, Presses, Sounds, Theme, Viewport, Who,
};

/// A game's dialogue, which takes presses and paints frames. The [crate's example](crate) shows a whole loop.
///
/// It dereferences to its [`Director`], for methods such as `bind` and `save`. Where both have a
/// method, this one's also looks after the theme, the input and the errors on screen.
///
/// ```
/// use cueline::{Changes, Project};
/// use cueline_view::{Dialogue, Presses, Viewport};
///
/// let project = Project::new(Changes::new().write("quay.dlg", ":: quay\nFog.\n"))?;
/// let mut dialogue: Dialogue = Dialogue::new(project)?;
/// dialogue.play("quay", &mut ())?;
/// // Each frame:
/// let elapsed = std::time::Duration::from_millis(500);
/// dialogue.update(elapsed, &Presses::default(), Viewport::default(), &mut ());
/// assert!(dialogue.paint().frame().batches().count() > 0);
/// # Ok::<(), cueline::Errors>(())
/// ```
pub struct Dialogue<G = ()> {
    director: Director<G>,
    presenter: Presenter,
    /// `None` until something is reloaded or watched, so that a shipped game shows players no diagnostics.
    overlay: Option<Overlay>,
    /// The game's own problems, which the overlay shows with the project's.
    reported: Vec<Diagnostic>,
    origin: Origin,
    /// `None` until the project is watched.
    link: Option<link::LiveLink>,
    #[cfg(feature = "inspector")]
    inspector: Option<Inspector>,
    /// Whether the inspector took the last update's presses.
    is_inspecting: bool,
    /// `None` until the back end gives an audio output.
    sounds: Option<Sounds>,
}

impl<G: Any> Dialogue<G> {
    /// Loads the project at `path` from disk, with its theme. It is a folder, one script or a pack.
    /// Where there is nothing at `path`, it loads the pack `path.cuepack`.
    ///
    /// # Errors
    /// The project cannot be read, or its scripts or its theme have errors.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Errors> {
        let (origin, project) = Origin::load(path.as_ref())?;
        Ok(Self { origin, ..Self::new(project)? })
    }

    /// Loads the project at `path` on any platform. On a desktop it does what [`load`](Self::load)
    /// does. In a browser, and on Android and iOS, it gives `fetch` the path of the project's pack,
    /// and `fetch` returns the bytes, or `None` if the engine cannot get them.
    ///
    /// # Errors
    /// The project cannot be read, or its scripts or its theme have errors.
    pub async fn load_with<F: Future<Output = Option<Vec<u8>>>>(
        path: impl AsRef<Path>,
        fetch: impl FnOnce(String) -> F,
    ) -> Result<Self, Errors> {
        let (origin, project) = Origin::load_with(path.as_ref(), fetch).await?;
        Ok(Self { origin, ..Self::new(project)? })
    }

    /// A dialogue for a project that is in memory already, such as [a pack's](Project::from_pack).
    ///
    /// # Errors
    /// The project's theme has errors.
    pub fn new(project: Project) -> Result<Self, Errors> {
        let mut dialogue = Self {
            director: Director::new(project),
            presenter: Presenter::new(Theme::default()),
            overlay: None,
            reported: Vec::new(),
            origin: Origin::Memory,
            link: None,
            #[cfg(feature = "inspector")]
            inspector: None,
            is_inspecting: false,
            sounds: None,
        };
        dialogue.director.add_plugin(Barks::default());
        Errors::among(dialogue.reload_theme())?.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(dialogue)
    }

    /// Plays typing blips, `[sfx=…/]` markers and voice clips through an engine's audio. It adds
    /// the [`Voice`](cueline::Voice) plugin, in place of any that the director has.
    pub fn set_audio(&mut self, output: impl AudioOutput) {
        let sounds = self.sounds.insert(Sounds::new(output));
        sounds.reload(&self.director, self.presenter.theme());
        self.director.add_plugin(sounds.voice());
    }

    /// From now on, each update takes in whatever was saved, or typed in an editor that runs
    /// `cueline lsp`, and problems are shown over the game.
    ///
    /// `watch` does nothing for a pack or other files in memory, without the feature `watch`, or in a
    /// release build without the feature `tools-in-release`. So the call can stay in a game that ships.
    ///
    /// # Errors
    /// The system refuses to watch the folder.
    pub fn watch(&mut self) -> Result<(), Errors> {
        if let Some(folder) = self.origin.watch()? {
            self.link_editor(&folder);
        }
        if self.is_watching() {
            self.overlay.get_or_insert_default();
            self.reload_theme();
        } else {
            log::info!("dialogue is not watched: it is in no folder, or this build has no watcher");
        }
        Ok(())
    }

    /// Says which folder the project was scanned from, or with `None` that it is in none, for a back
    /// end whose engine loads projects. Any earlier folder is no longer watched, and
    /// [`watch`](Self::watch) now takes this one.
    pub fn set_folder(&mut self, folder: Option<Folder>) {
        self.origin = folder.filter(|it| !it.is_pack()).map_or(Origin::Memory, Origin::Folder);
        self.link = None;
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
        Errors::among(self.reload_theme()).map(drop)
    }

    /// Switches to a project that was compiled elsewhere, such as on another thread, and to its
    /// theme. Each conversation stays on its line. Returns the old project.
    pub fn replace_project(&mut self, project: Project) -> Project {
        let old = self.director.replace_project(project);
        self.reload_theme().iter().for_each(|problem| log::warn!("{problem}"));
        old
    }

    /// Switches to another theme of the project's, or with `None` back to the manifest's. It reloads like any other.
    ///
    /// # Errors
    /// What is wrong with the project now, that theme included. A theme with errors is not applied.
    pub fn set_theme_file(&mut self, path: Option<&str>) -> Result<(), Errors> {
        self.presenter.set_theme_file(path);
        Errors::among(self.reload_theme()).map(drop)
    }

    /// Shows problems of the game's own over it, such as a plugin's compiler errors, in place of
    /// those from the last call. Errors stay until then, and warnings for a few seconds.
    pub fn report(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        self.reported = problems.into_iter().collect();
        self.overlay.get_or_insert_default();
        self.reload_theme();
    }

    /// Applies the project's theme if it has no errors. Shows and returns every problem of the project's.
    fn reload_theme(&mut self) -> Vec<Diagnostic> {
        let project = self.director.project();
        let found: Vec<_> =
            project.diagnostics().iter().cloned().chain(self.presenter.reload(project)).collect();
        self.presenter.refresh_look(&self.director);
        if let Some(sounds) = &mut self.sounds {
            sounds.reload(&self.director, self.presenter.theme());
        }
        if let Some(overlay) = &mut self.overlay {
            overlay.show(found.iter().chain(&self.reported).cloned());
        }
        found
    }

    /// The presenter, which has the theme in use.
    pub fn presenter(&self) -> &Presenter {
        &self.presenter
    }

    /// The presenter, to place actors, set a player's preferences, route lines, or replace a part.
    pub fn presenter_mut(&mut self) -> &mut Presenter {
        &mut self.presenter
    }

    /// How someone in the scene should look, while a line of theirs is on screen.
    pub fn figure<'w>(&self, who: impl Into<Who<'w>>) -> Option<Figure<'_>> {
        let who = who.into();
        self.director.views().find_map(|view| Figure::of(who, view))
    }

    /// Starts a conversation as [`Director::play`] does. While files are watched, a refusal is also
    /// shown over the game.
    ///
    /// # Errors
    /// The director refuses to start the conversation.
    pub fn play(&mut self, start: &str, game: &mut G) -> Result<ConversationId, Errors> {
        self.play_with(start, Play::on(Stage::MAIN), game)
    }

    /// Starts a conversation as [`Director::play_with`] does. While files are watched, a refusal is
    /// also shown over the game.
    ///
    /// # Errors
    /// The director refuses to start the conversation.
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

    /// The game's own text on screen: titles, tooltips, signs and damage numbers.
    pub fn labels_mut(&mut self) -> &mut Labels {
        self.presenter.labels_mut()
    }

    /// The width and height that a label would have, in the theme's units.
    pub fn measure_label(&mut self, label: &Label) -> Vec2 {
        self.presenter.measure_label(label, &self.director)
    }

    /// Opens the backlog, whether or not a conversation is playing. Returns false, and does
    /// nothing, without the [`Backlog`](cueline::Backlog) plugin.
    pub fn open_backlog(&mut self) -> bool {
        self.presenter.open_backlog(&mut self.director)
    }

    /// Closes the backlog. It also closes when a conversation under it stops, and when a save is restored.
    pub fn close_backlog(&mut self) {
        self.presenter.close_backlog(&mut self.director);
    }

    /// Switches locale as [`Director::set_locale`] does. The theme's fonts follow at once.
    pub fn set_locale(&mut self, locale: Option<&str>) {
        self.director.set_locale(locale);
        self.presenter.refresh_look(&self.director);
    }

    /// Whether a text field has the keyboard. While one has, a back end gives keys as
    /// [`Presses::typed`], and as no other press but the inspector's.
    pub fn is_typing(&self) -> bool {
        #[cfg(feature = "inspector")]
        if self.inspector.as_ref().is_some_and(Inspector::is_typing) {
            return true;
        }
        self.director.views().any(|view| view.question().is_some() && view.controls().takes_input())
    }

    /// Reloads what was saved, acts on `presses`, lets `elapsed` pass, and returns what happened.
    /// `window` is in logical pixels. Dialogue is laid out in it, unless the presenter has a surface.
    pub fn update(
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
        self.follow_editor(game);
        if let Some(sounds) = &mut self.sounds {
            sounds.follow_locale(&self.director, self.presenter.theme());
            sounds.set_volumes(self.presenter.preferences().volumes);
        }
        self.presenter.set_window(window);
        let presses = &self.presenter.count_scrolling(presses);
        #[cfg(feature = "inspector")]
        self.press_inspector(presses, game);
        let idle = Presses::default();
        let presses = if self.is_inspecting { &idle } else { presses };
        barks::resume(&mut self.director);
        let events = self.presenter.update(&mut self.director, elapsed, presses, game);
        self.follow_barks(&events);
        #[cfg(feature = "inspector")]
        if HAS_TOOLS && let Some(inspector) = &mut self.inspector {
            inspector.handle_events(
                &events,
                elapsed,
                &mut self.director,
                self.presenter.theme_file(),
                game,
            );
        }
        if let Some(overlay) = &mut self.overlay {
            overlay.elapse(elapsed);
            for event in events.iter() {
                if let EventKind::Diagnostic(problem) = &event.kind {
                    overlay.add(problem);
                }
            }
        }
        if let Some(sounds) = &mut self.sounds {
            sounds.update(&self.director, &events, elapsed);
            sounds.take_problems().for_each(|problem| report_problem(&problem, &mut self.overlay));
        }
        events
    }

    /// Whether a conversation took a press in the last update. Check this before the same key starts another.
    pub fn is_input_used(&self) -> bool {
        self.is_inspecting || self.presenter.is_input_used()
    }

    /// Paints every visible conversation, then the inspector and any problems above those. Returns
    /// the canvas, to add to or to draw its [frame](Canvas::frame) over the window or the surface.
    pub fn paint(&mut self) -> &mut Canvas {
        let window = self.presenter.window();
        let canvas = self.presenter.paint(&mut self.director);
        canvas.take_problems().for_each(|problem| report_problem(&problem, &mut self.overlay));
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
    /// From now on [`Presses::inspector`] opens the inspector, and play is recorded so that the
    /// inspector can step back and save a plan in the folder `plans`.
    ///
    /// `inspect` does nothing in a release build without the feature `tools-in-release`.
    pub fn inspect(&mut self, plans: impl Into<std::path::PathBuf>) {
        self.inspector = HAS_TOOLS.then(|| Inspector::new(plans.into()));
    }

    fn press_inspector(&mut self, presses: &Presses, game: &mut G) {
        let inspector = self.inspector.as_mut().filter(|_| HAS_TOOLS);
        let outcome = inspector.map(|it| it.press(presses, &mut self.director, game));
        self.is_inspecting =
            outcome.as_ref().is_some_and(|outcome| *outcome != PressOutcome::Nothing);
        match outcome {
            // The overlay shows what is wrong with it.
            Some(PressOutcome::Theme(file)) => _ = self.set_theme_file(file.as_deref()),
            Some(PressOutcome::Open(file, line)) => {
                let is_opened = self.link.as_ref().is_some_and(|link| link.open(&file, line));
                self.inspector.iter_mut().for_each(|it| it.note_opened(is_opened));
            }
            _ => {}
        }
    }
}

/// Logs a missing glyph, picture or sound, and shows it to a writer.
fn report_problem(problem: &Diagnostic, overlay: &mut Option<Overlay>) {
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
