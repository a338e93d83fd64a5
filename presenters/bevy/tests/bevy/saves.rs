//! Saves, through serde and reflection, into another run of the game.

use bevy::prelude::*;
use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
use cueline_bevy::prelude::*;
use serde::de::DeserializeSeed;

use crate::rig::{Rig, project};

const SHOP: &str = "@ merchant Merchant\ndeclare paid = 0\n:: shop\nset paid += 1\n\
    merchant: Paid {paid}.\ndo autosave\nmerchant: From {stall()}.\n";

fn game() -> Rig {
    let mut rig = Rig::on(Rig::base(default()), default());
    rig.add_dialogue_command("autosave", [], save).add_dialogue_function(
        "stall",
        |caller: Caller, names: Query<&Name>| {
            Some(names.get(caller.actor("merchant")?).ok()?.to_string())
        },
    );
    rig
}

fn save(mut commands: Commands) {
    commands.save_dialogue(|In(save), mut commands: Commands| commands.insert_resource(save));
}

fn shopping() -> (Rig, Entity) {
    let mut rig = game().with(project(&[("a.dlg", SHOP)]));
    let east = rig.spawn((Actor::new("east"), Name::new("the east")));
    let talk = rig.spawn(Conversation::new("shop").cast("merchant", east));
    assert_eq!(rig.frames(1), "start a | Merchant: Paid 1.");
    (rig, talk)
}

#[test]
fn a_save_resumes_with_its_cast_in_a_run_whose_entities_differ() {
    let (mut first, _) = shopping();
    first.world_mut().resource_mut::<Variables>().set("late", true);
    first.world_mut().run_system_cached(save).unwrap();
    let text = serde_json::to_string(first.world().resource::<DialogueSave>()).unwrap();

    // The save comes before the project, and the actors after it.
    let mut second = game();
    second.spawn((Actor::new("west"), Name::new("the west")));
    second.commands(|commands| commands.restore_dialogue(serde_json::from_str(&text).unwrap()));
    second.world_mut().resource_mut::<Variables>().set("later", true);
    assert_eq!(second.frames(2), "");
    let mut second = second.with(project(&[("a.dlg", SHOP)]));
    assert_eq!(second.frames(1), "start a | Merchant: Paid 1.");
    let east = second.spawn((Actor::new("east"), Name::new("the east")));
    let talk = second.all::<Conversation>()[0];
    assert_eq!(second.give(talk, Input::Leave), "Merchant: From the east.");
    assert_eq!(second.all::<Speaking>(), [east]);
    let variables = second.world().resource::<Variables>();
    assert!(variables.flag("late") && variables.flag("later"));
}

#[test]
fn a_script_s_command_can_save_and_a_restore_replaces_the_entity() {
    let (mut rig, talk) = shopping();
    rig.give(talk, Input::Leave);
    let saved = rig.world().resource::<DialogueSave>().clone();
    rig.world_mut().resource_mut::<Variables>().set("paid", 50);
    rig.add_observer(|it: On<DialogueRestored>, variables: Res<Variables>, mut all: Commands| {
        all.spawn(Name::new(format!("{} {}", it.notes.len(), variables.number("paid"))));
    });
    rig.commands(|commands| commands.restore_dialogue(saved));
    assert_eq!(rig.frames(1), "Stopped | start a | Merchant: From the east.");
    assert!(!rig.exists(talk) && rig.all::<Conversation>().len() == 1);
    let mut names = rig.world_mut().query::<&Name>();
    assert!(names.iter(rig.world()).any(|name| name.as_str() == "0 1"));
}

#[test]
fn a_save_passes_through_reflection_and_a_damaged_one_is_an_error() {
    let (mut rig, _) = shopping();
    rig.world_mut().run_system_cached(save).unwrap();
    let saved = rig.world().resource::<DialogueSave>();
    let types = rig.world().resource::<AppTypeRegistry>().read();
    let text = serde_json::to_string(&ReflectSerializer::new(saved, &types)).unwrap();
    let read = |text: &str| {
        ReflectDeserializer::new(&types).deserialize(&mut serde_json::Deserializer::from_str(text))
    };
    assert_eq!(DialogueSave::from_reflect(&*read(&text).unwrap()).as_ref(), Some(saved));
    assert!(read(&text.replace("cueline-save", "other")).is_err());
}

#[test]
fn an_actor_s_id_is_the_one_that_stored_saves_hold() {
    assert_eq!(Actor::new("oda").id().0, 8_923_533_187_567_717_152);
    assert_ne!(Actor::unnamed().id(), Actor::unnamed().id());
}

#[test]
fn a_restore_waits_for_the_project_that_was_named_with_it() {
    let (mut rig, _) = shopping();
    rig.world_mut().run_system_cached(save).unwrap();
    let saved = rig.world().resource::<DialogueSave>().clone();
    let mut rig = game().with(project(&[("title.dlg", ":: title\nPress on.\n")]));
    rig.frames(1);
    let mut rig = rig.with(project(&[("a.dlg", SHOP)]));
    rig.commands(|commands| commands.restore_dialogue(saved));
    assert_eq!(rig.frames(1), "start a | Merchant: Paid 1.");
}

fn saved(rig: &mut Rig) -> DialogueSave {
    rig.world_mut().run_system_cached(save).unwrap();
    rig.world_mut().remove_resource().expect("the save was not made")
}

/// What a new run of the game hears once it has restored a save.
fn resumed(saved: DialogueSave) -> (Rig, String) {
    let mut rig = game().with(project(&[("a.dlg", SHOP)]));
    rig.commands(|commands| commands.restore_dialogue(saved));
    let heard = rig.frames(2);
    (rig, heard)
}

#[test]
fn a_frozen_save_resumes_with_its_cast() {
    let (mut rig, heard) = resumed(serde_json::from_str(include_str!("cast-2.json")).unwrap());
    assert_eq!(heard, "start a | Merchant: Paid 1.");
    rig.spawn((Actor::new("east"), Name::new("the east")));
    let talk = rig.all::<Conversation>()[0];
    assert_eq!(rig.give(talk, Input::Leave), "Merchant: From the east.");
}

#[test]
fn a_conversation_that_was_despawned_in_the_same_frame_is_not_saved() {
    let (mut rig, talk) = shopping();
    rig.world_mut().despawn(talk);
    let (later, heard) = resumed(saved(&mut rig));
    assert_eq!(heard, "");
    assert_eq!(later.world().resource::<Variables>().number("paid"), 1.0);
    assert_eq!(rig.frames(1), "Stopped");
}

#[test]
fn a_restore_stops_a_conversation_that_was_spawned_before_it_and_not_one_after() {
    let saved = saved(&mut shopping().0);
    let mut rig = game();
    let opening = rig.spawn(Conversation::new("opening"));
    rig.commands(|commands| commands.restore_dialogue(saved));
    let aside = rig.spawn(Conversation::new("opening").on(Stage(1)));
    let mut rig = rig.with(project(&[("a.dlg", SHOP), ("b.dlg", ":: opening\nDawn.\n")]));
    let heard = rig.frames(1);
    assert!(heard.starts_with("Stopped | ") && heard.contains("Paid 1."), "{heard}");
    assert_eq!(heard.matches("Dawn.").count(), 1, "{heard}");
    assert!(!rig.exists(opening) && rig.exists(aside));
}

#[test]
fn saves_and_variables_work_after_the_next_project_has_failed_to_load() {
    let (mut rig, _) = shopping();
    let missing = rig.world().load_asset("missing.cuepack");
    rig.insert_resource(ActiveProject(missing));
    rig.spawn(Conversation::new("shop").on(Stage(1)));
    assert!(rig.next().starts_with("refused: "));
    rig.world_mut().resource_mut::<Variables>().set("paid", 7);
    rig.frames(1);
    assert_eq!(rig.world().resource::<Variables>().number("paid"), 7.0);
    let (later, heard) = resumed(saved(&mut rig));
    assert_eq!(heard, "start a | Merchant: Paid 1.");
    assert_eq!(later.world().resource::<Variables>().number("paid"), 7.0);
}

#[test]
fn a_function_finds_no_actor_once_the_one_that_was_cast_is_despawned() {
    let (mut rig, talk) = shopping();
    let east = rig.all::<Actor>()[0];
    rig.add_dialogue_function("stall", |caller: Caller| caller.actor("merchant").is_some());
    rig.world_mut().despawn(east);
    assert_eq!(rig.give(talk, Input::Leave), "Merchant: From false.");
}
