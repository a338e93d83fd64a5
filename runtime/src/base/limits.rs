//! The bounds on content. Past one, the answer is a diagnostic that names it.

/// Bytes in a text file, or in a text member of an archive.
pub(crate) const FILE_BYTES: usize = 64 << 20;
/// Bytes in a pack or a `.cmpkg`, which hold media beside their text.
pub(crate) const ARCHIVE_BYTES: usize = 1 << 30;
/// Bytes in a table that is read with the scripts. A larger one is read when its locale is wanted.
pub(crate) const EAGER_TABLE_BYTES: usize = 256 << 10;
/// Bytes in one line of a compact or Yarn script.
pub(crate) const LINE_BYTES: usize = 64 << 10;
/// Bytes in a string value.
pub(crate) const STRING_BYTES: usize = 1 << 20;
/// Nesting of expressions, markup, blocks and data.
pub(crate) const DEPTH: usize = 100;
/// Nodes that have been called and have not returned.
pub(crate) const CALL_DEPTH: usize = 256;
/// Steps in a row with nothing shown.
pub(crate) const SILENT_STEPS: u32 = 100_000;
/// Lines that one skip passes, after which it stops on a line.
pub(crate) const SKIPPED_LINES: u32 = 10_000;
/// Entries that a transcript keeps. Older ones are dropped, with no diagnostic.
pub(crate) const TRANSCRIPT_ENTRIES: usize = 10_000;
/// Commands on one line. Each is looked for again whenever another has fired.
pub(crate) const LINE_ACTIONS: usize = 100;
/// Bytes that are kept so that the player can go back. Past that, the oldest lines are forgotten.
pub(crate) const HISTORY_BYTES: usize = 16 << 20;
/// Locales that are declared or have tables.
pub(crate) const LOCALES: usize = 256;
/// Operations in one run of Rhai or Lua.
#[cfg(any(feature = "rhai", feature = "any-lua"))]
pub(crate) const OPERATIONS: u64 = 1_000_000;
/// Bytes that the Lua of one export may hold.
#[cfg(feature = "any-lua")]
pub(crate) const LUA_BYTES: usize = 16 << 20;
/// Seconds for one run of Rhai or Lua.
#[cfg(any(feature = "rhai", feature = "any-lua"))]
pub(crate) const RUN_SECONDS: u64 = 5;

/// The message for `what` being nested past [`DEPTH`].
pub(crate) fn too_deep(what: &str) -> String {
    format!("{what} nested deeper than the limit of {DEPTH}")
}

/// The message for a string value past [`STRING_BYTES`].
pub(crate) fn string_too_long() -> String {
    format!("a string is longer than the limit of {} MiB", STRING_BYTES >> 20)
}
