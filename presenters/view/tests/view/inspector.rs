//! The inspector, by clicks and keys, and the answers of the runtime that it shows.

use std::time::Duration;

use cueline::inspect::{self, Standing};
use cueline::{
    Backlog, Bindings, Changes, Director, EventKind, Input, Phase, Plan, Project, Stage, Value,
};
use cueline_view::math::{Vec2, vec2};
use cueline_view::{Dialogue, Presses, Viewport};

const SCRIPT: &str = "declare gold = 3
declare name = \"Al\"
:: inn
<-> bar
Bye.
:: bar
Welcome.
on show: set gold += 1
-> order
:: order
? Beg #once
    -> order
? Buy if: gold >= 9 and not visited(\"cellar\") reason=\"too dear\"
    Sold.
? Sign
    set name = ask \"Name?\"
    Thanks, {name}.
:: cellar
Dark.
";

fn project() -> Project {
    let files = Changes::new().write("a.dlg", SCRIPT).write("red.toml", "text.color = 0xff0000");
    Project::new(files.write("other.toml", "[package]\nname = \"x\"")).unwrap()
}

struct Desk {
    dialogue: Dialogue,
    plans: tempfile::TempDir,
    events: Vec<EventKind>,
}

impl Desk {
    /// The first line is typed, and the inspector is open.
    fn new() -> Self {
        let (mut dialogue, plans) =
            (Dialogue::new(project()).unwrap(), tempfile::tempdir().unwrap());
        dialogue.inspect(plans.path());
        dialogue.add_plugin(Backlog::new(99));
        dialogue.play("a", &mut ()).unwrap();
        let mut desk = Self { dialogue, plans, events: Vec::new() };
        desk.press(|presses| presses.inspector = true);
        desk
    }

    fn press(&mut self, press: impl FnOnce(&mut Presses)) {
        let mut presses = Presses::default();
        press(&mut presses);
        let events =
            self.dialogue.update(Duration::from_secs(2), &presses, Viewport::default(), &mut ());
        self.events.extend(events.map(|event| event.kind));
        self.dialogue.paint();
    }

    fn click(&mut self, at: Vec2) {
        self.press(|presses| (presses.pointer, presses.click) = (Some(at), true));
        assert!(self.dialogue.is_input_used());
    }

    fn tab(&mut self, title: &str) {
        self.click(vec2(across(&["Now", "Variables", "Nodes", "Events", "Look"], title), 26.0));
    }

    fn button(&mut self, label: &str) {
        self.click(vec2(
            across(&["Replay line", "Back", "Back to choice", "Save plan"], label),
            50.0,
        ));
    }

    /// A row of one line under the buttons, from 0.
    fn row(&mut self, row: u8) {
        self.click(vec2(600.0, 74.0 + 20.0 * f32::from(row)));
    }

    fn input(&mut self, input: Input) {
        self.dialogue.input(Stage::MAIN, input);
        self.press(|_| {});
    }

    fn line(&self) -> String {
        self.dialogue.view(Stage::MAIN).unwrap().line().unwrap().0.to_string()
    }

    fn options(&self) -> Vec<(String, bool)> {
        let (menu, _) = self.dialogue.view(Stage::MAIN).unwrap().menu().unwrap();
        menu.options.iter().map(|choice| (choice.text.to_string(), choice.enabled)).collect()
    }

    fn gold(&mut self) -> f64 {
        self.dialogue.variables(&mut ()).number("gold")
    }
}

/// The middle of one of a row of buttons, in a monospace font.
fn across(labels: &[&str], wanted: &str) -> f32 {
    let width = |label: &str| label.len() as f32 * 7.22 + 16.0;
    540.0
        + labels.iter().take_while(|it| **it != wanted).map(|it| width(it)).sum::<f32>()
        + width(wanted) / 2.0
}

#[test]
fn the_stack_and_the_reason_for_each_option_are_known() {
    let mut desk = Desk::new();
    let stack = inspect::call_stack(&desk.dialogue, Stage::MAIN);
    assert_eq!(
        Vec::from_iter(stack.iter().map(|at| format!("{at} {}", at.node))),
        ["a.dlg:7 bar", "a.dlg:4 inn"]
    );
    desk.input(Input::Advance);
    desk.input(Input::Choose(0));
    let verdicts = inspect::options(&mut desk.dialogue, Stage::MAIN, &mut ());
    let parts = [
        ("gold >= 9", Value::from(false)),
        ("gold", 4.into()),
        ("not visited(\"cellar\")", true.into()),
        ("visited(\"cellar\")", false.into()),
    ];
    let [beg, buy, sign] = &verdicts[..] else { panic!("{verdicts:?}") };
    assert_eq!(
        (beg.row, &beg.standing, sign.row, &sign.standing),
        (None, &Standing::SpentHere, Some(1), &Standing::Open)
    );
    let Standing::Unmet { parts: found, .. } = &buy.standing else { panic!("{buy:?}") };
    assert_eq!(
        (buy.row, buy.place.line, &found[..]),
        (Some(0), 13, &parts.map(|(part, value)| (part.to_owned(), value))[..])
    );
}

#[test]
fn the_options_of_a_graph_are_followed_through_its_groups() {
    let entry = |id: u8, words: &str, rest: &str, links: &[u8]| {
        let links: String =
            links.iter().map(|to| format!("(dest_conversation: 1, dest_entry: {to}),")).collect();
        format!(
            "(id: {id}, actor: 0, conversant: 0, menu_text: \"{words}\", dialogue_text: \"{words}\", is_root: {}, is_group: {}, {rest} links: [{links}]),",
            id == 0,
            id == 1
        )
    };
    let entries = [
        entry(0, "", "", &[1, 4]),
        entry(1, "", "", &[2, 3]),
        entry(2, "Bribe", "condition: \"vars[\\\"gold\\\"] > 5\",", &[]),
        entry(3, "Plead", "", &[]),
        entry(4, "Leave", "", &[]),
    ];
    let database = format!(
        "(version: \"1\", actors: [(id: 0, name: \"You\", is_player: true)], conversations: [(id: 1, title: \"Gate\", actor: 0, conversant: 0, entries: [{}])])",
        entries.concat()
    );
    let mut director: Director =
        Director::new(Project::new(Changes::new().write("a.dialogue.ron", database)).unwrap());
    director.variables(&mut ()).set("gold", 2).unwrap();
    director.variables(&mut ()).set("old", 1).unwrap();
    director.play("Gate", &mut ()).unwrap();
    director.update(0.0, &mut ());
    let verdicts = inspect::options(&mut director, Stage::MAIN, &mut ());
    assert_eq!(
        Vec::from_iter(verdicts.iter().map(|it| (it.label.as_str(), it.row))),
        [("Bribe", None), ("Plead", Some(0)), ("Leave", Some(1))]
    );
    assert!(
        matches!(&verdicts[0].standing, Standing::Unmet { parts, .. } if parts[..] == [("gold".into(), 2.into())])
    );
}

#[test]
fn a_line_replays_without_its_commands_and_a_click_never_advances() {
    let mut desk = Desk::new();
    desk.button("Replay line");
    desk.row(8);
    let lines = desk.events.iter().filter(|event| matches!(event, EventKind::Line(_))).count();
    assert_eq!((lines, desk.line(), desk.gold()), (2, "Welcome.".into(), 4.0));
    desk.press(|presses| presses.advance = true);
    assert_eq!(desk.dialogue.view(Stage::MAIN).unwrap().phase(), Phase::Choosing);
}

#[test]
fn an_edited_variable_opens_an_option_of_the_menu_on_screen() {
    let mut desk = Desk::new();
    desk.input(Input::Advance);
    desk.tab("Variables");
    desk.row(1);
    desk.press(|presses| presses.typed = "129\u{8}\n".into());
    assert_eq!((desk.gold(), desk.options()[1].clone()), (12.0, ("Buy".into(), true)));
}

#[test]
fn a_value_of_another_type_is_refused() {
    let mut desk = Desk::new();
    desk.dialogue.variables(&mut ()).set("met", false).unwrap();
    for (row, name, typed, kept) in [
        (1, "gold", "lots", Value::from(4)),
        (1, "gold", "true", 4.into()),
        (1, "gold", "null", 4.into()),
        (1, "gold", "1,5", 4.into()),
        (1, "gold", " 7 ", 7.into()),
        (2, "met", "yes", false.into()),
        (2, "met", "1", false.into()),
        (2, "met", "true", true.into()),
        (3, "name", "12", "12".into()),
    ] {
        desk.tab("Variables");
        desk.row(row);
        desk.press(|presses| presses.typed = format!("{typed}\n"));
        assert_eq!(desk.dialogue.variables(&mut ()).get(name), Some(kept), "{typed}");
    }
}

#[test]
fn stepping_back_restores_variables_once_flags_and_plugins() {
    let mut desk = Desk::new();
    desk.input(Input::Advance);
    desk.input(Input::Choose(0));
    desk.input(Input::Choose(1));
    desk.input(Input::Answer("Bo".into()));
    desk.input(Input::Advance);
    assert_eq!(desk.line(), "Bye.");
    desk.button("Back");
    assert_eq!(desk.line(), "Thanks, Bo.");
    desk.button("Back to choice");
    assert_eq!(
        (desk.options().len(), desk.dialogue.variables(&mut ()).text("name")),
        (2, "Al".into())
    );
    desk.button("Back to choice");
    assert_eq!(desk.options().len(), 3);
    desk.button("Back");
    assert_eq!((desk.line(), desk.gold()), ("Welcome.".into(), 4.0));
    assert_eq!(desk.dialogue.plugin::<Backlog>().unwrap().entries().count(), 1);
}

#[test]
fn it_finds_a_node_and_jumps_there() {
    let mut desk = Desk::new();
    desk.tab("Nodes");
    desk.row(0);
    desk.press(|presses| presses.typed = "CELL".into());
    desk.row(1);
    assert_eq!(desk.line(), "Dark.");
}

#[test]
fn it_switches_the_theme_and_the_locale() {
    let mut desk = Desk::new();
    desk.tab("Look");
    desk.click(vec2(600.0, 130.0));
    assert!(desk.dialogue.paint().quads().any(|quad| quad.colors[0] == [0xff, 0, 0, 0xff]));
    desk.click(vec2(600.0, 206.0));
    assert_eq!(desk.dialogue.locale(), cueline::PSEUDO_LOCALE);
    assert_ne!(desk.line(), "Welcome.");
}

#[test]
fn the_saved_plan_plays_again_without_what_was_stepped_back_over() {
    let mut desk = Desk::new();
    desk.input(Input::Advance);
    desk.input(Input::Choose(0));
    desk.button("Back");
    desk.input(Input::Choose(2));
    desk.input(Input::Answer("Bo".into()));
    desk.button("Replay line");
    (0..2).for_each(|_| desk.input(Input::Advance));
    desk.dialogue.variables(&mut ()).set("gold", 50).unwrap();
    desk.dialogue.play("order", &mut ()).unwrap();
    desk.press(|_| {});
    desk.input(Input::Choose(1));
    (0..2).for_each(|_| desk.button("Save plan"));

    let read = |number| {
        std::fs::read(desk.plans.path().join(format!("play-through-{number}.testplan"))).unwrap()
    };
    let text = String::from_utf8(read(2)).unwrap();
    assert!(read(1) == read(2) && text.contains("Thanks, Bo.") && text.contains("Sold."), "{text}");
    assert_eq!(text.matches("select:").count(), 2, "{text}");
    let plan = Plan::parse("plan", text.as_bytes()).unwrap();
    plan.run(&mut Director::new(project()), &mut ())
        .unwrap_or_else(|errors| panic!("{errors}\n{text}"));
}

#[test]
fn stepping_back_restores_a_variable_that_the_game_binds() {
    let mut dialogue: Dialogue<f64> = Dialogue::new(project()).unwrap();
    dialogue.bind(Bindings::new().variable("gold", |gold: &f64| *gold, |gold, to| *gold = to));
    dialogue.inspect("plans");
    let mut gold = 20.0;
    dialogue.play("a", &mut gold).unwrap();
    let mut press = |gold: &mut f64, press: fn(&mut Presses)| {
        let mut presses = Presses::default();
        press(&mut presses);
        dialogue.update(Duration::from_secs(2), &presses, Viewport::default(), gold);
        dialogue.paint();
    };
    press(&mut gold, |presses| presses.inspector = true);
    press(&mut gold, |presses| presses.advance = true);
    gold = 0.0;
    press(&mut gold, |presses| (presses.pointer, presses.click) = (Some(vec2(655.0, 50.0)), true));
    assert_eq!(gold, 21.0);
}
