//! Finds the speakers who are declared in several places, and differently.

use std::collections::BTreeMap;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::model::script::{SpeakerDef, Speakers};
use crate::story::{Story, Unit};

/// Warns once for each speaker, at the first copy that differs from the cast's or the first script's.
pub(super) fn check(story: &Story, found: &mut Vec<Diagnostic>) {
    let (scripts, cast) = story.units.split_at(story.script_units().len());
    let units = cast.iter().chain(scripts).filter(|it| it.head.rules.speakers == Speakers::Shared);
    let mut copies = BTreeMap::<&str, Vec<(&Unit, &SpeakerDef)>>::new();
    for unit in units {
        for speaker in &unit.head.speakers {
            copies.entry(&speaker.id.name).or_default().push((unit, speaker));
        }
    }
    for (id, copies) in copies {
        let (home, first) = copies[0];
        let differing: Vec<_> = copies
            .iter()
            .filter_map(|(unit, copy)| Some((*unit, copy.id.span, difference(first, copy)?)))
            .collect();
        let Some(((unit, span, what), others)) = differing.split_first() else { continue };
        let mut message =
            format!("`{id}` has another {what} here than at {}", home.place(first.id.span));
        if !others.is_empty() {
            message +=
                &format!("; {} of the {} declarations differ", differing.len(), copies.len());
        }
        let help = format!(
            "declare the speaker only under `[speakers.{id}]` in cueline.toml, or give this one another id"
        );
        let warning = unit
            .diagnostic(Severity::Warning, Code::SpeakersDiffer, *span, message)
            .with_help(help)
            .with_related(home.location(first.id.span), "the first declaration");
        found.push(others.iter().fold(warning, |warning, (unit, span, what)| {
            warning.with_related(unit.location(*span), format!("another {what}"))
        }));
    }
}

/// What two declarations disagree on, if anything.
fn difference(one: &SpeakerDef, other: &SpeakerDef) -> Option<String> {
    let has_all = |one: &SpeakerDef, other: &SpeakerDef| {
        one.fields.iter().all(|(key, _)| one.fields.get(key) == other.fields.get(key))
    };
    let avatar = |speaker: &SpeakerDef| {
        let avatar = speaker.avatar.as_ref()?;
        let faces = avatar.expressions.iter().map(|(face, it)| (face.to_owned(), it.to_string()));
        Some((avatar.kind, avatar.reference.clone(), avatar.side, BTreeMap::from_iter(faces)))
    };
    let parts = [
        ("name", one.name.source == other.name.source),
        ("colour", one.color == other.color),
        ("avatar", avatar(one) == avatar(other)),
        ("metadata", has_all(one, other) && has_all(other, one)),
    ];
    let differing: Vec<_> = parts.iter().filter(|(_, is_same)| !is_same).map(|it| it.0).collect();
    (!differing.is_empty()).then(|| differing.join(" and "))
}
