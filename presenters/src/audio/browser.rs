//! Sound in a browser. Everything is decoded and mixed here, and `web/cueline.js` plays the result.

#![expect(unsafe_code, reason = "it calls, and is called by, the page's script")]

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use cueline_view::SoundError;
use rodio::mixer::MixerSource;

use super::connection::Connection;

const CHANNELS: u16 = 2;

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// Has the page start calling `cueline_mix`, and returns the sample rate. In a page without
    /// `cueline.js`, miniquad's stand-in for a missing import returns 0.
    safe fn cueline_open_audio() -> u32;
}

thread_local! {
    /// The output of each dialogue that has sound, and the channel that closes it.
    static PLAYING: RefCell<Vec<(MixerSource, Receiver<()>)>> = const { RefCell::new(Vec::new()) };
    static MIXED: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
}

/// The page's sound output. The first sound opens it, so a silent game never touches it.
pub(crate) struct Device(Option<Arc<Connection>>);

impl Device {
    pub(crate) fn new() -> Self {
        Self(None)
    }

    pub(super) fn connection(&mut self) -> Result<Arc<Connection>, SoundError> {
        if let Some(connection) = &self.0 {
            return Ok(connection.clone());
        }
        let rate = cueline_open_audio();
        if rate == 0 {
            let why = "the page does not load cueline.js, or the browser lacks Web Audio";
            return Err(SoundError::NoDevice(why.into()));
        }
        let ((mixer, mixed), (close, closed)) =
            (rodio::mixer::mixer(CHANNELS, rate), mpsc::channel());
        PLAYING.with_borrow_mut(|playing| playing.push((mixed, closed)));
        Ok(self.0.insert(Arc::new(Connection::new(mixer, close))).clone())
    }
}

/// Mixes the next `frames` pairs of samples. They stay at the returned address until the next call.
#[unsafe(no_mangle)]
extern "C" fn cueline_mix(frames: usize) -> *const f32 {
    MIXED.with_borrow_mut(|samples| {
        samples.clear();
        samples.resize(frames * usize::from(CHANNELS), 0.0);
        PLAYING.with_borrow_mut(|playing| {
            playing.retain(|(_, closed)| closed.try_recv() == Err(TryRecvError::Empty));
            for (mixed, _) in playing {
                samples.iter_mut().for_each(|sample| *sample += mixed.next().unwrap_or(0.0));
            }
        });
        samples.as_ptr()
    })
}
