//! The stage after a skip, a load, going back or a start in the middle is the stage after playing.

use cueline::staging::Scene;
use cueline::{Director, Input, Phase, Save, Stage, inspect};
use proptest::prelude::*;
use proptest::sample::select;

use super::{give, pass, script, shown, staged, staging};

fn command() -> impl Strategy<Value = String> {
    let who = || select(&["oda", "pim", "cat"][..]);
    let place = || select(&["left", "right", "center"][..]);
    let name = || select(&["a", "b", "none"][..]);
    let face = select(&["", " face=glad", " face=none", " place=left", " from=off_right"][..]);
    let verb = prop_oneof![
        3 => (who(), face).prop_map(|(who, more)| format!("show who={who}{more}")),
        1 => (who(), place()).prop_map(|(who, to)| format!("move who={who} to={to}")),
        1 => select(&["oda", "pim to=off_left", "all"][..]).prop_map(|it| format!("hide who={it}")),
        2 => (select(&["backdrop", "music", "ambience"][..]), name())
            .prop_map(|(verb, name)| format!("{verb} name={name}")),
        1 => select(&["fade to=red", "fade to=#00f8", "fade to=none", "shake"][..]).prop_map(Into::into),
    ];
    let time = select(&["", " time=0", " time=3", " #blocking", " time=2 #blocking"][..]);
    (verb, time).prop_map(|(verb, time)| format!("do {verb}{time}"))
}

fn line() -> impl Strategy<Value = String> {
    let speaker = select(&["", "oda: ", "oda sad: ", "pim: ", "pim cross: "][..]);
    let words = select(&["Well now.", "Well [expression=shy/]now, then."][..]);
    let timing = select(&["show", "reveal", "advance"][..]);
    (speaker, words, proptest::option::weighted(0.3, (timing, command()))).prop_map(
        |(speaker, words, action)| {
            let action = action.map(|(timing, command)| format!("\non {timing}: {command}"));
            format!("{speaker}{words}{}", action.unwrap_or_default())
        },
    )
}

/// A line, some steps, and the menu at which the stages are compared.
fn story() -> impl Strategy<Value = String> {
    let prompt = select(&["", "?? Well?\n"][..]);
    (proptest::collection::vec(prop_oneof![command(), line()], 0..14), prompt)
        .prop_map(|(steps, prompt)| format!("First.\n{}\n{prompt}? Stop", steps.join("\n")))
}

fn phase(director: &Director) -> Phase {
    director.view(Stage::MAIN).unwrap().phase()
}

/// Reads for so many tenths of a second, or up to the menu.
fn read(director: &mut Director, tenths: usize) {
    for _ in 0..tenths {
        match phase(director) {
            Phase::Revealed => director.input(Stage::MAIN, Input::Advance),
            Phase::Choosing => return,
            _ => {}
        }
        pass(director, 0.1);
    }
}

fn at_the_menu(mut director: Director) -> (Scene, String) {
    read(&mut director, 10_000);
    pass(&mut director, 30.0);
    (staging(&director).scene().clone(), shown(&director))
}

proptest! {
    #[test]
    fn a_skip_ends_as_playing_does(story in story(), tenths in 1..60_usize) {
        let mut skipper = staged(&story);
        read(&mut skipper, tenths);
        let has_more = phase(&skipper) != Phase::Choosing;
        skipper.input(Stage::MAIN, Input::Skip);
        pass(&mut skipper, 0.0);
        prop_assert_eq!(phase(&skipper), Phase::Choosing);
        let mut poses = staging(&skipper).poses();
        prop_assert!(!has_more || poses.all(|pose| pose.opacity == 1.0));
        drop(poses);
        prop_assert_eq!(at_the_menu(skipper), at_the_menu(staged(&story)));
    }

    #[test]
    fn a_load_goes_on_as_playing_does(story in story(), tenths in 1..60_usize, other in 0..60_usize) {
        let (mut saver, mut loader) = (staged(&story), staged(&story));
        read(&mut saver, tenths);
        read(&mut loader, other);
        loader.restore(&Save::from_json("save", saver.save().to_json().as_bytes()).unwrap());
        prop_assert_eq!(staging(&loader).scene(), staging(&saver).scene());
        prop_assert!(!staging(&loader).is_moving());
        prop_assert_eq!(at_the_menu(loader), at_the_menu(saver));
    }

    #[test]
    fn going_back_and_forward_has_the_stage_of_each_line(story in story(), is_skipped: bool) {
        // The first conversation reads on, and notes each stage. The second goes back over them.
        let (mut reader, mut other) = (staged(&story), staged(&story));
        let mut stages = Vec::new();
        other.settings_mut().back_limit = Some(100);
        pass(&mut reader, 300.0);
        pass(&mut other, 300.0);
        while phase(&reader) != Phase::Choosing {
            stages.push(shown(&reader));
            let way_on = if is_skipped { Input::Skip } else { Input::Advance };
            for (director, input) in [(&mut reader, Input::Advance), (&mut other, way_on)] {
                director.input(Stage::MAIN, input);
                pass(director, 300.0);
            }
        }
        for stage in stages.iter().rev() {
            other.input(Stage::MAIN, Input::Back);
            pass(&mut other, 300.0);
            prop_assert_eq!(&shown(&other), stage);
        }
        for stage in stages[1..].iter().chain([&shown(&reader)]) {
            other.input(Stage::MAIN, Input::Forward);
            pass(&mut other, 300.0);
            prop_assert_eq!(&shown(&other), stage);
        }
    }

    #[test]
    fn a_start_in_the_middle_has_the_stage_of_playing(story in story()) {
        let story = story.replace("? Stop", "? Stop\noda: Last.");
        let mut reader = staged(&story);
        read(&mut reader, 10_000);
        give(&mut reader, Input::Choose(0));
        let (mut jumper, last) = (staged(&story), script(&story).lines().count() as u32);
        inspect::play_from(&mut jumper, Stage::MAIN, "a.dlg", last).unwrap();
        pass(&mut jumper, 30.0);
        prop_assert_eq!(shown(&jumper), shown(&reader));
    }
}
