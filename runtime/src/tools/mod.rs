//! What writers, translators and CI run. It needs the `tools` feature, which a game leaves off.
//!
//! Nothing here writes a file: a tool returns what is to be written.

mod proof;
mod stand_in;

pub use proof::{Proof, Shown, proofs};
pub use stand_in::stand_in;
