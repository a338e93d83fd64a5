//! The voices of Windows and macOS, through the crate `tts`.

use std::time::{Duration, Instant};

use cueline::{Failure, Locale};
use tts::{Tts, Voice};

/// For how long speech counts as started, since the system may take a moment to say that it has.
const START: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Engine {
    /// The system's speech, and the voices that are installed.
    open: Option<(Tts, Vec<Voice>)>,
    /// The locale whose voice is on.
    locale: Option<Locale>,
    started: Option<Instant>,
}

impl Engine {
    pub(super) fn speak(&mut self, text: &str, locale: Option<Locale>) -> Result<(), Failure> {
        let (tts, voices) = match &mut self.open {
            Some(open) => open,
            closed => {
                let tts = Tts::default().map_err(|error| error.to_string())?;
                let voices = tts.voices().unwrap_or_default();
                closed.insert((tts, voices))
            }
        };
        if let Some(locale) = locale.filter(|_| self.locale != locale)
            && let Some(voice) = voice_for(locale, voices)
        {
            tts.set_voice(voice).map_err(|error| error.to_string())?;
            self.locale = Some(locale);
        }
        tts.speak(text, true).map_err(|error| error.to_string())?;
        self.started = Some(Instant::now());
        Ok(())
    }

    pub(super) fn is_speaking(&mut self) -> Result<bool, Failure> {
        let Some(((tts, _), started)) = self.open.as_ref().zip(self.started) else {
            return Ok(false);
        };
        Ok(started.elapsed() < START || tts.is_speaking().map_err(|error| error.to_string())?)
    }

    pub(super) fn stop(&mut self) {
        self.started = None;
        if let Some((tts, _)) = &mut self.open {
            let _ = tts.stop();
        }
    }
}

/// The first voice of the locale's language and region, or else of its language.
fn voice_for(locale: Locale, voices: &[Voice]) -> Option<&Voice> {
    let spoken = voices.iter().filter(|it| it.language().primary_language() == locale.language());
    spoken.min_by_key(|voice| voice.language().region() != locale.region())
}
