//! The system's own voice.

#[cfg(target_os = "linux")]
mod dispatcher;
#[cfg(not(target_os = "linux"))]
mod native;

use std::fmt;

use cueline::Failure;
#[cfg(target_os = "linux")]
use dispatcher::Engine;
#[cfg(not(target_os = "linux"))]
use native::Engine;

use super::{Announcement, Speech};

/// The system's voice, which speaks each announcement in its language: Speech Dispatcher on Linux,
/// and the built-in voices on Windows and macOS. Nothing is started before the first announcement.
#[derive(Default)]
pub struct SystemVoice(Engine);

impl SystemVoice {
    /// The voice of a Speech Dispatcher that listens on this socket, in place of the user's own.
    #[cfg(target_os = "linux")]
    pub fn at_socket(path: impl Into<std::path::PathBuf>) -> Self {
        Self(Engine::at(path.into()))
    }
}

impl Speech for SystemVoice {
    fn speak(&mut self, announcement: &Announcement) -> Result<(), Failure> {
        self.0.speak(&announcement.text, announcement.locale)
    }

    fn is_speaking(&mut self) -> Result<bool, Failure> {
        self.0.is_speaking()
    }

    fn stop(&mut self) {
        self.0.stop();
    }
}

impl fmt::Debug for SystemVoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SystemVoice").finish_non_exhaustive()
    }
}
