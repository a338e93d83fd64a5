//! The least that a game needs. Edit `assets/minimal/harbour.dlg` while it runs.

use bevy::prelude::*;
use cueline_bevy::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, CuelinePlugin::new("minimal")))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Camera2d);
            commands.spawn(Conversation::new("harbour"));
        })
        .add_observer(|_: On<ConversationEnded>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::Success);
        })
        .run()
}
