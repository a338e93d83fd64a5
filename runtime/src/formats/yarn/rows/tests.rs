//! For any text, rows lose nothing, and the shortcut gives what the grammar does.

use proptest::prelude::*;

use super::*;
use crate::base::diagnostic::{Origin, Report, Severity};
use crate::base::source::Source;
use crate::formats::piece::testing::{assert_covered, config, text_of, whole};
use crate::formats::yarn::markup;

const ATOMS: &[&str] = &[
    " ",
    " ",
    "\t",
    "\u{a0}",
    "Ida",
    "Ida: ",
    "é",
    "船",
    "a",
    "1",
    ":",
    "#",
    " #a",
    " #a:b",
    "=",
    "\"",
    "{",
    "}",
    "{$a}",
    "\\",
    "/",
    "//",
    "->",
    "=>",
    "<",
    "<<",
    ">>",
    ">>",
    "[[",
    "]]",
    "[b]",
    "<<if $a>>",
    "<<once>>",
    "<<once ",
    "<<if ",
    "if ",
    "<<set $a = ",
    "<<declare $a to 1",
    " as ",
    "<<jump ",
    "<<case a",
    "<<else",
    "<<stop",
    "title: ",
    "when: ",
    "---",
    "===",
];

const KEYWORDS: &[&str] =
    &["if ", "elseif ", "else", "endif", "set ", "declare ", "call ", "jump ", "detour ", "stop"];
const SIGNS: &[&str] = &["=", "to", "+=", "-=", "*=", "=="];
const CODE: &[&str] = &[
    " ", "\t", "\u{a0}", "$a", "b", "é", "1", " = ", " as ", "-", ">", "<<", "\"", "{", "}", "//",
    "#",
];

fn line() -> impl Strategy<Value = String> {
    text_of(ATOMS, 6)
}

fn script() -> impl Strategy<Value = String> {
    let lines = |most| prop::collection::vec(line(), 0..most).prop_map(|lines| lines.join("\n"));
    prop_oneof![9 => (lines(3), lines(8)).prop_map(|(head, body)| format!("{head}\n---\n{body}")), 1 => any::<String>()]
}

fn tag_parts<'a>(tag: &Hashtag<'a>) -> Vec<Piece<'a>> {
    [tag.key].into_iter().chain(tag.value).collect()
}

fn guard_parts<'a>(guard: &Guard<'a>) -> Vec<Piece<'a>> {
    guard.condition.into_iter().chain(guard.surplus).collect()
}

fn code_parts<'a>(statement: &Statement<'a>) -> Vec<Piece<'a>> {
    use StatementKind as Kind;
    match statement.kind {
        Kind::If(guard) | Kind::ElseIf(guard) | Kind::Once(guard) => guard_parts(&guard),
        Kind::Set(Some(it)) | Kind::Declare(Some(it)) => {
            [it.variable, it.operator, it.value].into_iter().chain(it.type_name).collect()
        }
        Kind::Jump(Some(Destination::Title(it) | Destination::Computed(it))) => vec![it],
        Kind::Case(case) => [case.name].into_iter().chain(case.value).collect(),
        _ => vec![statement.code],
    }
}

/// The parts of a row, and the keywords and signs that may stand between them.
fn parts<'a>(row: &YarnRow<'a>) -> (Vec<Piece<'a>>, &'static [&'static str]) {
    match &row.kind {
        YarnKind::Blank => (vec![], &[]),
        YarnKind::FileTag(tag) => (tag_parts(tag), &["#", ":"]),
        YarnKind::Header(Some(header)) => (vec![header.key, header.value], &[":"]),
        YarnKind::Statement(it) => {
            ([vec![it.keyword], code_parts(it)].concat(), &["if", "as", "=", "{", "}"])
        }
        YarnKind::Command(parts) => {
            let pieces = parts.iter().filter_map(|part| match *part {
                CommandPart::Gap(it)
                | CommandPart::Letters(it)
                | CommandPart::Quoted(it)
                | CommandPart::Hole(it) => Some(it),
                CommandPart::Quote => None,
            });
            (pieces.collect(), &["\"", "{", "}"])
        }
        YarnKind::Said(said) | YarnKind::OldLink(said) => {
            let parts = [said.text].into_iter().chain(said.stray_commands.iter().copied());
            let parts = parts
                .chain(said.guard.iter().flat_map(guard_parts))
                .chain(said.tags.iter().flat_map(tag_parts));
            (parts.collect(), &["->", "=>", "<<", ">>", "once", "if", "#", ":"])
        }
        _ => (vec![row.piece], &[]),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn rows_and_their_parts_lose_nothing(text in script()) {
        let rows: Vec<_> = parse(&text).collect();
        prop_assert!(rows.is_sorted_by_key(|row| row.piece.start));
        let mut pieces = Vec::new();
        for row in &rows {
            pieces.push(row.piece);
            if let YarnKind::Said(said) = &row.kind {
                pieces.extend(said.comment);
            }
            let (parts, signs) = parts(row);
            assert_covered(row.piece, parts, signs);
        }
        assert_covered(whole(&text), pieces, &["<<", ">>"]);
    }

    #[test]
    fn plain_words_are_what_the_grammar_says(text in line()) {
        let line = whole(&text).trimmed();
        if let Some(said) = Said::of_plain_words(line) {
            let mut rows = Vec::new();
            body::by_grammar(line, &mut |piece, kind| rows.push((piece, kind)));
            prop_assert_eq!(rows, [(line, YarnKind::Said(said))]);
        }
    }

    #[test]
    fn a_statement_alone_is_what_the_grammar_says(keyword in text_of(KEYWORDS, 1), code in text_of(CODE, 5)) {
        let text = format!("<<{keyword}{code}>>");
        if let Some((inside, statement)) = Statement::alone_on(whole(&text)) {
            let mut rows = Vec::new();
            body::by_grammar(whole(&text), &mut |piece, kind| rows.push((piece, kind)));
            prop_assert_eq!(rows, [(inside, YarnKind::Statement(statement))]);
        }
    }

    #[test]
    fn a_spaced_assignment_is_what_the_grammar_says(name in text_of(CODE, 1), sign in text_of(SIGNS, 1), value in text_of(CODE, 3)) {
        let text = format!("$a{name} {sign} {value}");
        if let Some(assignment) = Assignment::of_spaced_words(whole(&text)) {
            prop_assert_eq!(Some(assignment), Assignment::by_grammar(whole(&text)));
        }
    }

    #[test]
    fn a_speaker_is_the_one_that_the_markup_names(text in line()) {
        let Some(said) = Said::of_plain_words(whole(&text).trimmed()) else { return Ok(()) };
        let source = Source::new("", text.clone());
        let template = markup::parse(said.text.text, Origin::At(said.text.start), Severity::Warning, &mut Report::new(&source));
        if said.speaker().is_some() || !text.contains(['{', '[', '\\']) {
            let named = template.speaker();
            prop_assert_eq!(said.speaker().map(|name| name.text), named.as_deref());
        }
    }
}

#[test]
fn each_name_of_a_row_has_its_own_span() {
    let text = "title : Quay // here\n---\n<<declare $a = 1 as number>><<jump Gate>>\n-> Pay <<once if $a>> #line:p";
    let names = |row: YarnRow<'_>| -> Vec<&str> {
        parts(&row).0.iter().map(|part| &text[part.span().range()]).collect()
    };
    let rows: Vec<_> = parse(text).map(names).collect();
    let wanted: [&[&str]; 6] = [
        &["title", "Quay"],
        &["// here"],
        &["---"],
        &["declare", "$a", "=", "1", "number"],
        &["jump", "Gate"],
        &["Pay", "$a", "line", "p"],
    ];
    assert_eq!(rows, wanted);
}
