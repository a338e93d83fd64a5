//! All that the game itself keeps, and what it provides to its dialogue.

use std::collections::BTreeMap;
use std::time::Duration;

use cueline::{Backlog, Bindings, Call, Director, Life, Mode};
use game_demo_plugin::Rules;
use serde::{Deserialize, Serialize};

use crate::scene::{SIZE, Scene};

/// Units a second.
const PACE: f32 = 300.0;
/// How near the player comes to the end of the last place.
const MARGIN: f32 = 30.0;

/// The game's own state. The bag and the quests are its plugin's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Game {
    /// The id of the place that the player is in.
    pub place: String,
    /// Where the player stands in it.
    pub x: f32,
    /// What the player can spend.
    pub coins: u32,
    /// How far the screen shakes.
    pub jolt: f32,
    /// How white the screen is, from 0 to 1.
    pub glare: f32,
    /// Whether a script has asked for a new game.
    pub is_over: bool,
    dials: BTreeMap<String, Dial>,
}

/// A number that cutscenes turn, and that parts of the scene follow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Dial {
    now: f32,
    goal: f32,
    seconds_left: f32,
}

impl Dial {
    fn turn(&mut self, seconds: f32) {
        let part = if seconds < self.seconds_left { seconds / self.seconds_left } else { 1.0 };
        self.now += (self.goal - self.now) * part;
        self.seconds_left = (self.seconds_left - seconds).max(0.0);
    }
}

impl Default for Game {
    fn default() -> Self {
        let (place, dials) = Default::default();
        Self { place, x: SIZE.x / 2.0, coins: 4, jolt: 0.0, glare: 0.0, is_over: false, dials }
    }
}

impl Game {
    /// Gives a director all that `cueline.toml` says the game provides.
    pub fn provide(director: &mut Director<Self>) {
        director.add_plugin(Rules::default());
        director.add_plugin(Backlog::new(200));
        director.bind(
            Bindings::new()
                .field("coins", |game: &mut Self| &mut game.coins)
                .field("glare", |game: &mut Self| &mut game.glare)
                .command("go", ["place", "x"], |game: &mut Self, place: String, x: f32| {
                    (game.place, game.x) = (place, x);
                })
                .command("start-over", [], |game: &mut Self| game.is_over = true)
                .cue("jolt", ["strength"], |game: &mut Self, strength: f32| game.jolt = strength)
                .cue("ease", ["dial", "to", "seconds"], Self::ease)
                .reversible_field(|game: &mut Self| &mut game.dials),
        );
    }

    fn ease(&mut self, call: &mut Call, dial: String, goal: f32, seconds: f32) -> Life {
        let seconds = if call.mode() == Mode::Skip { 0.0 } else { seconds };
        let dial = self.dials.entry(dial).or_default();
        (dial.goal, dial.seconds_left) = (goal, seconds);
        dial.turn(0.0);
        Life::For(Duration::try_from_secs_f32(seconds).unwrap_or_default())
    }

    /// Where a dial stands. Each starts at 0.
    pub fn dial(&self, name: &str) -> f32 {
        self.dials.get(name).map_or(0.0, |dial| dial.now)
    }

    /// Lets `seconds` pass, with the player walking left (-1), right (1) or not at all.
    pub fn update(&mut self, seconds: f32, direction: f32, scene: &Scene) {
        self.dials.values_mut().for_each(|dial| dial.turn(seconds));
        self.jolt = (self.jolt - 14.0 * seconds).max(0.0);
        self.glare = (self.glare - 1.2 * seconds).max(0.0);
        self.x += direction * PACE * seconds;
        match scene.beside(&self.place, direction) {
            Some(next) if !(0.0..SIZE.x).contains(&self.x) => {
                (self.place, self.x) = (next.id.clone(), self.x.rem_euclid(SIZE.x));
            }
            None if direction < 0.0 => self.x = self.x.max(MARGIN),
            None if direction > 0.0 => self.x = self.x.min(SIZE.x - MARGIN),
            _ => {}
        }
    }
}
