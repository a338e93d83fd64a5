//! For any text, rows lose nothing, and each shortcut gives what the grammar does.

use proptest::prelude::*;

use super::words::{Words, may_have_hints};
use super::*;
use crate::formats::piece::testing::{assert_covered, config, text_of, whole};

const ATOMS: &[&str] = &[
    " ",
    " ",
    " ",
    "\t",
    "\u{a0}",
    "ida",
    "ida: ",
    "Ida",
    "é",
    "船",
    "a",
    "b",
    "1",
    ":",
    "#",
    "#a",
    "#a:b",
    "#3af",
    "=",
    " = ",
    "+=",
    "\"",
    "'",
    "{",
    "}",
    "{a}",
    "\\",
    "/",
    "//",
    "->",
    " -> a",
    "<-> ",
    "?",
    "? ",
    "?? ",
    "@ ",
    ":: ",
    "if:",
    " if: ",
    "else ",
    "else:",
    "cycle:",
    "set a",
    "set a = ask \"",
    "declare a",
    "do a",
    " a=b",
    " voice=a",
    " to=ida",
    " reason=\"a b\"",
    " target=a",
    " timeout=1",
    " face.a=b",
    " side=left",
    "on show: ",
    "sequence {",
    "end",
    "return",
];

fn line() -> impl Strategy<Value = String> {
    text_of(ATOMS, 7)
}

fn script() -> impl Strategy<Value = String> {
    let lines = prop::collection::vec(line(), 0..8).prop_map(|lines| lines.join("\n"));
    prop_oneof![9 => lines, 1 => any::<String>()]
}

fn cast() -> impl Strategy<Value = Cast<'static>> {
    prop::sample::subsequence(&["ida", "é", "if", "else", "cycle", "on", "set", "?"][..], 0..=8)
        .prop_map(Cast::from_iter)
}

fn tag_parts<'a>(tag: &Hashtag<'a>) -> Vec<Piece<'a>> {
    [tag.key].into_iter().chain(tag.value).collect()
}

fn hint_parts<'a>(hint: &Hint<'a>) -> Vec<Piece<'a>> {
    match hint {
        Hint::Tag(tag) => tag_parts(tag),
        Hint::Setting(key, value) => vec![*key, *value],
    }
}

fn said_parts<'a>(said: &Said<'a>) -> Vec<Piece<'a>> {
    let face = said.speaker.and(said.prefix).and_then(|prefix| prefix.face);
    let head = said.speaker.into_iter().chain(face).chain([said.text]);
    head.chain(said.hints.iter().flat_map(hint_parts)).collect()
}

fn action_parts<'a>(action: &ActionRow<'a>) -> Vec<Piece<'a>> {
    match action {
        ActionRow::Set { variable, operator, value } => vec![*variable, *operator, *value],
        ActionRow::Command(command) => {
            let arguments = command.arguments.iter().flat_map(|(key, value)| match value {
                ArgumentValue::Flag => vec![*key],
                ArgumentValue::Literal(value) | ArgumentValue::Computed(value) => {
                    vec![*key, *value]
                }
            });
            [command.name].into_iter().chain(arguments).collect()
        }
    }
}

/// The parts of a row, and the keywords and signs that may stand between them.
fn parts<'a>(row: &CompactRow<'a>) -> (Vec<Piece<'a>>, &'static [&'static str]) {
    use CompactKind as Kind;
    match &row.kind {
        Kind::Blank => (vec![], &[]),
        Kind::Comment | Kind::Unread | Kind::Jump(None) | Kind::Sequence(None) => {
            (vec![row.piece], &[])
        }
        Kind::Id(it) | Kind::Node(it) => {
            ([it.text].into_iter().chain(it.tags.iter().flat_map(tag_parts)).collect(), &["#", ":"])
        }
        Kind::Speaker(it) => {
            let hints = it.hints.iter().flat_map(|hint| match *hint {
                SpeakerHint::Color(color) => vec![color],
                SpeakerHint::Tag(key, value)
                | SpeakerHint::Setting(key, value)
                | SpeakerHint::Face(key, value) => vec![key, value],
            });
            ([it.id, it.name].into_iter().chain(hints).collect(), &["@", "#", ":", "=", "face."])
        }
        Kind::Prose(said) => (said_parts(said), &["#", ":", "="]),
        Kind::Escaped(said) | Kind::Prompt(said) => {
            (said_parts(said), &["\\", "??", "#", ":", "="])
        }
        Kind::Ask { variable, prompt } => (
            [vec![*variable], said_parts(prompt)].concat(),
            &["set", "ask", "\"", "'", "#", ":", "="],
        ),
        Kind::Option(it) => {
            let parts = [it.label].into_iter().chain(it.condition).chain(it.target);
            (
                parts.chain(it.hints.iter().flat_map(hint_parts)).collect(),
                &["?", "if:", "->", "#", ":", "="],
            )
        }
        Kind::Jump(Some(aim)) | Kind::Call(aim) => {
            ([aim.node].into_iter().chain(aim.condition).collect(), &["<->", "->", "if:"])
        }
        Kind::Declare { variable, value } => (vec![*variable, *value], &["declare", "="]),
        Kind::Enum { name, cases } => {
            let cases = cases.iter().flat_map(|(case, value)| [Some(*case), *value]).flatten();
            (cases.chain([*name]).collect(), &["enum", ":", ",", "="])
        }
        Kind::Action(action) | Kind::Timed(_, action) => {
            (action_parts(action), &["on", "show", "set", "do", "#", ":", "=", "{", "}"])
        }
        Kind::Sequence(Some(code)) => (vec![*code], &["sequence", "{", "}"]),
        Kind::If(code) | Kind::ElseIf(code) => (vec![*code], &["else", "if:"]),
        Kind::Else | Kind::Variants(_) | Kind::End | Kind::Return => {
            (vec![], &["else:", "cycle:", "end", "return"])
        }
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn rows_and_their_parts_lose_nothing(text in script(), cast in cast()) {
        let rows: Vec<_> = split(&text).map(|row| row.parse(&cast)).collect();
        prop_assert!(rows.is_sorted_by_key(|row| row.piece.start));
        assert_covered(whole(&text), rows.iter().map(|row| row.piece).collect(), &[]);
        for row in &rows {
            let (parts, signs) = parts(row);
            assert_covered(row.piece, parts, signs);
        }
    }

    #[test]
    fn a_row_is_what_the_grammar_says(text in script(), cast in cast()) {
        let is_read = |row: &RawRow<'_>| !matches!(row.role, RowRole::Blank | RowRole::Unclosed);
        for row in split(&text).filter(is_read) {
            let kind = by_grammar(row.piece, &cast);
            let is_head = matches!(kind, CompactKind::Id(_) | CompactKind::Speaker(_));
            prop_assert_eq!(row.role == RowRole::Head, is_head);
            prop_assert_eq!(row.parse(&cast).kind, kind);
        }
    }

    #[test]
    fn the_parts_of_a_row_are_what_the_grammar_says(text in line()) {
        let row = whole(&text);
        prop_assert_eq!(Prefix::of(row), Prefix::by_grammar(row));
        prop_assert_eq!(OptionRow::halves(row), OptionRow::halves_by_grammar(row));
        let mut words = Words::by_grammar(row);
        prop_assert_eq!(&Words::of(row), &words);
        if !may_have_hints(row) {
            prop_assert_eq!(words.pop_hint(|_, _| true), None);
            prop_assert_eq!(words.rest().text, text.trim());
        }
    }
}

#[test]
fn each_name_of_a_row_has_its_own_span() {
    let text = "  ida  sly: Hm. to=ida #mood:low\n? Pay if: coins > 2 -> quay #once\nset name = ask \" ida: Who?\"";
    let names = |row: RawRow<'_>| -> Vec<&str> {
        let (parts, _) = parts(&row.parse(&Cast::from_iter(["ida"])));
        parts.iter().map(|part| &text[part.span().range()]).collect()
    };
    let rows: Vec<_> = split(text).map(names).collect();
    assert_eq!(rows[0], ["ida", "sly", "Hm.", "to", "ida", "mood", "low"]);
    assert_eq!(rows[1], ["Pay", "coins > 2", "quay", "once"]);
    assert_eq!(rows[2], ["name", "ida", "Who?"]);
}
