//! Joins a director to the panels that show its conversations. It needs no window.

mod announcing;
mod answering;
mod badges;
mod captions;
mod crowd;
mod describing;
mod going_back;
mod hooks;
mod input_state;
mod open_backlog;
mod pages;
mod placement;
mod player;
mod scene;
mod scrolling;
mod transition;

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use badges::Badges;
pub(crate) use crowd::Bubble;
use cueline::staging::Staging;
use cueline::{Command, Diagnostic, Director, EventKind, Events, Pace, Project, Stage};
use input_state::InputState;
use open_backlog::OpenBacklog;
use pages::Pages;
use scene::Scene;
use transition::ClosingPanel;

use crate::backlog::BacklogPainter;
use crate::barks::Barks;
use crate::keyboard::Keyboard;
use crate::labels::ShownLabel;
use crate::math::Vec2;
use crate::panel::{Panel, PanelContext};
use crate::scenery::Scenery;
use crate::{Actors, Canvas, Label, Labels, Preferences, Presses, Surface, Theme, Viewport};

/// A menu with more options than this is logged.
const LONG_MENU: usize = 8;

/// Shows each of a director's conversations in a box, a bubble, a log or a chat, and turns presses into its inputs.
///
/// [`Dialogue`](crate::Dialogue) has one. Use it alone to test without a window, or with a director of your own.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\nFog.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// use cueline_view::{Presenter, Presses, Theme};
///
/// let mut presenter = Presenter::new(Theme::default());
/// presenter.reload(director.project());
/// director.play("quay", &mut ())?;
/// let second = std::time::Duration::from_secs(1);
/// presenter.update(&mut director, second, &Presses::default(), &mut ());
/// assert!(presenter.paint(&mut director).quads().count() > 0);
/// # Ok::<(), cueline::Errors>(())
/// ```
pub struct Presenter {
    /// The theme before the player's preferences. `context.theme` has them applied.
    theme: Theme,
    theme_source: ThemeSource,
    preferences: Preferences,
    /// The director's chain of locales, and the pace that it was last given.
    locales: Vec<String>,
    pace: Option<Pace>,
    /// The preferences whose timing the director was last given. Until they change, it is the game's to set.
    timed_by: Preferences,
    window: Viewport,
    surface: Option<Surface>,
    context: PanelContext,
    panels: BTreeMap<Stage, Panel>,
    closing: Vec<ClosingPanel>,
    labels: Labels,
    backlog: Option<OpenBacklog>,
    backlog_painter: Option<BacklogPainter>,
    /// The game's own rule for which blocking commands a panel steps aside for.
    steps_aside: Option<CommandRule>,
    /// The stages of barks, which are not split into pages.
    bark_stages: Vec<Stage>,
    is_paged: bool,
    scene: Scene,
    scenery: Scenery,
    badges: Badges,
    input: InputState,
    voicing: announcing::Voicing,
    captions: captions::Captions,
    /// The on-screen keyboard, and the conversation whose question it answers.
    keyboard: Option<(cueline::ConversationId, Keyboard)>,
    /// What the next update has to work out again.
    outdated: Outdated,
}

type CommandRule = Box<dyn Fn(&Command) -> bool>;

/// Where a reload takes the theme from.
enum ThemeSource {
    Manifest,
    File(String),
    /// The game has set a theme in code, which reloads keep.
    Game,
}

/// What a change has made out of date. Each variant includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outdated {
    Nothing,
    /// The layout and the page breaks.
    Layout,
    /// The look and the pace, as well as the layout.
    Theme,
}

impl Presenter {
    /// A presenter for a window of 960 by 540, until it is told otherwise. [`reload`](Self::reload)
    /// gives it a project's theme, pictures and fonts.
    pub fn new(theme: Theme) -> Self {
        let mut context = PanelContext::default();
        context.apply_theme(theme.clone());
        let mut presenter = Self {
            theme,
            theme_source: ThemeSource::Manifest,
            preferences: Preferences::default(),
            locales: Vec::new(),
            surface: None,
            pace: None,
            timed_by: Preferences::default(),
            window: Viewport::default(),
            context,
            panels: BTreeMap::new(),
            closing: Vec::new(),
            labels: Labels::default(),
            backlog: None,
            backlog_painter: None,
            steps_aside: None,
            bark_stages: Vec::new(),
            is_paged: true,
            scene: Scene::default(),
            scenery: Scenery::default(),
            badges: Badges::default(),
            input: InputState::default(),
            keyboard: None,
            voicing: announcing::Voicing::default(),
            captions: captions::Captions::default(),
            outdated: Outdated::Theme,
        };
        presenter.fit();
        presenter
    }

    /// Takes a project's theme and assets as they are now, and returns what is wrong with the theme.
    /// A theme with errors is not applied.
    pub fn reload(&mut self, project: &Project) -> Vec<Diagnostic> {
        if self.locales.is_empty() {
            self.locales.push(project.manifest().locale().to_owned());
        }
        // The game's tags and the tables of translations may have changed.
        self.labels.shown.iter_mut().for_each(ShownLabel::invalidate);
        let has_new_assets = self.context.canvas.use_assets(project);
        self.scenery.reload(project, has_new_assets, &mut self.context.canvas);
        if has_new_assets {
            self.invalidate(Outdated::Layout);
        }
        let read = match (&self.theme_source, project.manifest().theme()) {
            (ThemeSource::Game, _) => return Vec::new(),
            (ThemeSource::File(file), _) => Theme::at(project, file),
            // That the file is gone is an error of the project's, and the look stays meanwhile.
            (_, Some(file)) if project.source(file).is_none() => return Vec::new(),
            _ => Theme::of(project),
        };
        match read {
            Ok((theme, warnings)) => {
                self.apply_theme(theme);
                warnings
            }
            Err(errors) => errors.into_iter().collect(),
        }
    }

    /// Has [`reload`](Self::reload) read this theme of the project's, or with `None` the manifest's.
    pub fn set_theme_file(&mut self, path: Option<&str>) {
        self.theme_source = path.map_or(ThemeSource::Manifest, |it| ThemeSource::File(it.into()));
    }

    /// Changes the look, and with it the director's pace, from the next update. Reloads keep
    /// this theme until [`set_theme_file`](Self::set_theme_file) is called.
    pub fn set_theme(&mut self, theme: Theme) {
        self.theme_source = ThemeSource::Game;
        self.apply_theme(theme);
    }

    fn apply_theme(&mut self, theme: Theme) {
        if self.theme != theme {
            self.theme = theme;
            self.restyle();
        }
    }

    /// The theme in use, without the player's preferences.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    /// The font files of the theme in the current locale, for a [`Canvas::font`] of the game's own.
    pub fn font_files(&self) -> &[String] {
        &self.theme.in_locale(self.locales.iter().map(String::as_str)).look.font.files
    }

    /// The player's settings, as they were last set.
    pub fn preferences(&self) -> Preferences {
        self.preferences
    }

    /// Lays a player's settings over this theme and any later one.
    pub fn set_preferences(&mut self, preferences: Preferences) {
        if std::mem::replace(&mut self.preferences, preferences) != preferences {
            self.restyle();
        }
    }

    /// The game's own text on screen.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The game's own text on screen, to add to or to change.
    pub fn labels_mut(&mut self) -> &mut Labels {
        &mut self.labels
    }

    /// The width and height that a label would have, in the theme's units.
    pub fn measure_label<G: Any>(&mut self, label: &Label, director: &Director<G>) -> Vec2 {
        self.refresh_look(director);
        ShownLabel::measure(label, director, &mut self.context)
    }

    #[cfg(any(feature = "inspector", all(feature = "watch", not(target_arch = "wasm32"))))]
    pub(crate) fn theme_file(&self) -> Option<&str> {
        if let ThemeSource::File(file) = &self.theme_source { Some(file) } else { None }
    }

    /// Has the next update route and lay out what is on screen afresh. A line otherwise keeps its
    /// box or bubble, whoever enters or leaves the scene.
    pub fn lay_out_again(&mut self) {
        self.invalidate(Outdated::Layout);
    }

    /// Sets whether a long line is split into pages, as it is unless this is called. A game that
    /// shows lines in an interface of its own turns that off, so that no line waits at an unseen break.
    pub fn set_paged(&mut self, is_paged: bool) {
        self.is_paged = is_paged;
        self.lay_out_again();
    }

    /// Where speakers are, for their bubbles.
    pub fn actors_mut(&mut self) -> &mut Actors {
        &mut self.context.actors
    }

    /// For how long the skip button must be held. It is 0.4 seconds unless this is called; zero skips on the press.
    pub fn set_skip_hold(&mut self, hold: Duration) {
        self.input.skip_hold = hold;
    }

    /// Whether a conversation or the backlog took a press in the last update. Check this before the
    /// same key starts a conversation.
    pub fn is_input_used(&self) -> bool {
        self.input.is_used
    }

    /// The canvas as it was last painted, with the [problems](Canvas::take_problems) that came up.
    pub fn canvas_mut(&mut self) -> &mut Canvas {
        &mut self.context.canvas
    }

    /// The look is worked out at the next update, which knows the locale.
    fn restyle(&mut self) {
        self.outdated = Outdated::Theme;
    }

    /// Brings the look in line with the theme, the player's preferences and the director's locale.
    pub(crate) fn refresh_look<G: Any>(&mut self, director: &Director<G>) {
        if !director.locale_chain().eq(self.locales.iter().map(String::as_str)) {
            self.locales = director.locale_chain().map(str::to_owned).collect();
            self.outdated = Outdated::Theme;
        }
        let canvas = &mut self.context.canvas;
        if std::mem::replace(&mut canvas.typesetter.locale, director.locale_info())
            != director.locale_info()
        {
            self.outdated = Outdated::Theme;
        }
        if self.outdated == Outdated::Theme {
            canvas.assets.players_font = self.preferences.font;
            self.context.apply_theme(self.preferences.over(self.theme.localized(director)));
            self.outdated = Outdated::Nothing;
            self.invalidate(Outdated::Layout);
        }
    }

    /// Gives the director the pace and the page breaks of the look as it is now.
    fn refresh_director<G: Any>(&mut self, director: &mut Director<G>) {
        self.refresh_look(director);
        if std::mem::replace(&mut self.outdated, Outdated::Nothing) >= Outdated::Layout {
            let pace = self.preferences.pace(&self.context.theme);
            if self.pace.replace(pace) != Some(pace) {
                director.settings_mut().pace = pace;
            }
            let before = std::mem::replace(&mut self.timed_by, self.preferences);
            self.preferences.retime(before, director.settings_mut());
            director.repaginate();
        }
        if let Some(staging) = director.plugin_mut::<Staging>() {
            staging.set_reduced_motion(self.preferences.reduced_motion);
        }
        self.bark_stages.clear();
        if let Some(barks) = director.plugin::<Barks>() {
            self.bark_stages.extend(barks.playing.iter().map(|bark| bark.id.stage()));
        }
    }

    fn invalidate(&mut self, outdated: Outdated) {
        self.fit();
        self.panels.values_mut().for_each(Panel::invalidate);
        self.labels.shown.iter_mut().for_each(ShownLabel::invalidate);
        self.backlog.iter_mut().for_each(|open| open.view.invalidate());
        self.context.blocks = Default::default();
        self.badges = Badges::default();
        self.scenery.invalidate();
        self.captions.invalidate();
        self.keyboard.iter_mut().for_each(|(_, keyboard)| keyboard.invalidate());
        self.outdated = self.outdated.max(outdated);
        self.closing.clear();
    }

    /// Gives `presses` to the conversations that have the focus, then updates the director.
    pub fn update<G: Any>(
        &mut self,
        director: &mut Director<G>,
        elapsed: Duration,
        presses: &Presses,
        game: &mut G,
    ) -> Events {
        self.refresh_director(director);
        self.follow_backlog(director);
        self.press(director, elapsed, presses);
        let menus_time_out = self.wait_for_speech(director);
        let Self { panels, context, bark_stages, .. } = self;
        let pages = &mut Pages { panels, context, bark_stages, is_paged: self.is_paged };
        let events = director.update_paged(elapsed, pages, game);
        director.settings_mut().menus_time_out = menus_time_out;
        // A table of translations may have new labels.
        if events.iter().any(|event| event.kind == EventKind::Reloaded) {
            self.labels.shown.iter_mut().for_each(ShownLabel::invalidate);
            if self.preferences.over(self.theme.localized(director)) != self.context.theme {
                self.restyle();
            }
        }
        for (id, event) in
            events.iter().filter_map(|event| Some((event.conversation?, &event.kind)))
        {
            if let Some(open) = &mut self.backlog
                && is_logged(event)
                && !self.bark_stages.contains(&id.stage())
            {
                open.view.invalidate();
            }
            match event {
                EventKind::Question(_) => self.panels.entry(id.stage()).or_default().typed = None,
                EventKind::BackRefused(barrier) => log::info!("cannot go back: {barrier}"),
                EventKind::Chosen { .. }
                | EventKind::Answered { .. }
                | EventKind::WentBack { .. } => {
                    self.panels.entry(id.stage()).or_default().scroll_to_newest();
                }
                EventKind::Menu(menu) if menu.options.len() > LONG_MENU => {
                    let (count, node) = (menu.options.len(), menu.prompt.node());
                    log::info!(
                        "a menu in `{node}` has {count} options; a shorter one reads better"
                    );
                }
                _ => {}
            }
        }
        self.follow_keyboard(director);
        self.voice(director, &events, presses);
        self.update_captions(director, &events, elapsed);
        self.labels.shown.retain_mut(|label| label.elapse(elapsed, &self.context.theme));
        self.age(director, elapsed.as_secs_f32());
        for (stage, panel) in self.panels.iter_mut().filter(|it| !self.bark_stages.contains(it.0)) {
            panel.has_keyboard = self.keyboard.as_ref().is_some_and(|(id, _)| id.stage() == *stage);
            let is_running = director.controls(*stage).is_running();
            let seconds = if is_running { elapsed.as_secs_f32() } else { 0.0 };
            panel.follow_transcript(*stage, seconds, director, game, &mut self.context);
        }
        events
    }

    /// Moves the transitions on, and starts one for each conversation that has just ended or stepped aside.
    fn age<G: Any>(&mut self, director: &Director<G>, seconds: f32) {
        self.scene.elapsed += seconds;
        self.scenery.elapse(director, seconds, self.preferences.reduced_motion);
        self.backlog.iter_mut().for_each(|open| open.view.age += seconds);
        self.closing.retain_mut(|closing| closing.elapse(seconds, &self.context.theme.look));
        let over = self.panels.extract_if(.., |stage, _| !director.is_active(*stage));
        self.closing.extend(over.filter_map(|(_, panel)| ClosingPanel::of(&panel, &self.context)));
        for view in director.views().filter(|view| {
            view.line().is_some() || view.menu().is_some() || view.question().is_some()
        }) {
            let (panel, theme) =
                (self.panels.entry(view.id().stage()).or_default(), &self.context.theme);
            let is_aside = view.blocking_command().is_some_and(|command| {
                let style =
                    view.line().and_then(|(line, _)| theme.style_of(line, view.id().stage()));
                let by_theme = theme.styled(style).screen.step_aside;
                self.steps_aside.as_ref().map_or(by_theme, |rule| rule(command))
            });
            if !std::mem::replace(&mut panel.is_aside, is_aside) && is_aside {
                self.closing.extend(ClosingPanel::of(panel, &self.context));
            }
            panel.elapse(seconds);
        }
    }

    /// Paints every visible conversation and label, and returns the canvas to [draw](Canvas::frame) or to add to.
    pub fn paint<G: Any>(&mut self, director: &mut Director<G>) -> &mut Canvas {
        self.follow_backlog(director);
        self.follow_keyboard(director);
        self.paint_scene(director);
        &mut self.context.canvas
    }
}

/// Whether an event may add to the backlog.
fn is_logged(event: &EventKind) -> bool {
    use EventKind::{Answered, Chosen, Line, LineChanged, Menu, Question};
    matches!(
        event,
        Line(_) | LineChanged(_) | Menu(_) | Question(_) | Chosen { .. } | Answered { .. }
    )
}

impl fmt::Debug for Presenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Presenter").field("window", &self.window).finish_non_exhaustive()
    }
}
