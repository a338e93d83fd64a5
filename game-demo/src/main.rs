//! Lantern Pier, the Cueline demo: a thin executor. Its rules are in `plugin`, and all the rest is
//! in `dialogue-data`.

mod guide;
mod hud;
mod light;
mod options;
mod paint;
mod session;
mod trace;

use cueline::Errors;
use cueline_presenters::Dialogue;
use game_demo::Game;
use macroquad::prelude::{Conf, get_frame_time, next_frame};
use options::Options;
use session::Session;

fn main() {
    let options = Options::read();
    let window = Conf {
        window_title: "Lantern Pier: the Cueline demo".into(),
        window_width: 960,
        window_height: 540,
        high_dpi: true,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, async move {
        if let Err(errors) = play(&options).await {
            // In a browser, this goes to the console.
            macroquad::logging::error!("{}", errors);
            std::process::exit(1);
        }
    });
}

async fn play(options: &Options) -> Result<(), Errors> {
    let mut dialogue = Dialogue::load(options.data()).await?;
    Game::provide(&mut dialogue);
    dialogue.watch()?;
    dialogue.inspect(options.data().join("plans"));
    #[cfg(feature = "dylib")]
    let mut rules =
        options.live.as_ref().map(cueline_hotreload::LivePlugin::from_crate).transpose()?;
    let mut session = Session::new(dialogue, options)?;
    // Drawing places the speakers, and the first line needs them for its bubble.
    session.draw();
    let mut trace = options.trace.then(trace::Trace::default);
    loop {
        #[cfg(feature = "dylib")]
        if let Some(problems) = rules.as_mut().and_then(|it| it.update(&mut session.dialogue)) {
            if options.trace {
                trace::build(&problems);
            }
            session.report(session::Topic::Code, problems);
        }
        let events = session.update(get_frame_time().min(0.25));
        session.draw();
        next_frame().await;
        // By now the frame that shows them is on screen.
        if let Some(trace) = &mut trace {
            trace.frame(&events, session.dialogue.presenter().announcements());
        }
    }
}
