//! Assets that could not be shown or played.

use cueline::{Asset, Diagnostic, Project, Severity};

use crate::assets::damage;

/// Warns of each picture, font and sound that is unreadable, cut short, of the wrong kind or too large.
pub fn damaged_assets(project: &Project) -> Vec<Diagnostic> {
    let problem = |asset: Asset| {
        let (code, message) = match asset.bytes() {
            Ok(bytes) => damage(asset.path(), &bytes)?,
            Err(unreadable) => (unreadable.code, unreadable.message),
        };
        Some(Diagnostic::new(Severity::Warning, code, asset.path(), message))
    };
    project.assets().filter_map(problem).collect()
}
