//! Joins a director to the panels that show its conversations. It needs no window.

mod badges;
mod hands;
mod transition;

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use badges::Badges;
use cueline::{Backlog, Diagnostic, Director, EventKind, Events, Line, Pace, Project, Stage};
use hands::Hands;
use transition::Leaving;

use crate::history::History;
use crate::panel::{Panel, Setting};
use crate::{Actors, Canvas, Part, Piece, Preferences, Presses, Shape, Theme, Viewport};

/// A menu with more options than this is logged.
const LONG_MENU: usize = 8;

/// Shows each of a director's conversations in a box or a bubble, and turns presses into its inputs.
///
/// [`Dialogue`](crate::Dialogue) has one. Use it alone to test without a window, or with input of your own.
pub struct Presenter {
    /// The theme before the player's preferences. The setting has it after them.
    theme: Theme,
    theme_source: ThemeSource,
    preferences: Preferences,
    /// The director's locale, and the pace that it was last given.
    locale: String,
    pace: Option<Pace>,
    window: Viewport,
    setting: Setting,
    panels: BTreeMap<Stage, Panel>,
    leaving: Vec<Leaving>,
    /// The backlog, while it is open.
    history: Option<History>,
    badges: Badges,
    hands: Hands,
    /// What the director has yet to hear of.
    news: News,
}

/// Where a reload takes the theme from.
enum ThemeSource {
    Manifest,
    File(String),
    /// The game has set one, which stays.
    Game,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    Nothing,
    /// Lines are paged for another window.
    Layout,
    /// The look and the pace may be others, too.
    Theme,
}

impl Presenter {
    /// A presenter for a window of 960 by 540, until it is told otherwise. [`reload`](Self::reload)
    /// gives it a project's theme, pictures and fonts.
    pub fn new(theme: Theme) -> Self {
        let mut setting = Setting::default();
        setting.put_on(theme.clone());
        setting.fit_window(Viewport::default());
        Self {
            theme,
            theme_source: ThemeSource::Manifest,
            preferences: Preferences::default(),
            locale: String::new(),
            pace: None,
            window: Viewport::default(),
            setting,
            panels: BTreeMap::new(),
            leaving: Vec::new(),
            history: None,
            badges: Badges::default(),
            hands: Hands::default(),
            news: News::Theme,
        }
    }

    /// Takes a project's theme and assets as they are now, and returns what is wrong with the theme.
    /// One with errors is not put on.
    pub fn reload(&mut self, project: &Project) -> Vec<Diagnostic> {
        if self.setting.canvas.use_assets(project) {
            self.invalidate(News::Layout);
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
                self.put_on(theme);
                warnings
            }
            Err(errors) => errors.into_iter().collect(),
        }
    }

    /// Has [`reload`](Self::reload) read this theme of the project's, or with `None` the manifest's.
    pub fn set_theme_file(&mut self, path: Option<&str>) {
        self.theme_source = path.map_or(ThemeSource::Manifest, |it| ThemeSource::File(it.into()));
    }

    /// Changes the look, and with it the director's pace, from the next update. Reloads leave it
    /// on until [`set_theme_file`](Self::set_theme_file) is called.
    pub fn set_theme(&mut self, theme: Theme) {
        self.theme_source = ThemeSource::Game;
        self.put_on(theme);
    }

    fn put_on(&mut self, theme: Theme) {
        if self.theme != theme {
            self.theme = theme;
            self.restyle();
        }
    }

    /// The theme that is on.
    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    /// The font files of that theme in the current locale, for a [`Canvas::font`] of the game's own.
    pub fn font_files(&self) -> &[String] {
        &self.setting.theme.look.font.files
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
            self.invalidate(News::Layout);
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
        self.invalidate(News::Layout);
    }

    /// Where speakers are, for their bubbles.
    pub fn actors_mut(&mut self) -> &mut Actors {
        &mut self.setting.actors
    }

    /// Decides what each line is shown in. Where `rule` gives `None`, the theme decides.
    pub fn route(&mut self, rule: impl Fn(&Line) -> Option<Shape> + 'static) {
        self.setting.router = Some(Box::new(rule));
        self.invalidate(News::Layout);
    }

    /// Has the game paint one part of every panel. The other parts, and the layout, stay as they are.
    pub fn replace(
        &mut self,
        part: Part,
        paint: impl FnMut(&mut Piece<'_>, &mut Canvas) + 'static,
    ) {
        self.setting.replacements.retain(|(other, _)| *other != part);
        self.setting.replacements.push((part, Box::new(paint)));
    }

    /// For how long the skip button must be held. It is 0.4 seconds unless this is called; zero skips on the press.
    pub fn set_skip_hold(&mut self, hold: Duration) {
        self.hands.skip_hold = hold;
    }

    /// Whether a conversation or the backlog took a press in the last update. Check this before the same key starts a talk.
    pub fn is_input_used(&self) -> bool {
        self.hands.is_used
    }

    /// Whether the backlog is open. Conversations with the focus are paused meanwhile.
    pub fn is_backlog_open(&self) -> bool {
        self.history.is_some()
    }

    /// The canvas as it was last painted, with the [problems](Canvas::take_problems) that came up.
    pub fn canvas_mut(&mut self) -> &mut Canvas {
        &mut self.setting.canvas
    }

    /// The look is worked out at the next update, which knows the locale.
    fn restyle(&mut self) {
        self.news = News::Theme;
    }

    /// Brings the look in line with the theme, the player's preferences and the director's locale.
    fn dress<G: Any>(&mut self, director: &mut Director<G>) {
        if self.locale != director.locale() {
            director.locale().clone_into(&mut self.locale);
            self.news = News::Theme;
        }
        if self.news == News::Theme {
            let theme = self.preferences.over(self.theme.localized(director));
            if self.pace.replace(theme.pace()) != Some(theme.pace()) {
                director.settings_mut().pace = theme.pace();
            }
            self.setting.put_on(theme);
            self.invalidate(News::Layout);
        }
        if std::mem::replace(&mut self.news, News::Nothing) >= News::Layout {
            director.repaginate();
        }
    }

    fn invalidate(&mut self, news: News) {
        self.setting.fit_window(self.window);
        self.panels.values_mut().for_each(Panel::invalidate);
        self.history.iter_mut().for_each(History::invalidate);
        (self.badges, self.news) = (Badges::default(), self.news.max(news));
        self.leaving.clear();
    }

    /// Gives `presses` to the conversations that have the focus, then updates the director.
    pub fn update<G: Any>(
        &mut self,
        director: &mut Director<G>,
        elapsed: Duration,
        presses: &Presses,
        game: &mut G,
    ) -> Events {
        self.dress(director);
        self.press(director, elapsed, presses);
        let mut paginator = |stage, line: &Arc<Line>| {
            self.panels.entry(stage).or_default().page_breaks(line, stage, &mut self.setting)
        };
        let events = director.update_paged(elapsed, &mut paginator, game);
        // A table of translations may have new labels.
        if events.iter().any(|event| event.kind == EventKind::Reloaded)
            && self.preferences.over(self.theme.localized(director)) != self.setting.theme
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
                    self.history.iter_mut().for_each(History::invalidate);
                }
                _ => {}
            }
        }
        self.age(director, elapsed.as_secs_f32());
        events
    }

    /// Moves the transitions on, and starts one for each conversation that has just ended.
    fn age<G: Any>(&mut self, director: &Director<G>, seconds: f32) {
        self.leaving.retain_mut(|leaving| leaving.elapse(seconds, &self.setting.theme.look));
        let over = self.panels.extract_if(.., |stage, _| !director.is_active(*stage));
        self.leaving.extend(over.filter_map(|(_, panel)| Leaving::of(&panel, &self.setting)));
        for view in director.views().filter(|view| {
            view.line().is_some() || view.menu().is_some() || view.question().is_some()
        }) {
            self.panels.entry(view.id().stage()).or_default().age += seconds;
        }
    }

    /// Paints every visible conversation, and returns the canvas to [draw](Canvas::draw) or to add to.
    pub fn paint<G: Any>(&mut self, director: &mut Director<G>) -> &mut Canvas {
        let Self { setting, panels, badges, hands, .. } = self;
        setting.canvas.begin(setting.canvas.viewport());
        for leaving in &self.leaving {
            leaving.paint(setting);
        }
        // Those with the focus come last, and so lie over the ambient ones.
        for is_focused in [false, true] {
            director.present(|view, animator| {
                if view.controls().focused == is_focused {
                    let (panel, start) =
                        (panels.entry(view.id().stage()).or_default(), setting.canvas.mark());
                    if view.controls().is_visible() {
                        panel.paint(view, setting, animator);
                        if let Some((frame, _)) = panel.frame() {
                            badges.paint(view, frame, hands.skip_progress(), setting);
                        }
                        transition::open(panel, start, setting);
                    }
                    panel.painted = start..setting.canvas.mark();
                }
            });
        }
        if let Some((history, backlog)) = self.history.as_mut().zip(director.plugin::<Backlog>()) {
            history.paint(backlog, &setting.theme.look, &mut setting.canvas);
        }
        &mut setting.canvas
    }
}

impl fmt::Debug for Presenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Presenter").field("window", &self.window).finish_non_exhaustive()
    }
}
