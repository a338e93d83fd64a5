//! Blocking commands as a presenter sees them, and skipping them.

use cueline::Input;

use crate::rig::Rig;
use crate::support::changes;

fn blocking(rig: &Rig) -> Option<&str> {
    rig.view().blocking_command().map(cueline::Command::name)
}

#[test]
fn a_skipped_command_is_told_once_and_its_ticket_is_still_awaited() {
    let mut rig = Rig::on("do hold #blocking\nUnread.\ndo give\n? Go");
    assert_eq!(blocking(&rig), Some("hold"));
    assert_eq!(rig.press(Input::Advance), "");
    assert_eq!(rig.press(Input::Skip), "skipped, cut hold");
    assert_eq!(rig.press(Input::Skip), "");
    assert_eq!(rig.release(), "! give*, ? Go");
    assert_eq!(blocking(&rig), None);
}

#[test]
fn a_skipped_command_that_lasts_for_a_time_ends_at_once() {
    let mut rig = Rig::on("do last ms=9000 #blocking\ndo last ms=8000 #blocking\n? Go");
    assert_eq!(rig.press(Input::Skip), "skipped, cut last, ! last ms=8000*");
    assert_eq!(rig.press(Input::Skip), "cut last, ? Go");
}

#[test]
fn a_skip_reaches_the_command_of_a_line_at_each_timing() {
    for (at, presses) in [("show", 0), ("afterReveal", 1), ("advance", 2)] {
        let script = format!(
            r#"{{"id": "a", "start": "top", "nodes": {{"top": {{"id": "top", "steps": [
                {{"kind": "say", "text": "Look.",
                  "commands": [{{"type": "hold", "blocking": true, "at": "{at}"}}]}},
                {{"kind": "say", "text": "Unread."}}
            ]}}}}}}"#
        );
        let mut rig = Rig::of(changes(&[("a.json", &script)]));
        rig.start();
        for _ in 0..presses {
            assert_eq!(blocking(&rig), None, "{at}");
            rig.press(Input::Advance);
        }
        assert_eq!(blocking(&rig), Some("hold"), "{at}");
        assert_eq!(rig.press(Input::Skip), "skipped, cut hold", "{at}");
        let rest = rig.release();
        assert!(rest.ends_with("END") && !rest.contains("Unread"), "{at}: {rest}");
    }
}

#[test]
fn skipping_what_was_seen_cuts_a_command_short_only_after_a_seen_line() {
    let mut rig = Rig::on("Look.\ndo hold #blocking");
    rig.press(Input::Leave);
    assert_eq!(rig.press(Input::SkipSeen), "");
    rig.start();
    rig.press(Input::Leave);
    assert_eq!(rig.press(Input::SkipSeen), "skipped, cut hold");
}
