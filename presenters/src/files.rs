//! Finds a project where macroquad would look for the game's other files.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use cueline::Folder;

/// `path` if a project is there, and otherwise the same path in the folder that the game gave to
/// `set_pc_assets_folder`. Where files are fetched, macroquad adds that folder itself.
pub(crate) fn locate(path: &Path) -> PathBuf {
    let is_fetched = cfg!(any(target_arch = "wasm32", target_os = "android", target_os = "ios"));
    if is_fetched || path.is_absolute() || Folder::open(path).is_ok() {
        return path.to_owned();
    }
    assets_folder().unwrap_or_default().join(path)
}

/// macroquad has no getter for the folder, but names it when it fails to read the folder as a file.
/// With no window it panics, and then there is no such folder.
fn assets_folder() -> Option<PathBuf> {
    let read =
        || pin!(macroquad::file::load_file("")).poll(&mut Context::from_waker(Waker::noop()));
    match catch_unwind(read) {
        Ok(Poll::Ready(Err(macroquad::Error::FileError { path, .. }))) => Some(path.into()),
        _ => None,
    }
}
