//! The visual editor of Cueline. This is a library only so that its tests and benchmarks can drive
//! it without a window.
//!
//! | Module | Job |
//! |---|---|
//! | `document` | A database, the commands that change it, and undo |
//! | `file` | Saving it, and keeping drafts |
//! | `session` | One open file, compiled with its project as it changes |
//! | `preview` | The real director and presenter |
//! | `text_editor` | Opening a file at a line in another program |
//! | `ui` | Panels, which only read and issue actions |
//! | `editor` | One frame: the panels, then their actions |
//! | `window` | egui's input and meshes, through macroquad |

mod document;
mod editor;
mod file;
mod preview;
mod session;
mod text_editor;
mod ui;
mod window;

#[doc(hidden)]
pub use {editor::Editor, file::is_database, window::run};
