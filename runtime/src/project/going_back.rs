//! The manifest's `[going_back]`.

use crate::base::diagnostic::{Code, Report};
use crate::formats::data::Table;
use crate::model::expr::variable_name;
use crate::story::GoingBack;

/// How far the player can go back where the manifest has the table, but no `limit`.
const USUAL_LIMIT: usize = 200;

pub(super) fn read(manifest: &mut Table<'_>, report: &mut Report<'_>) -> GoingBack {
    let table = manifest.get("going_back").and_then(|it| it.table("`[going_back]`", report));
    let Some(mut table) = table else { return GoingBack::default() };
    let limit = table.get("limit").and_then(|data| {
        let number = data.number(report)?;
        if number < 0.0 || number.fract() != 0.0 {
            let message = "`limit` is a whole number of lines and choices, or 0 for none";
            report.error(Code::BadValue, data.span, message);
        }
        Some(number as usize)
    });
    let names = table.get("reversible").map(|list| list.names(report)).unwrap_or_default();
    table.finish(report);
    let reversible = names.iter().map(|named| variable_name(&named.name)).collect();
    GoingBack { limit: limit.unwrap_or(USUAL_LIMIT), reversible }
}
