//! Reads the manifest's `[migrate]`, and the file of recorded patches.

use std::sync::Arc;

use super::Files;
use crate::base::diagnostic::{Code, Diagnostic, Report};
use crate::base::value::{Name, Value};
use crate::formats::data::{self, Data, Shape, Table};
use crate::model::expr::variable_name;
use crate::model::script::Named;
use crate::story::identity::{Label, Migrations, Moves, NodeMove, Patch, StepMove};

/// The file of recorded patches, beside the manifest.
pub(crate) const FILE: &str = "cueline-patches.toml";

/// The manifest's `[migrate]`, and each start that it names.
pub(super) fn read_migrate(
    manifest: &mut Table<'_>,
    report: &mut Report<'_>,
) -> (Migrations, Vec<Named>) {
    let (mut migrations, mut starts) = (Migrations::default(), Vec::new());
    let Some(mut table) = manifest.get("migrate").and_then(|it| it.table("`[migrate]`", report))
    else {
        return (migrations, starts);
    };
    for (old, new) in table.get("variables").map(Data::flattened).unwrap_or_default() {
        migrations
            .variables
            .extend(new.text(report).map(|new| (variable_name(&old), variable_name(&new))));
    }
    for (old, new) in table.entries("resume", report) {
        starts.extend(new.named(report));
        migrations.resume.extend(starts.last().map(|new| (old.name.clone(), new.name.clone())));
    }
    migrations.moves = moves(&mut table, report);
    table.finish(report);
    (migrations, starts)
}

/// The patches of the project's [`FILE`] and its problems, as it was last read.
#[derive(Debug, Clone, Default)]
pub(super) struct Patches(Option<(Arc<[Patch]>, Vec<Diagnostic>)>);

impl Patches {
    pub(super) fn forget(&mut self, file: &str) {
        self.0.take_if(|_| file == FILE);
    }

    pub(super) fn get(&mut self, files: &Files, found: &mut Vec<Diagnostic>) -> Arc<[Patch]> {
        let (patches, problems) = self.0.get_or_insert_with(|| {
            let mut problems = Vec::new();
            (read_patches(files, &mut problems).into(), problems)
        });
        found.extend_from_slice(problems);
        patches.clone()
    }
}

fn read_patches(files: &Files, found: &mut Vec<Diagnostic>) -> Vec<Patch> {
    let source = match files.get(FILE).map(|content| content.source(FILE)) {
        Some(Ok(source)) => source,
        unreadable => {
            found.extend(unreadable.and_then(Result::err));
            return Vec::new();
        }
    };
    let (mut report, mut patches) = (Report::new(&source), Vec::new());
    if let Some(data) = data::toml(&mut report)
        && let Some(mut table) = data.table("a file of patches", &mut report)
        && table.has_known_version(&mut report)
    {
        patches.extend(
            table.list("patch", &mut report).iter().filter_map(|it| patch(it, &mut report)),
        );
        table.finish(&mut report);
    }
    found.append(&mut report.found);
    patches
}

fn patch(data: &Data, report: &mut Report<'_>) -> Option<Patch> {
    let mut table = data.table("a patch", report)?;
    let [from, to] = ["from", "to"].map(|key| {
        let Named { name, span } = table.require(key, report)?.named(report)?;
        let refuse = |_| {
            report
                .error(Code::BadValue, span, format!("`{name}` names no release"))
                .help("keep what `cueline diff --write` wrote here");
        };
        name.parse().map_err(refuse).ok()
    });
    let moves = moves(&mut table, report);
    table.finish(report);
    Some(Patch { from: from?, to: to?, moves })
}

fn moves(table: &mut Table<'_>, report: &mut Report<'_>) -> Moves {
    let mut moves = Moves::default();
    for (old, new) in table.entries("scripts", report) {
        moves.scripts.extend(new.text(report).map(|new| (old.name.clone(), new)));
    }
    for (old, new) in table.entries("nodes", report) {
        let new = destination(new, report)
            .map(|it| NodeMove::Renamed { to: it.to.name, is_sure: it.is_sure });
        moves.nodes.extend(new.map(|new| (old.name.clone(), new)));
    }
    for (old, next) in table.entries("cut", report) {
        let next = if is_false(next) { None } else { next.text(report) };
        moves.nodes.insert(old.name.clone(), NodeMove::Cut(next));
    }
    for (node, steps) in table.entries("steps", report) {
        let listed = moves.steps.entry(node.name.clone()).or_default();
        for (old, new) in steps.entries("the steps of a node", report).unwrap_or_default() {
            let Some((label, repeat, words)) = step(old, report) else { continue };
            let now =
                (!is_false(new)).then(|| destination(new, report)).flatten().and_then(|new| {
                    let (label, repeat, words) = step(&new.to, report)?;
                    Some(StepMove {
                        node: new.node,
                        label,
                        words: words.to_owned(),
                        repeat,
                        is_sure: new.is_sure,
                    })
                });
            listed.insert((label.content(words), repeat), now);
        }
    }
    moves
}

fn is_false(data: &Data) -> bool {
    matches!(data.shape, Shape::Scalar(Value::Bool(false)))
}

/// What something has become: `"…"`, or `{ to = "…", node = "…", unsure = true }`.
struct Destination {
    to: Named,
    node: Option<Name>,
    is_sure: bool,
}

fn destination(data: &Data, report: &mut Report<'_>) -> Option<Destination> {
    if !matches!(data.shape, Shape::Map(_)) {
        return Some(Destination { to: data.named(report)?, node: None, is_sure: true });
    }
    let mut table = data.table("a move", report)?;
    let (node, is_sure) = (table.text("node", report), !table.flag("unsure", report));
    let to = table.require("to", report).and_then(|to| to.named(report));
    table.finish(report);
    Some(Destination { to: to?, node, is_sure })
}

/// Reads `line: Words`, or `line 2: Words` for the second such line of a node.
fn step<'a>(
    Named { name, span }: &'a Named,
    report: &mut Report<'_>,
) -> Option<(Label, u32, &'a str)> {
    let read = || {
        let (head, words) = name.split_once(':')?;
        let (label, nth) = head.trim().split_once(' ').unwrap_or((head.trim(), "1"));
        let label = Label::named(label).filter(|label| *label != Label::Node)?;
        Some((
            label,
            nth.parse::<u32>().ok()?.checked_sub(1)?,
            words.strip_prefix(' ').unwrap_or(words),
        ))
    };
    let step = read();
    if step.is_none() {
        report
            .error(Code::BadValue, *span, format!("`{name}` names no step"))
            .help("write its sort and its words, as in `line: Good day.` or `option 2: Leave`");
    }
    step
}
