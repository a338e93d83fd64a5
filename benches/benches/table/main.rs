//! Prints the tables of `docs/performance.md`. Words after `--` pick parts of them: `engines`,
//! `reload`, `drawing`, `scaling` and `window`; and for `scaling`, shapes and formats by name.

mod measure;
mod scaling;
mod window;

use std::hint::black_box;

use cueline_benches::drawing::{self, Parley, Screen};
use cueline_benches::engines::{self, Cueline, Engine};
use cueline_benches::{Format, Shape, Tale};
use cueline_presenters::Canvas;
use measure::{heap, seconds, size};

const PARTS: [(&str, fn()); 5] = [
    ("engines", engines),
    ("reload", reload),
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

fn row(work: &str, ours: &str, beside: &str, ratio: &str) {
    println!("| {work} | {ours} | {beside} | {ratio} |");
}

/// What one engine needs for the story of 100,000 lines.
struct Cost {
    name: &'static str,
    load: f64,
    bytes: f64,
    line: f64,
}

fn cost<E: Engine>(tale: &Tale) -> Cost {
    let (source, lines) = (tale.text(E::FORMAT), size(50_000));
    let mut engine = None;
    let bytes = heap(|| engine = Some(E::load(&source))).peak;
    let play = || engine.as_mut().map(|it| it.play(lines, &mut |_, text| _ = black_box(text)));
    let line = seconds(play) / lines as f64;
    drop(engine);
    Cost { name: E::NAME, load: seconds(|| E::load(&source)), bytes, line }
}

fn engines() {
    let tale = Tale::new(Shape::Story, size(100_000));
    engines::agreed_transcript(&tale, size(51_000));
    let ours = cost::<Cueline>(&tale);
    #[cfg(feature = "peers")]
    let peers = [cost::<engines::YarnSpinner>(&tale), cost::<engines::Bladeink>(&tale)];
    #[cfg(not(feature = "peers"))]
    let peers: [Cost; 0] = [];
    let compare = |work, of: fn(&Cost) -> f64, show: fn(f64) -> String| {
        let beside = peers.each_ref().map(|peer| format!("{} {}", peer.name, show(of(peer))));
        let ratios = peers.each_ref().map(|peer| format!("{:.1}×", of(peer) / of(&ours)));
        row(work, &show(of(&ours)), &beside.join("; "), &ratios.join("; "));
    };
    compare("Source to playable, 100,000 lines in one file", |it| it.load, time);
    compare("Peak heap for that", |it| it.bytes, |bytes| format!("{:.1} MiB", bytes / 1048576.0));
    compare("Playing", |it| it.line, |line| format!("{:.0}k lines/s", 0.001 / line));
    #[cfg(feature = "peers")]
    {
        let compiled = engines::Bladeink::compile(&tale.text(Format::Ink));
        let open = seconds(|| engines::Bladeink::open(&compiled));
        let (beside, ratio) =
            (format!("bladeink {}", time(open)), format!("{:.1}×", open / ours.load));
        row("Loading source, beside opening compiled ink", &time(ours.load), &beside, &ratio);
    }
}

fn reload() {
    let tale = Tale::new(Shape::HundredFiles, size(100_000));
    for format in [Format::Compact, Format::Yarn] {
        let files = tale.files(format);
        let (load, mut engine) = (seconds(|| Cueline::of(files.clone())), Cueline::of(files));
        engine.play(1, &mut |_, _| {});
        let mut edits =
            [tale.edited(), tale.first_file()].map(|it| it.files(format)).into_iter().cycle();
        let reload = seconds(|| edits.next().map(|edit| engine.reload(edit)));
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
    let [ours, bare] =
        [seconds(|| canvas.lay_out(&text, &style)), seconds(|| parley.lay_out(text.as_str()))];
    let (beside, ratio) =
        (format!("parley alone {}", time(bare)), format!("{:.2} of its time", ours / bare));
    row("Laying out a styled line of 200 characters", &time(ours), &beside, &ratio);

    let [still, built_in, formula] = ["", "[wave]", "[written]"].map(|tag| {
        let markup = format!("{tag}{}", drawing::words(2000));
        let mut screen = Screen::showing(&markup, "text.size = 9\nbox.height = 480");
        seconds(|| screen.frame())
    });
    let [built_in, formula] = [built_in - still, formula - still];
    let (beside, ratio) =
        (format!("in Rust {}", time(built_in)), format!("{:.2} of its time", formula / built_in));
    row("What a formula's wave adds to a frame of 2,000 glyphs", &time(formula), &beside, &ratio);

    let mut screen = Screen::showing(&format!("[wave]{}", drawing::styled_markup()), "");
    for work in ["A steady frame", "A frame with no conversation"] {
        let allocations = heap(|| (0..100).map(|_| screen.frame()).sum::<usize>()).allocations;
        let ours =
            format!("{}, {allocations} allocations in 100", time(seconds(|| screen.frame())));
        row(work, &ours, "", "");
        screen.clear();
    }
}
