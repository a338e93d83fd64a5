//! Each limit, from each side, on a stack as small as that of a game on Windows or in a browser.

use cueline::{Changes, Code, Diagnostic, EventKind, Project};

use crate::support::accepting;

const STACK: usize = 1 << 20;
const MIB: usize = 1 << 20;

/// All that is reported in loading a file, and in playing it up to its first line.
fn reported(name: &'static str, text: String) -> Vec<Diagnostic> {
    let run = move || {
        let manifest = format!("scripts = [\"{name}\"]");
        let project =
            match Project::new(Changes::new().write("cueline.toml", manifest).write(name, text)) {
                Ok(project) => project,
                Err(errors) => return errors.diagnostics().to_vec(),
            };
        let mut found = project.diagnostics().to_vec();
        let mut director = accepting(project);
        director.play("", &mut ()).unwrap();
        for event in director.step(&mut ()) {
            if let EventKind::Diagnostic(problem) = event.kind {
                found.push(problem);
            }
        }
        found
    };
    std::thread::Builder::new().stack_size(STACK).spawn(run).unwrap().join().unwrap()
}

#[track_caller]
fn names(limit: &str, name: &'static str, text: String) {
    let found = reported(name, text);
    let is_it = |it: &Diagnostic| {
        let rest = it.message.split_once(&format!("limit of {limit}")).map(|(_, rest)| rest);
        rest.is_some_and(|rest| !rest.starts_with(char::is_numeric)) && it.file == name
    };
    let brief = Vec::from_iter(found.iter().take(3).map(|it| &it.message));
    assert!(found.iter().any(is_it), "{name}: {brief:?}");
}

/// `script` makes a file that is nested so deep. Just under the limit it plays, and far past it too
/// the answer is a diagnostic.
#[track_caller]
fn nests(name: &'static str, script: impl Fn(usize) -> String) {
    assert_eq!(reported(name, script(90)), []);
    for depth in [110, 3000] {
        names("100", name, script(depth));
    }
}

fn wrapped(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

fn indented(row: &str, depth: usize) -> String {
    let rows = (0..depth).map(|level| format!("{}{row}\n", " ".repeat(level)));
    format!("{}{}Deep.\n", rows.collect::<String>(), " ".repeat(depth))
}

const EXPRESSIONS: [[&str; 3]; 4] =
    [["(", "1", ")"], ["-", "1", ""], ["not ", "true", ""], ["int(", "1", ")"]];

#[test]
fn nesting_in_a_compact_script() {
    for [open, middle, close] in EXPRESSIONS {
        nests("a.dlg", |depth| format!(":: a\n{{{}}}", wrapped(open, middle, close, depth)));
    }
    nests("a.dlg", |depth| format!(":: a\n{}", wrapped("[b]", "Hi", "[/b]", depth)));
    for row in ["if: true", "? On"] {
        nests("a.dlg", |depth| format!(":: a\n{}", indented(row, depth)));
    }
}

#[test]
fn a_long_chain_of_operators_is_no_deeper_than_the_stack() {
    let found = reported("a.dlg", format!(":: a\n{{{}1}}", "1+".repeat(30_000)));
    assert!(found.iter().all(|it| it.code == Code::Limit), "{found:?}");
}

#[test]
fn nesting_in_data() {
    let script = |depth| {
        let condition =
            wrapped(r#"{"kind":"group","expr":"#, r#"{"kind":"literal","value":1}"#, "}", depth);
        format!(r#"{{"nodes":{{"a":{{"steps":[{{"kind":"if","condition":{condition}}}]}}}}}}"#)
    };
    nests("a.json", script);
    #[cfg(feature = "yaml")]
    nests("a.yaml", script);
    names("80", "a.toml", format!("nodes = {}", wrapped("[", "", "]", 3000)));
}

#[test]
fn sizes() {
    names("64 MiB", "a.dlg", "// A remark.\n".repeat(5 * MIB));
    names("64 KiB", "a.dlg", format!(":: a\n{}", "x".repeat(65 << 10)));
    names("1 MiB", "a.json", format!(r#"{{"id": "{}"}}"#, "x".repeat(MIB + 1)));
    names(
        "1 MiB",
        "a.dlg",
        "declare s = x\n:: a\nset s += s\nset n = 1\n<-> b\n:: b\n".to_owned()
            + "set s += s\n".repeat(21).as_str(),
    );
}

#[test]
fn calls_and_silent_steps() {
    names("256", "a.dlg", ":: a\n<-> a".into());
    names("100000", "a.dlg", ":: a\n-> a".into());
}

#[test]
fn a_silent_loop_of_heavy_steps_ends_sooner() {
    let long = "set s += s\n".repeat(19);
    let wide = "    if: false\n        Never.\n".repeat(5000);
    for heavy in ["set t = s + n".to_owned(), format!("select:\n{wide}")] {
        let script = format!(
            "declare s = x\ndeclare n = 0\n:: a\n{long}-> b\n:: b\nset n += 1\n{heavy}\n-> b"
        );
        let mut director = accepting(Project::new(Changes::new().write("a.dlg", script)).unwrap());
        director.play("", &mut ()).unwrap();
        let is_loop = |event: cueline::Event| matches!(event.kind, EventKind::Diagnostic(it) if it.code == Code::SilentLoop);
        assert!(director.step(&mut ()).any(is_loop));
        assert!(director.variables(&mut ()).number("n") < 5000.0);
    }
}

#[test]
fn skipping_round_a_loop_that_fails_stops_on_a_line_without_a_flood() {
    let project =
        Project::new(Changes::new().write("a.dlg", ":: a\n{dice(0)} Round.\n-> a")).unwrap();
    let mut director = accepting(project);
    director.play("", &mut ()).unwrap();
    director.update(0.1, &mut ());
    director.input(cueline::Stage::MAIN, cueline::Input::Skip);
    let reports =
        director.update(0.0, &mut ()).filter(|it| matches!(it.kind, EventKind::Diagnostic(_)));
    assert!((100..3000).contains(&reports.count()));
    assert!(director.view(cueline::Stage::MAIN).unwrap().line().is_some());
}

#[test]
fn a_skip_counts_the_silent_steps_between_its_lines() {
    let script = "declare laps = 0\n:: a\nRound.\nset laps += 1\nset n = 0\n-> b\n:: b\nset n += 1\n-> b if: n < 10000\n-> a";
    let mut director = accepting(Project::new(Changes::new().write("a.dlg", script)).unwrap());
    director.play("", &mut ()).unwrap();
    director.update(0.1, &mut ());
    director.input(cueline::Stage::MAIN, cueline::Input::Skip);
    director.update(0.0, &mut ());
    assert!((2.0..100.0).contains(&director.variables(&mut ()).number("laps")));
    assert!(director.is_active(cueline::Stage::MAIN));
}

#[test]
fn commands_on_a_line_and_locales() {
    names("100", "a.dlg", format!(":: a\nFog.\n{}", "on show: set n = 1\n".repeat(101)));
    let manifest: String = (0..300).map(|at| format!("[locales.de-{at}]\n")).collect();
    let refusal = Project::new(Changes::new().write("cueline.toml", manifest)).unwrap_err();
    assert!(refusal.to_string().contains("limit of 256 locales"), "{refusal}");
}

#[cfg(feature = "yarn")]
#[test]
fn yarn() {
    let node = |body: String| format!("title: Start\n---\n{body}\n===\n");
    for [open, middle, close] in EXPRESSIONS {
        nests("a.yarn", |depth| node(format!("{{{}}}", wrapped(open, middle, close, depth))));
    }
    nests("a.yarn", |depth| node(wrapped("[b]", "Hi", "[/b]", depth)));
    nests("a.yarn", |depth| node(wrapped("<<if true>>\n", "Hi\n", "<<endif>>\n", depth)));
    nests("a.yarn", |depth| node(indented("-> On", depth)));
    names("64 KiB", "a.yarn", node("x".repeat(65 << 10)));
    names("100", "a.yarnproject", wrapped("[", "", "]", 3000));
}

/// A database whose first entry runs this Rhai.
#[cfg(feature = "talks")]
fn database_with(script: &str) -> String {
    let entry = "actor: 0, conversant: 0, is_group: false, menu_text: \"\", dialogue_text: \"Hi\"";
    format!(
        "(version: \"1\", actors: [(id: 0, name: \"A\", is_player: false)],
            conversations: [(id: 1, title: \"T\", actor: 0, conversant: 0, entries: [
            (id: 0, is_root: true, {entry}, links: [(dest_conversation: 1, dest_entry: 1)]),
            (id: 1, is_root: false, {entry}, links: [], script: \"{script}\")])])"
    )
}

#[cfg(feature = "talks")]
#[test]
fn recursion_in_rhai() {
    for (limit, script) in [
        ("32 nested calls", "fn f() { 1 + f() } f()"),
        ("the stack", &format!("fn f(n) {{ {} }} f(0)", wrapped("abs(", "f(n + 1)", ")", 25))),
        ("100", &wrapped("(", "1", ")", 3000)),
    ] {
        names(limit, "a.dialogue.ron", database_with(script));
    }
}

#[cfg(feature = "talks")]
#[test]
fn databases_and_rhai() {
    names("1000000", "a.dialogue.ron", database_with("loop {}"));
    names(
        "5 seconds",
        "a.dialogue.ron",
        database_with("let s = 'é'.to_string(); s.pad(400000, 'é'); loop { s.to_upper(); }"),
    );
    for (limit, script) in [
        ("100", "let a = []; loop { a = [a]; }"),
        ("100", "let a = #{}; loop { a = #{ a: a }; }"),
        ("100", "fn f() { loop { this = [this]; } } [].f()"),
        ("100", "fn f() { loop { this.a = [this.a]; } } #{ a: 1 }.f()"),
        ("100", "fn f() { while this.push([this.pop()]) == () {} } [1].f()"),
        ("100", "fn f() { loop { push(this, [pop(this)]); } } [1].f()"),
        ("1000000", "[1].for_each(|| { loop {} });"),
        ("1 MiB of text or 10000 items", "let a = []; loop { a.push(1); }"),
        ("1 MiB of text or 10000 items", "let a = [0]; loop { a += a; }"),
    ] {
        names(limit, "a.dialogue.ron", database_with(script));
    }
    names(
        "100",
        "a.dialogue.ron",
        format!("(version: \"1\", odd: {})", wrapped("[", "", "]", 3000)),
    );
}

#[cfg(feature = "any-lua")]
#[test]
fn exports_and_lua() {
    let with = |script: &str| {
        format!(
            r#"{{"Assets": {{"Conversations": [{{"ID": 1, "DialogNodes": [
            {{"ID": 0, "IsRoot": true, "OutgoingLinks": [{{"DestinationDialogID": 1}}]}},
            {{"ID": 1, "UserScript": "{script}", "Fields": {{"Dialogue Text": "Hi"}}}}]}}]}}}}"#
        )
    };
    names("1000000", "a.json", with("while true do end"));
    names("5 seconds", "a.json", with("local s = ('x'):rep(2000000) while true do s:upper() end"));
    names(
        "16 MiB",
        "a.json",
        with("local t = {} while true do t[#t + 1] = ('x'):rep(100000) .. #t end"),
    );
    names(
        "100",
        "a.xml",
        format!("<ChatMapperProject>{}</ChatMapperProject>", wrapped("<a>", "", "</a>", 3000)),
    );
}
