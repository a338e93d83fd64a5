//! The story: every script of a project, compiled and linked. It is immutable and shared.

mod cast;
mod compile;
mod enums;
pub(crate) mod foreign;
pub(crate) mod identity;
mod infer;
mod interface;
mod link;
pub(crate) mod locale;
mod query;
mod unit;
mod uses;
mod variable_uses;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

pub(crate) use compile::{action_fingerprint, compile, key_of_node, node_key};
pub(crate) use interface::{GameInterface, GoingBack, LocatedName, Provided};
pub(crate) use link::link;
pub use query::{Node, Walk};
pub(crate) use unit::{BranchOp, ForkOp, Kind, NodeOp, Op, OpKind, Unit, Use, UseKind};
pub(crate) use variable_uses::VariableUses;

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::key::Key;
use crate::base::source::Span;
use crate::base::value::{Name, Value};
use crate::model::expr::Expr;

/// Every script of a project, ready to play. Its methods answer questions about its shape.
///
/// ```
/// use cueline::{Changes, Project};
///
/// let project = Project::new(Changes::new().write("town.dlg", ":: quay\n-> inn\n:: inn\nWarm.\n"))?;
/// assert!(project.story().nodes().map(|node| node.name()).eq(["quay", "inn"]));
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug, Default)]
pub struct Story {
    /// The scripts in the order of play, and then the manifest's cast if it has one.
    pub(crate) units: Vec<Arc<Unit>>,
    /// The index of the cast among the units.
    cast: Option<u32>,
    /// The manifest's `start`.
    default_start: Option<Name>,
    /// Units by script id.
    scripts: HashMap<Name, u32>,
    /// The nodes and groups whose names are known in every script.
    shared: HashMap<Name, Shared>,
    /// The first declaration of each speaker, by id and by name. The cast's come first.
    speakers: HashMap<Name, (u32, usize)>,
    pub(crate) variables: BTreeMap<Name, Variable>,
    /// Few stories are asked for it, so linking does not wait for it.
    written: OnceLock<BTreeSet<Name>>,
    /// Whether any of the variables is computed. If none is, reading one need not look it up here.
    has_computed: OnceLock<bool>,
    /// The value of each enum case in an expression, by where it is written.
    pub(crate) cases: HashMap<FileSpan, Value>,
    /// The enum of each variable that starts as one of its cases, where types are declared.
    enum_variables: HashMap<Name, Name>,
    /// The cases that are read where types are declared. Each is among the variables, as a constant.
    constants: BTreeSet<Name>,
    /// The locale that the scripts are written in.
    pub(crate) locale: Name,
    /// What CLDR knows of that locale, if the project states it.
    pub(crate) stated_locale: Option<crate::model::locale::Locale>,
    /// The locales that are declared or have tables.
    pub(crate) translations: Vec<crate::story::locale::Translation>,
    pub(crate) clips: locale::clips::Clips,
    /// The variables that the manifest says the game provides.
    pub(crate) provided: Vec<Name>,
    /// The names under which Rhai in a script calls the game's function, and not its own.
    pub(crate) rhai_overrides: Vec<Name>,
    pub(crate) going_back: GoingBack,
    /// How its `{values}` are written.
    pub(crate) values: crate::model::markup::ValueRules,
    /// How saves from earlier releases carry over.
    pub(crate) migrations: identity::Migrations,
    index: identity::StoryIndex,
    /// The `.rhai` files that the manifest lists as plugins.
    #[cfg(feature = "rhai")]
    pub(crate) plugins: Vec<Arc<crate::formats::logic::rhai::RhaiFile>>,
}

/// An operation in a story.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Position {
    pub(crate) unit: u32,
    pub(crate) op: u32,
}

impl Position {
    /// Another operation of the same unit.
    pub(crate) fn with(self, op: u32) -> Self {
        Self { op, ..self }
    }

    /// A span in the file that this operation is written in.
    pub(crate) fn span(self, span: Span) -> FileSpan {
        FileSpan { unit: self.unit, span }
    }

    pub(crate) fn next(self) -> Self {
        self.with(self.op + 1)
    }
}

/// A span that knows its file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct FileSpan {
    pub(crate) unit: u32,
    pub(crate) span: Span,
}

#[derive(Debug)]
enum Shared {
    Node(Position),
    Group(Vec<Position>),
}

/// What a name leads to.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Destination<'a> {
    Node(Position),
    /// One or more nodes, of which saliency picks one.
    Group(&'a [Position]),
}

impl Destination<'_> {
    pub(crate) fn nodes(&self) -> &[Position] {
        match self {
            Self::Node(node) => std::slice::from_ref(node),
            Self::Group(members) => members,
        }
    }

    /// The node, or the first of the group.
    pub(crate) fn first(self) -> Position {
        self.nodes()[0]
    }
}

/// A variable that a script declares, or whose type was inferred.
#[derive(Debug, Clone)]
pub(crate) struct Variable {
    pub(crate) value: Declared,
    pub(crate) unit: u32,
    pub(crate) span: Span,
}

#[derive(Debug, Clone)]
pub(crate) enum Declared {
    Default(Value),
    Computed(Expr),
}

impl Story {
    /// The units that are scripts: all but the cast.
    pub(crate) fn script_units(&self) -> &[Arc<Unit>] {
        &self.units[..self.cast.map_or(self.units.len(), |cast| cast as usize)]
    }

    pub(crate) fn unit(&self, at: Position) -> &Unit {
        &self.units[at.unit as usize]
    }

    pub(crate) fn op(&self, at: Position) -> &Op {
        &self.unit(at).ops[at.op as usize]
    }

    /// Where the operation at `at` is written.
    pub(crate) fn span(&self, at: Position) -> FileSpan {
        at.span(self.op(at).span)
    }

    /// The node that `at` is in.
    pub(crate) fn node_op(&self, at: Position) -> &NodeOp {
        self.unit(at).node(at.op)
    }

    /// The start of the node that `at` is in.
    pub(crate) fn entrance(&self, at: Position) -> Position {
        at.with(self.op(at).node)
    }

    /// Every operation, unit by unit.
    pub(crate) fn positions(&self) -> impl Iterator<Item = Position> {
        (0..self.units.len() as u32).flat_map(|unit| self.positions_in(unit))
    }

    pub(crate) fn positions_in(&self, unit: u32) -> impl Iterator<Item = Position> + use<> {
        (0..self.units[unit as usize].ops.len() as u32).map(move |op| Position { unit, op })
    }

    /// The start of every node.
    pub(crate) fn entrances(&self) -> impl Iterator<Item = Position> {
        self.units.iter().zip(0..).flat_map(|(each, unit)| {
            each.entrances.iter().map(move |op| Position { unit, op: *op })
        })
    }

    pub(crate) fn diagnostic(
        &self,
        severity: Severity,
        code: Code,
        at: Position,
        message: impl Into<String>,
    ) -> Diagnostic {
        self.unit(at).diagnostic(severity, code, self.op(at).span, message)
    }

    /// What a name means in a script: its own node, a shared title, `script/node`, or a script.
    pub(crate) fn resolve(&self, from: u32, name: &str) -> Option<Destination<'_>> {
        self.local(from, name)
            .or_else(|| self.shared(name))
            .or_else(|| self.qualified(name))
            .or_else(|| self.script_start(name))
    }

    /// Whether a name leads to a node only because that is where the script of this name starts.
    /// `from` is the unit that it is written in, if it is in one.
    pub(crate) fn names_script(&self, from: Option<u32>, name: &str) -> bool {
        let is_local = from.is_some_and(|unit| self.local(unit, name).is_some());
        !is_local && self.shared(name).is_none() && self.scripts.contains_key(name)
    }

    fn local(&self, unit: u32, name: &str) -> Option<Destination<'_>> {
        let op = *self.units.get(unit as usize)?.nodes.get(name)?;
        Some(Destination::Node(Position { unit, op }))
    }

    fn shared(&self, name: &str) -> Option<Destination<'_>> {
        Some(match self.shared.get(name)? {
            Shared::Node(node) => Destination::Node(*node),
            Shared::Group(members) => Destination::Group(members),
        })
    }

    fn qualified(&self, name: &str) -> Option<Destination<'_>> {
        let mut splits = name.match_indices('/').map(|(at, _)| (&name[..at], &name[at + 1..]));
        splits.find_map(|(script, node)| {
            let unit = *self.scripts.get(script)?;
            self.local(unit, node).or_else(|| {
                self.shared(node).filter(|group| group.nodes().iter().any(|at| at.unit == unit))
            })
        })
    }

    fn script_start(&self, id: &str) -> Option<Destination<'_>> {
        self.unit_start(*self.scripts.get(id)?)
    }

    pub(crate) fn unit_start(&self, index: u32) -> Option<Destination<'_>> {
        let unit = self.units.get(index as usize)?;
        let named =
            unit.head.start.as_ref().and_then(|start| {
                self.local(index, &start.name).or_else(|| self.shared(&start.name))
            });
        named.or_else(|| {
            Some(self.destination(Position { unit: index, op: *unit.entrances.first()? }))
        })
    }

    /// The group that a node belongs to, or else the node.
    pub(crate) fn destination(&self, node: Position) -> Destination<'_> {
        let group = self.node_op(node).head.group.as_ref();
        group.and_then(|group| self.shared(group)).unwrap_or(Destination::Node(node))
    }

    /// The key under which visits to a node or group are counted.
    pub(crate) fn visit_key(&self, to: Destination<'_>) -> Key {
        let first = to.first();
        match (to, &self.node_op(first).head.group) {
            (Destination::Group(_), Some(group)) => node_key(&self.unit(first).head, group),
            _ => self.op(first).key,
        }
    }

    /// Where a game starts by `name`. The empty name is the start of the story.
    pub(crate) fn start(&self, name: &str) -> Result<Destination<'_>, Diagnostic> {
        let refuse = |message: String| Diagnostic::error(Code::UnknownNode, "", message);
        let units = 0..self.units.len() as u32;
        let name = self.default_start.as_deref().filter(|_| name.is_empty()).unwrap_or(name);
        if name.is_empty() {
            let start = units.clone().find_map(|unit| self.unit_start(unit));
            let shared_start = || {
                self.units.first()?.head.start.as_ref().and_then(|start| self.shared(&start.name))
            };
            return shared_start()
                .or(start)
                .ok_or_else(|| refuse("the project has no dialogue to start".into()));
        }
        if let Some(found) =
            self.shared(name).or_else(|| self.script_start(name)).or_else(|| self.qualified(name))
        {
            return Ok(found);
        }
        match units.filter_map(|unit| self.local(unit, name)).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [first, _, ..] => Err(refuse(format!("several scripts have a node `{name}`"))
                .with_help(format!(
                    "name its script too, as in `{}/{name}`",
                    self.unit(first.first()).id()
                ))),
            [] => {
                let nodes = self.units.iter().flat_map(|unit| unit.nodes.keys());
                let known = self.scripts.keys().chain(nodes).map(Name::as_str);
                Err(refuse(format!("there is no script, node or conversation `{name}`"))
                    .with_suggestion(name, known))
            }
        }
    }

    /// Whether a script declares or sets a variable, or the manifest says that the game provides it.
    pub(crate) fn knows_variable(&self, name: &Name) -> bool {
        self.variables.contains_key(name)
            || self.provided.contains(name)
            || self.written().contains(name)
    }

    /// The unit and the expression of a variable that is computed.
    pub(crate) fn computed(&self, name: &str) -> Option<(u32, &Expr)> {
        let is_computed = |it: &Variable| matches!(it.value, Declared::Computed(_));
        let has_any = *self.has_computed.get_or_init(|| self.variables.values().any(is_computed));
        match has_any.then(|| self.variables.get(name))?? {
            Variable { value: Declared::Computed(expr), unit, .. } => Some((*unit, expr)),
            _ => None,
        }
    }

    /// The variables that any script sets.
    pub(crate) fn written(&self) -> &BTreeSet<Name> {
        self.written.get_or_init(|| self.units.iter().flat_map(|it| &it.written).cloned().collect())
    }

    /// Whether `at` is in the root of a graph's conversation that no link leads back to. A
    /// conversation starts with its root's links, so nothing in such an entry is ever played.
    #[cfg(feature = "tools")]
    pub(crate) fn is_idle_root(&self, at: Position) -> bool {
        let (unit, node) = (self.unit(at), self.node_op(at));
        let name = &node.head.id.name;
        let conversation = name.split_once(':').and_then(|(id, _)| unit.nodes.get(id));
        node.head.is_entry
            && conversation.is_some_and(|op| unit.node(*op).head.root.as_ref() == Some(name))
            && !unit.uses.iter().any(|used| used.kind == UseKind::Link && used.named.name == *name)
    }

    /// Whether a name is that of an enum's case, and so no variable to list.
    pub(crate) fn is_constant(&self, name: &str) -> bool {
        self.constants.contains(name)
    }

    /// The enum whose cases a variable holds, where types are declared.
    pub(crate) fn enum_of(&self, variable: &str) -> Option<&Name> {
        self.enum_variables.get(variable)
    }

    /// The value that a variable starts with.
    pub(crate) fn default_of(&self, variable: &str) -> Option<&Value> {
        match &self.variables.get(variable)?.value {
            Declared::Default(value) => Some(value),
            Declared::Computed(_) => None,
        }
    }
}
