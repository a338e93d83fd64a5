//! Lantern Pier, the Cueline demo. Usage: `game-demo [--trace] [DATA]`.
//!
//! `--trace` prints each line, menu and command. `DATA` is another copy of `dialogue-data`.

mod hud;
mod scene;

use std::path::{Path, PathBuf};

use cueline::{Errors, EventKind, Stage};
use cueline_presenters::Dialogue;
use game_demo::Game;
use macroquad::prelude::*;

fn window() -> Conf {
    Conf {
        window_title: "Lantern Pier: the Cueline demo".into(),
        window_width: 960,
        window_height: 540,
        high_dpi: true,
        sample_count: 4,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    if let Err(errors) = play().await {
        eprintln!("{errors}");
        std::process::exit(1);
    }
}

async fn play() -> Result<(), Errors> {
    let is_tracing = std::env::args().any(|argument| argument == "--trace");
    let (mut game, mut hud) = (Game::default(), hud::Hud::default());
    let mut dialogue = Dialogue::load(data_folder()).await?;
    Game::provide(&mut dialogue);
    dialogue.watch()?;
    loop {
        for event in dialogue.update(get_frame_time(), &mut game).filter(|_| is_tracing) {
            trace(&event.kind);
        }
        let is_free = !dialogue.is_active(Stage::MAIN) && !dialogue.is_input_used();
        if let Some(character) = game.nearby().filter(|_| {
            is_free && [KeyCode::Space, KeyCode::Enter, KeyCode::E].into_iter().any(is_key_pressed)
        }) {
            // A script that the game cannot serve is shown over it, like any other mistake.
            let _ = dialogue.play(character.start(), &mut game);
        }
        if is_key_pressed(KeyCode::Escape) {
            dialogue.stop(Stage::MAIN);
        }
        let held = |keys: [KeyCode; 2]| f32::from(is_free && keys.into_iter().any(is_key_down));
        let direction = held([KeyCode::Right, KeyCode::D]) - held([KeyCode::Left, KeyCode::A]);
        game.update(get_frame_time(), direction);

        scene::draw(&game, direction);
        hud.draw(&game, &dialogue);
        dialogue.draw();
        next_frame().await;
    }
}

/// The folder that was named, or the one beside the program, or the one in the source tree.
fn data_folder() -> PathBuf {
    let named =
        std::env::args_os().skip(1).find(|argument| argument != "--trace").map(PathBuf::from);
    let beside = || {
        Some(std::env::current_exe().ok()?.with_file_name("dialogue-data"))
            .filter(|folder| folder.is_dir())
    };
    named
        .or_else(beside)
        .unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("dialogue-data"))
}

fn trace(event: &EventKind) {
    match event {
        EventKind::Line(line) => println!("line {line}"),
        EventKind::LineChanged(line) => println!("changed {line}"),
        EventKind::Revealed(_) => println!("revealed"),
        EventKind::Menu(menu) => println!("menu {}", menu.choices.len()),
        EventKind::Selected(_, row) => println!("selected {row}"),
        EventKind::Chosen(_, row) => println!("chosen {row}"),
        EventKind::Question(question) => println!("question {}", question.variable),
        EventKind::Command(command) => println!("command {command}"),
        EventKind::Reloaded => println!("reloaded"),
        EventKind::Ended | EventKind::Stopped => println!("over"),
        _ => {}
    }
}
