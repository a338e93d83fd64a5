//! The editor, at the other end of standard input and output.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicI32, Ordering};

use crossbeam_channel::Receiver;
use gen_lsp_types as lsp;
use lsp_server::{Message, Notification, Request};
use serde_json::Value as Json;

use crate::exit::note;

#[derive(Debug, Default)]
pub(super) struct Client {
    /// What the editor said that it can do.
    pub(super) capabilities: Json,
}

/// The editor's messages. One that cannot be read, as with half of a surrogate pair, is passed over.
pub(super) fn incoming() -> Receiver<Message> {
    let (sender, receiver) = crossbeam_channel::unbounded();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            match Message::read(&mut input) {
                Ok(Some(message)) => _ = sender.send(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    note(format_args!("{:.200}", error.to_string()));
                }
                Ok(None) | Err(_) => return,
            }
        }
    });
    receiver
}

impl Client {
    /// If the editor has gone, standard input ends too, and the server with it.
    pub(super) fn send(&self, message: impl Into<Message>) {
        let mut output = io::BufWriter::new(io::stdout().lock());
        let _ = message.into().write(&mut output).and_then(|()| output.flush());
    }

    pub(super) fn tell<N: lsp::Notification>(&self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.into(), parameters));
    }

    /// Sends a request whose answer does not matter.
    pub(super) fn ask<R: lsp::Request>(&self, parameters: R::Params) {
        static NEXT: AtomicI32 = AtomicI32::new(0);
        let id = NEXT.fetch_add(1, Ordering::Relaxed).into();
        self.send(Request::new(id, R::METHOD.into(), parameters));
    }

    /// Shows a message to the writer.
    pub(super) fn show(&self, kind: lsp::MessageType, message: String) {
        self.tell::<lsp::ShowMessageNotification>(lsp::ShowMessageParams { kind, message });
    }

    /// Adds a line to the editor's log of the server.
    pub(super) fn log(&self, message: String) {
        let kind = lsp::MessageType::Info;
        self.tell::<lsp::LogMessageNotification>(lsp::LogMessageParams { kind, message });
    }

    /// The capability at a JSON pointer, such as `/workspace/applyEdit`. It is null if there is none.
    pub(super) fn capability(&self, pointer: &str) -> &Json {
        self.capabilities.pointer(pointer).unwrap_or(&Json::Null)
    }
}
