//! The player as a program, with its saves in the user's own folder.

use std::io;
use std::path::PathBuf;

use cueline::Failure;
use cueline::tools::write_atomically;
use directories::{BaseDirs, UserDirs};

use super::Platform;
use crate::{Bundle, Player, stored, window};

/// Keeps a story's files in a folder.
#[derive(Debug, Clone)]
pub struct Desktop {
    /// The folder of the saves. It is made by the first write.
    pub saves: PathBuf,
    /// The folder in which the tester is given files, if it can be written.
    pub downloads: Option<PathBuf>,
}

impl Desktop {
    /// The user's own folders, for the story with this id.
    fn of_user(id: &str) -> Result<Self, Failure> {
        let base = BaseDirs::new().ok_or("there is no home folder to keep saves in")?;
        let named = UserDirs::new().and_then(|it| it.download_dir().map(Into::into));
        Ok(Self {
            saves: base.data_dir().join("cueline").join("stories").join(stored::file_name(id)),
            downloads: named.or_else(|| Some(base.home_dir().join("Downloads"))),
        })
    }
}

impl Platform for Desktop {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match std::fs::read(self.saves.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some),
        }
    }

    fn write(&mut self, name: &str, text: &[u8]) -> io::Result<()> {
        std::fs::create_dir_all(&self.saves)?;
        write_atomically(&self.saves.join(name), text)
    }

    fn hand_over(&mut self, name: &str, text: &str) -> io::Result<String> {
        let path = match self.downloads.as_ref().map(|folder| folder.join(name)) {
            Some(path) if write_atomically(&path, text.as_bytes()).is_ok() => path,
            _ => self.write(name, text.as_bytes()).map(|()| self.saves.join(name))?,
        };
        Ok(path.display().to_string())
    }
}

/// Plays a story in a window, until that is closed.
///
/// # Errors
/// The story is damaged, or there is no display or no home folder.
pub fn play_in_window(bundle: Bundle) -> Result<(), Failure> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty()) {
        return Err("this story plays in a window, and there is no display".into());
    }
    window::run(Player::new(bundle, Desktop::of_user)?);
    Ok(())
}
