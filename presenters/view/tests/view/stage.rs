//! A script playing in a presenter, a frame at a time.

use std::time::Duration;

use cueline::{Changes, Color, Diagnostic, Director, EventKind, Phase, Project, Stage, View};
use cueline_view::math::{Rect, vec2};
use cueline_view::{Presenter, Presses, Quad, Theme, Viewport};

pub(crate) const FRAME: Duration = Duration::from_millis(16);

/// A theme in which nothing moves as it appears.
pub(crate) const STILL: &str = "effects.appear_time = 0\nscreen.transition = \"none\"\n";

pub(crate) struct Scene {
    pub(crate) director: Director,
    pub(crate) presenter: Presenter,
    /// All that has happened.
    pub(crate) events: Vec<EventKind>,
}

pub(crate) fn theme(toml: &str) -> Theme {
    Theme::parse("theme.toml", toml.as_bytes()).unwrap().0
}

impl Scene {
    /// `body` is the one node of the script. The first frame has passed.
    pub(crate) fn new(body: &str) -> Self {
        Self::themed(body, "")
    }

    pub(crate) fn themed(body: &str, toml: &str) -> Self {
        let mut scene = Self::unstarted(Changes::new(), body, toml);
        scene.press(|_| {});
        scene
    }

    /// A scene before its first frame, in a project that has `files` too.
    pub(crate) fn unstarted(files: Changes, body: &str, toml: &str) -> Self {
        let files = files
            .write("cueline.toml", "scripts = [\"a.dlg\"]\ntheme = \"theme.toml\"")
            .write("theme.toml", toml)
            .write("a.dlg", format!("@ ida Ida\n:: a\n{body}\n"));
        let (mut director, mut presenter) =
            (Director::new(Project::new(files).unwrap()), Presenter::new(Theme::default()));
        assert!(!presenter.reload(director.project()).iter().any(Diagnostic::is_error));
        director.play("a", &mut ()).unwrap();
        Self { director, presenter, events: Vec::new() }
    }

    /// What the canvas has had to complain of since the last call.
    pub(crate) fn problems(&mut self) -> Vec<String> {
        let canvas = self.presenter.paint(&mut self.director);
        canvas
            .take_problems()
            .map(|problem| format!("{} {}", problem.file, problem.message))
            .collect()
    }

    /// The bounds of the pixels that come out in exactly this colour.
    pub(crate) fn pixels(&mut self, rgb: u32) -> Option<Rect> {
        let shot = self.presenter.paint(&mut self.director).screenshot(Color::rgb(0x808080));
        let found = (0..shot.pixels.len()).filter(|at| shot.pixels[*at] == Color::rgb(rgb).0);
        let pixel =
            |at| Rect::new((at % shot.size[0]) as f32, (at / shot.size[0]) as f32, 1.0, 1.0);
        found.map(pixel).reduce(Rect::combine_with)
    }

    pub(crate) fn resize(&mut self, width: f32, height: f32, scale: f32) {
        self.presenter.set_window(Viewport::new(vec2(width, height), scale));
        self.press(|_| {});
    }

    /// One frame, with whatever `press` does.
    pub(crate) fn press(&mut self, press: impl FnOnce(&mut Presses)) {
        let mut presses = Presses::default();
        press(&mut presses);
        self.events.extend(
            self.presenter
                .update(&mut self.director, FRAME, &presses, &mut ())
                .map(|event| event.kind),
        );
        self.presenter.paint(&mut self.director);
    }

    pub(crate) fn advance(&mut self) {
        self.press(|presses| presses.advance = true);
    }

    pub(crate) fn wait(&mut self, seconds: f32) {
        self.events.extend(
            self.presenter
                .update(
                    &mut self.director,
                    Duration::from_secs_f32(seconds),
                    &Presses::default(),
                    &mut (),
                )
                .map(|event| event.kind),
        );
    }

    pub(crate) fn view(&self) -> View<'_> {
        self.director.view(Stage::MAIN).unwrap()
    }

    pub(crate) fn phase(&self) -> Phase {
        self.view().phase()
    }

    pub(crate) fn quads(&mut self) -> Vec<Quad> {
        self.presenter.paint(&mut self.director).quads().collect()
    }

    pub(crate) fn glyphs(&mut self) -> Vec<Quad> {
        self.quads().into_iter().filter(|quad| quad.is_textured).collect()
    }

    /// The bounds of all that is painted in this colour at any opacity.
    pub(crate) fn area(&mut self, rgb: u32) -> Option<Rect> {
        let quads =
            self.quads().into_iter().filter(|quad| quad.colors[0][..3] == Color::rgb(rgb).0[..3]);
        quads.map(|quad| quad.bounds()).reduce(Rect::combine_with)
    }

    /// The box, in the default theme's colour.
    pub(crate) fn frame(&mut self) -> Rect {
        self.area(0x1a1a2e).unwrap()
    }

    pub(crate) fn count(&self, is_wanted: impl Fn(&EventKind) -> bool) -> usize {
        self.events.iter().filter(|event| is_wanted(event)).count()
    }
}

pub(crate) fn is_inside(inner: Rect, outer: Rect) -> bool {
    inner.left() >= outer.left()
        && inner.top() >= outer.top()
        && inner.right() <= outer.right()
        && inner.bottom() <= outer.bottom()
}

/// The project that has the stock themes, and fonts for other alphabets.
pub(crate) fn gallery() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../gallery")
}

/// A square picture in one colour.
pub(crate) fn png(side: u16, rgb: u32) -> Vec<u8> {
    let (mut canvas, mut bytes) = (cueline_view::Canvas::new(), Vec::new());
    canvas.begin(Viewport::new(vec2(side.into(), side.into()), 1.0));
    canvas.screenshot(Color::rgb(rgb)).write_png(&mut bytes).unwrap();
    bytes
}
