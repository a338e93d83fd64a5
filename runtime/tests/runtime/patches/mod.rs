//! Saves and running games across patches: nothing is wrong in silence, and nothing is had twice.

mod cases;
mod diff;
mod edit;
mod first_format;
mod model;
mod restructured;
mod trials;
mod write;

use cueline::{Changes, Code, Diagnostic, Input, Project, Save, tools};

use crate::rig::Rig;
use crate::support::changes;

type Files<'a> = &'a [(&'a str, &'a str)];

/// Plays from the start, leaves so many lines, and saves.
fn saved_on_line(lines: usize, files: Files<'_>) -> Save {
    let mut rig = Rig::of(changes(files));
    rig.start();
    (0..lines).for_each(|_| drop(rig.press(Input::Leave)));
    rig.save()
}

/// Plays from the start with these answers, so many times, and saves.
fn saved_after(plays: usize, answers: &[&str], files: Files<'_>) -> Save {
    let mut rig = Rig::of(changes(files));
    for _ in 0..plays {
        rig.play("").unwrap();
        rig.transcript(answers);
    }
    rig.save()
}

/// The codes of a restore's notes, and what plays then: the saved conversation, or else a new one.
fn loaded(save: &Save, files: Changes) -> (Vec<Code>, String) {
    let mut rig = Rig::of(files);
    let notes = rig.director.restore(save);
    if !rig.director.is_active(cueline::Stage::MAIN) {
        rig.play("").unwrap();
    }
    (codes(&notes), rig.transcript(&[]).join(" / "))
}

fn codes(notes: &[Diagnostic]) -> Vec<Code> {
    notes.iter().map(|note| note.code).collect()
}

/// `new`, with the patch from `old` recorded in it.
fn recorded(old: &Changes, new: Changes) -> Changes {
    let [from, to] = [old, &new].map(|files| Project::new(files.clone()).unwrap());
    match tools::diff(&from, &to).unwrap().record {
        Some(record) => new.write(&record.path, record.bytes),
        None => new,
    }
}
