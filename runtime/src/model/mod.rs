//! What dialogue is made of: expressions, markup and scripts, and the plain data that play gives out.

pub(crate) mod barrier;
pub(crate) mod command;
pub(crate) mod controls;
pub(crate) mod cue;
pub(crate) mod event;
pub(crate) mod expr;
pub(crate) mod line;
pub(crate) mod locale;
pub(crate) mod markup;
pub(crate) mod script;
pub(crate) mod signature;
pub(crate) mod staging;
