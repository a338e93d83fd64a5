//! One file after a rename, as bytes for a disk and as edits for an editor.

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::base::diagnostic::Edit;
use crate::base::source::Source;
use crate::project::Project;
use crate::tools::Draft;

/// A file that a rename changes.
#[derive(Debug, Clone)]
pub struct Rewrite {
    /// The whole file, in its own encoding and line ends.
    pub draft: Draft,
    /// The same change, to the text as the project has it.
    pub edits: Vec<Edit>,
    /// Whether the project has no such file yet.
    pub is_new: bool,
}

impl Rewrite {
    /// `None` if the file has this text already.
    pub(super) fn new(project: &Project, file: &str, text: &str) -> Option<Self> {
        let saved = project.text_file(file).transpose().ok()?;
        let (is_new, saved) = (saved.is_none(), saved.unwrap_or_default());
        let source = Source::new(file, saved.clone().into_text());
        let input = InternedInput::new(source.text(), text);
        let starts = |text: &str| {
            let ends = text.split_inclusive('\n').scan(0, |end, line| {
                *end += line.len();
                Some(*end)
            });
            Vec::from_iter([0].into_iter().chain(ends))
        };
        let (old_starts, new_starts) = (starts(source.text()), starts(text));
        let mut changes = Vec::new();
        for hunk in Diff::compute(Algorithm::Histogram, &input).hunks() {
            let bytes = |starts: &[usize], lines: std::ops::Range<u32>| {
                starts[lines.start as usize]..starts[lines.end as usize]
            };
            // Line by line where that can be, so that each keeps its own line end.
            let pairs = match hunk.before.len() == hunk.after.len() {
                true => hunk
                    .before
                    .zip(hunk.after)
                    .map(|(old, new)| (old..old + 1, new..new + 1))
                    .collect(),
                false => vec![(hunk.before, hunk.after)],
            };
            for (old, new) in pairs {
                let (old, new) = (bytes(&old_starts, old), &text[bytes(&new_starts, new)]);
                let was = &source.text()[old.clone()];
                let head = common_length(was.chars(), new.chars());
                let tail = common_length(was[head..].chars().rev(), new[head..].chars().rev());
                changes.push((
                    old.start + head..old.end - tail,
                    new[head..new.len() - tail].to_owned(),
                ));
            }
        }
        let edits = changes.iter().map(|(bytes, text)| Edit {
            location: source.location(bytes.clone()),
            text: text.replace('\n', saved.line_end()),
        });
        let draft = Draft::in_project(project, file, saved.with_edits(&changes));
        (!changes.is_empty()).then(|| Self { draft, edits: edits.collect(), is_new })
    }
}

/// The bytes of the characters that both start with.
fn common_length(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(same, _)| same.len_utf8()).sum()
}
