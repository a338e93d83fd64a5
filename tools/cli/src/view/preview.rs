//! `cueline preview`.

use std::path::PathBuf;

use cueline::staging::Staging;
use cueline::{Backlog, Changes, EventKind, Folder, Project, Stage, inspect, tools};
use cueline_hotreload::Watcher;
use cueline_presenters::{Dialogue, Label, LabelId, Viewport, Words};
use macroquad::input::{
    KeyCode, MouseButton, is_key_down, is_key_pressed, is_mouse_button_pressed,
};
use macroquad::math::vec2;
use macroquad::window::{Conf, clear_background, next_frame};

use super::set::{BARE_STAGE, Set};
use super::starts::Starts;
use super::{Scene, in_bubble, is_staged};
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
    /// Whether the project has had staging, which is what turns the sound on.
    has_staged: bool,
    starts: Starts,
    /// The rows at the top that name the keys.
    hint: LabelId,
}

pub(crate) fn run(Options { scene }: Options) -> Result<(), Exit> {
    let mut folder = Folder::open(&scene.path).map_err(|error| Exit::usage(&error))?;
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty()) {
        return Err(Exit::Usage("there is no display; `cueline shot` needs none".into()));
    }
    let (files, root) = (folder.scan(), folder.root().to_owned());
    let watcher = Watcher::new(folder.clone()).map_err(|error| Exit::usage(&error))?;
    // It opens whatever is wrong with the content, since the window is where a writer sees that.
    let mut dialogue = Dialogue::new(Project::default()).map_err(|_| Exit::Content)?;
    let _ = dialogue.apply(files);
    let _ = dialogue.set_theme_file(scene.theme_file(&root).as_deref());
    scene.prepare(&mut dialogue)?;
    dialogue.link_editor(&folder);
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
    let hint =
        dialogue.labels_mut().add(Label::new("").anchored(vec2(0.5, 0.0)).at(vec2(0.0, 4.0)));
    let set = Set::default();
    let mut preview = Preview {
        scene,
        root,
        watcher,
        dialogue,
        set,
        has_started: false,
        has_staged: false,
        starts,
        hint,
    };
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
            Some(start) => super::play(&mut self.dialogue, start),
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
        self.follow_edit();
    }

    fn follow_edit(&mut self) {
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
        if is_staged(&self.dialogue) && !std::mem::replace(&mut self.has_staged, true) {
            self.dialogue.enable_audio();
            if self.scene.bubbles {
                self.dialogue.presenter_mut().route(in_bubble);
            }
        }
        let was_over = !self.dialogue.is_active(Stage::MAIN);
        let revision = self.dialogue.project().revision();
        let events = self.dialogue.update(macroquad::time::get_frame_time(), &mut ());
        // What is typed in an editor comes in during the update.
        if self.dialogue.project().revision() != revision {
            self.follow_edit();
        }
        if is_key_pressed(KeyCode::F2) {
            self.dialogue.open_in_editor();
        }
        if self.scene.bubbles && !is_staged(&self.dialogue) && self.set.admit(&events) {
            self.set.paint(Viewport::window(), self.dialogue.presenter_mut().actors_mut());
            self.dialogue.presenter_mut().lay_out_again();
            self.dialogue.update(0.0, &mut ());
        }
        for event in events {
            if let EventKind::Command(command) = event.kind
                && !self
                    .dialogue
                    .plugin()
                    .is_some_and(|it: &Staging| it.has_command(command.name()))
            {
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
        if is_staged(&self.dialogue) {
            clear_background(BARE_STAGE.0.into());
        } else {
            self.set.paint(Viewport::window(), self.dialogue.presenter_mut().actors_mut());
            self.set.canvas.draw();
        }
        let hint = if self.dialogue.is_active(Stage::MAIN) {
            "Save a file to see it here.   F5 starts again.   F1 inspects.   F2 opens this line."
        } else {
            "The conversation is over.   Space starts it again.   F1 inspects."
        };
        let words = Words::new("[size=12][color=#ffffffa0]{keys}[br/]{starts}")
            .value("keys", hint)
            .value("starts", self.starts.offer(&self.dialogue));
        self.dialogue.labels_mut().set_words(self.hint, words);
        self.dialogue.draw();
    }
}
