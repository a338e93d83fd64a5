//! A story as an editor lists it: the steps of each node in words, the cast, and the variables.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::flow;
use crate::base::source::Span;
use crate::base::value::{Type, Value};
use crate::model::line::Speaker;
use crate::model::markup::Part;
use crate::model::script::{
    Action, CommandStep, Gate, Invocation, LineStep, Otherwise, Rule, Target, Text, Word,
};
use crate::project::Project;
use crate::story::foreign::{self, Mention};
use crate::story::{Declared, Op, OpKind, Position, Story, Unit, UseKind};

/// What an editor shows of a story. Nodes and speakers are given by their index here.
#[derive(Debug, Default)]
pub struct Outline {
    /// In the order of [`Story::nodes`].
    pub nodes: Vec<Node>,
    /// Those who are declared, and then those who only speak.
    pub cast: Vec<Speaker>,
    /// In the order of their names.
    pub variables: Vec<Variable>,
    /// The node at which the story starts.
    pub start: Option<usize>,
}

/// A node, or a conversation or entry of a graph.
#[derive(Debug)]
pub struct Node {
    /// Its name as the writer gave it. The members of a group share one.
    pub title: String,
    /// Its file, relative to the project.
    pub file: String,
    /// From the first line of the file that belongs to it, to that of its last step.
    pub lines: RangeInclusive<u32>,
    /// When it can be picked. Empty if always.
    pub condition: String,
    /// Whether a game starts a conversation here.
    pub is_start: bool,
    /// In source order.
    pub steps: Vec<Step>,
}

/// One step of a node, or the head of a branch.
#[derive(Debug)]
pub struct Step {
    /// What it does.
    pub kind: StepKind,
    /// How many branches it is inside.
    pub depth: usize,
    /// Who says it.
    pub speaker: Option<usize>,
    /// Its words without markup, its logic, or the name that it leads to.
    pub text: String,
    /// What else a search should find: its markup, its id, a line's commands, an option's reason.
    pub source: String,
    /// When a branch is open, as in `once, if gold > 5`. Empty if always.
    pub condition: String,
    /// Its line in the file, from 1.
    pub line: u32,
    /// The nodes that it leads to: one, a group's members, or none if only play can tell.
    pub targets: Vec<usize>,
}

/// What a [`Step`] does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    /// A line, or the prompt of a menu or question.
    Line,
    /// An option of a menu.
    Option,
    /// Any other branch: of an `if`, or one of several variants.
    Branch,
    /// An assignment, a command or a piece of Rhai or Lua.
    Action,
    /// A jump, or a graph's link.
    Jump,
    /// A call, from which play comes back.
    Call,
    /// An `end` or a `return`.
    End,
}

/// A variable that a script or the manifest names.
#[derive(Debug, Default)]
pub struct Variable {
    /// Without a `$`.
    pub name: String,
    /// The value that it is declared with.
    pub initial: Option<Value>,
    /// The expression that it is computed from.
    pub formula: Option<String>,
    /// Its type, if the manifest says that the game provides it.
    pub provided: Option<Type>,
    /// The file and line of its declaration.
    pub declared: Option<(String, u32)>,
    /// The node and line of each assignment.
    pub set: BTreeSet<(usize, u32)>,
    /// The node and line of each other use.
    pub read: BTreeSet<(usize, u32)>,
}

/// The outline of a project's story.
pub fn of(project: &Project) -> Outline {
    let story = project.story();
    let indexes: HashMap<_, _> = story.entrances().zip(0..).collect();
    let start = story.start("").ok().map(|start| start.first());
    let starts = BTreeSet::from_iter(flow::entrances(&flow::starts(project), story));
    let mut lister = Lister { story, indexes: &indexes, cast: Vec::new(), by_name: <_>::default() };
    story.speakers().for_each(|speaker| _ = lister.enlist(speaker));
    let nodes = story.entrances().map(|at| lister.node(at, starts.contains(&at)));
    Outline {
        nodes: nodes.collect(),
        cast: lister.cast,
        variables: variables(project),
        start: start.map(|at| indexes[&at]),
    }
}

struct Lister<'a> {
    story: &'a Story,
    indexes: &'a HashMap<Position, usize>,
    cast: Vec<Speaker>,
    by_name: HashMap<String, usize>,
}

impl Lister<'_> {
    /// Speakers of one name are one member of the cast, whichever scripts declare them.
    fn enlist(&mut self, speaker: Speaker) -> usize {
        *self.by_name.entry(speaker.name().to_owned()).or_insert_with(|| {
            self.cast.push(speaker);
            self.cast.len() - 1
        })
    }

    fn node(&mut self, at: Position, is_start: bool) -> Node {
        let (unit, node) = (self.story.unit(at), self.story.node_op(at));
        let (mut steps, mut depth) = (Vec::new(), 0);
        // The last operation is the return that ends every node.
        for op in node.ops.start + 1..node.ops.end - 1 {
            steps.extend(self.step(at.with(op)).map(|step| Step { depth, ..step }));
            match &unit.ops[op as usize].kind {
                OpKind::Branch(branch) if branch.link.is_none() => depth += 1,
                OpKind::Goto(_) => depth -= 1,
                _ => {}
            }
        }
        let head = &node.head;
        let first = line_of(head.id.span, unit);
        let condition_line = head.gate.condition.iter().map(|it| line_of(it.span(), unit));
        let lines = steps.iter().map(|step| step.line).chain(condition_line);
        let (first, last) =
            lines.fold((first, first), |(low, high), it| (low.min(it), high.max(it)));
        Node {
            title: head.title.as_ref().or(head.group.as_ref()).unwrap_or(&head.id.name).to_string(),
            file: unit.source.path().to_owned(),
            lines: first..=last,
            condition: condition(&head.gate),
            is_start,
            steps,
        }
    }

    fn step(&mut self, at: Position) -> Option<Step> {
        let (unit, op) = (self.story.unit(at), self.story.op(at));
        let step = |kind, text: String| Step {
            kind,
            depth: 0,
            speaker: None,
            text,
            source: source(op),
            condition: op.gate().map(condition).unwrap_or_default(),
            line: line_of(op.span, unit),
            targets: Vec::new(),
        };
        let named = |kind, name: &str| {
            let nodes = self.story.resolve(at.unit, name);
            let targets = nodes.iter().flat_map(|to| to.nodes()).map(|to| self.indexes[to]);
            Step { targets: targets.collect(), ..step(kind, name.to_owned()) }
        };
        let aimed = |kind, target: &Target| match target {
            Target::Named(node) => named(kind, &node.name),
            Target::Computed(name) => step(kind, format!("{{{name}}}")),
        };
        let line = match &op.kind {
            OpKind::Line(line) => line,
            OpKind::Ask(ask) => &ask.prompt,
            OpKind::Fork(fork) => &fork.menu.as_ref()?.prompt,
            OpKind::Act(act) => return Some(step(StepKind::Action, action(act))),
            OpKind::Jump(target) => return Some(aimed(StepKind::Jump, target)),
            OpKind::Call(target) => return Some(aimed(StepKind::Call, target)),
            OpKind::Return => return Some(step(StepKind::End, "return".into())),
            OpKind::End => return Some(step(StepKind::End, "end".into())),
            OpKind::Branch(branch) => {
                let is_if = matches!(&unit.ops[branch.fork as usize].kind,
                    OpKind::Fork(fork) if fork.rule == Rule::First);
                let is_open = branch.gate.condition.is_none() && branch.gate.once.is_none();
                return Some(match (&branch.link, &branch.gate.label) {
                    (Some(link), _) => named(StepKind::Jump, &link.name),
                    (_, Some(label)) => {
                        let words = plain(&label.template.parts);
                        step(StepKind::Option, words.unwrap_or(label.source.to_string()))
                    }
                    _ if !is_if => step(StepKind::Branch, "variant".into()),
                    _ => step(StepKind::Branch, if is_open { "else" } else { "" }.into()),
                });
            }
            OpKind::Enter(_) | OpKind::Unwind | OpKind::Goto(_) => return None,
        };
        if line.text.source.is_empty() {
            return None;
        }
        let (speaker, words) = self.spoken(at, line);
        Some(Step { speaker, ..step(StepKind::Line, words) })
    }

    /// The speaker and the words of a line.
    fn spoken(&mut self, at: Position, line: &LineStep) -> (Option<usize>, String) {
        let parts = &line.text.template.parts[..];
        let colon = parts.iter().position(|part| matches!(part, Part::Speaker(..)));
        let (name, words) = match (&line.speaker, colon) {
            (Some(id), _) => (Some(id.name.to_string()), parts),
            (None, Some(colon)) => (plain(&parts[..colon]), &parts[colon + 1..]),
            (None, None) => (None, parts),
        };
        let speaker = name.map(|name| match self.story.speaker(at.unit, &name) {
            Some((_, it)) => Speaker::declared(it, it.name.source.as_str().into()),
            None => Speaker::named(&name),
        });
        let source = &line.text.source;
        let written = colon.and_then(|_| source.split_once(':')).map_or(&**source, |it| it.1);
        (speaker.map(|speaker| self.enlist(speaker)), plain(words).unwrap_or(written.trim().into()))
    }
}

fn line_of(span: Span, unit: &Unit) -> u32 {
    unit.source.position(span.range().start).0
}

/// The words without their markup. `None` if a value selects among words, which only the source shows.
fn plain(parts: &[Part]) -> Option<String> {
    let words = parts.iter().map(|part| match part {
        Part::Text(words) => Some(words.to_string()),
        Part::Speaker(separator, _) => Some(separator.to_string()),
        Part::Hole(hole) => Some(format!("{{{}}}", hole.expr)),
        Part::Tag(tag) if tag.name == "br" => Some(" ".to_owned()),
        Part::Or => Some("/".to_owned()),
        Part::Tag(_) | Part::CloseAll | Part::Pick(_) | Part::EndPick => Some(String::new()),
        _ => None,
    });
    Some(words.collect::<Option<String>>()?.trim().to_owned())
}

fn source(op: &Op) -> String {
    let mut parts = Vec::from_iter(op.text().map(|text| text.source.to_string()));
    parts.extend(op.text().and_then(Text::own_id).map(|id| format!("#line:{id}")));
    if let Some(Gate { otherwise: Otherwise::Disable(Some(reason)), .. }) = op.gate() {
        parts.push(reason.source.to_string());
    }
    if let OpKind::Line(line) = &op.kind {
        parts.extend(line.hints().actions.iter().map(|(_, it)| action(it)));
    }
    parts.join("\n")
}

fn condition(gate: &Gate) -> String {
    let once = gate.once.map(|_| "once".to_owned());
    let test = gate.condition.as_ref().map(|it| format!("if {it}")).filter(|it| it != "if true");
    Vec::from_iter(once.into_iter().chain(test)).join(", ")
}

fn action(action: &Action) -> String {
    match action {
        Action::Set(set) => format!("{} = {}", set.variable.name, set.value),
        Action::Run(logic) => logic.to_string(),
        Action::Command(CommandStep { invocation: Invocation::Named(name, arguments), .. }) => {
            let arguments = arguments.iter().map(|(key, value)| format!(" {key}={value}"));
            [name.to_string()].into_iter().chain(arguments).collect()
        }
        Action::Command(CommandStep { invocation: Invocation::Words(words), .. }) => {
            let written = words.iter().map(|word| match word {
                Word::Gap(text) | Word::Text(text, _) => text.to_string(),
                Word::Quote => "\"".to_owned(),
                Word::Hole(value) => format!("{{{value}}}"),
            });
            written.collect()
        }
    }
}

fn variables(project: &Project) -> Vec<Variable> {
    let story = project.story();
    let mut all = BTreeMap::<&str, Variable>::new();
    for (name, kind) in project.manifest().variables() {
        all.entry(name).or_default().provided = Some(kind);
    }
    for (name, declared) in &story.variables {
        let (variable, unit) = (all.entry(name).or_default(), &story.units[declared.unit as usize]);
        variable.declared = Some((unit.source.path().to_owned(), line_of(declared.span, unit)));
        match &declared.value {
            Declared::Default(value) => variable.initial = Some(value.clone()),
            Declared::Computed(formula) => variable.formula = Some(formula.to_string()),
        }
    }
    for (node, at) in story.entrances().enumerate() {
        let unit = story.unit(at);
        for used in &unit.uses[story.node_op(at).uses.clone()] {
            if matches!(used.kind, UseKind::Read | UseKind::Write) {
                let it = all.entry(&used.named.name).or_default();
                let places = if used.kind == UseKind::Write { &mut it.set } else { &mut it.read };
                places.insert((node, line_of(used.named.span, unit)));
            }
        }
    }
    for (node, at) in story.entrances().enumerate() {
        let ops = story.node_op(at).ops.clone().map(|op| story.op(at.with(op)));
        for logic in ops.filter_map(foreign::logic_of) {
            let (code, place) =
                (logic.source.as_str(), (node, line_of(logic.span, story.unit(at))));
            let words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
            for name in words.chain(code.split(['"', '\''])) {
                let Some(it) = all.get_mut(name) else { continue };
                for mention in foreign::mentions(code, name) {
                    if mention == Mention::Set { &mut it.set } else { &mut it.read }.insert(place);
                }
            }
        }
    }
    let named = all.into_iter().map(|(name, mut variable)| {
        variable.read = &variable.read - &variable.set;
        Variable { name: name.to_owned(), ..variable }
    });
    named.collect()
}
