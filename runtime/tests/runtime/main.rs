//! The runtime's tests, as one binary. Run them with `cargo test -p cueline --all-features`.

mod cases;
mod support;
