//! The once flags, visits and turns of variants that a patch loses, and what would keep them.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::record::{quoted, step_name};
use super::{Comparison, OldStep};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::story::identity::{Label, StepRef};
use crate::story::{Destination, Position, UseKind};

pub(super) fn compare(comparison: &Comparison<'_>, findings: &mut Vec<Diagnostic>) {
    let Comparison { old, new, carry, .. } = *comparison;
    // What may be the same thing after all: each new block by its node, and the new nodes.
    let added = LazyCell::new(|| {
        let mut added = HashMap::<(Option<Position>, Label), Position>::default();
        for (at, label) in
            carry.added().filter(|(_, label)| label.is_branch() || *label == Label::Node)
        {
            added.entry(((label != Label::Node).then(|| new.entrance(at)), label)).or_insert(at);
        }
        added
    });
    let asked_after = LazyCell::new(|| {
        let uses = old
            .units
            .iter()
            .zip(0..)
            .flat_map(|(own, unit)| own.uses.iter().map(move |used| (unit, used)));
        let visits = uses.filter(|(_, used)| used.kind == UseKind::Visit);
        HashSet::from_iter(
            visits.filter_map(|(unit, used)| Some(old.resolve(unit, &used.named.name)?.first())),
        )
    });
    for OldStep { id, at, node, step } in comparison.all_steps() {
        let name = &node.address;
        if !(step.is_once || matches!(step.label, Label::Node | Label::Variant)) {
            continue;
        }
        let home = carry.partner(StepRef(id.0, 0)).map(|it| it.at);
        let what = || match step.label {
            Label::Node if node.is_entry => format!("the counts of the entry `{name}`"),
            Label::Node => format!("the visits to `{name}`"),
            Label::Variant => {
                format!("the turns of the variant that was at {}", comparison.was_at(at))
            }
            _ => format!("the uses of the once flag that was at {}", comparison.was_at(at)),
        };
        let finding = match carry.partner(id) {
            Some(now) if now.is_sure => continue,
            Some(now) => comparison.finding(
                Severity::Note,
                Code::CountUnsure,
                Some(now.at),
                format!("it is a guess that {} belong here", what()),
            ),
            // The node's own finding speaks for all that is in it.
            None if home.is_none() && step.label != Label::Node => continue,
            None => {
                let heir = added.get(&(home, step.label)).copied();
                let is_read =
                    step.is_once || step.label == Label::Node && asked_after.contains(&at);
                let severity = if is_read { comparison.loss() } else { Severity::Note };
                let finding = comparison.finding(
                    severity,
                    Code::CountLost,
                    heir.filter(|_| home.is_some()).or(home),
                    format!("{} are lost", what()),
                );
                let mend = match (step.label, heir) {
                    (Label::Node, _) => {
                        let to =
                            heir.map_or("…".into(), |heir| new.address(Destination::Node(heir)));
                        format!("nodes = {{ {} = {} }}", quoted(name), quoted(&to))
                    }
                    (_, heir) => {
                        let to = heir.map_or("…".into(), |heir| {
                            step_name(heir, carry.repeat_at(heir), new)
                        });
                        format!(
                            "steps.{}.{} = {}",
                            quoted(name),
                            quoted(&step_name(at, step.repeat, old)),
                            quoted(&to)
                        )
                    }
                };
                finding.with_help(format!(
                    "if it was only rewritten, add `{mend}` under `[migrate]` in cueline.toml"
                ))
            }
        };
        findings.push(finding.with_subject(name));
    }
}
