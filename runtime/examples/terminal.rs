//! A terminal game with its own typewriter: it prints each grapheme as the runtime reveals it.
//!
//! `cargo run -p cueline --example terminal`

use std::error::Error;
use std::io::{Write, stdin, stdout};
use std::time::Duration;

use cueline::{Changes, Director, EventKind, Input, Phase, Project, Stage};

const SCRIPT: &str = "
@ keeper The keeper

:: door
Rain hammers the lighthouse.[pause=0.5/] The door opens a crack.
keeper: Nobody climbs up here for the view. What do you want?
-> questions

:: questions
? Ask why the lamp is dark -> questions #once
    keeper: Because something out there[speed=0.3]...[/speed] [b]steers by it.[/b]
    set knows = true
? Offer to keep watch if: knows reason=\"you know of no danger\"
    keeper: Then take the top stair. And don't wave back.
? Go back down
    The bolt slides home behind you.
";

const FRAME: Duration = Duration::from_millis(16);

fn main() -> Result<(), Box<dyn Error>> {
    let mut director = Director::new(Project::new(Changes::new().write("lamp.dlg", SCRIPT))?);
    director.settings_mut().pace.sentence_pause = Duration::from_millis(250);
    director.play("lamp", &mut ())?;

    let mut text = cueline::RichText::default();
    while director.is_active(Stage::MAIN) {
        for event in director.update(FRAME.as_secs_f32(), &mut ()) {
            match event.kind {
                EventKind::Line(line) => {
                    line.speaker().into_iter().for_each(|who| print!("{}: ", who.name()));
                    text = line.text().clone();
                }
                EventKind::Tick(index) => {
                    let run = text.runs().iter().find(|run| run.graphemes.contains(&index));
                    let weight = u8::from(run.is_some_and(|run| run.style.bold));
                    print!("\x1b[{weight}m{}\x1b[0m", text.slice(index..index + 1));
                }
                EventKind::Menu(menu) => {
                    for (number, choice) in (1..).zip(&menu.options) {
                        match &choice.reason {
                            Some(reason) => println!("  -  {} ({reason})", choice.text),
                            None => println!("  {number}. {}", choice.text),
                        }
                    }
                }
                _ => {}
            }
        }
        stdout().flush()?;

        match director.view(Stage::MAIN).map(|view| view.phase()) {
            Some(Phase::Revealed | Phase::Choosing) => {
                let Some(typed) = stdin().lines().next().transpose()? else { break };
                let row = typed.trim().parse::<usize>().ok().and_then(|row| row.checked_sub(1));
                director.input(Stage::MAIN, row.map_or(Input::Leave, Input::Choose));
            }
            _ => std::thread::sleep(FRAME),
        }
    }
    Ok(())
}
