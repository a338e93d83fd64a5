//! `cueline preview` and `cueline shot`: the real presenter, with no game behind it.

pub(crate) mod preview;
mod set;
pub(crate) mod shot;
mod starts;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use cueline::staging::Staging;
use cueline::{Director, Errors, Line, Stage, inspect};
use cueline_presenters::Shape;

use crate::exit::Exit;
use crate::host::{self, Assignment};

/// The longest side of a window or a picture, in pixels.
const LONGEST_SIDE: u16 = 8192;

/// What to show, and how.
#[derive(clap::Args)]
struct Scene {
    /// A project's folder, or one script
    path: PathBuf,
    /// A script, script/node, a unique node, or a graph conversation's title or id
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    /// Start at what a script shows at this line of its file
    #[arg(long, value_name = "FILE:LINE", conflicts_with = "start")]
    line: Option<SourceLine>,
    /// A theme of the project's, in place of the manifest's
    #[arg(long, value_name = "FILE")]
    theme: Option<PathBuf>,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "960x540")]
    size: Size,
    /// Give speakers bubbles: at their figures, or without staging over stand-ins
    #[arg(long)]
    bubbles: bool,
    /// Show a translation
    #[arg(long, value_name = "L")]
    locale: Option<String>,
    /// Set a variable first: a number, true, false or else text
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Assignment>,
    /// Make a function return a constant
    #[arg(long, value_name = "FUNCTION=VALUE")]
    stub: Vec<Assignment>,
}

impl Scene {
    /// Stands in for the game, and puts on the locale and the variables.
    fn prepare(&self, director: &mut Director) -> Result<(), Exit> {
        host::warn_of_stubs(director.project(), &self.stub);
        host::equip(director, &self.stub);
        self.locale.iter().try_for_each(|locale| host::choose_locale(director, locale))?;
        host::assign(director, &self.set)
    }

    fn theme_file(&self, root: &Path) -> Option<String> {
        self.theme.as_deref().map(|file| inside(root, file))
    }

    fn play(&self, director: &mut Director, root: &Path) -> Result<(), Errors> {
        match &self.line {
            Some(SourceLine { file, line }) => {
                Ok(inspect::play_from(director, Stage::MAIN, &inside(root, file), *line)?)
            }
            None => play(director, self.start.as_deref().unwrap_or_default()),
        }
    }
}

/// Plays from a start, with the stage as a player would find it there.
fn play(director: &mut Director, start: &str) -> Result<(), Errors> {
    director.play(start, &mut ())?;
    inspect::set_scene(director);
    Ok(())
}

/// The rule of `--bubbles` for staging, whose figures have their lines in the box unless asked.
fn in_bubble(line: &Line) -> Option<Shape> {
    (line.speaker().is_some() && line.view().is_none()).then_some(Shape::Bubble)
}

fn is_staged(director: &Director) -> bool {
    director.plugin::<Staging>().is_some()
}

/// A project's name for a file, which the user may have given from the project's folder or from their own.
fn inside(root: &Path, file: &Path) -> String {
    let from_here = || {
        let (root, file) = (root.canonicalize().ok()?, file.canonicalize().ok()?);
        Some(file.strip_prefix(root).ok()?.to_owned())
    };
    from_here().as_deref().unwrap_or(file).to_string_lossy().replace('\\', "/")
}

#[derive(Clone)]
struct SourceLine {
    file: PathBuf,
    line: u32,
}

impl FromStr for SourceLine {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed =
            text.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
        parsed.map(|(file, line)| Self { file: file.into(), line }).ok_or("write it as FILE:LINE")
    }
}

#[derive(Clone, Copy)]
struct Size {
    width: u16,
    height: u16,
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or_else(|| format!("write it as 960x540, with at most {LONGEST_SIDE} a side"))
    }
}
