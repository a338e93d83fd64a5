//! A whole [`Dialogue`], as a game drives it.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use cueline::{Changes, Color, Event, EventKind, Phase, Project, Stage};
use cueline_view::math::{Rect, Vec2};
use cueline_view::{Dialogue, Part, Presses, Quad, Viewport};

use crate::stage::{FRAME, STILL};

pub(crate) struct Game {
    pub(crate) dialogue: Dialogue,
    pub(crate) window: Viewport,
    /// All that has happened.
    pub(crate) events: Vec<Event>,
}

/// A frame that was painted, and the words in it.
pub(crate) type Frames = Rc<RefCell<Vec<(String, Rect)>>>;

impl Game {
    /// Nothing plays yet, and nothing moves as it appears.
    pub(crate) fn new(script: &str, theme: &str) -> Self {
        Self::with(Changes::new(), script, &format!("{STILL}{theme}"))
    }

    pub(crate) fn with(files: Changes, script: &str, theme: &str) -> Self {
        let files = files
            .write("cueline.toml", "scripts = [\"a.dlg\"]\ntheme = \"theme.toml\"")
            .write("theme.toml", theme)
            .write("a.dlg", format!("@ ida Ida\n@ bo Bo\n:: a\n{script}\n"));
        let dialogue = Dialogue::new(Project::new(files).unwrap()).unwrap();
        Self { dialogue, window: Viewport::default(), events: Vec::new() }
    }

    /// Plays the first node until its line is typed or its menu takes presses.
    pub(crate) fn start(&mut self) {
        self.dialogue.play("a", &mut ()).unwrap();
        self.wait(0.0);
        self.wait(2.0);
    }

    pub(crate) fn place(&mut self, who: &str, at: Vec2) {
        self.dialogue.presenter_mut().actors_mut().place(who, at);
    }

    fn step(&mut self, time: Duration, presses: &Presses) {
        self.events.extend(self.dialogue.update(time, presses, self.window, &mut ()));
        self.dialogue.paint();
    }

    pub(crate) fn wait(&mut self, seconds: f32) {
        self.step(Duration::from_secs_f32(seconds), &Presses::default());
    }

    /// One frame, with whatever `press` does.
    pub(crate) fn press(&mut self, press: impl FnOnce(&mut Presses)) {
        let mut presses = Presses::default();
        press(&mut presses);
        self.step(FRAME, &presses);
    }

    pub(crate) fn click(&mut self, at: Vec2) {
        self.press(|presses| (presses.pointer, presses.click) = (Some(at), true));
    }

    pub(crate) fn phase(&self) -> Option<Phase> {
        self.dialogue.view(Stage::MAIN).map(|view| view.phase())
    }

    pub(crate) fn chosen(&self) -> Vec<usize> {
        let row =
            |it: &Event| if let EventKind::Chosen { row, .. } = it.kind { Some(row) } else { None };
        self.events.iter().filter_map(row).collect()
    }

    pub(crate) fn quads(&mut self) -> Vec<Quad> {
        self.dialogue.paint().quads().collect()
    }

    /// The glyphs of this colour, at any opacity.
    pub(crate) fn glyphs(&mut self, rgb: u32) -> Vec<Quad> {
        let is_wanted = |it: &Quad| it.is_textured && it.colors[0][..3] == Color::rgb(rgb).0[..3];
        self.quads().into_iter().filter(is_wanted).collect()
    }

    /// The bounds of all that is painted in this colour at any opacity.
    pub(crate) fn area(&mut self, rgb: u32) -> Option<Rect> {
        let own = self.quads().into_iter().filter(|it| it.colors[0][..3] == Color::rgb(rgb).0[..3]);
        own.map(|quad| quad.bounds()).reduce(Rect::combine_with)
    }

    /// From now on, each panel's frame is noted instead of painted.
    pub(crate) fn note_frames(&mut self) -> Frames {
        let frames = Frames::default();
        let noted = frames.clone();
        self.dialogue.presenter_mut().replace(Part::Frame, move |piece, _| {
            noted.borrow_mut().push((piece.line.text().to_string(), piece.area));
        });
        frames
    }

    /// The frames of one more painting, in the order of their words.
    pub(crate) fn frames(&mut self, frames: &Frames) -> Vec<(String, Rect)> {
        frames.take();
        self.dialogue.paint();
        let mut painted = frames.take();
        painted.sort_by(|one, other| one.0.cmp(&other.0));
        painted
    }
}
