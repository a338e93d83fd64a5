//! A cutscene that plays itself: each line stays for as long as its cues do.
//!
//! `cargo run -p cueline --example cutscene`, and with `-- skip` to skip it after a second. Both end
//! in the same state.

use std::time::Duration;

use cueline::builder::ScriptBuilder;
use cueline::{
    AutoAdvance, Bindings, Call, Changes, Cue, Director, Errors, EventKind, Input, Life, Mode,
    Project, Stage, Ticket,
};

const FRAME: Duration = Duration::from_millis(50);

#[derive(Debug, Default)]
struct Lock {
    /// The level of the water, in decimetres.
    water: u32,
    /// The cue that waits for the lock to fill.
    filling: Option<Ticket>,
    is_open: bool,
}

const FULL: u32 = 40;

fn script() -> ScriptBuilder {
    ScriptBuilder::new("lock").speaker("oda", "Oda").node("rising", |node| {
        node.line("Hold on to something.", |line| {
            line.speaker("oda").cues([
                Cue::new("sound").arg("a winch groans").at(Duration::from_millis(400)),
                Cue::new("fill").at(Duration::from_millis(800)).emits("full").required(),
                Cue::new("sound").arg("the water goes still").after("full"),
            ])
        })
        .line("The gates lean apart.", |line| {
            line.cues([Cue::new("open").at(Duration::from_secs(1)).required()])
        })
        .say("oda", "Welcome to the upper river.")
    })
}

fn main() -> Result<(), Errors> {
    let mut director = Director::new(Project::new(Changes::new().script(script()))?);
    director.bind(
        Bindings::new()
            .cue("sound", ["name"], |_: &mut Lock, name: String| println!("    ({name})"))
            .cue("open", [], |lock: &mut Lock| lock.is_open = true)
            .cue("fill", [], |lock: &mut Lock, call: &mut Call| {
                if call.mode() == Mode::Skip {
                    lock.water = FULL;
                    return Life::Instant;
                }
                lock.filling = Some(call.ticket());
                Life::UntilFinished
            }),
    );
    director.controls_mut(Stage::MAIN).auto_advance = AutoAdvance::WhenFinished;

    let (mut lock, skips) = (Lock::default(), std::env::args().any(|word| word == "skip"));
    director.play("lock", &mut lock)?;
    while let Some(view) = director.view(Stage::MAIN) {
        if skips && view.time() >= Duration::from_secs(1) {
            director.input(Stage::MAIN, Input::Skip);
        }
        for event in director.update(FRAME.as_secs_f32(), &mut lock) {
            match event.kind {
                EventKind::Line(line) => println!("{line}"),
                EventKind::CueSkipped(ticket) if lock.filling == Some(ticket) => {
                    (lock.water, lock.filling) = (FULL, None);
                }
                _ => {}
            }
        }

        lock.water += u32::from(lock.filling.is_some());
        if let Some(ticket) = lock.filling.take_if(|_| lock.water == FULL) {
            director.finish(ticket);
        }
        std::thread::sleep(FRAME);
    }
    println!("{lock:?}");
    Ok(())
}
