//! The file that a tester sends back.

use cueline::Stage;
use tempfile::tempdir;

use crate::tester::{FERRY, Tester, novel, project, replays};

#[test]
fn notes_stand_at_their_steps_in_a_plan_that_replays() {
    let (home, project) = (tempdir().unwrap(), project(&[]));
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["New game"]);
    tester.choose(0);
    let rolled = tester.line();
    tester.note("Too lucky");
    tester.advance();
    tester.note("Why ask?");

    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["Continue"]);
    tester.type_in("P`im");
    (0..2).for_each(|_| tester.advance());
    tester.note("Short");
    let plan = tester.export_notes();
    replays(&plan, &project);
    assert!(
        plan.contains(&format!("# Note 1, at ferry.dlg:8 (en)\n#   > {rolled}\n#   Too lucky\n")),
        "{plan}"
    );
    let steps = format!(
        "select: 1\nline: `{rolled}`\n# ^ Note 1: Too lucky\nanswer: e\"P`im\"\n# ^ Note 2: Why ask?\n\
         line: e\"Oda: Welcome, P`im.\"\nline: `Fog.`\nstop\n# ^ Note 3: Short\n"
    );
    assert!(plan.ends_with(&steps), "{plan}");
}

#[test]
fn a_note_on_a_way_that_was_left_says_how_to_get_there() {
    let (home, project) = (tempdir().unwrap(), project(&[]));
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["New game"]);
    tester.choose(1);
    tester.note("Cold");
    tester.tap(&["Back"]);
    tester.choose(0);
    let plan = tester.export_notes();
    replays(&plan, &project);
    assert!(plan.contains("#   Cold\n#   At no step below. Seed"), "{plan}");
    assert!(
        plan.contains("; then \"Swim\"\n") && plan.contains("select: 1\n") && !plan.contains('^'),
        "{plan}"
    );
}

#[test]
fn the_plan_is_in_the_writers_locale_and_no_text_of_a_testers_becomes_a_step() {
    let manifest = "[player]\ntitle = \"A\\nstop\\r\\nline: `x`\"\n";
    let (home, project) = (tempdir().unwrap(), project(&[("cueline.toml", manifest)]));
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["Settings", "Language", "Close", "Neues Spiel"]);
    tester.note("stop --- `[b]{x}");
    tester.choose(0);
    let plan = tester.export_notes();
    replays(&plan, &project);
    assert!(plan.contains("(de)\n#   > Oda: Du hast 4.\n#   stop --- `[b]{x}\n"), "{plan}");
    assert!(plan.contains("\noption: `Pay`\n") && !plan.contains("\nstop"), "{plan}");
}

#[test]
fn a_way_through_an_earlier_export_is_followed_as_far_as_it_leads() {
    let home = tempdir().unwrap();
    let mut tester = Tester::start(home.path(), &project(&[]));
    tester.tap(&["New game"]);
    tester.choose(1);
    tester.advance();
    tester.type_in("Pim");

    let moved = FERRY
        .replace("? Pay", "? Wait\n? Pay")
        .replace("set name = ask \"Who goes there?\"", "? Nod");
    let project = project(&[("ferry.dlg", &moved)]);
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["Continue"]);
    let plan = tester.export_notes();
    replays(&plan, &project);
    assert!(
        plan.contains("select: 3\n") && plan.ends_with("earlier export; then \"Pim\"\n"),
        "{plan}"
    );
}

const SONG: &str = "declare verse = 0
:: song
set verse += 1
Verse {verse}.
Chorus.
if: verse < 3
    -> song
";

#[test]
fn a_line_that_repeats_between_two_menus_has_each_note_at_its_own_showing() {
    let (home, project) = (tempdir().unwrap(), project(&[("ferry.dlg", SONG)]));
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["New game"]);
    tester.note("First");
    (0..4).for_each(|_| tester.advance());
    tester.tap(&["Back", "Back"]);
    assert_eq!(tester.line(), "Verse 2.");
    tester.note("Second");

    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["Continue"]);
    let plan = tester.export_notes();
    replays(&plan, &project);
    let steps = "line: `Verse 1.`\n# ^ Note 1: First\nline: `Chorus.`\n\
                 line: `Verse 2.`\n# ^ Note 2: Second\n";
    assert!(plan.ends_with(steps), "{plan}");
}

/// A loop with dice, a command, a question and an option that is spent.
const MAZE: &str = "declare steps = 0
declare word = \"\"
:: hall
set steps += 1
Step {steps}, roll {dice(1000)}.
Still {steps}, {word}.
? Left #once
    do creak
    Left at {steps}, roll {dice(1000)}.
? Speak
    set word = ask \"Say?\"
? Wait
-> hall
";

#[test]
fn whatever_a_tester_does_the_plan_replays_to_what_is_on_screen() {
    let manifest = "[going_back]\nreversible = [\"creak\"]\n[commands]\ncreak = \"()\"\n";
    let project =
        project(&[("cueline.toml", manifest), ("ferry.dlg", MAZE), ("locales/de.po", "")]);
    for seed in 0..3 {
        let (home, mut random) = (tempdir().unwrap(), fastrand::Rng::with_seed(seed));
        let mut tester = Tester::start(home.path(), &project);
        tester.tap(&["New game", "Menu", "Save", "Slot 1", "Close", "Resume"]);
        for _ in 0..40 {
            let view = tester.player.director().view(Stage::MAIN).unwrap();
            let (rows, is_asked) =
                (view.menu().map(|it| it.0.options.len()), view.question().is_some());
            match (random.u8(0..16), rows) {
                (0, _) => tester.tap(&["Menu", "Save", "Slot 1", "Yes", "Close", "Resume"]),
                (1, _) => tester.tap(&["Menu", "Load", "Slot 1"]),
                (2 | 3, _) => tester.tap(&["Back"]),
                (4 | 5, _) => tester.tap(&["Forward"]),
                (6, _) => tester.tap(&["Skip"]),
                (_, Some(rows)) => tester.choose(random.usize(..rows)),
                _ if is_asked => tester.type_in(&random.alphabetic().to_string()),
                _ => tester.advance(),
            }
            let (line, plan) = (tester.line(), tester.export_notes());
            replays(&plan, &project);
            let last = plan.lines().rfind(|row| row.starts_with("line:")).unwrap();
            assert!(line.is_empty() || last == format!("line: `{line}`"), "{line}\n{plan}");
        }
    }
}

#[test]
fn a_new_novel_is_played_to_its_end_across_a_restart_and_replays() {
    let (home, project) = (tempdir().unwrap(), novel());
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["New game", "Skip"]);
    tester.type_in("Pim");
    tester.tap(&["Skip"]);
    tester.choose(1);
    let mut tester = Tester::start(home.path(), &project);
    tester.tap(&["Continue", "Skip"]);
    let plan = tester.export_notes();
    replays(&plan, &project);
    assert!(plan.ends_with("Same time tonight, Pim? Bring matches.`\nstop\n"), "{plan}");
}
