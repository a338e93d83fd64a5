//! Paths inside a project: relative, with `/` between folders.

use globset::{GlobBuilder, GlobMatcher};

/// `path` as seen from the folder of the file `from`. `None` if it leaves the project.
pub(crate) fn join(from: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.get(1..2) == Some(":") {
        return None;
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether `path` ends in `ending`, in any letter case.
pub(crate) fn ends_with(path: &str, ending: &str) -> bool {
    path.len()
        .checked_sub(ending.len())
        .and_then(|at| path.get(at..))
        .is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
}

/// A glob as seen from the folder of the file `from`. Letter case is ignored, as on Windows and macOS.
pub(crate) fn glob(from: &str, pattern: &str) -> Result<GlobMatcher, String> {
    let pattern = join(&globset::escape(from), pattern)
        .ok_or_else(|| format!("`{pattern}` is outside the project"))?;
    let glob = GlobBuilder::new(&pattern)
        .literal_separator(true)
        .case_insensitive(true)
        .backslash_escape(false)
        .build();
    glob.map(|glob| glob.compile_matcher())
        .map_err(|error| format!("`{pattern}` is no glob: {}", error.kind()))
}
