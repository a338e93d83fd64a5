//! A text editor that talks to a real `cueline lsp`. The benchmark uses it too.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value as Json, json};

/// Only a server that hangs takes so long.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Editor {
    pub(crate) root: PathBuf,
    pub(crate) server: Child,
    messages: Receiver<Message>,
    number: i32,
    /// The text of each open file.
    pub(crate) buffers: BTreeMap<String, String>,
    /// What was last published for each file.
    pub(crate) problems: BTreeMap<String, Json>,
    /// What the server has shown or logged.
    pub(crate) told: Vec<String>,
}

impl Editor {
    pub(crate) fn start(root: &Path) -> Self {
        let mut server = Command::new(env!("CARGO_BIN_EXE_cueline"))
            .arg("lsp")
            .env("CUELINE_LINK_DIR", root.join(".link"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(root.join(".stderr")).unwrap())
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(message);
            }
        });
        let (buffers, problems, told) = Default::default();
        let mut editor =
            Self { root: root.to_owned(), server, messages, number: 0, buffers, problems, told };
        let capabilities = json!({
            "workspace": { "workspaceEdit": { "documentChanges": true, "resourceOperations": ["create"] } },
            "textDocument": {
                "hover": { "contentFormat": ["markdown"] },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            },
        });
        editor
            .ask("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.tell("initialized", json!({}));
        editor
    }

    pub(crate) fn uri(&self, file: &str) -> Uri {
        Uri::from_file_path(self.root.join(file)).unwrap()
    }

    pub(crate) fn name(&self, uri: &Json) -> String {
        let path = Uri::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(&self.root).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub(crate) fn tell(&mut self, method: &str, parameters: Json) {
        let message = Message::from(Notification::new(method.into(), parameters));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    /// Takes in the next message, and gives it if it is an answer.
    #[track_caller]
    fn receive(&mut self) -> Option<Result<Json, ResponseError>> {
        match self.messages.recv_timeout(PATIENCE) {
            Ok(Message::Response(answer)) => return Some(answer.response_result),
            Ok(Message::Notification(told)) if told.method == "textDocument/publishDiagnostics" => {
                self.problems.insert(self.name(&told.params["uri"]), told.params);
            }
            Ok(Message::Notification(told)) => {
                self.told.extend(told.params["message"].as_str().map(str::to_owned));
            }
            Ok(Message::Request(_)) => {}
            Err(why) => panic!("{why}; the problems are {}", json!(self.problems)),
        }
        None
    }

    #[track_caller]
    pub(crate) fn try_ask(
        &mut self,
        method: &str,
        parameters: Json,
    ) -> Result<Json, ResponseError> {
        self.number += 1;
        let message = Message::from(Request::new(self.number.into(), method.into(), parameters));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap()
    }

    #[track_caller]
    pub(crate) fn ask(&mut self, method: &str, parameters: Json) -> Json {
        self.try_ask(method, parameters).unwrap()
    }

    #[track_caller]
    pub(crate) fn wait(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            self.receive();
        }
    }

    /// Opens a file if it is not open, and gives its text.
    pub(crate) fn open(&mut self, file: &str) -> String {
        if !self.buffers.contains_key(file) {
            let text = std::fs::read_to_string(self.root.join(file)).unwrap_or_default();
            let text = text.trim_start_matches('\u{feff}');
            let item = json!({ "uri": self.uri(file), "languageId": "cueline", "version": 0, "text": text });
            self.tell("textDocument/didOpen", json!({ "textDocument": item }));
            self.buffers.insert(file.to_owned(), text.to_owned());
        }
        self.buffers[file].clone()
    }

    /// Replaces a buffer, saves nothing, and gives the buffer's new version.
    pub(crate) fn write(&mut self, file: &str, text: &str) -> i32 {
        self.open(file);
        self.number += 1;
        let document = json!({ "uri": self.uri(file), "version": self.number });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.buffers.insert(file.to_owned(), text.to_owned());
        self.number
    }

    /// The parameters of a request at a byte of an open file.
    pub(crate) fn at_byte(&self, file: &str, byte: usize) -> Json {
        let before = &self.buffers[file][..byte];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({
            "textDocument": { "uri": self.uri(file) },
            "position": { "line": before.matches('\n').count(), "character": character },
        })
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
