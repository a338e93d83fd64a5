//! `cueline preview`.

use std::path::PathBuf;

use cueline::{Backlog, Changes, Color, EventKind, Folder, Project, Stage, inspect, tools};
use cueline_hotreload::Watcher;
use cueline_presenters::{Align, Dialogue, TextStyle, Viewport};
use macroquad::input::{
    KeyCode, MouseButton, is_key_down, is_key_pressed, is_mouse_button_pressed,
};
use macroquad::math::vec2;
use macroquad::window::{Conf, next_frame};

use super::Scene;
use super::set::Set;
use super::starts::Starts;
use crate::exit::Exit;
use crate::host;

/// The lines that the backlog keeps.
const BACKLOG: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    scene: Scene,
}

struct Preview {
    scene: Scene,
    root: PathBuf,
    watcher: Watcher,
    dialogue: Dialogue,
    set: Set,
    /// Whether a conversation has begun. Until then each reload is another try.
    has_started: bool,
    starts: Starts,
}

pub(crate) fn run(Options { scene }: Options) -> Result<(), Exit> {
    let mut folder = Folder::open(&scene.path).map_err(|error| Exit::usage(&error))?;
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty()) {
        return Err(Exit::Usage("there is no display; `cueline shot` needs none".into()));
    }
    let (files, root) = (folder.scan(), folder.root().to_owned());
    let watcher = Watcher::new(folder).map_err(|error| Exit::usage(&error))?;
    // It opens whatever is wrong with the content, since the window is where a writer sees that.
    let mut dialogue = Dialogue::new(Project::default()).map_err(|_| Exit::Content)?;
    let _ = dialogue.apply(files);
    let _ = dialogue.set_theme_file(scene.theme_file(&root).as_deref());
    scene.prepare(&mut dialogue)?;
    dialogue.inspect(root.join("plans"));
    dialogue.add_plugin(Backlog::new(BACKLOG));
    let window = Conf {
        window_title: format!("{} - Cueline preview", scene.path.display()),
        window_width: scene.size.width.into(),
        window_height: scene.size.height.into(),
        high_dpi: true,
        ..Conf::default()
    };
    let starts = Starts::of(dialogue.project());
    let mut preview =
        Preview { scene, root, watcher, dialogue, set: Set::default(), has_started: false, starts };
    preview.play();
    macroquad::Window::from_config(window, async move {
        loop {
            preview.update();
            preview.draw();
            next_frame().await;
        }
    });
    Ok(())
}

impl Preview {
    /// Plays from the start or node that was last picked, or else as the command line says.
    fn play(&mut self) {
        self.play_from(inspect::last_start(&self.dialogue).map(str::to_owned));
    }

    fn play_from(&mut self, picked: Option<String>) {
        let is_loaded = self.dialogue.story().scripts().next().is_some();
        let refusal = is_loaded.then(|| match &picked {
            Some(start) => self.dialogue.play(start, &mut ()).map(drop),
            None => self.scene.play(&mut self.dialogue, &self.root),
        });
        self.has_started |= self.dialogue.is_active(Stage::MAIN);
        let problems = refusal.and_then(Result::err).map(|errors| errors.diagnostics().to_vec());
        let is_default = inspect::last_start(&self.dialogue) == Some("");
        let doubt = tools::check_default_start(self.dialogue.project()).filter(|_| is_default);
        // The warning covers the row that offers the starts.
        let doubt = doubt.map(|it| {
            let help = format!("press F6, or {}", it.help.as_deref().unwrap_or_default());
            it.with_help(help)
        });
        self.dialogue.report(problems.unwrap_or_else(|| Vec::from_iter(doubt)));
    }

    fn reload(&mut self, changes: Changes) {
        // The overlay shows what is wrong.
        let _ = self.dialogue.apply(changes);
        host::stand_in(&mut self.dialogue);
        self.starts = Starts::of(self.dialogue.project());
        if !self.has_started {
            self.play();
        }
    }

    fn update(&mut self) {
        if let Some(changes) = self.watcher.poll() {
            self.reload(changes);
        }
        let was_over = !self.dialogue.is_active(Stage::MAIN);
        let events = self.dialogue.update(macroquad::time::get_frame_time(), &mut ());
        if self.scene.bubbles && self.set.admit(&events) {
            self.set.paint(Viewport::window(), self.dialogue.presenter_mut().actors_mut());
            self.dialogue.presenter_mut().lay_out_again();
            self.dialogue.update(0.0, &mut ());
        }
        for event in events {
            if let EventKind::Command(command) = event.kind {
                crate::exit::note(format_args!("do {}", cueline::Printable(&command.to_string())));
            }
        }
        let is_pressed = [KeyCode::Space, KeyCode::Enter].into_iter().any(is_key_pressed)
            || is_mouse_button_pressed(MouseButton::Left);
        if is_key_pressed(KeyCode::F6) {
            let is_back = [KeyCode::LeftShift, KeyCode::RightShift].into_iter().any(is_key_down);
            let picked = self.starts.pick(is_back, &self.dialogue);
            self.play_from(picked);
        } else if is_key_pressed(KeyCode::F5)
            || (was_over && is_pressed && !self.dialogue.is_input_used())
        {
            self.play();
        }
    }

    fn draw(&mut self) {
        let window = Viewport::window();
        self.set.paint(window, self.dialogue.presenter_mut().actors_mut());
        let hint = if self.dialogue.is_active(Stage::MAIN) {
            "Save a file to see it here.   F5 starts again.   F1 inspects."
        } else {
            "The conversation is over.   Space starts it again.   F1 inspects."
        };
        let hint = format!("{hint}\n{}", self.starts.offer(&self.dialogue));
        let style = TextStyle {
            size: 13.0,
            color: Color([0xff, 0xff, 0xff, 0x90]),
            width: Some(window.size.x),
            align: Align::Center,
            ..TextStyle::default()
        };
        let mut hint = self.set.canvas.lay_out(&hint.as_str().into(), &style);
        self.set.canvas.text(&mut hint, vec2(0.0, 4.0), 0.0);
        self.set.canvas.draw();
        self.dialogue.draw();
    }
}
