//! A scene that plays itself. Commands walk the actors, and cues flash the sky and zoom the camera.
//!
//! Space hurries a line, and holding Tab skips the scene. Either way it ends in the same state.

use std::time::Duration;

use bevy::prelude::*;
use cueline_bevy::cueline::{AutoAdvance, Mode};
use cueline_bevy::prelude::*;

const NIGHT: Color = Color::srgb(0.09, 0.11, 0.2);
const WALKING_SPEED: f32 = 260.0;

// Each of these is on the entity of a command or a cue, for as long as that lasts.

#[derive(Component)]
struct Walk {
    who: Entity,
    to: f32,
}

#[derive(Component)]
struct Zoom {
    from: f32,
    to: f32,
    timer: Timer,
}

#[derive(Component)]
struct Flash;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, CuelinePlugin::new("cutscene")))
        .add_dialogue_command("walk", ["who", "x"], start_walk)
        .add_dialogue_cue("zoom", ["scale", "seconds"], start_zoom)
        .add_dialogue_cue("flash", [], |cue: Res<CurrentCommand>, mut commands: Commands| {
            commands.entity(cue.entity()).insert(Flash);
            Life::For(Duration::from_millis(150))
        })
        .add_systems(Startup, set_up)
        .add_systems(Update, (walk, zoom, light_the_sky, bob_while_speaking))
        .add_observer(snap_to_the_end)
        .run()
}

fn set_up(
    mut commands: Commands,
    mut dialogue: NonSendMut<Dialogue>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let body = meshes.add(Capsule2d::new(34.0, 70.0));
    for (name, x, [r, g, b]) in [("oda", -80.0, [243, 193, 75]), ("pim", 720.0, [255, 138, 122])] {
        commands.spawn((
            Actor::new(name).with_offset(Vec3::Y * 85.0),
            Mesh2d(body.clone()),
            MeshMaterial2d(materials.add(Color::srgb_u8(r, g, b))),
            Transform::from_xyz(x, -30.0, 1.0),
        ));
    }
    let quay = Sprite::from_color(Color::srgb_u8(0x39, 0x42, 0x52), Vec2::new(4000.0, 1000.0));
    commands.spawn((quay, Transform::from_xyz(0.0, -570.0, 0.0)));
    commands.spawn(Camera2d);

    dialogue.controls_mut(Stage::MAIN).auto_advance = AutoAdvance::WhenFinished;
    commands.spawn(Conversation::new("storm")).observe(
        |_: On<ConversationEnded>, mut exit: MessageWriter<AppExit>| {
            exit.write(AppExit::Success);
        },
    );
}

fn start_walk(
    In((who, to)): In<(String, f32)>,
    caller: Caller,
    command: Res<CurrentCommand>,
    mut places: Query<&mut Transform>,
    mut commands: Commands,
) -> Result<Life> {
    let who = caller.actor(&who).ok_or(format!("`{who}` is not in the scene"))?;
    if command.mode() == Mode::Skip {
        places.get_mut(who)?.translation.x = to;
        return Ok(Life::Instant);
    }
    commands.entity(command.entity()).insert(Walk { who, to });
    Ok(Life::UntilFinished)
}

fn walk(
    walks: Query<(Entity, &Walk)>,
    mut places: Query<&mut Transform>,
    time: Res<Time>,
    mut commands: Commands,
) -> Result {
    for (command, Walk { who, to }) in &walks {
        let x = &mut places.get_mut(*who)?.into_inner().translation.x;
        let step = WALKING_SPEED * time.delta_secs();
        *x = to.clamp(*x - step, *x + step);
        if x == to {
            // This finishes the command, and the script goes on.
            commands.entity(command).despawn();
        }
    }
    Ok(())
}

fn start_zoom(
    In((to, seconds)): In<(f32, f32)>,
    cue: Res<CurrentCommand>,
    camera: Single<&Transform, With<Camera>>,
    mut commands: Commands,
) -> Result<Life> {
    let timer = Timer::new(Duration::try_from_secs_f32(seconds)?, TimerMode::Once);
    commands.entity(cue.entity()).insert(Zoom { from: camera.scale.x, to, timer });
    Ok(Life::UntilFinished)
}

fn zoom(
    mut zooms: Query<(Entity, &mut Zoom)>,
    mut camera: Single<&mut Transform, With<Camera>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (cue, mut zoom) in &mut zooms {
        let eased =
            EaseFunction::SmoothStep.sample_clamped(zoom.timer.tick(time.delta()).fraction());
        camera.scale = Vec2::splat(zoom.from.lerp(zoom.to, eased)).extend(1.0);
        if zoom.timer.is_finished() {
            commands.entity(cue).despawn();
        }
    }
}

fn snap_to_the_end(
    skipped: On<CommandSkipped>,
    running: Query<AnyOf<(&Walk, &Zoom)>>,
    camera: Single<Entity, With<Camera>>,
    mut places: Query<&mut Transform>,
) -> Result {
    match running.get(skipped.entity) {
        Ok((Some(walk), _)) => places.get_mut(walk.who)?.translation.x = walk.to,
        Ok((_, Some(zoom))) => places.get_mut(*camera)?.scale = Vec2::splat(zoom.to).extend(1.0),
        _ => {}
    }
    Ok(())
}

fn light_the_sky(flashes: Query<(), With<Flash>>, mut sky: ResMut<ClearColor>) {
    sky.0 = if flashes.is_empty() { NIGHT } else { Color::srgb(0.4, 0.44, 0.58) };
}

fn bob_while_speaking(
    mut actors: Query<(&mut Transform, Option<&Speaking>), With<Actor>>,
    time: Res<Time>,
) {
    for (mut body, speaking) in &mut actors {
        let is_typing = speaking.is_some_and(|speaking| speaking.is_typing);
        body.scale.y =
            if is_typing { 1.0 + 0.03 * (time.elapsed_secs() * 18.0).sin() } else { 1.0 };
    }
}
