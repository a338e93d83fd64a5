//! Random edits across files, among identical lines and inside calls. The seed is fixed.
//!
//! The test keeps its own model of the project, in which every step has a number that the scripts
//! do not show. So it knows which of several identical lines play must be on.

use cueline::{Changes, Input, Stage};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::rig::Rig;

const NODES: usize = 3;

#[derive(Debug, Clone, PartialEq)]
enum Step {
    Line(String),
    Command,
    /// A call to the next node.
    Call,
}

#[derive(Debug, Clone)]
struct Node {
    name: String,
    file: usize,
    steps: Vec<(usize, Step)>,
}

#[derive(Debug, Clone)]
struct Model {
    files: [String; 2],
    nodes: Vec<Node>,
    serial: usize,
}

#[derive(Debug, Clone, Copy)]
enum Edit {
    Insert,
    Reword,
    /// Deletes a line that no other is like.
    Delete,
    RenameNode,
    MoveNode,
    RenameFile,
}

const SAME: &str = "Knock, knock.";

impl Model {
    /// Each node has a command, its shape's steps and a call, and ends with a line of its own.
    fn new(shapes: &[Vec<u8>]) -> Self {
        let mut model = Self { files: ["a".into(), "b".into()], nodes: Vec::new(), serial: 0 };
        for (index, shape) in shapes.iter().enumerate() {
            let mut steps = Vec::from_iter([0].iter().chain(shape).map(|kind| model.step(*kind)));
            if index + 1 < NODES {
                steps.insert(steps.len() / 2 + 1, (model.step(0).0, Step::Call));
            }
            steps.push(model.step(1));
            model.nodes.push(Node { name: format!("n{index}"), file: index % 2, steps });
        }
        model
    }

    fn step(&mut self, kind: u8) -> (usize, Step) {
        self.serial += 1;
        let word = (self.serial as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let step = match kind {
            0 => Step::Command,
            1 => Step::Line(format!("{word:x}")),
            _ => Step::Line(SAME.into()),
        };
        (self.serial, step)
    }

    fn edit(&mut self, edit: Edit, node: Index, step: Index) {
        let (fresh, node) = (self.step(1), node.get_mut(&mut self.nodes));
        let at = step.index(node.steps.len() - 1);
        match (edit, &mut node.steps[at].1) {
            (Edit::Insert, _) => node.steps.insert(at, fresh),
            (Edit::Reword, Step::Line(text)) => text.push_str(&format!(" {}", fresh.0)),
            (Edit::Delete, Step::Line(text)) if !text.starts_with(SAME) => {
                _ = node.steps.remove(at);
            }
            (Edit::RenameNode, _) => node.name.push('x'),
            (Edit::MoveNode, _) => node.file = 1 - node.file,
            (Edit::RenameFile, _) => self.files[node.file].push('x'),
            (Edit::Reword | Edit::Delete, _) => {}
        }
    }

    /// The rows of a file, each with the number of its step.
    fn rows(&self, file: usize) -> Vec<(usize, String)> {
        let mut rows = vec![(0, format!(":: lobby{file}")), (0, format!("File {file}."))];
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.file == file) {
            rows.push((0, format!(":: {}", node.name)));
            rows.extend(node.steps.iter().map(|(number, step)| match step {
                Step::Line(text) => (*number, text.clone()),
                Step::Command => (*number, format!("do act{number}")),
                Step::Call => {
                    let next = &self.nodes[index + 1];
                    (*number, format!("<-> {}/{}", self.files[next.file], next.name))
                }
            }));
        }
        rows
    }

    fn write(&self, over: &Self) -> Changes {
        let remove = |changes: Changes, name| changes.remove(&format!("{name}.dlg"));
        (0..2).fold(over.files.iter().fold(Changes::new(), remove), |changes, file| {
            let rows = Vec::from_iter(self.rows(file).into_iter().map(|(_, row)| row));
            changes.write(&format!("{}.dlg", self.files[file]), rows.join("\n"))
        })
    }

    /// The lines from a node on, in the order of play.
    fn lines(&self, node: usize) -> Vec<usize> {
        let of = |(number, step): &(usize, Step)| match step {
            Step::Line(_) => vec![*number],
            Step::Command => Vec::new(),
            Step::Call => self.lines(node + 1),
        };
        self.nodes[node].steps.iter().flat_map(of).collect()
    }

    fn cursor(&self, rig: &Rig) -> Option<usize> {
        let (path, line) = rig.director.location(Stage::MAIN)?;
        let file = self.files.iter().position(|name| format!("{name}.dlg") == path)?;
        Some(self.rows(file)[line as usize - 1].0)
    }
}

impl std::fmt::Display for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (0..2).try_for_each(|file| writeln!(f, "{}: {:?}", self.files[file], self.rows(file)))
    }
}

/// An edit, and the two places that it is about.
type Placed = (Edit, Index, Index);

fn saves() -> impl Strategy<Value = Vec<(usize, Vec<Placed>)>> {
    use Edit::{Delete, Insert, MoveNode, RenameFile, RenameNode, Reword};
    let edit = select(vec![Insert, Reword, Reword, Delete, RenameNode, MoveNode, RenameFile]);
    vec((0..4usize, vec((edit, any::<Index>(), any::<Index>()), 1..5)), 1..6)
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn play_keeps_its_line_and_its_way_back_and_fires_each_command_once(
        shapes in vec(vec(0..5u8, 2..7), NODES),
        saves in saves(),
    ) {
        let mut model = Model::new(&shapes);
        let mut rig = Rig::of(model.write(&model));
        rig.play("a/n0").unwrap();
        rig.run(0);
        for (presses, edits) in saves {
            (0..presses).for_each(|_| drop(rig.press(Input::Leave)));
            let Some(was) = model.cursor(&rig) else { break };
            let old = model.clone();
            edits.into_iter().for_each(|(edit, node, step)| model.edit(edit, node, step));
            rig.director.apply(model.write(&old)).unwrap();
            rig.run(0);
            if model.lines(0).contains(&was) {
                prop_assert_eq!(model.cursor(&rig), Some(was), "\n{}\n{}", old, model);
            }
        }
        let mut rest = Vec::new();
        while let Some(line) = model.cursor(&rig) {
            rest.push(line);
            rig.press(Input::Leave);
        }
        prop_assert!(model.lines(0).ends_with(&rest), "{:?} in\n{}", rest, model);
        let steps = model.nodes.iter().flat_map(|node| &node.steps);
        let commands = steps.filter(|(_, step)| *step == Step::Command);
        let mut commands = Vec::from_iter(commands.map(|(number, _)| format!("act{number}")));
        commands.sort();
        rig.game.done.sort();
        prop_assert_eq!(rig.game.done, commands, "\n{}", model);
    }
}
