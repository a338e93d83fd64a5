//! A project as an asset, and how the dialogue follows it.

use std::path::{Path, PathBuf};

use bevy::asset::io::{AssetSourceId, Reader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use cueline::{Changes, Code, Diagnostic, Errors, Folder, Manifest, Project, Severity};

use crate::dialogue::{Dialogue, Readiness};

/// A compiled project, with its themes, pictures, fonts and sounds.
///
/// The asset server loads one from a pack, from one script, or from a folder's `cueline.toml` or
/// `.yarnproject`. A folder must be on disk, in the default asset source. A project that is in
/// memory converts with `into`.
#[derive(Asset, TypePath, Debug, Clone)]
pub struct DialogueProject {
    project: Project,
    /// Where it was read from, if it is to be watched there.
    folder: Option<Folder>,
}

impl From<Project> for DialogueProject {
    fn from(project: Project) -> Self {
        Self { project, folder: None }
    }
}

/// The project that plays. When this resource or its asset changes, each conversation stays on
/// its line, as far as the new project has that line.
#[derive(Resource, Debug, Clone)]
pub struct ActiveProject(pub Handle<DialogueProject>);

#[derive(TypePath, Clone)]
struct ProjectLoader {
    /// The folder of the default asset source. `None` where assets are not files on disk.
    assets: Option<PathBuf>,
    is_watching: bool,
}

impl ProjectLoader {
    fn new(settings: &AssetPlugin) -> Self {
        #[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
        let base = Some(bevy::asset::io::file::FileAssetReader::get_base_path());
        #[cfg(any(target_arch = "wasm32", target_os = "android"))]
        let base = None::<PathBuf>;
        let has_tools = cfg!(any(debug_assertions, feature = "tools-in-release"));
        let is_wanted = settings.watch_for_changes_override != Some(false);
        Self {
            assets: base.map(|base| base.join(&settings.file_path)),
            is_watching: cfg!(feature = "watch") && has_tools && is_wanted,
        }
    }

    fn on_disk(&self, path: &AssetPath<'_>) -> Option<PathBuf> {
        let assets = self.assets.as_ref().filter(|_| *path.source() == AssetSourceId::Default)?;
        Some(assets.join(path.path())).filter(|path| path.exists())
    }

    /// Scans as the command line does, so a picture or a sound is read only when it is wanted.
    fn read_from_disk(&self, path: &Path) -> Result<DialogueProject, Errors> {
        let (mut folder, mut project) = (Folder::open(path)?, Project::default());
        match project.apply(folder.scan()) {
            Err(errors) if !self.is_watching => Err(errors),
            // A project that is watched loads with its errors, to be mended while the game runs.
            _ => Ok(DialogueProject { project, folder: self.is_watching.then_some(folder) }),
        }
    }

    /// Loads what a game names: a folder, a file, or else the pack that stands in for a folder.
    fn start(&self, path: AssetPath<'static>, server: &AssetServer) -> Handle<DialogueProject> {
        let pack = AssetPath::from(Folder::pack_path(path.path()));
        let pack = pack.with_source(path.source().clone_owned());
        let is_packed = self.on_disk(&path).is_none() && self.on_disk(&pack).is_some();
        // The asset server opens only files.
        if let Some(folder) = self.on_disk(&path).filter(|it| it.is_dir()) {
            let loader = self.clone();
            server.add_async(async move { loader.read_from_disk(&folder) })
        } else if path.path().extension().is_some() && !is_packed {
            server.load(path)
        } else {
            server.load(pack)
        }
    }
}

impl AssetLoader for ProjectLoader {
    type Asset = DialogueProject;
    type Settings = ();
    type Error = Errors;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<DialogueProject, Errors> {
        let path = context.path();
        let is_pack = Folder::pack_path(path.path()) == path.path();
        if let Some(file) = self.on_disk(path).filter(|_| !is_pack) {
            return self.read_from_disk(&file);
        }
        let name = path.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let error = |code, message| Diagnostic::new(Severity::Error, code, &name, message);
        if name.eq_ignore_ascii_case(Manifest::FILE) || name.ends_with(".yarnproject") {
            let message = "a folder loads only from the default asset source, on disk";
            let help = "`cueline pack` writes the project as one file, which loads from any source";
            return Err(error(Code::Unsupported, message.to_owned()).with_help(help).into());
        }
        let mut bytes = Vec::new();
        let read = reader.read_to_end(&mut bytes).await;
        read.map_err(|why| error(Code::Unreadable, format!("it cannot be read: {why}")))?;
        let project = if is_pack {
            Project::from_pack(&bytes)
        } else {
            Project::new(Changes::new().write(&name, bytes))
        };
        project.map(Into::into)
    }

    fn extensions(&self) -> &[&str] {
        &["cuepack", "dlg"]
    }
}

pub(crate) fn add_to(app: &mut App, path: Option<AssetPath<'static>>) {
    let settings = app.get_added_plugins::<AssetPlugin>();
    let settings = settings.first().expect("`CuelinePlugin` must be added after `AssetPlugin`");
    let loader = ProjectLoader::new(settings);
    app.init_asset::<DialogueProject>().register_asset_loader(loader.clone());
    if let Some(path) = path {
        let handle = loader.start(path, app.world().resource());
        app.insert_resource(ActiveProject(handle));
    }
}

/// Gives the dialogue the active project, when that has loaded or changed.
pub(crate) fn follow(
    mut dialogue: NonSendMut<Dialogue>,
    active: Option<Res<ActiveProject>>,
    projects: Res<Assets<DialogueProject>>,
    server: Res<AssetServer>,
    mut changes: MessageReader<AssetEvent<DialogueProject>>,
) {
    let Some(id) = active.map(|active| active.0.id()) else { return };
    let is_modified = changes.read().filter(|change| change.is_modified(id)).count() > 0;
    let Some(asset) = projects.get(id) else {
        let has_failed = server.load_state(id).is_failed();
        dialogue.readiness = if has_failed { Readiness::Failed(id) } else { Readiness::Loading };
        return;
    };
    // The folder's own watcher has seen the edit for which Bevy has loaded the asset again.
    let is_outdated = is_modified && !(dialogue.is_watching() && asset.folder.is_some());
    if dialogue.asset.replace(id) != Some(id) || is_outdated {
        if let Err(errors) = Errors::among(asset.project.diagnostics().to_vec()) {
            error!("{errors}");
        }
        dialogue.readiness = Readiness::Loading;
        dialogue.replace_project(asset.project.clone());
        dialogue.set_folder(asset.folder.clone());
        if asset.folder.is_some()
            && let Err(errors) = dialogue.watch()
        {
            error!("{errors}");
        }
    }
    if !dialogue.project().diagnostics().iter().any(Diagnostic::is_error) {
        dialogue.readiness = Readiness::Ready;
    }
}
