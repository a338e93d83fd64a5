//! The `cueline` command: check, play and test dialogue in the terminal.

mod check;
mod exit;
mod host;
mod play;
mod test;
mod view;
mod workspace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Check, play and test Cueline dialogue.
///
/// Exit status: 0 fine, 1 the content or a save has errors or a test failed, 2 wrong usage.
#[derive(Parser)]
#[command(name = "cueline", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report every problem in a project
    Check(check::Options),
    /// Play a project in the terminal: Enter advances, and a number chooses
    Play(play::Options),
    /// Run .testplan play-throughs against a project
    Test(test::Options),
    /// Show a project in a window, and reload whatever is saved
    Preview(view::preview::Options),
    /// Write a PNG of one line or menu. It needs no display
    Shot(view::shot::Options),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(options) => check::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Test(options) => test::run(&options),
        Command::Preview(options) => view::preview::run(options),
        Command::Shot(options) => view::shot::run(&options),
    };
    outcome.map_or_else(exit::Exit::report, |()| ExitCode::SUCCESS)
}
