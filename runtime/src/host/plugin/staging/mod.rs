//! Staging: the plugin that keeps what is on stage. It draws and plays nothing itself.

mod motion;

use std::sync::Arc;
use std::time::Duration;

use motion::Motion;

use crate::base::color::Color;
use crate::base::key::Key;
use crate::host::plugin::{Context, Declaration, Plugin};
use crate::model::command::{Command, Failure, HandlerKind, Life, Mode};
use crate::model::controls::{ConversationId, Stage};
use crate::model::event::{Event, EventKind};
use crate::model::line::Line;
use crate::model::staging::{Channel, Direction, Figure, Scene, Setup, Verb};

/// The crossfade after a skip, a restore or a reload: too short to wait for, too long to click.
const QUICK_CROSSFADE: Duration = Duration::from_millis(250);
/// For how long a figure goes on talking after a letter of its line has appeared.
const BREATH: Duration = Duration::from_millis(120);
/// How many of the latest lines and choices it remembers.
const TRAIL: usize = 256;

/// The plugin behind the commands `backdrop`, `show`, `hide`, `move`, `shake`, `fade`, `music` and
/// `ambience`. A director has it whenever its project's manifest has `[staging]`.
///
/// The presenters draw it. Its methods are for a game that asks what is on stage, or draws that itself.
///
/// ```
/// use cueline::staging::Staging;
/// use cueline::{Changes, Director, Project};
///
/// let files = Changes::new()
///     .write("cueline.toml", "[staging]")
///     .write("quay.dlg", ":: quay\ndo show who=oda place=left\nThe tide is out.\n");
/// let mut director = Director::new(Project::new(files)?);
/// director.play("quay", &mut ())?;
/// director.update(1.0, &mut ());
/// let scene = director.plugin::<Staging>().unwrap().scene();
/// assert_eq!(scene.figure("oda").unwrap().place, "left");
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug)]
pub struct Staging {
    pub(crate) setup: Arc<Setup>,
    scene: Scene,
    motion: Motion,
    is_motion_reduced: bool,
    /// The conversation that it follows. After a restore it is none, so that the end of the one
    /// that was replaced does nothing to the restored scene.
    conversation: Option<ConversationId>,
    /// For how much longer the speaker counts as talking.
    breath: Duration,
    /// The keys of the latest lines and choices of that conversation, each once, the latest last.
    pub(crate) trail: Vec<Key>,
}

/// A figure as it is to be drawn now.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose<'a> {
    /// Who it is, and with which face.
    pub figure: &'a Figure,
    /// The middle of its bottom edge, as shares of the screen's width and height from the top left.
    pub at: [f32; 2],
    /// Its height, as a share of the screen's.
    pub height: f32,
    /// From 0 to 1, as it comes and goes.
    pub opacity: f32,
    /// What to multiply its colours by. It is below 1 while someone else speaks.
    pub brightness: f32,
    /// Whether it has the latest line.
    pub is_speaker: bool,
    /// Whether its words are appearing at this moment. It is false in a pause.
    pub is_talking: bool,
}

impl Staging {
    /// The name under which it is declared, and saved.
    pub const NAME: &str = "cueline.staging";

    pub(crate) fn new(setup: Arc<Setup>) -> Self {
        let (scene, motion, is_motion_reduced, conversation, breath, trail) = Default::default();
        Self { setup, scene, motion, is_motion_reduced, conversation, breath, trail }
    }

    /// What is on stage once every move and fade is over.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Whether a command of this name is staging's. One that the manifest declares is the game's.
    pub fn has_command(&self, name: &str) -> bool {
        self.setup.verb(HandlerKind::Command, name).is_some()
    }

    /// Empties the stage at once, as for a new game. The end of a conversation does not.
    pub fn clear(&mut self) {
        self.replace_scene(Scene::default());
    }

    /// With reduced motion, pictures change at once and nothing shakes. Scripts wait as long as ever.
    pub fn set_reduced_motion(&mut self, is_reduced: bool) {
        self.is_motion_reduced = is_reduced;
        if is_reduced {
            self.motion.settle();
        }
    }

    /// Whether a picture is moving, fading or shaking.
    pub fn is_moving(&self) -> bool {
        self.motion.is_moving()
    }

    /// The name and the opacity of each backdrop, from back to front. There are several in a dissolve.
    pub fn backdrops(&self) -> impl Iterator<Item = (&str, f32)> {
        self.motion.backdrops.iter().map(|(name, opacity)| (name.as_str(), opacity.value()))
    }

    /// The figures from back to front, with those who are on their way out.
    pub fn poses(&self) -> impl Iterator<Item = Pose<'_>> {
        let speaker = self.scene.speaker();
        self.motion.figures.iter().map(move |moving| {
            let (figure, [x, y, scale]) = (&moving.figure, moving.place.map(|it| it.value()));
            let own_height = self.setup.figures.get(&figure.name).and_then(|it| it.height);
            let is_speaker = speaker.is_some_and(|speaker| speaker.name == figure.name);
            Pose {
                figure,
                at: [x, y],
                height: own_height.unwrap_or(self.setup.height) * scale,
                opacity: moving.opacity.value(),
                brightness: moving.brightness.value(),
                is_speaker,
                is_talking: is_speaker && !self.breath.is_zero(),
            }
        })
    }

    /// The colour to draw over the backdrop and the figures. It is clear unless the screen is faded.
    pub fn fade(&self) -> Color {
        self.motion.fade()
    }

    /// How far a shake has moved the backdrop and the figures, as shares of the screen's height.
    pub fn shake(&self) -> [f32; 2] {
        self.motion.shake()
    }

    /// The channel, name and volume of each sound that is to loop now, with those that are fading out.
    pub fn tracks(&self) -> impl Iterator<Item = (Channel, &str, f32)> {
        self.motion.tracks.iter().map(|(channel, name, it)| (*channel, name.as_str(), it.value()))
    }

    /// Cuts to another scene.
    pub(crate) fn replace_scene(&mut self, scene: Scene) {
        self.scene = scene;
        self.motion.follow_pictures(&self.scene, &self.setup, Duration::ZERO, None);
        self.motion.follow_sounds(&self.scene, QUICK_CROSSFADE);
        self.motion.settle();
    }

    /// Takes the manifest's `[staging]` after an edit. Figures go to where their places now are.
    pub(crate) fn set_setup(&mut self, setup: Arc<Setup>) {
        self.setup = setup;
        self.follow(Duration::ZERO, None);
    }

    fn follow(&mut self, time: Duration, entrance: Option<&str>) {
        self.motion.follow_pictures(&self.scene, &self.setup, time, entrance);
        if self.is_motion_reduced {
            self.motion.settle();
        }
    }

    fn perform(&mut self, command: &Command) -> Result<Life, Failure> {
        let verb = Verb::named(command.name()).ok_or("it is none of staging's")?;
        let (direction, time) = Direction::read(verb, command, &self.setup)?;
        self.scene.direct(&direction, &self.setup)?;
        let is_watched = command.mode() == Mode::Play && !command.is_resumed();
        let mut entrance = None;
        match &direction {
            Direction::Play(..) => {
                let time = if is_watched { time } else { time.min(QUICK_CROSSFADE) };
                self.motion.follow_sounds(&self.scene, time);
                // In Yarn every command blocks, and no line should wait for a crossfade.
                return Ok(Life::Instant);
            }
            Direction::Show { from, .. } => entrance = from.as_deref(),
            Direction::Hide { who, to: Some(to) } => {
                let figures = self.motion.figures.iter_mut();
                figures
                    .filter(|own| who.as_ref().is_none_or(|who| *who == own.figure.name))
                    .for_each(|own| own.walk(self.setup.place(to), time));
            }
            Direction::Shake(amount) => self.motion.start_shake(*amount, time),
            _ => {}
        }
        self.follow(time, entrance);
        if !is_watched {
            self.motion.settle();
        }
        Ok(if is_watched && !time.is_zero() { Life::For(time) } else { Life::Instant })
    }

    fn begin_line(&mut self, line: &Line) {
        self.scene.begin_line(line);
        self.breath = Duration::ZERO;
    }

    fn remember(&mut self, step: Key) {
        self.trail.retain(|key| *key != step);
        self.trail.push(step);
        self.trail.drain(..self.trail.len().saturating_sub(TRAIL));
    }

    /// Follows an event of the main stage's conversation.
    fn hear(&mut self, event: &EventKind) {
        match event {
            EventKind::Started { .. } => self.trail.clear(),
            EventKind::Tick(_) => return self.breath = BREATH,
            EventKind::Line(line) => {
                self.remember(line.id().key);
                self.begin_line(line);
            }
            EventKind::Marker { tag, .. } if tag.name() == "expression" => {
                self.scene.mark_expression(tag.properties().text("expression"));
            }
            EventKind::LineChanged(line) => self.scene.reword_line(line),
            EventKind::Left => self.scene.leave_line(),
            // Play passes a menu that has nothing to choose, so its prompt is never read.
            EventKind::Menu(menu)
                if !menu.prompt.text().is_empty() && menu.options.iter().any(|it| it.enabled) =>
            {
                self.begin_line(&menu.prompt);
            }
            EventKind::Question(question) => self.begin_line(&question.prompt),
            EventKind::Chosen { menu, row } => {
                menu.options.get(*row).into_iter().for_each(|it| self.remember(it.id.key));
                self.scene.end_turn();
            }
            EventKind::Answered { .. } | EventKind::Ended | EventKind::Stopped => {
                self.scene.end_turn();
            }
            EventKind::Unseen(unseen) => {
                self.hear(unseen);
                self.motion.settle();
            }
            EventKind::Skipped => self.motion.settle(),
            _ => return,
        }
        self.follow(Duration::ZERO, None);
    }
}

impl Plugin for Staging {
    fn declare(&self) -> Declaration {
        let add = |declaration: Declaration, (kind, verb): &(HandlerKind, Verb)| match kind {
            HandlerKind::Command => declaration.command(verb.name()).reversible(verb.name()),
            HandlerKind::Cue => declaration.cue(verb.name()),
        };
        self.setup.verbs.iter().fold(Declaration::new(Self::NAME), add)
    }

    fn command(&mut self, command: &Command, _: &mut Context<'_>) -> Result<Life, Failure> {
        self.perform(command)
    }

    fn cue(&mut self, cue: &Command, _: &mut Context<'_>) -> Result<Life, Failure> {
        self.perform(cue)
    }

    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        if event.conversation.is_none_or(|id| id.stage() != Stage::MAIN) {
            return Ok(());
        }
        if matches!(event.kind, EventKind::Stopped) && event.conversation != self.conversation {
            return Ok(());
        }
        self.conversation = event.conversation;
        self.hear(&event.kind);
        Ok(())
    }

    fn update(&mut self, elapsed: Duration, _: &mut Context<'_>) -> Result<(), Failure> {
        self.motion.elapse(elapsed);
        self.breath = self.breath.saturating_sub(elapsed);
        Ok(())
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        Ok(serde_json::to_value(&self.scene)?)
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        self.replace_scene(serde_json::from_value::<Option<Scene>>(state)?.unwrap_or_default());
        self.conversation = None;
        self.breath = Duration::ZERO;
        self.trail.clear();
        Ok(())
    }
}
