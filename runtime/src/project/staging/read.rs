//! Reads the manifest's `[staging]`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::base::diagnostic::{Code, Report};
use crate::base::source::Source;
use crate::formats::data::{Data, Shape, Table};
use crate::model::command::HandlerKind;
use crate::model::script::Named;
use crate::model::staging::{FigureSetup, Folders, Place, Setup, Verb, art_name};
use crate::project::Manifest;
use crate::project::manifest::inside;
use crate::story::{LocatedName, Provided};

const HEIGHTS: RangeInclusive<f64> = 0.01..=8.0;
/// How far off the screen a place may be, in screens.
const POSITIONS: RangeInclusive<f64> = -4.0..=5.0;

impl Manifest {
    /// Switches staging on if the manifest has the table. The game's own commands must have been read.
    pub(in crate::project) fn read_staging(
        &mut self,
        manifest: &mut Table<'_>,
        source: &Arc<Source>,
        report: &mut Report<'_>,
    ) {
        let Some(data) = manifest.get("staging") else { return };
        let Some(mut table) = data.table("`[staging]`", report) else { return };
        let mut setup = Setup::default();
        setup.dim = number(table.get("dim"), 0.0..=1.0, report).unwrap_or(setup.dim);
        setup.height = number(table.get("height"), HEIGHTS, report).unwrap_or(setup.height);
        read_folders(&mut setup.folders, &mut table, source, report);
        for (name, data) in table.entries("places", report) {
            setup.places.extend(place(data, report).map(|place| (art_name(&name.name), place)));
        }
        for (name, data) in table.entries("backdrops", report) {
            let Some(mut keys) = data.table("a backdrop", report) else { continue };
            self.read_alt("backdrop", name, &mut keys, source, report);
            keys.finish(report);
        }
        for (name, data) in table.entries("figures", report) {
            let Some(mut keys) = data.table("a figure", report) else { continue };
            self.read_alt("figure", name, &mut keys, source, report);
            let figure = figure(&mut keys, &setup, report);
            setup.figures.insert(art_name(&name.name), figure);
            keys.finish(report);
        }
        table.finish(report);

        for kind in [HandlerKind::Command, HandlerKind::Cue] {
            for verb in Verb::ALL {
                let is_the_games = self.game.provided().any(|(entry, what)| {
                    entry.name == verb.name()
                        && matches!(what, Provided::Handler(own, ..) if *own == kind)
                });
                if !is_the_games {
                    let entry = LocatedName::new(Named::new(verb.name(), data.span), source);
                    self.game.provide(entry, Provided::Handler(kind, verb.signature()));
                    setup.verbs.push((kind, verb));
                }
            }
        }
        self.staging = Some(Arc::new(setup));
    }

    /// Alt text is a label, so that it is translated as any other.
    fn read_alt(
        &mut self,
        what: &str,
        name: &Named,
        keys: &mut Table<'_>,
        source: &Arc<Source>,
        report: &mut Report<'_>,
    ) {
        if let Some(text) = keys.named("alt", report) {
            let id = super::art::alt_id(what, &art_name(&name.name));
            self.labels.push((id, LocatedName::new(text, source)));
        }
    }
}

fn number(data: Option<&Data>, range: RangeInclusive<f64>, report: &mut Report<'_>) -> Option<f32> {
    let (data, (least, most)) = (data?, range.clone().into_inner());
    let number = data.number(report)?;
    if !range.contains(&number) {
        report.error(
            Code::BadValue,
            data.span,
            format!("expected a number from {least} to {most}"),
        );
    }
    Some(number as f32)
}

fn read_folders(
    folders: &mut Folders,
    staging: &mut Table<'_>,
    source: &Arc<Source>,
    report: &mut Report<'_>,
) {
    let table = staging.get("folders").and_then(|it| it.table("`[staging.folders]`", report));
    let Some(mut table) = table else { return };
    let Folders { backdrops, figures, music, ambience } = folders;
    for (key, folder) in
        [("backdrops", backdrops), ("figures", figures), ("music", music), ("ambience", ambience)]
    {
        if let Some(path) = table.named(key, report).and_then(|it| inside(it, source, report)) {
            *folder = path.name.trim_end_matches('/').into();
        }
    }
    table.finish(report);
}

/// A share of the screen's width alone, or a table.
fn place(data: &Data, report: &mut Report<'_>) -> Option<Place> {
    if let Shape::Scalar(_) = data.shape {
        return number(Some(data), POSITIONS, report).map(Place::at);
    }
    let mut keys = data.table("a place", report)?;
    let x = number(keys.require("x", report), POSITIONS, report);
    let y = number(keys.get("y"), POSITIONS, report).unwrap_or(1.0);
    let scale = number(keys.get("scale"), HEIGHTS, report).unwrap_or(1.0);
    keys.finish(report);
    Some(Place { x: x?, y, scale })
}

fn figure(keys: &mut Table<'_>, setup: &Setup, report: &mut Report<'_>) -> FigureSetup {
    let place = keys.named("place", report).map(|Named { name, span }| {
        if !setup.places.contains_key(&art_name(&name)) {
            report
                .error(Code::BadValue, span, format!("`{name}` is no place"))
                .suggest(&name, setup.places.keys().map(String::as_str));
        }
        art_name(&name)
    });
    let layers = keys.get("layers").map(|list| list.names(report));
    FigureSetup {
        place,
        height: number(keys.get("height"), HEIGHTS, report),
        layers: layers.map(|names| names.iter().map(|it| art_name(&it.name)).collect()),
    }
}
