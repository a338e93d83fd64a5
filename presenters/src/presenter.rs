//! The view's presenter, with macroquad's types.

use std::any::Any;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bytemuck::TransparentWrapper;
use cueline::{Diagnostic, Director, Events, Line, Project, View};
use macroquad::math::{Rect, Vec2};

use crate::geometry::{from_view, to_view};
use crate::{
    Actors, BacklogPiece, Canvas, Measure, Measuring, Part, PartTheme, Preferences, Presses, Shape,
    Surface, Theme, Viewport,
};

/// Shows each of a director's conversations in a box or a bubble, and turns presses into its inputs.
/// It dereferences to the [view's presenter](cueline_view::Presenter).
///
/// [`Dialogue`](crate::Dialogue) has one. Use it alone to test without a window, or with input of your own.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\nFog.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// use cueline_presenters::{Presenter, Presses, Theme};
///
/// let mut presenter = Presenter::new(Theme::default());
/// presenter.reload(director.project());
/// director.play("quay", &mut ())?;
/// let second = std::time::Duration::from_secs(1);
/// presenter.update(&mut director, second, &Presses::default(), &mut ());
/// assert!(presenter.paint(&mut director).quads().count() > 0);
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(TransparentWrapper)]
#[repr(transparent)]
pub struct Presenter(cueline_view::Presenter);

impl Presenter {
    /// A presenter for a window of 960 by 540, until it is told otherwise. [`reload`](Self::reload)
    /// gives it a project's theme, pictures and fonts.
    pub fn new(theme: Theme) -> Self {
        Self(cueline_view::Presenter::new(theme))
    }

    /// Takes a project's theme and assets as they are now, and returns what is wrong with the theme.
    /// A theme with errors is not applied.
    pub fn reload(&mut self, project: &Project) -> Vec<Diagnostic> {
        self.0.reload(project)
    }

    /// Has [`reload`](Self::reload) read this theme of the project's, or with `None` the manifest's.
    pub fn set_theme_file(&mut self, path: Option<&str>) {
        self.0.set_theme_file(path);
    }

    /// Changes the look, and with it the director's pace, from the next update. Reloads keep
    /// this theme until [`set_theme_file`](Self::set_theme_file) is called.
    pub fn set_theme(&mut self, theme: Theme) {
        self.0.set_theme(theme);
    }

    /// The theme in use, without the player's preferences.
    pub fn theme(&self) -> &Theme {
        self.0.theme()
    }

    /// The font files of the theme in the current locale, for a [`Canvas::font`] of the game's own.
    pub fn font_files(&self) -> &[String] {
        self.0.font_files()
    }

    /// Lays a player's settings over this theme and any later one.
    pub fn set_preferences(&mut self, preferences: Preferences) {
        self.0.set_preferences(preferences);
    }

    /// Says how large the window is. What is on screen is laid out again, and keeps its place.
    pub fn set_window(&mut self, window: Viewport) {
        self.0.set_window(window.into());
    }

    /// Lays dialogue out on a surface and draws it there, or with `None` over the whole window.
    /// Call it whenever the surface moves; the same surface again costs nothing.
    pub fn set_surface(&mut self, surface: Option<Surface>) {
        self.0.set_surface(surface.as_ref().map(Surface::to_view));
        self.canvas_mut().set_surface(surface);
    }

    /// Has the next update route and lay out what is on screen afresh. A line otherwise keeps its
    /// box or bubble, whoever enters or leaves the scene.
    pub fn lay_out_again(&mut self) {
        self.0.lay_out_again();
    }

    /// Where speakers are, for their bubbles.
    pub fn actors_mut(&mut self) -> &mut Actors {
        Actors::wrap_mut(self.0.actors_mut())
    }

    /// Decides what each line is shown in. Where `rule` gives `None`, the theme decides.
    pub fn route(&mut self, rule: impl Fn(&Line) -> Option<Shape> + 'static) {
        self.0.route(rule);
    }

    /// Has the game paint one part of every panel. The other parts stay as they are, and so does
    /// the layout unless the part is [measured](Self::measure).
    pub fn replace(
        &mut self,
        part: Part,
        mut paint: impl FnMut(&mut Piece<'_>, &mut Canvas) + 'static,
    ) {
        self.0.replace(part, move |piece, canvas| {
            paint(&mut Piece::from_view(piece.reborrow()), Canvas::wrap_mut(canvas));
        });
    }

    /// Has the game say how much room a part needs, and lays each panel out round that.
    ///
    /// `measure` is called once for each line, menu or question, and again after the theme or the
    /// surface has changed, or [`lay_out_again`](Self::lay_out_again). Any part can reserve an inset,
    /// but only a [replaced](Self::replace) one has a size of its own.
    pub fn measure(
        &mut self,
        part: Part,
        mut measure: impl FnMut(&mut Measuring<'_>, &mut Canvas) -> Measure + 'static,
    ) {
        self.0.measure(part, move |measuring, canvas| measure(measuring, Canvas::wrap_mut(canvas)));
    }

    /// Has the game paint the backlog. Opening, scrolling and pausing stay as they are.
    pub fn replace_backlog(
        &mut self,
        mut paint: impl FnMut(&mut BacklogPiece<'_>, &mut Canvas) + 'static,
    ) {
        self.0.replace_backlog(move |piece, canvas| paint(piece, Canvas::wrap_mut(canvas)));
    }

    /// For how long the skip button must be held. It is 0.4 seconds unless this is called; zero skips on the press.
    pub fn set_skip_hold(&mut self, hold: Duration) {
        self.0.set_skip_hold(hold);
    }

    /// Whether a conversation or the backlog took a press in the last update. Check this before the
    /// same key starts a conversation.
    pub fn is_input_used(&self) -> bool {
        self.0.is_input_used()
    }

    /// Whether the backlog is open. Conversations with the focus are paused meanwhile.
    pub fn is_backlog_open(&self) -> bool {
        self.0.is_backlog_open()
    }

    /// The canvas as it was last painted, with the [problems](Canvas::take_problems) that came up.
    pub fn canvas_mut(&mut self) -> &mut Canvas {
        Canvas::wrap_mut(self.0.canvas_mut())
    }

    /// Gives `presses` to the conversations that have the focus, then updates the director.
    pub fn update<G: Any>(
        &mut self,
        director: &mut Director<G>,
        elapsed: Duration,
        presses: &Presses,
        game: &mut G,
    ) -> Events {
        self.0.update(director, elapsed, presses, game)
    }

    /// Paints every visible conversation, and returns the canvas to [draw](Canvas::draw) or to add to.
    pub fn paint<G: Any>(&mut self, director: &mut Director<G>) -> &mut Canvas {
        Canvas::wrap_mut(self.0.paint(director))
    }
}

impl Deref for Presenter {
    type Target = cueline_view::Presenter;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Presenter {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl fmt::Debug for Presenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What the game's own painter of a [`Part`] is given, in the canvas's units.
#[derive(Debug)]
#[non_exhaustive]
pub struct Piece<'a> {
    /// The conversation.
    pub view: View<'a>,
    /// The line or the prompt that the panel shows.
    pub line: &'a Line,
    /// The room that the part has.
    pub area: Rect,
    /// Where a bubble's tail points.
    pub tail: Option<Vec2>,
    /// The whole box or bubble. A part's inset lies along its edges.
    pub frame: Rect,
    /// What the line is shown in.
    pub shape: Shape,
    /// Whether the panel is a bark's.
    pub is_bark: bool,
    /// Whether the layout is mirrored, for a locale that runs from right to left.
    pub is_mirrored: bool,
    /// The theme's styles, and a way to paint text as a line is painted.
    pub theme: PartTheme<'a>,
    options: cueline_view::OptionAreas<'a>,
}

impl<'a> Piece<'a> {
    fn from_view(inner: cueline_view::Piece<'a>) -> Self {
        let cueline_view::Piece {
            view,
            line,
            area,
            tail,
            frame,
            shape,
            is_bark,
            is_mirrored,
            theme,
            options,
            ..
        } = inner;
        let (area, frame) = (from_view(area), from_view(frame));
        Self { view, line, area, tail, frame, shape, is_bark, is_mirrored, theme, options }
    }

    /// The options that are in view: each one's row in the menu, and its area. A menu that the game
    /// has [measured](Presenter::measure) has none until it [sets](Self::set_options) them.
    pub fn options(&self) -> impl Iterator<Item = (usize, Rect)> {
        self.options.iter().map(|(row, area)| (row, from_view(area)))
    }

    /// Says where the options were painted instead, so that the pointer finds them there.
    pub fn set_options(&mut self, options: impl IntoIterator<Item = (usize, Rect)>) {
        self.options.set(options.into_iter().map(|(row, area)| (row, to_view(area))));
    }
}
