//! A project: its files, and the last story that they made without errors.

mod asset;
mod changes;
mod checking;
mod compile;
mod folder;
mod going_back;
pub(crate) mod locales;
mod manifest;
pub(crate) mod migrations;
mod pack;
mod player;
mod select;
mod staging;
mod values;
mod walk;
mod yarnproject;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

pub use asset::Asset;
pub use changes::Changes;
pub(crate) use changes::Content;
pub(crate) use compile::Compiled;
#[cfg(feature = "tools")]
pub(crate) use compile::compile;
use compile::{compile_all, with_room_to_parse};
pub use folder::Folder;
pub use manifest::Manifest;
pub use player::PlayerKeys;
pub use staging::Art;

use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::base::path;
use crate::base::source::Source;
use crate::base::text_file::TextFile;
use crate::formats::Options;
use crate::model::locale::Locale;
use crate::story::locale::clips::{Clips, sound_name};
use crate::story::{self, Story};

pub(crate) type Files = BTreeMap<String, Content>;

/// A manifest and its scripts.
///
/// It keeps every file as it was last written, and beside that the last story that had no errors.
/// So a broken edit changes nothing but the [diagnostics](Self::diagnostics), and once it is mended
/// every edit since takes effect together.
///
/// ```
/// use cueline::{Changes, Project};
///
/// let mut project = Project::new(Changes::new().write("quay.dlg", ":: quay\nFog.\n"))?;
/// let broken = project.apply(Changes::new().write("quay.dlg", ":: quay\n-> nowhere\n"));
/// assert!(broken.is_err());
/// assert_eq!(project.diagnostics()[0].line, 2);
/// assert!(project.story().node("quay").is_some());
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Project {
    files: Files,
    focus: Option<String>,
    /// Each script as it is written now, compiled with `options`.
    compiled: HashMap<String, Compiled>,
    options: Options,
    tables: locales::Tables,
    patches: migrations::Patches,
    manifest: Arc<Manifest>,
    story: Arc<Story>,
    /// What the files make while they have errors. It is never played.
    broken: Option<(Arc<Story>, Arc<Manifest>)>,
    /// The manifest when it last parsed. It stands in for one that is half typed.
    legible_manifest: Option<Content>,
    diagnostics: Vec<Diagnostic>,
    revision: u64,
}

impl Project {
    /// A project of these files.
    ///
    /// # Errors
    /// Every problem in every file, if any is an error.
    pub fn new(files: Changes) -> Result<Self, Errors> {
        let mut project = Self::default();
        project.apply(files)?;
        Ok(project)
    }

    /// The project at `path`: a folder, a manifest, a `.yarnproject`, one script or a pack.
    ///
    /// # Errors
    /// It cannot be read, or as for [`new`](Self::new).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Errors> {
        Self::new(Folder::open(path)?.scan())
    }

    /// Takes in changed files, and compiles only those. The story changes wholly or not at all.
    ///
    /// # Errors
    /// The files, as they now are, have errors.
    pub fn apply(&mut self, Changes { files, focus }: Changes) -> Result<(), Errors> {
        self.revision += 1;
        let mut matters = focus.is_some();
        self.focus = focus.or(self.focus.take());
        let was_script: Vec<String> = self.compiled.keys().cloned().collect();
        for (path, content) in files {
            if let Some(new) = content.as_ref().and_then(Content::held)
                && self.files.get(&path).and_then(Content::held) == Some(new)
            {
                continue;
            }
            // Only a theme's coming and going shows in the diagnostics; its content is the presenters' affair.
            let is_theme_edit = self.manifest.theme() == Some(&path)
                && content.is_some()
                && self.files.contains_key(&path);
            self.tables.forget(&path);
            self.patches.forget(&path);
            // A sound's coming and going may give a line its clip, or take that away.
            matters |=
                sound_name(&path).is_some() && content.is_some() != self.files.contains_key(&path);
            matters |= self.compiled.remove(&path).is_some()
                || matches!(self.files.get(&path), Some(Content::Misnamed(_)))
                || (!is_theme_edit && select::may_matter(&path, content.as_ref(), &self.manifest));
            match content {
                Some(content) => self.files.insert(path, content),
                None => self.files.remove(&path),
            };
        }
        if matters || self.diagnostics.iter().any(Diagnostic::is_error) {
            with_room_to_parse(|| self.build(&was_script));
        }
        Errors::among(self.diagnostics.clone()).map(drop)
    }

    fn build(&mut self, was_script: &[String]) {
        let mut found = Vec::new();
        // Read the manifest, and find the scripts that it means.
        let mut manifest = self.read_manifest(&mut found);
        let scripts = select::scripts(
            &self.files,
            self.focus.as_deref(),
            was_script,
            &mut manifest,
            &mut found,
        );
        // Compile each that has changed.
        let mut cached = std::mem::take(&mut self.compiled);
        if std::mem::replace(&mut self.options, manifest.options.clone()) != manifest.options {
            cached.clear();
        }
        let changed = Vec::from_iter(scripts.iter().filter(|path| !cached.contains_key(*path)));
        cached.extend(compile_all(&changed, &self.files, &self.options));
        let mut units = Vec::with_capacity(scripts.len());
        for (path, compiled) in scripts.iter().filter_map(|path| cached.remove_entry(path)) {
            found.extend_from_slice(&compiled.found);
            units.extend(compiled.unit.clone());
            self.compiled.insert(path, compiled);
        }
        let answered: HashSet<_> =
            manifest.effects().map(|name| crate::model::markup::effect_subject(&name)).collect();
        found.retain(|problem| problem.subject().is_none_or(|subject| !answered.contains(subject)));

        // Link them. A name that may be in a file that could not be read is not missed.
        let unread = Vec::from_iter(scripts.iter().filter(|it| self.compiled[*it].unit.is_none()));
        let may_be_unread = |problem: &Diagnostic| {
            let name = problem.subject().and_then(|it| it.split('/').next()).unwrap_or_default();
            unread.iter().any(|file| self.may_mention(file, name))
        };
        let (is_whole, mut between) = (unread.is_empty(), Vec::new());
        let story = story::link(units, manifest.locale(), &manifest.game, &mut between);
        between.retain(|problem| problem.code != Code::UnknownNode || !may_be_unread(problem));
        found.append(&mut between);
        let mut story = self.add_plugins(story, &manifest, &mut found);
        story.stated_locale = manifest.locale.as_deref().and_then(Locale::parse);
        story.translations = self.tables.locales(&self.files, &manifest, &mut found);
        story.clips = Clips::among(self.files.keys().map(String::as_str), &story.translations);
        story.provided = manifest.variables().map(|(name, _)| name.into()).collect();
        story.values = manifest.values.clone();
        story.going_back = manifest.going_back.clone();
        story.migrations = manifest.migrations.clone();
        story.migrations.patches = self.patches.get(&self.files, &mut found);
        for start in manifest.resumes.iter().filter(|_| is_whole) {
            if let Err(unknown) = story.start(&start.name) {
                found.push(start.error(unknown.code, unknown.message).with_any_help(unknown.help));
            }
        }
        manifest.sift(&mut found);
        found.dedup();
        self.broken = None;
        if found.iter().any(Diagnostic::is_error) {
            self.broken = Some((Arc::new(story), Arc::new(manifest)));
        } else {
            (self.story, self.manifest) = (Arc::new(story), Arc::new(manifest));
        }
        self.diagnostics = found;
    }

    /// Whether a file has `name` in its path or its text, or has no text to tell by.
    pub(crate) fn may_mention(&self, file: &str, name: &str) -> bool {
        let source = self.source(file).and_then(Result::ok);
        file.contains(name) || source.is_none_or(|source| source.text().contains(name))
    }

    fn read_manifest(&mut self, found: &mut Vec<Diagnostic>) -> Manifest {
        let file = self.files.iter().find(|(path, _)| path.eq_ignore_ascii_case(Manifest::FILE));
        let Some((path, content)) = file.filter(|_| self.focus.is_none()) else {
            self.legible_manifest = None;
            return Manifest::default();
        };
        let read = |content: &Content, found: &mut Vec<Diagnostic>| match content.source(path) {
            Ok(source) => Manifest::read(source, found),
            Err(unreadable) => {
                found.push(unreadable);
                Manifest::illegible()
            }
        };
        let manifest = read(content, found);
        if !manifest.is_illegible {
            self.legible_manifest = Some(content.clone());
        }
        let earlier = self.legible_manifest.as_ref().filter(|_| manifest.is_illegible);
        earlier.map_or(manifest, |earlier| read(earlier, &mut Vec::new()))
    }

    #[cfg(feature = "rhai")]
    fn add_plugins(
        &self,
        mut story: Story,
        manifest: &Manifest,
        found: &mut Vec<Diagnostic>,
    ) -> Story {
        for entry in &manifest.plugins {
            let source = self.source(&entry.name).unwrap_or_else(|| {
                Err(entry.error(Code::Missing, format!("there is no file `{}`", entry.name)))
            });
            let plugin = source.and_then(|source| {
                match self.story.plugins.iter().find(|old| old.is_compiled_from(&source)) {
                    Some(unchanged) => Ok(unchanged.clone()),
                    None => crate::formats::logic::rhai::RhaiFile::compile(source).map(Arc::new),
                }
            });
            match plugin {
                Ok(plugin) => story.plugins.push(plugin),
                Err(error) => found.push(error),
            }
        }
        story
    }

    #[cfg(not(feature = "rhai"))]
    fn add_plugins(&self, story: Story, manifest: &Manifest, found: &mut Vec<Diagnostic>) -> Story {
        found.extend(manifest.plugins.iter().map(|entry| {
            entry.error(
                Code::Unsupported,
                crate::base::diagnostic::needs_feature("a `.rhai` plugin", "rhai"),
            )
        }));
        story
    }

    /// A number that changes whenever files are [applied](Self::apply). A game that keeps data of its
    /// own in the project reads that again when it does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The last story that had no errors.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// The story that the files make now, as far as their errors allow.
    #[cfg(feature = "tools")]
    pub(crate) fn latest_story(&self) -> &Story {
        self.broken.as_ref().map_or(&self.story, |(story, _)| story)
    }

    /// The manifest that goes with the [latest story](Self::latest_story).
    #[cfg(feature = "tools")]
    pub(crate) fn latest_manifest(&self) -> &Manifest {
        self.broken.as_ref().map_or(&self.manifest, |(_, manifest)| manifest)
    }

    /// This project with the latest story and manifest in place of the last good ones. It is for
    /// checking, and is not to be played.
    #[cfg(feature = "tools")]
    pub(crate) fn as_written(&self) -> std::borrow::Cow<'_, Self> {
        self.broken.clone().map_or(std::borrow::Cow::Borrowed(self), |(story, manifest)| {
            std::borrow::Cow::Owned(Self { story, manifest, ..self.clone() })
        })
    }

    /// Whether a file is among the scripts as they are written now, even if it cannot be read.
    #[cfg(feature = "tools")]
    pub(crate) fn is_script(&self, file: &str) -> bool {
        self.compiled.contains_key(file)
    }

    /// Whether the project is one file that was named, and so has no manifest.
    #[cfg(feature = "tools")]
    pub(crate) fn is_one_file(&self) -> bool {
        self.focus.is_some()
    }

    pub(crate) fn shared_story(&self) -> Arc<Story> {
        self.story.clone()
    }

    /// The manifest that goes with that story.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// What is wrong with the files as they are now, in the order of files and lines.
    ///
    /// A table of more than 256 KiB on disk or in a pack is not read until its locale is set. Its
    /// problems come then, as events.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The diagnostics, with those of the tables that loading did not read.
    pub(crate) fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let latest = self.broken.as_ref().map_or(&self.story, |(story, _)| story);
        let files = latest.translations.iter().flat_map(|locale| &locale.files);
        let problems = files.filter(|file| file.is_deferred()).flat_map(|file| file.problems());
        let mut found = Vec::from_iter(problems.cloned());
        self.manifest.sift(&mut found);
        [self.diagnostics.clone(), found].concat()
    }

    /// A text file as it is now, decoded. `None` if the project has no such file.
    pub fn source(&self, path: &str) -> Option<Result<Source, Diagnostic>> {
        Some(self.files.get(path)?.source(path))
    }

    pub(crate) fn bytes(&self, path: &str) -> Option<Result<&[u8], Diagnostic>> {
        Some(self.files.get(path)?.bytes())
    }

    /// A text file as it is saved. `None` if the project has no such file.
    pub(crate) fn text_file(&self, path: &str) -> Option<Result<TextFile, Diagnostic>> {
        Some(self.bytes(path)?.and_then(|bytes| TextFile::decode(path, bytes)))
    }

    /// A file from inside one of the project's `.cmpkg` archives, such as a line's voice clip. It is
    /// unpacked now, not when the project loads. `None` if no archive has it.
    #[cfg(feature = "chatmapper")]
    pub fn media(&self, path: &str) -> Option<Result<Vec<u8>, Diagnostic>> {
        self.archives()
            .find_map(|(archive, file, content)| (archive.media)(file, content.bytes().ok()?, path))
    }

    /// The path of every file that it holds, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let files =
            self.files.iter().filter(|(_, content)| !matches!(content, Content::Misnamed(_)));
        files.map(|(file, _)| file.as_str()).filter(|file| !path::is_folder(file))
    }

    /// The path of each script, in the order of play.
    pub fn script_paths(&self) -> impl Iterator<Item = &str> {
        self.story.script_units().iter().map(|unit| unit.source.path())
    }
}
