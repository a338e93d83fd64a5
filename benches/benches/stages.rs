//! Each stage by itself, with criterion. None needs a window. `--bench text` has reveal and layout.

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput};
use cueline::talks::Database;
use cueline::{Expression, Project, parse_markup};
use cueline_benches::drawing::{self, FRAME, Screen};
use cueline_benches::engines::{self, Cueline, Engine};
use cueline_benches::{Corpus, Format, Shape};
use cueline_presenters::{Canvas, TextStyle, Viewport};
use macroquad::math::Vec2;

type Group<'a> = BenchmarkGroup<'a, WallTime>;
type Stage = fn(&mut Group<'_>);

const LINES: usize = 10_000;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(3))
        .sample_size(10)
        .configure_from_args();
    engines::agreed_transcript(&Corpus::new(Shape::Story, 1000), 1000);
    let stages: [(&str, Stage); 6] = [
        ("parsing", parsing),
        ("compiling", compiling),
        ("playing", playing),
        ("glyph frame", glyph_frame),
        ("reload", reload),
        ("save and restore", save),
    ];
    for (name, stage) in stages {
        stage(criterion.benchmark_group(name).sampling_mode(SamplingMode::Flat));
    }
    criterion.final_summary();
}

fn parsing(group: &mut Group<'_>) {
    let (markup, condition) = (drawing::styled_markup(), "coins >= 3 and not has_item(\"oar\")");
    let database = Corpus::new(Shape::Story, 1000).text(Format::Talks);
    group.bench_function("markup", |bencher| bencher.iter(|| parse_markup(&markup)));
    group.bench_function("expression", |bencher| bencher.iter(|| condition.parse::<Expression>()));
    group.bench_function("database", |bencher| {
        bencher.iter(|| Database::parse("", database.as_bytes()).unwrap());
    });
}

/// From source to a story that can be played.
fn compiling(group: &mut Group<'_>) {
    fn by<E: Engine>(group: &mut Group<'_>, corpus: &Corpus, lines: usize) {
        let source = corpus.text(E::FORMAT);
        group.bench_function(BenchmarkId::new(E::NAME, lines), |bencher| {
            bencher.iter_with_large_drop(|| E::load(&source));
        });
    }
    for lines in [1000, LINES, 100_000] {
        let corpus = Corpus::new(Shape::Story, lines);
        group.throughput(Throughput::Elements(lines as u64));
        by::<Cueline>(group, &corpus, lines);
        #[cfg(feature = "peers")]
        {
            by::<engines::YarnSpinner>(group, &corpus, lines);
            by::<engines::Bladeink>(group, &corpus, lines);
        }
    }
    group.throughput(Throughput::Elements(LINES as u64));
    for format in Format::OURS {
        let files = Corpus::new(Shape::Story, LINES).files(format);
        group.bench_function(BenchmarkId::new(format!("{format:?}"), LINES), |bencher| {
            bencher.iter_with_large_drop(|| Project::new(files.clone()).unwrap());
        });
    }
}

fn playing(group: &mut Group<'_>) {
    fn by<E: Engine>(group: &mut Group<'_>) {
        let mut engine = E::load(&Corpus::new(Shape::Story, LINES).text(E::FORMAT));
        group.bench_function(E::NAME, |bencher| {
            bencher.iter(|| engine.play(1000, &mut |_, text| _ = black_box(text)));
        });
    }
    group.throughput(Throughput::Elements(1000));
    by::<Cueline>(group);
    by::<engines::CuelineCursor>(group);
    #[cfg(feature = "peers")]
    {
        by::<engines::YarnSpinner>(group);
        by::<engines::Bladeink>(group);
    }
}

/// Animating glyphs and writing their vertices. The table adds the drawing.
fn glyph_frame(group: &mut Group<'_>) {
    for effect in ["wave", "written"] {
        let mut screen = Screen::showing(&format!("[{effect}]{}", drawing::words(200)), "");
        group.bench_function(BenchmarkId::new("box", effect), |bencher| {
            bencher.iter(|| screen.frame());
        });
    }
    let (mut canvas, mut time) = (Canvas::new(), 0.0);
    let style = TextStyle { width: Some(1900.0), ..TextStyle::default() };
    let mut block = canvas.lay_out(&drawing::waving(10_000), &style);
    group.bench_function("10,000 glyphs", |bencher| {
        bencher.iter(|| {
            time = (time + FRAME.as_secs_f32()) % 60.0;
            canvas.begin(Viewport::default());
            canvas.text(&mut block, Vec2::ZERO, time);
            canvas.meshes()
        });
    });
}

fn reload(group: &mut Group<'_>) {
    let corpus = Corpus::new(Shape::HundredFiles, 100_000);
    for format in [Format::Compact, Format::Yarn] {
        let mut engine = Cueline::of(corpus.files(format));
        engine.play(1, &mut |_, _| {});
        let mut edits =
            [corpus.edited(), corpus.first_file()].map(|it| it.files(format)).into_iter().cycle();
        group.bench_function(format!("{format:?}, one file of 100"), |bencher| {
            bencher.iter(|| edits.next().map(|edit| engine.reload(edit)));
        });
    }
}

fn save(group: &mut Group<'_>) {
    let mut engine = Cueline::of(Corpus::new(Shape::Story, LINES).files(Format::Yarn));
    engine.play(LINES / 2, &mut |_, _| {});
    group.bench_function("5,000 lines seen", |bencher| bencher.iter(|| engine.save_and_restore()));
}
