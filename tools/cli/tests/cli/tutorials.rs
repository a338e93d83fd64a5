//! Follows the tutorials in an empty folder.
//!
//! A fence with a quoted name is a file to save, and one marked `console` is commands with all that they print.

use std::path::Path;

use crate::support::Scratch;

/// Returns how many commands it ran.
fn follow(page: &str) -> usize {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(page);
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (scratch, mut commands) = (Scratch::new(&[]), 0);
    for (kind, text) in
        page.split("\n```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap())
    {
        if let Some(file) = kind.split('"').nth(1) {
            scratch.write(file, &format!("{text}\n"));
        }
        for step in text.split("$ cueline ").skip(1).filter(|_| kind == "console") {
            let (arguments, expected) = step.split_once('\n').unwrap_or((step, ""));
            let run = scratch.run(arguments);
            assert_eq!(
                format!("{}{}", run.err, run.out).trim_end(),
                expected.trim_end(),
                "cueline {arguments}"
            );
            commands += 1;
        }
    }
    commands
}

#[test]
fn a_writer_sees_what_the_page_says() {
    assert!(follow("for-writers.md") >= 6);
}

#[test]
fn a_programmer_sees_what_the_page_says() {
    assert!(follow("for-programmers.md") >= 2);
}

#[test]
fn a_team_that_ships_a_patch_sees_what_the_page_says() {
    assert!(follow("patches.md") >= 6);
}
