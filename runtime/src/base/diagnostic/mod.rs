//! Problems in content, as data. The terminal and the overlay only render them.

mod code;
mod details;
mod fold;
mod report;
mod suggest;

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

pub use code::Code;
pub(crate) use details::Address;
use details::Details;
pub use details::{Edit, Fix, Location, Related};
pub use fold::Folded;
pub(crate) use report::{Origin, Report};
pub use suggest::closest;
pub(crate) use suggest::pasted;

/// How much a [`Diagnostic`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Worth knowing; nothing is wrong.
    Note,
    /// The content plays, though probably not as its writer meant.
    Warning,
    /// The content is refused, or play cannot go on.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// One problem, with its place. It owns all that is needed to show it.
///
/// `Display` gives `file:line:column`, the message, the source line and the help, with control
/// characters made visible.
///
/// ```
/// use cueline::{Changes, Code, Project};
///
/// let errors = Project::new(Changes::new().write("a.dlg", ":: quay\n-> qauy\n")).unwrap_err();
/// let problem = &errors.diagnostics()[0];
/// assert_eq!((problem.code, problem.line), (Code::UnknownNode, 2));
/// assert_eq!(problem.help.as_deref(), Some("did you mean `quay`?"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What kind of problem it is.
    pub code: Code,
    /// The file, relative to the project. Empty when the problem is in no file.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
    /// The line on which the problem ends, from 1.
    #[serde(default)]
    pub end_line: u32,
    /// The column just past the problem's last character, from 1.
    #[serde(default)]
    pub end_column: u32,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The source line that holds the problem.
    pub excerpt: Option<Box<Excerpt>>,
    /// What most problems lack. It is boxed, since every event is as large as a diagnostic.
    #[serde(default)]
    pub(crate) details: Option<Box<Details>>,
}

/// A source line, shortened if it is very long, and the part of it that is meant.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The line up to the problem.
    pub before: String,
    /// The part that is meant. Empty when something is missing.
    pub marked: String,
    /// The rest of the line.
    pub after: String,
}

impl Diagnostic {
    /// A problem with a whole file, or with none if `file` is empty.
    pub fn new(severity: Severity, code: Code, file: &str, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            file: file.to_owned(),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
            message: message.into(),
            help: None,
            excerpt: None,
            details: None,
        }
    }

    pub(crate) fn error(code: Code, file: &str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, file, message)
    }

    /// Adds what to do about it.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        self.with_any_help(Some(help.into()))
    }

    /// Sets what to do about it, if anything is known.
    #[must_use]
    pub fn with_any_help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    /// Whether this is an [error](Severity::Error).
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) {
        self.help = Some(help.into());
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.file.is_empty() {
            write!(f, "{}:{}:{}: ", Printable(&self.file), self.line, self.column)?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, Printable(&self.message))?;
        let number = self.line.to_string();
        let gutter = " ".repeat(number.len());
        if let Some(Excerpt { before, marked, after }) = self.excerpt.as_deref() {
            let [before, marked, after] =
                [before, marked, after].map(|part| part.replace('\t', "    "));
            let width = <str as unicode_width::UnicodeWidthStr>::width;
            write!(
                f,
                "\n {number} | {}{}{}",
                Printable(&before),
                Printable(&marked),
                Printable(&after)
            )?;
            write!(
                f,
                "\n {gutter} | {}{}",
                " ".repeat(width(&before)),
                "^".repeat(width(&marked).max(1))
            )?;
        }
        match &self.help {
            Some(help) => write!(f, "\n {gutter} = help: {}", Printable(help)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

/// The message for `what` being left out of this build.
pub(crate) fn needs_feature(what: &str, feature: &str) -> String {
    format!("{what} needs the `{feature}` feature of the `cueline` crate, which this build lacks")
}

/// Shows text with its control characters replaced, so that content cannot drive a terminal.
#[derive(Debug, Clone, Copy)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CONTROL_PICTURES: u32 = 0x2400;
        self.0.chars().try_for_each(|c| {
            f.write_char(match c {
                '\t' => ' ',
                '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or(' '),
                _ if c.is_control() => char::REPLACEMENT_CHARACTER,
                _ => c,
            })
        })
    }
}

/// Why something was refused: every problem found, of which at least one is an error.
///
/// `Debug` reads like `Display`, so that `?` in `main` prints something a writer can use.
///
/// ```
/// use cueline::{Changes, Project};
///
/// let errors = Project::new(Changes::new().write("quay.dlg", ":: quay\n-> nowhere")).unwrap_err();
/// assert_eq!(errors.diagnostics()[0].line, 2);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Errors(Vec<Diagnostic>);

impl Errors {
    /// `Err` if any of `found` is an error, or else the warnings and notes.
    pub fn among(found: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Self> {
        if found.iter().any(Diagnostic::is_error) { Err(Self(found)) } else { Ok(found) }
    }

    /// Every problem found, warnings included.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl IntoIterator for Errors {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl From<Diagnostic> for Errors {
    fn from(error: Diagnostic) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Errors {}
