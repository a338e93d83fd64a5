//! Loads a plugin from a shared library.
#![expect(unsafe_code, reason = "loading a library runs its code")]

use std::path::Path;

use cueline::ffi::{Entry, Proxy, SYMBOL};
use cueline::{Code, Diagnostic, Failure, Plugin, Severity};
use libloading::Library;

/// Loads the plugin that a `cdylib` exports with [`export_plugin!`](cueline::export_plugin).
///
/// The library stays loaded for as long as the plugin lives. Like any code that a game links, it
/// must be trusted, and it must not be written to while it is loaded.
///
/// # Errors
/// It is no library, exports no plugin, or was built against another release of Cueline.
pub fn load_plugin(path: impl AsRef<Path>) -> Result<impl Plugin, Diagnostic> {
    let path = path.as_ref();
    let load = || -> Result<Proxy<Library>, Failure> {
        // SAFETY: the library is the game's own, and only `export_plugin!` defines this symbol, with
        // this type. The proxy owns the library, so the function outlives every call to it.
        unsafe {
            let library = Library::new(path)?;
            let entry = *library.get::<Entry>(SYMBOL)?;
            Proxy::new(entry, library)
        }
    };
    load().map_err(|failure| {
        let cause = failure.source().map_or(String::new(), |cause| format!(": {cause}"));
        Diagnostic::new(
            Severity::Error,
            Code::Plugin,
            &path.to_string_lossy(),
            format!("the plugin cannot be loaded: {failure}{cause}"),
        )
    })
}
