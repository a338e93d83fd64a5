//! Finds the files that staging's names mean.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::base::path;
use crate::model::staging::{Channel, Figure, Setup, art_name};
use crate::project::Project;

/// The layers of a figure that has a folder, unless the manifest lists its own.
const LAYERS: [&str; 3] = ["body", "face", MOUTH];
const MOUTH: &str = "mouth";

/// The files and the alt text behind the names of backdrops, figures and sounds.
///
/// It is of one revision of a project, so make another after a reload. Letter case does not matter
/// in the names of files.
#[derive(Clone)]
pub struct Art {
    setup: Arc<Setup>,
    /// Paths by their names, folders included.
    pictures: BTreeMap<String, String>,
    sounds: BTreeMap<String, String>,
    /// By their ids in tables of translations.
    alt_texts: BTreeMap<String, String>,
}

pub(super) fn alt_id(what: &str, name: &str) -> String {
    format!("labels.alt.{what}.{name}")
}

fn key(folder: &str, name: &str) -> String {
    format!("{}{}{name}", folder.to_lowercase(), if folder.is_empty() { "" } else { "/" })
}

impl Art {
    /// The art of a project. `None` unless its manifest has `[staging]`.
    pub fn of(project: &Project) -> Option<Self> {
        let setup = project.manifest().staging.clone()?;
        // Of two files with one name, the later ending wins.
        let with = |endings: &[&str]| {
            let paths = |ending| project.paths().filter(move |it| path::ends_with(it, ending));
            endings.iter().copied().flat_map(paths).map(|it| (art_name(it), it.into())).collect()
        };
        let labels = project.manifest().labels.iter();
        Some(Self {
            setup,
            pictures: with(&[".jpeg", ".jpg", ".png"]),
            sounds: with(&[".wav", ".ogg"]),
            alt_texts: labels.map(|(id, text)| (id.clone(), text.name.to_string())).collect(),
        })
    }

    /// The path of a backdrop's picture. The error is the path that would be usual for it.
    ///
    /// # Errors
    /// The project has no such picture.
    pub fn backdrop(&self, name: &str) -> Result<&str, String> {
        let folder = &self.setup.folders.backdrops;
        find(&self.pictures, folder, name).ok_or_else(|| format!("{folder}/{name}.jpg"))
    }

    /// The path of a sound. The error is the path that would be usual for it.
    ///
    /// # Errors
    /// The project has no such sound.
    pub fn sound(&self, channel: Channel, name: &str) -> Result<&str, String> {
        let folder = self.sound_folder(channel);
        find(&self.sounds, folder, name).ok_or_else(|| format!("{folder}/{name}.ogg"))
    }

    fn sound_folder(&self, channel: Channel) -> &str {
        match channel {
            Channel::Music => &self.setup.folders.music,
            Channel::Ambience => &self.setup.folders.ambience,
        }
    }

    /// The paths of a figure's pictures, from back to front. There are none if its art is missing.
    ///
    /// Each layer takes its picture for the expression, else for the face, else its plain one.
    pub fn layers(&self, figure: &Figure, is_mouth_open: bool) -> Vec<&str> {
        let faces = figure.expression.iter().chain(&figure.face).map(|face| format!("_{face}"));
        let faces = Vec::from_iter(faces.chain([String::new()]));
        let picture = |stem: String| {
            let with = |face: &String, mouth| self.figure_file(&format!("{stem}{face}{mouth}"));
            let open = |face| with(face, "_open").filter(|_| is_mouth_open);
            // A mouth of its own can open with any face. Elsewhere that would change the face too.
            let is_mouth = path::file_name(&stem) == MOUTH;
            let any_open = faces.iter().filter(|_| is_mouth).find_map(open);
            any_open.or_else(|| faces.iter().find_map(|face| open(face).or_else(|| with(face, ""))))
        };
        self.stems(&figure.name).into_iter().filter_map(picture).collect()
    }

    /// Whether any layer of a figure has a picture for this face.
    pub fn has_face(&self, figure: &str, face: &str) -> bool {
        self.stems(figure).iter().any(|stem| self.figure_file(&format!("{stem}_{face}")).is_some())
    }

    /// The path that would be usual for a figure's picture, or for that of one of its faces.
    pub fn usual_figure_path(&self, figure: &str, face: Option<&str>) -> String {
        let stems = self.stems(figure);
        let of_faces = stems.iter().find(|stem| face.is_some() && stem.ends_with("/face"));
        let stem = of_faces.or(stems.first()).map_or(figure, String::as_str);
        let face = face.map(|face| format!("_{face}")).unwrap_or_default();
        format!("{}/{stem}{face}.png", self.setup.folders.figures)
    }

    /// The id by which a backdrop's alt text is translated, and that text as the manifest has it.
    pub fn backdrop_alt(&self, name: &str) -> Option<(&str, &str)> {
        self.alt("backdrop", name)
    }

    /// The id by which a figure's alt text is translated, and that text as the manifest has it.
    pub fn figure_alt(&self, name: &str) -> Option<(&str, &str)> {
        self.alt("figure", name)
    }

    fn alt(&self, what: &str, name: &str) -> Option<(&str, &str)> {
        let (id, text) = self.alt_texts.get_key_value(&alt_id(what, name))?;
        Some((id, text))
    }

    fn figure_file(&self, name: &str) -> Option<&str> {
        find(&self.pictures, &self.setup.folders.figures, name)
    }

    /// The name of each layer's plain picture. A figure without a folder is one layer.
    pub(crate) fn stems(&self, figure: &str) -> Vec<String> {
        let in_folder = |layer: &str| format!("{figure}/{layer}");
        let folder = key(&self.setup.folders.figures, figure);
        match self.setup.figures.get(figure).and_then(|it| it.layers.as_ref()) {
            Some(layers) => layers.iter().map(|layer| in_folder(layer)).collect(),
            None if names_in(&self.pictures, &folder).next().is_some() => {
                LAYERS.map(in_folder).into()
            }
            None => vec![figure.to_owned()],
        }
    }
}

/// What the project does have, for a check to suggest.
#[cfg(feature = "tools")]
impl Art {
    pub(crate) fn backdrop_names(&self) -> impl Iterator<Item = &str> {
        names_in(&self.pictures, &self.setup.folders.backdrops)
    }

    pub(crate) fn sound_names(&self, channel: Channel) -> impl Iterator<Item = &str> {
        names_in(&self.sounds, self.sound_folder(channel))
    }

    /// What follows the `_` in the name of each picture of a figure.
    pub(crate) fn faces(&self, figure: &str) -> impl Iterator<Item = &str> + use<'_> {
        let stems = self.stems(figure);
        self.figure_pictures().filter_map(move |name| {
            stems.iter().find_map(|stem| name.strip_prefix(stem.as_str())?.strip_prefix('_'))
        })
    }

    /// The name of every picture of any figure.
    pub(crate) fn figure_pictures(&self) -> impl Iterator<Item = &str> {
        names_in(&self.pictures, &self.setup.folders.figures)
    }
}

fn find<'a>(files: &'a BTreeMap<String, String>, folder: &str, name: &str) -> Option<&'a str> {
    files.get(&key(folder, name)).map(String::as_str)
}

fn names_in<'a>(
    files: &'a BTreeMap<String, String>,
    folder: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let prefix = key(folder, "");
    files.range(prefix.clone()..).map_while(move |(name, _)| name.strip_prefix(prefix.as_str()))
}

impl fmt::Debug for Art {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Art").field("folders", &self.setup.folders).finish_non_exhaustive()
    }
}
