//! The plugin trait, the voice and the backlog.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use cueline::{
    Backlog, Clip, ClipEnd, Command, Context, ConversationId, Declaration, Event, EventKind,
    Failure, Input, Life, OnSkip, Plugin, Stage, Value, Voice,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::rig::{Rig, file, node, word};

/// Notes what it sees, and counts what is bought.
#[derive(Default)]
struct Till {
    seen: Vec<String>,
    sales: u64,
}

impl Plugin for Till {
    fn declare(&self) -> Declaration {
        Declaration::new("till").function("sales").command("buy")
    }

    fn call(&mut self, _: &str, _: &[Value], _: &mut Context<'_>) -> Result<Value, Failure> {
        Ok(self.sales.into())
    }

    fn command(&mut self, command: &Command, context: &mut Context<'_>) -> Result<Life, Failure> {
        self.sales += 1;
        context.set("bought", command.named().get("item").cloned())?;
        Ok(Life::UntilFinished)
    }

    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        self.seen.push(word(&event.kind));
        Ok(())
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(self.sales.into())
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        self.sales = state.as_u64().unwrap_or(0);
        Ok(())
    }
}

/// Takes on a command, and fails at everything else.
struct Broken(fn() -> Result<(), Failure>);

impl Plugin for Broken {
    fn declare(&self) -> Declaration {
        Declaration::new("broken").command("walk")
    }

    fn command(&mut self, _: &Command, _: &mut Context<'_>) -> Result<Life, Failure> {
        Ok(Life::UntilFinished)
    }

    fn update(&mut self, _: Duration, _: &mut Context<'_>) -> Result<(), Failure> {
        self.0()
    }

    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        if matches!(event.kind, EventKind::Tick(_)) { self.0() } else { Ok(()) }
    }

    fn hold(&self, _: ConversationId) -> Duration {
        self.0().map_or(Duration::ZERO, |()| Duration::MAX)
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        self.0().map(Into::into)
    }
}

const FAILURES: [fn() -> Result<(), Failure>; 2] =
    [|| Err("worn out".into()), || panic!("worn out")];

fn with(plugin: impl Plugin, steps: &str) -> Rig {
    let mut rig = Rig::load(&node(steps));
    rig.director.add_plugin(plugin);
    rig.start();
    rig
}

#[test]
fn a_plugin_provides_functions_and_commands_and_sets_variables() {
    let mut rig =
        Rig::bare(file(&node("declare bought = no\ndo buy item=oar\n{sales()} {bought}")));
    assert!(rig.play("").is_err());
    rig.director.add_plugin(Till::default());
    assert_eq!(rig.start(), "started, ! buy item=oar, bought=oar, 1 oar");
}

#[test]
fn a_plugin_added_in_mid_line_hears_the_levers_but_not_the_line() {
    let mut rig = Rig::on("Hi");
    rig.controls().hidden = true;
    rig.run(100);
    rig.director.add_plugin(Till::default());
    rig.run(100);
    assert_eq!(rig.director.plugin::<Till>().unwrap().seen, ["controls", "tick(1)", "revealed"]);
}

#[test]
fn removing_or_replacing_a_plugin_frees_what_waited_for_it() {
    let mut rig =
        with(Till::default(), "do buy #blocking\n{sales()} auto=0\ndo buy #blocking\nOut.");
    rig.director.add_plugin(Till::default());
    assert_eq!(rig.run(0), "1");
    assert!(rig.run(900).ends_with("! buy"));
    assert!(rig.director.remove_plugin("till").is_some());
    assert_eq!(rig.run(0), "Out.");
}

#[test]
fn plugin_state_waits_in_a_save_until_its_plugin_is_added() {
    let save = with(Till::default(), "do buy\ndo buy").save();
    let mut without = Rig::on("end");
    without.director.restore(&save);
    let mut later = Rig::on("end");
    later.director.restore(&without.save());
    later.director.add_plugin(Till::default());
    assert_eq!(later.director.plugin::<Till>().unwrap().sales, 2);
}

#[test]
fn a_plugin_that_fails_cannot_block_a_conversation() {
    for failure in FAILURES {
        let mut rig = with(Broken(failure), "do walk #blocking\nHi auto=0");
        assert_eq!(rig.run(10), "warning[plugin] :1, Hi");
        assert!(rig.run(200).ends_with("left, END"));
        rig.save();
        assert_eq!(rig.run(0), "warning[plugin] :1");
    }
}

#[test]
fn a_failure_that_comes_every_frame_is_reported_once() {
    let mut rig = with(Broken(FAILURES[0]), "A long line, which fails at each tick as well.");
    let told: String = (0..60).map(|_| rig.run(50)).collect();
    assert_eq!(told.matches("warning[plugin]").count(), 2, "{told}");
}

#[test]
fn a_plugin_holds_auto_advance_but_never_a_press() {
    let mut rig = with(Broken(|| Ok(())), "Hi auto=0");
    assert_eq!(rig.run(9000), "revealed, finished");
    assert_eq!(rig.press(Input::Advance), "left, END");
}

/// The game's audio: what it was told, and the end of each clip.
#[derive(Clone, Default)]
struct Audio(Arc<Mutex<(Vec<String>, Vec<ClipEnd>)>>);

struct Sound(String, Audio);

impl Clip for Sound {
    fn stop(&mut self) {
        self.1.note("stop", &self.0);
    }

    fn set_paused(&mut self, paused: bool) {
        self.1.note(if paused { "pause" } else { "resume" }, &self.0);
    }
}

impl Audio {
    fn note(&self, what: &str, clip: &str) {
        self.0.lock().unwrap().0.push(format!("{what} {clip}"));
    }

    fn heard(&self) -> String {
        std::mem::take(&mut self.0.lock().unwrap().0).join(", ")
    }

    fn end(&self, clip: usize) {
        self.0.lock().unwrap().1[clip].signal();
    }
}

fn voiced(tune: impl FnOnce(&mut Voice)) -> (Rig, Audio) {
    let audio = Audio::default();
    let own = audio.clone();
    let mut voice = Voice::new(move |id, end| {
        own.note("play", id);
        own.0.lock().unwrap().1.push(end);
        Ok(Sound(id.to_owned(), own.clone()))
    });
    tune(&mut voice);
    (with(voice, "One voice=a auto=0.5\nTwo voice=b auto=0.5\nThree"), audio)
}

#[test]
fn the_auto_clock_starts_when_both_text_and_voice_are_over() {
    let (mut rig, audio) = voiced(|_| ());
    rig.run(9000);
    audio.end(0);
    assert_eq!([499, 1].map(|time| rig.run(time)), ["", "autoadvanced, left, Two"]);
    audio.end(1);
    assert_eq!([799, 1].map(|time| rig.run(time)), ["revealed", "autoadvanced, left, Three"]);
    assert_eq!(audio.heard(), "play a, play b");
}

#[test]
fn a_skip_cuts_the_clip_or_lets_it_ring() {
    for (on_skip, heard, line) in
        [(OnSkip::Cut, "play a, stop a", "Two"), (OnSkip::Ring, "play a", "One")]
    {
        let (mut rig, audio) = voiced(|voice| voice.set_on_skip(on_skip));
        rig.press(Input::Advance);
        assert_eq!(audio.heard(), heard);
        rig.run(500);
        assert_eq!(rig.line(), line);
    }
}

#[test]
fn the_late_end_of_an_old_clip_does_not_release_the_new_line() {
    let (mut rig, audio) = voiced(|voice| voice.set_on_skip(OnSkip::Ring));
    rig.press(Input::Leave);
    audio.end(0);
    rig.run(9000);
    assert_eq!((rig.line(), audio.heard()), ("Two".into(), "play a, stop a, play b".into()));
}

#[test]
fn a_clip_pauses_and_stops_with_its_conversation() {
    let heard = |(mut rig, audio): (Rig, Audio)| {
        for paused in [true, false] {
            rig.controls().paused = paused;
            rig.run(10);
        }
        rig.director.stop(Stage::MAIN);
        rig.run(0);
        audio.heard()
    };
    assert_eq!(heard(voiced(|_| ())), "play a, pause a, resume a, stop a");
    assert_eq!(heard(voiced(|voice| voice.set_pauses(false))), "play a, stop a");
}

#[test]
fn a_clip_that_never_ends_is_given_up_and_reported() {
    let (mut rig, _) = voiced(|voice| voice.set_liveness(Some(Duration::from_secs(3))));
    let told = [2999, 1, 500].map(|time| rig.run(time));
    assert_eq!(told, ["revealed, finished", "warning[plugin] :1", "autoadvanced, left, Two"]);
}

#[test]
fn a_restored_line_plays_its_clip_again() {
    let (mut rig, audio) = voiced(|_| ());
    let save = rig.save();
    rig.director.restore(&save);
    rig.run(0);
    assert_eq!(audio.heard(), "play a, stop a, play a");
}

fn backlog(rig: &Rig) -> Vec<&str> {
    rig.director.plugin::<Backlog>().unwrap().entries().map(|entry| &*entry.text).collect()
}

#[test]
fn the_backlog_keeps_the_latest_lines_and_choices() {
    let mut rig = with(Backlog::new(3), "One\nTwo\nTwo\n? [b]Go[/b]");
    rig.transcript(&["1"]);
    assert_eq!(backlog(&rig), ["Two", "Two", "Go"]);
}

#[test]
fn the_backlog_keeps_sprites_and_styles_through_a_save_and_values_stay_text() {
    let line = "[b][color=#f80]Ä [sprite=coin/][/color][/b] [wave]for[/wave][pause=1/] {name}";
    let mut rig = with(Backlog::new(9), &format!("set name = '[i]<b>Al #1'\n{line}\n? Go"));
    rig.transcript(&[]);
    let save = rig.save();
    rig.director.restore(&save);
    let entry = rig.director.plugin::<Backlog>().unwrap().entries().next().unwrap();
    let still = r"[b][color=#f80]Ä [sprite=coin/][/color][/b] for \[i\]\<b>Al #1";
    let [kept, wanted] = [&entry.markup(), still].map(cueline::parse_markup);
    assert_eq!((kept.0.as_str(), kept.0.runs()), (wanted.0.as_str(), wanted.0.runs()));
}

/// A plugin whose state is a `T`.
#[derive(Default)]
struct Keeper<T>(T);

impl<T: Serialize + DeserializeOwned + Send + 'static> Plugin for Keeper<T> {
    fn declare(&self) -> Declaration {
        Declaration::new("keeper")
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::to_value(&self.0)?)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        self.0 = serde_json::from_value(state)?;
        Ok(())
    }
}

/// Replaces a keeper of `old` with `new`, and returns what is said of that.
fn replaced(old: serde_json::Value, new: impl Plugin) -> (Rig, Vec<String>) {
    let mut rig = with(Keeper(old), "Hi");
    rig.director.add_plugin(new);
    let said = rig.events(Duration::ZERO).into_iter().filter_map(|event| match event.kind {
        EventKind::Diagnostic(found) => Some(found.message),
        _ => None,
    });
    let said = said.collect();
    (rig, said)
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Hero {
    bag: Vec<String>,
    luck: u8,
    horse: Horse,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Horse {
    name: String,
    shoes: u8,
}

#[test]
fn a_plugin_whose_state_gained_fields_keeps_the_others() {
    let old = json!({ "bag": ["oar"], "horse": { "name": "Dob" }, "dropped": 1 });
    let (rig, said) = replaced(old, Keeper(Hero { luck: 7, ..Hero::default() }));
    let horse = Horse { name: "Dob".into(), shoes: 0 };
    let hero = &rig.director.plugin::<Keeper<Hero>>().unwrap().0;
    assert_eq!((hero, said), (&Hero { bag: vec!["oar".into()], luck: 7, horse }, vec![]));
}

#[test]
fn only_a_field_whose_type_changed_is_reset_and_it_is_named() {
    let old = json!({ "bag": "oar", "luck": 3, "horse": { "name": "Dob", "shoes": "iron" } });
    let (rig, said) = replaced(old, Keeper::<Hero>::default());
    let horse = Horse { name: "Dob".into(), shoes: 0 };
    let hero = &rig.director.plugin::<Keeper<Hero>>().unwrap().0;
    assert_eq!(hero, &Hero { bag: vec![], luck: 3, horse });
    assert!(said[0].ends_with("fits in its state: `bag`, `horse/shoes`"), "{said:?}");
}

#[test]
fn a_plugin_that_cannot_restore_anything_does_not_take_over() {
    struct Broken;
    impl Plugin for Broken {
        fn declare(&self) -> Declaration {
            Declaration::new("keeper")
        }

        fn restore(&mut self, _: serde_json::Value) -> Result<(), Failure> {
            panic!("not written yet")
        }
    }
    let (rig, said) = replaced(json!({ "luck": 3 }), Broken);
    assert!(said[0].contains("the old one stays: it panicked: not written yet"), "{said:?}");
    assert_eq!(rig.director.plugin::<Keeper<serde_json::Value>>().unwrap().0["luck"], 3);
}

#[test]
fn the_backlog_holds_a_line_once_through_an_edit_and_a_restore() {
    let mut rig = with(Backlog::new(9), "One\nThe tide is out.");
    rig.press(Input::Leave);
    let save = rig.save();
    rig.director.restore(&save);
    rig.run(0);
    assert_eq!(backlog(&rig), ["One", "The tide is out."]);
    rig.edit(&node("One\nThe tide is in."));
    assert_eq!(backlog(&rig), ["One", "The tide is in."]);
}

#[cfg(feature = "rhai")]
mod in_rhai {
    use cueline::Changes;

    use super::*;

    const PLUGIN: &str = r#"
        fn init() { #{ lines: 0 } }
        fn lines() { this.lines }
        fn spin() { loop {} }
        fn command_add_gold(amount) { vars["gold"] += amount; 0.5 }
        fn on_event(event) { if event.kind == "line" { this.lines += 1; } }
    "#;

    fn scripted(steps: &str) -> Rig {
        let files = file(&node(steps)).write("cueline.toml", "plugins = ['host.rhai']");
        Rig::bare(files.write("host.rhai", PLUGIN))
    }

    #[test]
    fn its_functions_become_functions_commands_and_listeners() {
        let mut rig =
            scripted("declare gold = 1\ndo add-gold amount=2 #blocking\nA auto=0\n{lines()}");
        assert_eq!(rig.start(), "started, ! add-gold amount=2, gold=3");
        assert_eq!([499, 1].map(|time| rig.run(time)), ["", "A"]);
        assert!(rig.run(100).ends_with("left, 1"));
    }

    #[test]
    fn its_state_survives_an_edit_and_a_save() {
        let mut rig = scripted("{lines()}\n{lines()}");
        rig.start();
        let edited = PLUGIN.replace("{ this.lines }", "{ this.lines * 10 }");
        rig.director.apply(Changes::new().write("host.rhai", edited)).unwrap();
        rig.press(Input::Leave);
        assert_eq!(rig.line(), "10");
        let mut other = scripted("{lines()}");
        other.director.restore(&rig.save().without_conversations());
        assert_eq!(other.start(), "started, 2");
    }

    #[test]
    fn an_endless_loop_is_cut_off() {
        assert_eq!(scripted("set x = spin()\nOn.").start(), "started, warning[logic] a.dlg:2, On.");
    }
}

#[test]
fn a_ringing_clip_stops_at_the_next_line_even_if_that_has_no_voice() {
    let (mut rig, audio) = voiced(|voice| voice.set_on_skip(OnSkip::Ring));
    rig.press(Input::Leave);
    rig.press(Input::Leave);
    assert_eq!(audio.heard(), "play a, stop a, play b, stop b");
}

#[test]
fn a_director_plays_on_in_another_thread_with_a_plugin_that_was_put_back() {
    let (mut rig, audio) = voiced(|_| ());
    let voice = rig.director.remove_plugin("voice").unwrap();
    rig.director.add_boxed_plugin(voice);
    rig.director.plugin_mut::<Voice>().unwrap().set_on_skip(OnSkip::Ring);
    std::thread::scope(|scope| _ = scope.spawn(|| rig.press(Input::Advance)));
    assert_eq!(audio.heard(), "play a");
}

#[test]
fn the_backlog_lists_prompts_and_answers_once_through_a_save() {
    let steps = "set name = ask \"Who?\"\n?? Where to?\n? Home";
    let listed = |rig: &Rig| {
        let entries = rig.director.plugin::<Backlog>().unwrap().entries();
        Vec::from_iter(
            entries.map(|it| format!("{}{}", if it.is_option { "> " } else { "" }, it.markup())),
        )
    };
    let mut rig = with(Backlog::new(9), steps);
    for reply in [Input::Answer("[b]Al".into()), Input::Choose(0)] {
        rig.run(0);
        let save = rig.save();
        rig.director.restore(&save);
        rig.run(0);
        rig.press(reply);
    }
    assert_eq!(listed(&rig), ["Who?", r"> \[b\]Al", "Where to?", "> Home"]);
}

#[test]
fn an_effect_that_panics_is_off_until_the_next_reload() {
    struct Effects(Vec<String>);

    impl Plugin for Effects {
        fn declare(&self) -> Declaration {
            Declaration::new("effects").effect("boom").effect("glow")
        }

        fn effect(
            &mut self,
            effect: &cueline::Tag,
            _: f32,
            _: &mut [cueline::Glyph],
        ) -> Result<(), Failure> {
            self.0.push(effect.name().to_owned());
            assert_eq!(effect.name(), "glow");
            Ok(())
        }
    }

    let mut rig = with(Effects(Vec::new()), "Hi");
    let text = cueline::parse_markup("[boom][glow]a").0;
    let two_frames = |rig: &mut Rig| {
        for _ in 0..2 {
            for effect in text.runs()[0].style.effects() {
                assert!(rig.director.animate(effect, 0.0, &mut []));
            }
        }
        std::mem::take(&mut rig.director.plugin_mut::<Effects>().unwrap().0)
    };
    assert_eq!(two_frames(&mut rig), ["boom", "glow", "glow"]);
    assert!(rig.run(0).contains("warning[plugin]"));
    rig.edit(":: top\nHello");
    assert_eq!(two_frames(&mut rig), ["boom", "glow", "glow"]);
}

#[test]
fn a_plugin_is_reached_in_one_way_when_another_type_has_taken_its_place() {
    type Live = Keeper<serde_json::Value>;
    type Linked = Keeper<Purse>;

    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Purse {
        coins: u32,
    }

    let earn = |rig: &mut Rig| {
        rig.director.with_plugin(|linked: &mut Linked| {
            linked.0.coins += 1;
            linked.0.coins
        })
    };
    let mut rig = Rig::on("Hi");
    assert!(earn(&mut rig).unwrap_err().message.contains("has not been added"));
    rig.director.add_plugin(Linked::default());
    assert_eq!(earn(&mut rig), Ok(1));
    rig.director.add_plugin(Live::default());
    rig.director.plugin_mut::<Live>().unwrap().0["luck"] = 3.into();
    assert_eq!(earn(&mut rig), Ok(2));
    assert_eq!(
        rig.director.plugin::<Live>().unwrap().0,
        serde_json::json!({"coins": 2, "luck": 3})
    );
    rig.director.plugin_mut::<Live>().unwrap().0["coins"] = "many".into();
    assert!(earn(&mut rig).unwrap_err().message.contains("/coins"));
}
