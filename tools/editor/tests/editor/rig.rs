//! Drives an editor without a window, and finds things by the text that they show.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cueline::talks::{Database, Entry};
use cueline_editor::Editor;
use egui::{
    Context, Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, RawInput, Rect, Shape,
    Vec2, vec2,
};
use tempfile::TempDir;

pub(crate) const SIZE: Vec2 = vec2(1280.0, 720.0);
pub(crate) const NONE: Modifiers = Modifiers::NONE;
pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;
pub(crate) const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);
const NODE_CARD: egui::Color32 = egui::Color32::from_rgb(0x2b, 0x2f, 0x38);
/// How long a test waits before it gives up. It is no measure of speed.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

/// What the user did, so that it can be done again to a real window.
#[derive(Debug, Clone)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) enum Act {
    Press(Modifiers, Key),
    Write(String),
    Click(Pos2),
    Drag(Pos2, Pos2),
}

/// A folder with room for one database and its drafts.
pub(crate) struct Desk(TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn file(&self) -> PathBuf {
        self.path("gate.dialogue.ron")
    }

    pub(crate) fn text(&self) -> String {
        std::fs::read_to_string(self.file()).unwrap()
    }

    pub(crate) fn write(&self, text: impl AsRef<[u8]>) {
        std::fs::write(self.file(), text).unwrap();
    }

    /// The saved entries of the first conversation.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        Database::parse("", self.text().as_bytes()).unwrap().conversations.remove(0).entries
    }

    pub(crate) fn open(&self) -> Rig {
        Rig::new(&self.file(), self.path(".drafts"))
    }
}

pub(crate) struct Rig {
    pub(crate) editor: Editor,
    pub(crate) acts: Vec<Act>,
    pub(crate) clipboard: String,
    context: Context,
    shapes: Vec<Shape>,
    time: f64,
}

impl Rig {
    pub(crate) fn new(path: &Path, drafts: PathBuf) -> Self {
        let (acts, clipboard, context, shapes, time) = Default::default();
        let editor = Editor::new(Some(path), drafts);
        let mut rig = Self { editor, acts, clipboard, context, shapes, time };
        rig.settle();
        rig
    }

    fn frame(&mut self, modifiers: Modifiers, events: Vec<Event>) {
        self.time += 0.05;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, SIZE));
        let input = RawInput {
            screen_rect,
            time: Some(self.time),
            modifiers,
            events,
            ..Default::default()
        };
        let output = self.context.run(input, |context| self.editor.frame(context));
        self.shapes = output.shapes.into_iter().map(|it| it.shape).collect();
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard = text;
            }
        }
    }

    pub(crate) fn until(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < PATIENCE, "never {what}: {:#?}", self.texts());
            std::thread::sleep(Duration::from_millis(2));
            self.frame(NONE, vec![]);
        }
    }

    /// Waits for the compiler, and for long enough that the next click is no double click.
    fn settle(&mut self) {
        self.frame(NONE, vec![]);
        self.until("compiled", |rig| !rig.editor.is_compiling());
        (0..14).for_each(|_| self.frame(NONE, vec![]));
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.frame(NONE, vec![event]);
        self.settle();
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.acts.push(Act::Press(modifiers, key));
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(modifiers, vec![event(true)]);
        self.send(event(false));
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.acts.push(Act::Write(text.into()));
        self.send(Event::Text(text.into()));
    }

    /// Presses the button at the first point, and lets go at the last.
    pub(crate) fn stroke(&mut self, modifiers: Modifiers, path: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers,
        };
        let down = [Event::PointerMoved(path[0]), button(path[0], true)];
        let moves = path[1..].iter().copied().map(Event::PointerMoved);
        for event in down.into_iter().chain(moves).chain([button(path[path.len() - 1], false)]) {
            self.frame(modifiers, vec![event]);
        }
        self.settle();
    }

    pub(crate) fn click_at(&mut self, at: Pos2) {
        self.acts.push(Act::Click(at));
        self.stroke(NONE, &[at]);
    }

    pub(crate) fn double_click(&mut self, pos: Pos2) {
        self.frame(NONE, vec![Event::PointerMoved(pos)]);
        for pressed in [true, false, true, false] {
            let button = PointerButton::Primary;
            self.frame(NONE, vec![Event::PointerButton { pos, button, pressed, modifiers: NONE }]);
        }
        self.settle();
    }

    pub(crate) fn click(&mut self, text: &str) {
        self.click_at(self.find(text).center());
    }

    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.acts.push(Act::Drag(from, to));
        self.stroke(NONE, &[from, from.lerp(to, 0.5), to]);
    }

    /// Types into the inspector's field that has this label.
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        self.click_at(self.find(label).left_center() + vec2(280.0, 0.0));
        self.write(text);
    }

    /// Clicks the + beside a heading of the left panel.
    pub(crate) fn add_to(&mut self, heading: &str) {
        let row = self.find(heading).expand(4.0).y_range();
        let plus = self.places("+").find(|it| row.contains(it.center().y)).unwrap();
        self.click_at(plus.center());
    }

    fn labels(&self) -> impl Iterator<Item = (&str, Rect)> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text(text) => Some((text.galley.text(), text.visual_bounding_rect())),
            _ => None,
        })
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        self.labels().map(|(text, _)| text).collect()
    }

    pub(crate) fn shows(&self, part: &str) -> bool {
        self.labels().any(|(text, _)| text.contains(part))
    }

    pub(crate) fn places(&self, wanted: &str) -> impl Iterator<Item = Rect> {
        self.labels().filter(move |(text, _)| *text == wanted).map(|(_, place)| place)
    }

    /// The topmost place that has exactly this text.
    pub(crate) fn find(&self, text: &str) -> Rect {
        self.places(text).last().unwrap_or_else(|| panic!("no `{text}` in {:#?}", self.texts()))
    }

    /// The card that has this text on it.
    pub(crate) fn card(&self, text: &str) -> Rect {
        let mut cards = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Rect(it) if (it.rect.aspect_ratio() - 210.0 / 92.0).abs() < 0.01 => {
                Some(it.rect)
            }
            _ => None,
        });
        let found = cards.find(|card| self.places(text).any(|it| card.contains(it.center())));
        found.unwrap_or_else(|| panic!("no card says `{text}`: {:#?}", self.texts()))
    }

    /// The card of the node with this title.
    pub(crate) fn node(&self, title: &str) -> Rect {
        let found = self.nodes().find(|card| {
            self.places(title).any(|it| card.contains(it.center()) && it.top() < card.top() + 16.0)
        });
        found.unwrap_or_else(|| panic!("no node is `{title}`: {:#?}", self.texts()))
    }

    /// The card of each node that is in sight.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Rect> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Rect(it) if it.fill == NODE_CARD && it.corner_radius.nw > 2 => Some(it.rect),
            _ => None,
        })
    }

    /// The two ends of each wire.
    pub(crate) fn wires(&self) -> impl Iterator<Item = (Pos2, Pos2)> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Path(it) if it.points.len() > 8 => Some((it.points[0], *it.points.last()?)),
            _ => None,
        })
    }

    /// Writes a greeting with two answers, each with a reply. The second needs a pass, and its
    /// reply leads on to the other's.
    pub(crate) fn write_the_gate(&mut self) {
        self.add_to("VARIABLES");
        self.write("pass");
        self.click_at(self.card("▶ Start").center());
        for line in ["Who goes there?", "Nobody.", "Move along."] {
            self.press(CTRL, Key::Enter);
            self.write(line);
        }
        self.press(NONE, Key::Escape);
        self.press(NONE, Key::F);
        let port = self.card("Who goes there?").right_center();
        self.drag(port, port + vec2(40.0, 110.0));
        self.write("A friend.");
        self.fill("Condition", "vars[\"pass\"]");
        self.press(CTRL, Key::Enter);
        self.write("Welcome.");
        self.press(NONE, Key::Escape);
        self.press(NONE, Key::F);
        self.drag(self.card("Welcome.").right_center(), self.card("Move along.").center());
        self.press(CTRL, Key::S);
    }
}
