//! Reads Bevy's keyboard, mouse, touches and gamepads into the view's presses.

mod focus;
mod keys;
mod typing;

use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::input::{InputPlugin, InputSystems};
use bevy::prelude::*;
use cueline_view::math::vec2;
use cueline_view::{InputDevice, Presses};
pub use focus::dialogue_has_input;
pub use keys::{DialogueKeys, Keys};

use crate::camera::Screen;
use crate::dialogue::Dialogue;
use crate::plugin::{DialogueSystems, Interface};

/// The distance that a trackpad scrolls for one row, in pixels.
const ROW: f32 = 40.0;

/// What the player has done since dialogue's last update, which takes it.
///
/// A game with an input system of its own adds to it from any system. To take a press away, such as
/// a click on the game's own button, run between [`DialogueSystems::ReadInput`] and [`DialogueSystems::Play`].
/// The pointer is in logical pixels, from the top left of the [camera's](crate::DialogueCamera) viewport.
#[derive(Resource, Debug, Default, Deref, DerefMut)]
pub struct PlayerInput(pub Presses);

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<PlayerInput>()
        .init_resource::<DialogueKeys>()
        .init_resource::<focus::Focus>()
        .add_systems(
            PreUpdate,
            focus::note.after(crate::update::update).in_set(DialogueSystems::Play),
        );
    if app.is_plugin_added::<InputPlugin>() {
        let is_drawn = || resource_equals(Interface::Cueline);
        let read = (
            read_pointer.run_if(is_drawn()),
            typing::read.run_if(is_drawn()),
            read_keyboard,
            read_gamepads,
            drop_unseen.run_if(not(is_drawn())),
        );
        let read = read.chain().after(InputSystems).run_if(resource_exists::<DialogueKeys>);
        app.add_message::<Ime>().add_systems(PreUpdate, read.in_set(DialogueSystems::ReadInput));
    }
}

fn read_keyboard(
    mut presses: ResMut<PlayerInput>,
    keys: Res<DialogueKeys>,
    keyboard: Res<ButtonInput<KeyCode>>,
    dialogue: NonSend<Dialogue>,
) {
    if keyboard.get_just_pressed().len() > 0 {
        presses.device = Some(InputDevice::Keyboard);
    }
    let is_pressed = |keys: &[KeyCode]| keyboard.any_just_pressed(keys.iter().copied());
    if !dialogue.is_typing() {
        let is_down = |key| keyboard.pressed(key);
        keys.keyboard.read(&mut presses, |key| keyboard.just_pressed(key), is_down);
    } else if presses.typed.is_empty() {
        // A key that types or edits does only that.
        presses.inspector |= is_pressed(&keys.keyboard.inspector);
        presses.back |= is_pressed(&keys.keyboard.back);
        presses.forward |= is_pressed(&keys.keyboard.forward);
    }
}

fn read_pointer(
    mut presses: ResMut<PlayerInput>,
    keys: Res<DialogueKeys>,
    (buttons, wheel): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseScroll>),
    touches: Res<Touches>,
    screen: Res<Screen>,
    windows: Query<&Window>,
) {
    let window = screen.window_entity.and_then(|it| windows.get(it).ok());
    let Some(window) = window.filter(|_| keys.pointer) else { return };
    let tap = touches.iter_just_pressed().next();
    let finger = tap.or_else(|| touches.iter().min_by_key(|touch| touch.id()));
    if finger.is_some() {
        presses.device = Some(InputDevice::Touch);
    }
    let Some(at) = finger.map(|touch| touch.position()).or(window.cursor_position()) else {
        return;
    };
    let point = at - screen.area.min;
    presses.pointer = Some(vec2(point.x, point.y));
    presses.pointer_down |= finger.is_some() || buttons.pressed(MouseButton::Left);
    // Outside the camera's viewport, clicks and the wheel are the game's.
    if screen.area.contains(at) {
        presses.click |= tap.is_some() || buttons.just_pressed(MouseButton::Left);
        let row = if wheel.unit == MouseScrollUnit::Pixel { ROW } else { 1.0 };
        presses.scroll += (-wheel.delta.y / row).clamp(-1.0, 1.0);
    }
}

fn read_gamepads(
    mut presses: ResMut<PlayerInput>,
    keys: Res<DialogueKeys>,
    gamepads: Query<&Gamepad>,
    mut sticks: Local<ButtonInput<GamepadButton>>,
) {
    use GamepadButton::{DPadDown, DPadLeft, DPadRight, DPadUp};
    // The left stick is a second direction pad. It lets go nearer the middle than it takes hold,
    // so that it does not chatter.
    sticks.clear();
    let directions =
        [(DPadUp, Vec2::Y), (DPadDown, -Vec2::Y), (DPadLeft, -Vec2::X), (DPadRight, Vec2::X)];
    for (button, direction) in directions {
        let least = if sticks.pressed(button) { 0.35 } else { 0.6 };
        if gamepads.iter().any(|pad| pad.left_stick().dot(direction) > least) {
            sticks.press(button);
        } else {
            sticks.release(button);
        }
    }
    let all = || gamepads.iter().map(Gamepad::digital).chain([&*sticks]);
    let is_pressed = |button| all().any(|pad| pad.just_pressed(button));
    keys.gamepad.read(&mut presses, is_pressed, |button| all().any(|pad| pad.pressed(button)));
    presses.sideways += i32::from(is_pressed(DPadRight)) - i32::from(is_pressed(DPadLeft));
    if all().any(|pad| pad.get_just_pressed().len() > 0) {
        presses.device = Some(InputDevice::Gamepad);
    }
}

/// While nothing is drawn, no press may open or work a backlog, an inspector or a text field.
fn drop_unseen(mut presses: ResMut<PlayerInput>, dialogue: NonSend<Dialogue>) {
    presses.backlog = false;
    presses.inspector = false;
    presses.device = None;
    presses.advance &= !dialogue.is_typing();
}
