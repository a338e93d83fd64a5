//! What the manifest's `[staging]` says.

use std::collections::BTreeMap;

use super::Verb;
use crate::model::command::HandlerKind;

/// The manifest's `[staging]`. Every name in it is in lower case.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Setup {
    pub(crate) folders: Folders,
    pub(crate) places: BTreeMap<String, Place>,
    pub(crate) figures: BTreeMap<String, FigureSetup>,
    /// The brightness of a figure while someone else speaks, from 0 to 1.
    pub(crate) dim: f32,
    /// The height of a figure that has none of its own, as a share of the screen's.
    pub(crate) height: f32,
    /// The commands and cues that are staging's: all but those that the manifest gives to the game.
    pub(crate) verbs: Vec<(HandlerKind, Verb)>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Folders {
    pub(crate) backdrops: String,
    pub(crate) figures: String,
    pub(crate) music: String,
    pub(crate) ambience: String,
}

/// Where the middle of a figure's bottom edge is, as shares of the screen from its top left corner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Place {
    pub(crate) x: f32,
    pub(crate) y: f32,
    /// A multiple of the figure's height.
    pub(crate) scale: f32,
}

impl Place {
    pub(crate) const fn at(x: f32) -> Self {
        Self { x, y: 1.0, scale: 1.0 }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct FigureSetup {
    /// Where it comes on if `show` names no place.
    pub(crate) place: Option<String>,
    pub(crate) height: Option<f32>,
    /// From back to front.
    pub(crate) layers: Option<Vec<String>>,
}

/// The places that every project has. A figure that is given none takes the first that is free.
const PLACES: [(&str, f32); 7] = [
    ("center", 0.5),
    ("left", 0.27),
    ("right", 0.73),
    ("far_left", 0.1),
    ("far_right", 0.9),
    ("off_left", -0.3),
    ("off_right", 1.3),
];

impl Setup {
    /// A place that the manifest has lost since a figure went there is the centre.
    pub(crate) fn place(&self, name: &str) -> Place {
        self.places.get(name).copied().unwrap_or(Place::at(0.5))
    }

    /// The places on screen, in the order in which figures take them.
    pub(crate) fn usual_places() -> impl Iterator<Item = &'static str> {
        PLACES.iter().filter(|(_, x)| (0.0..=1.0).contains(x)).map(|(name, _)| *name)
    }

    /// The command or cue of this name, if it is staging's.
    pub(crate) fn verb(&self, kind: HandlerKind, name: &str) -> Option<Verb> {
        Verb::named(name).filter(|verb| self.verbs.contains(&(kind, *verb)))
    }
}

impl Default for Setup {
    fn default() -> Self {
        let places = PLACES.into_iter().chain([("centre", 0.5)]);
        Self {
            folders: Folders {
                backdrops: "backdrops".into(),
                figures: "figures".into(),
                music: "music".into(),
                ambience: "ambience".into(),
            },
            places: places.map(|(name, x)| (name.to_owned(), Place::at(x))).collect(),
            figures: BTreeMap::new(),
            dim: 0.62,
            height: 0.9,
            verbs: Vec::new(),
        }
    }
}
