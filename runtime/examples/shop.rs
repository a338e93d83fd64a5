//! A shop: the script spends the game's gold, asks about its bag, and fills it. No time passes.
//!
//! `cargo run -p cueline --example shop`

use std::error::Error;
use std::io::stdin;

use cueline::{Bindings, Changes, Director, EventKind, Input, Phase, Project, Stage};

const SCRIPT: &str = r#"
@ brisk Mrs Brisk

:: chandlery
brisk: Rope, lamps, and no credit.
-> counter

:: counter
?? You have {gold} gold.
? Rope (4) if: gold >= 4 reason="too dear" -> counter
    set gold -= 4
    do give item=rope
    cycle:
        brisk: Good hemp, that.
        brisk: Climbing something tall?
? Storm lamp (9) if: gold >= 9 and not has("lamp") -> counter
    set gold -= 9
    do give item=lamp
? Leave
    brisk: Mind the step.
"#;

#[derive(Debug)]
struct Game {
    gold: u32,
    bag: Vec<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut director = Director::new(Project::new(Changes::new().write("shop.dlg", SCRIPT))?);
    director.bind(
        Bindings::new()
            .field("gold", |game: &mut Game| &mut game.gold)
            .function("has", |game: &mut Game, item: String| game.bag.contains(&item))
            .command("give", ["item"], |game: &mut Game, item: String| game.bag.push(item)),
    );

    let mut game = Game { gold: 18, bag: Vec::new() };
    director.play("shop", &mut game)?;
    while director.is_active(Stage::MAIN) {
        for event in director.step(&mut game) {
            match event.kind {
                EventKind::Line(line) => println!("{line}"),
                EventKind::Menu(menu) => {
                    println!("{}", menu.prompt);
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
        match director.view(Stage::MAIN).map(|view| view.phase()) {
            Some(Phase::Revealed) => director.input(Stage::MAIN, Input::Advance),
            Some(Phase::Choosing) => {
                let Some(typed) = stdin().lines().next().transpose()? else { break };
                if let Ok(number @ 1..) = typed.trim().parse::<usize>() {
                    director.input(Stage::MAIN, Input::Choose(number - 1));
                }
            }
            _ => {}
        }
    }
    println!("{game:?}");
    Ok(())
}
