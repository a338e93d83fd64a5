//! A corpus in each format.

use std::collections::HashMap;

use cueline::Changes;
use cueline::talks::{self, Database, FieldValue, Link};
use serde_json::{Value, json};

use crate::corpus::{Corpus, File, Node};

/// A way to write a story.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the format of its name")]
pub enum Format {
    Compact,
    Yarn,
    Json,
    Yaml,
    Toml,
    Talks,
    ChatMapper,
    Ink,
}

impl Format {
    /// Those that Cueline reads.
    pub const OURS: [Self; 7] = [
        Self::Compact,
        Self::Yarn,
        Self::Json,
        Self::Yaml,
        Self::Toml,
        Self::Talks,
        Self::ChatMapper,
    ];

    fn write(self, file: &File) -> (&'static str, String) {
        match self {
            Self::Compact => ("dlg", compact(file)),
            Self::Yarn => ("yarn", yarn(file)),
            Self::Json => ("json", format!("{:#}", canonical(file))),
            Self::Yaml => ("yaml", yaml(&canonical(file))),
            Self::Toml => ("toml", toml(&canonical(file))),
            Self::Talks => ("dialogue.ron", database(file).to_string()),
            Self::ChatMapper => ("json", format!("{:#}", export(file))),
            Self::Ink => ("ink", ink(file)),
        }
    }
}

impl Corpus {
    /// The text of its first file.
    pub fn text(&self, format: Format) -> String {
        format.write(&self.0[0]).1
    }

    /// All its files.
    pub fn files(&self, format: Format) -> Changes {
        self.0.iter().zip(0..).fold(Changes::new(), |files, (file, index): (_, usize)| {
            let (ending, text) = format.write(file);
            files.write(&format!("part{index:05}.{ending}"), text)
        })
    }
}

impl Node {
    /// Its lines, with its variable between these two.
    fn lines(&self, [open, close]: [&str; 2]) -> impl Iterator<Item = String> {
        let hole = format!("{open}{}{close}", self.variable);
        self.lines.iter().map(move |line| line.replace("{}", &hole))
    }
}

fn compact(File { declared, nodes }: &File) -> String {
    let mut rows = vec!["@ ida Ida".to_owned()];
    rows.extend(declared.iter().map(|name| format!("declare {name} = 0")));
    for node @ Node { id, variable, aside, options, next, .. } in nodes {
        rows.push(format!("\n\n:: n{id}"));
        rows.extend(node.lines(["{", "}"]).map(|line| format!("ida: {line}")));
        let logic = |aside| format!("set {variable} += 1\nif: {variable} > 3\n    ida: {aside}");
        rows.extend(aside.as_ref().map(logic));
        rows.extend(options.iter().map(|(label, to)| match to {
            Some(to) => format!("? {label} -> n{to}"),
            None => format!("? {label}"),
        }));
        rows.push(format!("-> n{next}\n"));
    }
    rows.join("\n") + "\n"
}

fn yarn(File { declared, nodes }: &File) -> String {
    let mut declarations = declared.iter().map(|name| format!("<<declare ${name} = 0>>"));
    let mut rows = Vec::new();
    for node @ Node { id, variable, aside, options, next, .. } in nodes {
        rows.push(format!("title: n{id}\n---"));
        rows.extend(&mut declarations);
        rows.extend(node.lines(["{$", "}"]).map(|line| format!("Ida: {line}")));
        rows.extend(aside.as_ref().map(|aside| {
            format!("<<set ${variable} += 1>>\n<<if ${variable} > 3>>\nIda: {aside}\n<<endif>>")
        }));
        rows.extend(options.iter().map(|(label, to)| match to {
            Some(to) => format!("-> {label}\n    <<jump n{to}>>"),
            None => format!("-> {label}"),
        }));
        rows.push(format!("<<jump n{next}>>\n==="));
    }
    rows.join("\n") + "\n"
}

/// ink has no markup, so there the tags are text.
fn ink(File { declared, nodes }: &File) -> String {
    let mut rows = Vec::from_iter(declared.iter().map(|name| format!("VAR {name} = 0")));
    rows.push("-> n0".into());
    for node @ Node { id, variable, aside, options, next, .. } in nodes {
        rows.push(format!("\n=== n{id} ==="));
        rows.extend(node.lines(["{", "}"]).map(|line| format!("Ida: {line}")));
        let logic = |aside| format!("~ {variable} += 1\n{{{variable} > 3:\n    Ida: {aside}\n}}");
        rows.extend(aside.as_ref().map(logic));
        rows.extend(options.iter().map(|(label, _)| format!("+ [{label}]")));
        rows.push(format!("-\n-> n{next}"));
    }
    rows.join("\n") + "\n"
}

fn canonical(File { declared, nodes }: &File) -> Value {
    let say = |text: String| json!({ "kind": "say", "speaker": "ida", "text": text });
    let steps = |node @ Node { variable, aside, options, next, .. }: &Node| {
        let mut steps = Vec::from_iter(node.lines(["{", "}"]).map(say));
        if let Some(aside) = aside.clone() {
            let set = json!({ "type": "set", "var": variable, "value": format!("{variable} + 1") });
            let condition = format!("{variable} > 3");
            steps.push(json!({ "kind": "command", "commands": [set] }));
            steps.push(json!({ "kind": "if", "condition": condition, "steps": [say(aside)] }));
        }
        let options = Vec::from_iter(options.iter().map(|(text, to)| match to {
            Some(to) => json!({ "text": text, "target": format!("n{to}") }),
            None => json!({ "text": text }),
        }));
        if !options.is_empty() {
            steps.push(json!({ "kind": "choice", "options": options }));
        }
        steps.push(json!({ "kind": "goto", "target": format!("n{next}") }));
        json!({ "steps": steps })
    };
    json!({
        "start": format!("n{}", nodes[0].id),
        "speakers": { "ida": { "name": "Ida" } },
        "declare": Value::from_iter(declared.iter().map(|name| (name, 0))),
        "nodes": Value::from_iter(nodes.iter().map(|node| (format!("n{}", node.id), steps(node)))),
    })
}

fn yaml(value: &Value) -> String {
    let nested = |head: String, value: &Value| match yaml(value) {
        inner if !inner.starts_with('\n') => format!("\n{head} {inner}"),
        inner => format!("\n{head}{}", inner.replace('\n', "\n  ")),
    };
    match value {
        Value::Object(map) if !map.is_empty() => {
            map.iter().map(|(key, value)| nested(format!("{key}:"), value)).collect()
        }
        Value::Array(items) => items.iter().map(|item| nested("-".into(), item)).collect(),
        plain => plain.to_string(),
    }
}

/// Each node is a table, with its steps inline.
fn toml(script: &Value) -> String {
    fn inline(value: &Value) -> String {
        match value {
            Value::Object(map) => {
                let pairs = map.iter().map(|(key, value)| format!("{key} = {}", inline(value)));
                format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
            }
            Value::Array(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(",\n"))
            }
            plain => plain.to_string(),
        }
    }
    let head =
        ["start", "speakers", "declare"].map(|key| format!("{key} = {}\n", inline(&script[key])));
    let nodes = script["nodes"].as_object().into_iter().flatten();
    let nodes =
        nodes.map(|(id, node)| format!("[nodes.{id}]\nsteps = {}\n", inline(&node["steps"])));
    head.into_iter().chain(nodes).collect()
}

/// How a graph's format spells a variable in text, and in logic.
struct Spelling {
    hole: [&'static str; 2],
    table: &'static str,
}

/// The file as one conversation. Actor 0 is the player, and entry 0 the root.
fn entries(file: &File, Spelling { hole, table }: Spelling) -> Vec<talks::Entry> {
    let mut next_id = 1;
    let firsts: HashMap<_, _> = (file.nodes.iter().map(|node| {
        let size = node.lines.len() + node.aside.iter().len() + node.options.len();
        next_id += size;
        (node.id, next_id - size)
    }))
    .collect();
    let first = |node: usize| firsts.get(&node).copied().unwrap_or(next_id + node);
    let mut entries = Vec::new();
    let mut add = |actor, text, links: Vec<usize>, [condition, script]: [String; 2]| {
        let mut entry = talks::Entry::default();
        (entry.id, entry.is_root) = (entries.len() as i32, entries.is_empty());
        (entry.actor, entry.conversant, entry.dialogue_text) = (actor, 1 - actor, text);
        (entry.condition, entry.script) = (condition, script);
        entry.links = links.into_iter().map(|to| Link::new(1, to as i32)).collect();
        entries.push(entry);
    };
    add(0, String::new(), vec![1], Default::default());
    for node in &file.nodes {
        let (after, variable) =
            (first(node.id) + node.lines.len(), format!("{table}[\"{}\"]", node.variable));
        let menu = after + node.aside.iter().len();
        let onward = |from| match Vec::from_iter(from..menu + node.options.len()) {
            none if none.is_empty() => vec![first(node.next)],
            links => links,
        };
        for (line, id) in node.lines(hole).zip(first(node.id) + 1..) {
            let sets = id == after && node.aside.is_some();
            let script = if sets { format!("{variable} = {variable} + 1") } else { String::new() };
            add(
                1,
                line,
                if id == after { onward(after) } else { vec![id] },
                [String::new(), script],
            );
        }
        if let Some(aside) = &node.aside {
            add(1, aside.clone(), onward(menu), [format!("{variable} > 3"), String::new()]);
        }
        for (label, to) in &node.options {
            add(0, label.clone(), vec![first(to.unwrap_or(node.next))], Default::default());
        }
    }
    entries
}

fn database(file: &File) -> Database {
    let mut database = Database::default();
    for (id, name) in [(0, "You"), (1, "Ida")] {
        let actor = database.actors.push_mut(talks::Actor::default());
        (actor.id, actor.name, actor.is_player) = (id, name.into(), id == 0);
    }
    for name in &file.declared {
        let variable = database.variables.push_mut(talks::Variable::default());
        (variable.name, variable.initial) = (name.clone(), FieldValue::Number(0.0));
    }
    let conversation = database.conversations.push_mut(talks::Conversation::default());
    (conversation.id, conversation.title) = (1, format!("n{}", file.nodes[0].id));
    conversation.entries = entries(file, Spelling { hole: ["", ""], table: "vars" });
    database
}

fn export(file: &File) -> Value {
    let entries = entries(file, Spelling { hole: ["[var=", "]"], table: "Variable" });
    let node = |entry: &talks::Entry| {
        let link = |link: &Link| json!({ "DestinationDialogID": link.dest_entry });
        let text = if entry.actor == 0 { "Menu Text" } else { "Dialogue Text" };
        json!({
            "ID": entry.id,
            "IsRoot": entry.is_root,
            "Fields": { "Actor": (entry.actor + 1).to_string(), text: entry.dialogue_text },
            "ConditionsString": entry.condition,
            "UserScript": entry.script,
            "OutgoingLinks": Value::from_iter(entry.links.iter().map(link)),
        })
    };
    let variable = |name| json!({ "Fields": { "Name": name, "Initial Value": "0" } });
    json!({ "Assets": {
        "Actors": [
            { "ID": 1, "Fields": { "Name": "You", "IsPlayer": "True" } },
            { "ID": 2, "Fields": { "Name": "Ida", "IsPlayer": "False" } },
        ],
        "UserVariables": Value::from_iter(file.declared.iter().map(variable)),
        "Conversations": [{
            "ID": 1,
            "Fields": { "Title": format!("n{}", file.nodes[0].id) },
            "DialogNodes": Value::from_iter(entries.iter().map(node)),
        }],
    } })
}
