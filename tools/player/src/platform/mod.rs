//! What differs between a program and a web page.

#[cfg(target_arch = "wasm32")]
pub(crate) mod browser;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod desktop;

use std::io;

/// Where one story's saves are kept, and how a file gets to the tester.
pub trait Platform {
    /// What was last written under a name, if anything was.
    ///
    /// # Errors
    /// The system refuses.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Keeps text under a name. Whatever happens, the name has the old text or the new one, whole.
    ///
    /// # Errors
    /// The system refuses, or has no room.
    fn write(&mut self, name: &str, text: &[u8]) -> io::Result<()>;

    /// Gives the tester a file, and returns where to look for it.
    ///
    /// # Errors
    /// The system refuses, or has no room.
    fn hand_over(&mut self, name: &str, text: &str) -> io::Result<String>;

    /// Asks for text in a field of the platform's own, which has its keyboards and input methods.
    fn prompt(&mut self, _question: &str) -> Prompted {
        Prompted::Unsupported
    }

    /// Shows the story's title outside the picture, as on a browser's tab.
    fn show_title(&mut self, _title: &str) {}

    /// Whether the window can fill the screen. A page cannot on some phones, or in some frames.
    fn can_fill_screen(&self) -> bool {
        true
    }

    /// Whether there is a program to quit. A page is closed instead.
    fn can_quit(&self) -> bool {
        true
    }
}

/// What came of [`Platform::prompt`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Prompted {
    /// The platform has no field, so the player shows its own.
    Unsupported,
    /// What was typed, which is nothing if the tester cancelled.
    Text(String),
}
