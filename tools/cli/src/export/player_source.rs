//! Finds the source of the player that is in this very `cueline`, to build it for the web.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum PlayerSource {
    /// A checkout, or Cargo's own copy of a repository or a package.
    Folder(PathBuf),
    Git {
        url: String,
        revision: String,
    },
    /// The default registry.
    Registry,
}

impl PlayerSource {
    /// The folder that the player was compiled from. Cargo clears out its copies after some weeks,
    /// and then this is where Cargo's record says that `cueline` was installed from.
    pub(super) fn find() -> Option<Self> {
        let folder = Path::new(cueline_player::SOURCE_FOLDER);
        if folder.join("Cargo.toml").is_file() {
            return Some(Self::Folder(folder.to_owned()));
        }
        let record = std::env::current_exe().ok()?.parent()?.parent()?.join(".crates.toml");
        Self::in_record(&std::fs::read_to_string(record).ok()?)
    }

    /// Reads a key such as `cueline-cli 0.1.0 (git+URL?branch=main#REVISION)`.
    fn in_record(record: &str) -> Option<Self> {
        let own = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (");
        let record: Table = record.parse().ok()?;
        let mut keys = record.get("v1")?.as_table()?.keys();
        let source = keys.find_map(|key| key.strip_prefix(own)?.strip_suffix(')'))?;
        match source.split_once('+')? {
            ("git", place) => {
                let (url, revision) = place.rsplit_once('#')?;
                Some(Self::Git { url: url.split('?').next()?.into(), revision: revision.into() })
            }
            ("registry", index) if index.ends_with("/crates.io-index") => Some(Self::Registry),
            _ => None,
        }
    }

    /// How a manifest depends on it.
    pub(super) fn dependency(&self) -> Value {
        let keys = match self {
            Self::Folder(folder) => vec![("path", folder.to_string_lossy().into_owned())],
            Self::Git { url, revision } => vec![("git", url.clone()), ("rev", revision.clone())],
            Self::Registry => vec![("version", concat!("=", env!("CARGO_PKG_VERSION")).into())],
        };
        Value::Table(keys.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }

    /// The versions of the dependencies that it was tested with: a package's own, or its workspace's.
    pub(super) fn lock_file(&self) -> Option<PathBuf> {
        let Self::Folder(folder) = self else { return None };
        folder.ancestors().take(3).map(|it| it.join("Cargo.lock")).find(|it| it.is_file())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dependency(source: &str) -> Option<String> {
        let version = env!("CARGO_PKG_VERSION");
        let record = format!(
            "[v1]\n\"cueline-cli-extras {version} (git+https://example.org/other#1)\" = []\n\
             \"cueline-cli {version} ({source})\" = [\"cueline\"]\n"
        );
        PlayerSource::in_record(&record).map(|source| source.dependency().to_string())
    }

    #[test]
    fn the_record_of_an_install_names_the_same_source() {
        let git = dependency("git+https://example.org/cueline?branch=main#0123abcd");
        assert_eq!(git.unwrap(), r#"{ git = "https://example.org/cueline", rev = "0123abcd" }"#);
        let package = dependency("registry+https://example.org/crates.io-index").unwrap();
        assert_eq!(package, format!(r#"{{ version = "={}" }}"#, env!("CARGO_PKG_VERSION")));
    }

    #[test]
    fn a_source_that_cannot_be_had_again_is_not_guessed() {
        assert_eq!(dependency("path+file:///gone/tools/cli"), None);
        assert_eq!(dependency("sparse+https://example.org/studio/"), None);
    }
}
