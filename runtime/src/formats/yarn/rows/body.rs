//! Parses a line of a node's body: any commands, and then perhaps dialogue.

use pest::Parser;
use pest::iterators::Pair;

use super::statement::{CommandPart, Guard, Statement, StatementKind};
use super::{Hashtag, YarnKind, YarnRow};
use crate::formats::piece::Piece;
use crate::formats::yarn::{Grammar, Rule};

/// A line, an option or an item of a line group.
#[derive(Debug, PartialEq)]
pub(crate) struct Said<'a> {
    pub(crate) arrow: Option<Arrow>,
    /// With its speaker, which markup and translations hold too.
    pub(crate) text: Piece<'a>,
    /// The first `<<if>>` or `<<once>>` after the text.
    pub(crate) guard: Option<Guard<'a>>,
    /// What is inside each other command after the text.
    pub(crate) stray_commands: Vec<Piece<'a>>,
    pub(crate) tags: Vec<Hashtag<'a>>,
    pub(crate) comment: Option<Piece<'a>>,
    /// Whether a command stands before it on its line.
    pub(crate) follows_command: bool,
}

/// What makes dialogue one of several.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrow {
    /// `->`.
    Option,
    /// `=>`.
    Variant,
}

impl Arrow {
    fn at_start_of(text: &str) -> Option<Self> {
        match text.as_bytes() {
            [b'-', b'>', ..] => Some(Self::Option),
            [b'=', b'>', ..] => Some(Self::Variant),
            _ => None,
        }
    }
}

impl<'a> Said<'a> {
    fn new(arrow: Option<Arrow>, text: Piece<'a>) -> Self {
        let (stray_commands, tags) = Default::default();
        Self {
            arrow,
            text,
            guard: None,
            stray_commands,
            tags,
            comment: None,
            follows_command: false,
        }
    }

    /// A shortcut: most lines are only words, perhaps after an arrow, and can be told so by the
    /// signs that they lack.
    pub(super) fn of_plain_words(line: Piece<'a>) -> Option<Self> {
        let arrow = Arrow::at_start_of(line.text);
        let text = line.from(arrow.map_or(0, |_| "->".len())).trimmed();
        let is_plain = !(text.text.is_empty()
            || text.has_any(b"#<")
            || text.text.contains("//")
            || text.text.starts_with("[["));
        is_plain.then(|| Self::new(arrow, text))
    }

    fn of_pair(line: Piece<'a>, pair: Pair<'a, Rule>) -> Self {
        let mut said = Self::new(None, line);
        for part in pair.into_inner() {
            let piece = line.part(&part);
            match part.as_rule() {
                Rule::arrow => said.arrow = Arrow::at_start_of(piece.text),
                Rule::text => said.text = piece.trimmed(),
                Rule::tag => said.tags.push(Hashtag::new(piece.from(1).trimmed())),
                _ => match Statement::new(line, part).map(|statement| statement.kind) {
                    Some(StatementKind::If(guard) | StatementKind::Once(guard))
                        if said.guard.is_none() =>
                    {
                        said.guard = Some(guard);
                    }
                    _ => said.stray_commands.push(piece),
                },
            }
        }
        said
    }

    /// The speaker's name, if the text starts with one that has no markup, holes or escapes in it.
    #[cfg_attr(not(test), expect(dead_code, reason = "lowering takes the speaker from the markup"))]
    pub(crate) fn speaker(&self) -> Option<Piece<'a>> {
        let name = Grammar::parse(Rule::speaker, self.text.text).ok()?.next()?;
        Some(self.text.part(&name).trimmed())
    }
}

/// Gives each row of one line to `emit`.
pub(super) fn parse_line<'a>(whole: Piece<'a>, emit: &mut impl FnMut(YarnRow<'a>)) {
    let line = whole.trimmed();
    let margin = &whole.text[..line.start - whole.start];
    let indent = margin.chars().map(|c| if c == '\t' { 8 } else { 1 }).sum();
    let mut emit = |piece, kind| emit(YarnRow { indent, piece, kind });
    if line.text.is_empty() {
        emit(whole, YarnKind::Blank);
    } else if let Some(said) = Said::of_plain_words(line) {
        emit(line, YarnKind::Said(said));
    } else if let Some((inside, statement)) = Statement::alone_on(line) {
        emit(inside, YarnKind::Statement(statement));
    } else {
        by_grammar(line, &mut emit);
    }
}

/// Gives each row of a trimmed line to `emit`, as its piece and its kind.
pub(super) fn by_grammar<'a>(line: Piece<'a>, emit: &mut impl FnMut(Piece<'a>, YarnKind<'a>)) {
    let mut pairs = Grammar::parse(Rule::row, line.text).into_iter().flatten().peekable();
    let mut follows_command = false;
    while let Some(pair) = pairs.next() {
        let piece = line.part(&pair).trimmed();
        let kind = match pair.as_rule() {
            Rule::keyworded | Rule::words => {
                follows_command = true;
                Statement::new(line, pair)
                    .map_or_else(|| YarnKind::Command(CommandPart::all(piece)), YarnKind::Statement)
            }
            Rule::tag => YarnKind::CommandTag,
            Rule::said => {
                let said = Said { follows_command, ..Said::of_pair(line, pair) };
                if said.text.text.starts_with("[[") && said.text.text.ends_with("]]") {
                    YarnKind::OldLink(said)
                } else {
                    let comment = pairs.next_if(|pair| pair.as_rule() == Rule::comment);
                    YarnKind::Said(Said { comment: comment.map(|it| line.part(&it)), ..said })
                }
            }
            Rule::comment if follows_command => YarnKind::TrailingComment,
            Rule::comment => YarnKind::Comment,
            Rule::junk => YarnKind::Junk,
            _ => continue,
        };
        emit(piece, kind);
    }
}
