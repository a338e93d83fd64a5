//! The problems of each file, and telling the editor when they change.
//!
//! Those of loading are always of the text as it is. Those of a [`Pass`] are of the text as it was, and
//! move with their lines until the pass has run again.

use std::collections::{BTreeMap, BTreeSet};

use cueline::{Code, Diagnostic, Fix, Manifest, Severity};
use gen_lsp_types as lsp;

use super::background::Pass;
use super::client::Client;
use super::positions::Places;
use super::project::OpenProject;

/// A diagnostic in the protocol's terms, with its fixes.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Problem {
    pub(super) shown: lsp::Diagnostic,
    pub(super) fixes: Vec<Fix>,
}

#[derive(Default)]
pub(super) struct Problems {
    /// By file, and then by the pass that found them. Those of loading have none.
    files: BTreeMap<String, BTreeMap<Option<Pass>, Vec<Problem>>>,
    /// What loading last found in each file, so that only news is converted.
    loaded: BTreeMap<String, Vec<Diagnostic>>,
    /// The files whose problems the editor has yet to be told.
    untold: BTreeSet<String>,
}

/// A problem that is in no file is shown in the manifest.
fn by_file<'a>(
    found: impl IntoIterator<Item = &'a Diagnostic>,
) -> BTreeMap<&'a str, Vec<&'a Diagnostic>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for problem in found {
        let file = if problem.file.is_empty() { Manifest::FILE } else { &problem.file };
        files.entry(file).or_default().push(problem);
    }
    files
}

impl Problems {
    pub(super) fn in_file(&self, file: &str) -> impl Iterator<Item = (Option<Pass>, &Problem)> {
        let passes = self.files.get(file).into_iter().flatten();
        passes.flat_map(|(pass, problems)| problems.iter().map(|problem| (*pass, problem)))
    }

    /// An editor may forget a file's problems when that is closed.
    pub(super) fn send_again(&mut self, file: &str) {
        self.untold.insert(file.to_owned());
    }

    /// Drops what the passes found on the lines that an edit has changed, and moves what is below them.
    pub(super) fn follow_edit(&mut self, file: &str, old: &str, new: &str) {
        self.loaded.remove(file);
        self.send_again(file);
        let Some(passes) = self.files.get_mut(file) else { return };
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.split('\n')));
        let above = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let pairs = old[above..].iter().rev().zip(new[above..].iter().rev());
        let below = old.len() - pairs.take_while(|(old, new)| old == new).count();
        let shift = |line: &mut u32| *line = (*line as usize + new.len() - old.len()) as u32;
        passes.remove(&None);
        for problems in passes.values_mut() {
            problems.retain_mut(|Problem { shown: lsp::Diagnostic { range, .. }, fixes }| {
                fixes.clear();
                let is_below = range.start.line as usize >= below;
                if is_below {
                    [&mut range.start.line, &mut range.end.line].into_iter().for_each(shift);
                }
                is_below || (range.end.line as usize) < above
            });
        }
    }

    fn set(&mut self, file: &str, pass: Option<Pass>, problems: Vec<Problem>) {
        let passes = self.files.entry(file.to_owned()).or_default();
        if passes.get(&pass).map_or(&[][..], Vec::as_slice) != problems {
            passes.insert(pass, problems);
            self.send_again(file);
        }
    }
}

impl OpenProject {
    pub(super) fn take_load_problems(&mut self) {
        let (now, mut places) = (by_file(self.project.diagnostics()), Places::new(self));
        let known = &self.problems.loaded;
        let is_news = |(file, found): &(&&str, &Vec<&Diagnostic>)| {
            known.get(**file).is_none_or(|old| !old.iter().eq(found.iter().copied()))
        };
        let gone = known
            .keys()
            .filter(|file| !now.contains_key(file.as_str()))
            .map(|file| (file.clone(), Vec::new()));
        let news = now
            .iter()
            .filter(is_news)
            .map(|(file, found)| ((*file).to_owned(), found.iter().copied().cloned().collect()));
        let converted = gone.chain(news).map(|(file, found): (String, Vec<Diagnostic>)| {
            let problems = found.iter().map(|it| problem(it, None, &mut places)).collect();
            (file, found, problems)
        });
        for (file, found, problems) in Vec::from_iter(converted) {
            self.problems.set(&file, None, problems);
            self.problems.loaded.insert(file, found);
        }
        self.problems.loaded.retain(|_, found| !found.is_empty());
    }

    /// Replaces all that a pass had found.
    pub(super) fn take_problems(&mut self, pass: Pass, found: &[Diagnostic]) {
        let mut files =
            BTreeMap::from_iter(self.problems.files.keys().map(|file| (file.clone(), Vec::new())));
        let mut places = Places::new(self);
        for (file, found) in by_file(found) {
            files.insert(
                file.to_owned(),
                found.iter().map(|it| problem(it, Some(pass), &mut places)).collect(),
            );
        }
        files
            .into_iter()
            .for_each(|(file, problems)| self.problems.set(&file, Some(pass), problems));
    }

    pub(super) fn publish(&mut self, client: &Client) {
        for file in std::mem::take(&mut self.problems.untold) {
            let diagnostics =
                Vec::from_iter(self.problems.in_file(&file).map(|(_, it)| it.shown.clone()));
            if diagnostics.is_empty() {
                self.problems.files.remove(&file);
            }
            let Some(uri) = self.uri(&file) else { continue };
            let version = self.buffers.get(&file).map(|buffer| buffer.version);
            client.tell::<lsp::PublishDiagnosticsNotification>(lsp::PublishDiagnosticsParams {
                uri,
                version,
                diagnostics,
            });
        }
    }

    /// Clears all of its problems from the editor.
    pub(super) fn withdraw_problems(&mut self, client: &Client) {
        self.problems.untold.extend(std::mem::take(&mut self.problems.files).into_keys());
        self.publish(client);
    }
}

fn problem(found: &Diagnostic, pass: Option<Pass>, places: &mut Places<'_>) -> Problem {
    let related = found.related().iter().filter_map(|it| {
        Some(lsp::DiagnosticRelatedInformation {
            location: places.location(&it.location)?,
            message: it.message.clone(),
        })
    });
    let related = Some(Vec::from_iter(related)).filter(|it| !it.is_empty());
    let message = [Some(&found.message), found.help.as_ref()].into_iter().flatten().cloned();
    let shown = lsp::Diagnostic {
        range: places.range(&found.location()),
        severity: Some(match found.severity {
            Severity::Error => lsp::DiagnosticSeverity::Error,
            Severity::Warning => lsp::DiagnosticSeverity::Warning,
            Severity::Note => lsp::DiagnosticSeverity::Information,
        }),
        code: Some(lsp::Code::String(found.code.to_string())),
        code_description: None,
        source: Some(pass.map_or("cueline", Pass::source).to_owned()),
        message: lsp::Message::String(Vec::from_iter(message).join("\n")),
        tags: matches!(found.code, Code::Unreachable | Code::NotReached)
            .then(|| vec![lsp::DiagnosticTag::Unnecessary]),
        related_information: related,
        data: found.subject().filter(|_| pass == Some(Pass::Spelling)).map(Into::into),
    };
    Problem { shown, fixes: found.fixes().to_vec() }
}
