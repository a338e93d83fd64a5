//! Who answers when dialogue waits: a list of rows, a policy, or whoever is at standard input.

use std::collections::VecDeque;
use std::io::{BufRead, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use cueline::{Changes, Input, Menu, View};
use cueline_hotreload::Watcher;

use crate::exit::{Exit, note};

/// How often a wait for the keyboard looks for saved files.
const WATCH_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(super) enum Policy {
    First,
    Last,
    Random,
}

pub(super) enum Player {
    Unattended { rows: VecDeque<usize>, policy: Option<Policy>, rng: fastrand::Rng },
    Attended { typed: Receiver<String>, watcher: Option<Watcher> },
}

pub(super) enum Response {
    Input(Input),
    Saved(Changes),
    /// No more answers will come.
    Quit,
}

impl Player {
    pub(super) fn new(
        rows: &[usize],
        policy: Option<Policy>,
        seed: u64,
        watcher: Option<Watcher>,
    ) -> Self {
        if !rows.is_empty() || policy.is_some() {
            return Self::Unattended {
                rows: rows.iter().copied().collect(),
                policy,
                rng: fastrand::Rng::with_seed(seed),
            };
        }
        let (sender, typed) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let lines = std::io::stdin().lock().split(b'\n').map_while(Result::ok);
            lines
                .map(|line| String::from_utf8_lossy(&line).trim_end_matches('\r').to_owned())
                .try_for_each(|line| sender.send(line))
        });
        Self::Attended { typed, watcher }
    }

    /// The answer to the line, menu or question that `view` waits at.
    pub(super) fn respond(&mut self, view: View<'_>) -> Result<Response, Exit> {
        match self {
            Self::Unattended { rows, policy, rng } => {
                Ok(Response::Input(match (view.menu(), view.question()) {
                    (Some((menu, _)), _) => match (rows.pop_front(), *policy) {
                        (Some(row), _) => choose(menu, row).map_err(Exit::Usage)?,
                        (None, Some(policy)) => policy.pick(menu, rng),
                        (None, None) => return Ok(Response::Quit),
                    },
                    (_, Some(question)) => Input::Answer(question.current.clone()),
                    _ => Input::Advance,
                }))
            }
            Self::Attended { typed, watcher } => loop {
                if let Some(changes) = watcher.as_ref().and_then(Watcher::poll) {
                    return Ok(Response::Saved(changes));
                }
                match typed
                    .recv_timeout(if watcher.is_some() { WATCH_INTERVAL } else { Duration::MAX })
                    .map(|line| interpret(&line, view))
                {
                    Ok(Ok(Some(input))) => return Ok(Response::Input(input)),
                    Ok(Err(mistake)) if !std::io::stdin().is_terminal() => {
                        return Err(Exit::Usage(mistake));
                    }
                    Ok(Err(mistake)) => note(mistake),
                    Ok(Ok(None)) | Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return Ok(Response::Quit),
                }
            },
        }
    }
}

impl Policy {
    fn pick(self, menu: &Menu, rng: &mut fastrand::Rng) -> Input {
        let enabled: Vec<_> =
            (0..menu.options.len()).filter(|row| menu.options[*row].enabled).collect();
        let row = match self {
            Self::First => enabled.first(),
            Self::Last => enabled.last(),
            Self::Random => rng.choice(&enabled),
        };
        Input::Choose(row.copied().unwrap_or_default())
    }
}

/// What a typed line means. Enter alone chooses nothing, so that it cannot choose by accident.
fn interpret(typed: &str, view: View<'_>) -> Result<Option<Input>, String> {
    match (view.menu(), view.question()) {
        (Some(_), _) if typed.trim().is_empty() => Ok(None),
        (Some((menu, _)), _) => choose(
            menu,
            typed
                .trim()
                .parse()
                .map_err(|_| format!("`{}` is not the number of a row", typed.trim()))?,
        )
        .map(Some),
        (_, Some(question)) => Ok(Some(Input::Answer(
            if typed.is_empty() { &question.current } else { typed }.to_owned(),
        ))),
        _ => Ok(Some(Input::Advance)),
    }
}

/// `row` counts from 1.
fn choose(menu: &Menu, row: usize) -> Result<Input, String> {
    match row.checked_sub(1).and_then(|index| menu.options.get(index)) {
        Some(choice) if choice.enabled => Ok(Input::Choose(row - 1)),
        Some(_) => Err(format!("row {row} is disabled")),
        None => Err(format!("there is no row {row}; the menu has {}", menu.options.len())),
    }
}
