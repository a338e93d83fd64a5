//! The ways in which a command ends early, and the exit status of each.

use std::io::{self, Write};
use std::process::ExitCode;

use cueline::{Diagnostic, Printable};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Exit {
    /// The content has errors, or a test failed. That has been said.
    #[error("the content has errors")]
    Content,
    #[error("{0}")]
    Usage(String),
    /// Something that the command needs is missing or has failed.
    #[error("{0}")]
    Failed(String),
    #[error("cannot write {0}: {1}")]
    Write(String, io::Error),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Exit {
    /// Wrong usage, which the library has put into words.
    pub(crate) fn usage(Diagnostic { file, message, help, .. }: &Diagnostic) -> Self {
        let place = if file.is_empty() { String::new() } else { format!("{file}: ") };
        let help = help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        Self::Usage(format!("{place}{message}{help}"))
    }

    pub(crate) fn report(self) -> ExitCode {
        match &self {
            // The reader has all that it wanted, as `head` does.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Content => {}
            _ => note(format_args!("error: {}", Printable(&self.to_string()))),
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub(crate) fn note(line: impl std::fmt::Display) {
    let _ = crate::progress::aside(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
}

/// `1 error`, `2 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
