//! Two merchants share one script, which asks the game for their prices and spends its gold.
//!
//! Left and Right walk, and E talks. F5 saves, even in the middle of a conversation, and F9 loads.

use std::time::Duration;

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use cueline_bevy::cueline_view::math::vec2;
use cueline_bevy::cueline_view::{Label, LabelId};
use cueline_bevy::prelude::*;

#[derive(Resource, Clone)]
struct Purse {
    gold: u32,
    items: Vec<String>,
}

#[derive(Component)]
struct Stall {
    ware: &'static str,
    price: u32,
}

#[derive(Component)]
struct Player;

/// A real game writes this to a file. `DialogueSave` has serde's traits for that.
#[derive(Resource)]
struct SavedGame {
    dialogue: DialogueSave,
    purse: Purse,
}

fn main() -> AppExit {
    let talk = talk.run_if(input_just_pressed(KeyCode::KeyE));
    let hawk = hawk.run_if(on_timer(Duration::from_secs(5)));
    App::new()
        .add_plugins((DefaultPlugins, CuelinePlugin::new("shop")))
        .insert_resource(ClearColor(Color::srgb_u8(0x51, 0x62, 0x7a)))
        .insert_resource(Purse { gold: 12, items: Vec::new() })
        .add_dialogue_variable("gold", |purse: &Purse| purse.gold, |purse, gold| purse.gold = gold)
        .add_dialogue_function("ware", |caller: Caller, stalls: Query<&Stall>| {
            stall(&caller, &stalls).map(|stall| stall.ware)
        })
        .add_dialogue_function("price", |caller: Caller, stalls: Query<&Stall>| {
            stall(&caller, &stalls).map(|stall| stall.price)
        })
        .add_dialogue_function("has_item", |In(id): In<String>, purse: Res<Purse>| {
            purse.items.contains(&id)
        })
        .add_dialogue_command("give", ["id"], |In(id): In<String>, mut purse: ResMut<Purse>| {
            purse.items.push(id);
        })
        .add_systems(Startup, set_up)
        .add_systems(Update, (walk, talk, hawk).run_if(not(dialogue_has_input)))
        .add_systems(Update, (save_and_load, show_purse.run_if(resource_changed::<Purse>)))
        .run()
}

/// The stall of whoever is the merchant in the conversation that calls.
fn stall<'a>(caller: &Caller, stalls: &'a Query<&Stall>) -> Result<&'a Stall> {
    Ok(stalls.get(caller.actor("merchant").ok_or("nobody is cast as the merchant")?)?)
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let body = meshes.add(Capsule2d::new(34.0, 70.0));
    let mut person = |name, x, [r, g, b]: [u8; 3]| {
        let look = (Mesh2d(body.clone()), MeshMaterial2d(materials.add(Color::srgb_u8(r, g, b))));
        (Actor::new(name).with_offset(Vec3::Y * 80.0), look, Transform::from_xyz(x, -120.0, 1.0))
    };
    commands.spawn((person("roper", -160.0, [243, 193, 75]), Stall { ware: "rope", price: 4 }));
    commands.spawn((person("smith", 320.0, [255, 138, 122]), Stall { ware: "lamp", price: 9 }));
    commands.spawn((person("you", -40.0, [143, 211, 255]), Player));
    let ground = Sprite::from_color(Color::srgb_u8(0x39, 0x42, 0x52), Vec2::new(4000.0, 1000.0));
    commands.spawn((ground, Transform::from_xyz(0.0, -660.0, 0.0)));
    commands.spawn(Camera2d);
}

fn walk(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let held = |key| f32::from(keys.pressed(key));
    let direction = held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft);
    player.translation.x += direction * 300.0 * time.delta_secs();
}

fn talk(
    player: Single<&Transform, With<Player>>,
    merchants: Query<(Entity, &Transform), With<Stall>>,
    barks: Query<Entity, With<Barking>>,
    mut commands: Commands,
) {
    let is_near = |at: &Transform| at.translation.distance(player.translation) < 160.0;
    if let Some((merchant, _)) = merchants.iter().find(|(_, at)| is_near(at)) {
        barks.iter().for_each(|bark| commands.entity(bark).despawn());
        commands.spawn(Conversation::new("shop").cast("merchant", merchant));
    }
}

/// The merchants take turns to call out.
fn hawk(merchants: Query<&Actor, With<Stall>>, mut turn: Local<usize>, mut commands: Commands) {
    *turn += 1;
    if let Some(merchant) = merchants.iter().cycle().nth(*turn % 2) {
        commands.bark(Bark::node("shop/hawk").cast("merchant", merchant.id()));
    }
}

fn save_and_load(
    keys: Res<ButtonInput<KeyCode>>,
    saved: Option<Res<SavedGame>>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::F5) {
        commands.save_dialogue(store);
    }
    if let Some(saved) = saved.filter(|_| keys.just_pressed(KeyCode::F9)) {
        commands.insert_resource(saved.purse.clone());
        commands.restore_dialogue(saved.dialogue.clone());
    }
}

fn store(
    In(save): In<DialogueSave>,
    purse: Res<Purse>,
    mut dialogue: NonSendMut<Dialogue>,
    mut commands: Commands,
) {
    commands.insert_resource(SavedGame { dialogue: save, purse: purse.clone() });
    let notice = Label::new("[color=#7f7][b]Saved[/b][/color]").anchored(vec2(0.5, 0.9));
    dialogue.labels_mut().add(notice.lasting(Duration::from_secs(4)));
}

fn show_purse(
    purse: Res<Purse>,
    mut dialogue: NonSendMut<Dialogue>,
    mut label: Local<Option<LabelId>>,
) {
    let labels = dialogue.labels_mut();
    let label = *label.get_or_insert_with(|| {
        let words =
            "[color=gold]{gold} gold[/color] {items}[br/]Arrows walk, E talks, F5 saves, F9 loads";
        labels.add(Label::new(words).anchored(vec2(0.5, 0.0)).at(vec2(0.0, 12.0)))
    });
    labels.set_value(label, "gold", purse.gold);
    labels.set_value(label, "items", purse.items.join(", "));
}
