//! What holds for any script, over generated ones. The seed is fixed, so every run is the same.

mod going_back;

use std::collections::HashSet;
use std::time::Duration;

use cueline::{AutoAdvance, EventKind, Input, Phase, Play, Save, Stage};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::rig::{Rig, file, ms, word};

#[derive(Debug, Clone)]
enum Step {
    /// One of [`SIMPLE`].
    Simple(usize),
    If(Vec<Step>, Vec<Step>),
    Menu(Vec<Vec<Step>>),
    Variants(&'static str),
}

/// `@` stands for a word that no other step has.
const SIMPLE: [&str; 14] = [
    "@",
    "@, {n}. [pause=0.13/]So[tap/].",
    "[speed=3]@[/speed][wait/] {dice(100)}",
    "@ auto=0.07",
    "@\non show: set n += 1\non reveal: do @a\non advance: do @b",
    "@\non show: do last ms=70 id=@a #blocking\non advance: do last ms=30 id=@b #blocking",
    "@\non reveal: do last ms=90 id=@ #blocking\non reveal: set n = n * 2 % 97",
    "set n = (n + dice(6)) % 97",
    "do @",
    "do last ms=110 id=@ #blocking",
    "do wait seconds=0.05 id=@",
    "<-> aside",
    "set name = ask \"@ {dice(9)}?\"",
    "Again.",
];

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let leaf = prop_oneof![
        8 => (0..SIMPLE.len()).prop_map(Step::Simple),
        1 => select(&["cycle:", "shuffle:", "once:"][..]).prop_map(Step::Variants),
    ];
    let step = leaf.prop_recursive(2, 12, 3, |step| {
        let body = || vec(step.clone(), 1..3);
        prop_oneof![
            (body(), body()).prop_map(|(then, otherwise)| Step::If(then, otherwise)),
            vec(body(), 1..4).prop_map(Step::Menu),
        ]
    });
    vec(step, 2..8)
}

/// A word that is unlike those of other numbers.
fn nonsense(number: usize) -> String {
    let mut bits = (number as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let letters = (0..7).map(|_| {
        bits = bits.rotate_left(9);
        char::from(b'a' + (bits % 26) as u8)
    });
    std::iter::once('W').chain(letters).collect()
}

fn write(steps: &[Step], depth: usize, rows: &mut Vec<String>) {
    let push = |text: &str, rows: &mut Vec<String>| {
        let text = text.replace('@', &nonsense(rows.len()));
        rows.extend(text.lines().map(|row| "  ".repeat(depth) + row));
    };
    for step in steps {
        match step {
            Step::Simple(index) => push(SIMPLE[*index], rows),
            Step::Variants(rule) => push(&format!("{rule}\n  One @\n  do @"), rows),
            Step::If(then, otherwise) => {
                for (head, body) in [("if: n % 2 == 0", then), ("else:", otherwise)] {
                    push(head, rows);
                    write(body, depth + 1, rows);
                }
            }
            Step::Menu(options) => {
                push("?? @ {dice(9)}", rows);
                for (head, body) in ["? @ #once:ever", "? @ #once", "? @"].iter().zip(options) {
                    push(head, rows);
                    write(body, depth + 1, rows);
                }
            }
        }
    }
}

/// A script that plays `steps` so many times, and then ends.
fn script(steps: &[Step], rounds: usize) -> String {
    let mut rows = vec!["declare n = 0\ndeclare round = 0\n:: top".to_owned()];
    write(steps, 0, &mut rows);
    rows.push(format!(
        "set round += 1\n-> top if: round < {rounds}\n:: aside\nPsst.\nset n += 3\n"
    ));
    rows.join("\n")
}

/// The input of a player who reads everything, and whose choices depend only on the state.
fn patient(rig: &mut Rig) -> Option<Input> {
    let n = rig.director.variables(&mut rig.game).number("n") as usize;
    match rig.phase()? {
        Phase::Waiting | Phase::Revealed => Some(Input::Advance),
        Phase::Choosing => Some(Input::Choose(n % rig.view().menu()?.0.options.len())),
        Phase::Asking => Some(Input::Answer("Pim".into())),
        _ => None,
    }
}

/// Plays so many frames, or to the end. Returns the lines and menus that appeared.
fn play(rig: &mut Rig, frames: usize) -> Vec<String> {
    let mut shown = Vec::new();
    for _ in 0..frames {
        if rig.phase().is_none() {
            break;
        }
        patient(rig).into_iter().for_each(|input| rig.director.input(Stage::MAIN, input));
        for event in rig.events(ms(60)) {
            match event.kind {
                EventKind::Line(_) | EventKind::Menu(_) => shown.push(word(&event.kind)),
                EventKind::Diagnostic(found) => assert!(!found.is_error(), "{found}"),
                _ => {}
            }
        }
    }
    shown
}

static SKIPS: [Input; 4] = [Input::Skip, Input::SkipSeen, Input::Complete, Input::Leave];

const TO_THE_END: usize = 100_000;

fn playing(script: &str) -> Rig {
    let mut rig = Rig::load(script);
    rig.director.settings_mut().pace.rate = 47.0;
    rig.start();
    rig
}

/// The commands that fired, and a save, which has the variables, the counts and the generator.
fn outcome(mut rig: Rig) -> (Vec<String>, String) {
    assert_eq!(rig.phase(), None);
    (rig.game.done.clone(), rig.save().to_json())
}

/// The number of frames that a patient player takes.
fn length(script: &str) -> usize {
    let mut rig = playing(script);
    (1..TO_THE_END).find(|_| (play(&mut rig, 1), rig.phase()).1.is_none()).unwrap()
}

#[derive(Debug, Clone, Copy)]
enum Edit {
    Insert,
    Reword,
    Delete,
    RenameNodes,
    /// A new command, menu or `if` above a line.
    InsertBlock(&'static str),
    InsertOption,
}

fn edits() -> impl Strategy<Value = Vec<(Edit, Index)>> {
    let edit = select(vec![
        Edit::Insert,
        Edit::Reword,
        Edit::Delete,
        Edit::RenameNodes,
        Edit::InsertOption,
        Edit::InsertBlock("do @"),
        Edit::InsertBlock("if: n > 2\n  @"),
        Edit::InsertBlock("?? @\n? @ yes\n  @ so"),
    ]);
    vec((edit, any::<Index>()), 1..4)
}

/// `script` with edits at its plain lines. `serial` keeps what is inserted apart.
fn edited(script: &str, edits: &[(Edit, Index)], serial: usize) -> String {
    let mut rows: Vec<_> = script.lines().map(str::to_owned).collect();
    for (number, (edit, index)) in edits.iter().enumerate() {
        let is_line = |at: &usize| rows[*at].trim_start().starts_with(['W', '[', 'P']);
        let lines: Vec<_> = (0..rows.len()).filter(is_line).collect();
        let at = *index.get(&lines);
        let indent = rows[at].len() - rows[at].trim_start().len();
        let is_bare = indent == 0 && !rows[at].starts_with('P') && !rows[at + 1].starts_with("on ");
        match edit {
            Edit::Insert => {
                rows.insert(at, " ".repeat(indent) + &*nonsense(1000 * serial + number));
            }
            Edit::Reword => rows[at] = rows[at].replacen('W', "Wo", 1),
            Edit::Delete if is_bare => drop(rows.remove(at)),
            Edit::InsertBlock(block) if is_bare => {
                let block = block.replace('@', &nonsense(1000 * serial + number));
                rows.splice(at..at, block.lines().map(str::to_owned));
            }
            Edit::InsertOption => {
                if let Some(at) = (at..rows.len()).find(|at| rows[*at].starts_with("? ")) {
                    rows.insert(at, format!("? {}", nonsense(1000 * serial + number)));
                }
            }
            Edit::Delete | Edit::InsertBlock(_) => {}
            Edit::RenameNodes => {
                rows.iter_mut().for_each(|row| {
                    *row = row.replace(" top", " top2").replace(" aside", " aside2");
                });
            }
        }
    }
    rows.join("\n")
}

/// The end of the word that only the line on screen has, which no edit changes.
fn mark(rig: &Rig) -> Option<String> {
    rig.phase()
        .filter(|phase| matches!(phase, Phase::Typing | Phase::Waiting | Phase::Revealed))?;
    let line = rig.line();
    let word = line.strip_prefix('W')?.split([' ', ',']).next()?;
    Some(word[word.len() - 7..].to_owned())
}

/// What a slip of the hand puts in a script.
const SLIPS: [&str; 24] = [
    "",
    "\n",
    "\n  ",
    "\t",
    "é",
    "\u{a0}",
    "\"",
    "'",
    "{",
    "}",
    "[",
    "]",
    "[/",
    "<",
    "<p:",
    "\\",
    ":",
    " #",
    " if: ",
    " -> ",
    "\n? ",
    "\nsequence {",
    "\nselect:\n if:",
    "\n@ ",
];

fn repeated(done: &[String]) -> Option<&String> {
    let mut seen = HashSet::new();
    done.iter().find(|command| !seen.insert(*command))
}

proptest! {
    #![proptest_config(Config {

        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_mangled_script_is_refused_or_plays_but_never_panics(
        steps in steps(),
        slips in vec((any::<Index>(), 0..4usize, select(&SLIPS[..])), 1..6),
    ) {
        let mut rig = playing(&script(&steps, 1));
        let mut text: Vec<_> = script(&steps, 1).chars().collect();
        for (index, cut, slip) in slips {
            let at = index.index(text.len());
            text.splice(at..(at + cut).min(text.len()), slip.chars());
            let outcome = rig.director.apply(file(&text.iter().collect::<String>()));
            let found = rig.director.project().diagnostics();
            prop_assert_eq!(outcome.is_err(), found.iter().any(|it| it.is_error()));
            prop_assert!(found.iter().all(|it| it.to_string().starts_with("a.dlg:")));
            for _ in 0..5 {
                patient(&mut rig).into_iter().for_each(|input| drop(rig.press(input)));
                rig.run(200);
            }
        }
    }

    #[test]
    fn a_save_whose_parts_are_mixed_up_is_refused_or_resumes(
        steps in steps(),
        at in any::<Index>(),
        swaps in vec(any::<[Index; 2]>(), 1..6),
    ) {
        let script = script(&steps, 1);
        let mut rig = playing(&script);
        play(&mut rig, at.index(length(&script)));
        let json = rig.save().to_json();
        let mut words: Vec<_> = json.split('"').collect();
        let is_value = |at: &usize| at % 2 == 1 && !words[at + 1].starts_with(':');
        let values: Vec<_> = (0..words.len()).filter(is_value).skip(1).collect();
        for [to, from] in swaps.iter().filter(|_| !values.is_empty()) {
            words[*to.get(&values)] = words[*from.get(&values)];
        }
        if let Ok(save) = Save::from_json("mixed", words.join("\"").as_bytes()) {
            rig.director.restore(&save);
            play(&mut rig, TO_THE_END);
            prop_assert_eq!(rig.phase(), None);
        }
    }

    #[test]
    fn any_split_of_time_gives_the_same_events(
        steps in steps(),
        frames in vec(1_000_000..90_000_000u64, 1..20),
    ) {
        let script = script(&steps, 2).replace(" {dice(9)}\n", " timeout=0.21\n");
        let events = |frames: &mut dyn Iterator<Item = u64>| {
            let (mut rig, mut told) = (playing(&script), Vec::new());
            rig.director.play_with("aside", Play::on(Stage(1)), &mut rig.game).unwrap();
            rig.controls().auto_advance = AutoAdvance::After(ms(33));
            for second in 0..12 {
                rig.controls().fast_forward = second % 3 == 1;
                rig.director.input(Stage::MAIN, Input::Answer("Pim".into()));
                let mut left = Duration::from_secs(1);
                while !left.is_zero() {
                    let frame = Duration::from_nanos(frames.next().unwrap()).min(left);
                    let events = rig.events(frame);
                    told.extend(events.iter().map(|it| (it.conversation, word(&it.kind))));
                    left -= frame;
                }
            }
            told
        };
        let whole_seconds = events(&mut std::iter::repeat(u64::MAX));
        prop_assert_eq!(events(&mut frames.into_iter().cycle()), whole_seconds);
    }

    #[test]
    fn skipping_at_any_moment_ends_like_playing_through(
        steps in steps(),
        skips in vec((0..25usize, select(&SKIPS[..])), 1..8),
    ) {
        let script = script(&steps, 2);
        let (mut through, mut skipping) = (playing(&script), playing(&script));
        play(&mut through, TO_THE_END);
        for (frames, input) in skips {
            play(&mut skipping, frames);
            skipping.press(input);
        }
        play(&mut skipping, TO_THE_END);
        prop_assert_eq!(outcome(skipping), outcome(through), "{}", script);
    }

    #[test]
    fn saving_and_resuming_at_any_point_equals_playing_on(
        steps in steps(),
        at in any::<Index>(),
    ) {
        let script = script(&steps, 2);
        let (mut on, mut resumed) = (playing(&script), playing(&script));
        let mut shown = play(&mut on, at.index(length(&script)));
        prop_assert_eq!(resumed.director.restore(&on.save()), []);
        resumed.game.done.clone_from(&on.game.done);
        let again = play(&mut resumed, TO_THE_END);
        let rest = play(&mut on, TO_THE_END);
        // What was on screen is shown once more.
        prop_assert!(again.ends_with(&rest) && again.len() <= rest.len() + 1, "{again:?} {rest:?}");
        if let Some(last) = shown.pop().filter(|_| again.len() > rest.len()) {
            prop_assert_eq!(&again[0], &last);
        }
        prop_assert_eq!(outcome(resumed), outcome(on), "{}", script);
    }

    #[test]
    fn edits_keep_the_cursor_on_a_surviving_line_and_fire_no_command_twice(
        steps in steps(),
        saves in vec((0..15usize, edits()), 1..5),
    ) {
        let mut script = script(&steps, 1);
        let mut rig = playing(&script);
        for (serial, (frames, edits)) in (1..).zip(saves) {
            play(&mut rig, frames);
            let (was, old) = (mark(&rig), script.clone());
            script = edited(&script, &edits, serial);
            rig.director.apply(file(&script)).unwrap();
            rig.run(0);
            if was.as_ref().is_some_and(|mark| script.contains(mark)) {
                prop_assert_eq!(mark(&rig), was, "{}\n\n{}", old, script);
            }
        }
        play(&mut rig, TO_THE_END);
        prop_assert_eq!((rig.phase(), repeated(&rig.game.done)), (None, None), "{}", script);
    }

    #[test]
    fn a_save_finds_a_surviving_line_after_a_patch_and_fires_no_command_twice(
        steps in steps(),
        at in any::<Index>(),
        edits in edits(),
    ) {
        let script = script(&steps, 1);
        let patched = edited(&script, &edits, 1);
        let (mut old, mut new) = (playing(&script), Rig::load(&patched));
        play(&mut old, at.index(length(&script)));
        new.director.restore(&old.save());
        new.game.done.clone_from(&old.game.done);
        new.run(0);
        if let Some(was) = mark(&old).filter(|mark| patched.contains(mark)) {
            prop_assert_eq!(mark(&new), Some(was), "{}\n\n{}", script, patched);
        }
        play(&mut new, TO_THE_END);
        let end = (new.phase(), repeated(&new.game.done));
        prop_assert_eq!(end, (None, None), "{}\n\n{}", script, patched);
    }
}
