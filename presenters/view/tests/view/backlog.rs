//! The backlog on screen: opening it, its pause, and its look.

use cueline::{Backlog, EventKind, Stage};
use cueline_view::math::{Vec2, vec2};

use crate::game::Game;

fn logged(script: &str, theme: &str) -> Game {
    let mut game = Game::new(script, theme);
    game.dialogue.add_plugin(Backlog::new(9));
    game.start();
    game
}

fn is_open(game: &Game) -> bool {
    game.dialogue.presenter().is_backlog_open()
}

#[test]
fn its_pause_and_the_games_are_independent() {
    let mut game = logged("?? Quick! timeout=5\n? A\n? B", "");
    game.press(|presses| presses.backlog = true);
    for _ in 0..10 {
        game.dialogue.controls_mut(Stage::MAIN).paused = false;
        game.wait(1.0);
    }
    game.dialogue.controls_mut(Stage::MAIN).paused = true;
    game.press(|presses| presses.backlog = true);
    game.wait(10.0);
    assert!(!is_open(&game) && game.chosen().is_empty());
    game.dialogue.controls_mut(Stage::MAIN).paused = false;
    game.wait(4.0);
    assert!(game.events.iter().any(|event| event.kind == EventKind::TimedOut));
}

#[test]
fn it_closes_when_its_conversation_stops_or_a_save_is_restored() {
    let endings: [fn(&mut Game); 3] = [
        |game| game.dialogue.stop(Stage::MAIN),
        |game| _ = game.dialogue.play("a", &mut ()).unwrap(),
        |game| {
            let save = game.dialogue.save();
            game.dialogue.restore(&save);
        },
    ];
    for end in endings {
        let mut game = logged("One.", "");
        game.press(|presses| presses.backlog = true);
        end(&mut game);
        game.wait(0.1);
        assert!(!is_open(&game) && game.dialogue.controls(Stage::MAIN).is_running());
    }
}

#[test]
fn it_opens_from_code_at_any_time_in_the_themes_styles() {
    assert!(!Game::new("One.", "").dialogue.open_backlog());
    let theme = "[backlog]\nwidth = 0.5\nsize = 40\nbackground = 1\ntitle_color = 2\nname_color = 3\ntext_color = 4\noption_color = 5";
    let mut game = logged("?? ida: Well?\n? Yes", theme);
    game.press(|presses| presses.advance = true);
    assert!(game.phase().is_none() && game.dialogue.open_backlog());
    game.wait(0.1);
    assert_eq!([2, 3, 4, 5].map(|color| game.glyphs(color).len()), [7, 3, 5, 4]);
    assert!(game.area(1).unwrap().w == 481.0 && game.area(4).unwrap().h > 28.0);

    let save = game.dialogue.save();
    game.dialogue.restore(&save);
    game.wait(0.1);
    assert!(!is_open(&game));
    game.dialogue.restore(&save);
    assert!(game.dialogue.open_backlog());
    game.dialogue.play("a", &mut ()).unwrap();
    game.wait(0.1);
    assert!(is_open(&game) && !game.dialogue.controls(Stage::MAIN).is_running());
    game.dialogue.close_backlog();
    assert!(!is_open(&game) && game.dialogue.controls(Stage::MAIN).is_running());
}

#[test]
fn the_game_can_paint_it() {
    let mut game = logged("A\nBB\nCCC", "");
    (0..4).for_each(|_| game.press(|presses| presses.advance = true));
    game.dialogue.presenter_mut().replace_backlog(|piece, canvas| {
        piece.scrolled = piece.scrolled.min(piece.texts.len() - 1);
        let (text, style) =
            (&piece.texts[piece.texts.len() - 1 - piece.scrolled], piece.theme.name_style(canvas));
        piece.theme.paint(canvas, text, &style, piece.size * vec2(0.5, 0.0) + Vec2::ONE);
    });
    game.dialogue.open_backlog();
    let shown = [0, -1, -1, -1, 1].map(|moved| {
        game.press(|presses| presses.moved = moved);
        game.glyphs(0xffd866).len()
    });
    assert_eq!(shown, [3, 2, 1, 1, 2]);
}
