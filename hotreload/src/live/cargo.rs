//! Builds a crate as a shared library, and reads what the compiler says as diagnostics.

use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use cueline::{Code, Diagnostic, Severity, Source};
use serde::Deserialize;

use super::Build;

/// Builds the crate in one folder.
pub(super) struct Cargo {
    folder: PathBuf,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Report {
    CompilerMessage { manifest_path: PathBuf, message: Message },
    CompilerArtifact { filenames: Vec<PathBuf>, target: Target },
}

#[derive(Deserialize)]
struct Target {
    crate_types: Vec<String>,
}

#[derive(Deserialize)]
struct Message {
    level: String,
    message: String,
    spans: Vec<Span>,
    children: Vec<Message>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    column_start: usize,
    line_end: usize,
    column_end: usize,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Cargo {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// What to show during the first build, which compiles the crate's dependencies too.
    pub(super) fn first_notice(&self) -> Build {
        let message = format!("building the plugin in {}", self.folder.display());
        Build::failed(Diagnostic::new(Severity::Note, Code::Plugin, "", message))
    }

    /// The crate is built alone, so its features may be others than in the game. That does no harm,
    /// since only JSON and glyphs cross to it.
    pub(super) fn build(&self) -> Build {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args(["rustc", "--lib", "--crate-type=cdylib", "--message-format=json"]);
        cargo.args(["--quiet", "--color=never", "--manifest-path=Cargo.toml"]);
        match cargo.current_dir(&self.folder).stdin(Stdio::null()).output() {
            Ok(output) => self.read(&output),
            Err(error) => Build::failed(self.failure(format!("Cargo cannot be run: {error}"))),
        }
    }

    fn read(&self, output: &Output) -> Build {
        let (mut library, mut problems) = (None, Vec::new());
        let lines = output.stdout.split(|byte| *byte == b'\n');
        for report in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            match report {
                Report::CompilerMessage { manifest_path, message } => {
                    problems.extend(message.diagnostic(&manifest_path));
                }
                Report::CompilerArtifact { mut filenames, target } => {
                    filenames.retain(|file| file.extension() == Some(DLL_EXTENSION.as_ref()));
                    if target.crate_types == ["cdylib"] {
                        library = filenames.pop();
                    }
                }
            }
        }
        match library.filter(|_| output.status.success()) {
            Some(library) => Build::of(&library, problems),
            None if problems.iter().any(Diagnostic::is_error) => {
                problems.retain(Diagnostic::is_error);
                Build { library: None, problems }
            }
            // Cargo's own errors, such as one in a manifest, come only as text.
            None => {
                let said = String::from_utf8_lossy(&output.stderr);
                let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
                Build::failed(self.failure(format!("the plugin was not built: {said}")))
            }
        }
    }

    fn failure(&self, message: String) -> Diagnostic {
        let manifest = self.folder.join("Cargo.toml");
        Diagnostic::new(Severity::Error, Code::Plugin, &manifest.to_string_lossy(), message)
    }
}

impl Message {
    /// `None` for what only sums up the others.
    fn diagnostic(&self, manifest: &Path) -> Option<Diagnostic> {
        let span = self.spans.iter().find(|span| span.is_primary);
        let severity = match self.level.as_str() {
            "warning" if span.is_some() => Severity::Warning,
            level if level.starts_with("error") && !self.message.starts_with("aborting") => {
                Severity::Error
            }
            _ => return None,
        };
        let message = match span.and_then(|span| span.label.as_ref()) {
            Some(label) => format!("{}: {label}", self.message),
            None => self.message.clone(),
        };
        let help = self.children.iter().find(|child| child.level == "help");
        let placed =
            span.and_then(|span| span.outermost().diagnostic(severity, &message, manifest));
        let diagnostic =
            placed.unwrap_or_else(|| Diagnostic::new(severity, Code::Plugin, "", message));
        Some(diagnostic.with_any_help(help.map(|help| help.message.clone())))
    }
}

impl Span {
    /// Where the author wrote it, if it is in what a macro made.
    fn outermost(&self) -> &Self {
        self.expansion.as_ref().map_or(self, |expansion| expansion.span.outermost())
    }

    fn diagnostic(&self, severity: Severity, message: &str, manifest: &Path) -> Option<Diagnostic> {
        // The name is relative to the workspace, which is at the manifest or above it.
        let mut folders = manifest.ancestors().skip(1);
        let bytes = folders.find_map(|folder| std::fs::read(folder.join(&self.file_name)).ok())?;
        let source = Source::decode(&self.file_name, &bytes).ok()?;
        let start = offset(source.text(), self.line_start, self.column_start);
        let end = offset(source.text(), self.line_end, self.column_end);
        Some(source.diagnostic(severity, Code::Plugin, start..end, message))
    }
}

/// The byte at a line and a column, each from 1. The compiler's own offsets are into the file before it is decoded.
fn offset(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    start + text[start..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}
