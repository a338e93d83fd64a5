//! What a patch does to players' saves, to translations and to recordings.

mod counts;
mod places;
mod record;
mod texts;
mod variables;

pub use places::{Fate, PlaceChange};

use super::Draft;
use crate::base::diagnostic::{Diagnostic, Errors, Severity};
use crate::project::Project;
use crate::story::identity::{Carry, Knowledge, Outline, Step, StepRef};
use crate::story::{Position, Story};

/// What changes between two releases of a project, for those who have played the first.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Diff {
    /// A warning where a player would lose something, and a note for the rest. Each is at its place
    /// in the new release, or in no file if nothing of it is left there.
    pub findings: Vec<Diagnostic>,
    /// Every place where a save can stand, in the order of the old scripts.
    pub places: Vec<PlaceChange>,
    /// The new release's file of patches with this one added, unless it has it or none is needed.
    pub record: Option<Draft>,
}

impl Diff {
    /// Whether no player loses anything.
    pub fn is_harmless(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity == Severity::Note)
    }
}

/// Compares a release with the patched project.
///
/// ```
/// use cueline::{Changes, Code, Project, tools};
///
/// let release = |script| Project::new(Changes::new().write("inn.dlg", script));
/// let old = release(":: hall\nWelcome.\n-> cellar\n:: cellar\nBarrels line every wall.\n")?;
/// let diff = tools::diff(&old, &release(":: hall\nWelcome.\n")?)?;
/// let lost = diff.findings.iter().find(|finding| finding.code == Code::PlaceLost);
/// assert_eq!(lost.and_then(|finding| finding.subject()), Some("inn/cellar"));
/// # Ok::<(), cueline::Errors>(())
/// ```
///
/// # Errors
/// Either project has errors.
pub fn diff(old: &Project, new: &Project) -> Result<Diff, Errors> {
    Errors::among([old.all_diagnostics(), new.all_diagnostics()].concat())?;
    Comparison::with(old.story(), new.story(), |comparison| {
        let mut findings = Vec::new();
        let places = places::compare(comparison, &mut findings);
        counts::compare(comparison, &mut findings);
        variables::compare(old.story(), new.story(), &mut findings);
        texts::compare(comparison, [old, new], &mut findings);
        new.manifest().sift(&mut findings);
        Ok(Diff { findings, places, record: record::draft(comparison, new)? })
    })
}

/// The file of patches that `project` needs once `converted` has taken the place of its story.
pub(super) fn record_conversion(
    project: &Project,
    converted: &Story,
) -> Result<Option<Draft>, Diagnostic> {
    Comparison::with(project.story(), converted, |comparison| record::draft(comparison, project))
}

/// The nodes that a patch changes, and where their steps have gone.
struct Comparison<'a> {
    old: &'a Story,
    new: &'a Story,
    /// The start of each of those nodes in the old story, in order.
    nodes: &'a [Position],
    carry: &'a Carry<'a>,
}

/// One step of a node that a patch changes.
#[derive(Clone, Copy)]
struct OldStep<'a> {
    id: StepRef,
    /// Its position in the old story.
    at: Position,
    node: &'a Outline,
    step: &'a Step,
}

impl<'a> Comparison<'a> {
    fn with<T>(old: &Story, new: &Story, look: impl FnOnce(&Comparison<'_>) -> T) -> T {
        let nodes = old.nodes_changed_in(new);
        let outlines = Vec::from_iter(nodes.iter().map(|node| Outline::of(*node, old)));
        // Naming the release costs a look at all of it, which only a record can repay.
        let release =
            if new.migrations.patches.is_empty() { Default::default() } else { old.release() };
        let carry = Carry::from_release(
            &outlines,
            Some(release),
            new,
            new.nodes_changed_in(old),
            Knowledge::Whole,
        );
        look(&Comparison { old, new, nodes: &nodes, carry: &carry })
    }

    /// The steps of one of the nodes, the first of which stands for the node itself.
    fn steps(&self, index: usize) -> impl Iterator<Item = OldStep<'a>> + Clone + use<'a> {
        let (start, node) = (self.nodes[index], &self.carry.outlines[index]);
        node.steps.iter().map(move |step| OldStep {
            id: StepRef(index as u32, step.offset),
            at: start.with(start.op + step.offset),
            node,
            step,
        })
    }

    fn all_steps(&self) -> impl Iterator<Item = OldStep<'a>> {
        (0..self.nodes.len()).flat_map(|index| self.steps(index))
    }

    /// A finding at a step of the new story, or in no file.
    fn finding(
        &self,
        severity: Severity,
        code: crate::base::diagnostic::Code,
        at: Option<Position>,
        message: String,
    ) -> Diagnostic {
        match at {
            Some(at) => self.new.diagnostic(severity, code, at, message),
            None => Diagnostic::new(severity, code, "", message),
        }
    }

    /// How much it matters that something is gone: a patch that is recorded has been looked over.
    fn loss(&self) -> Severity {
        if self.carry.is_recorded() { Severity::Note } else { Severity::Warning }
    }

    /// `file:line` of an old step.
    fn was_at(&self, at: Position) -> String {
        self.old.unit(at).place(self.old.op(at).span)
    }
}
