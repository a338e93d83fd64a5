//! The command line.

use std::path::{Path, PathBuf};

use cueline::Folder;

/// Lantern Pier, the Cueline demo. Edit anything in its data folder while it runs.
#[derive(Default, clap::Parser)]
pub(crate) struct Options {
    /// Another copy of dialogue-data
    data: Option<PathBuf>,
    /// Start with this conversation, in place of the opening
    #[arg(long, value_name = "NAME")]
    pub(crate) start: Option<String>,
    /// Where F5 saves [default: beside the program]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Start with everything spoken aloud, as the key V does
    #[arg(long)]
    pub(crate) self_voicing: bool,
    /// Print each line, menu, command, problem and announcement
    #[arg(long)]
    pub(crate) trace: bool,
    /// Rebuild and reload the plugin, or this copy of it, whenever its source is saved
    #[cfg(feature = "dylib")]
    #[arg(long, value_name = "CRATE", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = concat!(env!("CARGO_MANIFEST_DIR"), "/plugin"))]
    pub(crate) live: Option<PathBuf>,
}

fn beside_the_program(name: &str) -> PathBuf {
    std::env::current_exe().unwrap_or_default().with_file_name(name)
}

impl Options {
    /// A page has no command line, and so its download has no parser for one.
    pub(crate) fn read() -> Self {
        if cfg!(target_arch = "wasm32") { Self::default() } else { clap::Parser::parse() }
    }

    /// The folder that was named, or the folder or pack beside the program or its page, or the one in the source tree.
    pub(crate) fn data(&self) -> PathBuf {
        const NAME: &str = "dialogue-data";
        if cfg!(target_arch = "wasm32") {
            return NAME.into();
        }
        let shipped = || Some(beside_the_program(NAME)).filter(|it| Folder::open(it).is_ok());
        let in_source = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(NAME);
        self.data.clone().or_else(shipped).unwrap_or_else(in_source)
    }

    pub(crate) fn save(&self) -> PathBuf {
        self.save.clone().unwrap_or_else(|| beside_the_program("lantern-pier.save"))
    }
}
