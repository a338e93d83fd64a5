//! Compares the values that a translation fills in with those of its source.

use crate::model::expr::{Expr, ExprKind};
use crate::model::markup::{Hole, Part, Picker, Template};
use crate::story::Story;

/// An expression as a translator reads it, whichever way its format prints the value.
fn spelling(expr: &Expr) -> String {
    let written = expr.to_string();
    let bare = written.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let is_wrapped = matches!(expr.kind, ExprKind::Unary(..));
    bare.filter(|_| is_wrapped).unwrap_or(&written).to_owned()
}

/// The values that a player reads in a text: its holes, and the numbers of its plurals.
#[cfg(feature = "tools")]
pub(crate) fn shown_values(template: &Template) -> Vec<String> {
    let mut shown = Vec::new();
    for part in &template.parts {
        match part {
            Part::Hole(hole) if hole.expr.as_literal().is_none() => {
                shown.push(spelling(&hole.expr));
            }
            Part::Select(_, tag)
                if tag.properties.iter().any(|(_, it)| it.to_string().contains('%')) =>
            {
                shown.extend(tag.computed.iter().map(|(_, hole)| spelling(&hole.expr)));
            }
            _ => {}
        }
    }
    shown
}

/// The values that a translation asks for and its source does not have.
///
/// It may pick its words by any variable of the story, since grammar differs between languages.
pub(crate) fn stray_values(
    translation: &Template,
    source: &Template,
    story: &Story,
) -> Vec<String> {
    let mut known = Vec::new();
    source.expressions(&mut |expr| known.push(spelling(expr)));
    for part in &translation.parts {
        let Part::Select(_, tag) = part else { continue };
        known.extend(tag.computed.iter().filter_map(|(_, hole)| match &hole.expr.kind {
            ExprKind::Variable(name) if story.knows_variable(name) => Some(name.to_string()),
            _ => None,
        }));
    }
    for part in &translation.parts {
        if let Part::Pick(picker) = part
            && let Picker::Condition(Hole { expr, .. }) = &**picker
        {
            let mut is_known = true;
            expr.walk(&mut |part| match &part.kind {
                ExprKind::Variable(name) => is_known &= story.knows_variable(name),
                ExprKind::Call(..) => is_known = false,
                _ => {}
            });
            known.extend(is_known.then(|| spelling(expr)));
        }
    }
    let mut strays = Vec::new();
    translation.expressions(&mut |expr| {
        let written = spelling(expr);
        if !written.starts_with('"') && !known.contains(&written) {
            strays.push(written);
        }
    });
    strays
}
