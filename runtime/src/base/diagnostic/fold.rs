//! Makes one diagnostic of many that have one cause.

use std::collections::HashMap;

use super::{Code, Diagnostic, Location, Printable, Severity};

/// How many further places a folded diagnostic names when it is shown.
const SHOWN: usize = 3;
/// From how many on, problems of one kind are folded although each is about another name.
const FLOOD: usize = 4;

/// Warnings or notes that have one cause, or one diagnostic that stands alone.
///
/// `Display` gives the first, and then the count and the next few places.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Folded {
    /// The first of them.
    pub first: Diagnostic,
    /// The others, in order.
    pub rest: Vec<Diagnostic>,
}

/// What the diagnostics of one cause share.
#[derive(PartialEq, Eq, Hash)]
enum Cause<'a> {
    /// One name, which one change defines or mends.
    Name(&'a str),
    /// One kind of finding, about many names.
    Kind,
    /// The same words at many places.
    Words(&'a str, Option<&'a str>),
}

impl Diagnostic {
    fn cause(&self) -> (Severity, Code, Cause<'_>) {
        use Code::{
            HiddenBranches, NeverRead, NeverSet, OrphanedTranslation, StaleTranslation,
            UnknownPortrait, UnknownSound, Unreachable,
        };
        let cause = match (self.code, self.subject()) {
            (StaleTranslation | OrphanedTranslation | HiddenBranches, _) => Cause::Name(&self.file),
            // A misspelling is a cause of its own.
            (NeverRead | NeverSet | UnknownSound | UnknownPortrait | Unreachable, _)
                if !self.has_suggestion() =>
            {
                Cause::Kind
            }
            (Code::UnknownVariable, _) if self.severity == Severity::Note => Cause::Kind,
            (_, Some(name)) => Cause::Name(name),
            (Code::Lossy, _) => Cause::Name(&self.message),
            _ => Cause::Words(self.message_without_entry(), self.help.as_deref()),
        };
        (self.severity, self.code, cause)
    }

    fn has_suggestion(&self) -> bool {
        !self.fixes().is_empty()
            || self.help.as_ref().is_some_and(|help| help.starts_with("did you mean"))
    }

    /// Where the problem is.
    pub fn location(&self) -> Location {
        let &Self { line, column, end_line, end_column, .. } = self;
        Location { file: self.file.clone(), line, column, end_line, end_column }
    }
}

impl Folded {
    /// Gathers the warnings and notes that have one cause, each at the place of its first. Errors
    /// stay apart.
    pub fn all(found: impl IntoIterator<Item = Diagnostic>) -> Vec<Self> {
        let found = Vec::from_iter(found);
        let mut causes = HashMap::<_, Vec<usize>>::new();
        for (index, problem) in found.iter().enumerate().filter(|(_, it)| !it.is_error()) {
            causes.entry(problem.cause()).or_default().push(index);
        }
        let mut firsts = Vec::from_iter(0..found.len());
        for ((.., cause), members) in causes {
            if matches!(cause, Cause::Name(_)) || members.len() >= FLOOD {
                members.iter().for_each(|member| firsts[*member] = members[0]);
            }
        }
        let mut folded: Vec<Option<Self>> = vec![None; found.len()];
        for (problem, first) in found.into_iter().zip(firsts) {
            match &mut folded[first] {
                Some(folded) => folded.rest.push(problem),
                empty => *empty = Some(Self { first: problem, rest: Vec::new() }),
            }
        }
        folded.into_iter().flatten().collect()
    }

    /// How many places it stands for.
    pub fn count(&self) -> usize {
        1 + self.rest.len()
    }
}

impl std::fmt::Display for Folded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.first.fmt(f)?;
        if self.rest.is_empty() {
            return Ok(());
        }
        let gutter = " ".repeat(self.first.line.to_string().len());
        write!(f, "\n {gutter} = {} places in all; the next:", self.count())?;
        for Diagnostic { file, line, column, message, .. } in self.rest.iter().take(SHOWN) {
            write!(f, "\n {gutter}   {}:{line}:{column}", Printable(file))?;
            if *message != self.first.message {
                write!(f, ": {}", Printable(message))?;
            }
        }
        Ok(())
    }
}
