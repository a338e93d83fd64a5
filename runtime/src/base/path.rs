//! Paths inside a project: relative, with `/` between folders.

/// The name of a project's manifest.
pub(crate) const MANIFEST: &str = "cueline.toml";

/// `path` as seen from the folder of the file `from`. `None` if it leaves the project.
pub(crate) fn join(from: &str, path: &str) -> Option<String> {
    if is_absolute(path) {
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

/// The one spelling of a path from the project's own folder. That of a folder ends in `/`.
pub(crate) fn tidy(path: &str) -> Option<String> {
    let joined = join("", path)?;
    Some(match joined.as_str() {
        "" if is_folder(path) => "./".to_owned(),
        folder if is_folder(path) => format!("{folder}/"),
        _ => joined,
    })
}

pub(crate) fn is_folder(path: &str) -> bool {
    path.ends_with('/')
}

/// Whether `path` is in `folder` at any depth, or is that folder's own entry.
pub(crate) fn is_below(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder.trim_end_matches('/'));
    rest.is_some_and(|rest| rest.starts_with('/'))
}

pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.get(1..2) == Some(":")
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

/// A pattern of paths. Letter case is ignored, as on Windows and macOS.
pub(crate) struct Glob(String);

impl Glob {
    /// `pattern` as seen from the folder of the file `from`.
    pub(crate) fn new(from: &str, pattern: &str) -> Result<Self, String> {
        /// Each combination of alternatives is tried in turn.
        const COMMAS: usize = 12;
        let escape = |c: char| "*?[]{},!".contains(c).then_some('\\').into_iter().chain([c]);
        let whole = join(&from.chars().flat_map(escape).collect::<String>(), pattern)
            .ok_or_else(|| format!("`{pattern}` is outside the project"))?;
        if pattern.matches(',').count() > COMMAS {
            return Err(format!("`{pattern}` has more than the limit of {COMMAS} commas"));
        }
        let whole = format!("{}{whole}", if whole.starts_with('!') { "\\" } else { "" });
        fast_glob::validate(&whole).map_err(|error| format!("`{pattern}` is no glob: {error}"))?;
        Ok(Self(whole.to_lowercase()))
    }

    pub(crate) fn is_match(&self, path: &str) -> bool {
        fast_glob::glob_match(&self.0, path.to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn a_glob_starts_from_a_folder_whose_name_is_only_a_name() {
        let matches = |from, pattern, path| Glob::new(from, pattern).unwrap().is_match(path);
        assert!(matches("[old] {a}/p.yarnproject", "**/*.yarn", "[old] {a}/Act/A.YARN"));
        assert!(matches("", "scripts\\*.{dlg,yarn}", "scripts/a.yarn"));
        assert!(!matches("", "scripts/*", "scripts/old/a.dlg"));
        assert!(matches("", "!*.dlg", "!a.dlg") && !matches("", "!*.dlg", "a.yarn"));
        for bad in ["../*.dlg", "[a", &"{a,b}".repeat(40)] {
            assert!(Glob::new("", bad).is_err(), "{bad}");
        }
    }
}
