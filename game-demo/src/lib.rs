//! The demo's world, and what it provides to its dialogue. `main.rs` has the loop.

use std::time::Duration;

use cueline::{Bindings, Director, Life};
pub use game_demo_plugin::Rules;

/// The width and height of the scene, in its own units.
pub const SCENE: (f32, f32) = (960.0, 540.0);

/// Someone on the pier.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Character {
    /// The lamplighter, in the compact language.
    Maren,
    /// The chandler, in the same.
    Tobbin,
    /// The net mender, in Yarn.
    Isolde,
    /// The Tide Office's clerk, in a `.dialogue.ron` database.
    Clerk,
    /// A gull, in a ChatMapper export.
    Gull,
}

impl Character {
    /// Everyone, from left to right.
    pub const ALL: [Self; 5] = [Self::Maren, Self::Tobbin, Self::Isolde, Self::Clerk, Self::Gull];

    /// The conversation that talking to them starts.
    pub fn start(self) -> &'static str {
        match self {
            Self::Maren => "maren",
            Self::Tobbin => "tobbin",
            Self::Isolde => "Isolde",
            Self::Clerk => "Tide office",
            Self::Gull => "Gull",
        }
    }

    /// Where they stand.
    pub fn x(self) -> f32 {
        match self {
            Self::Maren => 185.0,
            Self::Tobbin => 385.0,
            Self::Isolde => 560.0,
            Self::Clerk => 745.0,
            Self::Gull => 890.0,
        }
    }
}

/// All that the game itself keeps. The player's bag is in [`Rules`].
#[derive(Debug)]
pub struct Game {
    /// Where the player stands.
    pub x: f32,
    /// What the player can spend.
    pub coins: u32,
    /// For how many seconds the lamp has burned, once it is lit.
    pub lamp: Option<f32>,
    /// How far the screen shakes.
    pub jolt: f32,
}

impl Default for Game {
    fn default() -> Self {
        Self { x: 235.0, coins: 4, lamp: None, jolt: 0.0 }
    }
}

impl Game {
    /// Gives a director all that `cueline.toml` says the game provides.
    pub fn provide(director: &mut Director<Self>) {
        director.add_plugin(Rules::default());
        director.bind(
            Bindings::new()
                .field("coins", |game: &mut Self| &mut game.coins)
                .cue("jolt", ["strength"], |game: &mut Self, strength: f32| game.jolt = strength)
                .command("light-lamp", [], |game: &mut Self| {
                    game.lamp = Some(0.0);
                    Life::For(Duration::from_millis(1200))
                }),
        );
    }

    /// Lets `seconds` pass, with the player walking left (-1), right (1) or not at all.
    pub fn update(&mut self, seconds: f32, direction: f32) {
        self.x = (self.x + direction * 210.0 * seconds).clamp(130.0, SCENE.0 - 20.0);
        self.lamp = self.lamp.map(|burned| burned + seconds);
        self.jolt = (self.jolt - 14.0 * seconds).max(0.0);
    }

    /// Who is close enough to talk to.
    pub fn nearby(&self) -> Option<Character> {
        Character::ALL.into_iter().find(|character| (character.x() - self.x).abs() < 62.0)
    }
}
