//! The voice clips that are named after their lines' ids.

use foldhash::HashMap;

use super::{Translation, is_same};
use crate::base::path;
use crate::base::value::Name;
use crate::story::Story;

/// The folder of voice clips, where a locale names no other.
const FOLDER: &str = "voices";

/// A project's sound files that may be clips, by the id that each one's name stands for.
#[derive(Debug, Default)]
pub(crate) struct Clips(HashMap<String, Vec<Clip>>);

#[derive(Debug)]
struct Clip {
    /// `None` is the folder that all locales share.
    locale: Option<Name>,
    /// Its path from its locale's folder, without the ending.
    name: Name,
}

/// An id as a file's name can hold it.
fn file_stem(id: &str) -> String {
    id.replace(['/', ':'], "_")
}

/// A sound file's path without its ending.
pub(crate) fn sound_name(file: &str) -> Option<&str> {
    [".ogg", ".wav"]
        .iter()
        .find(|it| path::ends_with(file, it))
        .map(|it| &file[..file.len() - it.len()])
}

impl Clips {
    pub(crate) fn among<'a>(files: impl Iterator<Item = &'a str>, locales: &[Translation]) -> Self {
        let below = |file: &'a str, folder: &str| match folder.trim_end_matches('/') {
            "" => Some(file),
            folder => file.strip_prefix(folder)?.strip_prefix('/'),
        };
        let mut clips = HashMap::<_, Vec<_>>::default();
        for sound in files.filter_map(sound_name) {
            let named = locales
                .iter()
                .filter_map(|it| Some((Some(it.name.clone()), below(sound, it.assets.as_ref()?)?)));
            let usual = below(sound, FOLDER).map(|rest| {
                rest.split_once('/')
                    .map_or((None, rest), |(locale, name)| (Some(locale.into()), name))
            });
            for (locale, name) in named.chain(usual) {
                // Yarn Spinner's ids start with `line:`, and some studios keep that in the name.
                let stem = path::file_name(name);
                for id in [stem]
                    .into_iter()
                    .chain(stem.strip_prefix("line_").or(stem.strip_prefix("line-")))
                {
                    clips
                        .entry(file_stem(id))
                        .or_default()
                        .push(Clip { locale: locale.clone(), name: name.into() });
                }
            }
        }
        Self(clips)
    }
}

impl Story {
    /// The clip that is named after a line, in the first of `chain` and the source's locale that has one.
    pub(crate) fn clip_of(&self, id: &dyn ToString, chain: &[String]) -> Option<&Name> {
        if self.clips.0.is_empty() {
            return None;
        }
        let clips = self.clips.0.get(&file_stem(&id.to_string()))?;
        let own = |locale| {
            clips.iter().find(|clip| clip.locale.as_ref().is_some_and(|it| is_same(it, locale)))
        };
        let mut locales = chain.iter().map(String::as_str).chain([self.locale.as_str()]);
        Some(
            &locales
                .find_map(own)
                .or_else(|| clips.iter().find(|clip| clip.locale.is_none()))?
                .name,
        )
    }
}
