//! Joins a director to the panels that show its conversations. It needs no window.

mod badges;
mod input_state;
mod transition;

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use badges::Badges;
use cueline::{Backlog, Diagnostic, Director, EventKind, Events, Line, Pace, Project, Stage};
use input_state::InputState;
use transition::ClosingPanel;

use crate::backlog::BacklogView;
use crate::panel::{Panel, PanelContext};
use crate::{Actors, Canvas, Part, Piece, Preferences, Presses, Shape, Theme, Viewport};

/// A menu with more options than this is logged.
const LONG_MENU: usize = 8;

/// Shows each of a director's conversations in a box or a bubble, and turns presses into its inputs.
///
/// [`Dialogue`](crate::Dialogue) has one. Use it alone to test without a window, or with a director of your own.
pub struct Presenter {
    /// The theme before the player's preferences. `context.theme` has them applied.
    theme: Theme,
    theme_source: ThemeSource,
    preferences: Preferences,
    /// The director's locale, and the pace that it was last given.
    locale: String,
    pace: Option<Pace>,
    window: Viewport,
    context: PanelContext,
    panels: BTreeMap<Stage, Panel>,
    closing: Vec<ClosingPanel>,
    /// The backlog, while it is open.
    backlog_view: Option<BacklogView>,
    badges: Badges,
    input: InputState,
    /// What the next update has to work out again.
    outdated: Outdated,
}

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
        context.fit_window(Viewport::default());
        Self {
            theme,
            theme_source: ThemeSource::Manifest,
            preferences: Preferences::default(),
            locale: String::new(),
            pace: None,
            window: Viewport::default(),
            context,
            panels: BTreeMap::new(),
            closing: Vec::new(),
            backlog_view: None,
            badges: Badges::default(),
            input: InputState::default(),
            outdated: Outdated::Theme,
        }
    }

    /// Takes a project's theme and assets as they are now, and returns what is wrong with the theme.
    /// A theme with errors is not applied.
    pub fn reload(&mut self, project: &Project) -> Vec<Diagnostic> {
        if self.context.canvas.use_assets(project) {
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
        &self.context.theme.look.font.files
    }

    /// Lays a player's settings over this theme and any later one.
    pub fn set_preferences(&mut self, preferences: Preferences) {
        if std::mem::replace(&mut self.preferences, preferences) != preferences {
            self.restyle();
        }
    }

    /// Says how large the window is. What is on screen is laid out again, and keeps its place.
    pub fn set_window(&mut self, window: Viewport) {
        if std::mem::replace(&mut self.window, window) != window {
            self.invalidate(Outdated::Layout);
        }
    }

    #[cfg(feature = "inspector")]
    pub(crate) fn theme_file(&self) -> Option<&str> {
        if let ThemeSource::File(file) = &self.theme_source { Some(file) } else { None }
    }

    pub(crate) fn window(&self) -> Viewport {
        self.window
    }

    /// Has the next update route and lay out what is on screen afresh. A line otherwise keeps its
    /// box or bubble, whoever enters or leaves the scene.
    pub fn lay_out_again(&mut self) {
        self.invalidate(Outdated::Layout);
    }

    /// Where speakers are, for their bubbles.
    pub fn actors_mut(&mut self) -> &mut Actors {
        &mut self.context.actors
    }

    /// Decides what each line is shown in. Where `rule` gives `None`, the theme decides.
    pub fn route(&mut self, rule: impl Fn(&Line) -> Option<Shape> + 'static) {
        self.context.router = Some(Box::new(rule));
        self.invalidate(Outdated::Layout);
    }

    /// Has the game paint one part of every panel. The other parts, and the layout, stay as they are.
    pub fn replace(
        &mut self,
        part: Part,
        paint: impl FnMut(&mut Piece<'_>, &mut Canvas) + 'static,
    ) {
        self.context.replacements.retain(|(other, _)| *other != part);
        self.context.replacements.push((part, Box::new(paint)));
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

    /// Whether the backlog is open. Conversations with the focus are paused meanwhile.
    pub fn is_backlog_open(&self) -> bool {
        self.backlog_view.is_some()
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
    fn refresh_look<G: Any>(&mut self, director: &mut Director<G>) {
        if self.locale != director.locale() {
            director.locale().clone_into(&mut self.locale);
            self.outdated = Outdated::Theme;
        }
        if self.outdated == Outdated::Theme {
            let theme = self.preferences.over(self.theme.localized(director));
            let pace = self.preferences.pace(&theme);
            if self.pace.replace(pace) != Some(pace) {
                director.settings_mut().pace = pace;
            }
            self.context.apply_theme(theme);
            self.invalidate(Outdated::Layout);
        }
        if std::mem::replace(&mut self.outdated, Outdated::Nothing) >= Outdated::Layout {
            director.repaginate();
        }
    }

    fn invalidate(&mut self, outdated: Outdated) {
        self.context.fit_window(self.window);
        self.panels.values_mut().for_each(Panel::invalidate);
        self.backlog_view.iter_mut().for_each(BacklogView::invalidate);
        self.badges = Badges::default();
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
        self.refresh_look(director);
        self.press(director, elapsed, presses);
        let mut paginator = |stage, line: &Arc<Line>| {
            self.panels.entry(stage).or_default().page_breaks(line, stage, &mut self.context)
        };
        let events = director.update_paged(elapsed, &mut paginator, game);
        // A table of translations may have new labels.
        if events.iter().any(|event| event.kind == EventKind::Reloaded)
            && self.preferences.over(self.theme.localized(director)) != self.context.theme
        {
            self.restyle();
        }
        for (id, event) in
            events.iter().filter_map(|event| Some((event.conversation?, &event.kind)))
        {
            match event {
                EventKind::Question(_) => self.panels.entry(id.stage()).or_default().typed = None,
                EventKind::Menu(menu) if menu.options.len() > LONG_MENU => {
                    let (count, node) = (menu.options.len(), menu.prompt.node());
                    log::info!(
                        "a menu in `{node}` has {count} options; a shorter one reads better"
                    );
                }
                EventKind::Line(_) | EventKind::LineChanged(_) => {
                    self.backlog_view.iter_mut().for_each(BacklogView::invalidate);
                }
                _ => {}
            }
        }
        self.age(director, elapsed.as_secs_f32());
        events
    }

    /// Moves the transitions on, and starts one for each conversation that has just ended.
    fn age<G: Any>(&mut self, director: &Director<G>, seconds: f32) {
        self.closing.retain_mut(|closing| closing.elapse(seconds, &self.context.theme.look));
        let over = self.panels.extract_if(.., |stage, _| !director.is_active(*stage));
        self.closing.extend(over.filter_map(|(_, panel)| ClosingPanel::of(&panel, &self.context)));
        for view in director.views().filter(|view| {
            view.line().is_some() || view.menu().is_some() || view.question().is_some()
        }) {
            self.panels.entry(view.id().stage()).or_default().age += seconds;
        }
    }

    /// Paints every visible conversation, and returns the canvas to [draw](Canvas::frame) or to add to.
    pub fn paint<G: Any>(&mut self, director: &mut Director<G>) -> &mut Canvas {
        let Self { context, panels, badges, input, .. } = self;
        context.canvas.begin(context.canvas.viewport());
        for closing in &self.closing {
            closing.paint(context);
        }
        // Focused conversations are painted last, so that they lie over the others.
        for is_focused in [false, true] {
            director.present(|view, animator| {
                if view.controls().focused == is_focused {
                    let (panel, start) =
                        (panels.entry(view.id().stage()).or_default(), context.canvas.mark());
                    if view.controls().is_visible() {
                        panel.paint(view, context, animator);
                        if let Some((frame, _)) = panel.frame() {
                            badges.paint(view, frame, input.skip_progress(), context);
                        }
                        transition::open(panel, start, context);
                    }
                    panel.painted = start..context.canvas.mark();
                }
            });
        }
        if let Some((backlog_view, backlog)) =
            self.backlog_view.as_mut().zip(director.plugin::<Backlog>())
        {
            backlog_view.paint(backlog, &context.theme.look, &mut context.canvas);
        }
        &mut context.canvas
    }
}

impl fmt::Debug for Presenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Presenter").field("window", &self.window).finish_non_exhaustive()
    }
}
