//! Systems as functions, commands and cues, and resources as variables.

use std::time::Duration;

use bevy::prelude::*;
use cueline::{Mode, Value};
use cueline_bevy::prelude::*;

use crate::rig::{Rig, project};

#[derive(Resource, Default, Debug)]
struct Bag {
    gold: u32,
    items: Vec<String>,
}

#[derive(Component)]
struct Lasting;

fn with_bag(app: &mut App) {
    app.insert_resource(Bag { gold: 10, items: Vec::new() })
        .add_dialogue_variable("gold", |bag: &Bag| bag.gold, |bag, gold| bag.gold = gold)
        .add_dialogue_function("has", |In(id): In<String>, bag: Res<Bag>| bag.items.contains(&id))
        .add_dialogue_command("give", ["id", "count"], give);
}

fn give(In((id, count)): In<(String, Option<usize>)>, mut bag: ResMut<Bag>) {
    bag.items.extend(std::iter::repeat_n(id, count.unwrap_or(1)));
}

fn bag(rig: &Rig) -> String {
    let Bag { gold, items } = rig.world().resource();
    format!("{gold}: {}", items.join(" "))
}

/// A handler that lasts, and notes in the bag how it starts and whether it is skipped.
fn lasting(life: Life) -> impl FnMut(Res<CurrentCommand>, ResMut<Bag>, Commands) -> Life {
    move |command, mut bag, mut commands| {
        let name = command.name().to_owned();
        let manner = if command.mode() == Mode::Skip { "unseen-" } else { "" };
        bag.items.push(format!("{manner}{name}"));
        commands.entity(command.entity()).insert(Lasting).observe(
            move |_: On<CommandSkipped>, mut bag: ResMut<Bag>| {
                bag.items.push(format!("cut-{name}"));
            },
        );
        life
    }
}

#[test]
fn each_format_calls_the_same_systems() {
    let compact = ":: a\nset gold -= 3\ndo give count=2 id=oar\n{has('oar')} {has('eel')} {gold}\n";
    let yarn = "title: Start\n---\n<<set $gold to $gold - 3>>\n<<give oar 2>>\n\
        <<if has(\"oar\")>>\nLeft: {$gold}\n<<endif>>\n===\n";
    let talks = r#"(version: "1", actors: [(id: 0, name: "Oda", is_player: false)],
        conversations: [(id: 1, title: "Shop", actor: 0, conversant: 0, entries: [
            (id: 1, actor: 0, conversant: 0, menu_text: "", dialogue_text: "", is_root: true,
                is_group: false, links: [(dest_conversation: 1, dest_entry: 2)]),
            (id: 2, actor: 0, conversant: 0, menu_text: "", dialogue_text: "Sold.", is_root: false,
                is_group: false, links: [], condition: "!has(\"oar\")",
                script: "vars[\"gold\"] -= 3; give(\"oar\", 2)"),
        ])])"#;
    for (file, text, line) in [
        ("a.dlg", compact, "true false 7"),
        ("a.yarn", yarn, "Left: 7"),
        ("a.dialogue.ron", talks, "Oda: Sold."),
    ] {
        // The game's plugin comes before Cueline's.
        let mut app = Rig::base(default());
        app.add_plugins(with_bag).add_dialogue_function("give", give);
        let mut rig = Rig::on(app, default()).with(project(&[(file, text)]));
        rig.spawn(Conversation::new(""));
        assert_eq!(rig.frames(2), format!("start a | {line}"));
        assert_eq!(bag(&rig), "7: oar oar");
    }
}

#[test]
fn a_system_keeps_its_locals_and_its_commands_apply_before_the_next_step() {
    let mut rig =
        Rig::new(":: a\ndo hatch\ndo hatch\n{count()} {turn()} {turn()} {sum(1, 2, 3, 4, 5, 6)}\n");
    rig.add_dialogue_command("hatch", [], |mut commands: Commands| _ = commands.spawn(Lasting))
        .add_dialogue_function("count", |all: Query<&Lasting>| all.count())
        .add_dialogue_function("turn", |mut turn: Local<u8>| {
            *turn += 1;
            *turn
        })
        .add_dialogue_function("sum", |In(it): In<(u8, u8, u8, u8, u8, u8)>| {
            <[u8; 6]>::from(it).iter().sum::<u8>()
        });
    rig.spawn(Conversation::new("a"));
    assert_eq!(rig.frames(1), "start a | 2 1 2 21");
}

#[test]
fn a_system_that_fails_is_reported_at_its_line_and_play_goes_on() {
    let script = ":: a\ndo jam\ndo give id=oar count=1.5\ndo lack\ndo peek\ndo crash\n{odd()} on\n";
    let mut rig = Rig::new(script);
    rig.add_plugins(with_bag)
        .add_dialogue_command("jam", [], || -> Result { Err("the door is stuck".into()) })
        .add_dialogue_command("lack", [], |_: Single<&Lasting>| {})
        .add_dialogue_command("peek", [], |_: NonSend<Dialogue>| {})
        .add_dialogue_command("crash", [], |bag: Res<Bag>| assert_eq!(bag.gold, 0, "on purpose"))
        .add_dialogue_function("odd", || -> Result<u8> { Ok("x".parse()?) });
    rig.spawn(Conversation::new("a"));
    let heard = rig.frames(1);
    let heard = Vec::from_iter(heard.split(" | "));
    assert_eq!(heard[..2], ["start a", "null on"]);
    assert!(heard[2].starts_with("a.dlg:2: the command `jam` failed: the door is stuck"));
    assert!(heard[3].starts_with("a.dlg:3: ") && heard[3].contains("`count` is `1.5`"));
    for (index, line) in [(4, 4), (5, 5), (6, 6)] {
        assert!(heard[index].starts_with(&format!("a.dlg:{line}: the command ")), "{heard:?}");
    }
    assert!(heard[7].contains("invalid digit") && !heard[7].contains('\n'), "{heard:?}");
    assert!(!rig.world().contains_resource::<CurrentCommand>());
}

#[test]
fn a_blocking_command_lasts_until_its_entity_is_despawned() {
    let mut rig = Rig::new(":: a\ndo walk #blocking\nThere.\n");
    rig.init_resource::<Bag>().add_dialogue_command("walk", [], lasting(Life::UntilFinished));
    let talk = rig.spawn(Conversation::new("a"));
    assert_eq!(rig.frames(30), "start a");
    assert_eq!((rig.give(talk, Input::Skip), bag(&rig)), ("".into(), "0: walk cut-walk".into()));
    let walk = rig.all::<Lasting>()[0];
    rig.world_mut().despawn(walk);
    assert!(rig.frames(1).ends_with("Completed"));
}

#[test]
fn a_timed_command_s_entity_follows_its_conversation_s_clock() {
    let mut rig = Rig::new(":: a\ndo fade #blocking\nThere.\n");
    let second = Life::For(Duration::from_secs(1));
    rig.init_resource::<Bag>().add_dialogue_command("fade", [], lasting(second)).update();
    rig.spawn(Conversation::new("a"));
    rig.frames(5);
    rig.dialogue().controls_mut(Stage::MAIN).paused = true;
    assert_eq!((rig.frames(30), rig.all::<Lasting>().len()), ("".into(), 1));
    rig.dialogue().controls_mut(Stage::MAIN).paused = false;
    assert_eq!((rig.frames(4), rig.all::<Lasting>().len()), ("".into(), 1));
    assert_eq!((rig.frames(2), rig.all::<Lasting>().len()), ("There.".into(), 0));
    assert_eq!(bag(&rig), "0: fade");
}

#[test]
fn a_timed_command_that_ends_its_conversation_was_not_skipped() {
    let mut rig = Rig::new(":: a\ndo fade #blocking\n");
    let second = Life::For(Duration::from_secs(1));
    rig.init_resource::<Bag>().add_dialogue_command("fade", [], lasting(second)).update();
    rig.spawn(Conversation::new("a"));
    assert_eq!(rig.frames(20), "start a | Completed");
    assert_eq!((bag(&rig), rig.all::<Lasting>()), ("0: fade".into(), vec![]));
}

#[test]
fn a_stopped_conversation_takes_only_what_it_waited_for() {
    let mut rig = Rig::new(":: a\ndo rain\ndo walk #blocking\n");
    rig.init_resource::<Bag>()
        .add_dialogue_command("rain", [], lasting(Life::UntilFinished))
        .add_dialogue_command("walk", [], lasting(Life::UntilFinished));
    let talk = rig.spawn(Conversation::new("a"));
    rig.frames(2);
    rig.world_mut().despawn(talk);
    assert_eq!(rig.frames(1), "Stopped");
    assert_eq!((bag(&rig), rig.all::<Lasting>().len()), ("0: rain walk cut-walk".into(), 1));
}

#[test]
fn cues_chain_by_their_entities_and_a_skip_snaps_them() {
    let sequence = "zoom().emits(\"near\"); gasp().after(\"near\"); reset().at(9).required()";
    let mut rig = Rig::new(&format!(":: a\nLook.\nsequence {{ {sequence} }}\nGone.\n"));
    rig.init_resource::<Bag>()
        .add_dialogue_cue("zoom", [], lasting(Life::UntilFinished))
        .add_dialogue_cue("gasp", [], lasting(Life::UntilFinished))
        .add_dialogue_cue("reset", [], lasting(Life::Instant));
    let talk = rig.spawn(Conversation::new("a"));
    rig.frames(10);
    assert_eq!(bag(&rig), "0: zoom");
    let zoom = rig.all::<Lasting>()[0];
    rig.world_mut().despawn(zoom);
    rig.frames(1);
    assert_eq!(bag(&rig), "0: zoom gasp");
    assert_eq!(rig.give(talk, Input::Leave), "Gone.");
    assert_eq!(bag(&rig), "0: zoom gasp unseen-reset cut-gasp");
    assert_eq!(rig.all::<Lasting>(), []);
}

#[test]
fn only_a_write_marks_a_bound_resource_and_going_back_undoes_it() {
    let script = ":: a\n{gold}\nset gold -= 4\n{gold}\nset gold = -1\n{gold}\n";
    let mut rig = Rig::of(&[("a.dlg", script), ("cueline.toml", "[going_back]")]);
    rig.add_plugins(with_bag);
    let changed = |rig: &Rig| rig.world().resource_ref::<Bag>().last_changed();
    let (before, talk) = (changed(&rig), rig.spawn(Conversation::new("a")));
    assert_eq!((rig.frames(3), changed(&rig)), ("start a | 10".into(), before));
    assert_eq!(rig.give(talk, Input::Leave), "6");
    assert_ne!(changed(&rig), before);
    assert_eq!((rig.give(talk, Input::Back), bag(&rig)), ("10".into(), "10: ".into()));
    rig.give(talk, Input::Leave);
    assert!(rig.give(talk, Input::Leave).starts_with("6 | a.dlg:5: "));

    rig.world_mut().remove_resource::<Bag>();
    rig.frames(1);
    assert_eq!(rig.world().resource::<Variables>().get("gold"), None);
}

#[test]
fn the_variables_resource_agrees_with_the_scripts_at_every_point() {
    let script =
        "declare tips = 1\ndeclare boat = 'Eel'\n:: a\nset tips += 1\ndo double\n{tips} {boat}\n";
    let mut rig = Rig::new(script);
    rig.add_plugins(with_bag).add_dialogue_command("double", [], |mut all: ResMut<Variables>| {
        let tips = all.number("$tips");
        all.set("tips", tips * 2.0);
    });
    // This is before the project is there.
    rig.world_mut().resource_mut::<Variables>().set("boat", "Minnow");
    rig.spawn(Conversation::new("a"));
    assert_eq!(rig.frames(1), "start a | 4 Minnow");
    let all = |rig: &Rig| {
        let all = rig.world().resource::<Variables>().iter();
        Vec::from_iter(all.map(|(name, value)| format!("{name}={value}"))).join(" ")
    };
    assert_eq!(all(&rig), "boat=Minnow gold=10 tips=4");

    let changed = |rig: &Rig| rig.world().resource_ref::<Variables>().last_changed();
    let before = changed(&rig);
    rig.frames(30);
    assert_eq!(changed(&rig), before);
    rig.world_mut().resource_mut::<Bag>().gold = 3;
    rig.frames(1);
    assert_eq!(all(&rig), "boat=Minnow gold=3 tips=4");

    for (value, held) in [(Value::from(8), 8), (Value::from("plenty"), 8)] {
        rig.world_mut().resource_mut::<Variables>().set("gold", value);
        rig.frames(1);
        assert_eq!(bag(&rig), format!("{held}: "));
        assert_eq!(rig.world().resource::<Variables>().number("gold"), f64::from(held));
    }
}

#[test]
fn the_manual_s_script_plays_with_its_game() {
    let page = include_str!("../../../../docs/bevy.md");
    let script = page.split("```dlg").nth(1).unwrap().split("```").next().unwrap();
    let mut rig = Rig::of(&[("harbour.dlg", script)]);
    rig.init_resource::<Bag>()
        .add_dialogue_variable("coins", |bag: &Bag| bag.gold, |bag, coins| bag.gold = coins)
        .add_dialogue_command("give", ["item", "count"], give);
    rig.world_mut().resource_mut::<Bag>().gold = 10;
    let talk = rig.spawn(Conversation::new("harbour"));
    rig.frames(1);
    assert_eq!(rig.give(talk, Input::Leave), "Pay or Walk round the lake");
    assert_eq!(rig.give(talk, Input::Choose(0)), "chose 0 | Oda: That leaves you 7.");
    assert_eq!(bag(&rig), "7: ticket");
}
