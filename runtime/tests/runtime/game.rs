//! The game's side: storage, functions, commands, overrides and the manifest.

use cueline::{Bindings, Call, Expression, Input, Play, Stage, Value};

use crate::rig::{Game, Rig, file, ms, node, problems, word};

fn gold() -> Bindings<Game> {
    Bindings::new().field("gold", |game: &mut Game| &mut game.gold)
}

fn flags() -> Bindings<Game> {
    Bindings::new().storage(|game: &mut Game| &mut game.flags)
}

fn bound(steps: &str, bindings: Bindings<Game>) -> Rig {
    let mut rig = Rig::bare(file(&node(steps)));
    rig.director.bind(bindings);
    rig
}

#[test]
fn variables_outlive_a_conversation_and_defaults_only_fill_gaps() {
    let mut rig = Rig::load(&node("declare talks = 0\nset talks += 1\n{talks}"));
    assert_eq!(rig.start(), "started, talks=1, 1");
    assert_eq!(rig.start(), "STOPPED, started, talks=2, 2");
}

#[test]
fn a_field_is_live_and_wins_over_its_default() {
    let mut rig = bound("declare gold = 1\nset gold -= 5\n{gold}\n{gold}", gold());
    rig.game.gold = 20;
    assert_eq!((rig.start().as_str(), rig.game.gold), ("started, gold=15, 15", 15));
    rig.game.gold = 99;
    rig.run(0);
    assert_eq!(rig.line(), "15");
    rig.press(Input::Leave);
    assert_eq!(rig.line(), "99");
}

#[test]
fn a_write_that_the_game_cannot_take_is_reported_and_play_goes_on() {
    let bindings = gold().read_only("items", |game: &Game| game.bag.len());
    let mut rig = bound("set gold = -1\nset gold = 0.5\nset items = 3\n{gold} {items}", bindings);
    assert_eq!(
        rig.start(),
        "started, warning[type] a.dlg:2, warning[type] a.dlg:3, warning[read-only] a.dlg:4, 0 0"
    );
    assert!(rig.director.variables(&mut rig.game).set("items", 1).is_err());
}

#[test]
fn a_change_reports_what_the_setter_made_of_it() {
    let capped = Bindings::new().variable(
        "gold",
        |game: &Game| game.gold,
        |game, gold: u32| game.gold = gold.min(10),
    );
    assert_eq!(bound("set gold = 50\nset gold = 60", capped).start(), "started, gold=10, END");
}

#[test]
fn layers_are_tried_in_order_and_the_map_takes_the_rest() {
    let mut rig = bound("declare met = false\nset gold = 3\nset $mood = 'glad'", gold());
    rig.director.bind(flags());
    rig.start();
    let wanted = [("met".into(), false.into()), ("mood".into(), "glad".into())];
    assert_eq!((rig.game.gold, &rig.game.flags), (3, &wanted.into()));
    let names: Vec<_> = rig.director.variables(&mut rig.game).all().into_keys().collect();
    assert_eq!(names, ["gold", "met", "mood"]);
}

#[test]
fn null_unsets_so_that_the_default_comes_back() {
    let mut rig = bound("declare tip = 2\n{tip}\nset tip = null", flags());
    rig.game.flags.insert("tip".into(), 9.into());
    assert_eq!(rig.start(), "started, 9");
    assert!(rig.press(Input::Leave).ends_with("tip=null, END"));
    assert!(rig.game.flags.is_empty());
    assert_eq!(rig.start(), "started, 2");
}

#[test]
fn the_directors_own_memory_keeps_a_null() {
    let mut rig = Rig::on("declare tip = 2\n{tip}\nset tip = null");
    rig.press(Input::Leave);
    assert_eq!(rig.start(), "started, null");
}

#[test]
fn typed_getters_fall_back_to_their_defaults() {
    let mut rig = Rig::on("set one = 1\nset word = '7'\nset yes = true");
    let mut variables = rig.director.variables(&mut rig.game);
    assert_eq!(["yes", "one", "none"].map(|name| variables.flag(name)), [true, false, false]);
    assert_eq!(["$one", "word", "none"].map(|name| variables.number(name)), [1.0, 0.0, 0.0]);
    assert_eq!(["word", "one", "none"].map(|name| variables.text(name)), ["7", "", ""]);
    assert_eq!(["one", "none"].map(|name| variables.get_or(name, 5u8)), [1, 5]);
}

#[test]
fn closures_take_typed_arguments_by_name_with_optional_ones_left_out() {
    let bindings = Bindings::new()
        .function("has", |game: &mut Game, id: String| game.bag.contains(&id))
        .command("give", ["id", "count"], |game: &mut Game, id: String, count: Option<usize>| {
            game.bag.extend(vec![id; count.unwrap_or(1)]);
        });
    let mut rig =
        bound("{has('oar')}\ndo give count={1 + 1} id=oar\ndo give id=net\n{has('oar')}", bindings);
    rig.play("").unwrap();
    assert_eq!(
        rig.transcript(&[]),
        ["false", "! give count=2 id=oar", "! give id=net", "true", "END"]
    );
    assert_eq!(rig.game.bag, ["oar", "oar", "net"]);
}

#[test]
fn a_handler_sets_variables_before_the_script_goes_on() {
    let roll = |_: &mut Game, call: &mut Call| call.set("passed", true);
    let mut rig = bound(
        "declare passed = false\ndo roll\n{passed}",
        Bindings::new().command("roll", [], roll),
    );
    assert_eq!(rig.start(), "started, ! roll, passed=true, true");
}

#[test]
fn a_failing_handler_never_stops_the_conversation() {
    let bindings = Bindings::new()
        .command("errs", [], |_: &mut Game| Err::<(), _>("no room"))
        .command("panics", [], |game: &mut Game| assert!(game.gold > 0, "no gold"))
        .command("counts", ["n"], |game: &mut Game, n: u32| game.gold = n)
        .function("broken", |_: &mut Game| Err::<bool, _>("no idea"));
    let mut rig =
        bound("do errs #blocking\ndo panics\ndo counts n=many\nif: broken()\n  On.", bindings);
    assert_eq!(
        rig.start(),
        "started, ! errs, warning[logic] a.dlg:2, ! panics, warning[logic] a.dlg:3, \
         ! counts n=many, warning[logic] a.dlg:4, warning[logic] a.dlg:5, On."
    );
}

#[test]
fn a_refused_play_names_every_lack_and_leaves_the_current_talk_running() {
    let steps =
        "Hello\n:: needy\ndeclare gold = none\n{purse} {gold}\n-> deep\n:: deep\ndo ring\n{luck()}";
    let mut rig = bound(steps, gold());
    rig.start();
    assert_eq!(
        problems(&rig.play("needy").unwrap_err()),
        [
            "error[unknown-variable] a.dlg:5",
            "error[type] a.dlg:5",
            "error[unknown-command] a.dlg:8",
            "error[unknown-function] a.dlg:9"
        ]
    );
    let unknown = rig.play("neddy").unwrap_err();
    assert!(unknown.to_string().contains("`needy`"), "{unknown}");
    assert_eq!((rig.run(200).as_str(), rig.typed()), ("", "He"));
}

#[test]
fn a_speakers_name_and_a_reason_need_their_variables_too() {
    let mut rig = Rig::load("@ me {hero}\n:: top\nme: Hi\n? Go if: false reason=\"{why}\"");
    assert_eq!(rig.play("").unwrap_err().diagnostics().len(), 2);
}

#[test]
fn the_game_can_replace_a_built_in_function() {
    let loaded = Bindings::new().function("dice", |_: &mut Game, sides: u32| sides + 1);
    assert_eq!(bound("{dice(6)}", loaded).start(), "started, 7");
}

#[test]
fn overrides_last_for_one_play_and_replace_the_storage() {
    let named = |name: &'static str| Bindings::new().function("name", move |_: &mut Game| name);
    let mut rig = bound("declare gold = 1\nset gold += 1\n{name()} {town()} {gold}", gold());
    rig.director.bind(named("anyone").function("town", |_: &mut Game| "Ebb"));
    rig.game.gold = 40;
    let own = named("Pim").storage(|game: &mut Game| &mut game.flags);
    rig.director.play_with("top", Play::on(Stage::MAIN).bindings(own), &mut rig.game).unwrap();
    assert_eq!((rig.run(0).as_str(), rig.game.gold), ("started, gold=2, Pim Ebb 2", 40));
    assert_eq!(rig.start(), "STOPPED, started, gold=41, anyone Ebb 41");
}

#[test]
fn overrides_can_be_given_again_after_a_restore() {
    let own = || Bindings::new().function("name", |_: &mut Game| "Pim");
    let mut rig = Rig::load(&node("Hi\n{name()}"));
    rig.director.play_with("top", Play::on(Stage::MAIN).bindings(own()), &mut rig.game).unwrap();
    let save = rig.save();
    rig.director.restore(&save);
    rig.director.rebind(Stage::MAIN, own());
    assert_eq!(rig.transcript(&[]), ["STOPPED", "Hi", "Pim", "END"]);
}

#[test]
fn the_handle_of_a_finished_conversation_does_no_harm() {
    let mut rig = Rig::on("declare x = 0\nHi");
    let id = rig.view().id();
    rig.director.variables_of(id, &mut rig.game).set("x", 1).unwrap();
    rig.start();
    let mut stale = rig.director.variables_of(id, &mut rig.game);
    assert_eq!((stale.set("x", 2), stale.get("x"), stale.all().len()), (Ok(()), None, 0));
    assert_eq!(rig.get("x"), Some(1.into()));
}

#[test]
fn an_expression_can_be_parsed_and_evaluated_by_the_game() {
    let mut rig = Rig::on("set gold = 7");
    let expression: Expression = "max(gold, 2) * 2".parse().unwrap();
    assert_eq!(rig.director.variables(&mut rig.game).evaluate(&expression), Ok(Value::from(14)));
    assert!("gold +".parse::<Expression>().is_err());
}

const MANIFEST: &str = r#"entries = ["top"]
[functions]
has = "(string) -> bool"
[commands]
give = "(id: string, count: number?)"
[cues]
zoom = "(number)"
[variables]
gold = "number"
"#;

fn verified(steps: &str, bindings: Bindings<Game>) -> Vec<String> {
    let mut rig = Rig::bare(file(&node(steps)).write("cueline.toml", MANIFEST));
    rig.director.bind(bindings);
    rig.director.verify(&mut rig.game).err().as_ref().map(problems).unwrap_or_default()
}

fn faithful() -> Bindings<Game> {
    gold()
        .function("has", |_: &mut Game, _: String| true)
        .command("give", ["id", "count"], |_: &mut Game, _: String, _: Option<u32>| ())
        .cue("zoom", ["level"], |_: &mut Game, _: f32| ())
}

#[test]
fn verify_accepts_a_game_that_provides_what_the_manifest_declares() {
    assert_eq!(verified("do give id=oar\n{gold} {has('oar')}", faithful()), [""; 0]);
}

#[test]
fn verify_reports_each_difference_at_its_line() {
    assert_eq!(
        verified("Hi", Bindings::new()),
        [
            "error[unknown-function] cueline.toml:3",
            "error[unknown-command] cueline.toml:5",
            "error[unknown-command] cueline.toml:7",
            "error[unknown-variable] cueline.toml:9"
        ]
    );
    let mistyped = faithful().function("has", |_: &mut Game, _: String| 1).command(
        "give",
        ["id", "count"],
        |_: &mut Game, _: String, _: u32| (),
    );
    assert_eq!(
        verified("do ring", mistyped),
        [
            "error[type] cueline.toml:3",
            "error[type] cueline.toml:5",
            "error[unknown-command] a.dlg:2"
        ]
    );
}

#[test]
fn a_conversation_with_a_store_of_its_own_starts_from_the_defaults() {
    let mut rig = Rig::load("declare talks = 0\n:: top\nset talks += 1\n{talks}");
    rig.play("").unwrap();
    assert_eq!(rig.transcript(&[]), ["1", "END"]);
    rig.director.play_with("", Play::on(Stage::MAIN).bindings(flags()), &mut rig.game).unwrap();
    assert_eq!(rig.transcript(&[]), ["1", "END"]);
    assert_eq!(rig.game.flags["talks"], Value::from(1));
}

#[test]
fn a_handler_is_told_whether_its_command_blocks() {
    let mut rig = Rig::load(":: top\ndo bow\ndo bow #blocking");
    let bow = |game: &mut Game, call: &mut Call| game.done.push(call.is_blocking().to_string());
    rig.director.bind(Bindings::new().command("bow", [], bow));
    rig.start();
    assert_eq!(rig.game.done, ["false", "true"]);
}

#[test]
fn the_end_of_a_conversation_names_the_script_that_it_started_in() {
    let files = [("a.dlg", ":: top\n-> b/on"), ("b.dlg", ":: on\nHi\n")];
    let mut rig = Rig::of(crate::support::changes(&files));
    for start in ["b", "a"] {
        rig.play(start).unwrap();
    }
    let mut events = rig.events(ms(0));
    rig.director.input(Stage::MAIN, Input::Skip);
    events.extend(rig.events(ms(0)));
    let named = events.iter().filter_map(|it| Some(format!("{} {}", word(&it.kind), it.script()?)));
    assert_eq!(Vec::from_iter(named), ["STOPPED b", "started a", "skipped a", "END a"]);
}
