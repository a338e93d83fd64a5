//! Loads libraries with hot-lib-reloader.
//!
//! A `LibReloader` unloads its library before it loads the next, so one that failed would leave no
//! plugin. There are two, then: one holds the running code while the other tries the new. Each
//! plugin shares the one that it came from, and only one that nothing shares can be updated, so
//! no code is unloaded while it can still be called.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fmt;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use cueline::Failure;
use cueline::ffi::{Entry, Proxy, SYMBOL};
use hot_lib_reloader::LibReloader;
use tempfile::TempDir;

use super::image::Image;

const NAME: &str = "plugin";
/// A reloader's file is whole before it is told to look, so it need hardly wait.
const DEBOUNCE: Duration = Duration::from_millis(20);
/// A reloader starts watching on its own thread, so it may miss a write. It is reminded this often.
const REMINDER: Duration = Duration::from_millis(250);

pub(super) type Loaded = Proxy<Arc<LibrarySlot>>;

/// A reloader, and the folder of the file that it watches.
pub(super) struct LibrarySlot {
    reloader: LibReloader,
    /// The hash of what was last put in that file.
    staged: u64,
    folder: TempDir,
}

fn staged_file(folder: &TempDir) -> PathBuf {
    folder.path().join(format!("{DLL_PREFIX}{NAME}{DLL_SUFFIX}"))
}

impl LibrarySlot {
    fn open(image: &Image) -> Result<Self, Failure> {
        let folder = tempfile::Builder::new().prefix("cueline-plugin").tempdir()?;
        fs::write(staged_file(&folder), &image.bytes)?;
        let reloader =
            LibReloader::new(folder.path(), NAME, Some(DEBOUNCE), None).map_err(explain)?;
        Ok(Self { reloader, staged: image.hash, folder })
    }

    #[expect(unsafe_code, reason = "this calls into a shared library")]
    fn start(self: &Arc<Self>) -> Result<Loaded, Failure> {
        // SAFETY: only `export_plugin!` defines this symbol, and with this type. The proxy shares
        // the slot, which keeps the library loaded until the proxy is gone.
        unsafe {
            let entry = self.reloader.get_symbol::<Entry>(SYMBOL).map_err(|error| {
                format!("it has no `cueline::export_plugin!` ({})", explain(error))
            })?;
            Proxy::new(*entry, self.clone())
        }
    }
}

/// The system's own words are at the end of the chain.
fn explain(error: impl std::error::Error) -> Failure {
    let causes = std::iter::successors(error.source(), |cause| cause.source());
    causes.last().map_or_else(|| error.to_string(), ToString::to_string).into()
}

#[derive(Default)]
pub(super) struct LibrarySlots {
    all: Vec<Arc<LibrarySlot>>,
    /// The slot that has the newest library, until its plugin is started.
    loading: Option<(usize, Loading)>,
}

enum Loading {
    /// Its reloader has yet to notice the file, which was last touched at this time.
    Staged(Instant),
    Done,
}

impl LibrarySlots {
    pub(super) fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Gives a library to a slot that no plugin runs from.
    pub(super) fn begin(&mut self, image: &Image) -> Result<(), Failure> {
        let mut slots = self.all.iter_mut().enumerate();
        self.loading = Some(match slots.find_map(|(at, slot)| Some((at, Arc::get_mut(slot)?))) {
            Some((at, slot)) if slot.staged == image.hash => (at, Loading::Done),
            Some((at, slot)) => {
                fs::write(staged_file(&slot.folder), &image.bytes)?;
                slot.staged = image.hash;
                (at, Loading::Staged(Instant::now()))
            }
            None => {
                self.all.push(Arc::new(LibrarySlot::open(image)?));
                (self.all.len() - 1, Loading::Done)
            }
        });
        Ok(())
    }

    /// The plugin of that library, once it is loaded.
    pub(super) fn poll(&mut self) -> Option<Result<Loaded, Failure>> {
        let (at, loading) = self.loading.take()?;
        if let Loading::Staged(touched) = loading {
            let slot = Arc::get_mut(&mut self.all[at])?;
            match slot.reloader.update() {
                Ok(true) => {}
                Ok(false) => {
                    self.loading = Some((at, Loading::Staged(remind(slot, touched))));
                    return None;
                }
                Err(error) => return Some(Err(explain(error))),
            }
        }
        Some(self.all[at].start())
    }
}

/// Touches a slot's file if it is time to, and returns when it was last touched.
fn remind(slot: &LibrarySlot, touched: Instant) -> Instant {
    if touched.elapsed() < REMINDER {
        return touched;
    }
    let file = File::options().write(true).open(staged_file(&slot.folder));
    if let Err(error) = file.and_then(|file| file.set_modified(SystemTime::now())) {
        log::warn!("staging a plugin in {}: {error}", slot.folder.path().display());
    }
    Instant::now()
}

impl fmt::Debug for LibrarySlots {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.all.iter().map(|slot| &slot.folder)).finish()
    }
}
