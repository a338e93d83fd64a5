//! Stories of any size, apart from how a format spells them.

use fastrand::Rng;

const WORDS: [&str; 16] = [
    "the", "lamp", "tide", "harbour", "rope", "is", "never", "turning", "before", "morning", "a",
    "gull", "waits", "under", "salt", "lantern",
];

/// The lines of source that one node of an ordinary story takes.
const NODE_LINES: usize = 20;

/// What follows the sentence in each of the nine lines that a node always has. `{}` is a variable.
const ENDINGS: [&str; 9] = [
    "",
    " You have {} coins.",
    "",
    " [wave]Truly[/wave].",
    "",
    "",
    " That makes {}.",
    "",
    " It is [b]so[/b].",
];

pub(crate) fn sentence(rng: &mut Rng) -> String {
    let words: Vec<_> = (0..rng.usize(6..14)).map(|_| WORDS[rng.usize(..WORDS.len())]).collect();
    format!("So {}.", words.join(" "))
}

/// What a story has much of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Nodes of ten spoken lines, of which the last is in an `if`; a `set`, a menu of three and a jump.
    Story,
    /// The story, in 100 files.
    HundredFiles,
    /// The story, with a file for each node.
    TinyFiles,
    /// The story, with a variable for each node.
    Variables,
    /// One node of nothing but lines.
    OneNode,
    /// One node of identical lines.
    Identical,
    /// One menu.
    LongMenu,
    /// Nodes of one line, each with options that lead to nine others.
    DenseGraph,
    /// Nodes of one line, which reads a variable that is not there and leads to a node that is not.
    AllErrors,
}

impl Shape {
    /// Every one.
    pub const ALL: [Self; 9] = [
        Self::Story,
        Self::HundredFiles,
        Self::TinyFiles,
        Self::Variables,
        Self::OneNode,
        Self::Identical,
        Self::LongMenu,
        Self::DenseGraph,
        Self::AllErrors,
    ];
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Node {
    pub(crate) id: usize,
    pub(crate) variable: String,
    pub(crate) lines: Vec<String>,
    /// With this, it adds 1 to its variable, and says this if that is then over 3.
    pub(crate) aside: Option<String>,
    /// Each label, and the node that it leads to, unless that is `next`.
    pub(crate) options: Vec<(String, Option<usize>)>,
    pub(crate) next: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct File {
    pub(crate) declared: Vec<String>,
    pub(crate) nodes: Vec<Node>,
}

/// A story. The nodes of each file go round for ever.
#[derive(Debug, Clone)]
pub struct Corpus(pub(crate) Vec<File>);

impl Corpus {
    /// One of about so many lines of Yarn.
    pub fn new(shape: Shape, lines: usize) -> Self {
        let count = match shape {
            Shape::OneNode | Shape::Identical | Shape::LongMenu => 1,
            Shape::AllErrors => lines / 4,
            _ => lines / NODE_LINES,
        };
        let in_a_file = match shape {
            Shape::HundredFiles => count.div_ceil(100),
            Shape::TinyFiles => 1,
            _ => count,
        };
        let rng = &mut Rng::with_seed(7);
        let files = (0..count).step_by(in_a_file).map(|first| {
            let ids = first..count.min(first + in_a_file);
            let nodes = Vec::from_iter(ids.clone().map(|id| {
                let next = if ids.contains(&(id + 1)) { id + 1 } else { first };
                let node = Node { id, next, variable: format!("coins{first}"), ..Node::default() };
                fill(node, shape, lines, count, rng)
            }));
            let mut declared = Vec::from_iter(nodes.iter().map(|node| node.variable.clone()));
            declared.dedup();
            declared.retain(|_| shape != Shape::AllErrors);
            File { declared, nodes }
        });
        Self(files.collect())
    }

    /// Its first file alone, with its first line reworded.
    #[must_use]
    pub fn edited(&self) -> Self {
        let mut file = self.0[0].clone();
        file.nodes[0].lines[0].insert_str(0, "Well. ");
        Self(vec![file])
    }

    /// Its first file alone.
    #[must_use]
    pub fn first_file(&self) -> Self {
        Self(self.0[..1].to_vec())
    }
}

fn fill(mut node: Node, shape: Shape, lines: usize, nodes: usize, rng: &mut Rng) -> Node {
    node.lines = vec![sentence(rng)];
    match shape {
        Shape::OneNode => node.lines = (0..lines).map(|_| sentence(rng)).collect(),
        Shape::Identical => node.lines = vec![sentence(rng); lines],
        Shape::LongMenu => node.options = (0..lines).map(|_| (sentence(rng), None)).collect(),
        Shape::DenseGraph => {
            node.options = (0..9).map(|_| (sentence(rng), Some(rng.usize(..nodes)))).collect();
        }
        Shape::AllErrors => {
            node.lines[0].push_str(" {}");
            (node.variable, node.next) = (format!("coins{}", node.id), nodes + node.id);
        }
        Shape::Story | Shape::HundredFiles | Shape::TinyFiles | Shape::Variables => {
            node.lines = ENDINGS.iter().map(|ending| sentence(rng) + *ending).collect();
            node.aside = Some(sentence(rng));
            node.options = (0..3).map(|_| (sentence(rng), None)).collect();
            if shape == Shape::Variables {
                node.variable = format!("coins{}", node.id);
            }
        }
    }
    node
}
