//! One text laid out alone, with ways to read its rows and its pixels back.

use std::path::Path;

use cueline::{Changes, Color, Diagnostic, Locale, Project, RichText, parse_markup};
use cueline_view::math::{Rect, Vec2, vec2};
use cueline_view::{Canvas, Screenshot, TextBlock, TextStyle, Viewport};

use crate::stage::{gallery, png};

/// The gallery's bitmap font, in which a row is 10 pixels high.
pub(crate) const PIXEL: &str = "font.fnt";

/// The fonts of the tests and of the gallery, each by its name alone, and a red sprite `coin`.
pub(crate) fn font_files() -> Changes {
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fonts");
    let others = ["languages/fonts", "themes/novel", "themes/pixel"].map(|it| gallery().join(it));
    let entries = others.iter().chain([&own]).flat_map(|folder| folder.read_dir().unwrap());
    let assets = entries.map(Result::unwrap).filter_map(|entry| {
        let name = entry.file_name().into_string().unwrap();
        cueline::Asset::has_ending(&name).then(|| (name, std::fs::read(entry.path()).unwrap()))
    });
    let sprite = Changes::new().write("sprites/coin.png", png(8, 0xff0000));
    assets.fold(sprite, |files, (name, bytes)| files.write(&name, bytes))
}

pub(crate) struct Typeset {
    pub(crate) canvas: Canvas,
    pub(crate) style: TextStyle,
    pub(crate) locale: Option<Locale>,
}

/// A text as it came out, with its top left corner at the origin.
pub(crate) struct Proof {
    text: RichText,
    pub(crate) block: TextBlock,
    pub(crate) quads: Vec<Rect>,
    pub(crate) shot: Screenshot,
    pub(crate) problems: Vec<Diagnostic>,
}

impl Typeset {
    /// White text of 20 pixels in these [fonts](font_files).
    pub(crate) fn new(fonts: &[&str]) -> Self {
        Self::among(font_files(), fonts)
    }

    pub(crate) fn among(files: Changes, fonts: &[&str]) -> Self {
        let mut canvas = Canvas::new();
        canvas.use_assets(&Project::new(files).unwrap());
        let style = TextStyle { size: 20.0, font: canvas.font(fonts), ..TextStyle::default() };
        Self { canvas, style, locale: None }
    }

    pub(crate) fn locale(self, tag: &str) -> Self {
        Self { locale: Locale::parse(tag), ..self }
    }

    pub(crate) fn width(mut self, width: f32) -> Self {
        self.style.width = Some(width);
        self
    }

    pub(crate) fn proof(&mut self, markup: &str) -> Proof {
        let text = parse_markup(markup).0.with_locale(self.locale);
        self.canvas.begin(Viewport::new(vec2(320.0, 160.0), 1.0));
        let mut block = self.canvas.lay_out(&text, &self.style);
        self.canvas.text(&mut block, Vec2::ZERO, 0.3);
        Proof {
            text,
            block,
            quads: self.canvas.quads().map(|quad| quad.bounds()).collect(),
            shot: self.canvas.screenshot(Color::rgb(0)),
            problems: self.canvas.take_problems().collect(),
        }
    }
}

impl Proof {
    /// The graphemes that the pointer meets on each row, from left to right. It meets no spaces.
    fn met(&self) -> Vec<Vec<usize>> {
        let row = |y: u16| {
            let points = (0..640u16).map(|x| vec2(f32::from(x) / 2.0, y.into()));
            let mut met = Vec::from_iter(points.filter_map(|at| self.block.grapheme_at(at)));
            met.dedup();
            met
        };
        let mut rows = Vec::from_iter((0..self.block.height() as u16).step_by(4).map(row));
        rows.dedup();
        rows
    }

    /// The text of each row, without the spaces at its ends.
    pub(crate) fn rows(&self) -> Vec<&str> {
        let starts = self.met().into_iter().filter_map(|row| row.into_iter().min());
        let starts = Vec::from_iter(starts.chain([self.text.len()]));
        starts.windows(2).map(|pair| self.text.slice(pair[0]..pair[1]).trim()).collect()
    }

    /// The graphemes of the first row as they stand from left to right, without spaces.
    pub(crate) fn order(&self) -> String {
        self.met()[0].iter().map(|index| self.text.slice(*index..index + 1)).collect()
    }

    /// The brightness of all its pixels together, in pixels.
    pub(crate) fn ink(&self) -> f32 {
        self.shot.pixels.iter().map(|pixel| f32::from(pixel[1]) / 255.0).sum()
    }

    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.shot.pixels == other.shot.pixels
    }

    pub(crate) fn has_colour(&self) -> bool {
        self.shot.pixels.iter().any(|[_, green, blue, _]| green.abs_diff(*blue) > 100)
    }

    pub(crate) fn complaints(&self) -> String {
        self.problems
            .iter()
            .map(|it| format!("{} {}: {}\n", it.code, it.file, it.message))
            .collect()
    }
}
