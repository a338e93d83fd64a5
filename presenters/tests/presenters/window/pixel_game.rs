//! Plays the example `pixel_game`. With `CUELINE_BLESS=1` it also writes the README's picture of it.

use cueline::{Stage, Value};
use macroquad::prelude::*;

use super::{click, point_at, press, screen, until};

#[allow(dead_code, reason = "its own `main` opens another window")]
#[path = "../../../examples/pixel_game/main.rs"]
mod example;

use example::Game;

const BUBBLE: [u8; 3] = [0xf4, 0xf0, 0xe0];
const CARD: [u8; 3] = [0x35, 0x47, 0x9a];
const LINK: [u8; 3] = [0x7c, 0xc4, 0xff];

/// Where the window has about this colour, which the vignette darkens.
fn find(color: [u8; 3], rows: std::ops::Range<f32>) -> Vec<Vec2> {
    let width = screen_width() as usize;
    let is_like = |pixel: &[u8; 4]| (0..3).all(|it| pixel[it].abs_diff(color[it]) < 10);
    let found = screen().into_iter().enumerate().filter(|(_, pixel)| is_like(pixel));
    let places = found.map(|(at, _)| vec2((at % width) as f32, (at / width) as f32));
    places.filter(|at| rows.contains(&(at.y / screen_height()))).collect()
}

async fn play_until(game: &mut Game, what: &str, mut holds: impl FnMut(&mut Game) -> bool) {
    until(what, || {
        game.frame().unwrap();
        holds(game)
    })
    .await;
}

async fn play_for(game: &mut Game, seconds: f64) {
    let end = get_time() + seconds;
    play_until(game, "time has passed", |_| get_time() > end).await;
}

pub(super) async fn is_played_at_two_sizes() {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("settings.json");
    for (size, scale) in [(vec2(1000.0, 600.0), 3.0), (vec2(700.0, 650.0), 2.0)] {
        request_new_screen_size(size.x, size.y);
        until("the window is resized", || vec2(screen_width(), screen_height()) == size).await;
        let game = &mut Game::new(settings.clone()).await.unwrap();
        let speed = |game: &Game| game.dialogue.presenter().preferences().text_speed;
        point_at(size / 2.0);
        if scale == 3.0 {
            assert_eq!(speed(game), 1.0);
            press(KeyCode::Key1);
            play_until(game, "the setting changes", |game| speed(game) != 1.0).await;
        }
        assert_eq!(speed(game), f32::INFINITY);

        play_for(game, 0.3).await;
        click(size / 2.0);
        let has_menu = |game: &mut Game| game.dialogue.view(Stage::MAIN).unwrap().menu().is_some();
        play_until(game, "the menu opens", has_menu).await;
        play_for(game, 0.5).await;
        play_until(game, "the crowd barks", |game| game.dialogue.views().count() > 4).await;
        let corner = (size - vec2(320.0, 180.0) * scale) / 2.0;
        let picture = Rect::new(corner.x, corner.y, 320.0 * scale, 180.0 * scale);
        let width = size.x as usize;
        let is_bar =
            |at: usize| !picture.contains(vec2((at % width) as f32, (at / width) as f32) + 0.5);
        assert!(screen().iter().enumerate().all(|(at, pixel)| !is_bar(at) || pixel[..3] == [0; 3]));
        if scale == 3.0 && std::env::var_os("CUELINE_BLESS").is_some() {
            photograph(game).await;
        }

        point_at(find(LINK, 0.55..1.0)[0]);
        play_until(game, "the link is hovered", |it| {
            it.dialogue.presenter().hovered_link().is_some()
        })
        .await;
        // The second of four cards ends a little left of the middle.
        let cards = find(CARD, 0.55..1.0);
        let is_second = |at: &&Vec2| (0.4..0.45).contains(&((at.x - picture.x) / picture.w));
        click(*cards.iter().find(is_second).unwrap());
        let coins = |game: &mut Game| game.dialogue.variables(&mut ()).get("coins");
        play_until(game, "something is bought", |game| coins(game) != Some(12.into())).await;
        assert_eq!(coins(game), Some(Value::from(4)));
        // The game's material has to outlive the frame that it is drawn in.
        next_frame().await;
    }
}

/// Hits the dummy until the damage number has no bubble behind it, and writes that frame.
async fn photograph(game: &mut Game) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/pictures/pixel-game.png");
    let over_dummy = Rect::new(630.0, 185.0, 100.0, 70.0);
    for _ in 0..30 {
        play_for(game, 1.0).await;
        press(KeyCode::X);
        play_for(game, 0.4).await;
        if !find(BUBBLE, 0.0..1.0).into_iter().any(|at| over_dummy.contains(at)) {
            return get_screen_data().export_png(path);
        }
    }
    panic!("a bubble was always over the dummy");
}
