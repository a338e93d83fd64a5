//! A small model of a story, in which every step has a number that the scripts do not show.
//!
//! So it knows which of several identical lines a save is on, and can play on from there itself.

use std::collections::HashMap;

use fastrand::Rng;

const SENTENCES: &str = include_str!("sentences.txt");
const SHORT: [&str; 4] = ["...", "Yes.", "I see.", "Hm."];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Compact,
    Yarn,
    Talks,
}

#[derive(Debug, Clone)]
pub(super) struct Step {
    pub(super) number: usize,
    pub(super) kind: Kind,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    Line {
        speaker: usize,
        text: String,
        is_tagged: bool,
    },
    Command,
    /// A block that is always entered.
    If(Vec<Step>),
    Once(Vec<Step>),
    /// Lines that take turns.
    Cycle(Vec<Step>),
    /// Its steps are options.
    Menu(Vec<Step>),
    Option {
        label: String,
        is_once: bool,
        body: Vec<Step>,
    },
    /// A call to the aside.
    Call,
    /// Where a step was. A save on it goes on with what follows.
    Deleted,
}

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub(super) number: usize,
    pub(super) name: String,
    pub(super) file: usize,
    pub(super) steps: Vec<Step>,
}

#[derive(Debug, Clone)]
pub(super) struct Model {
    pub(super) format: Format,
    pub(super) files: [String; 2],
    pub(super) speakers: [String; 2],
    /// Each leads to the next.
    pub(super) scenes: Vec<Node>,
    /// The aside, and then any copies, which nothing leads to.
    pub(super) others: Vec<Node>,
    /// What is added to the number of every entry of a graph.
    pub(super) first_entry: usize,
    unused: Vec<&'static str>,
    serial: usize,
}

impl Step {
    pub(super) fn inside(&self) -> &[Self] {
        match &self.kind {
            Kind::If(steps) | Kind::Once(steps) | Kind::Cycle(steps) | Kind::Menu(steps) => steps,
            Kind::Option { body, .. } => body,
            _ => &[],
        }
    }

    pub(super) fn inside_mut(&mut self) -> Option<&mut Vec<Self>> {
        match &mut self.kind {
            Kind::If(steps) | Kind::Once(steps) | Kind::Cycle(steps) | Kind::Menu(steps) => {
                Some(steps)
            }
            Kind::Option { body, .. } => Some(body),
            _ => None,
        }
    }

    fn holds(&self, number: usize) -> bool {
        self.number == number || self.inside().iter().any(|step| step.holds(number))
    }
}

impl Model {
    pub(super) fn new(format: Format, rng: &mut Rng) -> Self {
        let mut unused = Vec::from_iter(SENTENCES.lines());
        rng.shuffle(&mut unused);
        let (files, speakers) = (["town".into(), "coast".into()], ["Oda".into(), "Brann".into()]);
        let mut model = Self {
            format,
            files,
            speakers,
            scenes: vec![],
            others: vec![],
            first_entry: 0,
            unused,
            serial: 0,
        };
        for index in 0..4 {
            let mut steps = vec![model.line(rng)];
            for _ in 0..rng.usize(2..5) {
                steps.push(model.any_step(rng));
            }
            if index == 1 && format != Format::Talks {
                steps.insert(rng.usize(..=steps.len()), model.step(Kind::Call));
            }
            let node = model.node(index / 2, steps);
            model.scenes.push(node);
        }
        let steps = vec![model.line(rng), model.step(Kind::Command), model.line(rng)];
        let aside = model.node(1, steps);
        model.others.push(aside);
        model
    }

    pub(super) fn number(&mut self) -> usize {
        self.serial += 1;
        self.serial
    }

    pub(super) fn node(&mut self, file: usize, steps: Vec<Step>) -> Node {
        let number = self.number();
        Node { number, name: format!("scene{number}"), file, steps }
    }

    pub(super) fn step(&mut self, kind: Kind) -> Step {
        Step { number: self.number(), kind }
    }

    pub(super) fn sentence(&mut self) -> String {
        self.unused.pop().expect("the story is small").into()
    }

    /// One in five is a short line that others repeat.
    pub(super) fn line(&mut self, rng: &mut Rng) -> Step {
        let text =
            if rng.u8(..5) == 0 { SHORT[rng.usize(..SHORT.len())].into() } else { self.sentence() };
        self.step(Kind::Line { speaker: rng.usize(..2), text, is_tagged: false })
    }

    fn body(&mut self, rng: &mut Rng) -> Vec<Step> {
        let mut steps = Vec::from_iter((0..rng.usize(1..3)).map(|_| self.line(rng)));
        steps.extend(rng.bool().then(|| self.step(Kind::Command)));
        steps
    }

    fn any_step(&mut self, rng: &mut Rng) -> Step {
        let kind = match rng.u8(..10) {
            0 | 1 => Kind::Command,
            2 | 3 => Kind::Once(self.body(rng)),
            4 if self.format != Format::Talks => {
                Kind::Cycle((0..3).map(|_| self.line(rng)).collect())
            }
            5 => {
                let mut option = |is_once| {
                    let kind =
                        Kind::Option { label: self.sentence(), is_once, body: self.body(rng) };
                    self.step(kind)
                };
                Kind::Menu(vec![option(true), option(true), option(false)])
            }
            _ => return self.line(rng),
        };
        self.step(kind)
    }
}

/// Something that a player notices, with the step that it comes from.
#[derive(Debug, Clone)]
pub(super) struct Shown {
    pub(super) number: usize,
    pub(super) text: String,
}

/// What the model's player has done. They take the first option that there is.
#[derive(Debug, Clone, Default)]
pub(super) struct Player {
    taken: HashMap<usize, u32>,
    pub(super) shown: Vec<Shown>,
    /// The step to pass over everything for, as when a save is loaded.
    seeking: Option<usize>,
    /// How many things it may be shown before it stands still.
    limit: Option<usize>,
}

impl Player {
    /// Plays from the start, and stands still on the thing after `limit` others.
    pub(super) fn play(&mut self, model: &Model, limit: Option<usize>) {
        self.limit = limit;
        model.scenes.iter().for_each(|scene| self.run(&scene.steps, model));
    }

    /// Plays on from the step that it stands on, in an edited model.
    pub(super) fn resume(&mut self, model: &Model) {
        self.seeking = self.shown.pop().map(|shown| shown.number);
        self.shown.clear();
        self.play(model, None);
    }

    fn is_standing(&self) -> bool {
        self.limit.is_some_and(|limit| self.shown.len() > limit)
    }

    fn show(&mut self, number: usize, text: String) {
        self.shown.push(Shown { number, text });
    }

    fn run(&mut self, steps: &[Step], model: &Model) {
        for step in steps {
            if self.is_standing() {
                return;
            }
            self.seeking.take_if(|number| *number == step.number);
            match (self.seeking, &step.kind) {
                (_, Kind::Call) => self.run(&model.others[0].steps, model),
                (Some(number), Kind::Cycle(inside) | Kind::Menu(inside)) => {
                    let holder = inside.iter().find(|it| it.holds(number));
                    self.run(holder.map_or(&[], std::slice::from_ref), model);
                }
                (Some(number), _) if step.holds(number) => self.run(step.inside(), model),
                (Some(_), _) => {}
                (None, _) => self.take(step, model),
            }
        }
    }

    fn take(&mut self, step: &Step, model: &Model) {
        let times = |step: &Step| self.taken.get(&step.number).copied().unwrap_or(0);
        let next = match &step.kind {
            Kind::Line { speaker, text, .. } => {
                return self.show(step.number, format!("{}: {text}", model.speakers[*speaker]));
            }
            Kind::Command => return self.show(step.number, format!("! act{}", step.number)),
            Kind::If(inside) | Kind::Option { body: inside, .. } => return self.run(inside, model),
            Kind::Once(_) if times(step) == 0 => step,
            Kind::Cycle(lines) => lines.iter().min_by_key(|line| times(line)).unwrap(),
            Kind::Menu(options) => {
                let open = options.iter().filter_map(|option| match &option.kind {
                    Kind::Option { label, is_once, .. } if !is_once || times(option) == 0 => {
                        Some((option, label.as_str()))
                    }
                    _ => None,
                });
                let (open, labels): (Vec<_>, Vec<_>) = open.unzip();
                self.show(step.number, format!("? {}", labels.join(" | ")));
                if self.is_standing() {
                    return;
                }
                open[0]
            }
            Kind::Once(_) | Kind::Call | Kind::Deleted => return,
        };
        *self.taken.entry(next.number).or_default() += 1;
        self.run(
            if let Kind::Once(inside) = &next.kind { inside } else { std::slice::from_ref(next) },
            model,
        );
    }
}
