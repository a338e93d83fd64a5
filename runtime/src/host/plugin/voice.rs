//! Voice-over: starts a line's clip, and holds auto-advance until it ends. It owns no audio.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::host::plugin::{Context, Declaration, Plugin};
use crate::model::command::Failure;
use crate::model::controls::{ConversationId, Stage};
use crate::model::event::{Event, EventKind};

/// A clip that the game is playing for a [`Voice`].
pub trait Clip: Send {
    /// Stops it for good.
    fn stop(&mut self);

    /// Pauses or resumes it.
    fn set_paused(&mut self, paused: bool) {
        let _ = paused;
    }
}

/// How the game says that a clip has played to its end. It can be sent to an audio thread.
#[derive(Debug, Clone, Default)]
pub struct ClipEnd(Arc<AtomicBool>);

impl ClipEnd {
    /// Says so. Once its line is gone, this does nothing.
    pub fn signal(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What becomes of a clip when the player hurries its line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnSkip {
    /// It stops, and holds nothing any longer.
    #[default]
    Cut,
    /// It plays on until it ends, or until another line appears on its stage.
    Ring,
}

type Player = Box<dyn FnMut(&str, ClipEnd) -> Result<Box<dyn Clip>, Failure> + Send>;

/// A plugin that plays each line's `voice` through the game's own audio.
///
/// ```
/// # use cueline::{Changes, Director, Project};
/// # let files = Changes::new().write("quay.dlg", ":: quay\nFog.");
/// # let mut director: Director = Director::new(Project::new(files)?);
/// use cueline::{Clip, Voice};
///
/// struct Printed;
///
/// impl Clip for Printed {
///     fn stop(&mut self) {}
/// }
///
/// director.add_plugin(Voice::new(|clip, end| {
///     println!("playing {clip}");
///     // A game signals this once its audio has played the clip.
///     end.signal();
///     Ok(Printed)
/// }));
/// # Ok::<(), cueline::Errors>(())
/// ```
pub struct Voice {
    play: Player,
    on_skip: OnSkip,
    pauses: bool,
    liveness: Option<Duration>,
    playing: Vec<Playing>,
    paused: Vec<ConversationId>,
}

struct Playing {
    conversation: ConversationId,
    id: String,
    clip: Box<dyn Clip>,
    end: ClipEnd,
    /// For how much longer it may hold its line. `None` once it holds nothing.
    patience: Option<Duration>,
}

impl Voice {
    /// `play` starts the clip with an id, and signals the [`ClipEnd`] when that has played out.
    pub fn new<C: Clip + 'static>(
        mut play: impl FnMut(&str, ClipEnd) -> Result<C, Failure> + Send + 'static,
    ) -> Self {
        let play: Player = Box::new(move |id, end| Ok(Box::new(play(id, end)?)));
        Self {
            play,
            on_skip: OnSkip::Cut,
            pauses: true,
            liveness: None,
            playing: Vec::new(),
            paused: Vec::new(),
        }
    }

    /// Sets what hurrying a line does to its clip.
    pub fn set_on_skip(&mut self, on_skip: OnSkip) {
        self.on_skip = on_skip;
    }

    /// Sets whether a clip pauses with its conversation, as it does by default.
    pub fn set_pauses(&mut self, pauses: bool) {
        self.pauses = pauses;
    }

    /// Stops waiting for a clip whose end has not come after so long, and reports it. By default
    /// there is no such limit.
    pub fn set_liveness(&mut self, cap: Option<Duration>) {
        self.liveness = cap;
    }

    fn cut(&mut self, stage: Stage) {
        for mut playing in
            self.playing.extract_if(.., |playing| playing.conversation.stage() == stage)
        {
            if !playing.end.has_come() {
                playing.clip.stop();
            }
        }
    }

    fn start(&mut self, conversation: ConversationId, id: &str) -> Result<(), Failure> {
        self.cut(conversation.stage());
        let end = ClipEnd::default();
        let mut clip = (self.play)(id, end.clone())?;
        if self.paused.contains(&conversation) {
            clip.set_paused(true);
        }
        self.playing.push(Playing {
            conversation,
            id: id.to_owned(),
            clip,
            end,
            patience: Some(self.liveness.unwrap_or(Duration::MAX)),
        });
        Ok(())
    }

    fn of(&mut self, conversation: ConversationId) -> impl Iterator<Item = &mut Playing> {
        self.playing.iter_mut().filter(move |playing| playing.conversation == conversation)
    }
}

impl Plugin for Voice {
    fn declare(&self) -> Declaration {
        Declaration::new("voice")
    }

    fn event(&mut self, event: &Event, _: &mut Context<'_>) -> Result<(), Failure> {
        let Some(conversation) = event.conversation else { return Ok(()) };
        match &event.kind {
            EventKind::Line(line) if let Some(id) = line.voice() => self.start(conversation, id)?,
            EventKind::Line(_) => self.cut(conversation.stage()),
            EventKind::Hurried | EventKind::Left if self.on_skip == OnSkip::Cut => {
                self.cut(conversation.stage());
            }
            EventKind::Left => self.of(conversation).for_each(|playing| playing.patience = None),
            EventKind::Stopped => self.cut(conversation.stage()),
            EventKind::ControlsChanged(controls)
                if self.pauses && controls.is_running() == self.paused.contains(&conversation) =>
            {
                self.paused.retain(|other| other.stage() != conversation.stage());
                self.paused.extend((!controls.is_running()).then_some(conversation));
                self.of(conversation)
                    .for_each(|playing| playing.clip.set_paused(!controls.is_running()));
            }
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, elapsed: Duration, _: &mut Context<'_>) -> Result<(), Failure> {
        self.playing.retain(|playing| !playing.end.has_come());
        let mut outcome = Ok(());
        for playing in
            self.playing.iter_mut().filter(|playing| !self.paused.contains(&playing.conversation))
        {
            playing.patience = playing.patience.map(|left| left.saturating_sub(elapsed));
            if playing.patience.take_if(|left| left.is_zero()).is_some() {
                outcome = Err(format!(
                    "the clip `{}` did not end in time, so its line no longer waits for it",
                    playing.id
                )
                .into());
            }
        }
        outcome
    }

    fn hold(&self, conversation: ConversationId) -> Duration {
        let unfinished = self
            .playing
            .iter()
            .find(|playing| playing.conversation == conversation && !playing.end.has_come());
        unfinished.and_then(|playing| playing.patience).unwrap_or_default()
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.playing
            .iter_mut()
            .filter(|playing| !playing.end.has_come())
            .for_each(|playing| playing.clip.stop());
    }
}

impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Voice")
            .field("on_skip", &self.on_skip)
            .field("liveness", &self.liveness)
            .finish_non_exhaustive()
    }
}
