//! Opens the default sound device of Windows, macOS or a phone.

use std::any::Any;
use std::sync::mpsc::Sender;

use rodio::OutputStreamBuilder;
use rodio::cpal::StreamError;
use rodio::mixer::Mixer;

pub(super) fn open_default(lost: Sender<()>) -> Result<(Mixer, Box<dyn Any>), String> {
    let on_error = move |error| {
        if matches!(error, StreamError::DeviceNotAvailable) {
            let _ = lost.send(());
        }
    };
    let mut stream = OutputStreamBuilder::from_default_device()
        .and_then(|builder| builder.with_error_callback(on_error).open_stream())
        .or_else(|_| OutputStreamBuilder::open_default_stream())
        .map_err(|error| error.to_string())?;
    stream.log_on_drop(false);
    Ok((stream.mixer().clone(), Box::new(stream)))
}
