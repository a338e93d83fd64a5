//! The part of Lantern Pier that needs no window. `main.rs` has the loop.

mod game;
mod scene;
mod slot;

pub use game::Game;
pub use scene::{Beam, Glide, Glow, Place, Player, SIZE, Scene, Thing};
pub use slot::Slot;

/// The manual's Rust samples, as doc tests. They are here since this crate has all that they use.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/for-programmers.md")]
    struct Tutorial;
    #[doc = include_str!("../../docs/integration.md")]
    struct Integration;
    #[doc = include_str!("../../docs/going-back.md")]
    struct GoingBack;
    #[doc = include_str!("../../docs/back-ends.md")]
    struct BackEnds;
    #[doc = include_str!("../../docs/presenters.md")]
    struct Presenters;
    #[doc = include_str!("../../docs/recipes.md")]
    struct Recipes;
    #[doc = include_str!("../../docs/reload.md")]
    struct Reload;
    #[doc = include_str!("../../docs/testing.md")]
    struct Testing;
    #[doc = include_str!("../../docs/patches.md")]
    struct Patches;
    #[doc = include_str!("../../docs/shipping.md")]
    struct Shipping;
    #[doc = include_str!("../../docs/accessibility.md")]
    struct Accessibility;
}
