//! The commands that send a game to a line or follow it, and the lenses and actions that offer them.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cueline::inspect::Directions;
use cueline::tools::ide::Kind;
use cueline::tools::{self, Progress};
use cueline::{Changes, Errors, Folder, Project};
use cueline_hotreload::link::{ConnectionId, Place, ToGame};
use gen_lsp_types as lsp;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::show::Focus;
use super::{Game, LiveEvent};
use crate::exit::counted;
use crate::lsp::{Answer, Refusal, Server};

/// Plays from a line, with the state as it is. Its argument is a [`Line`].
const PLAY: &str = "cueline.live.play";
/// Plays a route from a new game to a line. Its argument is a [`Line`].
const PLAY_BY_ROUTE: &str = "cueline.live.playByRoute";
/// Starts or stops following the game.
const FOLLOW: &str = "cueline.live.follow";
/// Opens the line on screen.
const SHOW: &str = "cueline.live.show";
pub(in crate::lsp) const COMMANDS: [&str; 4] = [PLAY, PLAY_BY_ROUTE, FOLLOW, SHOW];

/// A search that takes longer than this says that it is going on.
const QUICK: Duration = Duration::from_secs(1);
const LONGEST_SEARCH: Duration = Duration::from_secs(30);
/// How many of a route's assumptions are named.
const ASSUMPTIONS: usize = 6;

#[derive(Serialize, Deserialize)]
struct Line {
    uri: lsp::Uri,
    /// From 0.
    line: u32,
}

/// What the search for a route has come to.
pub(in crate::lsp) enum RouteNews {
    Slow,
    Found(ConnectionId, Place, Directions),
    Failed(Errors),
}

fn command(title: &str, name: &str, line: Option<Line>) -> lsp::Command {
    let arguments = line.map(|line| vec![json!(line)]);
    lsp::Command { title: title.into(), tooltip: None, command: name.into(), arguments }
}

fn ways_to(uri: &lsp::Uri, line: u32) -> [lsp::Command; 2] {
    [("Play from here", PLAY), ("Play to here by a route", PLAY_BY_ROUTE)]
        .map(|(title, name)| command(title, name, Some(Line { uri: uri.clone(), line })))
}

fn no_game() -> Refusal {
    Refusal("no game of this project is running; start yours, or `cueline preview`".into())
}

impl Server {
    pub(super) fn refresh_lenses(&self) {
        if self.client.capability("/workspace/codeLens/refreshSupport") == true {
            self.client.ask::<lsp::CodeLensRefreshRequest>(());
        }
    }

    /// The ways to play each node, while a game is linked.
    pub(in crate::lsp) fn code_lenses(
        &self,
        asked: lsp::CodeLensParams,
    ) -> Answer<lsp::CodeLensRequest> {
        let uri = &asked.text_document.uri;
        let linked = self.game_of(uri).and_then(|_| self.workspace.file(uri));
        let outline =
            linked.into_iter().flat_map(|(project, file)| project.analysis().outline(&file));
        let lenses = outline.filter(|it| it.kind == Kind::Node).flat_map(|node| {
            let start = lsp::Position { line: node.location.line - 1, character: 0 };
            let range = lsp::Range { start, end: start };
            ways_to(uri, start.line).map(|it| lsp::CodeLens {
                range,
                command: Some(it),
                data: None,
            })
        });
        Ok(Some(lenses.collect()))
    }

    /// The commands, for a writer who asks what can be done on a line. They light no bulb.
    pub(in crate::lsp) fn live_actions(
        &self,
        asked: &lsp::CodeActionParams,
    ) -> Vec<lsp::CodeAction> {
        let (uri, context) = (&asked.text_document.uri, &asked.context);
        let is_wanted = context.trigger_kind != Some(lsp::CodeActionTriggerKind::Automatic)
            && context.only.as_ref().is_none_or(|only| only.contains(&lsp::CodeActionKind::Source));
        if !is_wanted || self.game_of(uri).is_none() {
            return Vec::new();
        }
        let follow =
            if self.live.is_following { "Stop following the game" } else { "Follow the game" };
        let others =
            [command("Go to the line on screen", SHOW, None), command(follow, FOLLOW, None)];
        let action = |command: lsp::Command| lsp::CodeAction {
            title: command.title.clone(),
            kind: Some(lsp::CodeActionKind::Source),
            command: Some(command),
            ..Default::default()
        };
        ways_to(uri, asked.range.start.line).into_iter().chain(others).map(action).collect()
    }

    /// Runs one of the [`COMMANDS`].
    pub(in crate::lsp) fn live_command(
        &mut self,
        name: &str,
        arguments: Json,
    ) -> Result<(), Refusal> {
        if name == FOLLOW {
            self.live.is_following ^= true;
            self.live.last_key = None;
            self.show_games();
            self.live.games.values().next_back().into_iter().for_each(|game| self.follow(game));
            return Ok(());
        }
        if name == SHOW {
            let game = self.live.games.values().next_back().ok_or_else(no_game)?;
            let idle = || Refusal(format!("no conversation is playing in {}", game.name));
            self.show_line(game, game.state.place.as_ref().ok_or_else(idle)?, Focus::Take);
            return Ok(());
        }
        let [Line { uri, line }] = serde_json::from_value(arguments)
            .map_err(|error| Refusal(format!("`{name}` has other arguments: {error}")))?;
        // A route that is found later must not undo this.
        self.live.search = Arc::default();
        let (id, game, file) = self.game_of(&uri).ok_or_else(no_game)?;
        let place = Place { file, line: line.saturating_add(1) };
        if name == PLAY {
            game.connection.send(ToGame::Play { place, route: None });
        } else {
            self.search_route(id, game, place);
        }
        Ok(())
    }

    /// Searches on another thread, in the project as the game has loaded it.
    fn search_route(&self, id: ConnectionId, game: &Game, place: Place) {
        let unsaved =
            self.live.unsaved.iter().filter_map(|(path, text)| Some((game.name_of(path)?, text)));
        let typed = unsaved.fold(Changes::new(), |typed, (file, text)| typed.write(&file, text));
        let (path, events) = (game.project.clone(), self.live.events.clone());
        let wanted = Arc::downgrade(&self.live.search);
        std::thread::spawn(move || {
            let tell = |news| {
                if wanted.strong_count() > 0 {
                    let _ = events.send(LiveEvent::Route(news));
                }
            };
            let (began, mut is_slow) = (Instant::now(), false);
            let watch = |_: Progress| {
                if began.elapsed() > QUICK && !std::mem::replace(&mut is_slow, true) {
                    tell(RouteNews::Slow);
                }
                let is_over = wanted.strong_count() == 0 || began.elapsed() > LONGEST_SEARCH;
                if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let files = Folder::open(path).map(|mut folder| folder.scan().and(typed));
            let project = files.map_err(Errors::from).and_then(Project::new);
            tell(
                match project.and_then(|it| tools::route_to(&it, (&place.file, place.line), watch))
                {
                    Ok(route) => RouteNews::Found(id, place, route),
                    Err(errors) => RouteNews::Failed(errors),
                },
            );
        });
    }

    pub(super) fn take_route_news(&self, news: RouteNews) {
        match news {
            RouteNews::Slow => {
                self.client.show(lsp::MessageType::Info, "Looking for a route…".into());
            }
            RouteNews::Failed(errors) => {
                let first = errors.into_iter().find(|it| it.is_error()).map(Refusal::from);
                first
                    .into_iter()
                    .for_each(|Refusal(why)| self.client.show(lsp::MessageType::Warning, why));
            }
            RouteNews::Found(id, place, route) => {
                let Some(game) = self.live.games.get(&id) else { return };
                self.client.show(lsp::MessageType::Info, describe(&route));
                game.connection.send(ToGame::Play { place, route: Some(route) });
            }
        }
    }
}

/// A route's length, and each value that it takes for granted other than false, 0 or empty.
fn describe(route: &Directions) -> String {
    let assumed = route.assumptions().filter(|(_, value)| value.is_truthy());
    let mut named =
        Vec::from_iter(assumed.map(|(name, value)| format!("{name} is {}", json!(value))));
    if named.len() > ASSUMPTIONS {
        let more = named.drain(ASSUMPTIONS..).count();
        named.push(format!("and {more} more"));
    }
    let moves = counted(route.moves(), "move");
    if named.is_empty() {
        format!("Playing a route of {moves}.")
    } else {
        format!("Playing a route of {moves}, which assumes: {}.", named.join(", "))
    }
}
