//! `cueline export`: one file that plays a story, as a program or as a page.

mod page;
mod player_source;
mod web_player;

use std::path::{Path, PathBuf};

use cueline::{Diagnostic, Printable, Project, Severity, tools};
use cueline_player::Bundle;

use crate::exit::{Exit, note};
use crate::workspace::{Workspace, has_ending, read_file, write_atomically};
use crate::{check, host, progress};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, one script, or a pack
    path: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write a web page, and not a program. The first time, this builds the web player with Rust
    #[arg(long)]
    web: bool,
    /// Use a web player that is not optimised: quicker to build, but larger and slower
    #[arg(long, requires = "web")]
    debug: bool,
    /// Write nothing, and fail, on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

/// If this program is an export, plays its story and returns how that went.
pub(crate) fn play_own_story() -> Option<Result<(), Exit>> {
    let program = std::env::current_exe().and_then(std::fs::File::open).ok()?;
    let played = match Bundle::at_end_of(program) {
        Ok(bundle) => cueline_player::play_in_window(bundle?),
        Err(damage) => Err(damage.into()),
    };
    Some(played.map_err(|failure| Exit::Failed(failure.to_string())))
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let workspace = Workspace::read(&options.path)?;
    let program = std::env::current_exe()
        .map_err(|error| Exit::Failed(format!("cueline cannot find itself: {error}")))?;
    check_output(options, &workspace, &program)?;
    check_story(options, &workspace)?;
    let Workspace { root, project, .. } = &workspace;
    let pack = progress::during("packing", || project.to_pack()).map_err(|it| root.refuse(&it))?;
    let bundle = Bundle { name: name_of(options, &workspace), pack };

    let mut file = read_file(&program)?;
    if options.web {
        let player = web_player::kept_or_built(&file, options.debug)?;
        file = progress::during("compressing", || page::with_story(player, &bundle))?;
    } else {
        file.append(&mut bundle.to_bytes());
    }
    progress::during("writing", || write_atomically(&options.out, &file))?;
    #[cfg(unix)]
    if !options.web {
        make_executable(&options.out)
            .map_err(|error| Exit::Write(options.out.display().to_string(), error))?;
    }

    let what = if options.web { "a page".into() } else { format!("a program for {}", system()) };
    let size = file.len() as f64 / 1e6;
    note(format_args!("exported {}: {what} ({size:.1} MB)", options.out.display()));
    remarks(options, project, &bundle.name)
        .iter()
        .for_each(|it| note(format_args!("note: {}", Printable(it))));
    Ok(())
}

fn check_output(options: &Options, workspace: &Workspace, program: &Path) -> Result<(), Exit> {
    let out = options.out.as_path();
    let is_page = ["html", "htm"].iter().any(|ending| has_ending(out, ending));
    let fault = match options.web {
        true if !is_page => "a browser knows a page by its name, which must end in .html",
        false if is_page => "that is the name of a page; add --web, or give another name",
        false if cfg!(windows) && !has_ending(out, "exe") => "a program's name must end in .exe",
        _ if out.is_dir() => "that is a folder; name the file to write",
        _ if out
            .canonicalize()
            .is_ok_and(|it| program.canonicalize().is_ok_and(|own| it == own)) =>
        {
            "that is cueline itself; give another name"
        }
        _ => return workspace.check_output(Some(out), |_| false),
    };
    Err(Exit::Usage(format!("{}: {fault}", out.display())))
}

/// Refuses a story that has errors, or that the player could not start.
fn check_story(options: &Options, Workspace { root, project, .. }: &Workspace) -> Result<(), Exit> {
    let mut found = progress::during("checking", || check::problems(project, false));
    if !found.iter().any(Diagnostic::is_error) {
        let refusal = host::director(project.clone(), &[]).play("", &mut ()).err();
        found.extend(refusal.into_iter().flatten());
        let doubt = tools::check_default_start(project);
        found.extend(doubt.map(|it| it.with_help("say where with `start` in cueline.toml")));
    }
    root.show(&found);
    let least = if options.deny_warnings { Severity::Warning } else { Severity::Error };
    if found.iter().any(|problem| problem.severity >= least) { Err(Exit::Content) } else { Ok(()) }
}

/// The name of the project's folder, or of its one file without the ending.
fn name_of(options: &Options, Workspace { folder, .. }: &Workspace) -> String {
    let path = if folder.is_whole() { folder.root() } else { &options.path };
    // `.` and `..` have no name of their own.
    let real = path.canonicalize().ok().filter(|_| path.file_name().is_none());
    let path = real.as_deref().unwrap_or(path);
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.map_or("story".into(), |name| name.to_string_lossy().into_owned())
}

/// Lets whoever may read a file run it.
#[cfg(unix)]
fn make_executable(path: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = path.metadata()?.permissions().mode();
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
}

fn system() -> String {
    let name = match std::env::consts::OS {
        "linux" => "Linux",
        "windows" => "Windows",
        "macos" => "macOS",
        other => other,
    };
    format!("{name} on {}", std::env::consts::ARCH)
}

/// What the writer should know before a tester plays the export.
fn remarks(options: &Options, project: &Project, name: &str) -> Vec<String> {
    let (manifest, mut remarks) = (project.manifest(), Vec::new());
    if cfg!(target_os = "linux") && !options.web {
        remarks.push("it will be silent on a machine without ALSA (libasound.so.2) or without a sound device".into());
    }
    if manifest.player().is_none_or(|keys| keys.id.is_none()) {
        remarks.push(format!(
            "saves are kept under the name `{name}`; if that may change, or another story may have it, give `[player]` an `id` in cueline.toml"
        ));
    }
    if manifest.player().is_none() && project.story().locales().len() > 1 {
        remarks.push("the player's own words are not translated; add `[player]` to cueline.toml, and run `cueline translate`".into());
    }
    let director = cueline::Director::<()>::new(project.clone());
    let functions = manifest.functions().map(|it| it.0).filter(|it| !director.has_function(it));
    let lacking = Vec::from_iter(functions.chain(manifest.variables().map(|it| it.0)));
    if !lacking.is_empty() {
        let names = lacking.join(", ");
        remarks
            .push(format!("there is no game behind it, so these are false, 0 or empty: {names}"));
    }
    if options.web && project.story().has_lua() {
        remarks.push("a page cannot run Lua: there, ChatMapper's conditions are true and its scripts are skipped".into());
    }
    remarks
}
