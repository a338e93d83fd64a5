//! Lowers `enum Name: case, case`.

use std::collections::HashSet;

use super::statement::literal;
use super::{Lowering, Piece};
use crate::base::diagnostic::Code;
use crate::base::value::{Name, Type, Value};
use crate::model::expr::is_name;
use crate::model::script::claim::Claim;

impl Lowering<'_, '_> {
    /// Defines an enum. A case without a value has its own name for one.
    pub(super) fn enumeration(&mut self, name: Piece<'_>, rows: &[(Piece<'_>, Option<Piece<'_>>)]) {
        const EXAMPLE: &str =
            "write it like `enum Mood: calm, cross` or `enum Rank: low = 1, high = 2`";
        let is_word = |text: &str| !text.contains(['.', '$']) && is_name(&format!("${text}"));
        if rows.is_empty() || !is_word(name.text) {
            let message = "an enum has a name of one word, and then its cases on the same line";
            return self.report.error(Code::Syntax, name.span(), message).help(EXAMPLE);
        }
        let mut cases = Vec::<(Name, Value)>::new();
        let (mut names, mut values) = (HashSet::new(), HashSet::new());
        for (case, value) in rows {
            let value = value.map_or_else(|| case.text.into(), literal);
            let kind = cases.first().map_or(&value, |(_, first)| first).type_of();
            let (code, message) = if !is_word(case.text) {
                (Code::Syntax, "a case's name is one word")
            } else if value.type_of() != kind || !matches!(kind, Type::Number | Type::String) {
                (Code::Type, "the values of an enum are all numbers, or all text")
            } else if !names.insert(case.text) || !values.insert(value.to_string()) {
                (Code::Duplicate, "another case has this name or this value")
            } else {
                cases.push((case.text.into(), value));
                continue;
            };
            self.report.error(code, case.span(), message).help(EXAMPLE);
        }
        self.head.claims.push(Claim::Enum(name.named(), cases));
    }
}
