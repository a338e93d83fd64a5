//! A plugin whose code reloads.
//!
//! A thread makes a [`Build`] after each save: with [`cargo`], or by reading a library that someone
//! else built. Between two frames, [`LibrarySlots`] loads that beside the code that is running, and only
//! once it has started does it take over.

mod cargo;
mod image;
mod slots;

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use cueline::{Code, Diagnostic, Director, Plugin, Severity};
use image::Image;
use notify::RecursiveMode;
use slots::LibrarySlots;

use crate::folder_watch::{FolderWatch, Interest, WatchThread};

/// Keeps one of a director's plugins in step with its code, which has
/// [`export_plugin!`](cueline::export_plugin) in it.
///
/// New code takes over with the old code's state. Code that does not compile, load or start is
/// reported, and the old code runs on. Like any code that a game links, it must be trusted.
///
/// ```no_run
/// # let mut director: cueline::Director = cueline::Director::default();
/// let mut rules = cueline_hotreload::LivePlugin::from_crate("rules")?;
/// loop {
///     for problem in rules.update(&mut director).into_iter().flatten() {
///         eprintln!("{problem}");
///     }
///     // Update and draw.
/// }
/// # Ok::<(), cueline::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct LivePlugin {
    /// What the author knows it by: its manifest, or its library.
    file: String,
    builds: Receiver<Build>,
    /// What the compiler said of the library that is being loaded.
    warnings: Vec<Diagnostic>,
    slots: LibrarySlots,
    /// The name that the loaded code declared.
    name: Option<String>,
    _thread: WatchThread,
}

/// What came of one save.
#[derive(Debug)]
struct Build {
    library: Option<Image>,
    problems: Vec<Diagnostic>,
}

impl Build {
    fn failed(problem: Diagnostic) -> Self {
        Self { library: None, problems: vec![problem] }
    }

    fn of(library: &Path, problems: Vec<Diagnostic>) -> Self {
        Image::read(library).map_or_else(
            |why| Self::failed(refusal(&library.to_string_lossy(), &why)),
            |image| Self { library: Some(image), problems },
        )
    }
}

fn refusal(file: &str, why: &dyn std::fmt::Display) -> Diagnostic {
    let message = format!("the plugin cannot be loaded: {why}");
    Diagnostic::new(Severity::Error, Code::Plugin, file, message)
}

impl LivePlugin {
    /// Builds the crate in `folder` with Cargo, now and whenever its source is saved.
    ///
    /// The first build takes a while. Add the plugin to the director as usual meanwhile, linked
    /// statically, and the library takes its place.
    ///
    /// # Errors
    /// The folder cannot be watched.
    pub fn from_crate(folder: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (folder, (sender, builds)) = (folder.as_ref(), mpsc::channel());
        let root = folder.to_owned();
        let thread =
            FolderWatch::spawn(folder, RecursiveMode::Recursive, Sources, move |mut watch| {
                let cargo = cargo::Cargo::new(root);
                if sender.send(cargo.first_notice()).is_ok() {
                    while watch.wait() && sender.send(cargo.build()).is_ok() {}
                }
            })?;
        Ok(Self::new(&folder.join("Cargo.toml"), builds, thread))
    }

    /// Loads a `cdylib` that something else builds, now and whenever it is written.
    ///
    /// # Errors
    /// Its folder cannot be watched.
    pub fn from_library(file: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (file, (sender, builds)) = (file.as_ref(), mpsc::channel());
        let folder = file.parent().filter(|folder| *folder != Path::new(""));
        let (folder, library) = (folder.unwrap_or(Path::new(".")), file.to_owned());
        let name = Named(file.file_name().unwrap_or_default().into());
        let thread =
            FolderWatch::spawn(folder, RecursiveMode::NonRecursive, name, move |mut watch| {
                while watch.wait() {
                    let build = Build::of(&library, Vec::new());
                    if !watch.is_disturbed() && sender.send(build).is_err() {
                        return;
                    }
                }
            })?;
        Ok(Self::new(file, builds, thread))
    }

    fn new(file: &Path, builds: Receiver<Build>, thread: WatchThread) -> Self {
        Self {
            file: file.to_string_lossy().into_owned(),
            builds,
            warnings: Vec::new(),
            slots: LibrarySlots::default(),
            name: None,
            _thread: thread,
        }
    }

    /// Swaps in new code if some is ready. Call it once a frame; it never waits for the compiler.
    ///
    /// Whenever there is news, it returns all that is wrong with the code now, which may be nothing.
    pub fn update<G: Any>(&mut self, director: &mut Director<G>) -> Option<Vec<Diagnostic>> {
        if !self.slots.is_loading() {
            let Build { library, problems } = self.builds.try_recv().ok()?;
            let Some(library) = library else { return Some(problems) };
            self.warnings = problems;
            if let Err(why) = self.slots.begin(&library) {
                return Some(vec![refusal(&self.file, &why)]);
            }
        }
        Some(match self.slots.poll()? {
            Ok(plugin) => {
                self.swap(plugin, director);
                std::mem::take(&mut self.warnings)
            }
            Err(why) => vec![refusal(&self.file, &why)],
        })
    }

    fn swap<G: Any>(&mut self, plugin: impl Plugin, director: &mut Director<G>) {
        let name = plugin.declare().name().to_owned();
        if let Some(old) = self.name.replace(name.clone()).filter(|old| *old != name) {
            director.remove_plugin(&old);
        }
        director.add_plugin(plugin);
        // An open menu's conditions may call it, and the line on screen may have its tags.
        director.repaginate();
    }
}

/// What a crate is built from.
struct Sources;

impl Interest for Sources {
    fn has_file(&self, path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending == "rs" || ending == "toml")
            && self.has_folder(path)
    }

    fn has_folder(&self, path: &Path) -> bool {
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        // Cargo makes `target` under a longer name, and writes its lock file beside the manifest.
        let first = path.iter().next().unwrap_or_default().to_string_lossy();
        !first.starts_with("target") && first != "Cargo.lock" && !path.iter().any(is_hidden)
    }
}

/// One file.
struct Named(PathBuf);

impl Interest for Named {
    fn has_file(&self, path: &Path) -> bool {
        self.0 == path
    }

    fn has_folder(&self, _: &Path) -> bool {
        false
    }
}
