//! Shows the editor what a game shows: as inlay hints, by opening its line, and as `cueline/games`.

use std::collections::BTreeMap;
use std::time::Duration;

use cueline::tools::ide::{Highlight, Kind};
use cueline_hotreload::link::{ClosedOption, Place};
use gen_lsp_types as lsp;
use lsp_server::Notification;
use serde_json::{Value as Json, json};

use super::Game;
use crate::lsp::project::OpenProject;
use crate::lsp::{Answer, Server};

/// For this long after a key the editor does not follow the game, since that would move the cursor.
const TYPING: Duration = Duration::from_secs(2);

/// Whether a line that is opened takes the keyboard.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Focus {
    Take,
    Leave,
}

impl Server {
    pub(super) fn show_games(&self) {
        if self.client.capability("/workspace/inlayHint/refreshSupport") == true {
            self.client.ask::<lsp::InlayHintRefreshRequest>(());
        }
        if self.live.reports_games {
            let games = Vec::from_iter(self.live.games.values().map(|game| self.describe(game)));
            let parameters = json!({ "games": games, "isFollowing": self.live.is_following });
            self.client.send(Notification::new("cueline/games".into(), parameters));
        }
    }

    fn describe(&self, game: &Game) -> Json {
        let uri = |file: &String| self.uri_of(&game.root.join(file));
        let place = |at: &Place| json!({ "uri": uri(&at.file), "line": at.line.saturating_sub(1) });
        let option = |ClosedOption { place: at, label, is_hidden, why }: &ClosedOption| json!({ "place": place(at), "label": label, "isHidden": is_hidden, "why": why });
        json!({
            "name": game.name,
            "root": self.uri_of(game.scope()),
            "place": game.state.place.as_ref().map(place),
            "variables": game.state.variables,
            "options": Vec::from_iter(game.state.options.iter().map(option)),
            "waiting": Vec::from_iter(game.state.waiting.iter().filter_map(uri)),
        })
    }

    /// Opens a game's line, if the writer follows it and is not typing.
    pub(super) fn follow(&self, game: &Game) {
        let is_typing = self.live.last_key.is_some_and(|key| key.elapsed() < TYPING);
        if let Some(place) =
            game.state.place.as_ref().filter(|_| self.live.is_following && !is_typing)
        {
            self.show_line(game, place, Focus::Leave);
        }
    }

    pub(super) fn show_line(&self, game: &Game, place: &Place, focus: Focus) {
        let uri = self.uri_of(&game.root.join(&place.file));
        let Some(uri) =
            uri.filter(|_| self.client.capability("/window/showDocument/support") == true)
        else {
            let message = format!("{} is at {}:{}", game.name, place.file, place.line);
            return self.client.show(lsp::MessageType::Info, message);
        };
        let start = lsp::Position { line: place.line.saturating_sub(1), character: 0 };
        self.client.ask::<lsp::ShowDocumentRequest>(lsp::ShowDocumentParams {
            uri,
            external: None,
            take_focus: Some(focus == Focus::Take),
            selection: Some(lsp::Range { start, end: start }),
        });
    }

    /// At the end of each line: whether it is on screen, and why its option is closed or else the
    /// values of its variables.
    pub(in crate::lsp) fn inlay_hints(
        &self,
        asked: lsp::InlayHintParams,
    ) -> Answer<lsp::InlayHintRequest> {
        let uri = &asked.text_document.uri;
        let Some(((_, game, name), (project, file))) =
            self.game_of(uri).zip(self.workspace.file(uri))
        else {
            return Ok(Some(Vec::new()));
        };
        let Some(Ok(source)) = project.project.source(&file) else { return Ok(None) };
        let lines = Vec::from_iter(source.text().split('\n'));
        let mut notes = values_by_line(project, &file, &lines, &game.state.variables);
        for option in game.state.options.iter().filter(|it| it.place.file == name) {
            let state = if option.is_hidden { "hidden" } else { "disabled" };
            notes.insert(option.place.line, vec![format!("{state}: {}", option.why)]);
        }
        if let Some(place) =
            game.state.place.as_ref().filter(|it| it.file == name && !self.live.reports_games)
        {
            notes.entry(place.line).or_default().insert(0, "◀ on screen".into());
        }
        let hint = |(line, notes): (u32, Vec<String>)| {
            let line = line
                .checked_sub(1)
                .filter(|it| (asked.range.start.line..=asked.range.end.line).contains(it))?;
            let character = lines.get(line as usize)?.encode_utf16().count() as u32;
            Some(lsp::InlayHint {
                position: lsp::Position { line, character },
                label: notes.join(", ").into(),
                kind: None,
                text_edits: None,
                tooltip: None,
                padding_left: Some(true),
                padding_right: None,
                data: None,
            })
        };
        Ok(Some(notes.into_iter().filter_map(hint).collect()))
    }
}

/// `name = value` for each variable that a line names. The lines count from 1.
fn values_by_line(
    project: &OpenProject,
    file: &str,
    lines: &[&str],
    values: &BTreeMap<String, String>,
) -> BTreeMap<u32, Vec<String>> {
    let mut notes = BTreeMap::<_, Vec<_>>::new();
    let highlights = project.analysis().highlights(file).into_iter();
    for (at, _) in highlights.filter(|(_, kind)| *kind == Highlight::Word(Kind::Variable)) {
        let line = lines.get(at.line as usize - 1).copied().unwrap_or_default();
        let name: String =
            line.chars().take(at.end_column as usize - 1).skip(at.column as usize - 1).collect();
        if let Some(value) = values.get(name.trim_start_matches('$')) {
            let (known, note) = (notes.entry(at.line).or_default(), format!("{name} = {value}"));
            known.extend((!known.contains(&note)).then_some(note));
        }
    }
    notes
}
