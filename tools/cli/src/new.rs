//! `cueline new`.

use std::path::{Path, PathBuf};

use cueline::tools;

use crate::exit::{Exit, note};
use crate::workspace::{write_in, write_over};

/// Has VS Code offer the extension to whoever opens the folder.
const RECOMMENDATION: &str = r#"{
  // `npm run package`, in tools/vscode of Cueline's source, makes its .vsix.
  "recommendations": ["cueline.cueline"]
}
"#;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder to make. No file that is already in it is replaced
    dir: PathBuf,
    /// Put a small macroquad game around the project
    #[arg(long)]
    game: bool,
    /// Start a visual novel, with backdrops, figures and music
    #[arg(long, conflicts_with = "game")]
    novel: bool,
    /// Have the game use Cueline from this checkout [default: the one that this command was built
    /// from, or else the registry]
    #[arg(long, value_name = "DIR", requires = "game")]
    cueline_path: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let dir = &options.dir;
    let drafts = if options.game {
        let given = options.cueline_path.as_ref().map(|path| {
            checkout(path)
                .ok_or_else(|| Exit::Usage(format!("{} is no checkout of Cueline", path.display())))
        });
        let own = || checkout(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
        let whole = std::path::absolute(dir).unwrap_or_default();
        let name = whole.file_name().unwrap_or_default().to_string_lossy();
        tools::new_game(&name, given.transpose()?.or_else(own).as_deref())
    } else if options.novel {
        tools::new_novel()
    } else {
        tools::new_project()
    };
    if let Some(taken) =
        drafts.iter().map(|it| dir.join(&it.path)).find(|it| it.symlink_metadata().is_ok())
    {
        return Err(Exit::Usage(format!(
            "{} is already there, so nothing was written",
            taken.display()
        )));
    }
    drafts.iter().try_for_each(|draft| write_in(dir, &draft.clone().replacing(None)))?;
    // A list that the folder has already is the user's own.
    let list = dir.join(".vscode").join("extensions.json");
    if list.symlink_metadata().is_err() {
        let unwritten = |error| Exit::Write(list.display().to_string(), error);
        std::fs::create_dir_all(dir.join(".vscode")).map_err(unwritten)?;
        write_over(&list, None, RECOMMENDATION)?;
    }
    let next = if options.game { "cargo run" } else { "cueline preview ." };
    note(format_args!("made {}; go there and run `{next}`", dir.display()));
    Ok(())
}

fn checkout(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|root| root.join("runtime/Cargo.toml").exists())
}
