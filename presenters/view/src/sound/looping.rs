//! Sounds that repeat until they are stopped, such as music.

use std::fmt;
use std::slice::from_ref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Channel, Player, Sound, SoundError, Sounds};

/// How long a loop without a device waits before it is started again.
const RETRY: Duration = Duration::from_secs(1);

/// A sound that an [`AudioOutput`](super::AudioOutput) repeats. Dropping it stops the sound.
pub trait Loop: Send {
    /// Changes what each sample is multiplied by. A fade calls this in every frame.
    fn set_volume(&mut self, volume: f32);

    /// Whether its device has gone away. It is then dropped, and started again.
    fn is_lost(&self) -> bool {
        false
    }
}

/// A sound that repeats until this is dropped. [`Sounds::start_loop`] gives one.
///
/// It follows the player's volume for its channel, and comes back when a lost device does.
#[must_use = "the sound stops when this is dropped"]
pub struct LoopingSound(Arc<Mutex<LoopState>>);

impl LoopingSound {
    /// Changes its volume from the next [`Sounds::update`], as a multiple of the theme's and the player's.
    pub fn set_volume(&mut self, volume: f32) {
        lock(&self.0).level = volume.max(0.0);
    }
}

impl fmt::Debug for LoopingSound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoopingSound").finish_non_exhaustive()
    }
}

pub(super) struct LoopState {
    /// The volume that its owner asks for.
    level: f32,
    status: Status,
}

enum Status {
    /// The sound has the volume that the output was last told.
    Playing(Sound, Box<dyn Loop>),
    /// The sound is started after so long.
    Due(Sound, Duration),
    /// The file is missing or damaged, or the output has no loops.
    Silent,
}

fn lock(state: &Mutex<LoopState>) -> MutexGuard<'_, LoopState> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Sounds {
    /// Starts to repeat the `.ogg` or `.wav` called `name` in a folder of the project. `volume` is
    /// a multiple of the theme's and of the player's for `channel`.
    ///
    /// A file that is missing or cannot be played is a [problem](Self::take_problems), and is silent.
    pub fn start_loop(
        &mut self,
        channel: Channel,
        folder: &str,
        name: &str,
        volume: f32,
    ) -> LoopingSound {
        let mut player = self.lock();
        let file = player.read(from_ref(&folder.to_owned()), name);
        let status = file.map_or(Status::Silent, |(path, bytes)| {
            Status::Due(Sound { path, bytes, channel, volume, speed: 1.0 }, Duration::ZERO)
        });
        let mut state = LoopState { level: volume.max(0.0), status };
        player.tend_loop(&mut state, Duration::ZERO);
        let state = Arc::new(Mutex::new(state));
        player.loops.push(Arc::downgrade(&state));
        LoopingSound(state)
    }
}

impl Player {
    /// Gives each loop its volume as it is now, and starts those that have had no device.
    pub(super) fn update_loops(&mut self, elapsed: Duration) {
        let mut loops = std::mem::take(&mut self.loops);
        loops.retain(|it| it.upgrade().map(|it| self.tend_loop(&mut lock(&it), elapsed)).is_some());
        self.loops = loops;
    }

    fn tend_loop(&mut self, state: &mut LoopState, elapsed: Duration) {
        let (level, volumes) = (state.level * self.theme.look.sound.volume, self.volumes);
        let volume_of = |sound: &Sound| level * volumes.of(sound.channel);
        state.status = match std::mem::replace(&mut state.status, Status::Silent) {
            Status::Playing(sound, playing) if playing.is_lost() => Status::Due(sound, RETRY),
            Status::Playing(sound, mut playing) => {
                let volume = volume_of(&sound);
                if volume != sound.volume {
                    playing.set_volume(volume);
                }
                Status::Playing(Sound { volume, ..sound }, playing)
            }
            Status::Due(sound, wait) if wait > elapsed => Status::Due(sound, wait - elapsed),
            Status::Due(sound, _) => self.start(Sound { volume: volume_of(&sound), ..sound }),
            Status::Silent => Status::Silent,
        };
    }

    fn start(&mut self, sound: Sound) -> Status {
        let played = self.output.play_loop(sound.clone());
        let has_no_device = matches!(played, Err(SoundError::NoDevice(_)));
        match self.report_failure(&sound.path, played) {
            Some(playing) => Status::Playing(sound, playing),
            None if has_no_device => Status::Due(sound, RETRY),
            None => Status::Silent,
        }
    }
}
