//! The effects, pictures, frames and sounds that scripts name.

use std::collections::BTreeSet;

use cueline::tools::{Proof, proofs};
use cueline::{BeatKind, Code, Diagnostic, Line, Project, RichText, Severity, Speaker, Stage, Tag};

use crate::Theme;
use crate::assets::path_of;
use crate::assets::sounds::{ArchiveMembers, sound_paths, voice_folders};
use crate::effects::{BuiltIn, NAMES};
use crate::panel::{face_path, portrait_key};
use crate::theme::Look;

/// Warns of each effect, view, position, portrait, sprite, frame and sound that a script names and
/// nothing provides, and of each speaker that only the theme names.
///
/// A project with no theme and no assets is taken to draw its own portraits and frames.
pub fn references(project: &Project, theme: &Theme) -> Vec<Diagnostic> {
    let (manifest, locale) = (project.manifest(), project.manifest().locale());
    let assets: BTreeSet<_> = crate::assets::by_path(project).into_keys().collect();
    let (theme, effects) = (theme.in_locale([locale]), manifest.effects().collect());
    let has_look = manifest.theme().is_some() || !assets.is_empty();
    let (members, mut found) = (ArchiveMembers::of(project), Vec::new());
    let mut speakers = BTreeSet::new();
    for proof in proofs(project, locale) {
        let line = proof.shown.line();
        let look = theme.styled(theme.style_of(line, Stage::MAIN));
        let mut check =
            Check { proof: &proof, look, assets: &assets, effects: &effects, found: Vec::new() };
        for shown in proof.wordings().map(|it| &it.shown) {
            let options = shown.options().iter().map(|option| &option.text);
            for text in options.chain([shown.line().text()]) {
                let tags = text.runs().iter().flat_map(|run| run.style.effects());
                tags.for_each(|it| check.effect(it));
                check.pictures_and_sounds(text, &theme.look.font.sprites);
            }
            // A reason is shown without its effects.
            for reason in shown.options().iter().filter_map(|option| option.reason.as_ref()) {
                check.pictures_and_sounds(reason, &theme.look.font.sprites);
            }
        }
        check.placement(line);
        speakers.extend(line.speaker().into_iter().flat_map(Speaker::keys).map(str::to_owned));
        if has_look {
            check.portrait(line);
            check.frame(line);
        }
        let shape = crate::Shape::of(line, Stage::MAIN, theme, false);
        let column = theme.styled(theme.stage_style(Stage::MAIN.into())).column(shape);
        if let Some(path) = column.picture_path(line).filter(|_| shape.is_column()) {
            check.file(Code::Missing, line.meta().text("picture").unwrap_or_default(), &[path]);
        }
        let folders = voice_folders(&look.sound.voices, [locale], project.story());
        if let Some(clip) = line.voice().filter(|clip| members.find(clip).is_none()) {
            check.sound(&folders, clip);
        }
        found.append(&mut check.found);
    }
    // Bare scripts, as from another tool, have their media elsewhere, and no theme for ChatMapper's emphasis.
    if !has_look && !manifest.describes_game() {
        let is_emphasis =
            |it: &Diagnostic| matches!(it.subject(), Some("em1" | "em2" | "em3" | "em4"));
        for problem in
            found.iter_mut().filter(|it| it.code == Code::UnknownSound || is_emphasis(it))
        {
            problem.severity = Severity::Note;
        }
    }
    found.extend(super::speakers::unknown(project, speakers));
    found
}

struct Check<'a> {
    proof: &'a Proof<'a>,
    look: &'a Look,
    assets: &'a BTreeSet<String>,
    /// Those that the manifest says the game provides, in lower case.
    effects: &'a BTreeSet<String>,
    found: Vec<Diagnostic>,
}

impl Check<'_> {
    /// Warns, once for this line, that nothing provides `name`. One of `known` may have been meant.
    fn warn<'k>(
        &mut self,
        code: Code,
        name: &str,
        message: String,
        help: Option<String>,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        if self.found.iter().all(|known| known.message != message) {
            let problem = self.proof.warning_at_word(name, code, message);
            self.found.push(problem.with_any_help(help).with_suggestion(name, known));
        }
    }

    fn placement(&mut self, line: &Line) {
        let position = line.meta().get("position").map(ToString::to_string);
        let asked = [
            ("view", line.view(), super::VIEWS),
            ("position", position.as_deref(), &["top", "center", "centre", "bottom"]),
        ];
        for (what, name, known) in asked {
            if let Some(name) = name.filter(|name| !known.contains(name)) {
                let help = format!(
                    "the presenters have {}; if the game has its own, allow `unknown-view`",
                    known.join(", ")
                );
                self.warn(
                    Code::UnknownView,
                    name,
                    format!("`{name}` is no {what}"),
                    Some(help),
                    known.iter().copied(),
                );
            }
        }
    }

    fn effect(&mut self, tag: &Tag) {
        let (name, formulas) = (tag.name(), &self.look.formulas);
        // `<anim:none>` says that there is none.
        if name == "none"
            || (name.eq_ignore_ascii_case("ruby") && tag.value().is_some())
            || crate::text::link_id(tag).is_some()
            || BuiltIn::of(tag).is_some()
            || formulas.contains_key(name)
            || self.effects.contains(&name.to_lowercase())
        {
            return;
        }
        if let Some(way) = tag.value().filter(|_| ["appear", "vanish"].contains(&name)) {
            return self.warn(
                Code::UnknownEffect,
                &way,
                format!("`{way}` is no way to {name}"),
                None,
                [],
            );
        }
        let known = formulas.keys().chain(self.effects).map(String::as_str).chain(NAMES);
        let help =
            format!("define it in the theme or the manifest, or write `\\[{name}\\]` to show it");
        self.warn(
            Code::UnknownEffect,
            name,
            format!("nothing defines the effect `{name}`"),
            Some(help),
            known,
        );
    }

    fn pictures_and_sounds(&mut self, text: &RichText, sprites: &str) {
        for sprite in text.runs().iter().filter_map(|run| run.style.sprite()) {
            self.file(Code::Missing, sprite, &[path_of(sprites, sprite, ".png")]);
        }
        for name in markers(text, "sfx") {
            self.sound(std::slice::from_ref(&self.look.sound.folder), &name);
        }
    }

    fn portrait(&mut self, line: &Line) {
        let Some(key) = portrait_key(line, self.look) else { return };
        let first = line.expression().map(str::to_owned);
        for face in [first].into_iter().chain(markers(line.text(), "expression").map(Some)) {
            let path = face_path(line, key, face.as_deref(), self.look);
            self.file(Code::UnknownPortrait, face.as_deref().unwrap_or(key), &[path]);
        }
    }

    fn frame(&mut self, line: &Line) {
        let known = || self.look.chrome.keys().map(String::as_str).chain(["default", "none"]);
        if let Some(name) = line.meta().text("chrome").filter(|name| known().all(|it| it != *name))
        {
            let message = format!("the theme has no `[chrome.{name}]`");
            self.warn(Code::UnknownFrame, name, message, None, known());
        }
    }

    fn sound(&mut self, folders: &[String], name: &str) {
        self.file(Code::UnknownSound, name, &Vec::from_iter(sound_paths(folders, name)));
    }

    /// Warns unless the project has one of the files that `name` stands for. The last is the usual one.
    fn file(&mut self, code: Code, name: &str, paths: &[String]) {
        let is_missing = !paths.iter().any(|path| self.assets.contains(path));
        let Some(usual) = paths.last().filter(|_| is_missing) else { return };
        let message = format!("there is no file `{usual}`");
        if self.found.iter().any(|known| known.message == message) {
            return;
        }
        let assets = || self.assets.iter().map(String::as_str);
        let around = paths.iter().filter_map(|path| path.rsplit_once(name));
        let names = around.flat_map(|(before, after)| {
            assets().filter_map(move |asset| asset.strip_prefix(before)?.strip_suffix(after))
        });
        // The first suggestion gives the fix, in the script's words, and the second names the file.
        let problem = self.proof.warning_at_word(name, code, message);
        self.found.push(problem.with_suggestion(name, names).with_suggestion(usual, assets()));
    }
}

/// The value of each marker of this name.
pub(super) fn markers(text: &RichText, name: &str) -> impl Iterator<Item = String> {
    text.beats().iter().filter_map(move |beat| match &beat.kind {
        BeatKind::Marker(tag) if tag.name() == name => tag.value(),
        _ => None,
    })
}
