//! Speaks through Speech Dispatcher, in its protocol SSIP. A thread does the talking, so that no
//! frame waits for the server. Its C library is not used, so a game runs where that is absent.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

use cueline::{Failure, Locale};

/// How soon the thread notices that it is to stop speaking.
const POLL: Duration = Duration::from_millis(20);
/// How long the server may take to answer a command.
const PATIENCE: Duration = Duration::from_secs(10);
/// The events with which a message is over: it has ended, or it was cancelled.
const OVER: [u16; 2] = [702, 703];

#[derive(Default)]
pub(super) struct Engine {
    /// `None` for the user's own server.
    socket: Option<PathBuf>,
    thread: Option<Sender<Option<Utterance>>>,
    outcome: Option<Receiver<io::Result<()>>>,
}

struct Utterance {
    text: String,
    locale: Option<Locale>,
    outcome: Sender<io::Result<()>>,
}

impl Engine {
    pub(super) fn at(socket: PathBuf) -> Self {
        Self { socket: Some(socket), ..Self::default() }
    }

    pub(super) fn speak(&mut self, text: &str, locale: Option<Locale>) -> Result<(), Failure> {
        let thread = match &mut self.thread {
            Some(thread) => thread,
            unstarted => {
                let ((thread, orders), socket) = (mpsc::channel(), self.socket.clone());
                let builder = std::thread::Builder::new().name("cueline-speech".into());
                builder.spawn(move || serve(socket, &orders))?;
                unstarted.insert(thread)
            }
        };
        let (outcome, heard) = mpsc::channel();
        self.outcome = Some(heard);
        let sent = thread.send(Some(Utterance { text: text.to_owned(), locale, outcome }));
        sent.map_err(|_| "the thread that speaks has ended".into())
    }

    pub(super) fn is_speaking(&mut self) -> Result<bool, Failure> {
        match self.outcome.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => Ok(true),
            Some(Ok(Err(why))) => Err(format!("Speech Dispatcher does not answer: {why}").into()),
            _ => Ok(false),
        }
    }

    pub(super) fn stop(&mut self) {
        self.outcome = None;
        self.thread.iter().for_each(|thread| _ = thread.send(None));
    }
}

/// Speaks each utterance until it is over or the next order comes. An order of `None` only stops.
fn serve(socket: Option<PathBuf>, orders: &Receiver<Option<Utterance>>) {
    let (mut kept, mut next) = (None, None);
    while let Some(order) = next.take().or_else(|| orders.recv().ok()) {
        let Some(Utterance { text, locale, outcome }) = order else { continue };
        let mut speak = || {
            // After an error the connection is dropped, and the next utterance makes another.
            let mut server = kept.take().map_or_else(|| Server::connect(socket.clone()), Ok)?;
            let id = server.say(&text, locale)?;
            while !server.is_over(&id)? {
                let order = orders.try_recv();
                if !matches!(order, Err(TryRecvError::Empty)) {
                    next = order.ok();
                    server.ask("CANCEL self")?;
                    break;
                }
            }
            kept = Some(server);
            Ok(())
        };
        let _ = outcome.send(speak());
    }
}

struct Server {
    stream: BufReader<UnixStream>,
    /// The part of a reply that has come.
    reply: Vec<u8>,
    /// The language of the user's settings, for text that has none.
    own_language: String,
}

impl Server {
    fn connect(socket: Option<PathBuf>) -> io::Result<Self> {
        let stream = socket.map_or_else(connect_as_user, UnixStream::connect)?;
        stream.set_read_timeout(Some(POLL))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        let mut server =
            Self { stream: BufReader::new(stream), reply: Vec::new(), own_language: String::new() };
        server.ask("SET self CLIENT_NAME player:cueline:dialogue")?;
        server.ask("SET self NOTIFICATION end on")?;
        server.ask("SET self NOTIFICATION cancel on")?;
        server.own_language = server.ask("GET LANGUAGE")?;
        Ok(server)
    }

    /// Queues a message, and returns its id.
    fn say(&mut self, text: &str, locale: Option<Locale>) -> io::Result<String> {
        let language = locale.map_or(self.own_language.clone(), |locale| match locale.region() {
            Some(region) => format!("{}-{region}", locale.language()),
            None => locale.language().to_owned(),
        });
        self.ask(&format!("SET self LANGUAGE {language}"))?;
        self.ask("SPEAK")?;
        // A row with only a dot ends the message, so a leading dot is doubled.
        let text = text.replace(char::is_control, " ");
        self.ask(&format!("{}{text}\r\n.", if text.starts_with('.') { "." } else { "" }))
    }

    /// Waits a moment for the end of a message.
    fn is_over(&mut self, id: &str) -> io::Result<bool> {
        Ok(self.read()?.is_some_and(|(code, first)| OVER.contains(&code) && first == id))
    }

    /// Sends a command, and returns the first row of its reply.
    fn ask(&mut self, command: &str) -> io::Result<String> {
        self.stream.get_mut().write_all(format!("{command}\r\n").as_bytes())?;
        let asked = Instant::now();
        while asked.elapsed() < PATIENCE {
            match self.read()? {
                Some((200..300, first)) => return Ok(first),
                Some((700.., _)) | None => {}
                Some((_, refusal)) => return Err(io::Error::other(refusal)),
            }
        }
        Err(ErrorKind::TimedOut.into())
    }

    /// The code and the first row of the next reply or event, or `None` if none is whole yet. Each
    /// row is `CODE-text`, but for the last, which is `CODE text`.
    fn read(&mut self) -> io::Result<Option<(u16, String)>> {
        loop {
            match self.stream.read_until(b'\n', &mut self.reply) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Err(why) if why.kind() == ErrorKind::WouldBlock => return Ok(None),
                read => read?,
            };
            let reply = String::from_utf8_lossy(&self.reply).into_owned();
            let last = reply.lines().last().unwrap_or_default();
            if last.as_bytes().get(3) != Some(&b'-') {
                self.reply.clear();
                let code = last.get(..3).and_then(|code| code.parse().ok()).unwrap_or(0);
                let first = reply.lines().next().and_then(|row| row.get(4..)).unwrap_or_default();
                return Ok(Some((code, first.to_owned())));
            }
        }
    }
}

/// Connects as Speech Dispatcher's own clients do: to `SPEECHD_ADDRESS`, or else to the user's
/// socket, starting the server if nothing listens there.
fn connect_as_user() -> io::Result<UnixStream> {
    let address = std::env::var("SPEECHD_ADDRESS").unwrap_or_default();
    match address.split_once(':').unwrap_or((&address, "")) {
        ("" | "unix_socket", "") => {}
        ("unix_socket", path) => return UnixStream::connect(path),
        _ => return Err(io::Error::other("SPEECHD_ADDRESS names no Unix socket")),
    }
    let named = ["XDG_RUNTIME_DIR", "XDG_CACHE_HOME"].into_iter().find_map(std::env::var_os);
    let folder = named.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let socket = folder.ok_or(ErrorKind::NotFound)?.join("speech-dispatcher/speechd.sock");
    UnixStream::connect(&socket).or_else(|_| {
        let mut server = Command::new("speech-dispatcher");
        server.arg("--spawn").stdout(Stdio::null()).stderr(Stdio::null()).status()?;
        UnixStream::connect(&socket)
    })
}
