//! Conversations as entities, and their events.

use bevy::prelude::*;
use cueline::Phase;
use cueline_bevy::prelude::*;

use crate::rig::{Rig, project};

const FERRY: &str =
    "@ oda Oda\n:: quay\noda: Aboard?\n? Yes\n    Off we go.\n? No\n:: inn\nWarm.\n";

#[test]
fn a_conversation_plays_by_its_events_and_its_entity_goes_with_it() {
    let mut rig = Rig::new(FERRY);
    let talk = rig.spawn(Conversation::new("a"));
    assert_eq!(rig.frames(1), "start a | Oda: Aboard?");
    assert_eq!(rig.give(talk, Input::Leave), "Yes or No");
    assert_eq!(rig.give(talk, Input::Choose(7)), "");
    assert_eq!(rig.give(talk, Input::Choose(0)), "chose 0 | Off we go.");
    assert_eq!(rig.give(talk, Input::Leave), "Completed");
    assert!(!rig.exists(talk));
    assert_eq!(rig.give(talk, Input::Leave), "");
}

#[test]
fn an_entity_s_observer_hears_only_its_own_conversation() {
    #[derive(Resource, Default)]
    struct Own(Vec<String>);
    let mut rig = Rig::new(":: one\nA[sfx=door/]b\n:: two\nCd[sfx=bell/]\n");
    rig.init_resource::<Own>();
    rig.spawn(Conversation::new("one"));
    rig.world_mut()
        .spawn(Conversation::new("two").on(Stage(1)))
        .observe(|it: On<MarkerReached>, mut own: ResMut<Own>| {
            own.0.extend(it.tag.value());
        })
        .observe(|it: On<LineRevealed>, mut own: ResMut<Own>| own.0.push(it.line.to_string()))
        .observe(|_: On<LineFinished>, mut own: ResMut<Own>| own.0.push("finished".into()));
    assert_eq!(rig.frames(40), "start a | Ab | start a | Cd");
    assert_eq!(rig.world().resource::<Own>().0, ["bell", "Cd", "finished"]);
}

#[test]
fn despawning_removing_or_replacing_stops_it_once() {
    let mut rig = Rig::new(FERRY);
    let despawned = rig.spawn(Conversation::new("inn"));
    rig.frames(1);
    rig.world_mut().despawn(despawned);
    assert_eq!(rig.frames(3), "Stopped");

    let emptied = rig.spawn(Conversation::new("inn"));
    rig.frames(1);
    rig.world_mut().entity_mut(emptied).remove::<Conversation>();
    assert_eq!((rig.frames(3), rig.exists(emptied)), ("Stopped".into(), true));

    let replaced = rig.spawn(Conversation::new("inn"));
    rig.frames(1);
    let last = rig.spawn(Conversation::new("quay"));
    assert_eq!(rig.frames(3), "Stopped | start a | Oda: Aboard?");
    assert!(!rig.exists(replaced));

    rig.world_mut().entity_mut(last).insert(Conversation::new("inn"));
    assert_eq!(rig.frames(3), "Stopped | start a | Warm.");
    assert_eq!(rig.all::<Conversation>(), [last]);
}

#[test]
fn of_two_that_wait_for_one_stage_the_later_plays() {
    let mut rig = Rig::new(FERRY);
    let (first, second) = (Conversation::new("quay"), Conversation::new("inn"));
    let kept = rig.spawn((second, Name::new("in another archetype")));
    rig.spawn(first);
    assert_eq!(rig.frames(2), "Stopped | start a | Warm.");
    assert_eq!(rig.all::<Conversation>(), [kept]);
}

#[test]
fn a_character_keeps_its_entity_and_an_observer_may_play_it_again() {
    let mut rig = Rig::new(FERRY);
    let again = |ended: On<ConversationEnded>, mut runs: Local<u8>, mut commands: Commands| {
        *runs += 1;
        if *runs == 1 {
            commands.entity(ended.entity).insert(Conversation::new("inn").keep_entity());
        }
    };
    let oda = rig.world_mut().spawn(Conversation::new("inn")).observe(again).id();
    rig.frames(1);
    assert_eq!(rig.give(oda, Input::Leave), "Completed");
    assert_eq!(rig.frames(1), "start a | Warm.");
    assert_eq!(rig.give(oda, Input::Leave), "Completed");
    assert!(rig.exists(oda) && rig.all::<Conversation>().is_empty());
}

#[test]
fn a_refusal_says_why_and_leaves_what_was_playing() {
    let mut rig = Rig::new(":: inn\nWarm.\n:: shop\ndo open-till\n");
    let inn = rig.spawn(Conversation::new("inn"));
    rig.frames(1);
    rig.spawn(Conversation::new("shop"));
    assert_eq!(rig.frames(2), "refused: nothing handles the command `open-till`");
    rig.spawn(Conversation::new("nowhere"));
    assert!(rig.frames(2).starts_with("refused: "));
    assert_eq!(rig.all::<Conversation>(), [inn]);
}

#[test]
fn an_observer_may_use_the_dialogue_and_despawn_its_conversation() {
    let mut rig = Rig::new(":: a\nOne. auto=0\nTwo.\n");
    rig.add_observer(
        |line: On<LineStarted>, dialogue: NonSend<Dialogue>, mut commands: Commands| {
            assert!(dialogue.is_active(Stage::MAIN));
            commands.entity(line.entity).despawn();
        },
    );
    rig.spawn(Conversation::new("a"));
    assert_eq!(rig.frames(20), "start a | One. | Stopped");
}

#[test]
fn what_the_director_starts_gets_an_entity_and_a_bark_is_no_conversation() {
    let mut rig = Rig::new(FERRY);
    let oda = Actor::new("oda");
    let bark = Bark::say(oda.id(), "Hoy!");
    rig.spawn(oda);
    rig.commands(|commands| commands.bark(bark));
    assert!(rig.frames(1).ends_with("Hoy!"));
    assert_eq!((rig.all::<Barking>().len(), rig.all::<Conversation>().len()), (1, 0));
    assert_eq!(rig.frames(60), "Completed");
    assert_eq!(rig.all::<Barking>(), []);

    rig.commands(|it| it.with_dialogue(|dialogue, world| _ = dialogue.play("inn", world).unwrap()));
    assert_eq!(rig.frames(1), "start a | Warm.");
    let adopted = rig.all::<Conversation>()[0];
    assert_eq!(rig.give(adopted, Input::Leave), "Completed");
}

#[test]
fn without_drawing_a_long_line_has_no_pages() {
    let script = format!(":: a\n{} speed=100\n", "the tide is out again ".repeat(60));
    let phase = |plugin| {
        let mut rig = Rig::on(Rig::base(default()), plugin).with(project(&[("a.dlg", &script)]));
        rig.spawn(Conversation::new("a"));
        rig.frames(100);
        rig.dialogue().view(Stage::MAIN).unwrap().phase()
    };
    assert_eq!(phase(CuelinePlugin::default()), Phase::Waiting);
    assert_eq!(phase(CuelinePlugin::default().without_drawing()), Phase::Revealed);
}

#[test]
fn a_server_needs_only_time_and_assets() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()));
    let mut rig = Rig::on(app, default()).with(project(&[("a.dlg", FERRY)]));
    rig.add_observer(|line: On<LineFinished>, mut commands: Commands| {
        commands.trigger(DialogueInput { entity: line.entity, input: Input::Leave });
    });
    rig.spawn(Conversation::new("inn"));
    assert_eq!(rig.frames(60), "start a | Warm. | Completed");
}
