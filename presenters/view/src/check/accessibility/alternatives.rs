//! Sprites, sounds and announcements that have no words for some player.

use cueline::tools::Proof;
use cueline::{Code, Diagnostic, Locale, Project, Severity};

use crate::Theme;
use crate::check::references::markers;
use crate::theme::{Look, Phrases};

pub(super) fn check(proof: &Proof<'_>, look: &Look, found: &mut Vec<Diagnostic>) {
    let mut warn = |code, name: &str, what: &str, table: &str| {
        let help =
            format!("add `{name} = \"…\"` to the theme's `[{table}]`, or `\"\"` if it needs none");
        let problem = proof.diagnostic(Severity::Warning, code, format!("`{name}` is a {what}"));
        found.push(problem.with_help(help));
    };
    let picture = proof.shown.line().meta().get("picture").map(ToString::to_string);
    if let Some(name) = picture.filter(|name| !look.alt.contains_key(name)) {
        warn(Code::NoAltText, &name, "picture with no alt text", "alt");
    }
    let options = proof.shown.options().iter().flat_map(|it| [Some(&it.text), it.reason.as_ref()]);
    for text in options.flatten().chain([proof.shown.line().text()]) {
        let sprites = text.runs().iter().filter_map(|run| run.style.sprite());
        for name in sprites.filter(|name| !look.alt.contains_key(*name)) {
            warn(Code::NoAltText, name, "sprite with no alt text", "alt");
        }
        for name in markers(text, "sfx").filter(|name| !look.captions.contains_key(name)) {
            warn(Code::NoCaption, &name, "sound with no caption", "captions");
        }
    }
}

/// Warns if a player of another language would hear the phrases of self-voicing in English.
pub(super) fn phrases(project: &Project, theme: &Theme, path: Option<&str>) -> Option<Diagnostic> {
    let (story, source) = (project.story(), project.manifest().locale());
    let is_english = |locale: &&str| Locale::parse(locale).is_none_or(|it| it.language() == "en");
    let mut foreign = story.locales().into_iter().chain([source]).filter(|it| !is_english(it));
    let locale = foreign.find(|locale| {
        let own = &theme.in_locale(story.locale_chain(locale).iter().map(String::as_str)).look;
        let is_translated = own.phrases.translate && *locale != source;
        !is_translated && own.phrases.texts() == Phrases::default().texts()
    })?;
    let message = format!("in `{locale}`, self-voicing says its own phrases in English");
    let problem = super::looks::at_key(
        project,
        path,
        &[Vec::new()],
        "phrases",
        Code::MissingTranslation,
        message,
    );
    Some(
        problem.with_help("write them in the theme's `[phrases]`, or set `translate = true` there"),
    )
}
