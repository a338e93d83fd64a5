//! The editor's end of the live link: it gives running games the unsaved text, and hears what they show.

mod play;
mod show;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Sender;
use cueline::Source;
use cueline_hotreload::link::{
    Connection, ConnectionId, Directory, GameState, LinkEvent, Listener, PROTOCOL, ToEditor, ToGame,
};
use gen_lsp_types as lsp;
pub(super) use play::COMMANDS;
use play::RouteNews;

use super::Server;
use crate::workspace::has_ending;

/// What other threads tell the server of the link.
pub(super) enum LiveEvent {
    Link(LinkEvent<ToEditor, ToGame>),
    Route(RouteNews),
}

pub(super) struct Live {
    events: Sender<LiveEvent>,
    socket: Socket,
    /// The folders that games were last told of.
    announced: Vec<PathBuf>,
    /// The connections whose game has not said yet who it is.
    strangers: BTreeMap<ConnectionId, Connection<ToGame>>,
    games: BTreeMap<ConnectionId, Game>,
    /// The text of each open file that differs from the disk's, by its canonical path.
    unsaved: BTreeMap<PathBuf, String>,
    last_key: Option<Instant>,
    /// Whether the editor is sent to each line that a game shows.
    is_following: bool,
    /// Whether the editor draws the games itself, from the notification `cueline/games`.
    pub(super) reports_games: bool,
    /// The search for a route stops once this is replaced.
    search: Arc<()>,
}

enum Socket {
    /// The editor has had no folder open so far.
    Unopened,
    Open(Listener),
    Failed,
}

struct Game {
    connection: Connection<ToGame>,
    name: String,
    /// The canonical folder that its project's paths are relative to.
    root: PathBuf,
    /// That folder, or the one file in it that is its project.
    project: PathBuf,
    state: GameState,
}

impl Game {
    /// The folder or script whose lines it can play.
    fn scope(&self) -> &Path {
        if has_ending(&self.project, "yarnproject") { &self.root } else { &self.project }
    }

    /// Its name for the file at a canonical path.
    fn name_of(&self, path: &Path) -> Option<String> {
        let inside =
            path.strip_prefix(&self.root).ok().filter(|_| path.starts_with(self.scope()))?;
        Some(inside.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// Gives it a file's unsaved text, or with `None` sends it back to the disk's.
    fn share(&self, path: &Path, text: Option<&String>) {
        let Some(file) = self.name_of(path) else { return };
        self.connection.send(match text {
            Some(text) => ToGame::Typed { file, text: text.clone() },
            None => ToGame::Released { file },
        });
    }
}

impl Live {
    pub(super) fn new(events: Sender<LiveEvent>) -> Self {
        Self {
            events,
            socket: Socket::Unopened,
            announced: Vec::new(),
            strangers: BTreeMap::new(),
            games: BTreeMap::new(),
            unsaved: BTreeMap::new(),
            last_key: None,
            is_following: false,
            reports_games: false,
            search: Arc::default(),
        }
    }

    fn announce(&mut self, folders: Vec<PathBuf>) -> std::io::Result<()> {
        if let Socket::Unopened = self.socket {
            self.socket = Socket::Failed;
            let events = self.events.clone();
            let tell = move |event| _ = events.send(LiveEvent::Link(event));
            self.socket = Socket::Open(Listener::open(&Directory::of_user()?, tell)?);
        }
        match &self.socket {
            Socket::Open(listener) => listener.announce(folders),
            Socket::Unopened | Socket::Failed => Ok(()),
        }
    }
}

/// Whether a file on disk has this text, whatever its encoding and line ends.
fn is_saved(path: &Path, text: &str) -> bool {
    let decoded = |bytes: &[u8]| Source::decode("", bytes).ok();
    let saved = std::fs::read(path).ok().and_then(|bytes| decoded(&bytes));
    saved.zip(decoded(text.as_bytes())).is_some_and(|(saved, typed)| saved.text() == typed.text())
}

impl Server {
    /// Lets the games of the open folders and projects find this editor.
    pub(super) fn announce_folders(&mut self) {
        let projects = self.workspace.projects.iter().map(|project| &project.path);
        let folders = self.workspace.folders.iter().chain(projects);
        if !folders.clone().eq(&self.live.announced) {
            self.live.announced = folders.cloned().collect();
            if let Err(why) = self.live.announce(self.live.announced.clone()) {
                let message = format!("Running games cannot link to this editor: {why}");
                self.client.show(lsp::MessageType::Warning, message);
            }
        }
    }

    /// Tells the games of a file that was opened, changed, saved or closed. A buffer that nobody
    /// touches is not compared again, so it hides no later change on disk.
    pub(super) fn share(&mut self, uri: &lsp::Uri) {
        let Some((path, (project, file))) = self.canonical(uri).zip(self.workspace.file(uri))
        else {
            return;
        };
        let text = project.buffers.get(&file).map(|it| &it.text).filter(|it| !is_saved(&path, it));
        if text == self.live.unsaved.get(&path) {
            return;
        }
        self.live.games.values().for_each(|game| game.share(&path, text));
        self.live.last_key = Some(Instant::now());
        match text {
            Some(text) => self.live.unsaved.insert(path, text.clone()),
            None => self.live.unsaved.remove(&path),
        };
    }

    pub(super) fn did_save(&mut self, parameters: lsp::DidSaveTextDocumentParams) {
        self.share(&parameters.text_document.uri);
    }

    /// The canonical path of a project's file, which need not be on disk.
    fn canonical(&self, uri: &lsp::Uri) -> Option<PathBuf> {
        let (project, file) = self.workspace.file(uri)?;
        let root = project.folder.root().canonicalize().ok()?;
        Some(file.split('/').fold(root, |path, part| path.join(part)))
    }

    /// The URI by which the editor knows a canonical path, though its folder may be a link.
    fn uri_of(&self, path: &Path) -> Option<lsp::Uri> {
        let roots = self.workspace.projects.iter().map(|project| project.folder.root());
        let respell =
            |root: &Path| Some(root.join(path.strip_prefix(root.canonicalize().ok()?).ok()?));
        let spelt =
            roots.chain(self.workspace.folders.iter().map(PathBuf::as_path)).find_map(respell);
        lsp::Uri::from_file_path(spelt.as_deref().unwrap_or(path)).ok()
    }

    /// The game that started last of those that have a file, and its name for the file.
    fn game_of(&self, uri: &lsp::Uri) -> Option<(ConnectionId, &Game, String)> {
        let path = self.canonical(uri)?;
        self.live.games.iter().rev().find_map(|(id, game)| Some((*id, game, game.name_of(&path)?)))
    }

    pub(super) fn take_live_event(&mut self, event: LiveEvent) {
        match event {
            LiveEvent::Route(news) => self.take_route_news(news),
            LiveEvent::Link(LinkEvent::Opened(id, connection)) => {
                self.live.strangers.insert(id, connection);
            }
            LiveEvent::Link(LinkEvent::Heard(id, message)) => self.hear_game(id, message),
            LiveEvent::Link(LinkEvent::Closed(id)) => {
                self.live.strangers.remove(&id);
                if self.live.games.remove(&id).is_some() {
                    self.show_games();
                    self.refresh_lenses();
                }
            }
        }
    }

    fn hear_game(&mut self, id: ConnectionId, message: ToEditor) {
        match (message, self.live.games.get_mut(&id)) {
            // It stays connected as a stranger, or it would come again four times a second.
            (ToEditor::Hello { protocol, name, .. }, _) if protocol != PROTOCOL => {
                let older = if protocol < PROTOCOL { "the game's Cueline" } else { "`cueline`" };
                let message =
                    format!("{name} has another version of the live link; update {older}.");
                self.client.show(lsp::MessageType::Warning, message);
            }
            (ToEditor::Hello { name, root, project, .. }, _) => {
                let Some(connection) = self.live.strangers.remove(&id) else { return };
                // The command line's only game is its preview.
                let name = if name == "cueline" { "preview".into() } else { name };
                let game = Game { connection, name, root, project, state: GameState::default() };
                self.live.unsaved.iter().for_each(|(path, text)| game.share(path, Some(text)));
                self.client.log(format!("linked to {}, in {}", game.name, game.root.display()));
                self.live.games.insert(id, game);
                self.refresh_lenses();
            }
            (ToEditor::State(state), Some(game)) => {
                let has_moved = game.state.place != state.place;
                game.state = state;
                self.show_games();
                if has_moved {
                    self.follow(&self.live.games[&id]);
                }
            }
            (ToEditor::Open(place), Some(_)) => {
                self.show_line(&self.live.games[&id], &place, show::Focus::Take);
            }
            (ToEditor::Refused(why), Some(game)) => {
                let message = format!("{} cannot play from there: {why}.", game.name);
                self.client.show(lsp::MessageType::Warning, message);
            }
            (_, None) => {}
        }
    }
}
