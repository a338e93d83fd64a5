//! The benchmarks that need no window.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use cueline::{Changes, Director, Input, Pace, Phase, Project, Reveal, Stage};
use cueline_benches::{compact, json, styled_line, waving, yarn};
use cueline_presenters::{Canvas, Presenter, Presses, TextStyle, Theme, Viewport};
use macroquad::math::Vec2;

const FRAME: Duration = Duration::from_micros(16_667);
const LINES: usize = 10_000;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(3))
        .sample_size(30)
        .configure_from_args();
    for group in [parsing, playing, reveal, layout, glyph_frame] {
        group(&mut criterion);
    }
    criterion.final_summary();
}

/// From the bytes of a file to a story that can be played.
fn parsing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parsing");
    for (file, text) in [
        ("compact.dlg", compact(LINES)),
        ("canonical.json", json(LINES)),
        ("story.yarn", yarn(LINES)),
    ] {
        group.throughput(Throughput::Bytes(text.len() as u64));
        let files = Changes::new().write(file, text);
        group.bench_function(file, |bencher| bencher.iter(|| Project::new(files.clone()).unwrap()));
    }
}

fn director(script: String) -> Director {
    let mut director = Director::new(Project::new(Changes::new().write("a.dlg", script)).unwrap());
    director.play("", &mut ()).unwrap();
    director
}

fn playing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("playing");
    let script = compact(LINES);
    let mut director = director(script.clone());
    director.step(&mut ());
    let mut versions = [script.replacen("So ", "Well, ", 1), script]
        .map(|text| Changes::new().write("a.dlg", text))
        .into_iter()
        .cycle();
    group.bench_function("reload", |bencher| {
        bencher.iter(|| {
            versions.next().into_iter().for_each(|changes| director.apply(changes).unwrap());
            director.step(&mut ()).count()
        });
    });
    group.bench_function("line or menu", |bencher| {
        bencher.iter(|| {
            while !director
                .view(Stage::MAIN)
                .is_some_and(|view| matches!(view.phase(), Phase::Revealed | Phase::Choosing))
            {
                director.step(&mut ());
            }
            director.input(Stage::MAIN, Input::Advance);
            director.step(&mut ()).count()
        });
    });
}

fn reveal(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("reveal");
    let text = styled_line();
    group.bench_function("200 graphemes at 60 Hz", |bencher| {
        bencher.iter(|| {
            let mut reveal = Reveal::new(&text, Pace::default());
            while !reveal.is_complete() {
                reveal.update(FRAME, |event| _ = black_box(event));
            }
        });
    });
}

fn layout(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("layout");
    let (mut canvas, text, style) =
        (Canvas::new(), styled_line(), TextStyle { width: Some(860.0), ..TextStyle::default() });
    group
        .bench_function("200 characters", |bencher| bencher.iter(|| canvas.lay_out(&text, &style)));
}

/// Animating glyphs and writing their vertices. `window.rs` adds the drawing.
fn glyph_frame(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("glyph frame");
    let (mut director, mut presenter) = (
        director(format!("@ ida Ida\n:: a\nida: [wave]{}[/wave]\n", styled_line())),
        Presenter::new(Theme::default()),
    );
    presenter.update(&mut director, Duration::from_secs(60), &Presses::default(), &mut ());
    group.bench_function("the whole box", |bencher| {
        bencher.iter(|| {
            presenter.update(&mut director, FRAME, &Presses::default(), &mut ());
            presenter.paint(&mut director).meshes()
        });
    });
    for glyphs in [200, 10_000] {
        let (mut canvas, mut time) = (Canvas::new(), 0.0);
        let mut block = canvas
            .lay_out(&waving(glyphs), &TextStyle { width: Some(1900.0), ..TextStyle::default() });
        group.throughput(Throughput::Elements(glyphs as u64));
        group.bench_function(BenchmarkId::new("wave", glyphs), |bencher| {
            bencher.iter(|| {
                time = (time + FRAME.as_secs_f32()) % 60.0;
                canvas.begin(Viewport::default());
                canvas.text(&mut block, Vec2::ZERO, time);
                canvas.meshes()
            });
        });
    }
}
