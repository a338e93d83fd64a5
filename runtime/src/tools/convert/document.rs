//! A script as a canonical file holds it. Each thing has one spelling here, so two can be compared.

use serde::{Serialize, Serializer};

use crate::base::value::Value;
use crate::story::Position;

/// Keys and values, in order.
#[derive(Debug, Clone)]
pub(super) struct Map<T>(pub(super) Vec<(String, T)>);

impl<T> Default for Map<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Map<T> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Serialize> Serialize for Map<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

fn is_false(flag: &bool) -> bool {
    !flag
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Document {
    pub(super) id: String,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) meta: Map<Value>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) declare: Map<Value>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) speakers: Map<Speaker>,
    /// The first is the start.
    pub(super) nodes: Map<Node>,
    /// The unit that it was made from.
    #[serde(skip)]
    pub(super) unit: u32,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Speaker {
    pub(super) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) name_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) color: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) avatar: Option<Avatar>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) meta: Map<Value>,
}

#[derive(Debug, Serialize)]
pub(super) struct Avatar {
    pub(super) kind: &'static str,
    #[serde(rename = "ref")]
    pub(super) reference: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) side: Option<&'static str>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) expressions: Map<Value>,
}

#[derive(Debug, Serialize)]
pub(super) struct Node {
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) meta: Map<Value>,
    pub(super) steps: Vec<Step>,
    #[serde(skip)]
    pub(super) at: Position,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Step {
    #[serde(flatten)]
    pub(super) kind: Kind,
    /// What it was made from.
    #[serde(skip)]
    pub(super) at: Position,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Kind {
    Say(Box<Say>),
    Choice {
        #[serde(flatten)]
        prompt: Box<Say>,
        #[serde(skip_serializing_if = "Option::is_none")]
        timeout: Option<f64>,
        options: Vec<Choice>,
    },
    Command {
        commands: [Command; 1],
    },
    Select {
        rule: &'static str,
        options: Vec<Choice>,
    },
    If {
        condition: String,
        steps: Vec<Step>,
        #[serde(rename = "else", skip_serializing_if = "Vec::is_empty")]
        otherwise: Vec<Step>,
    },
    Ask {
        var: String,
        #[serde(flatten)]
        prompt: Box<Say>,
    },
    Goto(Aim),
    Detour(Aim),
    Return,
    End,
}

impl Kind {
    pub(super) fn at(self, at: Position) -> Step {
        Step { kind: self, at }
    }

    pub(super) fn goto(target: String, condition: Option<String>) -> Self {
        Self::Goto(Aim { target, condition })
    }
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Aim {
    pub(super) target: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) condition: Option<String>,
}

/// A line, or a prompt.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Say {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) speaker: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) listener: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) expression: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) view: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) voice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) auto_advance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sequence: Option<String>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) meta: Map<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) commands: Vec<Command>,
}

/// An option of a menu, or a variant.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Choice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) condition: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) presentation: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) disabled_reason: Option<String>,
    /// `true` or `"ever"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) once: Option<Value>,
    #[serde(skip_serializing_if = "is_false")]
    pub(super) default: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) priority: Option<i32>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) meta: Map<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) steps: Vec<Step>,
    /// Where an option leads after its steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) target: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Command {
    #[serde(rename = "type")]
    pub(super) name: String,
    /// The variable and the expression of a `set`.
    #[serde(flatten)]
    pub(super) set: Option<Set>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) at: Option<&'static str>,
    #[serde(skip_serializing_if = "is_false")]
    pub(super) blocking: bool,
    #[serde(flatten)]
    pub(super) data: Map<Value>,
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub(super) expressions: Map<String>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Set {
    pub(super) var: String,
    pub(super) value: String,
}

impl Command {
    pub(super) fn set(var: String, value: String) -> Self {
        Self { name: "set".to_owned(), set: Some(Set { var, value }), ..Self::default() }
    }

    pub(super) fn at(self, at: Position) -> Step {
        Kind::Command { commands: [self] }.at(at)
    }
}
