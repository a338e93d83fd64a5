//! What a game reads back from its presenter, and stores.

use std::time::Duration;

use cueline::{Changes, Color, Stage};
use cueline_view::math::Rect;
use cueline_view::{FontFile, Preferences, Presses, Screenshot, Viewport};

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

#[test]
fn every_setting_survives_text_and_binary_files() {
    let mut wishes = Preferences::default();
    wishes.text_speed = f32::INFINITY;
    wishes.font = Some(FontFile::new("fonts/easy.otf"));
    wishes.letter_spacing = 0.12;
    wishes.box_opacity = Some(0.5);
    wishes.no_time_limits = true;
    wishes.volumes.music = 0.25;
    let json = serde_json::to_string(&wishes).unwrap();
    assert!(json.contains(r#""font":"fonts/easy.otf""#));
    assert_eq!(serde_json::from_str::<Preferences>(&json).unwrap(), wishes);
    let bytes = postcard::to_allocvec(&(wishes, 7_u8)).unwrap();
    assert_eq!(postcard::from_bytes(&bytes), Ok((wishes, 7_u8)));
}

#[test]
fn the_first_release_s_binary_settings_read_with_the_game_s_data_after_them() {
    let bytes = postcard::to_allocvec(&((2.0_f32, 1.5_f32, true, false), 7_u8)).unwrap();
    let mut wishes = Preferences::default();
    (wishes.text_speed, wishes.text_scale, wishes.reduced_motion) = (2.0, 1.5, true);
    assert_eq!(postcard::from_bytes(&bytes), Ok((wishes, 7_u8)));
}

/// The binary sample has a byte of the game's own after the settings.
#[test]
fn the_frozen_samples_of_the_second_layout_read_whole() {
    let mut wishes = Preferences::default();
    wishes.text_speed = f32::INFINITY;
    wishes.text_scale = 1.5;
    wishes.reduced_motion = true;
    wishes.high_contrast = true;
    wishes.font = Some(FontFile::new("fonts/easy.otf"));
    wishes.letter_spacing = 0.125;
    wishes.word_spacing = 0.25;
    wishes.line_spacing = 2.0;
    wishes.box_opacity = Some(0.5);
    wishes.no_time_limits = true;
    wishes.no_forced_advance = true;
    wishes.captions = true;
    wishes.self_voicing = true;
    wishes.volumes.voice = 0.0;
    wishes.volumes.music = 0.25;
    wishes.volumes.ambience = 0.5;
    wishes.volumes.effects = 0.75;
    wishes.volumes.typing = 0.125;
    let json = include_str!("preferences-2.json");
    assert_eq!(serde_json::from_str::<Preferences>(json).unwrap(), wishes);
    let bytes: &[u8] = include_bytes!("preferences-2.postcard");
    assert_eq!(postcard::from_bytes(bytes), Ok((wishes, 7_u8)));
}

fn wish(game: &mut Game, change: impl FnOnce(&mut Preferences)) {
    let mut wishes = game.dialogue.presenter().preferences();
    change(&mut wishes);
    game.dialogue.presenter_mut().set_preferences(wishes);
}

/// Whether the conversation is still on after a minute with no press.
fn waits(game: &mut Game) -> bool {
    for _ in 0..60 {
        let second = Duration::from_secs(1);
        game.dialogue.update(second, &Presses::default(), Viewport::default(), &mut ());
    }
    game.dialogue.is_active(Stage::MAIN)
}

#[test]
fn without_time_limits_a_timed_menu_waits_and_shows_no_countdown() {
    let mut game = Game::new("?? Quick! timeout=2\n? Yes\n? No #default", "");
    wish(&mut game, |wishes| wishes.no_time_limits = true);
    game.dialogue.play("a", &mut ()).unwrap();
    assert!(waits(&mut game));
    let view = game.dialogue.view(Stage::MAIN).unwrap();
    assert!(view.menu().is_some_and(|(menu, _)| menu.timeout.is_some()));
    assert_eq!(view.time_left(), None);
    wish(&mut game, |wishes| wishes.no_time_limits = false);
    assert!(!waits(&mut game));
}

#[test]
fn without_forced_advance_a_line_waits_wherever_the_player_can_advance_it() {
    let mut game = Game::new("Run! auto=0.5", "");
    wish(&mut game, |wishes| wishes.no_forced_advance = true);
    game.dialogue.play("a", &mut ()).unwrap();
    assert!(waits(&mut game));
    game.dialogue.controls_mut(Stage::MAIN).focused = false;
    assert!(!waits(&mut game));
}
