//! Yarn Spinner 3. Its own rules end here: what comes out is the same model as from any format.
//!
//! `rows` parses the text, and cannot fail. The other files lower its rows to the model, and report
//! what is wrong with them.

mod block;
mod cursor;
mod editing;
mod header;
mod markup;
mod near_miss;
mod rows;
mod said;
mod statement;
mod strings;
mod types;

pub(super) use editing::EDITING;
use foldhash::HashSet;
use rows::{Header, YarnKind, YarnRow};
#[cfg(feature = "tools")]
pub(crate) use strings::number_holes;
pub(super) use strings::{comment_start, id_place};

use super::piece::Piece;
use crate::base::diagnostic::{Code, Report, Severity};
use crate::base::key::KeyMap;
use crate::base::source::Span;
use crate::base::value::Name;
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

/// Turns the rows of one script into the model, as they are parsed.
struct Lowering<'a, 'r> {
    report: &'r mut Report<'a>,
    head: Head,
    /// The rows that are still to be parsed.
    rows: &'r mut dyn Iterator<Item = YarnRow<'a>>,
    body: cursor::BodyCursor<'a>,
    /// How often each name has been made up for a member of a group.
    members: KeyMap<u32>,
    /// The variables that a claim has said to be used, which needs saying only once.
    used: HashSet<Name>,
}

/// The rows above a node's body.
struct Headers<'a> {
    /// The first of them, which is the `---` if the node has no headers.
    first: Piece<'a>,
    rows: Vec<(Piece<'a>, Option<Header<'a>>)>,
}

pub(super) fn read(report: &mut Report<'_>) -> Script {
    let head = Head {
        id: super::default_id(report.source),
        rules: RULES,
        start: Some(Named::new(START, Span::default())),
        ..Head::default()
    };
    let mut lowering = Lowering {
        rows: &mut rows::parse(report.source.text()),
        report,
        head,
        body: cursor::BodyCursor::default(),
        members: KeyMap::default(),
        used: HashSet::default(),
    };
    let (mut nodes, mut has_nodes) = (Vec::new(), false);
    while let Some(headers) = lowering.headers() {
        nodes.extend(lowering.node(&headers));
        has_nodes = true;
    }
    let Lowering { report, mut head, .. } = lowering;
    if !has_nodes && report.found.is_empty() {
        // A file may be commented out, but one with nothing in it is probably half saved.
        let is_blank = report.source.text().trim().is_empty();
        let severity = if is_blank { Severity::Error } else { Severity::Warning };
        report
            .add(severity, Code::Missing, Span::default(), "the script has no nodes")
            .help("a node is `title: Start`, `---`, its lines, and `===`");
    }
    head.claims.shrink_to_fit();
    nodes.shrink_to_fit();
    Script { head, nodes }
}

/// Reads a project file from before Yarn Spinner 2.3, whose one node only holds declarations.
pub(super) fn read_project(report: &mut Report<'_>) -> Script {
    let Script { mut head, .. } = read(report);
    report.found.retain(|problem| problem.is_error() || problem.code != Code::Missing);
    // A script beside it often has the same name.
    head.id.name = report.source.path().into();
    Script { head, nodes: Vec::new() }
}

impl<'a> Lowering<'a, '_> {
    /// Takes the rows up to the next `---`. `None` at the end of the file.
    fn headers(&mut self) -> Option<Headers<'a>> {
        let mut rows: Vec<(Piece<'a>, _)> = Vec::new();
        for YarnRow { piece, kind, .. } in &mut self.rows {
            match kind {
                YarnKind::TooLong => super::report_long_line(piece, self.report),
                YarnKind::FileTag(tag) => self.head.fields.push(tag.key.text, said::tag_value(tag)),
                YarnKind::Header(header) => rows.push((piece, header)),
                YarnKind::BodyStart => {
                    return Some(Headers {
                        first: rows.first().map_or(piece, |(first, _)| *first),
                        rows,
                    });
                }
                _ => {}
            }
        }
        if let Some((first, _)) = rows.first() {
            self.report
                .error(Code::Syntax, first.span(), "this node has no body")
                .help("its headers end with `---`, and its lines with `===`");
        }
        None
    }

    fn node(&mut self, headers: &Headers<'a>) -> Option<Node> {
        let head = self.node_head(headers);
        let known = self.report.found.len();
        self.open_body();
        let steps = self.steps();
        if !self.body.is_closed {
            self.report
                .error(Code::Syntax, headers.first.span(), "this node is never closed")
                .help("end it with a line that says `===`");
        }
        let head = head?;
        // A row with an error may have been meant as content.
        let is_whole = !self.report.found[known..].iter().any(|problem| problem.is_error());
        if is_whole && !self.body.has_content {
            self.report.warn(Code::Missing, head.id.span, "this node is empty, so it is left out");
            return None;
        }
        Some(Node { head, steps })
    }
}
