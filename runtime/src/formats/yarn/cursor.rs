//! Steps through the rows of a node's body, and reports those that mean nothing wherever they stand.

use super::rows::{Said, YarnKind, YarnRow};
use super::{Lowering, Piece};
use crate::base::diagnostic::Code;
use crate::formats::report_long_line;

/// How far the body of a node has been lowered.
#[derive(Default)]
pub(super) struct BodyCursor<'a> {
    /// The next row to lower. `None` at the end of the body.
    pub(super) ahead: Option<YarnRow<'a>>,
    /// Whether the body's `===` has been seen.
    pub(super) is_closed: bool,
    /// Whether the rest of the body was passed over, at the limit on depth.
    pub(super) is_abandoned: bool,
    /// How many rows that are not blank have been taken.
    pub(super) taken: usize,
    /// Whether a row that is neither blank nor a comment has been taken.
    pub(super) has_content: bool,
}

impl<'a> Lowering<'a, '_> {
    /// Starts on the rows that follow a `---`.
    pub(super) fn open_body(&mut self) {
        self.body = BodyCursor::default();
        self.body.ahead = self.next_in_body();
    }

    /// Gives the next row of the body, and parses the one after it.
    pub(super) fn advance(&mut self) -> Option<YarnRow<'a>> {
        let row = self.body.ahead.take()?;
        self.body.taken += usize::from(!matches!(row.kind, YarnKind::Blank));
        self.body.has_content |= !matches!(row.kind, YarnKind::Blank | YarnKind::Comment);
        self.body.ahead = self.next_in_body();
        Some(row)
    }

    fn next_in_body(&mut self) -> Option<YarnRow<'a>> {
        loop {
            let row = self.rows.next()?;
            match &row.kind {
                YarnKind::BodyEnd => {
                    self.close_body(row.piece);
                    return None;
                }
                YarnKind::TrailingComment | YarnKind::CommandTag => {}
                YarnKind::TooLong => report_long_line(row.piece, self.report),
                YarnKind::Junk => self.report_junk(row.piece),
                YarnKind::OldLink(said) => {
                    self.check_shape(said, row.piece);
                    self.report_old_link(said.text);
                }
                YarnKind::Said(said) => {
                    self.check_shape(said, row.piece);
                    return Some(row);
                }
                _ => return Some(row),
            }
        }
    }

    fn close_body(&mut self, end: Piece<'a>) {
        self.body.is_closed = true;
        if end.text.contains(|c| c != '=') {
            self.report
                .warn(Code::NearMiss, end.span(), "this ends the node, and its words are not shown")
                .help("for a line that starts with `===`, write `{\"===\"}`");
        }
    }

    /// Reports what shares a line with dialogue, and cannot mean what it seems to.
    fn check_shape(&mut self, said: &Said<'a>, row: Piece<'a>) {
        if said.follows_command {
            self.report
                .warn(
                    Code::NearMiss,
                    row.span(),
                    "this follows a command, and is a line of its own",
                )
                .help("move it to the next line");
        }
        for command in &said.stray_commands {
            let message = "only one `<<if>>` or `<<once>>` can follow a line";
            self.report
                .error(Code::Syntax, command.span(), message)
                .help("put a command on a line of its own");
        }
        if said.text.text.ends_with('=')
            && let Some(tag) = said.tags.first().filter(|tag| tag.whole.text.contains([']', '>']))
        {
            self.report
                .warn(
                    Code::NearMiss,
                    tag.whole.span(),
                    "all of this is a hashtag, and is not shown",
                )
                .help("write `\\#` inside a tag");
        }
    }

    fn report_old_link(&mut self, link: Piece<'a>) {
        let message = "this is Yarn 1: its `[[…]]` options and jumps are gone from the language";
        let help = "write `-> text` with `<<jump Node>>` indented under it, or upgrade the file with Yarn Spinner 2's `ysc upgrade`";
        self.report.error(Code::Unsupported, link.span(), message).help(help);
    }

    fn report_junk(&mut self, junk: Piece<'a>) {
        let (message, help) = match junk.text.as_bytes() {
            [b'<', b'<', ..] => (
                "this command is never closed",
                "end it with `>>` on the same line, or write `\\<\\<` for the characters",
            ),
            [b'-' | b'=', b'>', ..] => ("this arrow has no words", "write them after it"),
            [b'#', ..] => (
                "a hashtag needs a line before it, and a word after the `#`",
                "write `\\#` for the character",
            ),
            _ => (
                "only hashtags and a comment can follow a line's hashtag or condition",
                "write `\\#` for the character",
            ),
        };
        self.report.error(Code::Syntax, junk.span(), message).help(help);
    }
}
