//! Lays out everything that a player may be shown.

use std::collections::HashSet;
use std::ops::ControlFlow;

use cueline::tools::{Proof, Shown, proofs};
use cueline::{Code, Diagnostic, Line, Project, Severity};

use crate::math::vec2;
use crate::panel::{Misfit, PanelContext, misfits};
use crate::{Shape, Theme, Viewport};

/// Lays out every line and menu in every locale, at each window size of the manifest's. Warns of
/// what takes more pages than the theme allows, what is cut off, and each character that no font has.
///
/// A speaker's line is tried in a bubble as well as in the box, unless the theme or the line settles it.
pub fn fit(project: &Project, theme: &Theme) -> Vec<Diagnostic> {
    fit_until(project, theme, || ControlFlow::Continue(()))
}

/// What [`fit`] has found by the time that `watch`, which is asked before each line, stops it.
#[doc(hidden)]
pub fn fit_until(
    project: &Project,
    theme: &Theme,
    watch: impl Fn() -> ControlFlow<()>,
) -> Vec<Diagnostic> {
    let (story, source) = (project.story(), project.manifest().locale());
    let others = story.locales().into_iter().filter(|locale| *locale != source);
    let (mut context, mut found) = (PanelContext::default(), Vec::new());
    let original = theme.in_locale([source]);
    for locale in [source].into_iter().chain(others) {
        let own = theme.in_locale(story.locale_chain(locale).iter().map(String::as_str));
        let all = proofs(project, locale);
        let before = [None].into_iter().chain(all.iter().map(Some));
        let mut proofs = Vec::from_iter(all.iter().zip(before));
        proofs.retain(|(proof, _)| locale == source || proof.is_translated || own != original);
        // This also forgets which characters have been reported, since the fonts may be others.
        context.canvas.use_assets(project);
        context.apply_theme(own.clone());
        let mut seen = HashSet::new();
        for (width, height) in project.manifest().windows() {
            context.fit_window(Viewport { size: vec2(*width as f32, *height as f32), scale: 1.0 });
            let circumstances = format!("in `{locale}` at {width}x{height}");
            for (index, (proof, before)) in proofs.iter().enumerate() {
                if watch().is_break() {
                    return found;
                }
                let problems = proof
                    .wordings()
                    .flat_map(|it| problems(it, *before, &circumstances, &mut context));
                // What is wrong with a line in several windows is said for the first.
                found.extend(problems.filter(|it| {
                    it.code == Code::MissingGlyph || seen.insert((index, it.code, it.location()))
                }));
            }
        }
    }
    found
}

/// `before` is what stands before `proof` in the scripts.
fn problems(
    proof: &Proof<'_>,
    before: Option<&Proof<'_>>,
    circumstances: &str,
    context: &mut PanelContext,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let menu = if let Shown::Menu(menu) = &proof.shown { Some(menu) } else { None };
    let (line, is_paged) = (proof.shown.line(), matches!(proof.shown, Shown::Line(_)));
    // A menu with no prompt is at the foot of the column that the line before it is in.
    let followed = before.and_then(|before| match &before.shown {
        Shown::Line(above) if menu.is_some() && line.text().is_empty() => {
            let is_same_node = (above.script(), above.node()) == (line.script(), line.node());
            Some(shapes(above, &context.theme)).filter(|it| is_same_node && it[0].is_column())
        }
        _ => None,
    });
    for shape in followed.unwrap_or_else(|| shapes(line, &context.theme)) {
        let (panel, other_way) = match shape {
            Shape::Box => ("the box", "give the theme's box more room"),
            Shape::Bubble => ("a bubble", "show it in the box with `view=box` or `screen.layout`"),
            Shape::Log => ("the log", "give the theme's log more width"),
            Shape::Chat => ("the chat", "give the theme's chat more width"),
        };
        for misfit in misfits(line, is_paged, menu, *shape, context) {
            let (code, what) = match misfit {
                Misfit::Pages { needed, allowed } => (
                    Code::TooManyPages,
                    format!("this takes {needed} pages, and the theme allows {allowed},"),
                ),
                Misfit::Name => (Code::Overflow, "the speaker's name is cut off".into()),
                Misfit::Ruby => (Code::Overflow, "some ruby is wider than a row".into()),
                Misfit::Prompt => (Code::Overflow, "the prompt is cut off".into()),
                Misfit::Option(row) => (Code::Overflow, format!("option {} is cut off", row + 1)),
            };
            let message = format!("{what} in {panel} {circumstances}");
            let warning = match misfit {
                Misfit::Option(row) => proof.warning_at_option(row, code, message),
                _ => proof.diagnostic(Severity::Warning, code, message),
            };
            found.push(warning.with_help(format!("shorten it, or {other_way}")));
        }
    }
    let missing =
        context.canvas.take_problems().filter(|problem| problem.code == Code::MissingGlyph);
    found.extend(missing.map(|it| proof.diagnostic(it.severity, it.code, it.message)));
    found
}

/// What a line may be shown in, whoever is in the scene.
pub(super) fn shapes(line: &Line, theme: &Theme) -> &'static [Shape] {
    match [false, true].map(|is_present| Shape::of(line, cueline::Stage::MAIN, theme, is_present)) {
        [Shape::Box, Shape::Bubble] => &[Shape::Box, Shape::Bubble],
        [Shape::Box, _] => &[Shape::Box],
        [Shape::Bubble, _] => &[Shape::Bubble],
        [Shape::Log, _] => &[Shape::Log],
        [Shape::Chat, _] => &[Shape::Chat],
    }
}
