//! `cueline lsp`: the language server. It keeps the editor's buffers in their projects, and puts
//! the runtime's answers into the protocol's shapes.
//!
//! One thread answers the editor, and only compiles the file that changed. Whatever needs the whole
//! project is a [`Pass`](background::Pass) on another thread.

mod assist;
mod background;
mod client;
mod edits;
mod live;
mod map;
mod navigate;
mod positions;
mod problems;
mod project;
mod spelling;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use background::Finished;
use client::Client;
use crossbeam_channel::{Sender, select_biased};
use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};
use spelling::Dictionaries;
use workspace::Workspace;

use crate::exit::Exit;

/// How often the server looks for saved files and for passes that are due, when nothing else wakes it.
const TICK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Accepted because some editors pass it; the server always uses standard input and output
    #[arg(long)]
    stdio: bool,
}

struct Server {
    client: Client,
    workspace: Workspace,
    dictionaries: Dictionaries,
    /// Where a pass sends what it found.
    finished: Sender<Finished>,
    live: live::Live,
}

/// Why a request is not answered, in words for the writer.
struct Refusal(String);

type Answer<R> = Result<<R as lsp::Request>::Result, Refusal>;

pub(crate) fn run(_: &Options) -> Result<(), Exit> {
    let (messages, (finished, findings)) = (client::incoming(), crossbeam_channel::unbounded());
    let (live, live_events) = crossbeam_channel::unbounded();
    let mut server = Server {
        client: Client::default(),
        workspace: Workspace::default(),
        dictionaries: Dictionaries::default(),
        finished,
        live: live::Live::new(live),
    };
    let mut is_shut_down = false;
    loop {
        select_biased! {
            recv(messages) -> message => match message {
                Ok(Message::Request(request)) => {
                    is_shut_down |= request.method == "shutdown";
                    server.answer(request);
                }
                Ok(Message::Notification(told)) if told.method == "exit" && is_shut_down => return Ok(()),
                Ok(Message::Notification(told)) if told.method == "exit" => return Err(Exit::Content),
                Ok(Message::Notification(told)) => server.hear(told),
                Ok(Message::Response(_)) => {}
                // The editor is gone.
                Err(_) => return Ok(()),
            },
            recv(findings) -> found => found.into_iter().for_each(|found| server.take_findings(found)),
            recv(live_events) -> event => event.into_iter().for_each(|event| server.take_live_event(event)),
            default(TICK) => {}
        }
        // Keys that are waiting would outdate whatever was compiled now.
        if messages.is_empty() {
            server.catch_up();
            server.start_passes();
            server.announce_folders();
        }
    }
}

/// Tries each request type in turn, with the method of the server's that answers it.
macro_rules! requests {
    ($server:ident, $request:ident: $($kind:ty => $answer:ident,)*) => {
        $(if $request.method == <$kind as lsp::Request>::METHOD.as_str() {
            let parameters = serde_json::from_value($request.params)
                .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
            let answer: Answer<$kind> = $server.$answer(parameters);
            return answer.map(|it| json!(it)).map_err(|Refusal(why)| (ErrorCode::RequestFailed, why));
        })*
    };
}

/// Tries each notification type in turn, with the method of the server's that hears it.
macro_rules! notifications {
    ($server:ident, $told:ident: $($kind:ty => $hear:ident,)*) => {
        $(if $told.method == <$kind as lsp::Notification>::METHOD.as_str() {
            return match serde_json::from_value($told.params) {
                Ok(parameters) => $server.$hear(parameters),
                Err(error) => $server.client.log(format!("{} was not understood: {error}", $told.method)),
            };
        })*
    };
}

impl Server {
    fn answer(&mut self, request: Request) {
        let id = request.id.clone();
        self.catch_up();
        let failed = |_| Err((ErrorCode::InternalError, "this is a fault in Cueline".to_owned()));
        let answer =
            catch_unwind(AssertUnwindSafe(|| self.dispatch(request))).unwrap_or_else(failed);
        self.client.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn dispatch(&mut self, request: Request) -> Result<Json, (ErrorCode, String)> {
        match request.method.as_str() {
            "initialize" => return Ok(self.initialize(&request.params)),
            "shutdown" => return Ok(Json::Null),
            _ => {}
        }
        requests! { self, request:
            lsp::CompletionRequest => completion,
            lsp::SignatureHelpRequest => signature_help,
            lsp::HoverRequest => hover,
            lsp::SemanticTokensRequest => semantic_tokens,
            lsp::DefinitionRequest => definition,
            lsp::ReferencesRequest => references,
            lsp::DocumentHighlightRequest => document_highlight,
            lsp::DocumentSymbolRequest => document_symbols,
            lsp::WorkspaceSymbolRequest => workspace_symbols,
            lsp::FoldingRangeRequest => folding_ranges,
            lsp::PrepareRenameRequest => prepare_rename,
            lsp::RenameRequest => rename,
            lsp::CodeActionRequest => code_actions,
            lsp::ExecuteCommandRequest => execute_command,
            lsp::InlayHintRequest => inlay_hints,
            lsp::CodeLensRequest => code_lenses,
            map::MapRequest => map,
            map::ProjectRequest => project_of,
        }
        Err((ErrorCode::MethodNotFound, format!("there is no request `{}`", request.method)))
    }

    fn hear(&mut self, told: Notification) {
        if told.method == "initialized" {
            return self.find_projects();
        }
        notifications! { self, told:
            lsp::DidOpenTextDocumentNotification => did_open,
            lsp::DidChangeTextDocumentNotification => did_change,
            lsp::DidCloseTextDocumentNotification => did_close,
            lsp::DidSaveTextDocumentNotification => did_save,
            lsp::DidChangeWorkspaceFoldersNotification => did_change_folders,
        }
    }

    /// Only a few of the parameters matter, so a client is not refused for the shape of the others.
    fn initialize(&mut self, parameters: &Json) -> Json {
        self.client.capabilities = parameters["capabilities"].clone();
        self.live.reports_games = parameters["initializationOptions"]["reportGames"] == true;
        let folders = parameters["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&parameters["rootUri"]]);
        let paths = uris.filter_map(|uri| lsp::Uri::parse(uri.as_str()?).ok()?.to_file_path().ok());
        self.workspace.folders = paths.collect();
        self.workspace.folders.dedup();
        json!({
            "serverInfo": { "name": "cueline", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                // With whole texts, a message that cannot be read costs one key and no more.
                "textDocumentSync": { "openClose": true, "save": true, "change": lsp::TextDocumentSyncKind::Full },
                "completionProvider": { "triggerCharacters": assist::TRIGGERS },
                "signatureHelpProvider": { "triggerCharacters": ["(", ",", " ", "="] },
                "hoverProvider": true,
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": assist::TOKEN_TYPES, "tokenModifiers": [] },
                    "full": true,
                },
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "foldingRangeProvider": true,
                "renameProvider": { "prepareProvider": true },
                "codeActionProvider": { "codeActionKinds": [lsp::CodeActionKind::QuickFix, lsp::CodeActionKind::Source] },
                "inlayHintProvider": true,
                "codeLensProvider": {},
                "executeCommandProvider": { "commands": Vec::from_iter([edits::ADD_WORD].into_iter().chain(live::COMMANDS)) },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    /// Compiles what was typed or saved, and tells the editor of each file whose problems have changed.
    fn catch_up(&mut self) {
        for project in &mut self.workspace.projects {
            project.catch_up();
            project.publish(&self.client);
        }
    }
}
