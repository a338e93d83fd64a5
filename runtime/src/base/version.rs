//! The version of a text format. A file that names none is of version 1, in every release.

use std::ops::Range;

use crate::base::diagnostic::{Code, Diagnostic, Report, Severity};
use crate::base::source::{Source, Span};

/// A key in JSON, YAML and TOML, and the start of a comment on the first line of other formats.
pub(crate) const MARK: &str = "cueline-format";
const LATEST: u64 = 1;

/// Whether this release reads the version that a first line such as `// cueline-format: 1` or
/// `# cueline-format: 1` names. If not, the report says so.
pub(crate) fn accepts_comment(report: &mut Report<'_>) -> bool {
    let line = report.source.text().split('\n').next().unwrap_or_default();
    let comment = line.trim_start_matches('"').strip_prefix(['/', '#']);
    let mark = comment.and_then(|it| it.trim_start_matches(['/', ' ']).strip_prefix(MARK));
    // A spreadsheet pads the row with empty cells.
    let written = mark.and_then(|it| it.strip_prefix(':')?.split(['"', ',', ';', '|']).next());
    written.is_none_or(|written| accepts(written.trim(), Span::from(0..line.len()), report))
}

/// Whether this release reads the version that is written at `span`. If not, the report says so.
pub(crate) fn accepts(written: &str, span: Span, report: &mut Report<'_>) -> bool {
    let refusal = check_format(written, report.source, span.range()).err();
    let is_accepted = refusal.is_none();
    report.found.extend(refusal);
    is_accepted
}

/// Refuses the version that is written at this place of a text file, unless this release reads it.
///
/// # Errors
/// It is a newer one, or no version at all.
pub fn check_format(written: &str, source: &Source, at: Range<usize>) -> Result<(), Diagnostic> {
    let Diagnostic { code, message, help, .. } = match written.parse() {
        Ok(1..=LATEST) => return Ok(()),
        Ok(newer) if newer > LATEST => too_new(Code::Unsupported, "file", newer, LATEST),
        _ => Diagnostic::error(Code::BadValue, "", format!("`{written}` is no format version")),
    };
    Err(source.diagnostic(Severity::Error, code, at, message).with_any_help(help))
}

pub(crate) fn too_new(code: Code, what: &str, found: u64, latest: u64) -> Diagnostic {
    let message =
        format!("the {what} has format version {found}, and this release reads up to {latest}");
    Diagnostic::error(code, "", message).with_help("open it with a newer release")
}
