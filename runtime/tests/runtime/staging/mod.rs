//! Staging: what is on stage, however play came there.

#[cfg(feature = "tools")]
mod checks;
mod commands;
mod edits;
mod properties;

use cueline::staging::Staging;
use cueline::{Director, EventKind, Input, Project, Stage};

use crate::support::changes;

const CAST: &str = "@ oda Oda\n@ pim Pim\n";

/// A director that has begun `a.dlg`, whose first node has this body.
fn staged(body: &str) -> Director {
    with_files(&[("cueline.toml", "[staging]"), ("a.dlg", &script(body))])
}

fn script(body: &str) -> String {
    format!("{CAST}:: start\n{body}\n")
}

fn with_files(files: &[(&str, &str)]) -> Director {
    let mut director = Director::new(Project::new(changes(files)).unwrap());
    director.play("", &mut ()).unwrap();
    director
}

fn staging(director: &Director) -> &Staging {
    director.plugin().unwrap()
}

/// Lets time pass, and returns the message of each diagnostic.
fn pass(director: &mut Director, seconds: f32) -> Vec<String> {
    let message = |kind| if let EventKind::Diagnostic(it) = kind { Some(it.message) } else { None };
    director.update(seconds, &mut ()).filter_map(|event| message(event.kind)).collect()
}

/// Gives an input, and lets all that follows come to rest.
fn give(director: &mut Director, input: Input) {
    director.input(Stage::MAIN, input);
    assert_eq!(pass(director, 30.0), [""; 0]);
}

/// All that is drawn and heard, as words.
fn shown(director: &Director) -> String {
    let staging = staging(director);
    let faint = |level: f32| if level == 1.0 { String::new() } else { format!("~{level:.1}") };
    let backdrops = staging.backdrops().map(|(name, opacity)| format!("{name}{}", faint(opacity)));
    let figures = staging.poses().map(|pose| {
        let face = pose.figure.expression.as_ref().or(pose.figure.face.as_ref());
        let face = face.map(|face| format!(":{face}")).unwrap_or_default();
        let dim = if pose.brightness < 1.0 { "(dim)" } else { "" };
        format!("{}{face}@{:.2}{}{dim}", pose.figure.name, pose.at[0], faint(pose.opacity))
    });
    let fade = Some(staging.fade().0).filter(|it| it[3] > 0).map(|it| format!("{it:?}"));
    let mut tracks = Vec::from_iter(
        staging.tracks().map(|(on, name, it)| format!("{on:?}:{name}{}", faint(it))),
    );
    tracks.sort();
    Vec::from_iter(backdrops.chain(figures).chain(fade).chain(tracks)).join(" ")
}
