//! Going back and playing on comes to the same as playing once.

use cueline::{Backlog, Bindings, Context, Declaration, Event, Failure, Plugin, serde_json};

use super::*;

/// Counts what it hears, and knows nothing of going back.
#[derive(Default)]
struct Tally(u64);

impl Plugin for Tally {
    fn declare(&self) -> Declaration {
        Declaration::new("tally")
    }

    fn event(&mut self, event: &Event, context: &mut Context<'_>) -> Result<(), Failure> {
        use EventKind::{Chosen, Command, Left, Line, Marker};
        if let Line(_) | Left | Marker { .. } | Chosen { .. } | Command(_) = event.kind {
            self.0 += 1;
            context.set("heard", self.0 as f64)?;
        }
        Ok(())
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(self.0.into())
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        self.0 = state.as_u64().unwrap_or(0);
        Ok(())
    }
}

/// A game that keeps `n` itself, and can undo about three commands in four.
fn started(script: &str, limit: usize) -> Rig {
    let mut rig = Rig::load(script);
    let commands = script.split("do ").filter_map(|rest| rest.split_whitespace().next());
    let reversible = commands.filter(|name| !name.ends_with(['c', 'd', 'e', 'f', 'g', 'h']));
    let bindings = reversible.filter(|name| *name != "wait").fold(Bindings::new(), |all, name| {
        all.undo(name, |game: &mut crate::rig::Game, command| {
            assert_eq!(game.done.pop(), Some(command.to_string()));
        })
    });
    rig.director.bind(bindings.field("n", |game| &mut game.gold));
    rig.director.add_plugin(Backlog::new(10_000));
    rig.director.add_plugin(Tally::default());
    rig.director.settings_mut().back_limit = Some(limit);
    rig.director.settings_mut().menu_guard = Duration::ZERO;
    rig.start();
    rig
}

fn backlog(rig: &Rig) -> Vec<(bool, String)> {
    let entries = rig.director.plugin::<Backlog>().unwrap().entries();
    entries.map(|entry| (entry.is_option, entry.text.clone())).collect()
}

/// Plays to the end. The first replies are those given, and the rest are a patient player's.
fn finish(rig: &mut Rig, mut replies: impl Iterator<Item = String>) {
    while let Some(phase) = rig.phase() {
        let reply = matches!(phase, Phase::Choosing | Phase::Asking).then(|| replies.next());
        let input = match (reply.flatten(), rig.view().menu()) {
            (Some(words), Some((menu, _))) => {
                menu.options.iter().position(|it| it.text.as_str() == words).map(Input::Choose)
            }
            (Some(words), None) => Some(Input::Answer(words)),
            (None, _) => patient(rig),
        };
        match input {
            Some(input) => rig.press(input),
            None if phase == Phase::Choosing => panic!("the option is not on offer"),
            None => rig.run(500),
        };
    }
}

fn screen(rig: &Rig) -> String {
    let view = rig.view();
    format!(
        "{:?}",
        (view.line().map(|it| it.0.to_string()), view.menu().map(|it| it.0), view.question())
    )
}

fn moves() -> impl Strategy<Value = Vec<(Input, u64)>> {
    let input = prop_oneof![
        6 => Just(Input::Advance),
        4 => Just(Input::Leave),
        3 => (0..3_usize).prop_map(Input::Choose),
        3 => "[a-c]".prop_map(Input::Answer),
        4 => Just(Input::Back),
        1 => Just(Input::BackToChoice),
        3 => Just(Input::Forward),
    ];
    vec((input, select(&[0, 0, 40, 400][..])), 0..80)
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn going_back_and_replaying_equals_playing_once(
        steps in steps(),
        moves in moves(),
        limit in select(&[1, 3, 100][..]),
    ) {
        let script = script(&steps, 3).replace("Again.", "{shuffle: A | B | C} {cycle: D | E}");
        let mut wanderer = started(&script, limit);
        for (input, time) in moves {
            let heard = [wanderer.press(input), wanderer.run(time)].concat();
            prop_assert!(!heard.contains("warning["), "{heard}\n{script}");
        }
        finish(&mut wanderer, std::iter::empty());

        let mut once = started(&script, 0);
        let replies = backlog(&wanderer).into_iter().filter(|it| it.0).map(|it| it.1);
        finish(&mut once, replies);
        prop_assert_eq!(backlog(&wanderer), backlog(&once), "{}", script);
        prop_assert_eq!(&wanderer.game.done, &once.game.done, "{}", script);
        prop_assert_eq!(wanderer.game.gold, once.game.gold, "{}", script);
        prop_assert_eq!(wanderer.save().to_json(), once.save().to_json(), "{}", script);
    }

    #[test]
    fn going_back_and_forward_shows_the_same_screens(steps in steps(), length in 1..25_usize) {
        let script = script(&steps, 30).replace(" auto=0.07", "");
        let (mut rig, mut screens) = (started(&script, 100), Vec::new());
        let rest = |rig: &mut Rig| while rig.phase() == Some(Phase::Busy) {
            rig.run(50);
        };
        for _ in 0..length {
            rest(&mut rig);
            let Some(phase) = rig.phase() else { return Ok(()) };
            screens.push(screen(&rig));
            let is_line = !matches!(phase, Phase::Choosing | Phase::Asking);
            let input = if is_line { Input::Leave } else { patient(&mut rig).unwrap() };
            rig.press(input);
        }
        rest(&mut rig);
        prop_assume!(rig.phase().is_some());
        screens.push(screen(&rig));
        let mut at = length;
        for (input, step) in [(Input::Back, -1), (Input::Forward, 1)] {
            while if step < 0 { rig.view().can_go_back() } else { rig.view().can_go_forward() } {
                rig.press(input.clone());
                rest(&mut rig);
                at = at.strict_add_signed(step);
                prop_assert_eq!(&screen(&rig), &screens[at], "{}", script);
            }
        }
        prop_assert_eq!(at, length, "{}", script);
    }
}
