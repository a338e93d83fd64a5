//! The box and the skip button, while a blocking command runs.

use cueline::{Bindings, Call, EventKind, Life, Ticket};

use crate::game::Game;

const BOX: u32 = 0x1a1a2e;

/// A game at `do sail`, which follows a line.
fn sailing(theme: &str) -> (Game, Ticket) {
    let mut game = Game::new("Cast off.\ndo sail #blocking\nAcross.\n? Land", theme);
    let sail = |(): &mut (), _: &mut Call| Life::UntilFinished;
    game.dialogue.bind(Bindings::new().command("sail", [], sail));
    game.start();
    game.press(|presses| presses.advance = true);
    let view = game.dialogue.views().next().unwrap();
    let ticket = view.blocking_command().unwrap().ticket();
    (game, ticket)
}

#[test]
fn the_box_steps_aside_if_the_theme_or_the_game_says_so() {
    let (mut game, _) = sailing("");
    assert!(game.area(BOX).is_some());
    game.dialogue.presenter_mut().step_aside_for(|command| command.name() == "sail");
    game.wait(0.1);
    assert!(game.quads().is_empty());

    let (mut game, ticket) = sailing("screen.step_aside = true");
    assert!(game.quads().is_empty());
    game.dialogue.finish(ticket);
    game.wait(1.0);
    assert_eq!(game.glyphs(0xf0f0f0).len(), 7);
}

#[test]
fn it_leaves_and_comes_back_by_the_themes_transition() {
    let (mut game, ticket) = sailing("");
    let theme = "screen = { step_aside = true, transition = \"fade\", transition_time = 1 }";
    game.dialogue.apply(cueline::Changes::new().write("theme.toml", theme)).unwrap();
    let opacity = |game: &mut Game, seconds| {
        game.wait(seconds);
        let own = game.quads().into_iter().filter(|quad| quad.colors[0][..3] == [0x1a, 0x1a, 0x2e]);
        own.map(|quad| quad.colors[0][3]).max().unwrap_or(0)
    };
    let leaving = [0.0, 0.5, 0.6].map(|seconds| opacity(&mut game, seconds));
    game.dialogue.finish(ticket);
    let returning = [0.0, 0.5, 0.6].map(|seconds| opacity(&mut game, seconds));
    assert_eq!([leaving, returning], [[235, 176, 0], [0, 176, 235]]);
}

#[test]
fn holding_skip_reaches_the_command_and_shows_its_badge() {
    let (mut game, ticket) = sailing("screen.step_aside = true");
    game.press(|presses| presses.skip = true);
    assert_eq!(game.glyphs(0xffffff).len(), "SKIP".len());
    (0..30).for_each(|_| game.press(|presses| presses.skip = true));
    let is_skip = |event: &&cueline::Event| matches!(event.kind, EventKind::CommandSkipped(_));
    assert_eq!(game.events.iter().filter(is_skip).count(), 1);
    game.dialogue.finish(ticket);
    game.wait(0.1);
    assert_eq!(game.phase(), Some(cueline::Phase::Choosing));
}
