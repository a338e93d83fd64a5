//! `cueline shot`.

use std::path::PathBuf;
use std::time::Duration;

use cueline::staging::Staging;
use cueline::{
    Code, ConversationId, Declaration, Director, Errors, EventKind, Phase, Plugin, Severity, Stage,
};
use cueline_presenters::{Presenter, Presses, Theme, Viewport};
use macroquad::math::vec2;

use super::set::{BARE_STAGE, SKY, Set};
use super::{Scene, in_bubble, is_staged};
use crate::exit::Exit;
use crate::workspace::{Root, Workspace, has_ending, write_atomically};

/// The steps in which time passes until a line is typed, and the most of them.
const STEP: Duration = Duration::from_millis(50);
const MOST_STEPS: usize = 12_000;
/// The time after that, for the last glyph and the frame to come to rest.
const SETTLING: Duration = Duration::from_millis(400);

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    scene: Scene,
    /// Seconds since the line appeared [default: once it is typed and the stage is still]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The PNG file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number = text.parse().ok().filter(|seconds| *seconds <= 3600.0);
    number.and_then(|it| Duration::try_from_secs_f64(it).ok()).ok_or("give from 0 to 3600 seconds")
}

/// Keeps a line that would move on by itself.
struct Hold;

impl Plugin for Hold {
    fn declare(&self) -> Declaration {
        Declaration::new("cueline-shot")
    }

    fn hold(&self, _: ConversationId) -> Duration {
        Duration::from_secs(86_400)
    }
}

pub(crate) fn run(Options { scene, time, out }: &Options) -> Result<(), Exit> {
    if out.extension().is_some() && !has_ending(out, "png") {
        return Err(Exit::Usage("the picture is a PNG, so its name must end in .png".into()));
    }
    let Workspace { root, folder, project } = Workspace::load(&scene.path)?;
    let refuse = |errors| refusal(&errors, &root);
    let mut presenter = Presenter::new(Theme::default());
    presenter.set_theme_file(scene.theme_file(folder.root()).as_deref());
    root.show(&Errors::among(presenter.reload(&project)).map_err(refuse)?);
    let mut director = Director::new(project);
    scene.prepare(&mut director)?;
    director.add_plugin(Hold);
    scene.play(&mut director, folder.root()).map_err(refuse)?;
    if scene.start.is_none() && scene.line.is_none() {
        cueline::tools::check_default_start(director.project())
            .into_iter()
            .for_each(crate::exit::note);
    }

    let size = vec2(scene.size.width.into(), scene.size.height.into());
    let (window, mut set) = (Viewport::new(size, 1.0), Set::default());
    presenter.set_window(window);
    let has_set = !is_staged(&director);
    if scene.bubbles && !has_set {
        presenter.route(in_bubble);
    }
    let mut pass = |time: Duration| {
        let events = presenter.update(&mut director, time, &Presses::default(), &mut ());
        if scene.bubbles && has_set && set.admit(&events) {
            set.paint(window, presenter.actors_mut());
            presenter.lay_out_again();
        }
        for event in events {
            if let EventKind::Diagnostic(problem) = event.kind {
                root.show([&problem]);
            }
        }
        let is_moving = director.plugin().is_some_and(Staging::is_moving);
        director.view(Stage::MAIN).map(|view| (view.phase(), is_moving))
    };
    let mut pass_while = |goes_on: fn((Phase, bool)) -> bool| {
        (0..MOST_STEPS)
            .any(|step| !pass(if step == 0 { Duration::ZERO } else { STEP }).is_some_and(goes_on))
    };
    pass_while(|(phase, _)| phase == Phase::Busy);
    if time.is_none() {
        pass_while(|(phase, is_moving)| phase == Phase::Typing || is_moving);
    }
    if pass(time.unwrap_or(SETTLING)).is_none() {
        return Err(Exit::Usage("the conversation is over by then, so it shows nothing".into()));
    }

    if has_set {
        set.paint(window, presenter.actors_mut());
    } else {
        set.canvas.begin(window);
    }
    let (mut picture, mut png) =
        (set.canvas.screenshot(if has_set { SKY } else { BARE_STAGE }), Vec::new());
    let canvas = presenter.paint(&mut director);
    canvas.draw_over(&mut picture);
    root.show(&Vec::from_iter(canvas.take_problems()));
    picture.write_png(&mut png)?;
    write_atomically(out, png)
}

/// A start, line or theme that the project lacks is wrong usage. Anything else is the content's fault.
fn refusal(errors: &Errors, root: &Root) -> Exit {
    let mut fatal = errors.diagnostics().iter().filter(|it| it.severity == Severity::Error);
    let is_absent = |code| matches!(code, Code::UnknownNode | Code::Missing);
    match fatal.find(|it| is_absent(it.code) && it.excerpt.is_none()) {
        Some(missing) => Exit::usage(missing),
        None => {
            root.show(errors.diagnostics());
            Exit::Content
        }
    }
}
