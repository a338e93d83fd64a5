//! Yarn Spinner 3. Its own rules end here: what comes out is the same model as from any format.

mod block;
mod header;
mod markup;
mod row;
mod said;
mod statement;
mod strings;
mod types;

use foldhash::HashSet;
use row::{Row, RowKind};
#[cfg(feature = "tools")]
pub(crate) use strings::number_holes;
pub(super) use strings::{comment_start, id_place};

use super::piece::Piece;
use crate::base::diagnostic::{Code, Report, Severity};
use crate::base::key::KeyMap;
use crate::base::source::Span;
use crate::base::value::{Name, Value};
use crate::model::script::{
    Head, Metadata, Named, Needs, Node, NumberedHoles, Rules, Scope, Script, Speakers, Starts,
    Typing,
};

#[derive(pest_derive::Parser)]
#[grammar = "formats/yarn/yarn.pest"]
struct Grammar;

/// The node that a Yarn story starts at, unless the game names another.
const START: &str = "Start";

const RULES: Rules = Rules {
    scope: Scope::Project,
    starts: Starts::Title(START),
    dangling: Severity::Warning,
    conflict: Severity::Error,
    declared_once: Some(Scope::Project),
    has_declaration_nodes: true,
    typing: Typing::Inferred,
    needs: Needs::InPlay,
    speakers: Speakers::InText,
    metadata: Metadata::WithHints,
    syntax: markup::parse,
    numbered_holes: Some(&NumberedHoles {
        name: strings::name_holes,
        number: strings::number_holes,
    }),
};

struct Reader<'a, 'r> {
    report: &'r mut Report<'a>,
    head: Head,
    /// The body of the node that is being read.
    rows: Vec<Row<'a>>,
    next: usize,
    /// How often each name has been made up for a member of a group.
    members: KeyMap<u32>,
    /// The variables that a claim has said to be used, which needs saying only once.
    used: HashSet<Name>,
}

pub(super) fn read(report: &mut Report<'_>) -> Script {
    let head = Head {
        id: super::default_id(report.source),
        rules: RULES,
        start: Some(Named::new(START, Span::default())),
        ..Head::default()
    };
    let mut lines = report.source.lines().map(|(start, text)| Piece { text, start });
    let mut reader = Reader {
        report,
        head,
        rows: Vec::new(),
        next: 0,
        members: KeyMap::default(),
        used: HashSet::default(),
    };
    let (mut nodes, mut count) = (Vec::new(), 0);
    while let Some(headers) = reader.headers(&mut lines, count == 0) {
        nodes.extend(reader.node(&headers, &mut lines));
        count += 1;
    }
    if count == 0 && reader.report.found.is_empty() {
        // A file may be commented out, but one with nothing in it is probably half saved.
        let is_blank = reader.report.source.text().trim().is_empty();
        let severity = if is_blank { Severity::Error } else { Severity::Warning };
        reader
            .report
            .add(severity, Code::Missing, Span::default(), "the script has no nodes")
            .help("a node is `title: Start`, `---`, its lines, and `===`");
    }
    reader.head.claims.shrink_to_fit();
    nodes.shrink_to_fit();
    Script { head: reader.head, nodes }
}

impl<'a> Reader<'a, '_> {
    /// The lines up to the next `---`, and that line last. `None` at the end of the file.
    fn headers(
        &mut self,
        lines: &mut impl Iterator<Item = Piece<'a>>,
        is_first: bool,
    ) -> Option<Vec<Piece<'a>>> {
        let mut headers = Vec::new();
        for line in lines {
            if !super::fits_line(line.text, line.start, self.report) {
                continue;
            }
            let line = header::without_comment(line);
            match line.text.strip_prefix('#') {
                _ if line.text.is_empty() => {}
                Some(tag) if is_first && headers.is_empty() => {
                    let (key, value) =
                        tag.split_once(':').map_or((tag, Value::Bool(true)), |(key, value)| {
                            (key, Value::from_word(value))
                        });
                    self.head.fields.push(key, value);
                }
                _ => {
                    headers.push(line);
                    if line.text == "---" {
                        return Some(headers);
                    }
                }
            }
        }
        if let Some(first) = headers.first() {
            self.report
                .error(Code::Syntax, first.span(), "this node has no body")
                .help("its headers end with `---`, and its lines with `===`");
        }
        None
    }

    /// Reports words after the `===` that closes a node.
    fn closing(&mut self, line: Piece<'a>) {
        let line = header::without_comment(line);
        if line.text.contains(|c| c != '=') {
            self.report
                .warn(
                    Code::NearMiss,
                    line.span(),
                    "this ends the node, and its words are not shown",
                )
                .help("for a line that starts with `===`, write `{\"===\"}`");
        }
    }

    fn node(
        &mut self,
        headers: &[Piece<'a>],
        lines: &mut impl Iterator<Item = Piece<'a>>,
    ) -> Option<Node> {
        let head = self.node_head(headers);
        self.rows.clear();
        self.next = 0;
        let known = self.report.found.len();
        let is_closed = lines.any(|line| {
            let is_end = line.text.trim_start().starts_with("===");
            if is_end {
                self.closing(line);
            } else if super::fits_line(line.text, line.start, self.report) {
                self.split_row(line);
            }
            is_end
        });
        if !is_closed {
            self.report
                .error(Code::Syntax, headers.first()?.span(), "this node is never closed")
                .help("end it with a line that says `===`");
        }
        let steps = self.body();
        let head = head?;
        // A row with an error is not among the rows.
        let is_whole = !self.report.found[known..].iter().any(|problem| problem.is_error());
        if is_whole
            && self.rows.iter().all(|row| matches!(row.kind, RowKind::Blank | RowKind::Comment))
        {
            self.report.warn(Code::Missing, head.id.span, "this node is empty, so it is left out");
            return None;
        }
        Some(Node { head, steps })
    }
}
