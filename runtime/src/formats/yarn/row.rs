//! Splits the lines of a node's body into rows of one statement each.

use pest::Parser;
use pest::iterators::Pair;

use super::{Grammar, Piece, Reader, Rule};
use crate::base::diagnostic::Code;

#[derive(Debug, Clone)]
pub(super) struct Row<'a> {
    /// Spaces count 1, and tabs 8.
    pub(super) indent: usize,
    pub(super) piece: Piece<'a>,
    pub(super) kind: RowKind<'a>,
}

#[derive(Debug, Clone)]
pub(super) enum RowKind<'a> {
    Blank,
    Comment,
    /// A command of the language: its keyword, and what follows that.
    Keyword(&'a str, Piece<'a>),
    /// A command for the game.
    Words(Piece<'a>),
    Said(Said<'a>),
}

/// A line, an option or an item of a line group.
#[derive(Debug, Clone)]
pub(super) struct Said<'a> {
    pub(super) arrow: Option<&'a str>,
    pub(super) text: Piece<'a>,
    /// `if` or `once`, and what follows that.
    pub(super) condition: Option<(&'a str, Piece<'a>)>,
    pub(super) tags: Vec<Piece<'a>>,
    pub(super) comment: Option<Piece<'a>>,
}

impl<'a> Said<'a> {
    /// Most rows are only words, perhaps after an arrow, and can be told so by the signs that they lack.
    fn without_parser(line: Piece<'a>) -> Option<Self> {
        let arrow = ["->", "=>"].into_iter().find(|arrow| line.text.starts_with(arrow));
        let text = line.from(arrow.map_or(0, str::len)).trimmed();
        let is_words = !(text.text.is_empty()
            || text.has_any(b"#<")
            || text.text.contains("//")
            || text.text.starts_with("[["));
        is_words.then(|| Self { arrow, text, condition: None, tags: Vec::new(), comment: None })
    }
}

fn command<'a>(line: Piece<'a>, pair: Pair<'a, Rule>) -> RowKind<'a> {
    let whole = line.part(&pair).trimmed();
    let mut parts = pair.into_inner();
    match (parts.next(), parts.next()) {
        (Some(keyword), Some(code)) => {
            RowKind::Keyword(keyword.as_str(), line.part(&code).trimmed())
        }
        _ => RowKind::Words(whole),
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn split_row(&mut self, whole: Piece<'a>) {
        let line = whole.trimmed();
        let margin =
            if line.text.is_empty() { whole.text } else { &whole.text[..line.start - whole.start] };
        let (indent, first) =
            (margin.chars().map(|c| if c == '\t' { 8 } else { 1 }).sum(), self.rows.len());
        if line.text.is_empty() {
            return self.rows.push(Row { indent, piece: whole, kind: RowKind::Blank });
        }
        if let Some(said) = Said::without_parser(line) {
            return self.rows.push(Row { indent, piece: line, kind: RowKind::Said(said) });
        }
        for pair in Grammar::parse(Rule::row, line.text).into_iter().flatten() {
            let (piece, is_first) = (line.part(&pair).trimmed(), self.rows.len() == first);
            let kind = match (pair.as_rule(), self.rows.last_mut().map(|row| &mut row.kind)) {
                (Rule::keyworded | Rule::words, _) => command(line, pair),
                (Rule::said, _) => {
                    if !is_first {
                        self.report
                            .warn(
                                Code::NearMiss,
                                piece.span(),
                                "this follows a command, and is a line of its own",
                            )
                            .help("move it to the next line");
                    }
                    let said = self.said(line, pair);
                    if self.is_yarn_1(said.text) {
                        continue;
                    }
                    RowKind::Said(said)
                }
                (Rule::comment, _) if is_first => RowKind::Comment,
                (Rule::comment, Some(RowKind::Said(said))) => {
                    said.comment = Some(piece);
                    continue;
                }
                (Rule::junk, _) => {
                    self.junk(piece);
                    continue;
                }
                _ => continue,
            };
            self.rows.push(Row { indent, piece, kind });
        }
    }

    fn said(&mut self, line: Piece<'a>, pair: Pair<'a, Rule>) -> Said<'a> {
        let mut said =
            Said { arrow: None, text: line, condition: None, tags: Vec::new(), comment: None };
        for part in pair.into_inner() {
            let piece = line.part(&part);
            match part.as_rule() {
                Rule::arrow => said.arrow = Some(piece.text),
                Rule::text => said.text = piece.trimmed(),
                Rule::tag => said.tags.push(piece.from(1).trimmed()),
                _ => match command(line, part) {
                    RowKind::Keyword(keyword @ ("if" | "once"), code)
                        if said.condition.is_none() =>
                    {
                        said.condition = Some((keyword, code));
                    }
                    _ => self
                        .report
                        .error(
                            Code::Syntax,
                            piece.span(),
                            "only one `<<if>>` or `<<once>>` can follow a line",
                        )
                        .help("put a command on a line of its own"),
                },
            }
        }
        if said.text.text.ends_with('=')
            && let Some(tag) = said.tags.first().filter(|tag| tag.text.contains([']', '>']))
        {
            self.report
                .warn(Code::NearMiss, tag.span(), "all of this is a hashtag, and is not shown")
                .help("write `\\#` inside a tag");
        }
        said
    }

    /// Whether a line is a link of Yarn 1, which is reported.
    fn is_yarn_1(&mut self, line: Piece<'a>) -> bool {
        let is_link = line.text.starts_with("[[") && line.text.ends_with("]]");
        if is_link {
            let error = self.report.error(
                Code::Unsupported,
                line.span(),
                "this is Yarn 1: its `[[…]]` options and jumps are gone from the language",
            );
            error.help("write `-> text` with `<<jump Node>>` indented under it, or upgrade the file with Yarn Spinner 2's `ysc upgrade`");
        }
        is_link
    }

    fn junk(&mut self, junk: Piece<'a>) {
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
