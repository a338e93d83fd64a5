//! Reveal and layout with criterion, in graphemes a second. None needs a window.
//!
//! With `CUELINE_PROJECT` set to a project, the texts, fonts and theme are that project's, and its
//! slowest lines are named.

mod sample;
mod slowest;

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, Throughput};
use cueline::{Pace, Project, Reveal, parse_markup};
use cueline_benches::drawing::{self, FRAME};
use cueline_presenters::{TextStyle, Viewport};
use macroquad::math::Vec2;
use sample::{Sample, Stage};

type Group<'a> = BenchmarkGroup<'a, WallTime>;
type Case = fn(&mut Group<'_>, BenchmarkId, &Sample, &mut Stage);

const EFFECTS: [&str; 15] = [
    "wave", "shake", "pulse", "rainbow", "bounce", "tremble", "orbit", "swing", "spin", "sway",
    "jelly", "blink", "shimmer", "appear", "vanish",
];

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .sample_size(20)
        .configure_from_args();
    let own = std::env::var_os("CUELINE_PROJECT").map(|path| {
        Project::load(path).unwrap_or_else(|errors| {
            eprintln!("{errors}");
            std::process::exit(1)
        })
    });
    let (project, samples) = own.clone().map_or_else(sample::ours, sample::of_project);
    let cases: [(&str, Case); 5] = [
        ("reveal, typing", typing),
        ("reveal, skipping", skipping),
        ("layout, cold", cold_layout),
        ("layout, warm", warm_layout),
        ("layout, paging in the theme", paging),
    ];
    for (name, case) in cases {
        let mut group = criterion.benchmark_group(name);
        for sample in &samples {
            group.throughput(Throughput::Elements(sample.text.len() as u64));
            let id = BenchmarkId::new(&sample.locale, sample.text.len());
            case(&mut group, id, sample, &mut Stage::new(&project, &sample.locale));
        }
    }
    effects(&mut criterion.benchmark_group("effects"));
    criterion.final_summary();
    own.iter().for_each(slowest::print);
}

/// From the first frame to the last, at 60 Hz and the usual pace.
fn typing(group: &mut Group<'_>, id: BenchmarkId, sample: &Sample, stage: &mut Stage) {
    let pace = stage.pace();
    group.bench_function(id, |bencher| {
        bencher.iter(|| {
            let mut reveal = Reveal::new(&sample.text, pace);
            while !reveal.is_complete() {
                reveal.update(FRAME, |event| _ = black_box(event));
                reveal.resume();
            }
        });
    });
}

fn skipping(group: &mut Group<'_>, id: BenchmarkId, sample: &Sample, _: &mut Stage) {
    group.bench_function(id, |bencher| {
        bencher.iter(|| {
            let mut reveal = Reveal::new(&sample.text, Pace::default());
            while !reveal.is_complete() {
                reveal.complete(|event| _ = black_box(event));
                reveal.resume();
            }
        });
    });
}

/// Shaping and breaking a text that is new, in fonts that are loaded.
fn cold_layout(group: &mut Group<'_>, id: BenchmarkId, sample: &Sample, stage: &mut Stage) {
    let (canvas, style) = stage.canvas();
    let mut unseen = drawing::unseen_styles(style);
    group.bench_function(id, |bencher| bencher.iter(|| canvas.lay_out(&sample.text, &unseen())));
}

/// A text that has been laid out before.
fn warm_layout(group: &mut Group<'_>, id: BenchmarkId, sample: &Sample, stage: &mut Stage) {
    let (canvas, style) = stage.canvas();
    group.bench_function(id, |bencher| bencher.iter(|| canvas.lay_out(&sample.text, &style)));
}

/// The first frame of a line in the theme's panel: cutting it into pages, and planning its reveal.
fn paging(group: &mut Group<'_>, id: BenchmarkId, sample: &Sample, stage: &mut Stage) {
    group.bench_function(id, |bencher| bencher.iter(|| stage.show(&sample.text)));
}

/// A frame of 200 glyphs under each built-in effect, up to their quads.
fn effects(group: &mut Group<'_>) {
    group.throughput(Throughput::Elements(200));
    for effect in ["none"].into_iter().chain(EFFECTS) {
        let tag = if effect == "none" { String::new() } else { format!("[{effect}]") };
        let (mut canvas, mut time) = (cueline_presenters::Canvas::new(), 0.0);
        let style = TextStyle { width: Some(860.0), ..TextStyle::default() };
        let mut block =
            canvas.lay_out(&parse_markup(&(tag + drawing::words(200).as_str())).0, &style);
        group.bench_function(effect, |bencher| {
            bencher.iter(|| {
                // Letters appear in the first 0.3 seconds, and vanish after the first second.
                time = (time + FRAME.as_secs_f32()) % 1.3;
                canvas.begin(Viewport::default());
                canvas.text(&mut block, Vec2::ZERO, time);
                canvas.meshes()
            });
        });
    }
}
