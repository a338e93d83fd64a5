//! Finds a value from outside the story that is no case of its variable's enum.

use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::base::value::Value;
use crate::model::expr::variable_name;
use crate::model::script::claim::Claim;
use crate::project::Project;

/// The warning for setting `variable` to `value`, if it holds an enum that has no such case.
pub fn unknown_case(project: &Project, variable: &str, value: &Value) -> Option<Diagnostic> {
    let story = project.story();
    let wanted = story.enum_of(&variable_name(variable))?;
    let mut claims = story.units.iter().flat_map(|unit| &unit.head.claims);
    let cases = claims.find_map(|claim| match claim {
        Claim::Enum(name, cases) if name.name == *wanted => Some(cases),
        _ => None,
    })?;
    if cases.iter().any(|(_, case)| case == value) {
        return None;
    }
    let values = Vec::from_iter(cases.iter().map(|(_, case)| format!("`{case}`")));
    let message = format!("`{variable}` is a `{wanted}`, and `{value}` is none");
    let problem = Diagnostic::new(Severity::Warning, Code::Type, "", message);
    Some(problem.with_help(format!("its values are {}", values.join(", "))))
}
