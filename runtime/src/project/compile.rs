//! Turns one file of a project into a unit.

use std::sync::Arc;

use super::Content;
use crate::base::diagnostic::Diagnostic;
use crate::formats::{self, Options, Parsed};
use crate::story::{self, Unit};

/// What became of one file. With errors, the unit is whatever could be made of it.
#[derive(Debug, Clone)]
pub(crate) struct Compiled {
    pub(crate) unit: Option<Arc<Unit>>,
    pub(crate) found: Vec<Diagnostic>,
}

impl From<Parsed> for Compiled {
    fn from(Parsed { source, script, mut found }: Parsed) -> Self {
        let unit = script.map(|script| Arc::new(story::compile(source, script, &mut found)));
        Self { unit, found }
    }
}

/// Compiles one file, without reading any other.
pub(crate) fn compile(file: &str, content: &Content, options: &Options) -> Compiled {
    if let Content::Built(compiled) = content {
        return compiled.clone();
    }
    let parse = |bytes| formats::parse(file, bytes, || content.source(file), options);
    let refused = |error| Compiled { unit: None, found: vec![error] };
    content.bytes().and_then(parse).map_or_else(refused, Compiled::from)
}
