//! The names that staging's commands take: those of the project's art and places.

use super::Analysis;
use crate::base::color::Color;
use crate::model::command::HandlerKind;
use crate::model::staging::{ALL, Channel, NONE, Verb, art_name};
use crate::project::Art;

impl Analysis<'_> {
    /// What can be the value of a command's key, if the command is one of staging's.
    pub(super) fn staging_names(self, command: &str, key: &str) -> Vec<String> {
        let (Some(setup), Some(art)) = (self.manifest.staging.as_deref(), Art::of(self.project))
        else {
            return Vec::new();
        };
        let Some(verb) = setup.verb(HandlerKind::Command, command) else { return Vec::new() };
        let names = match (verb, key) {
            (Verb::Backdrop, "name") => Vec::from_iter(art.backdrop_names().chain([NONE])),
            (Verb::Music, "name") => art.sound_names(Channel::Music).chain([NONE]).collect(),
            (Verb::Ambience, "name") => art.sound_names(Channel::Ambience).chain([NONE]).collect(),
            (Verb::Fade, "to") => Color::names().chain([NONE]).collect(),
            (_, "place" | "from" | "to") => setup.places.keys().map(String::as_str).collect(),
            (_, "who") => {
                let speakers = self.story.units.iter().flat_map(|unit| &unit.head.speakers);
                let in_folders =
                    art.figure_pictures().filter_map(|name| Some(name.split_once('/')?.0));
                let figures = in_folders.chain(speakers.map(|speaker| speaker.id.name.as_str()));
                figures.chain((verb == Verb::Hide).then_some(ALL)).collect()
            }
            _ => Vec::new(),
        };
        names.into_iter().map(str::to_owned).collect()
    }

    /// The faces that a figure has pictures for.
    pub(super) fn figure_faces(self, figure: &str) -> Vec<String> {
        let Some(art) = Art::of(self.project) else { return Vec::new() };
        let faces = art.faces(&art_name(figure)).filter(|face| !face.ends_with("open"));
        faces.map(str::to_owned).collect()
    }

    /// Whether a figure has this name, and any picture.
    pub(super) fn has_figure(self, name: &str) -> bool {
        let name = art_name(name);
        Art::of(self.project)
            .is_some_and(|art| art.figure_pictures().any(|it| it.split('/').next() == Some(&name)))
    }
}
