//! One edit in each format: a line is put first, and the line on screen is reworded.

use cueline::{Changes, Input};

use crate::rig::Rig;

/// Each line comes with an id, for the formats that have them.
type Lines<'a> = &'a [(usize, &'a str)];

fn stays_on_its_line(path: &str, write: impl Fn(Lines<'_>) -> String) {
    let before = [(1, "Ahoy."), (2, "The tide is out."), (3, "Farewell.")];
    let after = [(4, "Wait."), (1, "Ahoy."), (2, "The tide is far out."), (3, "Farewell.")];
    let mut rig = Rig::of(Changes::new().write(path, write(&before)));
    rig.start();
    rig.press(Input::Leave);
    rig.director.apply(Changes::new().write(path, write(&after))).unwrap();
    let told = format!("{}; {}", rig.run(0), rig.transcript(&[]).join(", "));
    assert_eq!(told.replace("Oda: ", ""), "reloaded, now The tide is far out.; Farewell., END");
}

fn joined(lines: Lines<'_>, between: &str, write: impl Fn(&str) -> String) -> String {
    Vec::from_iter(lines.iter().map(|(_, text)| write(text))).join(between)
}

/// Each entry of a graph, from its root: its id, its text and the id that it links to.
#[cfg(any(feature = "talks", feature = "chatmapper"))]
fn chain(lines: Lines<'_>, write: impl Fn(usize, &str, Option<usize>) -> String) -> String {
    let entries = [(0, "")].iter().chain(lines).enumerate();
    let next = |index: usize| lines.get(index).map(|(id, _)| *id);
    Vec::from_iter(entries.map(|(index, (id, text))| write(*id, text, next(index)))).join(",\n")
}

fn json(lines: Lines<'_>) -> String {
    let steps = joined(lines, ", ", |text| format!(r#"{{ "kind": "say", "text": "{text}" }}"#));
    format!(r#"{{ "id": "a", "start": "top", "nodes": {{ "top": {{ "steps": [{steps}] }} }} }}"#)
}

#[test]
fn in_json() {
    stays_on_its_line("a.json", json);
}

#[test]
fn in_toml() {
    let step = |text: &str| format!("[[nodes.top.steps]]\nkind = 'say'\ntext = '{text}'");
    stays_on_its_line("a.toml", |lines| format!("start = 'top'\n{}", joined(lines, "\n", step)));
}

#[test]
#[cfg(feature = "yaml")]
fn in_yaml() {
    let step = |text: &str| format!("      - kind: say\n        text: {text}");
    let head = "start: top\nnodes:\n  top:\n    steps:";
    stays_on_its_line("a.yaml", |lines| format!("{head}\n{}", joined(lines, "\n", step)));
}

#[test]
#[cfg(feature = "yarn")]
fn in_yarn() {
    stays_on_its_line("a.yarn", |lines| {
        format!("title: Start\n---\n{}\n===\n", joined(lines, "\n", str::to_owned))
    });
}

#[test]
#[cfg(feature = "talks")]
fn in_a_talks_database() {
    let entry = |id, text: &str, next: Option<usize>| {
        let links = next.map(|next| format!("(dest_conversation: 1, dest_entry: {})", next + 1));
        format!(
            r#"(id: {}, actor: 1, conversant: 1, menu_text: "", dialogue_text: "{text}",
                is_root: {}, is_group: false, links: [{}])"#,
            id + 1,
            id == 0,
            links.unwrap_or_default(),
        )
    };
    stays_on_its_line("a.dialogue.ron", |lines| {
        format!(
            r#"(version: "1", variables: [], actors: [(id: 1, name: "Oda", is_player: false)],
                conversations: [(id: 1, title: "top", actor: 1, conversant: 1, entries: [{}])])"#,
            chain(lines, entry)
        )
    });
}

#[test]
#[cfg(feature = "chatmapper")]
fn in_a_chatmapper_export() {
    let entry = |id, text: &str, next: Option<usize>| {
        let links = Vec::from_iter(next.map(|id| serde_json::json!({ "DestinationDialogID": id })));
        let fields = serde_json::json!({ "Dialogue Text": text });
        serde_json::json!({ "ID": id, "IsRoot": id == 0, "OutgoingLinks": links, "Fields": fields })
            .to_string()
    };
    stays_on_its_line("a.json", |lines| {
        let nodes = chain(lines, entry);
        format!(
            r#"{{ "Assets": {{ "Conversations": [{{ "ID": 1, "DialogNodes": [{nodes}] }}] }} }}"#
        )
    });
}
