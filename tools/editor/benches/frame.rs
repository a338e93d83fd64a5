//! The time of one frame in a conversation of 2,000 entries: the panels, the preview and
//! tessellation, which is all but the driver's drawing.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use cueline::talks::{Actor, Conversation, Database, Entry, Link};
use cueline_editor::Editor;
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, pos2, vec2};

const ENTRIES: i32 = 2000;
const FRAME: Duration = Duration::from_micros(16_667);
/// A point of the canvas that no card covers at first.
const BACKGROUND: Pos2 = pos2(220.0, 40.0);

/// A tree of lines and menus. Every fifth entry has a condition, and every seventh a second way in.
fn database() -> Database {
    let mut database = Database::default();
    for (id, name) in [(0, "Player"), (1, "Clerk")] {
        let actor = database.actors.push_mut(Actor::default());
        (actor.id, actor.name, actor.is_player) = (id, name.into(), id == 0);
    }
    let conversation = database.conversations.push_mut(Conversation::default());
    (conversation.id, conversation.title) = (1, "Ledger".into());
    for id in 0..ENTRIES {
        let entry = conversation.entries.push_mut(Entry::default());
        (entry.id, entry.is_root, entry.actor) = (id, id == 0, (id + 1).ilog2() as i32 % 2);
        entry.dialogue_text = format!("Page {id} of the ledger has nothing on it but the tides.");
        entry.condition = if id % 5 == 4 { format!("{id} > 3") } else { String::new() };
        let next = [2 * id + 1, 2 * id + 2].into_iter().chain((id % 7 == 6).then_some(id + 3));
        entry.links = next.filter(|to| *to < ENTRIES).map(|to| Link::new(1, to)).collect();
    }
    database
}

/// What a frame took. The clock's time includes waiting for a core that the compiler's thread has.
struct Spent {
    cpu: Duration,
    clock: Duration,
}

struct Bench {
    editor: Editor,
    context: Context,
    opened: Instant,
    frames: u32,
}

impl Bench {
    fn frame(&mut self, events: Vec<Event>) -> Spent {
        let (time, began) = (Some(self.opened.elapsed().as_secs_f64()), Instant::now());
        let cpu = ThreadTime::now();
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1440.0, 860.0)));
        let input = RawInput { screen_rect, time, events, ..RawInput::default() };
        let output = self.context.run(input, |context| self.editor.frame(context));
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        let spent = Spent { cpu: cpu.elapsed(), clock: began.elapsed() };
        std::thread::sleep(FRAME.saturating_sub(spent.clock));
        spent
    }

    fn press(&mut self, key: Key) {
        for pressed in [true, false] {
            let modifiers = Modifiers::NONE;
            self.frame(vec![Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }]);
        }
    }

    fn time(&mut self, name: &str, events: impl Fn(u32) -> Vec<Event>) {
        let frames = Vec::from_iter((0..self.frames).map(|frame| self.frame(events(frame))));
        let summary = |time: fn(&Spent) -> Duration| {
            let mut times = Vec::from_iter(frames.iter().map(time));
            times.sort_unstable();
            let last = times.len() - 1;
            let [median, high, most] = [last / 2, last * 99 / 100, last].map(|at| times[at]);
            format!("median {median:.1?}, 99th percentile {high:.1?}, slowest {most:.1?}")
        };
        println!("{name}: CPU {}; clock {}", summary(|it| it.cpu), summary(|it| it.clock));
    }

    fn pan(&mut self, name: &str) {
        let (button, modifiers) = (PointerButton::Middle, Modifiers::NONE);
        let button = |pressed| Event::PointerButton { pos: BACKGROUND, button, pressed, modifiers };
        self.frame(vec![Event::PointerMoved(BACKGROUND)]);
        self.frame(vec![button(true)]);
        let at = |frame| BACKGROUND + Vec2::splat(200.0 * (frame as f32 / 20.0).sin().abs());
        self.time(name, |frame| vec![Event::PointerMoved(at(frame))]);
        self.frame(vec![button(false)]);
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ledger.dialogue.ron");
    std::fs::write(&file, database().to_string()).unwrap();
    let editor = Editor::new(Some(&file), folder.path().join(".drafts"));
    // `cargo test` runs a benchmark without this flag, to see only that it works.
    let frames = if std::env::args().any(|argument| argument == "--bench") { 600 } else { 3 };
    let mut bench = Bench { editor, context: Context::default(), opened: Instant::now(), frames };
    while bench.editor.is_compiling() {
        bench.frame(vec![]);
    }
    bench.pan("panning close up");
    bench.press(Key::F);
    bench.pan("panning with every entry in sight");
    for key in [Key::ArrowRight, Key::ArrowRight, Key::Enter] {
        bench.press(key);
    }
    let letter = |frame| Event::Text(if frame % 7 == 0 { " " } else { "a" }.into());
    bench.time("typing 15 letters a second", |frame| {
        Vec::from_iter((frame % 4 == 0).then(|| letter(frame)))
    });
    bench.editor.request_close();
    assert!(!bench.editor.is_closed(), "the typing must have left unsaved work");
}
