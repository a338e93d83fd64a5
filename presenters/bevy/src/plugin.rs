//! The plugin, and the order of a frame's work.

use bevy::asset::AssetPath;
use bevy::camera::CameraUpdateSystems;
use bevy::input::InputSystems;
use bevy::prelude::*;

use crate::dialogue::{Dialogue, Tasks};
use crate::{actors, bindings, camera, conversation, events, input, project, update};

/// Adds dialogue to an app. Add it after `DefaultPlugins`, or with no window after `MinimalPlugins`
/// and `AssetPlugin`.
///
/// The default plugin has no project, until the game inserts an [`ActiveProject`](crate::ActiveProject).
///
/// ```
/// use bevy::prelude::*;
/// use cueline_bevy::prelude::*;
///
/// fn add_dialogue(app: &mut App) {
///     app.add_plugins((DefaultPlugins, CuelinePlugin::new("dialogue")));
/// }
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct CuelinePlugin {
    project: Option<AssetPath<'static>>,
    interface: Interface,
}

/// Who shows lines and menus.
#[derive(Resource, Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Interface {
    #[default]
    Cueline,
    Game,
}

impl CuelinePlugin {
    /// A plugin that loads the project at this asset path: a folder, one script or a pack.
    ///
    /// Where there is no such folder, it loads the pack `path.cuepack`. So a game ships with the
    /// call that it was made with. Where assets are not on disk, a name with a dot in it is
    /// taken for a file.
    pub fn new(path: impl Into<AssetPath<'static>>) -> Self {
        Self { project: Some(path.into()), ..Self::default() }
    }

    /// Leaves lines and menus to an interface of the game's own, which follows the [`events`].
    ///
    /// Nothing is drawn, and no line is split into pages. The pointer, typed answers and the
    /// backlog are the game's. Sound, live reload and the other keys still work.
    pub fn without_drawing(self) -> Self {
        Self { interface: Interface::Game, ..self }
    }
}

/// The steps of dialogue's frame, for a game to order its own systems by.
#[derive(SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DialogueSystems {
    /// In `PreUpdate`: the devices are read into [`PlayerInput`](crate::PlayerInput).
    ReadInput,
    /// In `PreUpdate`, next: conversations start and play, systems are called and observers run.
    Play,
    /// In `PostUpdate`, once transforms and cameras are final: actors are placed on the screen.
    PlaceActors,
    /// In `PostUpdate`, next: the frame is painted.
    Paint,
}

impl Plugin for CuelinePlugin {
    fn build(&self, app: &mut App) {
        use DialogueSystems::{Paint, PlaceActors, Play, ReadInput};
        let place_actors = || {
            let systems = (camera::find_screen, actors::place).chain().in_set(PlaceActors);
            systems.after(TransformSystems::Propagate).after(CameraUpdateSystems)
        };
        project::add_to(app, self.project.clone());
        input::add_to(app);
        Dialogue::of(app).presenter_mut().set_paged(self.interface == Interface::Cueline);
        app.insert_resource(self.interface)
            .init_resource::<Tasks>()
            .init_resource::<crate::Variables>()
            .init_resource::<camera::Screen>()
            .init_resource::<conversation::Conversations>()
            .init_resource::<bindings::Calls>()
            .register_type::<crate::DialogueSave>()
            .add_message::<events::DialogueEvent>()
            .add_observer(conversation::take_input)
            .configure_sets(PreUpdate, (ReadInput, Play).chain().after(InputSystems))
            .configure_sets(PostUpdate, (PlaceActors, Paint).chain())
            .add_systems(PreUpdate, (project::follow, update::update).chain().in_set(Play))
            // A line gets its box or bubble as it appears, which may be in the very first frame.
            .add_systems(PostStartup, place_actors())
            .add_systems(PostUpdate, place_actors());
        #[cfg(feature = "audio")]
        crate::audio::add_to(app);
        #[cfg(feature = "render")]
        if self.interface == Interface::Cueline {
            crate::render::add_to(app);
        }
    }
}
