//! `cueline play`.

mod player;
mod screen;
mod session;

use std::path::{Path, PathBuf};

use cueline::{Code, Director, Recorder, Save, Stage};
use cueline_hotreload::Watcher;
use player::{Player, Policy};
use screen::Screen;
use session::Session;

use crate::exit::{Exit, note};
use crate::host::{self, Assignment};
use crate::workspace::{Root, Workspace, has_ending, read_file, write_over};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A project's folder, or one script
    path: PathBuf,
    /// A script, script/node, a unique node, or a graph conversation's title or id
    #[arg(long, value_name = "NAME")]
    start: Option<String>,
    /// Play unattended, picking these rows (from 1, disabled rows counted)
    #[arg(long, value_name = "ROWS", value_delimiter = ',')]
    choose: Vec<usize>,
    /// Play unattended, picking among enabled rows once --choose runs out
    #[arg(long)]
    policy: Option<Policy>,
    /// Stop after so many lines, menus, commands and ends
    #[arg(long, value_name = "N")]
    max_events: Option<u64>,
    /// Seed the random generator [default: 0, or the save's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Set a variable first: a number, true, false or else text
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Assignment>,
    /// Make a function return a constant
    #[arg(long, value_name = "FUNCTION=VALUE")]
    stub: Vec<Assignment>,
    /// Play a translation
    #[arg(long, value_name = "L")]
    locale: Option<String>,
    /// Write a save on stopping
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Resume a save
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Write what was played as a .testplan
    #[arg(long, value_name = "FILE", conflicts_with_all = ["load", "watch"])]
    record: Option<PathBuf>,
    /// Reload on change while waiting for input
    #[arg(long)]
    watch: bool,
    /// Write one JSON event a line to standard output
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(options: &Options) -> Result<(), Exit> {
    let workspace = Workspace::load(&options.path)?;
    if options.save.is_some() && options.save == options.record {
        return Err(Exit::Usage("--save and --record each need a file of their own".into()));
    }
    let is_save = |path: &Path| read_file(path).is_ok_and(|it| Save::from_json("", &it).is_ok());
    workspace.check_output(options.save.as_deref(), is_save)?;
    workspace.check_output(options.record.as_deref(), |path| has_ending(path, "testplan"))?;
    // A session can last for hours, in which the game may save, or a writer edit the plan.
    let [old_save, old_plan] =
        [&options.save, &options.record].map(|it| std::fs::read(it.as_ref()?).ok());
    let Workspace { root, folder, project } = workspace;
    host::warn_of_stubs(&project, &options.stub);
    let mut director = host::director(project, &options.stub);
    prepare(options, &mut director, &root)?;
    let watcher = options
        .watch
        .then(|| Watcher::new(folder))
        .transpose()
        .map_err(|error| Exit::Usage(error.message))?;
    let player = Player::new(&options.choose, options.policy, options.seed.unwrap_or(0), watcher);
    let mut session = Session {
        director,
        root,
        player,
        screen: Screen::new(options.json),
        recorder: recorder(options),
        left: options.max_events,
    };
    let outcome = session.play();
    // A session that broke off is still worth keeping, unless the story itself is stuck.
    if let Some(path) = options.save.as_ref().filter(|_| !matches!(outcome, Err(Exit::Content))) {
        write_over(path, old_save.as_deref(), session.director.save().to_json())?;
    }
    if let Some(path) = &options.record {
        write_over(path, old_plan.as_deref(), session.recorder.to_string())?;
    }
    outcome
}

/// Loads the save, sets the variables, and starts a conversation unless the save has one.
fn prepare(options: &Options, director: &mut Director, root: &Root) -> Result<(), Exit> {
    options.locale.iter().try_for_each(|locale| host::choose_locale(director, locale))?;
    if let Some(path) = &options.load {
        let save = read_save(&path.to_string_lossy(), &read_file(path)?).map_err(|refusal| {
            note(refusal);
            Exit::Content
        })?;
        root.show(&director.restore(&if options.start.is_some() {
            save.without_conversations()
        } else {
            save
        }));
        host::stand_in(director);
    }
    if let Some(seed) = options.seed {
        director.set_seed(seed);
    }
    host::assign(director, &options.set)?;
    if director.is_active(Stage::MAIN) {
        return Ok(());
    }
    if options.start.is_none() {
        root.show(&cueline::tools::check_default_start(director.project()));
    }
    match director.play(options.start.as_deref().unwrap_or_default(), &mut ()) {
        Ok(_) => Ok(()),
        Err(errors) => match errors.diagnostics() {
            [unknown] if unknown.code == Code::UnknownNode => Err(Exit::usage(unknown)),
            missing => {
                root.show(missing);
                note(
                    "to stand in for the game, use --set and --stub, or declare these in cueline.toml",
                );
                Err(Exit::Content)
            }
        },
    }
}

/// Reads a save of ours, or one that bevy_talks wrote.
fn read_save(name: &str, bytes: &[u8]) -> Result<Save, cueline::Diagnostic> {
    if name.to_ascii_lowercase().ends_with(".ron") {
        cueline::talks::import_save(name, bytes)
    } else {
        Save::from_json(name, bytes)
    }
}

fn recorder(options: &Options) -> Recorder {
    let mut recorder = Recorder::new();
    if let Some(seed) = options.seed {
        recorder.seed(seed);
    }
    if let Some(locale) = &options.locale {
        recorder.locale(locale);
    }
    options.stub.iter().for_each(|stub| recorder.stub(&stub.name, &stub.value));
    options.set.iter().for_each(|set| recorder.set(&set.name, &set.value));
    recorder.start(options.start.as_deref().unwrap_or_default());
    recorder
}
