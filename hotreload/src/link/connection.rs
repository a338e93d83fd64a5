//! One socket between a game and an editor, with a thread for each direction.

use std::io::{self, BufRead, BufReader, Write};
use std::net::Shutdown;
#[cfg(unix)]
pub(super) use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};

use serde::Serialize;
use serde::de::DeserializeOwned;
#[cfg(windows)]
pub(super) use uds_windows::{UnixListener, UnixStream};

/// How many messages may wait for a peer that reads none, such as a game at a breakpoint. One more
/// closes the connection, and the game makes a new one when it can.
const MOST_WAITING: usize = 256;

/// Tells connections apart. A later one has a greater id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConnectionId(u64);

/// What has happened to a connection that hears `In` and says `Out`.
#[derive(Debug)]
pub enum LinkEvent<In, Out> {
    /// It is open. This comes before its messages.
    Opened(ConnectionId, Connection<Out>),
    /// The peer has said this.
    Heard(ConnectionId, In),
    /// Either side has closed it.
    Closed(ConnectionId),
}

/// The end of a connection that says `Out`. Dropping it closes the connection.
#[derive(Debug)]
pub struct Connection<Out> {
    outbox: SyncSender<Out>,
    stream: UnixStream,
}

impl<Out: Serialize + Send + 'static> Connection<Out> {
    /// Queues a message. It never blocks.
    pub fn send(&self, message: Out) {
        if self.outbox.try_send(message).is_err() {
            self.close();
        }
    }

    /// Starts the threads of a connection. `tell` gets all that happens to it, on one of them.
    pub(super) fn start<In: DeserializeOwned>(
        stream: UnixStream,
        tell: impl Fn(LinkEvent<In, Out>) + Send + 'static,
    ) -> io::Result<()> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let id = ConnectionId(NEXT.fetch_add(1, Ordering::Relaxed));
        let (outbox, queued) = mpsc::sync_channel(MOST_WAITING);
        let (reading, writing) = (stream.try_clone()?, stream.try_clone()?);
        spawn(move || write_all(&queued, writing))?;
        spawn(move || {
            tell(LinkEvent::Opened(id, Self { outbox, stream }));
            for line in BufReader::new(reading).lines().map_while(Result::ok) {
                match serde_json::from_str(&line) {
                    Ok(message) => tell(LinkEvent::Heard(id, message)),
                    // A later release may have more to say.
                    Err(error) => log::debug!("the live link skips a message: {error}"),
                }
            }
            tell(LinkEvent::Closed(id));
        })
    }
}

impl<Out> Connection<Out> {
    fn close(&self) {
        // It fails only if the peer has closed it already.
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}

impl<Out> Drop for Connection<Out> {
    fn drop(&mut self) {
        self.close();
    }
}

pub(super) fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().name("cueline-link".into()).spawn(work).map(drop)
}

fn write_all(messages: &Receiver<impl Serialize>, mut stream: UnixStream) {
    for message in messages {
        match serde_json::to_string(&message).map(|json| json + "\n") {
            Ok(line) if stream.write_all(line.as_bytes()).is_err() => return,
            Ok(_) => {}
            Err(error) => log::warn!("the live link cannot send a message: {error}"),
        }
    }
}
