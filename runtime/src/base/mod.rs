//! What every other layer stands on: files, diagnostics, values, keys, time and limits.

pub(crate) mod color;
pub(crate) mod deferred;
pub(crate) mod diagnostic;
pub(crate) mod effort;
pub(crate) mod key;
pub(crate) mod limits;
pub(crate) mod path;
pub(crate) mod scan;
pub(crate) mod source;
pub(crate) mod text_file;
pub(crate) mod time;
pub(crate) mod value;
pub(crate) mod version;
