//! Sound on Linux. ALSA is loaded when the first sound plays, as miniquad loads X11 and GL. So a
//! build needs none of its headers, and a program still starts on a machine that lacks it.

#![expect(unsafe_code, reason = "it calls a C library")]

use std::any::Any;
use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::mpsc::{self, Sender, TryRecvError};

use cueline::Failure;
use libloading::Library;
use rodio::mixer::Mixer;

const CHANNELS: u16 = 2;
const RATE: u32 = 48_000;
const LATENCY_MICROSECONDS: c_uint = 60_000;
/// The samples that are mixed at a time: 10 ms.
const BLOCK: usize = CHANNELS as usize * RATE as usize / 100;

// From <alsa/pcm.h>.
const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;
type Handle = *mut c_void;
type Open = unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Handle, c_int, c_int) -> c_int;
type Close = unsafe extern "C" fn(Handle) -> c_int;
type Describe = unsafe extern "C" fn(c_int) -> *const c_char;

/// Opens the device on a thread of its own, which mixes and waits for the device in turn.
pub(super) fn open_default(lost: Sender<()>) -> Result<(Mixer, Box<dyn Any>), String> {
    let ((opened, outcome), (keeper, kept)) = (mpsc::channel(), mpsc::channel::<()>());
    let (mixer, mut mixed) = rodio::mixer::mixer(CHANNELS, RATE);
    let play = move || {
        let mut pcm = match Pcm::open() {
            Ok(pcm) => pcm,
            Err(error) => return drop(opened.send(Err(error.to_string()))),
        };
        let _ = opened.send(Ok(()));
        while kept.try_recv() == Err(TryRecvError::Empty) {
            let sample = |_| (mixed.next().unwrap_or(0.0) * f32::from(i16::MAX)) as i16;
            if !pcm.write(&std::array::from_fn(sample)) {
                let _ = lost.send(());
                break;
            }
            // A null device never makes a write wait, and would have this thread keep a core busy.
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    };
    let thread = std::thread::Builder::new().name("cueline-alsa".into()).spawn(play);
    thread.map_err(|error| error.to_string())?;
    outcome.recv().map_err(|error| error.to_string())??;
    Ok((mixer, Box::new(keeper)))
}

/// ALSA's default device, open for playback.
struct Pcm {
    handle: Handle,
    write: Write,
    recover: Recover,
    close: Close,
    /// Keeps the functions above in memory.
    _library: Library,
}

impl Pcm {
    fn open() -> Result<Self, Failure> {
        // SAFETY: Each symbol is given the type that ALSA's headers declare. The handle is used only
        // once it is open, and `snd_strerror` returns a static string for any number.
        unsafe {
            let library = Library::new("libasound.so.2")?;
            let open: Open = *library.get(b"snd_pcm_open")?;
            let set_params: SetParams = *library.get(b"snd_pcm_set_params")?;
            let write = *library.get(b"snd_pcm_writei")?;
            let recover = *library.get(b"snd_pcm_recover")?;
            let close = *library.get(b"snd_pcm_close")?;
            let describe: Describe = *library.get(b"snd_strerror")?;
            let check = |status| match status {
                0.. => Ok(()),
                _ => Err(CStr::from_ptr(describe(status)).to_string_lossy().into_owned()),
            };

            let mut handle = std::ptr::null_mut();
            check(open(&raw mut handle, c"default".as_ptr(), STREAM_PLAYBACK, 0))?;
            let pcm = Self { handle, write, recover, close, _library: library };
            let may_resample = 1;
            check(set_params(
                handle,
                FORMAT_S16,
                ACCESS_RW_INTERLEAVED,
                CHANNELS.into(),
                RATE,
                may_resample,
                LATENCY_MICROSECONDS,
            ))?;
            Ok(pcm)
        }
    }

    /// Waits until the device has room for a block. Returns whether the device still works.
    fn write(&mut self, block: &[i16; BLOCK]) -> bool {
        let frames = (BLOCK / usize::from(CHANNELS)) as c_ulong;
        // SAFETY: The handle is open, and `block` holds `frames` frames in the format that was set.
        unsafe {
            let written = (self.write)(self.handle, block.as_ptr().cast(), frames);
            written >= 0 || (self.recover)(self.handle, written as c_int, 1) == 0
        }
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: The handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}
