//! `cueline-editor PATH`

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

/// Edit a .dialogue.ron database, or see a map of any other script, beside a live preview.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// A .dialogue.ron database (which need not exist yet), any other script, or a project's folder
    path: Option<PathBuf>,
    /// The size of the window
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1440x860", value_parser = size)]
    size: (u16, u16),
    /// Where unsaved work is kept in case of a crash [default: in the user's state folder]
    #[arg(long, value_name = "FOLDER")]
    drafts: Option<PathBuf>,
    /// What opens a card's file, as in "code" or "myeditor {file}:{line}" [default: VISUAL, EDITOR or code]
    #[arg(long, value_name = "COMMAND")]
    text_editor: Option<String>,
}

fn size(text: &str) -> Result<(u16, u16), &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (320..=8192).contains(side));
    let size = text.split_once('x').and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or("write it as 1280x720, with sides from 320 to 8192")
}

fn default_drafts() -> PathBuf {
    let own = directories::ProjectDirs::from("", "", "cueline-editor");
    let state = own.as_ref().map(|own| own.state_dir().unwrap_or(own.data_local_dir()));
    state.map_or_else(|| std::env::temp_dir().join("cueline-editor-drafts"), |it| it.join("drafts"))
}

fn main() {
    let Arguments { path, size, drafts, text_editor } = Arguments::parse();
    let refuse = |why: String| Arguments::command().error(ErrorKind::Io, why).exit();
    if let Some(path) = path.as_ref().filter(|it| !it.exists() && !cueline_editor::is_database(it))
    {
        refuse(format!(
            "there is no {}; a new database's name ends in .dialogue.ron",
            path.display()
        ));
    }
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|it| it.is_empty()) {
        refuse("there is no display".into());
    }
    let drafts = drafts.unwrap_or_else(default_drafts);
    let mut editor = cueline_editor::Editor::new(path.as_deref(), drafts);
    if let Some(command) = text_editor {
        editor.set_text_editor(command);
    }
    cueline_editor::run(editor, size);
}
