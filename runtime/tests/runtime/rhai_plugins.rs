//! `.rhai` files that the manifest lists as plugins.

use cueline::{Bindings, Director, Project, Save, Stage};

use crate::support::{brief, changes, describe, transcript};

const MANIFEST: (&str, &str) = ("cueline.toml", "plugins = [\"host.rhai\"]\n");

fn director(plugin: &str, script: (&str, &str)) -> Director {
    Director::new(Project::new(changes(&[MANIFEST, ("host.rhai", plugin), script])).unwrap())
}

fn play(director: &mut Director, answers: &[&str]) -> Vec<String> {
    director.play("", &mut ()).unwrap();
    transcript(director, answers, &mut ())
}

#[test]
fn its_functions_can_be_called_from_any_format() {
    let scripts = [
        ("a.dlg", ":: a\nset n = twice(2)\n"),
        #[cfg(feature = "yarn")]
        ("a.yarn", "title: Start\n---\n<<declare $n = 0>>\n<<set $n = twice(2)>>\n===\n"),
        #[cfg(feature = "talks")]
        (
            "a.dialogue.ron",
            r#"(version: "1", actors: [], conversations: [(id: 1, title: "", actor: 0, conversant: 0, entries: [
                (id: 0, actor: 0, conversant: 0, menu_text: "", dialogue_text: "", is_root: true, is_group: false,
                 condition: "displayed() == 0", script: "vars[\"n\"] = twice(2)",
                 links: [(dest_conversation: 1, dest_entry: 0)])])])"#,
        ),
        #[cfg(feature = "any-lua")]
        (
            "a.json",
            r#"{"UserScript": "Variable.n = twice(2)",
                "Assets": {"Conversations": [{"ID": 1, "DialogNodes": [{"ID": 0, "IsRoot": true}]}]}}"#,
        ),
    ];
    for script in scripts {
        let mut director = director("fn twice(n) { n * 2 }", script);
        assert_eq!(play(&mut director, &[]).last().unwrap(), "END");
        assert_eq!(director.variables(&mut ()).number("n"), 4.0, "{}", script.0);
    }
}

#[test]
fn it_handles_commands_by_name_and_may_take_time() {
    let plugin = r#"fn command_give_item(count, item) { vars[item] = count; 0.5 }"#;
    let script = ":: a\ndo give-item item=oars count=2 #blocking\nDone.\n";
    let mut director = director(plugin, ("a.dlg", script));
    director.play("", &mut ()).unwrap();
    let mut after = |seconds| {
        Vec::from_iter(director.update(seconds, &mut ()).filter_map(|it| describe(&it.kind)))
    };
    assert_eq!(after(0.25), ["! give-item item=oars count=2"]);
    assert_eq!(after(0.25), ["Done."]);
    assert_eq!(director.variables(&mut ()).number("oars"), 2.0);
}

#[cfg(feature = "yarn")]
#[test]
fn it_handles_cues_and_commands_by_position() {
    let plugin = r#"fn cue_shake(power) { vars["power"] = power; }
        fn command_fade(to, slowly) { vars["fade"] = `${to} ${slowly == ()}`; }"#;
    let script = "title: Start\n---\nBoom. // sequence { shake(3) }\n<<fade black>>\n===\n";
    let mut director = director(plugin, ("a.yarn", script));
    assert_eq!(play(&mut director, &[]), ["Boom.", "~ shake 3", "! fade black", "END"]);
    assert_eq!(director.variables(&mut ()).number("power"), 3.0);
    assert_eq!(director.variables(&mut ()).text("fade"), "black true");
}

#[test]
fn it_hears_events() {
    let plugin = r#"fn init() { #{ log: "" } }
        fn on_event(event) {
            if event.kind in ["line", "chosen"] { this.log += `${event.kind} ${event.text} `; }
            if event.kind == "ended" { vars["log"] = this.log; }
        }"#;
    let mut director = director(plugin, ("a.dlg", ":: a\nFog.\n? Wait\n? Row\n"));
    play(&mut director, &["2"]);
    assert_eq!(director.variables(&mut ()).text("log"), "line Fog. chosen Row ");
}

const COUNTER: &str = "fn init() { #{ n: 0, seen: [] } }
    fn next() { this.n += 1; this.seen.push(#{ at: this.n }); this.n + this.seen.len() }";

#[test]
fn its_state_outlives_saves_and_edits() {
    let script = ("a.dlg", ":: a\n{next()}\n");
    let mut first = director(COUNTER, script);
    assert_eq!(play(&mut first, &[]), ["2", "END"]);
    let mut second = director(COUNTER, script);
    second.restore(&Save::from_json("save", first.save().to_json().as_bytes()).unwrap());
    assert_eq!(play(&mut second, &[]), ["4", "END"]);
    let edited = COUNTER.replace("n: 0,", "n: 0, step: 10,").replace("+= 1", "+= this.step");
    second.apply(changes(&[("host.rhai", &edited)])).unwrap();
    assert_eq!(play(&mut second, &[]), ["15", "END"]);
}

#[test]
fn it_can_call_the_game_which_also_overrides_it() {
    let plugin = "fn price() { base() + 1 }\nfn name() { \"stand-in\" }\nprivate fn secret() { 1 }";
    let mut director = director(plugin, ("a.dlg", ":: a\n{price()} {name()}\n"));
    director.bind(
        Bindings::new().function("base", |_: &mut ()| 4).function("name", |_: &mut ()| "real"),
    );
    assert_eq!(play(&mut director, &[]), ["5 real", "END"]);
    assert!(!director.has_function("secret"));
}

#[test]
fn an_endless_function_is_reported_and_play_goes_on() {
    let mut director = director("fn spin() { loop {} }", ("a.dlg", ":: a\n? On if: spin()\n"));
    assert_eq!(play(&mut director, &[]), ["warning[logic] a.dlg:2", "? On"]);
    assert!(director.is_active(Stage::MAIN));
}

#[test]
fn one_that_is_broken_or_missing_is_refused_at_its_line() {
    let refusal = |files: &[_]| brief(&Project::new(changes(files)).unwrap_err().diagnostics()[0]);
    assert_eq!(
        refusal(&[MANIFEST, ("host.rhai", "fn a() {}\nfn b( {}")]),
        "error[syntax] host.rhai:2"
    );
    assert_eq!(refusal(&[MANIFEST]), "error[missing] cueline.toml:1");
}

#[test]
fn a_plugin_can_hand_its_closures_and_functions_to_an_arrays_methods() {
    let plugin = "fn twice(x) { x * 2 }\nfn total() { [1, 2].map(twice).map(|x| x + 1).reduce(|sum, x| sum + x, 0) }";
    let mut director = director(plugin, ("a.dlg", ":: a\n{total()}"));
    assert_eq!(play(&mut director, &[]), ["8", "END"]);
}

#[test]
fn a_closure_reaches_vars_and_captures_nothing_else() {
    let plugin = "fn scaled() { vars.word.to_chars().map(|x| vars.by + 5).reduce(|a, b| a + b, 0) }
        fn captures() { let by = 3; [1].map(|x| x * by) }";
    let script = ":: a\ndeclare by = 10\ndeclare word = \"oh\"\n{scaled()}\n{captures()}";
    let transcript = play(&mut director(plugin, ("a.dlg", script)), &[]);
    assert_eq!(transcript, ["30", "warning[logic] a.dlg:5", "null", "END"]);
}

#[test]
fn a_games_own_rhai_keeps_what_dialogue_has_no_use_of() {
    let own = "let t = timestamp(); let by = 3; [1].map(|x| x * by)[0]";
    let mut engine = rhai::Engine::new();
    engine.set_module_resolver(rhai::module_resolvers::DummyModuleResolver);
    engine.register_custom_syntax(["nothing"], false, |_, _| Ok(().into())).unwrap();
    assert_eq!(engine.eval::<i64>(own).unwrap(), 3);

    let clock = play(&mut director("fn now() { timestamp(); 1 }", ("a.dlg", ":: a\n{now()}")), &[]);
    assert_eq!(clock, ["warning[logic] a.dlg:2", "null", "END"]);
    let files = [MANIFEST, ("host.rhai", "import \"other\" as other;"), ("a.dlg", ":: a\nHi.")];
    assert_eq!(
        brief(&Project::new(changes(&files)).unwrap_err().diagnostics()[0]),
        "error[syntax] host.rhai:1"
    );
}
