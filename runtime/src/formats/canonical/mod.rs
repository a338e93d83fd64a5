//! Canonical scripts: the model written out as JSON, YAML or TOML.

mod logic;
mod steps;

use std::sync::Arc;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use super::data::{Data, Shape, Table};
use crate::base::color::Color;
use crate::base::diagnostic::{Code, Report};
use crate::base::value::Value;
use crate::model::line::{Avatar, AvatarKind, Side};
use crate::model::script::{
    Declaration, Head, Initial, Named, Node, NodeHead, Script, SpeakerDef, Text,
};

pub(super) fn read(data: &Data, report: &mut Report<'_>) -> Option<Script> {
    let mut table = data.table("a script", report)?;
    table.has_known_version(report).then_some(())?;
    table.get("$schema");
    let declaration = |(name, value): &(Named, Data), report: &mut Report<'_>| {
        let variable = Named::new(crate::model::expr::variable_name(&name.name), name.span);
        Some(Declaration { variable, initial: Initial::Value(value.scalar(report)?.clone()) })
    };
    let head = Head {
        id: table.named("id", report).unwrap_or_else(|| super::default_id(report.source)),
        start: table.named("start", report),
        declarations: table
            .entries("declare", report)
            .iter()
            .filter_map(|entry| declaration(entry, report))
            .collect(),
        speakers: table
            .entries("speakers", report)
            .iter()
            .map(|(id, data)| speaker(id, data, report))
            .collect(),
        fields: table.get("meta").map(|meta| meta.fields(report)).unwrap_or_default(),
        ..Head::default()
    };
    let all = table.require("nodes", report)?;
    let entries = all.entries("the nodes", report)?;
    if entries.is_empty() {
        report.error(Code::Missing, all.span, "the script has no nodes");
    }
    // A key that comes twice has been reported.
    let mut seen = std::collections::HashSet::new();
    let nodes = entries
        .iter()
        .filter(|(id, _)| seen.insert(&id.name))
        .map(|(id, data)| node(id, data, report))
        .collect();
    table.finish(report);
    Some(Script { head, nodes })
}

fn node(id: &Named, data: &Data, report: &mut Report<'_>) -> Node {
    let mut node =
        Node { head: NodeHead { id: id.clone(), ..NodeHead::default() }, steps: Vec::new() };
    let Some(mut table) = data.table("a node", report) else { return node };
    if let Some(given) = table.named("id", report).filter(|given| given.name != id.name) {
        report.error(
            Code::BadValue,
            given.span,
            format!("the id `{}` differs from the node's key, `{}`", given.name, id.name),
        );
    }
    node.head.fields = table.get("meta").map(|meta| meta.fields(report)).unwrap_or_default();
    if let Some(list) = table.require("steps", report) {
        if matches!(&list.shape, Shape::List(steps) if steps.is_empty()) {
            report.error(Code::Missing, list.span, format!("the node `{}` has no steps", id.name));
        }
        node.steps = steps::read(list.list(report), report);
    }
    table.finish(report);
    node
}

/// Reads the keys of a speaker, in a script or in the manifest.
pub(crate) fn speaker(id: &Named, data: &Data, report: &mut Report<'_>) -> SpeakerDef {
    let mut speaker = SpeakerDef {
        id: id.clone(),
        name: Text::spoken(&id.name, id.span, report),
        ..SpeakerDef::default()
    };
    let Some(mut table) = data.table("a speaker", report) else { return speaker };
    if let Some(name) = table.get("name").and_then(|name| steps::text(name, Text::spoken, report)) {
        speaker.name = name;
    }
    speaker.name = speaker.name.with_id(table.text("nameKey", report));
    speaker.color = table.get("color").and_then(|data| color(data, report));
    speaker.avatar = table.get("avatar").and_then(|data| avatar(data, report)).map(Arc::new);
    speaker.fields = table.get("meta").map(|meta| meta.fields(report)).unwrap_or_default();
    table.finish(report);
    speaker
}

fn color(data: &Data, report: &mut Report<'_>) -> Option<Color> {
    let written = data.scalar(report)?;
    let read: Result<_, serde::de::value::Error> = match written {
        Value::Number(rgb) if rgb.fract() == 0.0 => {
            Color::deserialize((*rgb as i64).into_deserializer())
        }
        other => Color::deserialize(other.to_string().into_deserializer()),
    };
    let refuse = |error: serde::de::value::Error| {
        let error = report.error(Code::BadValue, data.span, error.to_string());
        if let Some(word) = written.as_str()
            && let Some(meant) = Color::name_meant(word)
        {
            error.fix_word(word, meant);
        }
    };
    read.map_err(refuse).ok()
}

fn avatar(data: &Data, report: &mut Report<'_>) -> Option<Avatar> {
    if let Shape::Scalar(_) = data.shape {
        return Some(Avatar { reference: data.text(report)?.into(), ..Avatar::default() });
    }
    let mut table: Table<'_> = data.table("an avatar", report)?;
    let avatar = Avatar {
        kind: table
            .choice(
                "kind",
                &[("portrait", AvatarKind::Portrait), ("scene", AvatarKind::Figure)],
                report,
            )
            .unwrap_or_default(),
        reference: table.text("ref", report).unwrap_or_default().into(),
        side: table.choice("side", &Side::NAMES, report),
        expressions: table.get("expressions").map(|map| map.fields(report)).unwrap_or_default(),
    };
    table.finish(report);
    Some(avatar)
}
