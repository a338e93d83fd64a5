//! The gallery's scene in seven languages: against the manual's picture, and against Chromium.

use std::cell::RefCell;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use cueline::{Color, Direction, Project, RichText, Stage};
use cueline_view::math::{Vec2, vec2};
use cueline_view::{
    Canvas, Dialogue, Measure, Part, Presses, Screenshot, Shape, TextStyle, Theme, Viewport, check,
};

use crate::pictures::{assert_looks_like, sheet_of, write};
use crate::stage::gallery;

const LOCALES: [&str; 7] = ["ar", "he", "th", "hi", "ko", "zh-Hans", "ja"];
const WINDOW: Viewport = Viewport::new(vec2(400.0, 320.0), 1.0);

fn project() -> Project {
    Project::load(gallery().join("languages")).unwrap()
}

/// Plays the scene, and calls `each` at its box, its bubble and its menu.
fn play(dialogue: &mut Dialogue, locale: &str, mut each: impl FnMut(&mut Dialogue)) {
    dialogue.set_locale(Some(locale));
    dialogue.play("ferry", &mut ()).unwrap();
    for step in 0..3 {
        let mut presses = Presses::default();
        presses.advance = step > 0;
        dialogue.presenter_mut().actors_mut().place("pim", vec2(200.0, 290.0));
        dialogue.update(Duration::ZERO, &presses, WINDOW, &mut ());
        dialogue.update(Duration::from_secs(5), &Presses::default(), WINDOW, &mut ());
        dialogue.paint();
        each(dialogue);
    }
}

#[test]
fn the_scene_fits_and_has_all_its_letters() {
    let project = project();
    assert_eq!(check::fit(&project, &Theme::of(&project).unwrap().0), []);
}

#[test]
fn the_picture_of_each_language() {
    let mut tiles = Vec::new();
    for locale in LOCALES {
        play(&mut Dialogue::new(project()).unwrap(), locale, |dialogue| {
            let tile = tiles.push_mut(dialogue.paint().screenshot(Color::rgb(0x6d84a3)));
            // The top of the window is empty.
            tile.pixels.drain(..135 * tile.size[0]);
            tile.size[1] -= 135;
        });
    }
    assert_looks_like("languages", &sheet_of(&tiles, 3));
}

/// One text as a panel sets it.
struct Sample {
    text: RichText,
    files: Vec<String>,
    size: f32,
    width: f32,
}

/// The texts of the box, the bubble and the menu, each at the width that its panel leaves it.
fn samples(locale: &str) -> Vec<Sample> {
    let (mut dialogue, mut samples) = (Dialogue::new(project()).unwrap(), Vec::new());
    let room = Rc::new(RefCell::new(0.0));
    let seen = room.clone();
    dialogue.presenter_mut().measure(Part::Text, move |measuring, _| {
        // A bubble is no wider than the theme's `bubble.max_width`, less its padding and caret.
        *seen.borrow_mut() = if measuring.shape == Shape::Box { measuring.room.x } else { 190.0 };
        Measure::default()
    });
    play(&mut dialogue, locale, |dialogue| {
        let (view, width) = (dialogue.view(Stage::MAIN).unwrap(), *room.borrow());
        let files = dialogue.presenter().font_files();
        let mut add = |text: &RichText, size, width| {
            samples.push(Sample { text: text.clone(), files: files.to_vec(), size, width });
        };
        if let Some((menu, _)) = view.menu() {
            add(menu.prompt.text(), 18.0, width);
            menu.options.iter().for_each(|option| add(&option.text, 16.0, width - 16.0 * 1.6));
        } else {
            add(view.line().unwrap().0.text(), 18.0, width);
        }
    });
    samples
}

/// The room of a sample on the page, in pixels. Both renderings are at twice the panel's size.
const CELL: [usize; 2] = [760, 400];
const ZOOM: f32 = 2.0;
const MARGIN: f32 = 8.0;
/// Room enough for ruby, so that neither side has to add any.
const LINE_HEIGHT: f32 = 2.25;

fn ours(sample: &Sample, canvas: &mut Canvas) -> Screenshot {
    canvas.begin(Viewport::new(vec2(CELL[0] as f32, CELL[1] as f32), 1.0));
    let style = TextStyle {
        size: sample.size * ZOOM,
        line_height: LINE_HEIGHT,
        color: Color::rgb(0),
        font: canvas.font(&sample.files),
        width: Some(sample.width * ZOOM),
        ..TextStyle::default()
    };
    let mut block = canvas.lay_out(&sample.text, &style);
    canvas.text(&mut block, Vec2::splat(MARGIN), 0.0);
    canvas.screenshot(Color::rgb(0xffffff))
}

/// The face of the gallery's collection for a locale, as a file. Chromium takes only a collection's first.
fn face_file(file: &str, language: &str, folder: &Path) -> PathBuf {
    let mut bytes = std::fs::read(gallery().join("languages").join(file)).unwrap();
    if let Some(face) = ["ja", "ko", "zh"].iter().position(|it| *it == language) {
        bytes.copy_within(12 + 4 * face..16 + 4 * face, 12);
    }
    let path = folder.join(format!("{language}-{}", file.replace('/', "-")));
    std::fs::write(&path, bytes).unwrap();
    path
}

fn html(sample: &Sample, index: usize, folder: &Path) -> String {
    let Sample { text, files, size, width } = sample;
    let (locale, mut page) = (text.locale().unwrap(), String::from("<style>"));
    for (nth, file) in files.iter().enumerate() {
        let path = face_file(file, locale.language(), folder);
        let name = path.file_name().unwrap().display();
        write!(page, "@font-face {{ font-family: f{index}-{nth}; src: url({name}) }}").unwrap();
    }
    let (mut words, mut done) = (String::new(), 0);
    for ruby in text.ruby() {
        let (before, base) = (text.slice(done..ruby.graphemes.start), ruby.graphemes.clone());
        write!(words, "{before}<ruby>{}<rt>{}</rt></ruby>", text.slice(base), ruby.reading)
            .unwrap();
        done = ruby.graphemes.end;
    }
    let direction = if locale.direction() == Direction::RightToLeft { "rtl" } else { "ltr" };
    format!(
        "{page}</style><p lang={locale} dir={direction} style='top: {}px; width: {}px; \
         font: {}px/{LINE_HEIGHT} f{index}-0, f{index}-1'>{words}{}</p>",
        (index * CELL[1]) as f32,
        width * ZOOM,
        size * ZOOM,
        text.slice(done..text.len()),
    )
}

/// What CSS needs in order to ask for our rules.
const RULES: &str = "<!doctype html><meta charset=utf-8><style>
p { position: absolute; left: 0; margin: 8px; text-rendering: geometricPrecision;
    line-break: strict; overflow-wrap: anywhere; text-spacing-trim: space-all;
    text-autospace: no-autospace; font-feature-settings: 'liga' 0, 'clig' 0 !important }
rt:lang(zh) { padding: 0 0.125em }
p:lang(ko) { word-break: keep-all }
</style>";

fn chromiums(samples: &[Sample]) -> Vec<Screenshot> {
    let folder = tempfile::tempdir().unwrap();
    let paragraphs = samples.iter().enumerate().map(|(at, it)| html(it, at, folder.path()));
    std::fs::write(
        folder.path().join("page.html"),
        RULES.to_owned() + String::from_iter(paragraphs).as_str(),
    )
    .unwrap();
    let output = std::process::Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--hide-scrollbars"])
        .args(["--disable-background-networking", "--disable-component-update", "--no-first-run"])
        .args(["--font-render-hinting=none", "--disable-lcd-text", "--virtual-time-budget=5000"])
        .arg("--host-resolver-rules=MAP * ~NOTFOUND")
        .args(["--user-data-dir=profile", "--screenshot=page.png"])
        .arg(format!("--window-size={},{}", CELL[0], CELL[1] * (samples.len() + 1)))
        .arg(folder.path().join("page.html"))
        .current_dir(&folder)
        .output()
        .expect("Chromium is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let page =
        Screenshot::from_png(&std::fs::read(folder.path().join("page.png")).unwrap()).unwrap();
    let mut blank = page.clone();
    (blank.size, blank.pixels) = (CELL, Vec::new());
    let cells = page.pixels.chunks(CELL[0] * CELL[1]).take(samples.len());
    let cell = |pixels: &[[u8; 4]]| {
        let mut cell = blank.clone();
        cell.pixels = pixels.to_vec();
        cell
    };
    cells.map(cell).collect()
}

/// The dark pixels of either picture that have no ink within 2 pixels in the other.
fn strays(one: &Screenshot, other: &Screenshot) -> usize {
    let [width, height] = CELL;
    let count = |from: &Screenshot, to: &Screenshot| {
        let is_stray = |at: &usize| {
            let near = |at: usize, end: usize| at.saturating_sub(2)..(at + 3).min(end);
            let has_ink =
                |y: usize| near(at % width, width).any(|x| to.pixels[y * width + x][0] < 200);
            from.pixels[*at][0] < 100 && !near(at / width, height).any(has_ink)
        };
        (0..width * height).filter(is_stray).count()
    };
    count(one, other) + count(other, one)
}

/// The rows of a pair of pictures that have ink, with a margin.
fn cropped(pair: [&Screenshot; 2]) -> Screenshot {
    let mut both = sheet_of(&pair.map(Screenshot::clone), 2);
    let last = both.pixels.iter().rposition(|pixel| pixel[0] < 200).unwrap() / both.size[0];
    both.size[1] = (last + 4).min(both.size[1]);
    both.pixels.truncate(both.size[0] * both.size[1]);
    both
}

#[test]
#[ignore = "needs Chromium"]
fn chromium_agrees_on_the_order_the_forms_and_the_breaks() {
    let mut samples = Vec::from_iter(LOCALES.into_iter().flat_map(samples));
    // The longest text of each language is tried at other widths too.
    let narrower = samples.iter().step_by(5).flat_map(|Sample { text, files, size, .. }| {
        [250.0, 290.0, 330.0].map(|width| Sample {
            text: text.clone(),
            files: files.clone(),
            size: *size,
            width,
        })
    });
    samples.extend(Vec::from_iter(narrower));
    let mut canvas = Canvas::new();
    canvas.use_assets(&project());
    let own = Vec::from_iter(samples.iter().map(|sample| ours(sample, &mut canvas)));
    // A page of more would be past the limit on pictures.
    let theirs = Vec::from_iter(samples.chunks(19).flat_map(chromiums));
    let pairs = own.iter().zip(&theirs).map(|(one, other)| cropped([one, other]));
    for (name, pairs) in [
        ("chromium", Vec::from_iter(pairs.clone().take(35))),
        ("chromium-widths", pairs.skip(35).collect()),
    ] {
        let mut sheet = pairs[0].clone();
        sheet.size[1] = pairs.iter().map(|pair| pair.size[1]).sum();
        sheet.pixels = pairs.into_iter().flat_map(|pair| pair.pixels).collect();
        write(&sheet, &Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png")));
    }
    let counts = samples.iter().zip(own.iter().zip(&theirs));
    let counts = counts.map(|(it, (one, other))| (strays(one, other), it.width, it.text.as_str()));
    assert_eq!(Vec::from_iter(counts.filter(|(strays, ..)| *strays > 0)), []);

    // The comparison does see a wrong direction, a wrong regional form and a wrong break.
    for (index, tag, narrower) in [(5, "en", 0.0), (25, "ja", 0.0), (10, "th", 60.0)] {
        let Sample { text, files, size, width } = &samples[index];
        let text = text.clone().with_locale(cueline::Locale::parse(tag));
        let wrong = Sample { text, files: files.clone(), size: *size, width: width - narrower };
        assert!(strays(&ours(&wrong, &mut canvas), &theirs[index]) > 0, "{tag}");
    }
}
