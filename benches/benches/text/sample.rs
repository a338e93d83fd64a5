//! The texts to time, and a presenter in their project's theme.

use cueline::tools::{Proof, Shown, proofs};
use cueline::{Director, Pace, Project, RichText, graphemes};
use cueline_benches::drawing::{self, FRAME};
use cueline_presenters::{Canvas, Presenter, Presses, TextStyle, Theme};

/// In graphemes: a bark, a line, a paragraph and a page.
const LENGTHS: [usize; 4] = [12, 60, 250, 1500];

pub(crate) struct Sample {
    pub(crate) locale: String,
    pub(crate) text: RichText,
}

/// Every line of a project in a locale, with its place.
pub(crate) fn lines<'a>(project: &'a Project, locale: &str) -> Vec<Proof<'a>> {
    let is_line = |it: &Proof<'_>| matches!(&it.shown, Shown::Line(it) if !it.text().is_empty());
    proofs(project, locale).into_iter().filter(is_line).collect()
}

/// The gallery's scene in English, Japanese and Arabic, repeated to each length.
pub(crate) fn ours() -> (Project, Vec<Sample>) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../presenters/gallery/languages");
    let (project, mut samples) = (Project::load(folder).unwrap(), Vec::new());
    for locale in ["en", "ja", "ar"] {
        let lines = lines(&project, locale);
        let words =
            String::from_iter(lines.iter().map(|it| format!("{} ", it.shown.line().text())));
        for length in LENGTHS {
            let cut = String::from_iter(
                Vec::from_iter(graphemes(&words)).into_iter().cycle().take(length),
            );
            let text =
                RichText::from(cut.as_str()).with_locale(lines[0].shown.line().text().locale());
            samples.push(Sample { locale: locale.into(), text });
        }
    }
    (project, samples)
}

/// The shortest, the median and the longest line of each locale.
pub(crate) fn of_project(project: Project) -> (Project, Vec<Sample>) {
    let mut samples = Vec::new();
    for locale in project.story().locales() {
        let mut texts =
            Vec::from_iter(lines(&project, locale).iter().map(|it| it.shown.line().text().clone()));
        texts.sort_by_key(RichText::len);
        let mut picked = Vec::from_iter(
            [texts.first(), texts.get(texts.len() / 2), texts.last()].into_iter().flatten(),
        );
        picked.dedup_by_key(|text| text.len());
        samples.extend(
            picked.into_iter().map(|text| Sample { locale: locale.into(), text: text.clone() }),
        );
    }
    (project, samples)
}

/// A presenter with a project's theme, in one locale.
pub(crate) struct Stage(Director, Presenter);

impl Stage {
    pub(crate) fn new(project: &Project, locale: &str) -> Self {
        let mut stage = Self(Director::new(project.clone()), Presenter::new(Theme::default()));
        stage.0.set_locale(Some(locale));
        stage.1.reload(project);
        stage.show(&"Ready".into());
        stage
    }

    pub(crate) fn pace(&self) -> Pace {
        self.1.theme().pace()
    }

    /// Its canvas, and a style with the locale's fonts.
    pub(crate) fn canvas(&mut self) -> (&mut Canvas, TextStyle) {
        let files = self.1.font_files().to_vec();
        let canvas = self.1.canvas_mut();
        let font = canvas.font(&files);
        (canvas, TextStyle { font, ..drawing::line_style() })
    }

    /// The first frame of a line. Returns the number of meshes.
    pub(crate) fn show(&mut self, text: &RichText) -> usize {
        self.0.say(cueline::Stage::MAIN, None, text.clone());
        self.1.update(&mut self.0, FRAME, &Presses::default(), &mut ());
        self.1.paint(&mut self.0).meshes()
    }
}
