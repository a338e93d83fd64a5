//! Bevy's own input events, as they reach a conversation.

use bevy::camera::Viewport;
use bevy::input::ButtonState::{Pressed, Released};
use bevy::input::common_conditions::input_just_pressed;
use bevy::input::gamepad::{
    RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::Key;
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::input::touch::TouchPhase;
use bevy::prelude::*;
use cueline_bevy::prelude::*;

use crate::actors::camera;
use crate::rig::{Rig, project};

const MENU: &str = ":: a\nWell?\n? Red\n? Green\n? Blue\n";
const QUESTION: &str = "declare name = ''\n:: a\nHm.\nset name = ask \"Name?\"\n<{name}>\n";

fn at_the_menu() -> Rig {
    let mut rig = Rig::new(MENU);
    let talk = rig.spawn(Conversation::new("a"));
    rig.frames(1);
    rig.give(talk, Input::Leave);
    rig.frames(10);
    rig.dialogue().paint();
    rig
}

fn selected(rig: &mut Rig) -> usize {
    rig.dialogue().view(Stage::MAIN).unwrap().menu().unwrap().1
}

fn point_at(rig: &mut Rig, at: Vec2) {
    let window = rig.window();
    rig.world_mut().get_mut::<Window>(window).unwrap().set_cursor_position(Some(at));
}

fn click(rig: &mut Rig) -> String {
    let (window, button) = (rig.window(), MouseButton::Left);
    let events = [Pressed, Released].map(|state| MouseButtonInput { button, state, window });
    rig.world_mut().write_message_batch(events);
    rig.frames(2)
}

/// The highest point in the middle of the window at which the pointer selects a row.
fn find_row(rig: &mut Rig, row: usize) -> Vec2 {
    let mut points = (80..144).map(|step| Vec2::new(640.0, step as f32 * 5.0));
    let is_on_row = |point: &Vec2| {
        point_at(rig, *point);
        rig.frames(1);
        selected(rig) == row
    };
    points.find(is_on_row).expect("the pointer finds the row")
}

#[test]
fn keys_play_and_the_key_that_ends_a_conversation_does_not_start_the_next() {
    let mut rig = Rig::new(MENU);
    let talk = (|mut commands: Commands| _ = commands.spawn(Conversation::new("a")))
        .run_if(input_just_pressed(KeyCode::KeyE))
        .run_if(not(dialogue_has_input));
    rig.add_systems(Update, talk);
    rig.tap(KeyCode::KeyE);
    assert_eq!(rig.frames(10), "start a | Well?");
    assert_eq!(rig.tap(KeyCode::KeyE), "Red or Green or Blue");
    rig.frames(10);
    rig.tap(KeyCode::ArrowUp);
    assert_eq!(rig.tap(KeyCode::KeyE), "chose 2 | Completed");
    assert_eq!(rig.frames(5), "");
    rig.tap(KeyCode::KeyE);
    assert_eq!(rig.frames(1), "start a | Well?");
}

#[test]
fn a_game_rebinds_the_keys_or_gives_presses_itself() {
    let mut rig = at_the_menu();
    rig.world_mut().resource_mut::<DialogueKeys>().keyboard.down = vec![KeyCode::KeyJ];
    rig.tap(KeyCode::ArrowDown);
    rig.tap(KeyCode::KeyJ);
    assert_eq!(selected(&mut rig), 1);
    rig.world_mut().remove_resource::<DialogueKeys>();
    assert_eq!(rig.tap(KeyCode::Space), "");
    rig.world_mut().resource_mut::<PlayerInput>().advance = true;
    assert_eq!(rig.frames(1), "chose 1 | Completed");
}

#[test]
fn the_mouse_the_wheel_and_a_finger_find_their_rows() {
    let mut rig = at_the_menu();
    let green = find_row(&mut rig, 1);
    let (window, unit, phase) = (rig.window(), MouseScrollUnit::Line, TouchPhase::Moved);
    rig.world_mut().write_message(MouseWheel { unit, x: 0.0, y: -1.0, window, phase });
    rig.frames(1);
    assert_eq!(selected(&mut rig), 2);
    assert_eq!(click(&mut rig), "chose 1 | Completed");

    let mut rig = at_the_menu();
    let window = rig.window();
    let mut heard = String::new();
    for phase in [TouchPhase::Started, TouchPhase::Ended] {
        rig.world_mut().write_message(TouchInput {
            phase,
            position: green,
            window,
            force: None,
            id: 4,
        });
        heard += &rig.frames(1);
    }
    assert_eq!(heard, "chose 1 | Completed");
}

#[test]
fn a_click_outside_the_camera_s_viewport_is_the_game_s() {
    let mut rig = Rig::new(MENU);
    let (physical_position, physical_size) = (UVec2::new(480, 0), UVec2::new(480, 540));
    let half = Viewport { physical_position, physical_size, ..default() };
    rig.spawn(camera(&mut OrthographicProjection::default_2d(), Some(half)));
    rig.spawn(Conversation::new("a"));
    rig.frames(20);
    point_at(&mut rig, Vec2::new(200.0, 450.0));
    assert_eq!(click(&mut rig), "");
    point_at(&mut rig, Vec2::new(700.0, 450.0));
    assert_eq!(click(&mut rig), "Red or Green or Blue");
}

#[test]
fn a_stick_moves_once_for_each_push_and_a_button_confirms() {
    let mut rig = at_the_menu();
    let pad = rig.spawn(Gamepad::default());
    for (tilt, row) in [(-0.5, 0), (-0.9, 1), (-0.5, 1), (-0.9, 1), (0.0, 1), (-0.9, 2)] {
        let event = RawGamepadAxisChangedEvent::new(pad, GamepadAxis::LeftStickY, tilt);
        rig.world_mut().write_message(RawGamepadEvent::Axis(event));
        rig.frames(2);
        assert_eq!(selected(&mut rig), row, "at {tilt}");
    }
    let event = RawGamepadButtonChangedEvent::new(pad, GamepadButton::South, 1.0);
    rig.world_mut().write_message(RawGamepadEvent::Button(event));
    assert_eq!(rig.frames(1), "chose 2 | Completed");
}

#[test]
fn an_answer_is_typed_and_edited_in_order_within_one_frame() {
    let mut rig = Rig::new(QUESTION);
    rig.spawn(Conversation::new("a"));
    rig.frames(20);
    let letter = |text: &str| Key::Character(text.into());
    // This key advances, and is then held into the question.
    rig.key(KeyCode::KeyE, letter("e"), Pressed, false);
    assert_eq!(rig.frames(1), "ask name");
    rig.key(KeyCode::KeyE, letter("e"), Pressed, true);
    assert_eq!(rig.frames(1), "");
    rig.key(KeyCode::KeyX, letter("x"), Pressed, false);
    rig.key(KeyCode::ControlLeft, Key::Control, Pressed, false);
    rig.key(KeyCode::KeyA, letter("a"), Pressed, false);
    rig.key(KeyCode::ControlLeft, Key::Control, Released, false);
    for text in ["h", "é", "s", "s"] {
        rig.key(KeyCode::KeyH, letter(text), Pressed, false);
    }
    rig.key(KeyCode::Backspace, Key::Backspace, Pressed, false);
    rig.key(KeyCode::Home, Key::Home, Pressed, false);
    let window = rig.window();
    rig.world_mut().write_message(Ime::Commit { window, value: "舟\n".into() });
    assert_eq!(rig.frames(1), "");
    rig.key(KeyCode::Enter, Key::Enter, Pressed, false);
    assert_eq!(rig.frames(1), "<舟hés>");
}

#[test]
fn without_drawing_no_press_works_what_cannot_be_seen() {
    let plugin = CuelinePlugin::default().without_drawing();
    let mut rig = Rig::on(Rig::base(default()), plugin).with(project(&[("a.dlg", QUESTION)]));
    rig.dialogue().add_plugin(cueline::Backlog::new(10));
    let talk = rig.spawn(Conversation::new("a"));
    rig.frames(20);
    point_at(&mut rig, Vec2::new(640.0, 600.0));
    assert_eq!([click(&mut rig), rig.tap(KeyCode::KeyH)], ["", ""]);
    assert_eq!(rig.tap(KeyCode::Space), "ask name");
    rig.key(KeyCode::Enter, Key::Enter, Pressed, false);
    assert_eq!(rig.frames(5), "");
    assert_eq!(rig.give(talk, Input::Answer("Ida".into())), "<Ida>");
}

#[test]
fn the_run_condition_works_on_any_thread_and_ignores_a_stage_without_focus() {
    #[derive(Resource, Default)]
    struct Steps(usize);
    let mut rig = Rig::new(MENU);
    let step = || (|mut steps: ResMut<Steps>| steps.0 += 1).run_if(not(dialogue_has_input));
    // Whichever thread finishes a system tests the next one's condition.
    let work = || || std::thread::sleep(std::time::Duration::from_millis(1));
    rig.init_resource::<Steps>().add_systems(Update, (work(), step(), work(), step()).chain());
    rig.dialogue().controls_mut(Stage(1)).focused = false;
    rig.spawn(Conversation::new("a").on(Stage(1)));
    rig.frames(50);
    rig.spawn(Conversation::new("a"));
    rig.frames(50);
    assert_eq!(rig.world().resource::<Steps>().0, 100);
}

#[test]
fn f1_opens_and_closes_the_inspector() {
    let (mut rig, plans) = (Rig::new(MENU), tempfile::tempdir().unwrap());
    rig.dialogue().inspect(plans.path());
    rig.spawn(Conversation::new("a"));
    rig.frames(20);
    let quads = |rig: &mut Rig| -> usize {
        rig.dialogue().paint().frame().batches().map(|batch| batch.quads().len()).sum()
    };
    let closed = quads(&mut rig);
    rig.tap(KeyCode::F1);
    assert!(quads(&mut rig) > closed + 20);
    rig.tap(KeyCode::F1);
    assert_eq!(rig.tap(KeyCode::Space), "Red or Green or Blue");
}
