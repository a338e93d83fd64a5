//! The translations and recordings that a patch leaves behind.

use std::cell::LazyCell;

use foldhash::HashMap;

use super::Comparison;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::path;
use crate::model::line::LineId;
use crate::model::markup::strip_markup;
use crate::model::script::Text;
use crate::project::{Asset, Project};
use crate::story::identity::describe;
use crate::story::{OpKind, Position, Story};

/// A text of one release, with the id under which it is translated.
struct Worded<'a> {
    story: &'a Story,
    at: Position,
    id: String,
    text: &'a Text,
}

impl<'a> Worded<'a> {
    fn at(at: Position, story: &'a Story) -> Option<Self> {
        let text = story.op(at).text().filter(|text| !text.source.is_empty())?;
        Some(Self { story, at, id: LineId::of(text, story.op(at).key).to_string(), text })
    }

    /// The clip that its line names, or else its own id.
    fn clip(&self) -> (&str, bool) {
        match &self.story.op(self.at).kind {
            OpKind::Line(line) if let Some(voice) = &line.hints().voice => (voice, true),
            _ => (&self.id, false),
        }
    }

    /// What an actor says of it.
    fn spoken(&self) -> Option<String> {
        Some(strip_markup(&describe(self.at, self.story)?.words))
    }
}

/// A project's sounds, by their names without folder or ending.
fn clips(project: &Project) -> HashMap<String, Asset> {
    let sounds = project
        .assets()
        .filter(|it| [".ogg", ".wav"].iter().any(|ending| path::ends_with(it.path(), ending)));
    sounds.map(|sound| (stem(sound.path()).to_owned(), sound)).collect()
}

fn stem(clip: &str) -> &str {
    let name = path::file_name(clip);
    name.rsplit_once('.').filter(|_| Asset::has_ending(name)).map_or(name, |(stem, _)| stem)
}

pub(super) fn compare(
    comparison: &Comparison<'_>,
    projects: [&Project; 2],
    findings: &mut Vec<Diagnostic>,
) {
    let Comparison { old, new, carry, .. } = *comparison;
    let clips = LazyCell::new(|| projects.map(clips));
    for step in comparison.all_steps() {
        let Some(now) = carry.partner(step.id) else { continue };
        let (before, after) = (old.op(step.at), new.op(now.at));
        if before.key == after.key
            && before.text().map(|it| &it.source) == after.text().map(|it| &it.source)
        {
            continue;
        }
        let Some((was, now)) = Worded::at(step.at, old).zip(Worded::at(now.at, new)) else {
            continue;
        };
        let mut report = |code, message: String, help: &str| {
            let finding =
                new.unit(now.at).diagnostic(Severity::Warning, code, now.text.span, message);
            findings.push(finding.with_help(help).with_subject(&now.id));
        };
        let (stale, detached) = left_behind(&was, &now);
        if !stale.is_empty() {
            let message =
                format!("this was reworded, and its translation into {} was not", stale.join(", "));
            report(
                Code::StaleTranslation,
                message,
                "`cueline translate` marks it for the translators",
            );
        }
        if !detached.is_empty() {
            let message =
                format!("this had a translation into {}, and has none now", detached.join(", "));
            report(
                Code::MissingTranslation,
                message,
                "`cueline translate` attaches it again, and ids from `cueline tag` keep it attached",
            );
        }
        if let (clip, is_named) = now.clip()
            && clip == was.clip().0
            && was.text.source != now.text.source
        {
            let [before, after] = clips.each_ref().map(|clips| clips.get(stem(clip)));
            let is_recorded_anew = before
                .zip(after)
                .is_some_and(|(before, after)| before.bytes().ok() != after.bytes().ok());
            if (is_named || before.is_some()) && !is_recorded_anew && was.spoken() != now.spoken() {
                let message = format!("this was reworded, and its clip `{clip}` is as it was");
                report(
                    Code::StaleRecording,
                    message,
                    "`cueline voice` writes the sheets to record from",
                );
            }
        }
    }
}

/// The locales whose translation of a text is now out of date, and those that have lost theirs.
fn left_behind<'a>(was: &Worded<'a>, now: &Worded<'a>) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut stale, mut detached) = (Vec::new(), Vec::new());
    for locale in was.story.translations.iter().map(|locale| locale.name.as_str()) {
        let [before, after] =
            [was, now].map(|it| it.story.row(locale, &it.id, &it.text.source).map(|(_, row)| row));
        let is_reworded = was.text.source.trim() != now.text.source.trim();
        match (before, after) {
            (Some(_), None) => detached.push(locale),
            (Some(before), Some(after)) if is_reworded => {
                let is_looked_over =
                    after.text != before.text || after.source.trim() == now.text.source.trim();
                stale.extend((after.status.is_stale || !is_looked_over).then_some(locale));
            }
            _ => {}
        }
    }
    (stale, detached)
}
