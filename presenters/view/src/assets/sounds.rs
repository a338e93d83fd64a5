//! Where the file of a sound or a voice clip is.

use std::collections::HashMap;

use cueline::Project;

use super::path_of;

/// The files that may hold a sound, in the order in which they are tried.
pub(crate) fn sound_paths(folders: &[String], name: &str) -> impl Iterator<Item = String> {
    folders.iter().flat_map(move |folder| [".ogg", ".wav"].map(|it| path_of(folder, name, it)))
}

/// Where voice clips are for a chain of locales: each one's own folder, and last the common one.
pub(crate) fn voice_folders<'a>(
    voices: &str,
    chain: impl IntoIterator<Item = &'a str>,
    story: &cueline::Story,
) -> Vec<String> {
    let own = |locale| {
        story.locale_assets(locale).map_or_else(|| path_of(voices, locale, ""), str::to_owned)
    };
    chain.into_iter().map(own).chain([voices.to_owned()]).collect()
}

/// The files inside a project's archives, under each name by which [`Project::media`] finds them.
#[derive(Default)]
pub(crate) struct ArchiveMembers(HashMap<String, String>);

impl ArchiveMembers {
    pub(crate) fn of(project: &Project) -> Self {
        let mut members = HashMap::new();
        for asset in project.assets().filter(cueline::Asset::is_in_archive) {
            let (path, whole) = (asset.path(), asset.path().to_ascii_lowercase());
            for (slash, _) in whole.match_indices('/') {
                members.entry(whole[slash + 1..].to_owned()).or_insert_with(|| path.to_owned());
            }
            members.insert(whole, path.to_owned());
        }
        Self(members)
    }

    pub(crate) fn find(&self, name: &str) -> Option<&String> {
        self.0.get(&name.to_ascii_lowercase().replace('\\', "/"))
    }
}
