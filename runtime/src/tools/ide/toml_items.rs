//! Every key and value of a TOML file, where it is written. Unlike a parsed tree, this has a key
//! each time that it is repeated in a heading, and goes on past errors.

use std::ops::Range;

use toml_parser::parser::{Event, EventKind, RecursionGuard, parse_document};

use crate::base::limits;

pub(super) struct TomlItem {
    /// The keys that lead to it. For a key, the last is itself.
    pub(super) path: Vec<String>,
    /// With its quotes.
    pub(super) bytes: Range<usize>,
    /// `None` for a key.
    pub(super) value: Option<String>,
}

impl TomlItem {
    pub(super) fn keys(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }
}

pub(super) fn toml_items(text: &str) -> Vec<TomlItem> {
    let (source, mut events) = (toml_parser::Source::new(text), Vec::<Event>::new());
    let mut guard = RecursionGuard::new(&mut events, limits::DEPTH as u32);
    parse_document(&source.lex().into_vec(), &mut guard, &mut ());
    // The length of the path at the heading, and then at each inline table or array that is open.
    let (mut path, mut depths, mut items) = (Vec::new(), vec![0], Vec::new());
    for event in events {
        let bytes = event.span().start()..event.span().end();
        let mut word = String::new();
        match (event.kind(), source.get(event)) {
            (EventKind::StdTableOpen | EventKind::ArrayTableOpen, _) => path.clear(),
            (EventKind::StdTableClose | EventKind::ArrayTableClose, _) => depths = vec![path.len()],
            (EventKind::InlineTableOpen | EventKind::ArrayOpen, _) => depths.push(path.len()),
            (EventKind::InlineTableClose | EventKind::ArrayClose, _) if depths.len() > 1 => {
                depths.pop();
            }
            (EventKind::ValueSep | EventKind::Newline, _) => {
                path.truncate(depths[depths.len() - 1]);
            }
            (EventKind::SimpleKey, Some(raw)) if path.len() < limits::DEPTH => {
                raw.decode_key(&mut word, &mut ());
                path.push(word);
                items.push(TomlItem { path: path.clone(), bytes, value: None });
            }
            (EventKind::Scalar, Some(raw)) => {
                let _ = raw.decode_scalar(&mut word, &mut ());
                items.push(TomlItem { path: path.clone(), bytes, value: Some(word) });
            }
            _ => {}
        }
    }
    items
}
