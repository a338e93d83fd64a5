//! What a game reads back from its presenter, and stores.

use cueline::{Changes, Color};
use cueline_view::math::Rect;
use cueline_view::{Preferences, Screenshot};

use crate::game::Game;
use crate::stage::png;

#[test]
fn instant_text_survives_a_settings_file() {
    let mut game = Game::new("Hm.", "");
    for speed in [f32::INFINITY, 2.0, 0.25] {
        let mut wishes = Preferences::default();
        wishes.text_speed = speed;
        let json = serde_json::to_string(&wishes).unwrap();
        game.dialogue.presenter_mut().set_preferences(serde_json::from_str(&json).unwrap());
        assert_eq!(game.dialogue.presenter().preferences(), wishes);
    }
    let read: Preferences =
        serde_json::from_str(r#"{"text_speed":null,"text_scale":null}"#).unwrap();
    assert_eq!((read.text_speed, read.text_scale), (f32::INFINITY, 1.0));
    let read: Preferences = toml::from_str("text_speed = inf\ntext_scale = 2").unwrap();
    assert_eq!((read.text_speed, read.text_scale), (f32::INFINITY, 2.0));
    assert!(serde_json::from_str::<Preferences>(r#"{"text_speed":"fast"}"#).is_err());
}

#[test]
fn the_font_files_are_the_themes_before_any_update() {
    let mut game =
        Game::new("Hm.", "font.files = [\"a.ttf\"]\nlocales.ja.font.files = [\"ja.ttf\"]");
    assert_eq!(game.dialogue.presenter().font_files(), ["a.ttf"]);
    game.dialogue.set_locale(Some("ja"));
    assert_eq!(game.dialogue.presenter().font_files(), ["ja.ttf"]);
    game.dialogue.presenter_mut().set_theme(crate::stage::theme("font.files = [\"b.ttf\"]"));
    assert_eq!(game.dialogue.presenter().font_files(), ["b.ttf"]);
}

#[test]
fn the_clear_pixels_of_a_scaled_picture_leave_no_fringe() {
    let mut picture = Screenshot::from_png(&png(32, 0)).unwrap();
    for (index, pixel) in picture.pixels.iter_mut().enumerate() {
        let is_inside = [index % 32, index / 32].iter().all(|at| (9..23).contains(at));
        *pixel = if is_inside { [255, 0, 0, 255] } else { [0, 255, 0, 0] };
    }
    let mut bytes = Vec::new();
    picture.write_png(&mut bytes).unwrap();
    let mut game = Game::with(Changes::new().write("dot.png", bytes), "Hm.", "");
    for side in [200.0, 45.0, 11.0, 5.0] {
        let canvas = game.dialogue.paint();
        canvas.picture("dot.png", Rect::new(0.0, 0.0, side, side));
        let pixels = canvas.screenshot(Color::rgb(0)).pixels;
        assert!(pixels.iter().any(|pixel| pixel[0] > 200), "{side}");
        assert_eq!(pixels.iter().map(|pixel| pixel[1]).max(), Some(0), "{side}");
    }
}
