//! The manifest's `[values]`.

use crate::base::diagnostic::{Code, Report, needs_feature};
use crate::base::value::Value;
use crate::formats::data::{Data, Shape, Table};
use crate::model::expr::variable_name;
use crate::model::markup::{MarkupIn, Numbers, ValueRules};

pub(super) fn read(manifest: &mut Table<'_>, report: &mut Report<'_>) -> ValueRules {
    let Some(data) = manifest.get("values") else { return ValueRules::default() };
    let Some(mut table) = data.table("`[values]`", report) else { return ValueRules::default() };
    let ways = [("plain", Numbers::Plain), ("locale", Numbers::Locale)];
    let numbers = table.choice("numbers", &ways, report).unwrap_or_default();
    if numbers == Numbers::Locale && !cfg!(feature = "plurals") {
        report.error(Code::Unsupported, data.span, needs_feature("`numbers`", "plurals"));
    }
    let markup = table.get("markup").map(|data| markup_in(data, report)).unwrap_or_default();
    table.finish(report);
    ValueRules { numbers, markup }
}

fn markup_in(data: &Data, report: &mut Report<'_>) -> MarkupIn {
    match data.shape {
        Shape::Scalar(Value::Bool(true)) => MarkupIn::All,
        Shape::Scalar(Value::Bool(false)) => MarkupIn::None,
        Shape::List(_) => {
            MarkupIn::Named(data.names(report).iter().map(|it| variable_name(&it.name)).collect())
        }
        _ => data.expected("true, false or a list of variables", report).unwrap_or_default(),
    }
}
