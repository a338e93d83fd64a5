//! Classes of things that must have one type: a union-find.

use crate::base::value::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain(Type),
    /// By its index among the story's enums.
    Enum(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Class(usize);

#[derive(Debug, Default)]
pub(super) struct Classes {
    parents: Vec<usize>,
    /// The type of each class that is its own parent, once that is known.
    kinds: Vec<Option<Kind>>,
}

impl Classes {
    pub(super) fn add(&mut self, kind: Option<Kind>) -> Class {
        self.parents.push(self.parents.len());
        self.kinds.push(kind);
        Class(self.parents.len() - 1)
    }

    /// `None` for [`Type::Any`], which constrains nothing.
    pub(super) fn of_type(&mut self, kind: Type) -> Option<Class> {
        (kind != Type::Any).then(|| self.add(Some(Kind::Plain(kind))))
    }

    pub(super) fn kind(&mut self, class: Class) -> Option<Kind> {
        let root = self.root(class);
        self.kinds[root]
    }

    /// Makes two classes one. If their types differ they stay apart, and those are the error.
    pub(super) fn join(&mut self, one: Class, other: Class) -> Result<(), (Kind, Kind)> {
        let (one, other) = (self.root(one), self.root(other));
        match (self.kinds[one], self.kinds[other]) {
            (Some(first), Some(second)) if first != second => return Err((first, second)),
            (first, second) => self.kinds[one.min(other)] = first.or(second),
        }
        self.parents[one.max(other)] = one.min(other);
        Ok(())
    }

    fn root(&mut self, Class(mut index): Class) -> usize {
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }
}
