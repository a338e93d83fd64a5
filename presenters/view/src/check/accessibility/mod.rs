//! Finds what some players could not see, hear or keep up with.

mod alternatives;
mod contrast;
mod effects;
mod lines;
mod looks;
mod timing;

use std::collections::HashSet;

use cueline::tools::{proofs, undescribed_staging};
use cueline::{Code, Diagnostic, Manifest, Project};

use crate::math::vec2;
use crate::panel::PanelContext;
use crate::{Preferences, Theme, Viewport};

/// The least size of text, in logical pixels.
const LEAST_SIZE: f32 = 12.0;

/// Goes through every line in every locale, under each theme of the project's. Warns of contrast
/// under 4.5 to 1, small text, what is cut off at 200%, flashing, too little time to read, and
/// sprites and sounds that have no words.
pub fn accessibility(project: &Project) -> Vec<Diagnostic> {
    let named = project.manifest().theme();
    let is_other = |path: &&str| Some(*path) != named && is_own_theme(project, path);
    let others = Theme::paths(project).filter(is_other);
    // A theme that only serves as the base of others is never on screen by itself.
    let bases = Vec::from_iter(Theme::paths(project).filter_map(|it| looks::base_of(project, it)));
    let others = others.filter(|path| !bases.iter().any(|base| base == path));
    let mut found = Vec::new();
    for path in [named].into_iter().chain(others.map(Some)) {
        // What is wrong with a theme's file is reported when it is read.
        let Ok((theme, _)) = path.map_or_else(|| Theme::of(project), |it| Theme::at(project, it))
        else {
            continue;
        };
        let mut own = under_theme(project, &theme, path);
        if let Some(path) = path.filter(|_| path != named) {
            let is_new = |it: &Diagnostic| !found.contains(it);
            own.retain(is_new);
            for problem in own.iter_mut().filter(|problem| problem.file != path) {
                problem.message += &format!(", under `{path}`");
            }
        }
        found.append(&mut own);
    }
    found
}

/// Whether a file that has some of a theme's keys is a theme of this project. A game's own data has
/// other keys too, and a folder with a manifest is another project.
fn is_own_theme(project: &Project, path: &str) -> bool {
    let mut manifests =
        path.match_indices('/').map(|(end, _)| [&path[..=end], Manifest::FILE].concat());
    let is_clean = |found: &[Diagnostic]| found.iter().all(|it| it.code != Code::UnknownKey);
    path != Manifest::FILE
        && !manifests.any(|manifest| project.source(&manifest).is_some())
        && Theme::at(project, path).is_ok_and(|(_, warnings)| is_clean(&warnings))
}

fn under_theme(project: &Project, theme: &Theme, path: Option<&str>) -> Vec<Diagnostic> {
    let (story, source) = (project.story(), project.manifest().locale());
    let others = story.locales().into_iter().filter(|locale| *locale != source);
    let (mut context, mut found) = (PanelContext::default(), Vec::new());
    context.canvas.use_assets(project);
    for locale in [source].into_iter().chain(others) {
        let own = theme.in_locale(story.locale_chain(locale).iter().map(String::as_str));
        context.apply_theme(own.clone());
        let window = Window::smallest(project, &mut context);
        looks::check(project, path, locale, window, &mut context, &mut found);
        let all = proofs(project, locale);
        for proof in all.iter().flat_map(|proof| proof.wordings()) {
            lines::check(proof, window, &mut context, &mut found);
            timing::check(proof, &context.theme, &mut found);
            alternatives::check(proof, &context.theme.look, &mut found);
        }
    }
    found.extend(alternatives::phrases(project, theme, path));
    found.extend(undescribed_staging(project, |name| theme.look.captions.contains_key(name)));
    found.extend(doubled(project, theme));
    let mut seen = HashSet::new();
    found.retain(|it| seen.insert((it.file.clone(), it.line, it.message.clone())));
    found
}

/// What is cut off when the player doubles the size of text. A line only takes more pages.
fn doubled(project: &Project, theme: &Theme) -> impl Iterator<Item = Diagnostic> {
    let doubled = Preferences { text_scale: 2.0, ..Preferences::default() }.over(theme.clone());
    let cut_off = super::fit(project, &doubled).into_iter().filter(|it| it.code == Code::Overflow);
    cut_off.map(|mut problem| {
        problem.code = Code::EnlargedOverflow;
        problem.message.insert_str(0, "with text at 200%, ");
        problem
    })
}

/// The window of the manifest's in which a theme is smallest.
#[derive(Clone, Copy)]
struct Window {
    size: (u32, u32),
    /// Its logical pixels to one of the theme's units.
    zoom: f32,
}

impl Window {
    fn smallest(project: &Project, context: &mut PanelContext) -> Self {
        let windows = project.manifest().windows().iter().map(|&(width, height)| {
            context.fit_window(Viewport::new(vec2(width as f32, height as f32), 1.0));
            Self { size: (width, height), zoom: width as f32 / context.canvas.viewport().size.x }
        });
        windows.min_by(|a, b| a.zoom.total_cmp(&b.zoom)).unwrap_or(Self { size: (0, 0), zoom: 1.0 })
    }

    /// What is wrong with text of a size in the theme's units, as the end of a sentence.
    fn smallness(self, size: f32) -> Option<String> {
        let (pixels, (width, height)) = (size * self.zoom, self.size);
        (pixels < LEAST_SIZE - 0.05)
            .then(|| format!("is {pixels:.1} pixels at {width}x{height}, under {LEAST_SIZE}"))
    }
}
