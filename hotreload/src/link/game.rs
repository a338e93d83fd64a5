//! The game's end of the link.

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use cueline::inspect::{self, Directions};
use cueline::{Diagnostic, Director, Folder, Project};

use super::buffers::Buffers;
use super::connection::{Connection, ConnectionId, LinkEvent, UnixStream, spawn};
use super::directory::{Directory, Entry};
use super::messages::{GameState, PROTOCOL, Place, ToEditor, ToGame};
use super::report;

/// How often a game looks for editors.
pub(super) const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// How often the state is read again. The game's own variables change without an event.
const REFRESH: Duration = Duration::from_millis(250);

type Event = LinkEvent<ToGame, ToEditor>;

/// Links a game to each editor that runs `cueline lsp` on its project, whenever that starts.
///
/// The game plays what is typed there before it is saved, and the editor sees the line on screen and
/// the variables. `Dialogue::watch` in the presenters makes one. Without them, keep one beside a
/// [`Watcher`](crate::Watcher):
///
/// ```no_run
/// use cueline::{Director, Folder, Project};
/// use cueline_hotreload::LiveLink;
///
/// let mut folder = Folder::open("dialogue-data")?;
/// let mut director: Director = Director::new(Project::new(folder.scan())?);
/// let mut link = LiveLink::new(&folder);
/// loop {
///     link.update(&mut director, &mut ());
///     // Update and draw.
/// }
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug)]
pub struct LiveLink {
    hello: ToEditor,
    events: Receiver<Event>,
    editors: BTreeMap<ConnectionId, Connection<ToEditor>>,
    /// The editor that was last heard from.
    latest: Option<ConnectionId>,
    buffers: Buffers,
    /// What the editors were last told, and when that was last found to hold.
    told: Option<(GameState, Instant)>,
    /// The thread that looks for editors ends once this is dropped.
    _stop: Sender<()>,
}

impl LiveLink {
    /// Starts looking for editors, on a thread of its own. If it cannot, it logs why, and the game
    /// runs without them.
    pub fn new(folder: &Folder) -> Self {
        Self::through(Directory::of_user(), folder)
    }

    /// A link that looks for editors in this directory.
    #[doc(hidden)]
    pub fn through(directory: io::Result<Directory>, folder: &Folder) -> Self {
        let ((sender, events), (stop, stopped)) = (mpsc::channel(), mpsc::channel());
        let canonical = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (root, project) = (canonical(folder.root()), canonical(&folder.path()));
        let wanted = root.clone();
        let looking = directory
            .and_then(|it| spawn(move || look_for_editors(&it, &wanted, &sender, &stopped)));
        if let Err(error) = looking {
            log::warn!("there is no live link to an editor: {error}");
        }
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            buffers: Buffers::new(folder.clone(), root.clone()),
            hello: ToEditor::Hello { protocol: PROTOCOL, name, root, project },
            events,
            editors: BTreeMap::new(),
            latest: None,
            told: None,
            _stop: stop,
        }
    }

    /// Takes in what was typed, plays what the writer asks for, and tells the editors what is on
    /// screen. Call it before each update of the director. It never waits for an editor.
    ///
    /// Returns whether the project has changed.
    pub fn update<G: Any>(&mut self, director: &mut Director<G>, game: &mut G) -> bool {
        self.update_checking(director, game, &|_| Vec::new())
    }

    /// Updates as [`update`](Self::update) does. `check` gives a project's further problems, such
    /// as its theme's, and text that adds to those is held back too.
    #[doc(hidden)]
    pub fn update_checking<G: Any>(
        &mut self,
        director: &mut Director<G>,
        game: &mut G,
        check: &dyn Fn(&Project) -> Vec<Diagnostic>,
    ) -> bool {
        let mut request = None;
        while let Ok(event) = self.events.try_recv() {
            request = self.take(event).or(request);
        }
        if let Some((_, place, _)) = &request {
            self.buffers.finish_typing(&place.file);
        }
        let has_changed = self.buffers.apply(director, game, check);
        if let Some((editor, place, route)) = request
            && let Err(refusal) = self.play(&place, route.as_ref(), director, game)
            && let Some(editor) = self.editors.get(&editor)
        {
            editor.send(ToEditor::Refused(refusal.message));
        }
        self.report(director, game);
        has_changed
    }

    /// Whether any editor is linked.
    pub fn is_linked(&self) -> bool {
        !self.editors.is_empty()
    }

    /// The files of the project whose unsaved text is playing.
    pub fn unsaved(&self) -> impl Iterator<Item = &str> {
        self.buffers.playing()
    }

    /// Has the editor that was last used show a file of the project at a line, from 1. Returns
    /// whether there is an editor.
    pub fn open(&self, file: &str, line: u32) -> bool {
        let latest = self.latest.and_then(|id| self.editors.get(&id));
        let editor = latest.or(self.editors.values().next_back());
        editor.inspect(|it| it.send(ToEditor::Open(self.buffers.in_editor(file, line)))).is_some()
    }

    /// Returns a request to play, which waits until the text that came before it is applied.
    fn take(&mut self, event: Event) -> Option<(ConnectionId, Place, Option<Directions>)> {
        match event {
            LinkEvent::Opened(id, editor) => {
                editor.send(self.hello.clone());
                self.editors.insert(id, editor);
                self.told = None;
            }
            LinkEvent::Closed(id) => {
                self.editors.remove(&id);
                self.buffers.release(id, None);
            }
            LinkEvent::Heard(id, message) => {
                self.latest = Some(id);
                match message {
                    ToGame::Typed { file, text } => self.buffers.set(id, file, text),
                    ToGame::Released { file } => self.buffers.release(id, Some(&file)),
                    ToGame::Play { place, route } => return Some((id, place, route)),
                }
            }
        }
        None
    }

    fn play<G: Any>(
        &self,
        place: &Place,
        route: Option<&Directions>,
        director: &mut Director<G>,
        game: &mut G,
    ) -> Result<(), Diagnostic> {
        if let Some(error) = self.buffers.error_holding(place, director.project()) {
            return Err(error);
        }
        let (stage, line) = (inspect::focus(director), self.buffers.line_in_game(place));
        match route {
            Some(route) => inspect::play_route(director, stage, (&place.file, line), route, game),
            None if inspect::play_node_at(director, stage, &place.file, line) => Ok(()),
            None => inspect::play_from(director, stage, &place.file, line),
        }
    }

    fn report<G: Any>(&mut self, director: &mut Director<G>, game: &mut G) {
        if self.editors.is_empty() {
            return;
        }
        let place = report::place(director, &self.buffers);
        if self
            .told
            .as_ref()
            .is_some_and(|(it, when)| it.place == place && when.elapsed() < REFRESH)
        {
            return;
        }
        let state = report::state(director, game, &self.buffers);
        if self.told.as_ref().is_none_or(|(told, _)| *told != state) {
            self.editors.values().for_each(|editor| editor.send(ToEditor::State(state.clone())));
        }
        self.told = Some((state, Instant::now()));
    }
}

fn look_for_editors(
    directory: &Directory,
    root: &Path,
    events: &Sender<Event>,
    stopped: &Receiver<()>,
) {
    // A connection's thread holds the other end of its `Weak`, for as long as it is open.
    let mut linked: Vec<(Entry, Weak<Sender<Event>>)> = Vec::new();
    let mut has_warned = false;
    loop {
        linked.retain(|(_, open)| open.strong_count() > 0);
        let entries = directory.entries().unwrap_or_else(|error| {
            // The first editor makes the directory.
            if error.kind() != io::ErrorKind::NotFound && !std::mem::replace(&mut has_warned, true)
            {
                log::warn!("there is no live link to an editor: {}", directory.blame(&error));
            }
            Vec::new()
        });
        for entry in entries {
            if linked.iter().all(|(known, _)| *known != entry) && entry.has_project(root) {
                let events = Arc::new(events.clone());
                let open = Arc::downgrade(&events);
                // The socket of an editor that was killed refuses.
                let started = UnixStream::connect(entry.socket())
                    .and_then(|stream| Connection::start(stream, move |it| _ = events.send(it)));
                linked.extend(started.is_ok().then_some((entry, open)));
            }
        }
        if stopped.recv_timeout(LOOK_AGAIN) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}
