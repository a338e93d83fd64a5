//! Reads converted scripts again, and names each place where they do not say what was meant.

use serde::Serialize;
use serde_json::Value as Json;

use super::document::{Document, Kind, Step};
use super::{ScriptFormat, lower};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::formats::Options;
use crate::project::Content;
use crate::story::locale::table::TableRow;
use crate::story::{self, Position, Story};
use crate::tools::{Draft, passage};

/// Returns the story that the drafts make.
pub(super) fn verify(
    meant: &[Document],
    drafts: &[Draft],
    story: &Story,
    format: ScriptFormat,
    losses: &mut Vec<Diagnostic>,
) -> Story {
    let (mut units, mut found) = (Vec::new(), Vec::new());
    for draft in drafts {
        let compiled = crate::project::compile(
            &draft.path,
            &Content::Bytes(draft.bytes[..].into()),
            &Options::default(),
        );
        units.extend(compiled.unit);
        found.extend(compiled.found);
    }
    let converted = story::link(units, &story.locale, &Default::default(), &mut found);
    losses.extend(detached_translations(story, &converted));
    let (read, _) = lower::documents(&converted, format);
    for (meant, draft) in meant.iter().zip(drafts) {
        let unit = &story.units[meant.unit as usize];
        let mut lose = |at: Option<Position>, message: String| {
            losses.push(match at {
                Some(at) => story.diagnostic(Severity::Warning, Code::Lossy, at, message),
                None => unit.diagnostic(Severity::Warning, Code::Lossy, unit.head.id.span, message),
            });
        };
        for error in found.iter().filter(|it| it.is_error() && it.file == draft.path) {
            lose(
                None,
                format!(
                    "{} will need mending at line {}: {}",
                    draft.path, error.line, error.message
                ),
            );
        }
        let mut differs =
            |at, what: &str| lose(at, format!("{} cannot hold {what} exactly", draft.path));
        match read.iter().find(|it| it.id == meant.id) {
            Some(read) => compare(meant, read, &mut differs),
            None => differs(None, "this script"),
        }
    }
    converted
}

/// Warns of each text whose row in a table would no longer fit it, since it is spelt anew.
fn detached_translations(old: &Story, new: &Story) -> Vec<Diagnostic> {
    let spelt = passage::all(new).into_iter().map(|it| (it.id().clone(), it.text.source.trim()));
    let spelt: std::collections::HashMap<_, _> = spelt.collect();
    let tables = || old.translations.iter().flat_map(|locale| locale.tables());
    let warn = |passage: passage::Passage<'_>| {
        tables().find(|table| table.by_id(passage.id()).is_some_and(TableRow::is_in_use))?;
        let message = match spelt.get(passage.id()) {
            Some(now) if *now == passage.text.source.trim() => return None,
            Some(_) => "this is spelt anew, so its translations will be marked stale",
            None => "this gets another id, so its translations will be detached",
        };
        let help = "run `cueline tag` first, and `cueline translate` afterwards";
        Some(passage.diagnostic(Severity::Warning, Code::Lossy, message).with_help(help))
    };
    passage::translatable(old).into_iter().filter_map(warn).collect()
}

type Differs<'a> = dyn FnMut(Option<Position>, &str) + 'a;

/// The keys whose values differ between two maps, or the whole if they are not maps.
fn differing(meant: &impl Serialize, read: &impl Serialize) -> Vec<String> {
    match [serde_json::json!(meant), serde_json::json!(read)] {
        [Json::Object(meant), Json::Object(read)] => {
            let added = read.keys().filter(|key| !meant.contains_key(*key));
            meant
                .keys()
                .filter(|key| meant.get(*key) != read.get(*key))
                .chain(added)
                .cloned()
                .collect()
        }
        [meant, read] => Vec::from_iter((meant != read).then(|| "content".to_owned())),
    }
}

fn compare(meant: &Document, read: &Document, differs: &mut Differs<'_>) {
    let heads = [
        ("field", differing(&meant.meta, &read.meta)),
        ("variable", differing(&meant.declare, &read.declare)),
        ("speaker", differing(&meant.speakers, &read.speakers)),
    ];
    for (what, keys) in heads {
        keys.iter().for_each(|key| differs(None, &format!("the {what} `{key}`")));
    }
    let nodes: std::collections::HashMap<_, _> =
        read.nodes.0.iter().map(|(name, node)| (name, node)).collect();
    for (name, node) in &meant.nodes.0 {
        let Some(read) = nodes.get(name) else {
            differs(Some(node.at), "this node");
            continue;
        };
        differing(&node.meta, &read.meta)
            .iter()
            .for_each(|key| differs(Some(node.at), &format!("the field `{key}`")));
        compare_steps(&node.steps, &read.steps, node.at, differs);
    }
}

fn compare_steps(meant: &[Step], read: &[Step], parent: Position, differs: &mut Differs<'_>) {
    if meant.len() != read.len() {
        let first = meant.iter().zip(read).find(|(meant, read)| !differing(meant, read).is_empty());
        return differs(Some(first.map_or(parent, |(step, _)| step.at)), "the steps from here on");
    }
    for (meant, read) in meant.iter().zip(read) {
        let ((own, bodies), (read_own, read_bodies)) = (split(&meant.kind), split(&read.kind));
        differing(&own, &read_own)
            .iter()
            .for_each(|key| differs(Some(meant.at), &format!("the `{key}` of this step")));
        bodies
            .iter()
            .zip(&read_bodies)
            .for_each(|(body, read)| compare_steps(body, read, meant.at, differs));
    }
}

/// A step without the steps inside it, and those.
fn split(step: &Kind) -> (Kind, Vec<Vec<Step>>) {
    let mut own = step.clone();
    let bodies = match &mut own {
        Kind::Choice { options, .. } | Kind::Select { options, .. } => {
            options.iter_mut().map(|it| std::mem::take(&mut it.steps)).collect()
        }
        Kind::If { steps, otherwise, .. } => vec![std::mem::take(steps), std::mem::take(otherwise)],
        _ => Vec::new(),
    };
    (own, bodies)
}
