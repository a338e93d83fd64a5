//! The view's dialogue, with macroquad's files, devices and window.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::Duration;

use bytemuck::TransparentWrapper;
use cueline::{Changes, ConversationId, Diagnostic, Director, Errors, Events, Play, Project};
use macroquad::math::Vec2;

use crate::{
    Bark, BarkOutcome, BarkRules, Canvas, Figure, Keys, Label, Labels, Presenter, Presses, Surface,
    Viewport, Who,
};

/// A game's dialogue, ready to draw. The [crate's example](crate) shows a whole loop.
///
/// It dereferences to its [`Director`], for methods such as `bind` and `save`. Where both have a
/// method, this one's also looks after the theme, the input and the errors on screen.
///
/// ```no_run
/// # use macroquad::prelude::*;
/// # async fn game() -> Result<(), cueline::Errors> {
/// let mut dialogue = cueline_presenters::Dialogue::load("dialogue").await?;
/// dialogue.watch()?;
/// dialogue.play("quay", &mut ())?;
/// loop {
///     dialogue.update(get_frame_time(), &mut ());
///     dialogue.draw();
///     next_frame().await;
/// }
/// # }
/// ```
pub struct Dialogue<G = ()> {
    inner: cueline_view::Dialogue<G>,
    keys: Option<Keys>,
    /// Whether a text field had the keyboard when that was last looked at.
    was_typing: bool,
    /// How many layers of this frame `draw_world` has drawn. `None` until it has painted the frame.
    drawn_layers: Option<usize>,
    #[cfg(feature = "gamepad")]
    gamepads: crate::gamepad::Gamepads,
}

impl<G: Any> Dialogue<G> {
    /// Loads the project at `path`, a folder, one script or a pack, with its theme.
    ///
    /// Where there is nothing at `path`, it loads the pack `path.cuepack`. In a browser, and on
    /// Android and iOS, it always fetches that pack. So a game ships with the call that it was made with.
    /// Where there is neither, it looks in the folder that was given to `set_pc_assets_folder`.
    ///
    /// # Errors
    /// The project cannot be read, or its scripts or its theme have errors.
    pub async fn load(path: impl AsRef<Path>) -> Result<Self, Errors> {
        let fetch = |url: String| async move { macroquad::file::load_file(&url).await.ok() };
        let path = crate::files::locate(path.as_ref());
        cueline_view::Dialogue::load_with(path, fetch).await.map(Self::with_devices)
    }

    /// A dialogue for a project that is in memory already, such as [a pack's](Project::from_pack).
    ///
    /// # Errors
    /// The project's theme has errors.
    pub fn new(project: Project) -> Result<Self, Errors> {
        cueline_view::Dialogue::new(project).map(Self::with_devices)
    }

    fn with_devices(inner: cueline_view::Dialogue<G>) -> Self {
        #[cfg(all(feature = "speech", any(target_os = "linux", target_os = "macos", windows)))]
        let inner = {
            let mut voiced = inner;
            voiced.presenter_mut().set_speech(cueline_view::SystemVoice::default());
            voiced
        };
        #[cfg_attr(not(feature = "audio"), expect(unused_mut))]
        let mut dialogue = Self {
            inner,
            keys: Some(Keys::default()),
            was_typing: false,
            drawn_layers: None,
            #[cfg(feature = "gamepad")]
            gamepads: crate::gamepad::Gamepads::new(),
        };
        #[cfg(feature = "audio")]
        dialogue.enable_audio();
        dialogue
    }

    /// Plays this dialogue's sounds on the system's default device. With the feature `audio`,
    /// every dialogue does so from the start.
    #[cfg(feature = "audio-on-request")]
    pub fn enable_audio(&mut self) {
        self.inner.set_audio(crate::audio::Device::new());
    }

    /// From now on, each update takes in whatever was saved, and problems are shown over the game.
    ///
    /// `watch` does nothing for a pack or other files in memory, without the feature `watch`, or in a
    /// release build without the feature `tools-in-release`. So the call can stay in a game that ships.
    ///
    /// # Errors
    /// The system refuses to watch the folder.
    pub fn watch(&mut self) -> Result<(), Errors> {
        self.inner.watch()
    }

    /// Whether [`watch`](Self::watch) has taken effect.
    pub fn is_watching(&self) -> bool {
        self.inner.is_watching()
    }

    /// Opens the line on screen in the writer's editor. Returns false if nothing is playing, or no
    /// editor is [linked](Self::watch).
    pub fn open_in_editor(&self) -> bool {
        self.inner.open_in_editor()
    }

    /// Links to the editors of a folder that the caller watches itself.
    #[doc(hidden)]
    pub fn link_editor(&mut self, folder: &cueline::Folder) {
        self.inner.link_editor(folder);
    }

    /// Takes in edited files. Scripts and the theme each change if they have no errors, and each
    /// conversation stays on its line.
    ///
    /// # Errors
    /// What is wrong with the files as they are now, which is also shown over the game.
    pub fn apply(&mut self, changes: Changes) -> Result<(), Errors> {
        self.inner.apply(changes)
    }

    /// Switches to a project that was compiled elsewhere, such as on another thread, and to its
    /// theme. Each conversation stays on its line. Returns the old project.
    pub fn replace_project(&mut self, project: Project) -> Project {
        self.inner.replace_project(project)
    }

    /// Switches to another theme of the project's, or with `None` back to the manifest's. It reloads like any other.
    ///
    /// # Errors
    /// What is wrong with the project now, that theme included. A theme with errors is not applied.
    pub fn set_theme_file(&mut self, path: Option<&str>) -> Result<(), Errors> {
        self.inner.set_theme_file(path)
    }

    /// Shows problems of the game's own over it, such as a plugin's compiler errors, in place of
    /// those from the last call. Errors stay until then, and warnings for a few seconds.
    pub fn report(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        self.inner.report(problems);
    }

    /// The presenter, which has the theme in use.
    pub fn presenter(&self) -> &Presenter {
        Presenter::wrap_ref(self.inner.presenter())
    }

    /// The presenter, to place actors, set a player's preferences, route lines, or replace a part.
    pub fn presenter_mut(&mut self) -> &mut Presenter {
        Presenter::wrap_mut(self.inner.presenter_mut())
    }

    /// How someone in the scene should look, while a line of theirs is on screen.
    pub fn figure<'w>(&self, who: impl Into<Who<'w>>) -> Option<Figure<'_>> {
        self.inner.figure(who)
    }

    /// Starts a conversation as [`Director::play`] does. While files are watched, a refusal is also
    /// shown over the game.
    ///
    /// # Errors
    /// The director refuses to start the conversation.
    pub fn play(&mut self, start: &str, game: &mut G) -> Result<ConversationId, Errors> {
        self.inner.play(start, game)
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
        self.inner.play_with(start, play, game)
    }

    /// Has someone say a line or play a node in passing, unless they are busy or cooling down, or
    /// too many barks are playing.
    ///
    /// # Errors
    /// The director refuses to start the node. While files are watched, that is also shown over the game.
    pub fn bark(&mut self, bark: Bark<'_>, game: &mut G) -> Result<BarkOutcome, Errors> {
        self.inner.bark(bark, game)
    }

    /// Whether a conversation is a bark that is still playing.
    pub fn is_bark(&self, conversation: ConversationId) -> bool {
        self.inner.is_bark(conversation)
    }

    /// Ends every bark, as when the scene changes. Their cooldowns start.
    pub fn stop_barks(&mut self) {
        self.inner.stop_barks();
    }

    /// The cap on barks, and how long their lines stay.
    pub fn bark_rules_mut(&mut self) -> &mut BarkRules {
        self.inner.bark_rules_mut()
    }

    /// The game's own text on screen: titles, tooltips, signs and damage numbers.
    pub fn labels_mut(&mut self) -> &mut Labels {
        self.inner.labels_mut()
    }

    /// The width and height that a label would have, in the theme's units.
    pub fn measure_label(&mut self, label: &Label) -> Vec2 {
        self.inner.measure_label(label)
    }

    /// Opens the backlog, whether or not a conversation is playing. Returns false, and does
    /// nothing, without the [`Backlog`](cueline::Backlog) plugin.
    pub fn open_backlog(&mut self) -> bool {
        self.inner.open_backlog()
    }

    /// Closes the backlog. It also closes when a conversation under it stops, and when a save is restored.
    pub fn close_backlog(&mut self) {
        self.inner.close_backlog();
    }

    /// Switches locale as [`Director::set_locale`] does. The theme's fonts follow at once.
    pub fn set_locale(&mut self, locale: Option<&str>) {
        self.inner.set_locale(locale);
    }

    /// Lays dialogue out on a surface and draws it there, or with `None` over the whole window.
    /// Call it before each update; the same surface again costs nothing.
    pub fn set_surface(&mut self, surface: impl Into<Option<Surface>>) {
        self.presenter_mut().set_surface(surface.into());
    }

    /// From now on F1 opens the inspector, and play is recorded so that the
    /// inspector can step back and save a plan in the folder `plans`.
    ///
    /// `inspect` does nothing in a release build without the feature `tools-in-release`.
    #[cfg(feature = "inspector")]
    pub fn inspect(&mut self, plans: impl Into<std::path::PathBuf>) {
        self.inner.inspect(plans);
    }

    /// The keys that the dialogue listens to. `None` leaves all input, the mouse's too, to the game.
    pub fn keys_mut(&mut self) -> &mut Option<Keys> {
        &mut self.keys
    }

    /// The gamepad buttons that the dialogue listens to. `None` leaves gamepads to the game.
    #[cfg(feature = "gamepad")]
    pub fn buttons_mut(&mut self) -> &mut Option<Keys<crate::Button>> {
        &mut self.gamepads.buttons
    }

    /// Reloads what was saved, reads the keyboard and mouse, lets `seconds` pass, and returns what happened.
    pub fn update(&mut self, seconds: f32, game: &mut G) -> Events {
        let presses = self.read_presses();
        let elapsed = Duration::try_from_secs_f32(seconds).unwrap_or_default();
        let events = self.update_with(elapsed, &presses, Viewport::window(), game);
        self.follow_typing();
        events
    }

    /// Reads the keyboard, mouse, touches and gamepads as [`update`](Self::update) does, for a game
    /// that changes the presses before it calls [`update_with`](Self::update_with). Call it once a frame.
    pub fn read_presses(&mut self) -> Presses {
        self.follow_typing();
        let presses =
            self.keys.as_ref().map(|keys| keys.read_devices(self.was_typing)).unwrap_or_default();
        #[cfg(feature = "gamepad")]
        let presses = self.gamepads.add_to(presses);
        presses
    }

    /// Starts a text field that has just opened with no characters waiting.
    fn follow_typing(&mut self) {
        let is_typing = self.inner.is_typing();
        if !std::mem::replace(&mut self.was_typing, is_typing) && is_typing && self.keys.is_some() {
            crate::typing::begin();
        }
    }

    /// Updates as [`update`](Self::update) does, but with the game's own presses and a window of
    /// any size. It needs no real window.
    pub fn update_with(
        &mut self,
        elapsed: Duration,
        presses: &Presses,
        window: Viewport,
        game: &mut G,
    ) -> Events {
        self.drawn_layers = None;
        self.inner.update(elapsed, presses, window.into(), game)
    }

    /// Whether a conversation took a press in the last update. Check this before the same key starts another.
    pub fn is_input_used(&self) -> bool {
        self.inner.is_input_used()
    }

    /// Draws every visible conversation and label over the whole window or on the surface, and any
    /// problems above those. On a render target, the problems wait for [`draw_overlay`](Self::draw_overlay).
    pub fn draw(&mut self) {
        match self.drawn_layers.take() {
            Some(drawn) => self.presenter_mut().canvas_mut().draw_from(drawn),
            None => self.paint().draw(),
        }
    }

    /// Draws the bubbles and labels that were [placed](crate::Actors::place_at_depth) at this depth
    /// or less, and have not been drawn in this frame. Call it between the game's sprites, with the
    /// game's camera set. [`draw`](Self::draw) draws whatever is left.
    pub fn draw_world(&mut self, up_to_depth: f32) {
        let drawn = self.drawn_layers.unwrap_or_else(|| {
            self.inner.paint();
            0
        });
        self.drawn_layers = Some(self.presenter_mut().canvas_mut().draw_world(drawn, up_to_depth));
    }

    /// Draws the error overlay and the inspector at the window's resolution, for a game whose surface
    /// is a render target. Call it last, once the target is on the window.
    pub fn draw_overlay(&mut self) {
        self.presenter_mut().canvas_mut().draw_overlay();
    }

    /// Paints what [`draw`](Self::draw) would show, for a [screenshot](Canvas::screenshot) or to add to.
    pub fn paint(&mut self) -> &mut Canvas {
        self.drawn_layers = None;
        Canvas::wrap_mut(self.inner.paint())
    }
}

impl<G> Deref for Dialogue<G> {
    type Target = Director<G>;

    fn deref(&self) -> &Director<G> {
        &self.inner
    }
}

impl<G> DerefMut for Dialogue<G> {
    fn deref_mut(&mut self) -> &mut Director<G> {
        &mut self.inner
    }
}

impl<G> fmt::Debug for Dialogue<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(f)
    }
}
