//! What writers do to a story between two releases.

use fastrand::Rng;

use super::model::{Format, Kind, Model, Step};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit {
    Reword,
    Rewrite,
    Insert,
    Delete,
    Move,
    WrapInIf,
    SplitLine,
    MergeLines,
    SplitNode,
    MergeNodes,
    RenameNode,
    RenameFile,
    RenameSpeaker,
    ReorderOptions,
    CopyNode,
    /// In a graph, this renumbers every entry.
    Tag,
}

use Edit::*;
pub(super) const EDITS: [Edit; 16] = [
    Reword,
    Rewrite,
    Insert,
    Delete,
    Move,
    WrapInIf,
    SplitLine,
    MergeLines,
    SplitNode,
    MergeNodes,
    RenameNode,
    RenameFile,
    RenameSpeaker,
    ReorderOptions,
    CopyNode,
    Tag,
];

fn each_step(steps: &mut [Step], visit: &mut impl FnMut(&mut Step)) {
    for step in steps {
        visit(step);
        each_step(step.inside_mut().map_or(&mut [], |inside| inside), visit);
    }
}

fn is_line(step: &Step) -> bool {
    matches!(step.kind, Kind::Line { .. })
}

fn reworded(text: &str, rng: &mut Rng) -> String {
    let mut words = Vec::from_iter(text.split(' ').map(str::to_owned));
    let at = rng.usize(..words.len());
    match rng.u8(..3) {
        0 if words.len() > 3 => words[at] = ["surely", "that", "never"][rng.usize(..3)].into(),
        1 if words[at].len() > 3 => drop(words[at].remove(1)),
        _ => words.insert(at, "well,".into()),
    }
    words.join(" ")
}

impl Model {
    fn each_step(&mut self, mut visit: impl FnMut(&mut Step)) {
        let nodes = self.scenes.iter_mut().chain(self.others.iter_mut().take(1));
        nodes.for_each(|node| each_step(&mut node.steps, &mut visit));
    }

    /// The number of a step that is `wanted`. One time in three it is the one that the save is on.
    fn pick(
        &mut self,
        cursor: usize,
        wanted: impl Fn(&Step) -> bool,
        rng: &mut Rng,
    ) -> Option<usize> {
        let mut numbers = Vec::new();
        self.each_step(|step| numbers.extend(wanted(step).then_some(step.number)));
        if numbers.contains(&cursor) && rng.u8(..3) == 0 {
            Some(cursor)
        } else {
            rng.choice(numbers)
        }
    }

    /// Changes the block that holds a step, unless that is a menu or a cycle.
    fn in_block(&mut self, number: usize, mut change: impl FnMut(&mut Vec<Step>, usize)) {
        let mut is_done = false;
        let mut visit = |steps: &mut Vec<Step>| {
            if let Some(at) =
                steps.iter().position(|step| step.number == number).filter(|_| !is_done)
            {
                is_done = true;
                change(steps, at);
            }
        };
        self.scenes
            .iter_mut()
            .chain(self.others.iter_mut().take(1))
            .for_each(|node| visit(&mut node.steps));
        self.each_step(|step| {
            if !matches!(step.kind, Kind::Cycle(_) | Kind::Menu(_)) {
                step.inside_mut().map(&mut visit);
            }
        });
    }

    pub(super) fn edit(&mut self, edit: Edit, cursor: usize, rng: &mut Rng) {
        let line = self.pick(cursor, is_line, rng).unwrap();
        let scene = rng.usize(..self.scenes.len());
        let (fresh, sentence) = (self.line(rng), self.sentence());
        // A block keeps a line, so that it stays a block.
        let has_another = |steps: &[Step]| steps.iter().filter(|it| is_line(it)).count() > 1;
        match edit {
            Reword | Rewrite => {
                let number = self.pick(
                    cursor,
                    |it| matches!(it.kind, Kind::Line { .. } | Kind::Option { .. }),
                    rng,
                );
                self.each_step(|step| {
                    if let Kind::Line { text, .. } | Kind::Option { label: text, .. } =
                        &mut step.kind
                        && Some(step.number) == number
                    {
                        *text = if edit == Reword { reworded(text, rng) } else { sentence.clone() };
                    }
                });
            }
            Insert => {
                self.in_block(line, |steps, at| steps.insert(at + rng.usize(..2), fresh.clone()));
            }
            Delete => self.in_block(line, |steps, at| {
                if has_another(steps) {
                    steps[at].kind = Kind::Deleted;
                }
            }),
            Move => {
                let number = self
                    .pick(cursor, |it| is_line(it) || matches!(it.kind, Kind::Command), rng)
                    .unwrap();
                self.in_block(number, |steps, at| {
                    let step = steps.remove(at);
                    steps.insert(rng.usize(..=steps.len()), step);
                });
            }
            WrapInIf => self.in_block(line, |steps, at| {
                let inside = steps.drain(at..steps.len().min(at + rng.usize(1..3))).collect();
                steps.insert(at, Step { number: fresh.number, kind: Kind::If(inside) });
            }),
            SplitLine => self.in_block(line, |steps, at| {
                if let Kind::Line { speaker, text, .. } = &mut steps[at].kind
                    && let Some(space) = text
                        .match_indices(' ')
                        .map(|(at, _)| at)
                        .find(|at| *at > text.len() * 2 / 5)
                {
                    let kind = Kind::Line {
                        speaker: *speaker,
                        text: text.split_off(space).trim().into(),
                        is_tagged: false,
                    };
                    steps.insert(at + 1, Step { number: fresh.number, kind });
                }
            }),
            MergeLines => self.in_block(line, |steps, at| {
                if let [Step { kind: Kind::Line { text, .. }, .. }, next, ..] = &mut steps[at..]
                    && let Kind::Line { text: more, .. } = &next.kind
                {
                    *text = format!("{text} {more}");
                    // A save on the second half is shown the whole.
                    next.kind = Kind::Deleted;
                    steps.swap(at, at + 1);
                }
            }),
            SplitNode => {
                let steps = &mut self.scenes[scene].steps;
                let tail = steps.split_off(rng.usize(1..=steps.len()));
                if !tail.is_empty() {
                    let node = self.node(self.scenes[scene].file, tail);
                    self.scenes.insert(scene + 1, node);
                }
            }
            MergeNodes if scene + 1 < self.scenes.len() => {
                let next = self.scenes.remove(scene + 1);
                self.scenes[scene].steps.extend(next.steps);
            }
            MergeNodes => {}
            RenameNode => self.scenes[scene].name += "_new",
            RenameFile => self.files[rng.usize(..2)] += "_new",
            RenameSpeaker => self.speakers[rng.usize(..2)] += "ile",
            ReorderOptions => {
                let menu = self.pick(cursor, |it| matches!(it.kind, Kind::Menu(_)), rng);
                self.each_step(|step| {
                    if Some(step.number) == menu {
                        rng.shuffle(step.inside_mut().unwrap());
                    }
                });
            }
            CopyNode => {
                let mut steps = self.scenes[scene].steps.clone();
                each_step(&mut steps, &mut |step| {
                    step.number = self.number();
                    if let Kind::Line { is_tagged, .. } = &mut step.kind {
                        *is_tagged = false;
                    }
                });
                let node = self.node(rng.usize(..2), steps);
                self.others.push(node);
            }
            Tag if self.format == Format::Talks => self.first_entry += 1,
            Tag => self.each_step(|step| {
                if let Kind::Line { is_tagged, .. } = &mut step.kind {
                    *is_tagged = true;
                }
            }),
        }
    }
}
