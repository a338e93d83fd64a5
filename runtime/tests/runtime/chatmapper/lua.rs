//! Conditions and scripts in Lua.

use std::collections::BTreeSet;

use cueline::{Bindings, EventKind, Save, Stage, Value};

use super::*;

impl Node {
    fn when(self, condition: &str) -> Self {
        self.key("ConditionsString", condition)
    }

    fn runs(self, script: &str) -> Self {
        self.key("UserScript", script)
    }
}

/// What `expression` comes to after `script`, in a node that reports no problem.
fn value_after(script: &str, expression: &str) -> Value {
    let script = format!("{script}\nVariable['Out'] = {expression}");
    let mut director = director(&[root(&[1]), line(1, "Hi.", &[]).runs(&script)]);
    assert_eq!(play(&mut director, &[]), ["Oda: Hi.", "END"], "{script}");
    director.variables(&mut ()).get("Out").unwrap_or_default()
}

#[test]
fn a_false_node_blocks_or_passes_through_to_its_own_sibling_set() {
    let nodes = [
        root(&[1, 2, 3]),
        line(1, "Blocked.", &[4]).when("Variable[\"Met\"]"),
        line(2, "Passed.", &[5, 6])
            .when("false")
            .key("FalseConditionAction", 1)
            .runs("error('no')"),
        option(3, "B", &[]).when("Variable[\"Coins\"] == 3\r\n  and true;"),
        option(4, "Never", &[]),
        option(5, "A", &[]).key("ConditionPriority", 4),
        option(6, "Outranked", &[]).key("ConditionPriority", 5),
    ];
    assert_eq!(play(&mut director(&nodes), &["1"]), ["? A | B", "END"]);
}

#[test]
fn a_blank_or_commented_out_condition_is_true() {
    let nodes = [
        root(&[1, 2]),
        option(1, "A", &[]).when(" \r\n"),
        option(2, "B", &[]).when("-- Variable.Met"),
    ];
    assert_eq!(play(&mut director(&nodes), &[]), ["? A | B"]);
}

#[test]
fn group_scripts_run_outermost_first_and_only_for_the_node_entered() {
    let note = |node: Node, letter| {
        node.runs(&format!("Variable.Your_Name = Variable.Your_Name .. '{letter}'"))
    };
    let nodes = [
        root(&[1, 4]),
        note(group(1, &[2]), 'a'),
        note(group(2, &[3]), 'b'),
        note(option(3, "In", &[6]), 'c'),
        note(group(4, &[5]), 'x'),
        option(5, "Out", &[]),
        line(6, "[var=Your_Name]", &[]),
    ];
    assert_eq!(play(&mut director(&nodes), &["1"]), ["? In | Out", "Oda: Pimabc", "END"]);
}

#[test]
fn sim_status_follows_play() {
    let report = "local all = {} for id = 0, 6 do all[id + 1] = Dialog[id].SimStatus end
        Variable.Out = table.concat(all, ' ')";
    let nodes = [
        root(&[1]),
        group(1, &[2, 3]),
        option(2, "Again", &[0]),
        option(3, "Delayed", &[4]).key("DelaySimStatus", true),
        silent(4, &[6]),
        silent(5, &[]),
        line(6, "[var=Out]", &[]).key("DelaySimStatus", true).runs(report),
    ];
    assert_eq!(
        play(&mut director(&nodes), &["1", "2"])[2],
        "Oda: Untouched Untouched WasDisplayed WasOffered WasDisplayed Untouched WasDisplayed"
    );
}

#[test]
fn dialog_is_the_nodes_own_conversation_and_a_status_can_be_set() {
    let fresh = line(1, "Top.", &[]).when("Dialog[1].SimStatus ~= 'WasDisplayed'");
    let reset = "if Variable.Met then Conversation[4 / 2].Dialog[1].SimStatus = 'Untouched' end";
    let export = export(&[&[root(&[1]), line(1, "Up.", &[201]).runs(reset)], &[root(&[1]), fresh]]);
    let mut director = accepting(project_with(&export, ""));
    assert_eq!(play(&mut director, &[]), ["Oda: Up.", "Oda: Top.", "END"]);
    assert_eq!(play(&mut director, &[]), ["Oda: Up.", "END"]);
    director.variables(&mut ()).set("Met", true).unwrap();
    assert_eq!(play(&mut director, &[]), ["Oda: Up.", "Oda: Top.", "END"]);
}

#[test]
fn all_five_tables_have_cleaned_names_and_typed_values() {
    let pairs: [(_, Value); 10] = [
        ("Variable['Your_Name'] .. Variable['Coins']", "Pim3".into()),
        ("Variable['Unknown'] == nil and Actor['Nobody'] == nil", true.into()),
        ("Actor['Oda'].Age + 1", 62.into()),
        ("Actor['Oda'].Is_Awake == true and Actor['You'].IsPlayer", true.into()),
        ("Item['Oil_can'].Litres + Quest['Oil_can'].Litres", 5.into()),
        ("Location['Lamp_Room'].Lit", false.into()),
        ("Conversation[1].Title", "Talk 1".into()),
        ("Dialog[thisID].Dialogue_Text", "Hi.".into()),
        ("math.pow(2, 3) + table.getn({ 1 })", 9.into()),
        (
            "io == nil and os == nil and require == nil and load == nil and dofile == nil",
            true.into(),
        ),
    ];
    for (expression, wanted) in pairs {
        assert_eq!(value_after("", expression), wanted, "{expression}");
    }
}

#[test]
fn pairs_and_next_walk_all_five_tables_and_their_records() {
    let script = "function keys(t) local all = {} for k in pairs(t) do all[#all + 1] = k end
            return table.concat(all, ' ') end
        Item.Wick = { Length = 4 }; Actor.Oda.Hat = 2; Actor.Oda.Age = nil; Variable.New = 1";
    for (expression, wanted) in [
        ("keys(Variable)", "Coins Met New Your_Name"),
        ("keys(Actor)", "Oda You"),
        ("keys(Actor.Oda)", "Hat IsPlayer Is_Awake Name"),
        ("keys(Item) .. '/' .. keys(Item.Wick)", "Oil_can Wick/Length"),
        ("keys(Location)", "Lamp_Room"),
        ("keys(Conversation) .. '/' .. keys(Conversation[1])", "1/Act Dialog Title"),
        ("keys(Dialog) .. '/' .. keys(Dialog[0])", "0 1/SimStatus"),
        ("math.type(next(Conversation)) .. select(2, next(Actor, 'Oda')).Name", "integerYou"),
        ("next({ 7 }) .. ''", "1"),
    ] {
        assert_eq!(value_after(script, expression), wanted.into(), "{expression}");
    }
}

#[test]
fn patterns_within_the_limit_work_as_in_lua() {
    let words =
        "local all = '' for a, b in ('a=1, b=2'):gmatch('(%w)=(%d)') do all = all .. b .. a end";
    for (expression, wanted) in [
        ("all", "1a2b"),
        ("('  oil can '):match('^%s*(.-)%s*$')", "oil can"),
        ("table.concat({ ('a.b.c'):find('.', -2, true) }, ' ')", "4 4"),
        ("table.concat({ ('one two'):gsub('%w+', string.upper, 1) }, ' ')", "ONE two 1"),
        ("select(2, ('word '):rep(20000):gsub('%w+', '<%0>')) .. ''", "20000"),
        ("select(2, pcall(string.find, 'a', '[a')):match('malformed')", "malformed"),
    ] {
        assert_eq!(value_after(words, expression), wanted.into(), "{expression}");
    }
}

#[test]
fn scripts_change_and_create_fields_and_records() {
    assert_eq!(
        value_after("Actor['Oda'].Age = 1; Actor['Oda'].Hat = 2", "Actor.Oda.Age + Actor.Oda.Hat"),
        3.into()
    );
    assert_eq!(value_after("Item['Wick'] = { Length = 4 }", "Item['Wick'].Length"), 4.into());
    assert_eq!(
        value_after("Location['Lamp Room'].Lit = true", "Location['Lamp_Room'].Lit"),
        true.into()
    );
}

#[test]
fn statuses_and_relationships_have_a_direction_and_a_default() {
    let script = "local oda, you = Actor['Oda'], Actor['You']
        SetStatus(oda, Item['Oil_can'], 'holds')
        SetRelationship(oda, you, 'trust', 5) IncRelationship(oda, you, 'trust', 3)
        DecRelationship(oda, you, 'fear', 1)";
    let all = "table.concat({ GetStatus(oda, Item['Oil_can']), GetStatus(you, oda), GetRelationship(oda, you, 'trust'),
        GetRelationship(oda, you, 'fear'), GetRelationship(you, oda, 'trust') }, '|')";
    assert_eq!(value_after(script, all), "holds||8|-1|0".into());
}

#[test]
fn variable_is_the_games_store_and_its_functions_can_be_called() {
    let buy = line(1, "Sold.", &[])
        .when("price('oil') == 3")
        .runs("Variable.Coins = Variable.Coins - price('oil')");
    let mut director = Director::new(project(&[root(&[1]), buy]));
    director.bind(
        Bindings::new()
            .field("Coins", |coins: &mut u32| coins)
            .function("price", |_: &mut u32, item: String| item.len()),
    );
    let mut coins = 10;
    director.play("", &mut coins).unwrap();
    assert_eq!(transcript(&mut director, &[], &mut coins), ["Oda: Sold.", "END"]);
    assert_eq!(coins, 7);
}

#[test]
fn math_random_follows_the_seed() {
    let roll = "math.randomseed(5) Variable.Out = math.random(2) .. math.random(7, 8) .. math.floor(math.random())";
    let rolls = |seed| {
        let mut director = director(&[root(&[1]), line(1, "[var=Out]", &[]).runs(roll)]);
        director.set_seed(seed);
        Vec::from_iter((0..60).map(|_| play(&mut director, &[]).remove(0)))
    };
    assert_eq!(
        Vec::from_iter(BTreeSet::from_iter(rolls(1))),
        ["Oda: 170", "Oda: 180", "Oda: 270", "Oda: 280"]
    );
    assert_eq!(rolls(1), rolls(1));
    assert_ne!(rolls(1), rolls(2));
}

#[test]
fn a_starting_roots_script_is_a_setting_and_its_condition_a_query() {
    let start = root(&[1]).when("Variable.Coins == 3").runs("Variable.Coins = 0");
    let export = export(&[&[start, line(1, "[var=Coins]", &[])]]);
    for (settings, wanted, stays) in
        [("", "Oda: 3", true), ("root_scripts = true", "Oda: 0", false)]
    {
        let mut director = accepting(project_with(&export, settings));
        assert!(director.is_available("Talk 1", &mut ()));
        assert_eq!(play(&mut director, &[]), [wanted, "END"]);
        assert_eq!(director.is_available("Talk 1", &mut ()), stays);
    }
}

#[test]
fn with_unlabelled_menus_a_conditional_line_of_someone_else_is_still_logic() {
    let nodes =
        [root(&[1, 2]), line(1, "Rich.", &[]).when("Variable.Coins > 2"), line(2, "Poor.", &[])];
    let mut director = accepting(project_with(&export(&[&nodes]), "unlabelled_menus = true"));
    assert_eq!(play(&mut director, &[]), ["Oda: Rich.", "END"]);
}

#[test]
fn a_save_holds_what_lua_changed_and_the_project_script_runs_once() {
    let change = "visits = visits + 1; Actor.Oda.Age = older(Actor.Oda.Age)
        IncRelationship(Actor.Oda, Actor.You, 'trust', 2)
        Variable.Out = table.concat({ visits, Actor.Oda.Age, GetRelationship(Actor.Oda, Actor.You, 'trust'), Variable.Coins }, ' ')";
    let mut export = export(&[&[root(&[1]), line(1, "[var=Out]", &[]).runs(change)]]);
    export["UserScript"] =
        "visits = 0 Variable.Coins = Variable.Coins + 1 function older(age) return age + 1 end"
            .into();
    let mut first = accepting(project_with(&export, ""));
    assert_eq!(play(&mut first, &[]), ["Oda: 1 62 2 4", "END"]);
    let save = Save::from_json("save", first.save().to_json().as_bytes()).unwrap();
    assert_eq!(play(&mut first, &[]), ["Oda: 2 63 4 4", "END"]);
    for mut director in [first, accepting(project_with(&export, ""))] {
        director.restore(&save);
        assert_eq!(play(&mut director, &[]), ["Oda: 2 63 4 4", "END"]);
    }
}

#[test]
fn a_table_in_a_global_starts_anew_after_a_load() {
    let add = "table.insert(bag, 1) Variable.Out = #bag";
    let mut export = export(&[&[root(&[1]), line(1, "[var=Out]", &[]).runs(add)]]);
    export["UserScript"] = "bag = {}".into();
    let mut director = accepting(project_with(&export, ""));
    assert_eq!([(); 2].map(|()| play(&mut director, &[]).remove(0)), ["Oda: 1", "Oda: 2"]);
    let save = director.save();
    director.restore(&save);
    assert_eq!(play(&mut director, &[]), ["Oda: 1", "END"]);
}

#[test]
fn a_reload_keeps_the_segment_takes_new_functions_and_reruns_nothing() {
    let version = |text, fare| {
        let nodes = [
            root(&[1]),
            line(1, text, &[2]).runs("pay()"),
            line(2, "[var=Coins]", &[]).runs("pay()"),
        ];
        let mut export = export(&[&nodes]);
        let pay = format!("function pay() Variable.Coins = Variable.Coins - {fare} end");
        export["UserScript"] = format!("Variable.Coins = 100 {pay}").into();
        export
    };
    let mut director: Director = accepting(project_with(&version("One.|Two.", 1), ""));
    director.play("", &mut ()).unwrap();
    director.step(&mut ());
    director.input(Stage::MAIN, cueline::Input::Advance);
    director.step(&mut ());
    director.apply(changes(&[("light.json", &version("One.|Second.", 10).to_string())])).unwrap();
    director.step(&mut ());
    assert_eq!(director.view(Stage::MAIN).unwrap().line().unwrap().0.to_string(), "Oda: Second.");
    assert_eq!(transcript(&mut director, &[], &mut ()), ["Oda: 89", "END"]);
}

#[test]
fn broken_or_endless_lua_names_its_entry_and_blocks_nothing() {
    for (key, source, cause) in [
        ("ConditionsString", "Variable['Coins'] = 1", "does not compile"),
        ("ConditionsString", "Dialog[id].SimStatus == 'Untouched'", "counts as true"),
        ("UserScript", "Variable['New'] = Variable['New'] + 1", "arithmetic"),
        ("UserScript", "Game:Shake()", "nil value"),
        ("UserScript", "Variable['Bag'] = {}", "no values of the type table"),
        ("UserScript", "while true do end", "1000000 operations"),
        (
            "UserScript",
            "while true do pcall(function() while true do end end) end",
            "1000000 operations",
        ),
        ("UserScript", "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')", "1000000 operations"),
        ("UserScript", "pcall(string.match, ('a'):rep(40), ('a?'):rep(40) .. 'b')", "operations"),
        ("UserScript", "for _ in ('a'):rep(9999):gmatch('.-.-.-b') do end", "1000000 operations"),
        ("UserScript", "('('):rep(999999):gsub('%b()', '')", "1000000 operations"),
        ("UserScript", "('a'):rep(999999):find(('a'):rep(99999) .. 'b', 1, true)", "operations"),
        ("UserScript", "('a'):rep(999999):gsub('', ('%0'):rep(99999))", "1000000 operations"),
        (
            "UserScript",
            "t = {} for i = 50, 0, -1 do t[1 << i] = 1 end table.insert(t, 1, 0)",
            "operations",
        ),
        ("UserScript", "local function f() return 1 + f() end f()", "limit"),
        ("UserScript", "local s = 'x' while true do s = s .. s end", "16 MiB"),
    ] {
        // Before Lua 5.3 there are no 64-bit integers, and so no table can claim such a length.
        if source.contains("<<")
            && mlua::Lua::new().load("assert(1 << 50 == 2 ^ 50)").exec().is_err()
        {
            continue;
        }
        let mut director = director(&[root(&[7]), line(7, "On.", &[]).key(key, source)]);
        director.play("", &mut ()).unwrap();
        let problem = director.step(&mut ()).find_map(|event| match event.kind {
            EventKind::Diagnostic(problem) if !problem.is_error() => Some(problem.to_string()),
            _ => None,
        });
        let problem = problem.expect(source);
        assert!(
            problem.contains("conversation 1, entry 7") && problem.contains(cause),
            "{problem}"
        );
        assert_eq!(director.view(Stage::MAIN).unwrap().line().unwrap().0.to_string(), "Oda: On.");
    }
}

#[test]
fn resuming_at_every_line_equals_playing_on() {
    let nodes = [
        root(&[1]),
        line(1, "[?Your Name]Well, [var=Your_Name]?|You have [var=Coins].", &[2, 5]).runs("roll()"),
        group(2, &[3, 4]).runs("Actor.Oda.Age = Actor.Oda.Age + 1"),
        option(3, "Ask", &[1])
            .when("Dialog[3].SimStatus ~= 'WasDisplayed'")
            .field("Dialogue Text", "Why?"),
        option(4, "[f]Pay", &[1])
            .when("math.random(9) > 0")
            .runs("SetStatus(Actor.You, Actor.Oda, 'paid')"),
        option(5, "Go", &[6]).when("GetStatus(Actor.You, Actor.Oda) == 'paid'"),
        line(6, "I am [var=Age].", &[]).runs("Variable.Age = Actor.Oda.Age"),
    ];
    let mut export = export(&[&nodes]);
    export["UserScript"] =
        "function roll() Variable.Coins = Variable.Coins + math.random(99) end roll()".into();
    let answers = ["Al", "1", "Bo", "1", "Cy", "2"];
    let played = crate::resuming::at_every_line(&project_with(&export, ""), "", &answers);
    assert!(played.contains(&"Oda: I am 63.".to_owned()), "{played:#?}");
}

#[test]
fn going_back_undoes_lua_and_stops_at_a_table_of_its_own_or_a_fixed_field() {
    let barrier = |second: Node| {
        let nodes = [
            root(&[1]),
            line(1, "One.", &[2]).runs("bag = { n = 0 }; calls = 0"),
            second,
            line(3, "Three.", &[]).runs("calls = calls + 1; Item['Oil_can'].Litres = calls"),
        ];
        let export = export(&[&nodes]).to_string();
        let files = [("light.json", export.as_str()), ("cueline.toml", "[going_back]")];
        let mut rig = crate::rig::Rig::of(changes(&files));
        rig.start();
        rig.press(cueline::Input::Leave);
        let before = rig.save().to_json();
        rig.press(cueline::Input::Leave);
        rig.press(cueline::Input::Back);
        assert_eq!(rig.save().to_json(), before);
        rig.back_to_the_barrier()
    };
    let two = || line(2, "Two.", &[3]);
    assert_eq!(barrier(two().field("Fixed", "False")), "Oda: One. (function(\"bag\"))");
    assert_eq!(barrier(two().runs("bag.n = bag.n + 1")), "Oda: Two. (function(\"bag\"))");
    assert_eq!(barrier(two().field("Fixed", "True")), "Oda: Two. (fixed)");
}
