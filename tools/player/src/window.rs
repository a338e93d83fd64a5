//! Runs a player in macroquad's window, which in a browser is the page's canvas.

use std::time::Duration;

use cueline_presenters::Viewport;
use macroquad::input::{is_quit_requested, prevent_quit};
use macroquad::window::{Conf, next_frame, set_fullscreen};

use crate::Player;

/// A frame counts for no more than this, so that a page which was hidden misses no timed menu.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// Shows the libraries' warnings, such as that there is no sound device, on standard error or the console.
struct Console;

impl log::Log for Console {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("cueline")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            macroquad::logging::warn!("{}", record.args());
        }
    }

    fn flush(&self) {}
}

pub(crate) fn run(mut player: Player) {
    if log::set_logger(&Console).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    player.enable_audio();
    let mut is_full_screen = player.is_full_screen();
    let window = Conf {
        window_title: player.title().replace(char::is_control, " "),
        window_width: 1280,
        window_height: 720,
        fullscreen: is_full_screen,
        high_dpi: true,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, async move {
        prevent_quit();
        while !is_quit_requested() && !player.has_quit() {
            let elapsed = Duration::try_from_secs_f32(macroquad::time::get_frame_time());
            let input = player.read_input();
            player.update(
                elapsed.unwrap_or_default().min(LONGEST_FRAME),
                &input,
                Viewport::window(),
            );
            if is_full_screen != player.is_full_screen() {
                is_full_screen = !is_full_screen;
                set_fullscreen(is_full_screen);
            }
            macroquad::window::clear_background(player.background().0.into());
            player.paint().draw();
            next_frame().await;
        }
        player.quit();
    });
}
