//! What ten times the input costs, for each shape in each format.

use cueline::Project;
use cueline_benches::engines::{Cueline, Engine};
use cueline_benches::{Format, Shape, Tale};

use crate::measure::{heap, seconds, size};
use crate::{picked, time};

/// Seconds, and bytes.
type Cost = [f64; 2];

fn cost<T>(mut run: impl FnMut() -> T) -> Cost {
    [seconds(&mut run), heap(run).peak]
}

/// Of loading, checking, reloading, and saving and restoring. What has errors cannot be played.
fn costs(shape: Shape, format: Format, lines: usize) -> Vec<Cost> {
    let tale = Tale::new(shape, lines);
    let files = tale.files(format);
    let load = || {
        let mut project = Project::default();
        _ = project.apply(files.clone());
        project
    };
    let (mut costs, mut project) = (vec![cost(load)], load());
    costs.push(cost(|| cueline::tools::check(&project, &[])));
    let mut edits =
        [tale.edited(), tale.first_file()].map(|it| it.files(format)).into_iter().cycle();
    if shape == Shape::AllErrors {
        costs.push(cost(|| edits.next().map(|edit| project.apply(edit))));
        return costs;
    }
    let mut engine = Cueline::of(files);
    engine.play(if shape == Shape::LongMenu { 2 } else { lines / 4 }, &mut |_, _| {});
    costs.push(cost(|| edits.next().map(|edit| engine.reload(edit))));
    costs.push(cost(|| engine.save_and_restore()));
    costs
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
            let [small, large] = [10_000, 100_000].map(|lines| costs(shape, format, size(lines)));
            let cell = |([little, few], [long, many]): (Cost, Cost)| {
                format!("{:.1}, {:.1} ({})", long / little, many / few.max(1.0), time(long))
            };
            let cells = Vec::from_iter(small.into_iter().zip(large).map(cell));
            println!("| {shape:?} | {format:?} | {} |", cells.join(" | "));
        }
    }
}
