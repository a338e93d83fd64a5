//! Finds the texts of graph databases that look like markup, in a project that has it switched off.

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::model::markup::{EFFECTS, Form, Part, Standalone, is_built_in};
use crate::model::script::Starts;
use crate::project::Project;
use crate::tools::passage::{self, Passage};

/// Adds one note, at the first such text.
pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let (story, manifest) = (project.story(), project.manifest());
    let has_graphs = story.units.iter().any(|it| it.head.rules.starts == Starts::Conversations);
    if manifest.options.graph_markup || !has_graphs {
        return;
    }
    let effects = Vec::from_iter(manifest.effects().chain(EFFECTS.map(str::to_owned)));
    let is_markup = |part: &Part| match part {
        Part::Tag(tag) => {
            is_built_in(&tag.name)
                || tag.is_ruby()
                || effects.iter().any(|effect| tag.name == *effect)
                || (tag.form != Form::Open && tag.angle().is_none())
        }
        Part::Hole(_) | Part::Pick(_) | Part::Select(..) => true,
        _ => false,
    };
    let looks_marked_up = |passage: &Passage<'_>| {
        passage.text.template.parts.iter().any(|part| {
            let Part::Text(words) = part else { return false };
            words.contains(['[', '<', '{'])
                && Standalone::parse(words, Severity::Note).template.parts.iter().any(is_markup)
        })
    };
    let mut texts = passage::all(story);
    texts.retain(|it| it.unit.head.rules.starts == Starts::Conversations && looks_marked_up(it));
    // An entry's label may be its line.
    texts.dedup_by(|one, other| {
        std::ptr::eq(one.unit, other.unit) && one.text.span == other.text.span
    });
    let Some((first, others)) = texts.split_first() else { return };
    let mut message =
        "this looks like markup or a `{value}`, but a graph shows it as written".to_owned();
    if !others.is_empty() {
        message += &format!("; {} texts do", texts.len());
    }
    let note = first
        .diagnostic(Severity::Note, Code::Markup, message)
        .with_help("to have them read, set `markup = true` under `[graphs]` in cueline.toml");
    found.push(others.iter().fold(note, |note, other| {
        note.with_related(other.unit.location(other.text.span), "another such text")
    }));
}
