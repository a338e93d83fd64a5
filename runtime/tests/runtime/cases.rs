//! Runs the cases in `tests/cases`, which are scripts and their transcripts, with no Rust.
//!
//! ```text
//! #### the name of a case
//! ## file quay.dlg
//! (its text; a case may have several files)
//! ## play [START] [| ANSWER, ANSWER]
//! (the transcript; further plays go on with the same state)
//! ```
//!
//! The project's diagnostics come first in the first transcript. `## check` has only those.
//! Each play is also made with a cursor, which must tell the same.

use std::fmt::Write;
use std::path::Path;

use cueline::Project;

use crate::support::{accepting, brief, changes, transcript};

/// Each part of `text` that starts with a line `marker heading`, as that heading and the rest.
pub(crate) fn sections<'a>(text: &'a str, marker: &str) -> Vec<(&'a str, &'a str)> {
    let starts: Vec<_> = text
        .match_indices(marker)
        .map(|(at, _)| at)
        .filter(|at| *at == 0 || text[..*at].ends_with('\n'))
        .collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let parts = starts.iter().zip(ends).map(|(start, end)| &text[start + marker.len()..end]);
    parts.map(|part| part.split_once('\n').unwrap_or((part, ""))).collect()
}

/// What is wrong with a case, if anything is.
fn failure(case: &str) -> Option<String> {
    let sections = sections(case, "## ");
    let files: Vec<_> = sections
        .iter()
        .filter_map(|(heading, text)| Some((heading.strip_prefix("file ")?, *text)))
        .collect();
    let runs = &sections[files.len()..];
    assert!(!runs.is_empty(), "a case needs `## play` or `## check` after its files");
    let mut project = Project::default();
    let is_loaded = project.apply(changes(&files)).is_ok();
    let (mut got, found): (Vec<_>, _) =
        (project.diagnostics().iter().map(brief).collect(), project.diagnostics().to_vec());
    let mut players = [(); 2].map(|()| accepting(project.clone()));
    let mut director = accepting(project);
    for (heading, wanted) in runs {
        if let Some(options) = heading.strip_prefix("play").filter(|_| is_loaded) {
            let (start, answers) = options.split_once('|').unwrap_or((options, ""));
            let answers: Vec<_> =
                answers.split(',').map(str::trim).filter(|answer| !answer.is_empty()).collect();
            if let Some(difference) =
                crate::cursor::difference(&mut players, start.trim(), &answers)
            {
                return Some(difference);
            }
            match director.play(start.trim(), &mut ()) {
                Ok(_) => got.extend(transcript(&mut director, &answers, &mut ())),
                Err(refusal) => got.extend(refusal.diagnostics().iter().map(brief)),
            }
        }
        let got = std::mem::take(&mut got).join("\n");
        if got != wanted.trim_end() {
            let found: String = found.iter().map(|problem| format!("{problem}\n")).collect();
            return Some(format!(
                "`{heading}` wanted:\n{}\ngot:\n{got}\n{found}",
                wanted.trim_end()
            ));
        }
    }
    None
}

pub(crate) fn run(folder: &str) {
    let (mut failures, mut count) = (String::new(), 0);
    for file in
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder).read_dir().unwrap()
    {
        let path = file.unwrap().path();
        for (name, case) in
            sections(&std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n"), "#### ")
        {
            failure(case)
                .into_iter()
                .for_each(|why| writeln!(failures, "{}: {name}: {why}", path.display()).unwrap());
            count += 1;
        }
    }
    assert!(count > 0, "there are no cases in {folder}");
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn compact() {
    run("compact");
}
