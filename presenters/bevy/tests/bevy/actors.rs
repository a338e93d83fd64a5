//! Which entities speak, and where their bubbles point.

use std::cell::Cell;
use std::rc::Rc;

use bevy::camera::{CameraProjection, RenderTargetInfo, Viewport};
use bevy::prelude::*;
use cueline_bevy::prelude::*;
use cueline_view::Part;

use crate::rig::Rig;

const TALK: &str = "@ oda Oda\n@ pim Pim\n:: a\noda glad: Hello there. to=pim\npim: Hm.\n";

/// A camera with what Bevy's renderer would work out for a window of 960 by 540.
pub(crate) fn camera(projection: &mut dyn CameraProjection, viewport: Option<Viewport>) -> Camera {
    let size = viewport.as_ref().map_or(Vec2::new(960.0, 540.0), |it| it.physical_size.as_vec2());
    projection.update(size.x, size.y);
    let mut camera = Camera { viewport, ..default() };
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: UVec2::new(960, 540), scale_factor: 1.0 });
    camera
}

fn flat() -> Camera {
    camera(&mut OrthographicProjection::default_2d(), None)
}

/// The point that a bubble's tail has after a few frames, or `None` for a box.
fn tail(rig: &mut Rig) -> Option<[f32; 2]> {
    let seen = Rc::new(Cell::new(None));
    let note = seen.clone();
    rig.frames(10);
    let mut dialogue = rig.dialogue();
    dialogue.presenter_mut().replace(Part::Frame, move |piece, _| note.set(Some(piece.tail)));
    let scale = dialogue.paint().viewport().scale;
    seen.get().expect("a panel is painted").map(|tail| (tail * scale).round().into())
}

#[track_caller]
fn assert_near(tail: Option<[f32; 2]>, [x, y]: [f32; 2]) {
    // A tail stops a little short of its point.
    assert!(tail.is_some_and(|it| it[0] == x && (y - 12.0..=y).contains(&it[1])), "{tail:?}");
}

fn move_to(rig: &mut Rig, entity: Entity, to: Vec3) {
    rig.world_mut().get_mut::<Transform>(entity).unwrap().translation = to;
}

#[test]
fn a_bubble_follows_its_actor_its_parent_and_a_2d_camera() {
    let mut rig = Rig::new(TALK);
    let eye = rig.spawn(flat());
    // A later camera draws the dialogue, and the first still sees the world.
    rig.spawn((Camera { order: 1, ..flat() }, Transform::from_xyz(900.0, 0.0, 0.0)));
    let boat = rig.spawn(Transform::from_xyz(100.0, -100.0, 0.0));
    let oda = rig.spawn((Actor::new("oda").with_offset(Vec3::Y * 30.0), ChildOf(boat)));
    let talk = rig.spawn(Conversation::new("a"));
    assert_near(tail(&mut rig), [580.0, 340.0]);
    move_to(&mut rig, boat, Vec3::new(-50.0, -100.0, 0.0));
    move_to(&mut rig, eye, Vec3::new(0.0, 20.0, 0.0));
    assert_near(tail(&mut rig), [430.0, 360.0]);
    rig.world_mut().despawn(oda);
    assert_near(tail(&mut rig), [430.0, 360.0]);
    rig.give(talk, Input::Leave);
    assert_eq!(tail(&mut rig), None);
}

#[test]
fn under_a_3d_camera_a_bubble_is_in_perspective_and_someone_behind_has_the_box() {
    let mut rig = Rig::new(TALK);
    let mut lens = PerspectiveProjection { fov: std::f32::consts::FRAC_PI_2, ..default() };
    rig.spawn((camera(&mut lens, None), Transform::from_xyz(0.0, 0.0, 9.0)));
    let oda = rig.spawn((Actor::new("oda"), Transform::from_xyz(3.0, -2.0, 0.0)));
    rig.spawn((Actor::new("pim"), Transform::from_xyz(0.0, 0.0, 20.0)));
    let talk = rig.spawn(Conversation::new("a"));
    assert_near(tail(&mut rig), [570.0, 330.0]);
    move_to(&mut rig, oda, Vec3::new(3.0, -2.0, -9.0));
    assert_near(tail(&mut rig), [525.0, 300.0]);
    rig.give(talk, Input::Leave);
    assert_eq!(tail(&mut rig), None);
}

#[test]
fn a_marked_camera_s_viewport_is_the_whole_of_dialogue_s_room() {
    let mut rig = Rig::new(TALK);
    rig.spawn(Camera { order: 5, ..flat() });
    let (physical_position, physical_size) = (UVec2::new(480, 0), UVec2::new(480, 540));
    let half = Viewport { physical_position, physical_size, ..default() };
    rig.spawn((camera(&mut OrthographicProjection::default_2d(), Some(half)), DialogueCamera));
    rig.spawn((Actor::new("oda"), Transform::from_xyz(10.0, -100.0, 0.0)));
    rig.spawn(Conversation::new("a"));
    assert_near(tail(&mut rig), [250.0, 370.0]);
    assert_eq!(rig.dialogue().presenter().shown_in().w, 480.0);
}

#[test]
fn the_cast_comes_before_names_in_events_systems_and_bubbles() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Option<Entity>>);
    let mut rig = Rig::new(&TALK.replace(":: a\n", ":: a\ndo look\n"));
    rig.init_resource::<Seen>()
        .add_dialogue_command("look", [], |caller: Caller, mut seen: ResMut<Seen>| {
            seen.0.extend([caller.conversation(), caller.actor("oda"), caller.actor("eel")]);
        })
        .add_observer(|line: On<LineStarted>, mut seen: ResMut<Seen>| {
            seen.0.extend([line.speaker, line.listener]);
        });
    rig.spawn(flat());
    rig.spawn(Actor::new("oda"));
    let pim = rig.spawn(Actor::new("pim"));
    let stand_in = rig.spawn((Actor::unnamed(), Transform::from_xyz(-200.0, -100.0, 0.0)));
    let talk = rig.spawn(Conversation::new("a").cast("oda", stand_in));
    assert_near(tail(&mut rig), [280.0, 370.0]);
    let expected = [Some(talk), Some(stand_in), None, Some(stand_in), Some(pim)];
    assert_eq!(rig.world().resource::<Seen>().0, expected);
}

#[test]
fn whoever_speaks_is_marked_for_as_long_as_their_line_shows() {
    let mut rig = Rig::new(TALK);
    // One who is cast needs no `Actor`.
    let (oda, pim) = (rig.spawn(()), rig.spawn(Actor::new("pim")));
    let talk = rig.spawn(Conversation::new("a").cast("Oda", oda));
    let state = |rig: &Rig| {
        rig.world().get::<Speaking>(oda).map(|it| (it.expression.clone().unwrap(), it.is_typing))
    };
    rig.frames(1);
    assert_eq!(state(&rig), Some(("glad".into(), true)));
    rig.frames(20);
    assert_eq!(state(&rig), Some(("glad".into(), false)));
    rig.give(talk, Input::Leave);
    assert_eq!(rig.all::<Speaking>(), [pim]);
    rig.give(talk, Input::Leave);
    assert_eq!(rig.all::<Speaking>(), []);
}
