//! The `cueline` command: check, play and test dialogue in the terminal.

mod check;
mod convert;
mod diff;
mod exit;
mod explore;
mod export;
mod graph;
mod host;
mod json;
mod lsp;
mod new;
mod pack;
mod play;
mod progress;
mod rename;
mod test;
mod translate;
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
    /// Play every route, and report what is never reached and what goes wrong
    Explore(explore::Options),
    /// Make a project that previews at once, and perhaps a small game around it
    New(new::Options),
    /// Stamp a lasting id on each line and option that has none
    Tag(translate::Tag),
    /// Make or update the PO or CSV table of each locale
    Translate(translate::Translate),
    /// Write a recording script for each speaker
    Voice(translate::Voice),
    /// Count words by speaker and locale
    Words(translate::Words),
    /// Write scripts as compact, JSON, YAML or TOML, and name what is not carried over
    Convert(convert::Options),
    /// Write the story's map as DOT or Mermaid
    Graph(graph::Options),
    /// Check a project, and write it with its assets as one file to ship
    Pack(pack::Options),
    /// Write one file that plays the story for a tester: a program, or a web page
    Export(export::Options),
    /// Tell what a patch does to saves, translations and recordings, and record it
    Diff(diff::Options),
    /// Rename a node, a variable or a speaker in every file, and keep translations and saves
    Rename(rename::Options),
    /// Serve a text editor, by the Language Server Protocol on standard input and output
    Lsp(lsp::Options),
}

fn main() -> ExitCode {
    let outcome = export::play_own_story().unwrap_or_else(|| run(Cli::parse().command));
    outcome.map_or_else(exit::Exit::report, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Result<(), exit::Exit> {
    match command {
        Command::Check(options) => check::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Test(options) => test::run(&options),
        Command::Preview(options) => view::preview::run(options),
        Command::Shot(options) => view::shot::run(&options),
        Command::Explore(options) => explore::run(&options),
        Command::New(options) => new::run(&options),
        Command::Tag(options) => translate::tag(&options),
        Command::Translate(options) => translate::translate(&options),
        Command::Voice(options) => translate::voice(&options),
        Command::Words(options) => translate::words(&options),
        Command::Convert(options) => convert::run(&options),
        Command::Graph(options) => graph::run(&options),
        Command::Diff(options) => diff::run(&options),
        Command::Rename(options) => rename::run(&options),
        Command::Lsp(options) => lsp::run(&options),
        Command::Pack(options) => pack::run(&options),
        Command::Export(options) => export::run(&options),
    }
}
