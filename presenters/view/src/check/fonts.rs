//! What the theme's fonts cannot draw.

use std::collections::HashSet;

use cueline::tools::{Proof, proofs};
use cueline::{Asset, Code, Diagnostic, Project, RichText, Severity, Stage};

use crate::assets::damage;
use crate::text::{needs_dictionaries, split_family, unspaced_script};
use crate::{Canvas, Font, TextStyle, Theme};

/// Warns of each font of a project's theme that cannot be used as it is named, and of each character
/// in any locale that its fonts cannot draw. Notes each locale that needs the feature `dictionaries`.
///
/// A project without a theme is taken to draw its own text.
pub fn fonts(project: &Project, theme: &Theme) -> Vec<Diagnostic> {
    if project.manifest().theme().is_none() {
        return Vec::new();
    }
    let mut canvas = Canvas::new();
    canvas.use_assets(project);
    theme.font_lists().for_each(|files| _ = canvas.font_of(files));
    // The theme's reader and `damaged_assets` have said which files are absent or damaged.
    let is_named = |path: &str| theme.font_lists().flatten().any(|it| split_family(it).0 == path);
    let is_news = |it: &Diagnostic| match project.assets().find(|asset| asset.path() == it.file) {
        Some(asset) => asset.bytes().is_ok_and(|bytes| damage(&it.file, &bytes).is_none()),
        None => !(is_named(&it.file) && Asset::has_ending(&it.file)),
    };
    let mut found = Vec::from_iter(canvas.take_problems().filter(is_news));
    let (story, source) = (project.story(), project.manifest().locale());
    let others = story.locales().into_iter().filter(|locale| *locale != source);
    let mut tried = Tried::default();
    for locale in [source].into_iter().chain(others) {
        let own = theme.in_locale(story.locale_chain(locale).iter().map(String::as_str));
        canvas.typesetter.apply_theme(&own.look);
        // This forgets which characters have been reported, since the fonts may be others.
        canvas.use_assets(project);
        let mut is_noted = false;
        for proof in proofs(project, locale) {
            let look = own.styled(own.style_of(proof.shown.line(), Stage::MAIN));
            let font = canvas.font_of(&look.font.files);
            for text in proof.wordings().flat_map(texts) {
                if !is_noted && let Some(script) = text.as_str().chars().find_map(unspaced_script) {
                    is_noted = true;
                    let message = format!("in `{locale}`, {}", needs_dictionaries(script));
                    let note = proof.diagnostic(Severity::Note, Code::LineBreaking, message);
                    found.push(note.with_help(HELP));
                }
                if tried.has_new(&text, font) {
                    canvas.lay_out(&text, &TextStyle { font, ..TextStyle::default() });
                }
            }
            let missing = canvas.take_problems().filter(|it| it.code == Code::MissingGlyph);
            found.extend(missing.map(|it| proof.diagnostic(it.severity, it.code, it.message)));
        }
    }
    // An untranslated line lacks the same character in each locale that has fonts of its own.
    let mut seen = HashSet::new();
    found.retain(|problem| seen.insert(problem.clone()));
    found
}

const HELP: &str = "turn it on for cueline-presenters or cueline-view in the game's Cargo.toml, \
                    and then allow `line-breaking`";

/// Every text that a panel shows for a proof.
fn texts(proof: &Proof<'_>) -> Vec<RichText> {
    let line = proof.shown.line();
    let options = proof.shown.options().iter().flat_map(|it| [Some(&it.text), it.reason.as_ref()]);
    let name = line.speaker().map(|speaker| speaker.name().into());
    options.flatten().chain([line.text()]).cloned().chain(name).collect()
}

/// The characters that have been laid out in each font. Few texts have a new one.
#[derive(Default)]
struct Tried(Vec<(Font, HashSet<char, foldhash::fast::RandomState>)>);

impl Tried {
    fn has_new(&mut self, text: &RichText, font: Font) -> bool {
        let known = match self.0.iter().position(|(own, _)| *own == font) {
            Some(index) => &mut self.0[index].1,
            None => &mut self.0.push_mut((font, HashSet::default())).1,
        };
        let before = known.len();
        known.extend(text.as_str().chars());
        known.extend(text.ruby().iter().flat_map(|ruby| ruby.reading.chars()));
        known.len() > before
    }
}
