//! The demo's dialogue and scene against the real game.

use std::path::Path;

use cueline::{Director, Input, Phase, Plan, Stage};
use cueline_presenters::Theme;
use game_demo::{Game, Scene};

fn director() -> Director<Game> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("dialogue-data");
    let mut director = Director::load(data).unwrap();
    Game::provide(&mut director);
    director
}

#[test]
fn the_game_provides_what_the_manifest_declares() {
    let mut director = director();
    director.verify(&mut Game::default()).unwrap();
    assert_eq!(director.project().diagnostics(), []);
    assert_eq!(Theme::of(director.project()).unwrap().1, []);
}

#[test]
fn every_conversation_and_picture_that_the_scene_names_is_there() {
    let mut director = director();
    let scene = Scene::of(director.project()).unwrap();
    let mut pictures = Vec::from(
        ["", "_talking", "_walking"].map(|pose| format!("{}{pose}", scene.player.picture)),
    );
    let start = String::new();
    let mut talks = vec![&start];
    for place in scene.places() {
        pictures.push(place.backdrop.clone());
        talks.extend(&place.ambient);
        for thing in &place.things {
            pictures.push(thing.picture.clone());
            pictures.extend(thing.speaker.as_ref().map(|_| format!("{}_talking", thing.picture)));
            talks.extend(&thing.talk);
        }
    }
    for picture in pictures.into_iter().map(|name| format!("{name}.png")) {
        assert!(director.project().assets().any(|asset| asset.path() == picture), "{picture}");
    }
    for talk in talks {
        director.play(talk, &mut Game::default()).unwrap();
    }
}

#[test]
fn a_purchase_can_be_taken_back_and_the_sale_of_the_wick_cannot() {
    let (mut director, mut game) = (director(), Game::default());
    let mut after = |start: Option<&str>, inputs: &[Input]| {
        start.into_iter().for_each(|start| _ = director.play(start, &mut game).unwrap());
        director.update(0.0, &mut game);
        for input in inputs {
            director.input(Stage::MAIN, input.clone());
            director.update(0.0, &mut game);
        }
        let bag = director.variables(&mut game).evaluate(&"bag()".parse().unwrap()).unwrap();
        (game.coins, bag.to_string(), director.view(Stage::MAIN).unwrap().phase())
    };
    let rope = [Input::Leave, Input::Choose(2)];
    assert_eq!(after(Some("tobbin"), &rope), (2, "rope".into(), Phase::Typing));
    assert_eq!(after(None, &[Input::Back]), (4, String::new(), Phase::Choosing));
    assert_eq!(after(None, &[Input::Forward]), (2, "rope".into(), Phase::Revealed));

    director.variables(&mut game).evaluate(&"issue_item('wick')".parse().unwrap()).unwrap();
    director.play("vane/offer", &mut game).unwrap();
    for input in [Input::Complete, Input::Choose(0), Input::Back] {
        director.input(Stage::MAIN, input);
        director.update(0.0, &mut game);
    }
    assert_eq!(game.coins, 42);
}

/// Plays a plan from a new game to its last choice. Returns the coins, and what is in the bag.
fn play(name: &str) -> (u32, String) {
    let (mut director, mut game) = (director(), Game::default());
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/plans/{name}.testplan"));
    let plan = Plan::parse(name, &std::fs::read(file).unwrap()).unwrap();
    plan.run(&mut director, &mut game).unwrap_or_else(|errors| panic!("{errors}"));
    assert!(game.is_over);
    let bag = director.variables(&mut game).evaluate(&"bag()".parse().unwrap()).unwrap();
    (game.coins, bag.to_string())
}

#[test]
fn the_lamp_can_be_lit_with_oil_from_the_shop() {
    assert_eq!(play("six-lights"), (2, String::new()));
}

#[test]
fn the_lamp_can_be_lit_with_the_oil_that_was_stolen() {
    assert_eq!(play("six-lights-by-warrant"), (3, "card".into()));
}

#[test]
fn the_boats_can_be_rung_home() {
    assert_eq!(play("by-ear"), (2, "rope song".into()));
}

#[test]
fn the_wick_can_be_sold() {
    assert_eq!(play("forty-coins"), (44, "card".into()));
}

#[test]
fn the_player_walks_through_every_place_and_stops_at_each_end() {
    let scene = Scene::of(director().project()).unwrap();
    let mut game = Game::default();
    for (direction, route, end) in
        [(-1.0, ["point", "quay", "street"], 30.0), (1.0, ["street", "quay", "point"], 930.0)]
    {
        let mut seen = Vec::from_iter((0..200).map(|_| {
            game.update(0.1, direction, &scene);
            scene.place(&game.place).id.as_str()
        }));
        seen.dedup();
        assert_eq!((seen, game.x), (route.into(), end));
    }
}
