//! The names that a script uses and that nothing need declare, for an editor to offer again.

use std::collections::BTreeSet;

use super::{Unit, UseKind};
use crate::base::value::Name;
use crate::model::markup::Part;
use crate::model::script::{Action, Invocation};

#[derive(Debug, Default)]
pub(crate) struct Vocabulary {
    /// The speakers that lines name in their own words.
    pub(crate) speakers: BTreeSet<Name>,
    /// Each speaker, with an expression that a line gives them.
    pub(crate) faces: BTreeSet<(Name, Name)>,
    pub(crate) commands: BTreeSet<Name>,
    /// Each command, with a key that it is given.
    pub(crate) keys: BTreeSet<(Name, Name)>,
    pub(crate) functions: BTreeSet<Name>,
    pub(crate) hashtags: BTreeSet<Name>,
}

impl Unit {
    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Box::new(Vocabulary::of(self)))
    }
}

impl Vocabulary {
    fn of(unit: &Unit) -> Self {
        let mut words = Self::default();
        for line in unit.ops.iter().filter_map(|op| op.line()) {
            let in_text = line.text.template.speaker();
            words.speakers.extend(in_text.clone());
            words.hashtags.extend(line.hints().meta.iter().map(|(key, _)| key.into()));
            let Some(speaker) = in_text.or_else(|| Some(line.speaker.as_ref()?.name.clone()))
            else {
                continue;
            };
            let inline = line.text.template.parts.iter().filter_map(|part| match part {
                Part::Tag(tag) if tag.name == "expression" => {
                    tag.properties.text("expression").map(Name::from)
                }
                _ => None,
            });
            let faces = line.hints().expression.clone().into_iter().chain(inline);
            words.faces.extend(faces.map(|face| (speaker.clone(), face)));
        }
        for gate in unit.ops.iter().filter_map(|op| op.gate()) {
            words.hashtags.extend(gate.meta.iter().map(|(key, _)| key.into()));
        }
        for action in unit.ops.iter().flat_map(|op| op.actions()) {
            if let Action::Command(command) = action
                && let Invocation::Named(name, arguments) = &command.invocation
            {
                words.keys.extend(arguments.iter().map(|(key, _)| (name.clone(), key.clone())));
            }
        }
        for used in &unit.uses {
            match used.kind {
                UseKind::Command => words.commands.insert(used.named.name.clone()),
                UseKind::Function(_) => words.functions.insert(used.named.name.clone()),
                _ => false,
            };
        }
        words
    }
}
