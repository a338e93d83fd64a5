//! An app with no window and a clock of its own, which writes down what its observers hear.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::input::keyboard::{Key, KeyboardInput, NativeKey};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::PrimaryWindow;
use cueline::{Changes, EventKind, Project};
use cueline_bevy::prelude::*;

pub(crate) const FRAME: Duration = Duration::from_millis(100);

#[derive(Resource, Default)]
struct Heard(Vec<String>);

#[derive(Deref, DerefMut)]
pub(crate) struct Rig(pub(crate) App);

pub(crate) fn project(files: &[(&str, &str)]) -> Project {
    Project::new(files.iter().fold(Changes::new(), |all, (path, text)| all.write(path, text)))
        .unwrap()
}

pub(crate) fn assets_in(folder: &Path) -> AssetPlugin {
    AssetPlugin { file_path: folder.to_str().unwrap().into(), ..default() }
}

/// Calls `is_done` until it holds, for what another thread or program does.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(120), "this never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn hear<E: Event>(app: &mut App, describe: fn(&E) -> String) {
    app.add_observer(move |it: On<E>, mut heard: ResMut<Heard>| heard.0.push(describe(&it)));
}

fn hear_diagnostics(mut events: MessageReader<DialogueEvent>, mut heard: ResMut<Heard>) {
    for event in events.read() {
        if let EventKind::Diagnostic(it) = &event.kind {
            heard.0.push(format!("{}:{}: {}", it.file, it.line, it.message));
        }
    }
}

impl Rig {
    /// An app with what Cueline's plugin rests on.
    pub(crate) fn base(assets: AssetPlugin) -> App {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, assets, InputPlugin, TransformPlugin));
        app.add_plugins(WindowPlugin::default());
        app
    }

    pub(crate) fn on(mut app: App, plugin: CuelinePlugin) -> Self {
        app.add_plugins(plugin).init_resource::<Heard>().add_systems(Update, hear_diagnostics);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        hear(&mut app, |it: &ConversationStarted| format!("start {}", it.script));
        hear(&mut app, |it: &LineStarted| it.line.to_string());
        hear(&mut app, |it: &LineChanged| format!("now {}", it.line));
        hear(&mut app, |it: &OptionChosen| format!("chose {}", it.row));
        hear(&mut app, |it: &QuestionAsked| format!("ask {}", it.question.variable));
        hear(&mut app, |it: &MenuOpened| {
            let enabled = it.menu.options.iter().filter(|option| option.enabled);
            Vec::from_iter(enabled.map(|option| option.text.to_string())).join(" or ")
        });
        hear(&mut app, |it: &ConversationEnded| match &it.ending {
            Ending::Refused(errors) => format!("refused: {}", errors.diagnostics()[0].message),
            ending => format!("{ending:?}"),
        });
        Self(app)
    }

    /// A rig whose project is the one script `a.dlg`.
    pub(crate) fn new(script: &str) -> Self {
        Self::of(&[("a.dlg", script)])
    }

    pub(crate) fn of(files: &[(&str, &str)]) -> Self {
        Self::on(Self::base(default()), default()).with(project(files))
    }

    pub(crate) fn with(mut self, project: Project) -> Self {
        let handle = self.world_mut().add_asset(DialogueProject::from(project));
        self.insert_resource(ActiveProject(handle));
        self
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub(crate) fn commands(&mut self, queue: impl FnOnce(&mut Commands)) {
        queue(&mut self.world_mut().commands());
        self.world_mut().flush();
    }

    /// Runs some frames, and returns all that has been heard since the last call.
    pub(crate) fn frames(&mut self, count: usize) -> String {
        (0..count).for_each(|_| self.update());
        std::mem::take(&mut self.world_mut().resource_mut::<Heard>().0).join(" | ")
    }

    /// Runs frames until something is heard.
    #[track_caller]
    pub(crate) fn next(&mut self) -> String {
        let mut heard = String::new();
        wait_until("an event", || {
            heard = self.frames(1);
            !heard.is_empty()
        });
        heard
    }

    pub(crate) fn give(&mut self, entity: Entity, input: Input) -> String {
        self.commands(|commands| commands.trigger(DialogueInput { entity, input }));
        self.frames(1)
    }

    pub(crate) fn dialogue(&mut self) -> Mut<'_, Dialogue> {
        self.world_mut().non_send_mut()
    }

    pub(crate) fn all<C: Component>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<C>>().iter(self.0.world()).collect()
    }

    pub(crate) fn exists(&self, entity: Entity) -> bool {
        self.world().get_entity(entity).is_ok()
    }

    pub(crate) fn window(&mut self) -> Entity {
        self.all::<PrimaryWindow>()[0]
    }

    pub(crate) fn key(&mut self, key_code: KeyCode, key: Key, state: ButtonState, repeat: bool) {
        let text = if let Key::Character(text) = &key { Some(text.clone()) } else { None };
        let window = self.window();
        let event = KeyboardInput { key_code, logical_key: key, state, text, repeat, window };
        self.world_mut().write_message(event);
    }

    /// Presses a key and lets it go, within one frame.
    pub(crate) fn tap(&mut self, key: KeyCode) -> String {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.key(key, Key::Unidentified(NativeKey::Unidentified), state, false);
        }
        self.frames(1)
    }
}
