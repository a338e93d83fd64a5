//! The demo's dialogue against the real game.

use cueline::{Director, Plan};
use cueline_presenters::Theme;
use game_demo::{Character, Game, Rules};

fn director() -> Director<Game> {
    let mut director = Director::load(crate::data_folder()).unwrap();
    Game::provide(&mut director);
    director
}

#[test]
fn the_game_provides_what_the_manifest_declares() {
    let mut director = director();
    director.verify(&mut Game::default()).unwrap();
    assert_eq!(director.project().diagnostics(), []);
    assert_eq!(Theme::of(director.project()).unwrap().1, []);
    for character in Character::ALL {
        director.play(character.start(), &mut Game::default()).unwrap();
    }
}

#[test]
fn the_lamp_can_be_lit() {
    let (mut director, mut game) = (director(), Game::default());
    Plan::parse("walkthrough.testplan", include_bytes!("walkthrough.testplan"))
        .unwrap()
        .run(&mut director, &mut game)
        .unwrap();
    assert_eq!(
        (game.lamp, game.coins, director.plugin::<Rules>().unwrap().bag().count()),
        (Some(0.0), 0, 0)
    );
}
