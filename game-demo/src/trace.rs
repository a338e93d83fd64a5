//! What `--trace` prints. The window tests follow the game by it.

use cueline::{Event, EventKind, Events, Stage};
use cueline_presenters::Announcement;

#[derive(Default)]
pub(crate) struct Trace {
    textures: usize,
}

impl Trace {
    pub(crate) fn frame(&mut self, events: &Events, announcements: &[Announcement]) {
        let textures = macroquad::telemetry::textures_count();
        if std::mem::replace(&mut self.textures, textures) != textures {
            println!("textures {textures}");
        }
        events.iter().for_each(event);
        announcements.iter().for_each(|announcement| println!("say {}", announcement.text));
    }
}

fn event(event: &Event) {
    let is_ambient = event.conversation.is_some_and(|id| id.stage() != Stage::MAIN);
    match &event.kind {
        EventKind::Diagnostic(problem) => println!("problem {}", problem.message),
        EventKind::Line(line) if is_ambient => println!("ambient {line}"),
        _ if is_ambient => {}
        EventKind::Line(line) => println!("line {line}"),
        EventKind::LineChanged(line) => println!("changed {line}"),
        EventKind::Revealed(_) => println!("revealed"),
        EventKind::Menu(menu) => {
            let rows = menu.options.iter().map(|choice| choice.text.to_string());
            println!("menu {}: {}", menu.options.len(), Vec::from_iter(rows).join(" | "));
        }
        EventKind::Selected { row, .. } => println!("selected {row}"),
        EventKind::Chosen { row, .. } => println!("chosen {row}"),
        EventKind::Question(question) => println!("question {}", question.variable),
        EventKind::Command(command) => println!("command {command}"),
        EventKind::Reloaded => println!("reloaded"),
        EventKind::Ended | EventKind::Stopped => println!("over"),
        _ => {}
    }
}

#[cfg(feature = "dylib")]
pub(crate) fn build(problems: &[cueline::Diagnostic]) {
    match problems.iter().find(|problem| problem.severity != cueline::Severity::Warning) {
        Some(it) => println!("plugin {} {}:{}: {}", it.severity, it.file, it.line, it.message),
        None => println!("plugin loaded"),
    }
}
