//! Turns each script of a project into a unit.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::{Content, Files};
use crate::base::diagnostic::Diagnostic;
use crate::formats::{self, Options, Parsed};
use crate::story::{self, Unit};

/// That of a main thread on Linux, which the deepest file needs in an unoptimised build.
const STACK_BYTES: usize = 8 << 20;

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

/// Compiles these files, on every core where they are large enough to repay a thread.
pub(super) fn compile_all(
    paths: &[&String],
    files: &Files,
    options: &Options,
) -> Vec<(String, Compiled)> {
    /// About a millisecond of compiling.
    const BYTES_FOR_A_THREAD: usize = 32 << 10;
    let bytes: usize = paths.iter().filter_map(|path| files[*path].held()).map(<[u8]>::len).sum();
    let threads = match paths.len().min(bytes / BYTES_FOR_A_THREAD) {
        0 | 1 => 1,
        most => most.min(thread::available_parallelism().map_or(1, usize::from)),
    };
    let next = AtomicUsize::new(0);
    let work = || {
        let taken = std::iter::from_fn(|| paths.get(next.fetch_add(1, Ordering::Relaxed)));
        Vec::from_iter(taken.map(|&path| (path.clone(), compile(path, &files[path], options))))
    };
    thread::scope(|scope| {
        let spawn =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        let others = Vec::from_iter((1..threads).map_while(spawn));
        let mut compiled = work();
        for other in others {
            compiled.extend(other.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        }
        compiled
    })
}

/// Runs parsers. On Windows, whose main thread has only 1 MiB of stack, they get a thread of their own.
pub(super) fn with_room_to_parse(mut parse: impl FnMut() + Send) {
    let has_run = cfg!(windows)
        && thread::scope(|scope| {
            let other =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &mut parse);
            other.map(|it| it.join().unwrap_or_else(|it| std::panic::resume_unwind(it))).is_ok()
        });
    if !has_run {
        parse();
    }
}
