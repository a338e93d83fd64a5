//! What ten times the input costs, for each shape in each format.

use std::hint::black_box;

use cueline::{Changes, Project};
use cueline_benches::engines::{Cueline, Engine};
use cueline_benches::{Corpus, Format, Shape};

use crate::measure::{heap, in_turns, seconds, size};
use crate::{picked, time};

/// A story of one size, with all that its operations need.
struct Subject {
    files: Changes,
    project: Project,
    /// What has errors cannot be played.
    engine: Option<Cueline>,
    edits: [Changes; 2],
}

/// Loading, checking, reloading, and saving and restoring. Each returns what is freed off the clock.
const OPERATIONS: [fn(&mut Subject) -> Option<Project>; 4] = [
    |subject| Some(load(&subject.files)),
    |subject| {
        black_box(cueline::tools::check(&subject.project, &[]));
        None
    },
    |subject| {
        subject.edits.swap(0, 1);
        match &mut subject.engine {
            Some(engine) => engine.reload(subject.edits[0].clone()),
            None => _ = subject.project.apply(subject.edits[0].clone()),
        }
        None
    },
    |subject| {
        subject.engine.as_mut()?.save_and_restore();
        None
    },
];

fn load(files: &Changes) -> Project {
    let mut project = Project::default();
    _ = project.apply(files.clone());
    project
}

impl Subject {
    fn new(shape: Shape, format: Format, lines: usize) -> Self {
        let corpus = Corpus::new(shape, lines);
        let files = corpus.files(format);
        let engine = (shape != Shape::AllErrors).then(|| {
            let mut engine = Cueline::of(files.clone());
            engine.play(if shape == Shape::LongMenu { 2 } else { lines / 4 }, &mut |_, _| {});
            engine
        });
        let edits = [corpus.first_file(), corpus.edited()].map(|it| it.files(format));
        Self { project: load(&files), files, engine, edits }
    }
}

pub(crate) fn run() {
    println!(
        "\nFrom 10,000 lines to 100,000: the factors in time and in heap, and the time at 100,000\n"
    );
    println!(
        "| Shape | Format | Load | Check | Reload | Save and restore |\n|---|---|---|---|---|---|"
    );
    for shape in picked(&Shape::ALL, |it| format!("{it:?}")) {
        for format in picked(&Format::OURS, |it| format!("{it:?}")) {
            let mut sizes = [10_000, 100_000].map(|lines| Subject::new(shape, format, size(lines)));
            let operations = &OPERATIONS[..if shape == Shape::AllErrors { 3 } else { 4 }];
            let cells = Vec::from_iter(operations.iter().map(|run| {
                let [few, many] = sizes.each_mut().map(|it| heap(|| run(it)).peak.max(1.0));
                let times =
                    in_turns(2, || sizes.iter_mut().map(|it| seconds(|| run(it))).collect());
                format!("{:.1}, {:.1} ({})", times[1] / times[0], many / few, time(times[1]))
            }));
            println!("| {shape:?} | {format:?} | {} |", cells.join(" | "));
        }
    }
}
