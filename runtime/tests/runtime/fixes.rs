//! What a diagnostic offers an editor: fixes that leave a clean script, and related places.

use cueline::{Diagnostic, Location, Project};

use crate::support::changes;

fn problems(file: &str, text: &str) -> Vec<Diagnostic> {
    match Project::new(changes(&[(file, text)])) {
        Ok(project) => project.diagnostics().to_vec(),
        Err(errors) => errors.into_iter().collect(),
    }
}

fn bytes(text: &str, at: &Location) -> std::ops::Range<usize> {
    let byte = |line: u32, column: u32| {
        let start: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
        start + text[start..].chars().take(column as usize - 1).map(char::len_utf8).sum::<usize>()
    };
    byte(at.line, at.column)..byte(at.end_line, at.end_column)
}

/// Puts each mistake into the `@@` of `frame`, applies the first fix that is offered, and wants the
/// mended text, with nothing wrong in it.
fn assert_mended(file: &str, frame: &str, cases: &[(&str, &str)]) {
    for (wrong, right) in cases {
        let mut text = frame.replace("@@", wrong);
        let found = problems(file, &text);
        let fix = found.iter().find_map(|problem| problem.fixes().first());
        let fix = fix.unwrap_or_else(|| panic!("no fix for {wrong:?}: {found:#?}"));
        for edit in fix.edits.iter().rev() {
            text.replace_range(bytes(&text, &edit.location), &edit.text);
        }
        assert_eq!(text, frame.replace("@@", right));
        assert_eq!(problems(file, &text), [], "{text}");
    }
}

/// The line of the first problem that has a related place, and the line and text of that place.
fn related<'a>(file: &str, text: &'a str) -> (u32, u32, &'a str) {
    let found = problems(file, text);
    let problem = found.iter().find(|problem| !problem.related().is_empty());
    let problem = problem.unwrap_or_else(|| panic!("nothing is related in {text:?}: {found:#?}"));
    let place = &problem.related()[0].location;
    (problem.line, place.line, &text[bytes(text, place)])
}

#[test]
fn fixes_mend_a_compact_script() {
    let frame = "@ oda Oda of the Locks\ndeclare n = 0\n:: quay\nHé.\n@@\n:: gate\nend\n";
    assert_mended(
        "a.dlg",
        frame,
        &[
            ("odda: Hi.", "oda: Hi."),
            ("Oda of the Locks: Hi.", "oda: Hi."),
            ("oda：Hi.", "oda:Hi."),
            ("Café. voise=a", "Café. voice=a"),
            ("Hi. speed=0,5", "Hi. speed=0.5"),
            ("? Go #onse", "? Go #once"),
            ("? Go if n > 1", "? Go if: n > 1"),
            ("? Go => gate", "? Go -> gate"),
            ("? Go\u{a0}-> gate", "? Go -> gate"),
            ("End", "end"),
            ("Set n = 1", "set n = 1"),
            ("set n to 1", "set n = 1"),
            ("set n++", "set n += 1"),
            ("if n > 1:\n  A.", "if: n > 1\n  A."),
            ("if: n > 1\n  A.\nelse\n  B.", "if: n > 1\n  A.\nelse:\n  B."),
            ("if: n > 1\n  A.\nelif n > 0:\n  B.", "if: n > 1\n  A.\nelse if: n > 0\n  B."),
            ("Cycle:\n  A.", "cycle:\n  A."),
            ("goto gate", "-> gate"),
            ("-> gatte", "-> gate"),
            ("do wait secnds=1", "do wait seconds=1"),
            ("do give type=key", "do give kind=key"),
            ("declare a = True", "declare a = true"),
            ("declare a = 0,5", "declare a = 0.5"),
            ("declare a = “x”", "declare a = \"x\""),
            ("A[pause=0.5] b", "A[pause=0.5/] b"),
            ("[wvae]A[/wvae] b", "[wave]A[/wave] b"),
            ("[color=glod]A[/color]", "[color=gold]A[/color]"),
        ],
    );
}

#[test]
fn fixes_mend_a_canonical_script() {
    let frame = r#"{"speakers": {"oda": {"name": "Oda", @@}}, "nodes": {"a": {"steps": [{"kind": "end"}]}}}"#;
    assert_mended(
        "a.json",
        frame,
        &[
            (r#""colr": "gold""#, r#""color": "gold""#),
            (r#""color": "glod""#, r#""color": "gold""#),
        ],
    );
    let frame = r#"{"nodes": {"a": {"steps": [{"kind": "@@", "text": "Hi."}]}}}"#;
    assert_mended("a.json", frame, &[("sya", "say")]);
}

#[cfg(feature = "yarn")]
#[test]
fn fixes_mend_a_yarn_script() {
    let frame = "title: Start\n---\n<<enum Food>>\n<<case Apple>>\n<<endenum>>\n<<declare $coins = 0>>\n@@\n===\n";
    assert_mended(
        "a.yarn",
        frame,
        &[
            ("<<jumpp Start>>", "<<jump Start>>"),
            ("<<set $coin to 1>>", "<<set $coins to 1>>"),
            ("<<declare $a = Fod.Apple>>", "<<declare $a = Food.Apple>>"),
            ("<<declare $a = Food.Aple>>", "<<declare $a = Food.Apple>>"),
            (
                "<<if true>>\n<<else if false>>\n<<endif>>",
                "<<if true>>\n<<elseif false>>\n<<endif>>",
            ),
            ("-> Go\n  \nHi.", "-> Go\n\nHi."),
        ],
    );
    assert_mended("a.yarn", "title: Start\n@@: never\n---\nHi.\n===\n", &[("traking", "tracking")]);
}

#[test]
fn a_second_definition_points_at_the_first() {
    assert_eq!(related("a.dlg", "# one\n# two\n:: a\nend"), (2, 1, "one"));
    let twice =
        "{\"nodes\": {\"a\": {\"steps\": [{\"kind\": \"end\"}]}},\n\"id\": \"a\",\n\"id\": \"b\"}";
    assert_eq!(related("a.json", twice), (3, 2, "\"id\""));
}

#[cfg(feature = "yarn")]
#[test]
fn a_second_definition_in_yarn_points_at_the_first() {
    assert_eq!(related("a.yarn", "title: A\ntitle: B\n---\nHi.\n==="), (2, 1, "A"));
    for (body, wanted) in [
        ("Hi. #line:a #line:b", (3, 3, "a")),
        ("Hi. #line:a\nHo. #line:a", (4, 3, "a")),
        ("Hi. #line:a\nHo. #shadow:a", (4, 3, "a")),
        ("<<enum E>>\n<<case A>>\n<<case A>>\n<<endenum>>", (5, 4, "A")),
        ("<<enum E>>\n<<case A>>\n<<endenum>>\n<<enum E>>\n<<case B>>\n<<endenum>>", (6, 3, "E")),
    ] {
        assert_eq!(related("a.yarn", &format!("title: Start\n---\n{body}\n===")), wanted);
    }
}

#[cfg(feature = "talks")]
const DATABASE: &str = r#"(version: "1", variables: [], actors: [(id: 0, name: "Oda", is_player: true)],
conversations: [(id: 1, title: "A", actor: 0, conversant: 0, entries: [
(id: 4, actor: 0, conversant: 0, menu_text: "", dialogue_text: "", is_root: true, is_group: false, links: [], @@)])])"#;

#[cfg(feature = "talks")]
#[test]
fn a_fix_mends_a_database() {
    assert_mended("a.dialogue.ron", DATABASE, &[("conditon : \"true\"", "condition : \"true\"")]);
}

#[cfg(feature = "talks")]
#[test]
fn a_message_can_be_had_without_its_entry() {
    let text = DATABASE.replace("@@", "condition: \"1 +\"");
    let found = &problems("a.dialogue.ron", &text)[0];
    assert_eq!(
        found.message,
        format!("in conversation 1, entry 4: {}", found.message_without_entry())
    );
    // Words that only read like an address stay.
    let alike = Diagnostic::new(found.severity, found.code, "", "in conversation 1, entry 4: hm");
    assert_eq!(alike.message_without_entry(), alike.message);
}
