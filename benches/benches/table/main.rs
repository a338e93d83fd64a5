//! Prints the tables of `docs/performance.md`. Words after `--` pick parts of them: `engines`,
//! `reload`, `locales`, `drawing`, `scaling` and `window`; and for `scaling`, shapes and formats by name.

mod locales;
mod measure;
mod scaling;
mod window;

use std::hint::black_box;

use cueline_benches::drawing::{self, Parley, Screen};
use cueline_benches::engines::{self, Cueline, CuelineCursor, Engine};
use cueline_benches::{Corpus, Format, Shape};
use cueline_presenters::Canvas;
use measure::{heap, in_turns, seconds, size};

const PARTS: [(&str, fn()); 6] = [
    ("engines", engines),
    ("reload", reload),
    ("locales", locales::run),
    ("drawing", drawing),
    ("window", window::run),
    ("scaling", scaling::run),
];

fn main() {
    println!("| Work | Cueline | Beside | Ratio |\n|---|---|---|---|");
    for (_, part) in picked(&PARTS, |(name, _)| name.to_string()) {
        part();
    }
}

/// Those that the command line names, or all if it names none.
fn picked<T: Copy>(all: &[T], name: impl Fn(&T) -> String) -> Vec<T> {
    let is_named = |it: &T| std::env::args().any(|word| word.eq_ignore_ascii_case(&name(it)));
    all.iter().copied().filter(|it| is_named(it) || !all.iter().any(is_named)).collect()
}

fn time(seconds: f64) -> String {
    format!("{:.1?}", std::time::Duration::from_secs_f64(seconds.max(0.0)))
}

fn mebibytes(bytes: f64) -> String {
    format!("{:.1} MiB", bytes / 1048576.0)
}

fn row(work: &str, ours: &str, beside: &str, ratio: &str) {
    println!("| {work} | {ours} | {beside} | {ratio} |");
}

/// An engine's name, its peak heap, and a way to time its loading and its playing of one line.
fn timer<E: Engine + 'static>(
    corpus: &Corpus,
) -> (&'static str, f64, Box<dyn FnMut() -> [f64; 2]>) {
    let (source, lines) = (corpus.text(E::FORMAT), size(50_000));
    let timings = move |source: &str| {
        let mut engine = None;
        let load = seconds(|| engine.replace(E::load(source)));
        let play = || engine.as_mut().map(|it| it.play(lines, &mut |_, text| _ = black_box(text)));
        [load, seconds(play) / lines as f64]
    };
    (E::NAME, heap(|| E::load(&source)).peak, Box::new(move || timings(&source)))
}

fn engines() {
    let corpus = Corpus::new(Shape::Story, size(100_000));
    engines::agreed_transcript(&corpus, size(51_000));
    let mut timers = [
        timer::<Cueline>(&corpus),
        timer::<CuelineCursor>(&corpus),
        #[cfg(feature = "peers")]
        timer::<engines::YarnSpinner>(&corpus),
        #[cfg(feature = "peers")]
        timer::<engines::Bladeink>(&corpus),
    ];
    let times = in_turns(5, || timers.iter_mut().flat_map(|(.., timer)| timer()).collect());
    let compare = |work, ours, of: &dyn Fn(usize) -> f64, show: fn(f64) -> String| {
        let peers = 2..timers.len();
        let beside =
            Vec::from_iter(peers.clone().map(|at| format!("{} {}", timers[at].0, show(of(at)))));
        let ratios = Vec::from_iter(peers.map(|at| format!("{:.1}×", of(at) / of(ours))));
        row(work, &show(of(ours)), &beside.join("; "), &ratios.join("; "));
    };
    compare("Source to playable, 100,000 lines in one file", 0, &|at| times[2 * at], time);
    compare("Peak heap for that", 0, &|at| timers[at].1, mebibytes);
    for (ours, work) in
        ["Playing through `Director::step`", "Playing with a cursor"].iter().enumerate()
    {
        compare(work, ours, &|at| times[2 * at + 1], |line| {
            format!("{:.0}k lines/s", 0.001 / line)
        });
    }
    #[cfg(feature = "peers")]
    {
        let compiled = engines::Bladeink::compile(&corpus.text(Format::Ink));
        let open = in_turns(5, || vec![seconds(|| engines::Bladeink::open(&compiled))])[0];
        let (beside, ratio) =
            (format!("bladeink {}", time(open)), format!("{:.1}×", open / times[0]));
        row("Loading source, beside opening compiled ink", &time(times[0]), &beside, &ratio);
    }
}

fn reload() {
    let corpus = Corpus::new(Shape::HundredFiles, size(100_000));
    for format in [Format::Compact, Format::Yarn] {
        let files = corpus.files(format);
        let mut engine = Cueline::of(files.clone());
        engine.play(1, &mut |_, _| {});
        let mut edits =
            [corpus.edited(), corpus.first_file()].map(|it| it.files(format)).into_iter().cycle();
        let mut reload = || edits.next().map(|edit| engine.reload(edit));
        let times =
            in_turns(5, || vec![seconds(|| Cueline::of(files.clone())), seconds(&mut reload)]);
        let (load, reload) = (times[0], times[1]);
        let work = format!("Reloading one file of 100, {format:?}");
        row(
            &work,
            &time(reload),
            &format!("full load {}", time(load)),
            &format!("{:.1}×", load / reload),
        );
    }
}

fn drawing() {
    let (mut canvas, mut parley) = (Canvas::new(), Parley::default());
    let (text, style) = (drawing::styled_line(), drawing::line_style());
    let mut unseen = drawing::unseen_styles(style);
    let times = in_turns(10, || {
        vec![
            seconds(|| canvas.lay_out(&text, &unseen())),
            seconds(|| canvas.lay_out(&text, &style)),
            seconds(|| parley.lay_out(text.as_str())),
        ]
    });
    let (cold, warm, bare) = (times[0], times[1], times[2]);
    let (beside, ratio) =
        (format!("parley alone {}", time(bare)), format!("{:.2} times as long", cold / bare));
    row("Laying out a styled line of 200 characters", &time(cold), &beside, &ratio);
    row("The same, seen before", &time(warm), &beside, &format!("{:.1}×", bare / warm));

    let mut screens = ["", "[wave]", "[written]"].map(|tag| {
        let markup = format!("{tag}{}", drawing::words(2000));
        Screen::showing(&markup, "text.size = 9\nbox.height = 480")
    });
    let times = in_turns(10, || screens.iter_mut().map(|it| seconds(|| it.frame())).collect());
    let (built_in, formula) = (times[1] - times[0], times[2] - times[0]);
    let (beside, ratio) =
        (format!("in Rust {}", time(built_in)), format!("{:.2} times as long", formula / built_in));
    row("What a formula's wave adds to a frame of 2,000 glyphs", &time(formula), &beside, &ratio);

    let mut logs = [size(10_000).max(10), 10].map(Screen::logging);
    let times = in_turns(10, || logs.iter_mut().map(|it| seconds(|| it.frame())).collect());
    let allocations = heap(|| (0..100).map(|_| logs[0].frame()).sum::<usize>()).allocations;
    row(
        "A frame of a log of 10,000 lines",
        &format!("{}, {allocations} allocations in 100", time(times[0])),
        &format!("of ten lines {}", time(times[1])),
        &format!("{:.2} times as long", times[0] / times[1]),
    );

    let mut crowd = Screen::crowded(300);
    let times = in_turns(10, || vec![seconds(|| crowd.frame())]);
    row("A frame of 300 bubbles", &time(times[0]), "", "");

    let mut screen = Screen::showing(&format!("[wave]{}", drawing::styled_markup()), "");
    for work in ["A steady frame", "A frame with no conversation"] {
        let allocations = heap(|| (0..100).map(|_| screen.frame()).sum::<usize>()).allocations;
        let ours =
            format!("{}, {allocations} allocations in 100", time(seconds(|| screen.frame())));
        row(work, &ours, "", "");
        screen.clear();
    }
}
