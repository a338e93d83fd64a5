//! Which camera shows dialogue, and which part of the window that is.

use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use cueline_view::Viewport;
use cueline_view::math::vec2;

/// Marks the camera that draws dialogue, which then fills that camera's viewport or image.
///
/// With no such camera, it is the active one of the highest order that draws to the primary window.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct DialogueCamera;

/// Marks the camera through which [actors](crate::Actor) are seen, in a game that has several.
///
/// With no such camera, it is the [`DialogueCamera`] if one is marked, and otherwise the active one
/// of the lowest order that draws to the primary window.
#[derive(Component, Debug, Clone, Copy, Default)]
pub struct ActorCamera;

/// Where dialogue is shown.
#[derive(Resource, Debug)]
pub(crate) struct Screen {
    pub(crate) camera: Option<Entity>,
    pub(crate) actor_camera: Option<Entity>,
    /// The window whose pointer counts. `None` for an image.
    pub(crate) window_entity: Option<Entity>,
    /// The camera's viewport, in logical pixels. To the view, this is the whole window.
    pub(crate) area: Rect,
    scale: f32,
}

impl Default for Screen {
    fn default() -> Self {
        let Viewport { size, scale, .. } = Viewport::default();
        let area = Rect::new(0.0, 0.0, size.x, size.y);
        Self { camera: None, actor_camera: None, window_entity: None, area, scale }
    }
}

impl Screen {
    pub(crate) fn window(&self) -> Viewport {
        Viewport::new(vec2(self.area.width(), self.area.height()), self.scale)
    }
}

pub(crate) fn find_screen(
    mut screen: ResMut<Screen>,
    cameras: Query<(Entity, &Camera, &RenderTarget)>,
    for_dialogue: Query<(), With<DialogueCamera>>,
    for_actors: Query<(), With<ActorCamera>>,
    primary: Query<(Entity, &Window), With<PrimaryWindow>>,
) {
    type Found<'a> = (Entity, &'a Camera, &'a RenderTarget);
    let primary = primary.single().ok();
    let primary_entity = primary.map(|(entity, _)| entity);
    let window_of = |target: &RenderTarget| match target.normalize(primary_entity)? {
        NormalizedRenderTarget::Window(window) => Some(window.entity()),
        _ => None,
    };
    let order = |(entity, camera, _): &Found| (camera.order, *entity);
    let active = || cameras.iter().filter(|(_, camera, _)| camera.is_active);
    let on_primary =
        || active().filter(|it| primary.is_some() && window_of(it.2) == primary_entity);

    let marked = active().filter(|it| for_dialogue.contains(it.0)).max_by_key(order);
    let drawing = marked.or_else(|| on_primary().max_by_key(order));
    let seeing = active().filter(|it| for_actors.contains(it.0)).max_by_key(order);
    let seeing = seeing.or(marked).or_else(|| on_primary().min_by_key(order));
    screen.camera = drawing.map(|(entity, ..)| entity);
    screen.actor_camera = seeing.map(|(entity, ..)| entity);
    screen.window_entity = drawing.map_or(primary_entity, |(_, _, target)| window_of(target));

    let of_camera = |(_, it, _): Found| it.logical_viewport_rect().zip(it.target_scaling_factor());
    let of_window =
        |(_, it): (_, &Window)| (Rect::from_corners(Vec2::ZERO, it.size()), it.scale_factor());
    let found = drawing.and_then(of_camera).or(primary.map(of_window));
    // A minimised window has no size, and its pages stay as they were.
    if let Some((area, scale)) = found.filter(|(area, _)| !area.is_empty()) {
        screen.area = area;
        screen.scale = scale;
    }
}
