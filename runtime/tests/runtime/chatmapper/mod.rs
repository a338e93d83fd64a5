//! ChatMapper exports, and a way to write small ones.

#[cfg(all(feature = "talks", feature = "any-lua"))]
mod convert;
mod files;
#[cfg(feature = "any-lua")]
mod lua;
mod queries;
mod traversal;

use cueline::{Director, Project};
use serde_json::{Value as Json, json};

use crate::support::{accepting, changes, transcript};

/// A node. A link of 201 leads to node 1 of conversation 2, and one below 100 stays in its own.
#[derive(Clone)]
struct Node(Json);

fn silent(id: i64, links: &[i64]) -> Node {
    let link = |to: &i64| match to / 100 {
        0 => json!({ "DestinationDialogID": to }),
        other => json!({ "DestinationConvoID": other, "DestinationDialogID": to % 100 }),
    };
    let links = Vec::from_iter(links.iter().map(link));
    Node(json!({ "ID": id, "IsRoot": id == 0, "Fields": {}, "OutgoingLinks": links }))
}

fn root(links: &[i64]) -> Node {
    silent(0, links)
}

fn group(id: i64, links: &[i64]) -> Node {
    silent(id, links).key("IsGroup", true)
}

/// A line of Oda's.
fn line(id: i64, text: &str, links: &[i64]) -> Node {
    silent(id, links).field("Actor", "2").field("Conversant", "1").field("Dialogue Text", text)
}

/// An option of the player's, which says nothing.
fn option(id: i64, label: &str, links: &[i64]) -> Node {
    silent(id, links).field("Actor", "1").field("Menu Text", label)
}

impl Node {
    fn key(mut self, key: &str, value: impl Into<Json>) -> Self {
        self.0[key] = value.into();
        self
    }

    fn field(mut self, title: &str, value: &str) -> Self {
        self.0["Fields"][title] = value.into();
        self
    }
}

fn export(conversations: &[&[Node]]) -> Json {
    let conversations = conversations.iter().zip(1..).map(|(nodes, id)| {
        let nodes = Vec::from_iter(nodes.iter().map(|node| &node.0));
        json!({ "ID": id, "Fields": { "Title": format!("Talk {id}"), "Act": "2" }, "DialogNodes": nodes })
    });
    let variable = |name, value| json!({ "Fields": { "Name": name, "Initial Value": value } });
    json!({ "Title": "Lighthouse", "UserScript": null, "Assets": {
        "Actors": [
            { "ID": 1, "Fields": { "Name": "You", "IsPlayer": "True" } },
            { "ID": 2, "Fields": { "Name": "Oda", "IsPlayer": "False", "Age": "61", "Is Awake": "true" } },
        ],
        "Items": [{ "ID": 1, "Fields": { "Name": "Oil-can", "Litres": "2.5" } }],
        "Locations": [{ "ID": 1, "Fields": { "Name": "Lamp Room", "Lit": "False" } }],
        "UserVariables": [variable("Coins", "3"), variable("Your Name", "Pim"), variable("Met", "False")],
        "Conversations": Vec::from_iter(conversations),
    } })
}

fn project_with(export: &Json, settings: &str) -> Project {
    let (manifest, export) = (format!("[chatmapper]\n{settings}"), format!("{export:#}"));
    Project::new(changes(&[("cueline.toml", &manifest), ("light.json", &export)])).unwrap()
}

fn project(nodes: &[Node]) -> Project {
    project_with(&export(&[nodes]), "")
}

fn director(nodes: &[Node]) -> Director {
    accepting(project(nodes))
}

fn play(director: &mut Director, answers: &[&str]) -> Vec<String> {
    director.play("", &mut ()).unwrap();
    transcript(director, answers, &mut ())
}
